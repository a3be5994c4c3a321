"""A set of hypotheses, and what follows from them by linear arithmetic or by the form of an expression."""

import math
from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import filterfalse

import sympy
from flint import fmpq
from sympy import Expr

from verify.checker.expansion import Expansion, Terms, added, scaled
from verify.checker.statements import Every, Relation, symbols_in
from verify.language.elementary import Arguments, Elementary

Inequality = tuple[Terms, bool]  # terms > 0 if the flag is set, else terms ≥ 0
_MOST_INEQUALITIES = 400


def tightened(expand: Expansion, terms: Terms, strict: bool) -> Inequality:
    """Over the integers, 2n > 1 is n − 1 ≥ 0."""
    slopes = [c for monomial, c in terms.items() if monomial]
    if not slopes or not all(map(expand.is_whole, terms)):
        return terms, strict
    terms = scaled(terms, fmpq(math.lcm(*(int(c.q) for c in slopes)), math.gcd(*(int(c.p) for c in slopes))))
    constant = terms.get((), fmpq(0))
    return added(terms, {(): (constant.ceil() - 1 if strict else constant.floor()) - constant}), False


def _infeasible(expand: Expansion, system: list[Inequality]) -> bool:
    """Fourier–Motzkin elimination, with each monomial as an unknown. False may also mean that it gave up."""
    while len(system) <= _MOST_INEQUALITIES:
        signs: dict[tuple[tuple[int, int], ...], list[int]] = {}
        for terms, strict in system:
            if not any(terms) and (terms.get((), 0) < 0 or (strict and not terms)):
                return True
            for monomial in filter(None, terms):
                signs.setdefault(monomial, [0, 0])[terms[monomial] > 0] += 1
        if not signs:
            return False
        if one_sided := {monomial for monomial, counts in signs.items() if 0 in counts}:
            system = [row for row in system if one_sided.isdisjoint(row[0])]
            continue
        unknown = min(signs, key=lambda monomial: math.prod(signs[monomial]))
        lower, upper = ([row for row in system if s * row[0].get(unknown, 0) > 0] for s in (1, -1))
        system = [row for row in system if unknown not in row[0]] + [
            tightened(expand, added(scaled(p, -q[unknown]), scaled(q, p[unknown])), s or r)
            for p, s in lower
            for q, r in upper
        ]
    return False


@lru_cache(maxsize=4096)
def _free_symbols(expression: Expr) -> set[Expr]:
    return expression.free_symbols


def degree_and_size(node: Expr) -> tuple[Expr, Expr, Expr] | None:
    """For a binomial or an elementary polynomial: i, n, and what must be ≥ 0 for n to be its size."""
    if isinstance(node, sympy.binomial):
        return node.args[1], node.args[0], node.args[0]
    if isinstance(node, Elementary) and len(runs := [a.args[0] for a in node.args if isinstance(a, Arguments)]) <= 1:
        return node.args[0], sympy.Add(*runs, len(node.args) - 1 - len(runs)), sympy.Add(*runs)
    return None


class Context:
    """Hypotheses that are all taken to hold."""

    def __init__(self, hypotheses: Iterable[Relation | Every] = (), expand: Expansion | None = None) -> None:
        self.hypotheses = tuple(dict.fromkeys(hypotheses))
        self.relations = [part for part in self.hypotheses if isinstance(part, Relation)]
        self.expand = expand or Expansion()
        self._excluded: dict[tuple[Expr, int, bool], bool] = {}

    def assuming(self, *more: Relation) -> "Context":
        return Context((*self.hypotheses, *more), self.expand)

    def mentions(self, symbol: sympy.Symbol) -> bool:
        """Whether the symbol is free in a hypothesis."""
        return any(symbol in _free_symbols(side) for part in self.hypotheses for side in part.sides)

    @cached_property
    def _system(self) -> list[Inequality]:
        directions = {">=": (1,), ">": (1,), "==": (1, -1), "!=": ()}
        return [
            tightened(self.expand, scaled(self.expand(r.gap), sign), r.kind == ">")
            for r in self.relations
            for sign in directions[r.kind]
        ]

    def implies(self, gap: Expr, kind: str = ">=") -> bool:
        """Whether linear arithmetic shows `gap kind 0`, wherever the gap is defined."""

        def excluded(sign: int, strict: bool) -> bool:
            if (key := (gap, sign, strict)) not in self._excluded:
                opposite = tightened(self.expand, scaled(self.expand(gap), -sign), not strict)
                self._excluded[key] = _infeasible(self.expand, [*self._system, opposite])
            return self._excluded[key]

        if kind == "!=":
            return excluded(1, True) or excluded(-1, True)
        return excluded(1, kind == ">") and (kind != "==" or excluded(-1, False))

    @cached_property
    def is_contradictory(self) -> bool:
        return _infeasible(self.expand, self._system)

    def inside(self, total: sympy.Sum) -> "Context | None":
        """The context of a sum's term, if it runs forwards between integers, over an index that is new here."""
        variable, low, high = total.limits[0]
        if len(total.limits) > 1 or self.mentions(variable) or variable in symbols_in(low, high):
            return None
        if not all(map(self.expand.is_integer, (variable, low, high))):
            return None
        if not self.implies(high - low + 1):  # conventions differ on a sum that runs backwards
            return None
        return self.assuming(Relation(variable, ">=", low), Relation(variable, "<=", high))

    def _counts(self, node: Expr) -> tuple[Expr, Expr] | None:
        found = degree_and_size(node)
        return found[:2] if found and all(map(self.expand.is_integer, found)) and self.implies(found[2]) else None

    def edge_value(self, node: Expr) -> Expr:
        """A binomial or an elementary polynomial is 0 outside 0 ≤ i ≤ n and 1 at i = 0; a binomial at i = n too."""
        if counts := self._counts(node):
            i, n = counts
            if self.implies(i, "==") or (isinstance(node, sympy.binomial) and self.implies(n - i, "==")):
                return sympy.S.One
            if self.implies(-i, ">") or self.implies(i - n, ">"):
                return sympy.S.Zero
        return node

    def is_positive(self, node: Expr, strict: bool = True) -> bool:
        """Whether the form of the expression shows it > 0 (≥ 0 unless strict), wherever it is defined."""
        if node.is_Rational:
            return bool(node.p > 0 or (not strict and node.p == 0))
        if isinstance(node, sympy.exp) or (node.is_Pow and not self.expand.is_integer(node.exp)):
            return True
        if node.is_Pow and node.exp.is_Integer and node.exp.p % 2 == 0 and not strict:
            return True
        if counts := self._counts(node):
            return not strict or (self.implies(counts[0]) and self.implies(counts[1] - counts[0]))
        if isinstance(node, sympy.Sum):
            _, low, high = node.limits[0]
            inner = self.inside(node)
            if inner and (not strict or self.implies(high - low)) and inner.is_positive(node.function, strict):
                return True
        if node.is_Add and all(self.is_positive(part, False) for part in node.args):
            rests = (sympy.Mul(*filterfalse(self.is_positive, sympy.Mul.make_args(part))) for part in node.args)
            if not strict or any(map(self.is_positive, node.args)) or self.implies(sympy.Add(*rests), ">"):
                return True
        factors = node.args if node.is_Mul else [node.base] if node.is_Pow else []
        if factors and all(self.is_positive(part, strict) for part in factors):
            return True
        return self.implies(node, ">" if strict else ">=")
