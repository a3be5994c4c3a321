"""The gap, divided by a positive term, is not negative at an end of a variable's range, and grows from there."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial, reduce

from flint import fmpq

from verify.errors import Rejected
from verify.kernel import rules
from verify.kernel.axioms import all_of
from verify.kernel.expansion import expanded
from verify.kernel.rules import Theorem
from verify.kernel.symbolic import differentiated
from verify.kernel.terms import ONE, REAL, Term, function, make, replaced
from verify.provers.analysis.ends import End, bound, linear_ends, without
from verify.provers.analysis.expressions import TRANSCENDENTAL, coefficients, is_algebraic, scaled
from verify.provers.analysis.factors import as_positive
from verify.provers.analysis.forms import form
from verify.provers.analysis.regions import Implausible, Move, Region, sign_of
from verify.provers.inference import combined, cut, implication, kind_of
from verify.tactics import lemmas
from verify.tactics.boxes import is_bound
from verify.tactics.calculus import rising
from verify.tactics.context import Context
from verify.tactics.linear import linear
from verify.tactics.logic import follow, instance, specialised, use
from verify.tactics.polynomials import alone, atoms_in, product_term


@dataclass(frozen=True)
class Quotient:
    """A gap over a divisor, as a function of x. `rank` is lower where its derivative is simpler."""

    gap: Term
    divisor: Term
    x: Term
    rank: int

    @cached_property
    def term(self) -> Term:
        return self.gap if self.divisor is ONE else self.gap / self.divisor

    @cached_property
    def _derivative(self) -> tuple[Term, list[Term]]:
        return differentiated(self.term, self.x)

    @property
    def slope(self) -> Term:
        return self._derivative[0]

    def is_smooth_at(self, value: Term, region: Region) -> bool:
        """Whether the samples suggest that it is differentiable there."""
        return region.samples(self.gap).confirm(replaced(all_of(*self._derivative[1]), {self.x: value}))

    def directions(self, region: Region) -> list[int]:
        """At each sample, whether the gap over the divisor's size rises with x (1) or falls (−1); 0 if unknown."""
        samples = region.samples(self.gap)
        return [a * b for a, b in zip(samples.signs(self.slope), samples.signs(self.divisor), strict=True)]

    def direction(self, region: Region) -> int | None:
        """The one direction that is seen, if the divisor keeps its sign; 0 if it seems constant."""
        samples = region.samples(self.gap)
        slope, divisor = samples.sign(self.slope), samples.sign(self.divisor)
        return slope * divisor if slope is not None and divisor else None


def _coefficients_of(atom: Term, gap: Term, x: Term) -> list[tuple[Term, int]]:
    """Divisors that isolate the atom, with their ranks."""
    columns = coefficients(gap, atom)
    lowest, highest = columns[min(columns)], columns[max(columns)]

    def functions_in(term: Term) -> set[str]:
        return {other.op for other in atoms_in(term) if other.op in TRANSCENDENTAL and x in other.variables}

    def is_plain(other: Term) -> bool:
        return other.op == "exp" and list(expanded(other.args[0])) == [alone(x)]

    if atom.op in ("log", "atan"):
        return [(highest, 0 if not functions_in(highest) else 3 if functions_in(highest) & {"log", "atan"} else 1)]
    if atom.op in ("exp", "sqrt") and len(columns) > 1:
        is_lost = atom.op == "exp" and len(columns) == 2 and (not is_plain(atom) or not functions_in(lowest + highest))
        return [(lowest, 1 if is_lost else 3), (highest * atom ** max(columns), 4)]
    if atom is not x:
        return []
    others = [other for other in atoms_in(gap) if x in other.variables and other is not x]
    return [(highest, 1 if max(columns) == 1 and all(map(is_plain, others)) else 3)]


def quotients(gap: Term, x: Term, region: Region) -> list[Quotient]:
    """The gap, and what is left when the coefficient of one function in it is divided out.

    The derivative then loses a logarithm or an arctangent, or a term beside an exponential.
    """
    ranks = {ONE: 2}
    moving = [] if is_algebraic(gap) else [atom for atom in atoms_in(gap) if x in atom.variables]
    for atom in moving:
        for coefficient, rank in _coefficients_of(atom, gap, x):
            with suppress(Rejected):
                divisor = product_term(1, [(f, n) for f, n in form(coefficient, region).factors if x in f.variables])
                ranks[divisor] = min(rank, ranks.get(divisor, rank))
    if list(ranks.values()).count(0) > 1:  # no divisor removes all the logarithms, but repeated derivatives do
        ranks[ONE] = -1
    found = []
    for divisor, rank in sorted(ranks.items(), key=lambda pair: pair[1]):
        with suppress(Rejected):
            differentiated((quotient := Quotient(gap, divisor, x, rank)).term, x)
            found.append(quotient)
    return found


def from_ends(goal: Term, quotient: Quotient, region: Region, cost: int) -> Iterator[Move]:
    """The moves that the samples allow."""
    direction, samples = quotient.direction(region), region.samples(goal)
    is_box = all(is_bound(h) for h in region.hypotheses if quotient.x in h.variables)
    if direction is None:
        return
    for end in linear_ends(quotient.x, region.context):
        if direction in (0, 1 if end.is_lower else -1) and quotient.is_smooth_at(end.value, region):
            start = samples.signs(replaced(quotient.gap, {quotient.x: end.value}))
            if -1 in start:
                continue
            if kind_of(goal) == ">=" or 0 not in start:
                yield Move(cost, partial(_from_end, goal, quotient, end, False, region), is_exact=is_box)
            if kind_of(goal) == ">" and end.is_strict and direction and (0 in start or end.value.variables):
                yield Move(cost, partial(_from_end, goal, quotient, end, True, region))


def _from_end(goal: Term, quotient: Quotient, end: End, is_strict: bool, region: Region, depth: int) -> Theorem:
    """With `is_strict` it is the derivative that makes a strict goal so, and otherwise the value at the end."""
    gap, kind, x = quotient.gap, kind_of(goal), quotient.x
    term, positive = gap, None
    if quotient.divisor is not ONE:
        if (sign := sign_of(quotient.divisor, True, region)) is None:
            raise Rejected("the sign of a divisor is not shown")
        divisor = as_positive(sign)[1]
        term = gap / divisor.conclusion.args[0]
        positive = lemmas.plainly(term.args[1] > 0, divisor)
    others = without(x, region.context)
    try:
        rise = _rise(term if end.is_lower else -term, end, is_strict, others, region, depth)
    except Implausible:
        raise Rejected("the derivative changes its sign") from None
    anchor = make(">=" if is_strict else kind, replaced(term, {x: end.value}), 0)
    try:
        start = region.search.prove_from(others, anchor, depth)
    except Implausible:
        if end.is_strict and anchor.op == ">":
            raise Rejected("the gap is 0 at an end") from None
        point = region.search.hints[-1] if region.search.hints else {}
        if not (value := replaced(end.value, point)).variables:
            region.search.hints.append(point | {x: value})
        raise
    theorem = combined(make(kind, term, 0), (1, rise), (1, start))
    if positive:
        theorem = follow(instance(lemmas.cancel_positive(kind), x=gap, y=term.args[1]), positive, theorem)
    return combined(goal, (1, theorem))


def _rise(term: Term, end: End, is_strict: bool, others: list[Theorem], region: Region, depth: int) -> Theorem:
    """That the term is greater at the upper of x and the end than at the lower, or no less."""
    x, op, search = end.x, ">" if is_strict else ">=", region.search
    far = [other for other in linear_ends(x, region.context) if other.is_lower != end.is_lower]
    closed = [bound(x, end.value, end.is_lower, False), *(other.formula for other in far)]
    inside = [
        bound(x, other.value, other.is_lower, True) for other in sorted((end, *far), key=lambda e: not e.is_lower)
    ]
    fixed = [fact.conclusion for fact in others]

    curve = function(x, term)
    chain_rule = rules.differentiate(curve, x)
    needed, (smooth, rate) = (part.args for part in chain_rule.conclusion.args)
    size = reduce(fmpq.gcd, expanded(rate.args[1]).values(), fmpq(0)) or fmpq(1)
    sign = search.region([*fixed, *inside]).prove(make(op, scaled(1 / size, rate.args[1]), 0), depth)
    found = follow(chain_rule, *(search.region([*fixed, *closed]).prove(condition) for condition in needed))
    slope = combined(make(op, rate.args[0], 0), (size, sign), (1, rules.conjunct(found, rate)))

    low, high = (end.value, x) if end.is_lower else (x, end.value)
    z = region.context.fresh(REAL, term, name=x.data[0] + "′")
    ranges = Context(other.theorem for other in (end, *far))

    def between(theorem: Theorem, conditions: list[Term], order: str) -> Theorem:
        everywhere = rules.generalise(x, implication(conditions, theorem))
        within = all_of(make(order, low, z), make(order, z, high))
        return rules.generalise(
            z, rules.discharge(within, use(specialised(everywhere, z), ranges.assuming(within), linear))
        )

    premises = (
        linear(make(op, high, low), ranges),
        between(rules.conjunct(found, smooth), closed, "<="),
        between(slope, [*inside, *closed], "<"),
    )
    rise = follow(instance(rising(op), f=curve, x=low, y=high), *premises)
    return cut(rules.remark(rise, "monotone", [replaced(term, {x: z}), z, low, high]), *others)
