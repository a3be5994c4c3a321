from itertools import islice
from random import Random

import pytest
from sympy import IndexedBase, Sum, Symbol, exp

from verify import Equal, Model, beta, t, term
from verify.errors import Inconsistent, Rejected
from verify.language.parser import parse
from verify.numeric.arithmetic import ARB, MPMATH
from verify.numeric.unrolling import Unroller
from verify.proofs import Statement, every
from verify.provers.counterexamples import refute, sample
from verify.provers.counterexamples.batches import Batch
from verify.provers.counterexamples.instances import instance, shapes
from verify.provers.counterexamples.judging import Truth
from verify.provers.counterexamples.sampler import sampler_of
from verify.provers.counterexamples.ties import cancels

M, a, x = Model(), IndexedBase("a"), Symbol("x")
j, n = Symbol("j", integer=True), Symbol("n", integer=True)
both = pytest.mark.parametrize("arithmetic", [ARB, MPMATH], ids=lambda arithmetic: arithmetic.name)


def stated(conclusion, given=()):
    return Statement(conclusion, list(given), integers=["n"]).proposition


@both
def test_a_true_statement_about_the_model_holds_at_every_size(arithmetic):
    tally = sample(stated(M.F.diff(beta) >= 0, [t >= 0]), 60, "seed", arithmetic)
    assert (tally.decided, tally.failed, tally.undecided) == (60, 0, 0)
    assert tally.sizes == set(range(2, 17)) and tally.ranges["k"] == (2, 16) and tally.confirmed > 0


@both
def test_the_first_failure_is_a_counterexample(arithmetic):
    proposition = stated(M.F.diff(t, 2) <= 0, [t >= 0])
    tally = sample(proposition, 40, "seed", arithmetic)
    assert 0 < tally.failed < 40 and refute(proposition, tally.failure).witness


@pytest.mark.slow
def test_an_identity_is_a_tie_at_every_point():
    tally = sample(stated(Equal(M.F.subs(t, -t), -M.F)), 45, 0)
    assert (tally.decided, tally.ties, tally.failed) == (45, 45, 0)


def test_a_near_identity_is_not_taken_for_one():
    tally = sample(stated("exp(x)**2 + 1e-100*x == exp(2*x)", ["x > 0"]), 20, 0)
    assert tally.failed == tally.decided == 20


def test_an_identity_under_a_coincidence_serves_only_the_points_that_share_it():
    tally = sample(stated("exp(x)/3 + 1e-40*(x - y)**2 <= exp(x)/3", ["0 <= x <= 1", "0 <= y <= 1"]), 200, 0)
    assert 0 < tally.ties < 40 and tally.failed == 200 - tally.ties


def test_a_users_integer_is_a_size_and_bounds_on_entries_are_kept():
    inside = [every(j, bound, [j >= 1, j <= n]) for bound in (a[j] >= x, a[j] <= 2 * x)]
    true = sample(stated(Sum(a[j], (j, 1, n)) <= 2 * n * x, [n >= 20, *inside]), 60, 0)
    false = sample(stated(Sum(a[j], (j, 1, n)) <= 3 * n * x / 2, [n >= 20, *inside]), 60, 0)
    assert (true.decided, true.failed, true.ranges) == (60, 0, {"n": (20, 34)})
    assert 0 < false.failed < 60


def test_the_tally_says_how_far_an_integer_was_tried():
    tally = sample(stated("Sum(1/i, (i, 1, n)) <= 5", ["n >= 1"]), 100, 0)
    assert (tally.decided, tally.failed, tally.ranges) == (15, 0, {"n": (1, 15)})


def test_a_margin_below_the_range_of_floats_is_decided():
    tally = sample(stated("Abs(log(2) - log(2 + exp(-400*n))) > 0", ["n >= 1", "n <= 2"]), 10, 0)
    assert (tally.decided, tally.failed, tally.ties, tally.ranges) == (10, 0, 0, {"n": (1, 2)})


def test_points_lie_on_an_equation():
    given = ["x**2 + y**2 == 1"]
    assert sample(stated("x + y <= 1.5", given), 30, 0).failed == 0
    assert sample(stated("x + y <= 1", given), 30, 0).failed > 0


def test_a_size_at_which_the_statement_is_undefined_is_not_counted():
    tally = sample(stated("Sum(x**2, (i, 1, n))/(n - 2) >= 0", ["n >= 2"]), 50, 0)
    assert tally.undefined > 0 and (tally.decided, tally.failed, tally.ranges) == (50, 0, {"n": (3, 16)})


@pytest.mark.slow
def test_the_zeros_of_f_are_counted_at_each_point():
    assert sample(stated(M.positive_zeros() <= 1), 60, 0).failed > 0
    assert sample(stated(M.largest_zero() > 0, [M.slope > 0]), 60, 0).failed == 0


def test_cases_may_be_listed_with_their_sizes():
    tally = sample([(3, stated(exp(x) > 0)), (7, stated(exp(x) > 1))], 40, 0)
    assert tally.sizes == {3, 7} and 0 < tally.failed < 20


def test_the_same_seed_gives_the_same_tally():
    proposition = stated("x*y <= 1")
    assert sample(proposition, 50, "a") == sample(proposition, 50, "a") != sample(proposition, 50, "b")


def test_a_hypothesis_about_all_reals_cannot_be_sampled():
    with pytest.raises(Rejected, match="real numbers"):
        sample(stated(t > 0, [every(x, exp(x) > -t)]), 10, 0)


def test_a_disagreement_of_the_arithmetics_ends_the_run(monkeypatch):
    monkeypatch.setattr(MPMATH, "sign", lambda _: -1)
    with pytest.raises(Inconsistent, match="disagree at x = "):
        sample(stated("exp(x) > x"), 20, 0)


def sampler_at(proposition, size=0):
    return sampler_of(instance(proposition, shapes(proposition).at(size)[0]))


@both
@pytest.mark.parametrize(
    ("conclusion", "given"),
    [
        ("log(x*y) <= x - y", ["0 <= x <= 2", "0 <= y <= 2", "exp(x) >= 1 + y"]),
        ("Abs(x - y)/3 > 0 or x > 1/3", ["0 <= x <= 1/3", "0 <= y <= 1/3"]),
        ("x + y <= 1", ["x**2 + y**2 == 1"]),
    ],
)
def test_a_batch_gives_the_truths_of_its_places_taken_singly(arithmetic, conclusion, given):
    sampler, draw = sampler_at(stated(conclusion, given)), Random(0)
    places = list(filter(None, (sampler.draw(draw, insists=False) for _ in range(60))))
    singly = [(place, truth) for place in places if (truth := sampler.judge(place, arithmetic)) is not Truth.VACUOUS]
    assert [outcome[:2] for outcome in Batch(sampler, places, arithmetic, 1).outcomes()] == singly
    assert {Truth.HOLDS, Truth.FAILS} <= {truth for _, truth in singly}


def test_a_run_ends_after_a_few_undecided_points():
    tally = sample(stated("exp(-10**5*x) + 1 > 1", ["1 <= x <= 2"]), 1000, 0)
    assert (tally.decided, tally.undecided) == (0, 20) and "no sign" in tally.reason


def test_statements_with_the_same_hypotheses_on_the_model_share_its_random_values():
    first, second, hotter = (
        list(islice(sampler_at(stated(M.F <= bound, given), 5).models.drawn(0), 30))
        for bound, given in [(0, [t >= 0]), (x, []), (0, [beta >= 40])]
    )
    assert first == second and len({str(model) for model in first}) == 30
    assert all(model[term(beta)] >= 40 for model in hotter)


def test_a_bound_on_a_parameter_through_another_variable_is_kept():
    tally = sample(stated(beta > 99, [x >= 100, x <= beta]), 50, 0)
    assert (tally.decided, tally.failed) == (50, 0)


@pytest.mark.parametrize(
    ("difference", "is_zero"),
    [
        ("log(1 + exp(-x)) + x - log(exp(x) + 1)", True),
        ("log(-2*x/(1 - y)) - log(2*x*y) + log(y*y - y)", True),
        ("exp(x*(y + 1)) - exp((1 + y)*(2*x - x))", True),
        ("log(1 + exp(-x)) - x - log(exp(x) + 1)", False),
        ("log(2*x) - log(3*x)", False),
        ("log(x**2) - log(x)", False),
        ("log(x + 1) - log(x + 2)", False),
        ("exp(x*(y + 1)) - exp(x*(y - 1))", False),
    ],
)
def test_only_equal_logarithms_and_exponentials_cancel(difference, is_zero):
    assert cancels(Unroller()(parse(difference))) is is_zero
