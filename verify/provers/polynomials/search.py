"""Choose the methods for a polynomial problem. They call each other through `Search.prove`."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from verify.errors import Rejected
from verify.kernel.rules import Theorem
from verify.kernel.signs import Problem, plain_sign
from verify.provers.polynomials import simplification, substitution
from verify.provers.polynomials.differences import by_differences
from verify.provers.polynomials.elimination import Definition, definitions, eliminate, is_free_of_conditions
from verify.provers.polynomials.quick import Attempt, direct_attempts, first_success
from verify.provers.polynomials.samples import Samples
from verify.provers.polynomials.statements import (
    by_absurdity,
    by_certificate,
    is_homogeneous,
    polynomials,
    used,
)
from verify.provers.polynomials.symmetry import by_symmetry, symmetries
from verify.tactics.signs.subdivision import subdivide

# What each effort allows: coefficients that a subdivision looks at, and the cost of a semidefinite program.
_SUBDIVISION_WORK = (0, 4_000, 30_000, 200_000, 2_000_000)
_SQUARES_WORK = (0, 20_000, 200_000, 1_000_000, 6_000_000)
_LONGEST_WITHOUT_SYMMETRY = 30  # terms; for a longer goal, symmetry saves more than it costs
_LEAST_TO_DROP = 60  # samples, on which the goal must hold for a fact to seem needless
_LONGEST_FACTORED = 3_000


class Search:
    """Remembers what it has proved and what it has given up on. The effort is 1 at least."""

    def __init__(self, effort: int, with_squares: bool = True) -> None:
        self.effort = effort
        self._found: dict[str, Theorem | None] = {}
        self._without_squares = Search(effort, with_squares=False) if with_squares else None

    def prove(self, problem: Problem) -> Theorem:
        """For an inequality."""
        problem = simplification.without_idle_facts(problem)
        key = str((problem, problem.goal.context().names()))
        if key not in self._found:
            self._found[key] = None
            with suppress(Rejected):
                self._found[key] = first_success(self._attempts(problem))
        if (theorem := self._found[key]) is None:
            raise Rejected("no algebraic method shows the inequality")
        return theorem

    def _attempts(self, problem: Problem) -> Iterator[Attempt]:
        goal, prove = problem.goal, self.prove
        yield from direct_attempts(problem)
        if len(used(*polynomials(problem))) <= 1:
            return
        if not goal.is_zero() and goal.is_constant():
            yield partial(by_absurdity, problem, prove)
            return
        facts = simplification.linked(problem, set(used(goal) or used(*polynomials(problem))[:1]))
        if facts != problem.facts:
            yield partial(prove, replace(problem, facts=facts))
            yield partial(
                by_absurdity, replace(problem, facts=tuple(f for f in problem.facts if f not in facts)), prove
            )
            return
        samples = Samples(problem)
        if samples.go_below_zero(goal) or (goal.is_zero() and len(samples.points)):
            return
        if step := simplification.projection(problem):
            yield partial(step, prove)
            return
        if step := simplification.strict_range(problem):
            yield partial(step, prove)
            return
        if step := simplification.factors_of_equation(problem):
            yield partial(step, prove)
            return
        found = sorted(definitions(problem), key=lambda d: (d.degree > 1, not d.leading.is_constant(), -d.variable))
        harmless = next((d for d in found if is_free_of_conditions(d, problem)), None)
        is_reduced = not any(goal.degrees()[d.variable] >= d.degree > 1 for d in found if d is harmless)
        if is_reduced and len(goal) <= _LONGEST_FACTORED and (step := simplification.factorisation(problem, samples)):
            yield partial(step, prove)
            if samples.are_enough:
                return
        if any(kind == "==" for _, kind in problem.facts):
            yield from self._with_equations(problem, harmless)
        elif (fewer := _without_needless_facts(problem, samples)).facts != problem.facts:
            yield partial(prove, fewer)
            if self.effort > 1:
                yield from self._with_inequalities(problem)
        else:
            yield from self._with_inequalities(problem)

    def _with_equations(self, problem: Problem, harmless: Definition | None) -> Iterator[Attempt]:
        """`harmless` defines a variable whose elimination leaves no condition on the others."""
        has_free = any(problem.ranges[n].least is None for n in used(*polynomials(problem)))
        if harmless is not None:
            is_plain = harmless.degree == 1 and harmless.leading.is_constant()
            if is_plain or harmless.variable not in used(
                problem.goal, *(f for f, _ in problem.facts if f != harmless.equation)
            ):
                yield partial(eliminate, problem, harmless, self.prove)
                return
        if has_free:
            yield from self._squares(problem)
        if harmless is not None:
            yield partial(eliminate, problem, harmless, self.prove)
        if harmless is None or harmless.degree == 1:
            if substitution.homogenising_defines_unit(problem):
                yield partial(substitution.by_homogenising, problem, self.prove)
            elif harmless is None and (linear := next((d for d in definitions(problem) if d.degree == 1), None)):
                yield partial(eliminate, problem, linear, self.prove)
        if substitution.has_slack(problem):
            yield partial(substitution.by_slack_variables, problem, self.prove)
            return
        if not has_free:
            yield from self._squares(problem)
        if harmless is None:
            yield self._subdivision(problem)
            yield self._symmetry(problem)

    def _with_inequalities(self, problem: Problem) -> Iterator[Attempt]:
        if substitution.has_slack(problem):
            yield partial(substitution.by_slack_variables, problem, self.prove)
            return
        occurring = used(*polynomials(problem))
        is_orthant = all(problem.ranges[n].least == 0 for n in occurring)
        is_linear = all(fact.total_degree() <= 1 for fact, _ in problem.facts)
        has_symmetry = len(symmetries(problem)) > 1
        if is_orthant and is_linear:
            if has_symmetry and (len(problem.goal) > _LONGEST_WITHOUT_SYMMETRY or len(occurring) > 3):
                yield (self._without_squares or self)._symmetry(problem)
            else:
                yield partial(self._differences, problem)
        if not is_linear or not all(map(is_homogeneous, polynomials(problem))):
            yield self._subdivision(problem)
        yield from self._squares(problem)
        if has_symmetry:
            yield self._symmetry(problem)
        elif not is_orthant and self._without_squares:
            yield partial(substitution.by_signs, problem, self.prove)

    def _symmetry(self, problem: Problem) -> Attempt:
        return partial(by_symmetry, problem, partial(substitution.by_slack_variables, prove=self.prove))

    def _differences(self, problem: Problem) -> Theorem:
        method = partial(by_differences, work=_SUBDIVISION_WORK[self.effort])
        if all(map(is_homogeneous, polynomials(problem))):
            return method(problem)
        return substitution.by_homogenising(problem, method)

    def _subdivision(self, problem: Problem) -> Attempt:
        return partial(by_certificate, problem, partial(subdivide, work=_SUBDIVISION_WORK[self.effort] // 4))

    def _squares(self, problem: Problem) -> Iterator[Attempt]:
        if self._without_squares is None:
            return
        from verify.provers.polynomials.multipliers import attempts  # it imports SciPy

        yield from attempts(problem, _SQUARES_WORK[self.effort])


def _without_needless_facts(problem: Problem, samples: Samples) -> Problem:
    """Without those that the goal seems to hold without, the longest first."""
    for fact in sorted(problem.facts, key=lambda fact: (-fact[0].total_degree(), -len(fact[0]))):
        fewer = replace(problem, facts=tuple(other for other in problem.facts if other is not fact))
        if plain_sign(fact[0].terms(), problem.ranges):
            problem = fewer if problem.kind == ">=" else problem
        elif not problem.goal.is_zero() and len((wider := Samples(fewer)).points) >= _LEAST_TO_DROP:
            problem = problem if wider.go_below_zero(problem.goal) else fewer
    return problem
