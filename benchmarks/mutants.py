"""False variants of the paper's proved steps, and damaged certificates, to hold against the checker."""

import copy
import random
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import sympy

from verify import InputError, Relation
from verify.auditing import catalogue
from verify.checker.instances import all_indices, written_out
from verify.checker.statements import Statement, subterms
from verify.checker.steps import Step
from verify.claims.obligations import step_of, with_premises
from verify.errors import Rejected
from verify.numeric import exact
from verify.numeric.arithmetic import FLOATS
from verify.language.elementary import Elementary
from verify.numeric.programs import Program
from verify.provers.sampling import Sampler

_FLIPPED = {">=": "<=", "<=": ">=", ">": "<", "<": ">", "==": ">", "!=": "=="}
_JUNK = [None, True, -1, 0, 1, 2, 7, 10**9, 10**40, 0.5, "", "x", "1/0", "-1", "1e999999", "log(2)", [], [[]], {}]
_MARGIN = 1e-9


def _variants(step: Step, draw: random.Random) -> Iterator[tuple[Relation, list[Any]]]:
    old, given = step.statement.conclusion, list(step.statement.given)
    yield Relation(old.lhs, _FLIPPED[old.op], old.rhs + int(old.op == "==")), given
    nudge = sympy.Rational(1, 1000) * (-1 if old.op[0] == ">" else 1)
    yield Relation(old.lhs + nudge, old.op, old.rhs), given
    yield Relation(old.lhs * (1 + nudge), old.op, old.rhs), given
    indexed = [node for node in subterms(old.lhs) if isinstance(node, sympy.Indexed | Elementary)]
    for node in draw.sample(indexed, min(len(indexed), 2)):
        place = int(isinstance(node, sympy.Indexed))
        shifted = node.func(*(a + draw.choice((-1, 1)) if n == place else a for n, a in enumerate(node.args)))
        yield Relation(old.lhs.xreplace({node: shifted}), old.op, old.rhs), given
    for n in draw.sample(range(len(given)), min(len(given), 3)):
        yield old, given[:n] + given[n + 1 :]


def _clearly(relation: Relation, gap: float, holds: bool) -> bool:
    if relation.kind in ("==", "!="):
        return abs(gap) > _MARGIN if holds == (relation.kind == "!=") else gap == 0
    return gap > _MARGIN or (gap == 0 and relation.kind == ">=") if holds else gap < -_MARGIN


def _is_false(statement: Statement, draw: random.Random) -> bool:
    """Floats propose a point, and SymPy's own evaluation at 60 digits confirms it. The checker has no part in it."""
    cases = [written_out(statement, chosen) for size in (2, 3, 5) for chosen in all_indices(statement, size)]
    for case in draw.sample(cases, min(len(cases), 12)):
        relations: list[Any] = [*case.hypotheses, case.conclusion]
        wanted = [True] * len(case.hypotheses) + [False]
        gaps, sampler = Program([r.gap for r in relations], case.variables).bind(FLOATS, 53), Sampler(case)
        for point in filter(None, (sampler(draw) for _ in range(20))):
            if all(map(_clearly, relations, gaps(*map(float, point)), wanted)):
                values = dict(zip(case.variables, map(exact.to_sympy, point), strict=True))
                if all(map(_clearly, relations, (float(r.gap.xreplace(values).evalf(60)) for r in relations), wanted)):
                    return True
    return False


def mutants_of(step: Step, draw: random.Random) -> Iterator[Step]:
    """False steps that keep this one's proof, with a sign, a constant, an index or the domain changed."""
    variants = list(_variants(step, draw))
    for conclusion, given in draw.sample(variants, len(variants)):
        with suppress(InputError, Rejected, TypeError):  # the variant has an index out of range, or a pole
            mutant = Step(step.title, conclusion, given=given, by=step.rule, induction=step.induction)
            if _is_false(mutant.statement, draw):
                yield mutant


def false_mutants(seed: int) -> Iterator[Step]:
    """The mutants of every step in the proofs of the paper's claims."""
    draw = random.Random(seed)
    steps = with_premises(step_of(part) for claim in catalogue().values() for part in claim.parts if step_of(part).rule)
    for step in draw.sample(steps, len(steps)):
        yield from mutants_of(step, draw)


def _places(data: Any) -> Iterator[tuple[Any, Any]]:
    for key in data if isinstance(data, dict) else range(len(data)) if isinstance(data, list) else ():
        yield data, key
        yield from _places(data[key])


def corrupted(certificate: Any, draw: random.Random) -> Any:
    """A copy with up to three entries replaced, nudged, dropped, repeated or swapped."""
    damaged = copy.deepcopy(certificate)
    for _ in range(draw.randint(1, 3)):
        places = list(_places(damaged))
        (holder, key), (other, other_key) = draw.choice(places), draw.choice(places)
        value, action = holder[key], draw.randrange(5)
        if action == 0:
            del holder[key]
        elif action == 1:
            holder[key] = copy.deepcopy(other[other_key])
        elif action == 2 and isinstance(value, int | str | list):
            holder[key] = value + 1 if isinstance(value, int) else value + value[-1:]
        elif action == 3 and isinstance(value, int | str | list):
            holder[key] = -value if isinstance(value, int) else "-" + value if isinstance(value, str) else value[:-1]
        else:
            holder[key] = copy.deepcopy(draw.choice(_JUNK))
    return damaged
