"""Eliminate a variable of degree 1, whose coefficients are polynomials that seem to keep their signs."""

from dataclasses import replace
from functools import partial
from itertools import product

from flint import fmpq_mpoly

from verify.errors import Rejected
from verify.kernel.rules import Theorem
from verify.kernel.signs import Problem
from verify.kernel.terms import make
from verify.provers.inference import cut
from verify.provers.polynomials.samples import Samples
from verify.provers.polynomials.simplification import Step
from verify.provers.polynomials.statements import (
    ONE_IS_POSITIVE,
    Fact,
    Prover,
    assumed,
    bounds,
    by_sign,
    cancelled,
    conclusion,
    formula,
    opposite,
    polynomials,
    restated,
    used,
)
from verify.tactics.lemmas import plainly

_MOST_BOUNDS = 4


def linear_variable(problem: Problem) -> Step | None:
    """For a variable that some fact bounds by an expression in the others which is not linear."""
    for n in used(*polynomials(problem)):
        own = [fact for fact in (*bounds(problem), *problem.facts) if n in used(fact[0])]
        is_linear = all(p.degrees()[n] <= 1 for p in polynomials(problem)) and all(kind != "==" for _, kind in own)
        if is_linear and len(own) <= _MOST_BOUNDS and any(fact.total_degree() > 1 for fact, _ in own):
            return partial(_eliminate, problem, n, own)
    return None


def _sum(goal: Fact, *products: tuple[Theorem, Theorem]) -> Theorem:
    """The goal, which is the sum of the products of these polynomials with known signs."""
    total = make("add", *(first.conclusion.args[0] * second.conclusion.args[0] for first, second in products))
    signs = {theorem.conclusion: theorem for pair in products for theorem in pair}
    strict_last = sorted(signs.values(), key=lambda theorem: theorem.conclusion.op == ">")
    return restated(formula(*goal), plainly(make(goal[1], total, 0), *strict_last))


def _eliminate(problem: Problem, n: int, own: list[Fact], prove: Prover) -> Theorem:
    """Each lower bound is below each upper bound. The goal is least at one of the bounds."""
    rest = replace(problem, facts=tuple(fact for fact in problem.facts if fact not in own))
    samples = Samples(rest)
    sides: dict[int, list[tuple[Fact, fmpq_mpoly, Theorem]]] = {1: [], -1: []}  # each bound with its slope's size
    for fact, (sign, side) in product(own, sides.items()):
        slope = sign * fact[0].derivative(n)
        if samples.are_enough and not samples.go_below_zero(slope):
            side.append((fact, slope, prove(replace(rest, goal=slope, kind=">"))))
    sums = []
    for (lower, a, rises), (upper, b, falls) in product(sides[1], sides[-1]):
        total = b * lower[0] + a * upper[0], ">" if ">" in (lower[1], upper[1]) else ">="
        rest = replace(rest, facts=(*rest.facts, total))
        sums.append(_sum(total, (falls, assumed(lower)), (rises, assumed(upper))))
    slope = problem.goal.derivative(n)

    def at_bound(sign: int, known: Problem, is_rising: Theorem) -> Theorem:
        """Where sign·slope ≥ 0, size·goal is a multiple of a bound plus a polynomial without the variable."""
        points = Samples(known)
        for fact, size, is_positive in sides[sign]:
            value = size * problem.goal - sign * slope * fact[0]
            if not points.go_below_zero(value):
                least = prove(replace(known, goal=value))
                scaled = _sum((size * problem.goal, problem.kind), (is_rising, assumed(fact)), (ONE_IS_POSITIVE, least))
                return cancelled(conclusion(problem), scaled, is_positive)
        raise Rejected("the goal seems to fail at each bound of the variable")

    if slope.is_zero():
        return cut(prove(rest), *sums)
    samples = Samples(rest)
    for sign in (1, -1):
        if not samples.go_below_zero(sign * slope):
            return cut(at_bound(sign, rest, prove(replace(rest, goal=sign * slope, kind=">="))), *sums)
    test = slope, ">="
    cases = ((1, test), (-1, opposite(test)))
    theorems = (at_bound(sign, replace(rest, facts=(*rest.facts, case)), assumed(case)) for sign, case in cases)
    return cut(by_sign(test, *theorems), *sums)
