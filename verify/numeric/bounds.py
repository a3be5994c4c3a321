"""Linear comparisons of circuits, solved so that the unknowns can be given values one after another."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from flint import fmpq

from verify.kernel.expansion import combination
from verify.kernel.terms import ONE, Term
from verify.numeric.circuits import SIGNS, Circuit, Gate

Form = dict[Term, fmpq]
"""The coefficient of each unknown, and under ONE the constant."""

_MOST_PAIRS = 24  # of a lower and an upper bound on one unknown, whose consequences for the earlier ones are kept


@lru_cache(maxsize=1 << 14)
def linear_form(circuit: Circuit) -> Form | None:
    """The circuit, or a comparison's gap, if it is linear in the unknowns with rational coefficients."""
    if not isinstance(circuit, Gate):
        return {ONE: fmpq(circuit)}
    if circuit.op == "input":
        return None if circuit.data.op == "defined" else {circuit.data: fmpq(1)}
    if circuit.op == "mul" and len(circuit.args) == 2 and not isinstance(circuit.args[0], Gate):
        weights: list[Any] = [circuit.args[0]]
        args: Sequence[Circuit] = circuit.args[1:]
    elif circuit.op == "add" or circuit.op in SIGNS:
        weights, args = [1] * len(circuit.args) if circuit.op == "add" else [1, -1], circuit.args
    else:
        return None
    parts = []
    for weight, arg in zip(weights, args, strict=True):
        if (form := linear_form(arg)) is None:
            return None
        parts.append((weight, form))
    return combination(*parts)


def is_linear(formula: Gate) -> bool:
    return formula.op in (">", ">=", "==") and linear_form(formula) is not None


def solved_for(x: Term, form: Form) -> Form:
    """What x equals where the form is 0."""
    return {y: -coefficient / form[x] for y, coefficient in form.items() if y is not x}


class Range(NamedTuple):
    """The ends of an interval, where None is infinite, and whether each is left out."""

    low: fmpq | None = None
    high: fmpq | None = None
    is_open_below: bool = False
    is_open_above: bool = False

    def admits(self, value: fmpq) -> bool:
        low, high, is_open_below, is_open_above = self
        if low is not None and (value <= low if is_open_below else value < low):
            return False
        return high is None or (value < high if is_open_above else value <= high)

    def narrowed(self, edges: Iterable[tuple[fmpq, bool, bool]]) -> "Range | None":
        """The part within some edges, or None if it is empty. Each comes with whether it is upper, and strict."""
        low, high, is_open_below, is_open_above = self
        for edge, is_upper, is_strict in edges:
            if is_upper:
                if high is None or (edge <= high if is_strict else edge < high):
                    high, is_open_above = edge, is_strict
            elif low is None or (edge >= low if is_strict else edge > low):
                low, is_open_below = edge, is_strict
        if low is not None and high is not None and (low >= high if is_open_below or is_open_above else low > high):
            return None
        return Range(low, high, is_open_below, is_open_above)

    def nearest(self, value: fmpq) -> fmpq:
        """The nearest point of the closed interval."""
        if self.low is not None and value < self.low:
            return self.low
        return self.high if self.high is not None and value > self.high else value


_EVERYWHERE = Range()


class _Bound(NamedTuple):
    is_upper: bool
    is_strict: bool
    constant: fmpq
    slopes: tuple[tuple[Term, fmpq], ...]


class LinearBounds:
    """Bounds on each unknown in terms of those before it, by Fourier–Motzkin elimination from the last."""

    def __init__(self, comparisons: Iterable[Gate], order: Sequence[Term]) -> None:
        self._position = {x: n for n, x in enumerate(order)}
        self._bounds: dict[Term, list[_Bound]] = {x: [] for x in order}
        self.is_empty = False
        """Whether the comparisons were seen to contradict each other."""
        for comparison in comparisons:
            form = linear_form(comparison) or {}
            for sign in (1, -1) if comparison.op == "==" else (1,):
                self._add(combination((sign, form)), comparison.op == ">")
        for x in reversed(order):
            self._eliminate(x)
        self._constant = {x: self._range(x, {}) for x in order if not any(bound.slopes for bound in self._bounds[x])}

    def _add(self, form: Form, is_strict: bool) -> None:
        """Take in that the form is positive, or not negative."""
        x = max((x for x in form if x is not ONE), key=self._position.__getitem__, default=None)
        if x is None:
            self.is_empty |= form.get(ONE, 0) < 0 or (is_strict and not form)
            return
        edge = solved_for(x, form)
        bound = _Bound(form[x] < 0, is_strict, edge.pop(ONE, fmpq(0)), tuple(edge.items()))
        if bound not in self._bounds[x]:
            self._bounds[x].append(bound)

    def _eliminate(self, x: Term) -> None:
        bounds = self._bounds[x]
        pairs = [(low, high) for low in bounds if not low.is_upper for high in bounds if high.is_upper]
        for low, high in pairs[:_MOST_PAIRS]:
            above, below = ({ONE: bound.constant, **dict(bound.slopes)} for bound in (high, low))
            self._add(combination((1, above), (-1, below)), low.is_strict or high.is_strict)

    def range(self, x: Term, earlier: Mapping[Term, fmpq]) -> Range | None:
        """Where x may lie, given the unknowns before it; None if nowhere. An integer's range has whole ends."""
        return self._constant[x] if x in self._constant else self._range(x, earlier)

    def _range(self, x: Term, earlier: Mapping[Term, fmpq]) -> Range | None:
        edges = []
        for is_upper, is_strict, edge, slopes in self._bounds[x]:
            for y, slope in slopes:
                edge += slope * earlier[y]
            if x.is_integer:
                whole = (edge.ceil() - 1, edge.floor()) if is_upper else (edge.floor() + 1, edge.ceil())
                edge, is_strict = fmpq(whole[not is_strict]), False
            edges.append((edge, is_upper, is_strict))
        return _EVERYWHERE.narrowed(edges)
