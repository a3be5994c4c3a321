"""Decide a statement at many random points, and have the other arithmetic confirm the cases that matter most."""

import heapq
import random
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from flint import fmpq

from verify.checker.counterexamples import Values, point_checker
from verify.checker.instances import Indices, all_indices, indices, instances
from verify.checker.points import Point, PointChecker, Truth
from verify.checker.statements import Statement
from verify.checker.steps import Step
from verify.claims.claim import EachK
from verify.errors import Inconsistent, Rejected, Undecided
from verify.factor_model.symbols import k
from verify.numeric import notation
from verify.numeric.arithmetic import ARB, MPMATH, Arithmetic
from verify.phases.search.zeros import isolate
from verify.provers.sampling import Sampler

LARGEST_K = 16
_TIGHTEST = 100
_MOST_MISSES = 300  # in a row, after which a case is taken to have no points that we can find
_MOST_UNDECIDED = 20


@dataclass
class Tally:
    """What a run of samples found. `failure` is the first counterexample, with the case that it belongs to."""

    decided: int = 0
    failed: int = 0
    ties: int = 0
    undecided: int = 0
    confirmed: int = 0
    sizes: set[int] = field(default_factory=set)
    reason: str = ""
    failure: Values | None = None

    def add(self, other: "Tally") -> None:
        for name in ("decided", "failed", "ties", "undecided", "confirmed"):
            setattr(self, name, getattr(self, name) + getattr(other, name))
        self.sizes |= other.sizes
        self.reason, self.failure = self.reason or other.reason, self.failure or other.failure


@dataclass
class _Case:
    size: int | None
    chosen: Indices
    checker: PointChecker
    sampler: Sampler
    misses: int = 0

    def values(self, point: Point) -> Values:
        named = {x.name: value for x, value in zip(self.checker.variables, point, strict=True)}
        return {x.name: fmpq(n) for x, n in self.chosen.items()} | named


def _cases(subject: Step | EachK) -> Iterator[tuple[int | None, Indices, Statement]]:
    if isinstance(subject, EachK):
        yield from ((size, {}, step.statement) for size in subject.sizes(LARGEST_K) for step in subject.at(size))
        return
    statement = subject.statement
    for size in range(2, LARGEST_K + 1) if k in indices(statement) else [LARGEST_K]:
        yield from ((c.get(k), c, case) for c, case in instances(statement, all_indices(statement, size)))


def _confirm(case: _Case, point: Point, sign: int, arithmetic: Arithmetic) -> None:
    other = MPMATH if arithmetic is ARB else ARB
    _, found = case.checker.judge(point, other, isolate)
    if found is None or found[0] != sign:
        shown = ", ".join(f"{name} = {notation.text(value)}" for name, value in case.values(point).items())
        raise Inconsistent(f"{arithmetic.name} and {other.name} disagree at {shown}")


def sample(subject: Step | EachK, count: int, seed: str, arithmetic: Arithmetic, first_failure: bool = False) -> Tally:
    """Decide the subject at `count` points that meet its hypotheses, taking each k in turn."""
    cases = deque(_Case(size, c, point_checker(s), Sampler(s)) for size, c, s in _cases(subject))
    if not cases:
        raise Rejected("the statement cannot be written out")
    draw, tally = random.Random(seed), Tally()
    tightest: list[tuple[bool, float, int, int, _Case, Point]] = []  # a heap whose top is the least tight
    while (
        cases and tally.decided < count and tally.undecided < _MOST_UNDECIDED and not (first_failure and tally.failed)
    ):
        case = cases[0]
        try:
            point = case.sampler(draw)
            truth, found = (
                case.checker.judge(point, arithmetic, isolate) if point is not None else (Truth.VACUOUS, None)
            )
            if point is not None and found and truth is Truth.FAILS:
                _confirm(case, point, found[0], arithmetic)
        except Undecided as error:
            tally.undecided, tally.reason, found = tally.undecided + 1, str(error), None
        if point is None or found is None:
            case.misses += 1
            if case.misses > _MOST_MISSES:
                cases.popleft()
            continue
        case.misses, (sign, gap) = 0, found
        cases.rotate(-1)
        if not point:  # a case without variables has no other point
            cases.pop()
        tally.decided, tally.ties = tally.decided + 1, tally.ties + (sign == 0)
        tally.sizes.update([case.size] if case.size else ())
        if truth is Truth.FAILS:
            tally.failed, tally.failure = tally.failed + 1, tally.failure or case.values(point)
        elif not first_failure:
            entry = (sign != 0, -abs(float(gap)), tally.decided, sign, case, point)
            (heapq.heappush if len(tightest) < _TIGHTEST else heapq.heappushpop)(tightest, entry)
    for *_, sign, case, tight in tightest:
        _confirm(case, tight, sign, arithmetic)
    tally.confirmed = tally.failed + len(tightest)
    return tally
