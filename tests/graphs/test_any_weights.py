"""Any h, weights with zeros and a field, exactly and in floating point, against brute force."""

import json
import math
from collections import Counter
from fractions import Fraction

import networkx
import numpy as np
import pytest
import sympy
from flint import fmpq, fmpz
from hypothesis import given
from hypothesis import strategies as st

from verify.errors import InputError
from verify.graphs import transfer
from verify.graphs.graph import FactorGraph
from verify.graphs.incidence import Incidence
from verify.graphs.rounding import RoundedWeights
from verify.numeric import exact
from verify.numeric.arithmetic import ARB

SIZES = st.sampled_from([(2, 2, 9), (3, 2, 12), (3, 3, 11), (2, 4, 12), (4, 3, 9), (3, 6, 12), (5, 5, 8)])
GRAPHS = st.builds(lambda size, seed: FactorGraph.random(*size, girth=4, seed=seed), SIZES, st.integers(0, 99))
WEIGHTS = st.lists(st.sampled_from([0, 1, 2, Fraction(1, 3), Fraction(137, 100)]), min_size=7, max_size=7)


def profiles(graph):
    spins = np.arange(1 << graph.variables)[:, None] >> np.arange(graph.variables) & 1
    return Counter(map(tuple, np.sort(spins[:, graph.members].sum(2)).tolist()))


def brute_force(graph, weights, fugacity=1):
    terms = profiles(graph).items()
    return sum(n * math.prod(weights[i] for i in ones) * fugacity ** (sum(ones) // graph.d) for ones, n in terms)


@pytest.mark.slow
@given(GRAPHS, WEIGHTS)
def test_the_density_is_right_for_an_h_of_any_shape(graph, h):
    expected = Counter()
    for ones, count in profiles(graph).items():
        expected[sum(h[i] for i in ones)] += count
    assert graph.density_of_states(h[: graph.k + 1]) == dict(expected)


@pytest.mark.slow
@given(GRAPHS, WEIGHTS, st.sampled_from([1, 3, Fraction(1, 2)]))
def test_weights_and_a_field_give_the_exact_z_and_an_enclosure_of_it(graph, weights, fugacity):
    weights = [weights[0], weights[1] or 1, *weights[2 : graph.k + 1]]
    model, z = {"weights": weights, "field": f"log({fugacity})"}, Fraction(brute_force(graph, weights, fugacity))
    if z:
        assert f"log({z})/{graph.variables}" in graph.free_energy(**model, digits=12)
        assert f"log({z})/{graph.variables}" in graph.free_energy(**model, digits=40)
    else:
        with pytest.raises(InputError, match="forbid every configuration"):
            graph.free_energy(**model, digits=12)
    assert graph.partition_function(**model) == z


@pytest.mark.slow
@given(GRAPHS, WEIGHTS, st.booleans(), st.integers(2, 6), st.randoms())
def test_the_transfer_sweep_is_right_with_small_blocks_and_fixed_variables(graph, weights, symmetric, bits, random):
    weights = [
        Fraction(weights[min(i, graph.k - i) if symmetric else i] if i % graph.k else 2) for i in range(graph.k + 1)
    ]
    rounded = RoundedWeights.of([exact.log(fmpq(*w.as_integer_ratio())) if w else None for w in weights])
    order = np.array(random.sample(range(graph.variables), graph.variables))
    with pytest.MonkeyPatch.context() as patch, ARB.precision(128):
        for name in ("_BLOCK_BITS", "_PRODUCT_BITS"):
            patch.setattr(transfer, name, bits)
        patch.setattr(transfer, "_LARGEST_BITS", 8)
        patch.setattr(transfer, "_LARGEST_GROUP", bits - 1)
        ball = transfer.TransferSweep(Incidence(np.array(graph.members)), order, symmetric).run(rounded, lambda _: None)
        z = brute_force(graph, weights) / Fraction(2) ** graph.factors
        assert ball.contains(ARB.rational(fmpq(*z.as_integer_ratio())))
        assert ball.rel_accuracy_bits() > 40


@pytest.mark.parametrize("beta", [30, 147, 1000, "1e100"])
def test_underflow_spoils_no_enclosure(beta):
    rounded, counted = (FactorGraph("petersen").free_energy("1,0,1.37", beta, digits) for digits in (12, 60))
    assert rounded.lo <= counted.hi
    assert counted.lo <= rounded.hi
    assert rounded.hi - rounded.lo < abs(counted.lo) / 10**12


def test_a_long_cycle_is_rescaled_and_needs_no_exact_count():
    graph = FactorGraph(networkx.cycle_graph(1200))
    assert f"log({3**1200 + 1})/1200" in graph.free_energy(weights=[2, 1, 2], digits=12)
    assert graph.counts_so_far(graph.factor_weights(None, None, [2, 1, 2], 0)) is None


@pytest.mark.slow
def test_the_hexagon_has_its_known_partition_function_to_twelve_digits():
    enclosure = FactorGraph("hexagon").free_energy("unanimity", "log(2)")
    assert f"log(6528689977740712563658835/{2**62})/63" in enclosure
    assert enclosure.hi - enclosure.lo < fmpq(1, 63 * 10**12)


@pytest.mark.parametrize("h", [[0, 1, 1, 0], [0, -1, -1, 0]])
def test_a_partition_function_of_5000_digits_is_printed(h):
    z = FactorGraph("fano").partition_function(h, "900*log(10)")
    value = fmpq(z.p, z.q)
    assert str(z) == repr(z) == f"{z}" == str(value)
    assert len(str(z)) > 5000
    assert str(fmpz(z.p)) in sympy.latex(z)


def test_the_command_takes_weights_and_a_field_and_prints_a_long_z(cli_here):
    found = json.loads(cli_here("graph", "petersen", "--weights", "1,1,0", "--field", "log(2)", "--json").stdout)
    assert found["partition_function"] == str(1 + 10 * 2 + 30 * 4 + 30 * 8 + 5 * 16)
    assert found["bethe_is_lower_bound"] is False
    text = cli_here("graph", "fano", "--h", "0,0,0,-1", "--beta", "800*log(10)", "--field", "-log(2)").stdout
    assert "Bethe lower bound" in text
    assert len(text.splitlines()[-1]) > 5000
