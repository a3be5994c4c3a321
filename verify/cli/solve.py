"""`bethe-verify solve`."""

from pathlib import Path

import click

from verify.cli.kinds import WHOLE, Place
from verify.cli.model_options import LONG_HELP, model_options, show


@click.command("solve", context_settings=LONG_HELP)
@model_options
@click.option("--beta", help="The inverse temperature, as 0.1, 1/3 or log(27/11); or a range, as 0..2.")
@click.option("--weights", help="The weights of a factor in place of --h and --beta, as 1,1,0.")
@click.option("--field", default="0", show_default=True, help="The external field; or a range, as -1..1.")
@click.option("--steps", type=WHOLE, help="Values in a range, with both ends.  [default: 101]")
@click.option("--csv", "table", type=Place(dir_okay=False), help="Write a range's fixed points to this file.")
@click.option("--plot", type=Place(dir_okay=False), help="Draw a range, in a .svg, .png or .pdf file.")
def command(
    d: int,
    h: str | None,
    k: int | None,
    digits: int,
    as_json: bool,
    beta: str | None,
    weights: str | None,
    field: str,
    steps: int | None,
    table: Path | None,
    plot: Path | None,
) -> int:
    """Find all fixed points and the free energy, at one β and field or along a range of either."""
    if weights is None and (h is None or beta is None):
        raise click.UsageError(
            f"Missing option '{'--h' if h is None else '--beta'}': give --h and --beta, or --weights"
        )

    from verify.factor_model.quantities import Formulas
    from verify.phases.inputs import is_range
    from verify.phases.solution import solve

    model = Formulas(d, k, h, weights=weights)
    if not (is_range(beta) or is_range(field)):
        if steps is not None or table or plot:
            raise click.UsageError("--steps, --csv and --plot need a range, such as --beta 0..2 or --field -1..1")
        show(solve(model, beta, digits, field=field), as_json)
        return 0

    from verify import figures
    from verify.cli.progress import progress_bar
    from verify.phases.sweep import DEFAULT_STEPS, sweep

    if plot:
        figures.file_format(plot)
    with progress_bar("Solving") as progress:
        result = sweep(model, beta, field, DEFAULT_STEPS if steps is None else steps, digits, progress)
    if table:
        result.to_csv(table)
    if plot:
        figures.save(result.plot(), plot)
    if as_json or table or plot:
        show(result, as_json)
    else:
        click.echo(result.csv(), nl=False)
    return 0
