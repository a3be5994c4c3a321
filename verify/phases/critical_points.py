"""Every critical point, where F = ∂F/∂t = ∂²F/∂t² = 0, in a range of β and at any field; and which are dominant.

Adding a linear function to h only shifts t and the field. So we first make h_0 = h_k = 0, which may reveal a symmetry.
The critical points are then the double zeros x > 0 of R; if h is symmetric, each stands for a pair ±t, and each zero of
R(β, 0) is one more, at t = 0.

Dominance. Let ∂F/∂t vanish to order n at the point, and let its n-th derivative have one sign on an interval around
it. Then F has no other zero there, and the sign says whether φ has a maximum. Outside the interval, φ is largest at an
end or at a zero of F. We list the zeros at a nearby exact β and field, and allow for the change in φ.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from flint import arb, ctx, fmpq

from verify.errors import Undecided
from verify.numeric import exact
from verify.numeric.arithmetic import ARB
from verify.numeric.enclosure import Enclosure
from verify.numeric.exact import Exact
from verify.phases.checker.cusps import Cusp, axis_zeros, cusps, tightened, tightened_on_axis
from verify.phases.checker.exact_model import ExactModel
from verify.phases.checker.spinodal import Spinodal, is_tricritical, terms_of_r
from verify.phases.checker.zeros import check_cells
from verify.phases.checker.zeros_equation import Equation
from verify.phases.checker.zeros_quantities import quantities
from verify.phases.search.zeros import bits_for, search, working_digits

_DOMINANCE_DIGITS = 10
Place = Callable[[], tuple[arb, arb]]  # β and t of one critical point, at the working precision


@dataclass(frozen=True)
class CriticalPoint:
    """A point at which three zeros of F merge, or five if `is_tricritical`.

    It is `dominant` if no other zero has a larger Bethe value; that is None if one ties to every digit tried.
    """

    beta: Enclosure
    field: Enclosure
    t: Enclosure
    dominant: bool | None
    is_tricritical: bool = False


class CriticalPoints:
    """The search for one soft model whose h is not linear."""

    def __init__(self, model: ExactModel, digits: int) -> None:
        self._model, self._tilt, self._digits = model.levelled, model.tilt, digits
        self._terms = terms_of_r(self._model)
        self._spinodals: dict[int, Spinodal] = {}

    def _spinodal(self) -> Spinodal:
        if ctx.prec not in self._spinodals:
            self._spinodals[ctx.prec] = Spinodal(self._model, self._terms)
        return self._spinodals[ctx.prec]

    def _precisions(self, digits: int) -> Iterator[int]:
        return (bits_for(working) + 64 for working in working_digits(digits, self._model.input_length))

    def between(self, lo: Exact, hi: Exact, report: Callable[[CriticalPoint], None]) -> None:
        """Report each critical point with lo ≤ β ≤ hi. Raises Undecided if those reported may not be all."""

        def found(place: Place, order: int = 2) -> None:
            point = self._measured(place, order)
            if exact.sign(point.beta.hi - lo) >= 0 >= exact.sign(point.beta.lo - hi):
                report(point)

        with ARB.precision(53):
            margin = (exact.enclose(hi) / 1021).mid().fmpq()  # so that no critical point lies on the border
            first, last = exact.enclose(lo).lower().fmpq() - margin, exact.enclose(hi).upper().fmpq() + margin
        with ARB.precision(192):
            if self._model.is_symmetric:
                for interval in axis_zeros(self._spinodal(), first, last):
                    found(partial(self._on_axis, interval), 4 if is_tricritical(self._terms, interval) else 2)
            for cusp in cusps(self._spinodal(), first, last):
                if self._side_of_axis(cusp) > 0:
                    for sign in (-1, 1) if self._model.is_symmetric else (1,):
                        found(partial(self._off_axis, cusp, sign))

    def _side_of_axis(self, cusp: Cusp) -> int:
        """The sign of a cusp's x."""
        if cusp.region[1].contains(0) and self._model.is_symmetric and is_tricritical(self._terms, cusp.region[0]):
            return 0
        for bits in self._precisions(30):
            with ARB.precision(bits):
                if sign := ARB.sign(tightened(self._spinodal(), cusp.box)[1]):
                    return sign
        raise Undecided(f"the critical point near β = {float(cusp.box[0]):.8g} is tricritical to every digit tried")

    def _off_axis(self, cusp: Cusp, sign: int) -> tuple[arb, arb]:
        beta, x = tightened(self._spinodal(), cusp.box)
        return beta, 2 * sign * (x.sqrt() / 2).asinh() if self._model.is_symmetric else x.log()

    def _on_axis(self, beta: arb) -> tuple[arb, arb]:
        return tightened_on_axis(self._spinodal(), beta), arb(0)

    def _field(self, beta: arb, t: arb) -> arb:
        """The field at which t is a zero of F."""
        if self._model.is_symmetric and t.is_zero():
            return arb(0)
        return -Equation(self._model, beta, ctx.prec).value(t)

    def _measured(self, place: Place, order: int) -> CriticalPoint:
        for bits in self._precisions(self._digits):
            with ARB.precision(bits):
                beta, t = place()
                shift = beta * exact.enclose(self._tilt)
                values = beta, self._field(beta, t) + self._model.d * shift, t + shift
                if all(value.rel_accuracy_bits() >= bits_for(self._digits) for value in values):
                    break
        with ARB.precision(bits):
            beta, field, t = (Enclosure.of(value, self._digits) for value in values)
        for bits in self._precisions(_DOMINANCE_DIGITS):
            with ARB.precision(bits):
                dominant = self._is_dominant(*place(), order)
            if dominant is not None or bits > 512:
                break
        return CriticalPoint(beta, field, t, dominant, order > 2)

    def _is_dominant(self, beta: arb, t: arb, order: int) -> bool | None:
        model, field = self._model, self._field(beta, t)
        derivative = Equation(model, beta, ctx.prec).q
        for _ in range(order):
            derivative = derivative.derivative()
        reaches = (arb((1, -n)) for n in range(4, ctx.prec // 4))
        reach = next((r for r in reaches if derivative((t + r * arb(0, 2)).exp()) != 0), None)
        if reach is None or not (field.is_finite() and t.rad() < reach / 2):
            return None
        if derivative(t.exp()) > 0:
            return False
        near_beta, near_field = (_shortened(value, ctx.prec // 2) for value in (beta, field))
        zeros = [zero.t.ball() for zero in search(model, near_beta, near_field, ctx.prec // 6, check_cells)]
        if model.is_symmetric and not near_field:
            zeros += [-zero for zero in zeros]
        rivals = [t - reach, t + reach, *(zero for zero in zeros if not abs(zero - t) < reach)]
        steepest = model.d * max(abs(exact.enclose(value)).upper() for value in model.finite)
        change = (abs(beta - near_beta) * steepest + abs(field - near_field)) * arb(0, 1)
        own = quantities(model, beta, t, field).bethe
        values = [quantities(model, arb(near_beta), rival, arb(near_field)).bethe + change for rival in rivals]
        return True if all(value < own for value in values) else False if any(value > own for value in values) else None


def _shortened(value: arb, bits: int) -> fmpq:
    """The middle of a ball, to so many bits."""
    with ARB.precision(bits):
        return (value.mid() + 0).mid().fmpq()
