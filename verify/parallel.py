"""Running independent tasks on this machine's cores."""

import gc
import os
import pickle
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import islice
from multiprocessing import active_children, get_context, parent_process
from queue import SimpleQueue
from typing import Any, TypeVar

from verify import limits

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")
_MOST_ON_WINDOWS = 61  # workers in one ProcessPoolExecutor


def job_count(jobs: int | None) -> int:
    """The number of processes to use: all available cores unless given, and no more than the platform allows."""
    if jobs is not None:
        count = limits.within("jobs", jobs, 1, limits.MAX_JOBS)
    else:
        count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(count, _MOST_ON_WINDOWS) if sys.platform == "win32" else count


@contextmanager
def _ctrl_c_postponed() -> Iterator[None]:
    """Take Ctrl-C only at the end. A process that is started meanwhile inherits the mask, and never takes it."""
    with ExitStack() as end:
        afterwards = end.enter_context(ExitStack())
        if threading.current_thread() is threading.main_thread():
            handler = signal.signal(signal.SIGINT, lambda number, _: afterwards.callback(signal.raise_signal, number))
            end.callback(signal.signal, signal.SIGINT, handler)
        if hasattr(signal, "pthread_sigmask"):
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            end.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
        yield


def collect_seldom() -> None:
    """For a process of our own: terms, theorems and SymPy's expressions are many, and form few cycles."""
    gc.set_threshold(500_000, 30)


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """The same for a while, in a process that is the user's."""
    before = gc.get_threshold()
    collect_seldom()
    try:
        yield
    finally:
        gc.set_threshold(*before)


def _serve_parent() -> None:
    """Leave Ctrl-C to the parent, and do not outlive it."""

    def follow() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    collect_seldom()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow, daemon=True).start()


class _Pool(ProcessPoolExecutor):
    """The first task starts the workers and the thread that watches them. A fault halfway would end in a traceback."""

    def __init__(self, jobs: int) -> None:
        super().__init__(jobs, get_context("spawn"), _serve_parent)
        self._safe_to_dynamically_spawn_children = False  # all workers start before any can be found dead

    def submit(self, function: Callable[..., Outcome], /, *arguments: Any, **options: Any) -> Future[Outcome]:
        with _ctrl_c_postponed():
            return super().submit(function, *arguments, **options)


@contextmanager
def _pool(jobs: int) -> Iterator[Executor]:
    others = set(active_children())
    with _Pool(jobs) as pool:
        try:
            yield pool
        except BaseException:
            for worker in set(active_children()) - others:
                worker.kill()
            raise


@contextmanager
def meanwhile(function: Callable[[Task], Outcome], task: Task, jobs: int) -> Iterator[Callable[[], Outcome]]:
    """A function that gives the task's outcome. With a second job, another process works on it in the meantime."""
    if jobs == 1:
        yield lambda: function(task)
    else:
        with _pool(1) as pool:
            yield pool.submit(function, task).result


def completed(
    executor: Executor, function: Callable[[Task], Outcome], tasks: Iterable[Task], window: int
) -> Iterator[Outcome]:
    """The outcomes as they finish, with at most `window` tasks submitted at a time so that memory stays flat."""
    waiting = iter(tasks)
    running = {executor.submit(function, task) for task in islice(waiting, window)}
    while running:
        done, running = wait(running, return_when=FIRST_COMPLETED)
        running |= {executor.submit(function, task) for task in islice(waiting, len(done))}
        for future in done:
            yield future.result()


def unordered(function: Callable[[Task], Outcome], tasks: Iterable[Task], jobs: int) -> Generator[Outcome, None, None]:
    """The outcomes of `function` on the tasks, in any order. Workers are spawned, as on every platform."""
    if jobs == 1:
        yield from map(function, tasks)
        return
    with _pool(jobs) as pool:
        yield from completed(pool, function, tasks, 2 * jobs)


def _pickled(function: Callable[[Task], Outcome], task: Task) -> bytes:
    """An outcome for the main thread to unpickle: that may run the kernel, which the pool's own thread must not."""
    return pickle.dumps(function(task))


def _taken(take: Callable[[], Task]) -> Iterator[Task]:
    with suppress(IndexError):
        while True:
            yield take()


def shared(
    here: Callable[[Task], Outcome], there: Callable[[Task], Outcome], tasks: Iterable[Task], jobs: int
) -> Generator[Outcome, None, None]:
    """The outcomes of the tasks, in any order. This process is one of the jobs, so it need not wait for any to start.

    It takes tasks from the front, and its workers take them from the back. So neighbours tend to share a process.
    """
    if jobs == 1:
        yield from map(here, tasks)
        return
    waiting, arrived = deque(tasks), SimpleQueue[bytes | None]()

    def keep_busy(pool: Executor, started: Future[int]) -> None:
        try:
            started.result()
            for outcome in completed(pool, partial(_pickled, there), _taken(waiting.pop), jobs - 1):
                arrived.put(outcome)
        finally:
            waiting.clear()
            arrived.put(None)

    with ThreadPoolExecutor(1) as thread, _pool(jobs - 1) as pool:
        feeding = thread.submit(keep_busy, pool, pool.submit(os.getpid))
        outcomes = map(pickle.loads, iter(arrived.get, None))
        for task in _taken(waiting.popleft):
            yield here(task)
            yield from islice(outcomes, arrived.qsize())
        yield from outcomes
        feeding.result()
