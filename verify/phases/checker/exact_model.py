"""One model in exact numbers, with the facts about its shape on which the checkers' rules depend."""

from collections.abc import Sequence
from functools import cached_property, cmp_to_key, lru_cache
from itertools import pairwise
from math import comb

from flint import fmpq

from verify import limits
from verify.errors import Rejected
from verify.factor_model import sequences
from verify.numeric import exact, notation
from verify.numeric.arithmetic import ARB, Arithmetic, Ball
from verify.numeric.exact import Exact, Logs


@lru_cache(maxsize=32)
def binomials(n: int) -> tuple[int, ...]:
    """Row n of Pascal's triangle.

    >>> binomials(3)
    (1, 3, 3, 1)
    """
    return tuple(comb(n, i) for i in range(n + 1))


def _compared(a: Exact, b: Exact) -> int:
    return exact.sign(a - b)


class ExactModel:
    """The degree d and the energies h. An energy None is infinite, and stands for the weight 0.

    A model with such a hard constraint comes from `of_weights`, and is only used at β = 1.

    >>> hard_core = ExactModel.of_weights(3, [fmpq(1), fmpq(1), fmpq(0)])
    >>> hard_core.h, hard_core.is_soft, hard_core.is_concave
    ((0, 0, None), False, False)
    """

    def __init__(self, d: int, h: Sequence[Exact | None]) -> None:
        self.d, self.k, self.h = d, len(h) - 1, tuple(h)
        self.finite = tuple(value for value in h if value is not None)
        self.is_soft = len(self.finite) == len(h)
        self.base = self.finite[0]
        """The energy that is subtracted from all. A common factor of the weights does not change F."""
        self._gaps = [None if value is None else self.base - value for value in h]

    @classmethod
    def of_weights(cls, d: int, weights: Sequence[fmpq]) -> "ExactModel":
        """The model that has these weights at β = 1."""
        return cls(d, [-exact.log(weight) if weight else None for weight in weights])

    @cached_property
    def is_symmetric(self) -> bool:
        """Whether h_i = h_{k−i}."""
        forbidden = [value is None for value in self.h]
        return forbidden == forbidden[::-1] and sequences.is_symmetric(self.finite)

    @cached_property
    def is_concave(self) -> bool:
        """Whether h is finite and concave."""
        return self.is_soft and sequences.is_concave(self.finite)

    @cached_property
    def mirrored(self) -> "ExactModel":
        """The model with 0 and 1 exchanged."""
        return self if self.is_symmetric else ExactModel(self.d, self.h[::-1])

    @cached_property
    def tilt(self) -> Exact:
        """(h_k − h_0)/k, for a soft model."""
        return (self.finite[-1] - self.base) / self.k

    @cached_property
    def levelled(self) -> "ExactModel":
        """The soft model less the line through its ends. That lowers t by β·tilt, and the field by d·β·tilt."""
        return ExactModel(self.d, [value - self.base - self.tilt * i for i, value in enumerate(self.finite)])

    @cached_property
    def drops(self) -> tuple[Exact, Exact]:
        """The least and the greatest h_i − h_{i+1}, over the finite energies. In a soft model they bound m/β."""
        drops = [a - b for a, b in pairwise(self.finite)] or [fmpq(0)]
        if self.is_concave:
            return drops[0], drops[-1]
        by_size = cmp_to_key(_compared)
        return min(drops, key=by_size), max(drops, key=by_size)

    @cached_property
    def input_length(self) -> int:
        """The characters in the longest energy."""
        return max(len(notation.text(value)) for value in self.finite)

    def weights(self, beta: Ball, arithmetic: Arithmetic = ARB) -> list[Ball]:
        """w_i = exp(−β (h_i − base))."""
        count = self.k // 2 + 1 if self.is_symmetric else self.k + 1
        w = [
            arithmetic.rational(fmpq(0)) if gap is None else arithmetic.exp(beta * exact.enclose(gap, arithmetic))
            for gap in self._gaps[:count]
        ]
        return w + w[: self.k + 1 - count][::-1]

    def rational_weights(self, beta: Exact) -> list[fmpq]:
        """The same as exact numbers. Raises Rejected unless they are rational."""
        w, size = list[fmpq](), 0
        for gap in self._gaps:
            if gap is None:
                weight = fmpq(0)
            else:
                weight = None if isinstance(gap, Logs) and isinstance(beta, Logs) else exact.rational_exp(gap * beta)
            if weight is None or (size := size + weight.height_bits()) > limits.MAX_EXACT_BITS:
                raise Rejected("the weights are not rational numbers of a size that can be written out")
            w.append(weight)
        return w
