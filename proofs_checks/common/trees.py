"""A small tree of factors with a field on each leaf, and its probabilities by brute force.

The fields stand for the rest of an infinite tree. Without them, the symmetry of h makes every message 1/2.
"""

from collections.abc import Iterable, Mapping
from functools import cache
from itertools import product
from math import prod

from sympy import Add, Expr, Mul, Symbol, exp

from verify import beta
from verify.proofs import Formulas

Factor = tuple[int, ...]
Spins = Mapping[int, int]
TREE_KS = (2, 3)


def assignments(variables: Iterable[int]) -> list[dict[int, int]]:
    """Every way to give spins to these variables."""
    names = list(variables)
    return [dict(zip(names, spins, strict=True)) for spins in product((0, 1), repeat=len(names))]


class Tree:
    """A central factor on the variables 0, …, k − 1. Outer factors hang from 0 and 1, each by its first variable."""

    def __init__(self, model: Formulas) -> None:
        k = model.k
        self.weights = [exp(-beta * energy) for energy in model.h]
        self.centre: Factor = tuple(range(k))
        stems = (0, 0, 1) if k == 2 else (0, 1)
        self.outer = [(stem, *range(k + n * (k - 1), k + (n + 1) * (k - 1))) for n, stem in enumerate(stems)]
        self.factors = (self.centre, *self.outer)
        self.fields = {leaf: exp(Symbol(f"u_{leaf}")) for factor in self.outer for leaf in factor[1:]}

    def psi(self, factor: Factor, spins: Spins) -> Expr:
        """ψ_a(x), where a spin that is not given is 0."""
        return self.weights[sum(spins.get(v, 0) for v in factor)]

    @cache  # noqa: B019 - trees are few and small
    def _configurations(self, factors: tuple[Factor, ...], root: int) -> list[tuple[Spins, Expr]]:
        variables = sorted({root, *(v for factor in factors for v in factor)})
        return [
            (x, Mul(*(self.psi(f, x) for f in factors), *(self.fields.get(v, 1) for v in variables if x[v])))
            for x in assignments(variables)
        ]

    def probability(self, event: Spins, factors: Iterable[Factor] | None = None) -> Expr:
        """The probability of some spins, in the tree with all its factors or with only these."""
        table = self._configurations(self.factors if factors is None else tuple(factors), min(event))
        return Add(*(w for x, w in table if event.items() <= x.items())) / Add(*(w for _, w in table))

    def to_factor(self, variable: int, factor: Factor, spin: int) -> Expr:
        """ν_{i→a}: the marginal of i once a is deleted."""
        return self.probability({variable: spin}, (other for other in self.factors if other != factor))

    def to_variable(self, factor: Factor, variable: int, spin: int) -> Expr:
        """ν̂_{a→i}: the marginal of i once its other factors are deleted."""
        return self.probability({variable: spin}, (f for f in self.factors if f == factor or variable not in f))

    def transition(self, factor: Factor, spins: Spins) -> Expr:
        """P_{ia}: the probability of a factor's spins, given that of its first variable. A spin not given is 0."""
        event = {v: spins.get(v, 0) for v in factor}
        return self.probability(event) / self.probability({factor[0]: event[factor[0]]})

    def around_centre(self, spins: Spins, messages: Mapping[tuple[Factor, int], Expr]) -> Expr:
        """ψ of the centre, times the message that each outer factor sends at the spin of its stem."""
        return self.psi(self.centre, spins) * prod(messages[f, spins[f[0]]] for f in self.outer)
