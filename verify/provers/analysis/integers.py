"""Claims about integers: each value in turn, a real variable in an integer's place, and floors."""

from collections.abc import Iterator
from functools import partial

from verify import limits
from verify.kernel import rules
from verify.kernel.axioms import negation
from verify.kernel.rules import Theorem
from verify.kernel.terms import REAL, ZERO, Term, replaced, subterms
from verify.provers.analysis import elementary, induction, sums
from verify.provers.analysis.ends import interval
from verify.provers.analysis.expressions import (
    TRANSCENDENTAL,
    discrete_atoms,
    found_in,
    has_discrete_atom,
    rational_value,
)
from verify.provers.analysis.regions import Move, Region
from verify.provers.analysis.rewriting import generalised, under_names
from verify.provers.analysis.samples import centre_of, value_of
from verify.provers.analysis.zeros import solutions
from verify.provers.inference import gap_of
from verify.tactics import finite
from verify.tactics.boxes import in_order
from verify.tactics.context import Context
from verify.tactics.linear import implied, rounded
from verify.tactics.logic import axiom

_MOST_NUMBERS = 2_000  # values of an integer, where it is the only variable
_MOST_SET_APART = 64


def _integers(goal: Term, region: Region) -> list[Term]:
    return [x for x in in_order(goal.variables.union(*(h.variables for h in region.hypotheses))) if x.is_integer]


def is_discrete(goal: Term, region: Region) -> bool:
    """Whether there are sums, factorials and their kin, or entries of a family with a hypothesis on all of them."""
    quantified = [hypothesis for hypothesis in region.hypotheses if hypothesis.op == "forall"]
    return has_discrete_atom([goal, *region.hypotheses]) or bool(quantified and found_in([goal], "apply"))


def naming_floors(goal: Term, region: Region) -> Move | None:
    """A floor is an integer variable that lies less than 1 below its argument."""
    if not (floors := found_in([goal, *region.hypotheses], "floor")):
        return None
    facts = Context([*region.context, axiom("floor", x=floors[-1].args[0])]).facts
    return Move(0, partial(generalised, goal, facts, floors[-1:], region))


def each_value(goal: Term, region: Region) -> Iterator[Move]:
    for n in _integers(goal, region):
        values = finite.integer_range(n, region.context)
        if values is not None and len(values) <= (_MOST_NUMBERS if goal.variables <= {n} else limits.MAX_CERTIFIED_K):
            yield Move(0, partial(induction.by_values, n, goal, region.context, region))
            return


def _as_real(goal: Term, n: Term, region: Region) -> Iterator[Move]:
    """The same claim about a real variable: over the whole range, or after the first few integers."""
    x = region.context.fresh(REAL, goal, name=n.data[0] + "′")
    facts = [rounded(fact) if fact in region.context.relations else fact for fact in region.context]
    real, general = region.search.region(replaced(fact.conclusion, {n: x}) for fact in facts), replaced(goal, {n: x})

    def attempt(depth: int) -> Theorem:
        return rules.remark(under_names(goal, facts, {n: x}, region, depth), "real variable", [x, n])

    low, high = interval(n, Context(facts))
    if real.is_plausible(general) or not real.samples(general).points:
        yield Move(0, attempt)
    start = rational_value(low.value) if low else None
    if start is not None and high is None:
        for count in (1, 2, 4, 8, 16, _MOST_SET_APART):
            if real.assuming(x >= start + count).is_plausible(general):
                yield region.splitting(n < start + count, goal, 4)
                return
    elif low is None and (high is None or region.samples(goal).sign(n) is None):
        yield region.splitting(n < 0, goal)


def moves(goal: Term, region: Region) -> Iterator[Move]:
    yield from elementary.moves(goal, region)
    integers, has_discrete_atoms = _integers(goal, region), is_discrete(goal, region)
    values = list(each_value(goal, region))
    if integers and not has_discrete_atoms:
        if goal.variables <= set(integers) and region.search.effort:
            yield from values
        yield from _as_real(goal, integers[0], region)
    yield from values
    if has_discrete_atoms and not values:
        yield from sums.moves(goal, region)
    is_simple = len(discrete_atoms([goal])) <= 3 and not any(
        node.op == "binomial" for total in found_in([goal], "sum") for node in subterms(total)
    )
    if is_simple and not values:
        functions = found_in([goal], *TRANSCENDENTAL)
        for n in integers:  # in a fraction of polynomials in n, the step of an induction is no simpler than the goal
            if has_discrete_atoms or any(n in function.variables for function in functions):
                yield from induction.moves(goal, n, region)
    if has_discrete_atoms and is_simple:
        yield induction.as_unknowns(goal, region)


def between_integers(goal: Term, region: Region) -> Iterator[Move]:
    """A claim that fails between two integers: split there."""
    for n in (x for x in in_order(goal.variables) if x.is_integer):
        for value in solutions(gap_of(goal), n, region) if len(goal.variables) == 1 else [ZERO]:
            if not value.variables and value_of(value).is_finite():
                below = n <= centre_of(value_of(value)).floor()
                if not implied(below, region.context) and not implied(negation(below), region.context):
                    yield region.splitting(below, goal)
                    return
