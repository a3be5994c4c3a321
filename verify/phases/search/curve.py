"""Propose polynomials that follow the curve β(t), until the checker has accepted a cover of it."""

from contextlib import suppress
from fractions import Fraction
from functools import reduce
from operator import mul

from flint import arb, arb_series, ctx, fmpq

from verify.errors import Rejected, Undecided
from verify.numeric import exact
from verify.numeric.arithmetic import ARB
from verify.numeric.enclosure import Enclosure
from verify.numeric.exact import Exact
from verify.phases.checker.curve import (
    Segment,
    Witness,
    check_cover,
    check_onset,
    check_segment,
    rescaled,
    rises_beyond,
)
from verify.phases.checker.curve_arcs import Patch, Surface, grouped, series_precision
from verify.phases.search.zeros import bits_for, isolate
from verify.phases.search.zeros_newton import dyadic, magnitude, root

_MOST_PATCHES = 3_000
_MOST_TERMS = 400_000  # patches times k


def _beta_at(surface: Surface, first: int, guess: arb) -> arb:
    """β at the centre of a surface that was built at `guess`."""
    sums = [arb(0)] * len(surface.levels)
    for size, rate, j in surface.terms:
        sums[j] += size * rate if first else size

    def function(beta: arb) -> tuple[arb, arb]:
        shift = guess - beta
        parts = [size * (level * shift).exp() for size, level in zip(sums, surface.levels, strict=True)]
        return sum(parts), -sum(map(mul, parts, surface.levels))

    top = 2 * guess
    while function(top)[0] < 0:
        top *= 2
    return root(function, arb(0), top, rising=True, start=guess)


def _fit(d: int, h: tuple[Exact, ...], centre: fmpq, radius: fmpq, guess: arb, length: int, bits: int) -> Patch:
    """The Taylor polynomial of β at the centre, by Newton's method on series."""
    first = int(centre == 0)
    with series_precision(bits, length + first):
        surface = Surface(d, h, centre, radius, guess)
        y = [(_beta_at(surface, first, guess) - guess).mid()]
        moved = [(-tilt * y[0]).exp() for tilt in surface.tilts]
        groups = grouped(surface.split([abs(size) * moved[j] for size, _, j in surface.terms])[0])
        for halvings in reversed(range((length - 1).bit_length())):
            ctx.cap = (size := -(-length >> halvings)) + first
            value, slope = ([c.mid() for c in series[first:]] for series in surface.along(groups, arb_series(y)))
            if not slope[0] > 0:
                raise Rejected("the curve was lost")
            better = arb_series(y) - arb_series(value) / arb_series(slope)
            y = [better[n].mid() for n in range(size)]
        rates = [len(h) * radius + surface.steepest * abs(y[1]), *(surface.steepest * abs(c) for c in y[2:])]
        reach = min(((4 / rate).root(n) / 2).mid() for n, rate in enumerate(rates, 1) if rate > 0)
        return Patch(centre, radius, ((guess + y[0]).mid(), *y[1:]), max(reach, arb(3)), bits)


def _witness(d: int, h: tuple[Exact, ...], patch: Patch) -> Witness | None:
    """A simple β near a tiny patch at which the weights may be rational, with its zeros."""
    shape = rescaled(h)
    unit = reduce(fmpq.gcd, shape) if all(isinstance(value, fmpq) for value in shape) else None
    with ARB.precision(patch.bits), suppress(Undecided):
        near = patch.coefficients[0]
        near = dyadic((near * exact.enclose(h[1] - h[0]) * unit).exp() if unit else near)
        simple = fmpq(*Fraction(int(near.p), int(near.q)).limit_denominator(int(1 / patch.radius)).as_integer_ratio())
        if simple > (1 if unit else 0) and (simple - near) ** 2 < patch.radius**5:
            beta = exact.log(simple) / unit if unit else simple
            return beta, isolate(d, shape, beta, patch.bits // 8)
    return None


def _first_guess(h: tuple[Exact, ...]) -> arb:
    with ARB.precision(256):
        return (1 / exact.enclose(h[1] - h[0])).mid()


def onset(d: int, h: tuple[Exact, ...], digits: int) -> Patch:
    """A patch at t = 0 that is narrow enough to give β_c to so many digits."""
    accuracy = bits_for(digits) + 2 * (d * len(h)).bit_length() + 32
    spare = 96 + 2 * (d * len(h)).bit_length()  # the terms that an arc neglects must be below the radius squared
    return _fit(d, h, fmpq(0), fmpq(1, 2**accuracy), _first_guess(h), 3, 2 * accuracy + spare)


def critical_beta(d: int, h: tuple[Exact, ...], digits: int) -> Enclosure:
    """β_c, where the slope of F at t = 0 changes sign, for a model that has one.

    >>> critical_beta(3, (fmpq(0), fmpq(1), fmpq(0)), 6)
    1.09861…
    """
    try:
        return check_onset(d, h, onset(d, h, digits), digits)
    except Rejected as error:
        raise Undecided(f"β_c was not found: {error}") from None


def trace(d: int, h: tuple[Exact, ...]) -> list[Segment]:
    """Checked segments from t = 0 to where the curve only rises. Raises Undecided if the budget runs out.

    >>> {segment.leaves for segment in trace(3, (fmpq(0), fmpq(1), fmpq(0)))}
    {1}
    """
    k, start, segments, grow = len(h) - 1, fmpq(0), [], True
    radius, length = fmpq(4, 2 ** k.bit_length()), 16 + (d * k * k).bit_length() // 2
    guess = _first_guess(h)
    for _ in range(min(_MOST_PATCHES, _MOST_TERMS // k)):
        if (smallness := -magnitude(arb(radius * k))) > 300:
            break
        bits, patch = 96 + (d * k).bit_length() + 6 * max(0, smallness), None
        try:
            patch = _fit(d, h, start + radius if start else fmpq(0), radius, guess, length, bits)
            guess, segment = patch.coefficients[0], check_segment(d, h, patch)
        except Rejected:
            segment = None
            if patch and radius * k < fmpq(1, 64) and (witness := _witness(d, h, patch)):
                with suppress(Rejected):
                    segment = check_segment(d, h, patch, witness)
        if segment is None:
            radius, grow = radius / 2, False
            continue
        segments.append(segment)
        start = segment.arc.hi
        if rises_beyond(d, k, start):
            return check_cover(d, h, segments)
        radius, grow = min(radius * fmpq(3, 2) if grow else radius, start), True
    raise Undecided(f"the budget ran out while following the curve of zeros, near t = {float(start):.6g}")


def fold(d: int, h: tuple[Exact, ...], segment: Segment, digits: int) -> Patch:
    """A patch around the fold of a segment that has one, narrow enough to give it to so many digits."""
    wide, accuracy = segment.arc.patch, bits_for(digits)
    radius, bits = wide.radius / 2**accuracy, wide.bits + 2 * accuracy
    with ARB.precision(bits):
        slope = segment.arc.polynomial.derivative()
        bend = slope.derivative()
        x = root(lambda s: (slope(s - 1), bend(s - 1)), arb(0), arb(2), rising=segment.leaves > 0) - 1
        centre, guess = wide.centre + wide.radius * dyadic(x), segment.arc.polynomial(x).mid()
        for _ in range(2 * bits.bit_length()):
            patch = _fit(d, h, centre, radius, guess, 4, bits)
            guess, linear, quadratic = patch.coefficients[:3]
            if abs(linear) < abs(quadratic):
                break
            centre = dyadic(centre - radius * linear / (2 * quadratic))
    return patch
