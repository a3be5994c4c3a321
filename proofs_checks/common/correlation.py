"""Weighted sums over a finite set X = {1, …, n}, for Lemmas 8 and 9."""

from sympy import Expr, IndexedBase, Sum

from proofs_checks.common.letters import j, n
from verify import Relation, k
from verify.proofs import Every, every, index

nu, f, g, K = map(IndexedBase, ("nu", "f", "g", "K"))


def total(*factors: IndexedBase, size: Expr = n) -> Sum:
    """Σ_x ν(x) Π factor(x)."""
    term = nu[index]
    for factor in factors:
        term *= factor[index]
    return Sum(term, (index, 1, size))


def everywhere(values: IndexedBase, op: str, size: Expr = n) -> Every:
    """The hypothesis `values(x) op 0` on all of X."""
    return every(j, Relation(values[j], op, 0), given=[j >= 1, j <= size])


def in_order(term: Expr, op: str) -> Every:
    """The hypothesis `term(j) op term(j + 1)` on {1, …, k}: the points are listed in order."""
    return every(j, Relation(term, op, term.xreplace({j: j + 1})), given=[j >= 1, j < k])
