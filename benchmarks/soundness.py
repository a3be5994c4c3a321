"""False claims and damaged certificates, which must never pass."""

import json
import random
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from benchmarks.harness import Row
from benchmarks.mutants import corrupted, false_mutants, mutants_of
from verify import Claim, Relation, audit
from verify.auditing import catalogue
from verify.checker.steps import Step
from verify.claims.certificates import check_certificate
from verify.claims.evidence import prove
from verify.claims.obligations import step_of
from verify.errors import Rejected

_CERTIFICATES = Path(__file__).parents[1] / "reports" / "certificates"


def judge_mutants(mutants: Iterable[Step]) -> Counter[str]:
    """Their statuses. A counterexample would spare the audit the proof, so the proof is also tried by itself."""
    outcome = Counter[str]()
    for mutant in mutants:
        status = audit(Claim("mutant", mutant), samples=100, max_k=5)["mutant"].status
        outcome[status if prove([mutant]).failure else "proof accepted"] += 1
    return outcome


def _opposite(claim: Claim, certificate: dict[str, object], draw: random.Random) -> Claim:
    """A claim with the same ID and shape, for which the certificate's status would be wrong."""
    steps = list(map(step_of, claim.parts))
    if certificate["status"] == "refuted":
        sides = [(step.statement.conclusion.lhs, step.statement.given) for step in steps]
        return Claim(claim.id, [Step("", Relation(side, "<", side + 1), given=given) for side, given in sides])
    mutants = ((n, m) for n in draw.sample(range(len(steps)), len(steps)) for m in mutants_of(steps[n], draw))
    first = steps[0].statement  # if the hypotheses defy sampling, the conclusion's negation is still false
    place, mutant = next(mutants, (0, Step("", first.conclusion.negated(), given=first.given, by=steps[0].rule)))
    return Claim(claim.id, [*steps[:place], mutant, *steps[place + 1 :]], missing=claim.missing)


def judge_corruptions(count: int, seed: int) -> Counter[str]:
    """Each damaged certificate is replayed for its own claim, and for a claim of which it says something false."""
    draw, outcome = random.Random(seed), Counter[str]()
    certificates = [json.loads(path.read_text("utf-8")) for path in sorted(_CERTIFICATES.glob("*.json"))]
    pairs = [(c, claim := catalogue()[c["id"]], _opposite(claim, c, draw)) for c in certificates]
    passed: dict[Step, object] = {}

    def accepted(claim: Claim, certificate: object) -> bool:
        try:
            check_certificate(claim, certificate, passed)
        except Rejected:
            return False
        return True

    for _ in range(count):
        certificate, true, false = draw.choice(pairs)
        damaged = corrupted(certificate, draw)
        outcome[
            "false claim passed" if accepted(false, damaged) else "valid" if accepted(true, damaged) else "rejected"
        ] += 1
    return outcome


def _listed(outcome: Counter[str]) -> str:
    return ", ".join(f"{count} {name}" for name, count in outcome.most_common())


def rows(seed: int) -> Iterator[Row]:
    found = judge_mutants(false_mutants(seed))
    wrong = found["proved"] + found["certified"] + found["proof accepted"]
    yield Row(
        "soundness", f"{found.total()} false mutants", note=_listed(found), holds=found.total() >= 200 and not wrong
    )
    found = judge_corruptions(1_000, seed)
    yield Row("soundness", "1,000 corrupted certificates", note=_listed(found), holds=not found["false claim passed"])
