"""The errata, as one page that can be sent to the author."""

from collections.abc import Iterable, Iterator

from verify.claims.catalogue import paper_ids
from verify.claims.claim import Erratum
from verify.claims.evidence import Evidence
from verify.claims.obligations import step_of
from verify.reports import witnesses
from verify.reports.markdown import bullets, document, section, table
from verify.reports.report import PAPER, Report, link, sentence, worded
from verify.reports.typesetting import Typesetter

_Slip = tuple[str, Erratum, Evidence]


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
    return f"**{link(name)}**, with the status `{verdict.status}`. {words}"


def _failure(report: Report, name: str, setter: Typesetter) -> list[str]:
    """A claim's wording, and its counterexample if it has one."""
    verdict = report.verdicts[name]
    for part, found in zip(verdict.claim.parts, verdict.findings.parts, strict=True):
        if found.refutation:
            statement = step_of(part).statement
            return [
                report.quoted(name),
                f"What was checked: {sentence(worded(name, part.title))}",
                *setter.statement(statement),
                *witnesses.values(verdict.claim, statement, found.refutation, setter, exhibits=True),
                *(f"This rests on: {sentence(worded(name, x.removeprefix('rule: ')))}" for x in verdict.assumes),
            ]
    return [report.quoted(name), "It is left without a proof. We know of no counterexample."]


def _fault(report: Report, name: str, setter: Typesetter) -> list[str]:
    broken = report.broken(name)
    repairs = [repair for other in (name, *broken) if (repair := report.repair(other))]
    blocks = [
        *_failure(report, name, setter),
        f"The argument for {report.links(broken)} rests on it." * bool(broken),
        *section("### What can be said instead", [bullets(_repair(report, repair) for repair in repairs)]),
    ]
    for other in broken:
        blocks += section(f"### The consequence for {link(other)}", _failure(report, other, setter))
    return blocks


def _misprint(report: Report, slip: _Slip, setter: Typesetter) -> list[str]:
    name, erratum, found = slip
    (where, *wordings), (printed, corrected) = _cells(slip), erratum.forms()
    assert found.refutation
    return [
        f"### {where}",
        table(("Printed", "Corrected"), [wordings]),
        "**As printed, the check fails.**",
        *setter.statement(printed.statement),
        *witnesses.values(report.verdicts[name].claim, printed.statement, found.refutation, setter, exhibits=False),
        "**As corrected, the check passes** on the whole domain.",
        *setter.statement(corrected.statement),
    ]


def errata(report: Report) -> str:
    """The false statements, the main one first; then the misprints that a computation shows; then the others."""
    setter, faults, slips = Typesetter(), report.faults(), list(_slips(report, report.verdicts))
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
    ]
    for name in faults:
        kind = "The main fault" if name == faults[0] and report.broken(name) else "A statement that fails"
        blocks += section(f"## {kind}: {link(name)}", _fault(report, name, setter))
    shown = [block for slip in slips if _is_shown(slip) for block in _misprint(report, slip, setter)]
    read = [_cells(slip) for slip in slips if not _is_shown(slip)]
    blocks += section("## Misprints that a computation shows", shown)
    if read:
        blocks += ["## Slips that no computation shows", "These rest on our reading alone."]
        blocks.append(table(("Where", "Printed", "Suggested"), read))
    return document([*blocks, *section("## Notation", setter.notation())])
