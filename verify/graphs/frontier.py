"""The sweep whose state is the spins of the frontier: the variables that share a factor with an eliminated one.

Eliminating a variable sums over its two spins, and takes in the energy of its factors. A few variables that would
stay long on the frontier are fixed instead, and the sweep is run once for each choice of their spins. The first of
them is always 0, because flipping every spin keeps the energy.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import product

import numpy as np

from verify import limits
from verify.graphs.incidence import Incidence
from verify.graphs.tables import Block, Table, row_bytes, term_steps

BLOCK_BITS = 13
_CACHE_BYTES = 1 << 24
_CALL_STEPS = 100_000  # the cost of a step of the sweep, however small its table
_MOST_FIXED = 40


def sums(weights: Sequence[int]) -> np.ndarray:
    """Entry i is the sum of the weights at the positions where i has a binary digit 1."""
    result = np.zeros(1 << len(weights), np.intp)
    for position, weight in enumerate(weights):
        np.add(result[: 1 << position], weight, out=result[1 << position : 2 << position])
    return result


class FrontierSweep:
    """A plan for counting. `energies[a][i]` is the whole number, at least 0, that factor a adds if it has i ones."""

    def __init__(self, graph: Incidence, energies: Sequence[tuple[int, ...]], order: np.ndarray) -> None:
        self.graph, self.energies, self.order = graph, energies, order
        self.highest = np.array([max(table) for table in energies], float)
        self.fixed: list[int] = []
        self._schedule()
        self.width = int(self.widths.max())
        while len(self.fixed) < _MOST_FIXED and len(self.order) > 1 and (not self.fixed or self.bytes > _CACHE_BYTES):
            before, order, must = self.steps, self.order, not self.fixed or self.bytes > limits.MAX_COUNTING_BYTES
            spent = np.concatenate([[0], self.costs.cumsum()])
            longest = int(np.argmax(spent[1:] - spent[self.entry[order]]))
            self.fixed.append(int(order[longest]))
            self.order = np.delete(order, longest)
            self._schedule()
            if not must and self.steps > 1.1 * before:  # a smaller table is worth a little repeated work, not more
                self.order, self.fixed = order, self.fixed[:-1]
                self._schedule()
                break

    def _schedule(self) -> None:
        """When each factor is taken in and each variable joins the frontier, and what the steps will cost."""
        count = len(self.order)
        self.turn = np.full(len(self.graph.memberships), count - 1)
        self.turn[self.order] = np.arange(count)
        self.taken = self.turn[self.graph.members].min(1)
        self.entry = self.taken[self.graph.memberships].min(1)
        self.widths = (np.bincount(self.entry[self.order], minlength=count) - 1).cumsum()
        self.reach = np.bincount(self.taken, self.highest, count)
        self.terms, self.tops, self.bits = self._growth()
        size = row_bytes(self.tops + 1 + self.reach.max(), self.bits)
        states = np.exp2(np.minimum(self.widths, 200))
        self.costs = states * (self.terms + 0.5) * term_steps(size)
        self.steps = float((self.costs + _CALL_STEPS).sum()) * 2 ** max(len(self.fixed) - 1, 0)
        self.bytes = 2 * float(((states + 4) * size).max())

    def _growth(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """After each step: the terms in a row's sum, the highest energy, and the bits of the largest count."""
        return np.full(len(self.order), 2), self.reach.cumsum(), np.arange(1, len(self.order) + 1)

    def _terms(
        self, step: int, before: list[int], after: list[int], spins: dict[int, int]
    ) -> tuple[Iterator[Block], list[int]]:
        """The sums that eliminate one variable, and which of their terms are subtracted."""
        variable = int(self.order[step])
        low, high = [*after[:BLOCK_BITS], variable], after[BLOCK_BITS:]
        place = {v: 1 << position for position, v in enumerate(before)}
        sources = sums([place.get(v, 0) for v in low]).reshape(2, -1)
        lookups = []
        for factor in np.flatnonzero(self.taken == step).tolist():
            members = self.graph.members[factor].tolist()
            near, far = (sums([v in members for v in part]) for part in (low, high))
            ones = near.reshape(2, -1) + sum(spins.get(v, 0) for v in members)
            table = np.array(self.energies[factor])
            lookups.append(([table[more:].take(ones) for more in range(far[-1] + 1)], far))
        blocks = (
            (sources + offset, sum((powers[far[block]] for powers, far in lookups), np.zeros_like(sources)))
            for block, offset in enumerate(sums([place.get(v, 0) for v in high]))
        )
        return blocks, []

    def _density(self, total: list[int]) -> Counter[int]:
        """The density of states, from the sum of the last rows of all runs."""
        return Counter({energy: 2 * count for energy, count in enumerate(total) if count})

    def run(self, advance: Callable[[float], None]) -> Counter[int]:
        """The number of configurations of each energy. `advance` is told each share of the work that is done."""
        table = Table(int(self.reach.max()), int(self.bytes) // 2)
        frontiers: list[list[int]] = [[]]
        for step, variable in enumerate(self.order.tolist()):
            joining = self.order[self.entry[self.order] == step].tolist()
            frontiers.append([v for v in joining + frontiers[-1] if v != variable])
        shares = self.costs / self.costs.sum() / 2 ** (len(self.fixed) - 1)
        total = np.zeros(1, object)
        for choice in product((0,), *[(0, 1)] * (len(self.fixed) - 1)):
            spins = dict(zip(self.fixed, choice, strict=True))
            table.restart()
            for step, after in enumerate(frontiers[1:]):
                blocks, negated = self._terms(step, frontiers[step], after, spins)
                top, terms, bound = int(self.tops[step]), int(self.terms[step]), 1 << int(self.bits[step])
                table.step(blocks, 1 << len(after), top, terms, bound, negated)
                advance(shares[step])
            total = total + np.array(table.rows()[0], object)
        return self._density(total.tolist())
