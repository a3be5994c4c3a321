"""Points that satisfy a problem's facts, in floating point. They steer the search, and decide nothing.

A search poses many problems, and needs hundreds of points on the equations of each. So these are computed on whole
arrays, and do not come from the exact sampler of the search for counterexamples.
"""

from functools import cache

import numpy as np
from flint import fmpq_mpoly

from verify.kernel.signs import Problem
from verify.provers.polynomials.statements import used

_COUNT = 600
_ENOUGH = 8  # points, for the absence of a sign among them to mean anything
_TINY = 1e-12  # stands for 0, so that logarithms are finite
_NOISE = 1e-8  # relative to the size of a polynomial's terms


def exponents(polynomial: fmpq_mpoly) -> np.ndarray:
    """A row for each term."""
    rows = [list(map(int, powers)) for powers in polynomial.monoms()]
    return np.array(rows, dtype=np.int64).reshape(len(rows), polynomial.context().nvars())


def _terms(polynomial: fmpq_mpoly, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The sign and the logarithm of each term at each point."""
    powers, coefficients = exponents(polynomial).T.astype(float), polynomial.coeffs()
    sizes = [(c.p.bit_length() - c.q.bit_length(), c) for c in coefficients]
    scaled = np.array([float(c / 2**bits if bits > 0 else c * 2**-bits) for bits, c in sizes])
    logarithms = np.log(np.abs(scaled)) + np.log(2) * np.array([bits for bits, _ in sizes])
    signs = np.sign(scaled)
    if (points < 0).any():
        signs = signs * (1 - 2 * (((points < 0) @ powers).astype(np.int64) & 1))
    return signs, np.log(np.maximum(np.abs(points), 1e-300)) @ powers + logarithms


def relative_values(polynomial: fmpq_mpoly, points: np.ndarray) -> np.ndarray:
    """The values, each divided by the sum of the sizes of its terms."""
    if polynomial.is_zero() or not len(points):
        return np.zeros(len(points))
    signs, logarithms = _terms(polynomial, points)
    sizes = np.exp(np.maximum(logarithms - logarithms.max(axis=1, keepdims=True), -200))
    return (signs * sizes).sum(axis=1) / sizes.sum(axis=1)


@cache
def _cloud(size: int) -> tuple[np.ndarray, np.ndarray]:
    """Positive points at several scales, some near a face or a diagonal; and a sign for each coordinate."""
    random = np.random.default_rng(0)
    spread = random.choice([0.03, 0.3, 0.6, 1, 1, 2, 4], (_COUNT, 1))
    points = np.exp(spread * random.normal(size=(_COUNT, size)) + random.choice([0, 0, 0, -1, -2, 1], (_COUNT, 1)))
    copies = np.take_along_axis(points, random.integers(size, size=points.shape), axis=1)
    points = np.where(random.random(points.shape) < 0.2, copies * np.exp(random.normal(0, 0.02, points.shape)), points)
    points[random.random(points.shape) < 0.08] = _TINY
    return points, random.choice([-1, 1], points.shape)


def _solved(equation: fmpq_mpoly, unknown: int, points: np.ndarray, is_free: bool) -> np.ndarray:
    """The points, each moved along the unknown to the nearest solution. Those with none are left out."""
    points = points.copy()
    wanted, points[:, unknown] = points[:, unknown].copy(), 1
    signs, logarithms = _terms(equation, points)
    terms = signs * np.exp(np.maximum(logarithms - logarithms.max(axis=1, keepdims=True), -300))
    powers = exponents(equation)[:, unknown]
    degree = int(powers.max())
    coefficients = terms @ (powers[:, None] == np.arange(degree + 1))
    companion = np.tile(np.eye(degree, k=-1), (len(points), 1, 1))
    companion[:, :, -1] = -coefficients[:, :-1] / np.where(coefficients[:, -1:] == 0, 1e-100, coefficients[:, -1:])
    if coefficients[:, 1:-1].any() or degree > 2:
        roots = np.linalg.eigvals(companion)
    else:
        roots = np.emath.sqrt(companion[:, 0, -1:]) * [1, -1] if degree == 2 else companion[:, 0]
    distances = np.where((roots.imag == 0) & (is_free | (roots.real > 0)), np.abs(roots - wanted[:, None]), np.inf)
    points[:, unknown] = np.take_along_axis(roots.real, distances.argmin(axis=1)[:, None], axis=1)[:, 0]
    return points[np.isfinite(distances.min(axis=1)) & (np.abs(relative_values(equation, points)) < 1e-13)]


def _unknowns(equations: list[fmpq_mpoly]) -> list[tuple[fmpq_mpoly, int]] | None:
    """An order in which each equation has a variable that no earlier one has."""
    if not equations:
        return []
    for place, last in enumerate(equations):
        others = equations[:place] + equations[place + 1 :]
        if own := [n for n in used(last) if n not in used(*others) and last.degrees()[n] <= 8]:
            earlier = _unknowns(others)
            return None if earlier is None else [*earlier, (last, min(own[::-1], key=lambda n: last.degrees()[n]))]
    return None


def _intervals(problem: Problem) -> list[list[float]]:
    """The ends of each variable's range, as far as linear facts about that variable alone give them."""
    ends = [[-np.inf if own.least is None else 0.0, np.inf] for own in problem.ranges]
    for fact, kind in problem.facts:
        if kind != "==" and fact.total_degree() == 1 and len(own := used(fact)) == 1:
            slope, (low, high) = fact.leading_coefficient(), ends[own[0]]
            if (root := -fact(*[0] * len(ends)) / slope).height_bits() < 900:
                ends[own[0]] = [max(low, float(root)), high] if slope > 0 else [low, min(high, float(root))]
    return ends


def _within(sizes: np.ndarray, signs: np.ndarray, low: float, high: float) -> np.ndarray:
    if low > -np.inf:
        return low + (sizes if high == np.inf else (high - low) * sizes / (1 + sizes))
    return sizes * signs if high == np.inf else high - sizes


class Samples:
    """Some points of a problem's region. There may be none, if the region is thin."""

    def __init__(self, problem: Problem) -> None:
        cloud = zip(*(array.T for array in _cloud(len(problem.ranges))), _intervals(problem), strict=True)
        points = np.column_stack([_within(sizes, signs, *interval) for sizes, signs, interval in cloud])
        order = _unknowns([fact for fact, kind in problem.facts if kind == "=="])
        for equation, unknown in order or ():
            if len(points):
                points = _solved(equation, unknown, points, problem.ranges[unknown].least is None)
        for fact, kind in problem.facts:
            if kind != "==":
                points = points[relative_values(fact, points) > 1e-13]
        self.points = points[:0] if order is None else points
        self.are_enough = len(self.points) >= _ENOUGH

    def go_below_zero(self, polynomial: fmpq_mpoly) -> bool:
        return bool((relative_values(polynomial, self.points) < -_NOISE).any())
