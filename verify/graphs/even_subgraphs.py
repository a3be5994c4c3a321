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
    """A plan for counting when every factor has the energies (0, 1, 0)."""

    def _growth(self, energy: np.ndarray, entry: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        turns, d = np.arange(len(energy)), self.graph.memberships.shape[1]
        is_new = entry == turns
        # The state says whether an edge to a variable that joins now is in the set. The other edges close cycles.
        closing = np.diff(energy, prepend=0) - np.bincount(entry[~is_new], minlength=len(entry))
        # An eliminated variable of odd degree leaves out at least one edge, and an edge has two ends.
        tops = np.maximum.accumulate(energy - d % 2 * (turns + 1) / 2) // 1
        return tops, (closing - (is_new & (closing > 0))).cumsum()

    def _terms(
        self, step: int, before: list[int], after: list[int], spins: dict[int, int]
    ) -> tuple[Iterator[Block], list[int]]:
        joining = [v for v in after if v not in before]
        passing = self.order[(self.joins == step) & (self.leaves == step)].tolist()
        place = {v: 1 << position for position, v in enumerate(before + joining + passing)}
        edges = self.graph.members[self.taken == step].tolist()
        # Each set of this step's edges, by the parities that it changes, its size and its sign.
        toggles = sums([place.get(u, 0) ^ place.get(v, 0) for u, v in edges], np.bitwise_xor)
        sizes = sums([1] * len(edges))
        signs = sums([spins.get(u, 0) ^ spins.get(v, 0) for u, v in edges], np.bitwise_xor)
        nowhere, patterns = 1 << len(before), 1 << len(joining)  # the row of zeros; the parities of those that join
        sources, powers, negated = [], [], []
        for sign in (0, 1):
            subsets = np.flatnonzero((signs == sign) & (toggles < nowhere * patterns))
            subsets = subsets[np.argsort(toggles[subsets])]
            pattern = toggles[subsets] // nowhere
            term = np.arange(len(subsets)) - pattern.searchsorted(pattern)
            shape = (term.max(initial=-1) + 1, patterns)
            sources.append(np.full(shape, nowhere))
            powers.append(np.zeros(shape, np.intp))
            sources[-1][term, pattern], powers[-1][term, pattern] = toggles[subsets] % nowhere, sizes[subsets]
            negated += [sign] * shape[0]
        split = max(BLOCK_BITS, len(joining))
        low, high = (sums([place[v] for v in part]) for part in (after[len(joining) : split], after[split:]))
        near = (np.vstack(sources)[:, None, :] ^ low[:, None]).reshape(len(negated), -1)
        shifts = np.tile(np.vstack(powers), len(low))
        return ((np.minimum(near ^ offset, nowhere), shifts) for offset in high), np.flatnonzero(negated).tolist()

    def _density(self, total: list[int]) -> Counter[int]:
        """Z = 2^{n−m} Σ_j A_j (1 + y)^{m−j} (1 − y)^j, where A_j counts the even subgraphs of j edges."""
        variables, edges = len(self.graph.memberships), len(self.graph.members)
        shifted = fmpz_poly(total)(fmpz_poly([-1, 2]))  # (1 − y)/(1 + y) = 2/(1 + y) − 1
        scaled = fmpz_poly([shifted[j] for j in range(edges, -1, -1)])(fmpz_poly([1, 1]))
        halvings = edges + len(self.fixed) - 1
        return Counter({e: int(count) << variables >> halvings for e, count in enumerate(scaled.coeffs()) if count})
