"""A claim in one real variable: split its range until each piece has a margin, or one end that a derivative settles."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from flint import fmpq

from verify.kernel.terms import ONE, ZERO, Term, as_term, replaced
from verify.provers.analysis import substitutions
from verify.provers.analysis.derivatives import Quotient, from_ends, quotients
from verify.provers.analysis.ends import End, interval
from verify.provers.analysis.oscillation import extremes, unbounded_ends
from verify.provers.analysis.regions import Move, Region
from verify.provers.analysis.samples import centre_of, value_of
from verify.provers.analysis.zeros import crossing, simplest_between, solutions, vanishes_at, zero_near
from verify.provers.inference import gap_of
from verify.tactics.polynomials import canonical

_SHORTEST_RUN = 3  # samples beside an end


def is_inside(value: Term, x: Term, region: Region) -> bool:
    """Whether a number lies strictly inside the range of x."""
    ends = filter(None, interval(x, region.context))
    sizes = (value_of(value - end.value if end.is_lower else end.value - value) for end in ends)
    return value_of(value).is_finite() and all(size > 0 for size in sizes)


def coordinates(term: Term, x: Term, region: Region) -> list[fmpq]:
    return [centre_of(value) for value in region.samples(term).values(x)]


def sign_change(term: Term, x: Term, region: Region) -> Term | None:
    """A closed form, inside the range, of a point at which the term changes its sign."""
    if found := [value for value in solutions(term, x, region) if is_inside(value, x, region)]:
        return found[0]
    if unbounded_ends(term, region):
        return None
    seen = [
        pair for pair in zip(coordinates(term, x, region), region.samples(term).signs(term), strict=True) if pair[1]
    ]
    for (low, first), (high, second) in pairwise(seen):
        if first != second and (zero := zero_near(term, x, crossing(term, x, low, high))) is not None:
            return zero if is_inside(zero, x, region) else None
    return None


def _has_margin(gap: Term, end: End | None) -> bool:
    return end is not None and bool(value_of(replaced(gap, {end.x: end.value})) > 0)


def _contact(gap: Term, candidates: Sequence[Quotient], region: Region) -> Term | None:
    """A point inside the range at which the gap is 0."""
    x = candidates[0].x

    def guesses() -> Iterator[Term]:
        yield from (ZERO, ONE, as_term(-1))
        if candidates[0].direction(region) is None:
            yield from solutions(candidates[0].slope, x, region)
        if (stuck := region.stuck.get(gap)) and (zero := zero_near(gap, x, stuck[x])) is not None:
            yield zero

    return next((c for c in guesses() if is_inside(c, x, region) and vanishes_at(gap, x, c)), None)


def middle(low: End | None, high: End | None) -> fmpq:
    """A short rational well inside a range."""
    if low and high:
        a, b = (centre_of(value_of(end.value)) for end in (low, high))
        return simplest_between((2 * a + b) / 3, (a + 2 * b) / 3)
    if (end := low or high) is None:
        return fmpq(0)
    sign = 1 if end.is_lower else -1
    start = sign * centre_of(value_of(end.value))
    return sign * (fmpq(0) if start < -1 else fmpq(max(2 * start.ceil(), 1)))


def _run(quotient: Quotient, is_lower: bool, region: Region) -> tuple[int, fmpq | None]:
    """Whether the quotient grows away from an end (1) or towards it (−1), and a point up to which it seems to."""
    step = 1 if is_lower else -1
    signs = region.samples(quotient.gap).signs(quotient.divisor)
    rows = zip(coordinates(quotient.gap, quotient.x, region), quotient.directions(region), signs, strict=True)
    seen = [row for row in rows if row[1]][::step]
    length = next((n for n, row in enumerate(seen) if row[1:] != seen[0][1:]), len(seen))
    if length < _SHORTEST_RUN:
        return 0, None
    point = simplest_between(*sorted((seen[length - 2][0], seen[length - 1][0]))) if length < len(seen) else None
    return seen[0][1] * step, point


def _beyond_oscillation(gap: Term, x: Term, is_upward: bool, region: Region) -> fmpq | None:
    """A point beyond which the gap seems positive whatever values its sines and cosines have."""
    columns = [region.samples(gap).signs(term) for term in extremes(gap)]
    rows = list(zip(coordinates(gap, x, region), *columns, strict=True))[:: -1 if is_upward else 1]
    length = next((n for n, row in enumerate(rows) if -1 in row[1:]), 0)
    return simplest_between(*sorted((rows[length - 2][0], rows[length - 1][0]))) if length >= _SHORTEST_RUN else None


def moves(goal: Term, x: Term, region: Region) -> Iterator[Move]:
    """The ways to go on with a goal whose gap is irreducible, the most promising first."""
    gap, (low, high) = canonical(gap_of(goal)), interval(x, region.context)
    if not (candidates := quotients(gap, x, region)):
        return
    if (contact := _contact(gap, candidates, region)) is not None:
        yield region.splitting(x <= contact, goal)
        return
    tight_ends = [(end, is_lower) for end, is_lower in ((low, True), (high, False)) if not _has_margin(gap, end)]
    if oscillating_ends := unbounded_ends(gap, region):
        yield from (move for quotient in candidates[:2] for move in from_ends(goal, quotient, region, 1))
        if (point := _beyond_oscillation(gap, x, oscillating_ends[0], region)) is not None:
            yield region.splitting(x <= point, goal)
        return
    halving = region.splitting(x <= middle(low, high), goal)
    changes = [move for _, is_lower in tight_ends for move in substitutions.at_end(goal, x, is_lower, region)]
    for quotient in candidates:
        if whole := list(from_ends(goal, quotient, region, 1)):
            yield from whole
        elif len(tight_ends) == 1:
            [(end, is_lower)] = tight_ends
            growth, point = _run(quotient, is_lower, region)
            is_usable = growth < 0 or (end is not None and quotient.is_smooth_at(end.value, region))
            if is_usable and point is not None:
                yield region.splitting(x <= point, goal)
            elif growth and not is_usable and 0 <= quotient.rank <= 1:
                yield from changes
                changes = []
        elif tight_ends and 0 <= quotient.rank <= 1:
            yield halving
            return
    if len(tight_ends) == 1:
        yield from changes
    if tight_ends:
        yield Move(halving.cost + 2 * (len(tight_ends) == 1), halving.attempt)
