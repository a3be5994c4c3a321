"""Sums of squares: write the goal as Σ (product of facts)·(sum of squares) + multiples of the equations.

The weights come from a semidefinite program. Rounding them keeps the matrices positive only if there is a margin, so
first the squares are restricted to polynomials that vanish wherever they must (facial reduction).
"""

import math
from collections.abc import Iterator
from contextlib import suppress

import numpy as np
from flint import fmpq, fmpq_mat, fmpq_mpoly

from verify.budget import check_time
from verify.errors import Rejected
from verify.kernel.signs import Problem, check_sign
from verify.provers.polynomials import semidefinite
from verify.provers.polynomials.blocks import Ansatz, Block, Powers, combined, terms, vanishing_at
from verify.provers.polynomials.statements import polynomials, used
from verify.provers.polynomials.symmetry import permuted, symmetries
from verify.provers.polynomials.zeros import grid_zeros, numerical_zeros
from verify.tactics.signs.encoding import Certificate, encoded

Summand = tuple[fmpq_mpoly, tuple[int, ...], fmpq_mpoly]
"""multiplier · Π facts · root²"""

_LARGEST_GROUP = 24
_MOST_MONOMIALS = 1_500
_MOST_BITS = 200
_MOST_REDUCTIONS = 6
_LEAST_MARGIN = 1e-9


class _Program:
    """The equations for the coefficients. The monomials of an orbit share one equation, for their sum."""

    def __init__(self, ansatz: Ansatz, blocks: list[Block]) -> None:
        self.ansatz, self.blocks, self.problem = ansatz, blocks, ansatz.problem
        self.multiples = ansatz.multiples_of_equations()
        self._rows: dict[Powers, int] = {}
        orbits: dict[Powers, int] = {}
        for powers in ansatz.monomials(ansatz.degree):
            least = min(tuple(powers[n] for n in permutation) for permutation in ansatz.group)
            self._rows[powers] = orbits.setdefault(least, len(orbits))
        self._height = len(orbits)
        self.scale = max(map(abs, self.problem.goal.coeffs()), default=fmpq(1))
        self.target = self._floats(self.problem.goal / self.scale)
        self.lengths = [np.array([_length(p) for p in block.basis]) * _length(block.product) ** 0.5 for block in blocks]
        self.entries = [
            (b, i, j) for b, block in enumerate(blocks) for i in range(len(block.basis)) for j in range(i + 1)
        ]
        self.matrix = np.hstack([self._columns(block, own) for block, own in zip(blocks, self.lengths, strict=True)])
        multiples = [self._multiple(n) for n in range(len(self.multiples))]
        free = np.array([self._floats(p) / _length(p) for p in multiples]).reshape(len(multiples), self._height)
        self.free_pivots, span = semidefinite.independent_columns(free.T)
        self.matrix -= span @ (span.T @ self.matrix)
        self.target -= span @ (span.T @ self.target)

    def _multiple(self, place: int) -> fmpq_mpoly:
        monomial, number = self.multiples[place]
        return monomial * self.problem.facts[number][0]

    def _exact(self, polynomial: fmpq_mpoly) -> list[fmpq]:
        column = [fmpq(0)] * self._height
        for powers, coefficient in terms(polynomial).items():
            column[self._rows[powers]] += coefficient
        return column

    def _floats(self, polynomial: fmpq_mpoly) -> np.ndarray:
        return np.array([float(c) for c in self._exact(polynomial)])

    def _columns(self, block: Block, lengths: np.ndarray) -> np.ndarray:
        """For each entry of the lower triangle of the block's matrix, the coefficients that it contributes."""
        basis = [terms(p) for p in block.basis]
        monomials = sorted({powers for p in basis for powers in p})
        change = np.array([[float(p.get(powers, 0)) for p in basis] for powers in monomials]) / lengths
        sums, places = np.unique(
            (np.array(monomials)[:, None] + np.array(monomials)).reshape(len(monomials) ** 2, -1),
            axis=0,
            return_inverse=True,
        )
        table = np.zeros((self._height, len(sums)))
        for powers, coefficient in terms(block.product).items():
            orbits = [self._rows[tuple(row)] for row in (sums + powers).tolist()]
            table[orbits, range(len(sums))] += float(coefficient)
        products = change.T @ table[:, places.reshape(len(monomials), -1)] @ change
        rows, columns = np.tril_indices(len(basis))
        return products[:, rows, columns] * np.where(rows == columns, 1, 2)

    def solve(self) -> semidefinite.Solution | None:
        return semidefinite.solve(self.matrix, self.target, [len(block.basis) for block in self.blocks])

    def rounded(self, solution: semidefinite.Solution) -> Iterator[list[Summand]]:
        """Exact solutions from ever finer roundings. A few entries are not rounded, and make the equations hold."""
        pivots = [self.entries[n] for n in semidefinite.independent_columns(self.matrix)[0]]
        columns = [self._multiple(n) for n in self.free_pivots]
        for b, i, j in pivots:
            block = self.blocks[b]
            columns.append(block.product * block.basis[i] * block.basis[j] * (1 if i == j else 2))
        exact = [self._exact(column) for column in columns]
        coarsest = 2 ** max(0, math.floor(-math.log2(solution.margin)) - 1)
        for denominator in (coarsest << bits for bits in (0, 3, 6, 10, 16)):
            check_time()
            grams, rest = [], self.problem.goal
            for block, matrix, lengths in zip(self.blocks, solution.matrices, self.lengths, strict=True):
                units = 2 ** np.round(np.log2(np.outer(lengths, lengths)))
                whole = np.round(matrix / np.outer(lengths, lengths) * units * denominator)
                gram = [
                    [
                        self.scale * int(x) / (denominator * fmpq(*unit.as_integer_ratio()))
                        for x, unit in zip(*row, strict=True)
                    ]
                    for row in zip(whole, units, strict=True)
                ]
                grams.append(gram)
                rest -= block.product * sum(
                    p * combined(row, block.basis) for p, row in zip(block.basis, gram, strict=True)
                )
            reduced, rank = fmpq_mat([*exact, self._exact(rest)]).transpose().rref()
            if rank != len(columns) or (rank and reduced[rank - 1, rank - 1] != 1):
                return
            changes = [reduced[n, rank] for n in range(rank)]
            for (b, i, j), change in zip(pivots, changes[len(self.free_pivots) :], strict=True):
                grams[b][i][j] = grams[b][j][i] = grams[b][i][j] + change
            squares = [semidefinite.as_squares(gram) for gram in grams]
            if None not in squares:
                one = self.ansatz.ring.constant(1)
                multiples = zip((self.multiples[n] for n in self.free_pivots), changes, strict=False)
                yield [(weight * monomial, (number,), one) for (monomial, number), weight in multiples] + [
                    (weight * block.monomial, block.facts, combined(vector, block.basis))
                    for block, own in zip(self.blocks, squares, strict=True)
                    for weight, vector in own or ()
                ]

    def reduced(self, solution: semidefinite.Solution) -> list[Block]:
        """The blocks, without the directions that a solution with no margin does not use."""
        blocks = []
        for block, matrix, dual, lengths in zip(
            self.blocks, solution.matrices, solution.duals, self.lengths, strict=True
        ):
            kernel = semidefinite.rational_kernel(matrix, dual, lengths)
            blocks.append(block.spanned_by(semidefinite.null_space(kernel)) if kernel else block)
        return blocks


def _length(polynomial: fmpq_mpoly) -> float:
    return math.hypot(*map(float, polynomial.coeffs()))


def _certificate(ansatz: Ansatz, summands: list[Summand]) -> Certificate:
    """The average over the group, with the summands that differ only in their multipliers joined."""
    facts = ansatz.problem.facts
    joined: dict[tuple[tuple[int, ...], str], tuple[fmpq_mpoly, fmpq_mpoly]] = {}
    for permutation in ansatz.group:
        images = [facts.index((permuted(fact, permutation), kind)) for fact, kind in facts]
        for multiplier, numbers, root in summands:
            root = permuted(root, permutation)
            numerators, denominator = fmpq_mat([root.coeffs()]).numer_denom()
            content = fmpq(math.gcd(*map(int, numerators.entries())), denominator)
            content *= 1 if root.leading_coefficient() > 0 else -1
            key = tuple(sorted(images[n] for n in numbers)), str(root / content)
            share = permuted(multiplier, permutation) * content**2 / len(ansatz.group)
            joined[key] = joined.get(key, (0,))[0] + share, root / content
    return {"terms": [[encoded(m), list(key[0]), encoded(root)] for key, (m, root) in joined.items() if m != 0]}


def _cost(blocks: list[Block]) -> int:
    """Roughly the work of one step of the solver, which factors a dense matrix for each block."""
    return sum((len(block.basis) * (len(block.basis) + 1) // 2 + 20) ** 2 for block in blocks)


def _size(blocks: list[Block]) -> int:
    return sum(len(block.basis) for block in blocks)


def sum_of_squares(problem: Problem, extra_degree: int, work: int) -> Certificate | None:
    """A certificate of the problem's degree plus `extra_degree`, if its program costs at most `work`."""
    degree = int(max(p.total_degree() for p in polynomials(problem) if problem.goal.is_zero() or p is problem.goal))
    group = symmetries(problem)
    ansatz = Ansatz(problem, max(degree, 0) + extra_degree, group if len(group) <= _LARGEST_GROUP else group[:1])
    dimension = len(used(*polynomials(problem))) - ansatz.is_homogeneous
    too_precise = any(c.height_bits() > _MOST_BITS for p in polynomials(problem) for c in p.coeffs())
    if too_precise or math.comb(ansatz.degree + dimension, dimension) > _MOST_MONOMIALS:
        return None
    if _cost(blocks := ansatz.blocks()) > 3 * work:
        return None
    zeros = grid_zeros(problem) if problem.kind == ">=" else []
    blocks, has_searched = [vanishing_at(block, zeros) for block in blocks], False
    for _ in range(_MOST_REDUCTIONS):
        blocks = [block for block in blocks if block.basis]
        if not blocks or _cost(blocks) > work:
            return None
        program = _Program(ansatz, blocks)
        solution = program.solve()
        if solution is None or solution.margin < -1e-6:
            return None
        for summands in program.rounded(solution) if solution.margin > _LEAST_MARGIN else ():
            with suppress(Rejected):
                check_sign(problem, certificate := _certificate(ansatz, summands))
                return certificate
        smaller = blocks
        if not has_searched:
            zeros, has_searched = numerical_zeros(problem), True
            smaller = [vanishing_at(block, zeros) for block in blocks]
        if _size(smaller) == _size(blocks):
            smaller = program.reduced(solution)
        if _size(smaller) == _size(blocks):
            return None
        blocks = smaller
    return None
