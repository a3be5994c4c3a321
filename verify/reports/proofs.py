"""Show evidence: a proof premise by premise, with each rule and what it cites, and a tally of samples."""

from collections.abc import Iterable, Iterator, Sequence

from verify.checker.analysis import Fence, IntermediateValue, Taylor
from verify.checker.automatic import Automatic
from verify.checker.rules import Algebra, Cases, Monotone, OnInterval, Pairs, Rule, Termwise
from verify.checker.statements import CONCAVE, SYMMETRIC, Every, Instance, Relation, relation, relations
from verify.checker.steps import AXIOMS, Step
from verify.claims.obligations import step_of
from verify.claims.trials import Tally
from verify.reports.markdown import inline_math, series, text
from verify.reports.report import Report, counted, link, worded
from verify.reports.typesetting import DOTS, Typesetter

_ARITHMETICS = {"arb": ("Arb", "mpmath"), "mpmath": ("mpmath", "Arb")}
_ON_INTERVALS: dict[type, str] = {
    Monotone: "the sign of the derivative of {} by {} from {} to {}",
    Fence: "the sign of the derivative of {} at each of its zeros in {} from {} to {}",
    IntermediateValue: "taking a zero {1} of {0} from {2} to {3}, by the intermediate value theorem",
    Taylor: "taking {1} between {2} and {3} at which {0} is positive, by Taylor's theorem of order {rule.order}",
}


def sizes_in_words(sizes: Iterable[int]) -> str:
    """Some values of k.

    >>> sizes_in_words([2, 3, 4]), sizes_in_words([2, 5])
    ('each k from 2 to 4', 'k = 2 and 5')
    """
    ordered = sorted(sizes)
    if len(ordered) > 2 and ordered[-1] - ordered[0] == len(ordered) - 1:
        return f"each k from {ordered[0]} to {ordered[-1]}"
    return f"k = {series(map(str, ordered))}"


def tally_in_words(tally: Tally | None, arithmetic: str) -> str:
    """What the samples showed, and how many of them the second arithmetic confirmed."""
    if tally is None:
        return ""
    first, second = _ARITHMETICS[arithmetic]
    left = f" {counted(tally.undecided, 'point')} stayed undecided: {text(tally.reason)}." * bool(tally.undecided)
    if not tally.decided:
        return f"**Samples.**{left or ' No random point met the hypotheses.'}"
    where = f", with {sizes_in_words(tally.sizes)}" if tally.sizes else ""
    outcome = f"fails at {tally.failed:,} of them" if tally.failed else "holds at all of them"
    ties = f", and the sides are exactly equal at {tally.ties:,}" * bool(tally.ties)
    return (
        f"**Samples.** {first} decided {counted(tally.decided, 'random point')}{where}. It {outcome}{ties}. "
        f"{second} confirmed {'every failure and ' * bool(tally.failed)}the tightest cases, {tally.confirmed:,} in all."
        f"{left}"
    )


def _facts(step: Step) -> list[Instance]:
    return list(step.rule.cited()) if step.rule else []


class Steps:
    """Numbers the steps of one page. A step that another page proves as its statement is linked, not repeated."""

    def __init__(self, report: Report, name: str, setter: Typesetter) -> None:
        self.name, self.setter = name, setter
        self.numbers: dict[Step, int] = {}
        self.stated: dict[Step, str] = {}
        """Where the page has shown a step's formula already."""
        self._homes = {
            step_of(part): other
            for other, verdict in report.verdicts.items()
            if other != name and (proof := verdict.findings.proof) and not proof.failure and not proof.sizes
            for part in verdict.claim.parts
            if part not in report.verdicts[name].claim.parts
        }

    def _math(self, *expressions: object) -> Iterator[str]:
        return (inline_math(self.setter.inline(expression)) for expression in expressions)

    def _relations(self, found: Iterable[Relation]) -> str:
        return series(inline_math(self.setter.relation(one)) for one in found)

    def _rule(self, rule: Rule | None, goal: Relation | None = None) -> str:
        if rule is None or isinstance(rule, Algebra):
            first = self._relations(x for x in rule.using if isinstance(x, Relation)) if rule else ""
            return "exact algebra" + f", showing {first} on the way" * bool(first and DOTS not in first)
        if isinstance(rule, Cases):
            splits = [relation(split) for split in relations(rule.splits)]
            words = "contradiction" if splits == [goal] else f"cases on {self._relations(splits)}"
        elif type(rule) in _ON_INTERVALS and isinstance(rule, OnInterval):
            words = _ON_INTERVALS[type(rule)].format(*self._math(rule.function, rule.x, rule.low, rule.high), rule=rule)
            if isinstance(rule, IntermediateValue | Taylor):
                return f"{words}; then {self._rule(rule.then)}"
        elif isinstance(rule, Termwise):
            words = "comparing the sums term by term, for {} from {} to {}".format(
                *self._math(rule.index, rule.low, rule.high)
            )
        elif isinstance(rule, Pairs):
            words = "pairing the terms {} and {} of the double sum".format(*self._math(rule.i, rule.j))
        else:
            return "a plan of the automatic prover" if isinstance(rule, Automatic) else text(type(rule).__name__)
        mirror = ", each with its mirror image" * (isinstance(rule, Termwise | Pairs) and rule.mirror)
        return f"{words}{mirror}; then {self._rule(rule.by)}"

    def _source(self, fact: Instance) -> str:
        if isinstance(fact.source, Step):
            return f"step {self.numbers[fact.source]}" + " (differentiated)" * bool(fact.derivatives)
        if isinstance(fact.source, Every):
            return {SYMMETRIC: "the symmetry of h", CONCAVE: "the concavity of h"}.get(fact.source, "a hypothesis")
        axioms = (axiom.name.removeprefix("rule: ") for axiom in AXIOMS if axiom is fact.source)
        return next(axioms, "the induction hypothesis")

    def _grounds(self, step: Step) -> str:
        if step in self._homes:
            return f"**Proved** on the page of {link(self._homes[step])}."
        induction = "" if step.induction is None else "induction on {}, with ".format(*self._math(step.induction))
        cited = series(dict.fromkeys(map(self._source, _facts(step))))
        rule = self._rule(step.rule, step.statement.conclusion)
        return f"**Proved** by {induction}{rule}." + f" It cites {cited}." * bool(cited)

    def _needed(self, step: Step) -> set[Step]:
        premises = (fact.source for fact in _facts(step) if isinstance(fact.source, Step) and step not in self._homes)
        return {step}.union(*map(self._needed, set(premises)))

    def statement(self, step: Step) -> list[str]:
        """The step's formula, or where it stands on the page."""
        return [f"This is {self.stated[step]}."] if step in self.stated else self.setter.statement(step.statement)

    def proof(self, goals: Sequence[Step]) -> list[str]:
        """The premises of the goals that the page has not proved yet, in order, and the goals."""
        blocks = []
        for goal in goals:
            needed = self._needed(goal)
            for step in (step for step in goal.with_premises() if step in needed and step not in self.numbers):
                self.numbers[step] = len(self.numbers) + 1
                blocks.append(f"### Step {self.numbers[step]}. {worded(self.name, step.title)}")
                blocks += [*self.statement(step), self._grounds(step)]
                self.stated[step] = f"step {self.numbers[step]}"
        return blocks
