"""The kernel's theorems about the largest zero of F and the number of its positive zeros, for one model at one β.

The fast checker of zeros only proposes where they lie.
"""

from fractions import Fraction
from functools import cache, lru_cache

from flint import ctx, fmpq

from verify.errors import InputError, Rejected, Undecided
from verify.factor_model import theory
from verify.factor_model.theory import beta, d, h, k, t
from verify.kernel import rules
from verify.kernel.axioms import all_of, derivative, exp, forall, given, i, log, z
from verify.kernel.rules import Theorem
from verify.kernel.terms import ONE, ZERO, Term, as_term, equal, function, replaced, subterms, variable
from verify.numeric.arithmetic import ARB
from verify.numeric.exact import Exact
from verify.phases.checker.zeros import Zero, check_zeros
from verify.phases.search.zeros import isolate
from verify.provers.counterexamples.points import as_exact, to_values
from verify.tactics import lemmas, roots
from verify.tactics.algebra import algebra
from verify.tactics.boxes import ball_of, numerically, rounded
from verify.tactics.calculus import for_all_between
from verify.tactics.context import Context, opened
from verify.tactics.finite import each_value
from verify.tactics.linear import linear
from verify.tactics.logic import establish, instance, specialised, use
from verify.tactics.normal import in_normal_form, normal_form
from verify.tactics.roots import Root
from verify.tactics.sums import termwise

_LONGEST_DENOMINATOR = 10**6  # of eᵗ at a multiple zero
_c = variable("c")


@cache
def _below_line() -> Theorem:
    """F ≤ (d − 1)c − t, if no weight is more than eᶜ times the one before it."""
    F = theory.zeros()["F"](beta, t, d, h, k)
    steps = forall(i, given(ZERO <= i, i <= k - 1, beta * (h(i) - h(i + 1)) <= _c))
    sums = [node for node in subterms(opened(F)) if node.op == "sum"]
    zeros, ones = sorted(sums, key=lambda whole: len(list(subterms(normal_form(whole.args[2](i), Context())))))

    def tactic(goal: Term, context: Context) -> Theorem:
        def each_term(relation: Term, known: Context) -> Theorem:
            if i not in relation.variables:
                return algebra(relation, known)
            step = use(specialised(context.facts[-1], i), known, linear)
            order = instance(lemmas.exp_keeps_order(), x=-beta * h(i + 1), y=_c - beta * h(i))
            return algebra(relation, known.knowing(use(order, Context([step]), linear)))

        gain = termwise(ones <= exp(_c) * zeros, context, each_term, i, ZERO, k - 1)
        order = instance(lemmas.log_keeps_order("<="), x=ones, y=exp(_c) * zeros)
        return algebra(goal, context.knowing(use(order, context.knowing(gain), algebra)))

    return establish(given(d >= 2, k >= 2, steps, (d - 1) * _c - t >= F), tactic)


def _far(model: tuple[Term, ...], curve: Term) -> tuple[Theorem, fmpq]:
    """That F is negative from some rational on, and that rational."""
    degree, size, inverse_temperature, family = model
    gains = (inverse_temperature * (family(n) - family(n + 1)) for n in range(int(size.data.p)))
    bound = max(rounded(ball_of(normal_form(gain + ONE / 8, Context())), True, 8) for gain in gains)
    line = instance(_below_line(), d=degree, k=size, beta=inverse_temperature, h=family, t=z, c=bound)

    def closed(goal: Term, _: Context) -> Theorem:
        return in_normal_form(goal, Context(), numerically)

    step = inverse_temperature * (family(i) - family(i + 1)) <= bound
    steps = for_all_between(i, ZERO, size - 1, "<=", step, Context(), lambda g, c: each_value(i, g, c, closed))
    end = fmpq(((degree.data - 1) * bound).floor() + 1)
    beyond = all_of(z >= end)
    negative = linear(curve(z) < 0, Context([use(line, Context([steps]), linear)]).assuming(beyond))
    return rules.generalise(z, rules.discharge(beyond, negative)), end


def _number(term: Term) -> Exact:
    if (value := as_exact(to_values({term: term})[term])) is None:
        raise Rejected("the zeros of F are found only where β and h are rationals or sums of their logarithms")
    return value


def _root(zero: Zero, bits: int) -> Root:
    """With short ends. A multiple zero can be shown only at the logarithm of a rational."""
    with ctx.workprec(bits + 64):
        ball = zero.t.ball(ARB)
        low, high = rounded(ball, False, bits), rounded(ball, True, bits)
        power = Fraction(float(ball.exp())).limit_denominator(_LONGEST_DENOMINATOR) if zero.multiplicity > 1 else None
    value = None if power is None else log(as_term(fmpq(power.numerator, power.denominator)))
    return Root(low, high, zero.multiplicity, value)


def _order_at_origin(curve: Term, size: int) -> int:
    """The multiplicity of the zero at t = 0."""
    for order in range(1, 2 * size + 1):
        curve = function(z, derivative(curve, z))
        try:
            algebra(equal(curve(0), 0), Context())
        except Rejected:
            return order
    raise Rejected("F is flat at 0")


@lru_cache(maxsize=64)
def facts_about(term: Term, bits: int) -> list[Theorem]:
    """For t⁺ or n⁺ with no variables: its value, or rational bounds on it."""
    degree, size, inverse_temperature, family = (normal_form(arg, Context()) for arg in term.args)
    if (degree, size) != term.args[:2] or not all(n.op == "number" and n.is_integer for n in (degree, size)):
        raise Rejected("the zeros of F are found only for a given d and k")
    numbers = (
        int(degree.data.p),
        tuple(_number(family(n)) for n in range(int(size.data.p) + 1)),
        _number(inverse_temperature),
    )
    try:
        found = check_zeros(*numbers, isolate(*numbers, bits // 3 + 10))
    except (InputError, Undecided) as error:
        raise Rejected(str(error)) from None
    curve = function(z, theory.zeros()["F"](term.args[2], z, degree, family, size))
    origin = Root(fmpq(0), fmpq(0), _order_at_origin(curve, len(numbers[1])), ZERO)
    prove = roots.count_zeros if term.data.body.op == "count" else roots.largest_zero
    theorem = prove(curve, [origin, *(_root(zero, bits) for zero in found)], *_far(term.args, curve))
    return [rules.unfold(replaced(fact.conclusion, {opened(term): term}), fact) for fact in Context([theorem])]
