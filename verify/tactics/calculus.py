"""What the derivative says about a function on an interval. `by` proves the premises, which are ordinary goals."""

from functools import cache

from verify.errors import Rejected
from verify.kernel import rules
from verify.kernel.axioms import all_of, derivative, differentiable, exists, f, forall, given, u, x, y, z
from verify.kernel.rules import Theorem
from verify.kernel.terms import Term, as_term, equal, function, make
from verify.language.definedness import conditions
from verify.tactics import derivatives, lemmas
from verify.tactics.algebra import algebra
from verify.tactics.context import Context, Tactic, assume
from verify.tactics.linear import linear
from verify.tactics.logic import (
    axiom,
    by_cases,
    directly,
    establish,
    follow,
    instance,
    instantiated,
    last_part,
    logically,
    obtain,
    rewritten,
    specialised,
    use,
)


def by_algebra(goal: Term, context: Context) -> Theorem:
    """Any goal: connectives, then differentiability by the chain rule, and relations by algebra."""
    return logically(goal, context, _relation_or_smoothness)


def _relation_or_smoothness(goal: Term, context: Context) -> Theorem:
    if goal.op == "differentiable":
        return derivatives.derivative(goal.args[0], goal.args[1], context)[0]
    return algebra(goal, context)


def side_condition(goal: Term, context: Context) -> Theorem:
    """The same with no case split on the facts, so that it fails quickly."""
    return directly(goal, context, _relation_or_smoothness)


_SMOOTH = forall(z, given(x <= z, z <= y, differentiable(f, z)))


@cache
def rising(op: str) -> Theorem:
    """f(y) op f(x), if y op x and f′ op 0 between them, for > and >=."""
    slope = forall(z, given(x < z, z < y, make(op, derivative(f, z), 0)))

    def apart(goal: Term, context: Context) -> Theorem:
        def at_mean(_: Term, inner: Context) -> Theorem:
            rate = use(specialised(assume(slope), u), inner, linear)
            rise = lemmas.plainly(make(op, derivative(f, u) * (y - x), 0), rate, linear(y - x > 0, inner))
            return linear(goal, inner.knowing(rise))

        found = obtain(use(axiom("mean_value"), context, linear), u, goal, context, at_mean)
        return rules.modus_ponens(rules.discharge(slope, found), logically(slope, context, linear))

    def together(goal: Term, context: Context) -> Theorem:
        return lemmas.linearly_from(lemmas.congruence())(goal, context)

    formula = given(make(op, y, x), _SMOOTH, slope, make(op, f(y), f(x)))
    return establish(formula, lambda g, c: by_cases(x < y, g, c, apart, together))


def for_all_between(
    variable: Term, low: Term, high: Term, op: str, formula: Term, context: Context, by: Tactic, *more: Term
) -> Theorem:
    """The formula for all values of the variable with low op variable op high that satisfy `more`."""
    inside = all_of(make(op, low, variable), make(op, variable, high), *more)
    return rules.generalise(variable, rules.discharge(inside, by(formula, context.assuming(inside))))


def smoothness(
    term: Term, variable: Term, low: Term, high: Term, context: Context, by: Tactic
) -> tuple[Theorem, Theorem]:
    """That the term is defined, and that it is differentiable, as the variable goes from low to high."""
    domain = all_of(*conditions(term))
    defined = for_all_between(variable, low, high, "<=", domain, context, by if domain.args else by_algebra)

    def smooth(goal: Term, inner: Context) -> Theorem:
        return side_condition(goal, inner.knowing(use(specialised(defined, variable), inner, linear)))

    formula = differentiable(function(variable, term), variable)
    return defined, for_all_between(variable, low, high, "<=", formula, context, smooth)


def _with_domain(defined: Theorem, variable: Term, by: Tactic) -> Tactic:
    return lambda goal, inner: by(goal, inner.knowing(use(specialised(defined, variable), inner, linear)))


def _at_ends(defined: Theorem, low: Term, high: Term, context: Context) -> list[Theorem]:
    return [use(specialised(defined, end), context, linear) for end in (low, high)]


def monotone(term: Term, variable: Term, low: Term, high: Term, op: str, context: Context, by: Tactic) -> Theorem:
    """That the term is defined at both ends, and at high is op what it is at low, by the sign of its derivative.

    op is > or >=. The variable is new to the context.
    """
    curve, ordered = function(variable, term), algebra(make(op, high, low), context)
    context = context.knowing(ordered)
    defined, smooth = smoothness(term, variable, low, high, context, by)
    rate = make(op, derivative(curve, variable), 0)
    slope = for_all_between(variable, low, high, "<", rate, context, _with_domain(defined, variable, by))
    rise = follow(instance(rising(op), f=curve, x=low, y=high), ordered, smooth, slope)
    return rules.conjoin(
        [*_at_ends(defined, low, high, context), rules.remark(rise, "monotone", [term, variable, low, high])]
    )


def fence(term: Term, variable: Term, low: Term, high: Term, context: Context, by: Tactic) -> Theorem:
    """That the term is < 0 at high, if it is ≤ 0 at low and falls through each of its zeros between."""
    curve, ordered = function(variable, term), algebra(low < high, context)
    context = context.knowing(ordered)
    defined, smooth = smoothness(term, variable, low, high, context, by)
    ends = _at_ends(defined, low, high, context)
    start = by(curve(low) <= 0, context.knowing(*ends))
    rate, falling = derivative(curve, variable) < 0, _with_domain(defined, variable, by)
    slope = for_all_between(variable, low, high, "<=", rate, context, falling, equal(term, 0))
    below = follow(axiom("falling_through_zeros", f=curve, x=low, y=high), ordered, smooth, start, slope)
    return rules.conjoin([*ends, rules.remark(below, "fence", [term, variable, low, high])])


def intermediate_value(term: Term, variable: Term, low: Term, high: Term, context: Context, by: Tactic) -> Theorem:
    """That the term is 0 somewhere from low to high, if it is ≥ 0 at low and ≤ 0 at high."""
    curve, ordered = function(variable, term), by(low <= high, context)
    context = context.knowing(ordered)
    defined, smooth = smoothness(term, variable, low, high, context, by)
    context = context.knowing(*_at_ends(defined, low, high, context))
    signs = by(curve(low) >= 0, context), by(curve(high) <= 0, context)
    zero = follow(axiom("intermediate_value", f=curve, x=low, y=high), ordered, smooth, *signs)
    return rules.remark(zero, "intermediate value", [term, variable, low, high])


def _positive_up_to(curve: Term, low: Term, high: Term) -> Term:
    """That the function is positive just beyond low."""
    end, point = (Context().fresh("real", curve, low, high, name=name) for name in "uz")
    return exists(
        end, all_of(low < end, end <= high, forall(point, given(low < point, point <= end, curve(point) > 0)))
    )


@cache
def _stays_positive() -> Theorem:
    """A differentiable function that is positive at x is so just beyond it."""
    v = Context().fresh("real", name="v")

    def tactic(goal: Term, context: Context) -> Theorem:
        def with_radius(_: Term, near: Context) -> Theorem:
            def with_smaller(_: Term, inner: Context) -> Theorem:
                positive = lemmas.linearly_from(specialised(near.facts[-1], z))
                end = x + v / 2
                each = rules.generalise(
                    z, rules.discharge(inside := all_of(x < z, z <= end), positive(f(z) > 0, inner.assuming(inside)))
                )
                return rules.witness(goal, end, logically(goal.args[0](end), inner.knowing(each), linear))

            return obtain(
                use(instance(lemmas.common_lower_bound(), x=u, y=y - x), near, linear), v, goal, near, with_smaller
            )

        return obtain(use(axiom("continuity"), context, linear), u, goal, context, with_radius)

    return establish(given(x < y, differentiable(f, x), f(x) > 0, _positive_up_to(f, x, y)), tactic)


@cache
def _rises_from_zero() -> Theorem:
    """A function that is 0 at x is positive just beyond it, if its derivative is."""
    w, v = (Context().fresh("real", name=name) for name in "wv")
    rate = function(z, derivative(f, z))

    def tactic(goal: Term, context: Context) -> Theorem:
        def with_end(_: Term, near: Context) -> Theorem:
            def positive(wanted: Term, inner: Context) -> Theorem:
                def from_fact(fact: Theorem) -> Tactic:
                    return lambda _, known: use(specialised(fact, w), known, linear)

                whole = logically(_SMOOTH, context, linear)
                smooth = for_all_between(w, x, v, "<=", differentiable(f, w), inner, from_fact(whole))
                slope = for_all_between(w, x, v, "<", rate(w) > 0, inner, from_fact(near.facts[-1]))
                return lemmas.linearly_from(instance(rising(">"), y=v))(wanted, inner.knowing(smooth, slope))

            inside = all_of(x < v, v <= u)
            each = rules.generalise(v, rules.discharge(inside, positive(f(v) > 0, near.assuming(inside))))
            return rules.witness(goal, u, logically(goal.args[0](u), near.knowing(each), linear))

        return obtain(context.facts[-1], u, goal, context, with_end)

    return establish(given(_SMOOTH, equal(f(x), 0), _positive_up_to(rate, x, y), _positive_up_to(f, x, y)), tactic)


def positive_beyond(
    term: Term, variable: Term, low: Term, high: Term, order: int, context: Context, by: Tactic
) -> Theorem:
    """That the term is positive somewhere strictly between low and high: Taylor's theorem.

    At low its derivative of this order is positive, and those of lower order are 0.
    """
    if order < 0:
        raise Rejected("the order of a derivative is negative")
    ordered = by(low < high, context)
    context = context.knowing(ordered)
    defined, _ = smoothness(term, variable, low, high, context, by)
    context = context.knowing(*_at_ends(defined, low, high, context))
    curves = [function(variable, term)]
    for _ in range(order):
        curves.append(function(variable, derivative(curves[-1], variable)))
    top = curves.pop()
    start = side_condition(differentiable(top, low), context), by(top(low) > 0, context)
    positive = follow(instance(_stays_positive(), f=top, x=low, y=high), ordered, *start)
    for curve in reversed(curves):
        is_smooth = _with_domain(defined, variable, side_condition)
        smooth = for_all_between(variable, low, high, "<=", differentiable(curve, variable), context, is_smooth)
        vanishes = by(equal(curve(low), 0), context)
        positive = follow(instance(_rises_from_zero(), f=curve, x=low, y=high), smooth, vanishes, positive)
    goal = exists(variable, all_of(low < variable, variable < high, term > 0))
    end = context.fresh("real", goal, variable, name="u")

    def halfway(_: Term, inner: Context) -> Theorem:
        middle = (low + end) / 2
        there = use(specialised(inner.facts[-1], middle), inner, linear)
        return rules.witness(goal, middle, logically(goal.args[0](middle), inner.knowing(there), linear))

    found = obtain(positive, end, goal, Context(), halfway)
    return rules.remark(found, "taylor", [term, variable, low, high, as_term(order)])


def differentiated(identity: Theorem, variable: Term) -> Theorem:
    """From hypotheses that imply an equation: the same for its derivative. They may bound the variable from below."""
    hypotheses, consequences = identity.conclusion.args
    if consequences.args[-1].op != "==" or variable.is_integer:
        raise Rejected("only an identity can be differentiated, and only by a real variable")
    context = Context().assuming(hypotheses)
    context = context.knowing(rules.modus_ponens(identity, assume(hypotheses)))
    first, second = (function(variable, side) for side in consequences.args[-1].args)
    later = context.fresh("real", name="z")
    inside = all_of(variable <= later, later < variable + 1)
    there = use(instantiated(identity, {variable: later}), context.assuming(inside), linear)
    agree = rules.generalise(later, rules.discharge(inside, last_part(there)))
    (one, one_rate), (other, other_rate) = (derivatives.derivative(side, variable, context) for side in (first, second))
    rule = axiom("derivative_from_right", f=first, g=second, x=variable, v=variable + 1)
    rates = rewritten(follow(rule, linear(variable < variable + 1, context), agree, one, other), [one_rate, other_rate])
    domain = [side_condition(condition, context) for condition in consequences.args[:-1]]
    return rules.discharge(hypotheses, rules.conjoin([*domain, rates]))
