"""Three arithmetics behind one interface: Arb balls, mpmath intervals made sound, and floats that only propose.

Values support + − × and unary minus among themselves and with ints. Everything else goes through the
arithmetic's methods, because the libraries' own comparisons, divisions and functions each have traps.
"""

import math
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cached_property
from typing import Any, Protocol

from flint import arb, ctx, fmpq, fmpz

from verify import limits

Ball = Any


class Arithmetic(Protocol):
    """Each result contains the exact result for every point of its operands, or is indeterminate.

    An indeterminate value (a pole or a logarithm's edge may be inside) spreads, and has no sign and no bounds.
    """

    name: str

    def precision(self, bits: int) -> AbstractContextManager[object]:
        """Work with this many bits inside the `with` block."""

    def rational(self, value: fmpq) -> Ball:
        """Enclose a rational number."""

    def hull(self, x: Ball, y: Ball) -> Ball:
        """Enclose both operands and all that lies between them."""

    def inverse(self, x: Ball) -> Ball:
        """Enclose 1/x."""

    def exp(self, x: Ball) -> Ball:
        """Enclose eˣ."""

    def log(self, x: Ball) -> Ball:
        """Enclose the natural logarithm."""

    def sign(self, x: Ball) -> int | None:
        """The sign that all points of x share (0 only if x is exactly zero), or None."""

    def bounds(self, x: Ball) -> tuple[fmpq, fmpq] | None:
        """Rational ends that enclose x, or None if it is indeterminate or too large to write out."""


def _dyadic(mantissa: int, exponent: int, upward: bool) -> fmpq | None:
    """mantissa·2^exponent, rounded in the given direction if it is too small to write out."""
    if exponent > limits.MAX_EXACT_BITS:
        return None
    if exponent + abs(mantissa).bit_length() < -limits.MAX_EXACT_BITS:
        away = (mantissa > 0) == upward
        return fmpq((1 if upward else -1) * away, fmpz(1) << limits.MAX_EXACT_BITS)
    return fmpq(fmpz(mantissa) << exponent) if exponent >= 0 else fmpq(mantissa, fmpz(1) << -exponent)


def _ends(low: tuple[int, int], high: tuple[int, int]) -> tuple[fmpq, fmpq] | None:
    lo, hi = _dyadic(*low, upward=False), _dyadic(*high, upward=True)
    return None if lo is None or hi is None else (lo, hi)


class _Arb:
    name = "arb"
    rational = arb
    hull = staticmethod(arb.union)
    exp = staticmethod(arb.exp)
    log = staticmethod(arb.log)

    def precision(self, bits: int) -> AbstractContextManager[object]:
        return ctx.workprec(bits)

    def inverse(self, x: arb) -> arb:
        return 1 / x

    def sign(self, x: arb) -> int | None:
        if not x.is_finite():
            return None
        return 1 if x > 0 else -1 if x < 0 else 0 if x.is_zero() else None

    def bounds(self, x: arb) -> tuple[fmpq, fmpq] | None:
        if not x.is_finite():
            return None
        (m, e), (n, f) = x.lower().man_exp(), x.upper().man_exp()
        return _ends((int(m), int(e)), (int(n), int(f)))


class _Mpmath:
    """mpmath.iv rounds + − × ÷ outward, but its exp and log can miss. Those get guard bits and are widened."""

    name = "mpmath"
    _GUARD = 32
    _LARGEST_EXPONENT = 1 << 256

    @cached_property
    def _iv(self) -> Any:
        from mpmath.ctx_iv import MPIntervalContext

        return MPIntervalContext()

    @cached_property
    def _indeterminate(self) -> Ball:
        """Stands for Arb's nan. A plain [−∞, ∞] would not do: a square or a product with 0 gives it a sign."""
        operators = ("__add__", "__radd__", "__sub__", "__rsub__", "__mul__", "__rmul__", "__neg__")
        spreading = type("Indeterminate", (self._iv.mpf,), dict.fromkeys(operators, lambda first, *_: first))
        value: Ball = object.__new__(spreading)
        value._mpi_ = self._iv.mpf(["-inf", "inf"])._mpi_
        return value

    @contextmanager
    def precision(self, bits: int) -> Iterator[None]:
        before, self._iv.prec = self._iv.prec, bits
        try:
            yield
        finally:
            self._iv.prec = before

    def rational(self, value: fmpq) -> Ball:
        return self._iv.mpf(int(value.p)) / int(value.q)

    def hull(self, x: Ball, y: Ball) -> Ball:
        if x is self._indeterminate or y is self._indeterminate:
            return self._indeterminate
        return self._iv.mpf([x.a if x.a < y.a else y.a, x.b if x.b > y.b else y.b])

    def inverse(self, x: Ball) -> Ball:
        return 1 / x if self.sign(x) else self._indeterminate

    def _widened(self, function: Any, x: Ball) -> Ball:
        iv, operand = self._iv, +x
        error = iv.ldexp(iv.mpf([-1, 1]), -iv.prec - self._GUARD // 2)
        with self.precision(iv.prec + self._GUARD):
            return function(operand) * (1 + error)

    def exp(self, x: Ball) -> Ball:
        if x is self._indeterminate or not abs(x).b < self._LARGEST_EXPONENT:
            return self._indeterminate
        return self._widened(self._iv.exp, x)

    def log(self, x: Ball) -> Ball:
        return self._widened(self._iv.log, x) if self.sign(x) == 1 else self._indeterminate

    def _mantissas(self, x: Ball) -> list[tuple[int, int]] | None:
        ends = [(-int(man) if negative else int(man), int(exp)) for negative, man, exp, _ in x._mpi_]
        return None if any(exp and not man for man, exp in ends) else ends  # mpmath's code for ±∞ and nan

    def sign(self, x: Ball) -> int | None:
        if (ends := self._mantissas(x)) is None:
            return None
        (lo, _), (hi, _) = ends
        return 1 if lo > 0 else -1 if hi < 0 else 0 if lo == hi == 0 else None

    def bounds(self, x: Ball) -> tuple[fmpq, fmpq] | None:
        return None if (ends := self._mantissas(x)) is None else _ends(*ends)


class _Floats:
    """Not rigorous: for searches and plots. Overflow and poles give nan."""

    name = "float"

    def precision(self, bits: int) -> AbstractContextManager[object]:
        return nullcontext()

    def rational(self, value: fmpq) -> float:
        return float(arb(value))

    def hull(self, x: float, y: float) -> float:
        return (x + y) / 2

    def inverse(self, x: float) -> float:
        return 1 / x if x else math.nan

    def exp(self, x: float) -> float:
        return math.exp(x) if x < 709 else math.nan

    def log(self, x: float) -> float:
        return math.log(x) if x > 0 else math.nan

    def sign(self, x: float) -> int | None:
        return (x > 0) - (x < 0) if math.isfinite(x) else None

    def bounds(self, x: float) -> tuple[fmpq, fmpq] | None:
        return (fmpq(*x.as_integer_ratio()),) * 2 if math.isfinite(x) else None


ARB: Arithmetic = _Arb()
MPMATH: Arithmetic = _Mpmath()
FLOATS: Arithmetic = _Floats()
RIGOROUS = {"arb": ARB, "mpmath": MPMATH}


def precisions(first: int = 64, last: int = limits.MAX_PRECISION) -> Iterator[int]:
    """The working precisions to try in turn, in bits."""
    while first <= last:
        yield first
        first *= 2
