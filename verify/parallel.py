"""Running independent tasks on this machine's cores."""

import gc
import os
import pickle
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager, suppress
from itertools import islice
from multiprocessing import active_children, get_context, parent_process
from multiprocessing.process import BaseProcess
from queue import SimpleQueue
from typing import Any, TypeVar

from verify import limits

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")


def job_count(jobs: int | None) -> int:
    """The number of processes to use: all available cores unless given."""
    if jobs is not None:
        return limits.within("jobs", jobs, 1, limits.MAX_JOBS)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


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
    gc.set_threshold(2_500_000, 30)


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """The same for a while, in a process that is the user's."""
    before = gc.get_threshold()
    collect_seldom()
    try:
        yield
    finally:
        gc.set_threshold(*before)


def _set_up_worker() -> None:
    """Leave Ctrl-C to the parent, and do not outlive it."""

    def follow() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    collect_seldom()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow, daemon=True).start()


def _pickled(function: Callable[[Task], Outcome], task: Task) -> bytes:
    """An outcome for the caller to unpickle. That replays a certificate, and FLINT's precision is global to threads."""
    return pickle.dumps(function(task))


def _taken(take: Callable[[], Task]) -> Iterator[Task]:
    with suppress(IndexError):
        while True:
            yield take()


class Workers(Executor):
    """Up to `most` processes beside this one. None runs before `start`, and all are killed at the end of a `with`.

    They use the start method "spawn" on every platform. Each has a pool of its own, since Windows limits a pool's size.
    """

    def __init__(self, most: int = 0) -> None:
        self.most = most
        self._pools: list[Executor] = []
        self._processes: set[BaseProcess] = set()
        self._idle = SimpleQueue[Executor]()
        self._threads = ThreadPoolExecutor(max(most, 1))  # each hands tasks to one worker at a time

    def __len__(self) -> int:
        return len(self._pools)

    def start(self, count: int, prepare: Callable[[], object] = os.getpid) -> None:
        """Have so many workers, if that many are allowed. A new one calls `prepare` before it takes a task.

        That only saves time: if it raises, the task that needs its work will raise again.
        """
        for _ in range(min(count, self.most) - len(self)):
            with _ctrl_c_postponed():
                self._pools.append(pool := ProcessPoolExecutor(1, get_context("spawn"), _set_up_worker))
            with _ctrl_c_postponed():  # anew, since making the first pool unblocks the signal
                others = set(active_children())
                pool.submit(prepare).add_done_callback(lambda _, ready=pool: self._idle.put(ready))  # type: ignore[misc]
                self._processes |= set(active_children()) - others

    @contextmanager
    def _one(self) -> Iterator[Executor]:
        pool = self._idle.get()
        try:
            yield pool
        finally:
            self._idle.put(pool)

    def submit(self, function: Callable[..., Outcome], /, *arguments: Any, **options: Any) -> Future[Outcome]:
        def on_idle_worker() -> Outcome:
            with self._one() as pool:
                return pool.submit(function, *arguments, **options).result()

        if not self._pools:
            raise RuntimeError("no worker has been started")
        return self._threads.submit(on_idle_worker)

    def share(
        self, run_here: Callable[[Task], Outcome], in_worker: Callable[[Task], Outcome], tasks: Sequence[Task]
    ) -> Iterator[Outcome]:
        """The outcomes of the tasks, in any order. The workers begin at once, and take tasks from the back.

        Whoever waits for an outcome takes tasks from the front meanwhile, and so never waits for a worker to start.
        """
        waiting, arrived = deque(tasks), SimpleQueue[bytes | BaseException]()

        def keep_busy() -> None:
            try:
                with self._one() as pool:
                    for task in _taken(waiting.pop):
                        arrived.put(pool.submit(_pickled, in_worker, task).result())
            except BaseException as error:  # a user's code may call sys.exit
                arrived.put(error)

        def outcomes() -> Iterator[Outcome]:
            for _ in tasks:
                if arrived.empty() and (own := list(islice(_taken(waiting.popleft), 1))):
                    yield run_here(*own)
                elif isinstance(outcome := arrived.get(), BaseException):
                    raise outcome
                else:
                    yield pickle.loads(outcome)

        for _ in self._pools:
            self._threads.submit(keep_busy)
        return outcomes()

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for process in self._processes:
            process.kill()
        for pool in self._pools:
            pool.shutdown()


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
    """The outcomes of `function` on the tasks, in any order."""
    if jobs == 1:
        yield from map(function, tasks)
        return
    with Workers(jobs) as workers:
        workers.start(jobs)
        yield from completed(workers, function, tasks, 2 * jobs)
