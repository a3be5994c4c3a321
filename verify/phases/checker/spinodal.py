"""The polynomial R(β, x) whose positive zeros are the spinodal, and two tests for its double zeros on a box.

∂F/∂t does not depend on the field. It has the sign of Q(z), which is a sum of exp(−βE) times polynomials with whole
coefficients. In general R is Q and x is z = eᵗ. If h is symmetric, R is Q/z^{k−1} and x is z + 1/z − 2: a tricritical
point is then an ordinary double zero, at x = 0.

- *Exclusion.* Between β₁ and β₂ a coefficient of R is a mean of its two end values, less at most (β₂ − β₁)²/8 times a
  value of its second derivative. So R is a mean of two polynomials with ball coefficients. If all their Bernstein
  coefficients on a cell have one sign, R has no zero in the box. If the same holds for a combination of R and ∂R/∂x,
  R has no double zero there.
- *Krawczyk's test.* Let f = (R, ∂R/∂x), with Jacobian J, and let c be the centre of a box X. For any matrix Y, each
  zero of f in X lies in K = c − Y f(c) + (I − Y J(X))(X − c). If K is in the interior of X, there is exactly one.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import reduce
from itertools import product

from flint import arb, arb_mat, arb_poly, fmpq, fmpq_poly, fmpz_poly

from verify.numeric import exact
from verify.numeric.exact import Exact
from verify.phases.checker.exact_model import ExactModel, binomials

_MOST_DEGREE = 50_000  # of a polynomial in exp(−β·unit) that is written out
_SHIFT = arb_poly([1, 1])
Box = tuple[arb, arb]  # β and x


def _in_symmetric_variable(q: Sequence[int], powers: Sequence[fmpz_poly]) -> fmpz_poly:
    """A palindromic polynomial over its middle power of z, given zʲ + z⁻ʲ as polynomials in x."""
    middle = len(q) // 2
    return sum((c * power for c, power in zip(q[middle + 1 :], powers[1:], strict=True) if c), fmpz_poly([q[middle]]))


def terms_of_r(model: ExactModel) -> dict[Exact, fmpz_poly]:
    """For each energy E, the polynomial in x that multiplies exp(−βE) in R.

    >>> terms_of_r(ExactModel(3, [fmpq(0), fmpq(1), fmpq(0)]))
    {1: (-1)*x + (-2), 2: (-3), 0: 1}
    """
    k, row = model.k, binomials(model.k - 1)
    h = [model.finite[min(i, k - i)] for i in range(k + 1)] if model.is_symmetric else model.finite
    terms: dict[Exact, list[int]] = defaultdict(lambda: [0] * (2 * k - 1))
    for i, j in product(range(k), repeat=2):
        terms[h[i + 1] + h[j]][i + j] += row[i] * row[j] * ((model.d - 1) * (i - j) - 1)
    if not model.is_symmetric:
        return {energy: fmpz_poly(q) for energy, q in terms.items() if any(q)}
    powers = [fmpz_poly([2]), fmpz_poly([2, 1])]
    while len(powers) < k:
        powers.append(powers[1] * powers[-1] - powers[-2])
    return {energy: _in_symmetric_variable(q, powers) for energy, q in terms.items() if any(q)}


def sign_on(polynomial: arb_poly, a: fmpq, b: fmpq | None) -> int:
    """The sign that all Bernstein coefficients on the closed cell share, or 0. An end None is ∞."""
    start = arb(a)
    if not polynomial(start) * (polynomial[polynomial.degree()] if b is None else polynomial(arb(b))) > 0:
        return 0  # the first and the last coefficient already differ
    coefficients = polynomial(arb_poly([start, 1 if b is None else b - a])).coeffs()
    if b is not None:
        coefficients = arb_poly(coefficients[::-1])(_SHIFT).coeffs()
    zero = arb(0)
    return 1 if all(c > zero for c in coefficients) else -1 if all(c < zero for c in coefficients) else 0


class Spinodal:
    """R for one soft model. Build and use it at one working precision.

    x + `offset` is about e^|t|, the scale on which R changes. `steepest` bounds the energies E.
    """

    def __init__(self, model: ExactModel, terms: dict[Exact, fmpz_poly]) -> None:
        self.degree = max(polynomial.degree() for polynomial in terms.values())
        self.offset = 2 if model.is_symmetric else 0
        self._rates = [-exact.enclose(energy) for energy in terms]
        self._table = arb_mat([[polynomial[n] for n in range(self.degree + 1)] for polynomial in terms.values()])
        self._known: dict[fmpq, arb_poly] = {}
        self.steepest = max(abs(rate).upper() for rate in self._rates)

    def at(self, beta: arb, order: int = 0) -> arb_poly:
        """R, or its derivative of this order in β, for every β in the ball."""
        factors = [(rate * beta).exp() for rate in self._rates]
        for _ in range(order):
            factors = [factor * rate for factor, rate in zip(factors, self._rates, strict=True)]
        return arb_poly((arb_mat([factors]) * self._table).entries())

    def exactly_at(self, beta: fmpq) -> arb_poly:
        """R at a rational β. Neighbouring boxes share their ends, so it is remembered."""
        if beta not in self._known:
            self._known[beta] = self.at(arb(beta))
        return self._known[beta]

    def hull(self, lo: fmpq, hi: fmpq) -> tuple[arb_poly, arb_poly]:
        """Two polynomials of which R is a mean, at each β from lo to hi."""
        share = arb((hi - lo) ** 2 / 8).union(arb(0))
        bend = self.at(arb(lo).union(arb(hi)), 2) * share
        return self.exactly_at(lo) - bend, self.exactly_at(hi) - bend

    def excludes(self, polynomials: Sequence[arb_poly], a: fmpq, b: fmpq | None) -> bool:
        """Whether no mean of the polynomials has a double zero in the closed cell."""
        if _share_a_sign(polynomials, a, b):
            return True
        if b is None:
            return False
        middle = arb((a + self.offset or b / 4) * (b + self.offset)).sqrt()
        size = arb_poly([abs(c).mid() for c in polynomials[0].coeffs()])
        growth = (middle * size.derivative()(middle) / size(middle)).mid()  # any number would do
        scale = arb_poly([self.offset, 1])
        return _share_a_sign([scale * p.derivative() - p * growth for p in polynomials], a, b)

    def _system(self, beta: arb, x: arb) -> tuple[arb_mat, arb_mat]:
        """f and its Jacobian."""
        r, r_beta = self.at(beta), self.at(beta, 1)
        r_x = r.derivative()
        jacobian = [[r_beta(x), r_x(x)], [r_beta.derivative()(x), r_x.derivative()(x)]]
        return arb_mat([[r(x)], [r_x(x)]]), arb_mat(jacobian)

    def krawczyk(self, box: Box) -> Box:
        """The box K, which holds every double zero in the given one. From a single point it is a Newton step."""
        centre = [side.mid() for side in box]
        value, jacobian = self._system(*centre)
        a, b, c, d = jacobian.entries()
        inverse = (arb_mat([[d, -b], [-c, a]]) * (1 / (a * d - b * c))).mid()
        moved = arb_mat(2, 1, centre) - inverse * value
        if not all(side.is_exact() for side in box):
            offsets = arb_mat(2, 1, [side - middle for side, middle in zip(box, centre, strict=True)])
            moved += (arb_mat([[1, 0], [0, 1]]) - inverse * self._system(*box)[1]) * offsets
        return moved[0, 0], moved[1, 0]

    def isolates(self, box: Box) -> bool:
        """Whether Krawczyk's test shows exactly one double zero in the box."""
        image = self.krawczyk(box)
        return all(new.is_finite() and old.contains_interior(new) for old, new in zip(box, image, strict=True))


def _share_a_sign(polynomials: Sequence[arb_poly], a: fmpq, b: fmpq | None) -> bool:
    sign = sign_on(polynomials[0], a, b)
    return sign != 0 and all(sign_on(other, a, b) == sign for other in polynomials[1:])


def is_tricritical(terms: dict[Exact, fmpz_poly], beta: arb) -> bool:
    """Whether exact algebra shows R = ∂R/∂x = 0 at x = 0 and some β in the ball.

    If the energies are whole multiples of one unit, both are polynomials in exp(−β·unit). We look for a change of sign
    of the squarefree part of their greatest common divisor.
    """
    reference = next(energy for energy in terms if exact.sign(energy))
    ratios = [ratio for energy in terms if (ratio := exact.ratio(energy, reference)) is not None]
    if len(ratios) < len(terms):
        return False
    unit = reduce(fmpq.gcd, ratios)
    powers = [int((ratio / unit).p) for ratio in ratios]
    if max(powers) - (least := min(powers)) > _MOST_DEGREE:
        return False
    value, slope = fmpq_poly([]), fmpq_poly([])
    for polynomial, power in zip(terms.values(), powers, strict=True):
        monomial = fmpq_poly([1]).left_shift(power - least)
        value, slope = value + polynomial[0] * monomial, slope + polynomial[1] * monomial
    common = math.prod((factor for factor, _ in value.gcd(slope).factor_squarefree()[1]), start=fmpq_poly([1]))
    ends = beta.mid() - beta.rad(), beta.mid() + beta.rad()
    at_ends = [arb_poly(common)((-end * exact.enclose(reference * unit)).exp()) for end in ends]
    return bool(at_ends[0] * at_ends[1] < 0)
