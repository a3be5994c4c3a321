"""What all pages of one report share: the verdicts, how claims are named and linked, and the figures."""

import re
import shlex
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path

from verify.claims.catalogue import paper_ids
from verify.claims.evidence import Options
from verify.claims.verdicts import Verdict
from verify.reports.markdown import fenced, one_line, series, text, with_scripts

PAPER = (
    "András Mészáros, *On the free energy density of factor models on biregular graphs* "
    "([arXiv:2011.06564](https://arxiv.org/abs/2011.06564))"
)
STANDING = ("proved", "certified", "tested", "assumed")
_NUMBERED = re.compile(r"(lemma|theorem|equation)-(\d+)(-repaired)?")


def label(name: str) -> str:
    """What a claim is called, in plain text.

    >>> label("lemma-11-repaired"), label("my_claim")
    ('Lemma 11 (repaired)', 'my_claim')
    """
    found = _NUMBERED.fullmatch(name) if name in paper_ids() else None
    return f"{found[1].title()} {found[2]}" + " (repaired)" * bool(found[3]) if found else name


def link(name: str) -> str:
    """A link to a claim's page."""
    return f"[{text(label(name))}]({name}.md)"


def worded(name: str, words: str) -> str:
    """The words of a claim as Markdown. A user's stay exactly as typed; the paper's get their indices lowered."""
    return with_scripts(words) if name in paper_ids() else text(words)


def sentence(words: str) -> str:
    """The words with a full stop, unless they end in one."""
    return words if words.endswith((".", "!", "?")) or not words else words + "."


def counted(count: int, noun: str) -> str:
    """A number of things.

    >>> counted(1, "claim"), counted(1200, "point")
    ('1 claim', '1,200 points')
    """
    return f"{count:,} {noun}{'s' * (count != 1)}"


@dataclass
class Report:
    """The verdicts to report, with the options, file and IDs that gave them. `figures` gains each one shown."""

    verdicts: Mapping[str, Verdict]
    options: Options = field(default_factory=Options)
    file: Path | None = None
    ids: tuple[str, ...] = ()
    figures: dict[str, bytes] = field(default_factory=dict)

    def links(self, names: Iterable[str]) -> str:
        """Links to these claims, in the report's order."""
        wanted = set(names)
        return series(link(name) for name in self.verdicts if name in wanted)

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
        repaired = self.verdicts.get(f"{name}-repaired")
        return repaired.claim.id if repaired and repaired.status in STANDING else None

    def title(self, name: str) -> str:
        """A claim's title as Markdown."""
        return worded(name, self.verdicts[name].claim.title)

    def domain(self, name: str) -> str:
        """Where a claim's verdict applies, as Markdown."""
        verdict = self.verdicts[name]
        return worded(
            name, verdict.domain if verdict.claim.domain else verdict.domain.replace(">=", "≥").replace("<=", "≤")
        )

    def quoted(self, name: str) -> str:
        """A claim's wording, set off so that it is not taken for a verdict."""
        words = self.verdicts[name].claim.text
        return f"> **{text(label(name))}, in words.** {worded(name, words)}" if words else ""

    def picture(self, stem: str, caption: str, svg: bytes) -> str:
        """Keep the figure, and return the Markdown that shows it above its caption."""
        path = f"figures/{stem}.svg"
        self.figures[path] = svg
        return f"![{text(caption.partition('. ')[0])}]({path})\n\n{with_scripts(sentence(caption))}"

    def command(self, *words: str) -> str:
        """A command line with the report's options. The file is named without its folder."""
        words += ("--file", self.file.name) if self.file else ()
        for option in fields(Options):
            if (value := getattr(self.options, option.name)) != option.default:
                words += (f"--{option.name.replace('_', '-')}", str(value))
        return fenced("sh", one_line(shlex.join(("bethe-verify", *words))))
