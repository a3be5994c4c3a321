"""From the evidence on a claim, and the verdicts on what it uses, to its status."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from verify.checker.statements import CONCAVE, Relation, Statement
from verify.claims.certificates import FORMAT
from verify.claims.claim import Claim, Sampled
from verify.claims.evidence import Findings
from verify.claims.obligations import earned, step_of
from verify.errors import Inconsistent
from verify.factor_model.symbols import Energy, OfZeros, beta, d, k

ZEROS = "rule: Descartes' rule of signs, the intermediate value theorem and ∂F/∂t ≥ −1 isolate the zeros of F"
STATUSES = {
    "refuted": "a counterexample passed the checker",
    "proved": "holds on its whole domain; the checker passed every step, using only its listed rules",
    "certified": "rigorous on the part of its domain that is stated",
    "tested": "rigorous at finitely many points only",
    "assumed": "rests on a cited theorem or an argument that no machine checked; finite instances are tested",
    "open": "its proof uses a refuted statement, and there is neither a counterexample nor a repair",
    "undecided": "a budget ran out or a step failed; the reason is given",
}


@dataclass(frozen=True, repr=False)
class Verdict:
    """What the audit concludes about a claim, with all the evidence."""

    claim: Claim
    status: str
    domain: str
    uses: tuple[str, ...]
    broken_by: tuple[str, ...]
    assumes: tuple[str, ...]
    reason: str
    certificate: dict[str, Any] | None
    findings: Findings

    @property
    def counterexample(self) -> dict[str, Any] | None:
        return self.certificate.get("counterexample") if self.certificate else None

    @property
    def grounds(self) -> str:
        """The counterexample, the domain or the reason, whichever says most, in one line."""
        if self.counterexample == {}:
            return "fails, and has no variables"
        if self.counterexample:
            shown = {name: f"({', '.join(v)})" if isinstance(v, list) else v for name, v in self.counterexample.items()}
            return "fails at " + ", ".join(f"{'β' if name == 'beta' else name} = {v}" for name, v in shown.items())
        if self.status == "assumed":
            return self.claim.cites[0] if self.claim.cites else f"rests on {', '.join(self.uses)}"
        return self.reason if self.status in ("open", "undecided") else self.domain

    def to_json(self) -> dict[str, Any]:
        """The claim's entry in `check --json`."""
        errata = zip(self.claim.errata, self.findings.errata, strict=True)
        return {
            "id": self.claim.id,
            "title": self.claim.title,
            "status": self.status,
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
    statements: list[Statement] = [step_of(part).statement for part in claim.parts]
    if claim.domain or not statements:
        return claim.domain or "the statement as worded"
    variables = {x for statement in statements for x in statement.variables}
    has_h = any(isinstance(x, Energy) for x in variables) or any(CONCAVE in s.standing for s in statements)
    sizes = sorted({x.size for x in variables if isinstance(x, Energy)})
    ranges = ["d"] * (d in variables) + ["k"] * (k in variables) + ["h"] * has_h + ["β"] * (beta in variables)
    listed = " and ".join(filter(None, [", ".join(ranges[:-1]), *ranges[-1:]]))
    words = [f"every {listed}"] * bool(ranges) + [f"k = {n}" for n in sizes if k not in variables]
    words += [f"every integer {name}" for name in sorted(x.name for x in variables - {d, k} if x.is_integer)]
    given = list(dict.fromkeys(part for statement in statements for part in statement.conditions))
    brief = len(statements) == 1 and all(isinstance(part, Relation) and len(str(part)) <= 30 for part in given)
    words += map(str, given) if brief else ["under the stated hypotheses"] * bool(given)
    return "; ".join(words) or "all real values"


def _trouble(claim: Claim, findings: Findings) -> str:
    """Why the evidence falls short of what the claim lists, if it does."""
    items = list(zip((*claim.parts, *claim.steps), (*findings.parts, *findings.steps), strict=True))
    for item, found in items:
        if not found.passed:
            return found.proof.failure if found.proof else f"{item.title}: no counterexample was found"
        if found.tally and (found.tally.failed or found.tally.undecided or not found.tally.decided):
            why = (
                "it fails at a sample" if found.tally.failed else found.tally.reason or "no sample meets its hypotheses"
            )
            return f"{item.title}: {why}"
    untested = [
        item.title for item, found in items if not found.tally and (item in claim.parts or isinstance(item, Sampled))
    ]
    return f"{untested[0]}: it is neither proved nor open to sampling" if untested else ""


def conclude(claim: Claim, findings: Findings, uses: Mapping[str, Verdict]) -> Verdict:
    """The verdict, given those on the claims that this one uses."""
    if findings.refusal:
        reason = f"its statement is refused: {findings.refusal}"
        return Verdict(claim, "undecided", claim.domain, tuple(uses), (), (), reason, None, findings)
    broken_by = [name for used in uses.values() for name in used.broken_by]
    broken_by += [name for name, used in uses.items() if used.status == "refuted"]
    refuted = next(((n, found.refutation) for n, found in enumerate(findings.parts) if found.refutation), None)
    proof, domain, assumes = findings.proof, _stated_domain(claim), list(claim.cites)
    certificate: dict[str, Any] | None = None
    reason = proof.failure if proof else ""
    if refuted and refuted[1]:
        if proof and not proof.failure and refuted[1].counterexample.get("k", 2) in (proof.sizes or range(1 << 30)):
            raise Inconsistent(f"{claim.id} has both a proof and a counterexample")
        status, reason = "refuted", ""
        certificate = {"counterexample": refuted[1].counterexample, "part": refuted[0], "zeros": refuted[1].zeros}
    elif proof and not proof.failure and not claim.cites:
        max_k = max(proof.sizes, default=None)
        status, reason, broken_by = earned(claim, max_k), claim.missing, []
        domain += f"; but only k ≤ {max_k}" if max_k else ""
        if any(found.tally and not found.tally.decided for found in findings.parts):
            domain += "; no sample meets the hypotheses, which may contradict each other"
        assumes, certificate = sorted(proof.rules), {"max_k": max_k, "proofs": list(proof.answers)}
    elif broken_by:
        status, reason = "open", f"its argument uses {', '.join(dict.fromkeys(broken_by))}, which the audit refutes"
    elif trouble := _trouble(claim, findings):
        status, reason = "undecided", trouble
    elif weak := [name for name, used in uses.items() if used.status in ("undecided", "open") and not claim.parts]:
        status, reason = "undecided", f"it rests on {weak[0]}, which is {uses[weak[0]].status}"
    elif claim.cites or not claim.parts:
        status = "assumed"
        assumes += [text for used in uses.values() for text in used.assumes]
        assumes += [
            f"{name}, which is only {u.status}" for name, u in uses.items() if u.status in ("tested", "certified")
        ]
        assumes += [] if claim.cites else [f"that the statement follows from {', '.join(uses)}"]
    else:
        points = sum(found.tally.decided for found in findings.parts if found.tally)
        status, domain = "tested", f"{points:,} random points, out of {domain}"
    if status in ("assumed", "open"):
        assumes += sorted({rule for found in findings.steps if found.proof for rule in found.proof.rules})
    if any(step_of(part).statement.conclusion.gap.has(OfZeros) for part in claim.parts) or (
        certificate and certificate.get("zeros")
    ):
        assumes.append(ZEROS)
    if certificate:
        certificate = {"format": FORMAT, "id": claim.id, "status": status} | certificate
    unique = (tuple(dict.fromkeys(texts)) for texts in (broken_by, assumes))
    return Verdict(claim, status, domain, tuple(uses), next(unique), next(unique), reason, certificate, findings)
