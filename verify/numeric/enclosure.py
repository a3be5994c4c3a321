"""A real number known to lie between two rationals, and how to show only the digits that are certain."""

import decimal
import math
import numbers
import operator
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from flint import arb, ctx, fmpq, fmpz

from verify import limits
from verify.errors import Undecided
from verify.numeric import exact, notation
from verify.numeric.arithmetic import ARB, FLOATS, Arithmetic, Ball

_UNROUNDED = decimal.Context(prec=decimal.MAX_PREC, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX)
_FORMAT = re.compile(r"(?:.?[<>=^])?[^.]*?(?:\.(?P<places>[0-9]+))?(?P<kind>[eEfFgG%]?)", re.DOTALL)
_SPARE_DIGITS = 5  # shown in `lo` and `hi` beyond those asked for


def _rounded(value: fmpq, digits: int, rounding: str) -> decimal.Decimal:
    """The value to so many significant digits. The division is FLINT's, as the operands may be huge."""
    if not value:
        return decimal.Decimal(0)
    shift = digits + 3 - (value.p.bit_length() - value.q.bit_length()) * 30_102_999_566 // 10**11
    top, bottom = abs(value.p) * fmpz(10) ** max(shift, 0), value.q * fmpz(10) ** max(-shift, 0)
    whole, rest = divmod(top, bottom)
    sticky = decimal.Decimal(f"{'-' * (value < 0)}{whole}{int(bool(rest))}e{-shift - 1}")
    context = decimal.Context(prec=digits, rounding=rounding, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX)
    return context.plus(sticky) if rest else context.normalize(sticky)


def _written(value: decimal.Decimal) -> str:
    return f"{value:f}" if -7 < value.adjusted() < 21 else f"{value:e}"


def _binary(
    operation: Callable[["Enclosure", "Enclosure"], Any], comparison: Callable[[float, float], bool] | None = None
) -> Callable[["Enclosure", object], Any]:
    """An operator whose second operand may also be a plain number. A float means the decimal that it prints as.

    A `comparison` of floats serves against an infinity, where any finite number gives the same answer.
    """

    def method(self: "Enclosure", other: object) -> Any:
        if isinstance(other, numbers.Real | decimal.Decimal | fmpq | fmpz):
            if isinstance(other, float) and not math.isfinite(other):
                return comparison(0.0, other) if comparison else NotImplemented
            value = notation.number(int(other) if isinstance(other, bool) else other)
            other = Enclosure(value, value, self.digits)
        return operation(self, other) if isinstance(other, Enclosure) else NotImplemented

    return method


def _spanning(values: list[fmpq], *operands: "Enclosure") -> "Enclosure":
    """The least interval around the values, with the digits of the least precise operand."""
    return Enclosure(min(values), max(values), min(operand.digits for operand in operands))


def _sum(x: "Enclosure", y: "Enclosure") -> "Enclosure":
    return _spanning([x.lo + y.lo, x.hi + y.hi], x, y)


def _product(x: "Enclosure", y: "Enclosure") -> "Enclosure":
    return _spanning([a * b for a in (x.lo, x.hi) for b in (y.lo, y.hi)], x, y)


def _quotient(x: "Enclosure", y: "Enclosure") -> "Enclosure":
    if y.lo == y.hi == 0:
        raise ZeroDivisionError("division by zero")
    if y.lo <= 0 <= y.hi:
        raise Undecided(f"the divisor {y!r} may be 0")
    return _spanning([a / b for a in (x.lo, x.hi) for b in (y.lo, y.hi)], x, y)


def _too_close(x: "Enclosure", y: "Enclosure") -> Undecided:
    return Undecided(f"{x!r} and {y!r} overlap, so they cannot be compared; ask for more digits, unless they are equal")


def _is_less(x: "Enclosure", y: "Enclosure") -> bool:
    if x.hi < y.lo or x.lo >= y.hi:
        return bool(x.hi < y.lo)
    raise _too_close(x, y)


def _is_equal(x: "Enclosure", y: "Enclosure") -> bool:
    if x.hi < y.lo or y.hi < x.lo:
        return False
    if (x.lo, x.hi) == (y.lo, y.hi) and x.to_json() == replace(y, digits=x.digits).to_json():
        return True
    raise _too_close(x, y)


@dataclass(frozen=True, eq=False)
class Enclosure:
    """The closed interval from `lo` to `hi`, which holds the true value. `digits` is how many to show at most.

    Arithmetic on enclosures gives enclosures. A comparison raises Undecided if the intervals leave it open, except
    that two with the very same ends are equal.

    >>> third = Enclosure(fmpq(33331, 10**5), fmpq(33334, 10**5))
    >>> third, "1/3" in third
    (0.3333…, True)
    >>> 1 - 2 * third, third < 0.5, f"{third:.1%}"
    (0.3333…, True, '33.3%')
    """

    lo: fmpq
    hi: fmpq
    digits: int = 30

    @classmethod
    def of(cls, ball: Ball, digits: int = 30, arithmetic: Arithmetic = ARB) -> "Enclosure":
        """The enclosure of a ball."""
        bounds = arithmetic.bounds(ball)
        if bounds is None:
            raise Undecided("a value is indeterminate or too large to write out")
        if arithmetic is ARB and 0 in bounds and ball != 0 and ball.rel_accuracy_bits() > 8:  # too small for exact ends
            with ARB.precision(ctx.prec + 2 * ball.mid().man_exp()[1].bit_length()):
                exponent = abs(ball.mid()).log_base(10).mid().floor().unique_fmpz()
                mantissa = Enclosure.of(ball / arb(10) ** exponent)
            return _Tiny(*bounds, digits, ends=(mantissa.lo, mantissa.hi), exponent=exponent)
        return cls(*bounds, digits)

    def ball(self, arithmetic: Arithmetic = ARB) -> Ball:
        """A ball around the interval, at the arithmetic's working precision."""
        return arithmetic.hull(arithmetic.rational(self.lo), arithmetic.rational(self.hi))

    @property
    def is_tight(self) -> bool:
        """Whether the ends agree to `digits` significant digits, with two to spare."""
        return (self.hi - self.lo) * fmpz(10) ** (self.digits + 2) <= min(abs(self.lo), abs(self.hi))

    def to_json(self) -> dict[str, str]:
        """The ends as decimal strings, rounded outward."""
        digits = self.digits + _SPARE_DIGITS
        return {
            "lo": _written(_rounded(self.lo, digits, decimal.ROUND_FLOOR)),
            "hi": _written(_rounded(self.hi, digits, decimal.ROUND_CEILING)),
        }

    def __contains__(self, value: object) -> bool:
        number = notation.number(value)
        return exact.sign(number - self.lo) >= 0 >= exact.sign(number - self.hi)

    def __float__(self) -> float:
        return FLOATS.rational((self.lo + self.hi) / 2)

    __add__ = __radd__ = _binary(_sum)
    __sub__ = _binary(lambda x, y: _sum(x, -y))
    __rsub__ = _binary(lambda x, y: _sum(-x, y))
    __mul__ = __rmul__ = _binary(_product)
    __truediv__ = _binary(_quotient)
    __rtruediv__ = _binary(lambda x, y: _quotient(y, x))
    __eq__ = _binary(_is_equal)
    __lt__ = _binary(_is_less, operator.lt)
    __gt__ = _binary(lambda x, y: _is_less(y, x), operator.gt)
    __le__ = _binary(lambda x, y: not _is_less(y, x), operator.le)
    __ge__ = _binary(lambda x, y: not _is_less(x, y), operator.ge)

    def __hash__(self) -> int:
        return hash(Fraction(int(self.lo.p), int(self.lo.q)))

    def __bool__(self) -> bool:
        return bool(self != 0)

    def __neg__(self) -> "Enclosure":
        return Enclosure(-self.hi, -self.lo, self.digits)

    def __pos__(self) -> "Enclosure":
        return self

    def __abs__(self) -> "Enclosure":
        if self.lo >= 0:
            return self
        return -self if self.hi <= 0 else Enclosure(fmpq(0), max(-self.lo, self.hi), self.digits)

    def __pow__(self, exponent: object) -> "Enclosure":
        if isinstance(exponent, numbers.Integral):
            n = int(exponent)
            if abs(n) * max(self.lo.height_bits(), self.hi.height_bits()) <= limits.MAX_EXACT_BITS:
                base = self if n % 2 else abs(self)
                power = _spanning([base.lo ** abs(n), base.hi ** abs(n)], self)
                return power if n >= 0 else 1 / power
        return self._real_power(exponent)

    @_binary
    def _real_power(self, exponent: "Enclosure") -> "Enclosure":
        with ARB.precision(4 * self.digits + 64):
            return Enclosure.of(self.ball() ** exponent.ball(), min(self.digits, exponent.digits))

    def __round__(self, places: int | None = None) -> Any:
        """As for a float. It raises Undecided if the interval is wider than the last place."""
        middle = self._middle_within(fmpq(10) ** -(places or 0))
        nearest = round(Fraction(int(middle.p), int(middle.q)), places)
        return nearest if places is None else float(nearest)

    def _middle_within(self, unit: fmpq) -> fmpq:
        if self.hi - self.lo > unit:
            raise Undecided(f"{self!r} is not known to so many digits; ask for more")
        return (self.lo + self.hi) / 2

    def __format__(self, specification: str) -> str:
        """A float's format specification. The result is within a unit of its last digit, or Undecided is raised."""
        match = _FORMAT.fullmatch(specification)
        if match is None or not (match["places"] or match["kind"]):
            return format(repr(self), specification)
        places, kind = int(match["places"] or 6), match["kind"].lower()
        leading = _rounded((self.lo + self.hi) / 2, 1, decimal.ROUND_DOWN).adjusted()
        last = {"f": -places, "%": -places - 2, "e": leading - places}.get(kind, leading - max(places, 1) + 1)
        middle, shown = self._middle_within(fmpq(10) ** last), leading - last + 1
        if shown < sys.float_info.dig and abs(leading) < sys.float_info.max_10_exp - 10:
            return format(float(self), specification)
        if not match["places"]:  # a Decimal has no default
            specification = f"{specification[:-1]}.6{specification[-1]}"
        return format(_rounded(middle, max(shown, 0) + _SPARE_DIGITS, decimal.ROUND_05UP), specification)

    def rounded(self) -> str:
        """The middle as a plain decimal of at most `digits` digits, or 0 if the interval holds 0."""
        if self.lo <= 0 <= self.hi:
            return "0"
        return _written(_rounded((self.lo + self.hi) / 2, self.digits, decimal.ROUND_HALF_EVEN).normalize(_UNROUNDED))

    def __repr__(self) -> str:
        """The leading digits that the two ends share; or, if they part early, a centre and radius, or both ends."""
        lo, hi = (_rounded(end, self.digits, decimal.ROUND_DOWN) for end in (self.lo, self.hi))
        if self.lo == self.hi and lo == _rounded(self.lo, self.digits, decimal.ROUND_UP):
            return _written(lo)
        if lo.adjusted() == hi.adjusted() and lo.is_signed() == hi.is_signed() and lo and hi:
            first, second = (f"{end.copy_abs():.{self.digits}e}".replace(".", "")[: self.digits] for end in (lo, hi))
            shared = next((n for n, (a, b) in enumerate(zip(first, second, strict=True)) if a != b), self.digits)
            if shared == self.digits or (shared >= 3 and not self.is_tight):
                certain = decimal.Decimal((lo.is_signed(), tuple(map(int, first[:shared])), lo.adjusted() - shared + 1))
                shown = _written(certain) if shared > lo.adjusted() else f"{certain:e}"
                mantissa, e, exponent = shown.partition("e")
                return f"{mantissa}…{e}{exponent}"
        middle = _rounded((self.lo + self.hi) / 2, self.digits, decimal.ROUND_HALF_EVEN).normalize(_UNROUNDED)
        centre = fmpq(*middle.as_integer_ratio()) if abs(middle.adjusted()) < 10**5 else fmpq(0)
        radius = max(self.hi - centre, centre - self.lo)
        if radius * 1000 < abs(centre):
            return f"{_written(middle)} ± {_rounded(radius, 1, decimal.ROUND_CEILING):e}"
        return "[{lo}, {hi}]".format(**self.to_json())

    def _repr_latex_(self) -> str:
        return (
            "$"
            + re.sub(r"e\+?(-?\d+)", r" \\times 10^{\1}", repr(self).replace("…", r"\ldots").replace("±", r"\pm"))
            + "$"
        )


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class _Tiny(Enclosure):
    """A number that lies within `ends` times 10^`exponent`. It is too small for `lo` and `hi` to tell it from 0."""

    ends: tuple[fmpq, fmpq]
    exponent: fmpz

    @property
    def is_tight(self) -> bool:
        return Enclosure(*self.ends, self.digits).is_tight

    def to_json(self) -> dict[str, str]:
        return {name: f"{end}e{self.exponent}" for name, end in Enclosure(*self.ends, self.digits).to_json().items()}

    def __bool__(self) -> bool:
        return True

    def rounded(self) -> str:
        return f"{Enclosure(*self.ends, self.digits).rounded()}e{self.exponent}"

    def __repr__(self) -> str:
        shown = repr(Enclosure(*self.ends, self.digits))
        return f"{shown}e{self.exponent}" if shown.endswith("…") else f"({shown})e{self.exponent}"
