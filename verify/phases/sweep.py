"""One model solved at evenly spaced values of β or of the field."""

import csv
import io
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from flint import fmpq

from verify import files, limits
from verify.errors import InputError, Undecided
from verify.factor_model.quantities import Formulas
from verify.numeric import exact, notation
from verify.numeric.arithmetic import ARB
from verify.numeric.enclosure import Enclosure
from verify.numeric.exact import Exact
from verify.phases.inputs import ends_of, external_field, inverse_temperature, is_range
from verify.phases.plots import sweep_figure
from verify.phases.search.zeros import bits_for
from verify.phases.solution import FixedPoint, Solution, solve

if TYPE_CHECKING:
    from matplotlib.figure import Figure

DEFAULT_STEPS = 101
COLUMNS = (
    "beta",
    "field",
    "t",
    "bethe",
    "magnetisation",
    "energy",
    "stable",
    "dominant",
    "multiplicity",
    "free_energy",
)
_FLAGS = {True: "true", False: "false", None: ""}


@dataclass(frozen=True)
class Step:
    """The solution at one β and field. β is None for a model that is given by its weights."""

    beta: Exact | None
    field: Exact
    solution: Solution


@dataclass(frozen=True, repr=False)
class Sweep:
    """A sequence of steps. `parameter` is "beta" or "field", whichever varies."""

    parameter: str
    steps: tuple[Step, ...]
    digits: int
    is_symmetric: bool

    def __len__(self) -> int:
        return len(self.steps)

    def __getitem__(self, position: int) -> Step:
        return self.steps[position]

    def __iter__(self) -> Iterator[Step]:
        return iter(self.steps)

    def to_json(self) -> dict[str, Any]:
        """As the command `solve` prints it."""
        steps = [
            {"beta": None if step.beta is None else notation.text(step.beta), "field": notation.text(step.field)}
            | step.solution.to_json()
            for step in self.steps
        ]
        return {"format": 1, "parameter": self.parameter, "steps": steps}

    def _decimal(self, value: Exact | None) -> str:
        if value is None:
            return ""
        if isinstance(value, fmpq):
            return Enclosure(value, value, self.digits).rounded()
        with ARB.precision(2 * bits_for(self.digits) + 8 * len(notation.text(value))):
            return Enclosure.of(exact.enclose(value), self.digits).rounded()

    def _rows(self, step: Step) -> Iterator[list[object]]:
        place, limit = [self._decimal(step.beta), self._decimal(step.field)], step.solution.free_energy.value
        free_energy = "" if limit is None else limit.rounded()
        for point in (*step.solution.fixed_points, *step.solution.frozen_states):
            if isinstance(point, FixedPoint):
                t, stable, multiplicity = point.t.rounded(), point.stable, point.multiplicity
            else:
                t, stable, multiplicity = "inf" if point.magnetisation > 0 else "-inf", None, None
            measured = (value.rounded() for value in (point.bethe, point.magnetisation, point.energy))
            yield [*place, t, *measured, _FLAGS[stable], _FLAGS[point.dominant], multiplicity, free_energy]

    def csv(self) -> str:
        """A table with a row for each fixed point at each step. Numbers are rounded to the digits asked for."""
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(COLUMNS)
        for step in self.steps:
            writer.writerows(self._rows(step))
        return text.getvalue()

    def to_csv(self, path: str | os.PathLike[str]) -> None:
        """Write that table to a file."""
        files.write_whole({Path(path).expanduser(): self.csv().encode()})

    def plot(self) -> "Figure":
        """The magnetisation of each fixed point, and the free energy, against the parameter."""
        return sweep_figure(self)

    def __repr__(self) -> str:
        first, last = (notation.text(getattr(step, self.parameter)) for step in (self.steps[0], self.steps[-1]))
        count = sum(len(step.solution.fixed_points) + len(step.solution.frozen_states) for step in self.steps)
        name = "β" if self.parameter == "beta" else "the field"
        summary = f"{len(self):,} steps of {name} from {first} to {last}, with {count:,} fixed points in all."
        reason = next(filter(None, (step.solution.free_energy.reason for step in self.steps)), None)
        return summary + (f" The Bethe values only predict the free energy: {reason}." if reason else "")


def sweep(
    model: Formulas,
    beta: object = None,
    field: object = 0,
    steps: int = DEFAULT_STEPS,
    digits: int = 30,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Sweep:
    """Solve at `steps` values, both ends among them, of whichever of β and the field is a range.

    >>> print(sweep(Formulas(3, h=[0, 1, 0]), "0..2", steps=2, digits=4).csv())
    beta,field,t,bethe,magnetisation,energy,stable,dominant,multiplicity,free_energy
    0,0,0,0.6931,0,0.75,true,true,1,0.6931
    2,0,0,-0.1562,0,0.1788,false,false,1,0.003159
    2,0,3.658,0.003159,0.9918,0.01039,true,true,1,0.003159
    <BLANKLINE>
    """
    if is_range(beta) == is_range(field):
        raise InputError("a sweep needs a range, such as 0..2, for just one of β and the field")
    count = limits.within("steps", steps, 2, limits.MAX_STEPS)
    if is_range(beta):
        parameter, fixed = "beta", external_field(field)
        first, last = map(inverse_temperature, ends_of(beta, "β"))
    else:
        parameter, fixed = "field", None if beta is None else inverse_temperature(beta)
        first, last = map(external_field, ends_of(field, "the field"))
    done: list[Step] = []
    for n in range(count):
        value = first + (last - first) * fmpq(n, count - 1)
        at_beta, at_field = (value, fixed) if parameter == "beta" else (fixed, value)
        try:
            done.append(Step(at_beta, at_field, solve(model, at_beta, digits, field=at_field)))
        except Undecided as error:
            raise Undecided(f"at {parameter} = {notation.text(value)[:60]}: {error}") from None
        progress(len(done), count)
    return Sweep(parameter, tuple(done), digits, model.is_symmetric)
