"""The frontier sweep at one temperature, where each state holds one float in place of a row of counts.

The order of the variables, and the idea of fixing some, are those of `frontier`. The factors are taken in groups.
The product of a group's weights is a transfer matrix, from the spins that leave the frontier to those that join it,
with one such matrix for each choice of the spins that the group reads and leaves in place. `rounding` bounds the error.

A table has one binary digit of its index for each variable. Lists of variables start at the lowest digit.
"""

import math
import threading
from itertools import pairwise

import numpy as np
from flint import arb

from verify.graphs.incidence import Incidence
from verify.graphs.rounding import WEIGHT_ROUNDINGS, RoundedWeights, Scale, enclosed_sum
from verify.graphs.sweeps import Advance, choice_count, fixed_spins, in_threads, subset_sums

# Sizes, as binary logarithms of numbers of floats.
_LINE_BITS = 3  # a line of the cache
_BLOCK_BITS = 15  # the part of a table that is rearranged and multiplied at once
_PRODUCT_BITS = 18  # the multiplications in one matrix product; past this BLAS starts threads of its own
_CACHED_BITS = 20  # a table that is not worth halving
_LARGEST_BITS = 24  # a table or a transfer matrix that must be halved
_SUM_BITS = 6  # the terms of one sum, each of which adds a rounding

_LARGEST_GROUP = 24  # factors
_MOST_FIXED = 40
_REPETITION = 1.1  # a table half the size is worth this much more work

# Costs, in the steps of `counting`.
_GROUP_STEPS, _FACTOR_STEPS = 30_000, 6_000
_MATRIX_STEPS, _READING_STEPS, _WRITING_STEPS, _PRODUCT_STEPS = 2, 0.8, 0.5, 0.04  # for each entry or multiplication


class _Group:
    """Some factors, and how to take a table through them.

    `factors` lists the variables of each. `before` is the frontier, and `next_use` says when each variable that is
    needed after this group is next read. Other variables are summed over, unless they are `fixed`.
    """

    def __init__(self, factors: list[list[int]], before: list[int], next_use: dict[int, int], fixed: list[int]) -> None:
        read = dict.fromkeys(v for members in factors for v in members if v not in fixed)
        leaving = [v for v in before if v not in next_use]
        joining = sorted((v for v in read if v in next_use and v not in before), key=next_use.__getitem__, reverse=True)
        passing = [v for v in read if v not in next_use and v not in before]
        staying = [v for v in before if v in next_use]

        # A block holds whole lines of the cache, and then as many variables as possible that the group does not read.
        ranked = sorted(staying, key=lambda v: (v not in before[:_LINE_BITS], v in read))
        inner = ranked[: max(_BLOCK_BITS - max(len(leaving), len(joining)), 0)]
        outer = [v for v in staying if v not in inner]
        unread, selecting = [v for v in inner if v not in read], [v for v in inner if v in read]
        if unread[:_LINE_BITS] != before[:_LINE_BITS]:  # entries move one by one, so they may as well be sorted
            unread.sort(key=next_use.__getitem__, reverse=True)
        width = max(_PRODUCT_BITS - len(leaving) - len(joining), 0)
        columns, stacked = unread[:width], unread[width:]
        block = columns + leaving + stacked + selecting
        self.after = columns + joining + stacked + selecting + outer

        run = next((n for n, (u, v) in enumerate(zip(block, before, strict=False)) if u != v), len(block))
        place = {v: 1 << position for position, v in enumerate(before[run:])}
        self._run = 1 << run  # so many neighbouring entries are fetched together
        self._sources = subset_sums([place[v] for v in block[run:]])
        self._offsets = subset_sums([place[v] for v in outer]).tolist()
        choosing = [v for v in outer if v in read]
        self._choices = subset_sums([1 << choosing.index(v) if v in read else 0 for v in outer]).tolist()
        self._block_shape = tuple(1 << len(part) for part in (selecting, stacked, leaving, columns))
        self._matrix_shape = (-1, 1 << len(selecting), 1, 1 << len(joining), 1 << len(leaving))

        axes = (leaving + joining + selecting + choosing + passing)[::-1]
        last_reader = {v: position for position, members in enumerate(factors) for v in members}
        self._factors = [
            (
                [v for v in members if v in fixed],
                subset_sums([1 for v in members if v in read]).reshape([1 + (v in members) for v in axes]),
                [axes.index(v) for v in passing if last_reader[v] == position],
            )
            for position, members in enumerate(factors)
        ]
        self.summed = len(leaving) + len(passing)
        self.roundings = (WEIGHT_ROUNDINGS + 1) * len(factors) + len(passing) + (1 << len(leaving))

    def __len__(self) -> int:
        return len(self._factors)

    def _matrices(self, weights: np.ndarray, spins: dict[int, int]) -> np.ndarray:
        product = np.ones(())
        for fixed, ones, finished_axes in self._factors:
            product = product * weights[sum(spins[v] for v in fixed) :][ones]
            for axis in finished_axes:
                product = product.sum(axis, keepdims=True)
        return product.reshape(self._matrix_shape)

    def apply(self, weights: np.ndarray, spins: dict[int, int], table: np.ndarray, memory: np.ndarray) -> np.ndarray:
        """The next table, which is written to the start of `memory`."""
        matrices, runs = self._matrices(weights, spins), table.reshape(-1, self._run)
        result = memory[: 1 << len(self.after)]
        targets = result.reshape(len(self._offsets), *self._block_shape[:2], -1, self._block_shape[3])
        for offset, choice, target in zip(self._offsets, self._choices, targets, strict=True):
            block = runs[offset:].take(self._sources, axis=0, mode="clip")
            np.matmul(matrices[choice], block.reshape(self._block_shape), out=target)
        return result


class TransferSweep:
    """A plan for summing Z in floating point. `is_symmetric` promises that flipping every spin keeps the weight."""

    def __init__(self, graph: Incidence, order: np.ndarray, is_symmetric: bool) -> None:
        self.graph, self.is_symmetric = graph, is_symmetric
        turns = np.sort(np.argsort(order)[graph.members], axis=1)
        self.members = graph.members[np.lexsort(turns.T[::-1])]
        self._positions = Incidence(self.members).memberships  # of each variable's factors, ascending
        self.fixed: list[int] = []
        self._schedule()
        while len(self.fixed) < min(_MOST_FIXED, len(order) - 1):
            is_needed = (is_symmetric and not self.fixed) or self._largest > _LARGEST_BITS
            if not is_needed and self._largest <= _CACHED_BITS:
                break
            before = self.steps
            self.fixed.append(self._costliest_variable())
            self._schedule()
            if not is_needed and self.steps > _REPETITION * before:
                self.fixed.pop()
                self._schedule()
                break

    def _costliest_variable(self) -> int:
        """The free variable whose time on the frontier costs most."""
        spent = np.concatenate([[0], self._costs.cumsum()])
        groups = self._stops.searchsorted(self._positions, side="right") - 1
        costs = spent[groups[:, -1] + 1] - spent[groups[:, 0]]
        costs[self.fixed] = -1
        return int(costs.argmax())

    def _schedule(self) -> None:
        """Cut the sequence of factors into the groups of least total cost, by dynamic programming.

        Entry [i, j] of each table here is about the group of j + 1 factors that starts at position i.
        """
        count, span = len(self.members), np.arange(_LARGEST_GROUP)
        positions = np.delete(self._positions, self.fixed, axis=0)
        first, last = positions[:, 0], positions[:, -1]
        ends = np.minimum(np.arange(count)[:, None] + span + 1, count)

        def within(starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
            """How many of the intervals from `starts` to `stops` lie inside each group."""
            table = np.zeros((count + _LARGEST_GROUP, _LARGEST_GROUP))
            is_short = stops - starts < _LARGEST_GROUP
            np.add.at(table, (stops[is_short], (stops - starts)[is_short]), 1)
            return table.cumsum(1)[np.arange(count)[:, None] + span, span].cumsum(1)

        widths = np.append(0, (np.bincount(first, minlength=count) - np.bincount(last, minlength=count)).cumsum())
        passing = within(first, last)
        read = within(positions, positions) - within(positions[:, :-1], positions[:, 1:])
        joining, leaving = within(first, first) - passing, within(last, last) - passing
        before, after = widths[:-1, None], widths[ends]

        def size(bits: np.ndarray) -> np.ndarray:
            return np.exp2(np.minimum(bits, 200))

        costs = (
            _GROUP_STEPS
            + _FACTOR_STEPS * (span + 1)
            + _MATRIX_STEPS * size(read).cumsum(1)
            + _READING_STEPS * size(before)
            + _WRITING_STEPS * size(after)
            + _PRODUCT_STEPS * size(before + joining)
        )
        costs[(leaving > _SUM_BITS) & (span > 0)] = math.inf
        remaining, lengths = np.zeros(count + _LARGEST_GROUP), [0] * count
        for start in reversed(range(count)):
            totals = costs[start] + remaining[start + 1 : start + 1 + _LARGEST_GROUP]
            best = int(totals.argmin())
            remaining[start], lengths[start] = totals[best], best + 1
        stops = [0]
        while stops[-1] < count:
            stops.append(stops[-1] + lengths[stops[-1]])

        self._stops = np.array(stops)
        chosen = self._stops[:-1], np.diff(stops) - 1
        self._costs, self._widths = costs[chosen], widths[stops]
        self._largest = int(max(self._widths.max(), read[chosen].max()))
        self.bytes = 32 * 2.0 ** min(self._largest, 200)
        self.steps = float(remaining[0]) * choice_count(self.fixed, self.is_symmetric)

    def _groups(self) -> list[_Group]:
        groups: list[_Group] = []
        frontier: list[int] = []
        positions = self._positions.tolist()
        for start, stop in pairwise(self._stops.tolist()):
            factors = self.members[start:stop].tolist()
            present = set(frontier).union(*factors).difference(self.fixed)
            next_use = {v: min(p for p in positions[v] if p >= stop) for v in present if positions[v][-1] >= stop}
            groups.append(_Group(factors, frontier, next_use, self.fixed))
            frontier = groups[-1].after
        return groups

    def run(self, weights: RoundedWeights, advance: Advance) -> arb:
        """A ball around Z for these weights."""
        groups, own = self._groups(), threading.local()

        def sweep(spins: dict[int, int], advance: Advance) -> tuple[float, Scale]:
            if not hasattr(own, "memories"):
                own.memories = np.empty((2, 1 << int(self._widths.max())))
            table, scale = np.ones(1), Scale()
            for position, (group, cost) in enumerate(zip(groups, self._costs, strict=True)):
                with np.errstate(under="ignore"):
                    scale.prepare(table, shrinking=len(group) * weights.spread, growth=group.summed + 1)
                    table = group.apply(weights.values, spins, table, own.memories[position % 2])
                advance(cost / self.steps)
            return float(table[0]), scale

        parts = list(in_threads(sweep, fixed_spins(self.fixed, self.is_symmetric), self.bytes, advance))
        parts.sort(key=lambda part: (part[1].exponent, part[0]))  # so that every run rounds alike
        total = enclosed_sum(parts, sum(group.roundings for group in groups), len(self._positions))
        return 2 * total if self.is_symmetric else total
