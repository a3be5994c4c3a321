"""The errata, as one page that can be sent to the author."""

from collections.abc import Iterable, Iterator

from verify.claims.catalogue import paper_ids
from verify.claims.claim import Erratum
from verify.claims.evidence import Evidence
from verify.claims.obligations import step_of
from verify.reports import witnesses
from verify.reports.markdown import bullets, document, section, series, table
from verify.reports.report import PAPER, Report, counted, label, link, sentence, worded
from verify.reports.typesetting import Typesetter

_Slip = tuple[str, Erratum, Evidence]
_GROUNDS = {
    "proved": "Proved by machine.",
    "certified": "Proved by machine in part.",
    "tested": "Tested at random points only.",
    "assumed": "Argued on paper, from cited theorems; only finite instances are tested.",
}


def _slips(report: Report, names: Iterable[str]) -> Iterator[_Slip]:
    for name in names:
        verdict = report.verdicts[name]
        yield from ((name, *pair) for pair in zip(verdict.claim.errata, verdict.findings.errata, strict=True))


def _is_shown(slip: _Slip) -> bool:
    return bool(slip[1].check and slip[2].passed)


def _cells(slip: _Slip) -> list[str]:
    name, erratum, found = slip
    where, printed, corrected = (worded(name, words) for words in (erratum.where, erratum.printed, erratum.corrected))
    return [where, printed, corrected + " (its check did not confirm this)" * (not found.passed)]


def slips_table(report: Report, name: str) -> str:
    """The errata of a claim, or nothing if it has none."""
    shown_by = {True: "[a computation](errata.md#misprints-that-a-computation-shows)", False: "reading"}
    rows = [[*_cells(slip), shown_by[_is_shown(slip)]] for slip in _slips(report, [name])]
    return table(("Where", "Printed", "Corrected", "Shown by"), rows) if rows else ""


def _repair(report: Report, name: str) -> str:
    verdict = report.verdicts[name]
    words = sentence(worded(name, verdict.claim.text or verdict.claim.title))
    return f"**{link(name)}.** {words} *{_GROUNDS[verdict.status]}* {worded(name, verdict.claim.missing)}".rstrip()


def _failure(report: Report, name: str, setter: Typesetter) -> list[str]:
    """A claim's wording, and its counterexample if it has one."""
    claim, findings = report.verdicts[name].claim, report.verdicts[name].findings
    refuted = [
        (step_of(x), found.refutation) for x, found in zip(claim.parts, findings.parts, strict=True) if found.refutation
    ]
    if not refuted:
        return [report.quoted(name), "It is left without a proof. We know of no counterexample."]
    (first, refutation), *others = refuted
    return [
        report.quoted(name),
        f"We checked this: {sentence(worded(name, first.title))}",
        *setter.statement(first.statement),
        f"It **{witnesses.fails(name, refutation.counterexample)}**.",
        witnesses.values(claim, first.statement, refutation, setter, exhibits=True),
        *(f"Likewise, “{worded(name, x.title)}” {witnesses.fails(name, found.counterexample)}." for x, found in others),
        *(f"We take for granted: {sentence(worded(name, words))}" for words in claim.cites),
    ]


def _fault(report: Report, name: str, setter: Typesetter) -> list[str]:
    broken = report.broken(name)
    repairs = [repair for other in (name, *broken) if (repair := report.repair(other))]
    blocks = [*_failure(report, name, setter), f"The arguments for {report.links(broken)} rest on it." * bool(broken)]
    for other in broken:
        blocks += section(f"### The consequence for {link(other)}", _failure(report, other, setter))
    return blocks + section("### What can be said instead", [bullets(_repair(report, repair) for repair in repairs)])


def _misprint(report: Report, slip: _Slip, setter: Typesetter) -> list[str]:
    name, erratum, found = slip
    (where, *wordings), (printed, corrected) = _cells(slip), (form.statement for form in erratum.forms())
    assert found.refutation
    is_short = setter.is_short(printed) and setter.is_short(corrected)
    return [
        f"### {where}",
        table(("Printed", "Corrected"), [wordings]),
        "**As printed, the check fails.**" + " Its sides are too long to print." * (not is_short),
        *(setter.statement(printed) if is_short else ()),
        f"It {witnesses.fails(name, found.refutation.counterexample)}.",
        witnesses.values(report.verdicts[name].claim, printed, found.refutation, setter, exhibits=False),
        "**As corrected, the check passes** at all values of its variables.",
        *(setter.statement(corrected) if is_short else ()),
    ]


def _summary(report: Report, shown: int, read: int) -> str:
    """The page in a few lines."""
    lines = []
    for name in report.faults():
        false, left = (report.links(report.with_status(x, report.broken(name))) for x in ("refuted", "open"))
        words = [f"{link(name)} does not hold as stated.", f"The same goes for {false}." * bool(false)]
        words += [f"That leaves {left} open." * bool(left), "Nothing else falls with it." * (not false and not left)]
        lines.append(" ".join(filter(None, words)))
    repairs = report.links(filter(None, map(report.repair, report.verdicts)))
    proved = report.links(name for name in report.with_status("proved") if label(name)[-1].isdigit())
    lines += [f"We suggest {repairs}."] * bool(repairs)
    lines += [f"We confirm {proved}, by machine-checked proofs."] * bool(proved)
    slips = [counted(shown, "misprint") + " that a computation shows"] * bool(shown)
    slips += [counted(read, "small slip") + " found by reading"] * bool(read)
    return bullets(lines + [f"At the end we list {series(slips)}."] * bool(slips))


def errata(report: Report) -> str:
    """The false statements, the main one first; then the misprints that a computation shows; then the others."""
    setter, faults, slips = Typesetter(), report.faults(), list(_slips(report, report.verdicts))
    shown, read = [x for x in slips if _is_shown(x)], [x for x in slips if not _is_shown(x)]
    covered = set(report.verdicts) & set(paper_ids())
    subject = PAPER if covered == set(report.verdicts) else "the claims of [this report](README.md)"
    blocks = [
        "# Errata",
        f"These notes come from a machine check of {subject}. Each counterexample is exact, and two independent "
        "rigorous arithmetics confirm it. Every decimal digit shown is certain. We would be glad to learn of any "
        "place where we have misread the text.",
        "They cover only the statements in [this report](README.md)."
        * (subject == PAPER and covered != {*paper_ids()}),
        "No statement here is refuted, and none lists a slip." * (not faults and not slips),
        *section("## In brief", [_summary(report, len(shown), len(read))]),
    ]
    for name in faults:
        kind = "The main point" if name == faults[0] and report.broken(name) else "A statement that fails"
        blocks += section(f"## {kind}: {link(name)}", _fault(report, name, setter))
    misprints = [block for slip in shown for block in _misprint(report, slip, setter)]
    blocks += section("## Misprints that a computation shows", misprints)
    if read:
        blocks += ["## Slips that no computation shows", "These rest on our reading alone."]
        blocks.append(table(("Where", "Printed", "Suggested"), map(_cells, read)))
    return document([*blocks, *section("## Notation", setter.notation())])
