"""Prove a formula about numbers, or its negation. Its only variables are those that the context puts in intervals."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from flint import arb, fmpq

from verify import limits
from verify.budget import check_time
from verify.errors import Imprecise, Rejected
from verify.kernel import rules
from verify.kernel.axioms import negation
from verify.kernel.enclosures import TaylorForm
from verify.kernel.rules import Theorem
from verify.kernel.terms import FALSE, RELATIONS, Term, as_term, equal, subterms
from verify.numeric.arithmetic import ARB
from verify.numeric.unrolling import Unroller
from verify.provers.counterexamples.points import midpoint
from verify.provers.counterexamples.ties import tie
from verify.tactics.algebra import algebra
from verify.tactics.boxes import can_enclose, in_order
from verify.tactics.calculus import side_condition
from verify.tactics.context import Context, assume
from verify.tactics.linear import linear
from verify.tactics.logic import (
    after_rewriting,
    axiom,
    by_cases,
    from_absurdity,
    from_falsehood,
    logically,
    right_sides,
)  # fmt: skip
from verify.tactics.normal import normal_equations
from verify.tactics.positivity import evidently

_FIRST_BITS, _LATER_BITS = (64, 256), (1_024, limits.MAX_BOX_BITS)
_FEW_CASES = 8  # a quantifier with more is first tried for all of them at once


def _box(term: Term, context: Context) -> tuple[list[Term], list[Theorem], list[Theorem]]:
    """The term's variables, and the facts that bound each by a number from below and from above."""
    ends = {
        (fact.conclusion.op, fact.conclusion.args[0]): fact
        for fact in reversed(context.facts)
        if fact.conclusion.op in (">=", "<=") and fact.conclusion.args[1].op == "number"
    }
    sides = in_order(term.variables)
    if any((op, x) not in ends for x in sides for op in (">=", "<=")):
        raise Rejected("a variable has no value")
    return sides, [ends[">=", x] for x in sides], [ends["<=", x] for x in sides]


def _balls(term: Term, context: Context) -> TaylorForm:
    sides, lower, upper = _box(term, context)
    ends = [[fact.conclusion.args[1].data for fact in facts] for facts in (lower, upper)]
    return TaylorForm(sides, tuple(zip(*ends, strict=True)), 0)


def _by_balls(formula: Term, context: Context, precisions: Sequence[int]) -> Theorem | None:
    for bits in precisions:
        with ARB.precision(bits):
            truth = _balls(formula, context).truth(formula)
            if truth is not None:
                return rules.enclose(formula if truth else negation(formula), *_box(formula, context)[1:], bits, [-1])
    return None


def _floor(term: Term, context: Context) -> Theorem:
    """That a floor equals its value."""
    [x] = term.args
    with ARB.precision(_LATER_BITS[0]):
        enclosure = arb(_balls(x, context)(x))
    if not enclosure.rad() < 0.25:
        raise Imprecise("the argument of a floor cannot be enclosed")
    near = (midpoint(enclosure) + fmpq(1, 2)).floor()
    side = decided(x >= as_term(near), context)
    whole = near if side.conclusion.op != "not" else near - 1
    other = proved(x < as_term(near + 1) if whole == near else x >= as_term(whole), context)
    return linear(equal(term, as_term(whole)), Context([axiom("floor", x=x), side, other]))


def _settled(relation: Term, context: Context, is_tie: bool) -> list[Theorem]:
    """The value of an innermost floor; or, at a tie, the branch that an innermost `if` takes."""
    for node in subterms(relation):
        if node.op == "floor" and not node.loose and can_enclose(node.args[0]):
            return [_floor(node, context)]
        if node.op == "if" and not node.loose and (is_tie or not can_enclose(node)):
            test, (condition, then, otherwise) = decided(node.args[0], context), node.args
            name = "if_true" if test.conclusion is condition else "if_false"
            return [rules.modus_ponens(axiom(name, Q=condition, x=then, y=otherwise), rules.conjoin([test]))]
    return []


def _signs_of_divisors(relation: Term, context: Context) -> Iterator[Theorem]:
    """Algebra cancels a divisor only if it knows that it is not 0, which for a number only balls may show."""
    for node in subterms(relation):
        if node.op == "inverse" and not node.loose and node.args[0].op != "number" and can_enclose(node):
            for sign in (node.args[0] > 0, node.args[0] < 0):
                if (theorem := _by_balls(sign, context, _FIRST_BITS)) and theorem.conclusion is sign:
                    yield theorem


def _relation(relation: Term, context: Context) -> Theorem:
    equations = normal_equations(relation, context)
    equations = equations or _settled(relation, context, can_enclose(relation))
    if (new := right_sides(relation, equations)) is not relation:
        theorem = decided(new, context)
        return rules.rewrite(relation if theorem.conclusion is new else negation(relation), theorem, equations)
    with suppress(Rejected):
        equation = tie(equal(*relation.args), context.knowing(*_signs_of_divisors(relation, context)))
        return linear(relation if "=" in relation.op else negation(relation), Context([equation]))
    if by_balls := _by_balls(relation, context, _LATER_BITS):
        return by_balls
    for goal in (relation, negation(relation)):
        with suppress(Rejected):
            return algebra(goal, context)
    raise Imprecise("neither balls nor exact algebra decide a relation at the point")


def _denied(formula: Term, falsehood: Theorem) -> Theorem:
    return from_absurdity(negation(formula), falsehood)


def _junction(formula: Term, context: Context) -> Theorem:
    """A conjunction or a disjunction. Each part may use what was found of the earlier ones."""
    found: list[Theorem] = []
    obstacle = None
    for part in formula.args:
        try:
            theorem = decided(part, context)
        except Rejected as error:
            obstacle = obstacle or error
            continue
        holds = theorem.conclusion is part
        if formula.op == "or" and holds:
            return rules.disjoin(formula, theorem)
        if formula.op == "and" and not holds:
            return _denied(formula, rules.contradiction(rules.conjunct(assume(formula), part), theorem))
        found.append(theorem)
        context = knowing(context, theorem)
    if obstacle:
        raise obstacle
    if formula.op == "and":
        return rules.conjoin(found)
    branches = [
        rules.discharge(p, rules.contradiction(assume(p), no)) for p, no in zip(formula.args, found, strict=True)
    ]
    return _denied(formula, rules.cases(FALSE, assume(formula), branches))


def _implication(formula: Term, context: Context) -> Theorem:
    condition, consequence = formula.args
    premise = decided(condition, context)
    if premise.conclusion is not condition:
        return rules.discharge(condition, from_falsehood(consequence, rules.contradiction(assume(condition), premise)))
    result = decided(consequence, knowing(context, premise))
    if result.conclusion is consequence:
        return rules.discharge(condition, result)
    return _denied(formula, rules.contradiction(rules.modus_ponens(assume(formula), premise), result))


def _beyond_guards(goal: Term, context: Context) -> Theorem:
    """A quantifier's body, or the negation of one, where the context contradicts its guards."""
    if goal.op == "forall":
        x = context.fresh(goal.data, goal)
        return rules.generalise(x, _beyond_guards(goal.args[0](x), context))
    if goal.op == "implies":
        return rules.discharge(goal.args[0], linear(goal.args[1], context.assuming(goal.args[0])))
    return logically(goal, context, linear)


def _quantified(formula: Term, context: Context) -> Theorem:
    """A quantifier over finitely many integers, case by case."""
    [predicate], is_universal, values = formula.args, formula.op == "forall", Unroller().range_of(formula)
    if is_universal and len(values) > _FEW_CASES and not any(node.op == "if" for node in subterms(formula)):
        with suppress(Rejected):
            return logically(formula, Context(), evidently)
    cases = {}
    for n in values:
        cases[n] = theorem = decided(predicate(n), context)
        if is_universal and theorem.conclusion is not predicate(n):
            return _denied(formula, rules.contradiction(rules.specialise(assume(formula), as_term(n)), theorem))
        if not is_universal and theorem.conclusion is predicate(n):
            return rules.witness(formula, as_term(n), theorem)
    x = context.fresh(formula.data, formula)
    goal = predicate(x) if is_universal else negation(predicate(x))

    def among(part: range, known: Context) -> Theorem:
        """The values just outside the guards stand for all that lie beyond."""
        if len(part) > 1:
            half = len(part) // 2
            lower, upper = (lambda _, c: among(part[:half], c)), (lambda _, c: among(part[half:], c))
            return by_cases(x < part[half], goal, known, lower, upper)
        if part[0] not in cases:
            return _beyond_guards(goal, known)
        return after_rewriting(goal, [linear(equal(x, part[0]), known)], lambda _: cases[part[0]])

    each = among(range(values.start - 1, values.stop + 1), Context()) if values else _beyond_guards(goal, Context())
    if is_universal:
        return rules.generalise(x, each)
    absurd = rules.generalise(x, rules.discharge(predicate(x), rules.contradiction(assume(predicate(x)), each)))
    return _denied(formula, rules.eliminate(FALSE, assume(formula), absurd))


def knowing(context: Context, theorem: Theorem) -> Context:
    """The context with the theorem, if that may be a condition for a derivative. Other facts only slow algebra down."""
    formula = theorem.conclusion
    relation = formula.args[0] if formula.op == "not" else formula
    is_sign = relation.op in (">", "==") and relation.args[1] is as_term(0) and formula.op != "=="
    return context.knowing(theorem) if is_sign and relation.args[0].op != "number" else context


def decided(formula: Term, context: Context) -> Theorem:
    """The theorem `formula` or the theorem `not(formula)`. It raises Rejected if it finds neither."""
    check_time()
    if theorem := context.fact(formula) or (can_enclose(formula) and _by_balls(formula, context, _FIRST_BITS)):
        return theorem
    if formula.op in RELATIONS:
        return _relation(formula, context)
    if formula.op in ("and", "or"):
        return _junction(formula, context)
    if formula.op == "implies":
        return _implication(formula, context)
    if formula.op in ("forall", "exists"):
        return _quantified(formula, context)
    if formula.op != "not":
        return side_condition(formula, context)
    inner = decided(formula.args[0], context)
    return inner if inner.conclusion is formula else _denied(formula, rules.contradiction(inner, assume(formula)))


def proved(goal: Term, context: Context) -> Theorem:
    """The tactic that decides its goal."""
    theorem = decided(goal, context)
    if theorem.conclusion is not goal:
        raise Rejected("a formula about numbers is false")
    return theorem
