"""Pictures of phase diagrams, sweeps and atlases. They are drawn in floating point, and are no part of any proof."""

from collections import Counter
from collections.abc import Mapping
from itertools import groupby
from typing import TYPE_CHECKING, Any

from flint import arb

from verify import limits
from verify.errors import InputError
from verify.figures import legend_below, new_figure, own_style
from verify.numeric import exact, notation
from verify.numeric.arithmetic import ARB
from verify.phases.checker.exact_model import ExactModel
from verify.phases.checker.zeros_quantities import quantities
from verify.phases.search.curve import trace
from verify.phases.search.zeros import isolate

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from verify.phases.diagram import PhaseDiagram
    from verify.phases.plane import PhasePlane
    from verify.phases.sweep import Sweep

BLUE, ORANGE, GREY = "#0b62a4", "#d55e00", "#777777"
_STYLES: dict[bool, dict[str, Any]] = {
    True: {"color": BLUE},
    False: {"color": ORANGE, "ls": "--"},
}
MAP_LEGEND = "holds for all tried"
_GRID = 60
_MOST_LABELS = 300  # cells of a map that have room for a count
_MOST_SHAPES = 5_000  # cells of a map that are drawn one by one; more become a bitmap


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
    for fold in diagram.folds:
        axes.plot(float(fold.beta), float(fold.t), "o", color="black", ms=4, label="fold")
    for point in diagram.coexistence:
        axes.plot([float(point.beta)] * 2, [*map(float, point.t)], ":", color="black", label="coexistence")
    top = largest[-1] or 1.0
    axes.set(ylabel="t", title="Zeros of F", ylim=(-0.04 * top, 1.08 * top))


@own_style()
def diagram_figure(diagram: "PhaseDiagram") -> "Figure":
    """The zeros against β; the free energy; and the free energy less the Bethe value of t = 0."""
    d, h, betas = diagram.d, diagram.h, _window(diagram)
    model, largest, free_energy, gain = ExactModel(d, h), [], [], []
    for beta in betas:
        ts = [notation.number(0), *(notation.number(z[0]) for z in isolate(d, h, notation.number(beta), 15)["zeros"])]
        with ARB.precision(128):
            bethe = [quantities(model, arb(beta), arb(t)).bethe.mid() for t in ts]
            gain.append(float(max(bethe) - bethe[0]))
        largest.append(float(ts[-1]))
        free_energy.append(float(max(bethe)))
    figure, (zeros, absolute, relative) = new_figure(11.4, 3.5, columns=3)
    _draw_zeros(zeros, diagram, betas, largest)
    absolute.plot(betas, free_energy, color=BLUE)
    absolute.set(title="Free energy")
    relative.plot(betas, gain, color=BLUE)
    relative.set(title="Free energy less Φ(β, 0)")
    for axes in (zeros, absolute, relative):
        if diagram.beta_c:
            axes.axvline(float(diagram.beta_c), color=GREY, lw=0.6, label="critical β")
        axes.set(xlabel="β", xlim=(betas[0], betas[-1]))
        axes.locator_params(nbins=4)
    legend_below(figure)
    return figure


@own_style()
def sweep_figure(sweep: "Sweep") -> "Figure":
    """The magnetisation of each fixed point by its kind, and the free energy, against the parameter that varies."""
    kinds = {"dominant": (BLUE, 3.0), "metastable": ("#7fb8e0", 2.0), "unstable or marginal": (ORANGE, 1.5)}
    xs = [float(exact.enclose(getattr(step, sweep.parameter))) for step in sweep]
    values = [float(step.solution.free_energy.bethe) for step in sweep]
    if not max(map(abs, xs + values)) < limits.MAX_DRAWN:
        raise InputError("the values are too large to draw")
    dots: dict[str, list[tuple[float, float]]] = {kind: [] for kind in kinds}
    for x, step in zip(xs, sweep, strict=True):
        signs = (1, -1) if sweep.is_symmetric and not exact.sign(step.field) else (1,)
        for point in step.solution.fixed_points:
            kind = (
                "unstable or marginal" if not point.stable else "metastable" if point.dominant is False else "dominant"
            )
            dots[kind] += [(x, sign * float(point.magnetisation)) for sign in signs]
        for state in step.solution.frozen_states:
            if state.dominant is not False:
                dots["dominant"].append((x, float(state.magnetisation)))
    figure, (left, right) = new_figure(9, 3.5, columns=2)
    right.sharex(left)
    for kind, (colour, size) in kinds.items():
        if dots[kind]:
            left.plot(*zip(*dots[kind], strict=True), "o", color=colour, ms=size, mew=0, label=kind)
    right.plot(xs, values, color=BLUE)
    is_predicted = any(step.solution.free_energy.reason for step in sweep)
    label = "β" if sweep.parameter == "beta" else "field B"
    left.set(xlabel=label, title="Magnetisation")
    right.set(xlabel=label, title="Bethe prediction of the free energy" if is_predicted else "Free energy")
    legend_below(figure, markerscale=2)
    return figure


def _draw_plane(axes: "Axes", plane: "PhasePlane") -> None:
    for lines, label, style in (
        (plane.spinodals, "spinodal", _STYLES[False] | {"lw": 1}),
        (plane.coexistence_lines, "coexistence", _STYLES[True]),
    ):
        for line in lines:
            axes.plot([point.beta for point in line], [point.field for point in line], label=label, **style)
    for point in plane.critical_points:
        label, face = (
            ("critical point, not dominant", "white") if point.dominant is False else ("critical point", "black")
        )
        axes.plot(float(point.beta), float(point.field), "o", color="black", mfc=face, ms=5, label=label)
    axes.set(xlabel="β", ylabel="field B")


@own_style()
def plane_figure(plane: "PhasePlane") -> "Figure":
    """The lines and critical points in the plane of β and field, with a close-up if the points lie close together."""
    lo, hi = map(float, plane.beta_range)
    betas, fields = ([float(getattr(point, name)) for point in plane.critical_points] for name in ("beta", "field"))
    spread = max(betas, default=0) - min(betas, default=0)
    has_close_up = 1e-9 * hi < spread < (hi - lo) / 5
    figure, (whole, *close_ups) = new_figure(10, 3.9, columns=2) if has_close_up else new_figure(6.4, 3.9)
    _draw_plane(whole, plane)
    whole.set(xlim=(lo, hi), title="Bethe prediction" if plane.caveat else "Phases")
    for axes in close_ups:
        _draw_plane(axes, plane)
        margin = 0.6 * (max(fields) - min(fields)) or spread
        axes.set(xlim=(min(betas) - spread / 3, max(betas) + spread / 2), title="Near the critical points")
        axes.set(ylim=(min(fields) - margin, max(fields) + margin))
    legend_below(figure)
    return figure


@own_style()
def map_figure(verdicts: Mapping[tuple[int, int], Counter[str]]) -> "Figure":
    """For each (d, k), how many of the models tried have each verdict on Theorem 3."""
    from matplotlib.colors import ListedColormap
    from matplotlib.patches import Patch

    kinds = {MAP_LEGEND: "#bcd9ee", "fails for some": "#f3b78c", "undecided for some": "#cccccc"}
    ds, ks = (sorted({pair[n] for pair in verdicts}) for n in (0, 1))
    cells = [[verdicts[d, k] for k in ks] for d in ds]
    figure, [axes] = new_figure(7.2, 4.1)
    colours = [[1 if cell["fails"] else 2 if cell["undecided"] else 0 for cell in row] for row in cells]
    edges = ([n - 0.5 for n in range(len(values) + 1)] for values in (ks, ds))
    palette, is_large = ListedColormap([*kinds.values()]), len(ds) * len(ks) > _MOST_SHAPES
    axes.pcolormesh(*edges, colours, cmap=palette, vmin=0, vmax=2, rasterized=is_large, edgecolors="face", lw=0.2)
    for y, row in enumerate(cells if len(verdicts) <= _MOST_LABELS else []):
        for x, cell in enumerate(row):
            if cell["fails"] and cell.total() > 1:
                axes.text(x, y, f"{cell['fails']}/{cell.total()}", ha="center", va="center", fontsize=7)
    for axis, values in ((axes.xaxis, ks), (axes.yaxis, ds)):
        step = 1 + len(values) // 20
        axis.set_ticks(range(0, len(values), step), [*map(str, values[::step])])
    axes.set(xlabel="k", ylabel="d", title="Theorem 3 (failures / models tried)" if axes.texts else "Theorem 3")
    legend_below(figure, {label: Patch(color=colour) for label, colour in kinds.items()})
    return figure
