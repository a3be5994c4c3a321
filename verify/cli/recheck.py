"""`bethe-verify recheck`."""

from pathlib import Path

import click

from verify.cli.auditing import file_option
from verify.cli.kinds import Place


@click.command()
@click.argument("folder", metavar="[DIR]", default="reports", type=Place(exists=True, file_okay=False))
@file_option
def command(folder: Path, file: Path | None) -> int:
    """Replay the certificates of a report, with no search.

    DIR is reports/ by default. The exit status is 1 if a certificate is rejected.
    """
    from verify.auditing import catalogue
    from verify.claims.certificates import recheck

    outcomes = []
    for name, status, complaint in recheck(folder, catalogue(file), jobs=None):
        outcomes.append(not complaint)
        line = f"{name}: REJECTED: {complaint}" if complaint else f"{name}: {status}"
        click.echo("".join(c if c.isprintable() else " " for c in line))
    click.echo(f"{sum(outcomes)} accepted, {outcomes.count(False)} rejected")
    return int(not all(outcomes))
