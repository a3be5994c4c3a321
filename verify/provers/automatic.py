"""Prove or refute a statement within a budget of time, by rounds of hunting and planning of growing effort.

The rounds are counted, not timed, so the answer is the same on any machine that is fast enough to reach it.
"""

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import sympy
from flint import fmpq

from verify.checker.algebra import Oracle, domain_conditions
from verify.checker.automatic import Automatic, PlanFacts
from verify.checker.context import Context
from verify.checker.rules import Goal
from verify.checker.signs import Problem
from verify.checker.statements import Every, Relation, Statement, subterms
from verify.checker.steps import Step, check_step
from verify.errors import InputError, Rejected, Undecided
from verify.formulas import symbols
from verify.formulas.quantities import Formulas
from verify.numeric.exact import Exact
from verify.provers.budget import Budget, OutOfTime
from verify.provers.hunting import Found, Hunt
from verify.provers.moves import Signs
from verify.provers.planning import Planner
from verify.provers.ranges import constant_ends
from verify.provers.result import Counterexample, Result, brief

EFFORTS = range(8)
_LARGEST_K_TRIED = 64


class _Hunts:
    """The hunt for a statement; or, if k is symbolic in it, for its instances at the first few k."""

    def __init__(self, statement: Statement, seed: int) -> None:
        self.statement, self.seed = statement, seed
        self.general = any(isinstance(part, Every) for part in statement.hypotheses) or any(
            isinstance(node, sympy.Sum) for node in subterms(*statement.conclusion.sides)
        )
        self.hunts: dict[int | None, Hunt | None] = {} if self.general else {None: Hunt(statement, seed)}
        self.found: dict[str, Exact] | None = None

    def _instance(self, k: int) -> Hunt | None:
        specialise = Formulas(k=k).specialise
        with suppress(InputError, TypeError):  # an index of h beyond k, or a sum whose length is not k's
            parts = (self.statement.conclusion, *self.statement.given)
            first, *rest = (Relation(specialise(r.lhs), r.op, specialise(r.rhs)) for r in parts)
            return Hunt(Statement(first, rest), self.seed)
        return None

    def _sizes(self, effort: int) -> Iterator[int | None]:
        if not self.general:
            yield None
        elif symbols.k in self.statement.variables and not any(isinstance(r, Every) for r in self.statement.given):
            low, _ = constant_ends(symbols.k, Context(self.statement.hypotheses))
            first = int(low.value) if low else 2
            yield from range(first, min(first + 5 + 3 * effort, _LARGEST_K_TRIED + 1))

    def round(self, effort: int, hints: Any = ()) -> bool:
        """Whether there is a counterexample now. It is in `found` from before it is shrunk."""
        for k in self._sizes(effort):
            if k not in self.hunts:
                self.hunts[k] = self._instance(k)
            if hunt := self.hunts[k]:
                try:
                    hunt.round(effort, hints)
                except Found as failure:
                    self._record(hunt, k, failure.point)
                    self._record(hunt, k, hunt.shrunk(failure.point))
                    return True
        return False

    def _record(self, hunt: Hunt, k: int | None, point: Any) -> None:
        values = {x.name: value for x, value in zip(hunt.statement.variables, point, strict=True)}
        self.found = values | ({} if k is None else {"k": fmpq(k)})
        self.instance = hunt.statement


class _Attempt:
    """One statement's search, which keeps what it has learnt when the time runs out."""

    def __init__(self, relation: Relation, context: Context) -> None:
        self.planner = Planner()
        self.goal = Goal(relation, context, PlanFacts(set(), self.planner.answer))

    def run(self, hunts: _Hunts | None, efforts: range = EFFORTS) -> list[Any] | None:
        """A plan; or None, if a counterexample turns up or every effort is spent."""
        planner = self.planner
        for effort in efforts[:3] if hunts and hunts.general else efforts:
            hints, planner.hints = planner.hints[-2 - effort :], []
            if hunts and hunts.round(effort, hints):
                return None
            planner.signs.effort = effort
            planner.touches = hunt.touches if hunts and (hunt := hunts.hunts.get(None)) else {}
            if planner.solve(self.goal, splits=1 + 2 * effort, derivatives=min(2 + effort, 6), whole=True):
                return planner.plan
        return None

    def region(self) -> tuple[tuple[Relation, ...], ...]:
        """The cases that are not settled, each as the bounds that were added to the hypotheses."""
        pieces = []
        for piece in self.planner.left(self.goal):
            added = [r for r in piece.context.relations if r not in self.goal.context.relations]
            pieces.append(tuple({(r.lhs, r.op[0]): r for r in added}.values()))
        return tuple(pieces)

    def obstacle(self) -> str:
        """What stands in the way, as far as is known."""
        context = self.goal.context
        with suppress(Rejected):
            for condition in dict.fromkeys(domain_conditions(context, *self.goal.relation.sides)):
                if not context.is_positive(condition.gap) and not self.planner.algebra(self.goal.sub(condition)):
                    return (
                        f"the relation may be undefined somewhere, as {brief(condition)} is not shown; add it to given"
                    )
        return ""


def _out_of_time(budget: Budget) -> str:
    return f"no proof and no counterexample within {budget.seconds:g} s"


def oracle(seconds: float) -> Oracle:
    """An oracle for all of the checker's rules, `Automatic` among them, with so many seconds from now.

    It answers None where it finds no certificate, and raises Undecided when the time is up.
    """
    budget = Budget(seconds)

    def polynomial(problem: Problem) -> Any:
        signs = Signs()
        signs.effort = 2
        return signs(problem)

    def planned(attempt: _Attempt) -> Any:
        try:
            hunts = _Hunts(Statement(attempt.goal.relation, attempt.goal.context.hypotheses), 0)
        except InputError:
            return attempt.run(None, EFFORTS[:2])
        return attempt.run(None, EFFORTS[:1]) if hunts.general else attempt.run(hunts)

    def answer(question: Problem | Goal) -> Any:
        attempt = _Attempt(question.relation, question.context) if isinstance(question, Goal) else None
        try:
            return budget.run(lambda: planned(attempt) if attempt else polynomial(question))
        except OutOfTime:
            left = f"; left: {Result.describe(attempt.region())}" if attempt else ""
            raise Undecided(_out_of_time(budget) + left) from None

    return answer


def counterexample(statement: Statement, seconds: float, seed: int = 0) -> dict[str, Exact] | None:
    """Values, by name, at which the checker finds the statement false, shrunk as far as the time allows.

    If k is symbolic, they belong to the statement's instance at the value under "k".
    """
    budget, searches = Budget(seconds), []

    def search() -> None:
        searches.append(_Hunts(statement, seed))
        any(map(searches[0].round, EFFORTS))

    with suppress(OutOfTime):
        budget.run(search)
    return searches[0].found if searches else None


def _is_contradictory(statement: Statement) -> bool:
    """Whether the checker shows that some hypothesis fails wherever the others hold."""
    if Context(statement.hypotheses).is_contradictory:
        return True
    for part in statement.given:
        others = [r for r in statement.hypotheses if r != part]
        if isinstance(part, Relation) and _Attempt(part.negated(), Context(others)).run(None, EFFORTS[:1]):
            return True
    return False


class _Decision:
    """`result` is always the best that is known so far."""

    def __init__(self, statement: Statement, seed: int, model: Formulas) -> None:
        self.statement, self.seed, self.model = statement, seed, model
        self.attempt = _Attempt(statement.conclusion, Context(statement.hypotheses))
        self.result, self.hunts = Result(statement, "undecided"), None

    def _proved(self, plan: list[Any]) -> Result:
        step = Step("", self.statement.conclusion, given=self.statement.given, by=Automatic())
        rules = check_step(step, (), lambda _: plan)
        return Result(self.statement, "proved", certificate={"version": 1, "plan": plan}, rules=tuple(sorted(rules)))

    def run(self) -> None:
        hunts = self.hunts = _Hunts(self.statement, self.seed)
        plan = self.attempt.run(hunts, EFFORTS[:1])
        if plan is None and hunts.found is None:
            self.result = replace(self.result, reason=self.attempt.obstacle())
            plan = self.attempt.run(hunts, EFFORTS[1:])
        if plan is not None:
            self.result = self._proved(plan)
            if not any(hunt.is_inhabited for hunt in hunts.hunts.values() if hunt):
                self.result = replace(self.result, reason="no point was found that satisfies the hypotheses")
                if _is_contradictory(self.statement):
                    reason = "the hypotheses contradict each other, so the claim says nothing"
                    self.result = replace(self.result, reason=reason, vacuous=True)

    def outcome(self, ending: str) -> Result:
        hunts = self.hunts
        if hunts and hunts.found is not None:
            point = Counterexample(hunts.instance, hunts.found, self.model)
            return Result(self.statement, "refuted", counterexample=point)
        if self.result.status == "proved":
            return self.result
        reasons = [ending, self.result.reason]
        if hunts and hunts.general:
            tried = [k for k, hunt in hunts.hunts.items() if k and hunt]
            reasons += [f"k from {tried[0]} to {tried[-1]} was searched"] if tried else []
            reasons += ["sums of symbolic length need a proof in steps, so give the model a k"]
        elif hunts and not any(hunt.is_inhabited for hunt in hunts.hunts.values() if hunt):
            reasons += ["no point was found that satisfies the hypotheses"]
        return replace(self.result, reason="; ".join(filter(None, reasons)), region=self.attempt.region())


def decide(statement: Statement, budget: Budget, seed: int, model: Formulas) -> Result:
    """The verdict on a statement. A counterexample also names the d and h of the model, where it has them."""
    start, decision = time.perf_counter(), _Decision(statement, seed, model)
    try:
        budget.run(decision.run)
        ending = "no proof and no counterexample by any method"
    except OutOfTime:
        ending = _out_of_time(budget)
    return replace(decision.outcome(ending), seconds=time.perf_counter() - start)
