"""Judge claims, on several cores."""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from verify.claims.catalogue import Catalogue
from verify.claims.claim import Claim, EachSize, Sampled
from verify.claims.evidence import BLOCK, Findings, Options, add_samples, examine, examine_step, sample_parts
from verify.claims.obligations import fingerprint
from verify.claims.verdicts import Verdict, conclude
from verify.errors import InputError
from verify.parallel import Workers, collecting_seldom

RESULTS_FORMAT = 1
_CLAIMS_PER_JOB = 4  # starting a worker costs as much as a few claims do

Source = tuple[Path | None, str]
catalogue_of = cache(Catalogue)
"""In a worker: the claims of a source, loaded once."""


class Task(NamedTuple):
    """A block of work on a claim's parts, or on one of its steps. Block 0 also holds all that is not a sample."""

    name: str
    step: int | None
    block: int


def _tasks(claims: list[Claim], options: Options) -> list[Task]:
    """Workers take from the back. Proofs come first, since one from a worker must be replayed here."""
    blocks = range(math.ceil(options.samples / BLOCK))
    steps = [(claim.id, n, item) for claim in claims for n, item in enumerate(claim.steps)]
    return [
        *(Task(claim.id, None, block) for block in blocks for claim in claims),
        *(Task(name, n, block) for block in blocks for name, n, item in steps if isinstance(item, Sampled)),
        *(Task(name, n, 0) for name, n, item in steps if isinstance(item, EachSize)),
    ]


def _run(claim: Claim, options: Options, task: Task) -> Findings:
    if claim.refusal:
        return Findings.refused(claim, claim.refusal)
    try:
        if task.step is not None:
            return Findings([], [examine_step(claim, claim.steps[task.step], options, task.block)])
        return Findings(sample_parts(claim, options, task.block), []) if task.block else examine(claim, options)
    except InputError as error:
        return Findings.refused(claim, str(error))
    except SystemExit as error:  # its status would read as a refutation
        return Findings.refused(claim, f"the claim's own code called exit({error.code!r})")


def _load(source: Source, names: list[str]) -> None:
    catalogue_of(*source).with_uses(names)


def _in_worker(source: Source, options: Options, task: Task) -> tuple[Task, object, Findings | None]:
    catalogue = catalogue_of(*source)
    claim = catalogue.get(task.name)
    if claim is None or (task.step is not None and task.step >= len(claim.steps)):
        return task, None, None
    return task, fingerprint(claim) if task.name in catalogue.own else None, _run(claim, options, task)


def _outcomes(
    catalogue: Catalogue, options: Options, tasks: list[Task], workers: Workers
) -> Iterator[tuple[Task, Findings]]:
    """A worker runs the user's file again, and may get other claims from it. Those are then judged here."""

    def here(task: Task) -> tuple[Task, object, Findings | None]:
        return task, None, _run(catalogue[task.name], options, task)

    for task, seen, findings in workers.share(here, partial(_in_worker, catalogue.source, options), tasks):
        if findings is None or (seen is not None and seen != fingerprint(catalogue[task.name])):
            findings = _run(catalogue[task.name], options, task)
        yield task, findings


def _gathered(claim: Claim, pieces: list[tuple[Task, Findings]]) -> Findings:
    """All findings on a claim, from those of its tasks in their order."""
    if refused := next((piece for _, piece in pieces if piece.refusal), None):
        return refused
    (_, findings), *others = pieces
    for task, piece in others:
        if task.step is None:
            for part, found, block in zip(claim.parts, findings.parts, piece.parts, strict=True):
                add_samples(claim, part, found, block)
        elif task.block:
            add_samples(claim, None, findings.steps[task.step], piece.steps[0])
        else:
            findings.steps[task.step] = piece.steps[0]
    return findings


@collecting_seldom()
def judge(
    catalogue: Catalogue,
    wanted: Iterable[str] = (),
    *,
    with_uses: bool = False,
    workers: Workers | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
    **options: Any,
) -> dict[str, Verdict]:
    """The verdicts, by ID, on the claims named; by default on the user's own, or else on all. See `verify.audit`."""
    settings = Options(**options)
    names = [catalogue.resolve(name) for name in wanted] or list(catalogue.own or catalogue)
    if workers is None or not catalogue.can_be_reloaded:
        workers = Workers()
    prepare = partial(_load, catalogue.source, names)
    of_paper = sum(name not in catalogue.own for name in names)
    workers.start(math.ceil(of_paper / _CLAIMS_PER_JOB), prepare)  # they import the paper's modules while we do
    needed = catalogue.with_uses(names)
    tasks = _tasks([catalogue[name] for name in needed], settings)
    workers.start((len(needed) // _CLAIMS_PER_JOB if settings.samples < BLOCK else len(tasks)) - 1, prepare)
    found = {}
    for task, findings in _outcomes(catalogue, settings, tasks, workers):
        found[task] = findings
        progress(len(found), len(tasks))
    verdicts: dict[str, Verdict] = {}
    for name in needed:
        findings = _gathered(catalogue[name], [(task, found[task]) for task in tasks if task.name == name])
        verdicts[name] = conclude(catalogue[name], findings, {n: verdicts[n] for n in catalogue.uses(name)})
    return {name: verdicts[name] for name in catalogue if name in (needed if with_uses else names)}


def results(verdicts: Iterable[Verdict]) -> dict[str, Any]:
    """The JSON of `check --json` and of a report's results.json."""
    return {"format": RESULTS_FORMAT, "claims": [verdict.to_json() for verdict in verdicts]}
