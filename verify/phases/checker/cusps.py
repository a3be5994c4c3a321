"""Every double zero of R(β, x) in a range of β, by subdivision. verify.phases.checker.spinodal has the tests.

A box is dropped only if it is shown to hold no double zero, or if it lies within a box that holds exactly one, which
is already listed. Newton's method only proposes the latter.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from flint import arb, ctx, fmpq

from verify.errors import Undecided
from verify.phases.checker.spinodal import Box, Spinodal

_MOST_WORK = 1_500_000  # boxes times the degree of R
_FLATTEST = 256  # a box is halved in β if it would pass at one β, unless it is this much narrower than it is high
_MOST_CONTRACTIONS = 50  # each doubles the digits
_NEWTON_STEPS = 16
_NEWTON_EVERY = 4  # levels of the subdivision


@dataclass(frozen=True)
class Cusp:
    """The only double zero of R in `region`. It lies in `box`."""

    region: Box
    box: Box


def tightened(spinodal: Spinodal, box: Box) -> Box:
    """A box around the same double zero, as small as the working precision allows."""
    for _ in range(_MOST_CONTRACTIONS):
        beta, x = spinodal.krawczyk(box)
        if not (beta.is_finite() and x.is_finite() and beta.rad() * x.rad() < box[0].rad() * box[1].rad()):
            break
        box = beta, x
    return box


def _holds(region: Box, box: Box) -> bool:
    return all(outer.contains(inner) for outer, inner in zip(region, box, strict=True))


def _newton(spinodal: Spinodal, start: Box) -> Box | None:
    """A point near which R seems to have a double zero, unless the iteration strays."""
    point, scales = start, (1 / spinodal.steepest, start[1] + spinodal.offset)
    for _ in range(_NEWTON_STEPS):
        beta, x = spinodal.krawczyk(point)
        before, point = point, (beta.mid(), x.mid())
        if not all(abs(new - old) < scale / 2 for new, old, scale in zip((beta, x), start, scales, strict=True)):
            return None
        if all(abs(new - old) < scale / 2**40 for new, old, scale in zip(point, before, scales, strict=True)):
            return point
    return None


def _cusp_near(spinodal: Spinodal, start: Box, known: list[Cusp]) -> Cusp | None:
    """A double zero that is not yet known, if Newton's method finds one and Krawczyk's test confirms it."""
    point = _newton(spinodal, start)
    if point is None or any(_holds(cusp.region, point) for cusp in known):
        return None
    beta, x = point
    for halvings in range(4, 64, 2):
        beta_radius, x_radius = 1 / spinodal.steepest, (x + spinodal.offset) / spinodal.degree
        region = arb(beta, (beta_radius / 2**halvings).upper()), arb(x, (x_radius / 2**halvings).upper())
        if spinodal.isolates(region):
            box = tightened(spinodal, region)
            is_new = not any(all(map(arb.overlaps, box, cusp.box)) for cusp in known)
            return Cusp(region, box) if is_new else None
    return None


def _cut(a: fmpq, b: fmpq | None) -> fmpq:
    """A point inside a cell of x, about halfway in log x."""
    if b is None:
        return max(4 * a, a * a) if a else fmpq(1)
    if not a:
        return min(b / 4, b * b)
    if b <= 4 * a:
        return (a + b) / 2
    return a * 2 ** max(1, ((b / a).floor().bit_length() - 1) // 2)


def cusps(spinodal: Spinodal, lo: fmpq, hi: fmpq) -> Iterator[Cusp]:
    """Each double zero with lo ≤ β ≤ hi and x ≥ 0, once, and perhaps some just outside. May end in Undecided."""
    hull = cache(spinodal.hull)
    known: list[Cusp] = []
    boxes: list[tuple[fmpq, fmpq, fmpq, fmpq | None, int]] = [(lo, hi, fmpq(0), None, 0)]
    for _ in range(_MOST_WORK // max(spinodal.degree, 16)):
        if not boxes:
            return
        first, last, a, b, depth = boxes.pop()
        if spinodal.excludes(hull(first, last), a, b):
            continue
        middle, width = (first + last) / 2, (last - first) * spinodal.steepest
        height = fmpq(1) if b is None else (b - a) / (b + spinodal.offset)  # both on the scale on which R changes
        if b is not None:
            box = arb(first).union(arb(last)), arb(a).union(arb(b))
            if any(_holds(cusp.region, box) for cusp in known):
                continue
            is_small = height * (spinodal.degree + 1) < 1 and width < 1
            centre = box[0].mid(), box[1].mid()
            if is_small and depth % _NEWTON_EVERY == 0 and (cusp := _cusp_near(spinodal, centre, known)):
                known.append(cusp)
                yield cusp
        if depth > ctx.prec:
            raise Undecided(f"a critical point near β = {float(middle):.8g} may be degenerate")
        if width > 4 or (width * _FLATTEST > height**2 and spinodal.excludes([spinodal.exactly_at(middle)], a, b)):
            boxes += [(middle, last, a, b, depth + 1), (first, middle, a, b, depth + 1)]
        else:
            cut = _cut(a, b)
            boxes += [(first, last, cut, b, depth + 1), (first, last, a, cut, depth + 1)]
    raise Undecided("the budget ran out in the search for critical points; try a narrower range of β")


def axis_zeros(spinodal: Spinodal, lo: fmpq, hi: fmpq) -> Iterator[arb]:
    """An interval around each zero of R(β, 0) with lo ≤ β ≤ hi, on which R(·, 0) is strictly monotone."""
    intervals = [(lo, hi, 0)]
    for _ in range(_MOST_WORK // max(spinodal.degree, 16)):
        if not intervals:
            return
        first, last, depth = intervals.pop()
        left, right = (polynomial[0] for polynomial in spinodal.hull(first, last))
        if (left > 0 and right > 0) or (left < 0 and right < 0):
            continue
        beta = arb(first).union(arb(last))
        ends = spinodal.exactly_at(first)[0] * spinodal.exactly_at(last)[0]
        if spinodal.at(beta, 1)[0] != 0 and ends != 0:
            if ends < 0:
                yield beta
        elif depth > ctx.prec // 2:
            raise Undecided(f"a critical point near β = {float(first):.8g} may be degenerate")
        else:
            cut = first + (last - first) * fmpq(31, 64)  # not the middle, which may be a round number and a zero
            intervals += [(cut, last, depth + 1), (first, cut, depth + 1)]
    raise Undecided("the budget ran out in the search for critical points; try a narrower range of β")


def tightened_on_axis(spinodal: Spinodal, beta: arb) -> arb:
    """A ball around the same zero of R(β, 0), by the interval form of Newton's method."""
    for _ in range(_MOST_CONTRACTIONS):
        image = beta.mid() - spinodal.at(beta.mid())[0] / spinodal.at(beta, 1)[0]
        if not image.is_finite() or not (image := image.intersection(beta)).rad() < beta.rad():
            break
        beta = image
    return beta
