"""The unknowns of a Positivstellensatz: which products of facts to use, and which polynomials to square beside each."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, combinations_with_replacement, groupby

from flint import fmpq, fmpq_mpoly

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


def _plus(*monomials: Powers) -> Powers:
    return tuple(map(sum, zip(*monomials, strict=True)))


class Ansatz:
    """The blocks of a certificate whose terms have at most this degree, one from each orbit of the group."""

    def __init__(self, problem: Problem, degree: int, group: list[Permutation]) -> None:
        self.problem, self.degree, self.group, self.ring = problem, degree, group, problem.goal.context()
        self.variables = used(*polynomials(problem))
        self.is_homogeneous = all(map(is_homogeneous, polynomials(problem))) and not problem.goal.is_zero()
        self.equations = [n for n, (fact, kind) in enumerate(problem.facts) if kind == "==" and not fact.is_zero()]
        self._free = [n for n in self.variables if problem.ranges[n].least is None]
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
        factors = [(self.ring.gen(n), None) for n in self.variables if n not in self._free]
        for number, (fact, kind) in enumerate(self.problem.facts):
            if kind != "==" and (self.problem.kind == ">" or not plain_sign(fact.terms(), self.problem.ranges)):
                factors.append((fact, number))
        count = 0
        for size in range(min(len(factors), self.degree) + 1):
            degrees = [int(factor.total_degree()) for factor, _ in factors]
            choices = [c for c in combinations(range(len(factors)), size) if sum(degrees[n] for n in c) <= self.degree]
            if (count := count + len(choices)) > _MOST_PRODUCTS and size > 1:
                return
            for choice in choices:
                monomial = product = one
                for factor, number in (factors[n] for n in choice):
                    monomial, product = monomial * factor if number is None else monomial, product * factor
                yield Block(monomial, tuple(factors[n][1] for n in choice if factors[n][1] is not None), product, [one])

    def _roots(self, block: Block) -> list[Powers]:
        """The monomials to square. One that an equation can replace by others of no higher degree is left out."""
        half, odd = divmod(self.degree - int(block.product.total_degree()), 2)
        if odd and self.is_homogeneous:
            return []
        leading = [max(terms(self.problem.facts[n][0]), key=lambda p: (sum(p), max(p))) for n in self.equations]
        return [m for m in self.monomials(half) if not any(all(map(int.__ge__, m, top)) for top in leading)]

    def _within_newton_polytope(self, blocks: list[Block], roots: list[list[Powers]]) -> list[list[Powers]]:
        """Drop a monomial if its square is no term of the goal, and no product of two others can cancel it."""
        goal = {powers for powers, c in terms(self.problem.goal).items() if c > 0}
        shifts = [next(iter(terms(block.product))) for block in blocks]
        while True:
            sums = Counter(
                _plus(s, *pair) for s, own in zip(shifts, roots, strict=True) for pair in combinations(own, 2)
            )
            kept = [
                [m for m in own if (square := _plus(shift, m, m)) in goal or square in sums]
                for shift, own in zip(shifts, roots, strict=True)
            ]
            if kept == roots:
                return roots
            roots = kept

    def _split(self, block: Block, roots: list[Powers]) -> Iterator[Block]:
        """Separate the monomials that a change of signs, or a swap that fixes the block, takes to different signs."""

        def coset(powers: Powers) -> int:
            return min(self._parity(powers) ^ parity for parity in self._parities)

        for _, members in groupby(sorted(roots, key=coset), coset):
            basis = [self.ring.term(1, powers) for powers in members]
            for swap in self.group[1:]:
                if (
                    all(swap[image] == n for n, image in enumerate(swap))
                    and permuted(block.product, swap) == block.product
                ):
                    images = [permuted(p, swap) for p in basis]
                    if all(image in basis for image in images):
                        pairs = [
                            (p, image)
                            for n, (p, image) in enumerate(zip(basis, images, strict=True))
                            if image not in basis[:n]
                        ]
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
        found, seen = [], []
        for block, own in zip(products, roots, strict=True):
            if block.product not in seen:
                seen += [permuted(block.product, permutation) for permutation in self.group]
                found += self._split(block, own)
                if self.problem.kind == ">" and (
                    block.product.total_degree() == self.degree or not self.is_homogeneous
                ):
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
