"""Brute force, for a small graph so dense that nearly every variable would be on the frontier.

A sweep would then keep a long row for each state, with hardly a count in it. Here the energies of all spins of the
last few variables are one array, and a search through the other variables adds each factor's share once it is known.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import product

import numpy as np

from verify.graphs.incidence import Incidence
from verify.graphs.sweeps import Advance, are_symmetric, in_threads, subset_sums

_ARRAY_BITS = 17
_TASK_BITS = 7  # variables that one task searches through
_CALL_STEPS = 30_000
_BINNING_STEPS = 2  # for each configuration and each energy; a configuration also takes d steps to add up


class Enumeration:
    """A plan for counting. `energies[a][i]` is the whole number, at least 0, that factor a adds if it has i ones."""

    def __init__(self, graph: Incidence, energies: Sequence[tuple[int, ...]]) -> None:
        self.graph, self.energies = graph, energies
        self.is_symmetric = are_symmetric(energies)
        variables, d = graph.memberships.shape
        self.bits, self.length = min(2 * variables // 3, _ARRAY_BITS), sum(map(max, energies)) + 1
        self.bytes = float(4 * graph.members.size * 2**self.bits + 16 * _TASK_BITS * self.length)
        each = _CALL_STEPS + (_BINNING_STEPS + d) * 2**self.bits + _BINNING_STEPS * self.length
        free = variables - 1 if self.is_symmetric else variables
        self.steps = self.bytes + each * 2.0 ** min(free - self.bits, 200)

    def run(self, advance: Advance) -> Counter[int]:
        """The number of configurations of each energy."""
        variables, kind = len(self.graph.memberships), np.min_scalar_type(self.length)
        # A factor's share is known with its first variable outside the array. Its mask picks out those variables.
        known: list[list[tuple[int, list[np.ndarray]]]] = [[] for _ in range(variables)]
        for members, table in zip(self.graph.members.tolist(), self.energies, strict=True):
            outside = [v for v in members if v >= self.bits]
            ones = subset_sums([v in members for v in range(self.bits)])
            shares = [np.array(table[more:], kind)[ones] for more in range(len(outside) + 1)]
            known[min(outside, default=variables - 1)].append((sum(1 << v for v in outside), shares))

        def search(variable: int, spins: int, energies: np.ndarray, choices: tuple[tuple[int, ...], ...]) -> np.ndarray:
            if not choices:
                return np.bincount(energies, minlength=self.length)
            counts = np.zeros(self.length, np.int64)
            for more in (spins | spin << variable for spin in choices[0]):
                added = sum((shares[(more & mask).bit_count()] for mask, shares in known[variable]), energies)
                counts += search(variable - 1, more, added, choices[1:])
            return counts

        searched = min(variables - 1 - self.bits, _TASK_BITS)
        fixed = variables - 1 - self.bits - searched

        first, copies = ((0,), 2) if self.is_symmetric else ((0, 1), 1)

        def task(spins: tuple[tuple[int], ...], advance: Advance) -> np.ndarray:
            choices = (first, *spins, *[(0, 1)] * searched)
            counts = search(variables - 1, 0, np.zeros(1 << self.bits, kind), choices)
            advance(1 / 2**fixed)
            return counts

        parts = in_threads(task, product([(0,), (1,)], repeat=fixed), self.bytes, advance)
        total = sum(parts, np.zeros(self.length, np.int64))
        return Counter({energy: copies * int(total[energy]) for energy in np.flatnonzero(total).tolist()})
