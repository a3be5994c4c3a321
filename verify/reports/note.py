"""The report as one article: what fails, what can be said instead and the errata, with the other proofs appended."""

from collections.abc import Mapping, Sequence

from verify.kernel.terms import Definition
from verify.reports import errata, index
from verify.reports.document import HOME, Block, Page, Section, say, section
from verify.reports.formats.latex import APPENDIX
from verify.reports.pages import ClaimPage
from verify.reports.report import Report, label
from verify.reports.typesetting import Typesetter


def _method(report: Report) -> list[Block]:
    return [
        say(
            "The program bethe-verify wrote this note. Each formula under “As checked” is printed from the statement "
            "that its kernel judged, and each proof from the derivation that the kernel accepted. The wording of the "
            "statements, the comments and any argument in prose are the auditor's, and no machine has checked them."
        ),
        index.statuses(report),
        *index.reproduction(report),
    ]


def _argued(report: Report, first: Sequence[str]) -> list[str]:
    """The claims with an argument in prose, the auditor's own claims that they use, and what rests on them."""
    found: dict[str, None] = {}

    def has_argument(name: str) -> bool:
        return bool(report.verdicts[name].claim.argument)

    def add(name: str) -> None:
        if name not in found:
            found[name] = None
            for used in report.verdicts[name].uses if has_argument(name) else ():
                if label(used) == used or has_argument(used):
                    add(used)

    for name in (*first, *report.verdicts):
        if has_argument(name):
            add(name)
    resting = (name for name, verdict in report.verdicts.items() if any(map(has_argument, verdict.uses)))
    return list(dict.fromkeys([*found, *resting]))


def note(
    report: Report, claims: Mapping[str, ClaimPage], pictures: Mapping[str, list[Block]], galleries: Sequence[Page]
) -> Page:
    """`pictures` has the galleries that belong to each claim, and `galleries` those that stand alone."""
    false = list(dict.fromkeys(x for name in report.faults() for x in (name, *report.broken(name))))
    false += [name for name in report.with_status("refuted") if name not in false]
    repairs = [name for name in report.repairs() if name not in false]
    argued = [name for name in _argued(report, repairs) if name not in (*false, *repairs)]
    rest = [name for name in claims if name not in (*false, *repairs, *argued)]
    is_appended = bool(false or repairs or argued)  # else the proofs are all that the article has to say

    def sections(names: list[str], with_proof: bool) -> list[Block]:
        return [claims[name].section(pictures[name], with_proof) for name in names]

    setter = Typesetter(report.notation)
    slips = errata.slips(report, setter)
    for name, page in claims.items():
        setter.used |= (
            page.setter.used if name in false or not is_appended else {} if name in rest else page.used_before_proof
        )
    known: set[Definition] = set()
    notation = report.definitions(setter, is_linked=False, known=known)
    for page in claims.values():
        setter.used |= page.setter.used
    proofs = [block for name in (*repairs, *argued) for block in claims[name].proof_apart()]
    standing = section("The other statements" if is_appended else "The statements", sections(rest, True))
    appendix = [
        *section("Further notation", report.definitions(setter, is_linked=False, known=known)),
        *section("Machine-checked proofs of the statements above", proofs),
        *(standing if is_appended else ()),
    ]
    if appendix and isinstance(first := appendix[0], Section):
        appendix[0] = Section(first.title, first.blocks, APPENDIX)
    summary = [*index.failures(report), *index.survivors(report), index.verdicts(report, with_grounds=False)]
    blocks: list[Block] = [
        *index.opening(report),
        *([say(errata.COURTESY)] if false else []),
        Section("Summary", summary),
        *section("Setting and notation", [*index.setting(report), *notation]),
        *section("What does not hold as stated", sections(false, True)),
        *section("What can be said instead", sections(repairs, False)),
        *section("Further arguments", sections(argued, False)),
        *(() if is_appended else standing),
        *(Section(gallery.title, gallery.blocks) for gallery in galleries),
        *section("Errata", slips, "errata"),
        Section("Method", _method(report)),
        *appendix,
    ]
    if report.paper and report.is_about_paper:
        return Page(HOME, ["A note on “", report.words(None, report.paper.title), "”"], blocks)
    return Page(HOME, "Verification report", blocks)
