"""The phases of one model in the plane of β and field: critical points, spinodals and coexistence lines."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from flint import fmpq

from verify import limits
from verify.errors import InputError, Undecided
from verify.factor_model.quantities import Formulas
from verify.numeric import exact, notation
from verify.numeric.arithmetic import ARB
from verify.numeric.exact import Exact
from verify.phases.checker.exact_model import ExactModel
from verify.phases.critical_points import CriticalPoint, CriticalPoints
from verify.phases.inputs import ends_of, inverse_temperature
from verify.phases.plots import plane_figure
from verify.phases.search.plane_lines import Line, LinePoint, last_change, plane_lines
from verify.phases.solution import LIMIT_THEOREM, exact_model, why_only_a_prediction

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_RANKS = {True: "dominant", False: "not dominant", None: "tied for dominance"}


@dataclass(frozen=True, repr=False)
class PhasePlane:
    """The critical points with β in `beta_range`, by β and then by field, and points along the lines.

    The critical points are certified, and are all there are unless `reason` says why not. The lines are computed
    numerically. If h is not concave, `caveat` says why these phases are only the Bethe prediction.
    """

    beta_range: tuple[Exact, Exact]
    critical_points: tuple[CriticalPoint, ...] = ()
    spinodals: tuple[Line, ...] = ()
    coexistence_lines: tuple[Line, ...] = ()
    caveat: str | None = None
    reason: str | None = None

    @property
    def sentence(self) -> str:
        """The result in plain words."""
        lo, hi = (_short(end) for end in self.beta_range)
        count = len(self.critical_points)
        points = f"{count or 'no'} critical point{'' if count < 2 else 's'}"
        if self.reason:
            text = f"For {lo} ≤ β ≤ {hi} the search found {points}, and there may be more: {self.reason}."
        else:
            text = f"For {lo} ≤ β ≤ {hi} and any field there {'is' if count < 2 else 'are'} {points}."
        return text + (f" These phases are only the Bethe prediction: {self.caveat}." if self.caveat else "")

    def to_json(self) -> dict[str, Any]:
        """As the command `phase --plane` prints it."""
        return {
            "format": 1,
            "beta_range": [notation.text(end) for end in self.beta_range],
            "critical_points": [
                {name: getattr(point, name).to_json() for name in ("beta", "field", "t")}
                | {"dominant": point.dominant, "tricritical": point.is_tricritical}
                for point in self.critical_points
            ],
            "spinodals": [[point._asdict() | {"t": point.t[0]} for point in line] for line in self.spinodals],
            "coexistence_lines": [
                [point._asdict() | {"t": list(point.t)} for point in line] for line in self.coexistence_lines
            ],
            "assumes": [] if self.caveat else list(LIMIT_THEOREM),
        } | {name: getattr(self, name) for name in ("sentence", "caveat", "reason")}

    def plot(self) -> "Figure":
        """The spinodals, the coexistence lines and the critical points."""
        return plane_figure(self)

    def _details(self) -> list[str]:
        points = [
            f"{'tricritical' if p.is_tricritical else 'critical'} point at β = {p.beta}, B = {p.field}, t = {p.t}:"
            f" {_RANKS[p.dominant]}"
            for p in self.critical_points
        ]
        return points + [
            f"coexistence line from (β, B) ≈ {_place(line[0])} to {_place(line[-1])}" for line in self.coexistence_lines
        ]

    def __repr__(self) -> str:
        return "\n    ".join([self.sentence, *self._details()])

    def _repr_markdown_(self) -> str:
        return "\n- ".join([self.sentence + "\n", *self._details()])


def _place(point: LinePoint) -> str:
    return f"({point.beta:.4g}, {round(point.field, 4) + 0.0:.4g})"


def _short(value: Exact) -> str:
    """An exact number, as a decimal if it is a short one."""
    decimal = f"{float(exact.enclose(value)):g}"
    return decimal if notation.number(decimal) == value else notation.text(value)


def _bend(model: ExactModel) -> float:
    """How far h is from the line through its ends."""
    with ARB.precision(128 + 4 * model.input_length):
        size = max((abs(exact.enclose(gap)).upper() for gap in model.levelled.finite if exact.sign(gap)), default=0)
        if max(size, abs(exact.enclose(model.tilt))) > limits.MAX_DRAWN or 0 < size * limits.MAX_DRAWN < 1:
            raise InputError("the energies are too extreme for the plane of β and field; rescale h")
        return float(size)


def _range(beta: object, model: ExactModel, bend: float) -> tuple[Exact, Exact]:
    if beta is None:
        last = last_change(model, bend) if bend else None
        return fmpq(0), notation.number(f"{1.5 * last if last else 5 / (bend or 1):.1e}")
    lo, hi = map(inverse_temperature, ends_of(beta, "β"))
    if exact.sign(hi - lo) <= 0:
        raise InputError("β: the range must ascend, as in 0..2")
    if exact.enclose(hi) * bend > limits.MAX_PHASE_PLANE_STRENGTH:
        most = limits.MAX_PHASE_PLANE_STRENGTH
        raise InputError(f"β: in the plane, β times the distance of h from a line may be at most {most:,}")
    if not 1 / limits.MAX_DRAWN < exact.enclose(hi) < limits.MAX_DRAWN:
        raise InputError("β: the range is too extreme for the plane of β and field")
    return lo, hi


def phase_plane(model: Formulas, beta: object = None, digits: int = 30) -> PhasePlane:
    """The phases for β in a range such as "0..2", and all fields. By default the range is chosen by a scan.

    >>> phase_plane(Formulas(3, h=[0, 1, 0]), "0..2", digits=6)
    For 0 ≤ β ≤ 2 and any field there is 1 critical point.
        critical point at β = 1.09861…, B = 0, t = 0: dominant
        coexistence line from (β, B) ≈ (1.099, 0) to (2, 0)
    """
    numbers, digits = exact_model(model), limits.within("digits", digits, 1, limits.MAX_DIGITS)
    if model.weights is not None:
        raise InputError("a model given by weights has no β to vary; give h, or sweep the field")
    limits.within("in the plane of β and field, k", numbers.k, 2, limits.MAX_PHASE_PLANE_K)
    with ARB.precision(53):  # what is computed between changes of precision must not see another thread's
        bend = _bend(numbers)
        lo, hi = _range(beta, numbers, bend)
        if not bend:  # the spins are independent
            return PhasePlane((lo, hi))
        points: list[CriticalPoint] = []
        reason = None
        try:
            CriticalPoints(numbers, digits).between(lo, hi, points.append)
        except Undecided as error:
            reason = str(error)
        points.sort(key=lambda point: (point.beta.lo, point.field.lo))
        lines = plane_lines(numbers, float(lo), float(hi), [float(point.beta) for point in points])
    return PhasePlane((lo, hi), tuple(points), *lines, why_only_a_prediction(model), reason)
