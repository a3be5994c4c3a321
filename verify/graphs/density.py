"""The density of states of a graph, which gives its partition function at every β."""

from collections.abc import Mapping
from fractions import Fraction
from functools import reduce
from typing import Any

from flint import arb, fmpq

from verify import limits
from verify.errors import InputError, Undecided
from verify.numeric import exact
from verify.numeric.arithmetic import ARB, precisions
from verify.numeric.enclosure import Enclosure
from verify.numeric.exact import Exact
from verify.phases.inputs import inverse_temperature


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

    def rational_value(self, beta: Exact) -> fmpq | None:
        """Z(β), if every exp(−βH) is rational and small enough to write out."""
        unit = reduce(fmpq.gcd, (energy for energy, _ in self._terms), fmpq(0)) or fmpq(1)
        powers = [((energy / unit).p, count) for energy, count in self._terms]
        total = sum(abs(power) for power, _ in powers)
        base = exact.rational_exp(-beta * unit) if total else fmpq(1)
        if base is None or (base != 1 and total * base.height_bits() > limits.MAX_EXACT_BITS):
            return None
        return sum((count * base ** (0 if base == 1 else int(power)) for power, count in powers), fmpq(0))

    def partition_function(self, beta: object = None) -> Any:
        """Z as a SymPy expression in the symbol `beta`; or, given a β such as "log(2)", as a rational number."""
        import sympy

        from verify.factor_model import symbols

        if beta is None:
            return sympy.Add(*(n * sympy.exp(-exact.to_sympy(energy) * symbols.beta) for energy, n in self._terms))
        if (value := self.rational_value(inverse_temperature(beta))) is None:
            raise InputError("at this beta Z is not a rational number that can be written out; use free_energy")
        return exact.to_sympy(value)

    def free_energy(self, beta: object, digits: int = 30) -> Enclosure:
        """Φ_G(β) = log Z(β) / |V|, enclosed to so many significant digits."""
        value, digits = inverse_temperature(beta), limits.within("digits", digits, 1, limits.MAX_DIGITS)
        lowest = self._terms[0][0]
        for bits in precisions(4 * digits + 32):
            with ARB.precision(bits):
                ball = exact.enclose(value)
                total = sum((n * (ball * (lowest - energy)).exp() for energy, n in self._terms), arb(0))
                result = (total.log() - ball * lowest) / self.variables
                if result.is_finite() and (enclosure := Enclosure.of(result, digits)).is_tight:
                    return enclosure
            if self.rational_value(value) == 1:
                return Enclosure(fmpq(0), fmpq(0), digits)
        raise Undecided(f"the free energy is too near 0 to give {digits} significant digits")
