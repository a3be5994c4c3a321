"""Replay stored certificates. Each obligation is rebuilt from the claim; a certificate brings only answers to it."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from verify import files, limits
from verify.checker import counterexamples
from verify.checker.steps import Step, check_step
from verify.claims.claim import Claim
from verify.claims.obligations import earned, obligations, step_of
from verify.errors import InputError, Rejected, Undecided

FORMAT = 1
WITH_CERTIFICATE = ("proved", "certified", "refuted")
_COMMON_KEYS = {"format", "id", "status"}


@contextmanager
def _replayed(answers: Any) -> Iterator[Callable[..., Any]]:
    """An oracle that gives the stored answers in turn. All of them must be asked for."""
    if not isinstance(answers, list):
        raise Rejected("the answers are not a list")
    left = answers[::-1]

    def oracle(*_: object) -> Any:
        if not left:
            raise Rejected("the certificate ends too early")
        return left.pop()

    yield oracle
    if left:
        raise Rejected("the certificate has answers left over")


def _check_refutation(claim: Claim, data: Any) -> str:
    if data.keys() != _COMMON_KEYS | {"counterexample", "part", "zeros"}:
        raise Rejected("it lacks a key of a refutation, or has an unknown one")
    statement = step_of(claim.parts[limits.within("part", data["part"], 0, len(claim.parts) - 1)]).statement
    values = counterexamples.from_json(data["counterexample"])
    with _replayed(data["zeros"]) as oracle:
        counterexamples.check_counterexample(statement, values, oracle)
    meant = counterexamples.from_json(counterexamples.to_json(statement, values, claim.model))
    if any(meant.get(name) != value for name, value in values.items()):
        raise Rejected("the counterexample has values that do not belong to the claim")
    return "refuted"


def _check_proof(claim: Claim, data: Any, passed: dict[Step, Any]) -> str:
    if data.keys() != _COMMON_KEYS | {"max_k", "proofs"}:
        raise Rejected("it lacks a key of a proof, or has an unknown one")
    if not isinstance(data["proofs"], list):
        raise Rejected("its proofs are not a list")
    max_k = None if data["max_k"] is None else limits.within("max_k", data["max_k"], 2, limits.MAX_CERTIFIED_K)
    steps = obligations(claim, max_k, most=len(data["proofs"]))
    if len(data["proofs"]) != len(steps):
        raise Rejected(f"the claim has {len(steps)} steps to prove, and the certificate does not")
    for step, answers in zip(steps, data["proofs"], strict=True):
        if step not in passed or passed[step] != json.dumps(answers):
            try:
                with _replayed(answers) as oracle:
                    check_step(step, passed, oracle)
            except Rejected as error:
                raise Rejected(f"{step.title}: {error}") from None
            passed[step] = json.dumps(answers)
    return earned(claim, max_k)


def check_certificate(claim: Claim, data: Any, passed: dict[Step, Any] | None = None) -> str:
    """The status that the certificate establishes for this claim. `passed` remembers steps that claims share."""
    if not isinstance(data, dict) or type(data.get("format")) is not int or data["format"] != FORMAT:
        raise Rejected(f"it is not a certificate of format {FORMAT}")
    if data.get("id") != claim.id:
        raise Rejected(f"it is the certificate of {str(data.get('id'))[:80]!r}")
    try:
        if data.get("status") == "refuted":
            status = _check_refutation(claim, data)
        else:
            status = _check_proof(claim, data, {} if passed is None else passed)
    except (InputError, Undecided) as error:
        raise Rejected(str(error)) from None
    if status != data["status"]:
        raise Rejected(f"it shows the status {status}, not the one that it states")
    return status


def _read(path: Path) -> Any:
    try:
        return json.loads(files.read_text(path))
    except (ValueError, RecursionError) as error:
        raise Rejected(f"{path.name} is not valid JSON: {str(error)[:100]}") from None


def stated_statuses(folder: Path) -> dict[str, str]:
    """The statuses in a report's results.json."""
    if not (folder / "results.json").is_file():
        raise InputError(f"{folder} holds no results.json; give the folder that `report` wrote")
    try:
        return {str(entry["id"]): str(entry["status"]) for entry in _read(folder / "results.json")["claims"]}
    except (KeyError, TypeError):
        raise Rejected("results.json does not list claims with their statuses") from None


def recheck(folder: Path, catalogue: Mapping[str, Claim]) -> Iterator[tuple[str, str, str]]:
    """For each claim that has or needs a certificate: its ID, its stated status, and the complaint, if any."""
    try:
        stated = stated_statuses(folder)
    except Rejected as error:
        yield "results.json", "", str(error)
        return
    stored = {path.stem: path for path in sorted((folder / "certificates").glob("*.json"))}
    passed: dict[Step, Any] = {}
    for name, status in stated.items():
        if status in WITH_CERTIFICATE or name in stored:
            try:
                if name not in catalogue:
                    raise Rejected("no such claim is defined; pass the file that defines it with --file")
                if name not in stored:
                    raise Rejected("its certificate is missing")
                if (shown := check_certificate(catalogue[name], _read(stored[name]), passed)) != status:
                    raise Rejected(f"results.json says {status[:20]}, but the certificate shows {shown}")
                yield name, status, ""
            except (Rejected, OSError) as error:
                yield name, status, str(error)
