"""The equation F = B + (d − 1) m(t) − t = 0 at one β and field B: its values, and two polynomials with its signs.

With z = eᵗ, the two sums in m are polynomials P₀(z) and P₁(z) with no negative coefficient, and

    Q(z) = P₀ P₁ ∂F/∂t = (d − 1) z (P₁′ P₀ − P₀′ P₁) − P₀ P₁,
    G(u) = P₁ − u P₀, at u = e^{(t − B)/(d−1)}, has the sign of F and the same zeros.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, count, dropwhile, repeat, zip_longest
from operator import mul
from typing import Any

from flint import arb_poly, fmpq, fmpq_poly

from verify import limits
from verify.errors import InputError, Rejected
from verify.factor_model import symbols
from verify.factor_model.quantities import GENERAL, diagonal_sum
from verify.numeric import exact
from verify.numeric.arithmetic import ARB, Arithmetic, Ball
from verify.numeric.exact import Exact
from verify.numeric.programs import Program
from verify.phases.checker.exact_model import ExactModel, binomials

_SUMS = diagonal_sum(symbols.k - 1, 0), diagonal_sum(symbols.k - 1, 1)
_F = Program([GENERAL.F_in_field], [symbols.d, symbols.field, symbols.t, *_SUMS])
NO_FIELD = fmpq(0)


class _Polynomial:
    """What we use of Arb's polynomials, for any other arithmetic."""

    def __init__(self, coefficients: Sequence[Ball]) -> None:
        self._coefficients = list(coefficients)

    def coeffs(self) -> list[Ball]:
        return self._coefficients

    def derivative(self) -> "_Polynomial":
        return _Polynomial([i * c for i, c in enumerate(self.coeffs())][1:])

    def __sub__(self, other: "_Polynomial") -> "_Polynomial":
        return _Polynomial([a - b for a, b in zip_longest(self.coeffs(), other.coeffs(), fillvalue=0)])

    def __mul__(self, other: "_Polynomial") -> "_Polynomial":
        product: list[Ball] = [0] * (len(self.coeffs()) + len(other.coeffs()) - 1)
        for i, a in enumerate(self.coeffs()):
            for j, b in enumerate(other.coeffs()):
                product[i + j] += a * b
        return _Polynomial(product)

    def _at_line(self, start: Ball, slope: Ball) -> "_Polynomial":
        """p(start + slope·x), by repeated synthetic division."""
        shifted = self.coeffs().copy()
        for low in range(len(shifted) - 1):
            for i in range(len(shifted) - 2, low - 1, -1):
                shifted[i] += start * shifted[i + 1]
        return _Polynomial(list(map(mul, shifted, accumulate(repeat(slope), mul, initial=1))))

    def __call__(self, x: Any) -> Any:
        if isinstance(x, _Polynomial):
            return self._at_line(*x.coeffs())
        *lower, value = self.coeffs()
        for coefficient in reversed(lower):
            value = value * x + coefficient
        return value


def _polynomials(d: int, w: Sequence[Any], polynomial: Any, is_symmetric: bool = False) -> tuple[Any, Any, Any]:
    """P₀, P₁ and Q, from the weights, in the given type of polynomial."""
    row, scaled = binomials(len(w) - 2), polynomial([0, d - 1])
    terms = list(map(mul, row, w))
    p0, p1 = polynomial(terms), polynomial(terms[::-1] if is_symmetric else list(map(mul, row, w[1:])))
    return p0, p1, (scaled * p1.derivative() - p1) * p0 - scaled * p0.derivative() * p1


def _q_term_by_term(p0: arb_poly, p1: arb_poly) -> arb_poly:
    """Q for d = 2. Some of its terms then cancel, and without concavity they can be by far the largest."""
    below, q = p0.coeffs(), arb_poly([])
    for i, above in enumerate(p1.coeffs()):
        q += (arb_poly([(i - j - 1) * c for j, c in enumerate(below)]) * above).left_shift(i)
    return q


def terms_of_g(d: int, k: int) -> list[tuple[int, int, int]]:
    """The triples (c, i, n) with G(u) = Σ c·w_i·uⁿ when there is no field.

    >>> terms_of_g(3, 2)
    [(1, 1, 0), (-1, 0, 1), (1, 2, 2), (-1, 1, 3)]
    """
    return [
        term for i, c in enumerate(binomials(k - 1)) for term in ((c, i + 1, (d - 1) * i), (-c, i, (d - 1) * i + 1))
    ]


class Equation:
    """F for every β in a ball, in one field. Build and use it inside `arithmetic.precision(bits)`.

    It `is_odd` if h is symmetric and there is no field. `end_signs` are those of F near −∞ and near +∞.
    """

    def __init__(
        self, model: ExactModel, beta: Ball, bits: int, arithmetic: Arithmetic = ARB, field: Exact = NO_FIELD
    ) -> None:
        self.model, self.d, self.k, self.arithmetic = model, model.d, model.k, arithmetic
        self.polynomial = arb_poly if arithmetic is ARB else _Polynomial
        self.field, self.is_odd = exact.enclose(field, arithmetic), model.is_symmetric and not exact.sign(field)
        self._formula, self._degree = _F.bind(arithmetic, bits), arithmetic.rational(fmpq(model.d))
        self._counted: dict[str, tuple[int, int, int]] = {}  # a search and its check ask about the same cells
        if model.is_soft:
            w = model.weights(beta, arithmetic)
            self.p0, self.p1, self.q = _polynomials(model.d, w, self.polynomial, model.is_symmetric)
            if model.d == 2 and not model.is_concave:
                self.q = _q_term_by_term(self.p0, self.p1)
            self.end_signs = 1, -1  # m is bounded
        else:  # coefficients of Q may cancel, which only exact arithmetic can show
            rational = RationalEquation(model, fmpq(1), field)
            self.p0, self.p1, self.q = (self.enclosed(polynomial) for polynomial in rational.polynomials)
            self.end_signs = rational.sign_at_infinity(-1), rational.sign_at_infinity(1)

    def enclosed(self, polynomial: fmpq_poly) -> Any:
        """An exact polynomial in this equation's arithmetic."""
        return self.polynomial([*map(self.arithmetic.rational, polynomial.coeffs())])

    @property
    def steepest_fall(self) -> int:
        """A bound on −∂F/∂t. verify.phases.checker.zeros gives the reasons."""
        return 1 if self.model.is_concave else 1 + (self.d - 1) * (self.k - 1)

    def value(self, t: Ball) -> Ball:
        """F at t."""
        z = self.arithmetic.exp(t)
        return self._formula(self._degree, self.field, t, self.p0(z), self.p1(z))[0]

    def at(self, t: fmpq) -> Ball:
        """F at a rational t."""
        return self.value(self.arithmetic.rational(t))

    def slope(self, t: Ball) -> Ball:
        """∂F/∂t."""
        z = self.arithmetic.exp(t)
        return self.q(z) * self.arithmetic.inverse(self.p0(z) * self.p1(z))

    def critical_points(self, a: fmpq | None, b: fmpq | None, known: int = 0) -> tuple[int, int, int]:
        """Descartes' bound on the zeros of ∂F/∂t between a and b, and its signs just inside both ends.

        None is an infinite end. `known` is the order to which ∂F/∂t is known to vanish at a.
        """
        if self.d == self.k == 2 and self.model.is_soft:  # ∂m/∂t is a difference of two means in (0, 1)
            return 0, -1, -1
        if not self.model.is_soft and not self.q.coeffs():  # F is a constant, and not 0
            return 0, 0, 0
        if (cell := f"{a} {b} {known}") not in self._counted:
            self._counted[cell] = self._descartes(a, b, known)
        return self._counted[cell]

    def _descartes(self, a: fmpq | None, b: fmpq | None, known: int) -> tuple[int, int, int]:
        arithmetic, polynomial = self.arithmetic, self.polynomial
        right = None if b is None else arithmetic.exp(arithmetic.rational(b))
        if a is None:
            scaled = self.q if right is None else self.q(polynomial([0, right]))
            coefficients = list(dropwhile(lambda c: arithmetic.sign(c) == 0, scaled.coeffs()))
        else:
            left = arithmetic.exp(arithmetic.rational(a))
            coefficients = self.q(polynomial([left, left if right is None else right - left])).coeffs()[known:]
        first = last = arithmetic.sign(coefficients[0])
        if first and b is not None:
            coefficients = polynomial(coefficients[::-1])(polynomial([1, 1])).coeffs()[::-1]
        if not first or not last or not arithmetic.sign(coefficients[-1]):
            raise Rejected("the sign of ∂F/∂t at a cut is not certain")
        changes = 0
        for sign in map(arithmetic.sign, coefficients):
            if sign is None or sign == -last:  # an uncertain sign counts as a change, which is the worst case
                changes, last = changes + 1, -last
        return changes, first, last


class RationalEquation:
    """The polynomials with exact coefficients, which exist if the weights are rational. They tell multiple zeros."""

    def __init__(self, model: ExactModel, beta: Exact, field: Exact = NO_FIELD) -> None:
        self._d, self._k, self._field, self._weights = model.d, model.k, field, model.rational_weights(beta)

    @cached_property
    def polynomials(self) -> tuple[fmpq_poly, fmpq_poly, fmpq_poly]:
        """P₀, P₁ and Q."""
        return _polynomials(self._d, self._weights, fmpq_poly)

    def sign_at_infinity(self, side: int) -> int:
        """The sign of F near −∞ (side −1) or near +∞ (side 1), from the lowest or the highest terms."""
        p0, p1, q = ([(n, c) for n, c in enumerate(p.coeffs()) if c] for p in self.polynomials)
        leading = 0 if side < 0 else -1
        (power_0, coefficient_0), (power_1, coefficient_1) = p0[leading], p1[leading]
        if growth := (self._d - 1) * (power_1 - power_0) - 1:
            return side if growth > 0 else -side
        if limit := exact.sign(self._field + exact.log(coefficient_1 / coefficient_0)):  # here d = 2
            return limit
        if not q:
            raise InputError("with these weights and this field F is 0 everywhere, so every t is a fixed point")
        return -side if q[leading][1] > 0 else side  # F tends to 0, from the side that its slope shows

    @cached_property
    def vanishes_at_origin(self) -> bool:
        """Whether F is 0 at t = 0."""
        row = binomials(self._k - 1)
        ratio = sum(map(mul, row, self._weights[1:])) / sum(map(mul, row, self._weights))
        return exact.sign(self._field + exact.log(ratio) * (self._d - 1)) == 0

    @cached_property
    def order_at_origin(self) -> int:
        """For an odd F, the multiplicity of the zero t = 0: the first derivative of G(eˣ) that is not 0 there."""
        terms = [(c * self._weights[i], n) for c, i, n in terms_of_g(self._d, self._k)]
        return next(j for j in count(1, 2) if sum(c * n**j for c, n in terms))

    @cached_property
    def factors(self) -> dict[int, fmpq_poly]:
        """For each multiplicity, the polynomial whose simple zeros are the zeros of G of that multiplicity."""
        if (activity := exact.rational_exp(self._field)) is None:
            raise Rejected("the exponential of the field is not rational")
        degree, w = (self._d - 1) * (self._k - 1) + 1, self._weights
        size = sum(weight.height_bits() for weight in w) // len(w) + (activity.height_bits() - 1) * self._k
        if degree * max(64, size) > limits.MAX_EXACT_BITS:
            raise Rejected("G is too large to factor")
        coefficients = [fmpq(0)] * (degree + 1)
        for position, (c, i, n) in enumerate(terms_of_g(self._d, self._k)):  # two terms for each power of z
            coefficients[n] += c * w[i] * activity ** (position // 2)
        factors: dict[int, fmpq_poly] = {}
        for factor, multiplicity in fmpq_poly(coefficients).factor_squarefree()[1]:
            factors[multiplicity] = factors.get(multiplicity, 1) * factor
        return factors
