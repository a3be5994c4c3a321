"""Look for a point at which a statement fails: at every scale, then downhill, then at round numbers near a minimum."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import chain, islice, product

from flint import arb, fmpq
from sympy import Expr

from verify.checker.points import PointChecker, Truth
from verify.checker.statements import Relation, Statement, subterms
from verify.errors import InputError, Rejected, Undecided
from verify.factor_model.symbols import OfZeros
from verify.numeric import exact
from verify.numeric.arithmetic import ARB
from verify.numeric.exact import Exact
from verify.numeric.programs import Program
from verify.phases.search.zeros import isolate
from verify.provers.descent import Vector, descend
from verify.provers.sampling import Sampler
from verify.provers.terrain import Terrain

Score = tuple[int, arb]  # how many hypotheses fail, and by how much; or 0 and the conclusion's margin
_UNDEFINED = (1 << 30, arb(0))
_MOST_BITS = 1 << 15
_SAMPLES = (32, 250)  # in the first round, and in the next two
_MODEST = (0, 1, 4, 16, 100, 1_000)
_MOST_DOUBTS = 6  # ties and poles put to the checker in a round: each may cost it every precision that it has


class Found(Exception):
    """The checker agrees that the statement fails at `point`. `place` holds its coordinates, if they are known."""

    def __init__(self, point: list[Exact], place: list[Exact]) -> None:
        self.point, self.place = point, place


def _margin(gap: arb, kind: str) -> arb:
    """Negative where the relation fails, and zero at a tie."""
    return -abs(gap) if kind == "==" else abs(gap) if kind == "!=" else gap


def _is_strict(relation: Relation) -> bool:
    return relation.kind in (">", "!=")


def _round_numbers(value: Exact) -> Iterator[Exact]:
    """A short rational and the logarithm of one, if they are very near the value; and the value."""
    ball = exact.enclose(value)
    for image, back in ((ball, fmpq), (ball.exp(), exact.log)):
        if abs(image) < 1e12:
            short = Fraction(float(image)).limit_denominator(10**5)
            if abs(float(image) - short) < 1e-12 * max(abs(float(short)), 1) and (short or back is fmpq):
                yield back(fmpq(short.numerator, short.denominator))
    yield value


class Hunt:
    """The search for one statement. It raises Found, and works harder and finer at each higher `effort`."""

    def __init__(self, statement: Statement, seed: int) -> None:
        self.statement, self.checker, self.terrain = statement, PointChecker(statement), Terrain(statement)
        self.draw = random.Random(seed)
        self.relations = [r for r in (*statement.hypotheses, statement.conclusion) if isinstance(r, Relation)]
        gaps = [r.gap for r in self.relations]
        plain = not any(isinstance(node, OfZeros) for node in subterms(*gaps))
        self.program = Program(gaps, statement.variables) if plain else None
        self.is_inhabited = False
        """Whether some point seemed to satisfy the hypotheses."""
        self.touches: dict[str, list[Exact]] = defaultdict(list)
        """Round values of a variable at which the margin comes down to zero."""
        self._set_effort(0)

    def _set_effort(self, effort: int) -> None:
        self.reach = min((8 << effort) + 2 * self.terrain.constant_bits, _MOST_BITS // 2)
        self.bits = min(128 + 4 * self.reach, _MOST_BITS)
        self.doubts = _MOST_DOUBTS

    def _judge(self, point: list[Exact], place: Sequence[Exact] = ()) -> None:
        with suppress(InputError, Rejected, Undecided):
            truth, _ = self.checker.judge(point, ARB, isolate)
            if truth is Truth.FAILS:
                raise Found(point, list(place))
            self.is_inhabited |= truth is Truth.HOLDS

    def score(self, place: list[Exact]) -> Score:
        """Lower is nearer to a counterexample. Call it at the precision `bits`."""
        point = self.terrain.point(place)
        if self.program is None:
            self._judge(point)
            return _UNDEFINED
        gaps = self.program.bind(ARB, self.bits)(*map(exact.enclose, point))
        if not all(gap.is_finite() for gap in gaps):
            return _UNDEFINED
        *margins, last = (_margin(gap, r.kind) for gap, r in zip(gaps, self.relations, strict=True))
        failing = [m for m, r in zip(margins, self.relations, strict=False) if m < 0 or (_is_strict(r) and not m > 0)]
        if failing:
            return len(failing), -sum(failing, arb(0)).mid()
        self.is_inhabited = True
        if last < 0 or (_is_strict(self.relations[-1]) and not last > 0 and self.doubts > 0):
            self.doubts -= not last < 0
            self._judge(point, place)
        return 0, last.mid() if last > 0 or last < 0 else arb(0)

    def sample(self, count: int, effort: int) -> list[tuple[Score, list[Exact]]]:
        """Try so many places, and return them with their scores."""
        self._set_effort(effort)
        count = 1 if not self.terrain.coordinates else count if self.program else count // 8
        reaches = (self.draw.choice((6, self.reach)) if self.program else 2 for _ in range(count))
        with ARB.precision(self.bits):
            apexes = (self.terrain.apex(self.draw) for _ in range(count // 12))
            places = chain(apexes, (self.terrain.place(self.draw, reach) for reach in reaches))
            return [(self.score(place), place) for place in places]

    def _slide(self, start: list[Exact], iterations: int, tethered: bool) -> list[Exact]:
        """Go downhill in the real coordinates.

        The margin often vanishes at an end or far out, which draws every descent there. So if `tethered`, most
        coordinates stay within a factor of two of their first distance from their end. None runs far out, where
        a counterexample would be needlessly large.
        """
        terrain = self.terrain
        moving = [n for n, x in enumerate(terrain.coordinates) if not x.is_integer]
        vector, steps, tethers = [exact.enclose(start[n]).mid() for n in moving], [], []
        for n, ball in zip(moving, vector, strict=True):
            low, high = (None if end is None else exact.enclose(end) for end in terrain.ends[n])
            distance = ball - next(end for end in (low, high, 0) if end is not None)
            size = (abs(distance) / 4 or arb(0.125)) if low is None or high is None else (high - low) / 8
            steps.append(-size if high is not None and ball + size > high else size)
            near, far = (
                sorted(((ball - distance / 2).mid(), (ball + distance).mid())),
                (4 * abs(ball) + self.reach).mid(),
            )
            tethers.append(near if tethered and self.draw.random() < 0.7 else (-far, far))

        def placed(vector: Vector) -> list[Exact]:
            place = list(start)
            for n, ball, (least, most) in zip(moving, vector, tethers, strict=True):
                mantissa, exponent = min(max(ball.mid(), least), most).man_exp()
                place[n] = terrain.clamped(n, mantissa * fmpq(2) ** max(exponent, -4 * self.bits))
            return place

        return placed(descend(lambda v: self.score(placed(v)), vector, steps, iterations)) if moving else start

    def _try_round_numbers(self, place: list[Exact]) -> None:
        for values in islice(product(*map(_round_numbers, place)), 8):
            near = [self.terrain.clamped(n, value) for n, value in enumerate(values)]
            self.doubts = max(self.doubts, 1)
            if self.score(near) == (0, 0):
                for n, x in enumerate(self.terrain.coordinates):
                    nudged = ([*near[:n], near[n] + fmpq(sign, 1_024), *near[n + 1 :]] for sign in (-1, 1))
                    if (
                        near[n] is not place[n]
                        and near[n] not in self.touches[x.name]
                        and all(map(self._has_margin, nudged))
                    ):
                        self.touches[x.name].append(near[n])
                return

    def _has_margin(self, place: list[Exact]) -> bool:
        return self.score(place) > (0, arb(0))

    def nearer(self, found: Found) -> Found:
        """The counterexample with no coordinate needlessly far out. Shrinking cannot move h's entries together."""
        coordinates = self.terrain.coordinates
        for n in sorted(range(len(found.place)), key=lambda n: not coordinates[n].is_Dummy):
            value, place = exact.enclose(found.place[n]), list(found.place)
            try:
                for size in (size for size in _MODEST if size < abs(value)):
                    place[n] = self.terrain.clamped(n, fmpq(size if value > 0 else -size))
                    self._judge(self.terrain.point(place), place)
            except Found as better:
                found = better
        return found

    def round(self, effort: int, hints: Iterable[Mapping[Expr, Exact]] = ()) -> None:
        """Sample, and from the third round on go downhill from the hints, the best places and some ordinary ones."""
        count, draws, effort = _SAMPLES[min(effort, 1)] * 2 ** max(effort - 2, 0), 20 + 50 * effort, max(effort - 1, 0)
        scored = sorted(self.sample(count, effort), key=lambda pair: pair[0])
        terrain, size = self.terrain, len(self.terrain.coordinates)
        if self.program is None or not size:
            return
        sampler = Sampler(self.statement, critical_share=0.5 if effort else 0)  # finding β_c takes SciPy's import
        for point in filter(None, map(sampler, [self.draw] * draws)):
            self._judge(point)
        if not effort:
            return
        starts = [[hint.get(x, v) for x, v in zip(terrain.coordinates, scored[0][1], strict=True)] for hint in hints]
        starts += [place for _, place in scored[:effort]]
        ordinary = [terrain.place(self.draw, 0) for _ in range(2 ** (effort + 1))]
        iterations = min(min(size, 3) ** 2 * (30 * effort + terrain.constant_bits // 2), 2_000)
        with ARB.precision(self.bits):
            for n, start in enumerate(starts + ordinary):
                self._try_round_numbers(self._slide(start, iterations, tethered=n > len(starts)))
