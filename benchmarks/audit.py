"""The audit, its certificates and its sample checks."""

import compileall
import json
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest
from math import comb
from pathlib import Path

from flint import fmpq
from mpmath import iv

from benchmarks.harness import Row, command, timed
from verify import Model, beta, t
from verify.numeric.arithmetic import ARB
from verify.proofs import Statement
from verify.provers.counterexamples.batches import Batch
from verify.provers.counterexamples.instances import instance
from verify.provers.counterexamples.sampler import sampler_of

_REFUTED = (1,)
_LONG_RUN = ("check", "lemma-15", "lemma-16", "lemma-18", "--samples", 400_000)
_WAITS = (
    Row("check", "the default audit", least_ratio=1, most_seconds=30, most_megabytes=1024 / 2),
    Row("check", "lemma-11", least_ratio=4),
    Row("report", "the default audit, with pages and figures", least_ratio=3, most_seconds=30),
    Row("recheck", "all certificates", least_ratio=3, most_seconds=5),
)


def _plain_loop(points: list[list[fmpq]], k: int) -> list[bool | None]:
    """The sign of F″ = (d − 1)(Var₁ − Var₀) in mpmath.iv at 128 bits, as one would write it by hand."""
    iv.prec, signs = 128, []
    for point in points:
        inverse_temperature, *half, field = (iv.mpf(int(x.p)) / int(x.q) for x in point)
        w, z = [iv.exp(-inverse_temperature * x) for x in half], iv.exp(field)
        variances = []
        for ones in (0, 1):
            terms = [comb(k - 1, i) * w[min(i + ones, k - i - ones)] * z**i for i in range(k)]
            total, first, second = (sum(i**n * x for i, x in enumerate(terms)) for n in range(3))
            variances.append(second / total - (first / total) ** 2)
        signs.append(variances[1] - variances[0] <= 0)
    return signs


def sample_checks(k: int, seed: int) -> Row:
    model, draw = Model(k=k), random.Random(seed)
    statement = Statement(model.F.diff(t, 2) <= 0, t >= 0)
    sampler = sampler_of(instance(statement.proposition, ()))
    places = list(filter(None, (sampler.draw(draw) for _ in range(5_000))))
    unknowns = [statement.term(symbol) for symbol in (beta, *model.h[: k // 2 + 1], t)]
    points = [[place.near[x] for x in unknowns] for place in places]
    ours = timed(lambda: list(Batch(sampler, places, ARB, len(places)).outcomes()))
    peer = timed(lambda: _plain_loop(points, k), 2)
    return Row("sample checks", f"sign of F″ at k = {k}, 5,000 points", ours, "mpmath.iv", peer, least_ratio=10)


def _statuses(*options: object) -> list[str]:
    arguments = [sys.executable, "-m", "verify", "check", "--json", *map(str, options)]
    output = subprocess.run(arguments, stdout=subprocess.PIPE, check=False).stdout
    return [entry["status"] for entry in json.loads(output)["claims"]]


def _where_people_wait(seed: int, checkout: Path | None = None) -> list[tuple[float, float]]:
    """The seconds and megabytes of each of `_WAITS`. Each version rechecks the report that it wrote."""
    for package in ("verify", "proofs_checks"):  # as an install does
        compileall.compile_dir((checkout or Path(__file__).parents[1]) / package, quiet=1)
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "reports"
        return [
            command("check", "--seed", seed, statuses=_REFUTED, checkout=checkout),
            command("check", "lemma-11", "--seed", seed, statuses=_REFUTED, checkout=checkout),
            command("report", "--seed", seed, "--out", out, checkout=checkout),
            command("recheck", out, checkout=checkout),
        ]


def rows(seed: int, earlier: Path | None = None) -> Iterator[Row]:
    yield Row("command line", "--help", min(command("--help")[0] for _ in range(5)), most_seconds=0.2)
    yield from (sample_checks(k, seed) for k in (4, 10, 16))
    ours = _where_people_wait(seed)
    theirs = _where_people_wait(seed, earlier) if earlier else []
    for row, (seconds, megabytes), before in zip_longest(_WAITS, ours, theirs):
        beside = {"peer": "0b4e205", "peer_seconds": before[0]} if before else {"least_ratio": None}
        yield replace(row, seconds=seconds, megabytes=megabytes, **beside)
    seconds, megabytes = ours[0]
    longer, peak = command("check", "--seed", seed, "--samples", 10_000, statuses=_REFUTED)
    yield Row(
        "check",
        "10 times the samples",
        longer,
        most_seconds=10 * seconds,
        megabytes=peak,
        most_megabytes=1.2 * megabytes,
    )
    (one, _), (two, _) = (command(*_LONG_RUN, "--seed", seed, "--jobs", jobs) for jobs in (1, 2))
    yield Row("check", "--jobs 2 on 1.2 million samples", two, "--jobs 1", one, least_ratio=1.7)
    expected = _statuses()
    same = sum(_statuses("--seed", seed + n) == expected for n in range(1, 11))
    yield Row("check", "ten other seeds", note=f"{same} give the same statuses", holds=same == 10)
