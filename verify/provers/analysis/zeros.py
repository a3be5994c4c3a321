"""Guess where a term is 0, in closed form. A guess only says where to split a range."""

import math
from collections.abc import Callable
from contextlib import suppress

from flint import fmpq

from verify.errors import Rejected
from verify.kernel.axioms import exp, log, sqrt
from verify.kernel.terms import ZERO, Term, replaced
from verify.numeric.circuits import term_of
from verify.provers.analysis.exponentials import clearing_rate
from verify.provers.analysis.expressions import coefficients, found_in, scaled, unknowns
from verify.provers.analysis.forms import form
from verify.provers.analysis.regions import Region
from verify.provers.analysis.samples import BITS, value_of
from verify.provers.counterexamples.recognition import closed_forms
from verify.tactics.polynomials import atoms_in, canonical

_INVERSES: dict[str, Callable[[Term], Term]] = {"exp": log, "log": exp, "sqrt": lambda y: y**2}
_DEEPEST = 4  # functions that are undone, one inside another
_TRUSTED_DIGITS = (5, 9, 13)  # of an approximate zero, when its closed form is guessed


def solutions(term: Term, x: Term, region: Region, nesting: int = _DEEPEST) -> list[Term]:
    """Values of x at which a factor of the term is 0, where it is linear or quadratic in one function of x."""
    if not nesting:
        return []
    found = []
    with suppress(Rejected):
        for factor, power in form(term, region).factors:
            moving = [atom for atom in atoms_in(factor) if x in unknowns(atom)]
            if power > 0 and len(moving) > 1 and (rate := clearing_rate(factor > 0)) is not None:
                if not found_in([factor], "exp"):
                    found += solutions(exp(scaled(rate, factor)) - 1, x, region, nesting - 1)
            elif power > 0 and len(moving) == 1:
                for value in _roots(coefficients(factor, moving[0])):
                    found += _inverted(moving[0], canonical(value), x, region, nesting - 1)
    return list(dict.fromkeys(found))


def _roots(columns: dict[int, Term]) -> list[Term]:
    c, b, a = (columns.get(n, ZERO) for n in range(3))
    if max(columns) == 1:
        return [-c / b]
    if max(columns) == 2 and not (a.variables or b.variables):
        return [(-b + sqrt(canonical(b**2 - a * c * 4)) * sign) / (a * 2) for sign in (1, -1)]
    return []


def _inverted(atom: Term, value: Term, x: Term, region: Region, nesting: int) -> list[Term]:
    if not value.variables and (not value_of(value).is_finite() or (atom.op == "exp" and not value_of(value) > 0)):
        return []
    if atom is x:
        with suppress(Rejected):
            return [canonical(form(value, region).term)]
    return solutions(atom.args[0] - _INVERSES[atom.op](value), x, region, nesting) if atom.op in _INVERSES else []


def simplest_between(low: fmpq, high: fmpq) -> fmpq:
    """The rational with the least denominator from low to high."""
    if low <= 0 <= high:
        return fmpq(0)
    if high < 0:
        return -simplest_between(-high, -low)
    whole = low.floor()
    if whole == low or whole + 1 <= high:
        return fmpq(low.ceil())
    return whole + 1 / simplest_between(1 / (high - whole), 1 / (low - whole))


def vanishes_at(term: Term, x: Term, value: Term) -> bool:
    """Whether the term seems to be 0 there."""
    ball = value_of(replaced(term, {x: value}))
    return ball.is_finite() and ball.contains(0) and ball.rad() < math.ldexp(1, -BITS // 2)


def zero_near(term: Term, x: Term, number: fmpq) -> Term | None:
    """A closed form close to the number, at which the term seems to be 0."""
    guesses = (canonical(term_of(guess)) for digits in _TRUSTED_DIGITS for guess in closed_forms(number, digits))
    return next((guess for guess in guesses if vanishes_at(term, x, guess)), None)


def crossing(term: Term, x: Term, low: fmpq, high: fmpq) -> fmpq:
    """A point where the term changes sign between two others, by bisection."""

    def is_positive(number: fmpq) -> bool:
        return bool(value_of(term, {x: number}) > 0)

    first = is_positive(low)
    for _ in range(48 + max(0, int((high - low).ceil()).bit_length())):
        middle = (low + high) / 2
        low, high = (middle, high) if is_positive(middle) == first else (low, middle)
    return low
