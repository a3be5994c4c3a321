"""Networkx graphs and 0/1 matrices, read as factor graphs."""

from typing import Any

import numpy as np

from verify.errors import InputError
from verify.graphs.incidence import Reading, common_degree


def from_matrix(matrix: Any) -> Reading:
    """A parity-check matrix, dense or sparse: each row is a factor, with a 1 in the column of each of its variables."""
    from scipy.sparse import csr_array, issparse

    try:
        table = csr_array(matrix if issparse(matrix) else np.array(matrix, float, ndmin=1), copy=True)
        factors, variables = table.shape
    except (TypeError, ValueError):
        raise InputError("a graph is a file, a name, a networkx graph or a rectangular matrix of 0 and 1") from None
    table.sum_duplicates()
    table.eliminate_zeros()
    rows, columns = table.tocoo().coords
    if (table.data != 1).any():
        wrong = np.argmax(table.data != 1)
        raise InputError(f"row {rows[wrong]}, column {columns[wrong]} holds {table.data[wrong]:g}, not 0 or 1")
    common_degree(np.bincount(columns, minlength=variables), "column {}".format)
    k = common_degree(np.bincount(rows, minlength=factors), "row {}".format)
    return Reading(columns.reshape(-1, k).astype(np.intp), "the matrix's columns", "the matrix's rows")


def _sides(graph: Any) -> tuple[list[Any], list[Any], str]:
    """The variables and the factors of a bipartite graph, and how they were told apart."""
    import networkx

    side = networkx.get_node_attributes(graph, "bipartite")
    rule = "the nodes with bipartite=0"
    if len(side) < len(graph) or any((side[u] == 0) == (side[v] == 0) for u, v in graph.edges()):
        side, rule = networkx.bipartite.color(graph), "the nodes on the first node's side"
        for component in networkx.connected_components(graph):  # `color` gives its first node the colour 1
            degree = [np.mean([graph.degree[v] for v in component if side[v] == colour] or [0]) for colour in (0, 1)]
            side |= {v: side[v] ^ (degree[1] <= degree[0]) for v in component}
            rule = rule if degree[0] == degree[1] else "the nodes of lower degree"
    return [v for v in graph if side[v] == 0], [v for v in graph if side[v] != 0], rule


def from_networkx(graph: Any, k: int | None) -> Reading:
    """A regular graph has a factor on each edge. A bipartite graph has variables on one side and factors on the other.

    A graph that is both is read in the first way, unless `k` is its degree.
    """
    import networkx

    if graph.is_directed():
        raise InputError("the graph is directed; give an undirected one")
    if loops := list(networkx.nodes_with_selfloops(graph)):
        raise InputError(f"node {loops[0]!r} has a loop")
    for u, v, weight in graph.edges(data="weight", default=1):
        if weight not in (1, "1", "1.0"):
            raise InputError(
                f"the edge from {u!r} to {v!r} has the weight {weight!r}, but every factor here has the same h; "
                "remove the edge weights"
            )

    def degree_of(nodes: list[Any]) -> int:
        return common_degree(np.array([graph.degree[v] for v in nodes], int), lambda i: f"node {nodes[i]!r}")

    degrees, is_bipartite = {degree for _, degree in graph.degree}, networkx.is_bipartite(graph)
    if not is_bipartite or (len(degrees) < 2 and (degrees != {k} or k == 2)):
        d = degree_of(list(graph))
        index = {node: i for i, node in enumerate(graph)}
        remark = ""
        if is_bipartite and d > 2:
            remark = f"it is bipartite, so k = {d} would make its two sides the variables and the factors"
        edges = np.array([(index[u], index[v]) for u, v in graph.edges()])
        return Reading(edges, "the regular graph's vertices", "the regular graph's edges", remark)
    variables, factors, rule = _sides(graph)
    degree_of(variables)
    size = degree_of(factors)
    if repeating := [a for a in factors if len(graph[a]) < size]:
        raise InputError(f"node {repeating[0]!r} has parallel edges, but a factor holds a variable only once")
    index = {node: i for i, node in enumerate(variables)}
    members = np.array([[index[v] for v in graph[a]] for a in factors])
    return Reading(members, f"{rule} in the bipartite graph", "the other side's nodes")
