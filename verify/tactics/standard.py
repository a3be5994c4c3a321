"""Standard facts about roots, binomials and elementary symmetric polynomials, as steps that a proof can cite."""

import sympy
from sympy import Expr, binomial

from verify.kernel import rules
from verify.kernel.axioms import all_of, i, j, n
from verify.kernel.rules import Theorem
from verify.kernel.terms import Term, equal, subterms
from verify.language.elementary import Argument, Arguments, Elementary
from verify.language.statements import Equal, every
from verify.tactics import lemmas
from verify.tactics.calculus import by_algebra
from verify.tactics.context import Context, Tactic
from verify.tactics.logic import axiom, by_cases, follow, instance, last_part, specialised, split, use
from verify.tactics.steps import Lemma

_n, _i, _j = sympy.symbols("n i j", integer=True)
_x = sympy.Symbol("x")


def _from(*facts: Theorem) -> Tactic:
    def tactic(goal: Term, context: Context) -> Theorem:
        for fact in facts:
            context = context.knowing(use(fact, context, by_algebra) if fact.conclusion.op == "implies" else fact)
        return by_algebra(goal, context)

    return tactic


def _about_arguments(name: str) -> Tactic:
    """By an axiom about elementary symmetric polynomials, for the arguments that the goal has."""

    def tactic(goal: Term, context: Context) -> Theorem:
        arguments = next(node.args[2] for node in subterms(goal) if node.op == "elementary")
        return _from(axiom(name, f=arguments))(goal, context)

    return tactic


def _absorption(goal: Term, context: Context) -> Theorem:
    """Inside the range by factorials. At its end and outside, both sides are 0."""
    values = lemmas.binomial_value(), instance(lemmas.binomial_value(), n=n - 1)
    inside = _from(*values, axiom("factorial_next", n=n - 1), axiom("factorial_next", n=n - 1 - i))

    def from_zero(_: Term, known: Context) -> Theorem:
        return split(instance(lemmas.trichotomy(), x=i, y=n), goal, known, by_algebra, inside, by_algebra)

    return by_cases(i >= 0, goal, context, from_zero, by_algebra)


def _mean(degree: Expr) -> Expr:
    return Elementary(degree, Arguments(_n)) / binomial(_n, degree)


def _agreement(goal: Term, context: Context) -> Theorem:
    """The exponentials of equal fields are equal, and so are their elementary symmetric polynomials."""
    first, second = (side.args[2] for side in goal.args[-1].args)
    inside = context.assuming(conditions := all_of(j >= 1, j <= n))
    fields = last_part(use(specialised(context.facts[-1], j), inside, by_algebra))
    weights = rules.generalise(
        j, rules.discharge(conditions, by_algebra(equal(first(j), second(j)), inside.knowing(fields)))
    )
    return _from(follow(axiom("elementary_congruent", x=i, f=first, g=second), weights))(goal, context)


_u, _v = sympy.IndexedBase("u"), sympy.IndexedBase("v")
same_arguments = Lemma(
    "Elementary symmetric polynomials of equal arguments are equal",
    Equal(Elementary(_i, Arguments(_n, _u)), Elementary(_i, Arguments(_n, _v))),
    [_n >= 0, every(_j, Equal(_u[_j], _v[_j]), given=[_j >= 1, _j <= _n])],
    _agreement,
)
root_squared = Lemma("The square of a root", "sqrt(x)**2 == x", "x >= 0", _from(axiom("sqrt_square")))
peel = Lemma(
    "The recurrence of the elementary symmetric polynomials",
    Equal(Elementary(_i, Arguments(_n)), Elementary(_i, Arguments(_n - 1), Argument(_n))),
    _n >= 1,
    _about_arguments("elementary_last"),
)
newton = Lemma(
    "Newton's inequality",
    _mean(_i) ** 2 >= _mean(_i - 1) * _mean(_i + 1),
    [_i >= 1, _i < _n],
    _about_arguments("newton"),
)
mirrored = Lemma(
    "The symmetry of binomial coefficients",
    Equal(binomial(_n, _n - _i), binomial(_n, _i)),
    _n >= 0,
    lambda goal, context: _from(lemmas.binomial_mirrored())(goal, context),
)
absorbed = Lemma(
    "The absorption identity of binomial coefficients",
    Equal(binomial(_n - 1, _i), (_n - _i) * binomial(_n, _i) / _n),
    _n >= 1,
    _absorption,
)
expanded = Lemma(
    "The binomial theorem",
    Equal(sympy.Sum(binomial(_n, _i) * sympy.exp(_i * _x), (_i, 0, _n)), (1 + sympy.exp(_x)) ** _n),
    _n >= 0,
    _from(axiom("binomial_theorem")),
)
