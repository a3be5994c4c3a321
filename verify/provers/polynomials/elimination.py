"""Remove a variable that an equation defines as a fraction, or as a root of one."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from itertools import product

from flint import fmpq_mpoly

from verify.errors import Rejected
from verify.kernel import rules
from verify.kernel.rules import Theorem
from verify.kernel.signs import Problem, multiplied, plain_sign
from verify.kernel.terms import Term, variable
from verify.provers.inference import cut
from verify.provers.polynomials.lemmas import cube_rule, product_sign, square_rule
from verify.provers.polynomials.samples import Samples
from verify.provers.polynomials.statements import (
    ONE_IS_POSITIVE,
    Fact,
    Prover,
    applied,
    assumed,
    bounds,
    by_sign,
    conclusion,
    formula,
    modulo,
    opposite,
    restated,
    used,
    written,
)
from verify.tactics.lemmas import plainly

_MOST_TERMS = 1_500  # the kernel takes about a second to multiply out an identity between such polynomials
_DEGREES = (1, 2, 3, 4, 6, 8)  # of the roots that squaring and cubing remove


@dataclass(frozen=True)
class Definition:
    """The equation is ±(leading · x^degree − value), where x is the variable and occurs nowhere else in it."""

    equation: fmpq_mpoly
    variable: int
    degree: int
    leading: fmpq_mpoly
    value: fmpq_mpoly


def _coefficients(polynomial: fmpq_mpoly, variable: int) -> list[fmpq_mpoly]:
    """Of the powers of the variable, from the lowest up."""
    found, x = [], polynomial.context().gen(variable)
    while not polynomial.is_zero():
        polynomial, lowest = divmod(polynomial, x)
        found.append(lowest)
    return found


def definitions(problem: Problem) -> Iterator[Definition]:
    """Each way to read an equation as a definition. The variable of a root must be ≥ 0."""
    for equation in (fact for fact, kind in problem.facts if kind == "=="):
        for n in reversed(used(equation)):
            lowest, *middle, leading = _coefficients(equation, n)
            if (
                len(middle) + 1 in _DEGREES
                and all(p.is_zero() for p in middle)
                and (not middle or problem.ranges[n].least == 0)
            ):
                sign = 1 if leading.leading_coefficient() > 0 else -1
                yield Definition(equation, n, len(middle) + 1, sign * leading, -sign * lowest)


def is_free_of_conditions(definition: Definition, problem: Problem) -> bool:
    """Whether the equation seems to have a solution in the variable's range wherever the other facts hold."""
    others = tuple(fact for fact in problem.facts if fact[0] != definition.equation)
    if definition.degree > 1 and any(definition.variable in used(fact) for fact, kind in others if kind == "=="):
        return False
    is_free = problem.ranges[definition.variable].least is None
    if is_free and definition.leading.is_constant():
        return True
    needed = definition.leading if is_free else definition.leading * definition.value
    return bool(plain_sign(needed, problem.ranges)) or not (
        Samples(replace(problem, facts=others)).go_below_zero(needed)
    )


def _reduced(polynomial: fmpq_mpoly, definition: Definition) -> tuple[fmpq_mpoly, int]:
    """leading^n · polynomial, with the powers of the variable lowered by the equation; and the least such n."""
    x, degree = polynomial.context().gen(definition.variable), definition.degree
    coefficients = _coefficients(polynomial, definition.variable)
    highest, total = max(len(coefficients) - 1, 0) // degree, polynomial * 0
    for power in range(highest, -1, -1):
        part = sum((c * x**n for n, c in enumerate(coefficients[power * degree :][:degree])), x * 0)
        total = multiplied(total, definition.value) + multiplied(part, definition.leading ** (highest - power))
        if len(total) > _MOST_TERMS:
            raise Rejected("a polynomial grows too large when a variable is eliminated")
    while highest and not definition.leading.is_one() and (total % definition.leading).is_zero():
        total, highest = total / definition.leading, highest - 1
    return total, highest


def eliminate(problem: Problem, definition: Definition, prove: Prover) -> Theorem:
    """Lower the powers of the variable, and then square or cube the goal to remove what is left of it."""
    n, equation = definition.variable, (definition.equation, "==")
    samples = Samples(problem)
    if samples.go_below_zero(definition.leading):
        definition = replace(definition, leading=-definition.leading, value=-definition.value)
    leading = definition.leading
    if leading.is_constant():
        definition = replace(definition, leading=leading / leading, value=definition.value / leading)
        leading, is_positive = definition.leading, ONE_IS_POSITIVE
    else:
        others = tuple(fact for fact in problem.facts if fact[1] != "==" or definition.degree == 1)
        is_positive = prove(Problem(leading, ">", others, problem.ranges))

    def positive(power: int) -> Theorem:
        if leading.is_one() or not power:
            return ONE_IS_POSITIVE
        return product_sign(">", [(written(leading), power, is_positive)])

    def multiple(old: fmpq_mpoly, new: fmpq_mpoly, power: int) -> fmpq_mpoly:
        return (new - leading**power * old) / definition.equation

    def forwards(fact: Fact, new: fmpq_mpoly, power: int) -> Theorem:
        factor = written(multiple(fact[0], new, power))
        return modulo(formula(new, fact[1]), assumed(fact), ONE_IS_POSITIVE, positive(power), factor, assumed(equation))

    goal, power = _reduced(problem.goal, definition)
    if goal.degrees()[n] > 0:
        theorem = _by_powers(replace(problem, goal=goal), definition, samples, prove)
    elif squared := _squared_fact(replace(problem, goal=goal), definition, prove):
        facts = (*(fact for fact in problem.facts if fact != squared[0]), squared[1])
        theorem = cut(prove(replace(problem, goal=goal, facts=facts)), squared[2])
    else:
        x = goal.context().gen(n)
        signs = [(x**definition.degree, kind) for own, kind in bounds(problem) if own == x]
        changes = [(fact, *_reduced(fact[0], definition)) for fact in (*problem.facts, *signs) if fact != equation]
        changes = [change for change in changes if change[1].degrees()[n] <= 0]
        theorem = prove(replace(problem, goal=goal, facts=tuple((new, fact[1]) for fact, new, _ in changes)))
        for fact, new, own in changes:
            if new != fact[0] and formula(new, fact[1]) in theorem.hypotheses:
                theorem = cut(theorem, forwards(fact, new, own))
        for sign in signs:
            if formula(*sign) in theorem.hypotheses:
                theorem = cut(theorem, plainly(formula(*sign), assumed((x, sign[1]))))
    if goal == problem.goal:
        return theorem
    factor = written(-multiple(problem.goal, goal, power))
    return modulo(conclusion(problem), theorem, positive(power), ONE_IS_POSITIVE, factor, assumed(equation))


def _squared_fact(problem: Problem, definition: Definition, prove: Prover) -> tuple[Fact, Fact, Theorem] | None:
    """An inequality with a square root, its product with its conjugate, and the proof of that product's sign."""
    x = list(problem.goal.context().gens())
    x[definition.variable] *= -1
    odd = [fact for fact in problem.facts if fact[1] != "==" and fact[0].compose(*x) != fact[0]]
    if definition.degree != 2 or not odd:
        return None
    others = replace(problem, facts=tuple(fact for fact in problem.facts if fact not in odd))
    for fact, sign in product(odd, (1, -1)):
        conjugate = sign * fact[0].compose(*x)
        for kind in dict.fromkeys((fact[1], ">=")):
            with suppress(Rejected):
                signs = [(written(fact[0]), 1, assumed(fact))]
                signs.append((written(conjugate), 1, prove(replace(others, goal=conjugate, kind=kind))))
                new = fact[0] * conjugate, kind
                return fact, new, restated(formula(*new), product_sign(kind, signs))
    return None


def _by_powers(problem: Problem, definition: Definition, samples: Samples, prove: Prover) -> Theorem:
    """Split the goal into p + q by the parity of the variable's powers, or into p + q + r by their remainder by 3."""
    x = problem.goal.context().gen(definition.variable)
    summands = {n: c * x**n for n, c in enumerate(_coefficients(problem.goal, definition.variable)) if not c.is_zero()}
    step = math.gcd(definition.degree, *summands)
    count = 3 if definition.degree // step % 2 else 2
    parts = [sum((p for n, p in summands.items() if n // step % count == own), x * 0) for own in range(count)]
    if parts[0].is_zero():
        raise Rejected("the variable to eliminate divides the goal")
    if len(problem.goal) > _MOST_TERMS // count:
        raise Rejected("a polynomial grows too large when a root is removed")

    @cache
    def proved(place: int) -> Theorem:
        return prove(replace(problem, goal=claims[place][0], kind=claims[place][1]))

    def disjunction(goal: Term, places: tuple[int, ...]) -> Theorem:
        def case(place: int, theorem: Theorem) -> Theorem:
            return rules.disjoin(goal, restated(goal.args[places.index(place)], theorem))

        for place in places:
            if not samples.go_below_zero(claims[place][0]):
                return case(place, proved(place))
        (first, kind), last = claims[places[0]], claims[places[-1]]
        power = int(first.term_content().degrees()[definition.variable])
        test = first / x**power, kind  # without the variable, so that the fact outlives its elimination
        holds = assumed(test)
        if power:
            [sign] = [assumed(bound) for bound in bounds(problem) if bound[0] == x]
            holds = product_sign(kind, [(written(test[0]), 1, holds), (written(x), power, sign)])
        otherwise = prove(Problem(*last, (*problem.facts, opposite(test)), problem.ranges))
        return by_sign(test, case(places[0], holds), case(places[-1], otherwise))

    kind = problem.kind
    conditions: list[tuple[int, ...]]  # the claims that each condition of the lemma offers as alternatives
    if count == 2:
        p, q = parts
        claims = [(p, kind), (q, ">="), (p * p - q * q, kind), (q * q - p * p, kind)]
        lemma, conditions = square_rule(kind), [(1, 0), (1, 2), (0, 3)]
    else:
        p, q, r = parts
        claims = [(r, ">="), (q, ">="), (p, ">="), (p**3 + q**3 + r**3 - 3 * p * q * r, kind)]
        lemma, conditions = cube_rule(kind), [(0, 1, 2), (3,)]
    if len(claims[-1][0]) > 2 * _MOST_TERMS:
        raise Rejected("a polynomial grows too large when a root is removed")
    values = dict(zip(map(variable, "pqr"), map(written, parts), strict=False))
    theorem = applied(lemma, values, lambda place, condition: disjunction(condition, conditions[place]))
    return restated(conclusion(problem), theorem)
