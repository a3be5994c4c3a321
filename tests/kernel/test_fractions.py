"""The rule `polynomial`, up to the point where it has a problem about signs."""

import pytest

from verify.errors import InvalidProof
from verify.kernel import rules
from verify.kernel.axioms import exp, negation, x, y
from verify.kernel.terms import ONE, ZERO, equal

FIRST_FACT = {"terms": [[[["1", {}]], [0], [["1", {}]]]]}


def differs(lhs, rhs=0):
    return negation(equal(lhs, rhs))


def infer(goal, facts=(), bounds=(), equations=(), nonzero=(), certificate=None):
    premises = [[rules.assume(formula) for formula in group] for group in (facts, bounds, equations, nonzero)]
    return rules.polynomial(goal, *premises, certificate or {})


@pytest.mark.parametrize(
    ("goal", "enough", "too_little"),
    [
        (equal(x / x, 1), {"nonzero": [differs(x)]}, {}),
        (equal(x / x, 1), {"nonzero": [x > 0]}, {"nonzero": [x >= 0]}),
        (equal(x / x, 1), {"nonzero": [x < 0]}, {"nonzero": [x > -1]}),
        (equal(x / x, 1), {"nonzero": [differs(0, x)]}, {"nonzero": [differs(x, 1)]}),
        (equal(x / 2 * 2, y), {"equations": [equal(x, y)]}, {"equations": [x >= y]}),
        (x >= 0, {"bounds": [x >= 0]}, {"bounds": [x <= 0]}),
        (x >= 0, {"bounds": [x > 0]}, {"bounds": [x > -1]}),
        (x > 0, {"bounds": [x > 0]}, {"bounds": [x >= 0]}),
        (x > 0, {"bounds": [x >= 1]}, {"bounds": [y >= 1]}),
        (x + y > 0, {"bounds": [x + y > 0]}, {"bounds": [x > 0]}),
        (exp(x) ** 3 > 0, {"facts": [exp(x) > 0]}, {"facts": [exp(x) >= 0]}),
        (x**3 < 0, {"facts": [x < 0]}, {"facts": [x > 0]}),
        (x**2 > 0, {"facts": [x < 0]}, {"facts": [x <= 0]}),
        (x > 0, {"facts": [y > 0, x * y > 0]}, {"facts": [x * y > 0]}),
        (x > 0, {"facts": [x**3 > 0]}, {"facts": [x**2 > 0]}),
        (x**2 > 0, {"facts": [differs(x)], "certificate": FIRST_FACT}, {}),
        (x > 0, {"facts": [x > 0]}, {"facts": [differs(x)], "certificate": FIRST_FACT}),
        (differs(-x), {"facts": [differs(x)], "certificate": FIRST_FACT}, {"bounds": [x >= 0]}),
        (ONE / x >= 0, {"nonzero": [x > 0], "bounds": [x >= 0]}, {"nonzero": [differs(x)]}),
        (x**-2 > 0, {"nonzero": [differs(x)]}, {}),
        (differs(ONE / x), {"nonzero": [differs(x)]}, {}),
    ],
)
def test_a_goal_follows_from_enough_and_not_from_less(goal, enough, too_little):
    assert infer(goal, **enough).conclusion is goal
    with pytest.raises(InvalidProof):
        infer(goal, **too_little)


@pytest.mark.parametrize("goal", [equal(x - x, 0), equal(ZERO**0, 1), equal(x * 0, y * 0), equal(x * 0 + y, y)])
def test_zero_is_a_fraction_like_any_other(goal):
    assert infer(goal).conclusion is goal


def test_a_denominator_that_is_zero_in_spite_of_a_hypothesis_is_invalid():
    with pytest.raises(InvalidProof):
        infer(ONE / (x - x) > 0, nonzero=[x - x > 0])


def test_zero_does_not_cancel_when_a_bound_or_an_equation_makes_it_an_unknown():
    with pytest.raises(InvalidProof):
        rules.polynomial(equal(ZERO / 0, 1), [], [rules.linear(ZERO >= 0, [], [])], [], [], {})
    with pytest.raises(InvalidProof):
        rules.polynomial(equal(x / 0, 1), [], [], [rules.assume(equal(0, x))], [], {})


@pytest.mark.parametrize("value", [x, x * 2])
def test_a_circular_equation_is_invalid_and_does_not_overflow_the_stack(value):
    with pytest.raises(InvalidProof):
        rules.polynomial(x * 2 >= 0, [], [], [rules.assume(equal(x, value))], [], {})
