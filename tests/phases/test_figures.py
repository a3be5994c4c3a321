import matplotlib
import nbformat
import pytest
from nbclient import NotebookClient

from verify import FactorGraph, Model, figures
from verify.graphs.plots import graph_figure

ISING = Model(3, h=[0, 1, 0])
SETTINGS = {"text.usetex": True, "font.size": 31, "lines.linewidth": 9, "savefig.bbox": "tight", "axes.grid": True}


@pytest.mark.slow
@pytest.mark.parametrize(
    "draw",
    [
        lambda: ISING.phase_diagram().plot(),
        lambda: ISING.phase_plane().plot(),
        lambda: ISING.sweep("0..2", steps=5).plot(),
        lambda: graph_figure(FactorGraph("fano"), "unanimity"),
    ],
    ids=["diagram", "plane", "sweep", "graph"],
)
def test_the_users_matplotlib_settings_neither_reach_a_file_nor_are_changed(draw):
    plain = figures.rendered(draw())
    with matplotlib.rc_context(SETTINGS):
        assert figures.rendered(draw()) == plain
        assert {key: matplotlib.rcParams[key] for key in SETTINGS} == SETTINGS


@pytest.mark.slow
def test_a_matplotlibrc_does_not_reach_an_atlas(cli, cli_here, tmp_path):
    (tmp_path / "matplotlibrc").write_text("text.usetex: True\nfont.size: 31\n")
    for run, name in ((cli_here, "plain"), (cli, "styled")):  # matplotlib reads that file only when it is imported
        assert run("atlas", "--d", 3, "--k", 4, "--samples", 1, "--out", name, cwd=tmp_path).returncode == 0
    assert (tmp_path / "plain/map.svg").read_bytes() == (tmp_path / "styled/map.svg").read_bytes()


@pytest.mark.slow
def test_a_plot_shows_as_a_picture_in_a_fresh_kernel():
    cell = nbformat.v4.new_code_cell("from verify import Model\nModel(3, h=[0, 1, 0]).phase_diagram().plot()")
    notebook = NotebookClient(nbformat.v4.new_notebook(cells=[cell]), timeout=300).execute()
    assert "image/png" in notebook.cells[0].outputs[-1].data
