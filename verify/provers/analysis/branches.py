"""Abs, Max, Min and `if`, branch by branch; and the points at which a function is not smooth."""

from collections.abc import Iterator
from contextlib import suppress

from verify.errors import Rejected
from verify.kernel.axioms import negation
from verify.kernel.expansion import comparison
from verify.kernel.rules import Theorem
from verify.kernel.terms import Term, equal, replaced
from verify.provers.analysis.ends import bound, linear_ends
from verify.provers.analysis.expressions import found_in, unknowns
from verify.provers.analysis.one_variable import sign_change
from verify.provers.analysis.regions import Move, Region
from verify.provers.analysis.rewriting import with_equations
from verify.provers.inference import either_way, gap_of, kind_of
from verify.tactics.boxes import in_order, is_bound
from verify.tactics.context import Context, assume, is_relation
from verify.tactics.linear import implied, linear
from verify.tactics.logic import axiom, follow

_MOST_GUESSED = 4  # variables


def _value(conditional: Term, decided: Theorem) -> Theorem:
    """The conditional's value, from its test or the negation of that."""
    test, then, otherwise = conditional.args
    return follow(axiom("if_true" if decided.conclusion is test else "if_false", Q=test, x=then, y=otherwise), decided)


def _settled(conditional: Term, region: Region) -> Theorem | None:
    """That the conditional is one of its branches throughout the region, where the samples suggest so."""
    test, then, otherwise = conditional.args
    if (
        not is_relation(test)
        or kind_of(test) not in (">", ">=")
        or not (sign := region.samples(test).sign(gap_of(test)))
    ):
        return None
    holds, fails = (test, negation(test))[::sign]
    larger, smaller, kind = comparison(holds)
    weak = larger >= smaller
    is_continuous = implied(equal(then, otherwise), Context([assume(equal(larger, smaller))]))
    if kind == ">=" or not is_continuous:
        return (decided := region.shows(holds)) and _value(conditional, decided)
    if (decided := region.shows(weak)) is None:
        return None
    inside = _value(conditional, assume(holds))
    tie = linear(inside.conclusion, Context([decided, assume(fails), _value(conditional, assume(fails))]))
    return either_way(test, *(inside, tie)[::sign])


def by_branches(goal: Term, conditional: Term, region: Region, depth: int) -> Theorem:
    """Remove an innermost conditional from the goal and the hypotheses."""
    test = conditional.args[0]
    if equation := _settled(conditional, region):
        return with_equations(goal, [equation], region.context.facts, region, depth)
    variables = region.unknowns | unknowns(goal)

    def in_case(case: Term) -> Theorem:
        equation, facts = _value(conditional, assume(case)), region.context.facts
        branch = replaced(goal, {conditional: equation.conclusion.args[1]})
        is_elsewhere = conditional in found_in(region.hypotheses, "if")
        if len(variables) <= 2 and not is_bound(test) and not is_elsewhere and region.is_plausible(branch):
            with suppress(Rejected):
                return with_equations(goal, [equation], facts, region, depth)
        return with_equations(goal, [equation], [*facts, assume(case)], region, depth)

    return either_way(test, in_case(test), in_case(negation(test)))


def singular_end(goal: Term, region: Region) -> Term | None:
    """The strict form of a weak bound at which a logarithm's argument, a radicand or a denominator is 0."""
    arguments = [node.args[0] for node in found_in([goal], "log", "sqrt", "inverse") if node.variables]
    for x in in_order(unknowns(goal)):
        for end in linear_ends(x, region.context):
            if not end.is_strict and not x.is_integer and kind_of(end.fact.conclusion) != "==":
                strict, samples = bound(x, end.value, end.is_lower, True), region.samples(goal)
                there = (replaced(argument, {x: end.value}) for argument in arguments if x in unknowns(argument))
                if not implied(strict, region.context) and samples.points and 0 in map(samples.sign, there):
                    return strict
    return None


def _linear_of_same_sign(term: Term, variables: list[Term], region: Region) -> Term | None:
    """A variable, or its difference from 1 or from another, that seems to change its sign just where the term does."""
    samples = region.samples(term)
    if samples.sign(term) is not None:
        return None
    for x in variables:
        for guess in (x, x - 1, *(x + other * sign for other in variables if other is not x for sign in (-1, 1))):
            if len({a * b for a, b in zip(samples.signs(term), samples.signs(guess), strict=True)} - {0}) == 1:
                return guess
    return None


def _simpler_test(term: Term, goal: Term, region: Region) -> Term | None:
    """A linear inequality that seems to decide the term's sign, or in one variable to cut off one change of it."""
    variables = in_order(region.unknowns | unknowns(goal))
    if len(variables) == 1:
        zero = sign_change(term, variables[0], region)
        return None if zero is None else variables[0] <= zero
    guess = _linear_of_same_sign(term, variables[:_MOST_GUESSED], region)
    return None if guess is None else guess >= 0


def by_sign_of(term: Term, goal: Term, region: Region) -> Iterator[Move]:
    """Split where the term changes its sign."""
    if (test := _simpler_test(term, goal, region)) is not None:
        yield region.splitting(test, goal)
    elif not any(case in region.hypotheses for case in (term >= 0, negation(term >= 0))):
        yield region.splitting(term >= 0, goal)
