"""Steps that make a problem smaller: fewer facts, narrower ranges or fewer variables."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import product

from flint import fmpq, fmpq_mpoly

from verify.kernel.rules import Theorem
from verify.kernel.signs import Problem, Range, plain_sign
from verify.provers.inference import combined, cut
from verify.provers.polynomials.statements import (
    Fact,
    Prover,
    assumed,
    bounds,
    by_contradiction,
    formula,
    signed,
    sum_of_facts,
    used,
    written,
)
from verify.tactics.logic import axiom, follow
from verify.tactics.signs.encoding import Certificate

Step = Callable[[Prover], Theorem]
"""Proves a problem, given a prover for the smaller ones."""

_MOST_COMBINED = 12  # facts that eliminating one variable may make


def without_redundant_facts(problem: Problem) -> Problem:
    """Without the facts that are repeated, or that the ranges show."""
    facts: list[Fact] = []
    for fact, kind in problem.facts:
        is_plain = fact.is_zero() if kind == "==" else plain_sign(fact, problem.ranges) in (">", kind)
        if not is_plain and (fact, kind) not in facts and (kind != ">=" or (fact, ">") not in problem.facts):
            facts.append((fact, kind))
    return replace(problem, facts=tuple(facts))


def linked(problem: Problem, variables: set[int]) -> tuple[Fact, ...]:
    """The facts that shared variables link to these."""
    occurring = [set(used(fact)) for fact, _ in problem.facts]
    for _ in occurring:
        variables = variables.union(*(own for own in occurring if own & variables))
    return tuple(fact for fact, own in zip(problem.facts, occurring, strict=True) if own <= variables)


def strict_range(problem: Problem) -> Step | None:
    """Let a variable that is ≥ 0 be > 0, if some fact plainly fails where it is 0."""
    for (x, kind), fact in product(bounds(problem), problem.facts):
        if kind == ">=" and _fails_at_zero(x, fact, problem):
            return partial(_with_strict_range, problem, x, fact)
    return None


def _with_strict_range(problem: Problem, x: fmpq_mpoly, fact: Fact, prove: Prover) -> Theorem:
    [n] = used(x)
    theorem = prove(replace(problem, ranges=(*problem.ranges[:n], Range(0, True), *problem.ranges[n + 1 :])))
    return cut(theorem, _not_zero(x, fact, problem)) if formula(x, ">") in theorem.hypotheses else theorem


def _fails_at_zero(x: fmpq_mpoly, fact: Fact, problem: Problem) -> bool:
    signs = (1, -1) if fact[1] == "==" else (1,)
    wanted = (">", ">=") if fact[1] == ">" else (">",)
    return any(plain_sign(-sign * (fact[0] % x), problem.ranges) in wanted for sign in signs)


def _not_zero(x: fmpq_mpoly, fact: Fact, problem: Problem) -> Theorem:
    name, ring = written(x), x.context()
    at_most = combined(name <= 0, (1, assumed((-x, ">="))))
    is_zero = follow(axiom("antisymmetry", x=name, y=0), at_most, assumed((x, ">=")))

    def finder(posed: Problem) -> Certificate:
        constant = posed.facts[0][0]
        is_positive = not constant.is_zero() and constant.leading_coefficient() > 0
        return sum_of_facts((-1 if is_positive else 1, [0]), ring=posed.goal.context())

    others = [assumed(bound) for bound in bounds(problem) if bound[0] != x and used(bound[0])[0] in used(fact[0])]
    absurdity = signed(formula(ring.constant(0), ">"), finder, [assumed(fact)], others, [is_zero])
    return by_contradiction(replace(problem, goal=x, kind=">"), lambda _: absurdity)


def projection(problem: Problem) -> Step | None:
    """Fourier–Motzkin elimination of a variable that only inequalities have, and only with constant coefficients."""
    for n in used(*(fact for fact, _ in problem.facts)):
        own = [fact for fact in (*bounds(problem), *problem.facts) if n in used(fact[0])]
        if n not in used(problem.goal) and all(kind != "==" and f.derivative(n).is_constant() for f, kind in own):
            slopes = [(fact, fact[0].derivative(n).leading_coefficient()) for fact in own]
            pairs = [(first, second) for first, second in product(slopes, slopes) if first[1] > 0 > second[1]]
            if len(pairs) <= _MOST_COMBINED:
                rest = replace(problem, facts=tuple(fact for fact in problem.facts if fact not in own))
                return partial(_with_sums, rest, pairs)
    return None


def _with_sums(problem: Problem, pairs: list[tuple[tuple[Fact, fmpq], tuple[Fact, fmpq]]], prove: Prover) -> Theorem:
    """Each pair has two facts with their slopes, a rising and a falling one."""
    sums = [(f / a - g / b, ">" if ">" in (i, j) else ">=") for ((f, i), a), ((g, j), b) in pairs]
    theorem = prove(replace(problem, facts=(*problem.facts, *sums)))
    for total, ((first, a), (second, b)) in zip(sums, pairs, strict=True):
        if formula(*total) in theorem.hypotheses:
            theorem = cut(theorem, combined(formula(*total), (1 / a, assumed(first)), (-1 / b, assumed(second))))
    return theorem
