"""Rules of inference about the zeros and the sign of a function of one real variable.

An expression is defined on an open set, so a derivative at an end of an interval is two-sided.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from verify.checker.rules import Algebra, Goal, OnInterval, Rule, derivative
from verify.checker.statements import Instance, Relation

INTERMEDIATE_VALUE = "rule: the intermediate value theorem"
TAYLOR = "rule: the first derivative that is not zero gives the sign nearby"
FENCE = "rule: a function that falls through each of its zeros cannot rise past one"


@dataclass(frozen=True)
class _Choosing(OnInterval):
    """A rule that shows that some `x` exists. `by` proves its premises, and `then` the goal, with that x."""

    then: Rule = field(default_factory=Algebra, kw_only=True)

    def cited(self) -> Iterator[Instance]:
        yield from self.by.cited()
        yield from self.then.cited()


@dataclass(frozen=True)
class IntermediateValue(_Choosing):
    """If function(low) ≥ 0 ≥ function(high), then the function is zero at some x with low ≤ x ≤ high."""

    def prove(self, goal: Goal) -> None:
        goal.facts.used.add(INTERMEDIATE_VALUE)
        self.require_smooth(goal, ">=", self.by)
        self.by.prove(goal.sub(Relation(self.at(self.low), ">=", 0)))
        self.by.prove(goal.sub(Relation(self.at(self.high), "<=", 0)))
        self.then.prove(goal.sub(goal.relation, *self.between(">="), Relation(self.function, "==", 0)))


@dataclass(frozen=True)
class Taylor(_Choosing):
    """The function is positive at some x with low < x < high, if its derivative of this `order` is positive at low,
    and those of lower order are zero there. Order 0 is continuity."""

    order: int

    def prove(self, goal: Goal) -> None:
        goal.facts.used.add(TAYLOR)
        self.require_smooth(goal, ">", self.by)
        rate = self.function
        for _ in range(self.order):
            self.by.prove(goal.sub(Relation(self.at(self.low, rate), "==", 0)))
            rate = derivative(rate, self.x)
        self.by.prove(goal.sub(Relation(self.at(self.low, rate), ">", 0)))
        self.then.prove(goal.sub(goal.relation, *self.between(">"), Relation(self.function, ">", 0)))


@dataclass(frozen=True)
class Fence(OnInterval):
    """function(high) < 0, if function(low) ≤ 0 and the derivative is negative at each zero from low to high > low.

    The goal must follow.
    """

    def prove(self, goal: Goal) -> None:
        goal.facts.used.add(FENCE)
        self.require_smooth(goal, ">")
        rate = derivative(self.function, self.x)
        self.by.prove(goal.sub(Relation(self.at(self.low), "<=", 0)))
        self.by.prove(goal.sub(Relation(rate, "<", 0), *self.between(">="), Relation(self.function, "==", 0)))
        Algebra().prove(goal.sub(goal.relation, Relation(self.at(self.high), "<", 0)))
