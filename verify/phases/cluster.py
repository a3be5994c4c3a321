"""Running independent tasks on a Dask cluster."""

import gc
import logging
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import CancelledError
from contextlib import ExitStack
from itertools import islice

from verify.errors import InputError, Undecided
from verify.parallel import Outcome, Task

_PATIENCE = 10  # seconds for the scheduler to answer


def on_cluster(
    function: Callable[[Task], Outcome], tasks: Iterable[Task], address: str
) -> Generator[Outcome, None, None]:
    """The outcomes of `function` on the tasks, in any order, from the cluster whose scheduler has this address."""
    try:
        from distributed import Client, KilledWorker, as_completed
        from distributed.client import ClosedClientError
    except ImportError:
        raise InputError("a scheduler needs Dask: install bethe-verify[cluster]") from None
    with ExitStack() as stack:
        for log in map(logging.getLogger, ("distributed", "distributed.client")):
            stack.callback(log.setLevel, log.level)
            log.setLevel(logging.CRITICAL)  # they log a traceback for each fault that is raised here as well
        try:
            client, cause = stack.enter_context(Client(address, timeout=_PATIENCE, set_as_default=False)), None
        except (OSError, ValueError, TypeError) as error:
            cause = str(error)
        if cause is not None:
            gc.collect()  # a half-made client hangs if it is collected only when Python exits
            raise InputError(f"no Dask scheduler answers at {address[:80]!r}: {cause}")
        waiting = (client.submit(function, task, pure=False) for task in tasks)
        try:
            running = as_completed(list(islice(waiting, max(16, 4 * sum(client.nthreads().values())))), client.loop)
            for future in running:
                yield future.result()
                running.update(list(islice(waiting, 1)))
        except KilledWorker:
            raise Undecided("the cluster's workers were killed; run again to resume") from None
        except (CancelledError, ClosedClientError, OSError):
            raise Undecided("the scheduler stopped answering; run again to resume") from None
