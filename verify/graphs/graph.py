"""`FactorGraph`: a finite (d, k)-biregular graph, and what can be computed on it exactly."""

import os
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from flint import arb, fmpq

from verify import limits
from verify.errors import InputError
from verify.factor_model import sequences
from verify.graphs import counting, formats, names, readings
from verify.graphs.counting import Progress
from verify.graphs.density import DensityOfStates, written_out
from verify.graphs.incidence import Incidence, Reading
from verify.graphs.levels import levels
from verify.graphs.random_graphs import random_reading
from verify.graphs.rounding import RoundedWeights
from verify.graphs.weights import NO_CONFIGURATION, Counts, Weights
from verify.numeric import exact
from verify.numeric.arithmetic import ARB
from verify.numeric.enclosure import Enclosure
from verify.phases.inputs import external_field, inverse_temperature

Energies = str | Iterable[object]

EXACT_DIGITS, ROUNDED_DIGITS = 30, 12  # by default, from exact counts and from a sum in floating point
QUICK_STEPS = 2 * 10**9  # an exact count that takes about a second
_LEAST_BITS = 36  # of a sum in floating point; with fewer, underflow has spoilt it


def _reading(source: Any, k: int | None) -> Reading:
    if isinstance(source, Reading):
        return source
    if isinstance(source, str) and not (os.path.exists(source) and not Path(source).is_dir()):  # noqa: PTH110
        return names.from_name(source, k)
    if isinstance(source, str | os.PathLike):
        return formats.from_file(Path(source), k)
    return readings.from_networkx(source, k) if hasattr(source, "is_directed") else readings.from_matrix(source)


class FactorGraph:
    """A graph whose variables each lie in d factors, and whose factors each hold k variables.

    `source` is a file, a name, a networkx graph, or a 0/1 matrix with a row for each factor.
    A regular graph gets a factor on each edge, unless it is bipartite and `k` is its degree.
    `transpose` exchanges the variables and the factors.

    >>> fano = FactorGraph("fano")
    >>> fano.d, fano.k, fano.variables, fano.factors, fano.girth
    (3, 3, 7, 7, 6)
    """

    def __init__(self, source: Any, *, k: int | None = None, transpose: bool = False) -> None:
        members, variables, factors, remark = _reading(source, k)
        if transpose:
            members, variables, factors = Incidence(members).memberships, factors, variables
        self._incidence, self._remark = Incidence(members), remark
        self._counted: dict[tuple[tuple[fmpq, ...], ...], Counts] = {}
        self.variables: int = len(self._incidence.memberships)
        """The number of variable nodes."""
        self.factors: int = len(members)
        """The number of factor nodes."""
        self.d: int = self._incidence.memberships.shape[1]
        """The degree of the variable nodes."""
        self.k: int = members.shape[1]
        """The degree of the factor nodes."""
        self.reading = f"the variables are {variables}, and the factors are {factors}"
        """Which nodes of the source were taken as the variables."""
        if remark:
            self.reading += f"; {remark}"
        if k is not None and k != self.k:
            raise self._mismatch(limits.within("k", k, 2, limits.MAX_K))

    @classmethod
    def random(cls, d: int, k: int, variables: int, *, girth: int | None = None, seed: int = 0) -> "FactorGraph":
        """A random graph with no cycle shorter than `girth`, which is by default 4, or 6 for k = 2.

        >>> FactorGraph.random(3, 6, 60, girth=6, seed=1).girth
        6
        """
        return cls(random_reading(d, k, variables, girth, seed))

    @property
    def girth(self) -> int:
        """The length of the shortest cycle through variables and factors: for k = 2, twice the regular graph's."""
        return self._incidence.girth

    @property
    def members(self) -> list[list[int]]:
        """The variables of each factor, numbered from 0."""
        return self._incidence.members.tolist()

    def to_json(self) -> dict[str, Any]:
        """The degrees, the numbers of nodes, the girth and the reading."""
        return {name: getattr(self, name) for name in ("d", "k", "variables", "factors", "girth", "reading")}

    def __repr__(self) -> str:
        sizes = f"{self.variables} variables, {self.factors} factors, girth {self.girth}"
        if self.k == 2:
            sizes += f" ({self.girth // 2} as an ordinary graph)"
        return f"({self.d},{self.k})-biregular graph: {sizes}\nReading: {self.reading}."

    def _mismatch(self, k: int) -> InputError:
        message = f"the model has k = {k}, but the graph's factors have degree {self.k}"
        if k == self.d:
            message += f"; transposed, it has k = {k}"
        if f"k = {k} " in self._remark:
            message += f"; {self._remark}"
        return InputError(message)

    def sequence(self, h: Energies) -> tuple[fmpq, ...]:
        """h as k + 1 rational numbers. A family such as "unanimity" takes the graph's k."""
        entries = sequences.sequence(h, self.k if isinstance(h, str) and h.strip().isalpha() else None)
        if len(entries) != self.k + 1:
            raise self._mismatch(len(entries) - 1)
        if not all(isinstance(entry, fmpq) for entry in entries):
            raise InputError("on a graph h must be rational; put a common factor such as log(2) into beta")
        return entries

    def factor_weights(self, h: Energies | None, beta: object, weights: Energies | None, field: object) -> Weights:
        """The weights of a factor, from h and β or from a list, with the field shared among the factors."""
        if weights is not None and h is None and beta is None:
            listed = sequences.weights(weights)
            if len(listed) != self.k + 1:
                raise self._mismatch(len(listed) - 1)
            return Weights.listed(listed).in_field(external_field(field), self.d)
        if weights is not None or h is None or beta is None:
            raise InputError("give either h and beta, or the weights")
        return Weights((self.sequence(h),), (-inverse_temperature(beta),)).in_field(external_field(field), self.d)

    def _counts(self, tables: tuple[tuple[fmpq, ...], ...], progress: Progress | None = None) -> Counts:
        """The number of configurations for each value of these sequences' sums over the factors."""
        if tables not in self._counted:
            table, _ = levels(tables, self.factors)
            self._count(tables, counting.cheapest_plan(self._incidence, [table] * self.factors), progress)
        return self._counted[tables]

    def _count(self, tables: tuple[tuple[fmpq, ...], ...], plan: counting.Plan, progress: Progress | None) -> None:
        _, totals = levels(tables, self.factors)
        counts: Counter[tuple[fmpq, ...]] = Counter()
        for level, count in plan.run(counting.announce(plan.steps, progress)).items():
            counts[tuple(totals(level))] += count
        self._counted[tables] = counts

    def counts_so_far(self, weights: Weights) -> Counts | None:
        """The exact counts that give Z for these weights, if they have been made."""
        return self._counted.get(weights.sequences)

    def count_within(self, weights: Weights, most_steps: float, progress: Progress | None) -> bool:
        """Make the exact counts if that takes at most so many steps, and say whether they are now known."""
        if weights.sequences not in self._counted:
            table, _ = levels(weights.sequences, self.factors)
            if plan := counting.plan_within(self._incidence, [table] * self.factors, most_steps):
                self._count(weights.sequences, plan, progress)
        return weights.sequences in self._counted

    def _rounded_free_energy(self, weights: Weights, digits: int | None, progress: Progress | None) -> Enclosure | None:
        """Φ_G from a sum in floating point, or None where the exact count is the better way."""
        logarithms = weights.logarithms()
        plan = counting.transfer_plan(self._incidence, is_symmetric=logarithms == logarithms[::-1])
        if plan is None:
            return None
        worth_counting = digits is None or plan.steps > QUICK_STEPS
        if worth_counting and self.count_within(weights, max(plan.steps, QUICK_STEPS), progress):
            return None
        rounded = RoundedWeights.of(logarithms)
        with ARB.precision(128):
            total = plan.run(rounded, counting.announce(plan.steps, progress))
            if total == 0:
                raise InputError(NO_CONFIGURATION)
            if total.rel_accuracy_bits() < _LEAST_BITS:
                return None
            value: arb = (total.log() + self.factors * exact.enclose(rounded.log_largest)) / self.variables
            enclosure = Enclosure.of(value, digits or ROUNDED_DIGITS)
        is_near_zero = value.rel_accuracy_bits() < 3.4 * enclosure.digits
        return None if is_near_zero and self.count_within(weights, QUICK_STEPS, progress) else enclosure

    def density_of_states(self, h: Energies, progress: Progress | None = None) -> DensityOfStates:
        """The number of x ∈ {0,1}^V of each energy H(x) = Σ_a h(Σ_{v∈a} x_v). A graph too large is refused at once.

        >>> FactorGraph("fano").density_of_states("unanimity")
        energy  count
             0      2
             3     14
             5     42
             6     70
        """
        counts = self._counts((self.sequence(h),), progress)
        return DensityOfStates({energy: count for (energy,), count in counts.items()}, self.variables)

    def density_by_ones(self, h: Energies, factor: int | None = None) -> tuple[DensityOfStates, ...]:
        """For i = 0…k, the density of the states with i ones at this factor; by default, its sum over the factors.

        So entry i's partition function over Z is the probability of i ones at the factor, or their sum.

        >>> [part.partition_function() for part in FactorGraph("cage(3,3)").density_by_ones([0, 1, 0], factor=0)]
        [1 + 2*exp(-3*beta) + exp(-4*beta), 4*exp(-3*beta) + 4*exp(-4*beta), 1 + 2*exp(-3*beta) + exp(-4*beta)]
        """
        table, totals = levels([self.sequence(h)], self.factors)
        base = self.k + 1  # the last digit of the level, in this base, is the number of ones at the marked factor
        plain = tuple(base * level for level in table)
        marked = tuple(level + i for i, level in enumerate(plain))
        parts: list[Counter[fmpq]] = [Counter() for _ in range(base)]
        for chosen in range(self.factors) if factor is None else [limits.within("factor", factor, 0, self.factors - 1)]:
            plan = counting.cheapest_plan(
                self._incidence, [marked if a == chosen else plain for a in range(self.factors)]
            )
            for code, count in plan.run(counting.announce(plan.steps, None)).items():
                level, ones = divmod(code, base)
                parts[ones][totals(level)[0]] += count
        return tuple(DensityOfStates(part, self.variables) for part in parts)

    def partition_function(
        self, h: Energies | None = None, beta: object = None, *, weights: Energies | None = None, field: object = 0
    ) -> Any:
        """Z_G = Σ_x exp(B|x| − βH(x)) as a SymPy expression in `beta`; or, if every term is rational, its value.

        >>> FactorGraph("fano").partition_function("unanimity", "log(2)")
        197/32
        >>> FactorGraph("petersen").partition_function(weights=[1, 1, 0])  # the independent sets
        76
        """
        if h is not None and beta is None and weights is None:
            if exact.sign(external_field(field)):
                raise InputError("with a field, give beta as well")
            return self.density_of_states(h).partition_function()
        model = self.factor_weights(h, beta, weights, field)
        return written_out(model.rational_value(self._counts(model.sequences)))

    def free_energy(
        self,
        h: Energies | None = None,
        beta: object = None,
        digits: int | None = None,
        *,
        weights: Energies | None = None,
        field: object = 0,
        progress: Progress | None = None,
    ) -> Enclosure:
        """Φ_G = log Z_G / |V|: by default to 30 digits if the exact count is quick, and otherwise to 12.

        Up to 12 digits the cost does not depend on the number of energies. More digits need the exact count.

        >>> FactorGraph("fano").free_energy("unanimity", "log(2)", digits=10)
        0.2596382608…
        """
        model = self.factor_weights(h, beta, weights, field)
        if digits is not None:
            digits = limits.within("digits", digits, 1, limits.MAX_DIGITS)
        may_round = self.counts_so_far(model) is None and (digits is None or digits <= ROUNDED_DIGITS)
        if may_round and (enclosure := self._rounded_free_energy(model, digits, progress)) is not None:
            return enclosure
        return model.free_energy(self._counts(model.sequences, progress), self.variables, digits or EXACT_DIGITS)

    def bethe(
        self,
        h: Energies | None = None,
        beta: object = None,
        digits: int = EXACT_DIGITS,
        *,
        weights: Energies | None = None,
        field: object = 0,
    ) -> Enclosure:
        """The largest Bethe value over the zeros of F, for this graph's d and k. If h is concave, Φ_G is no less.

        >>> FactorGraph("fano").bethe("unanimity", "log(2)", digits=10)
        0.2231435513…
        """
        from verify.factor_model.quantities import Formulas
        from verify.phases.solution import solve

        model = Formulas(self.d, self.k, None if h is None else self.sequence(h), weights=weights)
        return solve(model, beta, digits, field=field).free_energy.bethe
