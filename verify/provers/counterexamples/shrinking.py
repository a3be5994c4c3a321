"""Make a counterexample small enough to check by hand.

Simpler means, in this order: a smaller size; an earlier one of the theory's simple models; and then, unknown by
unknown in the order of their names, a smaller denominator. The theory's logarithmic variables are tried first as
logarithms of rationals. The scan has a seed of its own, so the result rarely depends on where the search began.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice, product
from random import Random

from flint import fmpq

from verify.budget import OutOfTime, check_time
from verify.errors import Rejected, Undecided
from verify.kernel.terms import Term, replaced, subterms
from verify.language.propositions import Proposition
from verify.numeric import circuits
from verify.numeric.arithmetic import ARB
from verify.numeric.circuits import Circuit, Gate
from verify.numeric.unrolling import CannotUnroll, is_root, root, root_parts
from verify.provers.counterexamples.drawing import PLAIN_NUMBERS
from verify.provers.counterexamples.instances import Integers, instance, opposite, shapes
from verify.provers.counterexamples.judging import Truth
from verify.provers.counterexamples.points import Point, Values, approximation, ball, midpoint, to_point, to_values
from verify.provers.counterexamples.refutation import refute
from verify.provers.counterexamples.sampler import Place, Sampler, sampler_of
from verify.provers.counterexamples.solving import X, decimal_exponent

_DRAWS, _MOST_DRAWS = 12, 6_000  # for each simple model, and in all
_SCANNED_SIZES = 15
_PLAIN_POINTS = 150
_PASSES = 3
_ROOT_DIGITS = (2, 4, 8, 14)
_DENOMINATORS = (*range(1, 33), *(10**n for n in (2, 3, 4, 6, 9, 12, 20, 30, 45, 60, 100)))
_IRRATIONAL = 10**4  # a rational that is longer than this is no plainer than a short closed form
_SIMPLEST_FIRST = (fmpq(0), *[value for value in PLAIN_NUMBERS if value])


def _height(value: Circuit) -> int:
    if not isinstance(value, Gate):
        return int(abs(value.numerator) + value.denominator)
    return sum(map(_height, value.args), 2)


def _roundings(value: fmpq) -> Iterator[fmpq]:
    yield from map(fmpq, (1, -1, 2, -2, 3))
    digits = len(str(abs(value).floor()))
    if digits > 1:
        yield from (fmpq(n if value > 0 else -n) for n in (4, 5, 10, 20, 100, 1_000, 10 ** (digits - 1), 10**digits))
    if value and (zeros := len(str((1 / abs(value)).floor()))) > 2:
        yield from (fmpq(1 if value > 0 else -1, 10**n) for n in (2, 3, 4, 6, zeros - 1, zeros))
    for q in _DENOMINATORS:
        yield from (fmpq((value * q).floor(), q), fmpq((value * q).ceil(), q))


def _logarithm(value: fmpq) -> Circuit:
    return circuits.build("log", [circuits.number(value)])


def _simpler(value: Circuit, as_logarithm: bool) -> Iterator[Circuit]:
    """Candidates that close in on the value, the simplest first."""
    yield fmpq(0)
    if isinstance(value, Gate) and approximation(value) < 0:
        yield circuits.mul(-1, value)
    is_logarithm = isinstance(value, Gate) and value.op == "log"
    height = _height(value)
    if as_logarithm and abs(approximation(value)) < 40:
        with ARB.precision(512):
            weight = midpoint(ball(value, 512).exp())
        logarithms = (_logarithm(x) for x in _roundings(weight) if x > 0 and x != 1)
        yield from (x for x in logarithms if _height(x) < (height if is_logarithm else _IRRATIONAL))
    if not (as_logarithm and is_logarithm and height < _IRRATIONAL):
        limit = max(height, _IRRATIONAL) if isinstance(value, Gate) else height
        yield from (x for x in _roundings(approximation(value, 512)) if _height(x) < limit)


class _Shrinker:
    """`best` is the simplest counterexample so far, with the values of all integers and unknowns."""

    def __init__(self, proposition: Proposition, values: Values) -> None:
        conclusion = proposition.conclusion
        fails_on_equation = conclusion.op == "not" and conclusion.args[0].op == "=="
        self.proposition = opposite(proposition) if fails_on_equation else proposition
        self.shapes, self.best = shapes(proposition), values

    def _sampler(self, integers: Integers) -> Sampler:
        return sampler_of(instance(self.proposition, integers))

    def _keeps(self, sampler: Sampler, place: Place | None) -> bool:
        """Whether the place is a counterexample, which is then kept."""
        check_time()
        with suppress(Undecided):
            if place is not None and sampler.judge(place) is Truth.FAILS:
                self.best = sampler.instance.completed(place.values)
                return True
        return False

    def _moves(self, changes: Values) -> bool:
        with suppress(CannotUnroll, Undecided):
            target = self.best | changes
            sampler = self._sampler(self.shapes.of(target))
            place = sampler.nearest(target)
            if place is not None and all(place.values.get(x, value) == value for x, value in changes.items()):
                return self._keeps(sampler, place)
        return False

    def _draws(self, size: int) -> Iterator[tuple[Sampler, Place | None]]:
        """Random places of the simple models of this size, the simplest first."""
        draw = Random(0)
        for integers in self.shapes.at(size):
            with suppress(CannotUnroll, Undecided):
                sampler = self._sampler(integers)
                models = list(
                    self.proposition.theory.simple_models(sampler.instance.unknowns, sampler.instance.integers)
                )
                count = _DRAWS if len(models) > 8 else 10 * _DRAWS
                for model in models:
                    yield from ((sampler, sampler.draw(draw, 0, model)) for _ in range(count if sampler.order else 1))

    def scan(self) -> None:
        """Look among the simple models of the sizes up to this one."""
        integers = self.shapes.of(self.best)
        if integers or self.proposition.theory.parameters:
            sizes = [size for size in self.shapes.sizes(_SCANNED_SIZES) if not integers or size <= integers[0][1]]
            any(self._keeps(*pair) for pair in islice(chain.from_iterable(map(self._draws, sizes)), _MOST_DRAWS))

    def lower(self, x: Term) -> None:
        """Bisect between a whole value and the simplest one."""
        is_size = self.shapes.variables[:1] == [x]
        holds = self.shapes.sizes(1).start - 1 if is_size else 0
        while abs((fails := int(self.best[x].p)) - holds) > 1:
            middle = (fails + holds) // 2
            if not self._moves({x: fmpq(middle)}):
                holds = middle

    def _first(self, changes: Iterable[Values]) -> bool:
        return any(map(self._moves, changes))

    def move_together(self, free: list[Term]) -> None:
        """Try the plainest points, and then rounding all values at once. A tie survives no other change."""
        count = 1
        while count < len(_SIMPLEST_FIRST) and (count + 1) ** len(free) <= _PLAIN_POINTS:
            count += 1
        ranks = sorted(product(range(count), repeat=len(free)), key=lambda rank: (max(rank), sum(rank)))
        ranks += [(n,) * len(free) for n in range(count, len(_SIMPLEST_FIRST))]
        if self._first({x: _SIMPLEST_FIRST[n] for x, n in zip(free, rank, strict=True)} for rank in ranks):
            return
        near = {x: approximation(self.best[x]) for x in free}
        largest, height = max(map(abs, near.values())), sum(_height(self.best[x]) for x in free)
        scales = [(fmpq(q), q) for q in _DENOMINATORS] + [(q / largest, 1) for q in _DENOMINATORS if largest]
        rounded = [{x: fmpq((near[x] * scale + fmpq(1, 2)).floor(), q) for x in free} for scale, q in scales]
        by_height = sorted(((sum(map(_height, values.values())), n) for n, values in enumerate(rounded)))
        self._first(rounded[n] for own, n in by_height if own < height)

    def simplify(self, x: Term) -> None:
        if self.best[x] != 0:
            candidates = _simpler(self.best[x], x in self.proposition.theory.logarithmic)
            self._first({x: value} for value in dict.fromkeys(candidates))
            if x.is_integer:
                self.lower(x)

    def run(self) -> None:
        self.scan()
        for x in self.shapes.variables:
            self.lower(x)
        free = self._sampler(self.shapes.of(self.best)).free
        if len(free) > 1 and not self.proposition.theory.parameters:
            self.move_together(free)
        for _ in range(_PASSES):
            before = self.best
            for x in free:
                self.simplify(x)
            if self.best == before:
                break
        for x in self._sampler(self.shapes.of(self.best)).equations:
            if approximation(self.best[x]) < 0:
                self._moves({x: circuits.mul(-1, self.best[x])})


def _with_short_intervals(proposition: Proposition, point: Point) -> Point:
    """The same point, with each root in as wide an interval as its refutation can bear."""
    for position in reversed(range(len(_roots(point)))):
        number = _roots(point)[position]
        f, low, _ = root_parts(number)
        for digits in _ROOT_DIGITS:
            step = fmpq(10) ** (decimal_exponent(low.data) - digits)
            start = (low.data / step).floor() * step
            wider = {number: root(X, f(X), start, start + step)}
            with suppress(Rejected, OutOfTime):
                refute(proposition, shorter := {x: replaced(value, wider) for x, value in point.items()})
                point = shorter
                break
    return point


def _roots(point: Point) -> list[Term]:
    return [node for node in subterms(*point.values()) if is_root(node)]


def shrink(proposition: Proposition, point: Point) -> Point:
    """A counterexample at least as simple as the given one. If the budget runs out, it is the simplest so far."""
    with suppress(CannotUnroll):
        shrinker = _Shrinker(proposition, to_values(point))
        with suppress(OutOfTime, Undecided):
            shrinker.run()
        return _with_short_intervals(proposition, to_point(shrinker.best))
    return point
