import pytest
import sympy
from flint import arb, fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from verify.numeric.arithmetic import ARB, MPMATH
from verify.numeric.programs import Program

both = pytest.mark.parametrize("arithmetic", [ARB, MPMATH], ids=lambda a: a.name)
x, y = sympy.symbols("x y")
FUNCTIONS = [sympy.exp, sympy.log, sympy.tanh, sympy.sqrt, sympy.sin, sympy.cos, sympy.atan, sympy.Abs, sympy.floor]
rationals = st.one_of(
    st.builds(fmpq, st.integers(-(10**30), 10**30), st.integers(1, 10**30)),
    st.builds(lambda n, e, near: near + fmpq(n, 2**e), st.integers(-99, 99), st.integers(0, 200), st.integers(0, 1)),
)
expressions = st.recursive(
    st.sampled_from([x, y, sympy.Rational(1, 3), sympy.Integer(-2)]),
    lambda inner: st.one_of(
        st.builds(lambda f, a: f(a, evaluate=False), st.sampled_from(FUNCTIONS), inner),
        st.builds(lambda f, a, b: f(a, b, evaluate=False), st.sampled_from([sympy.Add, sympy.Mul]), inner, inner),
        st.builds(lambda a, n: sympy.Pow(a, n, evaluate=False), inner, st.sampled_from([-2, -1, 2, 3, y])),
    ),
    max_leaves=6,
)


def bounds(expression, values, arithmetic, bits):
    with arithmetic.precision(bits):
        [ball] = Program([expression], [x, y]).bind(arithmetic, bits)(*map(arithmetic.rational, values))
        return arithmetic.bounds(ball)


@both
@settings(max_examples=300)
@given(expressions, rationals, rationals, st.integers(2, 120))
def test_an_enclosure_contains_the_other_arithmetics_at_far_higher_precision(arithmetic, expression, a, b, bits):
    rough = bounds(expression, (a, b), arithmetic, bits)
    fine = bounds(expression, (a, b), MPMATH if arithmetic is ARB else ARB, 3000)
    if rough and fine:
        slack = fine[1] - fine[0]  # the rough enclosure may be exact
        assert rough[0] - slack <= fine[0] and fine[1] <= rough[1] + slack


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
