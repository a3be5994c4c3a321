"""Write the sentences of one line of argument: its citations, its changes of goal, and its simplest endings."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from verify.kernel.expansion import comparison
from verify.kernel.terms import FALSE, Term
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
    """One line of argument as it is written: its blocks, the goal last shown, and the facts shown in this case."""

    setter: Typesetter
    source: citations.Source
    goal: Term
    routine: list[tuple[Inference, dict[Term, Term]]] = field(default_factory=list)
    """The side conditions of the whole argument, each with the names that its variables had."""
    case: str = ""
    shown: set[Term] = field(default_factory=set)
    reasons: list[Term] = field(default_factory=list)
    """The small facts by which the goal has changed since it was shown."""
    blocks: list[Block] = field(default_factory=list)

    def inner(self, goal: Term, case: str = "") -> "Line":
        """The line for a smaller goal, or for a case."""
        return Line(self.setter, self.source, goal, self.routine, case or self.case, set(self.shown))

    def inline(self, term: Term) -> Inline:
        return self.setter.inline(self.setter.tidied(term))

    def listed(self, formulas: Iterable[Term]) -> Inline:
        return self.setter.conditions(map(self.setter.tidied, formulas))

    def say(self, template: str, *fillings: Inline) -> None:
        self.blocks += [say(template, *fillings), *self.setter.where()]

    def show(self, term: Term) -> None:
        self.blocks += self.setter.display(self.setter.tidied(term))

    def fill(self, template: str, terms: Sequence[Term]) -> None:
        """A method's words with its terms."""
        first, *pieces = re.split(r"\{(\w+)\}", template)
        words: list[Inline] = [first]
        for key, after in zip(pieces[::2], pieces[1::2], strict=True):
            words += [series(map(self.inline, terms if key == "all" else [terms[int(key)]])), after]
        self.blocks += [Paragraph(words), *self.setter.where()] if template else []

    def cite(self, theorem: Inference) -> None:
        new = []
        for citation in citations.stated_here(theorem):
            if (formula := last_part(citation.conclusion)) not in self.shown:
                self.shown.add(formula)
                new.append(citation)
                self.note_routine(*side_conditions(citation))
        self.blocks += citations.listed(new, self.setter, self.source)
        cited = [self.setter.tidied(last_part(citation.conclusion)) for citation in new]
        equations = coincidences(cited, [self.setter.tidied(self.goal)]) if new else ()
        if unseen := [equation for equation in equations if equation not in self.shown]:
            self.shown.update(unseen)
            self.say("By definition, {}.", self.setter.conditions(unseen))

    def note_routine(self, *theorems: Inference) -> None:
        found = (landmark for theorem in theorems for landmark in theorem.landmarks)
        self.routine += [(x, self.setter.renamed) for x in found if not x.is_citation and not is_small(x)]

    def restate(self, node: Inference) -> None:
        """Show the goal if it has changed."""
        goal, reasons = last_part(node.conclusion), list(dict.fromkeys(map(self.setter.tidied, self.reasons)))
        old, new = self.setter.tidied(self.goal), self.setter.tidied(goal)
        is_trivial = goal is FALSE or (is_relation(new) and not gap(new))
        if is_trivial or says_the_same(old, new) or not is_relation(new) or has_derivative(new):
            return
        self.goal, self.reasons = goal, []
        short = [x for x in reasons if is_relation(x) and x.variables and gap(x) and self.setter.is_short(x, 0.6)]
        opening: Inline = ["Since ", self.setter.conditions(short[:_MOST_REASONS]), ", it"] if short else "It"
        if has_derivative(old):
            opening = "With the derivative carried out, it"
        if self.setter.is_short(new, 6):
            self.say("{} is enough to show", opening)
            self.blocks += self.setter.display(new)

    def add_up(self, node: Inference) -> None:
        tidy = (self.setter.tidied(premise.conclusion) for premise in node.premises)
        facts = [fact for fact in tidy if comparison(fact)[2] != "==" or gap(fact)]
        outcome = "a contradiction" if node.conclusion is FALSE else "the goal"
        if not facts:
            self.say("This is immediate.")
        elif len(facts) <= _MOST_REASONS and all(self.setter.is_short(fact, 0.7) for fact in facts):
            self.say(f"A sum of multiples of {{}} gives {outcome}.", self.setter.conditions(facts))
        elif len(facts) <= _MOST_DISPLAYED and all(self.setter.is_short(fact, 3) for fact in facts):
            shown = [self.setter.tidied(formula) for formula in self.shown]
            new = [fact for fact in facts if not any(says_the_same(fact, formula) for formula in shown)]
            above = counted(len(facts) - len(new), "relation") + " above"
            below = counted(len(new), "known relation") + " below"
            sources = above if not new else below if new == facts else f"{above} and {below}"
            self.say(f"A sum of multiples of {sources} gives {outcome}.")
            self.blocks += [block for fact in new for block in self.setter.display(fact)]
        else:
            self.say(f"A sum of multiples of {counted(len(facts), 'known relation')} gives {outcome}.")

    def by_balls(self, node: Inference) -> None:
        _, lower, upper, bits, cuts = node.arguments
        if not lower:
            self.say(f"Ball arithmetic with {bits} bits shows it.")
            return
        box = self.listed(end.conclusion for side in zip(lower, upper, strict=True) for end in side)
        pieces = sum(cut < 0 for cut in cuts)
        where = f"on each of {pieces:,} pieces of the box" if pieces > 1 else "on the whole box"
        self.say(f"Ball arithmetic with {bits} bits shows it {where} {{}}.", box)
