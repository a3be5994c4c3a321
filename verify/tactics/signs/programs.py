"""Linear programs. A small one is solved exactly, which takes less time than importing SciPy or calling it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from flint import fmpq

from verify.budget import check_time, seconds_left

_LARGEST_EXACT = 2_500  # rows times columns
_MOST_PIVOTS = 60
_SECONDS = 2  # for one program in floating point


@dataclass(frozen=True)
class Constraint:
    """Σ coefficient·x is at most `bound`, or equal to it. The keys number the unknowns."""

    coefficients: dict[int, fmpq]
    bound: fmpq
    is_equation: bool


def _exactly(constraints: Sequence[Constraint], is_free: Sequence[bool]) -> list[fmpq] | None:
    """The dual simplex method, with Bland's rule. Each constraint's left side is a further unknown."""
    size = len(is_free)
    tableau = {size + n: dict(constraint.coefficients) for n, constraint in enumerate(constraints)}
    lows = [None if free else fmpq(0) for free in is_free] + [c.bound if c.is_equation else None for c in constraints]
    highs = [None] * size + [constraint.bound for constraint in constraints]
    values = [fmpq(0)] * len(lows)

    def violation(n: int) -> fmpq:
        """The change that brings an unknown within its bounds."""
        if lows[n] is not None and values[n] < lows[n]:
            return lows[n] - values[n]
        return highs[n] - values[n] if highs[n] is not None and values[n] > highs[n] else fmpq(0)

    for _ in range(_MOST_PIVOTS):
        check_time()
        if (leaving := min(filter(violation, tableau), default=None)) is None:
            return values[:size]
        change, row = violation(leaving), tableau.pop(leaving)
        limits = {n: highs[n] if coefficient * change > 0 else lows[n] for n, coefficient in row.items()}
        if (entering := min((n for n in row if limits[n] is None or values[n] != limits[n]), default=None)) is None:
            return None
        slope = row.pop(entering)
        solved = {n: -coefficient / slope for n, coefficient in row.items()} | {leaving: 1 / slope}
        values[leaving] += change
        values[entering] += change / slope
        for basic, other in tableau.items():
            if weight := other.pop(entering, None):
                values[basic] += weight * change / slope
                for n, coefficient in solved.items():
                    if total := other.pop(n, 0) + weight * coefficient:
                        other[n] = total
        tableau[entering] = solved
    return _in_floating_point(constraints, is_free)


def _in_floating_point(constraints: Sequence[Constraint], is_free: Sequence[bool]) -> list[fmpq] | None:
    from scipy.optimize import LinearConstraint, milp
    from scipy.sparse import coo_array

    entries = [(float(c), row, n) for row, own in enumerate(constraints) for n, c in own.coefficients.items()]
    numbers, *places = zip(*entries, strict=True)
    matrix = coo_array((numbers, places), shape=(len(constraints), len(is_free)))
    upper = [float(constraint.bound) for constraint in constraints]
    lower = [float(constraint.bound) if constraint.is_equation else -math.inf for constraint in constraints]
    found = milp(
        [not free for free in is_free],
        constraints=LinearConstraint(matrix, lower, upper),
        bounds=([-math.inf if free else 0 for free in is_free], math.inf),
        options={"time_limit": min(_SECONDS, seconds_left())},
    )
    if found.x is None:
        return None
    return [fmpq(*Fraction(x).limit_denominator(10**5).as_integer_ratio()) for x in found.x]


def feasible_point(constraints: Sequence[Constraint], is_free: Sequence[bool]) -> list[fmpq] | None:
    """Values, ≥ 0 unless free, that meet the constraints. Those of a large program are rounded, and may miss."""
    is_small = len(constraints) * len(is_free) <= _LARGEST_EXACT
    return (_exactly if is_small else _in_floating_point)(constraints, is_free)
