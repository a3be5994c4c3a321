import operator
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from flint import arb, fmpq
from hypothesis import given
from hypothesis import strategies as st

from verify import Enclosure, Undecided
from verify.numeric.arithmetic import ARB

with ARB.precision(140):
    PI, ONE = Enclosure.of(arb.pi()), Enclosure.of(arb(1) / 3 * 3)
rationals = st.builds(fmpq, st.integers(-20, 20), st.integers(1, 5))
points_within = st.lists(rationals, min_size=3, max_size=3).map(sorted).map(lambda x: (Enclosure(x[0], x[2]), x[1]))
OPERATIONS = [operator.add, operator.sub, operator.mul, operator.truediv, lambda x, y: abs(x) ** 3 - y**2 * -x]
COMPARISONS = [operator.lt, operator.le, operator.gt, operator.ge]


@pytest.mark.parametrize("operation", OPERATIONS)
@given(points_within, points_within)
def test_arithmetic_encloses_the_result_for_any_points(operation, first, second):
    (x, a), (y, b) = first, second
    if operation is not operator.truediv or 0 not in y:
        assert all(operation(a, b) in value for value in (operation(x, y), operation(x, b), operation(a, y)))


@pytest.mark.parametrize("comparison", COMPARISONS)
@given(points_within, points_within)
def test_a_comparison_is_right_for_all_points_or_is_undecided(comparison, first, second):
    (x, _), (y, _) = first, second
    answers = {comparison(a, b) for a in (x.lo, x.hi) for b in (y.lo, y.hi)}
    if len(answers) == 1:
        assert {comparison(x, y)} == answers
    else:
        with pytest.raises(Undecided, match="overlap"):
            comparison(x, y)


def test_equality_is_not_guessed():
    assert PI != 3 and PI != "pi" and +PI == PI and Enclosure(fmpq(1, 10), fmpq(1, 10)) == 0.1
    for attempt in (lambda: ONE == 1, lambda: ONE != 1, lambda: bool(ONE - 1), lambda: 1 / (ONE - 1)):
        with pytest.raises(Undecided):
            attempt()
    assert len({PI, +PI, Enclosure(fmpq(2), fmpq(2)), 2}) == 2


@pytest.mark.parametrize("two", [2, 2.0, Fraction(2), Decimal(2), fmpq(2), np.float64(2), np.int64(2)])
def test_any_plain_number_is_an_operand(two):
    assert f"{two * PI:.20f}" == f"{PI * two:.20f}" == "6.28318530717958647693"
    assert two < PI and max(PI, two) is PI and f"{PI**two:.5f}" == "9.86960"


def test_infinity_compares_as_for_a_float():
    assert min(float("inf"), PI) is PI and max(float("-inf"), PI) is PI and float("nan") != PI


@pytest.mark.parametrize("specification", [".3f", "10.2e", "+.5g", ".1%", "f", "e", ".4", "*^12.3f", ",.2f", ".>9.1f"])
@pytest.mark.parametrize("scale", [1, -1e-7, 12_345])
def test_a_format_specification_means_what_it_does_for_a_float(specification, scale):
    assert format(PI * scale, specification) == format(np.pi * scale, specification)


def test_more_digits_than_a_float_has_are_right_and_more_than_are_known_are_refused():
    assert (f"{PI:.30f}", f"{ONE:.20f}") == ("3.141592653589793238462643383280", "1.00000000000000000000")
    assert f"{PI * 10**400:.2e}" == "3.14e+400"
    assert (round(PI), round(PI, 2), f"{PI}", f"{PI:>40}") == (3, 3.14, repr(PI), repr(PI).rjust(40))
    with pytest.raises(Undecided, match="so many digits"):
        format(PI, ".60f")
