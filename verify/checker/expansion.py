"""Multiply an expression out into a rational combination of monomials in opaque atoms."""

from collections.abc import Mapping

import sympy
from flint import fmpq, fmpz
from sympy import Expr

Monomial = tuple[tuple[int, int], ...]  # pairs of an atom's number and its exponent, ascending
Terms = dict[Monomial, fmpq]

_MOST_TERMS = 500  # a longer product stays an atom


def added(*summands: Terms) -> Terms:
    total: Terms = {}
    for terms in summands:
        for monomial, coefficient in terms.items():
            total[monomial] = total[monomial] + coefficient if monomial in total else coefficient
    return {monomial: coefficient for monomial, coefficient in total.items() if coefficient}


def scaled(terms: Terms, factor: fmpq | int, by: Monomial = ()) -> Terms:
    return {_times(monomial, by): coefficient * factor for monomial, coefficient in terms.items()}


def _times(first: Monomial, second: Monomial) -> Monomial:
    if not first or not second:
        return first or second
    powers = dict(first)
    for atom, exponent in second:
        powers[atom] = powers.get(atom, 0) + exponent
    return tuple(sorted(pair for pair in powers.items() if pair[1]))


class Expansion:
    """Expands with `values` in place of some atoms. The result equals the expression wherever that is defined."""

    def __init__(self, values: Mapping[Expr, Expr] | None = None) -> None:
        self.values = values or {}
        self.atoms: list[Expr] = []
        self._numbers: dict[Expr, int] = {}
        self._known: dict[Expr, Terms] = {}

    def __call__(self, node: Expr) -> Terms:
        if node not in self._known:
            self._known[node] = self._expand(node)
        return self._known[node]

    def resolved(self) -> "Expansion":
        """Expand the values, last first. Each may be written in the next, and too long a chain cannot be recursed."""
        for atom in reversed(list(self.values)):
            self(atom)
        return self

    def expression(self, terms: Terms) -> Expr:
        """The terms as a SymPy expression again."""
        products = ((sympy.Rational(int(c.p), int(c.q)), m) for m, c in terms.items())
        return sympy.Add(*(sympy.Mul(c, *(self.atoms[a] ** n for a, n in m)) for c, m in products))

    def is_whole(self, monomial: Monomial) -> bool:
        """Whether the monomial is a product of integer symbols."""
        return all(n > 0 and self.atoms[a].is_Symbol and self.atoms[a].is_integer for a, n in monomial)

    def is_integer(self, node: Expr) -> bool:
        return all(c.q == 1 and self.is_whole(m) for m, c in self(node).items())

    def _atom(self, node: Expr, exponent: int = 1) -> Terms:
        if node not in self._numbers:
            self._numbers[node] = len(self.atoms)
            self.atoms.append(node)
        return {((self._numbers[node], exponent),): fmpq(1)}

    def _product(self, node: Expr, factors: list[Terms]) -> Terms:
        product: Terms = {(): fmpq(1)}
        for factor in factors:
            if len(product) * len(factor) > max(_MOST_TERMS, len(product), len(factor)):
                return self._atom(node)
            product = added(*(scaled(factor, coefficient, monomial) for monomial, coefficient in product.items()))
        return product

    def _expand(self, node: Expr) -> Terms:
        if node in self.values:
            return self(self.values[node])
        if node.is_Rational:
            return {(): fmpq(node.p, node.q)} if node.p else {}
        if node.is_Add:
            return added(*map(self, node.args))
        if node.is_Mul:
            return self._product(node, [self(part) for part in node.args])
        if node.is_Pow and node.exp.is_Integer and 0 < abs(node.exp.p) <= 1_000:
            base, n = self(node.base), node.exp.p
            if n < 0 and len(base) == 1:
                [(monomial, coefficient)] = base.items()
                return {tuple((a, e * n) for a, e in monomial): coefficient**n}
            return self._product(node, [base] * n) if n > 0 else self._atom(node.base, n)
        return self._logarithm(node.args[0]) if isinstance(node, sympy.log) else self._atom(node)

    def _logarithm(self, argument: Expr) -> Terms:
        argument = self.values.get(argument, argument)
        if argument.is_Rational and argument.p > 0:
            factors = [(p, e * s) for n, s in ((argument.p, 1), (argument.q, -1)) for p, e in fmpz(n).factor_smooth(24)]
            return added(*(scaled(self._atom(sympy.log(int(p), evaluate=False)), e) for p, e in factors))
        if isinstance(argument, sympy.exp):
            return self(argument.args[0])
        if argument.is_Pow and argument.exp == -1:
            return scaled(self._logarithm(argument.base), -1)
        return self._atom(sympy.log(argument, evaluate=False))
