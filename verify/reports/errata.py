"""What is wrong in the text, as one page that can be sent to the author."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from verify.claims.claim import Erratum
from verify.claims.evidence import Evidence
from verify.claims.obligations import step_of
from verify.reports import witnesses
from verify.reports.document import (
    HOME,
    Block,
    Bullets,
    Inline,
    Link,
    Page,
    Paragraph,
    Quote,
    Section,
    Status,
    Table,
    counted,
    joined,
    phrase,
    say,
    section,
    sentence,
    series,
    strong,
)
from verify.reports.index import subject
from verify.reports.report import Report, label
from verify.reports.typesetting import Typesetter

_MISPRINTS = "misprints"  # an anchor
COURTESY = (
    "Each counterexample is exact, and has passed the kernel. Every decimal digit shown is certain. We would be glad "
    "to learn of any place where we have misread the text."
)


class Slip(NamedTuple):
    name: str
    erratum: Erratum
    found: Evidence

    @property
    def is_shown(self) -> bool:
        return bool(self.erratum.check and self.found.passed)

    def cells(self, report: Report) -> list[Inline]:
        texts = (self.erratum.where, self.erratum.printed, self.erratum.corrected)
        where, printed, corrected = (report.words(self.name, words) for words in texts)
        is_doubted = self.erratum.check and not self.found.passed
        return [where, printed, [corrected, " (its check did not confirm this)" if is_doubted else ""]]


def _slips(report: Report, names: Iterable[str]) -> Iterator[Slip]:
    for name in names:
        verdict = report.verdicts[name]
        yield from (Slip(name, *pair) for pair in zip(verdict.claim.errata, verdict.findings.errata, strict=True))


def of_claim(report: Report, name: str) -> list[Block]:
    """The table of one claim's errata."""
    computed = Link("a computation", "errata", _MISPRINTS)
    rows = [[*slip.cells(report), computed if slip.is_shown else "reading"] for slip in _slips(report, [name])]
    return [Table(("Where", "Printed", "Corrected", "Shown by"), rows)] if rows else []


def _repair(report: Report, name: str) -> Inline:
    verdict = report.verdicts[name]
    words = sentence(report.words(name, verdict.claim.text or verdict.claim.title))
    missing = report.words(name, verdict.claim.missing)
    return phrase("{}, {}. {} {}", report.link(name), Status(verdict.status), words, missing)


def _failure(report: Report, name: str, setter: Typesetter) -> list[Block]:
    """A claim's wording, and its counterexample if it has one."""
    claim, findings = report.verdicts[name].claim, report.verdicts[name].findings
    blocks: list[Block] = [Quote(report.paragraphs(name, claim.text))] if claim.text else []
    blocks += report.paragraphs(name, claim.comment)
    pairs = zip(claim.parts, findings.parts, strict=True)
    refuted = [(step_of(part), found.refutation.counterexample) for part, found in pairs if found.refutation]
    if not refuted:
        return [*blocks, say("It is left without a proof. We know of no counterexample.")]
    (first, counterexample), *others = refuted
    setter.forget_letters()
    blocks.append(say("We checked this: {}", sentence(report.words(name, first.title))))
    blocks += setter.statement(first.proposition)
    blocks.append(say("It {}.", witnesses.fails(counterexample)))
    blocks += witnesses.values(report, name, first, counterexample, setter, with_exhibits=True)
    for step, point in others:
        blocks.append(say("Likewise, “{}” {}.", report.words(name, step.title), witnesses.fails(point)))
    return blocks + [say("We take for granted: {}", sentence(report.words(name, words))) for words in claim.cites]


def _fault(report: Report, name: str, setter: Typesetter) -> list[Block]:
    broken, blocks = report.broken(name), _failure(report, name, setter)
    if broken:
        blocks.append(say("The arguments for {} rest on it.", report.links(broken)))
    for other in broken:
        blocks.append(Section(["The consequence for ", report.link(other)], _failure(report, other, setter)))
    repairs = [_repair(report, repair) for other in (name, *broken) if (repair := report.repair(other))]
    return blocks + section("What can be said instead", [Bullets(repairs)] if repairs else [])


def _misprint(report: Report, slip: Slip, setter: Typesetter) -> Section:
    assert slip.found.refutation
    (where, *wordings), point = slip.cells(report), slip.found.refutation.counterexample
    printed, corrected = (form.proposition for form in slip.erratum.forms())
    is_short = setter.is_short(printed.conclusion) and setter.is_short(corrected.conclusion)
    setter.forget_letters()
    blocks: list[Block] = [
        Table(("Printed", "Corrected"), [wordings]),
        Paragraph([strong("As printed, the check fails."), "" if is_short else " Its sides are too long to print."]),
        *(setter.statement(printed) if is_short else ()),
        say("It {}.", witnesses.fails(point)),
        *witnesses.values(report, slip.name, slip.erratum.forms()[0], point, setter),
        say("{} at all values of its variables.", strong("As corrected, the check passes")),
        *(setter.statement(corrected) if is_short else ()),
    ]
    return Section(where, blocks)


def slips(report: Report, setter: Typesetter) -> list[Block]:
    """The misprints that a computation shows, and then the others."""
    found = list(_slips(report, report.verdicts))
    shown = [_misprint(report, slip, setter) for slip in found if slip.is_shown]
    read = [slip.cells(report) for slip in found if not slip.is_shown]
    table: list[Block] = [say("These rest on our reading alone."), Table(("Where", "Printed", "Suggested"), read)]
    return [
        *section("Misprints that a computation shows", shown, _MISPRINTS),
        *section("Slips that no computation shows", table if read else []),
    ]


def _summary(report: Report) -> list[Block]:
    lines: list[Inline] = []
    for name in report.faults():
        false, left = (report.with_status(status, report.broken(name)) for status in ("refuted", "open"))
        sentences = [phrase("{} does not hold as stated.", report.link(name))]
        if false:
            sentences.append(phrase("The same goes for {}.", report.links(false)))
        if left:
            sentences.append(phrase("That leaves {} open.", report.links(left)))
        lines.append(joined(" ", sentences if false or left else [*sentences, "Nothing else falls with it."]))
    if repairs := report.repairs():
        lines.append(phrase("We suggest {}.", report.links(repairs)))
    if proved := [name for name in report.with_status("proved") if label(name) != name and name not in repairs]:
        lines.append(phrase("We confirm {}, by machine-checked proofs.", report.links(proved)))
    kinds = [slip.is_shown for slip in _slips(report, report.verdicts)]
    listed = [counted(sum(kinds), "misprint") + " that a computation shows"] if any(kinds) else []
    if not all(kinds):
        listed.append(counted(kinds.count(False), "small slip") + " found by reading")
    if listed:
        lines.append(phrase("At the end we list {}.", series(listed)))
    return [Bullets(lines)] if lines else []


def page(report: Report) -> Page:
    """The false statements, the main one first, and then the slips."""
    setter, faults = Typesetter(report.notation), report.faults()
    body: list[Block] = []
    for name in faults:
        kind = "The main point: " if name == faults[0] and report.broken(name) else "A statement that fails: "
        body.append(Section([kind, report.link(name)], _fault(report, name, setter)))
    body += slips(report, setter)
    blocks: list[Block] = [
        Paragraph(Link("All claims", HOME)),
        say("These notes come from a machine check of {}. {}", subject(report), COURTESY),
        *([] if body else [say("No statement here is refuted, and none lists a slip.")]),
        *section("In brief", _summary(report)),
        *section("Notation", report.definitions(setter)),
        *body,
    ]
    return Page("errata", "Errata", blocks)
