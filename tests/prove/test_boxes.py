"""Ball arithmetic as a tactic."""

import pytest
from flint import fmpq

from verify.errors import Rejected
from verify.language.parser import parse
from verify.tactics.boxes import by_boxes, numerically, rational_bound
from verify.tactics.context import Context


def given(*formulas):
    return Context().assuming(*map(parse, formulas))


def test_the_precision_rises_until_two_close_numbers_are_told_apart():
    goal = parse("log(1 + 1e-200) < 1e-200")
    assert numerically(goal).conclusion is goal
    for other in ("log(1 + 1e-200) > 1e-200", "log(2) + log(3) > log(6)", "x >= x"):
        with pytest.raises(Rejected):
            numerically(parse(other))


def test_rational_bounds_agree_with_the_number_to_the_bits_asked_for():
    low, high = (rational_bound(parse("pi"), upward, 60).conclusion.args[1].data for upward in (False, True))
    assert fmpq(314159265358979, 10**14) < low < high < low + fmpq(1, 2**55)


def test_bounds_pass_from_one_variable_to_another():
    context = given("0 < x", "x < y", "y <= log(3)")
    assert by_boxes(parse("exp(x)*y < 3.3"), context).hypotheses == {fact.conclusion for fact in context}
    with pytest.raises(Rejected):
        by_boxes(parse("exp(x)*y < 3.29"), context)


def test_a_hypothesis_cuts_a_corner_off_the_box():
    goal, square = parse("x + y < 1.5"), ("0 <= x", "x <= 1", "0 <= y", "y <= 1")
    assert by_boxes(goal, given(*square, "x**2 + y**2 <= 1")).conclusion is goal
    with pytest.raises(Rejected):
        by_boxes(goal, given(*square))


@pytest.mark.parametrize("goal", ["1/x > 0", "log(x) < 1", "y < 1 + x + y"])
def test_a_singularity_or_an_unbounded_variable_is_not_passed_over(goal):
    with pytest.raises(Rejected):
        by_boxes(parse(goal), given("0 <= x", "x <= 1"))
