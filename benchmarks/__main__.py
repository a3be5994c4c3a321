"""`python -m benchmarks [TOPIC ...] [--quick]` prints a Markdown table, and fails if a target is missed."""

import random
import sys
from importlib import import_module
from pathlib import Path

import click

from benchmarks.harness import Row, duration
from benchmarks.provers import PEERS

TOPICS = ("audit", "soundness", "phases", "prove", "graphs", "coq", "problems")
_HEADINGS = ("Feature", "Case", "Time", "Peer", "Ratio", "Memory", "Target")


def _head(headings: tuple[str, ...]) -> str:
    return f"| {' | '.join(headings)} |\n{'|---' * len(headings)}|"


def _line(row: Row) -> str:
    cells = [
        row.feature,
        f"{row.case}: {row.note}" if row.note else row.case,
        duration(row.seconds),
        f"{row.peer} {duration(row.peer_seconds)}",
        row.ratio_text,
        f"{row.megabytes:.0f} MB" if row.megabytes else "",
        row.targets_text,
    ]
    return "| " + " | ".join(cell.strip() for cell in cells) + " |"


@click.command()
@click.argument("topics", nargs=-1, type=click.Choice(TOPICS))
@click.option("--quick", "is_quick", is_flag=True, help="Time every feature on two inputs, in about five minutes.")
@click.option("--seed", type=int, default=lambda: random.randrange(10**6), help="By default a fresh one.")
@click.option(
    "--folder", type=click.Path(exists=True, file_okay=False, path_type=Path), help="Of problems, as *.jsonl."
)
@click.option("--peer", "peers", multiple=True, type=click.Choice(PEERS), help="To run on the problems too.")
@click.option("--seconds", type=click.FloatRange(0, min_open=True), default=5.0, help="For each problem; by default 5.")
@click.option(
    "--earlier",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A checkout of commit 0b4e205, to run beside the audit.",
)
def main(
    topics: tuple[str, ...],
    is_quick: bool,
    seed: int,
    folder: Path | None,
    peers: tuple[str, ...],
    seconds: float,
    earlier: Path | None,
) -> None:
    """Time each feature beside its peer. The topic `problems` needs a folder."""
    if "problems" in topics and folder is None:
        raise click.UsageError("the topic problems needs --folder")
    topics = topics or tuple(topic for topic in TOPICS if folder or topic != "problems")
    rows: list[Row] = []
    click.echo(f"Seed {seed}.\n")
    if is_quick:
        quick = import_module("benchmarks.quick")
        click.echo(_head(quick.HEADINGS))
        for line in quick.lines(topics, seed, earlier):
            click.echo(line)
            rows += line.rows
    else:
        click.echo(_head(_HEADINGS))
        options = {"audit": (earlier,), "problems": (folder, peers, seconds), "coq": (folder, seconds)}
        for topic in topics:
            for row in import_module(f"benchmarks.{topic}").rows(seed, *options.get(topic, ())):
                click.echo(_line(row))
                rows.append(row)
    sys.exit(not all(row.meets_targets for row in rows))


if __name__ == "__main__":
    main()
