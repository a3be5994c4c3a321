"""Small factor graphs, and the quantities in the proof of Theorem 1 on them, as exact sums over all spins.

A socket of a node is one of its edges. Z_x is the partition function without the node x, as a function of one bit for
each socket. Counts are polynomials in the weights w_0, …, w_k and in z = e^B.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations, pairwise, product
from math import prod

import networkx
from flint import fmpz_mpoly, fmpz_mpoly_ctx
from sympy import Add, Expr, Integer, Mul, Pow, exp, log

from verify import Model, Relation, beta, field

Bits = tuple[int, ...]
Node = tuple[str, int]  # ("variable", v) or ("factor", a)
Table = tuple[tuple[Hashable, ...], Mapping[Bits, fmpz_mpoly]]  # some spins, and a weight for each of their values


def all_bits(count: int) -> list[Bits]:
    return list(product((0, 1), repeat=count))


def summed(tables: Iterable[Table], pinned: Mapping[Hashable, int] | None = None) -> fmpz_mpoly:
    """The sum of the tables' product over all spins that are not pinned, one spin at a time."""
    tables, pinned = list(tables), pinned or {}

    def value(parts: list[Table], spins: Mapping[Hashable, int]) -> fmpz_mpoly:
        return prod(weights[tuple(spins[x] for x in own)] for own, weights in parts)

    def neighbours(spin: Hashable) -> tuple[Hashable, ...]:
        return tuple({x: None for own, _ in tables if spin in own for x in own if x != spin and x not in pinned})

    while free := [x for own, _ in tables for x in own if x not in pinned]:
        spin = min(dict.fromkeys(free), key=lambda x: len(neighbours(x)))
        rest, parts = neighbours(spin), [table for table in tables if spin in table[0]]
        weights = {
            bits: sum(value(parts, {**pinned, **dict(zip(rest, bits, strict=True)), spin: own}) for own in (0, 1))
            for bits in all_bits(len(rest))
        }
        tables = [*(table for table in tables if spin not in table[0]), (rest, weights)]
    return value(tables, pinned)


@dataclass(frozen=True)
class Graph:
    """A biregular factor graph, given by the variables of each factor."""

    factors: tuple[tuple[int, ...], ...]

    @cached_property
    def variables(self) -> list[int]:
        return sorted({v for factor in self.factors for v in factor})

    @property
    def k(self) -> int:
        return len(self.factors[0])

    @property
    def d(self) -> int:
        return len(self.factors) * self.k // len(self.variables)

    @cached_property
    def edges(self) -> list[tuple[Node, Node]]:
        return [(("variable", v), ("factor", a)) for a, factor in enumerate(self.factors) for v in factor]

    @cached_property
    def nodes(self) -> list[Node]:
        return sorted({node for edge in self.edges for node in edge})

    @property
    def spheres(self) -> int:
        """L = g/2 − 2, for the girth g."""
        return int(networkx.girth(networkx.Graph(self.edges))) // 2 - 2

    def sockets(self, node: Node) -> list[tuple[Node, Node]]:
        return [edge for edge in self.edges if node in edge]

    def _tables(self, variables: Iterable[Hashable], factors: Iterable[Sequence[Hashable]]) -> list[Table]:
        *w, z = fmpz_mpoly_ctx.get(("x", self.k + 2)).gens()
        weights = {bits: w[sum(bits)] for bits in all_bits(self.k)}
        fields: list[Table] = [((v,), {(0,): z**0, (1,): z}) for v in variables]
        return [*fields, *((tuple(f), weights) for f in factors)]

    @cache  # noqa: B019 - graphs are few and small
    def count(self, spins: tuple[tuple[int, int], ...] = ()) -> fmpz_mpoly:
        """Z, or its part in which these variables have these spins."""
        return summed(self._tables(self.variables, self.factors), dict(spins))

    @cache  # noqa: B019 - graphs are few and small
    def without(self, node: Node, bits: Bits) -> fmpz_mpoly:
        """Z_x. A factor's variables are pinned to the bits; a variable's factors each read one of them."""
        kind, own = node
        if kind == "factor":
            others = (factor for a, factor in enumerate(self.factors) if a != own)
            return summed(self._tables(self.variables, others), dict(zip(self.factors[own], bits, strict=True)))
        factors = ([(node, ("factor", a)) if v == own else v for v in factor] for a, factor in enumerate(self.factors))
        tables = self._tables((v for v in self.variables if v != own), factors)
        return summed(tables, dict(zip(self.sockets(node), bits, strict=True)))

    def cover(self) -> "Graph":
        """A copy of the graph without x for each node x, with the factor a of copy v joined to v of copy a."""
        copies = [(copy, v) for copy in self.nodes for v in self.variables if copy != ("variable", v)]
        factors = (
            tuple(copies.index((("factor", a) if copy == ("variable", v) else copy, v)) for v in factor)
            for copy in self.nodes
            for a, factor in enumerate(self.factors)
            if copy != ("factor", a)
        )
        return Graph(tuple(factors))

    def joined(self) -> fmpz_mpoly:
        """The sum over one bit for each edge of the product of all the Z_x."""
        return summed(
            (tuple(self.sockets(x)), {y: self.without(x, y) for y in all_bits(len(self.sockets(x)))})
            for x in self.nodes
        )


def cycle(length: int) -> Graph:
    return Graph(tuple((v, (v + 1) % length) for v in range(length)))


_PAIRS = tuple(combinations(range(4), 2))
COMPLETE = Graph(_PAIRS)
DUAL = Graph(tuple(tuple(n for n, pair in enumerate(_PAIRS) if corner in pair) for corner in range(4)))
GRAPHS = {2: (cycle(3), cycle(6), COMPLETE), 3: (DUAL,)}
GRAPH_NAMES = "the cycles of length 3 and 6, K₄, and K₄ with the roles of its vertices and edges exchanged"
FRUSTRATED = Model(h=[1, 0, 1])  # the antiferromagnet, whose h is convex


@dataclass(frozen=True)
class OnGraph:
    """The quantities of the proof for a graph and a model, as SymPy's expressions. SymPy need not simplify them."""

    graph: Graph
    h: tuple[Expr, ...]

    @classmethod
    def any_concave(cls, k: int) -> list["OnGraph"]:
        return [cls(graph, Model(k=k, symmetric=False).h) for graph in GRAPHS[k]]

    @property
    def strictly_concave(self) -> list[Relation]:
        """Hypotheses that keep the two sides of each inequality far enough apart for balls to decide it."""
        rises = [second - first for first, second in pairwise(self.h)]
        bends = [Relation(first, ">", second) for first, second in pairwise(rises)]
        return [
            Relation(beta, ">", 0),
            *bends,
            Relation(beta * rises[0], "<=", 40),
            Relation(beta * rises[-1], ">=", -40),
        ]

    def written(self, count: fmpz_mpoly, at: Expr = field) -> Expr:
        bases = [*(exp(-beta * energy) for energy in self.h), exp(at)]
        terms = (
            Mul(
                Integer(c),
                *(Pow(x, int(n), evaluate=False) for x, n in zip(bases, powers, strict=True) if n),
                evaluate=False,
            )
            for powers, c in count.terms()
        )
        return Add(*terms, evaluate=False)

    @cache  # noqa: B019 - graphs are few and small
    def log_without(self, node: Node, bits: Bits, at: Expr = field) -> Expr:
        return log(self.written(self.graph.without(node, bits), at), evaluate=False)

    @cache  # noqa: B019 - graphs are few and small
    def _weight(self, spins: tuple[tuple[int, int], ...] = ()) -> Expr:
        return self.written(self.graph.count(spins))

    def marginal(self, variables: Sequence[int], bits: Bits) -> Expr:
        part = self._weight(tuple(zip(variables, bits, strict=True)))
        return Mul(part, Pow(self._weight(), -1, evaluate=False), evaluate=False)

    def entropy(self, variables: Sequence[int]) -> Expr:
        laws = (self.marginal(variables, bits) for bits in all_bits(len(variables)))
        return _total(_times(-1, p, log(p, evaluate=False)) for p in laws)

    def gain(self, node: Node) -> Expr:
        """δ_x: the mean of log Z_x under the true law of its sockets, less its mean if they are independent."""
        kind, own = node
        variables = [variable[1] for variable, _ in self.graph.sockets(node)]
        if kind == "factor":
            true = {y: self.marginal(variables, y) for y in all_bits(len(variables))}
        else:
            true = {(bit,) * len(variables): self.marginal([own], (bit,)) for bit in (0, 1)}
        parts = [_times(p, self.log_without(node, y)) for y, p in true.items()]
        for y in all_bits(len(variables)):
            independent = (self.marginal([v], (bit,)) for v, bit in zip(variables, y, strict=True))
            parts.append(_times(-1, *independent, self.log_without(node, y)))
        return _total(parts)

    def bethe_functional(self) -> Expr:
        """At the true marginals."""
        parts = []
        for factor in self.graph.factors:
            parts.append(self.entropy(factor))
            parts += [_times(-beta * self.h[sum(y)], self.marginal(factor, y)) for y in all_bits(self.graph.k)]
        for v in self.graph.variables:
            parts += [_times(1 - self.graph.d, self.entropy([v])), _times(field, self.marginal([v], (1,)))]
        return _total(parts)

    def interaction(self, node: Node, i: int, j: int, bits: Bits) -> Expr:
        """Δ_ij: the mixed second difference of log Z_x in the bits i and j, with the others as given."""
        corners = ((with_bits(bits, {i: a, j: b}), (-1) ** (a + b)) for a, b in all_bits(2))
        return _total(_times(sign, self.log_without(node, y)) for y, sign in corners)

    def mean_ones(self, node: Node, bits: Bits) -> Expr:
        """The mean number of ones among the free variables, in the model that Z_x sums over."""
        count, pinned = self.graph.without(node, bits), sum(bits) if node[0] == "factor" else 0
        z = count.context().gens()[-1]
        ones = self.written(z * count.derivative(self.graph.k + 1) - pinned * count)
        return _times(ones, Pow(self.written(count), -1, evaluate=False))


def with_bits(bits: Bits, changes: Mapping[int, int]) -> Bits:
    return tuple(changes.get(position, bit) for position, bit in enumerate(bits))


def _times(*factors: Expr | int) -> Expr:
    return Mul(*factors, evaluate=False)


def _total(terms: Iterable[Expr]) -> Expr:
    return Add(*terms, evaluate=False)
