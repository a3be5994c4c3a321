"""Real graphs, by the degree k of their factors, each with a few sequences h."""

from collections.abc import Iterable, Iterator

import verify
from verify import Model

_NAMES = {2: ("Petersen", "Heawood"), 3: ("Fano", "GQ(2,2)"), 4: ("PG(2,3)",), 5: ("PG(2,4)",)}
GRAPH_KS = tuple(_NAMES)


def graph_names(ks: Iterable[int]) -> str:
    return ", ".join(name for k in ks for name in _NAMES[k])


def graphs_and_models(k: int) -> Iterator[tuple["verify.FactorGraph", Model]]:
    """Each graph with unanimity, and from k = 4, where it differs, with h_i = i(k − i)."""
    for graph in map(verify.FactorGraph, _NAMES[k]):
        for family in ("unanimity", "quadratic")[: 1 + (k >= 4)]:
            yield graph, Model(graph.d, k, family)
