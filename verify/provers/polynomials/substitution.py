"""Changes of variables that bring a problem nearer to homogeneous polynomials on an orthant."""

from dataclasses import replace

from flint import fmpq_mpoly, fmpq_mpoly_ctx

from verify.kernel.rules import Theorem
from verify.kernel.signs import Problem, Range, plain_sign
from verify.kernel.terms import ONE, Term
from verify.provers.polynomials.statements import (
    ONE_IS_POSITIVE,
    Fact,
    Prover,
    assumed,
    bounds,
    by_sign,
    conclusion,
    formula,
    new_name,
    opposite,
    polynomials,
    restated,
    substituted,
    used,
    variables,
    written,
)


def _pivot(fact: Fact, ranges: list[Range]) -> int | None:
    """A variable that a linear inequality can replace: one that is free, or whose range the inequality implies."""
    polynomial, kind = fact
    if kind == "==" or polynomial.total_degree() != 1:
        return None
    terms = [(list(powers).index(1) if any(powers) else None, c) for powers, c in polynomial.terms()]
    if free := [n for n, _ in terms if n is not None and ranges[n].least is None]:
        return next((n for n, c in terms if n in free and c > 0), free[0])
    positive = [n for n, c in terms if c > 0]
    return positive[0] if len(positive) == 1 and len(terms) > 1 else None


def _next_pivot(
    facts: list[Fact], values: list[fmpq_mpoly], ranges: list[Range]
) -> tuple[Fact, fmpq_mpoly, int] | None:
    """A fact, its polynomial once the variables have these values, and the variable that it can then replace."""
    for fact in facts:
        if fact[0].total_degree() == 1:
            polynomial = fact[0].compose(*values)
            if (n := _pivot((polynomial, fact[1]), ranges)) is not None:
                return fact, polynomial, n
    return None


def has_slack(problem: Problem) -> bool:
    return any(_pivot(fact, list(problem.ranges)) is not None for fact in problem.facts)


def by_slack_variables(problem: Problem, prove: Prover) -> Theorem:
    """Name the left sides of linear inequalities, and make them the variables: a ≥ b ≥ 0 becomes a = b + u."""
    ring, ranges = problem.goal.context(), list(problem.ranges)
    names, old_variables = list(ring.names()), list(ring.gens())
    origins: dict[int, Fact] = {}  # the fact that each new variable stands for
    waiting = sorted(problem.facts, key=lambda fact: len(fact[0]))
    while choice := _next_pivot(waiting, old_variables, ranges):
        fact, polynomial, n = choice
        step, slope = list(ring.gens()), polynomial.derivative(n)
        step[n] = (step[n] - (polynomial - slope * step[n])) / slope
        old_variables = [x.compose(*step) for x in old_variables]
        waiting = [other for other in waiting if other is not fact] + ([origins[n]] if n in origins else [])
        origins[n], ranges[n], names[n] = fact, Range(0, fact[1] == ">"), new_name([*names, *ring.names()])
    new_ring = fmpq_mpoly_ctx.get(tuple(names))
    values = [x.compose(*new_ring.gens()) for x in old_variables]
    strict_bounds = [bound for bound in bounds(problem) if bound[1] == ">" and ring.gens().index(bound[0]) in origins]
    pairs = [((fact[0].compose(*values), fact[1]), fact) for fact in (*waiting, *strict_bounds)]
    pairs = [(new, old) for new, old in pairs if new[1] == "==" or plain_sign(new[0], ranges) not in (">", new[1])]
    theorem = prove(Problem(problem.goal.compose(*values), problem.kind, tuple(new for new, _ in pairs), tuple(ranges)))
    pairs += [((new_ring.gen(n), fact[1]), fact) for n, fact in origins.items()]
    pairs += [(bound, bound) for bound in bounds(problem) if ring.gens().index(bound[0]) not in origins]
    meanings = {variables(new_ring)[n]: written(fact[0]) for n, fact in origins.items()}
    return _back(problem, theorem, meanings, {formula(*new): assumed(old) for new, old in pairs})


def _back(problem: Problem, theorem: Theorem, meanings: dict[Term, Term], sources: dict[Term, Theorem]) -> Theorem:
    return restated(conclusion(problem), substituted(theorem, meanings, sources))


def by_homogenising(problem: Problem, prove: Prover) -> Theorem:
    """Put a new variable > 0 in place of the number 1."""
    ring = problem.goal.context()
    larger = ring.append_gens(new_name(ring.names(), "w"))

    def homogeneous(polynomial: fmpq_mpoly) -> fmpq_mpoly:
        degree = polynomial.total_degree()
        return larger.from_dict({(*powers, degree - sum(powers)): c for powers, c in polynomial.terms()})

    facts = tuple((homogeneous(fact), kind) for fact, kind in problem.facts)
    child = replace(problem, goal=homogeneous(problem.goal), facts=facts, ranges=(*problem.ranges, Range(0, True)))
    theorem, unit = prove(child), variables(larger)[-1]
    pairs = zip((*bounds(problem), *facts), (*bounds(problem), *problem.facts), strict=True)
    sources = {formula(*new): assumed(old) for new, old in pairs} | {unit > 0: ONE_IS_POSITIVE}
    return _back(problem, theorem, {unit: ONE}, sources)


def homogenising_defines_unit(problem: Problem) -> bool:
    """Whether an equation has terms of just two degrees, so that it gives a power of the new variable."""
    degrees = [{sum(powers) for powers in fact.monoms()} for fact, kind in problem.facts if kind == "=="]
    return any(len(own) == 2 and max(own) - min(own) <= 3 for own in degrees)


def by_signs(problem: Problem, prove: Prover) -> Theorem:
    """The two cases of the sign of a free variable."""
    n = next(n for n in used(*polynomials(problem)) if problem.ranges[n].least is None)
    fact = problem.goal.context().gen(n), ">="
    cases = (replace(problem, facts=(*problem.facts, case)) for case in (fact, opposite(fact)))
    return by_sign(fact, *(by_slack_variables(case, prove) for case in cases))
