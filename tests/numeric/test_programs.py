import math

import pytest
from flint import fmpq
from sympy import Derivative, IndexedBase, Sum, Symbol, exp, symbols

from verify import InputError, Model, beta, t
from verify.kernel.terms import FUNCTION, INTEGER, as_term, variable
from verify.language.importer import term
from verify.language.parser import parse
from verify.numeric import programs
from verify.numeric.arithmetic import ARB, FLOATS, MPMATH
from verify.numeric.circuits import TRUE
from verify.numeric.programs import Program
from verify.numeric.unrolling import Unroller
from verify.proofs import Arguments, Elementary, every

x, n, a = variable("x"), variable("n", INTEGER), variable("a", FUNCTION)
i, j, size = symbols("i j n", integer=True)


def value(text, at=0.5, arithmetic=FLOATS):
    program = Program([parse(text, {"n": n})], [x], {n: as_term(3)})
    with arithmetic.precision(64):
        return program.bind(arithmetic, 64)(arithmetic.rational(fmpq(*at.as_integer_ratio())))[0]


def at_3(expression):
    return Unroller({n: as_term(3)})(term(expression))


@pytest.mark.parametrize("arithmetic", [FLOATS, ARB, MPMATH], ids=lambda arithmetic: arithmetic.name)
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sin(x) + cos(pi*x/2)*atan(x)", math.sin(0.5) + math.cos(math.pi / 4) * math.atan(0.5)),
        ("asin(x) + sqrt(x) + x**(1/3)", math.asin(0.5) + 0.5**0.5 + 0.5 ** (1 / 3)),
        ("(-x)**n + floor(-5*x) + ceiling(x)", -0.125 - 3 + 1),
        ("Max(x, 1 - 3*x) + Abs(x - 2)", 2),
        ("Sum(binomial(n, i)*x**i/factorial(i), (i, 0, n))", 1 + 1.5 + 0.375 + 0.125 / 6),
        ("diff(Sum(exp(i*x), (i, 1, n)), x, 2)", sum(m * m * math.exp(m / 2) for m in (1, 2, 3))),
        ("diff(x**x + Abs(1 - x), x)", 0.5**0.5 * (math.log(0.5) + 1) - 1),
    ],
)
def test_every_arithmetic_computes_the_vocabulary(arithmetic, text, expected):
    assert float(value(text, 0.5, arithmetic)) == pytest.approx(expected)


def test_a_formula_is_true_false_or_not_known():
    assert value("x > 0 and not x > 1", 0.5, ARB) is True
    assert value("x < 0 or x == 1", 0.5, ARB) is False
    assert value("sin(x)**2 + cos(x)**2 >= 1", 0.5, ARB) is None


def test_a_double_sum_is_written_out_over_both_indices():
    assert at_3(Sum(Sum(i * j, (i, 1, j)), (j, 1, size))) == 25


def test_entries_with_two_indices_stay_apart():
    family = IndexedBase("a")
    assert len(at_3(Sum(family[i, 1] - family[i, 2], (i, 1, size))).inputs) == 6


def test_the_last_elementary_polynomial_is_the_product():
    fields = variable("ts", FUNCTION)
    run = Program([Elementary(size + 1, Arguments(size + 1))], [*map(fields, range(1, 5))], {n: as_term(3)})
    assert run.bind(FLOATS, 53)(0.1, 0.2, 0.3, 0.4)[0] == pytest.approx(math.e)


def test_a_quantifier_takes_its_range_from_guards_that_depend_on_each_other():
    family = IndexedBase("a")
    rising = term(every([i, j], family[i] < family[j], [i >= 1, i < j, j <= size]))
    run = Program([rising], [a(1), a(2), a(3)], {n: as_term(3)}).bind(FLOATS, 53)
    assert (run(1.0, 2.0, 3.0), run(1.0, 3.0, 2.0)) == ((True,), (False,))


def test_a_quantifier_has_only_the_cases_that_its_guards_allow():
    family = IndexedBase("a")
    band = every([i, j], family[i] < family[j], [i >= 1, i <= 300, j > i, 2 * j <= 2 * i + 3])
    assert len(at_3(band).args) == 300
    assert at_3(every([i, j], family[i] < 0, [i < j, j < i])) is TRUE
    with pytest.raises(InputError, match="more than 20,000 cases"):
        at_3(every([i, j], family[i] < family[j], [i >= 1, i <= 300, j >= 1, j <= 300]))


@pytest.mark.parametrize("most_balls", [40, 10**6])
def test_a_program_gives_at_many_points_what_it_gives_at_each(monkeypatch, most_balls):
    monkeypatch.setattr(programs, "_MOST_BALLS", most_balls)
    run = Program([parse("Abs(x)**3 + pi"), parse("x > 1 or x < -2"), x, as_term(2)], [x]).bind(FLOATS, 53)
    points = [value / 3 for value in range(-9, 10)]
    assert run.at_each([points], len(points)) == list(map(run, points))


@pytest.mark.parametrize("bound", [i, Symbol("y")])
def test_a_quantifier_over_infinitely_many_values_is_refused(bound):
    with pytest.raises(InputError, match="cannot be decided at a point"):
        at_3(every(bound, exp(bound) > Symbol("x"), bound >= 0))


def test_the_kernels_derivative_agrees_with_sympys():
    F = Model(d=3, h=[0, 1, 1, 1, 1, 0]).F
    ours, theirs = Program([Derivative(F, t, 2), F.diff(t, 2)], [beta, t]).bind(FLOATS, 53)(0.7, 0.4)
    assert ours == pytest.approx(theirs) and ours != 0
