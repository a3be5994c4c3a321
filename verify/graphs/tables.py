"""The table of a sweep: for each state, the number of configurations that lead to it, by their energy.

A row is a polynomial in y = e^{−β}, and a step of any sweep forms each new row as a sum of old rows times powers
of y. Rows lie end to end, so multiplying by a power of y is reading a little to the left. Each row must therefore end
in as many zeros as the highest power that the next step applies.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

Block = tuple[np.ndarray, np.ndarray]
"""Old states and powers of y, each of shape (terms, new states)."""
Stage = tuple[np.ndarray, np.ndarray, np.ndarray]
"""Old rows, powers of y and signs, each of shape (terms, new rows). Row 0, old or new, holds zeros."""

_CACHED_BYTES = 1 << 19
_LIMB_BITS = 32  # a count past 63 bits is several words, with room in each for carries that are still to be made
_TRIMMED_FROM = 128  # bytes; a shorter row is fetched no faster
_GATHER_STEPS = 12  # fetching a row costs as much as adding this many words


def row_bytes(columns: np.ndarray, bits: np.ndarray) -> np.ndarray:
    """The size of rows of so many counts, each at most 2^bits."""
    words = 1 + np.maximum(np.ceil((bits - 62) / 29), 0)
    return columns * np.select([bits < 7, bits < 15, bits < 31], [1, 2, 4], 8 * words)


def term_steps(size: np.ndarray) -> np.ndarray:
    """The cost of adding one row of this many bytes. A step is about the addition of one word."""
    return _GATHER_STEPS + size / 12


def _carried(words: np.ndarray, limbs: int) -> np.ndarray:
    """The same numbers in `limbs` words, which are at most one more, each below 2³³ in size."""
    high = words[:, : limbs - 1] >> _LIMB_BITS
    result = np.zeros((len(words), limbs), np.int64)
    result[:, : words.shape[1]] = words
    result[:, :-1] -= high << _LIMB_BITS
    result[:, 1:] += high
    return result


def _windows(memory: np.ndarray, number: int, length: int, size: int) -> np.ndarray:
    """The first `number` runs of `length` items of `size` bytes, each starting one item after the last.

    Without the second axis, NumPy would hold the interpreter's lock while it fetches up to 500 of them.
    """
    return np.ndarray((number, 1), f"V{length * size}", memory, strides=(size, 0))


def _summed(parts: np.ndarray, out: np.ndarray) -> np.ndarray:
    """The sum over the first axis, which is overwritten."""
    while (half := len(parts) // 2) and len(parts) > 2:
        parts[:half] += parts[-half:]
        parts = parts[:-half]
    return np.add(parts[0], parts[1] if half else 0, out=out)


def _staged(stages: Sequence[Stage], length: int, limbs: int, kind: np.dtype) -> Callable[..., None]:
    """The function that takes rows of `length` counts through the stages, and writes the new rows to `out`."""
    words = length * limbs
    places = [(sources * length - powers) * limbs for sources, powers, _ in stages]
    factors = [signs[:, :, None].astype(kind) if signs.min() < 0 else None for _, _, signs in stages]

    def apply(rows: np.ndarray, out: np.ndarray) -> None:
        for starts, signs in zip(places, factors, strict=True):
            windows = _windows(rows, rows.size - words + 1, words, kind.itemsize)
            parts = windows[starts].view(kind).reshape(*starts.shape, words)
            if signs is not None:
                parts *= signs
            rows = _summed(parts[:, 1:], out.reshape(-1, words)) if starts is places[-1] else _summed(parts, parts[0])

    return apply


class Table:
    """One row for each state. No step may multiply by a higher power of y than `reach`."""

    def __init__(self, reach: int, capacity: int) -> None:
        self._reach = reach
        self._front, self._back = (np.empty(capacity + 4 * (reach + 1), np.uint8) for _ in range(2))
        self.restart()

    def restart(self) -> None:
        """Begin again with one state, whose row is the polynomial 1."""
        self._states, self._stride, self._limbs, self._type = 1, 1 + self._reach, 1, np.dtype(np.int8)
        self._bound = self._largest_word = 1
        self._lowest = 0  # the power of y at which every row starts
        self._front[: self._reach + self._stride] = np.arange(self._reach + self._stride) == self._reach

    def _words(self) -> np.ndarray:
        start = self._reach * self._limbs * self._type.itemsize
        return np.ndarray((self._states, self._stride, self._limbs), self._type, self._front, start)

    def _runs(self, length: int) -> np.ndarray:
        """Every run of `length` counts. The state after the last one reads as a row of zeros."""
        count = self._type.itemsize * self._limbs
        end = self._reach + self._states * self._stride
        if len(self._front) < (end + length) * count:
            self._front = np.pad(self._front[: end * count], (0, length * count))
        self._front[end * count : (end + length) * count] = 0
        return _windows(self._front, end + 1, length, count)

    def _rewrite(
        self, blocks: Iterable[Block], states: int, length: int, terms: int, bound: int, run: int | None = None
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Begin the next table. Yields the terms of `run` columns of a block at a time, in words that will hold
        their sums, and the words of the new table. Past an old row's length a term holds the next row's counts.
        """
        if self._limbs == 1 and min(self._bound * terms, bound) > np.iinfo(self._type).max:  # look before widening
            self._bound = self._largest_word = max(int(self._words().max()), -int(self._words().min()))
        limbs, bound = self._limbs, min(self._bound * terms, bound)
        carry = min(self._largest_word * terms, bound) >= 1 << 63
        if carry:
            limbs = min(limbs + 1, max(limbs, -(-self._bound.bit_length() // _LIMB_BITS), 2))
            self._largest_word = 2 << _LIMB_BITS
        kind = np.min_scalar_type(-min(bound + 1, 1 << 63))
        count = limbs * kind.itemsize
        if len(self._back) < (size := (self._reach + (states + 2) * length) * count):
            self._back = np.empty(size, np.uint8)
        self._back[: self._reach * count] = 0
        target = np.ndarray((states, length, limbs), kind, self._back, self._reach * count)
        windows = self._runs(length)
        for sources, powers in blocks:
            places = sources * self._stride + (self._reach - powers)
            columns = run or _CACHED_BYTES // (length * count * len(places)) + 1
            for first in range(0, places.shape[1], columns):
                parts = windows[places[:, first : first + columns]].view(self._type).astype(kind, copy=False)
                if carry:
                    parts = _carried(parts.reshape(-1, self._limbs), limbs)
                yield parts.reshape(len(places), -1, length, limbs), target
        self._front, self._back = self._back, self._front
        self._states, self._stride, self._limbs, self._type = states, length, limbs, kind
        self._bound, self._largest_word = bound, min(self._largest_word * terms, bound)

    def step(self, blocks: Iterable[Block], states: int, length: int, terms: int, bound: int) -> None:
        """Form the next table, of `states` rows of this `length`. Each is a sum of at most `terms` old rows,
        and no new count passes `bound`.
        """
        start, words = 0, self._words()
        unused = int(np.bitwise_or.reduce(words).any(1).argmax()) if words[0].nbytes >= _TRIMMED_FROM else 0
        self._lowest += unused
        blocks = ((sources, powers - unused) for sources, powers in blocks) if unused else blocks
        for parts, target in self._rewrite(blocks, states, length - self._lowest, terms, bound):
            _summed(parts, target[start : (start := start + parts.shape[1])])[:, self._stride :] = 0

    def stages(self, rows: np.ndarray, groups: np.ndarray, run: int, stages: Sequence[Stage], length: int) -> None:
        """Make several steps at once, which treat alike each group of states `rows + groups[i]`.

        So `run` groups are laid side by side as long rows, and pass through all the stages while they are in the
        cache. The new states come in the order of those runs, then of the last stage's rows, then of the groups.
        """
        size, terms = stages[-1][0].shape[1] - 1, math.prod(len(sources) for sources, _, _ in stages)
        sources = np.minimum(np.append(self._states, rows)[:, None] + groups, self._states)
        blocks, start = [(sources, np.zeros(1, int))], 0
        for parts, target in self._rewrite(blocks, size * len(groups), length, terms, self._bound * terms, run):
            if not start:
                apply = _staged(stages, run * length, target.shape[2], target.dtype)
            parts[:, :, self._stride :] = 0
            apply(parts, target[start : (start := start + size * run)])

    def rows(self) -> list[list[int]]:
        """The coefficients of every row."""
        weights = np.array([1 << _LIMB_BITS * limb for limb in range(self._limbs)], object)
        return [[0] * self._lowest + row for row in (self._words() @ weights).tolist()]
