"""Choose the methods for a polynomial problem. They call each other through `Search.prove`."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain

from verify.errors import Rejected
from verify.kernel.rules import Theorem
from verify.kernel.signs import Problem, plain_sign
from verify.provers.polynomials import factors, simplification, substitution
from verify.provers.polynomials.differences import by_differences
from verify.provers.polynomials.elimination import Definition, definitions, eliminate, is_free_of_conditions
from verify.provers.polynomials.linear_variables import linear_variable
from verify.provers.polynomials.quick import Attempt, direct_attempts, first_success
from verify.provers.polynomials.samples import Samples
from verify.provers.polynomials.statements import (
    by_absurdity,
    by_certificate,
    by_contraposition,
    is_homogeneous,
    polynomials,
    used,
)
from verify.provers.polynomials.symmetry import by_symmetry, symmetries
from verify.tactics.signs.subdivision import subdivide

# What each effort allows: coefficients that a subdivision looks at, and the cost of a semidefinite program.
_SUBDIVISION_WORK = (1_200, 4_000, 30_000, 200_000, 2_000_000)
_SQUARES_WORK = (0, 20_000, 200_000, 1_000_000, 6_000_000)
_LONGEST_WITHOUT_SYMMETRY = 30  # terms; for a longer goal, symmetry saves more than it costs
_LEAST_TO_DROP = 60  # samples, on which the goal must hold for a fact to seem needless
_LONGEST_FACTORED = 3_000
_LONGEST_AT_EFFORT_0 = 150


@dataclass(frozen=True)
class Search:
    """Remembers what it has proved and what it has given up on."""

    effort: int
    uses_squares: bool = True
    drops_facts: bool = True
    swaps_goal: bool = True
    _found: dict[str, Theorem | None] = field(default_factory=dict, repr=False)

    def prove(self, problem: Problem) -> Theorem:
        """For an inequality."""
        problem = simplification.without_redundant_facts(problem)
        key = str((self, problem, problem.goal.context().names()))
        if key not in self._found:
            self._found[key] = None  # so no proof of a problem can call for that same problem
            with suppress(Rejected):
                self._found[key] = first_success(chain(direct_attempts(problem), self._attempts(problem)))
        if (theorem := self._found[key]) is None:
            raise Rejected("no algebraic method shows the inequality")
        return theorem

    def _attempts(self, problem: Problem) -> Iterator[Attempt]:
        """First the steps that lose nothing, after which no other attempt is made."""
        goal, occurring = problem.goal, used(*polynomials(problem))
        if len(occurring) <= 1 or (not self.effort and len(goal) > _LONGEST_AT_EFFORT_0):
            return
        linked = simplification.linked(problem, set(used(goal) or occurring[:1]))
        if not goal.is_zero() and goal.is_constant():
            yield partial(by_absurdity, problem, self.prove)
        elif linked != problem.facts:
            yield partial(self.prove, replace(problem, facts=linked))
            others = tuple(fact for fact in problem.facts if fact not in linked)
            yield partial(by_absurdity, replace(problem, facts=others), self.prove)
        elif (samples := Samples(problem)).go_below_zero(goal) or (goal.is_zero() and len(samples.points)):
            return
        elif step := (
            simplification.projection(problem)
            or simplification.strict_range(problem)
            or factors.factors_of_equation(problem)
        ):
            yield partial(step, self.prove)
        else:
            yield from self._simplified(problem, samples)

    def _simplified(self, problem: Problem, samples: Samples) -> Iterator[Attempt]:
        found = sorted(definitions(problem), key=lambda d: (d.degree > 1, not d.leading.is_constant(), -d.variable))
        unconditional = next((d for d in found if is_free_of_conditions(d, problem)), None)
        is_reduced = (
            unconditional is None or not problem.goal.degrees()[unconditional.variable] >= unconditional.degree > 1
        )
        if is_reduced and len(problem.goal) <= _LONGEST_FACTORED and (step := factors.factorisation(problem, samples)):
            yield partial(step, self.prove)
            if samples.are_enough:
                return
        if any(kind == "==" for _, kind in problem.facts):
            yield from self._with_equations(problem, unconditional)
        elif self.drops_facts and (fewer := _without_needless_facts(problem)).facts != problem.facts:
            yield partial(self.prove, fewer)
            if self.effort > 1 and any(
                fact not in fewer.facts and not plain_sign(fact[0], problem.ranges) for fact in problem.facts
            ):
                yield partial(replace(self, drops_facts=False).prove, problem)
            return
        else:
            yield from self._with_inequalities(problem)
        if self.swaps_goal and (unconditional is None or unconditional.degree == 1):
            yield from self._contrapositions(problem)

    def _contrapositions(self, problem: Problem) -> Iterator[Attempt]:
        """The methods do more with a goal than with a fact, so let the fact of the highest degree be the goal."""
        fact = max(problem.facts, key=lambda fact: (fact[0].total_degree(), len(fact[0])), default=None)
        if fact is not None and fact[0].total_degree() > max(problem.goal.total_degree(), 1):
            for sign in (1, -1) if fact[1] == "==" else (1,):
                yield partial(by_contraposition, problem, fact, sign, replace(self, swaps_goal=False).prove)

    def _with_equations(self, problem: Problem, unconditional: Definition | None) -> Iterator[Attempt]:
        """`unconditional` defines a variable whose elimination leaves no condition on the others."""
        has_free = any(problem.ranges[n].least is None for n in used(*polynomials(problem)))
        if unconditional is not None:
            others = (p for p in polynomials(problem) if p is not unconditional.equation)
            if (
                unconditional.degree == 1 and unconditional.leading.is_constant()
            ) or unconditional.variable not in used(*others):
                yield partial(eliminate, problem, unconditional, self.prove)
                return
        if has_free:
            yield from self._squares(problem)
        if unconditional is not None:
            yield partial(eliminate, problem, unconditional, self.prove)
        if unconditional is None or unconditional.degree == 1:
            if substitution.homogenising_defines_unit(problem):
                yield partial(substitution.by_homogenising, problem, self.prove)
            elif unconditional is None and (linear := next((d for d in definitions(problem) if d.degree == 1), None)):
                yield partial(eliminate, problem, linear, self.prove)
        if substitution.has_slack(problem):
            yield partial(substitution.by_slack_variables, problem, self.prove)
            return
        if not has_free:
            yield from self._squares(problem)
        if unconditional is None and self.effort:
            yield self._subdivision(problem)
            yield self._symmetry(problem)

    def _with_inequalities(self, problem: Problem) -> Iterator[Attempt]:
        if step := linear_variable(problem):
            yield partial(step, replace(self, swaps_goal=False).prove)
        if substitution.has_slack(problem):
            yield partial(substitution.by_slack_variables, problem, self.prove)
            return
        occurring = used(*polynomials(problem))
        is_orthant = all(problem.ranges[n].least == 0 for n in occurring)
        is_form = all(map(is_homogeneous, polynomials(problem)))
        has_symmetry = len(symmetries(problem)) > 1
        if is_orthant:
            yield from self._differences(problem, has_symmetry)
        if not is_form and self.effort:
            yield self._subdivision(problem)
        yield from self._squares(problem)
        if has_symmetry and (self.uses_squares or (self.effort and not is_orthant)):
            yield self._symmetry(problem)
        elif not is_orthant and self.effort:
            yield partial(substitution.by_signs, problem, replace(self, drops_facts=False).prove)

    def _differences(self, problem: Problem, has_symmetry: bool) -> Iterator[Attempt]:
        plain = replace(self, uses_squares=False, swaps_goal=False)
        method = partial(by_differences, work=_SUBDIVISION_WORK[self.effort])
        is_large = len(problem.goal) > _LONGEST_WITHOUT_SYMMETRY or len(used(*polynomials(problem))) > 3
        if has_symmetry and is_large:
            yield plain._symmetry(problem)
        elif all(map(is_homogeneous, polynomials(problem))):
            yield partial(method, problem)
        else:
            yield partial(substitution.by_homogenising, problem, plain.prove if problem.facts else method)

    def _symmetry(self, problem: Problem) -> Attempt:
        return partial(by_symmetry, problem, partial(substitution.by_slack_variables, prove=self.prove))

    def _subdivision(self, problem: Problem) -> Attempt:
        return partial(by_certificate, problem, partial(subdivide, work=_SUBDIVISION_WORK[self.effort] // 4))

    def _squares(self, problem: Problem) -> Iterator[Attempt]:
        if self.uses_squares:
            from verify.provers.polynomials.multipliers import attempts  # it imports SciPy

            yield from attempts(problem, _SQUARES_WORK[self.effort])


def _without_needless_facts(problem: Problem) -> Problem:
    """Without those that the goal seems to hold without, the longest first."""
    for fact in sorted(problem.facts, key=lambda fact: (-fact[0].total_degree(), -len(fact[0]))):
        fewer = replace(problem, facts=tuple(other for other in problem.facts if other is not fact))
        if plain_sign(fact[0], problem.ranges):
            problem = fewer if problem.kind == ">=" else problem
        elif not problem.goal.is_zero() and len((wider := Samples(fewer)).points) >= _LEAST_TO_DROP:
            problem = problem if wider.go_below_zero(problem.goal) else fewer
    return problem
