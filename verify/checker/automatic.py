"""The rule that lets a search choose the other rules. The search's plan is data, and every move in it is checked.

A plan is a JSON list of moves and sign certificates, in the order in which they are needed. A move either closes
the goal or leaves smaller goals, which the entries after it prove:

- ["algebra"] closes the goal by `Algebra`.
- ["exp", n] closes it by `Algebra` on exp(n·lhs) and exp(n·rhs).
- ["boxes", bits, [[variable, low, high], …], cuts] closes it by ball arithmetic on a box around the hypotheses.
- ["cases", relation] leaves the goal where the relation holds, and where it fails.
- ["branch", term] leaves the goal on each of the two branches of this Abs, Max or Min.
- ["each"] leaves the goal written out at each value of k and its other indices, if the hypotheses bound them.
- ["have", relation] leaves the relation, and then the goal with it as a hypothesis.
- ["lift", n, rate] leaves the goal with exp(rate·lhs) against exp(rate·rhs) for its n-th hypothesis.
- ["keep", [relation, …]] shows these by `Algebra`, and leaves the goal with no other hypothesis.
- ["times", factor] leaves factor > 0, and then the goal times the factor.
- ["log", variable, rate] leaves the goal in a new variable y > 0, with log(y)/rate in the old one's place.
- ["monotone", variable, start, upward, strict] leaves the goal at `start`, and then the sign of its derivative.

A relation is [expression, operator, expression]. An expression is an exact number as text, the position of a term
in `terms_of(goal)`, or a list that starts with "+", "*", "1/" or "exp".
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import sympy
from flint import fmpq
from sympy import Expr

from verify import limits
from verify.checker.algebra import Oracle, usable, with_domain
from verify.checker.boxes import Boxes
from verify.checker.context import Context
from verify.checker.instances import finitely_many
from verify.checker.points import on_branch
from verify.checker.rules import CASES, Algebra, Cases, Goal, Monotone, Rule
from verify.checker.statements import (
    CONCAVE,
    SYMMETRIC,
    Instance,
    Relation,
    Statement,
    substitute,
    subterms,
    symbols_in,
)
from verify.errors import Rejected
from verify.numeric import exact, notation
from verify.numeric.arithmetic import ARB
from verify.language.elementary import Arguments
from verify.numeric.programs import branches

BOXES = "rule: ball arithmetic on boxes, with the mean value theorem"
INCREASING = "rule: exp, and multiplying by a positive number, keep the order"
RENAMING = "rule: every real number is a logarithm"

_MOST_DIFFERENTIATED = 20_000  # distinct terms


def terms_of(goal: Goal) -> list[Expr]:
    """The terms that a move may name by position."""
    found = subterms(*(side for r in (goal.relation, *goal.context.relations) for side in r.sides))
    return [term for term in found if not isinstance(term, Arguments | sympy.IndexedBase | sympy.Tuple)]


def _expression(data: Any, terms: list[Expr]) -> Expr:
    if isinstance(data, str):
        return exact.to_sympy(notation.number(data))
    if isinstance(data, int):
        return terms[data]
    name, parts = data[0], [_expression(part, terms) for part in data[1:]]
    if name == "exp" and any(part.has(sympy.log) for part in parts):
        raise Rejected("a plan takes the exponential of a logarithm")  # SymPy would write out the power
    return {"+": sympy.Add, "*": sympy.Mul, "1/": lambda x: 1 / x, "exp": sympy.exp}[name](*parts)


def _relation(data: Any, goal: Goal) -> Relation:
    (lhs, op, rhs), terms = data, terms_of(goal)
    return Relation(_expression(lhs, terms), op, _expression(rhs, terms))


def _algebra(goal: Goal, by: Rule) -> None:
    Algebra().prove(goal)


def exponentiated(relation: Relation, power: Expr | int) -> Relation:
    """exp(power·lhs) against exp(power·rhs), in which whole multiples of logarithms become powers."""
    lhs, rhs = (sympy.exp(sympy.Mul(power, side, evaluate=False), evaluate=False) for side in relation.sides)
    return Relation(lhs, relation.op, rhs)


def _exp(goal: Goal, by: Rule, power: Any) -> None:
    goal.facts.used.add(INCREASING)
    Algebra().prove(goal.sub(exponentiated(goal.relation, limits.within("a power", power, 1, limits.MAX_PLAN_POWER))))


def _boxes(goal: Goal, by: Rule, bits: Any, sides: Any, cuts: Any) -> None:
    goal.facts.used.add(BOXES)
    terms, variables, box = terms_of(goal), [], []
    for position, *ends in sides:
        x, (low, high) = terms[position], (fmpq(notation.number(end)) for end in ends)
        inside = (x - exact.to_sympy(low), exact.to_sympy(high) - x)
        if not x.is_Symbol or x in variables or not all(map(goal.context.implies, inside)):
            raise Rejected("the hypotheses do not keep a variable in its box")
        variables.append(x)
        box.append((low, high))
    with ARB.precision(limits.within("bits", bits, 2, limits.MAX_BOX_BITS)):
        Boxes(goal.relation, goal.context.relations, variables, bits).check(tuple(box), cuts)


def _cases(goal: Goal, by: Rule, split: Any) -> None:
    Cases(_relation(split, goal), by=by).prove(goal)


def _branch(goal: Goal, by: Rule, position: Any) -> None:
    goal.facts.used.add(CASES)
    kink = terms_of(goal)[position]
    if not (found := branches(kink)):
        raise Rejected("only an Abs, Max or Min has branches")
    first, second, above, below = found
    with_domain(goal.context, goal.facts.oracle, first, second)
    for op, value in ((">=", above), ("<", below)):
        relation, *hypotheses = (on_branch(r, kink, value) for r in (goal.relation, *goal.context.relations))
        others = (part for part in goal.context.hypotheses if not isinstance(part, Relation))
        by.prove(Goal(relation, Context([*others, *hypotheses, Relation(first, op, second)]), goal.facts))


def _each(goal: Goal, by: Rule) -> None:
    goal.facts.used.add(CASES)
    with_domain(goal.context, goal.facts.oracle, *goal.relation.sides)  # an instance may be defined in more places
    statement = Statement(goal.relation, [p for p in goal.context.hypotheses if p not in (SYMMETRIC, CONCAVE)])
    if not set(statement.standing) <= set(goal.context.hypotheses):
        raise Rejected("the paper's hypotheses on β, d, k and h are not all in force here")
    for case in finitely_many(statement):
        by.prove(Goal(case.conclusion, usable(case.hypotheses), goal.facts))


def _have(goal: Goal, by: Rule, data: Any) -> None:
    lemma = _relation(data, goal)
    by.prove(goal.sub(lemma))
    by.prove(goal.sub(goal.relation, lemma))


def _lift(goal: Goal, by: Rule, position: Any, data: Any) -> None:
    goal.facts.used.add(INCREASING)
    hypotheses, rate = list(goal.context.relations), exact.to_sympy(fmpq(notation.number(data)))
    if not 0 < rate <= limits.MAX_PLAN_POWER:
        raise Rejected("a rate is not positive, or too large")
    hypotheses[position] = exponentiated(hypotheses[position], rate)
    by.prove(replace(goal, context=Context(hypotheses, goal.context.expand)))


def _keep(goal: Goal, by: Rule, data: Any) -> None:
    kept = [_relation(part, goal) for part in data]
    for relation in kept:
        if relation not in goal.context.relations:
            Algebra().prove(goal.sub(relation))
    by.prove(replace(goal, context=Context(kept, goal.context.expand)))


def _times(goal: Goal, by: Rule, data: Any) -> None:
    goal.facts.used.add(INCREASING)
    factor = _expression(data, terms_of(goal))
    with_domain(goal.context, goal.facts.oracle, *goal.relation.sides)
    by.prove(goal.sub(Relation(factor, ">", 0)))
    product = sympy.Add(*(factor * term for term in sympy.Add.make_args(goal.relation.gap)))
    by.prove(goal.sub(Relation(product, goal.relation.kind, 0)))


def value_at(function: Expr, x: sympy.Symbol, value: Expr) -> Expr:
    """The function at x = value, unless SymPy would write out a huge power."""
    for node in subterms(function):
        if (node.is_Pow or isinstance(node, sympy.exp)) and x in symbols_in(node.exp):
            for term in sympy.Add.make_args(substitute(node.exp, {x: value})):
                if (node.is_Pow or term.has(sympy.log)) and abs(term.as_coeff_Mul()[0]) > limits.MAX_PLAN_POWER:
                    raise Rejected("a power is too large to write out")
    return substitute(function, {x: value})


def _log(goal: Goal, by: Rule, position: Any, data: Any) -> None:
    goal.facts.used.add(RENAMING)
    x, rate = terms_of(goal)[position], exact.to_sympy(fmpq(notation.number(data)))
    y = sympy.Symbol(f"exp({x})")
    goal.require_fresh(y)
    if not x.is_Symbol or not rate or x._assumptions_orig.keys() - {"real", "commutative"}:
        raise Rejected("only a variable that may be any real number can be written as a logarithm")
    relation, *hypotheses = (
        Relation(value_at(r.lhs, x, sympy.log(y) / rate), r.op, value_at(r.rhs, x, sympy.log(y) / rate))
        for r in (goal.relation, *goal.context.relations)
    )
    with_domain(goal.context, goal.facts.oracle, *goal.relation.sides)
    by.prove(Goal(relation, Context([Relation(y, ">", 0), *hypotheses]), goal.facts))


def _monotone(goal: Goal, by: Rule, position: Any, data: Any, upward: Any, strict: Any) -> None:
    terms, gap = terms_of(goal), goal.relation.gap
    x, start = terms[position], _expression(data, terms)
    if not x.is_Symbol or len(terms) > _MOST_DIFFERENTIATED:
        raise Rejected("cannot differentiate by this term, or the goal is too long")
    first = value_at(gap, x, start)
    anchor = Relation(first, ">=" if strict else goal.relation.kind, 0)
    rise = Relation(gap, ">" if strict else ">=", first)
    between = sympy.Symbol(x.name + "′")
    moving = substitute(gap, {x: between})
    by.prove(goal.sub(anchor))
    rule = Monotone(moving, between, start, x, by=by) if upward else Monotone(-moving, between, x, start, by=by)
    rule.prove(goal.sub(rise))
    Algebra().prove(goal.sub(goal.relation, anchor, rise))


MOVES: dict[str, Callable[..., None]] = {
    move.__name__[1:]: move
    for move in (_algebra, _exp, _boxes, _cases, _branch, _each, _have, _lift, _keep, _times, _log, _monotone)
}
"""Each takes the goal, the rule for smaller goals, and the rest of the move."""


@dataclass
class PlanFacts:
    """What the rules see inside a plan: its own source of certificates, and no fact to cite."""

    used: set[str]
    oracle: Oracle

    def instantiate(self, instance: Instance, context: Context) -> tuple[list[Relation], Relation]:
        raise Rejected("a plan cites no fact")


class _NextMove:
    def cited(self) -> Iterator[Instance]:
        return iter(())

    def prove(self, goal: Goal) -> None:
        name, *arguments = goal.facts.oracle(goal)
        MOVES[name](goal, self, *arguments)


class Automatic:
    """Leave the choice of rules to a search, and check the plan that it finds.

    >>> from verify.checker.steps import Step, check_step
    >>> from verify.provers.automatic import oracle
    >>> x = sympy.Symbol("x")
    >>> step = Step("exp lies above its tangent", sympy.exp(x) >= 1 + x, by=Automatic())
    >>> "rule: a derivative's sign gives monotonicity" in check_step(step, (), oracle(seconds=60))
    True
    """

    def cited(self) -> Iterator[Instance]:
        return iter(())

    def prove(self, goal: Goal) -> None:
        plan = goal.facts.oracle(goal)
        if not isinstance(plan, list):
            raise Rejected(f"no plan shows {str(goal.relation)[:200]}")
        entries = iter(plan)
        try:
            _NextMove().prove(replace(goal, facts=PlanFacts(goal.facts.used, lambda _: next(entries, None))))
        except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError) as error:
            raise Rejected(f"a malformed plan ({type(error).__name__})") from None
