"""What `check` and `report` share: their options, the run with its progress bar, and the table of verdicts."""

import re
import sys
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import click

from verify.cli.kinds import WHOLE, Place
from verify.cli.progress import progress_bar

if TYPE_CHECKING:
    from verify.claims.catalogue import Catalogue
    from verify.claims.verdicts import Verdict

_COLOURS = {"refuted": "bold red", "proved": "green", "certified": "green", "open": "yellow", "undecided": "magenta"}

file_option = click.option("--file", type=Place(exists=True), help="A Python file or folder of your own claims.")


def audit_options(function: Callable[..., Any]) -> Callable[..., Any]:
    options = [
        click.argument("ids", nargs=-1, metavar="[ID ...]"),
        file_option,
        click.option("--seed", type=WHOLE, default=0, show_default=True, help="Seed of the random samples."),
        click.option(
            "--samples", type=WHOLE, default=1_000, show_default=True, help="Random points for each statement."
        ),
        click.option("--max-k", type=WHOLE, default=16, show_default=True, help="Largest k for fixed-k certificates."),
        click.option(
            "--arithmetic",
            type=click.Choice(["arb", "mpmath"], case_sensitive=False),
            default="arb",
            show_default=True,
            help="Decides the samples. The other one confirms the failures and the tightest cases.",
        ),
        click.option("--jobs", type=WHOLE, help="Number of processes.  [default: all cores]"),
        click.option("--json", "as_json", is_flag=True, help="Print JSON instead of a table."),
    ]
    for option in reversed(options):
        function = option(function)
    return function


def run_audit(catalogue: "Catalogue", ids: tuple[str, ...], **options: Any) -> dict[str, "Verdict"]:
    from verify.claims.audit import judge

    joined = re.sub(r"(?i)\b(lemma|theorem),(?=\d)", r"\1-", ",".join(ids))  # `Lemma 22`, typed as two words
    with progress_bar("Judging") as progress:
        return judge(catalogue, filter(None, joined.split(",")), progress=progress, **options)


def show(verdicts: Mapping[str, "Verdict"], as_json: bool) -> None:
    import json

    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    from verify.claims.audit import results

    if as_json:
        click.echo(json.dumps(results(verdicts.values()), indent=2, ensure_ascii=False))
        return
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for heading in ("Claim", "Status", "Grounds"):
        table.add_column(heading, no_wrap=heading != "Grounds", overflow="fold")
    for name, verdict in verdicts.items():
        table.add_row(name, Text(verdict.status, _COLOURS.get(verdict.status, "")), Text(verdict.grounds))
    console = Console(width=None if sys.stdout.isatty() else 160)
    with console.capture() as captured:
        console.print(table)
    click.echo("\n".join(line.rstrip() for line in captured.get().splitlines() if line.strip()))
