"""The weights of a factor at one temperature and field, and the partition function that exact counts give for them.

Every variable lies in d factors, so a field B is the same as multiplying each weight w_i by e^{Bi/d}.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import reduce

from flint import arb, fmpq

from verify import limits
from verify.errors import InputError, Undecided
from verify.numeric import exact
from verify.numeric.arithmetic import ARB, precisions
from verify.numeric.enclosure import Enclosure
from verify.numeric.exact import Exact

Counts = Mapping[tuple[fmpq, ...], int]
"""The number of configurations for each value of some sequences' sums over the factors."""

NO_CONFIGURATION = "the weights forbid every configuration of this graph, so Z is 0"


@dataclass(frozen=True)
class Weights:
    """log w_i = Σ_j couplings[j]·sequences[j][i]. A coupling of None makes w_i zero where its sequence is not."""

    sequences: tuple[tuple[fmpq, ...], ...]
    couplings: tuple[Exact | None, ...]

    @classmethod
    def listed(cls, weights: Sequence[fmpq]) -> "Weights":
        """These weights, with one sequence to mark the places of each value."""
        values = sorted(set(weights) - {fmpq(1)}) or [fmpq(1)]
        marks = tuple(tuple(fmpq(int(weight == value)) for weight in weights) for value in values)
        return cls(marks, tuple(exact.log(value) if value else None for value in values))

    def in_field(self, field: Exact, d: int) -> "Weights":
        """The same weights with a field on variables of degree d."""
        if not exact.sign(field):
            return self
        ones = tuple(fmpq(i, d) for i in range(len(self.sequences[0])))
        return Weights((*self.sequences, ones), (*self.couplings, field))

    def logarithms(self) -> list[Exact | None]:
        """log w_i for each i, or None where w_i is 0."""
        return [self._logarithm(entries) for entries in zip(*self.sequences, strict=True)]

    def _logarithm(self, entries: Sequence[fmpq]) -> Exact | None:
        total: Exact = fmpq(0)
        for coupling, entry in zip(self.couplings, entries, strict=True):
            if coupling is not None:
                total = coupling * entry + total
            elif entry:
                return None
        return total

    def _allowed(self, counts: Counts) -> Counts:
        zeros = [j for j, coupling in enumerate(self.couplings) if coupling is None]
        return {sums: count for sums, count in counts.items() if not any(sums[j] for j in zeros)}

    def rational_value(self, counts: Counts) -> fmpq | None:
        """Z, if every term is rational and small enough to write out."""
        counts = self._allowed(counts)
        terms = [fmpq(count) for count in counts.values()]
        for coupling, sums in zip(self.couplings, zip(*counts, strict=True), strict=False):
            if coupling is None or not any(sums):
                continue
            unit = reduce(fmpq.gcd, sums, fmpq(0))
            base, powers = exact.rational_exp(coupling * unit), [int((total / unit).p) for total in sums]
            if base is None or (base != 1 and sum(map(abs, powers)) * base.height_bits() > limits.MAX_EXACT_BITS):
                return None
            if base != 1:
                terms = [term * base**power for term, power in zip(terms, powers, strict=True)]
        return sum(terms, fmpq(0))

    def free_energy(self, counts: Counts, variables: int, digits: int) -> Enclosure:
        """log Z / `variables`, enclosed to so many significant digits."""
        if not (counts := self._allowed(counts)):
            raise InputError(NO_CONFIGURATION)
        for bits in precisions(4 * digits + 32):
            with ARB.precision(bits):
                balls = [arb(0) if coupling is None else exact.enclose(coupling) for coupling in self.couplings]

                def exponent(sums: Sequence[fmpq], balls: list[arb] = balls) -> arb:
                    return sum((ball * total for ball, total in zip(balls, sums, strict=True)), arb(0))

                leading = max(counts, key=lambda sums: exponent(sums).mid())
                total = arb(0)
                for sums, count in counts.items():
                    total += count * exponent([a - b for a, b in zip(sums, leading, strict=True)]).exp()
                result = (total.log() + exponent(leading)) / variables
                if result.is_finite() and (enclosure := Enclosure.of(result, digits)).is_tight:
                    return enclosure
            if self.rational_value(counts) == 1:
                return Enclosure(fmpq(0), fmpq(0), digits)
        raise Undecided(f"the free energy is too near 0 to give {digits} significant digits")
