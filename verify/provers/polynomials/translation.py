"""Pose a relation between terms as a polynomial problem, and carry the theorem about that problem back."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from flint import fmpq_mpoly_ctx

from verify.errors import Rejected
from verify.kernel.expansion import comparison
from verify.kernel.fractions import Field
from verify.kernel.rules import Theorem
from verify.kernel.signs import Problem, Range, plain_sign
from verify.kernel.terms import Term, make
from verify.provers.inference import combined
from verify.provers.polynomials.statements import (
    Prover,
    formula,
    new_name,
    signed,
    substituted,
    sum_of_facts,
    variables,
    written,
)
from verify.tactics.signs.encoding import Certificate

_MOST_VARIABLES = 24
_MOST_TERMS = 5_000
_HIGHEST_DEGREE = 200


def _from_one_fact(problem: Problem) -> Certificate | None:
    """The goal is plain, or is a multiple of a fact."""
    if problem.kind != "==" and plain_sign(problem.goal, problem.ranges) in (">", problem.kind):
        return {}
    for number, (fact, _) in reversed(list(enumerate(problem.facts))):
        if not fact.is_zero() and (problem.goal % fact).is_zero():
            return sum_of_facts((problem.goal / fact, [number]), ring=fact.context())
    return None


def _names(atoms: Sequence[Term]) -> tuple[str, ...]:
    """A variable keeps its name, so that a reader knows it again."""
    own = [x.data[0] if x.op == "variable" and x.data[0].isascii() and x.data[0].isidentifier() else "" for x in atoms]
    names: list[str] = []
    for name in own:
        names.append(name if name and name not in names else new_name([*own, *names], "v"))
    return tuple(names) or ("v1",)


@dataclass(frozen=True)
class Premises:
    """Those of the kernel's rule `polynomial`. The `signs` are facts that give the signs of denominators."""

    signs: Sequence[Theorem]
    facts: Sequence[Theorem]
    bounds: Sequence[Theorem]
    equations: Sequence[Theorem]
    nonzero: Sequence[Theorem]

    def _follows(self, goal: Term, earlier: Sequence[Theorem], fact: Theorem) -> Theorem:
        """The goal, which is the fact in another form, once factors are dropped whose signs the earlier facts show."""
        if fact.conclusion is goal:
            return fact
        if not self.nonzero and not self.equations:
            with suppress(Rejected):
                return combined(goal, (1, fact))
        with suppress(Rejected):
            return signed(goal, _from_one_fact, [*self.signs, fact], self.bounds, self.equations, self.nonzero)
        return signed(goal, _from_one_fact, [*earlier, fact], self.bounds, self.equations, self.nonzero)

    def prove(self, goal: Term, prove: Prover) -> Theorem:
        """An inequality, or falsehood."""
        facts = [*self.signs, *self.facts]
        formulas = [fact.conclusion for fact in facts]
        sides = [side for relation in (goal, *formulas) for side in comparison(relation)[:2]]
        field = Field(sides, *([t.conclusion for t in part] for part in (self.bounds, self.equations, self.nonzero)))
        posed, atoms = field.problem(goal, formulas), list(field.atoms)
        if len(atoms) > _MOST_VARIABLES or len(posed.goal) > _MOST_TERMS or posed.goal.total_degree() > _HIGHEST_DEGREE:
            raise Rejected("the polynomial is too large for the algebraic methods")
        ring = fmpq_mpoly_ctx.get(_names(atoms))
        places = {n: n for n in range(len(atoms))}
        origins = {
            n: (fact.project_to_context(ring, places), kind)
            for n, (fact, kind) in enumerate(posed.facts)
            if len(fact) <= _MOST_TERMS and fact.total_degree() <= _HIGHEST_DEGREE
        }
        signs = {theorem.conclusion.args[0]: theorem for theorem in self.bounds}
        sources, above_one = {}, []
        for x, atom, own in zip(ring.gens(), atoms, posed.ranges, strict=False):
            if own.least is not None:
                fact = x - own.least, signs[atom].conclusion.op
                above_one += [fact] if own.least else []
                sources[formula(*fact)] = signs[atom]
        ranges = tuple(own if own.least == 0 else Range(None) for own in posed.ranges[: ring.nvars()])
        problem = Problem(
            posed.goal.project_to_context(ring, places), posed.kind, (*origins.values(), *above_one), ranges
        )
        theorem = prove(problem)
        for x, kind in above_one:
            bound = sources[formula(x, kind)]
            sources[formula(x, kind)] = combined(make(kind, written(x, atoms), 0), (1, bound))
        for n, (polynomial, kind) in origins.items():
            if (hypothesis := formula(polynomial, kind)) in theorem.hypotheses and hypothesis not in sources:
                sources[hypothesis] = self._follows(make(kind, written(polynomial, atoms), 0), facts[:n], facts[n])
        return self._follows(
            goal, facts, substituted(theorem, dict(zip(variables(ring), atoms, strict=False)), sources)
        )
