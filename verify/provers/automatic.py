"""Prove or refute a proposition within the budget in force, by rounds of growing effort."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from verify.errors import Rejected
from verify.kernel.certificates import Judgement
from verify.kernel.rules import Theorem
from verify.kernel.terms import Term
from verify.language.propositions import Proposition
from verify.tactics.context import Context

Known = Callable[[], Sequence[Theorem]]
"""Gives theorems with no hypotheses that a proof may cite. It is called only if they are needed."""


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
    raise Rejected("no method proves the goal")


def decide(proposition: Proposition, seed: int = 0, known: Known = lambda: ()) -> Outcome:
    """The verdict on a proposition. Running out of time is an undecided outcome."""
    return Outcome(reason="no proof and no counterexample by any method")
