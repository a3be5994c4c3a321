"""`bethe-verify graph`: the structure of a finite graph, and its exact free energy."""

from pathlib import Path

import click

from verify.cli.kinds import WHOLE, Place
from verify.cli.model_options import LONG_HELP

_LONGEST_Z = 400  # characters of an exact Z that are still worth reading


@click.command("graph", context_settings=LONG_HELP)
@click.argument("source", metavar="FILE_OR_NAME")
@click.option("--transpose", is_flag=True, help="Exchange the variables and the factors.")
@click.option("--h", "h", metavar="H", help="The energies of a factor, such as 0,1,1,0, or unanimity or quadratic.")
@click.option("--k", "k", type=WHOLE, help="The degree of the factors. It is the graph's own by default.")
@click.option("--beta", metavar="B", help="The inverse temperature, such as 0.5 or log(2).")
@click.option("--digits", type=WHOLE, default=30, show_default=True, help="Significant digits of the free energies.")
@click.option("--plot", type=Place(dir_okay=False), help="Draw to this .svg, .png or .pdf file.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def command(
    source: str,
    transpose: bool,
    h: str | None,
    k: int | None,
    beta: str | None,
    digits: int,
    plot: Path | None,
    as_json: bool,
) -> None:
    """Describe a finite graph, and count its states exactly.

    FILE_OR_NAME is an alist, graph6 or sparse6 file, or a name: fano, 'PG(2,5)', 'GQ(2,2)', 'W(3)', hexagon,
    petersen, heawood, 'cage(3,7)', 'random(3,6,60,girth=6,seed=1)'.
    """
    import json

    from verify import figures, limits
    from verify.cli.progress import progress_bar
    from verify.factor_model import sequences
    from verify.graphs.graph import FactorGraph
    from verify.phases.inputs import inverse_temperature

    if h is None and (beta is not None or plot):
        raise click.UsageError(f"{'--plot' if plot else '--beta'} needs --h as well")
    if plot:
        figures.file_format(plot)
    limits.within("digits", digits, 1, limits.MAX_DIGITS)
    exact_beta = None if beta is None else inverse_temperature(beta)
    if h is not None and not h.strip().isalpha():
        k = len(sequences.sequence(h, k)) - 1

    graph = FactorGraph(source, k=k, transpose=transpose)
    result, lines = {"format": 1} | graph.to_json(), [repr(graph)]
    if h is not None:
        with progress_bar("Counting") as progress:
            density = graph.density_of_states(h, progress)
        result["density_of_states"] = density.to_json()
        lines += ["", repr(density)]
    if h is not None and exact_beta is not None:
        free_energy, bethe = graph.free_energy(h, exact_beta, digits), graph.bethe(h, exact_beta, digits)
        result |= {"free_energy": free_energy.to_json(), "bethe": bethe.to_json()}
        lines += ["", f"Free energy of this graph  {free_energy}", f"Bethe lower bound          {bethe}"]
        if (z := density.rational_value(exact_beta)) is not None:
            result["partition_function"] = str(z)
            lines += [f"Partition function         {z}"] * (len(str(z)) <= _LONGEST_Z)
    click.echo(json.dumps(result, indent=2) if as_json else "\n".join(lines))
    if h is not None and plot:
        from verify.graphs.plots import graph_figure

        figures.save(graph_figure(graph, h, exact_beta), plot)
