"""Prove a problem by sums of squares, after multiplying its goal by a positive polynomial if need be."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from flint import fmpq_mpoly

from verify.kernel import rules
from verify.kernel.fractions import Field
from verify.kernel.rules import Theorem
from verify.kernel.signs import Problem, plain_sign
from verify.kernel.terms import ONE, equal, make
from verify.provers.inference import combined, cut
from verify.provers.polynomials.squares import sum_of_squares
from verify.provers.polynomials.statements import (
    assumed,
    by_certificate,
    by_sign,
    cancelled,
    conclusion,
    is_homogeneous,
    polynomials,
    signed,
    sum_of_facts,
    used,
    variables,
    written,
)
from verify.provers.polynomials.univariate import by_real_roots
from verify.tactics.logic import axiom, follow
from verify.tactics.signs.encoding import decoded
from verify.tactics.signs.subdivision import settle

_MOST_SHOWN = 80  # coefficients of an identity that a page shows


def shown(theorem: Theorem) -> Theorem:
    """Mark a theorem of the rule `polynomial` with the identity in its certificate, if that is short."""
    goal, *premises, certificate = theorem.arguments
    summands = certificate.get("terms", [])
    if sum(len(multiplier) + len(root) for multiplier, _, root in summands) > _MOST_SHOWN:
        return rules.remark(theorem, "squares", [])
    facts, *others = ([premise.conclusion for premise in group] for group in premises)
    field = Field([side for formula in (goal, *facts) for side in formula.args], *others)
    problem, atoms, parts = field.problem(goal, facts), [*field.atoms, ONE], []
    for multiplier, numbers, root in summands:
        factors = [
            written(decoded(multiplier, field.ring), atoms),
            *(written(problem.facts[n][0], atoms) for n in numbers),
        ]
        factors.append(ONE if (base := written(decoded(root, field.ring), atoms)) is ONE else base**2)
        parts.append(make("mul", *[factor for factor in factors if factor is not ONE] or [ONE]))
    return rules.remark(theorem, "squares", [equal(written(problem.goal, atoms), make("add", *parts))])


def _by_squares(problem: Problem, extra_degree: int, work: int) -> Theorem:
    return shown(by_certificate(problem, partial(sum_of_squares, extra_degree=extra_degree, work=work)))


def _at_origin(problem: Problem, multiplier: fmpq_mpoly) -> Theorem:
    """The goal, which is 0 at the origin, where the multiplier is ≤ 0 and so all its variables are 0."""
    ring, zeros = problem.goal.context(), []
    for n in used(multiplier):
        x, name = ring.gen(n), variables(ring)[n]
        own = x ** multiplier.total_degree()
        small = by_certificate(
            replace(problem, goal=-own, facts=((-multiplier, ">="),)),
            lambda posed: sum_of_facts((1, [0]), ring=posed.goal.context()),
        )
        below, above = (by_real_roots(replace(problem, goal=s * x, facts=((-own, ">="),))) for s in (-1, 1))
        at_most = combined(name <= 0, (1, below))
        zeros.append(cut(follow(axiom("antisymmetry", x=name, y=0), at_most, above), small))
    return signed(conclusion(problem), lambda _: {}, equations=zeros)


def _multiplied(problem: Problem, multiplier: fmpq_mpoly, work: int) -> Theorem:
    product = _by_squares(replace(problem, goal=problem.goal * multiplier), 0, work)
    theorem = cancelled(conclusion(problem), product, assumed((multiplier, ">")))
    if plain_sign(multiplier, problem.ranges) == ">":
        return cut(theorem, by_certificate(Problem(multiplier, ">", (), problem.ranges), settle))
    return by_sign((multiplier, ">"), theorem, _at_origin(problem, multiplier))


def attempts(problem: Problem, work: int) -> Iterator[Callable[[], Theorem]]:
    """Programs of rising degree."""
    occurring, x = used(*polynomials(problem)), problem.goal.context().gens()
    is_form = all(map(is_homogeneous, polynomials(problem))) and not problem.goal.is_zero()
    has_free = any(problem.ranges[n].least is None for n in occurring)
    yield partial(_by_squares, problem, 0, work)
    if problem.facts and not is_form:
        yield from (partial(_by_squares, problem, extra, work) for extra in (1, 2))
    elif problem.kind == ">=" or not is_form:
        multiplier = sum(x[n] ** (1 + has_free) for n in occurring) + int(not is_form)
        yield partial(_multiplied, problem, multiplier, work)
        if not has_free:
            yield partial(_multiplied, problem, sum(x[n] ** 2 for n in occurring) + int(not is_form), work)
