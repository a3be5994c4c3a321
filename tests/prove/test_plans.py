"""The checker's side: no plan, however made, proves a false claim or does anything but raise Rejected."""

import copy

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sympy import Abs, Max, Rational, Sum, exp, log, symbols

from verify import Model, Relation, beta
from verify.checker.automatic import MOVES, Automatic
from verify.checker.rules import Monotone
from verify.checker.statements import Statement
from verify.errors import Rejected
from verify.provers.result import replay

x, y = symbols("x y")
i, n = symbols("i n", integer=True)
UNIT = [x >= 0, x <= 1]
NEAR_MISSES = [  # a true claim, and a false one of the same shape
    (Statement(exp(x) >= 1 + x), Statement(exp(x) > 1 + x)),
    (Statement(x * log(x) >= x - 1, x > 0), Statement(x * log(x) >= x - Rational(99, 100), x > 0)),
    (Statement(exp(x) - 2 * x >= Rational(3, 5), UNIT), Statement(exp(x) - 2 * x >= Rational(5, 8), UNIT)),
    (Statement(log(1 + exp(x)) <= 2, UNIT), Statement(log(1 + exp(x)) <= 1, UNIT)),
    (Statement(Max(x, y) <= Abs(x) + Abs(y)), Statement(Max(x, y) <= Abs(x) + y)),
    (Statement(2**n >= n**2, [n >= 4, n <= 6]), Statement(2**n >= n**2, [n >= 3, n <= 5])),
    (Statement(x > 1, [x > 0, log(x) > 0]), Statement(x > 2, [x > 0, log(x) > 0])),
]
RESULTS = [Model().prove(true.conclusion, true.given, seconds=600) for true, _ in NEAR_MISSES]
PLANS = [result.certificate["proofs"][0][0] for result in RESULTS]
LEAVES = st.sampled_from(
    [*MOVES, "+", "*", "1/", ">=", "<", "==", "0", "1/2", "log(2)", "1e30*log(2)", "1/0", "", 1e400]
)
DATA = st.recursive(LEAVES | st.integers(-3, 12) | st.none() | st.just({}), lambda inner: st.lists(inner, max_size=5))


def check(statement, plan):
    return replay(statement, Automatic(), [[plan]])


def places(data):
    for n, part in enumerate(data if isinstance(data, list) else ()):
        yield data, n
        yield from places(part)


@pytest.mark.parametrize("case", range(len(PLANS)))
def test_a_plan_proves_its_claim_but_not_a_near_miss_nor_when_cut_short(case):
    true, false = NEAR_MISSES[case]
    assert check(true, PLANS[case])
    for statement, plan in ((false, PLANS[case]), (true, PLANS[case][:-1])):
        with pytest.raises(Rejected):
            check(statement, plan)


@pytest.mark.parametrize("case", range(len(PLANS)))
@given(data=st.data())
def test_no_change_to_a_plan_proves_a_false_claim(case, data):
    plan = copy.deepcopy(PLANS[case])
    for _ in range(data.draw(st.integers(1, 3))):
        holder, position = data.draw(st.sampled_from(list(places(plan))))
        holder[position] = data.draw(DATA)
    with pytest.raises(Rejected):
        check(NEAR_MISSES[case][1], plan)


@given(DATA)
def test_any_data_is_rejected_for_a_false_claim(plan):
    with pytest.raises(Rejected):
        check(Statement(exp(x) >= 2, UNIT), plan)


@pytest.mark.parametrize(
    ("statement", "plan"),
    [
        (Statement(x < 2, [x >= 0, x <= 3]), [["boxes", 64, [[0, "0", "1"]], [None]]]),  # too small a box
        (Statement(x < 2, [x >= 0, x <= 3]), [["boxes", 64, [[0, "0", "3"]], [0, None]]]),  # a half is left out
        (Statement(x < y, UNIT), [["boxes", 64, [[0, "0", "1"]], [None]]]),  # so is a variable
        (
            Statement(Relation(1 / x + exp(x), ">", 1 / x), UNIT),
            [["boxes", 64, [[0, "0", "1"]], [None]]],
        ),  # a pole cancels
        (Statement(x * log(x) >= 0, [x >= 0, x <= 0]), [["boxes", 64, [[0, "0", "0"]], [None]]]),  # 0 · undefined
        (Statement(x >= 1), [["keep", [[0, ">=", "1"]]], {}, ["algebra"]]),  # a hypothesis out of nothing
        (Statement(x <= 0, x >= 1), [["times", "-1"], ["algebra"], {}, ["algebra"]]),  # a negative factor
        (Statement(x <= 0, x >= 1), [["exp", -1], {}]),
        (Statement(exp(x) <= 2), [["log", 0, "0"], ["algebra"], {}]),
        (Statement(Relation(exp(x) + 1 / x, ">", 1 / x)), [["log", 0, "1"], ["algebra"], {}]),
        (Statement(x >= 0), [["monotone", 0, "0", True, False], ["algebra"], {}, ["algebra"], ["algebra"]]),  # no end
        (Statement(exp(x) <= 2), [["monotone", 0, "1e30*log(2)", True, False]]),  # a power with 1e30 digits
        (Statement(Abs(x) / x <= 1), [["branch", 3], ["algebra"], ["algebra"]]),  # 0/0
        (Statement(Abs(x) <= x), [["branch", 1], ["algebra"]]),  # a branch is left out
        (
            Statement(Relation(Sum(Abs(i), (i, -1, 1)), "<=", 0)),
            [["branch", 1], *[["each"], ["algebra"]] * 2],
        ),  # i is bound
        (Statement(2**n <= 10**30, n >= 0), [["each"], *[["algebra"]] * 200]),
        (Statement(x**n < 0, [x < 0, n >= 1, n <= 1]), [["each"], ["algebra"]]),  # algebra takes xⁿ to be positive
        (Statement(x <= 1, [x > 0, log(x) >= 0]), [["lift", 1, "-1"], ["algebra"], {}]),
        (Statement(x >= 0), [["have", [0, ">=", "0"]]] * 5_000),
    ],
)
def test_a_plan_that_cheats_is_rejected(statement, plan):
    with pytest.raises(Rejected):
        check(statement, plan)


def test_a_plan_cannot_assume_the_papers_hypotheses_of_a_variable_that_a_rule_made_up():
    rule = Monotone(beta**2, beta, -1, 0, by=Automatic())
    with pytest.raises(Rejected, match="not all in force"):
        replay(Statement(Relation(1, "<=", 0)), rule, [[[["algebra"]], [["each"], ["algebra"]]]])


def test_the_plans_that_the_cheats_vary_are_accepted():
    assert check(Statement(exp(x) > 0), [["log", 0, "1"], ["algebra"], {}])
    assert check(Statement(x < 2, UNIT), [["boxes", 64, [[0, "0", "1"]], [0, None, None]]])
