"""A claim in several real variables: follow one of them from an end of its range or from a point of contact."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from verify.errors import Rejected
from verify.kernel.terms import ONE, ZERO, Term
from verify.provers.analysis.derivatives import Quotient, from_ends, quotients
from verify.provers.analysis.ends import bound, interval, linear_ends
from verify.provers.analysis.expressions import unknowns
from verify.provers.analysis.forms import form
from verify.provers.analysis.hypotheses import solved_ends
from verify.provers.analysis.inference import gap_of, kind_of
from verify.provers.analysis.one_variable import middle
from verify.provers.analysis.products import varying_factors
from verify.provers.analysis.regions import Move, Region
from verify.provers.analysis.zeros import solutions
from verify.tactics.boxes import in_order, is_bound
from verify.tactics.linear import implied

_MOST_VARIABLES = 8
COST = 3


def real_variables(goal: Term) -> list[Term]:
    return [x for x in in_order(unknowns(goal)) if x.op == "variable" and not x.is_integer][:_MOST_VARIABLES]


def _turning_point(quotient: Quotient, others: list[Term], region: Region) -> Term | None:
    """A value of x at which the quotient seems to be least, and on both sides of which there are samples."""
    x, samples, directions = quotient.x, region.samples(quotient.gap), quotient.directions(region)

    def guesses() -> Iterator[Term]:
        yield from (ZERO, ONE, *(other for other in others if other is not x))
        yield from solutions(quotient.slope, x, region)

    for value in guesses() if samples.sign(quotient.divisor) else ():
        sides = samples.signs(x - value)
        if samples.sign(x - value) is None and all(a * b >= 0 for a, b in zip(sides, directions, strict=True)):
            return value
    return None


def _deciding_factor(quotient: Quotient, region: Region) -> Term | None:
    """A factor free of x, whose sign is that of the derivative."""
    with suppress(Rejected):
        varying = varying_factors(form(quotient.slope, region), region)
        if len(varying) == 1 and quotient.x not in varying[0][0].variables:
            return varying[0][0]
    return None


def by_derivatives(goal: Term, region: Region) -> Iterator[Move]:
    gap, variables = gap_of(goal), real_variables(goal)
    candidates = sorted((q for x in variables for q in quotients(gap, x, region)), key=lambda quotient: quotient.rank)
    for quotient in candidates:
        if quotient.direction(region) is not None:
            yield from from_ends(goal, quotient, region, COST)
        elif (value := _turning_point(quotient, variables, region)) is not None:
            yield region.splitting(quotient.x <= value, goal)
    for x in variables:
        ends = [end for end in solved_ends(x, region) if end.conclusion not in region.hypotheses]
        if ends:
            yield Move(1, partial(region.search.prove_from, [*region.context, *ends], goal))
    for quotient in candidates:
        sides = {end.is_lower for end in linear_ends(quotient.x, region.context)}
        if len(sides) == 2 and quotient.direction(region) is None and quotient.divisor is ONE:
            if (factor := _deciding_factor(quotient, region)) is not None:
                yield region.splitting(factor >= 0, goal, 0)


def widened(goal: Term, region: Region) -> Iterator[Move]:
    """Keep only the sign of a variable that is bounded away from 0, since 0 is often the point of contact."""
    for x in real_variables(goal):
        for sign in (x > 0, x < 0):
            if implied(sign, region.context):
                others = [
                    fact
                    for fact in region.context
                    if not is_bound(fact.conclusion) or x not in fact.conclusion.variables
                ]
                facts = [*others, implied(sign, region.context)]
                wider = region.search.region(fact.conclusion for fact in facts)
                ends = [end for end in interval(x, region.context) if end]
                if any(end.value is not ZERO for end in ends) and wider.is_plausible(goal):
                    yield Move(0, partial(region.search.prove_from, facts, goal))


def by_faces(goal: Term, region: Region) -> Iterator[Move]:
    """A strict goal, inside a weak linear hypothesis and on its edge."""
    for x in in_order(region.unknowns) if kind_of(goal) == ">" else ():
        for end in linear_ends(x, region.context):
            strict = bound(x, end.value, end.is_lower, True)
            if not x.is_integer and not implied(strict, region.context):
                yield region.splitting(strict, goal)
                return


def halving(goal: Term, region: Region) -> Iterator[Move]:
    """Split at 0 where that is inside a range; otherwise halve the variables in turn."""
    variables, samples = real_variables(goal), region.samples(goal)
    if signed := [x for x in variables if samples.sign(x) is None]:
        yield region.splitting(signed[0] <= 0, goal, COST)
    elif variables:
        x = variables[len(region.hypotheses) % len(variables)]
        yield region.splitting(x <= middle(*interval(x, region.context)), goal, COST)
