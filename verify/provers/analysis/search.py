"""The order in which the methods are tried on a relation."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice

from verify.errors import Rejected
from verify.kernel.expansion import comparison
from verify.kernel.rules import Theorem
from verify.kernel.terms import FALSE, Term
from verify.provers.analysis import (
    comparisons,
    constants,
    hypotheses,
    integers,
    one_variable,
    oscillation,
    several_variables,
)
from verify.provers.analysis.branches import by_branches, by_sign_of, singular_end
from verify.provers.analysis.closing import by_exponentials, in_atoms, on_boxes, with_exponentiated_facts
from verify.provers.analysis.ends import ends_from
from verify.provers.analysis.exponentials import clearing_rate, exponentiating, taking_logarithms
from verify.provers.analysis.expressions import TRANSCENDENTAL, found_in, is_algebraic, is_linear, nodes, unknowns
from verify.provers.analysis.forms import form
from verify.provers.analysis.products import by_factors, by_form, is_reduced, squaring, varying_factors
from verify.provers.analysis.regions import Implausible, Move, Region, closing
from verify.provers.analysis.rewriting import eliminations, forced_value, generalised, with_equations, without_redundant
from verify.provers.analysis.samples import value_of
from verify.provers.inference import gap_of, kind_of
from verify.provers.polynomials.tactic import polynomially
from verify.tactics.boxes import in_order, numerically
from verify.tactics.context import Context, assume, is_relation
from verify.tactics.linear import falsehood, linear
from verify.tactics.logic import after_rewriting, from_falsehood
from verify.tactics.normal import normal_context, normal_equations
from verify.tactics.polynomials import atoms_of_fractions, gap

_PENALTY = 3  # of depth, for each move that has failed before
_MOST_TERMS = 12  # of a gap in several variables that is differentiated, in the first round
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
            try:
                return move.attempt(max(depth - move.cost - penalty, 0))
            except Rejected as failure:
                if move.is_exact and isinstance(failure, Implausible):
                    raise
            penalty += _PENALTY if move.cost else 0
    raise Rejected("no method proves the goal")


def _simplified(goal: Term, region: Region) -> Move | None:
    """A move that loses nothing, so that no other need be tried."""
    context = region.context
    if found_in(_formulas(goal, region), *_UNSETTLED):
        facts, equations = normal_context(context).facts, normal_equations(goal, context)
        if equations or {fact.conclusion for fact in facts} != set(region.hypotheses):
            return Move(0, partial(_in_normal_form, goal, equations, facts, region))
    if equation := forced_value(region):
        return Move(0, partial(with_equations, goal, [equation], context.facts, region))
    if integers.is_discrete(goal, region) and (values := next(integers.each_value(goal, region), None)):
        return values
    return integers.naming_floors(goal, region)


def _formulas(goal: Term, region: Region) -> list[Term]:
    return [goal, *(fact.conclusion for fact in region.context.relations)]


def _in_normal_form(
    goal: Term, equations: list[Theorem], facts: Sequence[Theorem], region: Region, depth: int
) -> Theorem:
    return after_rewriting(goal, equations, lambda new: region.search.prove_from(without_redundant(facts), new, depth))


def _moves(goal: Term, region: Region, depth: int) -> Iterator[Move]:
    formulas = _formulas(goal, region)
    conditionals, is_polynomial = found_in(formulas, "if"), all(map(is_algebraic, formulas))
    if integers.is_discrete(goal, region) and not conditionals:
        yield closing(in_atoms, goal, region.context, min(region.search.effort, 1))
        if depth:
            yield from integers.moves(goal, region)
        return
    if not goal.variables and goal is not FALSE:
        yield closing(numerically, goal)
    has_equations = any(formula.op == "==" for formula in formulas[1:])
    if has_equations and not is_polynomial and not conditionals:
        yield closing(in_atoms, goal, with_exponentiated_facts(region), region.search.effort)
    if has_equations and (conditionals or not is_polynomial):
        yield from islice(eliminations(goal, region), 1 + region.search.effort)
    if conditionals:
        yield Move(0, partial(by_branches, goal, min(conditionals, key=lambda c: len(nodes(c.args[0]))), region), True)
        return
    samples = region.samples(goal)
    if (point := samples.failure(goal)) is not None:
        region.search.hints.append(point)
        raise Implausible("the goal fails at a sample")
    if samples.points and (narrower := hypotheses.without_unused_unknowns(goal, region)):
        yield narrower
        if not hypotheses.nonlinear(region) and not region.search.effort:
            return
    if is_polynomial:
        yield from _algebraic(goal, region, has_equations)
    elif not samples.points:
        yield from _without_samples(goal, region)
    elif kind_of(goal) in ("==", "!="):
        yield from _equality(goal, region)
    else:
        yield from _inequality(goal, region, depth)


def _algebraic(goal: Term, region: Region, has_equations: bool) -> Iterator[Move]:
    """No variable stands in a transcendental function."""
    effort, has_roots = region.search.effort, any(root.variables for root in found_in([goal], "sqrt"))
    has_samples = bool(region.samples(goal).points)
    has_sign = has_samples and kind_of(goal) in (">", ">=") and goal is not FALSE
    is_algebra_first = effort > 0 and len(goal.variables) > 2  # boxes cannot close at a point of equality inside
    if is_algebra_first:
        yield closing(polynomially, goal, region.context, effort)
    if has_sign and has_roots:
        yield closing(on_boxes, goal, region)
    if kind_of(goal) == "==" and goal is not FALSE:
        yield closing(by_form, goal, region)
    if goal.variables or goal is FALSE or region.hypotheses:
        yield closing(polynomially, goal, region.context, 0)
    if not goal.variables and goal is not FALSE and value_of(gap_of(goal)).contains(0):
        yield closing(constants.by_relations, goal, region)
    if has_sign and found_in([goal], "sqrt", *TRANSCENDENTAL) and not has_equations:
        yield from _by_form(goal, region)
    if has_equations and effort <= 1:
        yield from islice(eliminations(goal, region), 1)
    if has_sign and not has_roots:
        yield closing(on_boxes, goal, region)
    if has_samples and kind_of(goal) == "!=":
        yield from _equality(goal, region)
    if has_sign and not has_equations:
        yield from comparisons.naming_powers(goal, region)
        yield from taking_logarithms(goal, region, 2)
        if effort <= 1:
            yield from hypotheses.subtractions(goal, hypotheses.nonlinear(region), region)
    if effort and goal.variables | region.unknowns and not is_algebra_first:
        yield closing(polynomially, goal, region.context, effort)
    if any(x.is_integer for x in goal.variables):
        yield from integers.each_value(goal, region)
        yield from integers.between_integers(goal, region)


def _by_form(goal: Term, region: Region) -> Iterator[Move]:
    """Factor the gap; or if it is irreducible, take a root out of it."""
    with suppress(Rejected):
        if is_reduced(goal, region):
            yield from squaring(goal, region)
            return
        varying = varying_factors(whole := form(gap_of(goal), region), region)
        if len(varying) < 2 or len(varying) < len(whole.factors):
            yield Move(0, partial(by_factors, goal, region), is_exact=True)
        else:
            yield from by_sign_of(varying[0][0], goal, region)


def _without_samples(goal: Term, region: Region) -> Iterator[Move]:
    """The region is empty, or too thin for samples, as where a hypothesis is an equation."""
    yield from hypotheses.contradictions(goal, region, 1)
    yield closing(in_atoms, goal, with_exponentiated_facts(region), region.search.effort)
    yield from hypotheses.excluded_points(goal, region)
    if goal is not FALSE:
        yield from hypotheses.subtractions(goal, hypotheses.nonlinear(region), region)
        yield from hypotheses.contrapositives(goal, region)
    yield from comparisons.moves(goal, region)


def _equality(goal: Term, region: Region) -> Iterator[Move]:
    larger, smaller, kind = comparison(goal)

    if kind == "==":
        yield closing(by_form, goal, region)
        yield from exponentiating(goal, region, 1)
        yield Move(1, partial(hypotheses.both_ways, goal, region))
    elif sign := region.samples(goal).sign(gap_of(goal)):
        strict = larger > smaller if sign > 0 else larger < smaller
        yield Move(0, lambda depth: linear(goal, Context([region.prove(strict, depth)])))
    else:
        yield closing(in_atoms, goal, region.context, 0)
        yield from hypotheses.excluded_points(goal, region)
        yield from by_sign_of(gap_of(goal), goal, region)


def _is_mixed(goal: Term) -> bool:
    """Whether a variable stands both inside a function and outside. Algebra then seldom settles the goal."""
    atoms = list(atoms_of_fractions(goal))
    return any(not atom.variables.isdisjoint(atoms) for atom in atoms if atom.op in TRANSCENDENTAL)


def _inequality(goal: Term, region: Region, depth: int) -> Iterator[Move]:
    variables, effort = in_order(region.unknowns | unknowns(goal)), region.search.effort
    is_univariate, nonlinear = len(variables) == 1 and variables[0].op == "variable", hypotheses.nonlinear(region)
    is_on_an_interval, is_mixed = is_univariate and not nonlinear, _is_mixed(goal)
    yield from hypotheses.dropping(goal, region)
    yield closing(on_boxes, goal, region)
    if depth and several_variables.has_variable_bounds(goal, region):
        yield from several_variables.by_corners(goal, region) if is_reduced(goal, region) else _by_form(goal, region)
    if not is_on_an_interval:
        yield closing(in_atoms, goal, region.context, max(effort - is_mixed, 0))
        if (rate := clearing_rate(goal)) is not None:
            yield closing(by_exponentials, goal, rate, region)
    if any(is_relation(h) and kind_of(h) == "!=" and is_linear(h) for h in region.hypotheses):
        yield from hypotheses.excluded_points(goal, region)
    elif (strict := singular_end(goal, region)) is not None:
        yield region.splitting(strict, goal, 0)
    elif not depth:
        yield from _by_form(goal, region)
    elif any(x.is_integer for x in variables):
        yield from integers.moves(goal, region)
    elif all(x.op == "apply" for x in variables):
        yield Move(0, partial(generalised, goal, region.context.facts, variables, region))
    elif bounding := hypotheses.as_bound(goal, region):
        yield bounding
        yield from comparisons.moves(goal, region)
    else:
        is_early = not is_on_an_interval and (bool(nonlinear) or not is_mixed or effort > 1)
        ends = [h for h in nonlinear if any(ends_from(x, assume(h)) for x in goal.variables)]
        if is_early:
            yield from comparisons.moves(goal, region)
        yield from hypotheses.solving(goal, region)
        yield from hypotheses.subtractions(goal, [h for h in nonlinear if h not in ends], region)
        yield from hypotheses.contrapositives(goal, region)
        yield from _by_calculus(goal, region, variables[0] if is_univariate else None)
        yield from hypotheses.subtractions(goal, ends, region)
        if not is_early and not is_on_an_interval:
            yield from comparisons.moves(goal, region)


def _by_calculus(goal: Term, region: Region, x: Term | None) -> Iterator[Move]:
    """x is the only variable, if there is only one."""
    if not is_reduced(goal, region):
        yield from _by_form(goal, region)
        return
    yield from taking_logarithms(goal, region, 1)
    if any(not is_algebraic(root) for root in found_in([goal], "sqrt")):
        yield from squaring(goal, region)
    oscillates = bool(found_in([goal], "sin", "cos") if x is None else oscillation.unbounded_ends(gap_of(goal), region))
    if oscillates:
        yield from oscillation.moves(goal, region)
    if x is not None:
        if oscillates and region.search.effort:
            yield from comparisons.moves(goal, region)
        yield from one_variable.moves(goal, x, region)
        yield from exponentiating(goal, region, 2)
        return
    yield from several_variables.by_corners(goal, region)
    longest = _MOST_TERMS * (1 + region.search.effort) * (3 if _is_mixed(goal) or found_in([goal], "log") else 1)
    is_short = len(gap(goal)) <= longest  # a long polynomial is better left to algebra, with more effort
    if is_short:
        yield from several_variables.extended_to_zero(goal, region)
        yield from several_variables.by_derivatives(goal, region)
    yield from several_variables.by_faces(goal, region)
    yield from hypotheses.excluded_points(goal, region)
    if is_short:
        yield from exponentiating(goal, region, 2)
