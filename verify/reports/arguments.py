"""Tell the argument of one theorem from its derivation, at the level of a careful textbook."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from verify.kernel.rules import Theorem
from verify.kernel.terms import FALSE, TRUE, Term, subterms
from verify.reports.derivations import (
    STEP,
    Landmarks,
    beneath,
    cited_step,
    in_order,
    is_absurd,
    is_citation,
    last_part,
    mark,
    proof_of,
    side_conditions,
)
from verify.reports.document import (
    Block,
    Bullets,
    Fold,
    Inline,
    Paragraph,
    counted,
    joined,
    phrase,
    say,
    series,
    strong,
)
from verify.reports.identities import Identity
from verify.reports.methods import METHODS, Method
from verify.reports.typesetting import Typesetter

_MOST_CASES, _CASES_SHOWN, _MOST_ARGUMENTS, _MOST_CITED, _MOST_ADDED = 9, 3, 60, 24, 6
_PASSING = ("discharge", "generalise", "unfold", "conjunct", "specialise", "disjoin", "remark")


@dataclass(frozen=True)
class _Scope:
    """What a reader has seen at some place of the argument, and the number of the case that it is in."""

    shown: set[Term] = field(default_factory=set)
    case: str = ""

    def inner(self, case: str | None = None) -> "_Scope":
        return _Scope(set(self.shown), self.case if case is None else case)


def _flat(formula: Term) -> list[Term]:
    return [part for arg in formula.args for part in _flat(arg)] if formula.op == "and" else [formula]


def _has_derivative(term: Term) -> bool:
    return any(node.op == "derivative" for node in subterms(term))


def _branches(theorem: Theorem) -> Iterator[tuple[tuple[Term, ...], Theorem]]:
    """The conditions and the proof of each case. A case that only splits again gives way to its own cases."""
    for branch in theorem.premises[1:]:
        condition = branch.conclusion.args[0]
        proof = inner = branch.premises[0] if branch.rule == "discharge" else branch
        while mark(inner) == "cases":
            inner = inner.premises[0]
        if inner.rule == "cases" and len(inner.premises) > 2:
            yield from (((condition, *more), deeper) for more, deeper in _branches(inner))
        else:
            yield (condition,), proof


def _is_assumed(theorem: Theorem) -> bool:
    while theorem.rule in ("conjoin", "conjunct") and theorem.premises:
        theorem = theorem.premises[-1]
    return theorem.rule == "assume"


class Narrator:
    """`source` gives the words by which a cited step is known on the page."""

    def __init__(self, setter: Typesetter, source: Callable[[Theorem], Inline]) -> None:
        self.setter, self._source, self._landmarks = setter, source, Landmarks()
        self._left = _MOST_ARGUMENTS
        self._routine: list[Theorem] = []

    def argument(self, theorem: Theorem) -> list[Block]:
        """The argument for a statement that the page has just shown. Its routine parts are folded away at the end."""
        self._left, self._routine, scope = _MOST_ARGUMENTS, [], _Scope()
        blocks = self._argued(theorem, scope, is_statement=True)
        routine: list[Block] = []
        for fact in self._routine:  # the list may grow meanwhile
            if self._left > 0 and last_part(fact.conclusion) not in scope.shown:
                routine += self._claimed(fact, scope)
        return [*blocks, Fold("Side conditions", routine)] if routine else blocks

    def _said(self, template: str, *parts: Inline) -> list[Block]:
        return [say(template, *parts), *self.setter.where()]

    def _display(self, term: Term) -> list[Block]:
        return self.setter.display(self.setter.tidied(term))

    def _listed(self, formulas: Iterable[Term]) -> Inline:
        return self.setter.conditions(map(self.setter.tidied, formulas))

    def _filled(self, template: str, terms: Sequence[Term]) -> list[Block]:
        """A method's words with its terms."""
        pieces = re.split(r"\{(\w+)\}", template)
        parts: list[Inline] = [pieces[0]]
        for key, words in zip(pieces[1::2], pieces[2::2], strict=True):
            chosen = terms if key == "all" else [terms[int(key)]]
            parts += [series(map(self.setter.inline, chosen)), words]
        return [Paragraph(parts), *self.setter.where()] if template else []

    def _origin(self, citation: Theorem) -> Inline:
        """What a citation cites, and at which values."""
        kind, _, title = mark(citation).partition(": ")
        terms, step = citation.arguments[2], cited_step(citation)
        count = int(kind.split()[2]) if kind.startswith("cite derivative") else 0
        pairs = [(x, value) for x, value in zip(terms[count::2], terms[count + 1 :: 2], strict=True) if x is not value]
        values = [self.setter.inline_chain(x, (":=", self.setter.tidied(value))) for x, value in pairs]
        by = [" differentiated by ", series(map(self.setter.inline, terms[:count]))] if count else ""
        return [self._source(step) if step else title, by, [" at ", joined(", ", values)] if values else ""]

    def _citations(self, theorem: Theorem, scope: _Scope) -> list[Block]:
        """The facts cited anywhere beneath the theorem that can be stated here already."""
        variables = theorem.conclusion.variables.union(*(formula.variables for formula in theorem.hypotheses))
        blocks: list[Block] = []
        items: list[Inline] = []
        cited = 0
        for node in in_order(theorem, lambda node: mark(node).startswith(STEP)):
            formula = last_part(node.conclusion)
            is_here = node.hypotheses <= theorem.hypotheses and formula.variables <= variables
            if not (mark(node).startswith("cite") and is_here) or formula in scope.shown:
                continue
            scope.shown.add(formula)
            self._note_routine(*side_conditions(node))
            if (cited := cited + 1) > _MOST_CITED:
                continue
            formula = self.setter.tidied(formula)
            if self.setter.is_short(formula, 0.65):
                items.append(phrase("By {}: {}.", self._origin(node), self.setter.inline(formula)))
                continue
            blocks += [Bullets(items), *self.setter.where()] if items else []
            blocks += [say("By {},", self._origin(node)), *self.setter.display(formula)]
            items = []
        blocks += [Bullets(items), *self.setter.where()] if items else []
        return blocks + ([say(f"{cited - _MOST_CITED} more instances are cited.")] if cited > _MOST_CITED else [])

    def _note_routine(self, *theorems: Theorem) -> None:
        self._routine += [found for each in theorems for found in self._landmarks(each) if not is_citation(found)]

    def _claimed(self, theorem: Theorem, scope: _Scope) -> list[Block]:
        """A fact on the way, with its own argument."""
        formula = last_part(theorem.conclusion)
        if formula in scope.shown:
            return []
        scope.shown.add(formula)
        if formula is FALSE:
            return self._argued(theorem, scope.inner())
        opening = [say("{} We have", strong("Claim.")), *self._display(formula)]
        return [*opening, *self._argued(theorem, replace(scope.inner(), shown=scope.shown - {formula}))]

    def _supports(self, theorems: Sequence[Theorem], scope: _Scope) -> list[Block]:
        blocks: list[Block] = []
        for found in (found for theorem in theorems for found in self._landmarks(theorem)):
            blocks += self._citations(found, scope) if mark(found).startswith("cite") else self._claimed(found, scope)
        return blocks

    def _argued(self, theorem: Theorem, scope: _Scope, is_statement: bool = False) -> list[Block]:
        """Follow the main line down to the inference that settles the goal, and tell what it passes."""
        self._left -= 1
        if self._left < 0:
            return [say("The rest of this argument is too long to print. The certificate has it.")] * (self._left == -1)
        blocks, node, stated = [], theorem, theorem.conclusion
        is_changed = False  # whether the reader may have lost sight of the goal
        while True:
            if is_statement and node.rule == "discharge" and node.conclusion is stated:
                node, stated, is_statement = node.premises[0], stated.args[1], False
                continue
            if not is_statement:
                blocks += self._citations(node, scope) if node.conclusion is stated or node is theorem else []
            passed = self._passed(node, scope, is_statement)
            if passed is None:
                break
            told, node, supports = passed
            claims = self._supports(supports, scope)
            blocks += told + claims
            is_changed |= bool(claims) or any(map(self._landmarks, supports))
        if node.rule in ("polynomial", "linear", "rearrange"):
            claims = self._citations(node, scope) + self._supports(node.premises, scope)
            blocks, is_changed = blocks + claims, is_changed or any(isinstance(x, Paragraph) for x in claims)
        is_derived = _has_derivative(last_part(stated)) and not _has_derivative(last_part(node.conclusion))
        opening = "with the derivative carried out, " if is_derived else "with that, " if is_changed else ""
        if node.rule == "polynomial":
            return blocks + Identity(node, self.setter).blocks(opening)
        return blocks + self._restated(node, opening) + self._settled(node, scope)

    def _passed(
        self, node: Theorem, scope: _Scope, is_statement: bool
    ) -> tuple[list[Block], Theorem, Sequence[Theorem]] | None:
        """For an inference that only leads on: its words, the premise on the main line, and those that support it."""
        premises, label = node.premises, mark(node)
        if label:
            method = METHODS.get(label, Method(label))
            if is_citation(node) or method.goals:
                return None
            inner = premises[0]
            if label == "induction":
                inner = proof_of(node, node.conclusion) or inner
                inner = inner.premises[0].premises[0] if inner.rule == "modus_ponens" else inner
            return self._filled(method.words, node.arguments[2]), inner, ()
        if node.rule == "discharge" and node.conclusion.args[0] is not TRUE:
            return self._said("Suppose that {}.", self._listed(_flat(node.conclusion.args[0]))), premises[0], ()
        if node.rule in _PASSING or (node.rule == "linear" and len(premises) == 1):
            return [], premises[0], ()
        if node.rule == "conjoin" and premises:
            self._note_routine(*premises[:-1])
            return [], premises[-1], ()
        if node.rule == "rewrite":
            return [], premises[0], premises[1:]
        if node.rule == "modus_ponens" and premises[0].rule == "discharge":
            return [], premises[0].premises[0], premises[1:]
        if node.rule == "witness":
            return self._said("Take {}.", self.setter.inline(node.arguments[1])), premises[0], ()
        if node.rule == "eliminate" and premises[1].rule == "generalise":
            x, inner = premises[1].arguments[0], premises[1].premises[0]
            told = self._supports(premises[:1], scope)
            known = self._listed(_flat(inner.conclusion.args[0]))
            told += self._said("Take some {} with {}.", self.setter.inline(x), known)
            return told, inner.premises[0] if inner.rule == "discharge" else inner, ()
        return None

    def _restated(self, node: Theorem, opening: str) -> list[Block]:
        """The goal as it stands at the end of the main line, if a reader needs to see it again."""
        goal = self.setter.tidied(last_part(node.conclusion))
        is_trivial = goal is FALSE or len(set(goal.args)) == 1 or node.rule in ("assume", "cases", "remark")
        if not opening or is_trivial or not self.setter.is_short(goal, 4):
            return []
        return [say(f"{opening.capitalize()}it remains to show"), *self.setter.display(goal)]

    def _settled(self, node: Theorem, scope: _Scope) -> list[Block]:
        """The inference at the end of the main line."""
        if mark(node).startswith(STEP):
            return [say("This is {}.", self._source(node))]
        if is_citation(node):
            return self._citations(node, scope) + [say("That is what was to be shown.")]
        if node.rule == "remark":
            return self._by_method(node, scope)
        if node.rule == "cases":
            return self._by_cases(node, scope)
        if node.rule == "linear":
            return self._by_adding(node)
        if node.rule == "enclose":
            return self._by_balls(node)
        if node.rule == "instantiate" and self._landmarks(node):
            return self._as_instance(node)
        if node.rule == "modus_ponens":
            return self._by_implication(node, scope)
        words = {"assume": "This is one of the hypotheses.", "rearrange": "The two sides are the same, multiplied out."}
        return [*self._supports(node.premises, scope), say(words.get(node.rule, "This is a standard fact."))]

    def _by_implication(self, node: Theorem, scope: _Scope) -> list[Block]:
        implication, premise = node.premises
        if implication.rule == "enclose":
            return self._by_balls(implication)
        if self._landmarks(implication):
            return self._supports([premise, implication], scope)
        blocks = self._supports([premise], scope)
        conditions = [part for part in _flat(premise.conclusion) if self.setter.is_short(part, 0.7)]
        if not conditions or len(conditions) < len(_flat(premise.conclusion)):
            return [*blocks, say("The goal follows, by a standard fact.")]
        return blocks + self._said("By a standard fact, this follows from {}.", self._listed(conditions))

    def _as_instance(self, node: Theorem) -> list[Block]:
        general, variables, values = node.arguments
        pairs = zip(variables, values, strict=True)
        at = joined(", ", (self.setter.inline_chain(x, (":=", self.setter.tidied(value))) for x, value in pairs))
        if is_citation(general):
            return self._said("This is {} at {}.", self._source(general), at)
        blocks = self._said("This is the case {} of the following.", at)
        formula = general.conclusion
        if formula.op == "implies" and formula.args[0] is not TRUE:
            blocks += self._said("If {}, then", self._listed(_flat(formula.args[0])))
        blocks += self.setter.display(last_part(formula.args[1] if formula.op == "implies" else formula))
        return blocks + self._argued(general, _Scope(), is_statement=formula.op == "implies")

    def _by_method(self, node: Theorem, scope: _Scope) -> list[Block]:
        method, terms = METHODS[mark(node)], node.arguments[2]
        assert method.goals
        blocks: list[Block] = []
        if mark(node).startswith(("pairs", "termwise")):
            cleared = node.premises[0].premises[0].conclusion.args[0]
            blocks += [say("With any derivatives carried out and positive denominators cleared, it is enough to show")]
            blocks += self._display(cleared)
        blocks += self._filled(method.words, terms)
        told = []
        for words, forms in method.goals(*terms):
            if proof := proof_of(node, *forms):
                blocks += self._filled(words, terms) + self._display(proof.conclusion)
                blocks += self._argued(proof, scope.inner())
                told.append(proof)
        covered = {found for proof in told for found in self._landmarks(proof)}
        for other in self._landmarks(node.premises[0]):
            if not is_citation(other) and covered.isdisjoint([other, *beneath(other)]):
                self._routine.append(other)
        return blocks

    def _by_cases(self, node: Theorem, scope: _Scope) -> list[Block]:
        if len(node.premises) == 1:
            return [say("This cannot occur."), *self._argued(node.premises[0], scope)]
        every = list(_branches(node))
        possible = [(cases, proof) for cases, proof in every if not is_absurd(proof) or self._landmarks(proof)]
        branches = [(cases, proof) for cases, proof in possible if not _is_assumed(proof)]
        blocks = self._supports(node.premises[:1], scope)
        if len(branches) == 1 and len(possible) > 1:
            blocks += self._said("Suppose, to the contrary, that {}.", self._listed(branches[0][0]))
            proof = branches[0][1]
            return blocks + self._argued(proof.premises[0] if is_absurd(proof) else proof, scope.inner())
        if len(possible) < len(every):
            blocks.append(say("The hypotheses leave {}.", counted(len(possible), "case")))
        shown = branches if len(branches) <= _MOST_CASES else branches[:_CASES_SHOWN]
        for n, (conditions, proof) in enumerate(shown, 1):
            number = f"{scope.case}.{n}" if scope.case else str(n)
            blocks += self._said("{} {}.", strong(f"Case {number}:"), self._listed(conditions))
            blocks += self._argued(proof, scope.inner(number))
        if len(shown) < len(branches):
            blocks.append(say(f"The certificate has the other {len(branches) - len(shown):,} cases."))
        return blocks

    def _by_adding(self, node: Theorem) -> list[Block]:
        facts = [self.setter.tidied(premise.conclusion) for premise in node.premises]
        outcome = "a contradiction" if node.conclusion is FALSE else "the goal"
        if not facts:
            return [say("This is immediate.")]
        if len(facts) > _MOST_ADDED or not all(self.setter.is_short(fact, 0.7) for fact in facts):
            return [say(f"A sum of multiples of {counted(len(facts), 'known relation')} gives {outcome}.")]
        return self._said(f"A sum of multiples of {{}} gives {outcome}.", self._listed(facts))

    def _by_balls(self, node: Theorem) -> list[Block]:
        _, lower, upper, bits, cuts = node.arguments
        if not lower:
            return [say(f"Ball arithmetic with {bits} bits shows it.")]
        box = self.setter.conditions(end.conclusion for side in zip(lower, upper, strict=True) for end in side)
        pieces = sum(cut < 0 for cut in cuts)
        where = f"on each of {pieces:,} pieces of the box" if pieces > 1 else "on the whole box"
        return self._said(f"Ball arithmetic with {bits} bits shows it {where} {{}}.", box)
