"""Points of equality: where the facts hold and the goal is 0. Every square of a certificate vanishes there."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import product

import numpy as np
from flint import fmpq, fmpq_mpoly

from verify.budget import check_time
from verify.kernel.signs import Problem
from verify.provers.polynomials.samples import Samples, exponents, relative_values
from verify.provers.polynomials.statements import is_homogeneous, polynomials, used

BITS = 600
"""The precision of a point that is not rational."""
_GRID = [fmpq(0), fmpq(1), fmpq(2), fmpq(3), fmpq(4), fmpq(1, 2), fmpq(3, 2), fmpq(1, 3), fmpq(1, 4), fmpq(2, 3)]
_LARGEST_GRID = 8_000
_MOST_POINTS = 150
_STARTS, _STEPS = 48, 40  # of Newton's method, on each face of the orthant
_MOST_FACES = 32


@dataclass(frozen=True)
class Zero:
    point: tuple[fmpq, ...]
    is_exact: bool = True

    def sign(self, polynomial: fmpq_mpoly) -> int:
        value = polynomial(*self.point)
        if value == 0 or (not self.is_exact and abs(value) * 2 ** (BITS // 2) < 1):
            return 0
        return 1 if value > 0 else -1


def _is_zero_of(zero: Zero, problem: Problem) -> bool:
    """The boundary of the region counts, since a certificate is an identity and holds there too."""
    return (
        all(x >= 0 for x, own in zip(zero.point, problem.ranges, strict=True) if own.least is not None)
        and all(zero.sign(fact) in ((0,) if kind == "==" else (0, 1)) for fact, kind in problem.facts)
        and zero.sign(problem.goal) == 0
    )


def grid_zeros(problem: Problem) -> list[Zero]:
    """Those whose coordinates are small rationals."""
    occurring, axes = used(*polynomials(problem)), []
    for size in range(2, len(_GRID) + 1):
        sizes = [_GRID[:size] if n in occurring else _GRID[:1] for n in range(len(problem.ranges))]
        signed = [v + [-x for x in v[1:] if r.least is None] for v, r in zip(sizes, problem.ranges, strict=True)]
        if np.prod([float(len(axis)) for axis in signed]) <= _LARGEST_GRID:
            axes = signed
    places = np.array(list(product(*(range(len(axis)) for axis in axes))), dtype=int)
    if not axes:
        return []
    points = np.column_stack([np.array([float(x) for x in axis])[places[:, n]] for n, axis in enumerate(axes)])
    for polynomial, kind in (*problem.facts, (problem.goal, "==")):
        values = _Floating([polynomial])(points)[:, 0]
        noise = 1e-9 * max(abs(float(c)) for c in (*polynomial.coeffs(), 1))
        kept = (np.abs(values) <= noise) if kind == "==" else (values >= -noise)
        points, places = points[kept], places[kept]
    places = places[np.argsort(places.sum(axis=1), kind="stable")]
    spread = places[:: len(places) // _MOST_POINTS + 1]
    candidates = (Zero(tuple(axis[n] for axis, n in zip(axes, row, strict=True))) for row in (*places[:40], *spread))
    return [zero for zero in dict.fromkeys(candidates) if _is_zero_of(zero, problem)]


class _Floating:
    """Evaluates some polynomials at many points."""

    def __init__(self, system: list[fmpq_mpoly]) -> None:
        self._powers, places = np.unique(np.vstack([exponents(p) for p in system]), axis=0, return_inverse=True)
        self._coefficients = np.zeros((len(self._powers), len(system)))
        columns = [n for n, p in enumerate(system) for _ in range(len(p))]
        self._coefficients[places.ravel(), columns] = [float(c) for p in system for c in p.coeffs()]

    def __call__(self, points: np.ndarray) -> np.ndarray:
        monomials = np.ones((len(points), len(self._powers)))
        for column, powers in zip(points.T, self._powers.T, strict=True):
            if powers.any():
                monomials *= (column[:, None] ** np.arange(powers.max() + 1))[:, powers]
        return monomials @ self._coefficients


def _normalised(polynomial: fmpq_mpoly) -> fmpq_mpoly:
    return polynomial / max(map(abs, polynomial.coeffs()), default=1)


def _critical_points(problem: Problem, face: list[int], starts: np.ndarray) -> list[Zero]:
    """Solve Lagrange's equations and goal = 0 by the Gauss–Newton method. Variables outside the face are 0."""
    ring, size = problem.goal.context(), len(problem.ranges)
    equations = [fact for fact, kind in problem.facts if kind == "=="]
    larger = ring.append_gens(*(f"lambda{n}" for n in range(len(equations))))
    goal, *constraints = (_normalised(p).project_to_context(larger) for p in (problem.goal, *equations))
    lagrangian = goal + sum(x * p for x, p in zip(larger.gens()[size:], constraints, strict=True))
    system = [goal, *constraints, *(lagrangian.derivative(n) for n in face)]
    points = np.zeros((len(starts), larger.nvars()))
    points[:, face] = starts[:, face]
    is_projective = all(map(is_homogeneous, polynomials(problem)))
    if is_projective:
        system.append(sum(larger.gen(n) ** 2 for n in face) - 1)
        points /= np.linalg.norm(points, axis=1, keepdims=True)
    unknowns = [*face, *range(size, larger.nvars())]
    values, slopes = _Floating(system), _Floating([p.derivative(n) for p in system for n in unknowns])
    for step in range(_STEPS):
        if step in (_STEPS // 4, _STEPS // 2):  # give up on the points that are still far from a solution
            points = points[np.abs(values(points)).max(axis=1) < 0.6**step]
        jacobians = slopes(points).reshape(len(points), len(system), len(unknowns))
        normal = jacobians.mT @ jacobians
        normal += (1e-14 * np.trace(normal, axis1=1, axis2=2)[:, None, None] + 1e-100) * np.eye(len(unknowns))
        steps = np.linalg.solve(normal, jacobians.mT @ values(points)[:, :, None])[:, :, 0]
        points[:, unknowns] -= steps / np.maximum(1, 2 * np.linalg.norm(steps, axis=1, keepdims=True))
        if np.abs(steps).max(initial=0) < 1e-14:
            break
    found, seen = [], set()
    for point in points[np.abs(values(points)).max(axis=1) < 1e-11]:
        place = point[:size] / (np.abs(point[:size]).max() if is_projective else 1)
        if (key := tuple(place.round(3))) in seen or np.abs(place[face]).min() < 1e-3:
            continue
        seen.add(key)
        nearby = [Fraction(x).limit_denominator(200) for x in place]
        zero = Zero(tuple(fmpq(x.numerator, x.denominator) for x in nearby))
        jacobian = slopes(point[None]).reshape(len(system), len(unknowns))
        if not _is_zero_of(zero, problem) and np.linalg.cond(jacobian) < 1e7:
            zero = Zero(_refined(system, unknowns, point, np.linalg.pinv(jacobian))[:size], False)
        if _is_zero_of(zero, problem):
            found.append(zero)
    return found


def _dyadic(x: float) -> fmpq:
    return fmpq(*x.as_integer_ratio())


def _refined(system: list[fmpq_mpoly], unknowns: list[int], start: np.ndarray, inverse: np.ndarray) -> tuple[fmpq, ...]:
    """Newton's method with exact residuals, which gains the precision of a float at each step."""
    point, tolerance = [_dyadic(x) for x in start], 1.0
    while tolerance > 2.0**-BITS:
        step = inverse @ [float(p(*point)) for p in system]
        if not (length := np.abs(step).max()) < tolerance / 4:
            break
        tolerance = length
        for n, change in zip(unknowns, step, strict=True):
            point[n] -= _dyadic(change)
    return tuple(point)


def numerical_zeros(problem: Problem) -> list[Zero]:
    """Those that Newton's method finds on the faces of the orthant, which may be irrational."""
    occurring, points = used(*polynomials(problem)), Samples(problem).points
    points = points[(np.abs(np.log(np.abs(points[:, occurring]) + 1e-300)) < 4).all(axis=1)]
    if problem.goal.is_zero() or not len(points):
        return []
    lowest = points[np.argsort(relative_values(problem.goal, points), kind="stable")]
    starts = lowest[:: max(len(lowest) // _STARTS, 1)]
    found = []
    for kept in list(product((True, False), repeat=len(occurring)))[:_MOST_FACES]:
        check_time()
        if face := [n for n, is_kept in zip(occurring, kept, strict=True) if is_kept]:
            found += _critical_points(problem, face, starts)
    return found
