"""Look for a point at which a proposition fails: at every scale, on boundaries, downhill, and at growing integers."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import islice, product
from random import Random

from flint import arb, fmpq

from verify import limits
from verify.budget import check_time
from verify.errors import Undecided
from verify.kernel.terms import Term
from verify.language.definedness import conditions
from verify.language.propositions import Proposition
from verify.numeric import circuits
from verify.numeric.arithmetic import ARB
from verify.numeric.bounds import is_linear
from verify.numeric.circuits import SIGNS, Gate, parts_of
from verify.numeric.unrolling import CannotUnroll
from verify.provers.counterexamples.descent import Vector, descend
from verify.provers.counterexamples.drawing import PLAIN_NUMBERS
from verify.provers.counterexamples.instances import Integers, instance, opposite, shapes
from verify.provers.counterexamples.judging import Evaluation, Truth, comparisons_in, truth_of
from verify.provers.counterexamples.points import Point, Values, midpoint, to_point, to_values
from verify.provers.counterexamples.recognition import closed_forms
from verify.provers.counterexamples.sampler import Place, Sampler, sampler_of
from verify.provers.counterexamples.samples import Ranges, note_integers

Score = tuple[int, arb]  # how many hypotheses fail, and by how much; or else 0 and the conclusion's margin

_WORST = (1 << 30, arb(0))
_MOST_TIES = 8  # put to exact algebra in one round
_MOST_REFINED = 4  # near ties that are enclosed at the highest precision, in one round
_FARTHEST = 1_024  # one place in a few has values as far out as 2 to this power
_MOST_CONTACTS = 12  # points of contact, at which the sides of an inequality are equal
_LONGEST_CONTACT = 10  # bits in one number of such a point
_LONGEST_SUM = 3  # terms of a sum at whose zero there may be a pole, a kink or a narrow dip
_MOST_CHOICES = 6  # of the other integers at one size, in the first round


class _Found(Exception):
    def __init__(self, values: Values) -> None:
        self.values = values


def _margin(formula: Gate, gaps: Mapping[Gate, arb]) -> arb:
    """Negative where the formula fails, and zero at a tie."""
    if formula.op in SIGNS:
        gap = gaps[formula].mid() if ARB.sign(gaps[formula]) else arb(0)
        return -abs(gap) if formula.op == "==" else abs(gap) if formula.op == "!=" else gap
    margins = [_margin(part, gaps) for part in parts_of(formula.op, formula)]
    return min(margins, default=arb(1)) if formula.op == "and" else max(margins, default=arb(-1))


class _InstanceSearch:
    """The search at one choice of the integers. It raises _Found."""

    def __init__(self, sampler: Sampler, owner: "Search") -> None:
        self.sampler, self.instance, self.owner, self.draw = sampler, sampler.instance, owner, owner.draw
        self.formulas = (sampler.nonlinear, self.instance.domain, self.instance.conclusion)
        self.gates = circuits.gates_of((self.instance.hypotheses, *self.formulas))
        numbers = [fmpq(arg) for node in self.gates for arg in node.args if not isinstance(arg, Gate)]
        self.constant_bits = min(max((n.height_bits() for n in numbers), default=0), limits.MAX_BOX_BITS // 8)
        self.reach, self.bits, self.ties, self.refined = 0, 0, 0, 0

    @cached_property
    def boundaries(self) -> list[Gate]:
        """Comparisons near whose zeros a failure may hide."""
        found = [part for formula in self.formulas for part in comparisons_in(formula)]
        for node in self.gates:
            if node.op == "add" and len(node.args) <= _LONGEST_SUM:
                found.append(circuits.gate("==", (node, 0)))
            elif node.op == "if":
                found += comparisons_in(node.args[0])  # type: ignore[arg-type]
        return [part for part in dict.fromkeys(found) if part.inputs]

    def _judge(self, sampler: Sampler, place: Place) -> None:
        with suppress(Undecided):
            truth = sampler.judge(place)
            if truth is Truth.FAILS:
                raise _Found(sampler.instance.completed(place.values))
            self.owner.is_inhabited |= truth is not Truth.VACUOUS
            if truth is Truth.UNDEFINED and self.owner.undefined_at is None:
                self.owner.undefined_at = to_point(sampler.instance.completed(place.values))

    def score(self, place: Place | None) -> Score:
        """Lower is nearer to a counterexample. A place that may be one is judged. Call it at the precision `bits`."""
        check_time()
        if place is None:
            return _WORST
        note_integers(self.owner.ranges, place.near)
        if self.instance.is_implicit:
            self._judge(self.sampler, place)
            return _WORST
        gaps = Evaluation(self.instance, place.values).gaps_of(self.formulas, self.bits)
        gaps |= dict.fromkeys(place.solved, arb(0))
        signs = {comparison: ARB.sign(gap) for comparison, gap in gaps.items()}
        hypotheses, domain, conclusion = self.formulas
        failing = [part for part in parts_of("and", hypotheses) if truth_of(part, signs.get) is False]
        if failing:
            return len(failing), -sum((_margin(part, gaps) for part in failing), arb(0)).mid()
        self.owner.is_inhabited |= bool(truth_of(hypotheses, signs.get))
        if truth_of(domain, signs.get) is False:
            if self.owner.undefined_at is None:
                self._judge(self.sampler, place)
            return _WORST
        truth = truth_of(conclusion, signs.get)
        if truth is None and self.refined < _MOST_REFINED:
            self.refined += 1
            with ARB.precision(limits.MAX_BOX_BITS):
                gaps = Evaluation(self.instance, place.values).gaps_of(self.formulas, limits.MAX_BOX_BITS)
            signs |= {part: sign for part, gap in gaps.items() if (sign := ARB.sign(gap))}
            truth = truth_of(conclusion, signs.get)
        if truth is False:
            self._judge(self.sampler, place)
        elif truth is None and self.ties < _MOST_TIES and not truth_of(conclusion, lambda part: signs[part] or 0):
            self.ties += 1
            self._judge(self.sampler, place)
        is_known = truth is not None or all(gaps[part].is_finite() for part in comparisons_in(conclusion))
        return (0, _margin(conclusion, gaps)) if is_known else _WORST

    def _reach(self, effort: int) -> int:
        is_far = effort and not self.instance.is_implicit and self.draw.random() < 0.1
        return _FARTHEST if is_far else self.draw.choice((0, 6, self.reach))

    def _places(self, count: int, effort: int) -> Iterator[Place | None]:
        sampler, draw = self.sampler, self.draw
        for value in PLAIN_NUMBERS[: 3 if not effort else None] if sampler.order else PLAIN_NUMBERS[:1]:
            with suppress(Undecided):
                yield sampler.nearest(dict.fromkeys(sampler.order, value))
        for n in range(count if sampler.order else 0):
            is_tight = n % 8 == 7 and not self.instance.is_implicit and self.boundaries
            tight = draw.choices(self.boundaries, k=draw.choice((1, 1, 2))) if is_tight else ()
            with suppress(Undecided):
                yield sampler.draw(draw, self._reach(effort), tight=tight)

    def _draw_from_negation(self, count: int, variants: int) -> None:
        """Draw places with the conclusion's failure for one more hypothesis."""
        integers = tuple((x, int(n.p)) for x, n in self.instance.integers.items())
        failing = instance(self.owner.opposite, integers)
        for n in range(count if failing.unknowns else 1):
            check_time()
            sampler = sampler_of(failing, n % variants)
            with suppress(Undecided):
                if (place := sampler.draw(self.draw, self.draw.choice((2, 6, self.reach)))) is not None:
                    self._judge(sampler, place)

    def _descend(self, start: Place, iterations: int, stays_near: bool) -> Place | None:
        """Go downhill in the free unknowns.

        The margin often vanishes at an end or far out, which attracts every descent. So if `stays_near`, most
        unknowns stay within a factor of two of their first value. None runs far out.
        """
        moving = [x for x in self.sampler.free if not x.is_integer] or self.sampler.free
        vector = [arb(start.near[x]).mid() for x in moving]
        steps = [(abs(value) / 4 or arb(0.125)) * self.draw.choice((-1, 1)) for value in vector]
        box = []
        for value in vector:
            far = (4 * abs(value) + self.reach).mid()
            is_held = stays_near and self.draw.random() < 0.7
            box.append(sorted((value / 2, value * 2)) if is_held else [-far, far])

        def placed(vector: Vector) -> Place | None:
            with suppress(Undecided):
                ends = zip(moving, vector, box, strict=True)
                held = {x: midpoint(min(max(value, low), high)) for x, value, (low, high) in ends}
                return self.sampler.nearest(start.near | held)
            return None

        return placed(descend(lambda vector: self.score(placed(vector)), vector, steps, iterations))

    def _note_contact(self, place: Place | None, score: Score) -> None:
        contacts = self.owner.contacts
        if place is None or score != (0, 0) or self.instance.conclusion.op not in (">", ">="):
            return
        if len(contacts) < _MOST_CONTACTS and all(n.height_bits() <= _LONGEST_CONTACT for n in _rationals(place)):
            point = to_point(self.instance.completed(place.values))
            if point not in contacts:
                contacts.append(point)

    def _try_closed_forms(self, place: Place) -> None:
        """A minimum at which the margin vanishes is a point of contact, and refutes a strict inequality."""
        free, largest = self.sampler.free, max(map(abs, place.near.values()))
        scaled = [{x: place.near[x] / largest for x in free}] if largest and len(free) > 1 else []
        for digits, near in product((20, 9, 5), (place.near, *scaled)):
            options = [closed_forms(near[x], digits) or [near[x]] for x in free]
            for values in islice(product(*options), 4):
                self.ties = min(self.ties, _MOST_TIES - 1)
                with suppress(Undecided):
                    guess = self.sampler.nearest(place.near | dict(zip(free, values, strict=True)))
                    if (score := self.score(guess)) == (0, 0):
                        self._note_contact(guess, score)
                        return

    def round(self, effort: int, count: int, hints: Sequence[Values]) -> None:
        """Try so many places. With an effort of 2 or more, go downhill from the hints, the best places and others."""
        sampler, conclusion = self.sampler, self.instance.conclusion
        self.reach = min((8 << max(effort - 1, 0)) + 2 * self.constant_bits, limits.MAX_BOX_BITS // 4)
        self.bits, self.ties, self.refined = min(128 + 4 * self.reach, limits.MAX_BOX_BITS), 0, 0
        with ARB.precision(self.bits):
            scored = [(self.score(place), place) for place in self._places(count, effort) if place is not None]
            best = [place for _, place in sorted(scored, key=lambda pair: pair[0])[: effort + 1]]
            hinted = [sampler.nearest((best[0].near if best else {}) | hint) for hint in hints]
            for score, place in (*scored, *[(self.score(place), place) for place in hinted]):
                self._note_contact(place, score)
            if self.instance.is_implicit or not sampler.order:
                return
            if effort or conclusion.op not in (">", ">=") or is_linear(conclusion) or not self.owner.is_inhabited:
                self._draw_from_negation(count // 20 + 2, 1 + 3 * effort)
            if effort < 2 or not sampler.free:
                return
            starts = [*hinted, *best[:effort]]
            ordinary = [sampler.draw(self.draw) for _ in range(2**effort)]
            iterations = min(min(len(sampler.free), 3) ** 2 * (30 * (effort - 1) + self.constant_bits // 2 + 10), 2_000)
            for n, start in enumerate(starts + ordinary):
                if start is not None and (end := self._descend(start, iterations, n > len(starts))) is not None:
                    self._try_closed_forms(end)


def _rationals(place: Place) -> Iterator[fmpq]:
    return (value for value in place.values.values() if not isinstance(value, Gate))


class Search:
    """The search for a counterexample, in rounds of rising effort. The first takes a few milliseconds."""

    def __init__(self, proposition: Proposition, seed: int | str = 0) -> None:
        self.proposition, self.opposite, self.draw = proposition, opposite(proposition), Random(seed)
        self.is_inhabited = False
        """Whether some point met the hypotheses."""
        self.contacts: list[Point] = []
        """Round or algebraic points at which the two sides of an inequality seem to be equal."""
        self.undefined_at: Point | None = None
        """A point that meets the hypotheses, and at which the conclusion is undefined."""
        self.ranges: Ranges = {}
        self._searches: dict[Integers, _InstanceSearch | None] = {}

    def _at(self, integers: Integers) -> _InstanceSearch | None:
        if integers not in self._searches:
            try:
                self._searches[integers] = _InstanceSearch(sampler_of(instance(self.proposition, integers)), self)
                note_integers(self.ranges, {x: fmpq(n) for x, n in integers})
            except CannotUnroll:
                self._searches[integers] = None
        return self._searches[integers]

    def _sizes(self, effort: int) -> Iterator[int]:
        """The first few sizes, and then ever sparser ones."""
        is_of_theory = self.proposition.theory.size in self.proposition.variables
        allowed = shapes(self.proposition).sizes(limits.MAX_WRITTEN_OUT)
        position = 0
        while position < len(allowed) and (allowed[position] <= limits.MAX_CERTIFIED_K or not is_of_theory):
            yield allowed[position]
            is_last = position == len(allowed) - 1
            position = position + 1 if position < 4 + 6 * effort else position * 7 // 4
            position = position if is_last else min(position, len(allowed) - 1)

    def _schedule(self, effort: int) -> Iterator[tuple[_InstanceSearch, int, int]]:
        """Instances, each with an effort and a number of places. Sizes rise until the round's work is spent."""
        allowed = shapes(self.proposition)
        places = 24 if not effort else 60 << effort
        if not allowed.variables:
            yield from ((search, effort, places) for search in [self._at(())] if search)
            return
        work = 0
        for position, size in enumerate(self._sizes(effort)):
            choices = allowed.at(size)
            for integers in self.draw.sample(choices, min(len(choices), _MOST_CHOICES << effort)):
                search = self._at(integers)
                work += abs(size) + (len(search.gates) * (1 + bool(search.sampler.order)) if search else 0)
                if search:
                    is_small = position < 5 and len(choices) <= _MOST_CHOICES
                    yield search, effort if is_small else 0, places // 2 if is_small else 16 + places // 16
            if work > 600 * 4**effort and position >= 4:
                return

    def round(self, effort: int, hints: Iterable[Point] = ()) -> Point | None:
        """A counterexample, if this round finds one. `hints` give some unknowns values near which to look."""
        near = [to_values(hint) for hint in hints]
        try:
            for search, own_effort, count in self._schedule(effort):
                with suppress(Undecided):
                    search.round(own_effort, count, near)
        except _Found as found:
            self.is_inhabited = True
            return to_point(found.values)
        except CannotUnroll:
            pass
        return None


@lru_cache(maxsize=4_096)
def _is_plausible(goal: Term, hypotheses: tuple[Term, ...]) -> bool:
    return Search(Proposition((), hypotheses, tuple(conditions(goal)), goal)).round(0) is None


def is_plausible(goal: Term, hypotheses: Iterable[Term]) -> bool:
    """Whether a quick search finds no point at which the hypotheses hold and the goal fails."""
    return _is_plausible(goal, tuple(hypotheses))
