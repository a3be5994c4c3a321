"""The report's front page: what fails, what survives, the table of verdicts and the graph of what uses what."""

from verify.claims.verdicts import STATUSES
from verify.reports import witnesses
from verify.reports.document import (
    HOME,
    Address,
    Block,
    Bullets,
    Code,
    Graph,
    Inline,
    Link,
    Page,
    Paragraph,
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
from verify.reports.report import SETTING, STANDING, Report, label

_SURVIVAL = {
    "proved": "Proved on the whole domain",
    "certified": "Certified on part of the domain",
    "tested": "Tested at random points",
    "assumed": "Resting on a cited theorem or an argument on paper",
}


def subject(report: Report) -> Inline:
    """What has been checked."""
    catalogue, covered = report.catalogue, len(report.covered)
    if report.is_about_paper:
        total = sum(map(catalogue.is_of_paper, catalogue))
        return [report.citation(), f", in part: {covered} of its {total} claims" if covered < total else ""]
    own = counted(len(report.verdicts) - covered, "claim")
    source = f" from {catalogue.file.resolve().name}" if catalogue.file else ""
    used = [f", with {counted(covered, 'claim')} from our audit of ", report.citation()] if covered else ""
    return [own, source, used]


def opening(report: Report) -> list[Block]:
    """The subject, the totals, and the paper's own story."""
    totals = series(f"{len(names)} {status}" for status in STATUSES if (names := report.with_status(status)))
    blocks: list[Block] = [say("A machine check of {}. Verdicts: {}.", subject(report), totals)]
    if report.paper and report.is_about_paper:
        statuses = {name: verdict.status for name, verdict in report.verdicts.items()}
        story = report.paper.story
        blocks += report.paragraphs(None, story if isinstance(story, str) else story(statuses))
    return blocks


def _fault(report: Report, name: str) -> Paragraph:
    broken, is_untitled = report.broken(name), report.verdicts[name].claim.title == name
    sentences: list[Inline] = [
        strong(phrase("{} does not hold as stated.", report.link(name))),
        phrase("{} {}.", "It" if is_untitled else ["The claim “", report.title(name), "”"], _grounds(report, name)),
    ]
    if false := report.with_status("refuted", broken):
        words = "rests on it, and has" if len(false) == 1 else "rest on it, and each has"
        sentences.append(phrase("{} {} a counterexample too.", report.links(false), words))
    if left := report.with_status("open", broken):
        verb = "is" if len(left) == 1 else "are"
        sentences.append(phrase("{} {} left open, with neither proof nor counterexample.", report.links(left), verb))
    if not broken:
        sentences.append("No other claim here falls with it.")
    return Paragraph(joined(" ", sentences))


def failures(report: Report) -> list[Block]:
    blocks: list[Block] = [_fault(report, name) for name in report.faults()] or [say("No claim here is refuted.")]
    if undecided := report.with_status("undecided"):
        blocks.append(say("The audit could not decide {}.", report.links(undecided)))
    return blocks


def survivors(report: Report) -> list[Block]:
    repairs = sorted(report.repairs(), key=lambda name: STANDING.index(report.verdicts[name].status))
    lines = [
        phrase("{}, {}: {}", report.link(name), Status(report.verdicts[name].status), sentence(report.title(name)))
        for name in repairs
    ]
    for status, words in _SURVIVAL.items():
        if names := set(report.with_status(status)) - set(repairs):
            lines.append(phrase("{}: {}.", words, report.links(names)))
    return [Bullets(lines)] if lines else []


def _grounds(report: Report, name: str) -> Inline:
    verdict = report.verdicts[name]
    if verdict.counterexample is not None:
        return witnesses.fails(verdict.counterexample, is_brief=True)
    if verdict.status == "open":
        return phrase("its proof uses {}", report.links(verdict.broken_by))
    if verdict.status == "assumed" and verdict.claim.cites:
        return ["cites: ", joined(" ", (sentence(report.words(name, words)) for words in verdict.claim.cites))]
    if verdict.status == "assumed":
        return phrase("rests on {}", report.links(verdict.uses))
    return verdict.reason if verdict.status == "undecided" else report.domain(name)


def verdicts(report: Report, with_grounds: bool = True) -> Table:
    columns = 4 if with_grounds else 3
    rows = [
        (report.link(name), report.title(name), Status(verdict.status), _grounds(report, name))[:columns]
        for name, verdict in report.verdicts.items()
    ]
    return Table(("Claim", "Statement", "Status", "Grounds")[:columns], rows)


def _graph(report: Report) -> list[Block]:
    arrows = [(a, b, a in verdict.broken_by) for b, verdict in report.verdicts.items() for a in verdict.uses]
    linked = {name for arrow in arrows for name in arrow[:2]}
    nodes = {name: (label(name), verdict.status) for name, verdict in report.verdicts.items() if name in linked}
    words = (
        "An arrow runs from a claim to one that uses it. A thick arrow carries a refutation. The arrows follow our own "
        "proof where there is one, and the original argument otherwise."
    )
    return [say(words), Graph(nodes, arrows)] if arrows else []


def statuses(report: Report) -> Table:
    rows = [(Status(status), words) for status, words in STATUSES.items() if report.with_status(status)]
    return Table(("Status", "Means"), rows)


def setting(report: Report) -> list[Block]:
    return report.paragraphs(None, report.paper.setting) if report.paper else []


def reproduction(report: Report) -> list[Block]:
    options = report.options
    return [
        report.how_to_reproduce(),
        say(
            "This report took the seed {} and {} for each statement. Where it proves a statement one size at a time, "
            "it goes up to {}. The command {} has the kernel replay its certificates.",
            str(options.seed),
            counted(options.samples, "sample"),
            str(options.max_k),
            Code(report.command("recheck", with_options=False)),
        ),
    ]


def index(report: Report, galleries: list[Page]) -> Page:
    further: list[Inline] = [
        ["the ", Link("errata", "errata")],
        *(phrase("“{}”", Link(x.title, x.name)) for x in galleries),
    ]
    blocks = [
        *opening(report),
        *section("What does not hold", failures(report)),
        *section("What survives", survivors(report)),
        say("See also {}.", series([*further, ["the verdicts ", Address("as JSON", "results.json")]])),
        *section("Setting", setting(report), SETTING),
        *section("Verdicts", [verdicts(report)]),
        *section("What uses what", _graph(report)),
        *section("Statuses", [statuses(report)]),
        *section("Reproduce", reproduction(report)),
    ]
    return Page(HOME, "Verification report", blocks)
