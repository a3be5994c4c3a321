"""Write a goal as a non-negative combination of products of facts, squares and monomials, by linear programming."""

import operator
from collections.abc import Iterator, Sequence
from itertools import combinations, combinations_with_replacement
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly

from verify.kernel.signs import Problem, multiplied, plain_sign
from verify.tactics.signs.encoding import Certificate, encoded
from verify.tactics.signs.programs import Constraint, feasible_point

Powers = tuple[int, ...]
_MOST_COLUMNS = 6_000
_LONGEST_FACT = 200
_MARGIN = fmpq(1, 64)


class _Column(NamedTuple):
    """monomial · Π facts · root², where `product` is all but the monomial. Powers may be negative."""

    monomial: Powers
    facts: tuple[int, ...]
    root: fmpq_mpoly
    product: dict[Powers, fmpq]
    kind: str


def _terms(polynomial: fmpq_mpoly) -> dict[Powers, fmpq]:
    return {tuple(map(int, powers)): c for powers, c in polynomial.terms()}


def _plus(first: Powers, second: Powers, sign: int = 1) -> Powers:
    return tuple(map(operator.add if sign > 0 else operator.sub, first, second))


def _fits_floats(polynomial: fmpq_mpoly) -> bool:
    """Whether the product of any two of its coefficients does."""
    return all(c.height_bits() <= 500 for c in polynomial.coeffs())


def _useful_facts(problem: Problem) -> list[int]:
    """The facts that say more than the ranges do, and are linked to the goal by shared variables."""

    def variables(polynomial: fmpq_mpoly) -> set[int]:
        return {n for n, degree in enumerate(polynomial.degrees()) if degree > 0}

    wanted = (">",) if problem.kind == ">" else (">", ">=")
    candidates = {
        n: variables(fact)
        for n, (fact, kind) in enumerate(problem.facts)
        if 0 < len(fact) <= _LONGEST_FACT
        and _fits_floats(fact)
        and (fact, kind) not in problem.facts[:n]
        and (kind == "==" or plain_sign(fact, problem.ranges) not in (*wanted, kind))
        and (kind == "==" or problem.kind != "==")
    }
    reached = variables(problem.goal) or set(range(len(problem.ranges)))
    for _ in candidates:
        reached = reached.union(*(own for own in candidates.values() if own & reached))
    return [n for n, own in candidates.items() if own & reached or not own]


class _Search:
    def __init__(self, problem: Problem) -> None:
        self.problem, self.ring = problem, problem.goal.context()
        self.goal = _terms(problem.goal)
        self.columns: dict[tuple[Powers, object], _Column] = {}
        self.positive = [r.least == 1 or (r.least == 0 and r.strict) for r in problem.ranges]

    def _sign(self, monomial: Powers) -> str | None:
        """As `plain_sign`, for powers that may be negative."""
        if any(power % 2 for power, own in zip(monomial, self.problem.ranges, strict=True) if own.least is None):
            return None
        return ">" if all(positive for power, positive in zip(monomial, self.positive, strict=True) if power) else ">="

    def _add(self, key: object, column: _Column) -> None:
        if all(e >= 0 or positive for e, positive in zip(column.monomial, self.positive, strict=True)):
            sign = self._sign(column.monomial)
            if (sign or column.kind == "==") and len(self.columns) < _MOST_COLUMNS:
                kind = ">=" if column.kind == ">" and sign != ">" else column.kind
                self.columns[column.monomial, key] = column._replace(kind=kind)

    def support(self) -> list[Powers]:
        reached = (_plus(c.monomial, powers) for c in self.columns.values() for powers in c.product)
        return list(dict.fromkeys([*self.goal, *reached]))

    def add_products(self, choices: Sequence[tuple[int, ...]], support: list[Powers]) -> None:
        """Each product of facts, times each monomial that makes one of its terms meet the support."""
        one = self.ring.constant(1)
        for numbers in choices:
            kinds = {self.problem.facts[n][1] for n in numbers}
            if len(self.columns) >= _MOST_COLUMNS or ("==" in kinds and len(numbers) > 1):
                continue
            product = _terms(multiplied(*(self.problem.facts[n][0] for n in numbers)))
            kind = "==" if "==" in kinds else ">=" if ">=" in kinds else ">"
            for monomial in dict.fromkeys(_plus(target, powers, -1) for target in support for powers in product):
                self._add(numbers, _Column(monomial, numbers, one, product, kind))

    def add_squares(self, support: list[Powers]) -> None:
        """(p ± q)² for each two monomials of the support whose geometric mean is in it too."""
        known = set(support)
        for first, second in combinations(support, 2):
            common = tuple(map(min, first, second))
            middle = tuple((a + b) // 2 for a, b in zip(first, second, strict=True))
            if middle in known and _plus(middle, middle) == _plus(first, second):
                p, q = (self.ring.term(1, _plus(side, common, -1)).sqrt() for side in (first, second))
                for root in (p - q, p + q):
                    self._add(str(root), _Column(common, (), root, _terms(root * root), ">="))

    def solve(self) -> Certificate | None:
        """What is left of the goal must be plainly ≥ 0. For a strict goal, the strict parts must add up to a margin."""
        rows: dict[Powers, dict[int, fmpq]] = {monomial: {} for monomial in self.support()}
        columns, kind = list(self.columns.values()), self.problem.kind
        signs = {monomial: None if kind == "==" else self._sign(monomial) for monomial in rows}
        lost = {}  # how much each column lowers the sum of the strict parts
        for n, column in enumerate(columns):
            entries = {_plus(column.monomial, powers): c for powers, c in column.product.items()}
            for monomial, coefficient in entries.items():
                rows[monomial][n] = coefficient
            lost[n] = sum((c for monomial, c in entries.items() if signs[monomial] == ">"), fmpq(-(column.kind == ">")))
        constraints = [Constraint(row, self.goal.get(m, fmpq(0)), signs[m] is None) for m, row in rows.items()]
        if kind == ">":
            spare = sum((c for monomial, c in self.goal.items() if signs[monomial] == ">"), -_MARGIN)
            constraints.append(Constraint({n: c for n, c in lost.items() if c}, spare, False))
        weights = feasible_point(constraints, [column.kind == "==" for column in columns])
        if weights is None:
            return None
        return self._certificate([(column, w) for column, w in zip(columns, weights, strict=True) if w])

    def _certificate(self, chosen: list[tuple[_Column, fmpq]]) -> Certificate:
        lift = tuple(-min([0, *(column.monomial[n] for column, _ in chosen)]) for n in range(len(self.positive)))
        terms = [
            [encoded(self.ring.term(weight, _plus(column.monomial, lift))), list(column.facts), encoded(column.root)]
            for column, weight in chosen
        ]
        return ({"times": encoded(self.ring.term(1, lift))} if any(lift) else {}) | {"terms": terms}


def combinations_of_facts(problem: Problem) -> Iterator[Certificate]:
    """Candidates from ever larger sets of products. Some come from floating point, so each must be checked."""
    facts, search = _useful_facts(problem), _Search(problem)
    if not 0 < len(problem.goal) <= 2 * _LONGEST_FACT or not _fits_floats(problem.goal):
        return
    singles, doubles = [(n,) for n in facts], list(combinations_with_replacement(facts, 2))
    if problem.kind != "==":
        search.add_squares(list(search.goal))
    tried = 0
    for choices, widen in ((singles, False), (doubles, False), (singles, True)):
        search.add_products(choices, search.support() if widen else list(search.goal))
        if len(search.columns) > tried and (certificate := search.solve()):
            yield certificate
        tried = len(search.columns)
