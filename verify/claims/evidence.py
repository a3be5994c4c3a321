"""Gather the evidence on one claim: samples, and the kernel's proofs and refutations."""

from collections.abc import Iterable
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field
from typing import Any

from verify import limits
from verify.budget import OutOfTime, budget
from verify.claims.claim import Claim, Disproof, EachSize, Erratum, Part, Sampled, Support
from verify.claims.obligations import judgement_of, obligations, step_of
from verify.errors import InputError, Rejected, Undecided
from verify.kernel.certificates import Judgement
from verify.kernel.terms import Term, subterms
from verify.numeric.arithmetic import ARB, RIGOROUS
from verify.provers import counterexamples
from verify.provers.counterexamples import Point, Search, Tally, sample
from verify.provers.rule import SECONDS, Automatic
from verify.tactics.provenance import rests_on
from verify.tactics.steps import Step

BLOCK = 20_000  # samples in one task; fixed, so that the results do not depend on the number of jobs
_LARGEST_SAMPLED = 16  # size; `max_k` bounds only the proofs
_SEARCH_DRAWS = 3_000
_FIRST_ROUNDS, _ALL_ROUNDS = 2, 9  # of the search for a counterexample: before a proof is tried, and after it fails


@dataclass(frozen=True)
class Options:
    """How hard to look. The same options give the same verdicts, unless the automatic prover runs out of time."""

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
    """The kernel's judgement on some steps and what it rests on, or the reason for the first failure.

    Steps that are built for each size are only counted: their judgement is not kept.
    """

    judgement: Judgement | None = None
    rules: frozenset[str] = frozenset()
    failure: str = ""
    sizes: tuple[int, ...] = ()  # if the steps were taken one size at a time
    count: int = 0


@dataclass(frozen=True)
class Refutation:
    """A counterexample as JSON, with the kernel's judgement that the statement fails there."""

    counterexample: dict[str, Any]
    judgement: Judgement
    is_stored: bool


@dataclass
class Evidence:
    """All that was found about one of a claim's assertions (its parts), further checks (its steps) or errata.

    `passed` is false for a step or an erratum whose proof failed, or whose expected counterexample was not found.
    """

    passed: bool = True
    proof: Proof | None = None
    tally: Tally | None = None
    refutation: Refutation | None = None

    @property
    def judgement(self) -> Judgement | None:
        return self.refutation.judgement if self.refutation else self.proof.judgement if self.proof else None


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


def prove(steps: Iterable[Step], sizes: Iterable[int] = ()) -> Proof:
    """Have the kernel prove the steps and all that they cite."""
    steps = list(steps)
    for step in steps:
        try:
            step.theorem()
        except (Rejected, Undecided) as error:
            return Proof(failure=str(error))
        except OutOfTime:
            return Proof(failure=f"{step.title}: no proof within {SECONDS:g} s")
    judgement = judgement_of(steps)
    return Proof(judgement, frozenset(rests_on(judgement.theorem)), "", tuple(sizes), len(steps))


def as_stored(claim: Claim, step: Step, point: Point) -> dict[str, Any]:
    """The counterexample as JSON, after the values of the claim's own model."""
    return {**(claim.model.values if claim.model else {}), **counterexamples.to_json(step.proposition, point)}


def refutation(claim: Claim, step: Step, point: Point, is_stored: bool = False) -> Refutation:
    """The kernel's judgement on the counterexample as it will be stored, with mpmath's second opinion."""
    data = as_stored(claim, step, point)
    point = counterexamples.from_json(step.proposition, data)
    judgement = counterexamples.refute(step.proposition, point)
    counterexamples.confirm(step.proposition, point)
    return Refutation(data, judgement, is_stored)


def _in_rounds(step: Step, rounds: int, options: Options) -> Point | None:
    with suppress(OutOfTime), budget(SECONDS / 5):
        search = Search(step.proposition, options.seed)
        return next((point for effort in range(rounds) if (point := search.round(effort)) is not None), None)
    return None


def _shrunk(claim: Claim, step: Step, point: Point | None) -> Refutation | None:
    with suppress(Rejected):
        return None if point is None else refutation(claim, step, counterexamples.shrink(step.proposition, point))
    return None


def _search(claim: Claim, item: Step | Disproof, options: Options) -> Refutation | None:
    step = step_of(item)
    with suppress(Rejected):
        if isinstance(item, Disproof) and item.witness is not None:
            return refutation(claim, step, counterexamples.from_json(step.proposition, item.witness), is_stored=True)
        seed = f"{options.seed} {claim.id} {step.title} search"
        found = sample(step.proposition, _SEARCH_DRAWS, seed, ARB, first_failure=True).failure
        return _shrunk(claim, step, _in_rounds(step, _ALL_ROUNDS, options) if found is None else found)
    return None


def _defies_sampling(hypothesis: Term) -> bool:
    """Random points miss an equation, and seldom meet a condition on all pairs of entries or on all real numbers."""
    quantifiers = [node for node in subterms(hypothesis) if node.op in ("forall", "exists")]
    return hypothesis.op == "==" or len(quantifiers) > 1 or any(node.data == "real" for node in quantifiers)


def _sampled(part: Part) -> Step | None:
    """What to sample. A part with a written proof is left out if its hypotheses defy sampling."""
    if isinstance(part, Disproof):
        return None
    is_written = part.rule and not isinstance(part.rule, Automatic)
    return None if is_written and any(map(_defies_sampling, part.proposition.given)) else part


def _samples(subject: Step | EachSize | None, options: Options, block: int) -> Evidence:
    if subject is None:
        return Evidence()
    if isinstance(subject, Step):
        cases: Any = subject.proposition
    else:
        cases = [(size, step.proposition) for size in subject.sizes(_LARGEST_SAMPLED) for step in subject.at(size)]
    count = min(BLOCK, options.samples - block * BLOCK)
    with suppress(Rejected):  # a hypothesis that cannot be written out
        seed = f"{options.seed} {block}"  # the same for all statements, so that they share their random models
        return Evidence(tally=sample(cases, count, seed, RIGOROUS[options.arithmetic]))
    return Evidence()


def sample_parts(claim: Claim, options: Options, block: int) -> list[Evidence]:
    """One block of the samples of each part."""
    return [_samples(_sampled(part), options, block) for part in claim.parts]


def _prove_each_size(item: EachSize, sizes: list[int]) -> Proof:
    """Copies of the steps are proved, so that their theorems do not stay in memory with the claim."""
    rules, count = frozenset[str](), 0
    for size in sizes:
        proof = prove(map(copy, item.at(size)))
        if proof.failure:
            return proof
        rules, count = rules | proof.rules, count + proof.count
    return Proof(None, rules, "", tuple(sizes), count)


def examine_step(claim: Claim, item: Support, options: Options, block: int = 0) -> Evidence:
    """The evidence on one of the claim's further steps. For one that is sampled, that is one block of samples."""
    if isinstance(item, Sampled):
        return _samples(item.subject, options, block)
    if isinstance(item, Disproof):
        found = _search(claim, item, options)
        return Evidence(found is not None, refutation=found)
    proof = _prove_each_size(item, item.sizes(options.max_k)) if isinstance(item, EachSize) else prove([item])
    return Evidence(not proof.failure, proof)


def _erratum(claim: Claim, erratum: Erratum, options: Options) -> Evidence:
    if not erratum.check:
        return Evidence()
    printed, corrected = erratum.forms()
    found, proof = _search(claim, printed, options), prove([corrected])
    return Evidence(found is not None and not proof.failure, proof, refutation=found)


def _prove_claim(claim: Claim, options: Options) -> Proof:
    """For every size if that can be done, and else for each size up to the limit."""
    proof = prove(obligations(claim, None))
    if proof.failure and (bounded := obligations(claim, options.max_k)) != obligations(claim, None):
        each = prove(bounded, range(2, options.max_k + 1))
        return proof if each.failure else each
    return proof


def examine(claim: Claim, options: Options) -> Findings:
    """All but what may run in another task: later blocks of samples, and the steps that are `Sampled` or `EachSize`."""
    findings = Findings(sample_parts(claim, options, 0), [])
    parts = list(zip(claim.parts, findings.parts, strict=True))
    for part, evidence in parts:
        if isinstance(part, Disproof):
            evidence.refutation = _search(claim, part, options)
        elif evidence.tally and evidence.tally.failure is not None:
            evidence.refutation = _shrunk(claim, part, evidence.tally.failure)
        elif isinstance(part.rule, Automatic):
            with suppress(Rejected):
                evidence.refutation = _shrunk(claim, part, _in_rounds(part, _FIRST_ROUNDS, options))
    if parts and not any(evidence.refutation for evidence in findings.parts):
        findings.proof = _prove_claim(claim, options)
    if findings.proof and (findings.proof.failure or findings.proof.sizes):
        for part, evidence in parts:
            evidence.refutation = _search(claim, part, options)
    for item in claim.steps:
        is_apart = isinstance(item, Sampled | EachSize)
        findings.steps.append(Evidence() if is_apart else examine_step(claim, item, options))
    findings.errata = [_erratum(claim, erratum, options) for erratum in claim.errata]
    return findings


def add_samples(claim: Claim, part: Part | None, found: Evidence, block: Evidence) -> None:
    """Add a later block of samples. For a part of the claim, its first counterexample counts if there is none yet."""
    if found.tally and block.tally:
        found.tally.add(block.tally)
        if part and not found.refutation:
            found.refutation = _shrunk(claim, step_of(part), block.tally.failure)
