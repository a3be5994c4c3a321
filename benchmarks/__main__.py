"""`python -m benchmarks [TOPIC ...] [--seed N]` prints a Markdown table, and fails if a target is missed."""

import random
import sys
from importlib import import_module
from pathlib import Path

import click

from benchmarks.harness import Row
from benchmarks.provers import PEERS

TOPICS = ("audit", "soundness", "phases", "prove", "graphs", "coq", "problems")


def _duration(seconds: float | None) -> str:
    return "" if seconds is None else f"{seconds:.3g} s" if seconds >= 0.1 else f"{seconds * 1e3:.3g} ms"


def _line(row: Row) -> str:
    targets = [
        f"≥ {row.least_ratio:g}×" if row.least_ratio else "",
        f"≤ {_duration(row.most_seconds)}" if row.most_seconds else "",
        f"≤ {row.most_megabytes:.0f} MB" if row.most_megabytes else "",
    ]
    cells = [
        row.feature,
        row.case + f": {row.note}" * bool(row.note),
        _duration(row.seconds),
        f"{row.peer} {_duration(row.peer_seconds)}",
        f"{row.ratio:,.{1 if row.ratio < 100 else 0}f}×" if row.ratio else "",
        f"{row.megabytes:.0f} MB" if row.megabytes else "",
        ", ".join(filter(None, targets)) + " **missed**" * (not row.meets_targets),
    ]
    return "| " + " | ".join(cell.strip() for cell in cells) + " |"


@click.command()
@click.argument("topics", nargs=-1, type=click.Choice(TOPICS))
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
    seed: int,
    folder: Path | None,
    peers: tuple[str, ...],
    seconds: float,
    earlier: Path | None,
) -> None:
    """Time each feature beside its peer. The topic `problems` needs a folder."""
    if "problems" in topics and folder is None:
        raise click.UsageError("the topic problems needs --folder")
    click.echo(f"Seed {seed}.\n\n| Feature | Case | Time | Peer | Ratio | Memory | Target |\n" + "|---" * 7 + "|")
    missed = 0
    for topic in topics or [topic for topic in TOPICS if folder or topic != "problems"]:
        options = {"audit": (earlier,), "problems": (folder, peers, seconds), "coq": (folder, seconds)}.get(topic, ())
        for row in import_module(f"benchmarks.{topic}").rows(seed, *options):
            click.echo(_line(row))
            missed += not row.meets_targets
    sys.exit(bool(missed))


if __name__ == "__main__":
    main()
