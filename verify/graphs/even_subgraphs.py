"""The frontier sweep for k = 2 in the basis of the high-temperature expansion, where counts and degrees are smaller.

With σ = ±1, an edge weighs ((1 + y) + (1 − y) σσ′)/2. Summing over a spin keeps only the sets of edges that meet it
an even number of times. So the state is the parity of each frontier variable, and a row counts sets of edges by
their size; an edge to a fixed variable counts with that variable's σ. On a cubic graph the counts have half the bits,
and the rows two thirds of the length.

A step changes only the parities at its own edges, whatever the others are. So several steps make one pass over the
table.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from flint import fmpz_poly

from verify.graphs.frontier import FrontierSweep
from verify.graphs.sweeps import subset_sums
from verify.graphs.tables import Table

_CHANGED_BITS = 8  # parities that one pass changes
_CACHED_BITS = 11  # and those that it has in the cache at once
_MOST_EDGES = 20  # in one pass, which makes no carries and needs the words of its last sums from the start


class _Pass(NamedTuple):
    """Some steps, the arguments of `Table.stages`, and for each term of each stage its set of edges."""

    steps: range
    rows: np.ndarray
    groups: np.ndarray
    run: int
    stages: list[tuple[np.ndarray, np.ndarray]]


class EvenSubgraphSweep(FrontierSweep):
    """A plan for counting when every factor has the energies (0, 1, 0)."""

    _PRICE, _WRITING = 0.7, -0.4  # a sum of t terms takes t − 1 additions, and stays in the cache

    def _growth(self, energy: np.ndarray, entry: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        turns, d = np.arange(len(energy)), self.graph.memberships.shape[1]
        is_new = entry == turns
        # The state says whether an edge to a variable that joins now is in the set. The other edges close cycles.
        closing = np.diff(energy, prepend=0) - np.bincount(entry[~is_new], minlength=len(entry))
        # An eliminated variable of odd degree leaves out at least one edge, and an edge has two ends.
        tops = np.maximum.accumulate(energy - d % 2 * (turns + 1) / 2) // 1
        return tops, (closing - (is_new & (closing > 0))).cumsum()

    @cached_property
    def _edges(self) -> list[list[list[int]]]:
        """The edges of each step."""
        return [self.graph.members[self.taken == step].tolist() for step in range(len(self.costs))]

    def _stage(self, step: int, before: list[int]) -> tuple[list[int], np.ndarray, np.ndarray]:
        """The variables after this step; and for each term of each of their states, its old row and set of edges."""
        arriving, leaving = self._moving(step)
        joining, staying = ([v for v in part if v not in leaving] for part in (arriving, before))
        passing = [v for v in arriving if v in leaving]
        place = {v: 1 << position for position, v in enumerate(before + joining + passing)}
        toggles = subset_sums([place.get(u, 0) ^ place.get(v, 0) for u, v in self._edges[step]], np.bitwise_xor)
        # The sets that give the parities of those that join are a coset, so there are equally many, or none.
        patterns, old = np.divmod(toggles, 1 << len(before))
        subsets = np.argsort(patterns).reshape(-1, np.count_nonzero(patterns == 0)).T
        subsets = subsets[:, patterns[subsets[0]] < 1 << len(joining)]
        sources, edges = np.zeros((2, len(subsets), 1 + (1 << len(staying + joining))), np.intp)
        states = 1 + (patterns[subsets[0], None] << len(staying)) + np.arange(1 << len(staying))
        sources[:, states] = 1 + (old[subsets][:, :, None] ^ subset_sums([place[v] for v in staying]))
        edges[:, states] = subsets[:, :, None]
        return staying + joining, sources, edges

    def _next_steps(self, first: int, frontier: list[int]) -> tuple[range, list[int], int]:
        """The steps of one pass, the variables of the frontier that they change, and the most such at any time."""
        touched: set[int] = set()
        edges = growth = peak = 0
        for step in range(first, len(self.costs)):
            joining, leaving = self._moving(step)
            touched.update(leaving, *self._edges[step])
            edges, growth = edges + len(self._edges[step]), growth + len(joining) - len(leaving)
            changed, peak = [v for v in frontier if v in touched], max(peak, growth)
            if step > first and (len(changed) + peak > _CHANGED_BITS or edges > _MOST_EDGES):
                break
            found = range(first, step + 1), changed, len(changed) + peak
        return found

    @cached_property
    def _passes(self) -> list[_Pass]:
        """The steps in passes that change few parities. These are the same for all spins of the fixed variables."""
        passes, first = [], 0
        frontier: list[int] = []
        while first < len(self.costs):
            steps, changed, bits = self._next_steps(first, frontier)
            others, beside = [v for v in frontier if v not in changed], max(_CACHED_BITS - bits, 0)
            rows, groups = (subset_sums([1 << frontier.index(v) for v in part]) for part in (changed, others))
            stages = []
            for step in steps:
                changed, sources, edges = self._stage(step, changed)
                stages.append((sources, edges))
            passes.append(_Pass(steps, rows, groups, 1 << len(others[:beside]), stages))
            frontier, first = others[:beside] + changed + others[beside:], steps.stop
        return passes

    def _sweep(self, table: Table, spins: dict[int, int]) -> Iterator[float]:
        for steps, rows, groups, run, terms in self._passes:
            stages = []
            for step, (sources, edges) in zip(steps, terms, strict=True):
                flips = [spins.get(u, 0) ^ spins.get(v, 0) for u, v in self._edges[step]]
                stages.append(
                    (sources, subset_sums([1] * len(flips))[edges], 1 - 2 * subset_sums(flips, np.bitwise_xor)[edges])
                )
            table.stages(rows, groups, run, stages, int(self.lengths[max(steps.start - 1, 0) : steps.stop].max()))
            yield self.costs[steps].sum()

    def _density(self, total: fmpz_poly) -> Counter[int]:
        """Z = 2^{n−m} Σ_j A_j (1 + y)^{m−j} (1 − y)^j, where A_j counts the even subgraphs of j edges."""
        variables, edges = len(self.graph.memberships), len(self.graph.members)
        shifted = total(fmpz_poly([-1, 2]))  # (1 − y)/(1 + y) = 2/(1 + y) − 1
        scaled = fmpz_poly([shifted[j] for j in range(edges, -1, -1)])(fmpz_poly([1, 1]))
        halvings = edges + len(self.fixed) - 1
        return Counter({e: int(count) << variables >> halvings for e, count in enumerate(scaled.coeffs()) if count})
