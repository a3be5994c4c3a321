"""Small whole numbers, called levels, that stand for rational sequences while configurations are counted.

An entry h_i is h_0 plus the differences h_j − h_{j−1} for j ≤ i. So the sum of h over the factors is known from the
net number of times that each size of difference occurs. Those numbers are the digits of a level, which therefore does
not grow with h's denominators. Where multiples of one common unit are smaller, they are the only digit.
"""

import math
from collections.abc import Callable, Sequence
from functools import reduce
from itertools import accumulate, pairwise

from flint import fmpq

_Digit = tuple[fmpq, list[int]]
"""A unit, and how many of it each h_i − h_0 holds."""


def _base(multiples: list[int], factors: int) -> int:
    return (max(multiples) - min(multiples)) * factors + 1


def _digits(h: Sequence[fmpq], factors: int) -> list[_Digit]:
    differences = [b - a for a, b in pairwise(h)]
    by_size = [
        (size, [0, *accumulate((step == size) - (step == -size) for step in differences)])
        for size in sorted({abs(step) for step in differences if step})
    ]
    if not by_size:
        return []
    unit = reduce(fmpq.gcd, differences)
    if next(filter(None, differences)) < 0:  # so that (1, 0, 1) is counted as (0, 1, 0) is
        unit = -unit
    multiples = [int(((entry - h[0]) / unit).p) for entry in h]
    if _base(multiples, factors) <= math.prod(_base(counts, factors) for _, counts in by_size):
        return [(unit, multiples)]
    return by_size


def levels(sequences: Sequence[Sequence[fmpq]], factors: int) -> tuple[tuple[int, ...], Callable[[int], list[fmpq]]]:
    """A table of levels, and the function from its sum over the factors to the sum of each sequence.

    >>> table, totals = levels([(fmpq(0), fmpq(1), fmpq(1001, 1000), fmpq(1), fmpq(0))], factors=9)
    >>> table, totals(table[1] + table[2])
    ((0, 10, 11, 10, 0), [2001/1000])
    """
    table, place, digits = [0] * len(sequences[0]), 1, []
    starts = [factors * h[0] for h in sequences]
    for position, h in enumerate(sequences):
        for unit, multiples in _digits(h, factors):
            least, base = min(multiples), _base(multiples, factors)
            table = [level + place * (multiple - least) for level, multiple in zip(table, multiples, strict=True)]
            starts[position] += factors * least * unit
            digits.append((position, unit, base))
            place *= base

    def totals(level: int) -> list[fmpq]:
        sums = list(starts)
        for position, unit, base in digits:
            level, digit = divmod(level, base)
            sums[position] += digit * unit
        return sums

    return tuple(table), totals
