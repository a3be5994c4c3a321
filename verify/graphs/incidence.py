"""A biregular factor graph as two tables of indices, and its short cycles."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from verify.errors import InputError

_WALKS_AT_ONCE = 1 << 18


def common_degree(degrees: np.ndarray, describe: Callable[[int], str]) -> int:
    """The degree that all these nodes share. Otherwise the error names one that differs from the majority."""
    if not len(degrees):
        raise InputError("the graph is empty")
    usual = int(np.bincount(degrees).argmax())
    odd, example = int((degrees != usual).argmax()), int((degrees == usual).argmax())
    if degrees[odd] != usual:
        raise InputError(
            f"not biregular: {describe(odd)} has degree {degrees[odd]}, but {describe(example)} has degree {usual}"
        )
    if usual < 2:
        raise InputError(f"{describe(example)} has degree {usual}, but every node needs at least 2")
    return usual


class Reading(NamedTuple):
    """How a source was understood: the variables of each factor, and the source's own words for the two sides."""

    members: np.ndarray
    variables: str
    factors: str
    remark: str = ""


@dataclass(frozen=True, eq=False)
class Incidence:
    """Row a of `members` lists the k variables of factor a, and every variable stands in d rows."""

    members: np.ndarray

    @cached_property
    def memberships(self) -> np.ndarray:
        """Row v lists the d factors of variable v."""
        factors = np.argsort(self.members, axis=None, kind="stable") // self.members.shape[1]
        return factors.reshape(self.members.max() + 1, -1)

    def _cycles_from(self, roots: np.ndarray, below: int) -> tuple[int, np.ndarray]:
        """The least 2r < `below` such that two walks of r steps from one root meet, and the roots where they do."""
        tables = (self.memberships, self.members)
        size = max(map(len, tables))
        root, node, previous = roots, roots, np.full_like(roots, -1)
        for radius in range(1, (below + 1) // 2):
            ahead = tables[1 - radius % 2][node]
            # A walk never turns back, and a cycle is sought from its lowest variable only.
            walk, choice = np.nonzero((ahead != previous[:, None]) & (radius % 2 or ahead >= root[:, None]))
            root, node, previous = root[walk], ahead[walk, choice], node[walk]
            ends = np.sort(root * size + node)
            met = ends[1:][ends[1:] == ends[:-1]]
            if len(met) or not len(ends):
                return 2 * radius if len(met) else below, np.unique(met // size)
        return below, roots[:0]

    def _batch(self, below: int) -> int:
        """How many roots to take at once, so that their walks fit in the cache."""
        d, k, radius = self.memberships.shape[1], self.members.shape[1], min(below // 2 - 1, 64)
        return _WALKS_AT_ONCE // min(d ** ((radius + 1) // 2) * k ** (radius // 2), self.members.size) + 1

    @cached_property
    def girth(self) -> int:
        """The length of the shortest cycle, counted in edges between variables and factors."""
        if self.members.shape[1] == self.memberships.shape[1] == 2:  # a union of cycles, on which walks are long
            import networkx

            return 2 * min(map(len, networkx.connected_components(networkx.Graph(self.members.tolist()))))
        waiting, shortest = np.arange(len(self.memberships)), 2 * len(self.memberships) + 2
        while len(waiting):
            roots, waiting = np.split(waiting, [self._batch(shortest)])
            shortest, _ = self._cycles_from(roots, shortest)
        return shortest

    def on_short_cycles(self, girth: int) -> list[int]:
        """Variables near cycles shorter than `girth`. There are none exactly when there is no such cycle."""
        variables = np.arange(len(self.memberships))
        batches = np.split(variables, variables[:: self._batch(girth)][1:])
        return [v for roots in batches for v in self._cycles_from(roots, girth)[1].tolist()]
