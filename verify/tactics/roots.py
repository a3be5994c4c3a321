"""Prove what all the zeros of a function of one variable are: how many, and which is the largest."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

from flint import fmpq

from verify.errors import Imprecise, Rejected
from verify.kernel import rules
from verify.kernel.axioms import all_of, derivative, differentiable, f, forall, given, negation, u, v, x, y, z
from verify.kernel.rules import Theorem
from verify.kernel.terms import FALSE, Term, as_term, equal, function, make, variable
from verify.tactics import derivatives, normal
from verify.tactics.algebra import algebra
from verify.tactics.boxes import by_boxes, numerically
from verify.tactics.calculus import for_all_between
from verify.tactics.context import Context, assume
from verify.tactics.lemmas import linearly_from, trichotomy
from verify.tactics.linear import linear
from verify.tactics.logic import (
    axiom,
    by_cases,
    by_contradiction,
    establish,
    follow,
    from_absurdity,
    from_falsehood,
    instance,
    logically,
    obtain,
    specialised,
    split,
    use,
)

_MOST_CUTS, _FEW_CUTS, _MOST_HALVINGS = 20_000, 30, 60
_s = variable("s")


@dataclass(frozen=True)
class Root:
    """A proposed zero between `low` and `high`. A multiple one needs its exact `value`."""

    low: fmpq
    high: fmpq
    multiplicity: int = 1
    value: Term | None = None


def _not_zero(term: Term) -> Term:
    return negation(equal(term, 0))


def _only_zero(curve: Term, point: Term, low: Term, high: Term) -> Term:
    return forall(z, given(low <= z, z <= high, negation(equal(z, point)), _not_zero(curve(z))))


@cache
def _rolle() -> Theorem:
    """On [u, v], a function that is 0 at x has no other zero if its derivative has none but perhaps x."""
    smooth, rate = forall(z, given(u <= z, z <= v, differentiable(f, z))), function(z, derivative(f, z))
    w = variable("w")

    def tactic(goal: Term, context: Context) -> Theorem:
        is_smooth, is_moving = context.facts[-2:]

        def between(first: Term, second: Term) -> Callable[[Term, Context], Theorem]:
            def at_mean(_: Term, known: Context) -> Theorem:
                equation, apart = known.facts[-1], linear(second - first > 0, known)
                product = linear(equal(derivative(f, w) * (second - first), 0), known.knowing(equation))
                one = [["1", {}]]
                flat = rules.polynomial(equal(rate(w), 0), [product], [apart], [], [], {"terms": [[one, [0], one]]})
                return rules.contradiction(flat, use(specialised(is_moving, w), known, linear))

            def absurd(_: Term, known: Context) -> Theorem:
                there = linearly_from(specialised(is_smooth, z))
                inner = for_all_between(z, first, second, "<=", differentiable(f, z), known, there)
                mean = use(axiom("mean_value", x=first, y=second), known.knowing(inner), linear)
                return obtain(mean, w, FALSE, known, at_mean)

            return absurd

        def elsewhere(wanted: Term, known: Context) -> Theorem:
            cases = linear, between(x, y), between(y, x)
            return by_contradiction(wanted, known, lambda g, c: split(trichotomy(), g, c, *cases))

        return for_all_between(y, u, v, "<=", _not_zero(f(y)), context, elsewhere, negation(equal(y, x)))

    formula = given(u <= x, x <= v, equal(f(x), 0), smooth, _only_zero(rate, x, u, v), _only_zero(f, x, u, v))
    return establish(formula, tactic)


@cache
def _largest() -> Theorem:
    """The largest zero, as `choose` gives it, is any zero that has none beyond it."""
    is_largest = function(y, all_of(equal(f(y), 0), forall(_s, given(_s > y, _not_zero(f(_s))))))
    chosen = make("choose", is_largest)

    def tactic(goal: Term, context: Context) -> Theorem:
        known = context.knowing(follow(axiom("choice", P=is_largest), rules.conjoin(context.facts)))
        is_zero, none_beyond, chosen_is_zero, none_beyond_chosen = known.facts

        def beyond(point: Term, zero: Theorem, none: Theorem) -> Callable[[Term, Context], Theorem]:
            return lambda g, c: from_falsehood(g, rules.contradiction(zero, use(specialised(none, point), c, linear)))

        above, below = beyond(chosen, chosen_is_zero, none_beyond), beyond(x, is_zero, none_beyond_chosen)
        return by_cases(chosen > x, goal, known, above, lambda g, c: by_cases(chosen < x, g, c, below, linear))

    return establish(given(*is_largest(x).args, equal(chosen, x)), tactic)


def _numerically(goal: Term, context: Context, most: int = _MOST_CUTS) -> Theorem:
    """By ball arithmetic, at a precision that suits the numbers in the context."""
    ends = [side.data for fact in context.relations for side in fact.conclusion.args if side.op == "number"]
    bits = 96 + 4 * max([end.height_bits() for end in ends], default=0)
    return normal.in_normal_form(goal, context, lambda new, known: by_boxes(new, known, most, bits))


def _closed(goal: Term) -> Theorem:
    with suppress(Rejected):
        return linear(goal, Context())
    return normal.in_normal_form(goal, Context(), numerically)


def _never_zero(curve: Term, low: fmpq, high: fmpq, most: int = _MOST_CUTS) -> Theorem:
    """That the function is not 0 at z, under the hypothesis low ≤ z ≤ high."""
    context = Context().assuming(all_of(as_term(low) <= z, z <= high))
    try:
        op = _closed(curve((low + high) / 2) > 0).conclusion.op
    except Rejected:
        op = "<"
    return linear(_not_zero(curve(z)), Context([_numerically(make(op, curve(z), 0), context, most)]))


class _Zeros:
    """The theorems about one function. Each zero is a term: its exact value, or a variable that is assumed to be it."""

    def __init__(self, curve: Term, roots: Sequence[Root], far: Theorem, end: fmpq) -> None:
        self.curve, self.roots, self.far, self.end = curve, roots, far, end
        self.points = [variable(f"zero {n}") if root.value is None else root.value for n, root in enumerate(roots)]

    def _smooth(self, curve: Term, low: fmpq, high: fmpq) -> Theorem:
        everywhere = derivatives.derivative(curve, z, Context())[0]
        return rules.generalise(z, rules.discharge(all_of(as_term(low) <= z, z <= high), everywhere))

    def _existence(self, root: Root) -> Theorem:
        """By the intermediate value theorem, for the function or its negative."""
        with suppress(Rejected):
            return self._falling_through(self.curve, root)
        return self._falling_through(function(z, -self.curve(z)), root)

    def _falling_through(self, curve: Term, root: Root) -> Theorem:
        signs = _closed(curve(root.low) >= 0), _closed(curve(root.high) <= 0)
        theorem = axiom("intermediate_value", f=curve, x=root.low, y=root.high)
        return follow(
            theorem, _closed(as_term(root.low) <= root.high), self._smooth(curve, root.low, root.high), *signs
        )

    def with_zeros(self, goal: Term, then: Callable[[Context], Theorem], position: int = 0, *known: Theorem) -> Theorem:
        """The goal, from a context in which each point lies in its interval and is a zero."""
        if position == len(self.roots):
            return then(Context(known))
        root, point = self.roots[position], self.points[position]
        if root.value is not None:
            facts = (
                _closed(point >= root.low),
                _closed(point <= root.high),
                algebra(equal(self.curve(point), 0), Context()),
            )
            return self.with_zeros(goal, then, position + 1, *known, *facts)

        def with_point(_: Term, inner: Context) -> Theorem:
            is_zero = linear(equal(self.curve(point), 0), inner)
            return self.with_zeros(goal, then, position + 1, *known, *inner.facts[:2], is_zero)

        return obtain(self._existence(root), point, goal, Context(), with_point)

    def _isolated(self, position: int, context: Context) -> tuple[fmpq, fmpq, Theorem]:
        """An interval around a zero, and that it holds no other: Rolle's theorem, once for each derivative."""
        root, point, curves = self.roots[position], self.points[position], [self.curve]
        for _ in range(root.multiplicity):
            curves.append(function(z, derivative(curves[-1], z)))
        gaps = [max(other.low - root.high, root.low - other.high) for other in self.roots if other is not root]
        radius = fmpq(1, 2)
        for _ in range(_MOST_HALVINGS):
            low, high = (root.low / radius).floor() * radius - radius, (root.high / radius).ceil() * radius + radius
            if all(4 * radius < gap for gap in gaps):
                with suppress(Rejected):
                    steep = _never_zero(curves[-1], low, high, _FEW_CUTS)
                    break
            radius /= 2
        else:
            raise Imprecise("a zero cannot be isolated")
        ends = as_term(low), as_term(high)
        inside = Context().assuming(conditions := all_of(ends[0] <= z, z <= high, negation(equal(z, point))))
        only = rules.generalise(z, rules.discharge(conditions, self._within(steep, low, high, inside)))
        for curve in reversed(curves[:-1]):
            vanishes = context.fact(equal(curve(point), 0)) or algebra(equal(curve(point), 0), Context())
            premises = context.knowing(vanishes, self._smooth(curve, low, high), only)
            only = use(instance(_rolle(), f=curve, x=point, u=ends[0], v=ends[1]), premises, linear)
        return low, high, only

    @staticmethod
    def _within(theorem: Theorem, low: fmpq, high: fmpq, context: Context) -> Theorem:
        return use(rules.discharge(all_of(as_term(low) <= z, z <= high), theorem), context, linear)

    def no_other(self, known: Context) -> Callable[[Context], Theorem]:
        """A tactic for falsehood, where z is a zero that is none of the points, and is not below the first."""
        pieces = [self._isolated(position, known) for position in range(len(self.roots))]
        is_zero = equal(self.curve(z), 0)

        def from_piece(position: int, context: Context) -> Theorem:
            def clash(different: Theorem, inner: Context) -> Theorem:
                return rules.contradiction(logically(is_zero, inner, linear), different)

            _, high, only = pieces[position]
            is_last = position + 1 == len(pieces)
            stop = max(self.end, high + 1) if is_last else pieces[position + 1][0]

            def at_zero(_: Term, inner: Context) -> Theorem:
                return clash(use(specialised(only, z), inner, linear), inner)

            def in_gap(_: Term, inner: Context) -> Theorem:
                return clash(self._within(_never_zero(self.curve, high, stop), high, stop, inner), inner)

            def further(goal: Term, inner: Context) -> Theorem:
                return (
                    linearly_from(specialised(self.far, z))(goal, inner) if is_last else from_piece(position + 1, inner)
                )

            return by_cases(z <= high, FALSE, context, at_zero, lambda g, c: by_cases(z <= stop, g, c, in_gap, further))

        return lambda context: from_piece(0, context)


def largest_zero(curve: Term, roots: Sequence[Root], far: Theorem, end: fmpq) -> Theorem:
    """Bounds on the largest zero, or its exact value. `far` says that the function is not 0 for any z ≥ end."""
    zeros = _Zeros(curve, roots[-1:], far, end)
    [root], [point] = zeros.roots, zeros.points
    theorem = instance(_largest(), f=curve, x=point)
    chosen = theorem.conclusion.args[1].args[0]
    goal = all_of(chosen >= root.low, chosen <= root.high) if root.low < root.high else all_of(equal(chosen, root.low))

    def bounded(known: Context) -> Theorem:
        beyond = all_of(z > point)
        falsehood = zeros.no_other(known)(known.assuming(beyond, equal(curve(z), 0)))
        none = rules.generalise(z, rules.discharge(beyond, from_absurdity(_not_zero(curve(z)), falsehood)))
        return logically(goal, known.knowing(use(theorem, known.knowing(none), linear)), linear)

    return zeros.with_zeros(goal, bounded)


def count_zeros(curve: Term, roots: Sequence[Root], far: Theorem, end: fmpq) -> Theorem:
    """The number of zeros beyond the first, which is exact and rational. `far` is as for `largest_zero`."""
    zeros = _Zeros(curve, roots, far, end)
    first, *points = zeros.points
    predicates = [function(z, all_of(z > first, equal(curve(z), 0)))]
    for point in points:
        predicates.append(function(z, all_of(predicates[-1](z), negation(equal(z, point)))))
    goal = equal(make("count", predicates[0]), len(points))

    def counted(known: Context) -> Theorem:
        last = predicates[-1](z)
        none = from_absurdity(negation(last), zeros.no_other(known)(known.knowing(assume(last))))
        count = follow(axiom("count_none", P=predicates[-1]), rules.generalise(z, none))
        for predicate, point in reversed(list(zip(predicates, points, strict=False))):
            more = use(axiom("count_one_more", P=predicate, x=point), known.knowing(count), linear)
            count = linear(equal(more.conclusion.args[0], count.conclusion.args[1].data + 1), Context([more, count]))
        return count

    return zeros.with_zeros(goal, counted)
