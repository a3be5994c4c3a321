"""The one sampler of points. It gives the unknowns values in turn, each within what the hypotheses leave it."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from random import Random

from flint import fmpq

from verify.kernel.terms import Term
from verify.language.theory import Numbers
from verify.numeric import circuits
from verify.numeric.arithmetic import ARB, Arithmetic
from verify.numeric.bounds import Range, is_linear
from verify.numeric.circuits import SIGNS, Circuit, Gate, connect, parts_of
from verify.numeric.programs import CircuitProgram
from verify.provers.counterexamples.drawing import Models, bounds_of, drawn
from verify.provers.counterexamples.instances import Instance
from verify.provers.counterexamples.judging import FIRST_BITS, Evaluation, Truth, comparisons_in, truth_of
from verify.provers.counterexamples.points import Values, approximation, family_and_indices, in_order
from verify.provers.counterexamples.solving import degree, zeros

_TRIES = 5  # to meet the hypotheses that give their last unknown no exact edge
_ROUNDING = fmpq(2) ** -200  # more than the error of an irrational number's approximation
_MOST_GROWTH = 1 << 16  # in the length of a fraction that is computed exactly


@dataclass(slots=True)
class Place:
    """Exact values of the unknowns, rationals near them, and the comparisons that they were chosen to make equal."""

    values: Values = field(default_factory=dict)
    near: dict[Term, fmpq] = field(default_factory=dict)
    solved: list[Gate] = field(default_factory=list)
    is_rational: bool = True

    def put(self, x: Term, value: Circuit) -> None:
        if isinstance(value, Gate):
            self.values[x], self.near[x], self.is_rational = value, approximation(value), False
        else:
            self.values[x] = self.near[x] = fmpq(value) if isinstance(value, int) else value


class _Affine:
    """A comparison of fractions that is linear in one unknown, so that the others give it an exact edge."""

    def __init__(self, comparison: Gate, x: Term) -> None:
        self.comparison, self._others = comparison, sorted(comparison.inputs - {x}, key=in_order)
        at_zero, at_one = (circuits.substituted(circuits.gap(comparison), {x: value}) for value in (0, 1))
        self._run = CircuitProgram([at_zero, circuits.add(at_one, circuits.mul(-1, at_zero))], self._others).exactly

    def edge(self, place: Place) -> tuple[fmpq, bool] | None:
        """Where the sides are equal, and whether the first is the larger below that."""
        try:
            at_zero, slope = self._run(*[place.near[y] for y in self._others])
            return -at_zero / slope, slope.p < 0
        except ZeroDivisionError:
            return None


@lru_cache(maxsize=4_096)
def _affine(formula: Gate, x: Term) -> _Affine | None:
    is_rational = formula.op in SIGNS and formula.height_growth < _MOST_GROWTH
    return _Affine(formula, x) if is_rational and not x.is_integer and degree(circuits.gap(formula), x) == 1 else None


class Sampler:
    """Draws places that meet an instance's hypotheses.

    Linear hypotheses give each unknown a range, and an inequality that is linear in its last unknown narrows that
    range. An equation is solved for one unknown. Any other hypothesis is met by trial, so a place may still fail it.
    Each `variant` but 0 takes the unknowns in another order, and solves the equations for other ones.
    """

    def __init__(self, instance: Instance, variant: int = 0) -> None:
        self.instance, self._variant = instance, variant
        unknowns = sorted(instance.unknowns, key=in_order)
        if variant:
            Random(variant).shuffle(unknowns)
        self._rank = {x: n for n, x in enumerate(unknowns)}
        parts = parts_of("and", instance.hypotheses)
        nonlinear = [part for part in parts if not is_linear(part)]
        self.nonlinear = connect("and", nonlinear)
        explicit = [part for part in nonlinear if all(x.op != "defined" for x in part.inputs)]
        self.equations = self._assigned([part for part in explicit if part.op == "=="])
        """The equation that each dependent unknown solves."""
        self.free = sorted(instance.unknowns - self.equations.keys(), key=self._precedence)
        self.order = [*self.free, *reversed(self.equations)]
        self._linear = tuple(filter(is_linear, parts))
        self._bounds = bounds_of(self._linear, tuple(self.order))
        self.is_empty = self._bounds.is_empty or instance.hypotheses is circuits.FALSE
        self._edges: dict[Term, list[_Affine]] = {}  # by their last unknown
        self._by_trial: dict[Term, Gate] = {}  # likewise
        for part in explicit:
            if (x := self.last_in(part)) is None:
                continue
            if part.op in (">", ">=") and (affine := _affine(part, x)):
                self._edges.setdefault(x, []).append(affine)
            else:
                self._by_trial[x] = connect("and", [self._by_trial.get(x, circuits.TRUE), part])

    def _precedence(self, x: Term) -> tuple[object, ...]:
        return family_and_indices(x)[0] not in self.instance.theory.parameters, not x.is_integer, self._rank[x]

    def _assigned(self, equations: list[Gate]) -> dict[Term, Gate]:
        """An unknown for as many equations as possible, from the last to be solved. A low degree is preferred."""
        assigned: dict[Term, Gate] = {}

        def cost(option: tuple[Term, Gate]) -> tuple[object, ...]:
            x, equation = option
            is_parameter = family_and_indices(x)[0] in self.instance.theory.parameters
            own_degree = degree(circuits.gap(equation), x)
            shared = sum(x in other.inputs for other in equations)
            return is_parameter, shared, x.is_integer, own_degree > 2 if self._variant else own_degree, -self._rank[x]

        while options := [(x, equation) for equation in equations for x in equation.inputs]:
            x, assigned[x] = min(options, key=cost)
            equations = [equation for equation in equations if x not in equation.inputs]
        return assigned

    @cached_property
    def _position(self) -> dict[Term, int]:
        return {x: n for n, x in enumerate(self.order)}

    @cached_property
    def models(self) -> Models | None:
        """The source of the parameters' values, unless there is an equation or they are tied to other unknowns."""
        theory, integers = self.instance.theory, self.instance.integers
        parameters = tuple(x for x in self.free if family_and_indices(x)[0] in theory.parameters)
        own = tuple(part for part in self._linear if not part.inputs.isdisjoint(parameters))
        is_apart = self._edges.keys().isdisjoint(parameters) and all(part.inputs.issubset(parameters) for part in own)
        if not is_apart or self.equations or self.is_empty:
            return None
        fixed = tuple((x, int(n.p)) for x, n in integers.items() if x is theory.size or x in theory.parameters)
        return Models(theory, fixed, parameters, own)

    def last_in(self, formula: Gate) -> Term | None:
        """The last of the formula's unknowns to be given a value."""
        return max(formula.inputs, key=self._position.__getitem__, default=None)

    def _walk(self, choose: Callable[[Term, Range, Place], Circuit | None]) -> Place | None:
        if self.is_empty:
            return None
        place = Place()
        for x in self.order:
            allowed = self._bounds.range(x, place.near)
            if allowed is None or (value := choose(x, allowed, place)) is None:
                return None
            place.put(x, value)
        return place

    def _zeros(
        self, comparison: Gate, x: Term, allowed: Range, place: Place, draw: Random
    ) -> list[tuple[Circuit, fmpq]]:
        if place.is_rational and (affine := _affine(comparison, x)) and (found := affine.edge(place)):
            return [(found[0], found[0])] if allowed.admits(found[0]) else []
        gap = circuits.substituted(circuits.gap(comparison), {y: v for y, v in place.values.items() if y is not x})
        if not isinstance(gap, Gate) and not gap:
            return [(drawn(x, allowed, draw),) * 2]
        return zeros(gap, x, allowed, lambda: drawn(x, allowed, draw, 12))

    def _narrowed(self, x: Term, allowed: Range, place: Place) -> Range:
        """The part of the range where the hypotheses that are linear in x hold; or all of it, if there is none."""
        edges = []
        for affine in self._edges[x]:
            if found := affine.edge(place):
                edges.append((*found, affine.comparison.op == ">" or not place.is_rational))
        return allowed.narrowed(edges) or allowed

    def _at_boundary(
        self, comparison: Gate, x: Term, allowed: Range, place: Place, draw: Random, reach: int
    ) -> Circuit | None:
        """A value that makes the comparison's sides equal, or unless it is an equation, often one just beside that."""
        found = self._zeros(comparison, x, allowed, place, draw)
        if not found:
            return None
        zero, near = draw.choice(found)
        if self.equations.get(x) is comparison or draw.random() < (0.3 if comparison.op in (">", ">=") else 0.6):
            place.solved.append(comparison)
            return zero
        step = fmpq(1) if x.is_integer else fmpq(2) ** -draw.randrange(draw.choice((8, 8, reach + 16)))
        beside = (near / step).floor() * step + draw.choice((-1, 1, 2)) * step
        return beside if allowed.admits(beside) else None

    def _tried(self, x: Term, allowed: Range, place: Place, draw: Random, reach: int) -> Circuit:
        """A value at which the hypotheses whose last unknown is x seem to hold, if a few tries find one."""
        wanted, count = self._by_trial[x], len(place.solved)
        value: Circuit = drawn(x, allowed, draw, reach)
        for attempt in range(_TRIES):
            with ARB.precision(2 * FIRST_BITS):
                gaps = Evaluation(self.instance, place.values | {x: value}).gaps_of((wanted,), 2 * FIRST_BITS)
            signs = {part: 0 if part in place.solved else ARB.sign(gap) for part, gap in gaps.items()}
            failing = [part for part in parts_of("and", wanted) if truth_of(part, signs.get) is False]
            if not failing:
                break
            del place.solved[count:]
            moving = [part for part in comparisons_in(draw.choice(failing)) if x in part.inputs]
            better = self._at_boundary(draw.choice(moving), x, allowed, place, draw, reach) if attempt > 2 else None
            value = drawn(x, allowed, draw, reach) if better is None else better
        return value

    def draw(
        self,
        draw: Random,
        reach: int = 0,
        fixed: Numbers | None = None,
        tight: Collection[Gate] = (),
        insists: bool = True,
    ) -> Place | None:
        """A place that meets the linear hypotheses and the equations, and probably the others; or None.

        `fixed` is one of the theory's simple models. The place lies on or near the boundary of each of `tight`.
        Unless it `insists`, it makes no trials to meet a hypothesis, which is much quicker.
        """
        instance = self.instance
        proposed = instance.theory.random_model(instance.unknowns, fixed or instance.integers, draw)
        boundaries = {self.last_in(part): part for part in tight} | self.equations if tight else self.equations

        def choose(x: Term, allowed: Range, place: Place) -> Circuit | None:
            if x in boundaries:
                return self._at_boundary(boundaries[x], x, allowed, place, draw, reach)
            if x in proposed and allowed.admits(proposed[x]):
                return proposed[x]
            if x in self._edges:
                allowed = self._narrowed(x, allowed, place)
            if reach and place.near and draw.random() < 0.12:  # symmetric statements are tight on diagonals
                value = draw.choice(list(place.near.values()))
                if allowed.admits(value) and (value.q == 1 or not x.is_integer):
                    return value
            if insists and x in self._by_trial:
                return self._tried(x, allowed, place, draw, reach)
            return drawn(x, allowed, draw, reach)

        return self._walk(choose)

    def draw_plainly(self, models: Iterable[Numbers], draw: Random) -> list[Place]:
        """A place for each of these values from `self.models`, with no trials. It is quicker than `draw`."""
        points = [dict(model) for model in models]
        for x in self.order[len(points[0]) :] if points else ():
            has_edges = x in self._edges
            for point in points:
                if (allowed := self._bounds.range(x, point)) is not None:
                    point[x] = drawn(x, self._narrowed(x, allowed, Place(point, point)) if has_edges else allowed, draw)
            points = [point for point in points if x in point]
        return [Place(point, point) for point in points]

    def nearest(self, target: Mapping[Term, Circuit]) -> Place | None:
        """The place with these values, each moved into its range, and with the equations solved again; or None."""

        def choose(x: Term, allowed: Range, place: Place) -> Circuit | None:
            wanted = target.get(x, 1)
            near = approximation(wanted)
            if x in self.equations:
                found = self._zeros(self.equations[x], x, allowed, place, Random(0))
                place.solved.append(self.equations[x])
                return min(found, key=lambda zero: abs(zero[1] - near))[0] if found else None
            if x.is_integer:
                return allowed.nearest(fmpq((near + fmpq(1, 2)).floor()))
            if allowed.admits(near) or (isinstance(wanted, Gate) and abs(allowed.nearest(near) - near) < _ROUNDING):
                return wanted
            return allowed.nearest(near) if allowed.admits(allowed.nearest(near)) else None

        return self._walk(choose)

    def judge(self, place: Place, arithmetic: Arithmetic = ARB, bits: int = FIRST_BITS) -> Truth:
        """The truth at one of this sampler's places. It raises Undecided if neither balls nor algebra can tell."""
        evaluation = Evaluation(self.instance, place.values, arithmetic, place.solved, bits)
        return evaluation.judge(self.nonlinear if place.is_rational else None)


sampler_of = lru_cache(maxsize=512)(Sampler)
