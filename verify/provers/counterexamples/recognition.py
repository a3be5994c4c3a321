"""Guess the closed form of a number that is known to some digits."""

from collections.abc import Iterator
from fractions import Fraction

from flint import arb, fmpq, fmpq_poly, fmpz_mat

from verify.numeric import circuits
from verify.numeric.arithmetic import ARB
from verify.numeric.circuits import Circuit
from verify.provers.counterexamples.points import approximation, midpoint
from verify.provers.counterexamples.solving import polynomial_zeros

_BITS = 128
_HIGHEST_DEGREE = 4


def simplest_near(value: fmpq, tolerance: fmpq) -> fmpq:
    """A rational with a small denominator, within the tolerance of the value."""
    fraction, limit = Fraction(int(value.p), int(value.q)), 1
    while abs((near := fmpq(*fraction.limit_denominator(limit).as_integer_ratio())) - value) > tolerance:
        limit *= 2 if limit < 1 << 16 else limit
    return near


def _short(value: arb, digits: int) -> fmpq | None:
    """The rational that the value seems to be: one that takes at most half the digits to write."""
    if not abs(value) < 10**digits:
        return None
    centre = midpoint(value)
    near = simplest_near(centre, max(abs(centre), fmpq(1)) / 10**digits)
    return near if near.q * near.q <= 10 ** (digits - 3) else None


def _algebraic(value: fmpq, digits: int) -> Iterator[Circuit]:
    """A zero of a short polynomial with whole coefficients, which lattice reduction finds."""
    for degree in range(2, _HIGHEST_DEGREE + 1):
        rows = [[int(i == n) for i in range(degree + 1)] + [(value**n * 10**digits).floor()] for n in range(degree + 1)]
        coefficients = fmpz_mat(rows).lll().tolist()[0][:-1]
        if max(map(abs, coefficients)) ** (degree + 1) <= 10 ** (digits - 3):
            zeros = polynomial_zeros(fmpq_poly(coefficients))
            yield from (zero for zero in zeros if abs(approximation(zero) - value) * 10 ** (digits - 2) < 1)
            return


def closed_forms(value: fmpq, digits: int) -> list[Circuit]:
    """A rational that agrees with the value to so many digits; or else such forms with log, exp, π or roots."""
    with ARB.precision(_BITS):
        ball = arb(value)
        if (short := _short(ball, digits)) is not None:
            return [short]
        found: list[Circuit] = []
        if abs(ball) < 30 and (weight := _short(ball.exp(), digits)):
            found.append(circuits.build("log", [circuits.number(weight)]))
        if ball > 0 and (exponent := _short(ball.log(), digits)):
            found.append(circuits.exp(circuits.number(exponent)))
        if turns := _short(ball / arb.pi(), digits):
            found.append(circuits.mul(turns, circuits.gate("pi")))
    return found or (list(_algebraic(value, digits)) if abs(value) < 1_000 else [])
