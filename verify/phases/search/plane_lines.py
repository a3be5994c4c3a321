"""Points along the spinodals and the coexistence lines. They are for drawing, and are not certified."""

import math
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from flint import arb

from verify.errors import Rejected
from verify.numeric.arithmetic import ARB
from verify.phases.checker.exact_model import ExactModel
from verify.phases.checker.zeros_equation import Equation
from verify.phases.checker.zeros_quantities import quantities
from verify.phases.search.zeros_cells import split
from verify.phases.search.zeros_newton import dyadic, root, slope_sign, with_slope

_SAMPLES, _LEAST_SAMPLES = 80, 16  # in the whole range of β, and between two critical points
_BISECTIONS = 12  # towards a triple point
_BITS = 44
_MOST_CELLS = 2_000


class LinePoint(NamedTuple):
    """A point of a line. `t` holds the double zero on a spinodal, or the two zeros that coexist."""

    beta: float
    field: float
    t: tuple[float, ...]


Line = tuple[LinePoint, ...]


class Isotherm:
    """The levelled model at one β. `turns` are the zeros of ∂F/∂t, and F falls on every other interval between them."""

    def __init__(self, model: ExactModel, beta: float) -> None:
        self.model, self.beta, self._shift = model.levelled, beta, beta * float(model.tilt)
        steepest = beta * max(abs(float(drop)) for drop in self.model.drops)
        self._reach = arb(steepest + math.log(model.d * model.k) + 1)  # beyond it ∂m/∂t < 1/(d − 1)
        self._bits = 128 + (64 * math.ceil(steepest / 16) if model.d == 2 else 0)  # at d = 2 terms of Q cancel
        with ARB.precision(self._bits):
            self._equation = Equation(self.model, arb(beta), self._bits)
            self._function = with_slope(self._equation)
            self.turns = self._turns()

    def _turns(self) -> list[arb]:
        function = slope_sign(self._equation)
        turns: list[arb] = []
        cells = [(-dyadic(self._reach), dyadic(self._reach))]
        for _ in range(_MOST_CELLS):
            if not cells:
                return turns
            a, b = cells.pop()
            count, sign, _ = self._equation.critical_points(a, b)
            if count == 1:
                turns.append(root(function, arb(a), arb(b), rising=sign < 0, bits=_BITS))
            elif count:
                cells += [(cut := split(a, b), b), (a, cut)]
        raise Rejected("the spinodals could not be told apart")

    def _point(self, field: arb, *ts: arb) -> LinePoint:
        shift = self._shift
        return LinePoint(self.beta, _tidy(field + self.model.d * shift), tuple(_tidy(t + shift) for t in ts))

    def spinodal_points(self) -> list[LinePoint]:
        with ARB.precision(self._bits):
            return [self._point(-self._function(t)[0], t) for t in self.turns]

    def _best(self, branch: int, field: arb) -> arb:
        """Where φ is largest on an interval on which F falls."""

        def function(t: arb) -> tuple[arb, arb]:
            value, slope = self._function(t)
            return value + field, slope

        far = (abs(field) + self.model.d * self._reach).mid()
        lo, hi = [-far, *self.turns, far][2 * branch : 2 * branch + 2]
        if not function(lo)[0] > 0:
            return lo
        return root(function, lo, hi, rising=False, bits=_BITS) if function(hi)[0] < 0 else hi

    def _crossing(self, old: int, new: int) -> arb:
        """The field at which a later branch overtakes an earlier one. Its lead grows with the field."""
        fields = [-self._function(t)[0].mid() for t in self.turns[2 * old : 2 * new]]
        least, width = min(fields), max(fields) - min(fields)

        def lead(share: arb) -> tuple[arb, arb]:
            field = (least + (share - 1) * width).mid()
            a, b = (quantities(self.model, arb(self.beta), self._best(n, field), field) for n in (old, new))
            return b.bethe - a.bethe, (b.magnetisation - a.magnetisation) * width / 2

        return (least + (root(lead, arb(1), arb(2), rising=True, bits=_BITS) - 1) * width).mid()

    def coexistence_points(self) -> list[LinePoint]:
        """The corners of the upper envelope of the branches' Bethe values, as functions of the field."""
        corners: list[tuple[arb, int, int]] = []
        with ARB.precision(self._bits):
            for new in range(1, len(self.turns) // 2 + 1):
                old = new - 1
                field = self._crossing(old, new)
                while corners and field < corners[-1][0]:  # the old branch never leads
                    old = corners.pop()[1]
                    field = self._crossing(old, new)
                corners.append((field, old, new))
            return [self._point(field, self._best(old, field), self._best(new, field)) for field, old, new in corners]


def _tidy(value: arb) -> float:
    return round(float(value), 12) + 0.0


def _joined(rows: Sequence[list[LinePoint]]) -> tuple[Line, ...]:
    """Lines through the points of neighbouring β. Where their number changes the β are close, and so are the t."""
    lines: list[list[LinePoint]] = []
    growing: list[list[LinePoint]] = []
    for row in rows:
        if len(row) != len(growing):
            waiting, growing = growing, []
            for point in row:
                near = [line for line in waiting if math.dist(line[-1].t, point.t) < 1e-3 * (1 + abs(point.t[0]))]
                if near:
                    waiting.remove(near[0])
                else:
                    lines.append([])
                growing.append(near[0] if near else lines[-1])
        for line, point in zip(growing, row, strict=True):
            line.append(point)
    return tuple(map(tuple, lines))


def plane_lines(
    model: ExactModel, lo: float, hi: float, critical: Sequence[float]
) -> tuple[tuple[Line, ...], tuple[Line, ...]]:
    """The spinodals and the coexistence lines, sampled more finely near each critical β."""
    if lo >= hi:
        return (), ()
    samples: dict[float, tuple[list[LinePoint], list[LinePoint]]] = {}

    def counts(beta: float) -> tuple[int, ...] | None:
        with suppress(Rejected):  # too near a critical point, which is a point fewer to draw
            if beta not in samples:
                isotherm = Isotherm(model, beta)
                samples[beta] = isotherm.spinodal_points(), isotherm.coexistence_points()
            return tuple(map(len, samples[beta]))
        return None

    for a, b in pairwise(sorted({lo, hi, *critical})):
        count = max(_LEAST_SAMPLES, round(_SAMPLES * (b - a) / (hi - lo)))
        shares = [(1 - math.cos(math.pi * n / count)) / 2 for n in range(1, count)]
        shares = [1e-7 if a in critical else 0, *shares, 1 - 1e-7 if b in critical else 1]
        for left, right in pairwise(a + (b - a) * share for share in shares):
            if counts(left) == counts(right):
                continue
            for _ in range(_BISECTIONS):
                middle = (left + right) / 2
                left, right = (middle, right) if counts(middle) == counts(left) else (left, middle)
    rows = [samples[beta] for beta in sorted(samples)]
    return _joined([row[0] for row in rows]), _joined([row[1] for row in rows])


def last_change(model: ExactModel, scale: float) -> float | None:
    """About the largest β at which the number of spinodals changes, in a scan. `scale` is the size of h."""
    beta, count, last = 1 / (scale * model.d * model.k), 0, None
    while beta * scale < model.k + 20:
        with suppress(Rejected):
            if (found := len(Isotherm(model, beta).turns)) != count:
                count, last = found, beta
        beta *= 1.2
    return last
