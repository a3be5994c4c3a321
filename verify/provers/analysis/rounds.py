"""One round of the search for a proof of a formula."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from verify.errors import Rejected
from verify.kernel import rules
from verify.kernel.rules import Theorem
from verify.kernel.terms import FALSE, INTEGER, Term
from verify.provers.analysis import search
from verify.provers.analysis.closing import sign_search
from verify.provers.analysis.expressions import found_in, nodes
from verify.provers.analysis.regions import OutOfSteps, Region, Search
from verify.provers.analysis.rewriting import without_redundant
from verify.tactics.algebra import algebra
from verify.tactics.calculus import by_algebra
from verify.tactics.context import Context, is_relation
from verify.tactics.finite import index_range, written_out
from verify.tactics.logic import logically
from verify.tactics.normal import normal_form
from verify.tactics.positivity import evident

_FIRST_DEPTH, _MORE_DEPTH = 16, 5
_FIRST_STEPS = 300  # goals; each later round may try four times as many
_LONG = 150  # distinct subterms


class Prover:
    """Remembers from round to round what it has proved."""

    def __init__(self, known: Callable[[], Sequence[Theorem]] = tuple) -> None:
        self._search = Search(search.prove)
        self._search.known = known
        self._parts: dict[Term, Theorem] = {}
        self._last: tuple[Region, Term] | None = None
        self.unproved: Term | None = None
        """The part of the goal at which the last round stopped."""

    def round(self, goal: Term, context: Context, effort: int) -> Theorem | None:
        self._search.start_round(effort, _FIRST_STEPS * 4**effort)
        context, theorems = written_out(context), []
        with suppress(Rejected, OutOfSteps):
            for part in goal.args if goal.op == "and" else [goal]:
                self.unproved = part
                if not (theorem := evident(part, context)):
                    theorem = self._parts[part] = self._parts.get(part) or logically(part, context, self._relation)
                    context = context.knowing(theorem) if part.op == "not" else context
                theorems.append(theorem)
            return rules.conjoin(theorems) if goal.op == "and" else theorems[0]
        return None

    @property
    def was_long(self) -> bool:
        """Whether the last round tried many goals."""
        return 3 * self._search.steps_left < 2 * _FIRST_STEPS * 4**self._search.effort

    def contradiction(self, context: Context, effort: int) -> Theorem | None:
        """Falsehood, from the facts."""
        kept = self.unproved, self._last, self._search.steps_left
        try:
            return self.round(FALSE, context, effort)
        finally:
            self.unproved, self._last, self._search.steps_left = kept

    def _relation(self, goal: Term, context: Context) -> Theorem:
        if goal is not FALSE and not is_relation(goal):
            return by_algebra(goal, context) if goal.op == "differentiable" else self._relation_failing(goal, context)
        if found_in([goal], "apply") or len(nodes(normal_form(goal, context))) > _LONG:
            with suppress(Rejected):
                return algebra(goal, context.searching(sign_search(self._search.effort)))
        facts = without_redundant([fact for fact in context if _is_usable(fact.conclusion)])
        self._last = self._search.region(fact.conclusion for fact in facts), goal
        return self._search.prove_from(facts, goal, _FIRST_DEPTH + _MORE_DEPTH * self._search.effort)

    def _relation_failing(self, goal: Term, context: Context) -> Theorem:
        return rules.cases(goal, self._relation(FALSE, context), [])

    def take_hints(self) -> list[dict[Term, Term]]:
        """The points at which some goal failed, or nearly, since the last call."""
        hints, self._search.hints = self._search.hints, []
        return hints

    def left(self) -> tuple[tuple[Term, ...], ...]:
        """The cases that are not proved, each as the formulas that it adds to the hypotheses."""
        return tuple(self._last[0].left(self._last[1])) if self._last else ((),)


def _is_usable(formula: Term) -> bool:
    """Whether it is a relation, or a fact about more indices than are written out. Connectives are split apart."""
    if formula.op == "forall":
        return any(x.is_integer for x in formula.variables) or (formula.data == INTEGER and not index_range(formula))
    return formula is FALSE or is_relation(formula)
