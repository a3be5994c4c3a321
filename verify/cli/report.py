"""`bethe-verify report`."""

from pathlib import Path
from typing import Any

import click

from verify.cli.auditing import audit_options, run_audit, show
from verify.cli.kinds import Place


@click.command()
@click.option(
    "--out",
    metavar="DIR",
    type=Place(file_okay=False),
    default="reports",
    show_default=True,
    help="The folder to write.",
)
@audit_options
def command(out: Path, ids: tuple[str, ...], file: Path | None, jobs: int | None, as_json: bool, **options: Any) -> int:
    """Judge claims as `check` does, and write their pages and certificates.

    The claims that they use are reported too. Only files that an earlier report wrote are replaced or deleted, and a
    report on the whole paper is never replaced by a partial one. The exit status is 3 if a claim is undecided and
    none is refuted, else 0.
    """
    from verify.claims.evidence import Options
    from verify.parallel import job_count
    from verify.reports.contents import contents
    from verify.reports.folder import Folder
    from verify.reports.report import Report

    folder = Folder(out, is_whole=not ids and file is None)
    verdicts = run_audit(ids, file=file, jobs=jobs, with_uses=True, **options)
    folder.write(contents(Report(verdicts, Options(**options), file, ids), job_count(jobs)))
    show(verdicts, as_json)
    click.echo(f"The report is in {out / 'README.md'}", err=True)
    statuses = {verdict.status for verdict in verdicts.values()}
    return 3 if "undecided" in statuses and "refuted" not in statuses else 0
