"""Exact counting on finite graphs: reference values, brute force, and cotengra's floating-point curve."""

import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

import cotengra
import numpy as np
from flint import fmpq

from benchmarks.harness import Row, command, timed
from verify.factor_model.sequences import from_rays
from verify.graphs.even_subgraphs import EvenSubgraphSweep
from verify.graphs.frontier import FrontierSweep
from verify.graphs.graph import FactorGraph
from verify.graphs.incidence import Incidence
from verify.graphs.levels import levels
from verify.graphs.running_counts import RunningCountSweep

REFERENCES = {  # Z for unanimity at e^β = 2
    "fano": Fraction(197, 2**5),
    "PG(2,3)": Fraction(17317, 2**11),
    "GQ(2,2)": Fraction(563933, 2**14),
    "PG(2,4)": Fraction(4489529, 2**19),
    "PG(2,5)": Fraction(3677761137, 2**29),
    "W(3)": Fraction(1874827792433, 2**33),
    "hexagon": Fraction(6528689977740712563658835, 2**62),
}
GENERIC = {2: "0,1.37,0.21", 3: "0,1,1.37,0.21", 4: "0,1,1.37,1,0", 6: "0,1,1.37,1.5,1.37,1,0"}
CUBIC_GRAPHS = 5  # both sides vary severalfold from one to the next
POINTS = 100  # of the peer's curve
PEER = f"cotengra, {POINTS} points"
TIMED_POINTS = 3  # every point is the same contraction, so the quickest of a few stands for all
SEARCH_SECONDS = 3
LARGEST_TENSOR = 2**26  # entries; a wider contraction is sliced, so that the peer too stays under 4 GB
BRUTE_FORCE_GRAPHS = 200


def _peer(name: str) -> tuple[float, float, float, float]:
    """With the best of three path searches: the times of a curve, of one point and of a contraction alone; and Z.

    The first two count the search once. Z is at e^β = 2.
    """
    graph = FactorGraph(name)
    inputs = [[cotengra.get_symbol(v) for v in members] for members in graph.members]
    sizes = {symbol: 2 for symbols in inputs for symbol in symbols}
    tensors = [np.where(np.indices([2] * graph.k).sum(0) % graph.k, 0.5, 1.0)] * graph.factors
    searches = [
        cotengra.RandomGreedyOptimizer(max_repeats=128, parallel=False),
        *(
            cotengra.HyperOptimizer(max_repeats=10**6, max_time=SEARCH_SECONDS, parallel=False, minimize=cost)
            for cost in ("flops", "combo")  # the second counts memory traffic too, and is often several times faster
        ),
    ]
    totals, values = [], {}
    for search in searches:
        start = time.perf_counter()
        tree = search.search(inputs, (), sizes)
        searching = min(time.perf_counter() - start, SEARCH_SECONDS)
        if tree.max_size() > LARGEST_TENSOR:
            tree = tree.slice(target_size=LARGEST_TENSOR)
        # The slices too are alike, so one is timed, and Z is known only where that one is the whole.
        piece = timed(
            lambda tree=tree: values.update({tree.nslices: tree.contract_slice(tensors, 0)}), TIMED_POINTS, 10
        )
        contraction = piece * tree.nslices
        totals.append((searching + POINTS * contraction, searching + contraction, contraction))
    return *np.min(totals, axis=0).tolist(), float(values.get(1, np.nan))


def _one_beta(name: str, h: str, peer_seconds: float, contraction_seconds: float) -> Row:
    """Z at one β, planning included on both sides. The peer's time is the same for every h."""
    found = []
    seconds = timed(lambda: found.append(FactorGraph(name).free_energy(h, "log(2)", digits=12)), repeats=3)
    holds = float(found[0].hi - found[0].lo) * FactorGraph(name).variables < 1e-12  # the relative width of Z
    note = f"cotengra's contraction alone takes {contraction_seconds:.3g} s"
    return Row("Z at one β", f"{name}, h = {h}", seconds, "cotengra", peer_seconds, 2, note=note, holds=holds)


def beside_cotengra(name: str) -> Iterator[Row]:
    """The density of states, and then Z at one β for unanimity and for another h."""
    graphs = []

    def count() -> None:
        graphs.append(FactorGraph(name))
        graphs[-1].density_of_states("unanimity")

    seconds = timed(count, repeats=3, patience=4)
    z = graphs[0].partition_function("unanimity", "log(2)")
    program = f"from benchmarks.graphs import _peer; print(*_peer({name!r}))"  # apart, or its memory counts as ours
    output = subprocess.check_output([sys.executable, "-c", program], cwd=Path(__file__).parents[1])
    peer_seconds, point_seconds, contraction_seconds, peer_z = map(float, output.split())
    agrees = z == REFERENCES.get(name, z) and not abs(peer_z / float(z) - 1) > 1e-9
    note = "; ".join(["Z is the reference value"] * (name in REFERENCES) + ["cotengra agrees"] * (peer_z > 0))
    yield Row("density of states", name, seconds, PEER, peer_seconds, least_ratio=2, note=note, holds=agrees)
    for h in ("unanimity", GENERIC[graphs[0].k]):
        yield _one_beta(name, h, point_seconds, contraction_seconds)


def _agrees_with_brute_force(generator: random.Random) -> bool:
    d, k = generator.randint(2, 5), generator.randint(2, 8)
    variables = generator.choice([n for n in range(k, 17) if n * d % k == 0])
    graph = FactorGraph.random(d, k, variables, girth=4, seed=generator.getrandbits(32))
    scale = generator.choice([1, 3, 100, 10**20])
    h = from_rays(k, [fmpq(generator.randint(0, 3 * scale), scale) for _ in range(k // 2)])
    spins = (np.arange(1 << variables)[:, None] >> np.arange(variables) & 1).astype(np.uint8)
    expected: Counter[Fraction] = Counter()
    for ones, count in Counter(map(bytes, np.sort(spins[:, graph.members].sum(2, dtype=np.uint8)))).items():
        expected[Fraction(str(sum(h[i] for i in ones)))] += count
    # A graph this small is enumerated, so the sweeps are run by name.
    table, totals = levels([h], graph.factors)
    order = np.array(generator.sample(range(variables), variables))
    problem = Incidence(np.array(graph.members)), [table] * graph.factors, order
    plans = [FrontierSweep(*problem), *(RunningCountSweep(*problem, sparse, 100) for sparse in (False, True))]
    densities = [graph.density_of_states(h)]
    if table == (0, 1, 0):
        plans.append(EvenSubgraphSweep(*problem))
    for plan in plans:
        densities.append(Counter())
        for level, count in plan.run(lambda share: None).items():
            densities[-1][Fraction(str(totals(level)[0]))] += count
    return all(density == dict(expected) for density in densities)


def _alist(graph: FactorGraph) -> str:
    members = np.array(graph.members)
    memberships = np.argsort(members, axis=None).reshape(-1, graph.d) // graph.k
    head = [
        (graph.variables, graph.factors),
        (graph.d, graph.k),
        [graph.d] * graph.variables,
        [graph.k] * graph.factors,
    ]
    return "\n".join(" ".join(map(str, row)) for row in [*head, *(memberships + 1).tolist(), *(members + 1).tolist()])


def rows(seed: int) -> Iterator[Row]:
    for name in ("fano", "PG(2,3)", "GQ(2,2)", "PG(2,4)"):
        seconds = timed(lambda name=name: FactorGraph(name).density_of_states("unanimity"))
        holds = FactorGraph(name).partition_function("unanimity", "log(2)") == REFERENCES[name]
        yield Row("density of states", name, seconds, note="Z is the reference value", holds=holds)
    generator = random.Random(seed)
    agreeing = sum(_agrees_with_brute_force(generator) for _ in range(BRUTE_FORCE_GRAPHS))
    note = f"{agreeing} of {BRUTE_FORCE_GRAPHS} agree with brute force"
    yield Row("density of states", "random graphs and h", note=note, holds=agreeing == BRUTE_FORCE_GRAPHS)
    cubic = [f"random(3,2,150,seed={seed + i})" for i in range(CUBIC_GRAPHS)]
    for name in ("PG(2,5)", "W(3)", "hexagon", f"random(3,6,60,seed={seed})", *cubic):
        yield from beside_cotengra(name)
        seconds, megabytes = command("graph", name, "--h", "unanimity", "--json")
        yield Row("graph --h", name, seconds, megabytes=megabytes, most_megabytes=4000)

    seconds, megabytes = command("graph", "fano", "--h", "unanimity", "--beta", "log(2)")
    yield Row("graph --h --beta", "fano", seconds, most_seconds=1, megabytes=megabytes)
    seconds, megabytes = command("graph", f"random(3,6,120,girth=6,seed={seed})", "--h", "unanimity", statuses=(2,))
    yield Row("graph --h, refused", "(3,6), 120 variables", seconds, most_seconds=2, megabytes=megabytes)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "code.alist"
        path.write_text(_alist(FactorGraph.random(3, 6, 100_000, girth=8, seed=seed)))
        seconds, megabytes = command("graph", path)
    yield Row("graph", "alist of 100,000 variables, girth 8", seconds, megabytes=megabytes)
