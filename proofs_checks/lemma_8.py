"""Lemma 8: Chebyshev's sum inequality."""

from proofs_checks.common.correlation import everywhere, f, g, in_order, nu, total
from proofs_checks.common.letters import a, b, i, j, n
from verify import Claim, Relation, k
from verify.proofs import Algebra, Cases, EachK, Pairs, Sampled, Step, every

_weights = everywhere(nu, ">=")


def _for_any_set(title: str, op: str) -> Step:
    ordered = every([a, b], Relation(g[a], op, g[b]), given=[a >= 1, a <= n, b >= 1, b <= n, f[a] <= f[b]])
    return Step(
        title,
        Relation(total(f) * total(g), op, total() * total(f, g)),
        given=[n >= 0, _weights, ordered],
        by=Pairs(i, j, by=Cases(f[i] <= f[j], by=Algebra(_weights(i), _weights(j), ordered(i, j), ordered(j, i)))),
    )


_listed = [
    Step(
        f"The {name} inequality, on k points listed in the order of f",
        Relation(total(f, size=k) * total(g, size=k), op, total(size=k) * total(f, g, size=k)),
        given=[everywhere(nu, ">=", k), in_order(f[j], "<="), in_order(g[j], op)],
    )
    for name, op in (("first", "<="), ("second", ">="))
]

claim = Claim(
    "lemma-8",
    [_for_any_set("g rises with f", "<="), _for_any_set("g falls as f rises", ">=")],
    title="Functions that rise together are positively correlated",
    text="Under non-negative weights ν on a finite set, two functions that are ordered alike have a non-negative "
    "covariance, and two that are ordered oppositely have a non-positive one. Pairing the terms shows it without FKG.",
    domain="every finite set, and all ν ≥ 0, f and g",
    steps=[*(EachK.of(step, range(2, 9)) for step in _listed), *map(Sampled, _listed)],
)
