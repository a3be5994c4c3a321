"""Small whole numbers that stand for a rational h while its configurations are counted.

A symmetric h is h₀ plus the rises h_j − h_{j−1} for j ≤ min(i, k − i). So the energy of a configuration is known from
how often each distinct rise is climbed. A level is either the energy in a common unit, or those numbers as its digits,
whichever is smaller. The second does not grow with h's denominators.
"""

from collections import Counter
from collections.abc import Callable
from functools import reduce
from itertools import accumulate, pairwise

from flint import fmpq


def levels(h: tuple[fmpq, ...], factors: int) -> tuple[tuple[int, ...], Callable[[int], fmpq]]:
    """A symmetric concave table that starts at 0, and the energy of a configuration whose entries sum to a level.

    >>> table, energy = levels((fmpq(0), fmpq(1), fmpq(1001, 1000), fmpq(1), fmpq(0)), factors=9)
    >>> table, energy(table[1] + table[2])
    ((0, 10, 11, 10, 0), 2001/1000)
    """
    k = len(h) - 1
    rises = [b - a for a, b in pairwise(h[: k // 2 + 1])]
    unit = reduce(fmpq.gcd, rises) or fmpq(1)
    weights, radix = {fmpq(0): 0}, 1
    for rise, times in Counter(filter(None, reversed(rises))).items():  # they ascend, as h is concave
        weights[rise], radix = radix, radix * (times * factors + 1)
    digits = [(weight, rise) for rise, weight in reversed(weights.items()) if rise]
    steps = [weights[rise] for rise in rises]
    if sum(rises) / unit <= sum(steps):
        digits, steps = [(1, unit)], [int((rise / unit).p) for rise in rises]
    heights = [0, *accumulate(steps)]

    def energy(level: int) -> fmpq:
        total = factors * h[0]
        for weight, rise in digits:
            times, level = divmod(level, weight)
            total += times * rise
        return total

    return tuple(heights[min(i, k - i)] for i in range(k + 1)), energy
