"""`bethe-verify atlas`."""

from pathlib import Path

import click

from verify.cli.kinds import WHOLE, Place


@click.command("atlas")
@click.option("--d", default="2..10", show_default=True, help="Degrees of the variable nodes, as 2..10 or 3,5,8.")
@click.option("--k", default="2..16", show_default=True, help="Degrees of the factor nodes.")
@click.option("--samples", type=WHOLE, default=10, show_default=True, help="Models for each (d, k).")
@click.option("--seed", type=WHOLE, default=0, show_default=True, help="Seed of the random models.")
@click.option("--jobs", type=WHOLE, help="Processes to use.  [default: all cores]")
@click.option("--scheduler", metavar="ADDRESS", help="Run on the Dask cluster with this scheduler.")
@click.option("--out", type=Place(file_okay=False), required=True, help="The folder to write.")
def command(d: str, k: str, samples: int, seed: int, jobs: int | None, scheduler: str | None, out: Path) -> int:
    """Classify many models into a table and a map. Run it again to resume."""
    from verify.cli.progress import progress_bar
    from verify.errors import Undecided
    from verify.phases.atlas import atlas

    with progress_bar("Classifying") as progress:
        result = atlas(d, k, out, samples=samples, seed=seed, jobs=jobs, scheduler=scheduler, progress=progress)
    click.echo(repr(result))
    if count := result.totals["undecided"]:
        raise Undecided(f"{count:,} of the models; the table's last column gives the reasons")
    return 0
