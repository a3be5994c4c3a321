"""Ways to use a hypothesis that is more than a bound on a variable, such as log(x) > 0 or x > 2y."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from verify.errors import Rejected
from verify.kernel import rules
from verify.kernel.axioms import negation
from verify.kernel.rules import Theorem
from verify.kernel.terms import FALSE, Term, make
from verify.provers.analysis.ends import bound, ends_from, without
from verify.provers.analysis.expressions import coefficients, is_algebraic, is_linear, unknowns
from verify.provers.analysis.forms import form
from verify.provers.analysis.one_variable import sign_change
from verify.provers.analysis.regions import Move, Region, sign_of
from verify.provers.analysis.rewriting import without_redundant
from verify.provers.inference import combined, either_way, gap_of, kind_of, multiplied
from verify.tactics import lemmas
from verify.tactics.algebra import algebra
from verify.tactics.boxes import in_order, is_bound
from verify.tactics.context import Context, assume, is_relation
from verify.tactics.linear import linear
from verify.tactics.logic import axiom, by_contradiction, follow, opposite
from verify.tactics.polynomials import atoms_in, canonical, gap, monomial_term, order, sole_atom

_MOST_MULTIPLIERS = 24


def nonlinear(region: Region) -> list[Term]:
    """The equations and inequalities among the hypotheses that are not linear."""
    relations = (h for h in region.hypotheses if is_relation(h) and kind_of(h) != "!=")
    return [hypothesis for hypothesis in relations if not is_linear(hypothesis)]


def _denials(hypothesis: Term) -> list[Term]:
    """Inequalities that each contradict the hypothesis."""
    difference = gap_of(hypothesis)
    return {"==": [difference < 0, difference > 0], ">=": [difference < 0], ">": [difference <= 0]}[kind_of(hypothesis)]


def _contradicting(goal: Term, hypothesis: Term, denial: Term, region: Region, depth: int) -> Theorem:
    return linear(goal, Context([assume(hypothesis), region.without(hypothesis).prove(denial, depth)]))


def contradictions(goal: Term, region: Region, cost: int) -> Iterator[Move]:
    """In a region that seems to be empty: one hypothesis fails wherever the others hold."""
    relations = [h for h in reversed(region.hypotheses) if is_relation(h) and kind_of(h) != "!="]
    for hypothesis in sorted(relations, key=is_linear):
        for denial in _denials(hypothesis):
            if region.without(hypothesis).is_plausible(denial):
                yield Move(cost, partial(_contradicting, goal, hypothesis, denial, region))


def contrapositives(goal: Term, region: Region) -> Iterator[Move]:
    """Suppose that a goal fails, and contradict a hypothesis that is less simple."""

    def attempt(hypothesis: Term, denial: Term, depth: int) -> Theorem:
        absurd = _contradicting(FALSE, hypothesis, denial, region.assuming(opposite(goal)), depth)
        return by_contradiction(goal, region.context, lambda *_: absurd)

    if kind_of(goal) == "==" and is_algebraic(goal):
        yield Move(1, partial(both_ways, goal, region))
    elif kind_of(goal) != "!=" and is_algebraic(goal):
        for hypothesis in (h for h in nonlinear(region) if not is_algebraic(h)):
            for denial in _denials(hypothesis):
                if region.assuming(opposite(goal)).without(hypothesis).is_plausible(denial):
                    yield Move(1, partial(attempt, hypothesis, denial))


def both_ways(equation: Term, region: Region, depth: int) -> Theorem:
    lhs, rhs = equation.args
    return follow(axiom("antisymmetry", x=lhs, y=rhs), region.prove(lhs <= rhs, depth), region.prove(lhs >= rhs, depth))


def excluded_points(goal: Term, region: Region) -> Iterator[Move]:
    """A hypothesis a ≠ b is a < b or a > b."""

    def either_side(difference: Term, depth: int) -> Theorem:
        (lhs, rhs), others = difference.args[0].args, region.without(difference).context.facts

        def side(strict: Term, case: Term) -> Theorem:
            known = by_contradiction(strict, Context([assume(difference), assume(case)]), linear)
            return region.search.prove_from(without_redundant([*others, known]), goal, depth)

        return either_way(lhs <= rhs, side(lhs < rhs, lhs <= rhs), side(lhs > rhs, negation(lhs <= rhs)))

    if differences := [h for h in region.hypotheses if is_relation(h) and kind_of(h) == "!="]:
        simplest = max(differences, key=is_linear)
        yield Move(0 if is_linear(simplest) else 2, partial(either_side, simplest))


def without_unused_unknowns(goal: Term, region: Region) -> Move | None:
    """Forget the unknowns that the goal lacks, as far as it still seems to hold."""
    context = region.context
    for x in in_order(region.unknowns - unknowns(goal)):
        fewer = Context(without_redundant(without(x, context)))
        if region.search.region(fact.conclusion for fact in fewer).is_plausible(goal):
            context = fewer
    return None if context is region.context else Move(0, partial(region.search.prove_from, context.facts, goal))


def dropping(goal: Term, region: Region) -> Iterator[Move]:
    """Go on with the linear hypotheses alone, if the goal seems to need no others."""
    if nonlinear(region) and (rest := region.without(*nonlinear(region))).is_plausible(goal):
        yield Move(0, partial(rest.prove, goal))


def _multipliers(goal: Term, hypothesis: Term) -> Iterator[Term]:
    """Multiples of the hypothesis that cancel an atom or a term of the goal."""
    own, other = gap(goal), gap(hypothesis)
    for monomial in sorted(own.keys() & other.keys(), key=order):
        yield monomial_term(frozenset(), own[monomial] / other[monomial])
    for atom in atoms_in(gap_of(hypothesis)):
        first, second = (coefficients(gap_of(relation), atom) for relation in (goal, hypothesis))
        if atom.variables and max(first, default=0) == max(second, default=0) == 1:
            yield first[1] / second[1]
    for monomial in sorted(other, key=order):
        if sole_atom(monomial) is not None and frozenset() in own:
            yield monomial_term(frozenset(), own[frozenset()]) / monomial_term(monomial, other[monomial])


def _subtracting(goal: Term, hypothesis: Term, multiplier: Term, left: Term, region: Region, depth: int) -> Theorem:
    rest, kind = region.without(hypothesis), kind_of(hypothesis)
    signed = combined(make(kind, gap_of(hypothesis), 0), (1, assume(hypothesis)))
    remainder = rest.prove(left, depth)
    if kind == "==":
        multiple = multiplied(multiplier, signed)
    else:
        multiple = lemmas.plainly(make(kind, multiplier * gap_of(hypothesis), 0), rest.prove(multiplier > 0), signed)
    return rules.remark(combined(goal, (1, remainder), (1, multiple)), "subtraction", [hypothesis, multiplier])


def subtractions(goal: Term, hypotheses: Sequence[Term], region: Region) -> Iterator[Move]:
    """Take a multiple of a hypothesis from the goal, and prove what is left without that hypothesis."""
    for hypothesis in reversed(hypotheses):
        kind, rest = kind_of(hypothesis), region.without(hypothesis)
        for multiplier in list(dict.fromkeys(_multipliers(goal, hypothesis)))[:_MOST_MULTIPLIERS]:
            left = make(">=" if kind == ">" else kind_of(goal), gap_of(goal) - multiplier * gap_of(hypothesis), 0)
            is_allowed = kind == "==" or (kind_of(goal) != "==" and rest.is_plausible(multiplier > 0))
            if is_allowed and rest.is_plausible(left):
                yield Move(2, partial(_subtracting, goal, hypothesis, multiplier, left, region))


def _is_solved(hypothesis: Term) -> bool:
    return any(ends_from(x, assume(hypothesis)) for x in hypothesis.variables)


def solved_ends(x: Term, region: Region) -> list[Theorem]:
    """Bounds on x, from the inequalities that are linear in it once a denominator is cleared."""
    found = []
    for hypothesis in nonlinear(region):
        if kind_of(hypothesis) == "==" or x not in hypothesis.variables or _is_solved(hypothesis):
            continue
        rest = region.without(hypothesis)
        with suppress(Rejected):
            whole = form(gap_of(hypothesis), rest)
            moving = [f for f, n in whole.factors if n == 1 and rest.samples(hypothesis).sign(f) is None]
            if len(moving) != 1 or any(x in atom.variables for atom in atoms_in(moving[0]) if atom is not x):
                continue
            columns = coefficients(moving[0], x)
            if list(columns) == [0, 1] and (side := region.samples(hypothesis).sign(x + columns[0] / columns[1])):
                signs = (sign_of(term, True, rest) for term in (columns[1], *(f for f, _ in whole.factors)))
                end = bound(x, canonical(-columns[0] / columns[1]), side > 0, kind_of(hypothesis) == ">")
                found.append(algebra(end, Context([*rest.context, *filter(None, signs), assume(hypothesis)])))
    return found


def solving(goal: Term, region: Region) -> Iterator[Move]:
    """Go on with the bounds that the hypotheses give when they are solved for a variable."""
    ends = [end for x in in_order(goal.variables) for end in solved_ends(x, region)]
    if ends := [end for end in ends if end.conclusion not in region.hypotheses]:
        yield Move(1, partial(region.search.prove_from, [*region.context, *ends], goal), is_exact=True)


def as_bound(goal: Term, region: Region) -> Move | None:
    """Turn a hypothesis in one variable, such as exp(t) ≤ 7, into a bound on the variable."""
    for hypothesis in nonlinear(region):
        if (
            len(hypothesis.variables) != 1
            or unknowns(hypothesis) != hypothesis.variables
            or kind_of(hypothesis) == "=="
        ):
            continue
        [x], difference = hypothesis.variables, gap_of(hypothesis)
        line = region.search.region(h for h in region.hypotheses if is_bound(h) and x in h.variables)
        if (zero := sign_change(difference, x, line)) is None:
            continue
        [denial] = _denials(hypothesis)
        for is_lower in (True, False):
            end = bound(x, zero, is_lower, kind_of(hypothesis) == ">")
            if line.assuming(opposite(end)).is_plausible(denial):
                return Move(0, partial(_with_bound, goal, hypothesis, denial, end, line, region))
    return None


def _with_bound(
    goal: Term, hypothesis: Term, denial: Term, end: Term, line: Region, region: Region, depth: int
) -> Theorem:
    absurd = linear(FALSE, Context([assume(hypothesis), line.assuming(opposite(end)).prove(denial)]))
    is_redundant = line.assuming(end).is_plausible(hypothesis)
    facts = [fact for fact in region.context if not (is_redundant and fact.conclusion is hypothesis)]
    return region.search.prove_from([*facts, by_contradiction(end, region.context, lambda *_: absurd)], goal, depth)
