"""A real number known to lie between two rationals, and how to show only the digits that are certain."""

import decimal
import re
from dataclasses import dataclass

from flint import arb, ctx, fmpq, fmpz

from verify.errors import Undecided
from verify.numeric.arithmetic import ARB, FLOATS, Arithmetic, Ball

_UNROUNDED = decimal.Context(prec=decimal.MAX_PREC, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX)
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


@dataclass(frozen=True)
class Enclosure:
    """The closed interval from `lo` to `hi`, which holds the true value. `digits` is how many to show at most.

    >>> third = Enclosure(fmpq(33331, 10**5), fmpq(33334, 10**5))
    >>> third, "1/3" in third
    (0.3333…, True)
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
            with ctx.workprec(ctx.prec + 2 * ball.mid().man_exp()[1].bit_length()):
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
        from verify.numeric import exact, notation

        number = notation.number(value)
        return exact.sign(number - self.lo) >= 0 >= exact.sign(number - self.hi)

    def __float__(self) -> float:
        return FLOATS.rational((self.lo + self.hi) / 2)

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


@dataclass(frozen=True, repr=False, kw_only=True)
class _Tiny(Enclosure):
    """A number that lies within `ends` times 10^`exponent`. It is too small for `lo` and `hi` to tell it from 0."""

    ends: tuple[fmpq, fmpq]
    exponent: fmpz

    @property
    def is_tight(self) -> bool:
        return Enclosure(*self.ends, self.digits).is_tight

    def to_json(self) -> dict[str, str]:
        return {name: f"{end}e{self.exponent}" for name, end in Enclosure(*self.ends, self.digits).to_json().items()}

    def __repr__(self) -> str:
        shown = repr(Enclosure(*self.ends, self.digits))
        return f"{shown}e{self.exponent}" if shown.endswith("…") else f"({shown})e{self.exponent}"
