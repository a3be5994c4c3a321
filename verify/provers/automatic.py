"""Prove or refute a statement within a budget of time, by rounds of hunting and planning of growing effort.

The rounds are counted, not timed, so the answer is the same on any machine that is fast enough to reach it.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from verify.checker.algebra import Oracle, usable
from verify.checker.automatic import Automatic, PlanFacts
from verify.checker.rules import Goal, Rule
from verify.checker.statements import Relation, Statement, brief
from verify.checker.steps import Step
from verify.errors import InputError, Rejected, Undecided
from verify.factor_model.quantities import Formulas
from verify.factor_model.symbols import k
from verify.kernel.signs import Problem
from verify.numeric.exact import Exact
from verify.provers import sums
from verify.provers.budget import Budget, OutOfTime
from verify.provers.instances import Hunts
from verify.provers.planning import Planner
from verify.provers.result import Counterexample, Region, Result, described, replay
from verify.tactics.signs.search import certify
from verify.tactics.signs.subdivision import subdivide

Known = Callable[[], Sequence[Step]]
"""Gives the steps that a proof may cite. It is called only if they are needed."""

_WORK = 300_000  # of subdivision, on a problem from a rule other than `Automatic`
_FIRST_MOVES = 200  # of the first round of planning; each later round has three times as many
_NO_POINT = "no point was found that satisfies the hypotheses"


class _Search:
    """One statement's search. What it has learnt can be read when the time runs out."""

    def __init__(self, statement: Statement, seed: int) -> None:
        self.statement, self.seed, self.planner = statement, seed, Planner()
        self.goal = Goal(statement.conclusion, usable(statement.hypotheses), PlanFacts(set(), self.planner.answer))
        self.hunts: Hunts | None = None
        self.doubts: list[Relation] = []
        self.is_vacuous = False

    def _is_settled_at_once(self, hunts: Hunts) -> bool:
        if not hunts.is_inhabited or self.goal.context.is_contradictory:
            suspects = [r for r in self.statement.given if isinstance(r, Relation)]
            self.planner.moves_left = _FIRST_MOVES
            self.is_vacuous = self.planner.by_contradiction(self.goal, suspects)
        self.planner.moves_left = _FIRST_MOVES
        if self.is_vacuous or self.planner.solve(self.goal, 0, 0):
            return True
        self.doubts = self.planner.doubts(self.goal)
        return False

    def proof(self, known: Known | None = None) -> tuple[Rule, list[list[Any]]] | None:
        """A rule and its answers; or None, if a counterexample turns up or every effort is spent.

        Each round hunts first. Without `known` steps, the rule is `Automatic`, and its one answer is a plan.
        """
        planner, planned = self.planner, (Automatic(), [[self.planner.plan]])
        hunts = self.hunts = Hunts(self.statement, self.seed)
        if hunts.round(0):
            return None
        if hunts.is_inhabited and planner.algebra(self.goal):
            return planned
        if not hunts.indices and hunts.round(1):  # far cheaper than a plan that fails
            return None
        if self._is_settled_at_once(hunts):
            return planned
        if known and k in hunts.indices and (found := sums.proof(self.statement, known())):
            return found
        for effort in hunts.efforts[1:]:
            hints, planner.hints = planner.hints[-1 - effort :], []
            if hunts.round(effort, hints):
                return None
            planner.signs.effort, planner.moves_left = effort - 1, _FIRST_MOVES * 3 ** (effort - 1)
            planner.touches = hunts.hunts[()].touches if () in hunts.hunts else {}
            if planner.solve(self.goal, 2 * effort - 1, min(1 + effort, 6), whole=True):
                return planned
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
            reasons += [f"for a proof, fix {name} or bound it"]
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
            return search.planner.plan if budget.run(search.proof) else None
        except (InputError, RecursionError, Rejected):  # a term that cannot be evaluated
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


def decide(statement: Statement, budget: Budget, seed: int, model: Formulas, known: Known) -> Result:
    """The verdict on a statement. A counterexample also names the d and h of the model, where it has them."""
    search = _Search(statement, seed)

    def proof() -> Result | None:
        if (found := search.proof(known)) is None:
            return None
        rule, proofs = found
        certificate = {"format": 1, "proofs": proofs}
        return Result(statement, "proved", certificate=certificate, rules=replay(statement, rule, proofs), by=rule)

    result = None
    try:
        result = budget.run(proof)
    except OutOfTime:
        pass
    except (Rejected, Undecided) as error:
        result = Result(statement, "undecided", reason=str(error), region=search.region())
    except RecursionError:
        result = Result(statement, "undecided", reason="the formulas are nested too deeply", region=search.region())
    hunts = search.hunts
    if hunts and hunts.found is not None:
        result = Result(statement, "refuted", Counterexample(statement, hunts.found, model))
    elif result is None:
        result = Result(statement, "undecided", reason=search.reason(budget), region=search.region())
    elif result.status == "proved" and search.is_vacuous:
        result = replace(result, reason="the hypotheses contradict each other, so the claim says nothing", vacuous=True)
    elif result.status == "proved" and hunts and not hunts.is_inhabited:
        result = replace(result, reason=_NO_POINT)
    return replace(result, seconds=budget.seconds - budget.left)
