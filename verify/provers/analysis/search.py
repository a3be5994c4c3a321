"""The order in which the methods are tried on a relation."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from verify.errors import Rejected
from verify.kernel.axioms import negation
from verify.kernel.expansion import comparison
from verify.kernel.rules import Theorem
from verify.kernel.terms import FALSE, Term
from verify.provers.analysis import comparisons, hypotheses, integers, one_variable, several_variables
from verify.provers.analysis.branches import by_branches, singular_end
from verify.provers.analysis.closing import in_atoms, on_boxes
from verify.provers.analysis.ends import without
from verify.provers.analysis.exponentials import (
    clearing_rate,
    exponentiated,
    exponentiating,
    from_exponential,
    taking_logarithms,
    to_exponential,
)
from verify.provers.analysis.expressions import found_in, has_shape, is_algebraic, nodes, unknowns
from verify.provers.analysis.forms import form
from verify.provers.analysis.inference import combined, either_way, gap_of, kind_of
from verify.provers.analysis.products import by_factors, is_reduced, varying_factors
from verify.provers.analysis.regions import Move, Region
from verify.provers.analysis.rewriting import eliminations, informative, pinned, with_equations
from verify.provers.polynomials.tactic import polynomially
from verify.tactics.boxes import in_order, numerically
from verify.tactics.context import Context, assume, is_relation
from verify.tactics.linear import falsehood, linear
from verify.tactics.logic import after_rewriting, axiom, by_contradiction, follow, from_falsehood
from verify.tactics.normal import normal_context, normal_equations

_PENALTY = 3  # of depth, for each move that has failed before
_MOST_COMPARED = 5  # atoms, in the first round
_UNSETTLED = ("defined", "derivative", "if", "sum", "elementary", "binomial", "factorial", "floor")


def prove(goal: Term, region: Region, depth: int) -> Theorem:
    """A relation or falsehood. Later moves get less depth, so that a round strays little from the first choices."""
    if absurd := falsehood(region.context):
        return from_falsehood(goal, absurd)
    if simplified := _simplified(goal, region):
        return simplified.attempt(depth)
    penalty = 0
    for move in _moves(goal, region, depth):
        if move.cost + penalty <= depth or not move.cost:
            with suppress(Rejected):
                return move.attempt(max(depth - move.cost - penalty, 0))
            penalty += _PENALTY if move.cost else 0
    raise Rejected("no method proves the goal")


def _simplified(goal: Term, region: Region) -> Move | None:
    """A move that loses nothing, so that no other need be tried."""
    context, search = region.context, region.search
    if found_in([goal, *(fact.conclusion for fact in context.relations)], *_UNSETTLED):
        facts, equations = normal_context(context).facts, normal_equations(goal, context)
        if equations or {fact.conclusion for fact in facts} != set(region.hypotheses):
            return Move(
                0, lambda d: after_rewriting(goal, equations, lambda g: search.prove_from(informative(facts), g, d))
            )
    if equation := pinned(region):
        return Move(0, partial(with_equations, goal, [equation], context.facts, region))
    if has_shape([goal, *region.hypotheses]) and (values := next(integers.each_value(goal, region), None)):
        return values
    if floors := integers.naming_floors(goal, region):
        return floors
    if conditionals := found_in([goal, *(fact.conclusion for fact in context.relations)], "if"):
        return Move(0, partial(by_branches, goal, min(conditionals, key=lambda c: len(nodes(c.args[0]))), region))
    return None


def _closing(tactic: object, *arguments: object) -> Move:
    return Move(0, lambda _: tactic(*arguments))  # type: ignore[operator]


def _moves(goal: Term, region: Region, depth: int) -> Iterator[Move]:
    formulas = [goal, *(fact.conclusion for fact in region.context.relations)]
    if has_shape(formulas):
        yield _closing(in_atoms, goal, region.context, min(region.search.effort, 1))
        yield from integers.moves(goal, region) if depth else ()
        return
    if not goal.variables and goal is not FALSE:
        yield _closing(numerically, goal)
    samples = region.samples(goal)
    if (point := samples.failure(goal)) is not None:
        region.search.hints.append(point)
        return
    if samples.points and (narrower := _without_idle_unknowns(goal, region)):
        yield narrower
        if len(region.unknowns - unknowns(goal)) == len(region.unknowns) or not hypotheses.involved(region):
            return
    if all(map(is_algebraic, formulas)):
        yield from _algebraic(goal, region)
    elif not samples.points:
        yield from _without_samples(goal, region)
    elif kind_of(goal) in ("==", "!="):
        yield from _equality(goal, region)
    else:
        yield from _inequality(goal, region, depth)


def _without_idle_unknowns(goal: Term, region: Region) -> Move | None:
    """Forget the unknowns that the goal lacks, as far as it still seems to hold."""
    context = region.context
    for x in in_order(region.unknowns - unknowns(goal)):
        fewer = Context(informative(without(x, context)))
        if region.search.region(fact.conclusion for fact in fewer).is_plausible(goal):
            context = fewer
    return None if context is region.context else Move(0, partial(region.search.prove_from, context.facts, goal))


def _algebraic(goal: Term, region: Region) -> Iterator[Move]:
    effort, has_roots = region.search.effort, any(root.variables for root in found_in([goal], "sqrt"))
    has_samples = bool(region.samples(goal).points)
    is_inequality = kind_of(goal) in (">", ">=") and goal is not FALSE
    if has_roots and has_samples and is_inequality:
        yield _closing(on_boxes, goal, region)
    yield _closing(polynomially, goal, region.context, 0)
    if found_in([goal], "exp", "log", "sqrt", "sin", "cos", "atan") and has_samples:
        yield from _by_form(goal, region)
    if effort <= 1 and not has_samples:
        yield from eliminations(goal, region)
    if has_samples and is_inequality and not has_roots:
        yield _closing(on_boxes, goal, region)
    if effort:
        yield _closing(polynomially, goal, region.context, effort)
    if has_samples and is_inequality:
        yield from taking_logarithms(goal, region, 2)
    if any(x.is_integer for x in goal.variables):
        yield from integers.each_value(goal, region)


def _by_form(goal: Term, region: Region) -> Iterator[Move]:
    with suppress(Rejected):
        if not is_reduced(goal, region):
            yield Move(0, partial(by_factors, goal, region))


def _lifted(region: Region) -> Context:
    """The hypotheses, with those that are linear in logarithms exponentiated too."""
    rates = {h: clearing_rate(h) for h in hypotheses.involved(region)}
    return region.context.knowing(*(to_exponential(assume(h), rate) for h, rate in rates.items() if rate))


def _without_samples(goal: Term, region: Region) -> Iterator[Move]:
    """The region is empty, or too thin for samples, as where a hypothesis is an equation."""
    yield _closing(in_atoms, goal, _lifted(region), region.search.effort)
    yield from eliminations(goal, region)
    yield from hypotheses.contradictions(goal, region, 1)
    yield from _excluded_points(goal, region)
    if goal is not FALSE:
        yield from hypotheses.subtractions(goal, region, 2)
        yield from hypotheses.contrapositive(goal, region, 1)
    yield from _by_comparisons(goal, region)


def _equality(goal: Term, region: Region) -> Iterator[Move]:
    larger, smaller, kind = comparison(goal)
    if kind == "==":

        def both_ways(depth: int) -> Theorem:
            sides = [region.prove(side, depth) for side in (larger <= smaller, larger >= smaller)]
            return follow(axiom("antisymmetry", x=larger, y=smaller), *sides)

        yield Move(0, lambda _: combined(goal, (1, form(gap_of(goal), region).equation)))
        yield from exponentiating(goal, region, 1)
        yield Move(1, both_ways)
    elif sign := region.samples(goal).sign(gap_of(goal)):
        strict = larger > smaller if sign > 0 else larger < smaller
        yield Move(0, lambda depth: linear(goal, Context([region.prove(strict, depth)])))
    else:
        yield _closing(in_atoms, goal, region.context, 0)
        yield from _excluded_points(goal, region)
        yield from _by_sign_of(gap_of(goal), goal, region)


def _excluded_points(goal: Term, region: Region) -> Iterator[Move]:
    """A hypothesis a ≠ b is a < b or a > b."""

    def either_side(difference: Term, depth: int) -> Theorem:
        (lhs, rhs), others = difference.args[0].args, region.without(difference).context.facts

        def side(strict: Term, case: Term) -> Theorem:
            known = by_contradiction(strict, Context([assume(difference), assume(case)]), linear)
            return region.search.prove_from(informative([*others, known]), goal, depth)

        return either_way(lhs <= rhs, side(lhs < rhs, lhs <= rhs), side(lhs > rhs, negation(lhs <= rhs)))

    differences = [h for h in region.hypotheses if is_relation(h) and kind_of(h) == "!="]
    if simple := sorted(differences, key=lambda h: not hypotheses.is_linear(h))[:1]:
        yield Move(0 if hypotheses.is_linear(simple[0]) else 2, partial(either_side, simple[0]))


def _by_sign_of(term: Term, goal: Term, region: Region) -> Iterator[Move]:
    variables = region.unknowns | unknowns(goal)
    if len(variables) == 1 and (zero := one_variable.sign_change(term, *variables, region)) is not None:
        yield region.splitting(min(variables) <= zero, goal)
    elif not any(h in region.hypotheses for h in (term >= 0, negation(term >= 0))):
        yield region.splitting(term >= 0, goal)


def _by_comparisons(goal: Term, region: Region) -> Iterator[Move]:
    """Algebra, with more and more facts about the functions."""
    atoms, effort = comparisons.functions_in(goal, region), region.search.effort

    def attempt(with_tangents: bool, _: int) -> Theorem:
        found = [*comparisons.orders(atoms, region), *(comparisons.tangents(atoms, region) if with_tangents else ())]
        facts = [fact for fact in found if fact]
        with suppress(Rejected):
            return polynomially(goal, region.context.knowing(*facts), 0)
        with suppress(Rejected):
            return in_atoms(goal, Context([*comparisons.loosened(goal, region), *facts]), effort)
        if not effort:
            raise Rejected("algebra does not show the goal")
        return polynomially(goal, region.context.knowing(*facts), (effort + 1) // 2)

    if region.search.may_compare and len(atoms) <= _MOST_COMPARED + effort:
        yield Move(0, partial(attempt, False))
        if effort >= 2:
            yield Move(0, partial(attempt, True))


def _inequality(goal: Term, region: Region, depth: int) -> Iterator[Move]:
    variables, effort = in_order(region.unknowns | unknowns(goal)), region.search.effort
    is_univariate = len(variables) == 1 and variables[0].op == "variable"
    is_plain = is_univariate and not hypotheses.involved(region)
    yield from hypotheses.dropping(goal, region)
    yield _closing(on_boxes, goal, region)
    if not is_plain:
        yield _closing(in_atoms, goal, region.context, effort)
        if (rate := clearing_rate(goal)) is not None:
            power = exponentiated(goal, rate)
            yield _closing(lambda: from_exponential(goal, rate, in_atoms(power, _lifted(region), effort)))
    if any(is_relation(h) and kind_of(h) == "!=" and hypotheses.is_linear(h) for h in region.hypotheses):
        yield from _excluded_points(goal, region)
        return
    if (strict := singular_end(goal, region)) is not None:
        yield region.splitting(strict, goal, 0)
        return
    if any(x.is_integer for x in variables) and depth:
        yield from integers.moves(goal, region)
        return
    if not is_plain and depth:
        yield from _by_comparisons(goal, region)
        if bounding := list(hypotheses.as_bound(goal, region)):
            yield from bounding
            return
        if is_univariate and (split := hypotheses.range_from_hypotheses(variables[0], goal, region)) is not None:
            yield region.splitting(split, goal)
        yield from hypotheses.subtractions(goal, region, 2)
        yield from hypotheses.contrapositive(goal, region, 1)
    if not is_reduced(goal, region):
        varying = varying_factors(whole := form(gap_of(goal), region), region)
        if len(varying) < 2 or len(varying) < len(whole.factors):
            yield Move(0, partial(by_factors, goal, region))
        else:
            yield from _by_sign_of(varying[0][0], goal, region)
    elif depth and is_univariate:
        yield from taking_logarithms(goal, region, 1)
        if found_in([goal], "sin", "cos") and not all(one_variable.interval(variables[0], region.context)):
            yield from _by_comparisons(goal, region)
        yield from one_variable.moves(goal, variables[0], region)
        yield from exponentiating(goal, region, 2)
    elif depth:
        yield from taking_logarithms(goal, region, 1)
        yield from several_variables.by_corners(goal, region)
        yield from several_variables.widened(goal, region)
        yield from several_variables.by_derivatives(goal, region)
        yield from exponentiating(goal, region, 2)
        yield from several_variables.by_faces(goal, region)
        yield from _excluded_points(goal, region)
        yield from several_variables.halving(goal, region)
