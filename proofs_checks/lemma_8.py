"""Lemma 8: Chebyshev's sum inequality."""

from proofs_checks.common.correlation import everywhere, f, g, listed, nu, total
from proofs_checks.common.letters import a, b, i, j, n
from verify import Claim, Relation
from verify.proofs import Algebra, Cases, Pairs, Sampled, Step, every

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
    listed(f"The {name} inequality on k points, where f has the steps a and g the steps {steps}", op)
    for name, op, steps in (("first", "<=", "b"), ("second", ">=", "−b"))
]

claim = Claim(
    "lemma-8",
    [_for_any_set("g rises with f", "<="), _for_any_set("g falls as f rises", ">=")],
    title="Functions that rise together are positively correlated",
    text="Under non-negative weights ν on a finite set, two functions that are ordered alike have a non-negative "
    "covariance, and two that are ordered oppositely have a non-positive one.",
    comment="Pairing the terms shows it without FKG.",
    domain="every finite set, and all ν ≥ 0, f and g",
    steps=[*_listed, *map(Sampled, _listed)],
)
