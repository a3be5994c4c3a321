"""What must be proved for a claim to hold, rebuilt from the claim itself, and the status that a proof earns."""

from collections.abc import Iterable, Iterator

from verify.checker.instances import indices
from verify.checker.steps import Step
from verify.claims.claim import Claim, Disproof, EachK, Part
from verify.errors import Rejected
from verify.factor_model.symbols import k


def step_of(part: Part) -> Step:
    return part.step if isinstance(part, Disproof) else part


def with_premises(steps: Iterable[Step]) -> list[Step]:
    """The steps and all that they cite, each once, in an order in which they can be checked."""
    return list(dict.fromkeys(premise for step in steps for premise in step.with_premises()))


def _goals(claim: Claim, max_k: int | None) -> Iterator[Step]:
    for step in map(step_of, claim.parts):
        if max_k is None or indices(step.statement) != [k]:  # any other index has infinitely many values
            yield step
        else:
            family = EachK.of(step)
            yield from (member for size in range(2, max_k + 1) for member in family.at(size))


def obligations(claim: Claim, max_k: int | None, most: int | None = None) -> list[Step]:
    """The steps that prove the claim: for every k if `max_k` is None, and else for each k up to it.

    Writing out a large k takes time, so the claim is rejected as soon as it has more than `most` steps.
    """
    steps: dict[Step, None] = {}
    for goal in _goals(claim, max_k):
        steps |= dict.fromkeys(goal.with_premises())
        if most is not None and len(steps) > most:
            raise Rejected(f"the claim has more than {most} steps to prove")
    if not steps:
        raise Rejected("the claim has no formal statement to prove")
    return list(steps)


def earned(claim: Claim, max_k: int | None) -> str:
    """The status of a claim whose obligations have all passed the checker."""
    return "assumed" if claim.cites else "proved" if max_k is None and not claim.missing else "certified"
