"""`bethe-verify report`."""

from pathlib import Path
from typing import Any

import click

from verify.cli.auditing import audit_options, run_audit, show
from verify.cli.kinds import Place
from verify.parallel import Workers, job_count

_FRONT_PAGES = {"markdown": "README.md", "html": "index.html", "latex": "report.tex"}


@click.command()
@click.option(
    "--out",
    metavar="DIR",
    type=Place(file_okay=False),
    default="reports",
    show_default=True,
    help="The folder to write.",
)
@click.option(
    "--format",
    "kind",
    type=click.Choice(list(_FRONT_PAGES), case_sensitive=False),
    default="markdown",
    show_default=True,
    help="Pages for GitHub, a site that works offline, or an article for pdflatex.",
)
@audit_options
def command(
    out: Path, kind: str, ids: tuple[str, ...], file: Path | None, jobs: int | None, as_json: bool, **options: Any
) -> int:
    """Judge claims as `check` does, and write their pages and certificates.

    The claims that they use are reported too. Only files that an earlier report wrote, and that nobody has edited,
    are replaced or deleted. A report on the whole paper is never replaced by a partial one. The exit status is 3 if a
    claim is undecided and none is refuted, else 0.
    """
    from verify.reports.folder import Folder

    folder = Folder(out, is_whole=not ids and file is None)
    with folder.claimed([_FRONT_PAGES[kind], "results.json"]), Workers(job_count(jobs) - 1) as workers:
        from verify.auditing import catalogue
        from verify.claims.evidence import Options
        from verify.reports.contents import contents
        from verify.reports.report import Report

        claims = catalogue(file)
        verdicts = run_audit(claims, ids, workers=workers, with_uses=True, **options)
        archive = folder.write(contents(Report(claims, verdicts, Options(**options), ids, kind), workers))
    show(verdicts, as_json)
    if archive:
        click.echo(f"The old manifest cannot show whether you edited a page, so {archive} keeps them all", err=True)
    click.echo(f"The report is in {out / _FRONT_PAGES[kind]}", err=True)
    statuses = {verdict.status for verdict in verdicts.values()}
    return 3 if "undecided" in statuses and "refuted" not in statuses else 0
