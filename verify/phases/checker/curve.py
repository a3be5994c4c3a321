"""Check where the curve β(t) of positive zeros rises and where it turns, for all t > 0.

Let n = k − 1, and fix t > 0. F is −t at β = 0, tends to ((d − 1) n − 1) t > 0 as β grows, never falls (Lemma 16) and is
analytic. So it vanishes at just one β(t), and is negative below it. The same holds for F/t at t = 0, where it gives
β_c. As m ≤ β (h_1 − h_0), β(t) tends to ∞.

Arcs cover 0 ≤ t ≤ T. On each, β is analytic and one of its derivatives has one sign, which bounds the zeros of β′.

Beyond T the curve rises, whatever h is. On it u P₀ = P₁ ≥ w_0 zⁿ and P₀ ≤ w_0 + w_1 (1 + z)ⁿ, which bounds w_0/w_1.
And ∂m/∂t is at most the mean of n − i under the terms of P₀, where P₀ ≥ w_1 zⁿ and w_i ≤ w_1 for 0 < i < k. Together,
∂m/∂t ≤ n (1 + 1/z)ⁿ (1/z + 1/(zⁿ/u − 1)). That falls as t grows. Once it is below 1/(d − 1), ∂F/∂t < 0 on the curve,
so t is a differentiable increasing function of β there.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from flint import arb, fmpq

from verify.errors import Rejected
from verify.numeric import exact
from verify.numeric.arithmetic import ARB
from verify.numeric.enclosure import Enclosure
from verify.numeric.exact import Exact
from verify.phases.checker.curve_arcs import Arc, Patch
from verify.phases.checker.zeros import check_all_zeros

Witness = tuple[Exact, object]
"""For the model `rescaled(h)`: a β at which F has a zero of high multiplicity, and a certificate of its zeros there."""


@dataclass(frozen=True)
class Segment:
    """A checked arc, with the signs of β′ just inside its ends. It is `flat` if β′ touches 0 at a t > 0 inside."""

    arc: Arc
    enters: int
    leaves: int
    flat: bool = False


@dataclass(frozen=True)
class Point:
    """A point of the curve."""

    beta: Enclosure
    t: Enclosure


def has_curve(d: int, h: Sequence[Exact]) -> bool:
    """Whether F has a positive zero at some β. Otherwise h is constant or d = k = 2, and β_c = ∞.

    >>> has_curve(2, [fmpq(0), fmpq(1), fmpq(0)])
    False
    """
    return exact.sign(h[1] - h[0]) > 0 and (d, len(h) - 1) != (2, 2)


def rescaled(h: tuple[Exact, ...]) -> tuple[Exact, ...]:
    """(h − h_0)/(h_1 − h_0) if that is plainly rational, and else h. Both have the same curve, but for the unit of β.

    >>> rescaled((fmpq(0), exact.log(2), exact.log(2) * fmpq(3, 2), exact.log(2), fmpq(0)))
    (0, 1, 3/2, 1, 0)
    """
    ratios = tuple(ratio for value in h if (ratio := exact.ratio(value - h[0], h[1] - h[0])) is not None)
    return ratios if len(ratios) == len(h) else h


def rises_beyond(d: int, k: int, t: fmpq) -> bool:
    """Whether the bound above shows that every model's curve rises from t on.

    >>> rises_beyond(3, 5, fmpq(1)), rises_beyond(3, 5, fmpq(3))
    (False, True)
    """
    n = k - 1
    with ARB.precision(64):
        small, large = arb(-t).exp(), arb(t * (n - fmpq(1, d - 1))).expm1()
        return bool(large > 0 and (d - 1) * n * (1 + small) ** n * (small + 1 / large) < 1)


def _sign(value: arb) -> int:
    if sign := ARB.sign(value):
        return sign
    raise Rejected("the sign of a derivative of β(t) is not certain")


def check_segment(d: int, h: tuple[Exact, ...], patch: Patch, witness: Witness | None = None) -> Segment:
    """The signs of β′ on a patch.

    Where F has a zero of multiplicity m at t > 0, β′ has one of multiplicity m − 1; at t = 0, where β is even, m − 2.
    If the next derivative has one sign on the arc, β′ has no other zero there.
    """
    arc, zeros = Arc(d, h, patch), check_all_zeros(d, rescaled(h), *witness) if witness else ()
    if patch.centre == 0:
        sign = _sign(arc.derivative(max(2, zeros[0].multiplicity - 1) if zeros else 2))
        return Segment(arc, sign, sign)
    for zero in zeros:
        if zero.multiplicity > 1 and zero.multiplicity % 2 and arc.lo < zero.t.lo and zero.t.hi < arc.hi:
            sign = _sign(arc.derivative(zero.multiplicity))
            return Segment(arc, sign, sign, flat=True)
    if not ARB.sign(arc.derivative(1)):
        _sign(arc.derivative(2))
    return Segment(arc, _sign(arc.derivative(1, -1)), _sign(arc.derivative(1, 1)))


def check_cover(d: int, h: tuple[Exact, ...], segments: Sequence[Segment]) -> list[Segment]:
    """The segments, after checking that they are this model's, and reach from 0 to where the curve only rises."""
    arcs = [segment.arc for segment in segments]
    joined = all(a.arc.hi == b.arc.lo and a.leaves == b.enters for a, b in pairwise(segments))
    reach = arcs and arcs[0].patch.centre == 0 and rises_beyond(d, len(h) - 1, arcs[-1].hi)
    if not (joined and reach and all(arc.model == (d, h) for arc in arcs)):
        raise Rejected("the arcs do not cover the curve")
    return list(segments)


def check_onset(d: int, h: tuple[Exact, ...], patch: Patch, digits: int) -> Enclosure:
    """β_c = β(0), from a patch centred there."""
    if patch.centre:
        raise Rejected("β_c needs a patch centred at t = 0")
    with ARB.precision(patch.bits):
        return Enclosure.of(Arc(d, h, patch).derivative(0, 0), digits)


def check_fold(d: int, h: tuple[Exact, ...], segment: Segment, patch: Patch, digits: int) -> Point:
    """The fold of a segment, from a narrow patch inside it across which β′ changes sign."""
    arc = Arc(d, h, patch)
    turns = _sign(arc.derivative(1, -1)) != _sign(arc.derivative(1, 1))
    if not (turns and patch.centre and segment.arc.lo <= arc.lo and arc.hi <= segment.arc.hi):
        raise Rejected("a narrow patch misses its fold")
    with ARB.precision(patch.bits):
        return Point(Enclosure.of(arc.derivative(0), digits), Enclosure(arc.lo, arc.hi, digits))
