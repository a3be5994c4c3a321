"""Write a goal as a non-negative combination of products of facts, squares and monomials, by linear programming."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, combinations_with_replacement
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly

from verify.budget import seconds_left
from verify.kernel.signs import Problem, multiplied, plain_sign
from verify.tactics.signs.encoding import Certificate, encoded

Powers = tuple[int, ...]
_MOST_COLUMNS = 6_000
_LONGEST_FACT = 200
_SECONDS = 2  # for one linear program
_ONE = fmpq(1)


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
    return tuple(a + sign * b for a, b in zip(first, second, strict=True))


def _useful_facts(problem: Problem) -> list[int]:
    """The facts that say more than the ranges do, and are linked to the goal by shared variables."""

    def variables(polynomial: fmpq_mpoly) -> set[int]:
        return {n for n, degree in enumerate(polynomial.degrees()) if degree > 0}

    wanted = (">",) if problem.kind == ">" else (">", ">=")
    candidates = {
        n: variables(fact)
        for n, (fact, kind) in enumerate(problem.facts)
        if 0 < len(fact) <= _LONGEST_FACT
        and (fact, kind) not in problem.facts[:n]
        and (kind == "==" or plain_sign(fact.terms(), problem.ranges) not in (*wanted, kind))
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
        return plain_sign([(monomial, _ONE)], self.problem.ranges)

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
        from scipy.optimize import LinearConstraint, milp
        from scipy.sparse import dok_array

        rows = {monomial: n for n, monomial in enumerate(self.support())}
        columns, kind = list(self.columns.values()), self.problem.kind
        matrix = dok_array((len(rows) + 1, len(columns)))
        goal = [float(self.goal.get(monomial, 0)) for monomial in rows]
        signs = [None if kind == "==" else self._sign(monomial) for monomial in rows]
        for n, column in enumerate(columns):
            entries = [(rows[_plus(column.monomial, powers)], float(c)) for powers, c in column.product.items()]
            for row, c in entries:
                matrix[row, n] = c
            matrix[len(rows), n] = (column.kind == ">") - sum(c for row, c in entries if signs[row] == ">")
        margin = 1 / 64 - sum(c for c, sign in zip(goal, signs, strict=True) if sign == ">")  # of strict parts
        lower = [-float("inf") if sign else c for c, sign in zip(goal, signs, strict=True)]
        limits = LinearConstraint(matrix, [*lower, margin if kind == ">" else -float("inf")], [*goal, float("inf")])
        least = [-float("inf") if column.kind == "==" else 0 for column in columns]
        costs = [column.kind != "==" for column in columns]
        options = {"time_limit": min(_SECONDS, seconds_left())}
        found = milp(costs, constraints=limits, bounds=(least, float("inf")), options=options)
        if found.x is None:
            return None
        weights = (Fraction(x).limit_denominator(10**5) for x in found.x)
        return self._certificate(
            [(c, fmpq(w.numerator, w.denominator)) for c, w in zip(columns, weights, strict=True) if w]
        )

    def _certificate(self, chosen: list[tuple[_Column, fmpq]]) -> Certificate:
        lift = tuple(-min([0, *(column.monomial[n] for column, _ in chosen)]) for n in range(len(self.positive)))
        terms = [
            [encoded(self.ring.term(weight, _plus(column.monomial, lift))), list(column.facts), encoded(column.root)]
            for column, weight in chosen
        ]
        return ({"times": encoded(self.ring.term(1, lift))} if any(lift) else {}) | {"terms": terms}


def combinations_of_facts(problem: Problem) -> Iterator[Certificate]:
    """Candidates from ever larger sets of products. They come from floating point, so each must be checked."""
    facts, search = _useful_facts(problem), _Search(problem)
    if not 0 < len(problem.goal) <= 2 * _LONGEST_FACT or any(c.height_bits() > 500 for c in problem.goal.coeffs()):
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
