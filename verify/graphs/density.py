"""The density of states of a graph, which gives its partition function at every β."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from flint import fmpq

from verify import limits
from verify.errors import InputError
from verify.graphs.weights import Counts, Weights
from verify.numeric import exact
from verify.numeric.enclosure import Enclosure
from verify.phases.inputs import inverse_temperature

_PRINTABLE_BITS = 2_000  # Python prints at least 640 digits, whatever its limit is set to


class DensityOfStates(dict[Fraction, int]):
    """The number of configurations of each energy H, so that Z(β) = Σ count·exp(−βH). Energies ascend.

    >>> triangle = DensityOfStates({0: 2, 2: 6}, variables=3)
    >>> triangle
    energy  count
         0      2
         2      6
    >>> triangle.partition_function(), triangle.partition_function("log(2)"), triangle.free_energy(0, digits=5)
    (2 + 6*exp(-2*beta), 7/2, 0.69314…)
    """

    def __init__(self, counts: Mapping[Any, int], variables: int) -> None:
        self._terms = sorted((fmpq(energy), count) for energy, count in counts.items())
        super().__init__((Fraction(int(energy.p), int(energy.q)), count) for energy, count in self._terms)
        self.variables = variables

    def to_json(self) -> dict[str, str]:
        """Energies and counts as strings, which no reader of JSON rounds."""
        return {str(energy): str(count) for energy, count in self._terms}

    def __repr__(self) -> str:
        rows = [("energy", "count"), *self.to_json().items()]
        left, right = (max(map(len, column)) for column in zip(*rows, strict=True))
        return "\n".join(f"{energy:>{left}}  {count:>{right}}" for energy, count in rows)

    def _at(self, beta: object) -> tuple[Weights, Counts]:
        weights = Weights(sequences=(), couplings=(-inverse_temperature(beta),))
        return weights, {(energy,): count for energy, count in self._terms}

    def partition_function(self, beta: object = None) -> Any:
        """Z as a SymPy expression in the symbol `beta`; or, given a β such as "log(2)", as a rational number."""
        import sympy

        from verify.factor_model import symbols

        if beta is None:
            return sympy.Add(*(n * sympy.exp(-exact.to_sympy(energy) * symbols.beta) for energy, n in self._terms))
        weights, counts = self._at(beta)
        return written_out(weights.rational_value(counts))

    def free_energy(self, beta: object, digits: int = 30) -> Enclosure:
        """Φ_G(β) = log Z(β) / |V|, enclosed to so many significant digits."""
        weights, counts = self._at(beta)
        return weights.free_energy(counts, self.variables, limits.within("digits", digits, 1, limits.MAX_DIGITS))


def written_out(value: fmpq | None) -> Any:
    """A rational Z as a SymPy number, which prints however many digits it has. None is refused."""
    if value is None:
        raise InputError("at this beta Z is not a rational number that can be written out; use free_energy")
    if value.height_bits() < _PRINTABLE_BITS:
        return exact.to_sympy(value)
    from verify.graphs.long_numbers import long_number

    return long_number(value)
