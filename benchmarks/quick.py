"""The short form of the benchmark, which times every feature through both interfaces in about five minutes.

A cell holds the figure for a small input and then for a large one. "Python" is the first call in a process that has
imported the toolkit and computed nothing. "Command" is the wall time of `bethe-verify`, start included. A dash marks
an interface that the feature does not have. The rows with a peer are a sample of the full benchmark's.
"""

import pkgutil
import random
import shlex
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path
from typing import TypeVar

import networkx
import scipy.io
import scipy.sparse

import verify
from benchmarks import audit, graphs, phases, prove
from benchmarks.harness import Row, command, duration, timed
from benchmarks.phases_reference import random_energies
from verify import FactorGraph, Model
from verify.phases.atlas import atlas, sample_sequence

Value = TypeVar("Value")

_OWN_PAPER = Path(__file__).parents[1] / "examples" / "ising_in_a_field.py"
_SOLVER_SECONDS = 4
_REFUTED = (1,)


@dataclass(frozen=True)
class Case:
    """One input, as a call in Python and as the arguments of the command. The targets are the command's."""

    name: str
    call: Callable[[], object] | None
    arguments: str | None
    most_seconds: float | None = None
    statuses: tuple[int, ...] = (0,)


@dataclass(frozen=True)
class Line:
    """A line of the table. It has a row for each input, which holds the peer's time and the targets."""

    feature: str
    rows: Sequence[Row]
    in_python: Sequence[float | None] = ()
    as_command: Sequence[float | None] = ()

    def __str__(self) -> str:
        peers = " or ".join(dict.fromkeys(row.peer for row in self.rows if row.ratio))
        cells = [
            self.feature,
            _cell([row.case for row in self.rows]),
            _cell([duration(seconds) for seconds in self.in_python]),
            _cell([duration(seconds) for seconds in self.as_command]),
            f"{peers}: {_cell([row.ratio_text for row in self.rows])}" if peers else "",
            _cell([row.targets_text for row in self.rows]) if any(row.targets_text for row in self.rows) else "",
        ]
        return f"| {' | '.join(cells)} |"


def _cell(texts: list[str]) -> str:
    return "; ".join(text or "–" for text in texts) if any(texts) else "–"


def _in_a_copy(call: Callable[[], Value]) -> Value:
    """The result of a call in a fork of this process, so that no later call gains from its caches."""
    context = get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=lambda: sender.send(call()))
    process.start()
    sender.close()
    result = receiver.recv()
    process.join()
    return result


def _command_seconds(case: Case, checkout: Path | None = None) -> float:
    """The best of up to three runs, if they are short."""
    times: list[float] = []
    while len(times) < 3 and sum(times) < 0.8:
        times.append(command(*shlex.split(case.arguments), statuses=case.statuses, checkout=checkout)[0])
    return min(times)


def _both_ways(feature: str, *cases: Case) -> Line:
    in_python = [case.call and _in_a_copy(lambda case=case: timed(case.call, repeats=1)) for case in cases]
    as_command = [case.arguments and _command_seconds(case) for case in cases]
    rows = [
        Row(feature, case.name, seconds, most_seconds=case.most_seconds)
        for case, seconds in zip(cases, as_command, strict=True)
    ]
    return Line(feature, rows, in_python, as_command)


def _beside_peer(feature: str, rows: Sequence[Row], *names: str) -> Line:
    """Rows of the full benchmark, under shorter names."""
    named = [replace(row, case=name) for row, name in zip(rows, names, strict=True)]
    return Line(feature, named, [row.seconds for row in rows])


def _beside_earlier(line: Line, earlier: Path | None, *races: tuple[Case, float] | None) -> Line:
    """The line, with version 0.1.0 as its peer. Each input may have a case for that version, and a least ratio."""
    rows = list(line.rows)
    for n, race in enumerate(races):
        if earlier and race:
            rows[n] = replace(rows[n], peer="0.1.0", peer_seconds=_command_seconds(race[0], earlier))
            rows[n] = replace(rows[n], least_ratio=race[1])
    return replace(line, rows=rows)


def _proving(seed: int, folder: Path, earlier: Path | None) -> Iterator[Line]:
    tangent, nesbitt = "exp(x) >= 1 + x", "a/(b + c) + b/(c + d) + c/(d + a) + d/(a + b) >= 2"
    positive = [f"{name} > 0" for name in "abcd"]
    given = " ".join(f"--given '{hypothesis}'" for hypothesis in positive)
    yield _both_ways(
        "`prove`",
        Case("eˣ ≥ 1 + x", lambda: verify.prove(tangent), f"prove '{tangent}'", most_seconds=0.4),
        Case("Shapiro, n = 4", lambda: verify.prove(nesbitt, positive), f"prove '{nesbitt}' {given}"),
    )
    yield _both_ways(
        "`prove` and `explain`",
        Case("eˣ ≥ 1 + x", lambda: str(verify.prove(tangent).explain()), None),
        Case("Shapiro, n = 4", lambda: str(verify.prove(nesbitt, positive).explain()), None),
    )

    def beside_solvers(name: str, k: int) -> Row:
        (row,) = prove._beside_solvers(name, Model(d=3, k=k), _SOLVER_SECONDS, ratio=100)
        return replace(row, peer=f"z3 and cvc5, stopped at {_SOLVER_SECONDS} s")

    rows = _in_a_copy(lambda: [beside_solvers("F″ ≤ 0", 4), beside_solvers("BC ≤ AD", 6)])
    yield _beside_peer("`Model.prove`, every h", rows, "F″ ≤ 0, k = 4", "BC ≤ AD, k = 6")


def _auditing(seed: int, folder: Path, earlier: Path | None) -> Iterator[Line]:
    one = Case("Lemma 11", lambda: verify.audit("lemma-11"), "check lemma-11", statuses=_REFUTED)
    whole = Case("the paper", lambda: verify.audit(jobs=None), "check", 30, _REFUTED)
    yield _beside_earlier(_both_ways("`check`", one, whole), earlier, (one, 4), None)
    rows = _in_a_copy(lambda: [audit.sample_checks(k, seed) for k in (4, 16)])
    yield _beside_peer("5,000 signs of F″", rows, "k = 4", "k = 16")


def _reporting(seed: int, folder: Path, earlier: Path | None) -> Iterator[Line]:
    def both_reports(feature: str, verb: str, most_seconds: float | None = None) -> Line:
        return _both_ways(
            feature,
            Case("a user's paper", None, f"{verb} {folder}/own --file {_OWN_PAPER}"),
            Case("the paper", None, f"{verb} {folder}/whole", most_seconds),
        )

    before = Case("the paper", None, f"report --out {folder}/earlier")
    yield _beside_earlier(both_reports("`report`", "report --out", 30), earlier, None, (before, 3))
    for kind in ("html", "latex"):
        options = f"--format {kind} --samples 10 --max-k 5"
        yield _both_ways(
            f"`report {options}`",
            Case("a user's paper", None, f"report --file {_OWN_PAPER} {options} --out {folder}/own-{kind}"),
            Case("the paper", None, f"report {options} --out {folder}/whole-{kind}"),
        )
    before = Case("the paper", None, f"recheck {folder}/earlier")
    yield _beside_earlier(both_reports("`recheck`", "recheck", 5), earlier, None, (before, 3))
    yield _both_ways(
        "`coq`, without compiling",
        Case("a user's paper", None, f"coq {folder}/own --out {folder}/own-coq"),
        Case("the paper", None, f"coq {folder}/whole --out {folder}/whole-coq"),
    )


def _listed(numbers: Sequence[object]) -> str:
    return ",".join(map(str, numbers))


def _solving(seed: int, folder: Path, earlier: Path | None) -> Iterator[Line]:
    generator = random.Random(seed)

    def solve(name: str, d: int, most_seconds: float | None = None, **values: object) -> Case:
        model = {key: values[key] for key in values.keys() & {"h", "k", "weights"}}
        place = {key: values[key] for key in values.keys() - model.keys()}
        options = " ".join(f"--{key} {value}" for key, value in values.items())
        if "steps" in values:
            arguments = f"solve --d {d} {options} --csv {folder}/sweep.csv"
            return Case(name, lambda: Model(d, **model).sweep(**place).csv(), arguments, most_seconds)
        return Case(name, lambda: repr(Model(d, **model).solve(**place)), f"solve --d {d} {options}", most_seconds)

    yield _both_ways(
        "`solve`",
        solve("k = 5", 4, h="0,1,1,1,1,0", beta=1, most_seconds=1),
        solve("k = 1,000", 3, h="quadratic", k=1_000, beta="0.001"),
    )
    rough = _listed(random_energies(generator, 200, is_concave=False))
    yield _both_ways(
        "`solve --field`, any h",
        solve("k = 3", 3, h="0,0,0,-1", beta=2, field="-3/2"),
        solve("k = 200", 3, h=rough, beta="0.1", field="1/2"),
    )
    yield _both_ways(
        "`solve --weights`",
        solve("hard core", 3, weights="1,1,0", field=1),
        solve("k = 200", 3, weights=_listed([1] * 100 + [0] * 101), field=1),
    )
    tilted = _listed(random_energies(generator, 10, is_concave=True))
    yield _both_ways(
        "A sweep, k = 10",
        solve("10 steps of β", 4, h=tilted, beta="0..2", field="1/2", steps=10),
        solve("1,000 of the field", 4, h=tilted, beta=1, field="-5..5", steps=1_000, most_seconds=2),
    )
    for feature, where in (("`fixed_points`", "beyond β_c"), ("`fixed_points` in a field", "in a field")):
        rows = _in_a_copy(
            lambda where=where: [
                phases.beside_flint(generator, 3, 8, where, 20),
                phases.beside_flint(generator, 5, 50, where, 1),
            ]
        )
        yield _beside_peer(feature, rows, f"(3, 8), worst of 20 ({rows[0].note})", "(5, 50)")
    rows = _in_a_copy(lambda: [phases.beside_mpmath(generator, k) for k in (8, 200)])
    yield _beside_peer("`fixed_points`", rows, "k = 8", "k = 200")


def _phases(seed: int, folder: Path, earlier: Path | None) -> Iterator[Line]:
    def diagram(k: int, most_seconds: float) -> Case:
        h = _listed(sample_sequence(4, k, 2, seed))
        return Case(f"k = {k}", lambda: Model(4, h=h).phase_diagram(), f"phase --d 4 --h {h}", most_seconds)

    def plane(k: int) -> Case:
        h = _listed(random_energies(random.Random(seed), k, is_concave=True))
        return Case(f"k = {k}", lambda: Model(4, h=h).phase_plane(), f"phase --plane --d 4 --h {h}", 5)

    def many(name: str, d: str, k: str) -> Case:
        arguments = f"atlas --d {d} --k {k} --samples 4 --out {folder}/atlas-{d}"
        return Case(name, lambda: atlas(d, k, folder / f"atlas-in-python-{d}", samples=4), arguments)

    yield _both_ways("`phase`", diagram(16, 1), diagram(100, 20))
    yield _both_ways("`phase --plane`", plane(3), plane(16))
    yield _both_ways("`atlas`", many("8 models", "3..4", "5"), many("216 models", "2..7", "2..10"))


def _write_graphs(folder: Path, seed: int) -> None:
    networkx.write_graphml(networkx.petersen_graph(), folder / "petersen.graphml")
    networkx.write_edgelist(networkx.random_regular_graph(3, 20_000, seed), folder / "cubic.txt", data=False)
    (folder / "fano.txt").write_text("\n".join(("1101000" * 2)[n : n + 7] for n in range(7)))
    code = FactorGraph.random(3, 6, 100_000, seed=seed)
    factors, variables = zip(*((a, v) for a, members in enumerate(code.members) for v in members), strict=True)
    scipy.io.mmwrite(folder / "code.mtx", scipy.sparse.coo_array(([1] * len(factors), (factors, variables))))


def _graphs(seed: int, folder: Path, earlier: Path | None) -> Iterator[Line]:
    def read(name: str, file: str) -> Case:
        return Case(name, lambda: repr(FactorGraph(folder / file)), f"graph {folder / file}")

    def count(name: str) -> Case:
        return Case(name, lambda: FactorGraph(name).density_of_states("unanimity"), f"graph '{name}' --h unanimity")

    def in_a_field(name: str, h: str) -> Case:
        arguments = f"graph '{name}' --h {h} --beta 1 --field 1/3"
        return Case(name, lambda: FactorGraph(name).free_energy(h, 1, field="1/3"), arguments)

    _in_a_copy(lambda: _write_graphs(folder, seed))
    yield _both_ways("`graph`, a matrix", read("0/1 text, 7", "fano.txt"), read("Matrix Market, 100,000", "code.mtx"))
    yield _both_ways("`graph`, edges", read("GraphML, 10", "petersen.graphml"), read("edge list, 20,000", "cubic.txt"))
    yield _both_ways("`graph --h`", count("fano"), count("PG(2,5)"))
    yield _both_ways(
        "`graph --field`, any h", in_a_field("fano", "0,1,1.37,0.21"), in_a_field("hexagon", "0,1,1.37,0.21")
    )
    density, _, one_beta = _in_a_copy(lambda: list(graphs.beside_cotengra(f"random(3,2,150,seed={seed})")))
    rows = [replace(density, peer="cotengra"), one_beta]
    yield _beside_peer("A cubic graph on 150 vertices", rows, "Z at 100 β", "at one")


_PARTS = {"prove": [_proving], "audit": [_auditing, _reporting], "phases": [_solving, _phases], "graphs": [_graphs]}
HEADINGS = ("Feature", "Small; large", "Python", "Command", "Times as fast as", "Target")


def lines(topics: Sequence[str], seed: int, earlier: Path | None) -> Iterator[Line]:
    """The lines of these topics. `earlier` is a checkout of version 0.1.0."""
    for module in pkgutil.walk_packages(verify.__path__, "verify."):
        if not module.name.endswith("__main__"):
            import_module(module.name)
    with tempfile.TemporaryDirectory() as folder:
        for topic in topics:
            for part in _PARTS.get(topic, []):
                yield from part(seed, Path(folder), earlier)
