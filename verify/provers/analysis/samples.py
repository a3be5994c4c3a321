"""Points that satisfy some hypotheses. The signs of terms there guide the search, and prove nothing."""

import random
from collections.abc import Iterator, Mapping, Sequence

from flint import arb, ctx, fmpq

from verify.budget import check_time
from verify.kernel.enclosures import Evaluation
from verify.kernel.terms import Term, as_term
from verify.provers.analysis.ends import End, linear_ends
from verify.provers.analysis.expressions import unknowns
from verify.tactics.boxes import in_order
from verify.tactics.context import Context

BITS = 512
_NEAR = (-96, -56, -32, -20, -13, -9, -7, -5.5)  # the binary logarithms of distances from an end
_FAR = (-4.2, -3.1, -2.3, -1.6, -0.9, -0.4, 0.1, 0.5, 0.9, 1.3, 1.8, 2.4, 3.1, 4.2, 5.5, 7, 10, 14, 20, 32, 56)
_EDGES, _SHORT, _TRACE = 24, 64, 2.0**-80
_EVEN = 16  # points, spread evenly over an interval
_RANDOM, _DRAWS = 36, 240  # points in several variables, and the draws that may be spent on them


def exactly(ball: arb) -> fmpq:
    """The centre of a finite ball."""
    mantissa, exponent = ball.mid().man_exp()
    return mantissa * fmpq(2) ** int(exponent)


def _grid(low: arb | None, high: arb | None) -> list[arb]:
    """Ascending points inside an interval, which crowd towards its ends."""
    distances = [arb(2.0**n) for n in (*_NEAR, *_FAR)]
    if low is None or high is None:
        above = [] if high is not None else [(low or 0) + distance for distance in distances]
        below = [] if low is not None else [(high or 0) - distance for distance in reversed(distances)]
        return below + above
    steps = [(high - low) * distance for distance in distances[: len(_NEAR)]]
    inside = [low + (high - low) * ((n + 0.53) / _EVEN) for n in range(_EVEN)]
    return [low + step for step in steps] + inside + [high - step for step in reversed(steps)]


def _draw(low: arb | None, high: arb | None, spread: float, draw: random.Random) -> arb:
    size = 2.0 ** draw.gauss(0, spread)
    if low is not None and high is not None:
        return low + (high - low) / (1 + arb(size))
    if low is None and high is None:
        return arb(size * draw.choice((-1, 1)))
    return high - size if low is None else low + size


def _tightest(ends: Sequence[End], values: dict[Term, arb]) -> tuple[arb | None, arb | None]:
    """The ends that the values so far determine."""
    point = Evaluation(values)
    found = [(end.is_lower, point(end.value)) for end in ends if unknowns(end.value) <= values.keys()]
    lows, highs = ([v.mid() for lower, v in found if lower == side and v.is_finite()] for side in (True, False))
    return max(lows, default=None), min(highs, default=None)


def _candidates(variables: Sequence[Term], context: Context) -> Iterator[dict[Term, arb]]:
    ends = {x: linear_ends(x, context) for x in variables}
    if len(variables) == 1:
        [x] = variables
        values = [value.mid() for value in _grid(*_tightest(ends[x], {}))]
        if x.is_integer:
            values = [arb(n) for n in sorted({int(n.unique_fmpz()) for v in values for n in (v.floor(), v.ceil())})]
        yield from ({x: value} for value in values)
        return
    draw = random.Random(0)
    for count in range(_DRAWS if variables else 1):
        point: dict[Term, arb] = {}
        for x in draw.sample(variables, len(variables)):
            value = _draw(*_tightest(ends[x], point), (1, 2, 3, 7)[count % 4], draw).mid()
            point[x] = (value + 0.5).floor().mid() if x.is_integer else value
        yield point


def _edges(variables: Sequence[Term], context: Context) -> Iterator[dict[Term, arb]]:
    """Points at which variables are 0, at their ends, or a trace inside those. Claims often fail only there."""
    draw = random.Random(0)
    for count in range(3 if len(variables) == 1 else _EDGES):
        point: dict[Term, arb] = {}
        for x in draw.sample(variables, len(variables)):
            low, high = _tightest(linear_ends(x, context), point)
            choice = count if count < 3 else draw.choice((0, 0, 1, 1, 2, 3, 3))
            value = (low, high, arb(0), None)[choice]
            if value is None:
                value = _draw(low, high, 5, draw)
            elif choice < 2 and (count % 2 or value.bits() > _SHORT) and count >= 3:
                value += (abs(value) + _TRACE) * _TRACE * (1 if choice == 0 else -1)
            point[x] = (value + 0.5).floor().mid() if x.is_integer else value.mid()
        yield point


class Samples:
    """Points at which the hypotheses are seen to hold, but for those with a quantifier. In one variable they ascend."""

    def __init__(self, variables: frozenset[Term], context: Context) -> None:
        self.variables = in_order(variables)
        self.points: list[Evaluation] = []
        self.outside: list[Evaluation] = []
        """Points within the variables' linear bounds at which another hypothesis is not seen to hold."""
        self._signs: dict[Term, list[int]] = {}
        formulas = [fact.conclusion for fact in context if fact.conclusion.op != "forall"]
        with ctx.workprec(BITS):
            for values in _candidates(self.variables, context):
                check_time()
                point = Evaluation(values)
                holds = all(point.truth(formula) for formula in formulas)
                (self.points if holds else self.outside).append(point)
                if len(self.variables) > 1 and len(self.points) == _RANDOM:
                    break
            edges = map(Evaluation, _edges(self.variables, context)) if self.points else ()
            self._edges = [point for point in edges if all(point.truth(formula) for formula in formulas)]

    def values(self, term: Term) -> list[arb]:
        with ctx.workprec(BITS):
            return [point(term) for point in self.points]

    def signs(self, term: Term) -> list[int]:
        """The term's sign at each point, or 0 where that cannot be told."""
        if term not in self._signs:
            check_time()
            self._signs[term] = [(value > 0) - (value < 0) for value in self.values(term)]
        return self._signs[term]

    def sign(self, term: Term) -> int | None:
        """The one sign that is seen; 0 if none is, and None if both are."""
        seen = set(self.signs(term)) - {0}
        return None if len(seen) == 2 else sum(seen)

    def failure(self, formula: Term) -> dict[Term, Term] | None:
        """A point at which the formula is seen to fail."""
        with ctx.workprec(BITS):
            point = next((point for point in (*self._edges, *self.points) if point.truth(formula) is False), None)
        return None if point is None else {x: as_term(exactly(point(x))) for x in self.variables}

    def confirm(self, formula: Term) -> bool:
        """Whether the formula is seen to hold at every point."""
        with ctx.workprec(BITS):
            return all(point.truth(formula) for point in self.points)


def value_of(term: Term, point: Mapping[Term, fmpq] | None = None) -> arb:
    """A ball around the term's value at a point."""
    with ctx.workprec(BITS):
        return arb(Evaluation({x: arb(value) for x, value in (point or {}).items()})(term))


def truth_at(formula: Term, point: Mapping[Term, fmpq]) -> bool | None:
    with ctx.workprec(BITS):
        return Evaluation({x: arb(value) for x, value in point.items()}).truth(formula)
