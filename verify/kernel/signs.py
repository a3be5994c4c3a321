"""Certificates that a polynomial is ≥ 0, > 0 or = 0, given ranges and facts. docs/kernel.md gives their format."""

import json
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from flint import fmpq, fmpq_mpoly

from verify import limits
from verify.errors import InvalidProof, TooLarge
from verify.kernel.terms import rational, require

_HIGHEST_COMPOSED = 40


@dataclass(frozen=True)
class Range:
    """A variable is ≥ `least` (> if strict), which is 0 or 1; or any real number, if `least` is None."""

    least: int | None
    strict: bool = False


@dataclass(frozen=True)
class Problem:
    """Show `goal kind 0` in the ranges, wherever every fact (polynomial, kind) holds. A kind is >=, > or ==."""

    goal: fmpq_mpoly
    kind: str
    facts: tuple[tuple[fmpq_mpoly, str], ...]
    ranges: tuple[Range, ...]


def multiplied(first: fmpq_mpoly, *others: fmpq_mpoly) -> fmpq_mpoly:
    """The product. FLINT aborts when memory runs out, so the size is bounded first."""
    for other in others:
        if len(first) * len(other) > limits.MAX_TERMS:
            dense = math.prod(int(m + n) + 1 for m, n in zip(first.degrees(), other.degrees(), strict=True))
            if dense > limits.MAX_TERMS or len(first) * len(other) > 100 * limits.MAX_TERMS:
                raise TooLarge("a polynomial is too large to write out")
        first = first * other
    return first


def _has_even_powers(polynomial: fmpq_mpoly, ranges: Sequence[Range]) -> bool:
    """Whether no variable that may be negative has an odd power. Its powers are the lowest plus whole strides."""
    return not any(row[n] % 2 for row in polynomial.deflation_index() for n, r in enumerate(ranges) if r.least is None)


def plain_sign(polynomial: fmpq_mpoly, ranges: Sequence[Range]) -> str | None:
    """ ">" or ">=" if every term is, by its coefficient and its variables' ranges alone; otherwise None."""
    if min(polynomial.coeffs(), default=0) < 0 or not _has_even_powers(polynomial, ranges):
        return None
    may_vanish = [n for n, r in enumerate(ranges) if not (r.least == 1 or (r.least == 0 and r.strict))]
    return ">=" if polynomial.subs(dict.fromkeys(may_vanish, 0)).is_zero() else ">"


def _changed(problem: Problem, variable: int, top: fmpq_mpoly, bottom: fmpq_mpoly | None, new: Range) -> Problem:
    """Put top/bottom for a variable, and clear the denominator, which is positive."""

    def change(polynomial: fmpq_mpoly) -> fmpq_mpoly:
        degrees, ring = [int(n) + 1 for n in polynomial.degrees()], polynomial.context()
        size = min(len(polynomial) * degrees[variable], math.prod(degrees))
        if size > limits.MAX_TERMS or size * degrees[variable] > 200 * limits.MAX_TERMS:
            raise TooLarge("a polynomial is too large to write out")
        if degrees[variable] <= 1:
            return polynomial
        if bottom is None and max(degrees) <= _HIGHEST_COMPOSED:  # at a high degree, this call would take minutes
            return polynomial.compose(*(top if n == variable else x for n, x in enumerate(ring.gens())))
        result, power, x = ring.constant(0), ring.constant(1), ring.gen(variable)
        for _ in range(degrees[variable]):
            polynomial, lowest = divmod(polynomial, x)
            result, power = (result if bottom is None else result * bottom) + lowest * power, power * top
        return result

    ranges = (*problem.ranges[:variable], new, *problem.ranges[variable + 1 :])
    return Problem(change(problem.goal), problem.kind, tuple((change(p), kind) for p, kind in problem.facts), ranges)


def shifted(problem: Problem, variables: Iterable[int]) -> Problem:
    """The problem with 1 + x for each of these variables x ≥ 1."""
    for n in variables:
        require(problem.ranges[n].least == 1, "only a variable ≥ 1 can be shifted")
        problem = _changed(problem, n, problem.goal.context().gen(n) + 1, None, Range(0, problem.ranges[n].strict))
    return problem


def halves(problem: Problem, variable: int, point: fmpq) -> tuple[Problem, Problem]:
    """The problem below the point, and from the point up, each with the variable ranging from 0 to ∞ again."""
    x, old = problem.goal.context().gen(variable), problem.ranges[variable]
    above = _changed(problem, variable, point + x, None, Range(0))
    if old.least is None:
        return _changed(problem, variable, point - x, None, Range(0, True)), above
    require(point > old.least, "a split lies outside its variable's range")
    return _changed(problem, variable, old.least + point * x, 1 + x, Range(0, old.strict)), above


def _index(value: Any, size: int) -> int:
    require(type(value) is int and 0 <= value < size, "an index or a power is out of range")
    return int(value)


def read_polynomial(data: Any, problem: Problem) -> fmpq_mpoly:
    size, terms = len(problem.ranges), {}
    for coefficient, powers in data:
        exponents = {_index(int(variable), size): _index(power, 1 << 24) for variable, power in powers.items()}
        terms[tuple(exponents.get(n, 0) for n in range(size))] = rational(coefficient)
    return problem.goal.context().from_dict(terms)


def _check_factors(problem: Problem, factors: Any) -> None:
    parts = []
    for data, power, certificate in factors:
        factor = read_polynomial(data, problem)
        require(_index(power, 1_000) > 0, "a factor has the power 0")
        parts += [factor] * power
        if power % 2 or problem.kind != ">=":
            _check(replace(problem, goal=factor), certificate)
    require(parts and multiplied(*parts) == problem.goal, "the factors are wrong")


def _subtract_terms(problem: Problem, rest: fmpq_mpoly, terms: Any) -> tuple[fmpq_mpoly, bool]:
    """What is left, and whether something strictly positive was taken away."""
    strict = False
    for data, numbers, root in terms:
        multiplier, square = read_polynomial(data, problem), read_polynomial(root, problem)
        facts = [problem.facts[_index(n, len(problem.facts))] for n in numbers]
        kinds = {kind for _, kind in facts}
        if "==" not in kinds:
            sign = plain_sign(multiplier, problem.ranges)
            require(sign and problem.kind != "==", "a term is not plainly non-negative")
            strict |= kinds | {sign} == {">"} and square.is_one()
        rest -= multiplied(multiplier, square, square, *(fact for fact, _ in facts))
    return rest, strict


def _check(problem: Problem, certificate: Any) -> None:
    require(certificate.keys() <= {"shift", "split", "factors", "times", "terms", "moves"}, "an unknown key")
    problem = shifted(problem, [_index(n, len(problem.ranges)) for n in certificate.get("shift", [])])
    rest, ranges = problem.goal, problem.ranges
    if "split" in certificate:
        variable, point, *proofs = certificate["split"]
        for half, proof in zip(halves(problem, _index(variable, len(ranges)), rational(point)), proofs, strict=True):
            _check(half, proof)
        return
    if "factors" in certificate:
        _check_factors(problem, certificate["factors"])
        return
    if "times" in certificate:
        multiplier = read_polynomial(certificate["times"], problem)
        require(plain_sign(multiplier, ranges) == ">", "the multiplier is not plainly positive")
        rest = multiplied(rest, multiplier)
    rest, strict = _subtract_terms(problem, rest, certificate.get("terms", []))
    if problem.kind == "==":
        require(rest.is_zero(), "the two sides differ")
        return
    ring, coefficients = rest.context(), rest.coeffs()
    require(_has_even_powers(rest, ranges), "a term that may be negative is left over")
    for larger_terms, target, amount in certificate.get("moves", []):
        *large, small = (ring.term(1, rest.monomial(_index(n, len(rest)))) for n in (*larger_terms, target))
        share, excess = rational(amount) / len(large), divmod(math.prod(large), small ** len(large))[0]
        raised = [r for r, power in zip(ranges, excess.degrees(), strict=True) if power]
        require(share >= 0 and excess and all(r.least == 1 for r in raised), "a term is bounded by a smaller one")
        strict |= problem.kind == ">" and any(r.strict for r in raised) and plain_sign(share * small, ranges) == ">"
        for n in larger_terms:
            coefficients[n] -= share
            coefficients[target] += share
    require(min(coefficients, default=0) >= 0, "a term that may be negative is left over")
    if problem.kind != ">=" and not strict:
        left = ring.from_dict(dict(zip(rest.monoms(), coefficients, strict=True)))
        require(plain_sign(left, ranges) == ">", "nothing is shown to be strictly positive")


def check_sign(problem: Problem, certificate: Any) -> None:
    """Return if the certificate settles the problem. Raise InvalidProof for any other data."""
    try:
        _check(problem, json.loads(json.dumps(certificate)))  # plain data reads the same each time
    except (AttributeError, TypeError, ValueError, ZeroDivisionError) as error:
        raise InvalidProof(f"a malformed sign certificate ({type(error).__name__})") from None
