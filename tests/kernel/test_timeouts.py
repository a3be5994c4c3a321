"""Tactics remember a failed proof, and must not take a timeout for one."""

import pytest

from verify.budget import OutOfTime, budget
from verify.errors import Rejected
from verify.kernel import rules
from verify.kernel.axioms import x, y
from verify.tactics.algebra import algebra
from verify.tactics.context import Context, quick_search
from verify.tactics.steps import Step


class SlowAtFirst:
    """A search for sign certificates, and a rule of proof, whose time runs out once."""

    def __init__(self):
        self.calls = 0

    def __call__(self, problem):
        self.calls += 1
        if self.calls == 1:
            raise OutOfTime
        return quick_search(problem)

    def cited(self):
        return iter(())

    def prove(self, goal, context):
        return rules.conjoin([algebra(part, context.searching(self)) for part in goal.args])


def test_algebra_tries_again_after_a_timeout():
    goal, context = x**2 + y**2 >= x * y * 2, Context(search=SlowAtFirst())
    with pytest.raises(OutOfTime), budget(1e-9):
        algebra(goal, context)
    with pytest.raises(OutOfTime):
        algebra(goal, context)
    assert algebra(goal, context).conclusion is goal


def test_a_step_tries_again_after_a_timeout():
    step = Step("", "x**2 + y**2 >= 2*x*y", by=SlowAtFirst())
    with pytest.raises(OutOfTime):
        step.theorem()
    assert step.theorem().conclusion is step.proposition.formula


def test_a_step_remembers_a_failure_that_was_no_timeout():
    step = Step("", "x**2 + y**2 >= 3*x*y", by=SlowAtFirst())
    with pytest.raises(OutOfTime):
        step.theorem()
    with pytest.raises(Rejected):
        step.theorem()
    calls = step.rule.calls
    with pytest.raises(Rejected):
        step.theorem()
    assert step.rule.calls == calls
