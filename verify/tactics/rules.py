"""The rules of a written proof. Each takes SymPy's terms, and hands them to a tactic."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from verify.errors import Rejected
from verify.kernel import rules
from verify.kernel.expansion import comparison
from verify.kernel.rules import Theorem
from verify.kernel.terms import Term
from verify.language.definedness import conditions
from verify.language.statements import Instance, relation, relations
from verify.language.text import text
from verify.tactics import calculus, lemmas, sums
from verify.tactics.calculus import by_algebra
from verify.tactics.context import Context, is_relation
from verify.tactics.linear import falsehood
from verify.tactics.logic import by_cases, from_falsehood, instance, obtain, split
from verify.tactics.normal import normal_context
from verify.tactics.steps import Rule, cite, imported

if TYPE_CHECKING:
    from sympy import Expr, Symbol

_LONGEST_SHOWN = 200  # characters


def _parts(goal: Term) -> tuple[Term, ...]:
    return goal.args if goal.op == "and" else (goal,)


def _shown(formula: Term, context: Context) -> Theorem:
    try:
        return by_algebra(formula, context)
    except Rejected as error:
        written = text(formula)
        raise type(error)(f"cannot show {written if len(written) <= _LONGEST_SHOWN else 'a long relation'}") from None


def _in_turn(goal: Term, context: Context, last: Callable[[Term, Context], Theorem] = _shown) -> Theorem:
    """The conditions of definedness by algebra, and then the relation by `last`."""
    if goal.op != "and":
        return last(goal, context)
    shown = []
    for position, part in enumerate(goal.args, 1):
        shown.append((last if position == len(goal.args) else _shown)(part, context))
        context = context.knowing(shown[-1])
    return rules.conjoin(shown)


def _variable(symbol: "Symbol", goal: Term, context: Context) -> Term:
    x = imported(symbol)
    if x.op != "variable" or x.data[0] in context.names or x in goal.variables:
        raise Rejected(f"the variable {symbol} is already in use")
    return x


class Algebra:
    """The goal follows by exact algebra from the hypotheses and from `using`, taken in order.

    A fact in `using` is left out where its conditions cannot be shown. A bare relation there is proved first.
    """

    def __init__(self, *using: object) -> None:
        self.using = [u if isinstance(u, Instance) else u() if callable(u) else relation(u) for u in using]

    def cited(self) -> Iterator[Instance]:
        return (item for item in self.using if isinstance(item, Instance))

    def prove(self, goal: Term, context: Context) -> Theorem:
        for item in self.using:
            if absurd := falsehood(normal_context(context)):
                return from_falsehood(goal, absurd)
            if not isinstance(item, Instance):
                for formula in (*conditions(imported(item)), imported(item)):
                    context = context.knowing(_shown(formula, context))
            elif fact := cite(item, context):
                context = context.knowing(fact)
        return _in_turn(goal, context)


@dataclass(frozen=True)
class _Then:
    """A rule that hands its smaller goals to the rule `by`."""

    by: Rule = field(default_factory=Algebra, kw_only=True)

    def cited(self) -> Iterator[Instance]:
        return self.by.cited()


@dataclass(frozen=True)
class Cases(_Then):
    """Prove the goal where each relation in `splits` holds and where it fails. An equation splits three ways.

    A case that assumes the goal needs no proof, so a split on the goal itself is a proof by contradiction.
    """

    splits: object

    def prove(self, goal: Term, context: Context) -> Theorem:
        splits = [imported(formula) for formula in relations(self.splits)]

        def from_split(position: int, known: Context) -> Theorem:
            if absurd := falsehood(normal_context(known)):
                return from_falsehood(goal, absurd)
            if known.fact(_parts(goal)[-1]):
                return _in_turn(goal, known)
            if position == len(splits):
                return self.by.prove(goal, known)

            def then(_: Term, inner: Context) -> Theorem:
                return from_split(position + 1, inner)

            if splits[position].op == "==":
                lhs, rhs = splits[position].args
                return split(instance(lemmas.trichotomy(), x=lhs, y=rhs), goal, known, then)
            return by_cases(splits[position], goal, known, then)

        return rules.remark(from_split(0, context), "cases", splits)


@dataclass(frozen=True)
class _OnInterval(_Then):
    """A rule about `function` as the new variable `x` goes from `low` to `high`."""

    function: "Expr"
    x: "Symbol"
    low: "Expr | int"
    high: "Expr | int"

    def _terms(self, goal: Term, context: Context) -> tuple[Term, Term, Term, Term]:
        return imported(self.function), _variable(self.x, goal, context), imported(self.low), imported(self.high)


@dataclass(frozen=True)
class Monotone(_OnInterval):
    """function(low) ≤ function(high), because its derivative by `x` is ≥ 0 between them. The goal must follow.

    For a strict goal, low < high and the derivative is > 0 strictly between them.
    """

    def prove(self, goal: Term, context: Context) -> Theorem:
        last = _parts(goal)[-1]
        op = ">" if is_relation(last) and comparison(last)[2] == ">" else ">="
        return _in_turn(
            goal, context.knowing(calculus.monotone(*self._terms(goal, context), op, context, self.by.prove))
        )


@dataclass(frozen=True)
class Fence(_OnInterval):
    """function(high) < 0, if function(low) ≤ 0 and the derivative is negative at each zero from low to high > low.

    The goal must follow.
    """

    def prove(self, goal: Term, context: Context) -> Theorem:
        return _in_turn(goal, context.knowing(calculus.fence(*self._terms(goal, context), context, self.by.prove)))


@dataclass(frozen=True)
class _Choosing(_OnInterval):
    """A rule that shows that some `x` exists. `by` proves its premises, and `then` the goal, with that x."""

    then: Rule = field(default_factory=Algebra, kw_only=True)

    def cited(self) -> Iterator[Instance]:
        yield from self.by.cited()
        yield from self.then.cited()


@dataclass(frozen=True)
class IntermediateValue(_Choosing):
    """If function(low) ≥ 0 ≥ function(high), then the function is zero at some x with low ≤ x ≤ high."""

    def prove(self, goal: Term, context: Context) -> Theorem:
        terms = self._terms(goal, context)
        zero = calculus.intermediate_value(*terms, context, self.by.prove)
        return obtain(zero, terms[1], goal, context, self.then.prove)


@dataclass(frozen=True)
class Taylor(_Choosing):
    """The function is positive at some x with low < x < high, if its derivative of this `order` is positive at low,
    and those of lower order are zero there. Order 0 is continuity."""

    order: int

    def prove(self, goal: Term, context: Context) -> Theorem:
        terms = self._terms(goal, context)
        positive = calculus.positive_beyond(*terms, self.order, context, self.by.prove)
        return obtain(positive, terms[1], goal, context, self.then.prove)


@dataclass(frozen=True)
class Termwise(_Then):
    """A combination of sums is compared term by term over low ≤ index ≤ high, and once more for all that is left.

    A sum in `shifts` has its index raised by so much first. What its range has more or less goes to what is left.
    """

    index: "Symbol"
    low: "Expr | int"
    high: "Expr | int"
    shifts: Mapping["Expr", int] = field(default_factory=dict)
    mirror: bool = field(default=False, kw_only=True)

    def prove(self, goal: Term, context: Context) -> Theorem:
        span = _variable(self.index, goal, context), imported(self.low), imported(self.high)
        shifts = {imported(whole): int(shift) for whole, shift in self.shifts.items()}
        return _in_turn(goal, context, lambda g, c: sums.termwise(g, c, self.by.prove, *span, shifts, self.mirror))


@dataclass(frozen=True)
class Pairs(_Then):
    """A combination of products of two sums over one range is a sum over pairs: compare the pair (i, j) plus (j, i)."""

    i: "Symbol"
    j: "Symbol"
    mirror: bool = field(default=False, kw_only=True)

    def prove(self, goal: Term, context: Context) -> Theorem:
        i, j = (_variable(index, goal, context) for index in (self.i, self.j))
        return _in_turn(goal, context, lambda g, c: sums.pairs(g, c, self.by.prove, i, j, self.mirror))
