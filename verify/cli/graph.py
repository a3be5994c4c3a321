"""`bethe-verify graph`: the structure of a finite graph, and its exact free energy."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from verify.cli.kinds import WHOLE, Place
from verify.cli.model_options import LONG_HELP

if TYPE_CHECKING:
    from verify.graphs.density import DensityOfStates
    from verify.graphs.graph import FactorGraph

_Output = tuple[dict[str, Any], list[str]]  # for --json, and as lines of text


def _density(density: "DensityOfStates") -> _Output:
    return {"density_of_states": density.to_json()}, ["", repr(density)]


def _at_one_temperature(
    graph: "FactorGraph", h: str | None, beta: str | None, weights: str | None, field: str, digits: int | None
) -> _Output:
    """The free energy and the Bethe value, with the density of states and Z if the count was exact."""
    from verify.cli.progress import progress_bar
    from verify.factor_model.quantities import Formulas
    from verify.graphs.graph import QUICK_STEPS
    from verify.phases.solution import solve

    model = graph.factor_weights(h, beta, weights, field)
    with progress_bar("Counting") as progress:
        if digits is not None:  # however few digits are asked for, a quick exact count is worth printing
            graph.count_within(model, QUICK_STEPS, progress)
        free_energy = graph.free_energy(h, beta, digits, weights=weights, field=field, progress=progress)
    limit = solve(Formulas(graph.d, graph.k, h, weights=weights), beta, free_energy.digits, field=field).free_energy
    counts = graph.counts_so_far(model)

    result, lines = _density(graph.density_of_states(h)) if counts and h else ({}, [])
    result |= {"free_energy": free_energy.to_json(), "bethe": limit.bethe.to_json()}
    result["bethe_is_lower_bound"] = limit.value is not None
    label = "Bethe prediction " if limit.value is None else "Bethe lower bound"
    lines += ["", f"Free energy of this graph  {free_energy}", f"{label}          {limit.bethe}"]
    if counts and (z := model.rational_value(counts)) is not None:
        result["partition_function"] = str(z)
        lines.append(f"Partition function         {z}")
    return result, lines


@click.command("graph", context_settings=LONG_HELP)
@click.argument("source", metavar="FILE_OR_NAME")
@click.option("--transpose", is_flag=True, help="Exchange the variables and the factors.")
@click.option("--h", "h", metavar="H", help="The energies of a factor, such as 0,1,1,0, or unanimity or quadratic.")
@click.option("--k", "k", type=WHOLE, help="The degree of the factors. It is the graph's own by default.")
@click.option("--beta", metavar="B", help="The inverse temperature, such as 0.5 or log(2).")
@click.option("--weights", metavar="W", help="The weights of a factor, in place of --h and --beta, such as 1,1,0.")
@click.option("--field", metavar="B", help="The external field, such as -3/2 or log(2).")
@click.option("--digits", type=WHOLE, help="Significant digits. By default 30 if the exact count is quick, else 12.")
@click.option("--plot", type=Place(dir_okay=False), help="Draw to this .svg, .png or .pdf file.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def command(
    source: str,
    transpose: bool,
    h: str | None,
    k: int | None,
    beta: str | None,
    weights: str | None,
    field: str | None,
    digits: int | None,
    plot: Path | None,
    as_json: bool,
) -> None:
    """Describe a finite graph, and count its states exactly.

    FILE_OR_NAME is a file (alist, Matrix Market, 0/1 matrix, edge list, adjacency list, GraphML, graph6 or sparse6)
    or a name: fano, 'PG(2,5)', 'GQ(2,2)', 'W(3)', hexagon, petersen,
    heawood, 'cage(3,7)', 'random(3,6,60,girth=6,seed=1)'.
    """
    import json

    from verify import figures, limits
    from verify.cli.progress import progress_bar
    from verify.factor_model import sequences
    from verify.graphs.graph import FactorGraph
    from verify.phases.inputs import external_field, inverse_temperature

    if weights is not None and (h is not None or beta is not None):
        raise click.UsageError("--weights takes the place of --h and --beta")
    if h is None and (beta is not None or plot):
        raise click.UsageError(f"{'--plot' if plot else '--beta'} needs --h as well")
    if field is not None and beta is None and weights is None:
        raise click.UsageError("--field needs --h and --beta, or --weights")
    if plot:
        figures.file_format(plot)
    if digits is not None:
        limits.within("digits", digits, 1, limits.MAX_DIGITS)
    field = "0" if field is None else field
    exact_beta, exact_field = None if beta is None else inverse_temperature(beta), external_field(field)
    if h is not None and not h.strip().isalpha():
        k = len(sequences.sequence(h, k)) - 1
    if weights is not None:
        k = len(sequences.weights(weights, k)) - 1

    graph = FactorGraph(source, k=k, transpose=transpose)
    result: dict[str, Any] = {}
    lines: list[str] = []
    if h is not None and (beta is None or plot):
        with progress_bar("Counting") as progress:
            result, lines = _density(graph.density_of_states(h, progress))
    if beta is not None or weights is not None:
        result, lines = _at_one_temperature(graph, h, beta, weights, field, digits)
    result, lines = {"format": 1} | graph.to_json() | result, [repr(graph), *lines]
    click.echo(json.dumps(result, indent=2) if as_json else "\n".join(lines))
    if h is not None and plot:
        from verify.graphs.plots import graph_figure

        figures.save(graph_figure(graph, h, exact_beta, exact_field), plot)
