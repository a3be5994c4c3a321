"""The report's figures of real graphs. Each caption is computed from the values that are drawn."""

from typing import Any

import numpy as np
from flint import fmpq
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from verify.factor_model.quantities import Formulas
from verify.figures import new_figure, own_style
from verify.graphs.graph import ROUNDED_DIGITS, FactorGraph
from verify.graphs.plots import DIGITS, bethe_values, floats, free_energies, grid
from verify.phases.solution import fixed_points

_H = "unanimity"
_MOST_COUNTED = 20  # variables; in a field, a larger graph is quicker by a sum in floating point at each point


def _coloured(graphs: list[FactorGraph]) -> list[dict[str, Any]]:
    """The style of each graph's curve."""
    colours = colormaps["viridis"](np.linspace(0.85, 0, len(graphs)))
    labels = (f"girth {graph.girth}, {graph.variables} variables" for graph in graphs)
    return [{"color": colour, "label": label} for colour, label in zip(colours, labels, strict=True)]


def _continuous_transitions(left: Axes, right: Axes) -> str:
    """Φ_G − Φ on the cubic cages, read as Ising models and as graphs with k = 3. For k ≤ 4 the theorem stands."""
    families = [
        (left, [FactorGraph(f"cage(3,{girth})") for girth in (3, 4, 5, 6, 7, 8, 10)]),
        (right, [FactorGraph(f"cage(3,{girth})", k=3) for girth in (6, 8, 10)]),
    ]
    betas, sentences = grid(fmpq(2))[1:], []
    right.sharey(left)
    for axes, graphs in families:
        first, last = graphs[0], graphs[-1]
        bethe = bethe_values(first, _H, betas)
        gaps = [free_energies(graph, _H, betas) - bethe for graph in graphs]
        for gap, style in zip(gaps, _coloured(graphs), strict=True):
            axes.plot(floats(betas), gap, **style)
        axes.set(xlabel="β", ylabel="distance from the limit", title=f"d = {first.d}, k = {first.k}")
        axes.legend(fontsize="x-small", loc="upper left")
        sentences.append(
            f"for k = {first.k} its largest value drawn is {gaps[0].max():.3f} at girth {first.girth} "
            f"and {gaps[-1].max():.3f} at girth {last.girth}"
        )
    return (
        "the exact free energy density of the cubic cages, less the Bethe value, for h = (0, 1, …, 1, 0): "
        f"{'; '.join(sentences)}. Girth counts the edges between variables and factors."
    )


def _discontinuous_transition(left: Axes, right: Axes) -> str:
    """Graphs of growing girth beside the limit, for a model whose limit has a kink as the field grows."""
    h, beta = (0, 0, 0, -1), 2
    graphs = [FactorGraph.random(3, 3, 4), *(FactorGraph(f"cage(3,{girth})", k=3) for girth in (6, 8, 10))]
    fields = [step - fmpq(12, 5) for step in grid(fmpq(11, 10), 22)]
    limit = np.array([float(graphs[0].bethe(h, beta, DIGITS, field=field)) for field in fields])

    x, largest_gaps = floats(fields), []
    for graph, style in zip(graphs, _coloured(graphs), strict=True):
        digits = ROUNDED_DIGITS + 1 if graph.variables <= _MOST_COUNTED else ROUNDED_DIGITS
        values = np.array([float(graph.free_energy(h, beta, digits, field=field)) for field in fields])
        left.plot(x, values, **style)
        right.plot(x, values - limit, **style)
        largest_gaps.append(f"{(values - limit).max():.3f} at girth {graph.girth}")
    left.plot(x, limit, "k--", label="the limit")
    left.set(xlabel="field B", ylabel="free energy density", title=f"d = 3, h = (0, 0, 0, −1), β = {beta}")
    left.legend(fontsize="x-small", loc="upper left")
    right.set(xlabel="field B", ylabel="distance from the limit", title=left.get_title(), ylim=(0, None))
    return (
        "free energy densities of graphs of growing girth, from enclosures, across a discontinuous transition. "
        "The limit is the largest Bethe value over the zeros of F, and has a kink where two zeros exchange that role. "
        f"The largest distance drawn is {', '.join(largest_gaps)}."
    )


@own_style()
def growing_girth() -> tuple[str, Figure]:
    """The caption and the figure of free energies that approach their limit."""
    figure, panels = new_figure(9.6, 7.4, columns=2, rows=2)
    return f"Above: {_continuous_transitions(*panels[:2])} Below: {_discontinuous_transition(*panels[2:])}", figure


@own_style()
def discontinuous_model() -> tuple[str, Figure]:
    """Graphs with d = k = 6, beside the paper's Φ(β, 𝔤(β)), where 𝔤 = 0 until t = 0 turns unstable."""
    plane = FactorGraph("PG(2,5)")
    graphs = {"random": FactorGraph.random(plane.d, plane.k, 16), "PG(2,5)": plane}
    model, betas = Formulas(plane.d, plane.k, _H), [fmpq(2, 5) + beta for beta in grid(fmpq(4, 5), 48)]
    zeros = [fixed_points(model, beta, DIGITS) for beta in betas]
    bethe = np.array([max(float(point.bethe) for point in points) for points in zeros])
    ordered = np.array([points[0].stable is False for points in zeros])
    paper = np.array([float(points[-1 if past else 0].bethe) for points, past in zip(zeros, ordered, strict=True)])

    (figure, [axes]), x = new_figure(6.4, 3.6), floats(betas)
    values = [free_energies(graph, _H, betas) for graph in graphs.values()]
    for (name, graph), value in zip(graphs.items(), values, strict=True):
        axes.plot(x, value, label=f"{name}, {graph.variables} variables, girth {graph.girth}")
    axes.plot(x, bethe, "k", label="largest Bethe value")
    axes.plot(x[~ordered], paper[~ordered], "C3--", x[ordered], paper[ordered], "C3--")
    axes.lines[-1].set_label("the paper's Φ(β, g(β))")
    axes.set(xlabel="β", ylabel="free energy density", title=f"d = {plane.d}, k = {plane.k}, h = (0, 1, …, 1, 0)")
    axes.legend()
    worst = int(np.argmax(bethe - paper))
    caption = (
        f"Exact free energy densities for d = {plane.d}, k = {plane.k} and h = (0, 1, …, 1, 0). "
        f"At β = {x[worst]:.3f} the paper's value is {paper[worst]:.4f} and the largest Bethe value is "
        f"{bethe[worst]:.4f}; the projective plane PG(2,5) has {values[-1][worst]:.4f}."
    )
    return caption.replace(" -", " −"), figure
