"""Linear arithmetic over the reals and the integers, by Fourier–Motzkin elimination. Each monomial is an unknown."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

from flint import fmpq

from verify.errors import Rejected
from verify.kernel import rules
from verify.kernel.axioms import negation
from verify.kernel.expansion import CONSTANT, Monomial, Polynomial, combination, comparison
from verify.kernel.rules import Theorem
from verify.kernel.terms import FALSE, Term, as_term
from verify.tactics.context import Context, assume, is_relation, per_context
from verify.tactics.logic import axiom, follow, from_absurdity, from_falsehood
from verify.tactics.polynomials import as_sum, gap, number_in

_MOST_ROWS = 400


@dataclass(eq=False)
class _Row:
    """polynomial ≥ 0, or > 0: a weighted sum of theorems and of rows that were rounded."""

    polynomial: Polynomial
    is_strict: bool
    parts: tuple[tuple[fmpq, "_Row | Theorem | _Rounding"], ...]

    @cached_property
    def signs(self) -> list[tuple[Monomial, bool]]:
        """Each unknown, and whether its coefficient is positive."""
        return [(monomial, coefficient > 0) for monomial, coefficient in self.polynomial.items() if monomial]

    def weights(self) -> dict["Theorem | _Rounding", fmpq]:
        found: dict[Theorem | _Rounding, fmpq] = {}
        for weight, part in self.parts:
            for source, inner in part.weights().items() if isinstance(part, _Row) else [(part, 1)]:
                found[source] = found.get(source, 0) + weight * inner
        return {source: weight for source, weight in found.items() if weight}

    def proves(self, goal: Term, scale: fmpq | int = 1, without: Theorem | None = None) -> Theorem:
        weights = {source: weight * scale for source, weight in self.weights().items() if source is not without}
        facts = [source.theorem if isinstance(source, _Rounding) else source for source in weights]
        return rules.linear(goal, facts, list(weights.values()))


@dataclass(eq=False)
class _Rounding:
    """An integer that a multiple of the row shows to exceed `bound` is at least 1 more."""

    row: _Row
    scale: fmpq
    integer: Polynomial
    bound: fmpq

    @cached_property
    def theorem(self) -> Theorem:
        m, n = as_term(self.bound), as_sum(self.integer)
        return follow(axiom("discreteness", m=m, n=n), self.row.proves(m < n, self.scale))


@lru_cache(maxsize=1 << 12)
def _is_integer(monomial: Monomial) -> bool:
    return all(atom.is_integer for atom, _ in monomial)


def _rounded(row: _Row) -> _Row:
    """Over the integers, 2n > 1 is n − 1 ≥ 0."""
    if not all(map(_is_integer, row.polynomial)) or not (slopes := [c for m, c in row.polynomial.items() if m]):
        return row
    scale = fmpq(math.lcm(*(int(c.q) for c in slopes)), math.gcd(*(int(c.p) for c in slopes)))
    least = -scale * row.polynomial.get(CONSTANT, 0)
    if least.q == 1 and not row.is_strict:
        return row
    integer, bound = {m: c * scale for m, c in row.polynomial.items() if m}, fmpq(least.floor())
    rounding = _Rounding(row, scale, integer, bound)
    return _Row(combination((1, integer), (-bound - 1, {CONSTANT: fmpq(1)})), False, ((fmpq(1), rounding),))


@lru_cache(maxsize=1 << 10)
def _rows(fact: Theorem, with_rounding: bool = True) -> tuple[_Row, ...]:
    kind, polynomial = comparison(fact.conclusion)[2], gap(fact.conclusion)
    signs = {"==": (1, -1), "!=": ()}.get(kind, (1,))
    rows = (_Row(combination((sign, polynomial)), kind == ">", ((fmpq(sign), fact),)) for sign in signs)
    return tuple(map(_rounded, rows) if with_rounding else rows)


def rounded(fact: Theorem) -> Theorem:
    """A strict inequality between integers as the weak one that it amounts to; any other fact as it is."""
    if comparison(fact.conclusion)[2] in (">", ">="):
        [(_, source)] = _rows(fact)[0].parts
        return source.theorem if isinstance(source, _Rounding) else fact
    return fact


def _refutation(rows: list[_Row]) -> _Row | None:
    """A combination of the rows that is a false statement about numbers. None may also mean that it gave up."""
    while len(rows) <= _MOST_ROWS:
        signs: dict[Monomial, list[int]] = {}
        for row in rows:
            constant = None if row.signs else number_in(row.polynomial)
            if constant is not None and (constant < 0 or (row.is_strict and constant == 0)):
                return row
            for monomial, is_positive in row.signs:
                signs.setdefault(monomial, [0, 0])[is_positive] += 1
        if not signs:
            return None
        if one_sided := {monomial for monomial, counts in signs.items() if 0 in counts}:
            rows = [row for row in rows if one_sided.isdisjoint(row.polynomial)]
            continue
        unknown = min(signs, key=lambda monomial: math.prod(signs[monomial]))
        lower, upper = ([row for row in rows if (unknown, is_positive) in row.signs] for is_positive in (True, False))
        if len(lower) * len(upper) > _MOST_ROWS:
            return None
        rows = [row for row in rows if unknown not in row.polynomial]
        for first in lower:
            for second in upper:
                a, b = -second.polynomial[unknown], first.polynomial[unknown]
                total = combination((a, first.polynomial), (b, second.polynomial))
                rows.append(_rounded(_Row(total, first.is_strict or second.is_strict, ((a, first), (b, second)))))
    return None


@per_context
def _rows_by_unknown(context: Context) -> dict[tuple[Monomial, bool], list[_Row]]:
    """The rows in which each unknown has a positive coefficient, and those in which it has a negative one."""
    found: dict[tuple[Monomial, bool], list[_Row]] = {}
    for fact in context.relations:
        for row in _rows(fact):
            for unknown in row.signs:
                found.setdefault(unknown, []).append(row)
    return found


def _linked(row: _Row, context: Context) -> list[_Row]:
    """The row, and those that could cancel its unknowns, directly or not."""
    unused, rows, seen = dict(_rows_by_unknown(context)), [row], {row}
    for current in rows:
        for monomial, is_positive in current.signs:
            opposite = unused.pop((monomial, not is_positive), ())
            rows += [other for other in opposite if other not in seen]
            seen.update(opposite)
    return rows


@per_context
def falsehood(context: Context) -> Theorem | None:
    """Falsehood, if the facts contradict each other linearly."""
    if found := _refutation([row for fact in context.relations for row in _rows(fact)]):
        return found.proves(FALSE)
    for fact in context.relations:
        if comparison(fact.conclusion)[2] == "!=" and (equation := implied(fact.conclusion.args[0], context)):
            return rules.contradiction(equation, fact)
    return None


def _inequality(goal: Term, context: Context) -> Theorem | None:
    available = _rows_by_unknown(context)
    if any(monomial and (monomial, coefficient > 0) not in available for monomial, coefficient in gap(goal).items()):
        return None
    opposite = assume(goal.args[0] if goal.op == "not" else negation(goal))
    [row] = _rows(opposite)
    if (found := _refutation(_linked(row, context))) is None:
        return None
    weights = found.weights()
    if opposite in weights and not any(
        isinstance(s, _Rounding) and opposite.conclusion in s.theorem.hypotheses for s in weights
    ):
        return found.proves(goal, 1 / weights[opposite], without=opposite)
    return from_absurdity(goal, found.proves(FALSE))


def _difference(goal: Term, context: Context) -> Theorem | None:
    """a ≠ b: from a < b, from a > b, or from a fact that says the same with other terms."""
    equation, (lhs, rhs) = goal.args[0], goal.args[0].args
    if strict := implied(lhs > rhs, context) or implied(lhs < rhs, context):
        weight = fmpq(-1 if strict.conclusion.op == ">" else 1)
        absurd = rules.linear(FALSE, [strict, assume(equation)], [fmpq(1), weight])
        return from_absurdity(goal, absurd)
    for fact in context.relations:
        is_alike = comparison(fact.conclusion)[2] == "!=" and gap(fact.conclusion).keys() == gap(goal).keys()
        if is_alike and (same := implied(fact.conclusion.args[0], Context([assume(equation)]))):
            return from_absurdity(goal, rules.contradiction(same, fact))
    return None


@per_context
def implied(goal: Term, context: Context) -> Theorem | None:
    """The relation, if linear arithmetic shows it from the facts that bear on it."""
    if known := context.fact(goal):
        return known
    kind, (lhs, rhs) = comparison(goal)[2], (goal.args[0] if goal.op == "not" else goal).args
    if kind == "!=":
        return _difference(goal, context)
    if kind != "==":
        return _inequality(goal, context)
    if not gap(goal):
        return rules.linear(goal, [], [])
    for fact in context.relations:
        if fact.conclusion.op == "==" and (other := gap(fact.conclusion)).keys() == gap(goal).keys():
            ratios = {coefficient / other[monomial] for monomial, coefficient in gap(goal).items()}
            if len(ratios) == 1:
                return rules.linear(goal, [fact], list(ratios))
    if (below := implied(lhs <= rhs, context)) and (above := implied(lhs >= rhs, context)):
        return follow(axiom("antisymmetry", x=lhs, y=rhs), below, above)
    return None


def linear(goal: Term, context: Context) -> Theorem:
    """A relation by linear arithmetic, or any goal if the facts contradict each other."""
    if is_relation(goal) and (found := implied(goal, context)):
        return found
    if absurd := falsehood(context):
        return from_falsehood(goal, absurd)
    raise Rejected("linear arithmetic does not show the goal")
