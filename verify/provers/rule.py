"""The automatic prover, as a rule of a written proof."""

from collections.abc import Iterator

from verify.budget import budget
from verify.kernel.rules import Theorem
from verify.kernel.terms import Term
from verify.language.statements import Instance
from verify.tactics.context import Context

SECONDS = 10.0


class Automatic:
    """Leave the choice of methods to the automatic prover, for ten seconds.

    >>> from verify.tactics.steps import Step
    >>> Step("exp lies above its tangent", "exp(x) >= 1 + x", by=Automatic()).theorem().hypotheses
    frozenset()
    """

    def cited(self) -> Iterator[Instance]:
        return iter(())

    def prove(self, goal: Term, context: Context) -> Theorem:
        from verify.provers.automatic import automatic  # building a claim, or rechecking it, needs no prover

        with budget(SECONDS):
            return automatic(goal, context)
