"""The unknowns of a Positivstellensatz: which products of facts to use, and which polynomials to square beside each."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement, compress, groupby

import numpy as np
from flint import fmpq, fmpq_mpoly

from verify.budget import check_time
from verify.kernel.signs import Problem, plain_sign
from verify.provers.polynomials.semidefinite import integer_relations, null_space
from verify.provers.polynomials.statements import is_homogeneous, polynomials, used
from verify.provers.polynomials.symmetry import Permutation, permuted
from verify.provers.polynomials.zeros import BITS, Zero

Powers = tuple[int, ...]
_MOST_PRODUCTS = 130


@dataclass(frozen=True)
class Block:
    """monomial · Π facts · a sum of squares of combinations of the basis. `product` is all but the squares."""

    monomial: fmpq_mpoly
    facts: tuple[int, ...]
    product: fmpq_mpoly
    basis: list[fmpq_mpoly]

    def spanned_by(self, vectors: Sequence[Sequence[int]]) -> "Block":
        return replace(self, basis=[combined(vector, self.basis) for vector in vectors])


def combined(weights: Sequence[int | fmpq], basis: list[fmpq_mpoly]) -> fmpq_mpoly:
    return sum((weight * p for weight, p in zip(weights, basis, strict=True) if weight), basis[0] * 0)


def terms(polynomial: fmpq_mpoly) -> dict[Powers, fmpq]:
    return {tuple(map(int, powers)): c for powers, c in polynomial.terms()}


class Ansatz:
    """The blocks of a certificate whose terms have at most this degree, one from each orbit of the group."""

    def __init__(self, problem: Problem, degree: int, group: list[Permutation]) -> None:
        self.problem, self.degree, self.group, self.ring = problem, degree, group, problem.goal.context()
        self.variables = used(*polynomials(problem))
        self.is_homogeneous = all(map(is_homogeneous, polynomials(problem))) and not problem.goal.is_zero()
        self.equations = [n for n, (fact, kind) in enumerate(problem.facts) if kind == "==" and not fact.is_zero()]
        self._free = [n for n in self.variables if problem.ranges[n].least is None]
        self._signed = [n for n in self.variables if n not in self._free]
        self._parities = {self._parity((0,) * len(problem.ranges))}  # the span of those that the problem has
        for parity in {self._parity(powers) for p in polynomials(problem) for powers in terms(p)}:
            self._parities |= {parity ^ other for other in self._parities}

    def _parity(self, powers: Powers) -> int:
        return sum(powers[n] % 2 << n for n in self._free)

    def monomials(self, degree: int) -> list[Powers]:
        """Those of this degree; and of lower degrees too, unless the problem is homogeneous."""
        degrees = [n for n in range(degree + 1) if n == degree or not self.is_homogeneous]
        choices = (choice for n in degrees for choice in combinations_with_replacement(self.variables, n))
        return [tuple(choice.count(n) for n in range(len(self.problem.ranges))) for choice in choices]

    def multiples_of_equations(self) -> list[tuple[fmpq_mpoly, int]]:
        """Each monomial that may multiply an equation, with that equation's number."""
        room = {n: self.degree - int(self.problem.facts[n][0].total_degree()) for n in self.equations}
        return [(self.ring.term(1, powers), n) for n in self.equations for powers in self.monomials(room[n])]

    def _products(self) -> Iterator[Block]:
        one = self.ring.constant(1)
        factors = [Block(x, (), x, [one]) for n, x in enumerate(self.ring.gens()) if n in self._signed]
        for number, (fact, kind) in enumerate(self.problem.facts):
            if kind != "==" and (self.problem.kind == ">" or not plain_sign(fact, self.problem.ranges)):
                factors.append(Block(one, (number,), fact, [one]))
        products, count = [(Block(one, (), one, [one]), 0)], 0  # each with the first factor that it may still take
        while products and count <= _MOST_PRODUCTS:
            yield from (block for block, _ in products)
            products = [
                (Block(old.monomial * new.monomial, old.facts + new.facts, old.product * new.product, [one]), n + 1)
                for old, first in products
                for n, new in enumerate(factors[first:], first)
                if old.product.total_degree() + new.product.total_degree() <= self.degree
            ]
            count += len(products)

    def _roots(self, block: Block) -> list[Powers]:
        """The monomials to square. One that an equation can replace by others of no higher degree is left out."""
        half, odd = divmod(self.degree - int(block.product.total_degree()), 2)
        if odd and self.is_homogeneous:
            return []
        leading = [max(terms(self.problem.facts[n][0]), key=lambda p: (sum(p), max(p))) for n in self.equations]
        return [m for m in self.monomials(half) if not any(all(map(int.__ge__, m, top)) for top in leading)]

    def _within_newton_polytope(self, blocks: list[Block], roots: list[list[Powers]]) -> list[list[Powers]]:
        """Drop a monomial if its square is no term of the goal, and no product of two others can cancel it."""

        def numbered(monomials: Iterable[Powers]) -> np.ndarray:
            """By their powers as digits, so that the number of a product is the sum of the numbers."""
            base = self.degree + 1
            numbers = [sum(powers[n] * base**place for place, n in enumerate(self.variables)) for powers in monomials]
            return np.array(numbers, dtype=np.int64)

        goal = numbered(powers for powers, c in terms(self.problem.goal).items() if c > 0)
        shifts, numbers = [numbered(terms(block.product)) for block in blocks], [numbered(own) for own in roots]
        while True:
            check_time()
            sums = [
                (own[:, None] + own + shift)[np.triu_indices(len(own), 1)]
                for shift, own in zip(shifts, numbers, strict=True)
            ]
            possible = np.unique(np.concatenate([goal, *sums]))
            kept = [np.isin(2 * own + shift, possible) for shift, own in zip(shifts, numbers, strict=True)]
            if all(mask.all() for mask in kept):
                return roots
            roots = [list(compress(own, mask)) for own, mask in zip(roots, kept, strict=True)]
            numbers = [own[mask] for own, mask in zip(numbers, kept, strict=True)]

    def _split(self, block: Block, roots: list[Powers]) -> Iterator[Block]:
        """Separate the monomials that a change of signs, or a swap that fixes the block, takes to different signs."""

        def coset(powers: Powers) -> int:
            return min(self._parity(powers) ^ parity for parity in self._parities)

        swaps = [swap for swap in self.group[1:] if all(swap[image] == n for n, image in enumerate(swap))]
        swaps = [swap for swap in swaps if permuted(block.product, swap) == block.product]
        for _, members in groupby(sorted(roots, key=coset), coset):
            basis = [self.ring.term(1, powers) for powers in members]
            for swap in swaps:
                images = [permuted(p, swap) for p in basis]
                if all(image in basis for image in images):
                    pairs = [(p, images[n]) for n, p in enumerate(basis) if images[n] not in basis[:n]]
                    yield replace(block, basis=[p if p == image else p + image for p, image in pairs])
                    yield replace(block, basis=[p - image for p, image in pairs if p != image])
                    break
            else:
                yield replace(block, basis=basis)

    def blocks(self) -> list[Block]:
        products = list(self._products())
        roots = [self._roots(block) for block in products]
        if not self.problem.facts:
            roots = self._within_newton_polytope(products, roots)
        found: list[Block] = []
        seen: set[str] = set()
        for block, own in zip(products, roots, strict=True):
            check_time()
            if str(block.product) not in seen:
                seen.update(str(permuted(block.product, permutation)) for permutation in self.group)
                found += self._split(block, own)
                has_degree = block.product.total_degree() == self.degree or not self.is_homogeneous
                if self.problem.kind == ">" and has_degree:
                    found.append(block)  # with the square 1, which is what shows a strict inequality
        return [block for block in found if block.basis]


def vanishing_at(block: Block, zeros: Sequence[Zero]) -> Block:
    """Facial reduction: where the goal is 0 and the block's product is not, each polynomial that is squared is 0."""
    active = [zero for zero in zeros if zero.sign(block.product)]
    rows = [[p(*zero.point) for p in block.basis] for zero in active if zero.is_exact]
    if any(map(any, rows)):
        block = block.spanned_by(null_space(rows))
    for zero in active:
        if not zero.is_exact and any(zero.sign(p) for p in block.basis):
            block = block.spanned_by(integer_relations([p(*zero.point) for p in block.basis], BITS))
    return block
