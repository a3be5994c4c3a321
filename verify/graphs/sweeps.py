"""What the methods of counting share: tables over sets of spins, the flip symmetry, and running in threads."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from itertools import product

import numpy as np

from verify import limits, parallel
from verify.parallel import Outcome, Task

Advance = Callable[[float], None]
"""Is told each share of the whole work, as that share is done."""


def subset_sums(weights: Sequence[int], add: np.ufunc = np.add) -> np.ndarray:
    """Entry i is the sum of the weights at the positions where i has a binary digit 1."""
    result = np.zeros(1 << len(weights), np.intp)
    for position, weight in enumerate(weights):
        add(result[: 1 << position], weight, out=result[1 << position : 2 << position])
    return result


def are_symmetric(energies: Sequence[tuple[int, ...]]) -> bool:
    """Whether flipping every spin keeps the energy of each factor."""
    return all(table == table[::-1] for table in set(energies))


def fixed_spins(fixed: list[int], is_symmetric: bool) -> Iterator[dict[int, int]]:
    """Every choice of spins for the fixed variables. With flip symmetry, only those in which the first is 0."""
    choices = [(0,) if is_symmetric and v == fixed[0] else (0, 1) for v in fixed]
    return (dict(zip(fixed, spins, strict=True)) for spins in product(*choices))


def choice_count(fixed: list[int], is_symmetric: bool) -> int:
    """How many choices `fixed_spins` gives."""
    return 2 ** (len(fixed) - 1 if is_symmetric and fixed else len(fixed))


def in_threads(
    work: Callable[[Task, Advance], Outcome], tasks: Iterable[Task], size: float, advance: Advance
) -> Iterator[Outcome]:
    """The outcomes in any order, from a thread for each core as far as the memory allows `size` bytes for each.

    NumPy works without the interpreter's lock. After a fault or Ctrl-C, each thread stops at its next `advance`.
    """
    threads = min(parallel.job_count(None), max(int(limits.MAX_COUNTING_BYTES // size), 1))
    stopped = threading.Event()

    def advance_or_stop(share: float) -> None:
        if stopped.is_set():
            raise CancelledError
        advance(share)

    with ThreadPoolExecutor(threads) as pool:
        try:
            yield from parallel.completed(pool, lambda task: work(task, advance_or_stop), tasks, 2 * threads)
        finally:
            stopped.set()
