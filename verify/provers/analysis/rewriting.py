"""Remove a variable that an equation defines, and rewrite a goal together with its hypotheses."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial

from verify.errors import Rejected
from verify.kernel import rules
from verify.kernel.axioms import sqrt
from verify.kernel.expansion import CONSTANT
from verify.kernel.rules import Theorem
from verify.kernel.terms import INTEGER, REAL, ZERO, Term, equal, replaced
from verify.provers.analysis import identities
from verify.provers.analysis.ends import linear_ends
from verify.provers.analysis.expressions import coefficients, scaled, unknowns
from verify.provers.analysis.factors import as_positive
from verify.provers.analysis.forms import form
from verify.provers.analysis.regions import Move, Region, nonzero, sign_of
from verify.provers.inference import combined, gap_of, implication
from verify.tactics import lemmas
from verify.tactics.algebra import algebra
from verify.tactics.boxes import in_order, is_bound
from verify.tactics.context import Context, is_relation
from verify.tactics.linear import linear
from verify.tactics.logic import after_rewriting, follow, instance, instantiated, rewritten
from verify.tactics.polynomials import atoms_in, canonical, gap
from verify.tactics.positivity import evident


def without_redundant(facts: Sequence[Theorem]) -> list[Theorem]:
    """The facts, without those that hold by their form, and without those of the form ≠ that the others show."""
    inequalities = Context(fact for fact in facts if is_relation(fact.conclusion) and fact.conclusion.op != "not")

    def is_redundant(formula: Term) -> bool:
        if formula.op == "or":
            return any(is_relation(part) and evident(part, inequalities) for part in formula.args)
        return is_relation(formula) and bool(evident(formula, inequalities if formula.op == "not" else Context()))

    return [fact for fact in facts if not is_redundant(fact.conclusion)]


def with_equations(
    goal: Term, equations: Sequence[Theorem], facts: Sequence[Theorem], region: Region, depth: int
) -> Theorem:
    """The goal, from the same with the equations' right sides put in, there and in the facts."""
    known = without_redundant([rewritten(fact, equations) for fact in facts])
    return after_rewriting(goal, equations, lambda new: region.search.prove_from(known, new, depth))


def forced_value(region: Region) -> Theorem | None:
    """x == a, if the hypotheses leave a variable only one value."""
    for x in in_order(region.unknowns):
        ends = [end for end in linear_ends(x, region.context) if not end.is_strict]
        for low in (end for end in ends if end.is_lower and (end.value.is_integer or not x.is_integer)):
            for high in (end for end in ends if not end.is_lower):
                if low.value is high.value and (low.fact is not high.fact or not low.value.variables):
                    return linear(equal(x, low.value), Context([low.theorem, high.theorem]))
    return None


def _solved_for(x: Term, fact: Theorem, rest: Region) -> list[Theorem]:
    """x == a term without x, from an equation that is linear in x or in x²; then that a radicand is ≥ 0."""
    whole = form(gap_of(fact.conclusion), rest)
    moving = [factor for factor, power in whole.factors if power > 0 and x in unknowns(factor)]
    if not moving or any(x in unknowns(atom) for atom in atoms_in(moving[-1]) if atom is not x):
        raise Rejected("the equation is no polynomial in the variable")
    columns = coefficients(moving[-1], x)
    degree, top = max(columns), columns[max(columns)]
    if degree > 2 or columns.keys() - {0, degree}:
        raise Rejected("the equation is not linear in the variable or in its square")
    signs = [nonzero(term, rest) for term in (top, *(f for f, _ in whole.factors if f is not moving[-1]))]
    if None in signs:
        raise Rejected("a coefficient may be 0")
    value = canonical(-columns.get(0, ZERO) / top)
    facts = Context([combined(equal(whole.term, 0), (1, fact), (-1, whole.equation)), *filter(None, signs)])
    if degree == 1:
        return [algebra(equal(x, value), facts)]
    if (sign := sign_of(x, False, rest)) is None:
        raise Rejected("the sign of a root is not known")
    direction, size = as_positive(sign)
    root = size.conclusion.args[0]
    square = algebra(equal(root**2, value), facts)
    equation = follow(instance(identities.root_from_square(), x=value, y=root), size, square)
    radicand = combined(value >= 0, (1, instance(lemmas.square(), x=root)), (-1, square))
    return [combined(equal(x, scaled(direction, sqrt(value))), (-direction, equation)), radicand]


def eliminations(goal: Term, region: Region) -> Iterator[Move]:
    """Solve an equation for an unknown, first for the one that the fewest hypotheses bind beyond its sign."""
    equations = [fact for fact in region.context.relations if fact.conclusion.op == "=="]
    rest = region.without(*(fact.conclusion for fact in equations))
    choices = [(x, fact) for fact in equations for x in in_order(unknowns(fact.conclusion))]
    binding = [h for h in rest.hypotheses if h.op != "not" and not (is_bound(h) and CONSTANT not in gap(h))]
    choices.sort(key=lambda pair: (sum(pair[0] in unknowns(h) for h in binding), pair[0] in unknowns(goal)))
    for x, fact in choices:
        with suppress(Rejected):
            equation, *signs = _solved_for(x, fact, rest)
            if equation.conclusion.args[1].is_integer or not x.is_integer:
                others = [*(other for other in region.context if other is not fact), *signs]
                yield Move(0, partial(with_equations, goal, [rules.remark(equation, "solve", [x])], others, region))


def generalised(goal: Term, facts: Sequence[Theorem], terms: Sequence[Term], region: Region, depth: int) -> Theorem:
    """The goal, from the same with a new variable for each of these terms, there and in the facts."""
    names: dict[Term, Term] = {}
    for term in terms:
        sort, name = (INTEGER, "m") if term.is_integer else (REAL, "s")
        names[term] = region.context.fresh(sort, goal, *(f.conclusion for f in facts), *names.values(), name=name)
    marks = [part for term, x in names.items() for part in (x, term)]
    return rules.remark(under_names(goal, facts, names, region, depth), "naming", marks)


def under_names(
    goal: Term, facts: Sequence[Theorem], names: Mapping[Term, Term], region: Region, depth: int
) -> Theorem:
    """The same, where `names` gives the new variable for each term."""
    hypotheses = {replaced(fact.conclusion, names): fact for fact in facts}
    theorem = region.search.region(hypotheses).prove(replaced(goal, names), depth)
    used = [formula for formula in hypotheses if formula in theorem.hypotheses]
    general = instantiated(implication(used, theorem), {x: term for term, x in names.items()})
    return follow(general, *(hypotheses[formula] for formula in used))
