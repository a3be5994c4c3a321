"""Prove or refute a statement within a budget of time, by rounds of hunting and planning of growing effort.

The rounds are counted, not timed, so the answer is the same on any machine that is fast enough to reach it.
"""

import time
from contextlib import suppress
from dataclasses import replace
from typing import Any

from verify.checker.algebra import Oracle
from verify.checker.automatic import PlanFacts
from verify.checker.context import Context
from verify.checker.rules import Goal
from verify.checker.signs import Problem
from verify.checker.statements import Relation, Statement
from verify.errors import InputError, Rejected, Undecided
from verify.formulas.quantities import Formulas
from verify.numeric.exact import Exact
from verify.provers.budget import Budget, OutOfTime
from verify.provers.instances import Hunts
from verify.provers.planning import Planner
from verify.provers.result import Counterexample, Region, Result, brief, described, replay
from verify.provers.signs import certify
from verify.provers.subdivision import subdivide

_WORK = 300_000  # of subdivision, on a problem from a rule other than `Automatic`
_HUNTS = ([0], [1, 2], *([n + 1] for n in range(2, 8)))  # before each round of planning, which costs more
_NO_POINT = "no point was found that satisfies the hypotheses"


class _Search:
    """One statement's search. What it has learnt can be read when the time runs out."""

    def __init__(self, statement: Statement, seed: int) -> None:
        self.statement, self.seed, self.planner = statement, seed, Planner()
        self.goal = Goal(statement.conclusion, Context(statement.hypotheses), PlanFacts(set(), self.planner.answer))
        self.hunts: Hunts | None = None
        self.doubts: list[Relation] = []
        self.is_vacuous = False

    def _round(self, hunts: Hunts, effort: int) -> bool:
        planner = self.planner
        planner.signs.effort = effort
        planner.touches = hunts.hunts[()].touches if () in hunts.hunts else {}
        if not hunts.is_inhabited and effort < 2:
            suspects = [r for r in self.statement.given if isinstance(r, Relation)]
            self.is_vacuous = planner.by_contradiction(self.goal, suspects)
        if self.is_vacuous or planner.solve(self.goal, 1 + 2 * effort, min(2 + effort, 6), whole=True):
            return True
        self.doubts = self.doubts if effort else planner.doubts(self.goal)
        return False

    def plan(self) -> list[Any] | None:
        """A plan; or None, if a counterexample turns up or every effort is spent."""
        hunts = self.hunts = Hunts(self.statement, self.seed)
        for effort in hunts.efforts:
            hints, self.planner.hints = self.planner.hints[-2 - effort :], []
            if any(hunts.round(n, hints) for n in _HUNTS[effort] if n in hunts.efforts):
                return None
            if self._round(hunts, effort):
                return self.planner.plan
        return None

    def region(self) -> Region:
        """The cases that are not settled, each as the tightest bounds that were added to the hypotheses."""
        known = len(self.goal.context.relations)
        added = (piece.context.relations[known:] for piece in self.planner.left(self.goal))
        return tuple(tuple({(r.lhs, r.op[0]): r for r in bounds}.values()) for bounds in added)

    def reason(self, budget: Budget) -> str:
        """Why there is no verdict."""
        hunts = self.hunts
        reasons = [f"no proof and no counterexample {_limit(budget)}"]
        reasons += [f"the relation may be undefined, as {brief(r)} is not shown" for r in self.doubts[:1]]
        if hunts and hunts.indices:
            name, sizes = hunts.indices[0], [choice[0] for choice in hunts.hunts]
            reasons += [f"values of {name} up to {max(sizes)} were tried"] if sizes else []
            reasons += [f"for a proof, fix {name}"]
        elif hunts and not hunts.is_inhabited:
            reasons += [_NO_POINT]
        return "; ".join(reasons)


def _limit(budget: Budget) -> str:
    return f"within {budget.seconds:g} s" if budget.left <= 0 else "by any method"


def oracle(seconds: float) -> Oracle:
    """An oracle for all of the checker's rules, `Automatic` among them, with so many seconds from now.

    It answers None where it finds no certificate, and raises Undecided when the time is up.
    """
    budget = Budget(seconds)

    def polynomial(problem: Problem) -> Any:
        found = certify(problem)
        return subdivide(problem, _WORK) if found is None else found

    def planned(goal: Goal) -> list[Any] | None:
        try:
            search = _Search(Statement(goal.relation, goal.context.hypotheses), 0)
            search.goal = replace(search.goal, context=goal.context)
            return budget.run(search.plan)
        except (InputError, Rejected):  # a term that cannot be evaluated
            return None
        except OutOfTime:
            raise Undecided(f"{search.reason(budget)}; left: {described(search.region())}") from None

    def answer(question: Problem | Goal) -> Any:
        try:
            return planned(question) if isinstance(question, Goal) else budget.run(lambda: polynomial(question))
        except OutOfTime:
            raise Undecided(f"no certificate for a polynomial's sign {_limit(budget)}") from None

    return answer


def counterexample(statement: Statement, seconds: float, seed: int = 0) -> dict[str, Exact] | None:
    """Values, by name, at which the checker finds the statement false, shrunk as far as the time allows.

    Where k is symbolic they include k, and belong to the statement as `written_out` gives it for that k.
    """
    budget, hunts = Budget(seconds), Hunts(statement, seed)
    with suppress(OutOfTime):
        budget.run(lambda: any(map(hunts.round, hunts.efforts)))
    return hunts.found


def decide(statement: Statement, budget: Budget, seed: int, model: Formulas) -> Result:
    """The verdict on a statement. A counterexample also names the d and h of the model, where it has them."""
    start, search = time.perf_counter(), _Search(statement, seed)

    def proof() -> Result | None:
        if (plan := search.plan()) is None:
            return None
        certificate = {"version": 1, "plan": plan}
        return Result(statement, "proved", certificate=certificate, rules=replay(statement, certificate))

    result = None
    try:
        result = budget.run(proof)
    except OutOfTime:
        pass
    except Rejected as error:
        return Result(statement, "undecided", reason=str(error), region=search.region())
    hunts = search.hunts
    if hunts and hunts.found is not None:
        result = Result(statement, "refuted", Counterexample(statement, hunts.found, model))
    elif result is None:
        result = Result(statement, "undecided", reason=search.reason(budget), region=search.region())
    elif search.is_vacuous:
        result = replace(result, reason="the hypotheses contradict each other, so the claim says nothing", vacuous=True)
    elif hunts and not hunts.is_inhabited:
        result = replace(result, reason=_NO_POINT)
    return replace(result, seconds=time.perf_counter() - start)
