"""Elementary symmetric polynomials of a known length, which the normal form keeps whole if they are long."""

from collections.abc import Iterator, Sequence
from functools import partial
from math import comb

from verify.budget import check_time
from verify.kernel import rules
from verify.kernel.axioms import e
from verify.kernel.rules import Theorem
from verify.kernel.terms import ONE, Term, as_term, equal
from verify.provers.analysis.expressions import found_in
from verify.provers.analysis.regions import Move, Region
from verify.provers.analysis.rewriting import generalised, with_equations
from verify.provers.inference import combined
from verify.tactics import lemmas
from verify.tactics.algebra import algebra
from verify.tactics.context import Context
from verify.tactics.linear import linear
from verify.tactics.logic import after_rewriting, axiom, use
from verify.tactics.normal import normal_form, normalised
from verify.tactics.polynomials import canonical, total

_MOST_WRITTEN_OUT = 12  # arguments, which give 2¹² terms


def _weights(degree: int, size: int) -> list[int]:
    """e(degree) of the arguments less 1 is the sum of e(0), …, e(degree) of the arguments, with these weights."""
    return [(-1) ** (degree - i) * comb(size - i, degree - i) for i in range(degree + 1)]


def _shifted_signs(family: Term, size: int, context: Context) -> list[Theorem]:
    """That e(0), …, e(size) of the arguments less 1 are ≥ 0, by the recurrence that adds one argument at a time."""
    signs = [combined(ONE >= 0)]
    for n in range(1, size + 1):
        check_time()
        excess = algebra(normal_form(family(n), context) - 1 >= 0, context)
        values = [normal_form(e(i, n, family), context) for i in range(n + 1)]
        recurrences = [
            normalised(use(axiom("elementary_last", i=i, n=n, f=family), Context(), linear), context)
            for i in range(n + 1)
        ]
        earlier, signs = signs, signs[:1]
        for degree in range(1, n + 1):
            weights, lower = _weights(degree, n), earlier[degree - 1]
            product = lemmas.plainly(excess.conclusion.args[0] * lower.conclusion.args[0] >= 0, excess, lower)
            parts = [(1, product), *((1, same) for same in earlier[degree : degree + 1])]
            shifted = canonical(total(value * weight for value, weight in zip(values, weights, strict=False)))
            signs.append(combined(shifted >= 0, *parts, *zip(weights, recurrences, strict=False)))
    return signs


def _by_shifting(goal: Term, atoms: Sequence[Term], region: Region, depth: int) -> Theorem:
    """Write each atom in the elementary polynomials of the arguments less 1, and take those for unknowns ≥ 0."""
    _, length, family = atoms[0].args
    size = int(length.data)
    signs = _shifted_signs(family, size, region.context)
    shifted = [sign.conclusion.args[0] for sign in signs]
    equations = []
    for atom in atoms:
        degree = int(atom.args[0].data)
        value = total(as_term(comb(size - i, degree - i)) * shifted[i] for i in range(degree + 1))
        equations.append(combined(equal(atom, value)))
    facts = [fact for fact in region.context if not fact.conclusion.variables <= family.variables] + signs[1:]
    return after_rewriting(goal, equations, lambda new: generalised(new, facts, shifted[1:], region, depth))


def moves(goal: Term, region: Region) -> Iterator[Move]:
    """If all have the same arguments, and those are ≥ 1, there is no need to write out 2ⁿ terms."""
    atoms = [atom for atom in found_in([goal], "elementary") if all(x.op == "number" for x in atom.args[:2])]
    if len({atom.args[1:] for atom in atoms}) == 1:
        yield Move(0, partial(_by_shifting, goal, atoms, region))
    if atoms and all(atom.args[1].data <= _MOST_WRITTEN_OUT for atom in atoms):
        equations = [rules.write_out(atom) for atom in atoms]
        yield Move(0, partial(with_equations, goal, equations, region.context.facts, region))
