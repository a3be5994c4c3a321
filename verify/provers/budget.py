"""Stop a computation when its time is up, on any platform and in any thread.

SymPy cannot be asked to watch a clock, so a second thread raises an exception in the first, as Ctrl-C would.
That waits for a call into FLINT to return, so callers bound the size of what they hand to FLINT.
"""

import ctypes
import math
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextvars import ContextVar, copy_context
from typing import Any, TypeVar

from verify.errors import InputError

Outcome = TypeVar("Outcome")
_RETRY_SECONDS = 0.02
_deadline = ContextVar("deadline", default=math.inf)


def seconds_left() -> float:
    """Of the budget under which this is running: for a library that takes a time limit and cannot be interrupted."""
    return max(_deadline.get() - time.monotonic(), 0)


class OutOfTime(BaseException):
    """Like KeyboardInterrupt, it passes through every `except Exception` in the libraries."""


def _imports_under_way(thread: int) -> int:
    frames = traceback.walk_stack(sys._current_frames()[thread])
    return sum(frame.f_code.co_name == "_find_and_load" for frame, _ in frames)


class Budget:
    """So many seconds of wall time, from now.

    >>> Budget(60).run(lambda: 2 + 2)
    4
    """

    def __init__(self, seconds: float) -> None:
        if isinstance(seconds, bool) or not hasattr(seconds, "__float__") or not 0 < float(seconds) < math.inf:
            raise InputError(f"seconds must be a positive, finite number, not {seconds!r}")
        self.seconds = float(seconds)
        self._end = time.monotonic() + self.seconds

    @property
    def left(self) -> float:
        return self._end - time.monotonic()

    def run(self, work: Callable[[], Outcome]) -> Outcome:
        """The outcome of the work, or OutOfTime. An import is let finish, since half a module would stay broken."""
        if self.left <= 0:
            raise OutOfTime
        worker, lock, finished = threading.get_ident(), threading.Lock(), threading.Lock()
        imports, running = _imports_under_way(worker), True

        def watch() -> None:
            wait = min(max(self.left, 0), threading.TIMEOUT_MAX)
            while not finished.acquire(timeout=wait):
                with lock:
                    if running and _imports_under_way(worker) <= imports:
                        ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(worker), ctypes.py_object(OutOfTime))
                wait = _RETRY_SECONDS

        def report(unraisable: Any) -> None:
            """Python drops an exception in a finaliser or a callback of the collector. It is then raised again."""
            if unraisable.exc_type is not OutOfTime:
                hook(unraisable)

        (context := copy_context()).run(_deadline.set, self._end)
        hook, sys.unraisablehook = sys.unraisablehook, report
        with finished:
            try:
                threading.Thread(target=watch, daemon=True).start()
                return context.run(work)
            finally:
                running = False
                try:
                    with lock:  # an exception that is on its way arrives here, not in the caller
                        pass
                finally:
                    sys.unraisablehook = hook
