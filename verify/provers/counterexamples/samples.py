"""Decide a proposition at many random points, and have the other arithmetic confirm the cases that matter most."""

import heapq
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from random import Random
from typing import Any

from flint import fmpq

from verify.errors import Inconsistent, InputError, Rejected, Undecided
from verify.kernel.terms import Term
from verify.language.propositions import Proposition
from verify.numeric.arithmetic import ARB, MPMATH, Arithmetic
from verify.numeric.circuits import SIGNS
from verify.numeric.unrolling import CannotUnroll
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
_INSISTING = range(12, 40)  # after so many misses, the sampler works to meet every hypothesis
_MOST_UNDECIDED = 20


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
    is_counted: bool = False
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


def _tightness(evaluation: Evaluation) -> tuple[bool, float]:
    """Whether the conclusion is a tie, and how near its sides are."""
    conclusion = evaluation.instance.conclusion
    if conclusion.op not in SIGNS:
        return evaluation.instance.proposition.conclusion.op == "==", 1.0
    try:
        distance = abs(float(evaluation.gaps[conclusion]))
    except OverflowError:
        distance = float("inf")
    return evaluation.sign(conclusion) == 0, distance


def _second_opinion(sampler: Sampler, place: Place, truth: Truth, arithmetic: Arithmetic) -> bool:
    """Whether the other arithmetic decides the point too. It raises Inconsistent if it decides otherwise."""
    with suppress(Undecided):
        if sampler.judge(place, MPMATH if arithmetic is ARB else ARB)[0] is not truth:
            raise _disagreement(sampler.instance.proposition, to_point(sampler.instance.completed(place.values)))
        return True
    return False


def confirm(proposition: Proposition, point: Point) -> None:
    """Have mpmath judge a counterexample again. It raises Inconsistent if mpmath decides that it is none."""
    values = to_values(point)
    with suppress(Undecided, InputError):
        whole = instance(proposition, shapes(proposition).of(values), False)
        if Evaluation(whole, dict.fromkeys(whole.unknowns, fmpq(0)) | values, MPMATH).judge() is not Truth.FAILS:
            raise _disagreement(proposition, point)


class _Run:
    def __init__(self, count: int, seed: str | int, arithmetic: Arithmetic) -> None:
        self.draw, self.arithmetic, self.tally = Random(seed), arithmetic, Tally()
        self.quota = min(max(count // _CONFIRMED_SHARE, _FEWEST_CONFIRMED), _MOST_CONFIRMED)
        self.tightest: list[Any] = []  # a heap whose top is the least tight

    def take(self, case: _Case, sampler: Sampler) -> bool:
        """Draw a point and count it. The result says whether it met the hypotheses and was decided."""
        tally = self.tally
        try:
            place = sampler.draw(self.draw, insists=case.misses in _INSISTING)
            if place is None:
                return False
            truth, evaluation = sampler.judge(place, self.arithmetic)
        except Undecided as error:
            tally.undecided, tally.reason = tally.undecided + 1, str(error)
            return False
        if truth in (Truth.VACUOUS, Truth.UNDEFINED):
            tally.undefined += truth is Truth.UNDEFINED
            return False
        is_tie, distance = _tightness(evaluation)
        tally.decided, tally.ties = tally.decided + 1, tally.ties + is_tie
        if not case.is_counted:
            case.is_counted = True
            note_integers(tally.ranges, sampler.instance.integers)
            if case.size is not None:
                tally.sizes.add(case.size)
        note_integers(tally.ranges, place.near)
        if truth is Truth.HOLDS:
            keep = heapq.heappush if len(self.tightest) < self.quota else heapq.heappushpop
            keep(self.tightest, (not is_tie, -distance, tally.decided, sampler, place))
            return True
        tally.failed += 1
        if tally.failed <= self.quota:
            tally.confirmed += _second_opinion(sampler, place, truth, self.arithmetic)
        if tally.failure is None:
            tally.failure = to_point(sampler.instance.completed(place.values))
        return True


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
    run = _Run(count, seed, arithmetic)
    tally, obstacle, is_written_out = run.tally, "the hypotheses allow no values of the integers", False
    try:
        cases = deque(_cases(subject, run.draw))
    except CannotUnroll as error:
        raise Rejected(str(error)) from None
    while cases and tally.decided < count and tally.undecided < _MOST_UNDECIDED:
        case = cases.popleft()
        try:
            case.sampler = sampler = case.sampler or sampler_of(instance(case.proposition, case.integers))
        except CannotUnroll as error:
            obstacle = str(error)
            continue
        is_written_out = True
        case.misses = 0 if run.take(case, sampler) else case.misses + 1
        if first_failure and tally.failed:
            return tally
        if sampler.order and not sampler.is_empty and case.misses <= _MOST_MISSES:  # or else it has no other point
            cases.insert(0 if case.misses else len(cases), case)
    if not is_written_out:
        raise Rejected(obstacle)
    for *_, sampler, place in () if first_failure else run.tightest:
        tally.confirmed += _second_opinion(sampler, place, Truth.HOLDS, arithmetic)
    return tally
