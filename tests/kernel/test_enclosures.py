import pytest
from flint import arb, ctx, fmpq

from verify.errors import Imprecise, InvalidProof
from verify.kernel.axioms import Q, all_of, any_of, atan, cos, exp, floor, log, negation, pi, sin, sqrt, x, y
from verify.kernel.enclosures import Evaluation, check_box
from verify.kernel.terms import ONE, equal, make

PLAIN = [-1]
STEP = make("if", x > 0, 1, 0)


def show(formula, low, high, cuts=PLAIN, bits=53):
    """On the square from low to high."""
    side = fmpq(low), fmpq(high)
    check_box(formula, [x, y], (side, side), bits, cuts)


@pytest.mark.parametrize(
    ("true", "false", "low", "high", "cuts"),
    [
        (pi > 3, pi > 4, 0, 0, PLAIN),
        (x >= 1, x > 1, 1, 1, PLAIN),
        (x >= -2, x >= 0, -1, 1, PLAIN),
        (exp(x) > 0, exp(x) > 1, -2, 2, [-2]),
        (negation(exp(x) < 0), negation(exp(x) < 1), -2, 2, [-2]),
        (equal(x, 1), equal(x, 0), 1, 1, PLAIN),
        (x + y > 1, x * y > 1, 1, 2, PLAIN),
        (x**2 > fmpq(-1, 100), x**2 > 0, -1, 1, PLAIN),
        (x**2 < 5, x**2 < 4, -2, 1, PLAIN),
        (x**3 > -9, x**3 > -1, -2, 1, PLAIN),
        (x**3 < 0, x**3 > 0, -2, -1, PLAIN),
        (x**-1 < 0, x**-1 > 0, -2, -1, PLAIN),
        (x**-1 > 0, x**-1 < fmpq(1, 2), 2, 3, PLAIN),
        (sqrt(x) < 2, sqrt(x) > 0, -1, 1, PLAIN),
        (sqrt(x) > 1, sqrt(x) > 2, 3, 4, PLAIN),
        (log(x) > 0, log(x) > 1, 2, 3, PLAIN),
        (exp(x) + sin(x) + cos(x) + atan(x) > 1, exp(x) + sin(x) + cos(x) + atan(x) > 3, 0, "1/4", PLAIN),
        (STEP > fmpq(1, 2), STEP < fmpq(1, 2), 1, 2, PLAIN),
        (STEP < fmpq(1, 2), STEP > fmpq(1, 2), -2, -1, PLAIN),
        (STEP < 2, STEP < 1, -1, 1, PLAIN),
        (STEP > -1, STEP > 0, -1, 1, PLAIN),
        (negation(x < 0), negation(x > 0), 1, 2, PLAIN),
        (negation(equal(x, 0)), negation(equal(x, 1)), 1, 2, PLAIN),
        (any_of(Q, x > 0), any_of(Q, x < 0), 1, 2, PLAIN),
        (all_of(y > 0, x > 0), all_of(Q, x > 0), 1, 2, PLAIN),
        (make("implies", x < 0, Q), make("implies", Q, x < 0), 1, 2, PLAIN),
        (make("implies", Q, x > 0), make("implies", x > 0, Q), 1, 2, PLAIN),
        (negation(all_of(Q, x < 0)), negation(Q), 1, 2, PLAIN),
        (any_of(x < fmpq(3, 4), x > fmpq(1, 4)), x < fmpq(3, 4), 0, 1, [0, -1, -1]),
        (any_of(y < fmpq(3, 4), y > fmpq(1, 4)), y > fmpq(1, 4), 0, 1, [1, -1, -1]),
        (x - x * x < fmpq(3, 10), x - x * x < fmpq(1, 4), 0, 1, [-3]),
        (x - x**2 > fmpq(-1, 10), x - x**2 > 0, 0, 1, [-3]),
        (x**3 - x**3 + x < 2, x**3 - x**3 + x < 1, -1, 1, [-5]),
        (x * y - y * x + x * y < 4, x * y < 1, -1, 1, [-3]),
        (exp(x) - x > fmpq(99, 100), exp(x) - x > 1, "-1/4", "1/4", [-10]),
        (sqrt(x) - sqrt(x) < fmpq(1, 10), sqrt(x) < 2, 3, 4, [-2]),
        (sqrt(ONE - 1) + x - x < fmpq(1, 10), sqrt(x) < 1, 0, 1, [-2]),
        (STEP * x - x < fmpq(1, 10), STEP * x < 2, 1, 2, [-2]),
    ],
)
def test_a_true_formula_is_shown_and_a_false_one_beside_it_is_not(true, false, low, high, cuts):
    show(true, low, high, cuts)
    with pytest.raises(Imprecise):
        show(false, low, high, cuts)


@pytest.mark.parametrize("order", range(4))
@pytest.mark.parametrize(
    "false",
    [
        STEP < fmpq(1, 2),
        sqrt(x) < fmpq(1, 2),
        floor(x) ** 1 > -1,
        sin(floor(x)) > fmpq(-1, 2),
        negation(equal(x**-1, 0)),
        negation(equal(log(x), 0)),
        equal(sqrt(x**2), 0),
    ],
)
def test_taylors_theorem_is_not_used_across_a_jump_or_a_corner(false, order):
    with pytest.raises(Imprecise):
        show(false, -1, 1, [-1 - order])


def test_a_series_that_flint_cuts_short_is_not_used(monkeypatch):
    monkeypatch.setattr(ctx, "cap", 3)
    with pytest.raises(Imprecise):
        show(x**3 < fmpq(1, 2), -1, 1, [-4])


def test_a_true_formula_on_balls_that_are_too_wide_is_imprecise():
    formula = pi > fmpq(314159, 100000)
    show(formula, 0, 0)
    with pytest.raises(Imprecise):
        show(formula, 0, 0, bits=2)


def test_a_ball_that_ends_at_zero_shows_only_a_weak_inequality():
    evaluation = Evaluation({x: arb(1, 1).nonnegative_part()})
    assert [evaluation.truth(formula) for formula in (x >= 0, x > 0, x < 0, equal(x, 0))] == [True, None, None, None]


@pytest.mark.parametrize("cuts", [[], [0, -1], [-1, -1], [2, -1, -1], [-11]])
def test_cuts_that_do_not_cover_the_box_exactly_are_invalid(cuts):
    with pytest.raises(InvalidProof):
        show(ONE > 0, 0, 1, cuts)


def test_a_term_with_two_sides_is_invalid():
    with pytest.raises(InvalidProof):
        check_box(x > 0, [x, x], ((fmpq(1), fmpq(2)),) * 2, 53, PLAIN)
