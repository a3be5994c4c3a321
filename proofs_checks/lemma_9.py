"""Lemma 9: Lemma 8 for a ratio f/g."""

from proofs_checks.common.correlation import K, everywhere, f, g, listed, nu, total
from proofs_checks.common.letters import a, b, h, i, j, n
from proofs_checks.common.shape import by_distance
from proofs_checks.lemma_17_repaired import falls_to_middle, g_positive, ratio
from verify import Claim, Relation, k, t
from verify.proofs import Algebra, Cases, Erratum, Pairs, Sampled, Step, every

_weights, _positive = everywhere(nu, ">="), everywhere(g, ">")


def _for_any_set(title: str, op: str) -> Step:
    given = [a >= 1, a <= n, b >= 1, b <= n, K[a] <= K[b]]
    ordered = every([a, b], Relation(f[a] / g[a], op, f[b] / g[b]), given=given)
    facts = Algebra(_weights(i), _weights(j), _positive(i), _positive(j), ordered(i, j), ordered(j, i))
    return Step(
        title,
        Relation(total(f) * total(g, K), op, total(g) * total(f, K)),
        given=[n >= 0, _weights, _positive, ordered],
        by=Pairs(i, j, by=Cases(K[i] <= K[j], by=facts)),
    )


_listed = [
    listed(f"The {name} inequality on k points, where K has the steps a and f/g the steps {steps}", op, "g")
    for name, op, steps in (("first", "<=", "b"), ("second", ">=", "−b"))
]
_as_applied = Step(
    "The printed hypothesis, as Lemma 16 needs it on a plateau of h",
    ratio(2) >= ratio(1),
    given=[k >= 4, t > 0, h[0] < h[1], h[2] <= h[1]],
)
_as_usual = Step(
    "The usual hypothesis, as Lemma 16 needs it",
    (h[i] - h[j]) * (ratio(i) - ratio(j)) <= 0,
    given=[t > 0, i >= 0, i <= k, j >= 0, j <= k],
    by=by_distance(falls_to_middle, using=(g_positive(s=i), g_positive(s=j))),
)
_opposed = every([a, b], (K[a] - K[b]) * (f[a] / g[a] - f[b] / g[b]) <= 0, given=[a >= 1, a <= n, b >= 1, b <= n])
_with_plateaus = Step(
    "The second inequality under the usual hypothesis, which allows a plateau of K",
    total(f) * total(g, K) >= total(g) * total(f, K),
    given=[n >= 0, _weights, _positive, _opposed],
    by=Pairs(i, j, by=Algebra(_weights(i), _weights(j), _positive(i), _positive(j), _opposed(i, j))),
)

claim = Claim(
    "lemma-9",
    [_for_any_set("f/g rises with K", "<="), _for_any_set("f/g falls as K rises", ">=")],
    title="The correlation inequality for a ratio",
    text="If f/g is ordered like K, then K has no smaller a mean under the weights νf than under νg; if oppositely, "
    "no larger a one.",
    comment="The ratio needs g > 0. The printed hypothesis forces f/g to be equal wherever K is, so it does not cover "
    "a plateau of h. Our proofs of Lemmas 16 and 20 pair the terms directly, and do cover it.",
    domain="every finite set, and all ν ≥ 0, g > 0, f and K",
    steps=[*_listed, *map(Sampled, _listed), _with_plateaus],
    errata=[
        Erratum("Lemma 9", "g takes values in ℝ_{≥0}", "in ℝ_{>0}, since the hypothesis divides by g"),
        Erratum(
            "Lemma 9, as used in Lemmas 16 and 20",
            "K(x) ≤ K(y) implies an order of f/g, which makes f/g equal wherever K is",
            "(K(x) − K(y)) (f(x)/g(x) − f(y)/g(y)) has one sign. The lemma stays true, and then covers a plateau of h",
            check=lambda: (_as_applied, _as_usual),
        ),
        Erratum("Lemma 9, proof", "for ν·g, f/g, K", "for ν·g, K, f/g, which is the order of the hypothesis"),
    ],
)
