"""The sweep whose state is the spins of the frontier: the variables that share a factor with an eliminated one.

Eliminating a variable sums over its two spins, and takes in the energy of its factors. A few variables that would
stay long on the frontier are fixed instead, and the sweep is run once for each choice of their spins. The first of
them is always 0, because flipping every spin keeps the energy.
"""

import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from functools import reduce
from itertools import product

import numpy as np

from verify import limits, parallel
from verify.graphs.incidence import Incidence
from verify.graphs.tables import Block, Table, row_bytes, term_steps

BLOCK_BITS = 13
_CACHE_BYTES = 1 << 24
_CALL_STEPS = 100_000  # the cost of a step of the sweep, however small its table
_WRITING = 1  # the cost of writing a row, in terms of its sum
_MOST_TURNS = 4  # in one step
_MOST_FIXED = 40
_REPETITION = 1.1  # a table half the size is worth this much more work


def sums(weights: Sequence[int], add: np.ufunc = np.add) -> np.ndarray:
    """Entry i is the sum of the weights at the positions where i has a binary digit 1."""
    result = np.zeros(1 << len(weights), np.intp)
    for position, weight in enumerate(weights):
        add(result[: 1 << position], weight, out=result[1 << position : 2 << position])
    return result


def _stops(states: list[float], bits: list[float]) -> np.ndarray:
    """The turns after which a table is written. A turn joins the next where the longer sums cost less than a table."""
    stops, written = [-1], 0.0
    for turn in range(len(states) - 1):
        terms, following = 2 ** (bits[turn] - written), 2 ** (bits[turn + 1] - bits[turn])
        apart = states[turn] * (terms + _WRITING) + states[turn + 1] * following
        if turn - stops[-1] == _MOST_TURNS or apart < states[turn + 1] * terms * following:
            stops.append(turn)
            written = bits[turn]
    return np.array([*stops[1:], len(states) - 1])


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
            longest = int(np.argmax(spent[self.leaves + 1] - spent[self.joins]))
            self.fixed.append(int(order[longest]))
            self.order = np.delete(order, longest)
            self._schedule()
            if not must and self.steps > _REPETITION * before:
                self.order, self.fixed = order, self.fixed[:-1]
                self._schedule()
                break

    def _schedule(self) -> None:
        """Group the variables' turns into steps. Find the step at which each variable joins the frontier and leaves it,
        the step at which each factor is taken in, and what the steps will cost.
        """
        count = len(self.order)
        turn = np.full(len(self.graph.memberships), count - 1)
        turn[self.order] = np.arange(count)
        taken = turn[self.graph.members].min(1)
        entry = taken[self.graph.memberships].min(1)[self.order]
        widths = (np.bincount(entry, minlength=count) - 1).cumsum()
        energy = np.bincount(taken, self.highest, count).cumsum()
        tops, bits = self._growth(energy, entry)
        states = np.exp2(np.minimum(widths, 200))
        stops = _stops(states.tolist(), bits.tolist())
        self.taken, self.joins, self.leaves = (stops.searchsorted(turns) for turns in (taken, entry, np.arange(count)))
        self.widths, self.tops, self.bits = widths, tops[stops], bits[stops]
        self.reach, self.terms = np.diff(energy[stops], prepend=0).max(), np.exp2(np.diff(self.bits, prepend=0))
        size = row_bytes(self.tops + 1 + self.reach, self.bits)
        self.costs = states[stops] * (self.terms + _WRITING) * term_steps(size)
        self.steps = float((self.costs + _CALL_STEPS).sum()) * 2 ** max(len(self.fixed) - 1, 0)
        self.bytes = 2 * float(((states[stops] + 4) * size).max())

    def _growth(self, energy: np.ndarray, entry: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The highest power of y and the bits of the largest count, after each turn.

        `energy` is the most that the factors taken in can have; `entry` is the turn that brings each variable in.
        """
        return energy, np.arange(1, len(energy) + 1)

    def _terms(
        self, step: int, before: list[int], after: list[int], spins: dict[int, int]
    ) -> tuple[Iterator[Block], list[int]]:
        """The sums that eliminate this step's variables, and which of their terms are subtracted."""
        leaving = self.order[self.leaves == step].tolist()
        low, high, shape = after[:BLOCK_BITS] + leaving, after[BLOCK_BITS:], (1 << len(leaving), -1)
        place = {v: 1 << position for position, v in enumerate(before)}
        sources = sums([place.get(v, 0) for v in low]).reshape(shape)
        common, lookups = np.zeros_like(sources), []
        for factor in np.flatnonzero(self.taken == step).tolist():
            members = self.graph.members[factor].tolist()
            near, far = (sums([v in members for v in part]) for part in (low, high))
            table = np.array(self.energies[factor][sum(spins.get(v, 0) for v in members) :])
            powers = [table[more:].take(near).reshape(shape) for more in range(far[-1] + 1)]
            if far[-1]:
                lookups.append((powers, far))
            else:
                common += powers[0]
        blocks = (
            (sources + offset, sum((powers[far[block]] for powers, far in lookups), common))
            for block, offset in enumerate(sums([place.get(v, 0) for v in high]))
        )
        return blocks, []

    def _density(self, total: list[int]) -> Counter[int]:
        """The density of states, from the sum of the last rows of all runs."""
        return Counter({energy: 2 * count for energy, count in enumerate(total) if count})

    def run(self, advance: Callable[[float], None]) -> Counter[int]:
        """The number of configurations of each energy. `advance` is told each share of the work that is done."""
        frontiers: list[list[int]] = [[]]
        for step in range(len(self.costs)):
            joining, leaving = (self.order[steps == step].tolist() for steps in (self.joins, self.leaves))
            frontiers.append([v for v in joining + frontiers[-1] if v not in leaving])
        shares = self.costs / self.costs.sum() / 2 ** (len(self.fixed) - 1)
        threads = min(parallel.job_count(None), max(int(limits.MAX_COUNTING_BYTES // self.bytes), 1))
        own, stopped = threading.local(), threading.Event()

        def sweep(choice: tuple[int, ...]) -> np.ndarray:
            spins = dict(zip(self.fixed, choice, strict=True))
            table = own.table = getattr(own, "table", None) or Table(int(self.reach), int(self.bytes) // 2)
            table.restart()
            for step, after in enumerate(frontiers[1:]):
                if stopped.is_set():
                    raise CancelledError
                blocks, negated = self._terms(step, frontiers[step], after, spins)
                top, terms, bound = int(self.tops[step]), int(self.terms[step]), 1 << int(self.bits[step])
                table.step(blocks, 1 << len(after), top, terms, bound, negated)
                advance(shares[step])
            return np.array(table.rows()[0], object)

        choices = product((0,), *[(0, 1)] * (len(self.fixed) - 1))
        with ThreadPoolExecutor(threads) as pool:  # NumPy works without the interpreter's lock
            try:
                total = reduce(np.add, parallel.completed(pool, sweep, choices, 2 * threads))
            finally:
                stopped.set()
        return self._density(total.tolist())
