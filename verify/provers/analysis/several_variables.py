"""A claim in several real variables: follow one of them from an end of its range or from a point of contact."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from verify.errors import Rejected
from verify.kernel.axioms import negation
from verify.kernel.rules import Theorem
from verify.kernel.terms import ONE, ZERO, Term
from verify.provers.analysis.derivatives import Quotient, from_ends, quotients
from verify.provers.analysis.ends import bound, ends_from, interval, linear_ends
from verify.provers.analysis.expressions import is_algebraic, nodes, unknowns
from verify.provers.analysis.forms import form
from verify.provers.analysis.hypotheses import nonlinear
from verify.provers.analysis.products import varying_factors
from verify.provers.analysis.regions import Move, Region
from verify.provers.analysis.zeros import solutions
from verify.provers.inference import either_way, gap_of, kind_of
from verify.tactics.boxes import in_order, is_bound
from verify.tactics.linear import implied
from verify.tactics.polynomials import atoms_in, atoms_of_fractions, canonical, product_term

_MOST_VARIABLES = 8
_LONGEST = 16  # subterms of a point at which to split
_STEPS_FOR_CORNERS = 150  # the corners are many, but no choice is made among them
COST = 3


def real_variables(goal: Term) -> list[Term]:
    return [x for x in in_order(unknowns(goal)) if x.op == "variable" and not x.is_integer][:_MOST_VARIABLES]


def _turning_point(quotient: Quotient, guesses: Sequence[Term], region: Region) -> Term | None:
    """A value of x at which the quotient seems to be least, and on both sides of which there are samples."""
    x, samples, directions = quotient.x, region.samples(quotient.gap), quotient.directions(region)
    if not samples.sign(quotient.divisor):
        return None
    for value in guesses:
        sides = samples.signs(x - value)
        if samples.sign(x - value) is None and all(a * b >= 0 for a, b in zip(sides, directions, strict=True)):
            return value
    return None


def _deciding_factor(quotient: Quotient, region: Region) -> Term | None:
    """A term free of x, whose sign is that of the derivative."""
    with suppress(Rejected):
        varying = varying_factors(form(quotient.slope, region), region) if quotient.direction(region) is None else []
        if varying and not any(quotient.x in factor.variables for factor, _ in varying):
            return product_term(1, [(factor, 1) for factor, _ in varying])
    return None


def _preference(quotient: Quotient) -> tuple[bool, int]:
    return not is_algebraic(quotient.slope), quotient.rank


def by_derivatives(goal: Term, region: Region) -> Iterator[Move]:
    gap, variables = canonical(gap_of(goal)), real_variables(goal)
    candidates = sorted((q for x in variables for q in quotients(gap, x, region)), key=_preference)
    turning = []
    for quotient in candidates:
        if quotient.direction(region) is not None:
            yield from from_ends(goal, quotient, region, COST)
        elif (value := _turning_point(quotient, [ZERO, ONE, *variables], region)) is not None:
            yield region.splitting(quotient.x <= value, goal)
        else:
            turning.append(quotient)
    for quotient in sorted(turning, key=lambda quotient: quotient.divisor is not ONE):
        guesses = [value for value in solutions(quotient.slope, quotient.x, region) if len(nodes(value)) <= _LONGEST]
        if (value := _turning_point(quotient, guesses, region)) is not None:
            yield region.splitting(quotient.x <= value, goal)


def _at_both_ends(goal: Term, quotient: Quotient, factor: Term, region: Region, depth: int) -> Theorem:
    def from_its_end(case: Term) -> Theorem:
        move = next(from_ends(goal, quotient, region.assuming(case), COST), None)
        return move.attempt(depth) if move else region.assuming(case).prove(goal, depth)

    with region.search.granting(_STEPS_FOR_CORNERS):
        return either_way(factor >= 0, from_its_end(factor >= 0), from_its_end(negation(factor >= 0)))


def has_variable_bounds(goal: Term, region: Region) -> bool:
    """Whether a variable that occurs only inside functions lies between two ends that are no numbers."""
    outside = list(atoms_of_fractions(goal))
    inner = (x for x in real_variables(goal) if x not in outside)
    return any(len({end.is_lower for end in linear_ends(x, region.context) if end.value.variables}) == 2 for x in inner)


def by_corners(goal: Term, region: Region) -> Iterator[Move]:
    """Between two ends, a gap that is monotone in x, in whichever direction, is least at one of them."""
    for x in real_variables(goal):
        quotient = Quotient(canonical(gap_of(goal)), ONE, x, 0)
        is_between = len({end.is_lower for end in linear_ends(x, region.context)}) == 2
        is_simple = sum(x in atom.variables for atom in atoms_in(quotient.gap)) == 1
        if not (is_between and is_simple):
            continue
        if (factor := _deciding_factor(quotient, region)) is not None:
            yield Move(2, partial(_at_both_ends, goal, quotient, factor, region))
            return
        if has_variable_bounds(goal, region) and (move := next(from_ends(goal, quotient, region, 2), None)):
            yield move
            return


def extended_to_zero(goal: Term, region: Region) -> Iterator[Move]:
    """Let a variable that is bounded away from 0 come up to it, since 0 is often the point of contact."""
    if nonlinear(region):
        return
    for x in real_variables(goal):
        for end in filter(None, interval(x, region.context)):
            if end.value is not ZERO and (sign := implied(bound(x, ZERO, end.is_lower, True), region.context)):
                weaker = (
                    fact for fact in region.context if is_bound(fact.conclusion) and x in fact.conclusion.variables
                )
                near = [fact for fact in weaker if ends_from(x, fact)[0].is_lower == end.is_lower]
                facts = [*(fact for fact in region.context if fact not in near), sign]
                if region.search.region(fact.conclusion for fact in facts).is_plausible(goal):
                    yield Move(1, partial(region.search.prove_from, facts, goal))


def by_faces(goal: Term, region: Region) -> Iterator[Move]:
    """A strict goal, inside a weak linear hypothesis and on its edge."""
    if kind_of(goal) != ">":
        return
    for x in in_order(region.unknowns):
        for end in linear_ends(x, region.context):
            strict = bound(x, end.value, end.is_lower, True)
            if not x.is_integer and not implied(strict, region.context):
                yield region.splitting(strict, goal)
                return
