"""Positive definite matrices that satisfy linear equations: from Clarabel in floating point, and then exactly."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import clarabel
import numpy as np
from flint import fmpq, fmpq_mat, fmpz_mat
from scipy import linalg, sparse

from verify.budget import check_time, seconds_left

_RANK_TOLERANCE = 1e-10


@dataclass(frozen=True)
class Solution:
    """Matrices whose least eigenvalue, the `margin`, is as large as it can be; and those of the dual program."""

    margin: float
    matrices: list[np.ndarray]
    duals: list[np.ndarray]


def independent_columns(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The numbers of some well-conditioned columns that span all, and an orthonormal basis of their span."""
    if not matrix.size:
        return np.zeros(0, dtype=int), np.zeros((len(matrix), 0))
    basis, triangle, order = linalg.qr(matrix, mode="economic", pivoting=True)
    rank = np.count_nonzero(np.abs(np.diag(triangle)) > _RANK_TOLERANCE * max(abs(triangle[0, 0]), 1))
    return order[:rank], basis[:, :rank]


def solve(matrix: np.ndarray, target: np.ndarray, sizes: Sequence[int]) -> Solution | None:
    """Solve matrix·x = target, where x lists the lower triangles, row by row, of symmetric matrices of these sizes."""
    triangles = [np.tril_indices(size) for size in sizes]
    is_diagonal = np.concatenate([rows == columns for rows, columns in triangles])
    weights = np.where(is_diagonal, 1, math.sqrt(2))  # Clarabel scales the entries off the diagonal
    matrix = matrix / weights
    rows, _ = independent_columns(matrix.T)
    if np.abs(matrix @ np.linalg.lstsq(matrix[rows], target[rows])[0] - target).max(initial=0) > 1e-7:
        return None
    lengths = np.linalg.norm(matrix[rows], axis=1)
    matrix, target = matrix[rows] / lengths[:, None], target[rows] / lengths
    # The dual program, which is the smaller. Its last variable keeps the margin at most 1.
    constraints = np.block([[matrix @ is_diagonal, 1], [np.zeros(len(rows)), -1], [-matrix.T, 0 * weights[:, None]]])
    constraints[np.abs(constraints) < 1e-13] = 0
    cones = [clarabel.ZeroConeT(1), clarabel.NonnegativeConeT(1)]
    cones += [clarabel.PSDTriangleConeT(size) if size > 1 else clarabel.NonnegativeConeT(1) for size in sizes]
    settings = clarabel.DefaultSettings()
    settings.verbose, settings.max_threads, settings.chordal_decomposition_enable = False, 1, False
    settings.time_limit, settings.max_iter = seconds_left(), 50
    settings.tol_gap_abs = settings.tol_gap_rel = settings.tol_feas = 1e-10
    nothing, right_side = sparse.csc_array((len(rows) + 1,) * 2), np.eye(1, len(constraints))[0]
    program = nothing, np.append(target, 1), sparse.csc_array(constraints), right_side, cones, settings
    found = clarabel.DefaultSolver(*program).solve()
    check_time()
    primal, dual = np.array(found.z), np.array(found.s)
    if not np.isfinite(primal).all() or not np.isfinite(dual).all():
        return None

    def unpacked(entries: np.ndarray) -> list[np.ndarray]:
        matrices = [np.zeros((size, size)) for size in sizes]
        parts = np.split(entries / weights, np.cumsum([len(rows) for rows, _ in triangles])[:-1])
        for square, part, triangle in zip(matrices, parts, triangles, strict=True):
            square[triangle] = square.T[triangle] = part
        return matrices

    return Solution(-primal[0], unpacked(primal[2:] - primal[0] * is_diagonal), unpacked(dual[2:]))


def null_space(rows: Sequence[Sequence[fmpq]]) -> list[list[int]]:
    """A basis of short integer vectors."""
    scaled = [fmpq_mat([list(row)]).numer_denom()[0].entries() for row in rows]
    basis, dimension = fmpz_mat(scaled).nullspace()
    vectors = [[int(x) for x in vector] for vector in basis.transpose().tolist()[:dimension]]
    vectors = [[x // math.gcd(*vector) for x in vector] for vector in vectors]
    return [[int(x) for x in vector] for vector in fmpz_mat(vectors).lll().tolist()] if vectors else []


def integer_relations(values: Sequence[fmpq], bits: int) -> list[list[int]]:
    """A basis of the integer vectors whose product with the values is 0, for values that are known to so many bits."""
    scale = 2 ** (bits // 2)
    lattice = [[int(m == n) for m in range(len(values))] + [(x * scale).round()] for n, x in enumerate(values)]
    vectors = [[int(x) for x in vector[:-1]] for vector in fmpz_mat(lattice).lll().tolist()]
    return [v for v in vectors if abs(sum(c * x for c, x in zip(v, values, strict=True))) * 2 ** (3 * bits // 4) < 1]


def rational_kernel(matrix: np.ndarray, dual: np.ndarray, scales: np.ndarray) -> list[list[fmpq]]:
    """Vectors with small denominators that, once divided by the scales, the matrix seems to send to 0."""
    eigenvalues, vectors = np.linalg.eigh(matrix)
    kernel = vectors[:, (eigenvalues < np.diag(vectors.T @ dual @ vectors)) & (eigenvalues < 1e-5)].T * scales
    if not len(kernel):
        return []
    pivots, _ = independent_columns(kernel)
    found = []
    for row in np.linalg.solve(kernel[:, pivots], kernel):
        for denominator, tolerance in ((1, 2e-2), (12, 1e-3), (100, 2e-5), (2_000, 1e-7)):
            nearby = [Fraction(x).limit_denominator(denominator) for x in row]
            if np.abs(row - np.array(nearby, dtype=float)).max() < tolerance:
                found.append([fmpq(x.numerator, x.denominator) for x in nearby])
                break
    return found


def as_squares(matrix: list[list[fmpq]]) -> list[tuple[fmpq, list[fmpq]]] | None:
    """Weights w > 0 and vectors v with Σ w·vvᵀ equal to the matrix, or None if it is not positive semidefinite."""
    rest, squares, size = fmpq_mat(matrix), [], len(matrix)
    for n in range(size):
        row = [rest[n, m] for m in range(size)]
        if row[n] < 0 or (row[n] == 0 and any(row)):
            return None
        if row[n]:
            squares.append((1 / row[n], row))
            rest -= fmpq_mat(size, 1, row) * fmpq_mat(1, size, row) / row[n]
    return squares
