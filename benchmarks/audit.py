"""The audit, its certificates and its sample checks."""

import json
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from math import comb
from pathlib import Path

from flint import fmpq
from mpmath import iv

from benchmarks.harness import Row, command, timed
from verify import Model, t
from verify.checker.points import PointChecker
from verify.proofs import Statement
from verify.provers.sampling import Sampler

_REFUTED = (1,)
_LONG_RUN = ("check", "lemma-15", "lemma-16", "lemma-18", "--samples", 400_000)


def _plain_loop(points: list[list[fmpq]], k: int) -> list[bool | None]:
    """The sign of F″ = (d − 1)(Var₁ − Var₀) in mpmath.iv at 128 bits, as one would write it by hand."""
    iv.prec, signs = 128, []
    for point in points:
        beta, _, *half, field = (iv.mpf(int(x.p)) / int(x.q) for x in point)
        w, z = [iv.exp(-beta * x) for x in half], iv.exp(field)
        variances = []
        for ones in (0, 1):
            terms = [comb(k - 1, i) * w[min(i + ones, k - i - ones)] * z**i for i in range(k)]
            total, first, second = (sum(i**n * x for i, x in enumerate(terms)) for n in range(3))
            variances.append(second / total - (first / total) ** 2)
        signs.append(variances[1] - variances[0] <= 0)
    return signs


def _sample_checks(k: int, seed: int) -> Row:
    statement, draw = Statement(Model(k=k).F.diff(t, 2) <= 0, t >= 0), random.Random(seed)
    sampler, checker = Sampler(statement), PointChecker(statement)
    points = list(filter(None, (sampler(draw) for _ in range(5_000))))
    ours, peer = timed(lambda: list(map(checker.judge, points))), timed(lambda: _plain_loop(points, k), 2)
    return Row("sample checks", f"sign of F″ at k = {k}, 5,000 points", ours, "mpmath.iv", peer, least_ratio=10)


def _statuses(*options: object) -> list[str]:
    arguments = [sys.executable, "-m", "verify", "check", "--json", *map(str, options)]
    output = subprocess.run(arguments, stdout=subprocess.PIPE, check=False).stdout
    return [entry["status"] for entry in json.loads(output)["claims"]]


def rows(seed: int) -> Iterator[Row]:
    yield Row("command line", "--help", min(command("--help")[0] for _ in range(5)), most_seconds=0.2)
    yield from (_sample_checks(k, seed) for k in (4, 10, 16))
    seconds, megabytes = command("check", "--seed", seed, statuses=_REFUTED)
    yield Row("check", "the default audit", seconds, most_seconds=30, megabytes=megabytes, most_megabytes=1024 / 3)
    with tempfile.TemporaryDirectory() as folder:
        written, peak = command("report", "--seed", seed, "--out", Path(folder) / "reports")
        yield Row("report", "the default audit, with pages and figures", written, most_seconds=30, megabytes=peak)
        yield Row("recheck", "all certificates", command("recheck", Path(folder) / "reports")[0], most_seconds=5)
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
