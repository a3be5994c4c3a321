"""Tell the argument of one theorem from its derivation, at the level of a careful textbook.

The account follows the main line, from the statement down to the inference that settles it. Where the goal changes on
the way, the page says so. Facts that are cited come first, and routine side conditions are folded away.
"""

from collections.abc import Iterable, Mapping, Sequence

from verify.kernel.expansion import comparison
from verify.kernel.terms import FALSE, TRUE, Term, function
from verify.language.functions import compared
from verify.language.shapes import flat
from verify.reports import citations, signs
from verify.reports.derivations import (
    Inference,
    beneath,
    branches,
    cut,
    is_absurd,
    is_assumed,
    is_small,
    last_part,
    parts,
    product_of_signs,
    proof_of,
)
from verify.reports.document import Block, Fold, counted, joined, phrase, say, strong
from verify.reports.identities import Identity
from verify.reports.lines import Line
from verify.reports.methods import METHODS, Method
from verify.reports.relations import essential, has_derivative, says_the_same
from verify.reports.typesetting import Typesetter
from verify.reports.widths import size
from verify.tactics.context import is_relation
from verify.tactics.polynomials import gap

_MOST_CASES, _CASES_SHOWN, _MOST_ARGUMENTS = 9, 3, 60
_LARGEST_PUT_IN = 7  # nodes of a value that is written out in place of its letter
_TOO_LONG = "The rest of this argument is too long to print. The certificate has it."
_LEADING_ON = ("discharge", "generalise", "unfold", "conjunct", "specialise", "disjoin", "remark")


def _is_identity(theorem: Inference) -> bool:
    """Whether the theorem only rewrites a term, by algebra or by differentiating."""
    while theorem.rule == "conjunct" or (
        theorem.rule == "modus_ponens" and theorem.premises[0].rule == "differentiate"
    ):
        theorem = theorem.premises[0]
    if theorem.rule == "differentiate":
        return True
    is_equation = theorem.conclusion.op == "==" and theorem.conclusion.args[0].op != "variable"
    return is_equation and theorem.rule != "assume" and not theorem.is_citation


class Narrator:
    """Each `_follow` method passes over an inference and gives the next one. Each `_by` method ends a line."""

    def __init__(self, setter: Typesetter, source: citations.Source) -> None:
        self.setter, self._source = setter, source
        self._left = _MOST_ARGUMENTS  # how many more lines of argument may be opened
        self._general: set[Inference] = set()  # theorems with no hypotheses whose argument has been told

    def argument(self, theorem: Inference) -> list[Block]:
        """The argument for a statement that the page has just shown, as hypotheses and a conclusion."""
        self._left, self._general = _MOST_ARGUMENTS, set()
        line = Line(self.setter, self._source, last_part(theorem.conclusion.args[1]))
        blocks, routine = self._argued(theorem, line, is_statement=True), line.inner(TRUE)
        for fact, names in line.routine:  # the list may grow meanwhile
            with self.setter.renaming(names):
                if self._left > 0 and fact.hypotheses <= {theorem.conclusion.args[0]}:
                    self._claim(fact, routine)
        return [*blocks, Fold("Side conditions", routine.blocks)] if routine.blocks else blocks

    def _claim(self, theorem: Inference, line: Line) -> None:
        """A fact on the way, with its own argument."""
        formula = last_part(theorem.conclusion)
        if formula not in line.shown:
            if formula.op == "forall":
                line.say("{} We have {}.", strong("Claim."), line.listed([formula]))
            else:
                line.say("{} We have", strong("Claim."))
                line.show(formula)
            line.blocks += [*self._argued(theorem, line.inner(formula)), say("That proves the claim.")]
            line.shown.add(formula)

    def _support(self, theorems: Iterable[Inference], line: Line) -> None:
        """Cite what these side premises cite, and argue those that need it."""
        for theorem in theorems:
            line.cite(theorem)
            if theorem.needs_argument:
                found = [x for x in theorem.landmarks if not x.is_citation and not is_small(x)]
                for claim in [theorem] if is_relation(theorem.conclusion) else found:
                    self._claim(claim, line)

    def _argued(self, theorem: Inference, line: Line, is_statement: bool = False) -> list[Block]:
        """The blocks of the main line from the theorem on. Of a statement, the hypotheses have been shown."""
        self._left -= 1
        if self._left < 0:
            is_first_omitted = self._left == -1
            return [say(_TOO_LONG)] if is_first_omitted else []
        node, statement = theorem, theorem.conclusion if is_statement else None
        with self.setter.renaming({}):  # a variable that is renamed on the way is so for this line only
            line.cite(node)
            while True:
                if node.rule == "discharge" and node.conclusion is statement:
                    node = node.premises[0]
                    line.cite(node)
                elif (following := self._follow(node, line)) is not None:
                    node = following
                else:
                    self._settle(node, line)
                    return line.blocks

    def _follow(self, node: Inference, line: Line) -> Inference | None:
        """For an inference that only leads on: tell what it adds, and give the premise on the main line."""
        premises, label = node.premises, node.label
        if label:
            return self._follow_remark(node, line)
        if node.rule == "discharge" and node.conclusion.args[0] is not TRUE:
            line.say("Suppose that {}.", line.listed(flat(node.conclusion.args[0], "and")))
            line.goal = last_part(premises[0].conclusion) if line.goal.op in ("forall", "implies") else line.goal
            line.cite(premises[0])
        if node.rule in _LEADING_ON:
            return premises[0]
        if node.rule == "conjoin" and premises:
            line.note_routine(*premises[:-1])
            return premises[-1]
        if node.rule == "rewrite":
            self._support(premises[1:], line)
            line.reasons += [x.conclusion for x in premises[1:] if x.conclusion.args[0].op == "variable"]
            return premises[0]
        if node.rule == "linear":
            return self._follow_among(premises, node, line)
        if node.rule == "polynomial":
            return self._follow_multiple(node, line)
        if node.rule == "modus_ponens":
            return self._follow_implication(node, line)
        if node.rule == "witness":
            line.say("Take {}.", line.inline(node.arguments[1]))
            return premises[0]
        if node.rule == "eliminate" and premises[1].rule == "generalise":
            x, inner = premises[1].arguments[0], premises[1].premises[0]
            if premises[0].needs_argument:
                line.blocks += self._argued(premises[0], line.inner(premises[0].conclusion))
            line.say("So take some {} with {}.", line.inline(x), line.listed(flat(inner.conclusion.args[0], "and")))
            line.cite(inner := inner.premises[0] if inner.rule == "discharge" else inner)
            return inner
        return None

    def _follow_remark(self, node: Inference, line: Line) -> Inference | None:
        label = node.label
        method = METHODS.get(label, Method(label))
        if node.is_citation or method.goals or label in ("monotone", "naming"):
            return None
        [inner] = node.premises
        if method.words:
            line.restate(node)
            line.fill(method.words, node.arguments[2])
        if label == "induction" and inner.rule == "modus_ponens" and inner.premises[0].rule == "discharge":
            return inner.premises[0].premises[0]
        return inner

    def _follow_among(self, premises: Sequence[Inference], node: Inference, line: Line) -> Inference | None:
        """The one premise that carries the goal, if the others are identities or small facts."""
        main = [premise for premise in premises if premise.needs_argument]
        if not main:
            main = [x for x in premises if not _is_identity(x)] if len(premises) > 1 else list(premises)
        if len(main) != 1 or (node.conclusion is FALSE and len(premises) > 1):
            return None
        line.reasons += [x.conclusion for x in premises if x is not main[0] and not _is_identity(x)]
        return main[0]

    def _follow_multiple(self, node: Inference, line: Line) -> Inference | None:
        """The premise of which the goal is a plain multiple, if that premise takes an argument of its own."""
        substantial, certificate = [x for x in node.premises if x.needs_argument], node.arguments[-1]
        is_plain = certificate.keys() <= {"terms", "shift"} and len(certificate.get("terms", [])) <= 1
        is_plain &= comparison(node.conclusion)[2] in (">", ">=")
        facts_and_bounds = node.premises[: len(node.arguments[1]) + len(node.arguments[2])]
        if len(substantial) != 1 or not is_plain or substantial[0] not in facts_and_bounds:
            return None
        if (factors := Identity(node, self.setter).in_factors()) is not None and self.setter.is_short(factors, 4):
            opening = "With the derivative carried out, it" if has_derivative(line.goal) else "In factors, it"
            line.say(f"{opening} is enough to show")
            line.goal, line.reasons = compared(factors, comparison(node.conclusion)[2], 0), []
            line.blocks += self.setter.display(line.goal)
        elif has_derivative(line.goal):
            line.restate(node)
        return substantial[0]

    def _follow_implication(self, node: Inference, line: Line) -> Inference | None:
        implication, premise = node.premises
        if (found := cut(node)) is not None:
            inner, proofs = found
            if inner.needs_argument or sum(proof.needs_argument for proof in proofs) != 1:
                self._support(proofs, line)
                return inner
            return self._follow_among(proofs, node, line)
        if implication.rule == "specialise" and (general := implication.premises[0]).rule == "generalise":
            value, inner = self.setter.tidied(implication.arguments[1]), general.premises[0]
            if value.op == "variable" and inner.rule == "discharge":
                self.setter.renamed = {**self.setter.renamed, general.arguments[0]: value}
                line.goal = last_part(inner.premises[0].conclusion)
                return inner.premises[0]
        if implication.label and not implication.is_citation and not premise.needs_argument:
            return implication
        if implication.rule == "enclose" or implication.landmarks:
            return None
        substantial = [part for part in parts(premise) if part.needs_argument]
        if len(substantial) == 1 and is_relation(substantial[0].conclusion):
            line.restate(node)
            return self._follow_among(parts(premise), node, line)
        return None

    def _settle(self, node: Inference, line: Line) -> None:
        """The inference at the end of the main line."""
        if node.rule == "polynomial":
            self._by_identity(node, line)
            return
        if node.label != "monotone" and node.rule != "assume" and not node.is_citation:
            line.restate(node)
        match node.rule:
            case "remark":
                self._by_remark(node, line)
            case "cases":
                self._by_cases(node, line)
            case "instantiate":
                self._by_instance(node, line)
            case "modus_ponens":
                self._by_implication(node, line)
            case "enclose":
                line.by_balls(node)
            case "linear":
                self._support(node.premises, line)
                line.add_up(node)
            case "assume":
                line.say("This follows from {}.", line.listed([*line.reasons, last_part(node.conclusion)]))
            case _:
                self._support(node.premises, line)
                line.say("This is immediate.")

    def _by_identity(self, node: Inference, line: Line) -> None:
        """The identity shows the goal's gap, so the goal is shown first only if more than algebra has changed it."""
        before = len(line.blocks)
        self._support(node.premises, line)
        opening = "with the derivative carried out, " if has_derivative(line.goal) else ""
        if (line.reasons and gap(self.setter.tidied(node.conclusion))) or len(line.blocks) > before:
            line.restate(node)
            opening = opening if has_derivative(line.goal) else ""
        elif not opening and not says_the_same(*map(self.setter.tidied, (line.goal, node.conclusion))):
            opening = "with what is known put in, and up to a positive factor, "
        for fact in (node.premises[n] for n in signs.facts_used(node.arguments[-1])):
            if not fact.landmarks and (found := product_of_signs(fact)) and found[1]:
                words = "Since {}, and a square is not negative, {}."
                line.say(words, line.listed(found[1]), line.inline(found[0]))
        line.blocks += Identity(node, self.setter).blocks(opening)

    def _by_remark(self, node: Inference, line: Line) -> None:
        if node.is_step:
            line.say("This is {}.", line.source(node))
        elif node.is_citation:
            line.cite(node)
            line.say("The goal follows.")
        elif node.label == "monotone":
            self._by_derivative(node, line)
        elif node.label == "naming":
            instance = next((found for found in beneath(node) if found.rule == "instantiate"), None)
            if instance:
                self._by_instance(instance, line, is_own=True)
            else:
                self._support(node.premises, line)
        else:
            self._by_method(node, line)

    def _by_derivative(self, node: Inference, line: Line) -> None:
        term, x, low, high = node.arguments[2]
        known = (term, low, high, *node.hypotheses)
        letter, name = (
            self.setter.new_variable("suvwyz", *known) if "′" in x.data[0] else x,
            self.setter.new_variable("GHKL", *known),
        )
        ends = [self.setter.tidied(end) for end in (low, high)]
        values = [self.setter.tidied(function(x, term)(end)) for end in (low, high)]
        slopes = (found for found in beneath(node) if is_relation(found.conclusion))
        proof = next((x for x in slopes if x.conclusion.args[0].op == "derivative" and x.conclusion.op != "=="), None)
        with self.setter.renaming({x: letter, name: name}):
            line.say("Consider, as a function of {},", line.inline(x))
            line.blocks += self.setter.chain(name, ("==", self.setter.tidied(term)))
            for end, value in zip(ends, values, strict=True):
                if not value.variables and self.setter.is_short(value, 0.4):
                    at = self.setter.inline_chain(letter, ("==", end))
                    line.say("At {} it is {}.", at, self.setter.inline(value))
            sign = "positive" if node.conclusion.op in (">", "<") else "not negative"
            rise = compared(values[1], ">=", values[0])
            opening = "The goal says" if says_the_same(self.setter.tidied(line.goal), rise) else "We need"
            order = "larger" if sign == "positive" else "no smaller"
            words = f"{opening} that {{}} is {order} at {{}} than at {{}}. "
            words += f"So we show that its derivative is {sign} for {{}}."
            places = (self.setter.inline_chain(letter, ("==", end)) for end in ends[::-1])
            between = self.setter.inline_chain(ends[0], ("<", letter), ("<", ends[1]))
            line.say(words, self.setter.inline(name), *places, between)
            if proof:
                line.blocks += self._argued(proof, line.inner(proof.conclusion))

    def _by_method(self, node: Inference, line: Line) -> None:
        method, terms = METHODS[node.label], node.arguments[2]
        assert method.goals
        if node.label.startswith(("pairs", "termwise")):
            cleared = node.premises[0].premises[0].conclusion.args[0]
            if not says_the_same(*map(self.setter.tidied, (line.goal, cleared))):
                line.say("With the positive denominators cleared, it is enough to show")
                line.show(cleared)
        line.fill(method.words, terms)
        covered: set[Inference] = set()
        for words, forms in method.goals(*terms):
            proof = proof_of(node, *forms)
            if proof and not gap(self.setter.tidied(proof.conclusion)):
                line.fill(words + " it trivially, as its terms cancel.", terms)
            elif proof:
                line.fill(words, terms)
                line.show(proof.conclusion)
                line.blocks += self._argued(proof, line.inner(proof.conclusion))
                covered.update(proof.landmarks)
        line.note_routine(*(x for x in node.premises[0].landmarks if covered.isdisjoint([x, *beneath(x)])))

    def _by_implication(self, node: Inference, line: Line) -> None:
        implication, premise = node.premises
        if implication.rule == "enclose":
            line.by_balls(implication)
            return
        self._support(parts(premise), line)
        conditions = flat(premise.conclusion, "and")
        if implication.landmarks and implication.rule == "instantiate":
            self._by_instance(implication, line)
        elif implication.landmarks:
            self._claim(implication, line)
        elif conditions and all(self.setter.is_short(part, 0.7) for part in conditions):
            line.say("By a standard fact, this follows from {}.", line.listed(conditions))
        else:
            line.say("The goal follows, by a standard fact.")

    def _by_instance(self, node: Inference, line: Line, is_own: bool = False) -> None:
        [general], (_, variables, values) = node.premises, node.arguments
        at = citations.values(variables, values, self.setter)
        if general.is_citation:
            line.say("This is {}{}.", line.source(general), [" at ", at] if at else "")
        elif not (is_own or node.landmarks):
            line.say("This is a standard fact.")
        elif general in self._general:
            line.say("The argument above applies again{}.", [", with ", at] if at else "")
        else:
            self._general.add(general)
            self._by_general(general, dict(zip(variables, map(self.setter.tidied, values), strict=True)), line)

    def _by_general(self, general: Inference, values: Mapping[Term, Term], line: Line) -> None:
        """The argument for a theorem in other letters. If the values are simple, it is told in those."""
        formula = general.conclusion
        is_conditional = formula.op == "implies"
        goal = last_part(formula.args[1] if is_conditional else formula)
        changed = {x: value for x, value in values.items() if x is not value}
        is_simple = all(size(x) <= _LARGEST_PUT_IN and x.variables.isdisjoint(changed) for x in changed.values())
        is_simple &= [x.rule for x in general.landmarks] == ["polynomial"]
        with self.setter.renaming(values):
            if not is_simple and any(value.op != "variable" for value in values.values()):
                self.setter.renamed = {x: new for x, new in self.setter.renamed.items() if x not in values}
                for x in (x for x in values if "′" in x.data[0]):
                    self.setter.renamed[x] = self.setter.new_variable("uvwyz", formula, *values.values())
                pairs = (self.setter.inline_chain(self.setter.tidied(x), (":=", new)) for x, new in values.items())
                given = flat(formula.args[0], "and") if is_conditional else []
                opening = phrase("If {}, then", line.listed(given)) if given else ""
                line.say("This is the case {} of the following. {}", joined(", ", pairs), opening)
                line.show(goal)
            inner = line.inner(goal)
            inner.shown.clear()  # its letters mean something else
            line.blocks += self._argued(general, inner, is_statement=is_conditional)

    def _by_cases(self, node: Inference, line: Line) -> None:
        if is_absurd(node):
            line.say("This cannot occur.")
            line.blocks += self._argued(node.premises[0], line.inner(FALSE))
            return
        every = list(branches(node))
        possible = [(cases, proof) for cases, proof in every if not is_absurd(proof) or proof.landmarks]
        nontrivial = [(cases, proof) for cases, proof in possible if not is_assumed(proof) or len(possible) > 2]
        self._support(node.premises[:1], line)
        if len(nontrivial) == 1 < len(possible):
            [(cases, proof)] = nontrivial
            line.say("Suppose, to the contrary, that {}.", line.listed(cases))
            proof = proof.premises[0] if is_absurd(proof) else proof
            line.blocks += self._argued(proof, line.inner(last_part(proof.conclusion)))
            return
        if len(possible) < len(every):
            line.say("The hypotheses leave {}.", counted(len(possible), "case"))
        shown = nontrivial if len(nontrivial) <= _MOST_CASES else nontrivial[:_CASES_SHOWN]
        for n, (cases, proof) in enumerate(shown, 1):
            number = f"{line.case}.{n}" if line.case else str(n)
            conditions = essential([self.setter.tidied(case) for case in cases])
            line.say("{} {}.", strong(f"Case {number}:"), self.setter.conditions(conditions))
            line.blocks += self._argued(proof, line.inner(line.goal, number))
        if len(shown) < len(nontrivial):
            line.say(f"The certificate has the other {len(nontrivial) - len(shown):,} cases.")
