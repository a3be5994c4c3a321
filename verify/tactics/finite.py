"""Integers that the facts bound: take each value in turn, and write out what holds for all indices in a range."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from verify import limits
from verify.budget import check_time
from verify.errors import Rejected
from verify.kernel import rules
from verify.kernel.rules import Theorem
from verify.kernel.terms import INTEGER, Term, as_term, equal
from verify.tactics.context import Context, Tactic, assume, is_relation
from verify.tactics.linear import falsehood, implied, linear
from verify.tactics.logic import after_rewriting, by_cases, follow, rewritten, specialised
from verify.tactics.normal import normal_context

_SMALL = 32  # most bounds lie within this of 0, so it is tried first


def integer_range(n: Term, context: Context, most: int = limits.MAX_WRITTEN_OUT) -> range | None:
    """The values that linear arithmetic leaves to an integer term, if it keeps them between −most and most."""

    def greatest_lower_bound(term: Term) -> int:
        low, high = -most, most + 1
        near_zero = [guess for guess in (_SMALL, -_SMALL) if low < guess < high]
        while high - low > 1:
            middle = near_zero.pop() if near_zero and near_zero[-1] < high else (low + high) // 2
            low, high = (middle, high) if implied(term >= middle, context) else (low, middle)
        return low

    if not (implied(n >= -most, context) and implied(-n >= -most, context)):
        return None
    return range(greatest_lower_bound(n), 1 - greatest_lower_bound(-n))


def each_value(n: Term, goal: Term, context: Context, tactic: Tactic, most: int = limits.MAX_WRITTEN_OUT) -> Theorem:
    """The goal, by a tactic that gets it and the facts with each possible value in place of the integer variable."""
    context = normal_context(context)
    if (values := integer_range(n, context, most)) is None:
        raise Rejected("the hypotheses do not bound an integer")

    def among(part: range, known: Context) -> Theorem:
        if len(part) > 1:
            half = len(part) // 2
            lower, upper = (lambda _, c: among(part[:half], c)), (lambda _, c: among(part[half:], c))
            return by_cases(n < part[half], goal, known, lower, upper)
        if not part or falsehood(known):
            return linear(goal, known)
        value = [linear(equal(n, part[0]), known)]
        there = context.only(rewritten(fact, value) for fact in context)
        return rules.remark(
            after_rewriting(goal, value, lambda new: tactic(new, there)), "value", [n, as_term(part[0])]
        )

    return rules.remark(among(values, context), "each value", [n])


@lru_cache(maxsize=1 << 10)
def index_range(formula: Term) -> range:
    """The values that a formula's own conditions leave to its first quantified variable, if they bound it."""
    body, indices = formula, list[Term]()
    while body.op == "forall":
        indices.append(Context().fresh(body.data, formula, *indices))
        body = body.args[0](indices[-1])
    conditions = body.args[0].args if body.op == "implies" and body.args[0].op == "and" else ()
    bounds = Context(assume(c) for c in conditions if is_relation(c) and c.variables <= set(indices))
    return integer_range(indices[0], bounds, limits.MAX_K + 1) or range(0)


def _instances(fact: Theorem, context: Context) -> Iterator[Theorem]:
    """What a fact about all integers in a known range says at each of them."""
    formula = fact.conclusion
    if formula.op == "implies":
        with suppress(Rejected):
            yield follow(fact, *(linear(condition, context) for condition in formula.args[0].args))
            return
        if not falsehood(context.assuming(formula.args[0])):
            yield fact
    elif formula.op == "forall" and formula.data == INTEGER:
        for value in index_range(formula):
            check_time()
            yield from _instances(specialised(fact, value), context)


def written_out(context: Context) -> Context:
    """The context with every instance of each fact about all integers in a known range."""
    quantified = (fact for fact in context if fact.conclusion.op == "forall")
    return context.knowing(*(instance for fact in quantified for instance in _instances(fact, Context())))
