"""Differentiate a function: bring it to normal form near the point, and apply the kernel's chain rule."""

from contextlib import suppress

from verify.errors import InvalidProof, Rejected
from verify.kernel import rules
from verify.kernel.axioms import all_of
from verify.kernel.expansion import comparison
from verify.kernel.rules import Theorem
from verify.kernel.terms import ONE, REAL, ZERO, Term, function, replaced, subterms
from verify.language.definedness import conditions
from verify.tactics import lemmas
from verify.tactics.context import Context, is_relation, per_context
from verify.tactics.linear import linear
from verify.tactics.logic import (
    axiom,
    chained,
    follow,
    instance,
    last_part,
    obtain,
    specialised,
    use,
)
from verify.tactics.normal import (
    depends_on_facts,
    marked_normal,
    normal,
    normal_context,
    normal_form,
    shown,
    then_normal,
)


def derivative(f: Term, at: Term, context: Context) -> tuple[Theorem, Theorem]:
    """That the function is differentiable at a point, and that its derivative there equals a normal form."""
    return _derivative(f, at, normal_context(context))


@per_context
def _derivative(f: Term, at: Term, context: Context) -> tuple[Theorem, Theorem]:
    for known in context.inherited(_derivative, f, at):
        if not depends_on_facts(known[1].conclusion.args[1]):
            return known
    x = context.fresh(REAL, f, at)
    nearby: list[Term] = []
    while True:
        inner = marked_normal(context.assuming(*nearby)) if nearby else context
        equation = normal(f(x), inner)
        plain = function(x, equation.conclusion.args[1])
        try:
            chain_rule = rules.differentiate(plain, at)
            break
        except InvalidProof:
            nearby.append(_open_condition(plain(x), x, at, nearby, context))
    found = follow(chain_rule, *(shown(condition, context) for condition in chain_rule.conclusion.args[0].args))
    is_smooth, value = (rules.conjunct(found, part) for part in found.conclusion.args)
    if equation.conclusion.args[1] is f(x):
        return is_smooth, then_normal(value, context)
    both = _agree_nearby(equation, x, at, nearby, is_smooth, context)
    return rules.conjunct(both, both.conclusion.args[0]), then_normal(chained(last_part(both), value), context)


def _open_condition(term: Term, x: Term, at: Term, known: list[Term], context: Context) -> Term:
    """A further inequality `… > 0` in x that holds at the point, and helps to decide an `if` or an inner derivative."""
    obstacles = [node for node in subterms(term) if node.op in ("if", "derivative") and x in node.variables]
    for node in (node for node in obstacles if not node.loose):
        for test in filter(is_relation, [node.args[0]] if node.op == "if" else conditions(node)):
            larger, smaller, _ = comparison(test)
            for formula in ((larger if smaller is ZERO else larger - smaller) > 0, smaller - larger > 0):
                formula = normal_form(formula, context)
                if x in formula.variables and formula not in known:
                    with suppress(Rejected):
                        shown(replaced(formula, {x: at}), context)
                        return formula
    raise Rejected("a function cannot be differentiated here")


def _agree_nearby(
    equation: Theorem, x: Term, at: Term, nearby: list[Term], is_smooth: Theorem, context: Context
) -> Theorem:
    """Two functions have one derivative, if they agree where some continuous functions are positive."""
    f, g = (function(x, side) for side in equation.conclusion.args)
    goal = axiom("derivative_local", f=f, g=g, x=at).conclusion.args[1]

    def within(radius: Term, left: list[Term], reasons: list[Theorem], known: Context) -> Theorem:
        if not left:
            inside = all_of(at - radius < x, x < at + radius)
            agreement = equation
            for condition, reason in zip(nearby, reasons, strict=True):
                holds = use(specialised(reason, x), known.assuming(inside), linear)
                agreement = rules.modus_ponens(rules.discharge(condition, agreement), holds)
            everywhere = rules.generalise(x, rules.discharge(inside, agreement))
            local = axiom("derivative_local", f=f, g=g, x=at, u=at - radius, v=at + radius)
            return use(local, known.knowing(everywhere, is_smooth), linear)
        margin = function(x, left[0].args[0])
        continuous = follow(
            axiom("continuity", f=margin, x=at), _derivative(margin, at, context)[0], shown(margin(at) > 0, context)
        )
        own = context.fresh(REAL, goal, x, *(fact.conclusion for fact in known), name="δ")
        both = context.fresh(REAL, goal, x, own, *(fact.conclusion for fact in known), name="δ")

        def narrowed(_: Term, more: Context) -> Theorem:
            smaller = use(instance(lemmas.common_lower_bound(), x=radius, y=own), more, linear)
            return obtain(smaller, both, goal, more, lambda _, c: within(both, left[1:], [*reasons, more.facts[-1]], c))

        return obtain(continuous, own, goal, known, narrowed)

    return within(ONE, nearby, [], Context())
