"""The equation F(β, t) = 0 at one β: its values, and two polynomials that share its signs.

With z = eᵗ, the two sums in F are polynomials P₀(z) and P₁(z) with positive coefficients, and

    Q(z) = P₀ P₁ ∂F/∂t = (d − 1) z (P₁′ P₀ − P₀′ P₁) − P₀ P₁,
    G(u) = P₁ − u P₀, at u = e^{t/(d−1)}, has the sign of F and the same zeros.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, count, repeat, zip_longest
from math import comb
from operator import mul
from typing import Any

from flint import arb_poly, fmpq, fmpq_poly

from verify import limits
from verify.errors import Rejected
from verify.factor_model import symbols
from verify.factor_model.quantities import GENERAL, diagonal_sum
from verify.numeric import exact
from verify.numeric.arithmetic import ARB, Arithmetic, Ball
from verify.numeric.exact import Exact, Logs
from verify.numeric.programs import Program

_F = Program([GENERAL.F], [symbols.d, symbols.t, diagonal_sum(symbols.k - 1, 0), diagonal_sum(symbols.k - 1, 1)])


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


@lru_cache(maxsize=32)
def binomials(n: int) -> tuple[int, ...]:
    """Row n of Pascal's triangle.

    >>> binomials(3)
    (1, 3, 3, 1)
    """
    return tuple(comb(n, i) for i in range(n + 1))


def weights(h: Sequence[Exact], beta: Ball, arithmetic: Arithmetic = ARB) -> list[Ball]:
    """w_i = exp(−β (h_i − h_0)), for a symmetric h. A common factor of the weights does not change F."""
    half = [arithmetic.exp(beta * exact.enclose(h[0] - value, arithmetic)) for value in h[: (len(h) + 1) // 2]]
    return half + half[: len(h) // 2][::-1]


def terms_of_g(d: int, k: int) -> list[tuple[int, int, int]]:
    """The triples (c, i, n) with G(u) = Σ c·w_i·uⁿ.

    >>> terms_of_g(3, 2)
    [(1, 1, 0), (-1, 0, 1), (1, 2, 2), (-1, 1, 3)]
    """
    return [
        term for i, c in enumerate(binomials(k - 1)) for term in ((c, i + 1, (d - 1) * i), (-c, i, (d - 1) * i + 1))
    ]


class Equation:
    """F(β, ·) for every β in a ball. Build and use it inside `arithmetic.precision(bits)`."""

    def __init__(self, d: int, h: Sequence[Exact], beta: Ball, bits: int, arithmetic: Arithmetic = ARB) -> None:
        self.d, self.k, self.arithmetic = d, len(h) - 1, arithmetic
        self.polynomial = arb_poly if arithmetic is ARB else _Polynomial
        self._formula, self._degree = _F.bind(arithmetic, bits), arithmetic.rational(fmpq(d))
        self._counted: dict[str, tuple[int, int, int]] = {}  # a search and its check ask about the same cells
        w, row = weights(h, beta, arithmetic), binomials(len(h) - 2)
        terms, scaled = list(map(mul, row, w)), self.polynomial([0, d - 1])
        self.p0, self.p1 = p0, p1 = self.polynomial(terms), self.polynomial(terms[::-1])  # by the symmetry of h
        self.q = (scaled * p1.derivative() - p1) * p0 - scaled * p0.derivative() * p1

    def value(self, t: Ball) -> Ball:
        """F(β, t)."""
        z = self.arithmetic.exp(t)
        return self._formula(self._degree, t, self.p0(z), self.p1(z))[0]

    def at(self, t: fmpq) -> Ball:
        """F(β, t) at a rational t."""
        return self.value(self.arithmetic.rational(t))

    def critical_points(self, a: fmpq, b: fmpq | None, known: int = 0) -> tuple[int, int, int]:
        """Descartes' bound on the zeros of ∂F/∂t between a and b (None is ∞), and its signs just inside both ends.

        `known` is the order to which ∂F/∂t is known to vanish at a.
        """
        if (cell := f"{a} {b} {known}") not in self._counted:
            self._counted[cell] = self._descartes(a, b, known)
        return self._counted[cell]

    def _descartes(self, a: fmpq, b: fmpq | None, known: int) -> tuple[int, int, int]:
        arithmetic, polynomial = self.arithmetic, self.polynomial
        left = arithmetic.exp(arithmetic.rational(a))
        width = left if b is None else arithmetic.exp(arithmetic.rational(b)) - left
        coefficients = self.q(polynomial([left, width])).coeffs()[known:]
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
    """G with exact coefficients, which exist if the weights are rational. It tells multiple zeros."""

    def __init__(self, d: int, h: Sequence[Exact], beta: Exact) -> None:
        w: list[fmpq] = []
        size = 0
        for value in h:
            gap = h[0] - value
            weight = None if isinstance(gap, Logs) and isinstance(beta, Logs) else exact.rational_exp(gap * beta)
            if weight is None or (size := size + weight.height_bits()) > limits.MAX_EXACT_BITS:
                raise Rejected("the weights are not rational numbers of a size that can be written out")
            w.append(weight)
        self._terms = [(c * w[i], n) for c, i, n in terms_of_g(d, len(h) - 1)]
        self._size = max(n for _, n in self._terms) * max(64, size // len(h))

    @cached_property
    def order_at_origin(self) -> int:
        """The multiplicity of the zero t = 0: the first derivative of G(eˣ) that does not vanish there."""
        return next(j for j in count(1, 2) if sum(c * n**j for c, n in self._terms))

    @cached_property
    def factors(self) -> dict[int, fmpq_poly]:
        """For each multiplicity, the polynomial whose simple zeros are the zeros of G of that multiplicity."""
        if self._size > limits.MAX_EXACT_BITS:
            raise Rejected("G is too large to factor")
        coefficients = [fmpq(0)] * (1 + max(n for _, n in self._terms))
        for c, n in self._terms:
            coefficients[n] += c
        factors: dict[int, fmpq_poly] = {}
        for factor, multiplicity in fmpq_poly(coefficients).factor_squarefree()[1]:
            factors[multiplicity] = factors.get(multiplicity, 1) * factor
        return factors
