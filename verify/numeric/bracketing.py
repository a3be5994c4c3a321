"""Close in on a zero between two points, in floats or in Arb's midpoints. The result is not rigorous."""

from collections.abc import Callable
from typing import Any

_MOST_STEPS = 200


def zero_between(f: Callable[[Any], Any], a: Any, b: Any, tolerance: Any) -> Any:
    """A zero of f, which has opposite signs at a and b, to about this relative tolerance. It is the Illinois method.

    SciPy's solvers work only in doubles, and take longer to import than a proof may take.

    >>> round(zero_between(lambda x: x * x - 2, 0.0, 2.0, 1e-12), 9)
    1.414213562
    """
    at_a, at_b = f(a), f(b)
    for step in range(_MOST_STEPS):
        if not (at_a < 0 < at_b or at_b < 0 < at_a) or abs(b - a) <= tolerance * abs(b):
            break
        middle = (a + b) / 2 if step % 8 == 7 else b - at_b * (b - a) / (at_b - at_a)
        middle = middle.mid() if hasattr(middle, "mid") else middle
        at_middle = f(middle)
        a, at_a = (a, at_a / 2) if (at_middle < 0) == (at_b < 0) else (b, at_b)
        b, at_b = middle, at_middle
    return b
