"""Hold the stored certificates of a report against its claims and its results."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from verify import files, limits
from verify.budget import OutOfTime
from verify.claims.catalogue import Catalogue
from verify.claims.claim import Claim
from verify.claims.evidence import as_stored, prove, refutation
from verify.claims.obligations import Status, earned, obligations, require_refuted, step_of
from verify.derivations import Shown, replay
from verify.errors import InputError, Rejected, Undecided
from verify.kernel import certificates
from verify.kernel.expansion import expanded
from verify.kernel.terms import Term, replaced
from verify.parallel import Workers, job_count
from verify.provers.counterexamples import Point, from_json
from verify.tactics.context import Context
from verify.tactics.normal import normal_form

WITH_CERTIFICATE = (Status.PROVED, Status.CERTIFIED, Status.REFUTED)
_FEWEST_PER_JOB = 8  # starting a worker costs as much as so many certificates do
_KEYS = {  # by format, and by whether it is a refutation
    (1, False): {"max_k", "proofs"},
    (1, True): {"counterexample", "part", "zeros"},
    (2, False): {"max_k", "statement", "witness", "terms", "steps"},
    (2, True): {"counterexample", "part", "statement", "witness", "terms", "steps"},
}


def _is_at(witness: Mapping[Term, Term], point: Point) -> bool:
    """Whether the kernel's witness gives each variable and entry the value that the point does."""
    differences = (replaced(unknown, witness) - value for unknown, value in point.items())
    return not any(expanded(normal_form(difference, Context())) for difference in differences)


def _check_refutation(claim: Claim, data: dict[str, Any], shown: Shown | None) -> Status:
    """Format 1 holds only the counterexample, so the kernel's theorem is made from that."""
    part = limits.within("part", data["part"], 0, len(claim.parts) - 1)
    step = step_of(claim.parts[part])
    point = from_json(step.proposition, data["counterexample"])
    judgement = refutation(claim, step, point).judgement if data["format"] == 1 else shown or certificates.check(data)
    require_refuted(claim, part, judgement)
    meant, stated = as_stored(claim, step, point), data["counterexample"]
    if not stated.keys() <= meant.keys() or any(
        stated.get(n) != meant[n] for n in (claim.model.values if claim.model else ())
    ):
        raise Rejected("the counterexample has values that do not belong to the claim")
    if not _is_at(judgement.witness or {}, point):
        raise Rejected("the theorem is about another point than the counterexample")
    return Status.REFUTED


def _check_proof(claim: Claim, data: dict[str, Any], shown: Shown | None) -> Status:
    """Format 1 holds answers to the questions of an earlier checker, so the proof is derived again from the claim."""
    max_k = None if data["max_k"] is None else limits.within("max_k", data["max_k"], 2, limits.MAX_CERTIFIED_K)
    if data["format"] == certificates.FORMAT:
        return earned(claim, max_k, shown or certificates.check(data))
    proof = prove(obligations(claim, max_k))
    if proof.judgement is None:
        raise Rejected(proof.failure)
    status = earned(claim, max_k, proof.judgement)
    return Status.CERTIFIED if (status, data["status"]) == (Status.PROVED, Status.CERTIFIED) else status


def check_certificate(claim: Claim, data: Any, shown: Shown | None = None) -> Status:
    """The status that the certificate establishes for this claim. Anything else raises Rejected.

    `shown` is what `replay` gave for this very certificate, if it has been replayed already.
    """
    if not isinstance(data, dict) or type(data.get("format")) is not int or data["format"] not in (1, 2):
        raise Rejected("it is not a certificate of format 1 or 2")
    if data.get("id") != claim.id:
        raise Rejected(f"it is the certificate of {str(data.get('id'))[:80]!r}")
    is_refutation = data.get("status") == Status.REFUTED
    if data.keys() != {"format", "id", "status", *_KEYS[data["format"], is_refutation]}:
        raise Rejected(f"it lacks a key of a {'refutation' if is_refutation else 'proof'}, or has an unknown one")
    try:
        status = (_check_refutation if is_refutation else _check_proof)(claim, data, shown)
    except (InputError, Undecided, OutOfTime) as error:
        raise Rejected(str(error) or "the time ran out") from None
    if status != data["status"]:
        raise Rejected(f"it shows the status {status}, not the one that it states")
    return status


def _read(path: Path) -> tuple[str, Any]:
    """The text of a JSON file, and its data."""
    try:
        text = files.read_text(path)
        return text, json.loads(text)
    except (ValueError, RecursionError) as error:
        raise Rejected(f"{path.name} is not valid JSON: {str(error)[:100]}") from None


def stated_results(folder: Path) -> dict[str, tuple[str, Any]]:
    """The status and the counterexample of each claim in a report's results.json."""
    if not (folder / "results.json").is_file():
        raise InputError(f"{folder} holds no results.json; give the folder that `report` wrote")
    try:
        entries = _read(folder / "results.json")[1]["claims"]
        return {str(entry["id"]): (str(entry["status"]), entry["counterexample"]) for entry in entries}
    except (KeyError, TypeError):
        raise Rejected("results.json does not list claims with their statuses and counterexamples") from None


def _require_as_stated(claim: Claim, data: Any, shown: Shown | None, status: str, counterexample: Any) -> None:
    if (earns := check_certificate(claim, data, shown)) != status:
        raise Rejected(f"results.json says {status[:20]}, but the certificate shows {earns}")
    if counterexample != data.get("counterexample"):
        raise Rejected("results.json has another counterexample than the certificate")


def recheck(folder: Path, catalogue: Catalogue, jobs: int | None = 1) -> Iterator[tuple[str, str, str]]:
    """For each claim that has or needs a certificate: its ID, its stated status, and the complaint, if any.

    Workers only replay certificates. This process loads the claims meanwhile, and holds each against its own.
    """
    try:
        stated = stated_results(folder)
    except Rejected as error:
        yield "results.json", "", str(error)
        return
    paths = {path.stem: path for path in (folder / "certificates").glob("*.json")}
    names = [name for name, (status, _) in stated.items() if status in WITH_CERTIFICATE or name in paths]
    texts, stored, complaints = {}, {}, {}
    with Workers(job_count(jobs) - 1) as workers:
        workers.start(len(names) // _FEWEST_PER_JOB)
        for name in names:
            try:
                if name not in catalogue:
                    raise Rejected("no such claim is defined; pass the file that defines it with --file")
                if name not in paths:
                    raise Rejected("its certificate is missing")
                texts[name], stored[name] = _read(paths[name])
            except (Rejected, OSError) as error:
                complaints[name] = str(error)
        replays = workers.share(replay, replay, sorted(texts.items(), key=lambda pair: len(pair[1])))
        claims = {name: catalogue[name] for name in stored}
        for name, shown in replays:
            try:
                _require_as_stated(claims[name], stored[name], shown, *stated[name])
            except Rejected as error:
                complaints[name] = str(error)
    for name in names:
        yield name, stated[name][0], complaints.get(name, "")
