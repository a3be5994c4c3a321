"""The fixed points of one model at one β and field, and its limiting free energy."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce
from typing import Any, NamedTuple

from flint import arb, fmpq

from verify import limits
from verify.errors import InputError
from verify.factor_model import sequences
from verify.factor_model.quantities import Formulas
from verify.numeric import exact
from verify.numeric.arithmetic import ARB
from verify.numeric.enclosure import Enclosure
from verify.numeric.exact import Exact
from verify.phases.checker.exact_model import ExactModel
from verify.phases.checker.zeros import Zero, check_cells
from verify.phases.checker.zeros_equation import Equation
from verify.phases.checker.zeros_quantities import Quantities, frozen_states, quantities
from verify.phases.inputs import external_field, inverse_temperature
from verify.phases.search.zeros import bits_for, input_length, search, span, working_digits
from verify.phases.search.zeros_newton import magnitude

_MEASURED = ("t", *Quantities._fields)
LIMIT_THEOREM = (
    "for a concave h the limit is the largest Bethe value over the zeros of F: the proof is this project's own, is"
    " argued on paper, and has not been refereed",
    "Ruozzi's theorem that a cover of a log-supermodular model has at most the corresponding power of its partition"
    " function",
    "Holley's inequality",
)


@lru_cache(maxsize=8)
def exact_model(model: Formulas) -> ExactModel:
    """The model's numbers, or an InputError that names what is missing."""
    if isinstance(model.d, int) and model.weights is not None:
        return ExactModel.of_weights(model.d, model.weights)
    if isinstance(model.d, int) and model.sequence is not None:
        return ExactModel(model.d, model.sequence)
    raise InputError("this needs one model: give both d and h, as in Model(d=3, h=[0, 1, 0])")


def _beta_of(model: Formulas, beta: object) -> Exact:
    """β, which is 1 if the weights are given."""
    if model.weights is None and beta is None:
        raise InputError("β is needed with h; only a model given by its weights has none")
    if model.weights is not None and beta is not None:
        raise InputError("the weights stand in place of h and β, so give no β with them")
    return fmpq(1) if beta is None else inverse_temperature(beta)


class FixedPoints(tuple["FixedPoint", ...]):
    """Every zero of F, ascending; if F is odd, those with t ≥ 0. What is measured at them is computed on demand."""

    def to_json(self) -> list[dict[str, Any]]:
        """As the command `solve` prints them."""
        return [point.to_json() for point in self]

    def __repr__(self) -> str:
        return "\n".join(map(repr, self)) or "F has no zero"

    def _repr_markdown_(self) -> str:
        rows = [[*(repr(getattr(point, name)) for name in _MEASURED), point.kind] for point in self]
        return "\n".join(f"| {' | '.join(row)} |" for row in [[*_MEASURED, "kind"], ["---"] * 5, *rows])


class _Measured(NamedTuple):
    """For each zero and then each frozen state, its quantities and whether it dominates; the largest Bethe value."""

    values: list[dict[str, Enclosure]]
    dominant: list[bool | None]
    largest: Enclosure


class _Problem:
    """One model at one β and field."""

    def __init__(self, model: Formulas, beta: object, field: object, digits: int) -> None:
        self.model, self.digits = exact_model(model), limits.within("digits", digits, 1, limits.MAX_DIGITS)
        self.beta, self.field = _beta_of(model, beta), external_field(field)
        self._zeros: dict[int, tuple[Zero, ...]] = {}

    def zeros(self, digits: int) -> tuple[Zero, ...]:
        if digits not in self._zeros:
            self._zeros[digits] = search(self.model, self.beta, self.field, digits, check_cells)
        return self._zeros[digits]

    def points(self, digits: int) -> FixedPoints:
        return FixedPoints(FixedPoint(self, n, zero) for n, zero in enumerate(self.zeros(digits)))

    def working_digits(self) -> Iterator[int]:
        """Ever more digits of the zeros, for what is computed from them."""
        scale = max(0, *map(magnitude, span(self.model, self.beta, self.field)))
        return working_digits(self.digits + scale // 3, input_length(self.model, self.beta, self.field))

    @cached_property
    def measured(self) -> _Measured:
        """The digits rise until every value is tight and one zero dominates, or run out at an exact 0 or tie."""
        for digits in self.working_digits():
            zeros = self.zeros(digits)
            with ARB.precision(bits_for(digits) + 64):
                beta, field = exact.enclose(self.beta), exact.enclose(self.field)
                rows = [quantities(self.model, beta, zero.t.ball(), field) for zero in zeros]
                rows += frozen_states(self.model, field)
            contenders = [row for row in rows if not any(other.bethe > row.bethe for other in rows)]
            accuracy = min(value.rel_accuracy_bits() for row in rows for value in row)
            if len(contenders) == 1 and accuracy >= bits_for(self.digits):
                break
        dominance = True if len(contenders) == 1 else None
        with ARB.precision(bits_for(self.digits) + 64):
            return _Measured(
                [{name: Enclosure.of(value, self.digits) for name, value in row._asdict().items()} for row in rows],
                [dominance if any(row is contender for contender in contenders) else False for row in rows],
                Enclosure.of(reduce(arb.union, [row.bethe for row in contenders]), self.digits),
            )

    def is_damped(self, position: int) -> bool | None:
        """Whether ∂F/∂t > −2 at a zero, so that iteration does not overshoot. None if it is −2 to every digit tried."""
        if self.model.is_concave:
            return True
        for digits in self.working_digits():
            t, bits = self.zeros(digits)[position].t, bits_for(digits) + 64
            with ARB.precision(bits):
                equation = Equation(self.model, exact.enclose(self.beta), bits, field=self.field)
                if sign := ARB.sign(equation.slope(t.ball()) + 2):
                    return sign > 0
        return None


class FixedPoint:
    """A zero t of F, with its `multiplicity`."""

    def __init__(self, problem: _Problem, position: int, zero: Zero) -> None:
        self._problem, self._position, self._falls = problem, position, zero.right < 0
        self.t = Enclosure(zero.t.lo, zero.t.hi, problem.digits)
        self.multiplicity = zero.multiplicity

    @cached_property
    def stable(self) -> bool | None:
        """Whether −2 < ∂F/∂t < 0, so that belief propagation converges to it. None at either end of that range."""
        if self.multiplicity > 1:
            return None
        return self._falls and self._problem.is_damped(self._position)

    @property
    def bethe(self) -> Enclosure:
        """The Bethe value."""
        return self._problem.measured.values[self._position]["bethe"]

    @property
    def magnetisation(self) -> Enclosure:
        """The mean of a ±1 spin."""
        return self._problem.measured.values[self._position]["magnetisation"]

    @property
    def energy(self) -> Enclosure:
        """The mean energy per variable, without the field's share."""
        return self._problem.measured.values[self._position]["energy"]

    @property
    def dominant(self) -> bool | None:
        """Whether no fixed point has a larger Bethe value. None if it ties with another to every digit tried."""
        return self._problem.measured.dominant[self._position]

    @property
    def kind(self) -> str:
        """Stability and dominance, in words."""
        if self.stable and self.dominant is False:
            return "metastable"
        cause = f"multiplicity {self.multiplicity}" if self.multiplicity > 1 else "∂F/∂t = −2 to every digit tried"
        return {True: "stable", False: "unstable", None: f"marginal ({cause})"}[self.stable] + _rank(self.dominant)

    def to_json(self) -> dict[str, Any]:
        """As the command `solve` prints it."""
        facts = {"stable": self.stable, "dominant": self.dominant, "multiplicity": self.multiplicity}
        return {name: getattr(self, name).to_json() for name in _MEASURED} | facts

    def __repr__(self) -> str:
        return f"t = {self.t!r}: {self.kind}{_listed(self)}"

    def _repr_markdown_(self) -> str:
        return FixedPoints([self])._repr_markdown_()


@dataclass(frozen=True)
class FrozenState:
    """A fixed point at t = ±∞, where all spins agree. Only weights with zeros have one."""

    bethe: Enclosure
    magnetisation: Enclosure
    energy: Enclosure
    dominant: bool | None

    def to_json(self) -> dict[str, Any]:
        """As the command `solve` prints it."""
        return {name: getattr(self, name).to_json() for name in Quantities._fields} | {"dominant": self.dominant}

    def __repr__(self) -> str:
        return f"t = {'+' if self.magnetisation > 0 else '−'}∞: frozen{_rank(self.dominant)}{_listed(self)}"


def _rank(dominant: bool | None) -> str:
    return {True: ", dominant", False: "", None: ", tied for dominance"}[dominant]


def _listed(point: FixedPoint | FrozenState) -> str:
    return "".join(f"\n    {name:<13} = {getattr(point, name)!r}" for name in Quantities._fields)


@dataclass(frozen=True)
class FreeEnergy:
    """The limit of (log Z)/n over every large-girth sequence.

    `bethe` is the largest Bethe value. It is the limit, unless there is a `reason` why it is only a prediction.
    """

    bethe: Enclosure
    reason: str | None = None

    @property
    def value(self) -> Enclosure | None:
        """The limit, where the theorem gives it."""
        return None if self.reason else self.bethe

    lower = upper = value

    @property
    def assumes(self) -> tuple[str, ...]:
        """What `value` rests on, beyond computation."""
        return () if self.reason else LIMIT_THEOREM

    def to_json(self) -> dict[str, Any]:
        """As the command `solve` prints it."""
        bethe = self.bethe.to_json()
        limit = dict.fromkeys(("value", "lower", "upper"), None if self.reason else bethe)
        return limit | {"bethe": bethe, "reason": self.reason, "assumes": list(self.assumes)}

    def __repr__(self) -> str:
        if self.reason:
            return f"Bethe prediction = {self.bethe!r}\nThis is not known to be the free energy: {self.reason}."
        return f"free energy = {self.bethe!r}"


@dataclass(frozen=True)
class Solution:
    """The fixed points at one β and field, and the free energy."""

    fixed_points: FixedPoints
    free_energy: FreeEnergy
    frozen_states: tuple[FrozenState, ...] = ()

    def to_json(self) -> dict[str, Any]:
        """As the command `solve` prints it."""
        return {
            "format": 1,
            "fixed_points": self.fixed_points.to_json(),
            "frozen_states": [state.to_json() for state in self.frozen_states],
            "free_energy": self.free_energy.to_json(),
        }

    def __repr__(self) -> str:
        return "\n".join(map(repr, [self.fixed_points, *self.frozen_states, self.free_energy]))

    def _repr_markdown_(self) -> str:
        rest = "\n".join(map(repr, [*self.frozen_states, self.free_energy]))
        return "\n\n".join([self.fixed_points._repr_markdown_(), *rest.splitlines()])


def why_only_a_prediction(model: Formulas) -> str | None:
    """Why the limit theorem does not cover this model at β > 0, or None if it does."""
    numbers = exact_model(model)
    if numbers.is_concave:
        return None
    if not numbers.is_soft:
        cause = f"weights[{numbers.h.index(None)}] is 0, and the theorem needs positive weights"
    elif w := model.weights:
        i = next(i for i in range(1, numbers.k) if w[i] ** 2 > w[i - 1] * w[i + 1])
        cause = f"the theorem needs log-convex weights, and weights[{i}]² > weights[{i - 1}]·weights[{i + 1}]"
    else:
        cause = f"the theorem needs a concave h, and {sequences.why_not_concave(numbers.finite)}"
    return f"{cause}. The limit can then depend on the sequence of graphs"


def fixed_points(model: Formulas, beta: object = None, digits: int = 30, *, field: object = 0) -> FixedPoints:
    """Every zero of F, ascending, with proof that there are no others. If F is odd, only t ≥ 0 is listed.

    >>> [(point.t, point.stable) for point in fixed_points(Formulas(3, h=[0, 1, 0]), "log(4)", digits=8)]
    [(0, False), (1.9248473…, True)]
    """
    problem = _Problem(model, beta, field, digits)
    return problem.points(problem.digits)


def solve(model: Formulas, beta: object = None, digits: int = 30, *, field: object = 0) -> Solution:
    """The fixed points, and the limiting free energy or the Bethe prediction of it.

    >>> solve(Formulas(3, h=[0, 0, 0, -1]), 2, digits=6, field="-3/2").free_energy
    free energy = 0.514461…
    """
    problem = _Problem(model, beta, field, digits)
    points, (values, dominant, largest) = problem.points(next(problem.working_digits())), problem.measured
    frozen = tuple(FrozenState(**values[n], dominant=dominant[n]) for n in range(len(points), len(values)))
    reason = why_only_a_prediction(model) if exact.sign(problem.beta) else None  # at β = 0 all weights are 1
    return Solution(points, FreeEnergy(largest, reason), frozen)
