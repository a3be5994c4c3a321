"""A written proof: its outline, and then each step with its statement and its argument."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from verify.errors import TooLarge
from verify.kernel.rules import Theorem
from verify.kernel.terms import Term
from verify.reports.arguments import Narrator
from verify.reports.derivations import STEP, Inference, Reader, in_order, is_borrowed
from verify.reports.document import (
    Block,
    Bullets,
    Inline,
    Link,
    Paragraph,
    Section,
    counted,
    joined,
    phrase,
    say,
    section,
    sentence,
    series,
    strong,
)
from verify.reports.methods import METHODS
from verify.reports.typesetting import Typesetter
from verify.tactics.steps import Lemma, Step

_LONGEST_FLAT = 14  # steps; a longer proof of several parts is told part by part
Key = tuple[str, Term]  # a step's title and statement, which are the same in every process


def key(step: Step) -> Key:
    return step.title, step.proposition.formula


def _key(theorem: Inference) -> Key:
    return theorem.label.removeprefix(STEP), theorem.conclusion


def _is_apart(theorem: Inference) -> bool:
    return theorem.rule == "instantiate" or theorem.is_citation


def methods_in(theorem: Inference) -> list[str]:
    """The names of the methods that one step uses, the outermost first."""
    nodes = reversed(in_order(theorem, _is_apart))
    labels = (node.label for node in nodes if node.label != "induction" or not is_borrowed(node, theorem))
    return list(dict.fromkeys(METHODS[label].name for label in labels if label in METHODS and METHODS[label].name))


class Steps:
    """Numbers the steps of one page. A step that is proved `elsewhere` is cited by the words given there."""

    def __init__(
        self, setter: Typesetter, words: Callable[[str], Inline], elsewhere: Mapping[Key, Inline], prefix: str = ""
    ) -> None:
        self.setter, self._words, self._elsewhere, self._prefix = setter, words, elsewhere, prefix
        self.numbers: dict[Key, int] = {}
        self._steps: dict[Key, Step] = {}
        self._stated: set[Key] = set()  # the toolkit's own lemmas that the page has stated
        self._shared: tuple[dict[Key, Inline], str] = ({}, "")
        self._narrator = Narrator(setter, self._source)
        self._read = Reader()

    def share(self, told: dict[Key, Inline], claim: str) -> None:
        """In one article, a step that an earlier claim has `told` is cited. Each new step is added there."""
        self._elsewhere, self._shared = {**told, **self._elsewhere}, (told, claim)

    def _anchor(self, found: Key) -> str:
        return f"{self._prefix}step-{self.numbers[found]}"

    def reference(self, found: Key) -> Inline:
        return Link(f"step {self.numbers[found]}", anchor=self._anchor(found))

    def _source(self, theorem: Inference) -> Inline:
        found = _key(theorem)
        if found in self.numbers:
            return self.reference(found)
        return self._elsewhere.get(found, ["“", self._title(theorem), "”"])

    def _is_told_here(self, theorem: Inference) -> bool:
        step = self._steps.get(_key(theorem))
        return step is not None and not isinstance(step, Lemma) and _key(theorem) not in self._elsewhere

    def _number(self, theorems: Iterable[Inference], new: list[Inference]) -> None:
        for theorem in theorems:
            if _key(theorem) not in self.numbers and self._is_told_here(theorem):
                self._number(self._read.proof(theorem).steps, new)
                self.numbers[_key(theorem)] = len(self.numbers) + 1
                new.append(theorem)
                told, claim = self._shared
                told[_key(theorem)] = [self.reference(_key(theorem)), " of ", claim]

    def _outlined(self, theorem: Inference) -> Inline:
        found, proof = _key(theorem), self._read.proof(theorem)
        cited = sorted(proof.steps, key=lambda x: self.numbers.get(_key(x), 0))
        sources = [", from ", series(map(self._source, cited))] if cited else ""
        heading = Link(f"Step {self.numbers[found]}", anchor=self._anchor(found))
        title = sentence(self._words(self._steps[found].title))
        return phrase("{}. {} By {}{}.", heading, title, series(methods_in(proof) or ["algebra"]), sources)

    def argument(self, theorem: Theorem) -> list[Block]:
        """The argument for a statement that has just been shown."""
        letters, root = self.setter.saved(), self._read(theorem)
        try:
            return self._narrator.argument(self._read.proof(root) if root.is_step else root)
        except (TooLarge, RecursionError):
            self.setter.restore(letters)
            return [say("The argument is too large to write out. The certificate has it.")]

    def _section(self, theorem: Inference) -> Section:
        found = _key(theorem)
        self.setter.forget_letters()
        blocks = [*self.setter.statement(self._steps[found].proposition), *self.argument(theorem.theorem)]
        title = [f"Step {self.numbers[found]}. ", self._words(self._steps[found].title)]
        return Section(title, blocks, self._anchor(found))

    def _standard_facts(self, theorems: Iterable[Inference]) -> list[Block]:
        """The statements of the toolkit's own lemmas that these steps cite, since a citation uses their letters."""
        blocks: list[Block] = []
        for cited in (x for theorem in theorems for x in self._read.proof(theorem).steps):
            if isinstance(step := self._steps.get(_key(cited)), Lemma) and _key(cited) not in self._stated:
                self._stated.add(_key(cited))
                self.setter.forget_letters()
                blocks.append(Paragraph(strong(sentence(self._title(cited)))))
                blocks += self.setter.statement(step.proposition, with_standing=True)
        return section("Standard facts", blocks)

    def _in_parts(self, groups: Mapping[Inference, list[Inference]]) -> list[Block]:
        """A long proof of several parts: an outline by parts, and then each part with an outline of its own."""
        outline, sections = [], []
        for n, (root, steps) in enumerate(groups.items(), 1):
            anchor, title = f"{self._prefix}part-{n}", self._title(root)
            methods = series(
                dict.fromkeys(x for step in steps for x in methods_in(self._read.proof(step))) or ["algebra"]
            )
            grounds = (
                phrase("{}, by {}", counted(len(steps), "step"), methods) if steps else ["See ", self._source(root)]
            )
            outline.append(phrase("{}. {} {}.", Link(f"Part {n}", anchor=anchor), sentence(title), grounds))
            blocks = [Bullets([self._outlined(step) for step in steps])] if len(steps) > 1 else []
            inside: list[Block] = [*blocks, *map(self._section, steps)] or [say("This is {}.", self._source(root))]
            sections.append(Section([f"Part {n}. ", title], inside, anchor))
        return [Bullets(outline), *sections]

    def _title(self, theorem: Inference) -> Inline:
        found = _key(theorem)
        return self._words(self._steps[found].title if found in self._steps else found[0])

    def proof(self, goals: Sequence[Step], theorem: Theorem, with_outline: bool = True) -> list[Block]:
        """The steps of the theorem's derivation that the page has not told yet. It proves the goals."""
        self._steps |= {key(step): step for goal in goals for step in goal.with_premises()}
        groups: dict[Inference, list[Inference]] = {}
        for root in self._read(theorem).steps:
            self._number([root], groups.setdefault(root, []))
        new = [step for steps in groups.values() for step in steps]
        sentences: list[Inline] = []
        is_in_parts = len(groups) > 1 and len(new) > _LONGEST_FLAT
        if with_outline and len(new) > 1:
            ending = f"for {len(groups)} parts" if is_in_parts else ["and ends in ", series(map(self._source, groups))]
            sentences.append(phrase("The proof has {} steps, {}.", str(len(new)), ending))
        if with_outline and any(self._steps[_key(step)].proposition.standing for step in new):
            sentences.append("Each step takes the standing hypotheses on the letters that it mentions.")
        blocks: list[Block] = [Paragraph(joined(" ", sentences))] if sentences else []
        if is_in_parts:
            facts, (outline, *parts) = self._standard_facts(new), self._in_parts(groups)
            return [*blocks, outline, *facts, *parts]
        blocks += [Bullets([self._outlined(step) for step in new])] if with_outline and len(new) > 1 else []
        blocks += [say("“{}” is {}.", self._title(root), self._source(root)) for root in groups if root not in new]
        return [*blocks, *self._standard_facts(new), *map(self._section, new)]
