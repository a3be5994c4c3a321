"""Names, random graphs, networkx graphs, graph6 files and matrices."""

import networkx
import numpy as np
import pytest
import scipy.sparse
from hypothesis import given
from hypothesis import strategies as st

from verify.errors import InputError, Undecided
from verify.graphs import random_graphs
from verify.graphs.graph import FactorGraph


def shape(graph):
    return graph.d, graph.k, graph.variables, graph.factors, graph.girth


def tanner(graph):
    return networkx.Graph((v, ("factor", a)) for a, members in enumerate(graph.members) for v in members)


@pytest.mark.parametrize("q", [2, 3, 4, 5, 7, 8, 9, 16, 25, 27])
def test_two_points_of_a_projective_plane_lie_on_one_line(q):
    graph, size = FactorGraph(f"PG(2,{q})"), q * q + q + 1
    matrix = np.zeros((size, size))
    np.put_along_axis(matrix, np.array(graph.members), 1, axis=1)
    assert shape(graph) == (q + 1, q + 1, size, size, 6)
    assert (matrix.T @ matrix == 1 + q * np.eye(size)).all()


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("GQ(2,2)", (3, 3, 15, 15, 8)),
        (" w 3 ", (4, 4, 40, 40, 8)),
        ("W(5)", (6, 6, 156, 156, 8)),
        ("Hexagon", (3, 3, 63, 63, 12)),
        ("pg-2-3", (4, 4, 13, 13, 6)),
        ("Fano plane", (3, 3, 7, 7, 6)),
        ("Petersen graph", (3, 2, 10, 15, 10)),
        ("generalized hexagon", (3, 3, 63, 63, 12)),
        ("Tutte–Coxeter", (3, 2, 30, 45, 16)),
        ("hoffman_singleton", (7, 2, 50, 175, 10)),
        ("random:3,6,n=60,girth=6", (3, 6, 60, 30, 6)),
    ],
)
def test_a_name_gives_its_graph_however_it_is_typed(name, expected):
    assert shape(FactorGraph(name)) == expected


@pytest.mark.parametrize(
    ("d", "girth", "vertices"),
    [
        (3, 3, 4),
        (3, 4, 6),
        (3, 5, 10),
        (3, 6, 14),
        (3, 7, 24),
        (3, 8, 30),
        (3, 10, 70),
        (3, 12, 126),
        (4, 3, 5),
        (4, 4, 8),
        (4, 5, 19),
    ],
)
def test_a_cage_has_its_degree_girth_and_order(d, girth, vertices):
    assert shape(FactorGraph(f"cage({d},{girth})")) == (d, 2, vertices, d * vertices // 2, 2 * girth)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("PG(2,6)", "not a prime power"),
        ("PG(2,1009)", "from 2 to"),
        ("PG(3,2)", "neither a file nor"),
        ("cage(3,9)", "cages that are known"),
        ("fano.txt", "neither a file nor"),
        ("", "neither a file nor"),
        ("x" * 5000, "neither a file nor"),
        ("random", "write a random graph"),
        ("random(3,6,60,seed=-1)", "write a random graph"),
        ("random(3,6,60,d=3)", "write a random graph"),
        ("random(1,6,60)", "d must be from 2"),
        ("random(3,6,61)", "must divide"),
        ("random(3,6,60,girth=8)", "needs at least 66 variables"),
        ("random(3,6,60,girth=1000000)", r"needs at least 10\^15"),
        ("random(3,6,99999999998)", "number of variables must be"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_name_is_refused_with_its_cause(name, message):
    with pytest.raises(InputError, match=message):
        FactorGraph(name)


@pytest.mark.slow
@given(st.integers(2, 4), st.integers(2, 5), st.sampled_from([4, 5, 6, 8]), st.integers(0, 999))
def test_a_random_graph_is_biregular_and_has_the_girth_that_networkx_finds(d, k, girth, seed):
    variables = k * (3 * d * k if girth < 8 else d * d * k * 4)
    graph = FactorGraph.random(d, k, variables, girth=girth, seed=seed)
    nodes = tanner(graph)
    assert {(isinstance(node, int), degree) for node, degree in nodes.degree} == {(True, d), (False, k)}
    assert graph.girth == networkx.girth(nodes) >= girth


def test_the_seed_decides_a_random_graph():
    first, again, other = (FactorGraph.random(3, 6, 60, girth=6, seed=seed).members for seed in (1, 1, 2))
    assert first == again == FactorGraph("random(3,6,60,6,1)").members != other


def test_a_girth_that_is_not_found_is_undecided(monkeypatch):
    monkeypatch.setattr(random_graphs, "_PATIENCE", 50_000)
    with pytest.raises(Undecided, match="no graph of girth 6"):
        FactorGraph.random(7, 7, 43, girth=6)  # it would be a projective plane of order 6


@pytest.mark.parametrize("encode", [networkx.to_graph6_bytes, networkx.to_sparse6_bytes])
@pytest.mark.parametrize("header", [True, False])
def test_graph6_and_sparse6_files_are_read_whatever_their_name(encode, header, tmp_path):
    path = tmp_path / "graph.txt"
    path.write_bytes(encode(networkx.petersen_graph(), header=header).replace(b"\n", b" \r\n\r\n"))
    graph = FactorGraph(str(path))
    assert shape(graph) == (3, 2, 10, 15, 10)
    assert "regular graph's vertices" in graph.reading


@pytest.mark.parametrize(
    ("data", "message"),
    [(b"IheA@GU", "cut short"), (b"C~\nC~\n", "line 2: a second graph"), (b":~~~~~~~~", "more nodes than edges")],
)
def test_a_faulty_graph6_file_is_refused(data, message, tmp_path):
    (tmp_path / "graph.g6").write_bytes(data)
    with pytest.raises(InputError, match="graph.g6: .*" + message):
        FactorGraph(tmp_path / "graph.g6")


def test_k_chooses_between_the_readings_of_a_regular_bipartite_graph():
    heawood = networkx.heawood_graph()
    assert shape(FactorGraph(heawood)) == (3, 2, 14, 21, 12)
    assert shape(FactorGraph(heawood, k=3)) == (3, 3, 7, 7, 6)
    with pytest.raises(InputError, match="it is bipartite, so k = 3 would"):
        FactorGraph(heawood).density_of_states([0, 1, 1, 0])


def test_the_variables_of_a_bipartite_graph_are_the_marked_nodes_or_else_those_of_lower_degree():
    marked = networkx.complete_bipartite_graph(2, 3)
    assert shape(FactorGraph(marked)) == (3, 2, 2, 3, 4)
    plain = networkx.Graph(marked.edges)
    twice = networkx.disjoint_union(plain, networkx.Graph([(v, u) for u, v in plain.edges]))
    assert shape(FactorGraph(twice)) == (2, 3, 6, 4, 4)
    assert "lower degree" in FactorGraph(twice).reading


def test_transposing_exchanges_the_sides_and_says_so():
    graph = FactorGraph("petersen", transpose=True)
    assert shape(graph) == (2, 3, 15, 10, 10)
    assert graph.reading.startswith("the variables are the regular graph's edges")


def test_parallel_edges_of_a_regular_graph_are_two_factors():
    graph = FactorGraph(networkx.MultiGraph([(0, 1), (0, 1), (1, 2), (1, 2), (2, 0), (2, 0)]))
    assert (graph.girth, graph.density_of_states([0, 1, 0])) == (4, {0: 2, 4: 6})


@pytest.mark.parametrize("convert", [list, np.array, scipy.sparse.csc_matrix, lambda rows: np.array(rows, bool)])
def test_a_matrix_has_a_row_for_each_factor(convert):
    rows = [[1, 1, 1, 0, 0, 0], [1, 0, 0, 1, 1, 0], [0, 1, 0, 1, 0, 1], [0, 0, 1, 0, 1, 1]]
    assert FactorGraph(convert(rows)).members == [[0, 1, 2], [0, 3, 4], [1, 3, 5], [2, 4, 5]]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (networkx.wheel_graph(6), "not biregular: node 0 has degree 5"),
        (networkx.path_graph(5), "not biregular: node 2 has degree 2"),
        (networkx.Graph(), "empty"),
        (networkx.empty_graph(3), "node 0 has degree 0"),
        (networkx.Graph([(0, 0)]), "node 0 has a loop"),
        (networkx.cycle_graph(3, networkx.DiGraph), "directed"),
        (networkx.MultiGraph([(0, 1), (0, 1), (0, 2), (0, 2)]), "node 0 has parallel edges"),
        ([[1, 1], [1, 2]], "row 1, column 1 holds 2"),
        ([[1, 1], [1, float("nan")]], "holds nan"),
        ([[1, 1, 1], [1, 1, 0]], "not biregular: column 2"),
        ([[1, 1], [1]], "rectangular matrix"),
        ([[]], "empty"),
        ([1, 1], "rectangular matrix"),
        (None, "rectangular matrix"),
    ],
)
def test_a_source_that_is_no_biregular_graph_is_refused_by_its_node(source, message):
    with pytest.raises(InputError, match=message):
        FactorGraph(source)
