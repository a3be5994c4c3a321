"""The table of a sweep: for each state, the number of configurations that lead to it, by their energy.

A row is a polynomial in y = e^{−β}, and a step of any sweep forms each new row as a sum of old rows times powers
of y. Rows lie end to end with zeros between them, so multiplying by a power of y is reading a little to the left.
"""

from collections.abc import Iterable, Sequence

import numpy as np

Block = tuple[np.ndarray, np.ndarray]
"""Old states and powers of y, each of shape (terms, new states)."""

_CACHED_BYTES = 1 << 19
_LIMB_BITS = 32  # a count past 63 bits is several words, with room in each for carries that are still to be made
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
        self._front[: self._reach + self._stride] = np.arange(self._reach + self._stride) == self._reach

    def _words(self) -> np.ndarray:
        start = self._reach * self._limbs * self._type.itemsize
        return np.ndarray((self._states, self._stride, self._limbs), self._type, self._front, start)

    def _windows(self, length: int) -> np.ndarray:
        """Every run of `length` counts. The state after the last one reads as a row of zeros."""
        count = self._type.itemsize * self._limbs
        end = self._reach + self._states * self._stride
        if len(self._front) < (end + length) * count:
            self._front = np.pad(self._front[: end * count], (0, length * count))
        self._front[end * count : (end + length) * count] = 0
        return np.ndarray((end + 1,), f"V{length * count}", self._front, strides=(count,))

    def step(
        self, blocks: Iterable[Block], states: int, top: int, terms: int, bound: int, negated: Sequence[int] = ()
    ) -> None:
        """Form the next table, of `states` rows. Each is a sum of at most `terms` old rows, of which those at the
        positions `negated` are subtracted. No new energy passes `top`, and no new count passes `bound` in size.
        """
        if self._limbs == 1 and min(self._bound * terms, bound) > np.iinfo(self._type).max:  # look before widening
            self._bound = self._largest_word = max(int(self._words().max()), -int(self._words().min()))
        limbs, stride, bound = self._limbs, top + 1 + self._reach, min(self._bound * terms, bound)
        carry = min(self._largest_word * terms, bound) >= 1 << 63
        if carry:
            limbs = min(limbs + 1, max(limbs, -(-self._bound.bit_length() // _LIMB_BITS), 2))
            self._largest_word = 2 << _LIMB_BITS
        kind = np.min_scalar_type(-min(bound + 1, 1 << 63))
        start, size = self._reach * limbs, (self._reach + (states + 2) * stride) * limbs * kind.itemsize
        if len(self._back) < size:
            self._back = np.empty(size, np.uint8)
        target = self._back[:size].view(kind)
        target[:start] = 0
        rows = min(max(_CACHED_BYTES // (stride * limbs * kind.itemsize), 1), states)
        valid = min(top + 1, self._stride) * limbs  # further right, a window runs into the next row
        windows = self._windows(stride)
        for sources, powers in blocks:
            places = sources * self._stride + (self._reach - powers)
            run = -(-rows // len(places))
            for first in range(0, places.shape[1], run):
                parts = windows[places[:, first : first + run]].view(self._type).astype(kind, copy=False)
                if carry:
                    parts = _carried(parts.reshape(-1, self._limbs), limbs).reshape(len(parts), -1)
                for term in negated:
                    np.negative(parts[term], out=parts[term])
                while (half := len(parts) // 2) and len(parts) > 2:
                    parts[:half] += parts[-half:]
                    parts = parts[:-half]
                written = target[start : (start := start + parts.shape[1])]
                np.add(parts[0], parts[1] if half else 0, out=written)
                written.reshape(-1, stride * limbs)[:, valid:] = 0
        self._front, self._back = self._back, self._front
        self._states, self._stride, self._limbs, self._type = states, stride, limbs, kind
        self._bound, self._largest_word = bound, min(self._largest_word * terms, bound)

    def rows(self) -> list[list[int]]:
        """The coefficients of every row."""
        weights = np.array([1 << _LIMB_BITS * limb for limb in range(self._limbs)], object)
        return (self._words() @ weights).tolist()
