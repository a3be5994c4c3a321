"""From the evidence on a claim, and the verdicts on what it uses, to its status."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from verify.claims.claim import Claim, Sampled
from verify.claims.evidence import Findings, Proof
from verify.claims.obligations import Status, earned, require_refuted, step_of
from verify.derivations import write
from verify.errors import Inconsistent
from verify.kernel import certificates
from verify.kernel.certificates import Judgement
from verify.language.text import text
from verify.provers.counterexamples import describe
from verify.tactics.context import Context
from verify.tactics.linear import falsehood
from verify.tactics.provenance import rests_on

STATUSES = {
    Status.REFUTED: "the kernel has shown that it fails at a counterexample",
    Status.PROVED: "holds on its whole domain; the kernel has derived it from its axioms",
    Status.CERTIFIED: "rigorous on the part of its domain that is stated",
    Status.TESTED: "rigorous at finitely many points only",
    Status.ASSUMED: "rests on a cited theorem or an argument that no machine checked; finite instances are tested",
    Status.OPEN: "its proof uses a refuted statement, and there is neither a counterexample nor a repair",
    Status.UNDECIDED: "a budget ran out or a step failed; the reason is given",
}
_LONGEST_CONDITION = 30  # characters of a hypothesis that a domain quotes


@dataclass(frozen=True, repr=False)
class Verdict:
    """What the audit concludes about a claim, with all the evidence.

    A claim that is proved, certified or refuted has the kernel's `judgement`.
    """

    claim: Claim
    findings: Findings
    status: Status
    domain: str
    uses: tuple[str, ...] = ()
    broken_by: tuple[str, ...] = ()
    assumes: tuple[str, ...] = ()
    reason: str = ""
    judgement: Judgement | None = None
    counterexample: dict[str, Any] | None = None
    part: int | None = None  # that the counterexample refutes
    max_k: int | None = None  # if the proof goes one size at a time

    @cached_property
    def certificate(self) -> dict[str, Any] | None:
        if self.judgement is None:
            return None
        is_refuted = self.status == Status.REFUTED
        own = {"counterexample": self.counterexample, "part": self.part} if is_refuted else {"max_k": self.max_k}
        head = {"format": certificates.FORMAT, "id": self.claim.id, "status": str(self.status)}
        return head | own | write(self.judgement)

    @property
    def grounds(self) -> str:
        """The counterexample, the domain or the reason, whichever says most, in one line."""
        if self.counterexample is not None:
            return f"fails at {describe(self.counterexample)}" if self.counterexample else "fails, and has no variables"
        if self.status == Status.ASSUMED:
            return self.claim.cites[0] if self.claim.cites else f"rests on {', '.join(self.uses)}"
        return self.reason if self.status in (Status.OPEN, Status.UNDECIDED) else self.domain

    def to_json(self) -> dict[str, Any]:
        """The claim's entry in `check --json`."""
        errata = zip(self.claim.errata, self.findings.errata, strict=True)
        return {
            "id": self.claim.id,
            "title": self.claim.title,
            "status": str(self.status),
            "domain": self.domain,
            "reason": self.reason,
            "uses": list(self.uses),
            "broken_by": list(self.broken_by),
            "assumes": list(self.assumes),
            "errata": [
                {
                    "where": e.where,
                    "printed": e.printed,
                    "corrected": e.corrected,
                    "shown": bool(e.check and found.passed),
                }
                for e, found in errata
            ],
            "counterexample": self.counterexample,
        }

    def __repr__(self) -> str:
        return f"{self.claim.id}: {self.status} ({self.domain})"


def _stated_domain(claim: Claim) -> str:
    if claim.domain or not claim.parts:
        return claim.domain or "the statement as worded"
    propositions = [step_of(part).proposition for part in claim.parts]
    of_model = {x for p in propositions for formula in p.standing for x in formula.variables}
    words = [phrase for p in propositions for phrase in p.theory.scope(of_model)]
    own = sorted({x.data[0] for p in propositions for x in p.variables if x.is_integer and x not in of_model})
    words += [f"every integer {name}" for name in own]
    given = list(dict.fromkeys(text(formula) for p in propositions for formula in p.given))
    if len(propositions) == 1 and all(len(condition) <= _LONGEST_CONDITION for condition in given):
        words += given
    elif given:
        words.append("under the stated hypotheses")
    return "; ".join(dict.fromkeys(words)) or "all real values"


def _trouble(claim: Claim, findings: Findings) -> str:
    """Why the evidence falls short of what the claim lists, if it does."""
    items = list(zip((*claim.parts, *claim.steps), (*findings.parts, *findings.steps), strict=True))
    for item, found in items:
        if not found.passed:
            return found.proof.failure if found.proof else f"{item.title}: no counterexample was found"
        if found.tally and found.tally.failed:
            return f"{item.title}: it fails at a sample"
        if found.tally and found.tally.undefined:
            return f"{item.title}: it is undefined at a point that meets its hypotheses"
        if found.tally and (found.tally.undecided or not found.tally.decided):
            return f"{item.title}: {found.tally.reason or 'no sample meets its hypotheses'}"
    untested = [
        item.title for item, found in items if not found.tally and (item in claim.parts or isinstance(item, Sampled))
    ]
    return f"{untested[0]}: it is neither proved nor open to sampling" if untested else ""


def _refuted(verdict: Verdict) -> Verdict | None:
    for part, found in enumerate(verdict.findings.parts):
        if refutation := found.refutation:
            require_refuted(verdict.claim, part, refutation.judgement)
            if (proof := verdict.findings.proof) and proof.judgement and not proof.sizes:
                raise Inconsistent(f"{verdict.claim.id} has both a proof and a counterexample")
            assumes = (*verdict.claim.cites, *rests_on(refutation.judgement.theorem))
            verdict = replace(verdict, status=Status.REFUTED, assumes=assumes, reason="")
            return replace(verdict, judgement=refutation.judgement, counterexample=refutation.counterexample, part=part)
    return None


def _proved(verdict: Verdict, proof: Proof, judgement: Judgement) -> Verdict:
    claim, max_k, domain = verdict.claim, max(proof.sizes, default=None), verdict.domain
    if max_k is not None:
        sizes = {size.data[0] for part in claim.parts if (size := step_of(part).proposition.size) is not None}
        domain += f"; but only {', '.join(sorted(sizes))} ≤ {max_k}"
    if any(falsehood(Context().assuming(*step_of(part).proposition.hypotheses)) for part in claim.parts):
        domain += "; the hypotheses contradict each other, so it says nothing"
    verdict = replace(verdict, status=earned(claim, max_k, judgement), domain=domain, reason=claim.missing)
    return replace(verdict, broken_by=(), assumes=tuple(sorted(proof.rules)), judgement=judgement, max_k=max_k)


def _tested(verdict: Verdict) -> Verdict:
    tallies = [found.tally for found in verdict.findings.parts if found.tally]
    tried = dict.fromkeys(f"{low} ≤ {n} ≤ {high}" for t in tallies for n, (low, high) in sorted(t.ranges.items()))
    points = f"{sum(tally.decided for tally in tallies):,} random points" + (
        f" with {', '.join(tried)}" if tried else ""
    )
    return replace(verdict, status=Status.TESTED, domain=f"{points}, out of {verdict.domain}")


def _resting_on(verdict: Verdict, status: Status, *more: str) -> Verdict:
    findings = verdict.findings
    proofs = [findings.proof, *(found.proof for found in findings.steps)]
    rules = sorted({rule for proof in proofs if proof for rule in proof.rules})
    return replace(verdict, status=status, assumes=tuple(dict.fromkeys([*verdict.assumes, *more, *rules])))


def conclude(claim: Claim, findings: Findings, uses: Mapping[str, Verdict]) -> Verdict:
    """The verdict, given those on the claims that this one uses."""
    if findings.refusal:
        return Verdict(claim, findings, Status.UNDECIDED, claim.domain, tuple(uses), reason=findings.refusal)
    broken = [name for used in uses.values() for name in used.broken_by]
    broken += [name for name, used in uses.items() if used.status == Status.REFUTED]
    broken_by, proof = tuple(dict.fromkeys(broken)), findings.proof
    reason, domain = proof.failure if proof else "", _stated_domain(claim)
    verdict = Verdict(claim, findings, Status.UNDECIDED, domain, tuple(uses), broken_by, claim.cites, reason)
    if refuted := _refuted(verdict):
        return refuted
    if proof and proof.judgement and not claim.cites:
        return _proved(verdict, proof, proof.judgement)
    if broken_by:
        reason = f"its argument uses {', '.join(broken_by)}, which the audit refutes"
        return _resting_on(replace(verdict, reason=reason), Status.OPEN)
    if trouble := _trouble(claim, findings):
        return replace(verdict, reason=trouble)
    weak = [name for name, used in uses.items() if used.status in (Status.UNDECIDED, Status.OPEN)]
    if weak and not claim.parts:
        return replace(verdict, reason=f"it rests on {weak[0]}, which is {uses[weak[0]].status}")
    if claim.parts and not claim.cites:
        return _tested(verdict)
    more = [premise for used in uses.values() for premise in used.assumes]
    more += [f"{name}, which is only {u.status}" for name, u in uses.items() if u.status in ("tested", "certified")]
    if not claim.cites:
        more.append(f"that the statement follows from {', '.join(uses)}")
    return _resting_on(verdict, Status.ASSUMED, *more)
