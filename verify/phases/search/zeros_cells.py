"""Cut the line into cells that the checker of zeros settles, at one precision, and bracket the zeros."""

from contextlib import suppress
from typing import Any

from flint import arb, ctx, fmpq

from verify.errors import Rejected
from verify.phases.checker.zeros import Bracket, most_zeros, step_rule_applies
from verify.phases.checker.zeros_equation import Equation, RationalEquation
from verify.phases.search.zeros_newton import dyadic, magnitude, root, slope_sign, with_slope

MARGIN = 16  # bits by which a sign must be clear, so that the other arithmetic finds it too
_PROBES, _SHRINK = 6, arb(0.6875)
_OFF_CENTRE = fmpq(37, 2048)
_ORIGIN = fmpq(0)


def _rounded(x: arb, unit: arb) -> arb:
    """The nearest multiple of a power of two."""
    return (x / unit + 0.5).mid().floor() * unit


def split(a: fmpq | None, b: fmpq | None) -> fmpq:
    """A point between a and b, where None is an infinite end. It is not round, as F or ∂F/∂t may vanish at such.

    >>> float(split(fmpq(0), fmpq(1))), float(split(None, fmpq(-3)))
    (0.51..., -7.01...)
    """
    if a is None:
        return _OFF_CENTRE if b is None else b - abs(b) - 1 - _OFF_CENTRE
    if b is None:
        return a + abs(a) + 1 + _OFF_CENTRE
    unit = fmpq(2) ** (magnitude(arb(b - a)) - 12)
    return ((a + b) / 2 / unit).floor() * unit + 21 * unit


def _vertex(xs: list[arb], ys: list[arb]) -> arb:
    """Where the parabola through three points turns."""
    (a, b, c), (at_a, at_b, at_c) = xs, ys
    first, second = (b - a) * (at_b - at_c), (b - c) * (at_b - at_a)
    return (b - ((b - a) * first - (b - c) * second) / (2 * (first - second))).mid()


def clear_sign(value: arb) -> int:
    """The sign of a ball. Raises Rejected unless it is clear by the margin.

    >>> clear_sign(arb(-2))
    -1
    """
    if not value.is_finite() or value.is_zero() or value.rel_accuracy_bits() < MARGIN:
        raise Rejected("F is too near zero for its sign to be told")
    return 1 if value > 0 else -1


def _is_inside(t: fmpq, a: fmpq | None, b: fmpq | None) -> bool:
    return (a is None or a < t) and (b is None or t < b)


class CellSearch:
    """Splits cells until the checker's rules settle each. Raises Rejected if the precision is too low.

    The zeros are expected within `span`. A zero that cannot be told from 0 is bracketed only if `may_be_zero`.
    """

    def __init__(
        self,
        equation: Equation,
        accuracy: int,
        span: tuple[arb, arb],
        rational: RationalEquation | None,
        may_be_zero: bool,
    ) -> None:
        self.equation, self.function, self.accuracy, self.span = equation, with_slope(equation), accuracy, span
        self.order = rational.order_at_origin if rational and equation.is_odd else 1
        self.multiple = self._multiple_zeros(rational) if rational else []
        self.may_be_zero = may_be_zero
        self.cuts: list[fmpq] = []
        self.brackets: list[Bracket] = []

    def _multiple_zeros(self, rational: RationalEquation) -> list[Bracket]:
        found, least = [], 1 if self.equation.is_odd else 0
        with suppress(Rejected):  # too large to factor: a multiple zero then stays undecided
            for multiplicity, factor in rational.factors.items():
                if multiplicity == 1:
                    continue
                for u, _ in factor.complex_roots():
                    if u.imag.is_zero() and u.real > least:
                        t = (self.equation.d - 1) * u.real.log() + self.equation.field
                        radius = (abs(dyadic(t)) if t != 0 else fmpq(1)) / 2 ** max(self.accuracy, ctx.prec // 2)
                        found.append((dyadic(t) - radius, dyadic(t) + radius, multiplicity))
        return found

    def run(self, budget: int) -> bool:
        """Find the `cuts` and `brackets`, and say whether fewer than the budget were enough."""
        cells: list[Any] = [(_ORIGIN if self.equation.is_odd else None, None, None, None)]
        while cells:
            a, at_a, b, at_b = cells.pop()
            if cuts := self._settle(a, at_a, b, at_b):
                self.cuts += cuts
                ends = [(a, at_a), *((cut, self.equation.at(cut)) for cut in cuts), (b, at_b)]
                cells += [(*ends[n], *ends[n + 1]) for n in range(len(cuts) + 1)]
            if len(self.cuts) + len(self.brackets) >= budget:
                return False
        return True

    def _settle(self, a: fmpq | None, at_a: arb | None, b: fmpq | None, at_b: arb | None) -> list[fmpq]:
        """Record the zeros of a cell, or say where to cut it. F is given at each end that is a cut."""
        equation = self.equation
        sign_b = equation.end_signs[1] if at_b is None else clear_sign(at_b)
        if at_a is not None and at_b is not None and step_rule_applies(equation, a, at_a, b, at_b):
            return []
        if at_a is None and equation.is_odd:
            critical = equation.critical_points(a, b, self.order - 1)
            sign_a = critical[1]
        else:
            critical = equation.critical_points(a, b)
            sign_a = equation.end_signs[0] if at_a is None else clear_sign(at_a)
        most = most_zeros(critical, sign_a, sign_b)
        if multiple := [bracket for bracket in self.multiple if _is_inside(bracket[0], a, b)]:
            if most == sum(bracket[2] for bracket in multiple):
                self.brackets += multiple
                return []
        elif most < 2:
            if sign_a != sign_b:
                lo, hi = self._finite(a, b)
                self._bracket(lo, hi, rising=sign_a < 0, start=hi if b is None else lo if a is None else None)
            return []
        elif (cuts := self._probe(*self._finite(a, b), (sign_a, sign_b), critical[2], most)) is None:
            return []
        elif inside := [cut for cut in cuts if _is_inside(cut, a, b)]:
            return inside
        return [split(a, b)]

    def _finite(self, a: fmpq | None, b: fmpq | None) -> tuple[arb, arb]:
        """A cell's ends, with an infinite one moved in to where F still has the sign that it has there."""
        lo, hi = self.span[0] if a is None else arb(a), self.span[1] if b is None else arb(b)
        if not lo < hi:
            lo, hi = (arb(split(None, b)), hi) if a is None else (lo, arb(split(a, None)))
        if not self.equation.model.is_soft:  # the span is only a guess
            while a is None and clear_sign(self.equation.value(lo)) != self.equation.end_signs[0]:
                lo = (2 * lo - hi).mid()
            while b is None and clear_sign(self.equation.value(hi)) != self.equation.end_signs[1]:
                hi = (2 * hi - lo).mid()
        return lo, hi

    def _step_over(self, t: arb, value: arb) -> list[fmpq]:
        """Cuts on both sides of t that the step rule joins, if F is about so large between them."""
        reach = abs(value) * 0.375 / self.equation.steepest_fall
        unit = arb((1, magnitude(reach) - 4))
        return [dyadic(_rounded(end, unit) + unit * 0.171875) for end in (t - reach, t + reach)]

    def _probe(self, lo: arb, right: arb, signs: tuple[int, int], slope: int, most: int) -> list[fmpq] | None:
        """Probe a cell from the right, and bracket its zeros if that shows them all. If not, suggest cuts.

        `signs` are those of F at the cell's ends, `slope` is that of ∂F/∂t at the right one, and `most` bounds the
        number of zeros. The result is None if the cell is settled.
        """
        first, sign = signs
        value, derivative = self.function(right)
        while derivative * slope < 0 or value * sign < 0:  # the cell is infinite, and F turns further out
            right = (2 * right - lo).mid()
            value, derivative = self.function(right)
        found: list[tuple[arb, arb, bool, arb]] = []  # the arguments of `_bracket`
        probes, steps = [right], [value / derivative]
        slopes: list[arb] = []  # the sizes of ∂F/∂t since its sign last changed
        for _ in range(_PROBES):
            left = (lo + (right - lo) * _SHRINK).mid()
            value, derivative = self.function(left)
            sign_left, slope_left = clear_sign(value), 1 if derivative > 0 else -1
            probes.append(left)
            steps.append(value / derivative)
            slopes = [*slopes, abs(derivative)] if slope_left == slope else [abs(derivative)]
            if sign_left != sign:
                start = left - steps[-1] if abs(steps[-1]) < abs(steps[-2]) else right - steps[-2]
                found.append((left, right, sign > 0, start))
            elif slope == sign != slope_left:  # F heads for 0 and turns back
                turn, extremum = self._turn(left, right, sign)
                if clear_sign(extremum) == sign:
                    return self._step_over(turn, extremum)
                gap = (turn - left) * (extremum / (extremum - value)).sqrt()  # to the zeros of a parabola
                found += [(turn, right, sign > 0, turn + gap), (left, turn, sign < 0, turn - gap)]
            elif len(slopes) > 2 and not found and slopes[-3] > slopes[-2] < slopes[-1]:
                turn = _vertex(probes[-3:], slopes[-3:])  # F nearly turns here, or turns twice between two probes
                value, derivative = self.function(turn)
                if slope == sign and derivative * sign < 0:
                    turn, value = self._turn(turn, probes[-3], sign)
                return self._step_over(turn, value)
            further = [(lo, left, sign_left > 0, left - steps[-1])] if sign_left != first else []
            if len(found) + len(further) + 2 > most:  # by parity, any other zeros would come in pairs
                for zero in found + further:
                    self._bracket(*zero)
                return None
            right, sign, slope = left, sign_left, slope_left
        return []

    def _turn(self, lo: arb, hi: arb, sign: int) -> tuple[arb, arb]:
        """Where F turns, and its value there. The nearer that is to 0, the more the place matters."""
        function, turn = slope_sign(self.equation), None
        for bits in (10, ctx.prec):
            turn = root(function, lo, hi, sign > 0, turn, bits)
            if abs(extremum := self.equation.value(turn)) * 256 > abs(turn) * self.equation.steepest_fall:
                break
        return turn, extremum

    def _without_origin(self, t: arb) -> tuple[arb, arb]:
        """F, with the slope that makes Newton's method work on F/t. The zero at 0 would slow it."""
        value, slope = self.function(t)
        return value, slope - value / t

    def _bracket(self, lo: arb, hi: arb, rising: bool, start: arb | None) -> None:
        is_odd = self.equation.is_odd
        function = self._without_origin if is_odd and rising and lo.is_zero() else self.function
        t = root(function, lo, hi, rising, start, max(self.accuracy + 6, ctx.prec - 128))
        if not lo < t < hi:
            raise Rejected("a zero could not be bracketed")
        if not is_odd and abs(t) < arb((1, -ctx.prec // 2)):
            if not self.may_be_zero:
                raise Rejected("a zero could not be told from 0")
            middle, unit = arb(0), arb((2, -ctx.prec // 2))
        else:
            unit = arb((1, magnitude(min(abs(t) * arb((1, -self.accuracy)), t - lo, hi - t)) - 3))
            middle = _rounded(t, unit)
        self.brackets.append((dyadic(middle - unit), dyadic(middle + unit), 1))
