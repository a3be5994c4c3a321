"""mpmath's interval arithmetic, made sound.

mpmath rounds + − × ÷ outward, but its exp, log and trigonometric functions can miss the true value, above all on an
operand that is wider than the working precision. Those get a rounded operand and guard bits, and their results
are widened.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, ClassVar

from mpmath import libmp
from mpmath.libmp import libmpi

_GUARD_BITS = 32
_LARGEST_MAGNITUDE = 256  # bits before the point in an argument of exp, sin or cos
Ends = tuple[Any, Any]


def _operation(function: Callable[[Ends, Ends, int], Ends], neutral: int | None) -> Callable[..., "Interval"]:
    def operate(first: "Interval", second: "Interval | int") -> "Interval":
        if not isinstance(second, Interval):
            if second == neutral:
                return first
            second = Interval.of(int(second))
        return Interval(first.ends and second.ends and function(first.ends, second.ends, Interval.bits))

    return operate


def _product(first: Ends, second: Ends, bits: int) -> Ends:
    """Most factors are positive, and mpmath's own product takes long to see that."""
    if first[0][0] or second[0][0]:  # the sign bits of the lower ends
        return libmpi.mpi_mul(first, second, bits)
    return libmp.mpf_mul(first[0], second[0], bits, "f"), libmp.mpf_mul(first[1], second[1], bits, "c")


@lru_cache(maxsize=64)
def _around_one(bits: int) -> Ends:
    low, high = (libmp.from_man_exp((1 << bits) + step, -bits) for step in (-1, 1))
    return low, high


class Interval:
    """A closed interval with mpmath's floats as ends. An indeterminate one has no ends, and spreads like nan."""

    __slots__ = ("ends",)
    bits: ClassVar[int] = 53

    def __init__(self, ends: Ends | None) -> None:
        self.ends = ends

    @classmethod
    def of(cls, numerator: int, denominator: int = 1) -> "Interval":
        if denominator == 1 and numerator.bit_length() <= cls.bits:
            return cls((libmp.from_int(numerator),) * 2)
        lo, hi = (libmp.from_rational(numerator, denominator, cls.bits, rounding) for rounding in "fc")
        return cls((lo, hi))

    __add__ = __radd__ = _operation(libmpi.mpi_add, 0)
    __mul__ = __rmul__ = _operation(_product, 1)
    __sub__ = _operation(libmpi.mpi_sub, 0)

    def __rsub__(self, other: int) -> "Interval":
        return -self + other

    def __neg__(self) -> "Interval":
        return Interval(self.ends and libmpi.mpi_neg(self.ends))

    def __float__(self) -> float:
        return libmp.to_float(libmpi.mpi_mid(self.ends, 53)) if self.ends else float("nan")

    def sign(self) -> int | None:
        signs = {libmp.mpf_sign(end) for end in self.ends or ()}
        return signs.pop() if len(signs) == 1 else None

    def hull(self, other: "Interval") -> "Interval":
        return Interval(self.ends and other.ends and libmpi.mpf_min_max([*self.ends, *other.ends]))

    def inverse(self) -> "Interval":
        return Interval(libmpi.mpi_div(libmpi.mpi_one, self.ends, self.bits) if self.sign() else None)

    def _widened(self, function: Callable[[Ends, int], Ends]) -> "Interval":
        bits, margin = self.bits + _GUARD_BITS, _around_one(self.bits + _GUARD_BITS // 2)
        return Interval(_product(function(libmpi.mpi_pos(self.ends, self.bits), bits), margin, bits))

    def _is_moderate(self) -> bool:
        return bool(self.ends and all(exponent + size < _LARGEST_MAGNITUDE for _, _, exponent, size in self.ends))

    def exp(self) -> "Interval":
        return self._widened(libmpi.mpi_exp) if self._is_moderate() else Interval(None)

    def sin(self) -> "Interval":
        return self._widened(libmpi.mpi_sin) if self._is_moderate() else Interval(None)

    def cos(self) -> "Interval":
        return self._widened(libmpi.mpi_cos) if self._is_moderate() else Interval(None)

    def atan(self) -> "Interval":
        return self._widened(libmpi.mpi_atan) if self.ends else Interval(None)

    def sqrt(self) -> "Interval":
        if self.ends is None or self.sign() == -1:
            return Interval(None)
        low, high = self.ends
        return Interval(libmpi.mpi_sqrt((low if self.sign() else libmp.fzero, high), self.bits))

    def log(self) -> "Interval":
        return self._widened(libmpi.mpi_log) if self.sign() == 1 else Interval(None)
