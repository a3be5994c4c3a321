"""Search for a certificate of all positive zeros of F(β, ·). verify.checker.zeros states the rules."""

from contextlib import suppress
from typing import Any

from flint import arb, ctx, fmpq

from verify import limits
from verify.checker.zeros import Bracket, is_step, most_points, most_zeros
from verify.checker.zeros_equation import Equation, RationalEquation
from verify.errors import Rejected, Undecided
from verify.numeric import exact, notation
from verify.numeric.arithmetic import ARB, precisions
from verify.numeric.exact import Exact
from verify.provers.zeros_newton import dyadic, root

_MARGIN = 16  # bits by which a sign must be clear, so that the other arithmetic finds it too


def bits_for(digits: int) -> int:
    """The relative accuracy, in bits, that makes an enclosure tight to so many digits.

    >>> bits_for(30)
    112
    """
    return (digits + 3) * 10 // 3 + 2


def magnitude(x: arb) -> int:
    """About log₂|x|, and 0 for 0.

    >>> magnitude(arb(1000))
    10
    """
    mantissa, exponent = x.mid().man_exp()
    return int(mantissa.bit_length() + exponent)


def _clear_sign(value: arb) -> int:
    if not value.is_finite() or value.is_zero() or value.rel_accuracy_bits() < _MARGIN:
        raise Rejected("F is too near zero for its sign to be told")
    return 1 if value > 0 else -1


class _Search:
    """Splits cells until the checker's rules settle each. Raises Rejected if the precision is too low."""

    def __init__(self, equation: Equation, accuracy: int, top: arb, rational: RationalEquation | None) -> None:
        self.equation, self.accuracy, self.top = equation, accuracy, top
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

    def run(self, budget: int) -> None:
        cells: list[tuple[fmpq, arb, fmpq | None, arb]] = [(fmpq(0), arb(0), None, arb(-1))]
        while cells:
            a, at_a, b, at_b = cells.pop()
            if cuts := self._settle(a, at_a, b, at_b):
                self.cuts += cuts
                ends: list[Any] = [(a, at_a), *((cut, self.equation.at(cut)) for cut in cuts), (b, at_b)]
                cells += [(*ends[n], *ends[n + 1]) for n in range(len(cuts) + 1)]
            if len(self.cuts) + len(self.brackets) >= budget:
                raise Undecided("the zeros of F could not be separated within the budget of work")

    def _settle(self, a: fmpq, at_a: arb, b: fmpq | None, at_b: arb) -> list[fmpq]:
        """Record the zeros of a cell, or say where to cut it."""
        equation, sign_b = self.equation, _clear_sign(at_b)
        if a and b and is_step(equation, a, at_a, b, at_b):
            return []
        critical = equation.critical_points(a, b, 0 if a else self.order - 1)
        for end in filter(None, (a, b)) if a or self.order > 1 else (a, b or a):
            _clear_sign(equation.q(arb(end).exp()))
        sign_a = _clear_sign(at_a) if a else critical[1]
        most = most_zeros(critical, sign_a, sign_b)
        lo, hi = arb(a), self.top if b is None else arb(b)
        if multiple := [bracket for bracket in self.multiple if a < bracket[0] and (b is None or bracket[1] < b)]:
            if most == sum(bracket[2] for bracket in multiple):
                self.brackets += multiple
                return []
        elif most < 2:
            if sign_a != sign_b:
                self._bracket(lo, hi, rising=sign_a < 0, start=None if b else hi)
            return []
        elif critical[0] == 1 and b is not None:
            return self._around_extremum(a, b, sign_a)
        return [(a + b) / 2 if b else 2 * a if a else fmpq(1)]

    def _around_extremum(self, a: fmpq, b: fmpq, sign: int) -> list[fmpq]:
        """F heads for 0 and turns once. Bracket two zeros if it gets there, and step over the turn if not."""
        q, derivative = self.equation.q, self.equation.q.derivative()
        turn = root(lambda t: (q(z := t.exp()), z * derivative(z)), arb(a), arb(b), rising=sign > 0)
        extremum = self.equation.value(turn)
        if _clear_sign(extremum) != sign:
            z = turn.exp()
            gap = abs(2 * extremum * self.equation.p0(z) * self.equation.p1(z) / (z * derivative(z))).sqrt()
            self._bracket(arb(a), turn, rising=sign < 0, start=turn - gap)  # where the parabola at the turn has zeros
            self._bracket(turn, arb(b), rising=sign > 0, start=turn + gap)
            return []
        radius = fmpq(2) ** (magnitude(extremum) - 3)
        middle = radius / 4 * (dyadic(turn) / radius * 4).round()
        return [cut for cut in (middle - radius, middle + radius) if a < cut < b] or [(a + b) / 2]

    def _bracket(self, lo: arb, hi: arb, rising: bool, start: arb | None) -> None:
        t = root(self.equation.value_and_slope, lo, hi, rising, start, max(self.accuracy + _MARGIN, ctx.prec - 64))
        unit = fmpq(2) ** (min(magnitude(t) - self.accuracy, magnitude(t - lo), magnitude(hi - t)) - 3)
        middle = (dyadic(t) / unit).round()
        ends = unit * (middle - 1), unit * (middle + 1)
        signs = [_clear_sign(self.equation.at(end)) for end in ends]
        if signs[0] == signs[1] or not lo < ends[0] < ends[1] < hi:
            raise Rejected("a zero could not be bracketed")
        self.brackets.append((*ends, 1))


def isolate(d: int, h: tuple[Exact, ...], beta: Exact, digits: int) -> dict[str, Any]:
    """A certificate for `check_zeros`, with brackets tight to so many digits. Raises Undecided if none is found.

    >>> isolate(3, (fmpq(0), fmpq(1), fmpq(0)), exact.log(4), 1)["zeros"]
    [['252293/131072', '252295/131072', 1]]
    """
    k, accuracy = len(h) - 1, bits_for(digits)
    if d == k == 2:
        return {"bits": 64, "exact": False, "cuts": [], "zeros": []}
    with ARB.precision(64):  # no zero lies beyond (d − 1) β (h_1 − h_0)
        top = (d * abs(exact.enclose(beta) * exact.enclose(h[1] - h[0])) + 1).upper()
    first = -(-(accuracy + 2 * _MARGIN + (d * k).bit_length() + magnitude(top) // 8 * 8) // 64) * 64
    rational, reason = None, "the numbers are too large"
    for bits in precisions(first):
        for _ in range(2 if bits == first else 1):  # the first failure brings in exact arithmetic, if it applies
            with ARB.precision(bits):
                try:
                    search = _Search(Equation(d, h, exact.enclose(beta), bits), accuracy, top, rational)
                    search.run(most_points(k, bits))
                except Rejected as error:
                    reason = str(error)
                else:
                    zeros = [[str(lo), str(hi), multiplicity] for lo, hi, multiplicity in sorted(search.brackets)]
                    is_exact = search.order > 1 or bool(search.multiple)
                    return {"bits": bits, "exact": is_exact, "cuts": [*map(str, sorted(search.cuts))], "zeros": zeros}
            try:
                rational = rational or RationalEquation(d, h, beta)
            except Rejected:
                break
        if bits > min(limits.MAX_PRECISION, 2 * first + 2048 + 16 * max(len(notation.text(x)) for x in (beta, *h))):
            break
    raise Undecided(f"{reason} at any precision tried; F may have a multiple zero at irrational weights")
