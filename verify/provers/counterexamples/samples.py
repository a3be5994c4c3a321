"""Decide a proposition at many random points, and have the other arithmetic confirm the cases that matter most."""

import heapq
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice, takewhile
from random import Random
from typing import Any

from flint import fmpq

from verify.errors import Inconsistent, InputError, Rejected, Undecided
from verify.kernel.terms import Term
from verify.language.propositions import Proposition
from verify.language.theory import Numbers
from verify.numeric.arithmetic import ARB, MPMATH, Arithmetic
from verify.numeric.unrolling import CannotUnroll
from verify.provers.counterexamples.batches import Batch, Outcome
from verify.provers.counterexamples.drawing import Models
from verify.provers.counterexamples.instances import Integers, instance, shapes
from verify.provers.counterexamples.judging import Evaluation, Truth
from verify.provers.counterexamples.points import Point, to_point, to_values
from verify.provers.counterexamples.sampler import Place, Sampler, sampler_of
from verify.provers.counterexamples.storage import describe, to_json

Ranges = dict[str, tuple[int, int]]
"""The least and the greatest value that was tried for each integer, by its name."""

SIZES = 15  # so a k that starts at 2 goes up to 16
_CONFIRMED_SHARE, _FEWEST_CONFIRMED, _MOST_CONFIRMED = 50, 5, 100  # one sample in 50, within these limits
_MOST_MISSES = 300  # in a row, after which a case is taken to have no points that we can find
_INSISTING = range(12, 40)  # after so many misses, the sampler makes trials. A whole batch counts as 12 at most
_MOST_UNDECIDED = 20
_LARGEST_BATCH = 128  # of points that are drawn and enclosed together


def widen(ranges: Ranges, name: str, least: int, greatest: int) -> None:
    low, high = ranges.get(name, (least, greatest))
    ranges[name] = min(low, least), max(high, greatest)


def note_integers(ranges: Ranges, values: Mapping[Term, Any]) -> None:
    for x, value in values.items():
        if x.is_integer:
            widen(ranges, x.data[0], int(value.p), int(value.p))


@dataclass
class Tally:
    """What a run of samples found. `failure` is the first counterexample, and `confirmed` counts second opinions."""

    decided: int = 0
    failed: int = 0
    ties: int = 0
    undecided: int = 0
    undefined: int = 0
    confirmed: int = 0
    sizes: set[int] = field(default_factory=set)
    ranges: Ranges = field(default_factory=dict)
    reason: str = ""
    failure: Point | None = None

    def add(self, other: "Tally") -> None:
        for name in ("decided", "failed", "ties", "undecided", "undefined", "confirmed"):
            setattr(self, name, getattr(self, name) + getattr(other, name))
        self.sizes |= other.sizes
        for name, ends in other.ranges.items():
            widen(self.ranges, name, *ends)
        self.reason = self.reason or other.reason
        self.failure = other.failure if self.failure is None else self.failure


@dataclass
class _Case:
    """One choice of the integers. It is written out only when its turn comes."""

    size: int | None
    proposition: Proposition
    integers: Integers
    misses: int = 0
    decided: int = 0
    sampler: Sampler | None = None


def _cases(subject: Proposition | Sequence[tuple[int, Proposition]], draw: Random) -> list[_Case]:
    """Every size comes up early, however many choices of the other integers it has."""

    def of(proposition: Proposition, label: int | None) -> Iterator[tuple[int, _Case]]:
        allowed = shapes(proposition)
        for size in allowed.sizes(SIZES):
            choices, own = allowed.at(size), size if proposition.size is not None else None
            draw.shuffle(choices)
            for turn, integers in enumerate(choices):
                yield turn, _Case(own if label is None else label, proposition, integers)

    labelled = [(None, subject)] if isinstance(subject, Proposition) else subject
    found = [pair for label, proposition in labelled for pair in of(proposition, label)]
    return [case for _, case in sorted(found, key=lambda pair: pair[0])]


def _disagreement(proposition: Proposition, point: Point) -> Inconsistent:
    return Inconsistent(f"arb and mpmath disagree at {describe(to_json(proposition, point))}")


def _second_opinion(sampler: Sampler, outcome: Outcome, arithmetic: Arithmetic) -> bool:
    """Whether the other arithmetic decides the point too. It raises Inconsistent if it decides otherwise."""
    with suppress(Undecided):
        if sampler.judge(outcome.place, MPMATH if arithmetic is ARB else ARB, outcome.bits) is not outcome.truth:
            raise _disagreement(sampler.instance.proposition, _point(sampler, outcome))
        return True
    return False


def _point(sampler: Sampler, outcome: Outcome) -> Point:
    return to_point(sampler.instance.completed(outcome.place.values))


def confirm(proposition: Proposition, point: Point) -> None:
    """Have mpmath judge a counterexample again. It raises Inconsistent if mpmath decides that it is none."""
    values = to_values(point)
    with suppress(Undecided, InputError):
        whole = instance(proposition, shapes(proposition).of(values), False)
        if Evaluation(whole, dict.fromkeys(whole.unknowns, fmpq(0)) | values, MPMATH).judge() is not Truth.FAILS:
            raise _disagreement(proposition, point)


class _Run:
    """The state of one call of `sample`."""

    def __init__(self, count: int, seed: str | int, arithmetic: Arithmetic, first_failure: bool) -> None:
        self.count, self.seed, self.arithmetic, self.first_failure = count, seed, arithmetic, first_failure
        self.draw, self.tally = Random(seed), Tally()
        self._quota = min(max(count // _CONFIRMED_SHARE, _FEWEST_CONFIRMED), _MOST_CONFIRMED)
        self._tightest: list[Any] = []  # a heap whose top is the least tight. Exact ties come last
        self._failures: list[Any] = []  # a heap whose top came latest in its case
        self._models: dict[Models, Iterator[Numbers | None]] = {}

    @property
    def is_over(self) -> bool:
        tally = self.tally
        has_failed = self.first_failure and tally.failed > 0
        return has_failed or tally.decided >= self.count or tally.undecided >= _MOST_UNDECIDED

    def _note_undecided(self, error: Undecided) -> None:
        self.tally.undecided += 1
        self.tally.reason = str(error)

    def _places(self, sampler: Sampler, count: int, insists: bool) -> list[Place]:
        """Those of so many draws that give a place."""
        if sampler.models and not insists:
            stream = self._models.setdefault(sampler.models, sampler.models.drawn(self.seed))
            return sampler.draw_plainly([model for model in islice(stream, count) if model is not None], self.draw)
        places = []
        for _ in range(count):
            try:
                places.append(sampler.draw(self.draw, insists=insists))
            except Undecided as error:
                self._note_undecided(error)
        return [place for place in places if place is not None]

    def _keep(self, heap: list[Any], entry: tuple[Any, ...]) -> None:
        (heapq.heappush if len(heap) < self._quota else heapq.heappushpop)(heap, entry)

    def _take_batch(self, case: _Case, sampler: Sampler, count: int) -> None:
        tally, counted = self.tally, []
        places = self._places(sampler, count, case.misses in _INSISTING)
        batch = Batch(sampler, places, self.arithmetic, _MOST_UNDECIDED - tally.undecided)
        for outcome in batch.outcomes():
            place, truth, is_tie, distance, _ = outcome
            if truth is Truth.UNDEFINED:
                tally.undefined += 1
                continue
            counted.append(place)
            case.decided += 1
            tally.decided += 1
            tally.ties += is_tie
            if truth is Truth.FAILS:
                tally.failed += 1
                self._keep(self._failures, (-case.decided, -tally.decided, sampler, outcome))
            else:
                margin = 0 if is_tie else distance
                self._keep(self._tightest, (not is_tie, -margin, -case.decided, -tally.decided, sampler, outcome))
        for error in batch.undecided:
            self._note_undecided(error)
        case.misses = 0 if counted else case.misses + min(count, _INSISTING.start)
        if counted:
            self._note_ranges(case, sampler, counted)

    def _note_ranges(self, case: _Case, sampler: Sampler, places: list[Place]) -> None:
        note_integers(self.tally.ranges, sampler.instance.integers)
        for x in sampler.order:
            if x.is_integer:
                values = [int(place.near[x].p) for place in places]
                widen(self.tally.ranges, x.data[0], min(values), max(values))
        if case.size is not None:
            self.tally.sizes.add(case.size)

    def take(self, case: _Case, sampler: Sampler, count: int) -> bool:
        """Decide so many more points of the case, if it has them. The result says whether it may have others."""
        if not sampler.order or sampler.is_empty:
            self._take_batch(case, sampler, 1)
            return False
        goal = case.decided + min(count, self.count - self.tally.decided)
        while case.decided < goal and case.misses <= _MOST_MISSES and not self.is_over:
            self._take_batch(case, sampler, min(goal - case.decided, _INSISTING.start if case.misses else count))
        return case.misses <= _MOST_MISSES

    def finish(self) -> Tally:
        """The tally, once the other arithmetic has judged the first failures and the tightest cases."""
        for *_, sampler, outcome in self._failures + ([] if self.first_failure else self._tightest):
            self.tally.confirmed += _second_opinion(sampler, outcome, self.arithmetic)
        if self._failures:
            self.tally.failure = _point(*max(self._failures)[-2:])
        return self.tally


def sample(
    subject: Proposition | Sequence[tuple[int, Proposition]],
    count: int,
    seed: str | int,
    arithmetic: Arithmetic = ARB,
    first_failure: bool = False,
) -> Tally:
    """Decide the subject at `count` points that meet its hypotheses, taking each size in turn.

    It is a proposition, or a list of sizes with the proposition at each. Rejected says that it cannot be written out.
    """
    run = _Run(count, seed, arithmetic, first_failure)
    obstacle, is_written_out = "the hypotheses allow no values of the integers", False
    try:
        cases = _cases(subject, run.draw)
    except CannotUnroll as error:
        raise Rejected(str(error)) from None
    while cases and not run.is_over:
        left = min(count - run.tally.decided, run.tally.decided if first_failure else count)
        share, live = min(max(left // len(cases), 1), _LARGEST_BATCH), []
        for case in takewhile(lambda _: not run.is_over, cases):
            try:
                case.sampler = case.sampler or sampler_of(instance(case.proposition, case.integers))
            except CannotUnroll as error:
                obstacle = str(error)
                continue
            is_written_out = True
            if run.take(case, case.sampler, share):
                live.append(case)
        cases = live
    if not is_written_out:
        raise Rejected(obstacle)
    return run.finish()
