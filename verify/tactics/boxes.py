"""Proofs by ball arithmetic: formulas about numbers, rational bounds, and branch and bound on a box."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

from flint import arb, ctx, fmpq

from verify import limits
from verify.budget import check_time
from verify.errors import Imprecise, Rejected
from verify.kernel import rules
from verify.kernel.enclosures import Box, Evaluation, TaylorForm, halved
from verify.kernel.expansion import CONSTANT, Monomial, comparison, expanded
from verify.kernel.rules import Theorem
from verify.kernel.terms import RELATIONS, Term, make, subterms, unfolded
from verify.language.ordering import stable_key
from verify.tactics.context import Context, is_relation
from verify.tactics.polynomials import alone, gap, monomial_term, number_in, order

Bounds = dict[tuple[Term, bool], Theorem]
"""Theorems x >= a, under the key (x, False), and x <= b, under (x, True), for rational a and b."""

_PRECISIONS = (64, 256, 1_024, limits.MAX_BOX_BITS)
_MOST_SIDES = 8
_LONGEST_BOUND = 20_000  # bits
_ENCLOSED = {"number", "pi", "variable", "add", "mul", "power", "inverse", "exp", "log", "sqrt", "sin", "cos", "atan"}
_ENCLOSED |= {"if", "not", "implies", "and", "or", *RELATIONS}


class Stuck(Imprecise):
    """Branch and bound gave up at the box with this `centre`."""

    def __init__(self, sides: Sequence[Term], box: Box, is_out_of_cuts: bool) -> None:
        super().__init__("ball arithmetic does not show the formula on a box")
        self.centre = {x: (low + high) / 2 for x, (low, high) in zip(sides, box, strict=True)}
        self.is_out_of_cuts = is_out_of_cuts


def in_order(terms: Iterable[Term]) -> list[Term]:
    """Variables by name, and other terms after them in an order that is the same in every process."""
    return sorted(terms, key=lambda x: (0, x.data[0], stable_key(x)) if x.op == "variable" else (1, "", stable_key(x)))


def can_enclose(term: Term) -> bool:
    """Whether ball arithmetic knows every operation in the term."""
    return all(node.op in _ENCLOSED for node in subterms(term))


def _refolded(goal: Term, theorem: Theorem) -> Theorem:
    return theorem if theorem.conclusion is goal else rules.unfold(goal, theorem)


def numerically(goal: Term, context: Context | None = None) -> Theorem:
    """Prove a formula with no variables, at rising precision."""
    formula = unfolded(goal)
    if not formula.variables:
        for bits in _PRECISIONS:
            with ctx.workprec(bits):
                truth = Evaluation({}).truth(formula)
            if truth:
                return _refolded(goal, rules.enclose(formula, [], [], bits, [-1]))
            if truth is False:
                raise Rejected("the formula is false")
    raise Imprecise("ball arithmetic does not show the formula")


def rounded(ball: arb, upward: bool, bits: int) -> fmpq:
    """A rational of about so many significant bits, strictly above or below the ball."""
    if not ball.is_finite():
        raise Imprecise("a number is undefined, or cannot be enclosed")
    mantissa, exponent = (ball.upper() if upward else ball.lower()).man_exp()
    if abs(exponent) > _LONGEST_BOUND:
        raise Imprecise("a bound is too long to write out")
    step = fmpq(2) ** (int(exponent) + mantissa.bit_length() - bits)
    steps = mantissa * fmpq(2) ** int(exponent) / step
    return (steps.floor() + 1 if upward else steps.ceil() - 1) * step


def ball_of(number: Term, bits: int = 64) -> arb:
    """A ball around a term with no variables, with so many correct bits if some precision gives them."""
    number = unfolded(number)
    for precision in _PRECISIONS:
        with ctx.workprec(precision + bits):
            ball = arb(Evaluation({})(number))
        if ball.rel_accuracy_bits() >= bits:
            break
    return ball


@lru_cache(maxsize=4_096)
def rational_bound(number: Term, upward: bool, bits: int = 40) -> Theorem:
    """number <= q, or number >= q, for a rational q that agrees with it to about so many bits."""
    op = "<=" if upward else ">="
    if (value := number_in(expanded(number))) is not None:
        return rules.linear(make(op, number, value), [], [])
    with ctx.workprec(bits + 64):
        return numerically(make(op, number, rounded(ball_of(number, bits + 8), upward, bits)))


def _end(bound: Theorem) -> fmpq:
    return bound.conclusion.args[1].data


def _monomial_bound(monomial: Monomial, upward: bool, known: Bounds, bits: int) -> Theorem:
    """A rational bound on a product of atoms, from those on its variables."""
    term = monomial_term(monomial)
    if (term, upward) in known:
        return known[term, upward]
    if not term.variables:
        return rational_bound(term, upward, bits)
    sides = in_order(term.variables)
    lower, upper, box = _box(sides, known)
    with ctx.workprec(bits + 24):
        end = rounded(arb(TaylorForm(sides, box, 0)(unfolded(term))), upward, bits)
    goal = term <= end if upward else term >= end
    return _refolded(goal, rules.enclose(unfolded(goal), lower, upper, bits + 24, [-1]))


def _bounds_from(fact: Theorem, known: Bounds, bits: int) -> Iterator[tuple[Term, bool, Theorem]]:
    """Better bounds on the variables in which the fact is linear."""
    kind, terms = comparison(fact.conclusion)[2], gap(fact.conclusion)
    for x in in_order(fact.conclusion.variables) if kind != "!=" else ():
        own = alone(x)
        others = [monomial for monomial in sorted(terms, key=order) if monomial not in (own, CONSTANT)]
        if own not in terms or any(x in atom.variables for monomial in others for atom, _ in monomial):
            continue
        for sign in (1, -1) if kind == "==" else (1,):
            upward, scale = sign * terms[own] < 0, 1 / abs(terms[own])
            with suppress(Rejected):
                used = [_monomial_bound(monomial, sign * terms[monomial] > 0, known, bits) for monomial in others]
                rest = sum(
                    (terms[m] * _end(bound) for m, bound in zip(others, used, strict=True)), terms.get(CONSTANT, 0)
                )
                end, old = -rest / terms[own], known.get((x, upward))
                if old is None or (end < _end(old) if upward else end > _end(old)):
                    goal, weights = x <= end if upward else x >= end, [abs(terms[m]) * scale for m in others]
                    is_stated = goal is fact.conclusion
                    yield x, upward, fact if is_stated else rules.linear(goal, [fact, *used], [sign * scale, *weights])


@lru_cache(maxsize=256)
def _propagated(facts: tuple[Theorem, ...], bits: int) -> Bounds:
    known: Bounds = {}
    for _ in range(_MOST_SIDES):
        count = len(known)
        for fact in facts:
            for x, upward, bound in _bounds_from(fact, known, bits):
                known[x, upward] = bound
        facts = tuple(fact for fact in facts if len(fact.conclusion.variables) > 1)
        if len(known) == count:
            break
    return known


def variable_bounds(context: Context, bits: int = 40) -> Bounds:
    """Rational bounds on the variables, by propagating them through the facts that are linear in one."""
    return _propagated(context.relations, bits)


def _box(sides: Sequence[Term], bounds: Bounds) -> tuple[list[Theorem], list[Theorem], Box]:
    if not all((x, upward) in bounds for x in sides for upward in (False, True)):
        raise Rejected("a variable is not bounded on both sides")
    lower, upper = [bounds[x, False] for x in sides], [bounds[x, True] for x in sides]
    return lower, upper, tuple((_end(low), _end(high)) for low, high in zip(lower, upper, strict=True))


def _side_to_halve(target: Term, sides: Sequence[Term], box: Box, whole: Box) -> int:
    """The side that widens the target's enclosure most, unless it has been cut far more often than another."""
    shares = [float((high - low) / (top - bottom or 1)) for (low, high), (bottom, top) in zip(box, whole, strict=True)]
    widest = shares.index(max(shares))
    if len(box) == 1 or not is_relation(target):
        return widest
    centre = {x: arb((low + high) / 2) for x, (low, high) in zip(sides, box, strict=True)}
    balls = [
        Evaluation(centre | {x: arb(low).union(arb(high))}).bound(target)
        for x, (low, high) in zip(sides, box, strict=True)
    ]
    widths = [float(ball.rad()) if ball.is_finite() else float("inf") for ball in balls]
    worst = widths.index(max(widths))
    return worst if shares[worst] > shares[widest] / 64 else widest


def find_cuts(formula: Term, sides: Sequence[Term], whole: Box, bits: int, most: int) -> list[int]:
    """At most so many cuts with which `rules.enclose` accepts the formula. It gives up where a box's centre fails."""
    target = formula.args[1] if formula.op == "implies" else formula
    degree = 7 if len(sides) == 1 else 2
    cuts: list[int] = []
    waiting = [(whole, 0)]
    with ctx.workprec(bits):
        while waiting:
            check_time()
            box, depth = waiting.pop()
            if TaylorForm(sides, box, 0).truth(formula):
                cuts.append(-1)
            elif TaylorForm(sides, box, degree).truth(formula):
                cuts.append(-1 - degree)
            else:
                centre = Evaluation({x: arb((low + high) / 2) for x, (low, high) in zip(sides, box, strict=True)})
                if len(cuts) > most or depth > bits * len(box) // 2 or not centre.truth(formula):
                    raise Stuck(sides, box, len(cuts) > most)
                cuts.append(_side_to_halve(target, sides, box, whole))
                waiting += [(half, depth + 1) for half in reversed(halved(box, cuts[-1]))]
    return cuts


def on_box(
    goal: Term, bounds: Bounds, sides: Sequence[Term], facts: Sequence[Theorem], bits: int, most: int
) -> Theorem:
    """Prove the goal where the terms `sides` lie within their bounds, and the facts hold."""
    lower, upper, box = _box(sides, bounds)
    if any(low > high for low, high in box):
        raise Rejected("the box is empty")
    with ctx.workprec(bits):
        facts = [fact for fact in facts if not TaylorForm(sides, box, 0).truth(unfolded(fact.conclusion))]
    stated = make("implies", make("and", *[fact.conclusion for fact in facts]), goal) if facts else goal
    formula = unfolded(stated)
    theorem = _refolded(stated, rules.enclose(formula, lower, upper, bits, find_cuts(formula, sides, box, bits, most)))
    return rules.remark(rules.modus_ponens(theorem, rules.conjoin(facts)) if facts else theorem, "boxes", sides)


def by_boxes(goal: Term, context: Context, most: int = 2_000, bits: int = 96) -> Theorem:
    """Prove a formula that holds with a margin, on the box that the context gives its variables, in so many cuts."""
    if not goal.variables:
        return numerically(goal)
    if len(goal.variables) > _MOST_SIDES or not can_enclose(unfolded(goal)):
        raise Rejected("ball arithmetic cannot evaluate the goal, or it has too many variables")
    bounds, sides = variable_bounds(context, bits // 2), set(goal.variables)
    bounded = {x for x, upward in bounds if (x, not upward) in bounds}
    facts = []
    for fact in context.facts:
        own = fact.conclusion.variables
        fits = own <= bounded and own & goal.variables and len(sides | own) <= _MOST_SIDES
        if fits and not is_bound(fact.conclusion) and can_enclose(unfolded(fact.conclusion)):
            facts.append(fact)
            sides |= own
    return on_box(goal, bounds, in_order(sides), facts, bits, most)


def is_bound(formula: Term) -> bool:
    """Whether the formula only compares one variable with a number, so that the box says as much."""
    if not is_relation(formula) or len(formula.variables) > 1 or comparison(formula)[2] == "!=":
        return False
    moving = [monomial for monomial in gap(formula) if any(atom.variables for atom, _ in monomial)]
    return moving == [alone(x) for x in formula.variables]
