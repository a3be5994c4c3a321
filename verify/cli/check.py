"""`bethe-verify check`."""

from pathlib import Path
from typing import Any

import click

from verify.cli.auditing import audit_options, run_audit, show
from verify.parallel import Workers, job_count


@click.command()
@audit_options
def command(file: Path | None, jobs: int | None, as_json: bool, **options: Any) -> int:
    """Judge the paper's claims, or those named, or those in a file.

    The exit status is 1 if a claim is refuted, else 3 if one is undecided, else 0.
    """
    from verify.auditing import catalogue

    with Workers(job_count(jobs) - 1) as workers:
        verdicts = run_audit(catalogue(file), workers=workers, **options)
    show(verdicts, as_json)
    statuses = {verdict.status for verdict in verdicts.values()}
    return 1 if "refuted" in statuses else 3 if "undecided" in statuses else 0
