"""The permutations of the variables that leave a problem as it is, and proofs "without loss of generality"."""

from dataclasses import replace
from functools import cache
from itertools import permutations

from flint import fmpq_mpoly

from verify.errors import Rejected
from verify.kernel import rules
from verify.kernel.rules import Theorem
from verify.kernel.signs import Problem
from verify.kernel.terms import Term, replaced
from verify.provers.inference import combined, implication
from verify.provers.polynomials.statements import (
    Prover,
    applied,
    assumed,
    bounds,
    by_sign,
    conclusion,
    formula,
    opposite,
    polynomials,
    restated,
    used,
    variables,
)

Permutation = tuple[int, ...]
_MOST_PERMUTED = 6  # variables; of more, only the rotations are tried


def permuted(polynomial: fmpq_mpoly, permutation: Permutation) -> fmpq_mpoly:
    """With the variable `permutation[n]` in place of each variable n."""
    ring = polynomial.context()
    return polynomial.compose(*map(ring.gen, permutation))


def symmetries(problem: Problem) -> list[Permutation]:
    """A group of them, with the identity first."""
    moved, size = used(*polynomials(problem)), len(problem.ranges)
    rotations = [moved[n:] + moved[:n] for n in range(len(moved))]
    kinds = list(zip(problem.ranges, problem.goal.degrees(), strict=True))
    found = []
    for images in permutations(moved) if len(moved) <= _MOST_PERMUTED else rotations:
        mapping = dict(zip(moved, images, strict=True))
        if all(kinds[n] == kinds[image] for n, image in mapping.items()):
            permutation = tuple(mapping.get(n, n) for n in range(size))
            keeps_facts = all((permuted(fact, permutation), kind) in problem.facts for fact, kind in problem.facts)
            if keeps_facts and permuted(problem.goal, permutation) == problem.goal:
                found.append(permutation)
    return found


def by_symmetry(problem: Problem, prove: Prover) -> Theorem:
    """Assume that one variable is the least of those that the symmetries can put in its place."""
    group, ring = symmetries(problem), problem.goal.context()
    orbits = [{permutation[n]: permutation for permutation in reversed(group)} for n in range(len(problem.ranges))]
    least = max(reversed(range(len(orbits))), key=lambda n: len(orbits[n]))
    orbit, x = orbits[least], ring.gens()
    if len(orbit) < 2:
        raise Rejected("the problem has no symmetry")
    others = sorted(orbit.keys() - {least})
    ordered = replace(problem, facts=(*problem.facts, *((x[n] - x[least], ">=") for n in others)))
    theorem = prove(ordered)
    needed = [fact for fact in (*bounds(ordered), *ordered.facts) if formula(*fact) in theorem.hypotheses]
    lemma, names = implication([formula(*fact) for fact in needed], theorem), variables(ring)

    def from_least(best: int, above: dict[int, list[Theorem]], waiting: list[int]) -> Theorem:
        """`above` holds, for each variable compared so far, inequalities that add up to its excess over the best."""
        if waiting:
            rival, fact = waiting[0], (x[waiting[0]] - x[best], ">=")
            step = assumed(opposite(fact))
            lowered = {n: [*chain, step] for n, chain in above.items()} | {best: [step]}
            stays = from_least(best, above | {rival: [assumed(fact)]}, waiting[1:])
            return by_sign(fact, stays, from_least(rival, lowered, waiting[1:]))
        permutation = orbit[best]

        def proof(place: int, condition: Term) -> Theorem:
            image = permuted(needed[place][0], permutation), needed[place][1]
            if image in problem.facts or image in bounds(problem):
                return restated(condition, assumed(image))
            return combined(condition, *((1, step) for step in above[used(image[0] + x[best])[0]]))

        values = {name: names[image] for name, image in zip(names, permutation, strict=True)}
        return rules.modus_ponens(bridge(best), applied(lemma, values, proof))

    @cache
    def bridge(best: int) -> Theorem:
        """The goal in permuted variables implies the goal."""
        goal = conclusion(problem)
        image = replaced(goal, {name: names[n] for name, n in zip(names, orbit[best], strict=True)})
        return rules.discharge(image, restated(goal, rules.assume(image)))

    return rules.remark(from_least(least, {}, others), "symmetry", [names[n] for n in (least, *others)])
