"""Induction on an integer expression."""

from collections.abc import Sequence

from verify.kernel import rules
from verify.kernel.axioms import all_of, forall, given
from verify.kernel.rules import Theorem
from verify.kernel.terms import INTEGER, Term, function, replaced
from verify.tactics.context import Context, Tactic, assume
from verify.tactics.linear import linear
from verify.tactics.logic import axiom, by_cases, follow, specialised, use

HYPOTHESIS = "induction hypothesis"


def by_induction(formula: Term, variables: Sequence[Term], measure: Term, context: Context, step: Tactic) -> Theorem:
    """The formula, if `step` proves it from its instances at which the measure is smaller and not negative.

    That hypothesis is the last fact of the context that `step` gets, marked with the variables, over which it is
    quantified in their order. No fact of `context` may mention them.
    """
    n = context.fresh(INTEGER, formula, measure, name="n")
    m = context.fresh(INTEGER, formula, measure, n, name="m")
    smaller = all_of(measure >= 0, measure < n)
    below_n = given(*smaller.args, formula)
    for x in reversed(variables):
        below_n = forall(x, below_n)
    hypothesis = replaced(below_n, {n: measure})
    marked = rules.remark(assume(hypothesis), HYPOTHESIS, variables)
    one_step = rules.discharge(hypothesis, step(formula, context.knowing(marked)))

    def closed(theorem: Theorem) -> Theorem:
        for x in reversed(variables):
            theorem = rules.generalise(x, theorem)
        return theorem

    earlier = forall(m, given(m >= 0, m < n, replaced(below_n, {n: m})))
    at_measure = rules.modus_ponens(specialised(assume(earlier), measure), assume(smaller))
    next_n = closed(rules.discharge(smaller, rules.modus_ponens(one_step, at_measure)))
    premises = all_of(n >= 0, earlier)
    next_n = rules.modus_ponens(rules.discharge(earlier, next_n), rules.conjunct(assume(premises), earlier))
    inductive = rules.generalise(n, rules.discharge(premises, next_n))

    def from_axiom(_: Term, inner: Context) -> Theorem:
        return follow(axiom("induction", P=function(n, below_n), a=measure), inductive, assume(measure >= 0))

    def vacuously(goal: Term, inner: Context) -> Theorem:
        others = [inner.fresh(x.data[1], formula, *variables, name=x.data[0]) for x in variables]
        body = goal
        for x in others:
            body = body.args[0](x)
        theorem = rules.discharge(body.args[0], linear(body.args[1], inner.assuming(body.args[0])))
        for x in reversed(others):
            theorem = rules.generalise(x, theorem)
        return theorem

    always = by_cases(measure >= 0, hypothesis, context.only(()), from_axiom, vacuously)
    return rules.remark(rules.modus_ponens(one_step, always), "induction", [measure])


def induction_hypothesis(context: Context) -> Theorem | None:
    """The innermost induction hypothesis among the facts."""
    marked = (fact for fact in reversed(context.facts) if fact.rule == "remark" and fact.arguments[1] == HYPOTHESIS)
    return next(marked, None)


def earlier_case(context: Context, *values: Term) -> Theorem:
    """The formula of the innermost induction at these values, at which linear arithmetic shows the measure smaller."""
    hypothesis = induction_hypothesis(context)
    assert hypothesis is not None, "there is no induction here"
    return use(specialised(hypothesis, *values), context, linear)
