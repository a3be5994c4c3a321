"""The methods that take milliseconds and need no floating point."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from verify.budget import check_time
from verify.errors import Rejected
from verify.kernel.rules import Theorem
from verify.kernel.signs import Problem
from verify.provers.inference import combined
from verify.provers.polynomials import simplification, substitution
from verify.provers.polynomials.statements import assumed, by_absurdity, by_certificate, conclusion, polynomials, used
from verify.provers.polynomials.univariate import by_real_roots
from verify.tactics.signs.subdivision import settle

Attempt = Callable[[], Theorem]


def first_success(attempts: Iterable[Attempt]) -> Theorem:
    for attempt in attempts:
        check_time()
        with suppress(Rejected):
            return attempt()
    raise Rejected("no algebraic method shows the inequality")


def direct_attempts(problem: Problem) -> Iterator[Attempt]:
    """The goal is a fact, or is plain, or follows from the facts about a single variable."""
    goal, wanted = problem.goal, used(problem.goal)
    for kind in (problem.kind, ">"):
        if (goal, kind) in problem.facts:
            yield partial(combined, conclusion(problem), (1, assumed((goal, kind))))
    for facts in ((), *((fact,) for fact in problem.facts)):
        if settle(smaller := replace(problem, facts=facts)) is not None:
            yield partial(by_certificate, smaller, settle)
    for n in used(*polynomials(problem)):
        alone = replace(problem, facts=tuple(fact for fact in problem.facts if used(fact[0]) == [n]))
        if wanted == [n]:
            yield partial(by_real_roots, alone)
        elif any(kind == "==" or fact.total_degree() > 1 for fact, kind in alone.facts) or len(alone.facts) > 1:
            yield partial(by_absurdity, alone, by_real_roots)


def _attempts(problem: Problem) -> Iterator[Attempt]:
    yield from direct_attempts(problem)
    if step := simplification.projection(problem):
        yield partial(step, quickly)
    elif substitution.has_slack(problem):
        yield partial(substitution.by_slack_variables, problem, quickly)


def quickly(problem: Problem) -> Theorem:
    """For an inequality."""
    return first_success(_attempts(simplification.without_redundant_facts(problem)))
