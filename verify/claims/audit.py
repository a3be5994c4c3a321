"""Judge claims, on several cores."""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from verify import parallel
from verify.claims.catalogue import Catalogue
from verify.claims.evidence import BLOCK, Findings, Options, add_block, examine, take_samples
from verify.claims.obligations import fingerprint
from verify.claims.verdicts import Verdict, conclude
from verify.errors import InputError

RESULTS_FORMAT = 1
_FEWEST_TASKS_PER_JOB = 4  # starting a worker costs as much as a few claims do

_catalogue_of = cache(Catalogue)


class Task(NamedTuple):
    """The first block of a claim's samples with all its other evidence, or a later block."""

    source: tuple[Path | None, str]
    name: str
    options: Options
    block: int


def _run(catalogue: Catalogue, task: Task) -> Findings:
    claim = catalogue[task.name]
    if claim.refusal:
        return Findings.refused(claim, claim.refusal)
    try:
        return take_samples(claim, task.options, task.block) if task.block else examine(claim, task.options)
    except InputError as error:
        return Findings.refused(claim, str(error))


def _in_worker(task: Task) -> tuple[Task, object, Findings | None]:
    catalogue = _catalogue_of(*task.source)
    if task.name not in catalogue:
        return task, None, None
    return task, fingerprint(catalogue[task.name]), _run(catalogue, task)


def _outcomes(catalogue: Catalogue, tasks: list[Task], jobs: int) -> Iterator[tuple[Task, Findings]]:
    """A worker runs the user's file again, and may get other claims from it. Those are then judged here."""

    def here(task: Task) -> tuple[Task, object, Findings | None]:
        return task, None, _run(catalogue, task)

    for task, seen, findings in parallel.shared(here, _in_worker, tasks, jobs):
        if findings is None or (seen is not None and seen != fingerprint(catalogue[task.name])):
            findings = _run(catalogue, task)
        yield task, findings


@parallel.collecting_seldom()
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
    tasks = [
        Task(source, name, settings, block) for block in range(math.ceil(settings.samples / BLOCK)) for name in needed
    ]
    weight = len(tasks) // _FEWEST_TASKS_PER_JOB if settings.samples < BLOCK else len(tasks)
    processes = min(parallel.job_count(jobs), max(weight, 1) if catalogue.can_be_reloaded else 1)
    found = {}
    for task, findings in _outcomes(catalogue, tasks, processes):
        found[task.name, task.block] = findings
        progress(len(found), len(tasks))
    for _, name, _, block in tasks:
        if block:
            add_block(catalogue[name], found[name, 0], found[name, block])
    verdicts: dict[str, Verdict] = {}
    for name in needed:
        verdicts[name] = conclude(catalogue[name], found[name, 0], {n: verdicts[n] for n in catalogue.uses(name)})
    return {name: verdicts[name] for name in catalogue if name in (needed if with_uses else names)}


def results(verdicts: Iterable[Verdict]) -> dict[str, Any]:
    """The JSON of `check --json` and of a report's results.json."""
    return {"format": RESULTS_FORMAT, "claims": [verdict.to_json() for verdict in verdicts]}
