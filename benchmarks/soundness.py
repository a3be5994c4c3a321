"""Random derivations, false claims and damaged certificates. Nothing false must ever pass."""

import json
import random
import subprocess
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from benchmarks import reader
from benchmarks.damage import corrupted
from benchmarks.derivations import Outcome, attempts, instances
from benchmarks.harness import Row
from benchmarks.mutants import false_mutants, mutants_of, with_statement
from verify import Claim, audit
from verify.auditing import catalogue
from verify.claims.certificates import check_certificate
from verify.claims.evidence import prove
from verify.claims.obligations import step_of
from verify.errors import Rejected
from verify.kernel.axioms import AXIOMS, negation
from verify.kernel.terms import TRUE
from verify.tactics.steps import Step

_ROOT = Path(__file__).parents[1]
CERTIFICATES = sorted((_ROOT / "reports" / "certificates").glob("*.json"))


def judge_derivations(count: int, seed: int) -> Counter[str]:
    """The outcomes of random steps, until the kernel has made so many theorems."""
    outcome, steps = Counter[str](), attempts(seed)
    while outcome.total() - outcome[Outcome.REJECTED] < count:
        outcome[next(steps).outcome] += 1
    return outcome


def judge_axioms(count: int, seed: int) -> Counter[str]:
    return Counter(attempt.outcome for axiom in AXIOMS for attempt in islice(instances(axiom, seed), count))


def judge_mutants(mutants: Iterable[Step]) -> Counter[str]:
    """Their statuses. A counterexample would spare the audit the proof, so the proof is also tried by itself."""
    outcome = Counter[str]()
    for mutant in mutants:
        status = audit(Claim("mutant", mutant), samples=100, max_k=5)["mutant"].status
        outcome[status if prove([mutant]).failure else "proof accepted"] += 1
    return outcome


def _opposite(claim: Claim, status: str, draw: random.Random) -> Claim:
    """A claim with the same ID and shape, for which this status would be wrong."""
    steps = list(map(step_of, claim.parts))
    if status == "refuted":
        return Claim(claim.id, [with_statement(step, TRUE, step.proposition.given) for step in steps])
    mutants = ((n, m) for n in draw.sample(range(len(steps)), len(steps)) for m in mutants_of(steps[n], draw))
    first = steps[0].proposition  # if the hypotheses defy sampling, the conclusion's negation is still false
    place, mutant = next(mutants, (0, with_statement(steps[0], negation(first.conclusion), first.given)))
    return Claim(claim.id, [*steps[:place], mutant, *steps[place + 1 :]], missing=claim.missing)


def _is_accepted(claim: Claim, certificate: object) -> bool:
    try:
        check_certificate(claim, certificate)
    except Rejected:
        return False
    return True


def judge_corruptions(paths: Iterable[Path], count: int, seed: int) -> Counter[str]:
    """Each damaged certificate is replayed for its own claim, and for a claim of which it says something false."""
    draw, outcome, claims = random.Random(seed), Counter[str](), catalogue()
    certificates = [json.loads(path.read_bytes()) for path in paths]
    cases = [(c, claims[c["id"]], _opposite(claims[c["id"]], c["status"], draw)) for c in certificates]
    for certificate, true, false in draw.choices(cases, k=count):
        damaged = corrupted(certificate, draw)
        if _is_accepted(false, damaged):
            outcome["false claim passed"] += 1
        else:
            outcome["still valid" if _is_accepted(true, damaged) else "rejected"] += 1
    return outcome


def judge_reader(count: int, seed: int) -> Counter[str]:
    """It raises CalledProcessError if the reader crashes, or passes its cap on memory or time."""
    command = [sys.executable, "-m", "benchmarks.reader", str(count), str(seed)]
    return Counter(json.loads(subprocess.check_output(command, cwd=_ROOT)))


def _row(case: str, outcome: Counter[str], *wrong: str, least: int = 1) -> Row:
    note = ", ".join(f"{count:,} {name}" for name, count in outcome.most_common())
    return Row("soundness", case, note=note, holds=outcome.total() >= least and not any(outcome[w] for w in wrong))


def rows(seed: int) -> Iterator[Row]:
    yield _row("random steps, up to 100,000 theorems", judge_derivations(100_000, seed), Outcome.FALSE)
    yield _row(f"500 instances of each of {len(AXIOMS)} axioms", judge_axioms(500, seed), Outcome.FALSE)
    found = judge_mutants(false_mutants(seed))
    yield _row(f"{found.total()} false mutants", found, "proved", "certified", "proof accepted", least=200)
    yield _row("1,000 corrupted certificates", judge_corruptions(CERTIFICATES, 1_000, seed), "false claim passed")
    caps = f"{reader.MEGABYTES:,} MB and {reader.SECONDS} s each"
    yield _row(f"100,000 small corrupted certificates, within {caps}", judge_reader(100_000, seed), "false")
