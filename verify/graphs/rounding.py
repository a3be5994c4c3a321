"""A rigorous bound on the error of a partition function that is summed in floating point.

No number in the sum is negative, so nothing cancels. If no term of Z passes through more than N roundings, each of
relative size at most u = 2⁻⁵³, the computed sum lies between (1 − u)^N Z and (1 + u)^N Z. This holds in whatever
order a matrix product adds its terms, with or without fused multiplication.

An operation that underflows errs instead by at most 2⁻¹⁰²². The weights are at most 1, so on a graph of n variables
that changes Z by at most 2^(n + 2) times as much. There are fewer than 2¹⁰⁰ operations, which together change Z by
less than 2^(n − 900). This error is added only if an underflow cannot be ruled out.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from flint import arb

from verify.errors import Undecided
from verify.numeric import exact
from verify.numeric.arithmetic import ARB, precisions
from verify.numeric.exact import Exact

WEIGHT_ROUNDINGS = 3  # a weight is within one unit in the last place of the centre of a much narrower ball

_SAFE_EXPONENT = 1000  # floats between 2^−1000 and 2^1000 have their full precision
_UNDERFLOW_BITS = 900


@dataclass(frozen=True)
class RoundedWeights:
    """A factor's weights as floats, divided by the largest, whose logarithm is `log_largest`.

    No weight that is positive in truth is below 2^−`spread`.
    """

    values: np.ndarray
    log_largest: Exact
    spread: float

    @classmethod
    def of(cls, logarithms: Sequence[Exact | None]) -> "RoundedWeights":
        """The weights with these logarithms, where None stands for a weight of 0."""
        finite = [logarithm for logarithm in logarithms if logarithm is not None]
        largest = finite[0]
        for logarithm in finite:
            if exact.sign(logarithm - largest) > 0:
                largest = logarithm
        values = [0.0 if logarithm is None else _rounded_exp(logarithm - largest) for logarithm in logarithms]
        least = min(value for value, logarithm in zip(values, logarithms, strict=True) if logarithm is not None)
        return cls(np.array(values), largest, 1 - math.log2(least) if least else math.inf)


def _rounded_exp(exponent: Exact) -> float:
    """e^exponent, for an exponent that is not positive. A value below the range of floats becomes 0."""
    for bits in precisions(128):
        with ARB.precision(bits):
            ball = exact.enclose(exponent)
            if ball < -_SAFE_EXPONENT:
                return 0.0
            if (power := ball.exp()).rel_accuracy_bits() > 64:
                return float(power.mid())
    raise Undecided("a weight could not be computed to 64 bits")


class Scale:
    """The power of two that keeps a table of floats in range: an entry x stands for x·2^`exponent`."""

    def __init__(self) -> None:
        self.exponent = 0
        self.may_have_underflowed = False
        self._lowest = self._highest = 0.0  # bounds on the binary logarithms of the positive entries

    def prepare(self, table: np.ndarray, shrinking: float, growth: float) -> None:
        """Rescale the table if need be, before a step that may lower or raise its entries by so many bits."""
        if self._lowest - shrinking < -_SAFE_EXPONENT or self._highest + growth > _SAFE_EXPONENT:
            shift = math.frexp(table.max())[1]
            self._lowest = math.log2(table.min(where=table > 0, initial=math.inf)) - shift - 1
            self._highest = 0
            self.exponent += shift
            np.ldexp(table, -shift, out=table)
        self._lowest -= shrinking
        self._highest += growth
        if self._lowest < -_SAFE_EXPONENT or shrinking > _SAFE_EXPONENT:
            self.may_have_underflowed = True


def enclosed_sum(parts: Sequence[tuple[float, Scale]], roundings: int, variables: int) -> arb:
    """A ball around the true sum of the parts, none of whose terms was rounded more than so many times."""
    total = sum((arb(value) * arb(2) ** scale.exponent for value, scale in parts), arb(0))
    if any(scale.may_have_underflowed for _, scale in parts):
        total += arb(0, 1) * arb(2) ** (variables - _UNDERFLOW_BITS)
    return total * (1 + arb(0, 1) * ((1 - arb(2) ** -53) ** -roundings - 1))
