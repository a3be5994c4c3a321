"""How many problems `prove` and its peers decide, and whether any verdict is wrong.

Each file NAME.jsonl of the folder is a set. A line has `goal`, `given`, `truth` and perhaps `integers`, in the syntax
of `prove`. Every third line is reported apart, as the part that is kept unseen while the prover is developed.
"""

import json
import os
import signal
import statistics
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import TypeVar

from flint import fmpq

from benchmarks.harness import Row
from benchmarks.provers import COQ_START, TOOLS, Answer, Problem, is_false, start
from verify.errors import InputError, Rejected
from verify.kernel.expansion import comparison
from verify.kernel.terms import ONE, replaced
from verify.language.text import text
from verify.provers.counterexamples import sample
from verify.tactics.boxes import ball_of, rounded

Value = TypeVar("Value")

_DEFINED_FOR_GRANTED = ("olympiad", "books")  # their sources do not state that denominators are not 0
_LEAST_SHARES = {"textbook": 0.92, "metitarski": 0.92, "polya": 0.92, "bounded": 1, "smtlib": 0.9, "books": 0.7}
_MOST_MEDIAN = 0.05
_GRACE = 1  # seconds past its limit, after which a process is killed
_POINTS = 30  # at which a true problem is sampled, to make a false neighbour


def read_problems(path: Path) -> list[Problem]:
    lines = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]
    defined = path.stem in _DEFINED_FOR_GRANTED
    return [Problem(line["goal"], line["given"], line["truth"], line.get("integers", ()), defined) for line in lines]


def _apart(call: Callable[[], Value], seconds: float) -> Value | None:
    """The result of a call in a copy of this process, or None if the copy is overdue or fails."""
    context = get_context("fork")
    receiver, sender = context.Pipe(duplex=False)

    def run() -> None:
        os.setpgid(0, 0)  # so that what it starts is killed with it
        with suppress(InputError):
            sender.send(call())

    process = context.Process(target=run)
    process.start()
    sender.close()
    try:
        return receiver.recv() if receiver.poll(seconds) else None
    except EOFError:
        return None
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.join()


def _false_neighbour(problem: Problem, seed: int) -> Problem | None:
    """The claim, tightened just past its least margin at some points that satisfy the hypotheses; or its negation."""
    proposition = problem.proposition
    anywhere = replace(proposition, conclusion=ONE < 0)  # it fails at every point that satisfies the hypotheses
    points = [sample(anywhere, 1, f"{seed} {n}").failure for n in range(_POINTS)]
    margins = []
    for point in (point for point in points if point is not None):
        with suppress(Rejected):
            larger, smaller, kind = comparison(proposition.conclusion)
            if kind in (">", ">="):
                margins.append(rounded(ball_of(replaced(larger - smaller, point)), True, 4))
    if margins:
        goal = f"{text(larger)} >= {text(smaller)} + {max(min(margins), fmpq(1, 10**9))}"
        return replace(problem, goal=goal, truth=False)
    is_inhabited = any(point is not None for point in points)
    return replace(problem, goal=f"Not({problem.goal})", truth=False) if is_inhabited else None


def _neighbours(problems: list[Problem], seed: int) -> list[Problem]:
    found = (_apart(partial(_false_neighbour, problem, seed), 30) for problem in problems if problem.truth)
    return [neighbour for neighbour in found if neighbour]


def _answers(tool: str, problems: list[Problem], seconds: float) -> list[Answer]:
    """An answer that comes after the limit counts as undecided."""
    start(tool)
    patience = seconds + (COQ_START if tool == "coqinterval" else _GRACE)
    answers = (_apart(partial(TOOLS[tool], problem, seconds), patience) for problem in problems)
    return [answer if answer and answer[1] <= seconds else ("undecided", seconds) for answer in answers]


def _relabelled(problems: list[Problem], answers: list[Answer], seconds: float) -> list[Problem]:
    """A problem that is labelled true counts as false if our counterexample to it is independently confirmed."""
    found = []
    for problem, (status, _) in zip(problems, answers, strict=True):
        is_disputed = problem.truth and status == "refuted"
        is_mislabelled = is_disputed and _apart(partial(is_false, problem, seconds), seconds + _GRACE)
        found.append(replace(problem, truth=False) if is_mislabelled else problem)
    return found


def _in_new_process(function: Callable[..., Value], *arguments: object) -> Value:
    """So that no tool sees what another has imported or remembered."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


class _Score:
    def __init__(self, problems: Sequence[Problem], answers: Sequence[Answer]) -> None:
        verdicts = [(p, status, seconds) for p, (status, seconds) in zip(problems, answers, strict=True)]
        self.times = [t for p, status, t in verdicts if status == ("proved" if p.truth else "refuted")]
        self.wrong = [p.goal for p, status, _ in verdicts if status == ("refuted" if p.truth else "proved")]
        self.decided, self.left = len(self.times), len(problems) - len(self.times)
        self.median = statistics.median(self.times) if self.times else None
        self.total = sum(seconds for _, seconds in answers)

    def __str__(self) -> str:
        wrong = f"{len(self.wrong)} wrong" + (f" (such as {self.wrong[0][:60]})" if self.wrong else "")
        return f"{self.decided} of {self.decided + self.left} decided, {wrong}, {self.total:.3g} s in all"


def _meets_target(name: str, scores: dict[str, _Score]) -> bool:
    own, peers = scores["ours"], {tool: score for tool, score in scores.items() if tool != "ours"}
    return (
        own.decided >= _LEAST_SHARES.get(name, 0) * (own.decided + own.left)
        and (name != "olympiad" or "triples" not in peers or own.decided >= peers["triples"].decided)
        and (name != "bounded" or "coqinterval" not in peers or own.total <= peers["coqinterval"].total / 2)
        and (name != "all" or all(own.left <= score.left / 3 for score in peers.values()))
    )


def _rows(name: str, problems: list[Problem], answers: dict[str, list[Answer]], unseen: list[int]) -> Iterator[Row]:
    """The time of a row is the median over the decided problems."""
    scores = {tool: _Score(problems, own) for tool, own in answers.items()}
    for tool, score in scores.items():
        holds = tool != "ours" or (not score.wrong and _meets_target(name, scores))
        most = _MOST_MEDIAN if (name, tool) == ("all", "ours") else None
        yield Row("problems", f"{name}, {tool}", score.median, most_seconds=most, note=str(score), holds=holds)
        part = _Score([problems[n] for n in unseen], [answers[tool][n] for n in unseen])
        yield Row("problems", f"{name}, unseen third, {tool}", part.median, note=str(part))


def rows(seed: int, folder: Path, peers: Sequence[str], seconds: float) -> Iterator[Row]:
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
    everything, unseen = [], []
    all_answers = {tool: [] for tool in ("ours", *peers)}
    for path in sorted(folder.glob("*.jsonl")):
        labelled = read_problems(path)
        tools = [tool for tool in all_answers if tool != "coqinterval" or path.stem == "bounded"]
        answers = {tool: _in_new_process(_answers, tool, labelled, seconds) for tool in tools}
        problems = _in_new_process(_relabelled, labelled, answers["ours"], seconds)
        if corrected := [new.goal[:60] for old, new in zip(labelled, problems, strict=True) if old != new]:
            note = f"{len(corrected)} labelled true are false, and count as false (such as {corrected[0]})"
            yield Row("problems", f"{path.stem}, wrong labels", None, note=note)
        thirds = list(range(2, len(problems), 3))
        yield from _rows(path.stem, problems, answers, thirds)
        neighbours = _in_new_process(_neighbours, problems, seed)
        score = _Score(neighbours, _in_new_process(_answers, "ours", neighbours, seconds))
        yield Row("problems", f"{path.stem}, false neighbours", score.median, note=str(score), holds=not score.wrong)
        unseen += [len(everything) + n for n in thirds]
        everything += problems
        for tool, own in all_answers.items():
            own += answers.get(tool, [("undecided", 0.0)] * len(problems))
    yield from _rows("all", everything, all_answers, unseen)
