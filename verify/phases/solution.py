"""The fixed points of one model at one β, and the bounds on its limiting free energy."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any, NamedTuple

from flint import arb

from verify import limits
from verify.errors import InputError, Rejected, Undecided
from verify.factor_model import sequences
from verify.factor_model.quantities import Formulas
from verify.numeric import exact, notation
from verify.numeric.arithmetic import ARB
from verify.numeric.enclosure import Enclosure
from verify.numeric.exact import Exact
from verify.phases.checker.zeros import Zero, check_cells
from verify.phases.checker.zeros_quantities import Quantities, quantities
from verify.phases.inputs import inverse_temperature
from verify.phases.search.curve import trace
from verify.phases.search.curve_branches import branches_of, jump_terms, working_bits, working_digits
from verify.phases.search.zeros import bits_for, search
from verify.phases.search.zeros_newton import magnitude

_MEASURED = ("t", *Quantities._fields)
_LOWER = "lower: the Bethe value of each fixed point bounds the free energy of every finite graph (Ruozzi)"
_UPPER = "upper: the paper's interpolation, with the largest zero t⁺ in place of 𝔤; argued on paper, not by machine"


def parameters(model: Formulas, digits: int) -> tuple[int, tuple[Exact, ...], int]:
    """d, h and the digits, or an InputError that names what is missing."""
    if not isinstance(model.d, int) or model.sequence is None:
        raise InputError("this needs one model: give both d and h, as in Model(d=3, h=[0, 1, 0])")
    return model.d, sequences.symmetric_concave(model.sequence), limits.within("digits", digits, 1, limits.MAX_DIGITS)


class FixedPoints(tuple["FixedPoint", ...]):
    """Every zero t ≥ 0 of F(β, ·), ascending. What is measured at them is computed when first asked for."""

    def to_json(self) -> list[dict[str, Any]]:
        """As the command `solve` prints them."""
        return [point.to_json() for point in self]

    def __repr__(self) -> str:
        return "\n".join(map(repr, self))

    def _repr_markdown_(self) -> str:
        rows = [[*(repr(getattr(point, name)) for name in _MEASURED), point.kind] for point in self]
        return "\n".join(f"| {' | '.join(row)} |" for row in [[*_MEASURED, "kind"], ["---"] * 5, *rows])


class _Measured(NamedTuple):
    """For each zero, its quantities by name and whether it dominates; and the largest Bethe value."""

    values: list[dict[str, Enclosure]]
    dominant: list[bool | None]
    largest: Enclosure


class _Problem:
    """One model at one β."""

    def __init__(self, model: Formulas, beta: object, digits: int) -> None:
        self.d, self.h, self.digits = parameters(model, digits)
        self.beta = inverse_temperature(beta)

    def zeros(self, digits: int) -> tuple[Zero, ...]:
        return search(self.d, self.h, self.beta, digits, check_cells)

    def points(self) -> FixedPoints:
        return FixedPoints(FixedPoint(self, n, zero) for n, zero in enumerate(self.zeros(self.digits)))

    def attempts(self) -> Iterator[tuple[int, tuple[Zero, ...], list[Quantities]]]:
        """Ever more working digits, with the zeros and the quantities at them."""
        with ARB.precision(64):
            top = self.d * exact.enclose(self.beta) * exact.enclose(self.h[1] - self.h[0])  # above every zero
        scale, length = max(0, magnitude(top)), max(len(notation.text(number)) for number in (self.beta, *self.h))
        for digits in working_digits(self.digits + scale // 3, length):
            zeros = self.zeros(digits)
            with ARB.precision(bits_for(digits) + 64):
                rows = [quantities(self.d, self.h, exact.enclose(self.beta), zero.t.ball()) for zero in zeros]
            yield digits, zeros, rows

    @cached_property
    def measured(self) -> _Measured:
        """Only an exact 0 or an exact tie makes this use up its attempts."""
        for _, _, rows in self.attempts():
            contenders = [row for row in rows if not any(other.bethe > row.bethe for other in rows)]
            accuracy = min(value.rel_accuracy_bits() for row in rows for value in row)
            if len(contenders) == 1 and accuracy >= bits_for(self.digits):
                break
        leading = True if len(contenders) == 1 else None
        with ARB.precision(bits_for(self.digits) + 64):
            largest = reduce(arb.union, [row.bethe for row in contenders])
        return _Measured(
            [{name: self.enclosure(value) for name, value in row._asdict().items()} for row in rows],
            [any(row is contender for contender in contenders) and leading for row in rows],
            self.enclosure(largest),
        )

    def enclosure(self, value: arb) -> Enclosure:
        with ARB.precision(bits_for(self.digits) + 64):
            return Enclosure.of(value, self.digits)

    def upper_bound(self, points: FixedPoints) -> Enclosure:
        """Φ(β, t⁺), plus a term for each jump of t⁺ so far. t⁺ never falls, so while it is 0 it has not jumped.

        The terms make the bound continuous in β. So at a fold it is its limit from below, where t⁺ is the largest
        zero at which F changes sign.
        """
        last = max(n for n, point in enumerate(points) if point.multiplicity % 2)
        stretches, reason = trace(self.d, self.h) if last else [], ""
        if all(stretch.leaves > 0 for stretch in stretches):
            return points[last].bethe
        for digits, zeros, rows in self.attempts():
            try:
                with ARB.precision(working_bits(digits)):
                    jumps = jump_terms(branches_of(self.d, self.h, stretches, digits), zeros[last].t)
                    total = sum((term for _, term in jumps), rows[last].bethe)
                if not jumps:
                    return points[last].bethe
                if total.rel_accuracy_bits() >= bits_for(self.digits):
                    return self.enclosure(total)
                reason = "the bound is too near 0 to measure"
            except Rejected as error:
                reason = str(error)
        raise Undecided(reason)


class FixedPoint:
    """A zero t ≥ 0 of F(β, ·). It is `stable` if ∂F/∂t < 0 there, and that is None at a multiple zero."""

    def __init__(self, problem: _Problem, position: int, zero: Zero) -> None:
        self._problem, self._position = problem, position
        self.t = Enclosure(zero.t.lo, zero.t.hi, problem.digits)
        self.multiplicity = zero.multiplicity
        self.stable = zero.right < 0 if zero.multiplicity == 1 else None

    @property
    def bethe(self) -> Enclosure:
        """The Bethe value Φ(β, t)."""
        return self._problem.measured.values[self._position]["bethe"]

    @property
    def magnetisation(self) -> Enclosure:
        """The mean of a ±1 spin."""
        return self._problem.measured.values[self._position]["magnetisation"]

    @property
    def energy(self) -> Enclosure:
        """The mean energy per variable."""
        return self._problem.measured.values[self._position]["energy"]

    @property
    def dominant(self) -> bool | None:
        """Whether no zero has a larger Bethe value. None if it ties with another to every digit tried."""
        return self._problem.measured.dominant[self._position]

    @property
    def kind(self) -> str:
        """Stability and dominance, in words."""
        if self.stable and self.dominant is False:
            return "metastable"
        stability = {True: "stable", False: "unstable", None: f"marginal (multiplicity {self.multiplicity})"}
        return stability[self.stable] + {True: ", dominant", False: "", None: ", tied for dominance"}[self.dominant]

    def to_json(self) -> dict[str, Any]:
        """As the command `solve` prints it."""
        facts = {"stable": self.stable, "dominant": self.dominant, "multiplicity": self.multiplicity}
        return {name: getattr(self, name).to_json() for name in _MEASURED} | facts

    def __repr__(self) -> str:
        lines = (f"    {name:<13} = {getattr(self, name)!r}" for name in Quantities._fields)
        return "\n".join([f"t = {self.t!r}: {self.kind}", *lines])

    def _repr_markdown_(self) -> str:
        return FixedPoints([self])._repr_markdown_()


@dataclass(frozen=True)
class FreeEnergy:
    """Bounds on the limiting free energy of every large-girth sequence. Without `upper`, `reason` says why."""

    lower: Enclosure
    upper: Enclosure | None
    reason: str | None = None
    assumes: tuple[str, ...] = (_LOWER, _UPPER)

    def to_json(self) -> dict[str, Any]:
        """As the command `solve` prints it."""
        upper = self.upper.to_json() if self.upper else None
        return {"lower": self.lower.to_json(), "upper": upper, "reason": self.reason, "assumes": list(self.assumes)}

    def __repr__(self) -> str:
        if self.upper == self.lower:
            return f"free energy = {self.lower!r}"
        upper = f"free energy ≤ {self.upper!r}" if self.upper else f"no upper bound: {self.reason}"
        return f"free energy ≥ {self.lower!r}\n{upper}"


@dataclass(frozen=True)
class Solution:
    """The fixed points at one β, and the free energy."""

    fixed_points: FixedPoints
    free_energy: FreeEnergy

    def to_json(self) -> dict[str, Any]:
        """As the command `solve` prints it."""
        return {"format": 1, "fixed_points": self.fixed_points.to_json(), "free_energy": self.free_energy.to_json()}

    def __repr__(self) -> str:
        return f"{self.fixed_points!r}\n{self.free_energy!r}"

    def _repr_markdown_(self) -> str:
        return "\n\n".join([self.fixed_points._repr_markdown_(), *repr(self.free_energy).splitlines()])


def fixed_points(model: Formulas, beta: object, digits: int = 30) -> FixedPoints:
    """Every zero t ≥ 0 of F(β, ·), ascending, with proof that there are no others.

    >>> [(point.t, point.stable) for point in fixed_points(Formulas(3, h=[0, 1, 0]), "log(4)", digits=8)]
    [(0, False), (1.9248473…, True)]
    """
    return _Problem(model, beta, digits).points()


def largest_bethe(model: Formulas, beta: object, digits: int = 30) -> Enclosure:
    """The largest Φ(β, t) over the zeros t of F.

    >>> largest_bethe(Formulas(4, 5, "unanimity"), "log(17/7)", digits=6)
    0.0517223…
    """
    return _Problem(model, beta, digits).measured.largest


def solve(model: Formulas, beta: object, digits: int = 30) -> Solution:
    """The fixed points, and bounds on the limiting free energy. The bounds meet until t⁺ first jumps.

    >>> solve(Formulas(4, 5, "unanimity"), "log(17/7)", digits=6).free_energy
    free energy ≥ 0.0517223…
    free energy ≤ 0.0524627…
    """
    problem = _Problem(model, beta, digits)
    points, lower = problem.points(), problem.measured.largest
    try:
        return Solution(points, FreeEnergy(lower, problem.upper_bound(points)))
    except Undecided as error:
        return Solution(points, FreeEnergy(lower, None, str(error)))
