"""The formula that a claim's verdict is about, the kernel's theorem of it, and the status which that earns."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cache

from verify.claims.claim import Claim, Disproof, Part, Sampled
from verify.derivations import Shown
from verify.errors import InputError, Rejected
from verify.kernel import rules
from verify.kernel.axioms import all_of
from verify.kernel.certificates import Judgement
from verify.kernel.rules import Theorem
from verify.kernel.terms import Term
from verify.language.statements import Instance, Statement
from verify.provers.rule import Automatic
from verify.tactics.context import Context
from verify.tactics.finite import each_value, written_out
from verify.tactics.steps import Step


class Status(StrEnum):
    REFUTED = "refuted"
    PROVED = "proved"
    CERTIFIED = "certified"
    TESTED = "tested"
    ASSUMED = "assumed"
    OPEN = "open"
    UNDECIDED = "undecided"

    __repr__ = str.__repr__


def step_of(part: Part) -> Step:
    return part.step if isinstance(part, Disproof) else part


def with_premises(steps: Iterable[Step]) -> list[Step]:
    """The steps and all that they cite, each once, in an order in which they can be proved."""
    return list(dict.fromkeys(premise for step in steps for premise in step.with_premises()))


@dataclass(frozen=True)
class _OneSizeAtATime:
    size: Term

    def cited(self) -> Iterator[Instance]:
        return iter(())

    def prove(self, goal: Term, context: Context) -> Theorem:
        return each_value(self.size, goal, context, lambda case, known: Automatic().prove(case, written_out(known)))


@cache
def _up_to(step: Step, most: int) -> Step:
    if (size := step.proposition.size) is None:
        return step
    return Step(step.title, Statement.of(step.proposition.assuming(size <= most)), by=_OneSizeAtATime(size))


def obligations(claim: Claim, max_k: int | None) -> list[Step]:
    """The parts of the claim: whole if `max_k` is None, and else for each size that is at most that."""
    if not claim.parts:
        raise Rejected("the claim has no formal statement to prove")
    return [step_of(part) if max_k is None else _up_to(step_of(part), max_k) for part in claim.parts]


def formula_of(steps: list[Step]) -> Term:
    """The conjunction of the steps' statements."""
    formulas = [step.proposition.formula for step in steps]
    return formulas[0] if len(formulas) == 1 else all_of(*formulas)


def judgement_of(steps: list[Step]) -> Judgement:
    """Prove that conjunction. It raises Rejected, or OutOfTime."""
    theorems = [step.theorem() for step in steps]
    return Judgement(formula_of(steps), theorems[0] if len(theorems) == 1 else rules.conjoin(theorems))


def earned(claim: Claim, max_k: int | None, judgement: Judgement | Shown) -> Status:
    """The status that a judgement gives the claim. Raise Rejected if it is about anything else."""
    if judgement.witness is not None or judgement.statement is not formula_of(obligations(claim, max_k)):
        raise Rejected("the theorem is not the claim's statement")
    if claim.cites:
        return Status.ASSUMED
    return Status.PROVED if max_k is None and not claim.missing else Status.CERTIFIED


def require_refuted(claim: Claim, part: int, judgement: Judgement | Shown) -> None:
    if judgement.witness is None or judgement.statement is not step_of(claim.parts[part]).proposition.formula:
        raise Rejected("the theorem does not refute the claim's statement")


def fingerprint(claim: Claim) -> list[object]:
    """What two processes compare, to see that they mean the same claim."""
    items = [item.subject if isinstance(item, Sampled) else item for item in (*claim.parts, *claim.steps)]
    found: list[object] = [claim.title, claim.refusal, len(claim.parts), len(claim.errata)]
    for item in items:
        try:
            found.append(step_of(item).proposition.formula if isinstance(item, Part) else item.title)
        except InputError as error:
            found.append(str(error))
    return found
