"""Seeded random biregular graphs of a given girth: a random pairing, whose short cycles are switched away."""

import random

import numpy as np

from verify import limits
from verify.errors import InputError, Undecided
from verify.graphs.incidence import Incidence, Reading

_WANDERING = 0.1  # the chance of accepting a switch that only moves a short cycle, so that the search is not trapped
_PATIENCE = 10_000_000  # nodes visited since the last progress
_MOST_VISITS = 200_000_000


def _moore_bound(d: int, k: int, girth: int) -> int:
    """The variables within distance girth/2 − 1 of an edge, which are distinct: the least that a graph can have."""
    if d == k == 2:
        return girth // 2
    total, variables, factors = 0, 1, 1
    for _ in range(min(girth // 2, 128)):
        total += variables
        variables, factors = factors * (k - 1), variables * (d - 1)
    return total


class _Rewiring:
    """The graph as lists of neighbours, in which factor a is the node n + a."""

    def __init__(self, graph: Incidence, girth: int, seed: int) -> None:
        self.n = len(graph.memberships)
        self.around = (graph.memberships + self.n).tolist() + graph.members.tolist()
        self.girth, self.random, self.visits = girth, random.Random(seed), 0

    def is_short(self, variable: int, factor: int) -> bool:
        """Whether this edge lies on a cycle shorter than the girth: balls grow from its ends until they touch."""
        around = self.around
        self.visits += 10 + len(around[variable]) // 5
        if around[variable].count(factor) > 1:
            return True
        seen = {variable, factor}
        near, far = set(around[variable]) - seen, {factor}
        for _ in range(self.girth - 4):
            seen |= near
            near, far = {node for end in far for node in around[end]}, near
            self.visits += len(near) + 10
            if not near.isdisjoint(far):
                return True
            near -= seen
        return False

    def switch(self, v: int, a: int, u: int, b: int) -> None:
        """Replace the edges va and ub by vb and ua."""
        for node, old, new in ((v, a, b), (u, b, a), (a, v, u), (b, u, v)):
            self.around[node][self.around[node].index(old)] = new

    def remove_short_cycles(self, v: int, a: int) -> None:
        """Switch the edge va with random edges until it is on no short cycle."""
        deadline = min(self.visits + _PATIENCE, _MOST_VISITS)
        while self.visits < deadline:
            if a not in self.around[v] or not self.is_short(v, a):
                return
            u = self.random.randrange(self.n)
            b = self.random.choice(self.around[u])
            self.switch(v, a, u, b)
            if not self.is_short(v, b) and (not self.is_short(u, a) or self.random.random() < _WANDERING):
                v = u
            else:
                self.switch(v, b, u, a)
        raise Undecided(f"no graph of girth {self.girth} was found in time; ask for less girth, or another size")


def _sampled(d: int, k: int, variables: int, girth: int, seed: int) -> Incidence:
    generator = np.random.default_rng(seed)
    if d == k == 2 and girth > 4:  # one cycle has every girth that is possible
        cycle = generator.permutation(variables)
        return Incidence(np.column_stack([cycle, np.roll(cycle, 1)]))
    graph = Incidence((generator.permutation(variables * d) // d).reshape(-1, k))
    rewiring = _Rewiring(graph, girth, seed)
    while suspects := graph.on_short_cycles(girth):
        for v in suspects:
            for a in tuple(rewiring.around[v]):
                rewiring.remove_short_cycles(v, a)
        graph = Incidence(np.array(rewiring.around[variables:]))
    return graph


def random_reading(d: int, k: int, variables: int, girth: int | None = None, seed: int = 0) -> Reading:
    """A (d, k)-biregular graph with no cycle shorter than `girth`. The distribution is not exactly uniform."""
    d, k = limits.within("d", d, 2, limits.MAX_D), limits.within("k", k, 2, limits.MAX_K)
    variables = limits.within(f"with d = {d}, the number of variables", variables, 2, limits.MAX_GRAPH_EDGES // d)
    girth = limits.within("the girth", (6 if k == 2 else 4) if girth is None else girth, 4, limits.MAX_GRAPH_EDGES)
    girth += girth % 2
    seed = limits.within("the seed", seed, 0, limits.MAX_SEED)
    if variables * d % k:
        raise InputError(f"k = {k} must divide the number of edges, {d} × {variables} variables")
    if variables < (least := _moore_bound(d, k, girth)):
        shown = f"{least:,}" if least < 10**15 else "10^15"
        raise InputError(f"a ({d},{k}) graph of girth {girth} needs at least {shown} variables")
    members = _sampled(d, k, variables, girth, seed).members
    return Reading(members, f"the random nodes of degree {d}", f"the random nodes of degree {k}", f"the seed is {seed}")
