"""Write the sentences of one line of argument: its citations, its changes of goal, and its simplest endings."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from verify.kernel.expansion import comparison
from verify.kernel.terms import FALSE, Term, variable
from verify.reports import citations
from verify.reports.derivations import Inference, is_small, last_part, side_conditions
from verify.reports.document import Block, Inline, Paragraph, counted, say, series
from verify.reports.relations import coincidences, has_derivative, says_the_same
from verify.reports.typesetting import Typesetter
from verify.tactics.context import is_relation
from verify.tactics.polynomials import gap

_MOST_REASONS, _MOST_DISPLAYED = 6, 3


@dataclass
class Line:
    """The reader's view of one main line: the goal last shown, and the facts shown so far in this case."""

    goal: Term
    shown: set[Term] = field(default_factory=set)
    case: str = ""
    reasons: list[Term] = field(default_factory=list)  # small facts by which the goal has changed since
    blocks: list[Block] = field(default_factory=list)

    def inner(self, goal: Term, case: str | None = None) -> "Line":
        return Line(goal, set(self.shown), self.case if case is None else case)


class Writer:
    """Adds blocks to a line. It never follows a derivation into an argument of its own, as `Narrator` does."""

    def __init__(self, setter: Typesetter, source: citations.Source) -> None:
        self.setter, self._source = setter, source
        self._routine: list[tuple[Inference, dict[Term, Term]]] = []

    @contextmanager
    def _renaming(self, names: Mapping[Term, Term]) -> Iterator[None]:
        before = self.setter.renamed
        self.setter.renamed = {**before, **names}
        try:
            yield
        finally:
            self.setter.renamed = before

    def _inline(self, term: Term) -> Inline:
        return self.setter.inline(self.setter.tidied(term))

    def _listed(self, formulas: Iterable[Term]) -> Inline:
        return self.setter.conditions(map(self.setter.tidied, formulas))

    def _say(self, line: Line, template: str, *fillings: Inline) -> None:
        line.blocks += [say(template, *fillings), *self.setter.where()]

    def _show(self, line: Line, term: Term) -> None:
        line.blocks += self.setter.display(self.setter.tidied(term))

    def _fill(self, line: Line, template: str, terms: Sequence[Term]) -> None:
        """A method's words with its terms."""
        first, *pieces = re.split(r"\{(\w+)\}", template)
        words: list[Inline] = [first]
        for key, after in zip(pieces[::2], pieces[1::2], strict=True):
            words += [series(map(self._inline, terms if key == "all" else [terms[int(key)]])), after]
        line.blocks += [Paragraph(words), *self.setter.where()] if template else []

    def _cite(self, theorem: Inference, line: Line) -> None:
        new = []
        for citation in citations.stated_here(theorem):
            if (formula := last_part(citation.conclusion)) not in line.shown:
                line.shown.add(formula)
                new.append(citation)
                self._note_routine(*side_conditions(citation))
        line.blocks += citations.listed(new, self.setter, self._source)
        cited = [self.setter.tidied(last_part(citation.conclusion)) for citation in new]
        if same := [
            x for x in coincidences(cited, [self.setter.tidied(line.goal)] if new else []) if x not in line.shown
        ]:
            line.shown.update(same)
            self._say(line, "By definition, {}.", self.setter.conditions(same))

    def _note_routine(self, *theorems: Inference) -> None:
        found = (landmark for theorem in theorems for landmark in theorem.landmarks)
        self._routine += [(x, self.setter.renamed) for x in found if not x.is_citation and not is_small(x)]

    def _restate(self, node: Inference, line: Line) -> None:
        """Show the goal if it has changed."""
        goal, reasons = last_part(node.conclusion), list(dict.fromkeys(map(self.setter.tidied, line.reasons)))
        old, new = self.setter.tidied(line.goal), self.setter.tidied(goal)
        is_trivial = goal is FALSE or (is_relation(new) and not gap(new))
        if is_trivial or says_the_same(old, new) or not is_relation(new) or has_derivative(new):
            return
        line.goal, line.reasons = goal, []
        telling = [x for x in reasons if is_relation(x) and x.variables and gap(x) and self.setter.is_short(x, 0.6)][
            :_MOST_REASONS
        ]
        opening: Inline = ["Since ", self.setter.conditions(telling), ", it"] if telling else "It"
        if has_derivative(old):
            opening = "With the derivative carried out, it"
        if self.setter.is_short(new, 6):
            self._say(line, "{} is enough to show", opening)
            line.blocks += self.setter.display(new)

    def _new_letter(self, choices: str, *terms: Term) -> Term:
        taken = {y.data[0] for term in terms for x in term.variables for y in self.setter.tidied(x).variables}
        taken |= {value.data[0] for value in self.setter.renamed.values() if value.op == "variable"}
        return variable(next((name for name in choices if name not in taken), f"{choices[0]}_{len(taken)}"))

    def _add_up(self, node: Inference, line: Line) -> None:
        tidy = (self.setter.tidied(premise.conclusion) for premise in node.premises)
        facts = [fact for fact in tidy if comparison(fact)[2] != "==" or gap(fact)]
        outcome = "a contradiction" if node.conclusion is FALSE else "the goal"
        if not facts:
            self._say(line, "This is immediate.")
        elif len(facts) <= _MOST_REASONS and all(self.setter.is_short(fact, 0.7) for fact in facts):
            self._say(line, f"A sum of multiples of {{}} gives {outcome}.", self.setter.conditions(facts))
        elif len(facts) <= _MOST_DISPLAYED and all(self.setter.is_short(fact, 3) for fact in facts):
            shown = [self.setter.tidied(formula) for formula in line.shown]
            new = [fact for fact in facts if not any(says_the_same(fact, formula) for formula in shown)]
            above = counted(len(facts) - len(new), "relation") + " above"
            below = counted(len(new), "known relation") + " below"
            sources = above if not new else below if new == facts else f"{above} and {below}"
            self._say(line, f"A sum of multiples of {sources} gives {outcome}.")
            line.blocks += [block for fact in new for block in self.setter.display(fact)]
        else:
            self._say(line, f"A sum of multiples of {counted(len(facts), 'known relation')} gives {outcome}.")

    def _by_balls(self, node: Inference, line: Line) -> None:
        _, lower, upper, bits, cuts = node.arguments
        if not lower:
            self._say(line, f"Ball arithmetic with {bits} bits shows it.")
            return
        box = self._listed(end.conclusion for side in zip(lower, upper, strict=True) for end in side)
        pieces = sum(cut < 0 for cut in cuts)
        where = f"on each of {pieces:,} pieces of the box" if pieces > 1 else "on the whole box"
        self._say(line, f"Ball arithmetic with {bits} bits shows it {where} {{}}.", box)
