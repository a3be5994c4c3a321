"""Exact numbers: rationals, and rational combinations of logarithms of rationals."""

import math
from dataclasses import dataclass
from typing import Any, TypeAlias

from flint import fmpq

from verify import limits
from verify.errors import Undecided
from verify.numeric.arithmetic import ARB, Arithmetic, Ball, precisions


@dataclass(frozen=True)
class Logs:
    """constant + Σ coefficient·log(argument), with `terms` the pairs (argument, coefficient), each argument > 1.

    Two different forms can be one number, as log(4) and 2·log(2) are: compare with `sign(a - b)`.
    """

    terms: tuple[tuple[fmpq, fmpq], ...]
    constant: fmpq

    def __add__(self, other: "Exact | int") -> "Exact":
        if not isinstance(other, Logs):
            return Logs(self.terms, self.constant + other)
        merged = dict(self.terms)
        for argument, coefficient in other.terms:
            merged[argument] = merged.get(argument, 0) + coefficient
        terms = tuple(sorted(term for term in merged.items() if term[1]))
        constant = self.constant + other.constant
        return Logs(terms, constant) if terms else constant

    def __mul__(self, factor: "fmpq | int") -> "Exact":
        if isinstance(factor, Logs):
            return NotImplemented
        return Logs(tuple((a, c * factor) for a, c in self.terms), self.constant * factor) if factor else fmpq(0)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "Exact":
        return self * -1

    def __sub__(self, other: "Exact | int") -> "Exact":
        return self + -other

    def __rsub__(self, other: "fmpq | int") -> "Exact":
        return -self + other

    def __truediv__(self, divisor: "fmpq | int") -> "Exact":
        return self * (1 / fmpq(divisor))

    def __float__(self) -> float:
        with ARB.precision(256):
            return float(enclose(self))


Exact: TypeAlias = fmpq | Logs


def log(argument: "fmpq | int") -> Exact:
    """The logarithm of a positive rational.

    >>> log(1), log(fmpq(1, 2)) == -log(2)
    (0, True)
    """
    argument = fmpq(argument)
    if argument == 1:
        return fmpq(0)
    return Logs(((argument, fmpq(1)) if argument > 1 else (1 / argument, fmpq(-1)),), fmpq(0))


def ratio(a: Exact, b: Exact) -> fmpq | None:
    """a/b, if their forms show it to be rational. b must not be 0.

    >>> ratio(log(3) * 2, log(3)), ratio(log(2), log(3))
    (2, None)
    """
    if not isinstance(b, Logs):
        return None if isinstance(a, Logs) else a / b
    found = a.terms[0][1] / b.terms[0][1] if isinstance(a, Logs) else fmpq(0)
    return found if a == b * found else None


def rational_exp(value: Exact) -> fmpq | None:
    """e^value, if it is a rational number of a size that can be written out."""
    if not isinstance(value, Logs):
        return None if value else fmpq(1)
    degree = math.lcm(*(int(c.q) for _, c in value.terms))
    powers = [(a, int((c * degree).p)) for a, c in value.terms]
    if value.constant or sum(a.height_bits() * abs(n) for a, n in powers) > limits.MAX_EXACT_BITS:
        return None
    power = fmpq(math.prod(a**n for a, n in powers))
    if degree >= power.height_bits():
        return power if power == 1 else None
    root = fmpq(power.p.root(degree), power.q.root(degree))
    return root if root**degree == power else None


def enclose(value: Exact, arithmetic: Arithmetic = ARB) -> Ball:
    """A ball around the number, at the arithmetic's working precision."""
    rational = arithmetic.rational
    if not isinstance(value, Logs):
        return rational(value)
    return sum((rational(c) * arithmetic.log(rational(a)) for a, c in value.terms), rational(value.constant))


def sign(value: Exact) -> int:
    """The exact sign: −1, 0 or 1."""
    if not isinstance(value, Logs):
        return (value > 0) - (value < 0)
    if len(value.terms) == 1 and not value.constant:
        return sign(value.terms[0][1])  # the logarithm is positive
    for bits in precisions():
        with ARB.precision(bits):
            found = ARB.sign(enclose(value))
        if found is not None:
            return found
        if rational_exp(value) == 1:
            return 0
    raise Undecided("two sums of logarithms agree to every digit tried, and are too large to compare exactly")


def to_sympy(value: Exact) -> Any:
    """The same number as a SymPy expression."""
    import sympy

    if not isinstance(value, Logs):
        return sympy.Rational(int(value.p), int(value.q))
    return sympy.Add(to_sympy(value.constant), *(to_sympy(c) * sympy.log(to_sympy(a)) for a, c in value.terms))
