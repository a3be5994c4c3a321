"""`bethe-verify phase`."""

from pathlib import Path

import click

from verify.cli.kinds import Place
from verify.cli.model_options import LONG_HELP, model_options, show


@click.command("phase", context_settings=LONG_HELP)
@model_options
@click.option("--plane", is_flag=True, help="Work in the plane of β and field, as for any h not symmetric and concave.")
@click.option("--beta", metavar="LO..HI", help="The range of β in that plane.  [default: from 0, past the onset]")
@click.option("--plot", type=Place(dir_okay=False), help="Draw it, in a .svg, .png or .pdf file.")
def command(
    d: int, h: str | None, k: int | None, digits: int, as_json: bool, plane: bool, beta: str | None, plot: Path | None
) -> int:
    """Find a model's phase diagram, for all β or in the plane of β and field."""
    if h is None:
        raise click.UsageError("Missing option '--h'.")

    from verify import figures
    from verify.errors import Undecided
    from verify.factor_model.quantities import Formulas
    from verify.phases.diagram import has_diagram, phase_diagram
    from verify.phases.plane import phase_plane

    if plot:
        figures.file_format(plot)
    model = Formulas(d, k, h)
    is_planar = plane or not has_diagram(model)
    if beta is not None and not is_planar:
        raise click.UsageError("--beta needs --plane; without it, the diagram covers all β")
    result = phase_plane(model, beta, digits) if is_planar else phase_diagram(model, digits)
    show(result, as_json)
    if plot:
        figures.save(result.plot(), plot)
    if result.reason:
        raise Undecided(result.reason)
    return 0
