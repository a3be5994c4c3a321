"""Small theorems that the tactics cite, each derived from the axioms on first use."""

from functools import cache

from flint import fmpq

from verify.kernel import rules
from verify.kernel.axioms import (
    a,
    all_of,
    any_of,
    b,
    binomial,
    e,
    exists,
    exp,
    f,
    factorial,
    forall,
    given,
    i,
    j,
    log,
    n,
    negation,
    sqrt,
    total,
    x,
    y,
    z,
)
from verify.kernel.rules import Theorem
from verify.kernel.terms import ONE, ZERO, Term, equal, function, make
from verify.tactics.context import Context, Tactic, assume
from verify.tactics.induction import by_induction, earlier_case
from verify.tactics.linear import linear
from verify.tactics.logic import (
    axiom,
    by_cases,
    by_contradiction,
    establish,
    follow,
    instance,
    logically,
    rewritten,
    specialised,
    split,
    supposing,
    use,
)


def plainly(goal: Term, *bounds: Theorem, equations: tuple[Theorem, ...] = ()) -> Theorem:
    """A relation whose gap is a fraction with no negative term, in atoms that are bounded by 0 or 1."""
    nonzero = [bound for bound in bounds if bound.conclusion.op == ">" and bound.conclusion.args[1] is ZERO]
    return rules.polynomial(goal, [], bounds, equations, nonzero, {})


def linearly_from(*theorems: Theorem) -> Tactic:
    """By linear arithmetic, with the consequences of these theorems where they are implications."""

    def tactic(goal: Term, context: Context) -> Theorem:
        for theorem in theorems:
            is_conditional = theorem.conclusion.op == "implies"
            context = context.knowing(use(theorem, context, linear) if is_conditional else theorem)
        return logically(goal, context, linear)

    return tactic


def same(first: Term, second: Term) -> Theorem:
    """That two terms are one polynomial, or one function of the same polynomials."""
    return rules.rearrange(first, second, [])


def _congruent(first: Term, second: Term, equation: Term) -> Theorem:
    return rules.rearrange(first, second, [assume(equation)])


@cache
def square() -> Theorem:
    return plainly(x**2 >= 0)


@cache
def exp_zero() -> Theorem:
    return rules.linear(equal(exp(0), 1), [rules.exponentials(ZERO, [], [])], [fmpq(1)])


@cache
def exp_keeps_order() -> Theorem:
    def tactic(goal: Term, context: Context) -> Theorem:
        equals = linearly_from(_congruent(exp(x), exp(y), equal(x, y)))
        rises = linearly_from(axiom("exp_rises"))
        return by_cases(x < y, goal, context, rises, lambda g, c: having(equal(x, y), g, c, equals))

    return establish(given(x <= y, exp(x) <= exp(y)), tactic)


def having(formula: Term, goal: Term, context: Context, then: Tactic) -> Theorem:
    """The goal, by a tactic that assumes a formula which linear arithmetic shows."""
    return rules.modus_ponens(supposing(formula, goal, context, then), linear(formula, context))


@cache
def exp_above_one(op: str) -> Theorem:
    """exp(x) op 1 if x op 0, for > and >=."""
    order = axiom("exp_rises", x=0, y=x) if op == ">" else instance(exp_keeps_order(), x=0, y=x)
    return establish(given(make(op, x, 0), make(op, exp(x), 1)), linearly_from(order, exp_zero()))


@cache
def log_from_exp() -> Theorem:
    return establish(given(equal(exp(y), x), equal(log(x), y)), lambda _, c: rewritten(axiom("log_exp", x=y), c.facts))


@cache
def log_keeps_order(op: str) -> Theorem:
    """log(x) op log(y) if 0 < x op y, for < and <=."""
    back = axiom("exp_rises", x=log(y), y=log(x)) if op == "<=" else instance(exp_keeps_order(), x=log(y), y=log(x))
    absurd = linearly_from(back, axiom("exp_log"), axiom("exp_log", x=y))
    return establish(
        given(x > 0, make(op, x, y), make(op, log(x), log(y))), lambda g, c: by_cases(g, g, c, linear, absurd)
    )


@cache
def log_one() -> Theorem:
    return follow(instance(log_from_exp(), x=1, y=0), exp_zero())


@cache
def log_above_zero(op: str) -> Theorem:
    """log(x) op 0 if x op 1, for > and >=."""
    order = instance(log_keeps_order(op.replace(">", "<")), x=1, y=x)
    return establish(given(make(op, x, 1), make(op, log(x), 0)), linearly_from(order, log_one()))


@cache
def log_inverse() -> Theorem:
    """log(1/x) = −log(x). Where x ≤ 0, both sides are 0."""
    inverse = make("inverse", x)

    def positive(goal: Term, context: Context) -> Theorem:
        equations = [rules.exponentials(-log(x), [log(x)], [-1]), follow(axiom("exp_log"), *context)]
        nonzero = [axiom("exp_positive", x=log(x)), *context]
        powers = rules.polynomial(equal(exp(-log(x)), inverse), [], [], equations, nonzero, {})
        return follow(instance(log_from_exp(), x=inverse, y=-log(x)), powers)

    def outside(sign: Theorem) -> Tactic:
        return linearly_from(sign, axiom("log_outside"), axiom("log_outside", x=inverse))

    at_zero = rules.rewrite(equal(inverse, 0), axiom("inverse_zero"), [assume(equal(x, 0))])
    below = rules.polynomial(inverse < 0, [assume(x < 0)], [], [], [assume(x < 0)], {})
    three_ways = instance(trichotomy(), y=0)
    return split(three_ways, equal(log(inverse), -log(x)), Context(), outside(at_zero), outside(below), positive)


@cache
def common_lower_bound() -> Theorem:
    """Below two positive numbers lies a third."""
    wanted = exists(z, all_of(z > 0, z <= x, z <= y))

    def by(value: Term) -> Tactic:
        return lambda goal, c: rules.witness(goal, value, logically(goal.args[0](value), c, linear))

    return establish(given(x > 0, y > 0, wanted), lambda g, c: by_cases(x <= y, g, c, by(x), by(y)))


@cache
def cancel_positive(op: str) -> Theorem:
    """x op 0 if y > 0 and x·y op 0, for ==, >= and >."""

    def tactic(goal: Term, context: Context) -> Theorem:
        positive, scaled = context.facts
        one = [["1", {}]]
        return rules.polynomial(goal, [scaled], [positive], [], [], {} if op == ">" else {"terms": [[one, [0], one]]})

    return establish(given(y > 0, make(op, x * y, 0), make(op, x, 0)), tactic)


@cache
def trichotomy() -> Theorem:
    return logically(any_of(equal(x, y), x < y, x > y), Context(), lambda g, c: by_cases(g, g, c, linear))


@cache
def sum_zero() -> Theorem:
    """A sum of zeros is 0."""
    twice = axiom("sum_linear", z=1, f=function(i, ZERO), g=function(i, ZERO))
    congruent = axiom("sum_congruent", f=function(i, ONE * 0 + 0), g=function(i, ZERO))
    return establish(equal(total(x, y, ZERO), 0), linearly_from(twice, congruent))


def _same_terms(low: Term, high: Term, first: Term, second: Term) -> Theorem:
    """That two sums agree, if their terms are one function of the same polynomials in i."""
    congruent = axiom("sum_congruent", x=low, y=high, f=function(i, first), g=function(i, second))
    return follow(congruent, rules.generalise(i, rules.discharge(all_of(low <= i, i <= high), same(first, second))))


@cache
def sum_first() -> Theorem:
    """A sum is its first term plus the rest: by reversing it, taking off the last term, and reversing back."""
    mirrored, top = function(i, f(a + b - i)), b - 1
    twice_mirrored = f(a + b - (a + top - i))
    shifted = f(a + b - (a + top - (i - ONE)))
    steps = (
        axiom("sum_reverse"),
        axiom("sum_last", f=mirrored),
        same(f(a + b - b), f(a)),
        axiom("sum_reverse", b=top, f=mirrored),
        axiom("sum_shift", b=top, m=1, f=function(i, twice_mirrored)),
        _same_terms(a + 1, top + 1, shifted, f(i)),
        same(total(a + 1, top + 1, f(i)), total(a + 1, b, f(i))),
    )
    return establish(given(a <= b, equal(total(a, b, f(i)), f(a) + total(a + 1, b, f(i)))), linearly_from(*steps))


@cache
def sum_positive() -> Theorem:
    """A sum is positive if no term is negative and the first is positive."""
    terms = forall(i, given(a <= i, i <= b, f(i) >= 0))

    def tactic(goal: Term, context: Context) -> Theorem:
        each = linearly_from(specialised(context.facts[1], i))
        rest = rules.generalise(i, supposing(all_of(a + 1 <= i, i <= b), f(i) >= 0, context, each))
        return linearly_from(sum_first(), follow(axiom("sum_nonnegative", x=a + 1, y=b), rest))(goal, context)

    return establish(given(a <= b, terms, f(a) > 0, total(a, b, f(i)) > 0), tactic)


def _inductively(formula: Term, variables: list[Term], tactic: Tactic) -> Theorem:
    """An implication, by induction on n."""
    return by_induction(formula, variables, n, Context(), lambda g, c: supposing(g.args[0], g.args[1], c, tactic))


@cache
def factorial_positive() -> Theorem:
    def at_zero(goal: Term, context: Context) -> Theorem:
        value = linearly_from(_congruent(factorial(n), factorial(0), equal(n, 0)), rules.write_out(factorial(0)))
        return having(equal(n, 0), goal, context, value)

    def later(goal: Term, context: Context) -> Theorem:
        before = use(earlier_case(context, n - 1), context, linear)
        positive = plainly((n - 1 + 1) * factorial(n - 1) > 0, linear(n > 0, context), before)
        recurrence = axiom("factorial_next", n=n - 1)
        return linearly_from(recurrence, same(factorial(n - 1 + 1), factorial(n)), positive)(goal, context)

    return _inductively(given(n >= 0, factorial(n) > 0), [n], lambda g, c: by_cases(n >= 1, g, c, later, at_zero))


@cache
def binomial_value() -> Theorem:
    """C(n, i) = n! / (i! (n − i)!) for 0 ≤ i ≤ n, and those factorials are positive."""
    quotient = equal(binomial(n, i), factorial(n) / factorial(i) / factorial(n - i))
    signs = [factorial(size) > 0 for size in (n, i, n - i)]

    def tactic(goal: Term, context: Context) -> Theorem:
        bounds = [use(instance(factorial_positive(), n=size), context, linear) for size in (n, i, n - i)]
        one, equation = [["1", {}]], use(axiom("binomial"), context, linear)
        value = rules.polynomial(quotient, [equation], bounds, [], bounds, {"terms": [[one, [0], one]]})
        return rules.conjoin([*bounds, value])

    return establish(given(i >= 0, i <= n, all_of(*signs, quotient)), tactic)


@cache
def binomial_positive() -> Theorem:
    def tactic(goal: Term, context: Context) -> Theorem:
        *bounds, value = Context([use(binomial_value(), context, linear)])
        return plainly(goal, *bounds, equations=(value,))

    return establish(given(i >= 0, i <= n, binomial(n, i) > 0), tactic)


def _also_outside(positive: Theorem, outside: Theorem) -> Tactic:
    """That a term is ≥ 0, if it is positive for 0 ≤ i ≤ n and 0 elsewhere."""
    inside, vanishes = linearly_from(positive), linearly_from(outside)
    return lambda g, c: by_cases(i >= 0, g, c, lambda g, c: by_cases(i <= n, g, c, inside, vanishes), vanishes)


@cache
def binomial_nonnegative() -> Theorem:
    return establish(binomial(n, i) >= 0, _also_outside(binomial_positive(), axiom("binomial_outside")))


@cache
def binomial_first() -> Theorem:
    """C(n, 0) = 1."""

    def tactic(goal: Term, context: Context) -> Theorem:
        *bounds, value = Context([use(instance(binomial_value(), i=0), context, linear)])
        equations = [value, rules.write_out(factorial(0)), same(factorial(n - ZERO), factorial(n))]
        return rules.polynomial(goal, [], [], equations, bounds, {})

    return establish(given(n >= 0, equal(binomial(n, 0), 1)), tactic)


@cache
def binomial_mirrored() -> Theorem:
    """C(n, n − i) = C(n, i)."""

    def inside(goal: Term, context: Context) -> Theorem:
        *bounds, value = Context([use(binomial_value(), context, linear)])
        *more, other = Context([use(instance(binomial_value(), i=n - i), context, linear)])
        equations = [value, other, same(factorial(n - (n - i)), factorial(i))]
        return rules.polynomial(goal, [], [], equations, [*bounds, *more], {})

    outside = linearly_from(axiom("binomial_outside"), axiom("binomial_outside", i=n - i))
    return establish(
        equal(binomial(n, n - i), binomial(n, i)),
        lambda g, c: by_cases(i >= 0, g, c, lambda g, c: by_cases(i <= n, g, c, inside, outside), outside),
    )


_POSITIVE_ARGUMENTS = forall(j, f(j) > 0)


@cache
def elementary_positive() -> Theorem:
    """e(i, n, f) > 0 for 0 ≤ i ≤ n, if f is positive."""

    def first(goal: Term, context: Context) -> Theorem:
        value = linearly_from(_congruent(e(i, n, f), e(0, n, f), equal(i, 0)), axiom("elementary_first"))
        return having(equal(i, 0), goal, context, value)

    def later(goal: Term, context: Context) -> Theorem:
        lower = use(earlier_case(context, i - 1, n - 1), context, linear)
        last = plainly(
            f(n) * e(i - 1, n - 1, f) > 0, specialised(logically(_POSITIVE_ARGUMENTS, context, linear), n), lower
        )
        context = context.knowing(last, use(axiom("elementary_last"), context, linear))
        below_top, at_top = (
            linearly_from(earlier_case(context, i, n - 1)),
            linearly_from(axiom("elementary_outside", n=n - 1)),
        )
        return by_cases(i < n, goal, context, below_top, at_top)

    formula = given(_POSITIVE_ARGUMENTS, i >= 0, i <= n, e(i, n, f) > 0)
    return _inductively(formula, [i, n], lambda g, c: by_cases(i >= 1, g, c, later, first))


@cache
def elementary_nonnegative() -> Theorem:
    tactic = _also_outside(elementary_positive(), axiom("elementary_outside"))
    return establish(given(_POSITIVE_ARGUMENTS, e(i, n, f) >= 0), tactic)


@cache
def sqrt_positive() -> Theorem:
    def absurd(goal: Term, context: Context) -> Theorem:
        squared = linearly_from(axiom("sqrt_square"), _congruent(sqrt(x) ** 2, ZERO, equal(sqrt(x), 0)))
        return having(equal(sqrt(x), 0), goal, context.knowing(axiom("sqrt_sign")), squared)

    return establish(given(x > 0, sqrt(x) > 0), lambda g, c: by_cases(g, g, c, linear, absurd))


def _is_not_zero(term: Term, identity: Term, context: Context) -> Theorem:
    """term ≠ 0, if an identity of fractions becomes false with 0 for the term."""
    holds = rules.polynomial(identity, [], [], [], context.facts, {})
    false = rewritten(holds, [assume(equal(term, 0))])
    return by_contradiction(negation(equal(term, 0)), context, linearly_from(false))


@cache
def product_nonzero() -> Theorem:
    formula = given(negation(equal(x, 0)), negation(equal(y, 0)), negation(equal(x * y, 0)))
    return establish(formula, lambda _, c: _is_not_zero(x * y, equal(x * y / x / y, 1), c))


@cache
def inverse_nonzero() -> Theorem:
    inverse = make("inverse", x)
    formula = given(negation(equal(x, 0)), negation(equal(inverse, 0)))
    return establish(formula, lambda _, c: _is_not_zero(inverse, equal(x * inverse, 1), c))


@cache
def congruence() -> Theorem:
    """f(x) = f(y) if x = y."""
    return establish(given(equal(x, y), equal(f(x), f(y))), lambda _, c: rules.rearrange(f(x), f(y), c.facts))
