"""`FactorGraph`: a finite (d, k)-biregular graph, and what can be computed on it exactly."""

import os
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from flint import fmpq

from verify import limits
from verify.errors import InputError
from verify.factor_model import sequences
from verify.graphs import names, readings
from verify.graphs.counting import Progress, count_by_energy
from verify.graphs.density import DensityOfStates
from verify.graphs.incidence import Incidence, Reading
from verify.graphs.levels import levels
from verify.graphs.random_graphs import random_reading
from verify.numeric.enclosure import Enclosure
from verify.phases.inputs import inverse_temperature

Energies = str | Iterable[object]


def _reading(source: Any, k: int | None) -> Reading:
    if isinstance(source, Reading):
        return source
    if isinstance(source, str) and not (os.path.exists(source) and not Path(source).is_dir()):  # noqa: PTH110
        return names.from_name(source, k)
    if isinstance(source, str | os.PathLike):
        return readings.from_file(Path(source), k)
    return readings.from_networkx(source, k) if hasattr(source, "is_directed") else readings.from_matrix(source)


class FactorGraph:
    """A graph whose variables each lie in d factors, and whose factors each hold k variables.

    `source` is an alist, graph6 or sparse6 file, a name, a networkx graph, or a 0/1 matrix with a row for each
    factor. A regular graph gets a factor on each edge, unless it is bipartite and `k` is its degree.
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
        self._densities: dict[tuple[fmpq, ...], DensityOfStates] = {}
        self.variables: int = len(self._incidence.memberships)
        """The number of variable nodes."""
        self.factors: int = len(members)
        """The number of factor nodes."""
        self.d: int = self._incidence.memberships.shape[1]
        """The degree of the variable nodes."""
        self.k: int = members.shape[1]
        """The degree of the factor nodes."""
        self.reading = f"the variables are {variables}, and the factors are {factors}" + f"; {remark}" * bool(remark)
        """Which nodes of the source were taken as the variables."""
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
        return (
            f"({self.d},{self.k})-biregular graph: {self.variables} variables, {self.factors} factors, "
            f"girth {self.girth}{f' ({self.girth // 2} as an ordinary graph)' * (self.k == 2)}\n"
            f"Reading: {self.reading}."
        )

    def _mismatch(self, k: int) -> InputError:
        hint = f"; transposed, it has k = {k}" * (k == self.d) + f"; {self._remark}" * (f"k = {k} " in self._remark)
        return InputError(f"the model has k = {k}, but the graph's factors have degree {self.k}{hint}")

    def sequence(self, h: Energies) -> tuple[fmpq, ...]:
        """h as k + 1 rational numbers. A family such as "unanimity" takes the graph's k."""
        entries = sequences.sequence(h, self.k if isinstance(h, str) and h.strip().isalpha() else None)
        if len(entries) != self.k + 1:
            raise self._mismatch(len(entries) - 1)
        if not all(isinstance(entry, fmpq) for entry in entries):
            raise InputError("on a graph h must be rational; put a common factor such as log(2) into beta")
        return entries

    def density_of_states(self, h: Energies, progress: Progress | None = None) -> DensityOfStates:
        """The number of x ∈ {0,1}^V of each energy H(x) = Σ_a h(Σ_{v∈a} x_v). A graph too large is refused at once.

        >>> FactorGraph("fano").density_of_states("unanimity")
        energy  count
             0      2
             3     14
             5     42
             6     70
        """
        entries = self.sequence(h)
        if entries not in self._densities:
            table, energy = levels(entries, self.factors)
            energies: Counter[fmpq] = Counter()
            for level, count in count_by_energy(self._incidence, [table] * self.factors, progress).items():
                energies[energy(level)] += count
            self._densities[entries] = DensityOfStates(energies, self.variables)
        return self._densities[entries]

    def density_by_ones(self, h: Energies, factor: int | None = None) -> tuple[DensityOfStates, ...]:
        """For i = 0…k, the density of the states with i ones at this factor; by default, its sum over the factors.

        So entry i's partition function over Z is the probability of i ones at the factor, or their sum.

        >>> [part.partition_function() for part in FactorGraph("cage(3,3)").density_by_ones([0, 1, 0], factor=0)]
        [1 + 2*exp(-3*beta) + exp(-4*beta), 4*exp(-3*beta) + 4*exp(-4*beta), 1 + 2*exp(-3*beta) + exp(-4*beta)]
        """
        entries, k = self.sequence(h), self.k
        table, energy = levels(entries, self.factors)
        base = k // 2 + 1  # the last digit of the level, in this base, records min(i, k − i) at the marked factor
        plain = tuple(base * level for level in table)
        marked = tuple(level + min(i, k - i) for i, level in enumerate(plain))
        parts: list[Counter[fmpq]] = [Counter() for _ in range(base)]
        for chosen in range(self.factors) if factor is None else [limits.within("factor", factor, 0, self.factors - 1)]:
            tables = [marked if a == chosen else plain for a in range(self.factors)]
            for code, count in count_by_energy(self._incidence, tables).items():
                level, fewer = divmod(code, base)
                parts[fewer][energy(level)] += count if 2 * fewer == k else count // 2
        return tuple(DensityOfStates(parts[min(i, k - i)], self.variables) for i in range(k + 1))

    def partition_function(self, h: Energies, beta: object = None) -> Any:
        """Z_G = Σ_x exp(−βH(x)) as a SymPy expression in `beta`; or, given β with e^β rational, its exact value.

        >>> FactorGraph("fano").partition_function("unanimity", "log(2)")
        197/32
        """
        return self.density_of_states(h).partition_function(beta)

    def free_energy(self, h: Energies, beta: object, digits: int = 30) -> Enclosure:
        """Φ_G(β) = log Z_G(β) / |V|.

        >>> FactorGraph("fano").free_energy("unanimity", "log(2)", digits=10)
        0.2596382608…
        """
        beta = inverse_temperature(beta)
        return self.density_of_states(h).free_energy(beta, digits)

    def bethe(self, h: Energies, beta: object, digits: int = 30) -> Enclosure:
        """The largest Φ(β, t) over the zeros t of F, for this graph's d and k. By Ruozzi's theorem Φ_G is no less.

        >>> FactorGraph("fano").bethe("unanimity", "log(2)", digits=10)
        0.2231435513…
        """
        from verify.factor_model.quantities import Formulas
        from verify.phases.solution import largest_bethe

        return largest_bethe(Formulas(self.d, h=self.sequence(h)), beta, digits)
