"""Pictures of a phase diagram and of an atlas. They are drawn in floating point, and are no part of any proof."""

from collections import Counter
from collections.abc import Mapping
from itertools import groupby
from typing import TYPE_CHECKING, Any

from flint import arb

from verify import limits
from verify.errors import InputError
from verify.figures import new_figure
from verify.numeric import notation
from verify.numeric.arithmetic import ARB
from verify.phases.checker.zeros_quantities import quantities
from verify.phases.search.curve import trace
from verify.phases.search.zeros import isolate

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from verify.phases.diagram import PhaseDiagram

_BLUE, _ORANGE, _GREY = "#0b62a4", "#d55e00", "#777777"
_STYLES: dict[bool, dict[str, Any]] = {
    True: {"color": _BLUE},
    False: {"color": _ORANGE, "ls": "--"},
}
_GRID = 60
_MOST_LABELS = 300  # cells of a map that have room for a count


def _window(diagram: "PhaseDiagram") -> list[float]:
    """The values of β to draw: around the folds if there are any, and just beside each special value."""
    special = [float(beta) for beta in (diagram.beta_c, *(fold.beta for fold in diagram.folds)) if beta] or [1.0]
    if not 1 / limits.MAX_DRAWN < min(special) <= max(special) < limits.MAX_DRAWN:
        raise InputError("the transition is at too extreme a β to draw; rescale h")
    margin = max(0.6 * (max(special) - min(special)), 1e-7 * special[0]) if diagram.folds else special[0]
    lo, hi = max(0.0, min(special) - margin), max(special) + margin
    special += [float(point.beta) for point in diagram.coexistence]
    beside = [beta + side * margin * 1e-5 for beta in special for side in (-1, 1)]
    return sorted([lo + (hi - lo) * n / _GRID for n in range(_GRID + 1)] + beside)


def _draw_zeros(axes: "Axes", diagram: "PhaseDiagram", betas: list[float], largest: list[float]) -> None:
    beta_c = float(diagram.beta_c) if diagram.beta_c else betas[-1]
    axes.plot([betas[0], beta_c], [0, 0], label="stable", **_STYLES[True])
    axes.plot([beta_c, betas[-1]], [0, 0], label="unstable", **_STYLES[False])
    curve = []
    is_traced = diagram.beta_c and diagram.lemma_2 != "undecided"
    for arc in (stretch.arc for stretch in (trace(diagram.d, diagram.h) if is_traced else [])):
        centre, radius, slope = arc.patch.centre, arc.patch.radius, arc.polynomial.derivative()
        for t in (arc.lo + (arc.hi - arc.lo) * n / 16 for n in range(1, 17)):
            x = arb((t - centre) / radius)
            curve.append((float(arc.polynomial(x)), float(t), slope(x) > 0))
    end, last = curve[-1][1] if curve else 0.0, (beta_c, 0.0)
    curve += [(beta, t, True) for beta, t in zip(betas, largest, strict=True) if t > end]
    for stable, run in groupby(curve, key=lambda point: point[2]):
        points = [last, *(point[:2] for point in run)]
        axes.plot(*zip(*points, strict=True), **_STYLES[stable])
        last = points[-1]
    for n, fold in enumerate(diagram.folds):
        axes.plot(float(fold.beta), float(fold.t), "o", color="black", ms=4, label=None if n else "fold")
    for n, point in enumerate(diagram.coexistence):
        label = None if n else "coexistence"
        axes.plot([float(point.beta)] * 2, [*map(float, point.t)], ":", color="black", label=label)
    top = largest[-1] or 1.0
    axes.set(ylabel="$t$", title="Zeros of $F$", ylim=(-0.04 * top, 1.08 * top))


def diagram_figure(diagram: "PhaseDiagram") -> "Figure":
    """The zeros against β; the free energy's bounds; and those bounds less the Bethe value of t = 0."""
    d, h, betas = diagram.d, diagram.h, _window(diagram)
    largest, trivial, lower, upper = [], [], [], []
    for beta in betas:
        ts = [notation.number(0), *(notation.number(z[0]) for z in isolate(d, h, notation.number(beta), 15)["zeros"])]
        with ARB.precision(128):
            bethe = [float(quantities(d, h, arb(beta), arb(t)).bethe) for t in ts]
        largest.append(float(ts[-1]))
        trivial.append(bethe[0])
        lower.append(max(bethe))
        upper.append(bethe[-1] + sum(float(jump.term) for jump in diagram.jumps if float(jump.beta) < beta))
    figure = new_figure(10.5, 3.8)
    zeros, absolute, relative = figure.subplots(1, 3)
    _draw_zeros(zeros, diagram, betas, largest)
    for axes, base in ((absolute, [0.0] * len(betas)), (relative, trivial)):
        below, above = ([value - shift for value, shift in zip(row, base, strict=True)] for row in (lower, upper))
        axes.plot(betas, below, color=_BLUE, label="lower bound")
        if diagram.theorem_3 != "undecided":
            axes.plot(betas, above, "--", color=_ORANGE, label="upper bound")
            axes.fill_between(betas, below, above, color=_ORANGE, alpha=0.15, lw=0)
    absolute.set(title="Free energy")
    relative.set(title="Free energy less Φ(β, 0)")
    for axes in (zeros, absolute, relative):
        if diagram.beta_c:
            axes.axvline(float(diagram.beta_c), color=_GREY, lw=0.6, label="$β_c$" if axes is zeros else None)
        axes.set(xlabel="$β$", xlim=(betas[0], betas[-1]))
        axes.locator_params(nbins=4)
    style: dict[str, Any] = {"ncols": 5, "fontsize": "small", "frameon": False}
    figure.legend(handles=zeros.get_legend_handles_labels()[0], loc="outside lower left", **style)
    figure.legend(handles=absolute.get_legend_handles_labels()[0], loc="outside lower right", **style)
    return figure


def map_figure(verdicts: Mapping[tuple[int, int], Counter[str]]) -> "Figure":
    """For each (d, k), how many of the models tried have each verdict on Theorem 3."""
    from matplotlib.colors import ListedColormap
    from matplotlib.patches import Patch

    kinds = {"holds for all tried": "#bcd9ee", "fails for some": "#f3b78c", "undecided for some": "#cccccc"}
    ds, ks = (sorted({pair[n] for pair in verdicts}) for n in (0, 1))
    cells = [[verdicts[d, k] for k in ks] for d in ds]
    figure = new_figure(7.2, 4.4)
    axes = figure.subplots()
    colours = [[1 if cell["fails"] else 2 if cell["undecided"] else 0 for cell in row] for row in cells]
    axes.imshow(colours, cmap=ListedColormap([*kinds.values()]), vmin=0, vmax=2, origin="lower", aspect="auto")
    for y, row in enumerate(cells if len(verdicts) <= _MOST_LABELS else []):
        for x, cell in enumerate(row):
            if cell["fails"] and cell.total() > 1:
                axes.text(x, y, f"{cell['fails']}/{cell.total()}", ha="center", va="center", fontsize=7)
    for axis, values in ((axes.xaxis, ks), (axes.yaxis, ds)):
        step = 1 + len(values) // 20
        axis.set_ticks(range(0, len(values), step), [*map(str, values[::step])])
    axes.set(xlabel="$k$", ylabel="$d$", title="Theorem 3" + " (failures / models tried)" * bool(axes.texts))
    handles = [Patch(color=colour, label=label) for label, colour in kinds.items()]
    figure.legend(handles=handles, loc="outside lower center", ncols=3, frameon=False, fontsize="small")
    return figure
