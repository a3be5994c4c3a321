"""Changes of variable that bring an infinite end of a range to 0, or take a root out of a finite one."""

from collections.abc import Iterator
from functools import partial, reduce

from flint import fmpq

from verify.kernel import rules
from verify.kernel.axioms import exp, log, sqrt
from verify.kernel.expansion import expanded
from verify.kernel.rules import Theorem
from verify.kernel.terms import REAL, Term, equal, make, replaced
from verify.provers.analysis.ends import End, bound, interval
from verify.provers.analysis.expressions import TRANSCENDENTAL, found_in, is_algebraic, scaled
from verify.provers.analysis.regions import Move, Region
from verify.provers.analysis.samples import value_of
from verify.provers.analysis.zeros import vanishes_at
from verify.provers.inference import implication
from verify.tactics.logic import follow
from verify.tactics.polynomials import alone, canonical

_COST = 2


def _changed(goal: Term, u: Term, old: Term, new: Term, far: End, region: Region, depth: int) -> Theorem:
    """The goal, from the same with `old` for x, where u is `new` and goes from 0 to its value at the far end."""
    x = far.x
    conditions = [u > 0, bound(u, canonical(replaced(new, {x: far.value})), False, far.is_strict)]
    others = [hypothesis for hypothesis in region.hypotheses if x not in hypothesis.variables]
    theorem = region.search.region([*others, *conditions]).prove(replaced(goal, {x: old}), depth)
    line = region.without(*others)
    special = rules.specialise(rules.generalise(u, implication(conditions, theorem)), new)
    back = follow(special, *map(line.prove, special.conclusion.args[0].args))
    theorem = rules.rewrite(goal, back, [line.prove(equal(x, replaced(old, {u: new})))])
    return rules.remark(theorem, "substitution", [x, old, u])


def _rates(terms: list[Term], x: Term) -> list[fmpq]:
    """The r > 0 for which exp(r·x) or its inverse occurs."""
    exponents = (expanded(node.args[0]) for node in found_in(terms, "exp"))
    return [abs(exponent[alone(x)]) for exponent in exponents if list(exponent) == [alone(x)]]


def _by_exponential(goal: Term, rates: list[fmpq], far: End, region: Region) -> Move:
    u, rate = region.context.fresh(REAL, goal, name="u"), reduce(fmpq.gcd, rates) * (-1 if far.is_lower else 1)
    return Move(_COST, partial(_changed, goal, u, scaled(1 / rate, log(u)), exp(scaled(rate, far.x)), far, region))


def at_end(goal: Term, x: Term, is_lower: bool, region: Region) -> Iterator[Move]:
    """For one end of the range of the only variable."""
    low, high = interval(x, region.context)
    (end, far), sign = (low, high) if is_lower else (high, low), 1 if is_lower else -1
    u = region.context.fresh(REAL, goal, name="u")
    if far is None:
        return
    if end is not None:
        radicands = [root.args[0] for root in found_in([goal], "sqrt")]
        if any(is_algebraic(radicand) and vanishes_at(radicand, x, end.value) for radicand in radicands):
            old, new = canonical(end.value + u**2 * sign), sqrt(scaled(sign, x - end.value))
            yield Move(_COST, partial(_changed, goal, u, old, new, far, region))
    elif rates := _rates([node.args[0] for node in found_in([goal], "sqrt", *TRANSCENDENTAL)], x):
        yield _by_exponential(goal, rates, far, region)
    elif value_of(far.value) * sign < 0:
        old, new = (scaled(-sign, make("inverse", variable)) for variable in (u, x))
        yield Move(_COST, partial(_changed, goal, u, old, new, far, region))
    else:
        yield region.splitting(x <= -sign, goal)
