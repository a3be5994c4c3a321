"""The sweep whose state is the spins of the frontier: the variables that share a factor with an eliminated one.

Eliminating a variable sums over its two spins, and takes in the energy of its factors. A few variables that would
stay long on the frontier are fixed instead, and the sweep is run once for each choice of their spins. If flipping
every spin keeps the energy, the first of them is always 0, and the counts are doubled.
"""

import threading
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from flint import fmpz_poly

from verify import limits
from verify.graphs.incidence import Incidence
from verify.graphs.sweeps import Advance, are_symmetric, choice_count, fixed_spins, in_threads, subset_sums
from verify.graphs.tables import Block, Table, row_bytes, term_steps

_BLOCK_BITS = 13
_CACHE_BYTES = 1 << 24
_CALL_STEPS = 100_000  # the cost of a step of the sweep, however small its table
_FRESH_STEPS = 1  # the cost of a byte of memory that is new to the process
_MOST_TURNS = 4  # in one step
_MOST_FIXED = 40
_REPETITION = 1.1  # a table half the size is worth this much more work


def _stops(states: list[float], bits: list[float], writing: float) -> np.ndarray:
    """The turns after which a table is written. A turn joins the next where the longer sums cost less than a table."""
    stops, written = [-1], 0.0
    for turn in range(len(states) - 1):
        terms, following = 2 ** (bits[turn] - written), 2 ** (bits[turn + 1] - bits[turn])
        apart = states[turn] * (terms + writing) + states[turn + 1] * following
        if turn - stops[-1] == _MOST_TURNS or apart < states[turn + 1] * terms * following:
            stops.append(turn)
            written = bits[turn]
    return np.array([*stops[1:], len(states) - 1])


class FrontierSweep:
    """A plan for counting. `energies[a][i]` is the whole number, at least 0, that factor a adds if it has i ones."""

    _PRICE = 1.0  # of a term of a sum of rows
    _WRITING = 1.0  # the cost of writing a row, in such terms

    def __init__(self, graph: Incidence, energies: Sequence[tuple[int, ...]], order: np.ndarray) -> None:
        self.graph, self.energies, self.order = graph, energies, order
        self.highest = np.array([max(table) for table in energies], float)
        self.is_symmetric = are_symmetric(energies)
        self.fixed: list[int] = []
        self._schedule()
        self.width = int(self.widths.max())
        self._fix_variables()

    def _fix_variables(self) -> None:
        """Fix the variable whose time on the frontier costs most, for as long as that is needed or pays."""
        while len(self.fixed) < _MOST_FIXED and len(self.order) > 1:
            is_free = self.is_symmetric and not self.fixed
            if not is_free and self.bytes <= _CACHE_BYTES:
                break
            before, order = self.steps, self.order
            is_needed = is_free or 2 * self.bytes > limits.MAX_COUNTING_BYTES  # leave room for a second thread
            spent = np.concatenate([[0], self.costs.cumsum()])
            longest = int(np.argmax(spent[self.leaves + 1] - spent[self.joins]))
            self.fixed.append(int(order[longest]))
            self.order = np.delete(order, longest)
            self._schedule()
            if not is_needed and self.steps > _REPETITION * before:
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
        stops = _stops(states.tolist(), bits.tolist(), self._WRITING)
        self.taken, self.joins, self.leaves = (stops.searchsorted(turns) for turns in (taken, entry, np.arange(count)))
        powers = np.diff(energy[stops], prepend=0)
        self.widths, self.reach = widths, int(powers.max())
        self.lengths = tops[stops] + 1 + np.append(powers[1:], 0)
        size, terms = row_bytes(self.lengths, bits[stops]), np.exp2(np.diff(bits[stops], prepend=0))
        self.bytes = 2 * float(((states[stops] + 4) * size).max())
        each = term_steps(size) + np.bincount(self.taken, minlength=len(stops))  # a step for each factor's energy
        self.costs = states[stops] * (terms + self._WRITING) * each * self._PRICE + _CALL_STEPS
        self.runs = choice_count(self.fixed, self.is_symmetric)
        self.steps = float(self.costs.sum()) * self.runs + _FRESH_STEPS * self.bytes

    def _growth(self, energy: np.ndarray, entry: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The highest power of y and the bits of the largest count, after each turn.

        `energy` is the most that the factors taken in can have; `entry` is the turn that brings each variable in.
        """
        return energy, np.arange(1, len(energy) + 1)

    def _moving(self, step: int) -> tuple[list[int], list[int]]:
        """The variables that join the frontier at this step, and those that leave it."""
        return self.order[self.joins == step].tolist(), self.order[self.leaves == step].tolist()

    def _terms(self, step: int, before: list[int], after: list[int], spins: dict[int, int]) -> Iterator[Block]:
        """The sums that eliminate this step's variables."""
        leaving = self._moving(step)[1]
        low, high, shape = after[:_BLOCK_BITS] + leaving, after[_BLOCK_BITS:], (1 << len(leaving), -1)
        place = {v: 1 << position for position, v in enumerate(before)}
        sources = subset_sums([place.get(v, 0) for v in low]).reshape(shape)
        common, lookups = np.zeros_like(sources), []
        for factor in np.flatnonzero(self.taken == step).tolist():
            members = self.graph.members[factor].tolist()
            near, far = (subset_sums([v in members for v in part]) for part in (low, high))
            table = np.array(self.energies[factor][sum(spins.get(v, 0) for v in members) :])
            powers = [table[more:].take(near).reshape(shape) for more in range(far[-1] + 1)]
            if far[-1]:
                lookups.append((powers, far))
            else:
                common += powers[0]
        for block, offset in enumerate(subset_sums([place.get(v, 0) for v in high])):
            yield sources + offset, sum((powers[far[block]] for powers, far in lookups), common)

    def _sweep(self, table: Table, spins: dict[int, int]) -> Iterator[float]:
        """Take the table through every step, for these spins of the fixed variables. Yields the costs as it goes."""
        before: list[int] = []
        bound = 1
        for step, length in enumerate(self.lengths):
            joining, leaving = self._moving(step)
            after, bound = [v for v in joining + before if v not in leaving], bound << len(leaving)
            blocks = self._terms(step, before, after, spins)
            table.step(blocks, 1 << len(after), int(length), 1 << len(leaving), bound)
            before = after
            yield self.costs[step]

    def _density(self, total: fmpz_poly) -> Counter[int]:
        """The density of states, from the sum of the last rows of all runs."""
        copies = 2 if self.is_symmetric else 1
        return Counter({energy: copies * int(count) for energy, count in enumerate(total.coeffs()) if count})

    def run(self, advance: Advance) -> Counter[int]:
        """The number of configurations of each energy."""
        whole, own = self.costs.sum() * self.runs, threading.local()

        def sweep(spins: dict[int, int], advance: Advance) -> fmpz_poly:
            table = own.table = getattr(own, "table", None) or Table(self.reach, int(self.bytes) // 2)
            table.restart()
            for cost in self._sweep(table, spins):
                advance(cost / whole)
            return fmpz_poly(table.rows()[0])

        rows = in_threads(sweep, fixed_spins(self.fixed, self.is_symmetric), self.bytes, advance)
        return self._density(sum(rows, fmpz_poly()))
