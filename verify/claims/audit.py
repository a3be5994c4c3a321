"""Judge claims, on several cores."""

import math
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Any

from verify import parallel
from verify.claims.catalogue import Catalogue
from verify.claims.certificates import FORMAT
from verify.claims.claim import Claim
from verify.claims.evidence import BLOCK, Findings, Options, add_block, examine, take_samples
from verify.claims.verdicts import Verdict, conclude
from verify.errors import InputError

Task = tuple[Path | None, str, Options, int]
_FEWEST_TASKS_PER_JOB = 4  # starting a worker costs as much as a few claims do

_catalogue_of = cache(Catalogue)


def _run(catalogue: Catalogue, task: Task) -> tuple[str, int, Findings]:
    _, name, options, block = task
    try:
        return (
            name,
            block,
            take_samples(catalogue[name], options, block) if block else examine(catalogue[name], options),
        )
    except InputError as error:
        raise InputError(f"{catalogue.place(name)}{name}: {error}") from None


def _in_worker(task: Task) -> tuple[str, int, Findings]:
    return _run(_catalogue_of(task[0]), task)


def audit(
    *wanted: str | Claim,
    file: Path | str | None = None,
    with_uses: bool = False,
    jobs: int | None = 1,
    progress: Callable[[int, int], None] = lambda done, total: None,
    **options: Any,
) -> dict[str, Verdict]:
    """The verdicts, by ID, on the claims named or given; by default on all in `file`, or else all of the paper.

    `options` are seed, samples, max_k and arithmetic. With `with_uses`, the claims that they use are returned too.
    `jobs=None` takes all cores; a script that does so needs the usual `if __name__ == "__main__":` guard.

    >>> audit("lemma-11", samples=100)["lemma-11"].counterexample
    {'d': 2, 'k': 5, 'h': ['0', '1', '1', '1', '1', '0'], 'beta': 'log(2)', 't': 'log(2)'}
    """
    settings, path = Options(**options), None if file is None else Path(file)
    given = [claim for claim in wanted if isinstance(claim, Claim)]
    catalogue = Catalogue(path, given)
    names = [x.id if isinstance(x, Claim) else catalogue.resolve(str(x)) for x in wanted] or list(
        catalogue.own or catalogue
    )
    needed = catalogue.with_uses(names)
    tasks = [(path, name, settings, block) for block in range(math.ceil(settings.samples / BLOCK)) for name in needed]
    weight = len(tasks) // _FEWEST_TASKS_PER_JOB if settings.samples < BLOCK else len(tasks)
    workers = min(parallel.job_count(jobs), 1 if given else max(weight, 1))
    outcomes = parallel.unordered(_in_worker, tasks, workers) if workers > 1 else (_run(catalogue, t) for t in tasks)
    found = {}
    for name, block, findings in outcomes:
        found[name, block] = findings
        progress(len(found), len(tasks))
    for _, name, _, block in tasks:
        if block:
            add_block(catalogue[name], settings, found[name, 0], found[name, block])
    verdicts: dict[str, Verdict] = {}
    for name in needed:
        verdicts[name] = conclude(catalogue[name], found[name, 0], {n: verdicts[n] for n in catalogue.uses(name)})
    return {name: verdicts[name] for name in catalogue if name in (needed if with_uses else names)}


def results(verdicts: Iterable[Verdict]) -> dict[str, Any]:
    """The JSON of `check --json` and of a report's results.json."""
    return {"format": FORMAT, "claims": [verdict.to_json() for verdict in verdicts]}
