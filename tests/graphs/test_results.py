"""Partition functions, free energies, figures and the command."""

import json
from fractions import Fraction

import mpmath
import pytest
import sympy
from flint import fmpq
from hypothesis import given
from hypothesis import strategies as st

from verify.errors import InputError
from verify.factor_model.symbols import beta
from verify.graphs import gallery, plots
from verify.graphs.graph import FactorGraph

FANO = FactorGraph("fano")


def test_the_partition_function_is_an_expression_in_beta():
    y = sympy.exp(-beta)
    assert FANO.partition_function([0, 1, 1, 0]) == 2 + 14 * y**3 + 42 * y**5 + 70 * y**6


def test_z_is_exact_whenever_every_weight_is_rational():
    assert FANO.partition_function("0, 0.5, 0.5, 0", "log(4)") == Fraction(197, 32)
    assert FANO.partition_function([-1, 0, 0, -1], "log(2)") == 197 * 4
    assert FANO.partition_function([1, "1.000000000001", "1.000000000001", 1], 0) == 128
    for awkward in (1, "1e100*log(2)"):
        with pytest.raises(InputError, match="use free_energy"):
            FANO.partition_function("unanimity", awkward)


@pytest.mark.slow
@given(st.fractions(0, 50, max_denominator=1000), st.integers(-2, 2), st.integers(1, 100))
def test_the_free_energy_encloses_the_value_to_the_digits_asked_for(b, constant, digits):
    enclosure = FANO.free_energy([constant, constant + 1, constant + 1, constant], b, digits)
    with mpmath.workdps(300):
        x = mpmath.mpf(b.numerator) / b.denominator
        value = mpmath.log(2 + 14 * mpmath.exp(-3 * x) + 42 * mpmath.exp(-5 * x) + 70 * mpmath.exp(-6 * x)) / 7
        assert enclosure.is_tight
        assert str(value - constant * x) in enclosure


def test_a_free_energy_of_exactly_zero_and_a_huge_beta_are_answered():
    assert repr(FANO.free_energy([1, 1, 1, 1], "log(2)")) == "0"
    assert "log(2)/7" in FANO.free_energy("unanimity", "1e10000")


@pytest.mark.parametrize("name", ["fano", "petersen", "PG(2,4)", "random(7,6,12)"])
@pytest.mark.parametrize("b", ["0.3", "log(2)", 3])
def test_no_graph_lies_below_the_bethe_value(name, b):
    graph = FactorGraph(name)
    assert graph.free_energy("unanimity", b).lo > graph.bethe("unanimity", b).hi


def test_the_bethe_value_is_the_largest_and_not_that_of_the_largest_zero():
    graph = FactorGraph.random(4, 5, 10)  # at this β there are two positive zeros, and t = 0 beats both
    assert "log(2)+4/5*log(61/136)" in graph.bethe("unanimity", "log(17/7)")
    assert FactorGraph.random(7, 6, 12).bethe("unanimity", "log(2)").lo > 0  # here Φ(β, 0) is negative


def test_formula_7_holds_with_the_joint_counts():
    graph, h = FactorGraph("PG(2,3)"), [0, 3, 4, 3, 0]
    weighted = sum(entry * part.partition_function() for entry, part in zip(h, graph.density_by_ones(h), strict=True))
    assert sympy.expand(graph.partition_function(h).diff(beta) + weighted) == 0


@pytest.mark.slow
def test_the_gallerys_captions_give_the_values_drawn():
    caption, figure = gallery.growing_girth()
    for axes in figure.axes[:2]:
        peaks = [line.get_ydata().max() for line in axes.lines]
        assert peaks == sorted(peaks, reverse=True)
        assert f"{peaks[-1]:.3f}" in caption
    gaps = [line.get_ydata() for line in figure.axes[3].lines]
    assert all(gap.min() > 0 for gap in gaps)
    assert [gap.max() for gap in gaps] == sorted((gap.max() for gap in gaps), reverse=True)
    assert "the paper's value is −0.1" in gallery.discontinuous_model()[0]


def test_the_free_energies_drawn_are_those_that_are_enclosed():
    graph, betas = FactorGraph("fano"), plots.grid(fmpq(3), 6)
    enclosed = [float(graph.free_energy("0, 3/2, 1, -2", value)) for value in betas]
    assert plots.free_energies(graph, "0, 3/2, 1, -2", betas) == pytest.approx(enclosed, rel=1e-12)


def test_the_command_prints_the_documented_json_and_draws(cli_here, tmp_path):
    result = cli_here("graph", "fano", "--h", "0 1 1 0", "--beta", "log(2)", "--json", "--plot", tmp_path / "fano.svg")
    found = json.loads(result.stdout)
    assert (result.returncode, result.stderr) == (0, "")
    assert [found[key] for key in ("d", "k", "variables", "factors", "girth")] == [3, 3, 7, 7, 6]
    assert found["density_of_states"] == {"0": "2", "3": "14", "5": "42", "6": "70"}
    assert found["partition_function"] == "197/32"
    assert found["free_energy"]["lo"][:12] == found["free_energy"]["hi"][:12] == "0.2596382608"
    assert found["bethe"]["lo"].startswith("0.2231435513")
    assert b"<svg" in (tmp_path / "fano.svg").read_bytes()


@pytest.mark.slow
def test_without_h_a_large_graph_gets_its_structure(cli_here):
    found = json.loads(cli_here("graph", "random(3,6,20000,girth=8)", "--transpose", "--json").stdout)
    assert [found[key] for key in ("d", "k", "variables", "factors", "girth")] == [6, 3, 10000, 20000, 8]


def test_the_length_of_h_chooses_the_reading_of_a_bipartite_cage(cli_here):
    assert cli_here("graph", "heawood", "--h", "0,1,1,0").stdout.startswith("(3,3)-biregular")
    assert cli_here("graph", "heawood", "--h", "unanimity").stdout.startswith("(3,2)-biregular")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("fano --beta 1", "--beta needs --h"),
        ("fano --plot a.svg", "--plot needs --h"),
        ("fano --h unanimity --plot a.txt", "must end in .svg"),
        ("hexagon --h unanimity --beta −1", "β must not be negative"),
        ("fano --h unanimity --beta 0,5", "has a comma"),
        ("fano --h unanimity --beta 1 --digits 0", "digits must be from 1"),
        ("fano --h unanimity --k 4", "the model has k = 4, but the graph's factors have degree 3"),
        ("petersen --h 0,1,1,0", "transposed, it has k = 3"),
        ("fano --h 0,1,1,0 --field 1", "--field needs"),
        ("petersen --weights 0,1,0", "forbid every configuration"),
        ("fano --h 0,log(2),log(2),0", "h must be rational"),
        ("fano --h 0,1e999,1e999,0 --plot a.svg", "too large or too small to draw"),
        ("missing.alist", "neither a file nor"),
        (".", "neither a file nor"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(arguments, message, cli_here, tmp_path):
    result = cli_here("graph", *arguments.split(), cwd=tmp_path)
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert message in result.stderr
