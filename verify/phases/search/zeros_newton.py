"""Newton's method inside a bracket, on the midpoints of balls. It only proposes."""

from collections.abc import Callable

from flint import arb, arb_poly, ctx, fmpq

from verify.phases.checker.zeros_equation import Equation

_ZERO, _THREE = arb(0), arb(3)  # converting an int costs as much as the operation


def dyadic(x: arb) -> fmpq:
    """The midpoint of a ball, as a rational.

    >>> dyadic(arb(0.75))
    3/4
    """
    return x.mid().fmpq()


def magnitude(x: arb) -> int:
    """About log₂|x|, and 0 for 0.

    >>> magnitude(arb(1000))
    10
    """
    mantissa, exponent = x.mid().man_exp()
    return int(mantissa.bit_length() + exponent)


def _between(lo: arb, hi: arb) -> arb:
    """A point that halves the bracket, or its exponents if the ends are of different sizes."""
    if lo < _ZERO:
        return _ZERO if hi > _ZERO else -_between(-hi, -lo)
    if hi < 4 * lo:
        return ((lo + hi) / 2).mid()
    return ((lo * hi).sqrt() if lo > 0 else hi * hi / (1 + 2 * hi) if hi < 1 else hi.sqrt() / 2).mid()


def with_slope(equation: Equation) -> Callable[[arb], tuple[arb, arb]]:
    """F and ∂F/∂t as a function of t, with one logarithm fewer than the checker takes.

    >>> from verify.phases.checker.exact_model import ExactModel
    >>> [round(float(x), 3) for x in with_slope(Equation(ExactModel(3, [fmpq(0)] * 3), arb(1), 53))(arb(2))]
    [-2.0, -1.0]
    """
    p0, p1, q, others, field = equation.p0, equation.p1, equation.q, arb(equation.d - 1), equation.field

    def function(t: arb) -> tuple[arb, arb]:
        below, above = p0(z := t.exp()), p1(z)
        return others * (above / below).log() + field - t, q(z) / (below * above)

    return function


def slope_sign(equation: Equation) -> Callable[[arb], tuple[arb, arb]]:
    """A function of t with the sign of ∂F/∂t, and its derivative, for finding where F turns.

    It is the logarithm of the ratio of Q's positive terms to its negative ones. Unlike Q, that is nearly linear in t.
    """
    coefficients = equation.q.coeffs()
    positive = arb_poly([c if c > _ZERO else _ZERO for c in coefficients])
    negative = -arb_poly([c if c < _ZERO else _ZERO for c in coefficients])
    positive_slope, negative_slope = positive.derivative(), negative.derivative()

    def function(t: arb) -> tuple[arb, arb]:
        above, below = positive(z := t.exp()), negative(z)
        return (above / below).log(), z * (positive_slope(z) / above - negative_slope(z) / below)

    return function


def root(
    function: Callable[[arb], tuple[arb, arb]], lo: arb, hi: arb, rising: bool, start: arb | None = None, bits: int = 0
) -> arb:
    """The zero of a function that changes sign once in lo < x < hi, to so many bits or to the working precision.

    The function returns its value and its derivative.

    >>> print(root(lambda x: (x * x - 2, 2 * x), arb(0), arb(9), rising=True).str(10, radius=False))
    1.414213562
    """
    x = start.mid() if start is not None and lo <= start.mid() <= hi else _between(lo, hi)
    tolerance, before, last, newton = arb((1, -(bits or ctx.prec))), hi - lo, hi - lo, _ZERO
    for _ in range(2 * ctx.prec):
        value, slope = function(x)
        if not ((positive := value > _ZERO) or value < _ZERO):
            break
        lo, hi = (lo, x) if positive == rising else (x, hi)
        step = (value / slope).mid()
        proposal, size = (x - step).mid(), abs(step)
        if proposal == x or size * size * size < tolerance * abs(x) * newton * newton:  # the next step, if quadratic
            return proposal
        if lo < proposal < hi and size * _THREE < before:
            newton = size
        else:
            proposal, newton = _between(lo, hi), _ZERO
            size = abs(proposal - x)
            if not lo < proposal < hi:
                break
        before, last, x = last, size, proposal
    return x
