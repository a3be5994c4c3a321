"""What all pages of one report share: the verdicts, how claims are named and linked, and the pictures."""

import re
import shlex
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property

from verify.claims.catalogue import Catalogue
from verify.claims.evidence import Options
from verify.claims.obligations import step_of
from verify.claims.paper import Picture, Prose
from verify.claims.verdicts import Verdict
from verify.kernel.terms import Definition
from verify.reports import prose
from verify.reports.document import (
    HOME,
    Address,
    Block,
    Figure,
    Inline,
    Link,
    Listing,
    Styled,
    one_line,
    phrase,
    say,
    sentence,
    series,
)
from verify.reports.notation import Notation
from verify.reports.proofs import Key, key
from verify.reports.typesetting import Typesetter

STANDING = ("proved", "certified", "tested", "assumed")
SETTING = "setting"  # the anchor of the paper's setting
REPAIRED = "-repaired"  # ends the ID of a claim that repairs another
_NUMBERED = re.compile(rf"([a-z]+)-(\d+(?:\.\d+)*[a-z]?)({REPAIRED})?")


def label(name: str) -> str:
    """What a claim is called.

    >>> label("lemma-2.3-repaired"), label("my_claim")
    ('Lemma 2.3 (repaired)', 'my_claim')
    """
    found = _NUMBERED.fullmatch(name)
    if not found:
        return name
    return f"{found[1].title()} {found[2]}" + (" (repaired)" if found[3] else "")


@dataclass
class Report:
    """The verdicts to report, with the catalogue, options and IDs that gave them."""

    catalogue: Catalogue
    verdicts: Mapping[str, Verdict]
    options: Options = field(default_factory=Options)
    ids: tuple[str, ...] = ()
    format: str = "markdown"
    pictures: dict[str, Picture] = field(default_factory=dict)
    """Those that the pages show, by name."""
    told: dict[Key, Inline] = field(default_factory=dict)
    """The steps that the article has proved so far, each with the words that refer to it."""

    def __post_init__(self) -> None:
        self.covered = [name for name in self.verdicts if self.catalogue.is_of_paper(name)]
        """The paper's claims among those reported."""
        self.paper = self.catalogue.paper if self.covered else None
        self.is_about_paper = len(self.covered) == len(self.verdicts)

    @cached_property
    def notation(self) -> Notation:
        return Notation(self.catalogue.paper.notation() if self.catalogue.paper else {})

    @cached_property
    def homes(self) -> dict[Key, str]:
        """For each step that is part of a proved statement, the first claim that states it."""
        found: dict[Key, str] = {}
        for name, verdict in self.verdicts.items():
            proof = verdict.findings.proof
            for part in verdict.claim.parts if proof and proof.judgement and not proof.sizes else ():
                found.setdefault(key(step_of(part)), name)
        return found

    def link(self, name: str) -> Inline:
        """A link to a claim's page, or only its label if the report has none."""
        return Link(label(name), name) if name in self.verdicts else label(name)

    def part_link(self, found: Key) -> Inline:
        """A link to the claim that states a step, with the number of the part if it has several."""
        home = self.homes[found]
        parts = [key(step_of(part)) for part in self.verdicts[home].claim.parts]
        return [self.link(home), f" (part {parts.index(found) + 1})"] if len(parts) > 1 else self.link(home)

    def links(self, names: Iterable[str]) -> list[Inline]:
        """Links to these claims, in the report's order."""
        wanted = set(names)
        return series(self.link(name) for name in self.verdicts if name in wanted)

    def _has_scripts(self, name: str | None) -> bool:
        return bool(self.paper and self.paper.scripts and (name is None or name in self.covered))

    def words(self, name: str | None, words: str) -> Inline:
        """Words of a claim, or with None of the paper, within a line."""
        return prose.inline(words, self.link, self._has_scripts(name))

    def paragraphs(self, name: str | None, words: str) -> list[Block]:
        return prose.blocks(words, self.link, self._has_scripts(name))

    def title(self, name: str) -> Inline:
        return self.words(name, self.verdicts[name].claim.title)

    def heading(self, name: str) -> Inline:
        """A claim's label, and its title if it has one."""
        return label(name) if self.verdicts[name].claim.title == name else [label(name), ": ", self.title(name)]

    def domain(self, name: str) -> Inline:
        """Where a claim's verdict applies. The audit may have added to the claim's own words."""
        verdict = self.verdicts[name]
        own = verdict.claim.domain
        if isinstance(own, Prose) and own:
            before, found, after = verdict.domain.partition(own)
            return [before, self.words(name, own) if found else "", after]
        return self.words(name, verdict.domain) if own else verdict.domain.replace(">=", "≥").replace("<=", "≤")

    def citation(self) -> Inline:
        """The paper's authors, title and link."""
        assert self.paper
        title = Styled("em", self.words(None, self.paper.title))
        authors = [series(self.paper.authors), ", "] if self.paper.authors else []
        address = phrase(" ({})", Address(re.sub("^https?://", "", self.paper.url), self.paper.url))
        return [authors, title, address if self.paper.url else ""]

    def with_status(self, status: str, names: Iterable[str] | None = None) -> list[str]:
        """The claims with this status, among all or among those named."""
        return [name for name in (self.verdicts if names is None else names) if self.verdicts[name].status == status]

    def broken(self, name: str) -> list[str]:
        """The claims whose argument fails with this one."""
        return [other for other, verdict in self.verdicts.items() if name in verdict.broken_by]

    def faults(self) -> list[str]:
        """The refuted claims that rest on no other refuted one. The one that breaks the most comes first."""
        roots = (name for name in self.with_status("refuted") if not self.verdicts[name].broken_by)
        return sorted(roots, key=lambda name: -len(self.broken(name)))

    def repair(self, name: str) -> str | None:
        """The repaired form of a claim, if the report has one and it stands."""
        repaired = self.verdicts.get(name + REPAIRED)
        return repaired.claim.id if repaired and repaired.status in STANDING else None

    def repairs(self) -> list[str]:
        return [repair for name in self.verdicts if (repair := self.repair(name))]

    def definitions(
        self, setter: Typesetter, is_linked: bool = True, known: set[Definition] | None = None
    ) -> list[Block]:
        """The notation that the setter has used, after a link to the paper's setting.

        What is `known` already is left out, and the rest is added to it.
        """
        blocks: list[Block] = []
        known = set() if known is None else known
        if is_linked and self.paper and self.paper.setting:
            blocks.append(say("See the {} for the paper's own notation.", Link("setting", HOME, SETTING)))
        for definition, name, formula in setter.definitions(frozenset(known)):
            known.add(definition)
            if meaning := self.notation.meaning(definition):
                blocks.append(say("{} {}:", name, prose.inline(meaning, self.link, self._has_scripts(None))))
            blocks += formula
        return blocks

    def figure(self, name: str, picture: Picture, remark: str = "") -> Figure:
        """Keep the picture to be drawn, once however often it is shown."""
        name = next((known for known, kept in self.pictures.items() if kept is picture), name)
        self.pictures[name] = picture
        return Figure(name, [sentence(self.words(None, picture.caption)), remark])

    def command(self, *words: str, with_options: bool = True) -> str:
        """A command line for these claims. The file is named without its folder."""
        if self.catalogue.file:
            words += ("--file", self.catalogue.file.resolve().name)
        for option in fields(Options) if with_options else ():
            if (value := getattr(self.options, option.name)) != option.default:
                words += (f"--{option.name.replace('_', '-')}", str(value))
        return one_line(shlex.join(("bethe-verify", *words)))

    def how_to_reproduce(self) -> Listing:
        chosen = () if self.format == "markdown" else ("--format", self.format)
        return Listing("sh", self.command("report", *self.ids, *chosen))
