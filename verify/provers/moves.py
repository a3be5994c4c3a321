"""Write a plan for the rule `Automatic`, by trying moves in the checker itself and undoing those that fail."""

import math
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import sympy
from flint import fmpq, fmpq_mpoly
from sympy import Expr

from verify.checker.automatic import MOVES, terms_of
from verify.checker.rules import Goal
from verify.checker.statements import Instance, Relation
from verify.errors import Rejected
from verify.kernel.signs import Problem, each_term, plain_sign
from verify.numeric import notation
from verify.tactics.signs.encoding import Certificate
from verify.tactics.signs.search import certify
from verify.tactics.signs.subdivision import can_subdivide, subdivide

Tactic = Callable[[Goal], bool]
"""Adds a proof of the goal to the plan and returns True, or leaves the plan as it was."""

_FIRST_WORK = 6_000
_SHORT, _LATE = 16, 2  # the terms of a goal that gets linear programs at once, and the effort at which any does
_LONGEST_SAMPLED = 3_000
_HIGHEST_SAMPLED = 5_000


def _fails_somewhere(problem: Problem) -> bool:
    """Whether one of some random points, of every size, satisfies the facts and not the goal."""
    degree = max(max(p.degrees()) for p in (problem.goal, *(fact for fact, _ in problem.facts)))
    if len(problem.goal) > _LONGEST_SAMPLED or degree > _HIGHEST_SAMPLED:
        return False
    holds, draw = {">=": lambda x: x >= 0, ">": lambda x: x > 0, "==": lambda x: x == 0}, random.Random(0)
    for _ in range(24):
        steps = ((r.least, fmpq(2) ** draw.randint(-8, 8)) for r in problem.ranges)
        point = [step * draw.choice((-1, 1)) if least is None else least + step for least, step in steps]
        if not holds[problem.kind](problem.goal(*point)) and all(holds[k](f(*point)) for f, k in problem.facts):
            return True
    return False


def _primitive(polynomial: fmpq_mpoly) -> fmpq_mpoly:
    """Without the monomial and the number that its terms share."""
    return polynomial / polynomial.term_content() / polynomial.leading_coefficient()


class Signs:
    """An oracle for polynomial problems that remembers its answers, and works harder as `effort` rises."""

    def __init__(self) -> None:
        self.effort = 0
        self._tried: list[tuple[Problem, float, Certificate | None]] = []

    def __call__(self, problem: Problem) -> Certificate | None:
        if problem.kind != "==" and plain_sign(each_term(problem.goal), problem.ranges) in (">", problem.kind):
            return {}
        alike = (row for row in self._tried if row[0].ranges == problem.ranges and row[0] == problem)
        _, spent, found = next(alike, (problem, -1, None))
        if found is None and spent < self.effort:
            hopeless = spent < 0 and _fails_somewhere(problem)
            found = None if hopeless else self._search(problem, spent)
            self._tried = [(problem, math.inf if hopeless else self.effort, found), *self._tried[:500]]
        return found

    def _search(self, problem: Problem, spent: float) -> Certificate | None:
        """`certify` may end in linear programs, which are slow: they wait, where subdivision stands a chance."""
        goal, work = problem.goal, _FIRST_WORK * 6**self.effort
        if spent < 0 and any(1 < len(p) == len(goal) and _primitive(p) == _primitive(goal) for p, _ in problem.facts):
            return certify(problem) or subdivide(problem, work)
        found = subdivide(problem, work)
        is_early = len(goal) <= _SHORT or not can_subdivide(problem, _FIRST_WORK)
        return certify(problem) if found is None and spent < (0 if is_early else _LATE) <= self.effort else found


class _InTurn:
    """A rule that hands each smaller goal to the next tactic."""

    def __init__(self, tactics: Iterable[Tactic]) -> None:
        self.tactics = iter(tactics)

    def cited(self) -> Iterator[Instance]:
        return iter(())

    def prove(self, goal: Goal) -> None:
        if not next(self.tactics)(goal):
            raise Rejected("a smaller goal is not proved")


def _written(item: Any, positions: dict[Expr, int]) -> Any:
    """Relations and expressions, at any depth in lists, in the form that a plan holds them."""
    if isinstance(item, list):
        return [_written(part, positions) for part in item]
    if isinstance(item, Relation):
        return [_written(item.lhs, positions), item.op, _written(item.rhs, positions)]
    if not isinstance(item, Expr):
        return item
    if item in positions:
        return positions[item]
    if item.is_Add or item.is_Mul:
        return ["+" if item.is_Add else "*", *_written(list(item.args), positions)]
    if isinstance(item, sympy.exp) or item is sympy.E:
        return ["exp", _written(item.as_base_exp()[1], positions)]
    if item.is_Pow and item.exp.is_Integer and abs(item.exp) <= 100:
        product = ["*", *[_written(item.base, positions)] * abs(item.exp.p)]
        return product if item.exp > 0 else ["1/", product]
    return notation.text(notation.number(item))


class Writer:
    """The plan so far."""

    def __init__(self) -> None:
        self.plan: list[Any] = []
        self.signs = Signs()
        self.moves_left = math.inf

    def answer(self, problem: Problem) -> Certificate | None:
        """The oracle that the moves see."""
        self.plan.append(certificate := self.signs(problem))
        return certificate

    def move(self, goal: Goal, name: str, *arguments: object, then: Iterable[Tactic] = ()) -> bool:
        """Make a move, and prove the smaller goals by the tactics `then`, in order."""
        mark, self.moves_left = len(self.plan), self.moves_left - 1
        if self.moves_left < 0:
            return False
        try:
            data = _written(list(arguments), {term: n for n, term in enumerate(terms_of(goal))} if arguments else {})
            self.plan.append([name, *data])
            MOVES[name](goal, _InTurn(then), *data)
        except (Rejected, ValueError):  # InputError among them
            del self.plan[mark:]
            return False
        return True

    def algebra(self, goal: Goal) -> bool:
        return self.move(goal, "algebra")

    def having(self, goal: Goal, lemmas: Sequence[tuple[Relation, Tactic]], then: Tactic) -> bool:
        """Prove each lemma by its tactic, and then the goal with them all."""
        if not lemmas:
            return then(goal)
        (lemma, tactic), *rest = lemmas
        return self.move(goal, "have", lemma, then=(tactic, lambda last: self.having(last, rest, then)))
