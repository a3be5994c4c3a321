"""The sweep whose state is the number of ones so far in each open factor. Only the states that occur are stored.

Two neighbouring counts of a factor are one class if the energy still to come is the same for both, up to a constant.
For unanimity that leaves three classes: all zeros, mixed, all ones. If the energies are symmetric, a state and its
flip share a row.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, pairwise

import numpy as np

from verify import limits
from verify.graphs.incidence import Incidence
from verify.graphs.sweeps import Advance, are_symmetric
from verify.graphs.tables import Block, Table, row_bytes, term_steps

_LATER_MERGES = 0.9  # a pilot misses merges with the states that it drops; this power of its scale allows for them
_PART_SLACK = 2  # halving leaves a part between half full and full
_PIECE_BITS = 32  # an energy that is part of the state is cut into pieces, which are added without carrying
_SORT_STEPS, _SORT_BYTES = 120, 110  # for each new state, before equal ones are merged
_WORD_STEPS, _WORD_BYTES = 40, 24  # and for each word of it
_CALL_STEPS = 200_000
_SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class _Move:
    """What one more spin does to a factor. Both tables are indexed by that spin and the factor's class."""

    change: np.ndarray
    energy: np.ndarray
    classes: int


@lru_cache(maxsize=4)
def _moves(table: tuple[int, ...]) -> list[_Move]:
    """The k moves of a factor. Each adds the increase in the least energy that the factor can still end with.

    After j spins, the counts c and c + 1 are one class if the table is linear from c to c + 1 + k − j. So a class is
    a run of counts, and if the table is symmetric a flip reverses the order of the classes.
    """
    k, rises = len(table) - 1, [b - a for a, b in pairwise(table)]
    bends = [0, *accumulate(a != b for a, b in pairwise(rises))]
    classes = [np.array([0, *accumulate(bends[c] != bends[c + k - j] for c in range(j))]) for j in range(k + 1)]
    least = [np.array(table, object)]
    for _ in range(k - 1):
        least.append(np.minimum(least[-1][:-1], least[-1][1:]))
    least = [np.zeros(1, object), *reversed(least)]  # nothing is added before the first move
    moves = []
    for j in range(k):
        names, counts = np.unique(classes[j], return_index=True)
        then = np.array([counts, counts + 1])
        moves.append(_Move(classes[j + 1][then] - names, least[j + 1][then] - least[j][counts], classes[j + 1][-1] + 1))
    return moves


def state_bits(table: tuple[int, ...], order: float = 0) -> np.ndarray:
    """The Rényi entropy, in bits, of a factor's class once j random spins are assigned, for j = 0…k.

    Order 0 counts the classes. A higher order discounts the rare ones, which seldom occur in many factors at once.
    """
    chances: np.ndarray = np.ones(1)
    bits = [0.0]
    for move in _moves(table):
        chances = np.bincount((move.change + np.arange(len(chances))).ravel(), np.tile(chances / 2, 2))
        bits.append(np.log2((chances**order).sum()) / (1 - order))
    return np.array(bits)


class RunningCountSweep:
    """A plan for counting. `energies[a][i]` is the whole number, at least 0, that factor a adds if it has i ones.

    If `sparse`, the energy so far is part of the state and a row is one count, which suits energies far apart.
    The cost is estimated by a sweep of at most `pilot` states.
    """

    def __init__(
        self, graph: Incidence, energies: Sequence[tuple[int, ...]], order: np.ndarray, sparse: bool, pilot: int
    ) -> None:
        self.graph, self.energies, self.order = graph, energies, order
        self.k, self.is_symmetric = graph.members.shape[1], are_symmetric(energies)
        self.digit_bits = max(1, *(int(np.ceil(state_bits(table).max())) for table in set(energies)))
        turns = np.argsort(order)[graph.members]
        changes = np.bincount(turns.min(1), minlength=len(order)) - np.bincount(turns.max(1) + 1)[: len(order)]
        self.slots = int(changes.cumsum().max())
        self.words = -(-self.slots // (62 // self.digit_bits))
        highest = [max(table) for table in energies]
        self.pieces = max(highest).bit_length() // _PIECE_BITS + 1 if sparse else 0
        self.reach = 0 if sparse else graph.memberships.shape[1] * max(highest)
        self.tops = np.zeros(len(order)) if sparse else np.bincount(turns.min(1), highest, len(order)).cumsum()
        self.sizes = row_bytes(self.tops + 1 + self.reach, np.arange(1, len(order) + 1))
        self._state_bytes = 3 * self.sizes + 2 * (_SORT_BYTES + _WORD_BYTES * (self.words + self.pieces))
        self.bytes = float(self._state_bytes.max())
        """The least memory that will do. With less than all the states need, they are swept in parts."""
        self.closing = turns.max(1)
        self._estimate(pilot)

    def _capacity(self, step: int) -> float:
        """The most states with which this step stays within the limit on memory."""
        return limits.MAX_COUNTING_BYTES / self._state_bytes[min(step, len(self.order) - 1)]

    def _estimate(self, pilot: int) -> None:
        """Sweep the states alone, and follow a random half of them whenever they are more than `pilot`."""
        generator = np.random.default_rng(0)
        keys, scale = self._start(), 1.0
        states, each = np.zeros((2, len(self.order)))
        for step, (touched, mirror, places) in enumerate(self._steps()):
            states[step] = scale**_LATER_MERGES * keys.shape[1]
            each[step] = _SORT_STEPS + _WORD_STEPS * len(keys) + 10 * len(touched) + term_steps(self.sizes[step])
            if states[step] > limits.MAX_COUNTING_STEPS**2:
                break
            keys, _ = self._advanced(keys, touched, mirror)
            while keys.shape[1] > pilot:
                keys, scale = keys.compress(self._halves(keys, places) == generator.integers(2), axis=1), 2 * scale
        # Each part is swept from the start, and its states do not merge with those of another part.
        capacity = limits.MAX_COUNTING_BYTES / self._state_bytes
        excess = float((states / np.maximum(capacity, 1)).max())
        parts = 1 if excess <= 1 else _PART_SLACK * excess ** (1 / _LATER_MERGES)
        self.costs = _CALL_STEPS + 2 * np.minimum(states, np.maximum(capacity, 1)) * each
        self.steps = parts * float(self.costs.sum())

    def _halves(self, keys: np.ndarray, places: dict[int, tuple[int, int]]) -> np.ndarray:
        """0 or 1 for each state. The factors that close last decide, so that few merges would cross the divide."""
        rank = np.zeros(keys.shape[1], np.int64)
        for factor in sorted(places, key=self.closing.__getitem__, reverse=True)[: 62 // self.digit_bits]:
            rank = rank << self.digit_bits | self._digits(keys, *places[factor])
        halves = np.zeros(len(rank), np.int8)
        halves[np.argsort(rank)[len(rank) // 2 :]] = 1
        return halves

    def _start(self) -> np.ndarray:
        """The state before any spin is assigned. A state is a column of words, with a digit for each open factor."""
        return np.zeros((self.words + self.pieces, 1), np.int64)

    def _digits(self, keys: np.ndarray, word: int, bit: int) -> np.ndarray:
        return keys[word] >> bit & (1 << self.digit_bits) - 1

    def _steps(self) -> Iterator[tuple[list[tuple[_Move, int, int]], np.ndarray, dict[int, tuple[int, int]]]]:
        """For each variable: its factors' moves and digits, the sum of a state and its flip, and the open digits."""
        per_word = 62 // self.digit_bits
        free = [(slot // per_word, slot % per_word * self.digit_bits) for slot in reversed(range(self.slots))]
        places: dict[int, tuple[int, int]] = {}
        assigned: Counter[int] = Counter()
        mirror = np.zeros((self.words, 1), np.int64)
        for factors in self.graph.memberships[self.order].tolist():
            places |= {a: free.pop() for a in factors if a not in places}
            touched = [(_moves(self.energies[a])[assigned[a]], *places[a]) for a in factors]
            for move, word, bit in touched:
                mirror[word] += (move.classes - move.change.shape[1]) << bit
            assigned.update(factors)
            free += [places.pop(a) for a in factors if assigned[a] == self.k]
            yield touched, mirror, places

    def _advanced(
        self, keys: np.ndarray, touched: list[tuple[_Move, int, int]], mirror: np.ndarray
    ) -> tuple[np.ndarray, list[Block]]:
        """The states after one more spin, and the sums that give their rows."""
        states = keys.shape[1]
        both, powers = np.stack([keys, keys], axis=1), np.zeros((2, states), np.int64)
        for move, word, bit in touched:
            digits = self._digits(keys, word, bit)
            both[word] += (move.change << bit).take(digits, axis=1)
            if not self.pieces:
                powers += move.energy.astype(np.int64).take(digits, axis=1)
            for piece in range(self.pieces):
                amounts = (move.energy >> _PIECE_BITS * piece) % (1 << _PIECE_BITS)
                both[self.words + piece] += amounts.astype(np.int64).take(digits, axis=1)
        keys = both.reshape(len(keys), -1)
        if self.is_symmetric:  # keep the lesser of each state and its flip
            flip = np.zeros(2 * states, bool)
            for row, total in zip(keys, mirror, strict=False):
                flip = (2 * row > total) | ((2 * row == total) & flip)
            keys[: self.words] = np.where(flip, mirror - keys[: self.words], keys[: self.words])
        ranks, starts = _grouped(keys)
        terms = np.diff(starts, append=2 * states)
        starts = starts[np.argsort(terms.astype(np.min_scalar_type(terms.max())), kind="stable")]
        blocks, first = [], 0
        for size, count in zip(*np.unique_counts(terms), strict=True):
            parents = ranks[starts[first : first + count] + np.arange(size)[:, None]]
            blocks.append((np.where(parents < states, parents, parents - states), powers.take(parents)))
            first += int(count)
        return keys.take(ranks[starts], axis=1), blocks

    def _part(self, choices: list[int], advance: Advance) -> Counter[int]:
        """Sweep, and keep the half that `choices` names each time that the states outgrow the memory.

        Past its end the choice is 0, which is appended to it.
        """
        keys, table, made, repeated = self._start(), Table(self.reach, 0), 0, len(choices)
        for step, (touched, mirror, places) in enumerate(self._steps()):
            keys, blocks = self._advanced(keys, touched, mirror)
            while keys.shape[1] > max(self._capacity(step + 1), 1):
                if made == len(choices):
                    choices.append(0)
                kept, made = self._halves(keys, places) == choices[made], made + 1
                shares = np.split(kept, np.cumsum([sources.shape[1] for sources, _ in blocks[:-1]], dtype=int))
                keys = keys.compress(kept, axis=1)
                blocks = [
                    (old.compress(share, 1), powers.compress(share, 1))
                    for (old, powers), share in zip(blocks, shares, strict=True)
                ]
            table.step(blocks, keys.shape[1], int(self.tops[step]) + 1 + self.reach, len(blocks[-1][0]), 2 << step)
            advance(self.costs[step] / self.costs.sum() / 2**made if made >= repeated else 0)
        density: Counter[int] = Counter()
        for pieces, row in zip(keys[self.words :].T.tolist(), table.rows(), strict=True):
            energy = sum(piece << _PIECE_BITS * position for position, piece in enumerate(pieces))
            density.update({energy + power: count for power, count in enumerate(row) if count})
        return density

    def run(self, advance: Advance) -> Counter[int]:
        """The number of configurations of each energy."""
        choices: list[int] = []
        density = self._part(choices, advance)
        while 0 in choices:
            last = len(choices) - 1 - choices[::-1].index(0)
            choices = [*choices[:last], 1]
            density += self._part(choices, advance)
        return density


def _grouped(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """An order of the columns, and where each run of equal columns starts in it.

    The order is by a hash. If two hashes collide, a state may be kept twice, which costs time and changes no count.
    """
    count = keys.shape[1]
    hashes = np.zeros(count, np.uint64)
    for word in keys.view(np.uint64):
        hashes = (hashes ^ word) * _SCRAMBLE
        hashes ^= hashes >> 31
    positions = np.uint64((1 << count.bit_length()) - 1)
    ranks = (np.sort(hashes * _SCRAMBLE & ~positions | np.arange(count, dtype=np.uint64)) & positions).view(np.int64)
    is_first = np.arange(count) == 0
    for word in keys:
        ranked = word.take(ranks)
        is_first[1:] |= ranked[1:] != ranked[:-1]
    return ranks, np.flatnonzero(is_first)
