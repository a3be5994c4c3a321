"""Check that a polynomial follows the curve β(t) of positive zeros, derivatives included.

F increases with β (Lemma 16), so for each t > 0 there is one β(t) with F = 0. With t = centre + radius·x, let p(x) be
the polynomial. If on the circle |x| = 5/4 we have |G| ≤ η and |∂G/∂β| ≥ μ at β = p(x), and |∂²G/∂β²| ≤ M within ε of
it, and η + Mε²/2 < με, then by Rouché's theorem β is analytic in the disc and within ε of p. Cauchy's estimate
then bounds the error of each derivative for |x| ≤ 1. At centre 0, where G vanishes for all β, G/x takes its place.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from math import factorial

from flint import arb, arb_poly, arb_series, ctx, fmpq

from verify.checker.zeros_equation import terms_of_g
from verify.errors import Rejected
from verify.numeric import exact
from verify.numeric.exact import Exact

_DISC = arb(1.25)


@dataclass(frozen=True)
class Patch:
    """A proposal: β(centre + radius·x) is about Σ coefficients[n]·xⁿ. Series are bounded on |x| = reach."""

    centre: fmpq
    radius: fmpq
    coefficients: tuple[arb, ...]
    reach: arb
    bits: int


@contextmanager
def series_precision(bits: int, length: int) -> Iterator[None]:
    """Work with so many bits, and with power series of so many terms."""
    before, ctx.cap = ctx.cap, length
    try:
        with ctx.workprec(bits):
            yield
    finally:
        ctx.cap = before


class Surface:
    """G(centre + radius·x, beta + y) as a sum of exponentials, divided by the one that leads ∂G/∂β."""

    def __init__(self, d: int, h: Sequence[Exact], centre: fmpq, radius: fmpq, beta: arb) -> None:
        levels = {value: exact.enclose(value - h[0]) for value in h}
        start, step = arb(centre / (d - 1)), arb(radius / (d - 1))
        terms = [(c * (n * start - levels[h[i]] * beta).exp(), n, h[i]) for c, i, n in terms_of_g(d, len(h) - 1)]
        _, power, lead = max(terms, key=lambda term: abs(term[0] * levels[term[2]]).mid())
        self.steepest = max(abs(level).upper() for level in levels.values())
        self.terms = [(size, (n - power) * step, levels[value] - levels[lead]) for size, n, value in terms]
        """(a, λ, ν) for each term a·exp(λx − νy)."""
        sums = dict.fromkeys(levels, 0)
        for (size, rate, _), (_, _, value) in zip(self.terms, terms, strict=True):
            sums[value] += size * arb_series([0, rate]).exp()
        self.groups = [(sums[value], level, level - levels[lead]) for value, level in levels.items()]
        """For each value of h: the series in x of its terms, h − h_0, and ν."""

    def along(self, y: arb_series) -> tuple[list[arb], list[arb]]:
        """The Taylor coefficients of G and ∂G/∂β along y(x)."""
        parts = [(series * (-tilt * y).exp(), level) for series, level, tilt in self.groups]
        value, slope = sum(part for part, _ in parts), sum(-level * part for part, level in parts)
        return [value[n] for n in range(ctx.cap)], [slope[n] for n in range(ctx.cap)]

    def majorant(self, p: Sequence[arb], radius: arb) -> arb:
        """A bound on the sum of the terms' sizes, for y = p(x) − p(0) and |x| ≤ radius."""
        bend = _size([arb(0), arb(0), *p[2:]], radius)
        return sum(abs(a) * (abs(rate - tilt * p[1]) * radius + abs(tilt) * bend).exp() for a, rate, tilt in self.terms)


def _size(coefficients: Sequence[arb], radius: arb) -> arb:
    return arb_poly([*map(abs, coefficients)])(radius)


class Arc:
    """A checked patch. Raises Rejected unless β is analytic on it, and within `error` of the polynomial."""

    def __init__(self, d: int, h: Sequence[Exact], patch: Patch) -> None:
        self.patch, p, first = patch, [c.mid() for c in patch.coefficients], int(patch.centre == 0)
        self.lo, self.hi = patch.centre - patch.radius * (1 - first), patch.centre + patch.radius
        if not (len(p) > 2 and patch.reach > _DISC and 0 <= self.lo < self.hi):
            raise Rejected("a patch of the curve is malformed")
        with series_precision(patch.bits, len(p)):
            surface = Surface(d, h, patch.centre, patch.radius, p[0])
            value, slope = surface.along(arb_series([0, *p[1:]]))
            ratio, steepest = _DISC / patch.reach, surface.steepest
            tail = surface.majorant(p, patch.reach) * ratio ** len(p) / (1 - ratio)
            eta = _size(value, _DISC) + tail
            mu = 2 * abs(slope[first]) * _DISC**first - _size(slope, _DISC) - steepest * tail
            self.error = (2 * eta / mu).upper()
            bend = steepest * steepest * surface.majorant(p, _DISC) * (steepest * self.error).exp()
            if not (mu > 0 and eta + bend * self.error * self.error / 2 < mu * self.error):
                raise Rejected("a polynomial does not follow the curve closely enough")
        self.polynomial = arb_poly(p)

    def derivative(self, order: int, x: int | None = None) -> arb:
        """Enclose a derivative of β with respect to x: at x = −1, 0 or 1, or over the whole patch."""
        with ctx.workprec(self.patch.bits):
            p = self.polynomial
            for _ in range(order):
                p = p.derivative()
            spread = factorial(order) * 4**order * self.error + (_size(p.coeffs()[1:], arb(1)) if x is None else 0)
            return p(arb(x or 0)) + spread * arb(0, 1)
