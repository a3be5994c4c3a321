"""The picture of one graph: its density of states, and its free energy beside the Bethe value."""

import math
from collections.abc import Sequence

import numpy as np
from flint import fmpq
from matplotlib.figure import Figure

from verify import figures, limits
from verify.errors import InputError
from verify.factor_model import sequences
from verify.graphs.graph import ROUNDED_DIGITS, Energies, FactorGraph
from verify.numeric import exact
from verify.numeric.arithmetic import FLOATS
from verify.numeric.exact import Exact
from verify.phases.inputs import external_field

DIGITS = 12
_POINTS = 40


def grid(end: fmpq, points: int = _POINTS) -> list[fmpq]:
    """Evenly spaced values of β from 0 to `end`."""
    return [end * i / points for i in range(points + 1)]


def floats(values: Sequence[fmpq]) -> np.ndarray:
    """Rational numbers, for drawing."""
    return np.array([FLOATS.rational(value) for value in values])


def free_energies(graph: FactorGraph, h: Energies, betas: Sequence[fmpq], field: object = 0) -> np.ndarray:
    """Φ_G at each β."""
    if exact.sign(external_field(field)):
        digits = ROUNDED_DIGITS + 1  # so that one exact count serves every β
        return np.array([float(graph.free_energy(h, beta, digits, field=field)) for beta in betas])
    density = graph.density_of_states(h)
    exponents = [*map(math.log, density.values())] - np.outer(floats(betas), [*map(float, density)])
    return np.logaddexp.reduce(exponents, axis=1) / graph.variables


def bethe_values(graph: FactorGraph, h: Energies, betas: Sequence[fmpq], field: object = 0) -> np.ndarray:
    """The largest Bethe value at each β."""
    return np.array([float(graph.bethe(h, beta, DIGITS, field=field)) for beta in betas])


@figures.own_style()
def graph_figure(graph: FactorGraph, h: Energies, beta: Exact | None = None, field: object = 0) -> Figure:
    """The density of states, and Φ_G with the Bethe value from β = 0 to well inside the ordered phase.

    >>> len(graph_figure(FactorGraph("fano"), "unanimity").axes)
    2
    """
    entries, density = graph.sequence(h), graph.density_of_states(h)
    # Around this β the ordered states, with no entropy, overtake the typical ones, with log 2 a variable.
    typical = sum(math.comb(graph.k, i) * (entry - min(entries)) for i, entry in enumerate(entries)) / 2**graph.k
    end = 3 * graph.k / (graph.d * typical) if typical else fmpq(1)
    marked = 0.0 if beta is None else float(exact.enclose(beta))
    if not max(*np.abs(floats([*entries, end])), marked) < limits.MAX_DRAWN:
        raise InputError("h or beta is too large or too small to draw")
    betas = grid(max(end, fmpq(*(1.2 * marked).as_integer_ratio())))

    figure, (left, right) = figures.new_figure(9.6, 3.6, columns=2)
    figure.suptitle(repr(graph).partition("\n")[0])
    left.plot(list(map(float, density)), list(map(math.log10, density.values())), ".")
    left.set(xlabel="energy", ylabel="log₁₀ of the number of states")
    right.plot(floats(betas), free_energies(graph, h, betas, field), label="this graph")
    label = "Bethe lower bound" if sequences.is_concave(entries) else "Bethe prediction"
    right.plot(floats(betas), bethe_values(graph, h, betas, field), "k--", label=label)
    if beta is not None:
        right.axvline(marked, color="grey", linewidth=0.7)
    right.set(xlabel="β", ylabel="free energy density")
    right.legend()
    return figure
