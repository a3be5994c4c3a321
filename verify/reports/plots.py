"""A picture of a counterexample. It is drawn from the midpoints of balls, and is no part of the proof."""

import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

import numpy as np
from flint import arb

from verify.claims.paper import Picture
from verify.figures import new_figure, own_style
from verify.kernel.terms import RELATIONS, Term
from verify.language.text import text
from verify.numeric.arithmetic import ARB
from verify.numeric.circuits import Circuit, parts_of
from verify.numeric.programs import CircuitProgram
from verify.provers.counterexamples.points import approximation, ball, family_and_indices, in_order
from verify.reports.values import AtPoint

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Window = tuple[np.ndarray, np.ndarray, np.ndarray]
_POINTS, _BITS, _LARGEST, _MOST_ZOOMS = 161, 128, 10**100, 5
_RED = "#cf222e"
_CAPTION = "The two sides as one variable moves within the hypotheses, with the others as in the counterexample."


def _inputs(circuit: Circuit) -> frozenset[Term]:
    return getattr(circuit, "inputs", frozenset())


def _curves(outputs: Sequence[Circuit], x: Term, grid: np.ndarray, point: AtPoint) -> np.ndarray:
    """A row for each output, as x runs over the grid. What is undefined or huge is nan; a formula is 0 if it fails."""
    others = sorted(frozenset().union(*map(_inputs, outputs)) - {x}, key=in_order)
    run = CircuitProgram(outputs, [x, *others]).bind(ARB, _BITS)
    with ARB.precision(_BITS):
        fixed = [ball(point.values[other], _BITS) for other in others]
        columns = [run(arb(float(at)), *fixed) for at in grid]
    rows = np.array([[1.0 if value is None else float(value) for value in column] for column in columns]).T
    return np.where(np.abs(rows) < float(_LARGEST), rows, np.nan)


def _window(sides: Sequence[Circuit], op: str, x: Term, point: AtPoint) -> Window:
    """A grid around the counterexample, both sides on it, and where they fail. It narrows until that can be seen."""
    at = float(approximation(point.values[x]))
    hypotheses = parts_of("and", point.instance.hypotheses)
    bounds = [part for part in hypotheses if x in part.inputs and part.inputs <= point.values.keys()]
    for zoom in range(_MOST_ZOOMS):
        reach = 2 * max(abs(at), 0.5) / 5**zoom
        grid = np.linspace(at - reach, at + reach, _POINTS)
        rows = _curves([*sides, *bounds], x, grid, point)
        inside = (rows[2:] > 0).all(axis=0) | (np.arange(_POINTS) == _POINTS // 2)
        left, right = values = np.where(inside, rows[:2], np.nan)
        fails = left > right if op[0] == "<" else left < right
        if op == "==" or fails.sum() > _POINTS // 20:
            break
    return grid, values, fails


def _label(x: Term) -> str:
    """The variable's name in plain text, which is far quicker to set than mathematics."""
    if not (name := text(x)).isascii():  # the font may lack a letter
        return "the variable"
    with suppress(KeyError):
        return unicodedata.lookup(f"GREEK SMALL LETTER {name}") if name.islower() else name
    return name


def _draw(axes: "Axes", window: Window, op: str, x: Term) -> None:
    grid, values, fails = window
    there = values[:, _POINTS // 2]
    typical = np.nanmax([np.quantile(np.abs(np.nan_to_num(values)), 0.9), *np.abs(there)])
    left, right = np.where(np.abs(values) <= 4 * typical, values, np.nan)  # a pole would flatten all else
    axes.plot(grid, left, label="left side")
    axes.plot(grid, right, "--", color="0.3", label="right side")
    if op != "==":
        axes.fill_between(grid, left, right, where=fails, color=_RED, alpha=0.15, linewidth=0, label="it fails")
    axes.plot([grid[_POINTS // 2]] * 2, there, "o", color=_RED, label="counterexample")
    axes.set_xlabel(_label(x), parse_math=False)
    axes.legend()


@own_style()
def plot(point: AtPoint) -> Picture | None:
    """Both sides along one variable, if there is a real one that can move. A model's parameters are the last choice."""
    conclusion, theory = point.instance.proposition.conclusion, point.instance.theory
    if conclusion.op not in RELATIONS:
        return None
    sides = [point.instance.unroll(side) for side in conclusion.args]
    left, right = map(_inputs, sides)
    if not left | right <= point.values.keys():
        return None
    movable = [x for x in left | right if not x.is_integer and abs(approximation(point.values[x])) < _LARGEST]
    if not movable:
        return None

    def preference(x: Term) -> tuple[object, ...]:
        return family_and_indices(x)[0] in theory.parameters, x.op == "apply", x in left & right, in_order(x)

    x = min(movable, key=preference)
    window = _window(sides, conclusion.op, x, point)
    if np.isfinite(window[1]).all(axis=0).sum() < _POINTS // 20:  # the hypotheses hold the variable in place
        return None
    figure, [axes] = new_figure(6.4, 3.1)
    _draw(axes, window, conclusion.op, x)
    return Picture(_CAPTION, figure)
