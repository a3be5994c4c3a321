"""The report's figures of real graphs. Each caption is computed from the values that are drawn."""

import numpy as np
from flint import fmpq
from matplotlib import colormaps
from matplotlib.figure import Figure, SubFigure

from verify.factor_model.quantities import Formulas
from verify.figures import new_figure, own_style
from verify.graphs.graph import FactorGraph
from verify.graphs.plots import DIGITS, bethe_values, floats, free_energies, grid
from verify.phases.solution import fixed_points

_H = "unanimity"


def _continuous_transitions(figure: SubFigure) -> str:
    """Φ_G − Φ on the cubic cages, read as Ising models and as graphs with k = 3. For k ≤ 4 the theorem stands."""
    families = [
        ([FactorGraph(f"cage(3,{girth})") for girth in (3, 4, 5, 6, 7, 8, 10)], fmpq(2)),
        ([FactorGraph(f"cage(3,{girth})", k=3) for girth in (6, 8, 10)], fmpq(2)),
    ]
    sentences = []
    for axes, (graphs, end) in zip(figure.subplots(1, 2, sharey=True), families, strict=True):
        betas, first, last = grid(end)[1:], graphs[0], graphs[-1]
        bethe = bethe_values(first, _H, betas)
        gaps = [free_energies(graph, _H, betas) - bethe for graph in graphs]
        colours = colormaps["viridis"](np.linspace(0.85, 0, len(graphs)))
        for graph, gap, colour in zip(graphs, gaps, colours, strict=True):
            axes.plot(floats(betas), gap, color=colour, label=f"girth {graph.girth}, {graph.variables} variables")
        axes.set(xlabel="β", ylabel=r"$\Phi_G - \Phi$", title=f"d = {first.d}, k = {first.k}")
        axes.label_outer()
        axes.legend(fontsize="x-small", loc="upper left")
        sentences.append(
            f"for k = {first.k} its largest value drawn is {gaps[0].max():.3f} at girth {first.girth} "
            f"and {gaps[-1].max():.3f} at girth {last.girth}"
        )
    return (
        "the exact free energy density of the cubic cages, less the Bethe value, for h = (0, 1, …, 1, 0): "
        f"{'; '.join(sentences)}. Girth counts the edges between variables and factors."
    )


def _discontinuous_transition(figure: SubFigure) -> str:
    """Graphs of growing girth beside the limit, for a model whose limit has a kink as the field grows."""
    h, beta = (0, 0, 0, -1), 2
    graphs = [FactorGraph.random(3, 3, 4), *(FactorGraph(f"cage(3,{girth})", k=3) for girth in (6, 8, 10))]
    fields = [step - fmpq(12, 5) for step in grid(fmpq(11, 10), 22)]
    limit = np.array([float(graphs[0].bethe(h, beta, DIGITS, field=field)) for field in fields])

    (left, right), x, largest_gaps = figure.subplots(1, 2), floats(fields), []
    for graph, colour in zip(graphs, colormaps["viridis"](np.linspace(0.85, 0, len(graphs))), strict=True):
        values = np.array([float(graph.free_energy(h, beta, DIGITS, field=field)) for field in fields])
        left.plot(x, values, color=colour, label=f"girth {graph.girth}, {graph.variables} variables")
        right.plot(x, values - limit, color=colour)
        largest_gaps.append(f"{(values - limit).max():.3f} at girth {graph.girth}")
    left.plot(x, limit, "k--", label="the limit")
    left.set(xlabel="field B", ylabel="free energy density", title=f"d = 3, h = (0, 0, 0, −1), β = {beta}")
    left.legend(fontsize="x-small")
    right.set(xlabel="field B", ylabel=r"$\Phi_G$ − limit", title="distance from the limit", ylim=(0, None))
    return (
        "free energy densities of graphs of growing girth, from enclosures, across a discontinuous transition. "
        "The limit is the largest Bethe value over the zeros of F, and has a kink where two zeros exchange that role. "
        f"The largest distance drawn is {', '.join(largest_gaps)}."
    )


def _growing_girth() -> tuple[str, Figure]:
    figure = new_figure(9, 7.4)
    rows = figure.add_gridspec(2, 1)
    above, below = figure.add_subfigure(rows[0]), figure.add_subfigure(rows[1])
    return f"Above: {_continuous_transitions(above)} Below: {_discontinuous_transition(below)}", figure


def _discontinuous_model() -> tuple[str, Figure]:
    """Graphs with d = k = 6, beside the paper's Φ(β, 𝔤(β)), where 𝔤 = 0 until t = 0 turns unstable."""
    plane = FactorGraph("PG(2,5)")
    graphs = {"random": FactorGraph.random(plane.d, plane.k, 16), "PG(2,5)": plane}
    model, betas = Formulas(plane.d, plane.k, _H), [fmpq(2, 5) + beta for beta in grid(fmpq(4, 5), 48)]
    zeros = [fixed_points(model, beta, DIGITS) for beta in betas]
    bethe = np.array([max(float(point.bethe) for point in points) for points in zeros])
    ordered = np.array([points[0].stable is False for points in zeros])
    paper = np.array([float(points[-1 if past else 0].bethe) for points, past in zip(zeros, ordered, strict=True)])

    figure, x = new_figure(), floats(betas)
    axes = figure.subplots()
    values = [free_energies(graph, _H, betas) for graph in graphs.values()]
    for (name, graph), value in zip(graphs.items(), values, strict=True):
        axes.plot(x, value, label=f"{name}, {graph.variables} variables, girth {graph.girth}")
    axes.plot(x, bethe, "k", label="largest Bethe value")
    axes.plot(x[~ordered], paper[~ordered], "C3--", x[ordered], paper[ordered], "C3--")
    axes.lines[-1].set_label(r"the paper's $\Phi(\beta, \mathfrak{g}(\beta))$")
    axes.set(xlabel="β", ylabel="free energy density", title=f"d = {plane.d}, k = {plane.k}, h = (0, 1, …, 1, 0)")
    axes.legend(fontsize="small")
    worst = int(np.argmax(bethe - paper))
    caption = (
        f"Exact free energy densities for d = {plane.d}, k = {plane.k} and h = (0, 1, …, 1, 0). "
        f"At β = {x[worst]:.3f} the paper's value is {paper[worst]:.4f} and the largest Bethe value is "
        f"{bethe[worst]:.4f}; the projective plane PG(2,5) has {values[-1][worst]:.4f}."
    )
    return caption.replace(" -", " −"), figure


@own_style()
def figures() -> dict[str, tuple[str, Figure]]:
    """The caption and the figure for each claim that has one, by the claim's ID.

    >>> list(figures())
    ['theorem-1', 'theorem-3']
    """
    return {"theorem-1": _growing_girth(), "theorem-3": _discontinuous_model()}
