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
        k, start, step = len(h) - 1, arb(centre / (d - 1)), arb(radius / (d - 1))
        top = next(i for i in range(k) if h[i] == h[k // 2])  # h is constant from here to k − top
        levels = [exact.enclose(value - h[0]) for value in h[: top + 1]]
        placed = [(c, n, min(i, k - i, top)) for c, i, n in terms_of_g(d, k)]
        terms = [(c * (n * start - levels[j] * beta).exp(), n, j) for c, n, j in placed]
        _, power, lead = max(terms, key=lambda term: abs(term[0] * levels[term[2]]).mid())
        self.steepest = max(abs(level).upper() for level in levels)
        self.terms = [(size, (n - power) * step, levels[j] - levels[lead]) for size, n, j in terms]
        """(a, λ, ν) for each term a·exp(λx − νy)."""
        sums = [arb_series([])] * len(levels)
        for (size, rate, _), (_, _, j) in zip(self.terms, terms, strict=True):
            sums[j] += size * arb_series([0, rate]).exp()
        self.groups = [(series, level, level - levels[lead]) for series, level in zip(sums, levels, strict=True)]
        """For each value of h: the series in x of its terms, h − h_0, and ν."""

    def along(self, y: arb_series) -> tuple[list[arb], list[arb]]:
        """The Taylor coefficients of the sum and of its derivative in y, along y(x)."""
        parts = [(series * (-tilt * y).exp(), tilt) for series, _, tilt in self.groups]
        value = sum((part for part, _ in parts), arb_series([]))
        slope = sum((-tilt * part for part, tilt in parts), arb_series([]))
        return [value[n] for n in range(ctx.cap)], [slope[n] for n in range(ctx.cap)]

    def majorants(self, p: Sequence[arb], radius: arb) -> list[arb]:
        """Bounds on the sum and its first two derivatives in y, for y = p(x) − p(0) and |x| ≤ radius."""
        bend, sums = _size([arb(0), arb(0), *p[2:]], radius), [arb(0)] * 3
        for a, rate, tilt in self.terms:
            steep = abs(tilt)
            size = abs(a) * (abs(rate - tilt * p[1]) * radius + steep * bend).exp()
            sums = [sums[0] + size, sums[1] + size * steep, sums[2] + size * steep * steep]
        return sums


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
            ratio, outer = _DISC / patch.reach, surface.majorants(p, patch.reach)
            tail = ratio ** len(p) / (1 - ratio)  # of a series bounded by 1 at the reach, by Cauchy's estimate
            eta = _size(value, _DISC) + outer[0] * tail
            mu = 2 * abs(slope[first]) * _DISC**first - _size(slope, _DISC) - outer[1] * tail
            self.error = (2 * eta / mu).upper()
            bend = surface.majorants(p, _DISC)[2] * (surface.steepest * self.error).exp()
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
