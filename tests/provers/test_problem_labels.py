"""The benchmark tells a wrong label from a wrong verdict."""

from benchmarks.provers import Problem, fails_at, is_false
from verify.kernel.terms import as_term, variable


def test_a_label_is_wrong_if_our_counterexample_is_independently_confirmed():
    assert is_false(Problem("exp(x) > 1 + x", (), truth=True), 600)
    assert not is_false(Problem("exp(x) >= 1 + x", (), truth=True), 600)


def test_a_point_is_not_confirmed_if_it_meets_the_claim_or_misses_a_hypothesis_or_is_a_pole():
    problem = Problem("1/x > 1", ["x >= 0"], truth=True)
    confirmed = {value: fails_at(problem, {variable("x"): as_term(value)}) for value in (-1, 0, 1, 2)}
    assert confirmed == {-1: False, 0: False, 1: True, 2: True}
    assert not fails_at(problem, {variable("x"): as_term(1) / 2})
