"""Lemma 9: Lemma 8 for a ratio f/g."""

from proofs_checks.common.correlation import K, everywhere, f, g, in_order, nu, total
from proofs_checks.common.letters import M, a, b, h, i, j, n
from verify import Claim, Relation, k, t
from verify.proofs import Algebra, Cases, Disproof, EachK, Erratum, Pairs, Sampled, Step, every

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
    Step(
        f"The {name} inequality, on k points listed in the order of K, with f standing for the ratio",
        Relation(total(f, g, size=k) * total(g, K, size=k), op, total(g, size=k) * total(f, g, K, size=k)),
        given=[everywhere(nu, ">=", k), everywhere(g, ">", k), in_order(K[j], "<="), in_order(f[j], op)],
    )
    for name, op in (("first", "<="), ("second", ">="))
]
_as_applied = Step(
    "The printed hypothesis holds where Lemma 16 needs it, also on a plateau of h",
    M.f(0) / M.g(0) <= M.f(1) / M.g(1),
    given=[t > 0, h[1] <= h[0]],
)

claim = Claim(
    "lemma-9",
    [_for_any_set("f/g rises with K", "<="), _for_any_set("f/g falls as K rises", ">=")],
    title="The correlation inequality for a ratio",
    text="If f/g is ordered like K, then K has no smaller a mean under the weights νf than under νg; if oppositely, no "
    "larger a one. The ratio needs g > 0. The printed hypothesis forces f/g to be equal wherever K is, so it does not "
    "cover a plateau of h. Our proofs of Lemmas 16 and 20 pair the terms directly, and do cover it.",
    domain="every finite set, and all ν ≥ 0, g > 0, f and K",
    steps=[*(EachK.of(step, range(2, 9)) for step in _listed), *map(Sampled, _listed), Disproof(_as_applied)],
    errata=[
        Erratum("Lemma 9, proof", "Lemma 8 for ν·g, f/g, K", "for ν·g, K, f/g, which is the order of the hypothesis"),
        Erratum("Lemma 9", "g ≥ 0", "g > 0, since the hypothesis divides by g"),
        Erratum(
            "Lemma 9, as used in Lemmas 16 and 20",
            "K(x) ≤ K(y) implies the order of f/g",
            "(K(x) − K(y)) (f/g(x) − f/g(y)) has one sign, which allows a plateau of h",
        ),
    ],
)
