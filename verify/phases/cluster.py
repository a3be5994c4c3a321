"""Running independent tasks on a Dask cluster."""

import gc
import logging
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, wait
from contextlib import ExitStack
from itertools import islice
from typing import Any

from verify.errors import InputError, Undecided
from verify.parallel import Outcome, Task

_PATIENCE = 10  # seconds for the scheduler to answer
_GRACE = 15  # seconds for a cluster that has lost all its workers to start another
_POLL = 1  # seconds without a result before we count the workers


def _outcomes(client: Any, function: Callable[[Task], Outcome], tasks: Iterator[Task]) -> Iterator[Outcome]:
    """The outcomes as they finish, with few tasks submitted at a time.

    It waits for a first worker as long as it takes, but not for one to replace the last.
    """
    executor, threads = client.get_executor(pure=False), sum(client.nthreads().values())
    last_seen = time.monotonic() if threads else None
    if not threads:
        logging.getLogger(__name__).warning("the cluster has no workers yet; waiting for one")
    running = {executor.submit(function, task) for task in islice(tasks, max(16, 4 * threads))}
    while running:
        done, running = wait(running, timeout=_POLL, return_when=FIRST_COMPLETED)
        for future in done:
            yield future.result()
        running |= {executor.submit(function, task) for task in islice(tasks, len(done))}
        if done or client.nthreads():
            last_seen = time.monotonic()
        elif last_seen is not None and time.monotonic() - last_seen > _GRACE:
            raise Undecided("the cluster has no workers left; start some, and run again to resume")


def on_cluster(
    function: Callable[[Task], Outcome], tasks: Iterable[Task], address: str
) -> Generator[Outcome, None, None]:
    """The outcomes of `function` on the tasks, in any order, from the cluster whose scheduler has this address."""
    try:
        from distributed import Client, KilledWorker
        from distributed.client import ClosedClientError
    except ImportError:
        raise InputError("a scheduler needs Dask: install bethe-verify[cluster]") from None
    with ExitStack() as stack:
        for log in map(logging.getLogger, ("distributed", "distributed.client", "tornado.application")):
            stack.callback(log.setLevel, log.level)
            log.setLevel(logging.CRITICAL)  # they log a traceback for each fault that is raised here as well
        try:
            client, cause = stack.enter_context(Client(address, timeout=_PATIENCE, set_as_default=False)), None
        except (OSError, ValueError, TypeError) as error:
            cause = str(error)
        if cause is not None:
            gc.collect()  # a half-made client hangs if it is collected only when Python exits
            raise InputError(f"no Dask scheduler answers at {address[:80]!r}: {cause}")
        try:
            yield from _outcomes(client, function, iter(tasks))
        except KilledWorker:
            raise Undecided("the cluster's workers were killed; run again to resume") from None
        except (CancelledError, ClosedClientError, OSError):
            raise Undecided("the scheduler stopped answering; run again to resume") from None
