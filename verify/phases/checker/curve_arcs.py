"""Check that a polynomial follows the curve β(t) of positive zeros, derivatives included.

With t = centre + radius·x, let p(x) be the polynomial. Suppose that on the disc |x| ≤ 5/4 we have |G| ≤ η and
|∂G/∂β| ≥ μ at β = p(x), and |∂²G/∂β²| ≤ M within ε of it, and that η + Mε²/2 < με. By Rouché's theorem G then has just
one zero within ε of p(x). It is simple, so analytic in x. For real x it is real, as its conjugate is a zero too; and it
is β(t), because F ≤ −t at a negative β. Cauchy's estimate bounds the error of each derivative for |x| ≤ 1.

At centre 0, where G vanishes for all β, G/x takes its place. By the maximum principle the bounds on the circle,
divided by 5/4, serve for it, and that factor cancels.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from math import factorial
from operator import mul

from flint import arb, arb_poly, arb_series, ctx, fmpq

from verify.errors import Rejected
from verify.numeric import exact
from verify.numeric.arithmetic import ARB
from verify.numeric.exact import Exact
from verify.phases.checker.zeros_equation import terms_of_g

_DISC = arb(1.25)
Term = tuple[arb, arb, int]  # a, λ and j in a·exp(λx − ν_j y)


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
    with ARB.precision(bits):
        before, ctx.cap = ctx.cap, length
        try:
            yield
        finally:
            ctx.cap = before


class Surface:
    """G(centre + radius·x, beta + y) as a sum of `terms`, divided by the exponential that leads ∂G/∂β."""

    def __init__(self, d: int, h: Sequence[Exact], centre: fmpq, radius: fmpq, beta: arb) -> None:
        k, start, step = len(h) - 1, arb(centre / (d - 1)), arb(radius / (d - 1))
        top = h.index(h[k // 2])  # h is constant from here to k − top
        self.levels = levels = [exact.enclose(value - h[0]) for value in h[: top + 1]]
        place, costs = [min(i, k - i, top) for i in range(k + 1)], [level * beta for level in levels]
        terms = [((start * n - costs[place[i]]).exp() * c, n, place[i]) for c, i, n in terms_of_g(d, k)]
        size, power, lead = max(terms, key=lambda term: abs(term[0] * levels[term[2]]).mid())
        self.terms: list[Term] = [(a, step * (n - power), j) for a, n, j in terms]
        self.tilts = [level - levels[lead] for level in levels]
        self.steepest = max(abs(level).upper() for level in levels)
        self._negligible = abs(size * levels[lead]) / self.steepest * arb((1, 64 - ctx.prec))

    def split(self, sizes: Sequence[arb]) -> tuple[list[Term], arb]:
        """The terms that matter at this precision, given the size of each, and the sum of the others' sizes."""
        kept = [term for term, size in zip(self.terms, sizes, strict=True) if not size < self._negligible]
        return kept, sum((size for size in sizes if size < self._negligible), arb(0))

    def along(self, groups: dict[int, arb_series], y: arb_series) -> tuple[list[arb], list[arb]]:
        """The Taylor coefficients of the sum of `grouped` terms and of its derivative in y, along y(x)."""
        value = slope = arb_series([])
        for j, series in groups.items():
            part = series * (y * -self.tilts[j]).exp()
            value, slope = value + part, slope - part * self.tilts[j]
        return [value[n] for n in range(ctx.cap)], [slope[n] for n in range(ctx.cap)]

    def sizes(self, terms: Sequence[Term], p: Sequence[arb], radius: arb) -> list[arb]:
        """A bound on each term, for y = p(x) − p(0) and |x| ≤ radius."""
        bend, tilts, slope = _size([arb(0), arb(0), *p[2:]], radius), self.tilts, p[1]
        return [abs(a) * (abs(rate - tilts[j] * slope) * radius + abs(tilts[j]) * bend).exp() for a, rate, j in terms]

    def majorants(self, terms: Sequence[Term], p: Sequence[arb], radius: arb) -> tuple[arb, arb, arb]:
        """Bounds there on the sum of the terms and on its first two derivatives in y."""
        sizes, steep = self.sizes(terms, p, radius), [abs(self.tilts[j]) for _, _, j in terms]
        slopes = [*map(mul, sizes, steep)]
        return sum(sizes, arb(0)), sum(slopes, arb(0)), sum(map(mul, slopes, steep), arb(0))


def grouped(terms: Sequence[Term]) -> dict[int, arb_series]:
    """For each j, the sum of its terms at y = 0, as a series in x."""
    groups: dict[int, arb_series] = {}
    for a, rate, j in terms:
        groups[j] = arb_series([0, rate]).exp() * a + groups.get(j, 0)
    return groups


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
            (terms, rest), steepest = surface.split(surface.sizes(surface.terms, p, _DISC)), surface.steepest
            value, slope = surface.along(grouped(terms), arb_series([0, *p[1:]]))
            ratio, outer = _DISC / patch.reach, surface.majorants(terms, p, patch.reach)
            tail = ratio ** len(p) / (1 - ratio)  # of a series bounded by 1 at the reach, by Cauchy's estimate
            eta = _size(value, _DISC) + outer[0] * tail + rest
            mu = 2 * abs(slope[first]) * _DISC**first - _size(slope, _DISC) - outer[1] * tail - rest * steepest
            self.error = (2 * eta / mu).upper()
            bend = (surface.majorants(terms, p, _DISC)[2] + rest * steepest**2) * (steepest * self.error).exp()
            if not (mu > 0 and eta + bend * self.error * self.error / 2 < mu * self.error):
                raise Rejected("a polynomial does not follow the curve closely enough")
        self.model, self.polynomial = (d, h), arb_poly(p)

    def derivative(self, order: int, x: int | None = None) -> arb:
        """Enclose a derivative of β with respect to x: at x = −1, 0 or 1, or over the whole patch."""
        with ARB.precision(self.patch.bits):
            p = self.polynomial
            for _ in range(order):
                p = p.derivative()
            spread = factorial(order) * 4**order * self.error + (_size(p.coeffs()[1:], arb(1)) if x is None else 0)
            return p(arb(x or 0)) + spread * arb(0, 1)
