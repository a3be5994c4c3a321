"""Three arithmetics behind one interface: Arb balls, mpmath intervals made sound, and floats for searches and plots.

Values support + − × and unary minus among themselves and with ints. Everything else goes through the
arithmetic's methods, because the libraries' own comparisons, divisions and functions each have traps.
"""

import math
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, Protocol

from flint import arb, ctx, fmpq, fmpz

from verify import limits
from verify.numeric.intervals import Interval

Ball = Any
_ZERO, _ONE = arb(0), arb(1)
_PRECISION_LOCK = threading.RLock()  # each library has one precision for all threads, so they must take turns


class Arithmetic(Protocol):
    """Each result contains the exact result for every point of its operands, or is indeterminate.

    An indeterminate value (a pole or a logarithm's edge may be inside) spreads, and has no sign and no bounds.
    """

    name: str

    def precision(self, bits: int) -> AbstractContextManager[object]:
        """Work with this many bits inside the `with` block. Other threads wait to enter theirs."""

    def rational(self, value: fmpq) -> Ball:
        """Enclose a rational number."""

    def hull(self, x: Ball, y: Ball, /) -> Ball:
        """Enclose both operands and all that lies between them."""

    def inverse(self, x: Ball, /) -> Ball:
        """Enclose 1/x."""

    def exp(self, x: Ball, /) -> Ball:
        """Enclose eˣ."""

    def log(self, x: Ball, /) -> Ball:
        """Enclose the natural logarithm."""

    def __hash__(self) -> int:
        """What is computed in an arithmetic is remembered under it."""

    def function(self, name: str, x: Ball, /) -> Ball:
        """Enclose sqrt, sin, cos or atan. A root is that of the part of x which is not negative."""

    def is_finite(self, x: Ball, /) -> bool:
        """Whether x is not indeterminate."""

    def sign(self, x: Ball, /) -> int | None:
        """The sign that all points of x share (0 only if x is exactly zero), or None."""

    def bounds(self, x: Ball, /) -> tuple[fmpq, fmpq] | None:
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
    inverse = staticmethod(_ONE.__truediv__)
    exp = staticmethod(arb.exp)
    log = staticmethod(arb.log)
    is_finite = staticmethod(arb.is_finite)

    @contextmanager
    def precision(self, bits: int) -> Iterator[None]:
        with _PRECISION_LOCK:
            before = ctx.prec
            try:
                ctx.prec = bits
                yield
            finally:
                ctx.prec = before

    def function(self, name: str, x: arb) -> arb:
        if name == "sqrt" and x.is_finite() and x.contains(_ZERO):
            return _ZERO.union(x.upper().sqrt())
        return getattr(x, name)()

    def sign(self, x: arb) -> int | None:
        if not x.is_finite():
            return None
        return 1 if x > _ZERO else -1 if x < _ZERO else 0 if x.is_zero() else None

    def bounds(self, x: arb) -> tuple[fmpq, fmpq] | None:
        if not x.is_finite():
            return None
        (m, e), (n, f) = x.lower().man_exp(), x.upper().man_exp()
        return _ends((int(m), int(e)), (int(n), int(f)))


class _Mpmath:
    name = "mpmath"
    hull = staticmethod(Interval.hull)
    inverse = staticmethod(Interval.inverse)
    exp = staticmethod(Interval.exp)
    log = staticmethod(Interval.log)
    sign = staticmethod(Interval.sign)

    @contextmanager
    def precision(self, bits: int) -> Iterator[None]:
        with _PRECISION_LOCK:
            before = Interval.bits
            try:
                Interval.bits = bits
                yield
            finally:
                Interval.bits = before

    def is_finite(self, x: Interval) -> bool:
        return x.ends is not None

    def function(self, name: str, x: Interval) -> Interval:
        return getattr(x, name)()

    def rational(self, value: fmpq) -> Interval:
        return Interval.of(int(value.p), int(value.q))

    def bounds(self, x: Interval) -> tuple[fmpq, fmpq] | None:
        return x.ends and _ends(*((-int(man) if negative else int(man), exp) for negative, man, exp, _ in x.ends))


class _Floats:
    """Not rigorous: for searches and plots. Overflow and poles give nan."""

    name = "float"
    is_finite = staticmethod(math.isfinite)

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

    def function(self, name: str, x: float) -> float:
        return getattr(math, name)(x) if math.isfinite(x) and (x >= 0 or name != "sqrt") else math.nan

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
