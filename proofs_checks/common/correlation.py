"""Weighted sums over a finite set X = {1, …, n}, for Lemmas 8 and 9."""

from itertools import accumulate

from sympy import Add, Expr, IndexedBase, Mul, Sum, Symbol, symbols

from proofs_checks.common.letters import j, n
from verify import Relation
from verify.proofs import EachK, Every, Formulas, every, index

nu, f, g, K = map(IndexedBase, ("nu", "f", "g", "K"))


def total(*factors: IndexedBase) -> Sum:
    """Σ_x ν(x) Π factor(x)."""
    term = nu[index]
    for factor in factors:
        term *= factor[index]
    return Sum(term, (index, 1, n))


def everywhere(values: IndexedBase, op: str) -> Every:
    """The hypothesis `values(x) op 0` on all of X."""
    return every(j, Relation(values[j], op, 0), given=[j >= 1, j <= n])


def _rising(letter: str, size: int) -> list[Expr]:
    """Any rising sequence: a first value, and then steps that are not negative."""
    return list(accumulate([Symbol(f"{letter}_1"), *symbols(f"{letter}_2:{size + 1}", nonnegative=True)]))


def listed(title: str, op: str, *more_weights: str) -> EachK:
    """The inequality on k points, between a rising sequence and one that rises (for ≤) or falls (for ≥)."""

    def build(model: Formulas) -> Relation:
        weights = [symbols(f"{letter}_1:{model.k + 1}", nonnegative=True) for letter in ("nu", *more_weights)]
        first, second = _rising("a", model.k), [value if op == "<=" else -value for value in _rising("b", model.k)]

        def summed(*factors: list[Expr]) -> Expr:
            return Add(*(Mul(*term) for term in zip(*weights, *factors, strict=True)))

        return Relation(summed(first) * summed(second), op, summed() * summed(first, second))

    return EachK(title, build, range(2, 17))
