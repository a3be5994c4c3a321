"""Cut t > 0 into cells that the checker of zeros settles, at one precision, and bracket the zeros."""

from contextlib import suppress
from typing import Any

from flint import arb, arb_poly, ctx, fmpq

from verify.errors import Rejected
from verify.phases.checker.zeros import Bracket, is_step, most_zeros
from verify.phases.checker.zeros_equation import Equation, RationalEquation
from verify.phases.search.zeros_newton import dyadic, magnitude, root, with_slope

MARGIN = 16  # bits by which a sign must be clear, so that the other arithmetic finds it too
_PROBES, _SHRINK = 6, arb(0.6875)


def _rounded(x: arb, unit: arb) -> arb:
    """The nearest multiple of a power of two."""
    return (x / unit + 0.5).mid().floor() * unit


def _step_over(t: arb, value: arb) -> list[fmpq]:
    """Cuts on both sides of t that the step rule joins, if F is about so large between them."""
    reach = abs(value) * 0.375
    unit = arb((1, magnitude(reach) - 4))
    return [dyadic(_rounded(end, unit)) for end in (t - reach, t + reach)]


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


class Cells:
    """Splits cells until the checker's rules settle each. Raises Rejected if the precision is too low."""

    def __init__(self, equation: Equation, accuracy: int, top: arb, rational: RationalEquation | None) -> None:
        self.equation, self.function, self.accuracy, self.top = equation, with_slope(equation), accuracy, top
        self.order = rational.order_at_origin if rational else 1
        self.multiple = self._multiple_zeros(rational) if rational else []
        self.cuts: list[fmpq] = []
        self.brackets: list[Bracket] = []

    def _multiple_zeros(self, rational: RationalEquation) -> list[Bracket]:
        found = []
        with suppress(Rejected):  # too large to factor: a multiple zero then stays undecided
            for multiplicity, factor in rational.factors.items():
                for u, _ in factor.complex_roots() if multiplicity > 1 else ():
                    if u.imag.is_zero() and u.real > 1:
                        t = dyadic((self.equation.d - 1) * u.real.log())
                        radius = t / 2 ** max(self.accuracy, ctx.prec // 2)
                        found.append((t - radius, t + radius, multiplicity))
        return found

    def run(self, budget: int) -> bool:
        """Find the `cuts` and `brackets`, and say whether fewer than the budget were enough."""
        cells: list[tuple[fmpq, arb, fmpq | None, arb]] = [(fmpq(0), arb(0), None, arb(-1))]
        while cells:
            a, at_a, b, at_b = cells.pop()
            if cuts := self._settle(a, at_a, b, at_b):
                self.cuts += cuts
                ends: list[Any] = [(a, at_a), *((cut, self.equation.at(cut)) for cut in cuts), (b, at_b)]
                cells += [(*ends[n], *ends[n + 1]) for n in range(len(cuts) + 1)]
            if len(self.cuts) + len(self.brackets) >= budget:
                return False
        return True

    def _settle(self, a: fmpq, at_a: arb, b: fmpq | None, at_b: arb) -> list[fmpq]:
        """Record the zeros of a cell, or say where to cut it."""
        equation, sign_b = self.equation, clear_sign(at_b)
        if a and b and is_step(equation, a, at_a, b, at_b):
            return []
        critical = equation.critical_points(a, b, 0 if a else self.order - 1)
        sign_a = clear_sign(at_a) if a else critical[1]
        most = most_zeros(critical, sign_a, sign_b)
        lo = arb(a)
        hi = max(self.top, 2 * lo) if b is None else arb(b)
        if multiple := [bracket for bracket in self.multiple if a < bracket[0] and (b is None or bracket[1] < b)]:
            if most == sum(bracket[2] for bracket in multiple):
                self.brackets += multiple
                return []
        elif most < 2:
            if sign_a != sign_b:
                self._bracket(lo, hi, rising=sign_a < 0, start=None if b else hi)
            return []
        elif (cuts := self._descend(lo, hi, (sign_a, sign_b), critical[2], most)) is None:
            return []
        elif inside := [cut for cut in cuts if a < cut and (b is None or cut < b)]:
            return inside
        return [(a + b) / 2 if b else 2 * a if a else fmpq(1)]

    def _descend(self, lo: arb, right: arb, signs: tuple[int, int], slope: int, most: int) -> list[fmpq] | None:
        """Probe a cell from the right, and bracket its zeros if that shows them all. If not, suggest cuts.

        `signs` are those of F at the cell's ends, and `slope` is that of ∂F/∂t at the right one.
        """
        first, sign = signs
        found: list[tuple[arb, arb, bool, arb]] = []
        probes, steps, slopes = [right], [arb.pos_inf()], []
        for _ in range(_PROBES):
            left = (lo + (right - lo) * _SHRINK).mid()
            value, derivative = self.function(left)
            sign_left, slope_left = clear_sign(value), 1 if derivative > 0 else -1
            probes.append(left)
            steps.append(value / derivative)
            slopes.append(abs(derivative))
            if sign_left != sign:
                start = left - steps[-1] if abs(steps[-1]) < abs(steps[-2]) else right - steps[-2]
                found.append((left, right, sign > 0, start))
            elif slope == sign != slope_left:  # F heads for 0 and turns back
                turn, extremum = self._turn(left, right, sign)
                if clear_sign(extremum) == sign:
                    return _step_over(turn, extremum)
                gap = (turn - left) * (extremum / (extremum - value)).sqrt()  # to the zeros of a parabola
                found += [(turn, right, sign > 0, turn + gap), (left, turn, sign < 0, turn - gap)]
            elif len(slopes) > 2 and not found and slopes[-3] > slopes[-2] < slopes[-1]:
                turn = _vertex(probes[-3:], slopes[-3:])  # F nearly turns here, or turns twice between two probes
                value, derivative = self.function(turn)
                if slope == sign and derivative * sign < 0:
                    turn, value = self._turn(turn, probes[-3], sign)
                return _step_over(turn, value)
            if len(found) + (sign_left != first) + 2 > most:
                for zero in found + [(lo, left, sign_left > 0, left - steps[-1])] * (sign_left != first):
                    self._bracket(*zero)
                return None
            right, sign, slope = left, sign_left, slope_left
        return []

    def _turn(self, lo: arb, hi: arb, sign: int) -> tuple[arb, arb]:
        """Where F turns, and its value there. The nearer that is to 0, the more the place matters."""
        q: arb_poly = self.equation.q
        slope = q.derivative().left_shift(1) - q * (q.degree() * 3 // 4)  # less Q's mere growth, which slows Newton
        turn = None
        for bits in (10, ctx.prec):
            turn = root(lambda t: (q(z := t.exp()), slope(z)), lo, hi, sign > 0, turn, bits)
            if abs(extremum := self.equation.value(turn)) * 256 > turn:
                break
        return turn, extremum

    def _without_origin(self, t: arb) -> tuple[arb, arb]:
        """F, with the slope that makes Newton's method work on F/t. The zero at 0 would slow it."""
        value, slope = self.function(t)
        return value, slope - value / t

    def _bracket(self, lo: arb, hi: arb, rising: bool, start: arb | None) -> None:
        function = self._without_origin if rising and lo.is_zero() else self.function
        t = root(function, lo, hi, rising, start, max(self.accuracy + 6, ctx.prec - 128))
        if not lo < t < hi:
            raise Rejected("a zero could not be bracketed")
        unit = arb((1, magnitude(min(t * arb((1, -self.accuracy)), t - lo, hi - t)) - 3))
        self.brackets.append((dyadic((middle := _rounded(t, unit)) - unit), dyadic(middle + unit), 1))
