"""Find a certificate for a polynomial's sign, trying the cheap methods first."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from flint import fmpq

from verify.errors import Rejected
from verify.kernel.signs import Problem, check_sign, plain_sign, shifted
from verify.tactics.signs.combination import combinations_of_facts
from verify.tactics.signs.encoding import Certificate, encoded

_DENSEST_SHIFT = 200_000
_LONGEST_FACTORED = 3_000
_HIGHEST_DEGREE = 5_000
_LARGEST_EVALUATED = 3_000_000  # terms times degree: one call into FLINT, which the budget cannot interrupt


def _plainly_false(problem: Problem) -> bool:
    """Whether the goal fails at one of a few simple points that satisfy the facts."""
    holds = {">=": lambda x: x >= 0, ">": lambda x: x > 0, "==": lambda x: x == 0}
    is_cheap = len(problem.goal) * problem.goal.total_degree() <= _LARGEST_EVALUATED
    for step in (fmpq(1), fmpq(1, 8), fmpq(7)) if is_cheap else ():
        point = [(r.least or 0) + step for r in problem.ranges]
        if not holds[problem.kind](problem.goal(*point)) and all(holds[k](f(*point)) for f, k in problem.facts):
            return True
    return False


def _by_domination(problem: Problem) -> Iterator[Certificate]:
    """Bound terms by others of higher degree, which needs a variable that is ≥ 1."""
    if any(own.least == 1 and degree > 0 for own, degree in zip(problem.ranges, problem.goal.degrees(), strict=True)):
        from verify.tactics.signs.domination import dominate  # it imports NumPy

        if (moves := dominate(problem)) is not None:
            yield moves


def _by_division(problem: Problem) -> Iterator[Certificate]:
    """Take away multiples of the equations among the facts."""
    rest, terms = problem.goal, []
    for number, (fact, kind) in enumerate(problem.facts):
        if kind == "==" and not fact.is_zero():
            quotient, rest = divmod(rest, fact)
            if not quotient.is_zero():
                terms.append([encoded(quotient), [number], encoded(fact**0)])
    if terms:
        yield {"terms": terms}


def _by_dividing_fact(problem: Problem, is_quick: bool) -> Iterator[Certificate]:
    """Take out a fact that divides the goal."""
    one = encoded(problem.goal**0)
    for number, (fact, kind) in enumerate(problem.facts):
        if kind in (">", problem.kind) and 1 < len(fact) <= len(problem.goal) and problem.kind != "==":
            quotient, rest = divmod(problem.goal, fact)
            if rest.is_zero() and (proof := certify(replace(problem, goal=quotient), is_quick)) is not None:
                yield {
                    "factors": [[encoded(fact), 1, {"terms": [[one, [number], one]]}], [encoded(quotient), 1, proof]]
                }


def _by_multiple(problem: Problem) -> Iterator[Certificate]:
    """Use a fact that is the goal times a plainly positive polynomial."""
    one = problem.goal**0
    for number, (fact, kind) in enumerate(problem.facts):
        if kind in ("==", ">", problem.kind) and 1 < len(problem.goal) < len(fact):
            quotient, rest = divmod(fact, problem.goal)
            if rest.is_zero():
                sign = 1 if quotient.leading_coefficient() > 0 else -1
                yield {"times": encoded(sign * quotient), "terms": [[encoded(sign * one), [number], encoded(one)]]}


def _by_factors(problem: Problem, is_quick: bool) -> Iterator[Certificate]:
    """Find the sign of each irreducible factor apart."""
    if len(problem.goal) > _LONGEST_FACTORED or problem.kind == "==" or max(problem.goal.degrees()) > 1_000:
        return
    constant, factors = problem.goal.factor()
    if sum(power for _, power in factors) < 2:
        return
    parts, unsigned = [], problem.goal**0 * constant
    for factor, power in sorted(factors, key=lambda pair: (len(pair[0]), str(pair[0]))):
        if power % 2 == 0 and problem.kind == ">=":
            parts.append([encoded(factor), int(power), None])
            continue
        for sign in (1, -1):
            if (proof := certify(replace(problem, goal=sign * factor), is_quick)) is not None:
                parts.append([encoded(sign * factor), int(power), proof])
                unsigned *= sign**power
                break
        else:
            unsigned *= factor**power
    if parts and (proof := certify(replace(problem, goal=unsigned), is_quick)) is not None:
        yield {"factors": [*parts, [encoded(unsigned), 1, proof]]}


def _degrees(problem: Problem) -> list[int]:
    polynomials = [problem.goal, *(fact for fact, _ in problem.facts)]
    return [max(column) for column in zip(*(polynomial.degrees() for polynomial in polynomials), strict=True)]


def _shifts(problem: Problem) -> tuple[list[int], int]:
    """The variables ≥ 1 that occur, and how many terms in them the goal can have once they are shifted."""
    degrees, own = _degrees(problem), problem.goal.degrees()
    large = [n for n, r in enumerate(problem.ranges) if r.least == 1 and degrees[n] > 0]
    return large, math.prod(int(own[n]) + 1 for n in large)


def _by_ranges(problem: Problem) -> Iterator[Certificate]:
    """The methods that use no fact."""
    yield from _by_domination(problem)
    large, dense = _shifts(problem)
    if large and dense <= _DENSEST_SHIFT and max(_degrees(problem)) <= _HIGHEST_DEGREE:
        yield {"shift": large}


def _candidates(problem: Problem, is_quick: bool) -> Iterator[Certificate]:
    if plain_sign(problem.goal, problem.ranges):
        yield {}
    if max(_degrees(problem)) > _HIGHEST_DEGREE:
        yield from _by_domination(problem)  # dense methods would exhaust memory
        return
    if _plainly_false(problem):
        return
    yield from _by_division(problem)
    yield from _by_multiple(problem)
    yield from _by_ranges(problem)
    large, dense = _shifts(problem)
    if large and len(problem.goal) > 50:
        yield from ({"shift": large[:1]} | moves for moves in _by_domination(shifted(problem, large[:1])))
    yield from _by_dividing_fact(problem, is_quick)
    yield from _by_factors(problem, is_quick)
    if is_quick:
        return
    yield from combinations_of_facts(problem)
    if large and dense <= 1_000:
        yield from ({"shift": large} | found for found in combinations_of_facts(shifted(problem, large)))


def _first_accepted(problem: Problem, candidates: Iterator[Certificate]) -> Certificate | None:
    with suppress(Rejected):  # a polynomial grew too large
        for candidate in candidates:
            if candidate.keys() == {"moves"} and problem.kind == ">=":  # these were found in exact arithmetic
                return candidate
            with suppress(Rejected):
                check_sign(problem, candidate)
                return candidate
    return None


def from_ranges(problem: Problem) -> Certificate | None:
    """A certificate that needs only the variables' ranges, or None."""
    return None if _plainly_false(problem) else _first_accepted(problem, _by_ranges(problem))


def certify(problem: Problem, is_quick: bool = False) -> Certificate | None:
    """A certificate that the checker accepts, or None. With `is_quick`, no linear program is tried."""
    return _first_accepted(problem, _candidates(problem, is_quick))
