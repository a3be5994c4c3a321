"""A picture of a counterexample. It is drawn from the midpoints of balls, and is no part of the proof."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import sympy
from flint import arb
from sympy import Expr

from verify.checker.counterexamples import Values, instance_at
from verify.checker.statements import Relation, Statement
from verify.factor_model.quantities import Formulas
from verify.factor_model.symbols import Energy, OfZeros, beta, t
from verify.figures import new_figure, own_style
from verify.numeric import exact
from verify.numeric.arithmetic import ARB
from verify.numeric.programs import Program
from verify.reports.markdown import one_line
from verify.reports.values import about_zeros, model_of, positive_zeros

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_POINTS, _BITS, _LARGEST, _LONGEST_LABEL = 161, 128, 1e100, 30
_MOST_ZOOMS = 5
_RED = "#cf222e"


def _curves(outputs: Sequence[Expr], x: Expr, grid: Sequence[float], values: Values) -> np.ndarray:
    """One row for each output, as x runs over the grid. What is undefined or huge is nan."""
    others = list(set().union(*(output.free_symbols for output in outputs)) - {x})
    run = Program(outputs, [x, *others]).bind(ARB, _BITS)
    with ARB.precision(_BITS):
        fixed = [exact.enclose(values[other.name]) for other in others]
        rows = np.array([[float(ball) for ball in run(arb(float(at)), *fixed)] for at in grid]).T
    return np.where(np.abs(rows) < _LARGEST, rows, np.nan)


def _zeros(axes: "Axes", node: OfZeros, values: Values) -> str:
    degree, h, at = model_of(node, values)
    zeros = [0.0, *map(float, positive_zeros(node, values))]
    grid = np.linspace(0, 1.12 * zeros[-1] or 1, _POINTS)
    axes.axhline(0, color="0.6", linewidth=0.8)
    axes.plot(grid, _curves([Formulas(degree, h=h).F], t, list(grid), {beta.name: at})[0])
    axes.plot(zeros, [0] * len(zeros), "o", color=_RED)
    axes.set(xlabel="t", ylabel="F(β, t)")
    return "F at the counterexample, with its zeros marked"


def _window(statement: Statement, x: Expr, values: Values) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A grid around the counterexample, both sides on it, and where they fail. It narrows until that can be seen."""
    at, conclusion = float(values[x.name]), statement.conclusion
    bounds = [r.gap for r in statement.hypotheses if isinstance(r, Relation) and r.kind[0] == ">" and r.gap.has(x)]
    for zoom in range(_MOST_ZOOMS):
        reach = max(abs(at), 0.5) * (2 if x == t else 1) / 5**zoom
        grid = np.linspace(at - reach, at + reach, _POINTS)
        rows = _curves([*conclusion.sides, *bounds], x, list(grid), values)
        inside = (rows[2:] >= 0).all(axis=0) | (np.arange(_POINTS) == _POINTS // 2)
        left, right = sides = np.where(inside, rows[:2], np.nan)
        fails = left > right if conclusion.op[0] == "<" else left < right
        if conclusion.kind[0] != ">" or fails.sum() > _POINTS // 20:
            break
    return grid, sides, fails


def _sides(axes: "Axes", statement: Statement, x: Expr, values: Values) -> str:
    grid, sides, fails = _window(statement, x, values)
    there = sides[:, _POINTS // 2]
    typical = np.nanmax([np.quantile(np.abs(np.nan_to_num(sides)), 0.9), *np.abs(there)])
    left, right = np.where(np.abs(sides) <= 4 * typical, sides, np.nan)  # a pole would flatten all else
    axes.plot(grid, left, label="left side")
    axes.plot(grid, right, "--", color="0.3", label="right side")
    if statement.conclusion.kind[0] == ">":
        axes.fill_between(grid, left, right, where=fails, color=_RED, alpha=0.15, linewidth=0, label="it fails")
    axes.plot([grid[_POINTS // 2]] * 2, there, "o", color=_RED, label="counterexample")
    label = "".join(c if c.isascii() else c if "Α" <= c <= "ω" else "?" for c in one_line(x.name))  # the font has these
    axes.set_xlabel("β" if x == beta else label[:_LONGEST_LABEL], parse_math=False)
    axes.legend(fontsize="small")
    return "The two sides as one variable moves within the hypotheses, with the others as in the counterexample"


@own_style()
def plot(statement: Statement, values: Values) -> "tuple[str, Figure] | None":
    """A caption and a figure: of F if the statement is about its zeros, and else of both sides along one variable."""
    instance = instance_at(statement, values)
    about = about_zeros(instance)
    left, right = (side.free_symbols for side in instance.conclusion.sides)
    movable = [
        x
        for x in instance.variables
        if x in left | right and not x.is_integer and abs(float(exact.enclose(values[x.name]))) < _LARGEST
    ]
    if about is None and not movable:
        return None
    figure = new_figure(6.4, 3.0)
    if about is not None:
        return _zeros(figure.subplots(), about, values), figure
    x: sympy.Symbol = min(movable, key=lambda x: (isinstance(x, Energy), x in left & right, x != t))
    return _sides(figure.subplots(), instance, x, values), figure
