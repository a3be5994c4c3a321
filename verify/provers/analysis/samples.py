"""Points that satisfy some hypotheses. The signs of terms there guide the search, and prove nothing.

In several variables they come from the sampler of the search for counterexamples. One variable gets a grid instead,
since the methods there look for the runs and the changes of a sign.
"""

import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice, product

from flint import arb, ctx, fmpq

from verify.budget import check_time
from verify.kernel.enclosures import Evaluation
from verify.kernel.terms import INTEGER, REAL, Term, as_term, replaced, variable
from verify.language.propositions import Proposition
from verify.provers.analysis.ends import interval
from verify.provers.analysis.expressions import has_discrete_atom, is_linear
from verify.provers.counterexamples.instances import instance
from verify.provers.counterexamples.sampler import sampler_of
from verify.provers.inference import gap_of, kind_of
from verify.tactics.boxes import in_order
from verify.tactics.context import Context, is_relation
from verify.tactics.polynomials import total

BITS = 512
_NEAR = (-96, -56, -32, -20, -13, -9, -7, -5.5)  # the binary logarithms of distances from an end
_FAR = (-4.2, -3.1, -2.3, -1.6, -0.9, -0.4, 0.1, 0.5, 0.9, 1.3, 1.8, 2.4, 3.1, 4.2, 5.5, 7, 10, 14, 20, 32, 56)
_EVEN = 16  # points, spread evenly over an interval
_RANDOM = 36  # points in several variables
# The reach of each draw: it may come as near as 2^-reach to an end, where claims often fail, or go as far as 2^reach.
_ORDINARY_DRAWS, _EXTREME_DRAWS = (0,) * 240, (16, 80) * 12
_MAGNIFICATIONS = (2**7, 2**30)


def centre_of(ball: arb) -> fmpq:
    """The centre of a finite ball."""
    mantissa, exponent = ball.mid().man_exp()
    return mantissa * fmpq(2) ** int(exponent)


def _sign(ball: arb) -> int:
    return (ball > 0) - (ball < 0)


def _grid(low: arb | None, high: arb | None) -> list[arb]:
    """Ascending points inside an interval, which crowd towards its ends."""
    distances = [arb(2.0**n) for n in (*_NEAR, *_FAR)]
    if low is None or high is None:
        above = [] if high is not None else [(low or 0) + distance for distance in distances]
        below = [] if low is not None else [(high or 0) - distance for distance in reversed(distances)]
        return below + above
    steps = [(high - low) * distance for distance in distances[: len(_NEAR)]]
    inside = [low + (high - low) * ((n + 0.53) / _EVEN) for n in range(_EVEN)]
    return [low + step for step in steps] + inside + [high - step for step in reversed(steps)]


def _along_a_line(x: Term, context: Context) -> tuple[list[Evaluation], list[Evaluation]]:
    """The grid in the range of x; and its ends and 0."""
    ends = [end and value_of(end.value).mid() for end in interval(x, context)]
    inside, edges = [value.mid() for value in _grid(*ends)], [end for end in (*ends, arb(0)) if end is not None]
    if x.is_integer:
        inside, edges = _nearest_integers(inside), _nearest_integers(edges)
    return [Evaluation({x: value}) for value in inside], [Evaluation({x: value}) for value in edges]


def _nearest_integers(values: Sequence[arb]) -> list[arb]:
    return [arb(n) for n in sorted({int(n.unique_fmpz()) for value in values for n in (value.floor(), value.ceil())})]


def _interior(formula: Term) -> Term:
    """A weak inequality between real numbers made strict, so that the sampler keeps off its boundary."""
    is_weak = is_relation(formula) and kind_of(formula) == ">="
    return gap_of(formula) > 0 if is_weak and not all(x.is_integer for x in formula.variables) else formula


def _drawn(variables: Sequence[Term], formulas: Sequence[Term], reaches: Sequence[int]) -> Iterator[Evaluation]:
    """The points of one draw for each reach by the sampler, to which each entry of a family is just a variable."""
    if any(formula.op == "==" and not is_linear(formula) for formula in formulas):
        return  # balls cannot show that it holds
    names = {x: variable(f"x{n}", INTEGER if x.is_integer else REAL) for n, x in enumerate(variables)}
    hypotheses = tuple(replaced(formula, names) for formula in formulas if not has_discrete_atom([formula]))
    sampler = sampler_of(instance(Proposition((), hypotheses, (), total(names.values()) >= 0), (), False))
    draw = random.Random(0)
    for reach in reaches if variables else reaches[:1]:
        check_time()
        if place := sampler.draw(draw, reach, insists=False):
            yield Evaluation({x: arb(place.near[name]) for x, name in names.items()})


def _far_out(variables: Sequence[Term], points: Sequence[Evaluation]) -> Iterator[Evaluation]:
    """The points, each with one coordinate made large, as a claim may fail only where the others stay ordinary."""
    for point, (factor, x) in zip(points, product(_MAGNIFICATIONS, variables), strict=False):
        yield Evaluation({y: point(y) * (factor if y is x else 1) for y in variables})


class Samples:
    """Points at which the hypotheses are seen to hold, but for those with a quantifier. In one variable they ascend."""

    def __init__(self, variables: frozenset[Term], context: Context) -> None:
        self.variables = in_order(variables)
        self._signs: dict[Term, list[int]] = {}
        formulas = [fact.conclusion for fact in context if fact.conclusion.op != "forall"]

        def is_inside(point: Evaluation) -> bool:
            return all(map(point.truth, formulas))

        edges: Iterable[Evaluation]
        with ctx.workprec(BITS):
            if len(variables) == 1:
                grid, edges = _along_a_line(self.variables[0], context)
                self.points = list(filter(is_inside, grid))
            else:
                ordinary = _drawn(self.variables, list(map(_interior, formulas)), _ORDINARY_DRAWS)
                self.points = list(islice(filter(is_inside, ordinary), _RANDOM))
                edges = chain(_far_out(self.variables, self.points), _drawn(self.variables, formulas, _EXTREME_DRAWS))
            self._edges = list(filter(is_inside, edges)) if self.points else []

    def values(self, term: Term) -> list[arb]:
        with ctx.workprec(BITS):
            return [point(term) for point in self.points]

    def signs(self, term: Term) -> list[int]:
        """The term's sign at each point, or 0 where that cannot be told."""
        if term not in self._signs:
            check_time()
            self._signs[term] = list(map(_sign, self.values(term)))
        return self._signs[term]

    def sign(self, term: Term) -> int | None:
        """The one sign that is seen, on the edges too; 0 if none is, and None if both are."""
        seen = set(self.signs(term)) - {0}
        if len(seen) == 1:
            with ctx.workprec(BITS):
                seen |= {_sign(point(term)) for point in self._edges} - {0}
        return None if len(seen) == 2 else sum(seen)

    def failure(self, formula: Term) -> dict[Term, Term] | None:
        """A point at which the formula is seen to fail."""
        with ctx.workprec(BITS):
            point = next((point for point in (*self._edges, *self.points) if point.truth(formula) is False), None)
        return None if point is None else {x: as_term(centre_of(point(x))) for x in self.variables}

    def confirm(self, formula: Term) -> bool:
        """Whether the formula is seen to hold at every point."""
        with ctx.workprec(BITS):
            return all(point.truth(formula) for point in self.points)


def value_of(term: Term, point: Mapping[Term, fmpq] | None = None) -> arb:
    """A ball around the term's value at a point."""
    with ctx.workprec(BITS):
        return arb(Evaluation({x: arb(value) for x, value in (point or {}).items()})(term))


def truth_at(formula: Term, point: Mapping[Term, fmpq]) -> bool | None:
    with ctx.workprec(BITS):
        return Evaluation({x: arb(value) for x, value in point.items()}).truth(formula)
