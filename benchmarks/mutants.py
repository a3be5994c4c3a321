"""False variants of the paper's proved steps, to hold against the audit."""

import random
from collections.abc import Iterator
from fractions import Fraction
from itertools import islice

from flint import fmpq

from benchmarks.semantics import Point
from verify.auditing import catalogue
from verify.claims.obligations import step_of, with_premises
from verify.kernel.terms import RELATIONS, Term, make, replaced, subterms
from verify.language.propositions import Proposition
from verify.language.statements import Statement
from verify.tactics.steps import Lemma, Step

_FLIPPED = {">=": "<=", "<=": ">=", ">": "<", "<": ">", "==": ">"}
_DRAWS, _POINTS = 150, 8  # to find points that meet the hypotheses, and to try the conclusion


def _variants(true: Proposition, draw: random.Random) -> Iterator[tuple[Term, tuple[Term, ...]]]:
    old, given = true.conclusion, true.given
    if old.op in RELATIONS:
        lhs, rhs = old.args
        nudge = fmpq(-1 if old.op[0] == ">" else 1, 1_000)
        yield make(_FLIPPED[old.op], lhs, rhs + 1 if old.op == "==" else rhs), given
        yield make(old.op, lhs + nudge, rhs), given
        yield make(old.op, lhs * (1 + nudge), rhs), given
    else:
        yield make("not", old), given
    indexed = [node for node in subterms(old) if node.op in ("apply", "elementary") and not node.loose]
    for node in draw.sample(indexed, min(len(indexed), 2)):
        args = list(node.args)
        args[node.op == "apply"] += draw.choice((-1, 1))
        yield replaced(old, {node: Term(node.op, tuple(args))}), given
    for n in draw.sample(range(len(given)), min(len(given), 3)):
        yield old, given[:n] + given[n + 1 :]


def _point(draw: random.Random) -> Point:
    """Small values for all variables, with a symmetric concave h."""
    k, height, bend = draw.choice((2, 3, 5)), draw.randint(0, 2), Fraction(draw.randint(0, 2), 4)
    values = {
        ("k", "integer"): Fraction(k),
        ("d", "integer"): Fraction(draw.randint(2, 4)),
        ("h", "→real"): lambda i: height * (0 < i < k) + bend * i * (k - i),
    }
    return Point(draw.random(), values)


def _is_false(proposition: Proposition, draw: random.Random) -> bool:
    """By the evaluator of the benchmarks. Neither the kernel nor the audit's sampler has a part in it."""
    conditions = (*proposition.given, *proposition.standing, *proposition.domain)
    points = (point for point in (_point(draw) for _ in range(_DRAWS)) if all(map(point.truth, conditions)))
    return any(point.truth(proposition.conclusion) is False for point in islice(points, _POINTS))


def with_statement(step: Step, conclusion: Term, given: tuple[Term, ...]) -> Step:
    """Another statement, with the step's own proof."""
    old = step.proposition
    statement = Statement.of(Proposition.of(conclusion, given, old.standing, old.theory))
    return Step(step.title, statement, by=step.rule, induction=step.induction)


def mutants_of(step: Step, draw: random.Random) -> Iterator[Step]:
    """False steps that keep this one's proof, with a sign, a constant, an index or the domain changed."""
    variants = list(_variants(step.proposition, draw))
    for conclusion, given in draw.sample(variants, len(variants)):
        mutant = with_statement(step, conclusion, given)
        if _is_false(mutant.proposition, draw):
            yield mutant


def false_mutants(seed: int) -> Iterator[Step]:
    """The mutants of every step in the proofs of the paper's claims."""
    draw = random.Random(seed)
    steps = with_premises(step_of(part) for claim in catalogue().values() for part in claim.parts if step_of(part).rule)
    for step in draw.sample(steps, len(steps)):
        if not isinstance(step, Lemma):
            yield from mutants_of(step, draw)
