"""Take the exponential or the logarithm of both sides."""

from collections.abc import Iterator
from functools import partial, reduce

from flint import fmpq

from verify.kernel import rules
from verify.kernel.axioms import exp, log
from verify.kernel.expansion import comparison, expanded
from verify.kernel.rules import Theorem
from verify.kernel.terms import Term, make
from verify.provers.analysis.expressions import coefficients, found_in, scaled
from verify.provers.analysis.forms import form
from verify.provers.analysis.regions import Move, Region
from verify.provers.inference import combined, gap_of, kind_of
from verify.tactics import lemmas
from verify.tactics.logic import axiom, follow, instance
from verify.tactics.polynomials import alone, atoms_in, gap, monomial_term, sole_atom

_HIGH_POWER, _HIGHEST_POWER = 8, 100


def clearing_rate(relation: Term) -> fmpq | None:
    """The least r for which exp(r·gap) has no logarithm, if each logarithm in the gap has a rational coefficient."""
    logarithms = {m: c for m, c in gap(relation).items() if any(atom.op == "log" for atom, _ in m)}
    if not logarithms or not all(sole_atom(monomial) is not None for monomial in logarithms):
        return None
    rate = 1 / reduce(fmpq.gcd, logarithms.values(), fmpq(0))
    return rate if max(abs(c) * rate for c in logarithms.values()) <= _HIGHEST_POWER else None


def exponentiated(relation: Term, rate: fmpq) -> Term:
    return make(kind_of(relation), exp(scaled(rate, gap_of(relation))), 1)


def from_exponential(goal: Term, rate: fmpq, theorem: Theorem) -> Theorem:
    """The goal, from its `exponentiated` form."""
    power, kind = theorem.conclusion.args[0], kind_of(goal)
    if kind == "==":
        order = rules.rearrange(log(power), log(1), [theorem])
    else:
        lemma = instance(lemmas.log_keeps_order(kind.replace(">", "<")), x=1, y=power)
        one, above = lemma.conclusion.args[0].args
        order = follow(lemma, combined(one), combined(above, (1, theorem)))
    steps = (order, 1), (axiom("log_exp", x=power.args[0]), -1), (lemmas.log_one(), 1)
    return rules.remark(combined(goal, *((sign / rate, step) for step, sign in steps)), "exponentiate", [power])


def to_exponential(fact: Theorem, rate: fmpq) -> Theorem:
    """The `exponentiated` form of a fact."""
    wanted, kind = exponentiated(fact.conclusion, rate), kind_of(fact.conclusion)
    exponent = wanted.args[0].args[0]
    sign = combined(make(kind, exponent, 0), (rate, fact))
    if kind == "==":
        return combined(wanted, (1, rules.rearrange(exp(exponent), exp(0), [sign])), (1, lemmas.exp_zero()))
    return follow(instance(lemmas.exp_above_one(kind), x=exponent), sign)


def exponentiating(goal: Term, region: Region, cost: int) -> Iterator[Move]:
    if (rate := clearing_rate(goal)) is not None:
        yield Move(cost, lambda depth: from_exponential(goal, rate, region.prove(exponentiated(goal, rate), depth)))


def _two_sides(goal: Term) -> tuple[Term, Term] | None:
    """Two terms whose difference is the gap, and whose logarithms are simpler than they are."""
    larger, smaller, _ = comparison(goal)
    are_products = all(side.op in ("mul", "power", "exp") for side in (larger, smaller))
    if are_products and any(node.data >= _HIGH_POWER for node in found_in([goal], "power")):
        return larger, smaller
    terms, powers = gap(goal), [atom for atom in atoms_in(gap_of(goal)) if atom.op == "exp" and atom.variables]
    is_plain = len(goal.variables) == 1 and all(list(expanded(p.args[0])) == [alone(*goal.variables)] for p in powers)
    if len(terms) == 2 and powers and not is_plain:
        (low, below), (high, above) = sorted(terms.items(), key=lambda pair: pair[1])
        return (monomial_term(high, above), monomial_term(low, -below)) if below < 0 < above else None
    for atom in powers:
        columns = coefficients(gap_of(goal), atom)
        if found_in([atom], "log") and len(columns) == 2:
            first, second = (columns[n] * atom**n for n in columns)
            return first, -second
    return None


def _by_logarithms(goal: Term, larger: Term, smaller: Term, region: Region, depth: int) -> Theorem:
    kind = kind_of(goal)
    values = [follow(axiom("exp_log", x=side), region.prove(side > 0)) for side in (larger, smaller)]
    difference = form(log(larger) - log(smaller), region)
    signed = region.prove(make(kind, difference.term, 0), depth)
    order = combined(make(kind.replace(">", "<"), log(smaller), log(larger)), (1, signed), (1, difference.equation))
    keeps_order = axiom("exp_rises") if kind == ">" else lemmas.exp_keeps_order()
    powers = follow(instance(keeps_order, x=log(smaller), y=log(larger)), order)
    return rules.remark(combined(goal, (1, powers), (-1, values[0]), (1, values[1])), "logarithms", [larger, smaller])


def taking_logarithms(goal: Term, region: Region, cost: int) -> Iterator[Move]:
    if sides := _two_sides(goal):
        larger, smaller = sides
        samples = region.samples(goal)
        if samples.sign(larger) == samples.sign(smaller) == 1:
            yield Move(cost, partial(_by_logarithms, goal, larger, smaller, region), is_exact=True)
        elif samples.sign(larger) == samples.sign(smaller) == -1:
            yield Move(cost, partial(_by_logarithms, goal, -smaller, -larger, region))
