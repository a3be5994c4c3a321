"""Gather the evidence on one claim: samples, counterexamples and proofs, each passed by the checker."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from sympy import Indexed

from verify import limits
from verify.checker import counterexamples
from verify.checker.automatic import Automatic
from verify.checker.counterexamples import Values
from verify.checker.instances import indices
from verify.checker.statements import Every, Relation
from verify.checker.steps import Step, check_step
from verify.claims.claim import Claim, Disproof, EachK, Erratum, Part, Sampled, Support
from verify.claims.obligations import obligations, step_of, with_premises
from verify.claims.trials import Tally, sample
from verify.errors import Inconsistent, InputError, Rejected, Undecided
from verify.factor_model.symbols import k
from verify.numeric.arithmetic import ARB, MPMATH, RIGOROUS
from verify.phases.search.zeros import isolate
from verify.provers import automatic
from verify.provers.shrinking import shrink
from verify.tactics.signs.search import certify

BLOCK = 20_000  # samples in one task; fixed, so that the results do not depend on the number of jobs
_SEARCH_DRAWS = 3_000
_SECONDS = 10.0  # for the automatic prover on one statement, and a fifth of it for the search before


@dataclass(frozen=True)
class Options:
    """How hard to look. The same options give the same verdicts."""

    seed: int = 0
    samples: int = 1_000
    max_k: int = 16
    arithmetic: str = "arb"

    def __post_init__(self) -> None:
        limits.within("the seed", self.seed, -limits.MAX_SEED, limits.MAX_SEED)
        limits.within("samples", self.samples, 1, limits.MAX_SAMPLES)
        limits.within("max-k", self.max_k, 2, limits.MAX_CERTIFIED_K)
        if self.arithmetic not in RIGOROUS:
            raise InputError(f"the arithmetic is {' or '.join(RIGOROUS)}, not {self.arithmetic!r}")


@dataclass(frozen=True)
class Proof:
    """The outcome of checking some steps: the oracle's answers to each, or the reason for the first failure."""

    answers: tuple[list[Any], ...] = ()
    rules: frozenset[str] = frozenset()
    failure: str = ""
    sizes: tuple[int, ...] = ()  # the values of k, if the steps were taken one k at a time


@dataclass(frozen=True)
class Refutation:
    """A counterexample as JSON, with the certificates of the zeros of F that judging it takes."""

    counterexample: dict[str, Any]
    zeros: list[Any]
    is_stored: bool


@dataclass
class Evidence:
    """All that was found about one part, step or erratum. `passed` says whether it came out as the claim lists it."""

    passed: bool = True
    proof: Proof | None = None
    tally: Tally | None = None
    refutation: Refutation | None = None


@dataclass
class Findings:
    """The evidence on a claim, in the order of its parts, steps and errata, and the proof of the whole."""

    parts: list[Evidence]
    steps: list[Evidence]
    errata: list[Evidence] = field(default_factory=list)
    proof: Proof | None = None
    refusal: str = ""  # why the claim could not be examined at all

    @classmethod
    def refused(cls, claim: Claim, reason: str) -> "Findings":
        parts, steps, errata = ([Evidence(False) for _ in items] for items in (claim.parts, claim.steps, claim.errata))
        return cls(parts, steps, errata, refusal=reason)


class _Established:
    def __contains__(self, step: object) -> bool:
        return not _prove_one(step).failure


@cache
def _prove_one(step: Step) -> Proof:
    answers: list[Any] = []
    ask = automatic.oracle(_SECONDS) if isinstance(step.rule, Automatic) else certify

    def recorded(question: Any) -> Any:
        answers.append(ask(question))
        return answers[-1]

    try:
        rules = check_step(step, _Established(), recorded)
    except (Rejected, Undecided) as error:
        return Proof(failure=f"{step.title}: {error}")
    return Proof((answers,), frozenset(rules))


def prove(steps: Iterable[Step], sizes: Iterable[int] = ()) -> Proof:
    """Find certificates for the steps and all that they cite, and have the checker pass them."""
    proofs = []
    for step in with_premises(steps):
        proofs.append(_prove_one(step))
        if proofs[-1].failure:
            return proofs[-1]
    return Proof(tuple(p.answers[0] for p in proofs), frozenset().union(*(p.rules for p in proofs)), "", tuple(sizes))


def _refutation(claim: Claim, step: Step, values: Values, is_stored: bool = False) -> Refutation:
    """The counterexample as it will be stored, judged in that form by both arithmetics."""
    data, zeros = counterexamples.to_json(step.statement, values, claim.model), []

    def recorded(*question: Any) -> Any:
        zeros.append(isolate(*question))
        return zeros[-1]

    counterexamples.check_counterexample(step.statement, counterexamples.from_json(data), recorded, ARB)
    try:
        counterexamples.check_counterexample(step.statement, values, isolate, MPMATH)
    except Rejected as error:
        raise Inconsistent(f"mpmath does not confirm the counterexample to {claim.id}: {error}") from None
    return Refutation(data, zeros, is_stored)


def _search(claim: Claim, item: Step | Disproof, options: Options, found: Values | None = None) -> Refutation | None:
    step = step_of(item)
    with suppress(Rejected):
        if isinstance(item, Disproof) and item.witness is not None:
            return _refutation(claim, step, counterexamples.from_json(item.witness), is_stored=True)
        seed = f"{options.seed} {claim.id} {step.title} search"
        found = found or sample(step, _SEARCH_DRAWS, seed, ARB, first_failure=True).failure
        if found is None and isinstance(step.rule, Automatic):
            found = automatic.counterexample(step.statement, _SECONDS / 5, options.seed)
        return None if found is None else _refutation(claim, step, shrink(step.statement, found))
    return None


def _defies_sampling(hypothesis: Relation | Every) -> bool:
    """Random points miss an equation, and an implication between entries can be written out only where it is empty."""
    if isinstance(hypothesis, Relation):
        return hypothesis.op == "=="
    return any(condition.gap.has(Indexed) for condition in hypothesis.given)


def _sampled(part: Part) -> Step | None:
    """What to sample. A part with a written proof is left out if its hypotheses defy sampling."""
    if isinstance(part, Disproof):
        return None
    is_written = part.rule and not isinstance(part.rule, Automatic)
    return None if is_written and any(map(_defies_sampling, part.statement.given)) else part


def take_samples(claim: Claim, options: Options, block: int) -> Findings:
    """One block of the samples of each part, and of each step that asks for them."""
    count = min(BLOCK, options.samples - block * BLOCK)

    def taken(label: str, subject: Step | EachK | None) -> Evidence:
        with suppress(Rejected):  # a hypothesis that cannot be written out
            seed = f"{options.seed} {claim.id} {label} {block}"
            return Evidence(tally=sample(subject, count, seed, RIGOROUS[options.arithmetic]) if subject else None)
        return Evidence()

    return Findings(
        [taken(f"part {n}", _sampled(part)) for n, part in enumerate(claim.parts)],
        [taken(f"step {n}", item.subject if isinstance(item, Sampled) else None) for n, item in enumerate(claim.steps)],
    )


def _support(claim: Claim, item: Support, options: Options) -> Evidence:
    if isinstance(item, Disproof):
        refutation = _search(claim, item, options)
        return Evidence(refutation is not None, refutation=refutation)
    if isinstance(item, EachK):
        sizes = item.sizes(options.max_k)
        proof = prove((step for size in sizes for step in item.at(size)), sizes)
    else:
        proof = prove([item] if isinstance(item, Step) else [])
    return Evidence(not proof.failure, proof)


def _erratum(claim: Claim, erratum: Erratum, options: Options) -> Evidence:
    if not erratum.check:
        return Evidence()
    printed, corrected = erratum.forms()
    refutation, proof = _search(claim, printed, options), prove([corrected])
    return Evidence(refutation is not None and not proof.failure, proof, refutation=refutation)


def _prove_claim(claim: Claim, options: Options) -> Proof:
    """For every k if that can be done, and else for each k up to the limit."""
    proof = prove(obligations(claim, None))
    if proof.failure and any(indices(step_of(part).statement) == [k] for part in claim.parts):
        with suppress(Rejected):
            each_k = prove(obligations(claim, options.max_k), range(2, options.max_k + 1))
            return proof if each_k.failure else each_k
    return proof


def examine(claim: Claim, options: Options) -> Findings:
    """The first block of samples, and everything that is not a sample."""
    findings = take_samples(claim, options, 0)
    parts = list(zip(claim.parts, findings.parts, strict=True))
    for part, evidence in parts:
        found = evidence.tally and evidence.tally.failure
        if found or isinstance(part, Disproof):
            evidence.refutation = _search(claim, part, options, found or None)
    if parts and not any(evidence.refutation for evidence in findings.parts):
        findings.proof = _prove_claim(claim, options)
    if findings.proof and (findings.proof.failure or findings.proof.sizes):
        for part, evidence in parts:
            thorough = isinstance(step_of(part).rule, Automatic) or options.samples < _SEARCH_DRAWS // 3
            evidence.refutation = _search(claim, part, options) if thorough else None
    for n, item in enumerate(claim.steps):
        if not isinstance(item, Sampled):
            findings.steps[n] = _support(claim, item, options)
    findings.errata = [_erratum(claim, erratum, options) for erratum in claim.errata]
    return findings


def add_block(claim: Claim, options: Options, findings: Findings, block: Findings) -> None:
    """Add a later block of samples. Its first counterexample counts if there is none yet."""
    findings.refusal = findings.refusal or block.refusal
    for old, new in zip((*findings.parts, *findings.steps), (*block.parts, *block.steps), strict=True):
        if old.tally and new.tally:
            old.tally.add(new.tally)
    for part, evidence in zip(claim.parts, findings.parts, strict=True):
        if evidence.tally and evidence.tally.failure and not evidence.refutation:
            evidence.refutation = _search(claim, part, options, evidence.tally.failure)
