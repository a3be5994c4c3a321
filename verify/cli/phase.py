"""`bethe-verify phase`."""

from pathlib import Path

import click

from verify.cli.kinds import Place
from verify.cli.model_options import LONG_HELP, model_options, show


@click.command("phase", context_settings=LONG_HELP)
@model_options
@click.option("--plot", type=Place(dir_okay=False), help="Draw it, in a .svg, .png or .pdf file.")
def command(d: int, h: str, k: int | None, digits: int, as_json: bool, plot: Path | None) -> int:
    """Find a model's phase diagram for all β."""
    from verify import figures
    from verify.errors import Undecided
    from verify.factor_model.quantities import Formulas
    from verify.phases.diagram import phase_diagram

    if plot:
        figures.file_format(plot)
    diagram = phase_diagram(Formulas(d, k, h), digits)
    show(diagram, as_json)
    if plot:
        figures.save(diagram.plot(), plot)
    if diagram.reason:
        raise Undecided(diagram.reason)
    return 0
