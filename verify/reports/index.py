"""The report's front page: what fails, what survives, the table of verdicts and the graph of what uses what."""

from verify.claims.catalogue import paper_ids
from verify.claims.verdicts import STATUSES
from verify.reports import witnesses
from verify.reports.markdown import bullets, document, fenced, section, series, table, text
from verify.reports.report import PAPER, STANDING, Report, counted, label, link, sentence, worded

_COLOURS = {  # fill and border
    "refuted": ("#ffcecb", "#cf222e"),
    "proved": ("#aceebb", "#1a7f37"),
    "certified": ("#dafbe1", "#2da44e"),
    "tested": ("#b6e3ff", "#0969da"),
    "assumed": ("#eaeef2", "#6e7781"),
    "open": ("#fae17d", "#9a6700"),
    "undecided": ("#ecd8ff", "#8250df"),
}
_LONGEST_VALUE = 80  # characters; a longer one is left to the claim's page
_COMPACT = '%%{init: {"flowchart": {"nodeSpacing": 14, "rankSpacing": 22, "padding": 6, "minNodeWidth": 0}}}%%'
_SURVIVAL = {
    "proved": "Proved on the whole domain",
    "certified": "Certified on part of the domain",
    "tested": "Tested at random points",
    "assumed": "Resting on a cited theorem or an argument on paper",
}


def _opening(report: Report) -> list[str]:
    own = [name for name in report.verdicts if name not in paper_ids()]
    covered = len(report.verdicts) - len(own)
    if own:
        used = f", with {counted(covered, 'claim')} from our audit of {PAPER}" * bool(covered)
        subject = f"{counted(len(own), 'claim')}" + (f" from {text(report.file.name)}" if report.file else "") + used
    else:
        subject = PAPER + f", in part: {covered} of its {len(paper_ids())} claims" * (covered < len(paper_ids()))
    totals = series(f"{len(names)} {status}" for status in STATUSES if (names := report.with_status(status)))
    return ["# Verification report", f"A machine check of {subject}. Verdicts: {totals}."]


def _fault(report: Report, name: str) -> str:
    broken = report.broken(name)
    subject = "It" if report.verdicts[name].claim.title == name else f"The claim “{report.title(name)}”"
    words = [f"**{link(name)} does not hold as stated.** {subject} {_grounds(report, name)}."]
    for status, one, many in (
        ("refuted", "rests on it, and has a counterexample too", "rest on it, and each has a counterexample too"),
        (
            "open",
            "is left open, with neither proof nor counterexample",
            "are left open, with neither proof nor disproof",
        ),
    ):
        if names := report.with_status(status, broken):
            words.append(f"{report.links(names)} {one if len(names) == 1 else many}.")
    return " ".join(filter(None, [*words, "No other claim here falls with it." * (not broken)]))


def _wrong(report: Report) -> list[str]:
    faults = report.faults()
    blocks = [_fault(report, name) for name in faults]
    blocks[1:1] = [report.quoted(name) for name in faults[:1]]
    if undecided := report.with_status("undecided"):
        blocks.append(f"The audit could not decide {report.links(undecided)}.")
    return blocks if faults else ["No claim here is refuted.", *blocks]


def _survivors(report: Report) -> list[str]:
    repairs = [repair for name in report.verdicts if (repair := report.repair(name))]
    repairs.sort(key=lambda name: STANDING.index(report.verdicts[name].status))
    lines = [f"{link(name)}, `{report.verdicts[name].status}`: {sentence(report.title(name))}" for name in repairs]
    for status, words in _SURVIVAL.items():
        if names := set(report.with_status(status)) - set(repairs):
            lines.append(f"{words}: {report.links(names)}.")
    return [bullets(lines)]


def _grounds(report: Report, name: str) -> str:
    verdict = report.verdicts[name]
    if verdict.counterexample is not None:
        short = {x: v if len(str(v)) <= _LONGEST_VALUE else "…" for x, v in verdict.counterexample.items()}
        return witnesses.fails(name, short)
    if verdict.status == "open":
        return f"its proof uses {report.links(verdict.broken_by)}"
    if verdict.status == "assumed":
        cited = [worded(name, sentence(words)) for words in verdict.claim.cites]
        return f"cites: {' '.join(cited)}" if cited else f"rests on {report.links(verdict.uses)}"
    return worded(name, verdict.reason) if verdict.status == "undecided" else report.domain(name)


def _graph(report: Report) -> list[str]:
    """A label holds only an ID and a status, so no wording can reach Mermaid."""
    edges = [(used, name) for name, verdict in report.verdicts.items() for used in verdict.uses]
    nodes = {name: f"n{n}" for n, name in enumerate(report.verdicts)}
    status = {name: verdict.status for name, verdict in report.verdicts.items()}
    lines = [f'{node}["{label(name)}<br>{status[name]}"]:::{status[name]}' for name, node in nodes.items()]
    lines += [f"{nodes[a]} {'==>' if a in report.verdicts[b].broken_by else '-->'} {nodes[b]}" for a, b in edges]
    lines += [
        f"classDef {name} fill:{fill},stroke:{border},color:#1f2328"
        for name, (fill, border) in _COLOURS.items()
        if name in status.values()
    ]
    return [
        "An arrow runs from a claim to one that uses it. A thick arrow carries a refutation. The arrows follow our own "
        "proof where there is one, and the original argument otherwise.",
        fenced("mermaid", "\n  ".join([_COMPACT + "\nflowchart LR", *lines])),
    ]


def index(report: Report, has_models: bool) -> str:
    """The front page."""
    options = report.options
    rows = (
        (link(name), report.title(name), f"**{verdict.status}**", _grounds(report, name))
        for name, verdict in report.verdicts.items()
    )
    further = ["the [errata](errata.md)", *["the [phase diagrams](models.md) of single models"] * has_models]
    return document(
        [
            *_opening(report),
            *section("## What does not hold", _wrong(report)),
            *section("## What survives", _survivors(report)),
            f"See also {series([*further, 'the verdicts [as JSON](results.json)'])}.",
            *section("## Verdicts", [table(("Claim", "Statement", "Status", "Grounds"), rows)]),
            *section("## What uses what", _graph(report)),
            *section("## Statuses", [table(("Status", "Means"), ((f"**{s}**", text(m)) for s, m in STATUSES.items()))]),
            "## Reproduce",
            report.command("report", *report.ids),
            f"This report took the seed {options.seed}, {counted(options.samples, 'sample')} for each statement, and "
            f"fixed-k certificates up to k = {options.max_k}. `bethe-verify recheck` replays its certificates.",
        ]
    )
