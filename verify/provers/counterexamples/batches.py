"""Judge many places of one instance together. Balls settle most of them at once, and the rest are taken singly."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple, TypeVar

from flint import fmpq

from verify.errors import Undecided
from verify.kernel.terms import Term
from verify.numeric import circuits
from verify.numeric.arithmetic import Arithmetic, Ball
from verify.numeric.circuits import SIGNS, Gate
from verify.provers.counterexamples.judging import FIRST_BITS, Evaluation, Truth, compiled, truth_of
from verify.provers.counterexamples.sampler import Place, Sampler

Signs = tuple[int | None, ...]
T = TypeVar("T")
Judge = Callable[[Evaluation], T]


class Outcome(NamedTuple):
    """What was found at a place that meets the hypotheses."""

    place: Place
    truth: Truth
    is_tie: bool
    distance: float  # between the sides of the conclusion
    bits: int  # the precision that it took


def _distance(gap: Ball) -> float:
    try:
        return abs(float(gap))
    except OverflowError:
        return math.inf


class Batch:
    """Places of one sampler. It gives up once `most_undecided` of them are settled by neither balls nor algebra."""

    def __init__(self, sampler: Sampler, places: Sequence[Place], arithmetic: Arithmetic, most_undecided: int) -> None:
        self._instance, self._places, self._arithmetic = sampler.instance, places, arithmetic
        self.undecided: list[Undecided] = []
        self._most_undecided, self._is_rational = most_undecided, all(place.is_rational for place in places)
        self._hypotheses = sampler.nonlinear if self._is_rational else sampler.instance.hypotheses
        self._evaluations: dict[int, Evaluation] = {}

    def _evaluation(self, n: int) -> Evaluation:
        if n not in self._evaluations:
            place = self._places[n]
            self._evaluations[n] = Evaluation(self._instance, place.values, self._arithmetic, place.solved)
        return self._evaluations[n]

    def _ball(self, x: Term, n: int) -> Ball:
        try:
            return self._evaluation(n).input(x, FIRST_BITS)
        except Undecided:  # an indeterminate ball leaves the place to be taken singly
            return self._arithmetic.inverse(self._arithmetic.rational(fmpq(0)))

    def _column(self, x: Term, rows: Sequence[int]) -> list[Ball]:
        if not self._is_rational or x.op == "defined":
            return [self._ball(x, n) for n in rows]
        places, rational = self._places, self._arithmetic.rational
        return [rational(places[n].values[x]) for n in rows]

    def _enclosed(self, formulas: tuple[Gate, ...], rows: Sequence[int]) -> Iterator[tuple[int, Sequence[Ball], Signs]]:
        """Each row, with the gaps of the formulas' comparisons there and with their signs."""
        _, inputs, program = compiled(formulas)
        with self._arithmetic.precision(FIRST_BITS):
            columns = [self._column(x, rows) for x in inputs]
            gaps = program.bind(self._arithmetic, FIRST_BITS).at_each(columns, len(rows))
        sign = self._arithmetic.sign
        return zip(rows, gaps, [tuple(map(sign, row)) for row in gaps], strict=True)

    def _singly(self, n: int, comparisons: list[Gate], gaps: Sequence[Ball], signs: Signs, judge: Judge[T]) -> T | None:
        """What `judge` finds at one place, starting from these enclosures; None if it is undecided."""
        if len(self.undecided) < self._most_undecided:
            evaluation = self._evaluation(n)
            evaluation.note(dict(zip(comparisons, gaps, strict=True)), dict(zip(comparisons, signs, strict=True)))
            try:
                return judge(evaluation)
            except Undecided as error:
                self.undecided.append(error)
        return None

    def _meeting_hypotheses(self) -> Iterator[int]:
        hypotheses, rows = self._hypotheses, range(len(self._places))
        if hypotheses is circuits.TRUE:
            yield from rows
            return
        comparisons = compiled((hypotheses,))[0]

        @cache
        def truth_at(signs: Signs) -> bool | None:
            return truth_of(hypotheses, dict(zip(comparisons, signs, strict=True)).get)

        for n, gaps, signs in self._enclosed((hypotheses,), rows):
            truth = truth_at(signs)
            if truth is None:
                truth = self._singly(n, comparisons, gaps, signs, lambda evaluation: evaluation.holds(hypotheses))
            if truth:
                yield n

    def outcomes(self) -> Iterator[Outcome]:
        """One for each place that meets the hypotheses and is decided."""
        domain, conclusion = self._instance.domain, self._instance.conclusion
        comparisons = compiled((domain, conclusion))[0]
        position = comparisons.index(conclusion) if conclusion.op in SIGNS else None
        is_equation = self._instance.proposition.conclusion.op == "=="  # one that was decided as it was written out

        @cache
        def truth_at(signs: Signs) -> Truth | None:
            sign = dict(zip(comparisons, signs, strict=True)).get
            is_defined, holds = truth_of(domain, sign), truth_of(conclusion, sign)
            if not is_defined or holds is None:
                return None
            return Truth.HOLDS if holds else Truth.FAILS

        for n, gaps, signs in self._enclosed((domain, conclusion), list(self._meeting_hypotheses())):
            truth, bits = truth_at(signs), FIRST_BITS
            is_tie = is_equation if position is None else signs[position] == 0
            if truth is None:
                truth = self._singly(n, comparisons, gaps, signs, lambda evaluation: evaluation.judge(circuits.TRUE))
                if truth is None:
                    continue
                bits = self._evaluation(n).bits
                if position is not None and truth is not Truth.UNDEFINED:
                    is_tie = self._evaluation(n).sign(conclusion) == 0
            yield Outcome(self._places[n], truth, is_tie, 1.0 if position is None else _distance(gaps[position]), bits)
