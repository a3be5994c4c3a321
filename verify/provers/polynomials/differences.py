"""Successive difference substitution: cut the orthant into cones until no coefficient is negative on any.

To cut, compare two variables and name their difference. Every rational direction becomes an edge after some cuts,
so the method is not stopped by a point of equality such as (1, 1, 1) or (2, 1, 0).
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
from flint import fmpq, fmpq_mpoly

from verify.budget import check_time
from verify.errors import Rejected
from verify.kernel import rules
from verify.kernel.axioms import negation
from verify.kernel.rules import Theorem
from verify.kernel.signs import Problem, Range
from verify.kernel.terms import ZERO, Term, equal
from verify.provers.inference import combined, either
from verify.provers.polynomials.samples import exponents
from verify.provers.polynomials.statements import conclusion, from_absurdity, premises, signed, variables
from verify.tactics.signs.subdivision import settle

_DEEPEST = 40
_LARGEST_STEP = 1 << 20  # that the corners follow; they only guide the cuts, and must stay within floating point
_MOST_VANISHING = 4  # variables that are 0 on a face that is looked at
_COST_OF_A_CONE = 30  # in coefficients


@dataclass(frozen=True)
class _Cut:
    """The cases `first ≥ ratio·second` and not, with how each is cut further."""

    first: int
    second: int
    ratio: fmpq
    cases: tuple["_Cut | None", "_Cut | None"]


def _shear(problem: Problem, larger: int, smaller: int, ratio: fmpq, strict: bool) -> Problem:
    """The problem with the variable `larger` standing for its excess over ratio·smaller."""
    values = list(problem.goal.context().gens())
    values[larger] += ratio * values[smaller]
    facts = tuple((fact.compose(*values), kind) for fact, kind in problem.facts)
    ranges = (*problem.ranges[:larger], Range(0, strict), *problem.ranges[larger + 1 :])
    return Problem(problem.goal.compose(*values), problem.kind, facts, ranges)


def _cut_by_fact(fact: fmpq_mpoly) -> tuple[int, int, fmpq] | None:
    """A cut that takes a term out of a linear fact whose coefficients have both signs."""
    terms = sorted((c, list(powers).index(1)) for powers, c in fact.terms()) if fact.total_degree() == 1 else []
    return (
        (terms[-1][1], terms[0][1], -terms[0][0] / terms[-1][0]) if terms and terms[0][0] < 0 < terms[-1][0] else None
    )


def _leading_terms(powers: np.ndarray) -> Iterator[np.ndarray]:
    """For each face of the cone on which the polynomial vanishes, which terms are the largest near that face."""
    varying = np.flatnonzero(powers.any(axis=0))
    for size in range(min(len(varying) - 1, _MOST_VANISHING), 1, -1):
        for small in combinations(varying, size):
            orders = powers[:, small].sum(axis=1)
            if 0 < orders.min() < orders.max():
                yield orders == orders.min()


def _squared_lengths(corners: np.ndarray) -> np.ndarray:
    directions = corners / corners.sum(axis=1, keepdims=True)
    return np.square(directions[:, None] - directions).sum(axis=2)


def _edge(goal: fmpq_mpoly, corners: np.ndarray) -> tuple[int, int]:
    """The two variables to compare: those of a long edge, along which the negative terms lie.

    Near a zero on a face, only the leading terms matter, and no other cut could change their signs.
    """
    powers, is_negative = exponents(goal), np.array([c < 0 for c in goal.coeffs()])
    if goal.is_zero():
        raise Rejected("the polynomial is 0")
    while True:
        powers = powers - powers.min(axis=0)
        if is_negative.all() or not is_negative.any() or (is_negative & ((powers > 0).sum(axis=1) <= 1)).any():
            raise Rejected("the polynomial is negative, or vanishes, near an edge of a cone")
        if (leading := next((kept for kept in _leading_terms(powers) if is_negative[kept].any()), None)) is None:
            break
        powers, is_negative = powers[leading], is_negative[leading]
    weights = powers[is_negative]
    merits = np.triu(weights.T @ weights * _squared_lengths(corners))
    if not merits.any():
        raise Rejected("the polynomial is negative on an edge of a cone")
    first, second = np.unravel_index(merits.argmax(), merits.shape)
    return int(first), int(second)


def _is_empty(problem: Problem) -> bool:
    return settle(replace(problem, goal=problem.goal * 0, kind=">")) is not None


def _ratio(first: np.ndarray, second: np.ndarray) -> fmpq:
    """1, which reaches the plainest directions soonest, unless that would cut the edge very unevenly."""
    imbalance = round(math.log2(second.sum() / first.sum()))
    return fmpq(2) ** (imbalance if abs(imbalance) > 2 else 0)


class _Search:
    def __init__(self, work: int) -> None:
        self.work = work

    def cuts(self, problem: Problem, corners: np.ndarray, depth: int) -> _Cut | None:
        """`corners` holds the edges of the cone, one for each variable."""
        check_time()
        self.work -= len(problem.goal) + _COST_OF_A_CONE
        if settle(problem) is not None or (problem.facts and _is_empty(problem)):
            return None
        if self.work < 0 or depth > _DEEPEST:
            raise Rejected("the cones are too many")
        forced = next(filter(None, (_cut_by_fact(fact) for fact, _ in problem.facts)), None)
        first, second = forced[:2] if forced else _edge(problem.goal, corners)
        ratio = forced[2] if forced else _ratio(corners[first], corners[second])
        cases = []
        for larger, smaller, factor in ((first, second, ratio), (second, first, 1 / ratio)):
            narrower = corners.copy()
            narrower[smaller] += float(min(factor, _LARGEST_STEP)) * corners[larger]
            cases.append(self.cuts(_shear(problem, larger, smaller, factor, larger == second), narrower, depth + 1))
        return _Cut(first, second, ratio, (cases[0], cases[1]))


def by_differences(problem: Problem, work: int) -> Theorem:
    """For homogeneous polynomials in variables ≥ 0. The search looks at about `work` coefficients."""
    cuts = _Search(work).cuts(problem, np.eye(len(problem.ranges)), 0)
    goal, (facts, ranges) = conclusion(problem), premises(problem)
    names = variables(problem.goal.context())

    def proof(cut: _Cut | None, signs: dict[int, Theorem], equations: list[Theorem]) -> Theorem:
        check_time()
        if cut is None:
            with suppress(Rejected):
                return signed(goal, settle, facts, list(signs.values()), equations)
            return from_absurdity(goal, signed(ZERO > 0, settle, facts, list(signs.values()), equations))

        def parts(larger: int, smaller: int, ratio: fmpq) -> tuple[Term, Theorem]:
            whole, part = signs[larger].conclusion.args[0], signs[smaller].conclusion.args[0]
            part = part if ratio == 1 else part * ratio
            return whole - part, combined(equal(whole, (whole - part) + part))

        excess, split = parts(cut.first, cut.second, cut.ratio)
        if_true = proof(cut.cases[0], signs | {cut.first: rules.assume(excess >= 0)}, [*equations, split])
        shortfall, split = parts(cut.second, cut.first, 1 / cut.ratio)
        sign = combined(shortfall > 0, (1 / cut.ratio, rules.assume(negation(excess >= 0))))
        return either(excess >= 0, if_true, proof(cut.cases[1], signs | {cut.second: sign}, [*equations, split]))

    theorem = proof(cuts, {names.index(bound.conclusion.args[0]): bound for bound in ranges}, [])
    return rules.remark(theorem, "differences", [])
