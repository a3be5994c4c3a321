"""The state of a search for a proof: the sets of hypotheses that it has met, and what it has learnt under each."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ParamSpec

from flint import fmpq

from verify.budget import check_time
from verify.errors import Rejected
from verify.kernel.axioms import negation
from verify.kernel.rules import Theorem
from verify.kernel.terms import Term, make
from verify.language.functions import unequal
from verify.provers.analysis.expressions import nodes, unknowns
from verify.provers.analysis.samples import Samples
from verify.provers.inference import cut, either_way, gap_of, kind_of
from verify.tactics.context import Context, assume, per_context
from verify.tactics.positivity import evident

Arguments = ParamSpec("Arguments")
SIDE_DEPTH = 12  # for a side condition, such as the sign of a denominator
_NODES_IN_A_STEP = 12


class Implausible(Rejected):
    """A goal fails at a sample."""


class OutOfSteps(Exception):
    """A round of the search has tried as many goals as it may. A long goal counts for several."""


@dataclass(frozen=True)
class Move:
    """One way to go on. `attempt` gets the depth that is left after the `cost`, and proves the goal or raises."""

    cost: int
    attempt: Callable[[int], Theorem]
    is_exact: bool = False  # whether the goal is false if one of those that the move leaves is


def closing(tactic: Callable[Arguments, Theorem], *arguments: Arguments.args, **named: Arguments.kwargs) -> Move:
    """A move that leaves no goal to the search."""
    return Move(0, lambda _: tactic(*arguments, **named))


class Search:
    """`tactic` proves a goal in a region, within a depth. `effort` is the number of the round, from 0."""

    def __init__(self, tactic: Callable[[Term, "Region", int], Theorem]) -> None:
        self.tactic, self.effort, self.steps_left = tactic, 0, 0
        self.known: Callable[[], Sequence[Theorem]] = tuple
        """Gives theorems with no hypotheses that a proof may cite."""
        self.may_compare = True
        """False while one of the lemmas for comparing functions is itself being proved."""
        self.hints: list[dict[Term, Term]] = []
        """Points at which a goal failed or nearly failed, for the search for counterexamples."""
        self._regions: dict[tuple[Term, ...], Region] = {}

    def start_round(self, effort: int, steps: int) -> None:
        """Forget the failures, since more effort may overcome them."""
        self.effort, self.steps_left = effort, steps
        for region in self._regions.values():
            region.cache.clear()
            region.failed.clear()

    @contextmanager
    def granting(self, steps: int) -> Iterator[None]:
        """Let a block take so many steps that do not count against the round. Those that it leaves are not kept."""
        before = self.steps_left
        self.steps_left += steps
        try:
            yield
        finally:
            self.steps_left = min(self.steps_left, before)

    def region(self, hypotheses: Iterable[Term]) -> "Region":
        key = tuple(dict.fromkeys(hypotheses))
        if key not in self._regions:
            self._regions[key] = Region(self, key)
        return self._regions[key]

    def prove_from(self, facts: Iterable[Theorem], goal: Term, depth: int) -> Theorem:
        """The goal, from these facts alone."""
        facts = Context(facts).facts
        return cut(self.region(fact.conclusion for fact in facts).prove(goal, depth), *facts)


class Region:
    """The points that satisfy some hypotheses. A theorem that is proved here has no other hypotheses."""

    def __init__(self, search: Search, hypotheses: tuple[Term, ...]) -> None:
        self.search, self.hypotheses = search, hypotheses
        self.context = Context(map(assume, hypotheses))
        self.proved: dict[Term, Theorem] = {}
        self.failed: dict[Term, float] = {}
        """The greatest depth at which each goal has failed in this round, or is being tried."""
        self.splits: dict[Term, Term] = {}
        """The formula on which each goal was first split into cases."""
        self.stuck: dict[Term, dict[Term, fmpq]] = {}
        """For a gap, the point at which branch and bound found no margin."""
        self.tried: set[object] = set()
        """Attempts that more effort would not help, and that are made only once."""
        self.cache: dict[object, Any] = {}
        self._false: set[Term] = set()
        self._samples: dict[frozenset[Term], Samples] = {}

    @cached_property
    def unknowns(self) -> frozenset[Term]:
        return frozenset().union(*map(unknowns, self.hypotheses))

    def samples(self, term: Term) -> Samples:
        """Points of the region, with values for the unknowns of the term too."""
        variables = self.unknowns | unknowns(term)
        if variables not in self._samples:
            self._samples[variables] = Samples(variables, self.context)
        return self._samples[variables]

    def is_plausible(self, goal: Term) -> bool:
        """Whether there are samples, and the goal is defined at most of them and fails at none."""
        samples = self.samples(goal)
        if not samples.points or samples.failure(goal) is not None:
            return False
        if kind_of(goal) == "!=" and samples.sign(gap_of(goal)) is None:
            return False
        return 10 * sum(not value.is_finite() for value in samples.values(gap_of(goal))) <= len(samples.points)

    def assuming(self, *formulas: Term) -> "Region":
        return self.search.region((*self.hypotheses, *formulas))

    def without(self, *formulas: Term) -> "Region":
        return self.search.region(formula for formula in self.hypotheses if formula not in formulas)

    def prove(self, goal: Term, depth: int = SIDE_DEPTH) -> Theorem:
        """The goal, within the depth. Raises Rejected."""
        if goal not in self.proved:
            if goal in self._false:
                raise Implausible("the goal fails at a sample")
            if self.failed.get(goal, -1) >= depth:
                raise Rejected("no method proves the goal")
            check_time()
            self.failed[goal] = float("inf")
            try:
                self.proved[goal] = evident(goal, self.context) or self._searched(goal, depth)
            except Implausible:
                self._false.add(goal)
                raise
            finally:
                self.failed[goal] = depth
        return self.proved[goal]

    def _searched(self, goal: Term, depth: int) -> Theorem:
        self.search.steps_left -= (1 + len(nodes(goal)) // _NODES_IN_A_STEP) * min(len(unknowns(goal)), 2)
        if self.search.steps_left < 0:
            raise OutOfSteps
        return self.search.tactic(goal, self, depth)

    def shows(self, goal: Term, depth: int = SIDE_DEPTH) -> Theorem | None:
        with suppress(Rejected):
            return self.prove(goal, depth)
        return None

    def by_cases(self, formula: Term, goal: Term, depth: int) -> Theorem:
        """The goal where the formula holds, and where it fails."""
        self.splits.setdefault(goal, formula)
        holds, fails = (self.assuming(case).prove(goal, depth) for case in (formula, negation(formula)))
        return either_way(formula, holds, fails)

    def splitting(self, formula: Term, goal: Term, cost: int = 1) -> Move:
        return Move(cost, lambda depth: self.by_cases(formula, goal, depth), is_exact=True)

    def left(self, goal: Term) -> list[tuple[Term, ...]]:
        """The cases of the goal that are not proved, each as the formulas that it adds to the hypotheses."""
        if goal in self.proved:
            return []
        if goal not in self.splits:
            return [()]
        cases = (self.splits[goal], negation(self.splits[goal]))
        return [
            (case, *rest) for case in cases if case not in self.hypotheses for rest in self.assuming(case).left(goal)
        ]


@per_context
def sign_of(term: Term, is_strict: bool, region: Region) -> Theorem | None:
    """That the term is > 0 or < 0 throughout the region; or, if not strict, ≥ 0 or ≤ 0."""
    above, below = (make(op if is_strict else op + "=", term, 0) for op in "><")
    if found := evident(above, region.context) or evident(below, region.context):
        return found
    samples = region.samples(term)
    if not samples.points:
        return region.shows(above, 0) or region.shows(below, 0)
    sign = samples.sign(term)
    return region.shows(above if sign > 0 else below) if sign else None


@per_context
def nonzero(term: Term, region: Region) -> Theorem | None:
    """That the term is > 0, < 0 or not 0."""
    return evident(term > 0, region.context) or sign_of(term, True, region) or region.shows(unequal(term, 0), 0)
