"""What the hypotheses say about one variable: where its range ends."""

from dataclasses import dataclass
from functools import cached_property

from flint import fmpq

from verify.kernel.expansion import combination
from verify.kernel.rules import Theorem
from verify.kernel.terms import Term, make
from verify.provers.analysis.expressions import unknowns
from verify.provers.inference import combined, kind_of
from verify.tactics.boxes import ball_of
from verify.tactics.context import Context, per_context
from verify.tactics.polynomials import alone, as_sum, gap


@dataclass(frozen=True)
class End:
    """That x is above `value`, if `is_lower`, or below it. The gap is `weight` times that of the fact."""

    x: Term
    value: Term
    is_lower: bool
    is_strict: bool
    fact: Theorem
    weight: fmpq

    @cached_property
    def formula(self) -> Term:
        return bound(self.x, self.value, self.is_lower, self.is_strict)

    @cached_property
    def theorem(self) -> Theorem:
        return combined(self.formula, (self.weight, self.fact))


def bound(x: Term, value: Term, is_lower: bool, is_strict: bool) -> Term:
    return make((">" if is_lower else "<") + ("" if is_strict else "="), x, value)


def ends_from(x: Term, fact: Theorem) -> list[End]:
    """A relation that is linear in x with a rational slope, solved for x."""
    kind, terms, own = kind_of(fact.conclusion), gap(fact.conclusion), alone(x)
    rest = {monomial: coefficient for monomial, coefficient in terms.items() if monomial != own}
    if kind == "!=" or own not in terms or any(x in unknowns(atom) for monomial in rest for atom, _ in monomial):
        return []
    slope, value = terms[own], as_sum(combination((-1 / terms[own], rest)))
    signs = (1, -1) if kind == "==" else (1,)
    return [End(x, value, sign * slope > 0, kind == ">", fact, sign / abs(slope)) for sign in signs]


@per_context
def linear_ends(x: Term, context: Context) -> list[End]:
    """The ends that the facts give. Of those that are numbers, only the tightest on each side."""
    ends = [end for fact in context.relations if x in unknowns(fact.conclusion) for end in ends_from(x, fact)]
    found = [end for end in ends if end.value.variables]
    for is_lower in (True, False):
        side = [end for end in ends if end.is_lower == is_lower and not end.value.variables]
        if len(side) > 1:
            side.sort(key=lambda end: (ball_of(end.value, 200).mid() * (-1 if end.is_lower else 1), not end.is_strict))
        found += side[:1]
    return found


def interval(x: Term, context: Context) -> tuple[End | None, End | None]:
    """The lower and upper end of x that are numbers. None stands for an infinite one."""
    ends = {end.is_lower: end for end in linear_ends(x, context) if not end.value.variables}
    return ends.get(True), ends.get(False)


def without(x: Term, context: Context) -> list[Theorem]:
    """The facts that do not mention x, and that each of its lower ends lies below each upper one."""
    kept, ends = [fact for fact in context if x not in unknowns(fact.conclusion)], linear_ends(x, context)
    for low in (end for end in ends if end.is_lower):
        for high in (end for end in ends if not end.is_lower):
            if low.value is not high.value and (low.value.variables or high.value.variables):
                ordered = bound(high.value, low.value, True, low.is_strict or high.is_strict)
                kept.append(combined(ordered, (low.weight, low.fact), (high.weight, high.fact)))
    return kept
