"""The frontier sweep for k = 2 in the basis of the high-temperature expansion, where counts and degrees are smaller.

With σ = ±1, an edge weighs ((1 + y) + (1 − y) σσ′)/2. Summing over a spin keeps only the sets of edges that meet it
an even number of times. So the state is the parity of each frontier variable, and a row counts sets of edges by
their size; an edge to a fixed variable counts with that variable's σ. On a cubic graph the counts have half the bits,
and the rows two thirds of the length.
"""

from collections import Counter
from collections.abc import Iterator

import numpy as np
from flint import fmpz_poly

from verify.graphs.frontier import BLOCK_BITS, FrontierSweep, sums
from verify.graphs.tables import Block


class EvenSubgraphSweep(FrontierSweep):
    """A plan for counting when every factor has the energies (0, 1, 0), and no two join the same variables."""

    def _growth(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        steps = np.arange(len(self.order))
        is_new = self.entry[self.order] == steps
        joining = np.diff(self.widths, prepend=0) + 1 - is_new
        choices = self.reach - joining  # the state says whether an edge to a variable that joins now is in the set
        edges, d = self.reach.cumsum(), self.graph.memberships.shape[1]
        # An eliminated variable of odd degree leaves out at least one edge, and an edge has two ends.
        tops = np.minimum(edges, np.maximum.accumulate(edges - (d % 2) * (steps + 1) / 2) // 1)
        return np.exp2(np.minimum(choices, 200)), tops, (choices - (is_new & (choices > 0))).cumsum()

    def _terms(
        self, step: int, before: list[int], after: list[int], spins: dict[int, int]
    ) -> tuple[Iterator[Block], list[int]]:
        variable = int(self.order[step])
        place = {v: 1 << position for position, v in enumerate(before)}
        edges = [set(ends) for ends in self.graph.members[self.taken == step].tolist()]
        chosen = [ends for ends in edges if all(v in place or v in spins for v in ends - {variable})]
        split = max(BLOCK_BITS, len(edges))
        low, high = after[:split], after[split:]
        joined = sums([v not in place for v in low])
        sizes = sums([1] * len(chosen))[:, None] + joined
        parities = (sums([variable in ends for ends in chosen])[:, None] + joined) % 2
        toggles = sums([sum(place.get(v, 0) for v in ends - {variable}) for ends in chosen])
        nowhere = 1 << len(before)  # the row of zeros: a variable that no edge has reached yet is not odd
        sources = (toggles[:, None] ^ sums([place.get(v, 0) for v in low])) + parities * place.get(variable, nowhere)
        blocks = ((np.minimum(sources ^ offset, nowhere), sizes) for offset in sums([place[v] for v in high]))
        signs = sums([sum(spins.get(v, 0) for v in ends) for ends in chosen]) % 2
        return blocks, np.flatnonzero(signs).tolist()

    def _density(self, total: list[int]) -> Counter[int]:
        """Z = 2^{n−m} Σ_j A_j (1 + y)^{m−j} (1 − y)^j, where A_j counts the even subgraphs of j edges."""
        variables, edges = len(self.graph.memberships), len(self.graph.members)
        shifted = fmpz_poly(total)(fmpz_poly([-1, 2]))  # (1 − y)/(1 + y) = 2/(1 + y) − 1
        scaled = fmpz_poly([shifted[j] for j in range(edges, -1, -1)])(fmpz_poly([1, 1]))
        halvings = edges + len(self.fixed) - 1
        return Counter({e: int(count) << variables >> halvings for e, count in enumerate(scaled.coeffs()) if count})
