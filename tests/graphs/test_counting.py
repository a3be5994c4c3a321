"""Every sweep against brute force, closed forms and the other sweeps."""

import itertools
import time
from collections import Counter
from fractions import Fraction
from math import comb

import networkx
import numpy as np
import pytest
from flint import fmpq
from hypothesis import given
from hypothesis import strategies as st

from verify import limits
from verify.errors import InputError
from verify.graphs import counting, enumeration, even_subgraphs, frontier, orders, running_counts, tables
from verify.graphs.enumeration import Enumeration
from verify.graphs.even_subgraphs import EvenSubgraphSweep
from verify.graphs.frontier import FrontierSweep
from verify.graphs.graph import FactorGraph
from verify.graphs.incidence import Incidence
from verify.graphs.levels import levels
from verify.graphs.running_counts import RunningCountSweep


def ones_at_factors(graph):
    spins = np.arange(1 << graph.variables)[:, None] >> np.arange(graph.variables) & 1
    return spins[:, graph.members].sum(2)


def brute_force(graph, h):
    profiles = Counter(map(bytes, np.sort(ones_at_factors(graph), axis=1).astype(np.uint8)))
    density = Counter()
    for profile, count in profiles.items():
        density[sum(h[i] for i in profile)] += count
    return density


def concave(k, weights):
    return [sum(c * min(i, k - i, j) for j, c in enumerate(weights, 1)) for i in range(k + 1)]


def incidence(graph):
    return Incidence(np.array(graph.members))


def run(plan):
    return plan.run(lambda share: None)


@st.composite
def small_graphs(draw):
    d, k = draw(st.integers(2, 5)), draw(st.integers(2, 7))
    variables = draw(st.sampled_from([n for n in range(k, 15) if n * d % k == 0]))
    return FactorGraph.random(d, k, variables, girth=4, seed=draw(st.integers(0, 999)))


WEIGHTS = st.sampled_from([0, 1, 2, Fraction(1, 3), Fraction(37, 100), Fraction(1, 10**30), 10**12 + 1])


@pytest.mark.slow
@given(small_graphs(), st.lists(WEIGHTS, min_size=3, max_size=3), st.fractions(-3, 3, max_denominator=9))
def test_the_density_agrees_with_brute_force_for_any_rational_h(graph, weights, constant):
    h = [constant + entry for entry in concave(graph.k, weights)]
    assert graph.density_of_states(h) == dict(brute_force(graph, h))


@pytest.mark.slow
@given(small_graphs(), st.lists(st.integers(0, 3), min_size=8, max_size=8), st.booleans(), st.randoms())
def test_each_sweep_is_right_for_any_table_in_any_order(graph, entries, is_symmetric, random):
    h = tuple(entries[min(i, graph.k - i) if is_symmetric else i] for i in range(graph.k + 1))
    order = np.array(random.sample(range(graph.variables), graph.variables))
    problem, expected = (incidence(graph), [h] * graph.factors, order), brute_force(graph, h)
    assert run(FrontierSweep(*problem)) == run(Enumeration(*problem[:2])) == expected
    assert run(RunningCountSweep(*problem, sparse=False, pilot=50)) == expected
    assert run(RunningCountSweep(*problem, sparse=True, pilot=50)) == expected


@pytest.mark.parametrize("sweep", [FrontierSweep, EvenSubgraphSweep])
@pytest.mark.parametrize(("d", "variables"), [(2, 9), (3, 4), (3, 14), (4, 11), (5, 12)])
@pytest.mark.parametrize("most_fixed", [1, 2, 5])
def test_fixing_variables_and_small_blocks_change_no_count(sweep, d, variables, most_fixed, monkeypatch):
    monkeypatch.setattr(limits, "MAX_COUNTING_BYTES", 0)
    for module, name, value in [
        (frontier, "_MOST_FIXED", most_fixed),
        (frontier, "_CACHE_BYTES", 0),
        (frontier, "_BLOCK_BITS", 2),
        (even_subgraphs, "_CHANGED_BITS", 3),
        (even_subgraphs, "_CACHED_BITS", 4),
        (tables, "_TRIMMED_FROM", 0),
        (tables, "_CACHED_BYTES", 64),
    ]:
        monkeypatch.setattr(module, name, value)
    graph = FactorGraph.random(d, 2, variables, seed=most_fixed)
    plan = sweep(incidence(graph), [(0, 1, 0)] * graph.factors, np.random.default_rng(d).permutation(variables))
    assert len(plan.fixed) == min(most_fixed, variables - 1)
    assert run(plan) == brute_force(graph, (0, 1, 0))


@pytest.mark.slow
@given(st.sampled_from([(2, 9), (3, 2), (3, 14), (4, 11), (6, 7)]), st.randoms())
def test_even_subgraphs_are_counted_rightly_with_parallel_edges_and_many_components(size, random):
    graph = FactorGraph.random(size[0], 2, size[1], girth=4, seed=random.getrandbits(32))
    order = np.array(random.sample(range(graph.variables), graph.variables))
    plan = EvenSubgraphSweep(incidence(graph), [(0, 1, 0)] * graph.factors, order)
    assert run(plan) == brute_force(graph, (0, 1, 0))


@pytest.mark.slow
@given(small_graphs(), st.lists(st.integers(1, 300), min_size=3, max_size=3), st.randoms())
def test_long_rows_lose_their_leading_zeros_and_no_count(graph, weights, random):
    h, order = tuple(concave(graph.k, weights)), np.array(random.sample(range(graph.variables), graph.variables))
    problem = (incidence(graph), [h] * graph.factors)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, "MAX_COUNTING_BYTES", 0)
        patch.setattr(frontier, "_CACHE_BYTES", 0)
        patch.setattr(frontier, "_MOST_FIXED", 4)
        assert run(FrontierSweep(*problem, order)) == run(Enumeration(*problem)) == brute_force(graph, h)


def test_an_enumeration_in_many_tasks_counts_each_configuration_once(monkeypatch):
    monkeypatch.setattr(enumeration, "_TASK_BITS", 1)
    graph, h, shares = FactorGraph("PG(2,3)"), (0, 7000, 9001, 7000, 0), []
    assert Enumeration(incidence(graph), [h] * 13).run(shares.append) == brute_force(graph, h)
    assert shares == [1 / 8] * 8


@pytest.mark.slow
@given(st.integers(2, 9), st.lists(WEIGHTS, min_size=4, max_size=4), st.data())
def test_a_level_gives_back_the_energy_and_does_not_grow_with_the_denominators(k, weights, data):
    h = tuple(fmpq(*Fraction(entry - 2).as_integer_ratio()) for entry in concave(k, weights))
    ones = data.draw(st.lists(st.integers(0, k), min_size=1, max_size=6))
    table, totals = levels([h], len(ones))
    assert totals(sum(table[i] for i in ones)) == [sum(h[i] for i in ones)]
    assert max(table) < (len(ones) + 1) ** (k // 2)
    assert table == table[::-1]
    assert (np.diff(table, 2) <= 0).all()


@pytest.mark.slow
def test_a_float_in_h_needs_no_longer_rows_than_a_short_decimal():
    graph = FactorGraph.random(3, 4, 48, seed=1)
    density = graph.density_of_states([0, 1, 1.3862943611198906, 1, 0])
    # Each factor holds a binomial number of ones, so the mean energy is known.
    mean = graph.factors * (8 + 6 * Fraction("1.3862943611198906")) / 16
    assert sum(density.values()) == 2**48
    assert sum(energy * count for energy, count in density.items()) == mean * 2**48


@pytest.mark.parametrize(("d", "variables"), [(3, 90), (4, 60)])
def test_passes_of_many_steps_agree_with_the_sweep_of_spins(d, variables):
    graph = incidence(FactorGraph.random(d, 2, variables, seed=d))
    problem = (graph, [(0, 1, 0)] * len(graph.members), orders.for_frontier(graph, 1))
    plan = EvenSubgraphSweep(*problem)
    assert any(1 < part.run < len(part.groups) and len(part.steps) > 1 for part in plan._passes)
    assert run(plan) == run(FrontierSweep(*problem))


def test_the_plan_does_not_depend_on_the_clock(monkeypatch):
    graph, energies = incidence(FactorGraph.random(3, 6, 48)), [(0, 1, 1, 1, 1, 1, 0)] * 24
    steps = counting.cheapest_plan(graph, energies).steps
    hours = itertools.count(step=3600.0)
    for clock in ("perf_counter", "monotonic", "process_time"):
        monkeypatch.setattr(time, clock, lambda: next(hours))
    assert counting.cheapest_plan(graph, energies).steps == steps


@pytest.mark.parametrize("n", [61, 62, 63, 64, 65, 66, 95, 130, 300])
def test_counts_past_64_bits_do_not_wrap(n):
    graph = FactorGraph(networkx.cycle_graph(n))
    problem, expected = (
        (incidence(graph), [(0, 1, 0)] * n, np.arange(n)),
        {e: 2 * comb(n, e) for e in range(0, n + 1, 2)},
    )
    assert run(FrontierSweep(*problem)) == run(EvenSubgraphSweep(*problem)) == expected
    assert run(RunningCountSweep(*problem, sparse=False, pilot=50)) == expected
    assert graph.density_of_states([5, 5, 5]) == {5 * n: 2**n}


def test_signed_counts_of_many_words_agree_with_plain_ones(monkeypatch):
    graph = FactorGraph(networkx.circulant_graph(150, [1, 2]))
    problem = (incidence(graph), [(0, 1, 0)] * graph.factors, np.arange(150))
    expected = run(RunningCountSweep(*problem, sparse=False, pilot=50))
    monkeypatch.setattr(limits, "MAX_COUNTING_BYTES", 0)
    monkeypatch.setattr(frontier, "_CACHE_BYTES", 0)
    monkeypatch.setattr(frontier, "_MOST_FIXED", 3)
    assert run(EvenSubgraphSweep(*problem)) == run(FrontierSweep(*problem)) == expected
    assert sum(expected.values()) == 2**150


def test_large_factors_count_by_binomials():
    graph = FactorGraph(np.ones((2, 200)))
    expected = Counter()
    for i in range(201):
        expected[2 * i * (200 - i)] += comb(200, i)
    assert graph.density_of_states("quadratic") == dict(expected)


def test_colliding_hashes_change_no_count(monkeypatch):
    monkeypatch.setattr(running_counts, "_SCRAMBLE", np.uint64(0))
    graph, h = FactorGraph("PG(2,3)"), (0, 3, 4, 3, 0)
    plan = RunningCountSweep(incidence(graph), [h] * 13, np.arange(13), sparse=True, pilot=50)
    assert run(plan) == brute_force(graph, h)


@pytest.mark.parametrize(
    ("name", "top", "power"),
    [
        ("fano", 197, 5),
        ("PG(2,3)", 17317, 11),
        ("GQ(2,2)", 563933, 14),
        ("PG(2,4)", 4489529, 19),
        ("PG(2,5)", 3677761137, 29),
    ],
)
def test_the_partition_functions_of_small_geometries(name, top, power):
    assert FactorGraph(name).partition_function("unanimity", "log(2)") == Fraction(top, 2**power)


@pytest.mark.slow
@given(small_graphs(), st.lists(WEIGHTS, min_size=3, max_size=3), st.integers(0, 99))
def test_the_joint_count_of_energy_and_ones_agrees_with_brute_force(graph, weights, choice):
    h, factor = concave(graph.k, weights), choice % graph.factors
    ones = ones_at_factors(graph)
    expected = [Counter() for _ in h]
    profiles = np.column_stack([ones[:, factor], np.sort(ones, axis=1)]).astype(np.uint8)
    for profile, count in Counter(map(bytes, profiles)).items():
        expected[profile[0]][sum(h[i] for i in profile[1:])] += count
    assert list(graph.density_by_ones(h, factor)) == list(map(dict, expected))


def test_the_joint_counts_summed_over_factors_give_back_the_energy():
    graph, h = FactorGraph("PG(2,3)"), [1, 4, 5, 4, 1]
    parts = graph.density_by_ones(h)
    for energy, count in graph.density_of_states(h).items():
        assert sum(entry * part.get(energy, 0) for entry, part in zip(h, parts, strict=True)) == energy * count


def test_the_searched_order_is_narrower_than_the_given_one():
    graph = incidence(FactorGraph.random(3, 2, 100, seed=1))
    energies, order = [(0, 1, 0)] * 150, orders.for_frontier(graph, 0)
    width = FrontierSweep(graph, energies, order).width
    assert FrontierSweep(graph, energies, orders.mirrored(graph, order)).width <= width + 2
    assert width < 20 < 35 < FrontierSweep(graph, energies, np.arange(100)).width


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("random(3,6,120,girth=6)", r"width \d+, and it would take about \d\.\de\+\d+ steps"),
        ("PG(2,23)", r"more than \d\.\de\+\d+ steps"),
        ("random(3,2,2000)", r"more than \d\.\de\+\d+ steps"),
        ("random(3,6,10000)", "10,000 variables"),
    ],
)
def test_a_graph_too_large_is_refused_with_the_estimate(name, words):
    with pytest.raises(InputError, match="too large to count exactly.*" + words):
        FactorGraph(name).density_of_states("unanimity")


@pytest.mark.slow
@pytest.mark.parametrize("sparse", [False, True])
@pytest.mark.parametrize("memory", [5_000, 100_000])
def test_states_that_outgrow_the_memory_are_swept_in_parts(sparse, memory, monkeypatch):
    monkeypatch.setattr(limits, "MAX_COUNTING_BYTES", memory)
    graph, h, shares = FactorGraph("PG(2,3)"), (0, 3, 4, 3, 0), []
    plan = RunningCountSweep(incidence(graph), [h] * 13, np.arange(13), sparse, pilot=50)
    assert plan.run(shares.append) == brute_force(graph, h)
    assert len(shares) > 13
    assert sum(shares) == pytest.approx(1)


def test_progress_rises_to_the_whole():
    seen = []
    FactorGraph("cage(3,10)").density_of_states("unanimity", lambda done, total: seen.append(done / total))
    assert seen == sorted(seen)
    assert seen[0] < seen[-1] == 1
