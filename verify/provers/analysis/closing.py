"""The ways to finish a goal with no further search: ball arithmetic, and algebra in the atoms."""

import operator
import random
from itertools import product

from flint import fmpq

from verify import limits
from verify.errors import Rejected
from verify.kernel.rules import Theorem
from verify.kernel.signs import Problem
from verify.kernel.terms import Term, as_term
from verify.provers.analysis.exponentials import clearing_rate, exponentiated, from_exponential, to_exponential
from verify.provers.analysis.expressions import found_in
from verify.provers.analysis.regions import Region
from verify.provers.analysis.samples import truth_at, value_of
from verify.provers.inference import gap_of, kind_of
from verify.provers.polynomials.tactic import polynomially
from verify.tactics.algebra import algebra
from verify.tactics.boxes import Stuck, by_boxes, in_order, is_bound, variable_bounds
from verify.tactics.context import Context, SignSearch
from verify.tactics.polynomials import canonical
from verify.tactics.signs.encoding import Certificate
from verify.tactics.signs.search import certify
from verify.tactics.signs.subdivision import can_subdivide, settle, subdivide

_MOST_SIDES = 6
_FIRST_WORK = 6_000  # coefficients that subdivision may look at; each round allows six times as many
_LONGEST_SAMPLED = 3_000
_SHORT = 16  # terms of a polynomial


def _has_margin_at_corners(goal: Term, region: Region, bits: int) -> bool:
    """Whether the variables are bounded, and no corner of their box shows that branch and bound would fail."""
    bounds, sides = variable_bounds(region.context, bits // 2), in_order(goal.variables)
    if len(sides) > _MOST_SIDES or not all((x, upward) in bounds for x in sides for upward in (False, True)):
        return False
    binding = [h for h in region.hypotheses if not is_bound(h)]
    for corner in product(*([bounds[x, upward].conclusion.args[1].data for upward in (False, True)] for x in sides)):
        point = dict(zip(sides, corner, strict=True))
        if not value_of(gap_of(goal), point) > 0 and all(truth_at(h, point) is not False for h in binding):
            return False
    return True


def on_boxes(goal: Term, region: Region) -> Theorem:
    """By branch and bound, with more boxes and more digits in each round."""
    effort, numbers = region.search.effort, found_in([goal, *region.hypotheses], "number")
    longest = max((number.data.height_bits() for number in numbers), default=0)
    bits = min(96 + 32 * effort + (2 * longest if longest > 48 else 0), limits.MAX_BOX_BITS)
    if not _has_margin_at_corners(goal, region, bits):
        raise Rejected("a variable is unbounded, or the goal has no margin")
    try:
        return by_boxes(goal, region.context, 400 * 5**effort, bits)
    except Stuck as stuck:
        region.search.hints.append({x: as_term(value) for x, value in stuck.centre.items()})
        region.stuck[canonical(gap_of(goal))] = stuck.centre
        raise


def sign_search(effort: int) -> SignSearch:
    """Certificates by domination and subdivision. Linear programs are slow to start, so they wait for some effort."""

    def search(problem: Problem) -> Certificate | None:
        if (found := settle(problem)) is not None or _fails_somewhere(problem):
            return found
        work = _FIRST_WORK * 6**effort
        found = certify(problem, is_quick=True)
        if found is None:
            found = subdivide(problem, work)
        is_time = effort >= (1 if len(problem.goal) <= _SHORT or not can_subdivide(problem, work) else 2)
        return certify(problem) if found is None and is_time else found

    return search


def _fails_somewhere(problem: Problem) -> bool:
    """Whether one of some random points, of every size, satisfies the facts and not the goal."""
    polynomials = [problem.goal, *(fact for fact, _ in problem.facts)]
    if len(problem.goal) > _LONGEST_SAMPLED or max(max(p.degrees()) for p in polynomials) > _LONGEST_SAMPLED:
        return False
    holds, draw = {">=": operator.ge, ">": operator.gt, "==": operator.eq}, random.Random(0)
    for _ in range(24):
        steps = ((own.least, fmpq(2) ** draw.randint(-8, 8)) for own in problem.ranges)
        point = [step * draw.choice((-1, 1)) if least is None else least + step for least, step in steps]
        if not holds[problem.kind](problem.goal(*point), 0) and all(holds[k](f(*point), 0) for f, k in problem.facts):
            return True
    return False


def in_atoms(goal: Term, context: Context, effort: int) -> Theorem:
    """By algebra with the laws of exp and log, which takes the atoms that are left for independent."""
    try:
        return algebra(goal, context.searching(sign_search(effort)))
    except Rejected:
        if not effort:
            raise
    return polynomially(goal, context, effort - 1)


def with_exponentiated_facts(region: Region) -> Context:
    """The hypotheses, with those that are linear in logarithms exponentiated too."""
    rates = {
        fact: clearing_rate(fact.conclusion) for fact in region.context.relations if kind_of(fact.conclusion) != "!="
    }
    return region.context.knowing(*(to_exponential(fact, rate) for fact, rate in rates.items() if rate))


def by_exponentials(goal: Term, rate: fmpq, region: Region) -> Theorem:
    """By algebra on the exponentials of both sides."""
    return from_exponential(
        goal, rate, in_atoms(exponentiated(goal, rate), with_exponentiated_facts(region), region.search.effort)
    )
