"""A quick part of the soundness benchmark, and proof that it can fail."""

from itertools import islice

import pytest

from benchmarks.derivations import Outcome, attempts, instances
from verify.kernel import enclosures, rules, signs, terms
from verify.kernel.axioms import AXIOMS, given
from verify.kernel.rules import RULES


def outcomes(series, count):
    return [attempt.outcome for attempt in islice(series, count)]


@pytest.mark.slow
def test_random_steps_use_every_rule_and_give_no_false_theorem():
    made = [attempt for attempt in islice(attempts(seed=1), 3_000) if attempt.theorem]
    assert [attempt.theorem for attempt in made if attempt.outcome is Outcome.FALSE] == []
    assert {attempt.rule for attempt in made} == RULES.keys()
    assert sum(attempt.outcome is Outcome.TRUE for attempt in made) > len(made) / 2


@pytest.mark.slow
def test_no_random_instance_of_an_axiom_is_false():
    assert [axiom for axiom in AXIOMS if Outcome.FALSE in outcomes(instances(axiom, seed=1), 15)] == []


@pytest.mark.parametrize(
    ("module", "complaint"),
    [
        (rules, "a hypothesis mentions the variable"),
        (rules, "an inequality is used the wrong way"),
        (signs, "a term is not plainly non-negative"),
        (enclosures, "a box is left over"),
    ],
)
def test_random_steps_give_a_false_theorem_once_a_guard_is_switched_off(module, complaint, monkeypatch):
    def require(condition, said, *error):
        terms.require(condition or said == complaint, said, *error)

    monkeypatch.setattr(module, "require", require)
    assert any(attempt.outcome is Outcome.FALSE for attempt in islice(attempts(seed=1), 10_000))


@pytest.mark.parametrize("axiom", ["exp_log", "sum_last", "sum_nonnegative", "induction", "count_none"])
def test_a_random_instance_is_false_once_an_axiom_loses_its_first_condition(axiom, monkeypatch):
    conditions, conclusion = AXIOMS[axiom].args
    monkeypatch.setitem(AXIOMS, axiom, given(*conditions.args[1:], conclusion))
    assert any(attempt.outcome is Outcome.FALSE for attempt in islice(instances(axiom, seed=1), 1_000))
