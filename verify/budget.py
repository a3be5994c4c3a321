"""A budget of wall time. Searches look at the clock themselves, and bound what they hand to a library."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from verify.errors import InputError

_deadline = ContextVar("deadline", default=math.inf)


class OutOfTime(Exception):
    """The budget is spent. It is no `Rejected`, so no tactic takes it for a failed attempt and remembers it."""


def seconds_left() -> float:
    """Of the budget in force: for a library that takes a time limit."""
    return max(_deadline.get() - time.monotonic(), 0)


def check_time() -> None:
    """Raise OutOfTime if the budget in force is spent."""
    if time.monotonic() > _deadline.get():
        raise OutOfTime


@contextmanager
def budget(seconds: float) -> Iterator[None]:
    """Allow the block so many seconds, or what is left of an outer budget if that is less.

    >>> with budget(60):
    ...     0 < seconds_left() <= 60
    True
    """
    if isinstance(seconds, bool) or not hasattr(seconds, "__float__") or not 0 < float(seconds) < math.inf:
        raise InputError(f"seconds must be a positive, finite number, not {seconds!r}")
    token = _deadline.set(min(_deadline.get(), time.monotonic() + float(seconds)))
    try:
        yield
    finally:
        _deadline.reset(token)
