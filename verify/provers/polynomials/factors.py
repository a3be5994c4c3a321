"""Factor the goal, or an equation among the facts."""

from dataclasses import replace
from functools import partial

from flint import fmpq_mpoly

from verify.kernel import rules
from verify.kernel.axioms import negation
from verify.kernel.rules import Theorem
from verify.kernel.signs import Problem, plain_sign
from verify.kernel.terms import equal, make
from verify.provers.inference import either
from verify.provers.polynomials.lemmas import product_sign
from verify.provers.polynomials.samples import Samples
from verify.provers.polynomials.simplification import Step
from verify.provers.polynomials.statements import Prover, assumed, conclusion, formula, restated, written
from verify.tactics.context import Context
from verify.tactics.lemmas import square
from verify.tactics.logic import from_falsehood, instance
from verify.tactics.positivity import evidently

_LONGEST_EQUATION = 200  # terms, of one that is factored


def factorisation(problem: Problem, samples: Samples) -> Step | None:
    """Take out the factors of the goal that are squares or seem to keep one sign."""
    _, factors = problem.goal.factor()
    if sum(power for _, power in factors) < 2:
        return None
    rest = problem.goal
    parts: list[tuple[fmpq_mpoly, int, bool]] = []
    for factor, power in sorted(factors, key=lambda pair: (len(pair[0]), str(pair[0]))):
        if power > 1 and problem.kind == ">=":
            parts.append((factor, int(power) // 2 * 2, False))
            rest, power = rest / factor ** parts[-1][1], power % 2
        for signed_factor in (factor, -factor) if power else ():
            is_plain = plain_sign(signed_factor, problem.ranges) or (signed_factor, ">") in problem.facts
            if is_plain or (samples.are_enough and not samples.go_below_zero(signed_factor)):
                parts.append((signed_factor, int(power), True))
                rest /= signed_factor**power
                break
    return partial(_by_factors, problem, parts, rest) if parts else None


def _by_factors(
    problem: Problem, parts: list[tuple[fmpq_mpoly, int, bool]], rest: fmpq_mpoly, prove: Prover
) -> Theorem:
    """Each part is a factor, its power, and whether its sign is needed."""
    signs = []
    for factor, power, needs_sign in parts:
        term = written(factor)
        if needs_sign:
            signs.append((term, power, prove(replace(problem, goal=factor))))
        else:
            signs.append((term**2, power // 2, instance(square(), x=term)))
    signs.append((written(rest), 1, prove(replace(problem, goal=rest))))
    return restated(conclusion(problem), product_sign(problem.kind, signs))


def factors_of_equation(problem: Problem) -> Step | None:
    """An equation that factors gives a case for each factor."""
    for equation, kind in problem.facts:
        if kind == "==" and len(equation) <= _LONGEST_EQUATION:
            factors = [factor for factor, _ in equation.factor()[1]]
            if len(factors) > 1:
                return partial(_by_factors_of_equation, problem, equation, factors)
    return None


def _by_factors_of_equation(
    problem: Problem, equation: fmpq_mpoly, factors: list[fmpq_mpoly], prove: Prover
) -> Theorem:
    others = tuple(fact for fact in problem.facts if fact != (equation, "=="))
    cases = [prove(replace(problem, facts=(*others, (factor, "==")))) for factor in factors]
    constant, powers = equation.factor()
    product = make("mul", constant, *(written(factor) ** int(power) for factor, power in powers))
    different = [rules.assume(negation(formula(factor, "=="))) for factor in factors]
    is_nonzero = evidently(negation(equal(product, 0)), Context(different))
    is_zero = restated(equal(product, 0), assumed((equation, "==")))
    theorem = from_falsehood(conclusion(problem), rules.contradiction(is_zero, is_nonzero))
    for factor, case in zip(factors, cases, strict=True):
        theorem = either(formula(factor, "=="), case, theorem)
    return theorem
