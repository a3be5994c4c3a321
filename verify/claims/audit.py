"""Judge claims, on several cores."""

import math
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Any

from verify import parallel
from verify.claims.catalogue import Catalogue
from verify.claims.certificates import FORMAT
from verify.claims.evidence import BLOCK, Findings, Options, add_block, examine, take_samples
from verify.claims.verdicts import Verdict, conclude
from verify.errors import InputError

Task = tuple[tuple[Path | None, str], str, Options, int]
_FEWEST_TASKS_PER_JOB = 4  # starting a worker costs as much as a few claims do

_catalogue_of = cache(Catalogue)


def _run(catalogue: Catalogue, task: Task) -> tuple[str, int, Findings]:
    _, name, options, block = task
    claim = catalogue[name]
    if claim.refusal:
        return name, block, Findings.refused(claim, claim.refusal)
    try:
        return name, block, take_samples(claim, options, block) if block else examine(claim, options)
    except InputError as error:
        return name, block, Findings.refused(claim, str(error))


def _in_worker(task: Task) -> tuple[str, int, Findings]:
    return _run(_catalogue_of(*task[0]), task)


def judge(
    catalogue: Catalogue,
    wanted: Iterable[str] = (),
    *,
    with_uses: bool = False,
    jobs: int | None = 1,
    progress: Callable[[int, int], None] = lambda done, total: None,
    **options: Any,
) -> dict[str, Verdict]:
    """The verdicts, by ID, on the claims named; by default on the user's own, or else on all. See `verify.audit`."""
    settings, source = Options(**options), catalogue.source
    names = [catalogue.resolve(name) for name in wanted] or list(catalogue.own or catalogue)
    needed = catalogue.with_uses(names)
    tasks = [(source, name, settings, block) for block in range(math.ceil(settings.samples / BLOCK)) for name in needed]
    weight = len(tasks) // _FEWEST_TASKS_PER_JOB if settings.samples < BLOCK else len(tasks)
    workers = min(parallel.job_count(jobs), max(weight, 1) if catalogue.can_be_reloaded else 1)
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
