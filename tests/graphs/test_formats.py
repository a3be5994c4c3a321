"""Files as SciPy, NumPy and networkx write them."""

import networkx
import numpy as np
import pytest
import scipy.io
import scipy.sparse

from verify.errors import InputError
from verify.graphs.graph import FactorGraph

ROWS = np.array([[1, 1, 1, 0, 0, 0], [1, 0, 0, 1, 1, 0], [0, 1, 0, 1, 0, 1], [0, 0, 1, 0, 1, 1]])


@pytest.mark.parametrize(
    "write",
    [
        lambda path: scipy.io.mmwrite(path, scipy.sparse.coo_array(ROWS)),
        lambda path: scipy.io.mmwrite(path, ROWS),
        lambda path: np.savetxt(path, ROWS),
        lambda path: np.savetxt(path, ROWS, "%.0E"),
        lambda path: np.savetxt(path, ROWS, "%d", ","),
        lambda path: np.savetxt(path, ROWS, "%d", ""),
    ],
)
def test_a_matrix_file_has_a_row_for_each_factor(write, tmp_path):
    write(tmp_path / "code.mtx")
    assert FactorGraph(tmp_path / "code.mtx").members == FactorGraph(ROWS).members


@pytest.mark.parametrize("write", [networkx.write_edgelist, networkx.write_adjlist, networkx.write_graphml])
@pytest.mark.parametrize("graph", [networkx.petersen_graph(), networkx.cycle_graph(5), networkx.complete_graph(4)])
def test_lists_and_graphml_give_the_graph_that_was_written(write, graph, tmp_path):
    write(graph, tmp_path / "graph.txt")
    assert networkx.is_isomorphic(networkx.Graph(FactorGraph(tmp_path / "graph.txt").members), graph)


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (networkx.write_gml, "this is GML"),
        (networkx.write_gexf, "this is GEXF"),
        (networkx.write_pajek, "this is Pajek"),
        (networkx.write_weighted_edgelist, "with weights"),
        (networkx.write_edgelist, "with weights"),
        (networkx.write_graphml, "has the weight 2"),
        (lambda graph, path: FactorGraph(graph), "has the weight 2"),
        (lambda graph, path: path.write_text("graph G {\n0 -- 1\n}"), "this is DOT"),
        (lambda graph, path: path.write_text('{"nodes": []}'), "this is JSON"),
        (lambda graph, path: path.write_text("<graphml><graph>"), "damaged GraphML"),
        (
            lambda graph, path: path.write_text("%%MatrixMarket matrix array real general\n99999 99999"),
            "damaged Matrix",
        ),
    ],
)
def test_other_formats_and_edge_weights_are_refused_as_what_they_are(write, message, tmp_path):
    graph = networkx.petersen_graph()
    networkx.set_edge_attributes(graph, 2, "weight")
    with pytest.raises(InputError, match=message):
        write(graph, tmp_path / "graph.txt")
        FactorGraph(tmp_path / "graph.txt")
