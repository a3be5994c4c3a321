from random import Random

import pytest
import sympy
from flint import arb, fmpq

from verify.numeric.arithmetic import ARB, MPMATH
from verify.numeric.programs import Program

both = pytest.mark.parametrize("arithmetic", [ARB, MPMATH], ids=lambda a: a.name)
x, y = sympy.symbols("x y")
FUNCTIONS = [sympy.exp, sympy.log, sympy.tanh, sympy.sqrt, sympy.sin, sympy.cos, sympy.atan, sympy.Abs, sympy.floor]


def random_rational(draw):
    """A long fraction, or one very near 0 or 1."""
    if draw.getrandbits(1):
        size = 10 ** draw.choice((1, 3, 30))
        return fmpq(draw.randint(-size, size), draw.randint(1, 10 ** draw.choice((1, 3, 30))))
    return draw.randint(0, 1) + fmpq(draw.randint(-99, 99), 2 ** draw.randint(0, 200))


def random_expression(draw, depth):
    if not depth:
        return draw.choice([x, x, y, sympy.Rational(1, 3), sympy.Integer(-2)])
    first, second = (random_expression(draw, own) for own in (depth - 1, draw.randrange(depth)))
    match draw.randrange(3):
        case 0:
            return draw.choice(FUNCTIONS)(first, evaluate=False)
        case 1:
            return draw.choice([sympy.Add, sympy.Mul])(first, second, evaluate=False)
    return sympy.Pow(first, draw.choice([-2, -1, 2, 3, y]), evaluate=False)


def bounds(expression, values, arithmetic, bits):
    with arithmetic.precision(bits):
        [ball] = Program([expression], [x, y]).bind(arithmetic, bits)(*map(arithmetic.rational, values))
        return arithmetic.bounds(ball)


@both
@pytest.mark.slow
def test_an_enclosure_contains_the_other_arithmetics_at_far_higher_precision(arithmetic):
    draw, compared = Random(arithmetic.name), 0
    for _ in range(300):
        expression, values = random_expression(draw, draw.randint(1, 3)), (random_rational(draw), random_rational(draw))
        rough = bounds(expression, values, arithmetic, draw.randint(2, 120))
        fine = rough and bounds(expression, values, MPMATH if arithmetic is ARB else ARB, 3000)
        if fine:
            slack, compared = fine[1] - fine[0], compared + 1  # the rough enclosure may be exact
            assert rough[0] - slack <= fine[0] and fine[1] <= rough[1] + slack, (expression, values)
    assert compared > 200


@pytest.mark.parametrize(
    ("function", "argument"),
    [
        ("exp", fmpq(1, 2**68)),
        ("exp", fmpq(-1690)),
        ("exp", fmpq(2517)),
        ("log", 1 + fmpq(1, 2**35)),
        ("log", fmpq(1, 4) + fmpq(1, 2**100)),
    ],
)
def test_mpmath_contains_the_values_that_its_own_intervals_miss(function, argument):
    with MPMATH.precision(200):
        wide_operand = MPMATH.rational(argument)
    with MPMATH.precision(53):
        lo, hi = MPMATH.bounds(getattr(MPMATH, function)(wide_operand))
    with ARB.precision(1000):
        assert arb(lo) < getattr(arb(argument), function)() < arb(hi)


@both
@pytest.mark.parametrize("expression", [1 + (1 / x) ** 2, sympy.exp(-1 / x**2) + 1, y / x + 1, y * sympy.log(x) + 1])
def test_a_pole_never_gets_a_sign(arithmetic, expression):
    with arithmetic.precision(64):
        around_zero = arithmetic.hull(arithmetic.rational(fmpq(-1)), arithmetic.rational(fmpq(1)))
        [value] = Program([expression], [x, y]).bind(arithmetic, 64)(around_zero, arithmetic.rational(fmpq(0)))
        assert arithmetic.sign(value) is None and not arithmetic.is_finite(value)


@both
def test_a_rational_constant_does_not_become_a_float(arithmetic):
    lo, hi = bounds(x * sympy.Rational(1, 3), (fmpq(3), fmpq(0)), arithmetic, 300)
    assert lo <= 1 <= hi and hi - lo < fmpq(1, 2**290)


def test_the_square_of_a_ball_around_zero_is_finite():
    with ARB.precision(64):
        assert Program([x**2], [x]).bind(ARB, 64)(arb(0, 1))[0].is_finite()
