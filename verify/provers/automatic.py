"""Prove or refute a proposition within the budget in force, by rounds of growing effort.

The rounds are counted, not timed, so the answer is the same on any machine that is fast enough to reach it.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count, islice

from verify.budget import OutOfTime
from verify.errors import Rejected, Undecided
from verify.kernel import rules
from verify.kernel.certificates import Judgement
from verify.kernel.rules import Theorem
from verify.kernel.terms import Term
from verify.language.propositions import Proposition
from verify.language.text import brief
from verify.provers import counterexamples
from verify.provers.analysis.expressions import found_in
from verify.provers.analysis.rounds import Prover
from verify.tactics.context import Context
from verify.tactics.logic import from_falsehood

Known = Callable[[], Sequence[Theorem]]
"""Gives theorems with no hypotheses that a proof may cite. It is called only if they are needed."""

ROUNDS = 7
_UNSAMPLED_QUANTIFIER = (
    "no point was found at which to test the claim, and a quantifier cannot be tested unless it ranges over finitely "
    "many integers; bound it, or put a value in its place"
)


@dataclass(frozen=True)
class Outcome:
    """Proved if there is a judgement and no point, refuted if there are both, and otherwise undecided."""

    judgement: Judgement | None = None
    point: Mapping[Term, Term] | None = None
    reason: str | None = None
    region: tuple[tuple[Term, ...], ...] = ()  # the cases left, each as the formulas that it adds to the hypotheses
    vacuous: bool = False  # whether the hypotheses were shown to contradict each other


def automatic(goal: Term, context: Context) -> Theorem:
    """The tactic that tries every method. It raises Rejected when they are spent, or OutOfTime."""
    prover = Prover()
    for effort in range(ROUNDS):
        if theorem := prover.round(goal, context, effort):
            return theorem
    raise Rejected(f"no method proves {brief(goal if prover.unproved is None else prover.unproved)}")


class _Decision:
    """The search for one verdict. What it has learnt can be read when the time runs out."""

    def __init__(self, proposition: Proposition, seed: int, known: Known) -> None:
        self.proposition, self.prover = proposition, Prover(known)
        self.points = counterexamples.Search(proposition, seed)
        self.hypotheses, self.goal = proposition.formula.args
        self.context = Context().assuming(self.hypotheses)
        self.outcome: Outcome | None = None

    def run(self) -> None:
        efforts = count()  # of the search for a counterexample, which keeps pace with the search for a proof
        for effort in range(ROUNDS):
            for own in islice(efforts, 2 if 0 < effort <= 2 and self.prover.was_long else 1):
                if self._is_refuted(own):
                    return
            if self.points.undefined_at is None and (theorem := self.prover.round(self.goal, self.context, effort)):
                self.outcome = self._proved(theorem)
                self._is_vacuous(0)
                return
            if self._is_vacuous(effort):
                return

    def _proved(self, theorem: Theorem, vacuous: bool = False) -> Outcome:
        judgement = Judgement(self.proposition.formula, rules.discharge(self.hypotheses, theorem))
        return Outcome(judgement, vacuous=vacuous)

    def _is_vacuous(self, effort: int) -> bool:
        """Whether the hypotheses are shown to contradict each other. It is tried only if no sample met them."""
        if self.points.is_inhabited or not (absurd := self.prover.contradiction(self.context, effort)):
            return False
        self.outcome = self._proved(from_falsehood(self.goal, absurd), vacuous=True)
        return True

    def _is_refuted(self, effort: int) -> bool:
        if (point := self.points.round(effort, self.prover.take_hints()[-1 - effort :])) is None:
            return False
        with suppress(Rejected):  # the point as it was found stands if the time runs out while it is shrunk
            self.outcome = Outcome(counterexamples.refute(self.proposition, point), point)
        with suppress(Rejected):
            if (simpler := counterexamples.shrink(self.proposition, point)) != point:
                self.outcome = Outcome(counterexamples.refute(self.proposition, simpler), simpler)
        return self.outcome is not None

    def undecided(self, cause: str) -> Outcome:
        """Why there is no verdict, what is left, and what the user could try."""
        proposition, unproved = self.proposition, self.prover.unproved
        reasons = [cause]
        if self.points.undefined_at is not None:
            where = counterexamples.describe(counterexamples.to_json(proposition, self.points.undefined_at))
            advice = f" at {where}; exclude that in the hypotheses, or assume it defined" if where else ""
            reasons.append(f"the claim is undefined{advice}")
        elif unproved in proposition.domain:
            reasons.append(f"the claim may be undefined, as {brief(unproved)} is not shown")
        elif not self.points.is_inhabited and found_in([proposition.formula], "forall", "exists"):
            reasons.append(_UNSAMPLED_QUANTIFIER)
        elif (size := proposition.size) is not None:
            name = size.data[0]
            if name in self.points.ranges:
                reasons.append(f"values of {name} up to {self.points.ranges[name][1]} were tried")
            reasons.append(f"for a proof, fix {name} or bound it")
        elif not self.points.is_inhabited:
            reasons.append("no point was found that satisfies the hypotheses")
        else:
            reasons.append("try more time, bounds on the variables, or a claim with a margin")
        return Outcome(reason="; ".join(reasons), region=self.prover.left())


def decide(proposition: Proposition, seed: int = 0, known: Known = tuple) -> Outcome:
    """The verdict on a proposition. Running out of time is an undecided outcome."""
    decision, cause = _Decision(proposition, seed, known), "no proof and no counterexample by any method"
    try:
        decision.run()
    except OutOfTime:
        cause = "no proof and no counterexample in the time allowed"
    except RecursionError:
        cause = "the formulas are nested too deeply"
    except (Rejected, Undecided) as error:
        cause = str(error)
    return decision.outcome or decision.undecided(cause)
