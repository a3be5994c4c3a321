"""Induction on an integer, in which sums, products and factorials lose their last term."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import product

from flint import arb, fmpq

from verify.errors import Rejected
from verify.kernel import rules
from verify.kernel.axioms import all_of, factorial
from verify.kernel.rules import Theorem
from verify.kernel.terms import Term, as_term, make, replaced
from verify.provers.analysis.ends import interval
from verify.provers.analysis.expressions import (
    coefficients,
    discrete_atoms,
    found_in,
    has_discrete_atom,
    rational_value,
    scaled,
)
from verify.provers.analysis.instances import entries, instances, schemas
from verify.provers.analysis.regions import Move, Region
from verify.provers.analysis.rewriting import generalised, without_redundant
from verify.provers.analysis.samples import centre_of, value_of
from verify.provers.analysis.zeros import simplest_between
from verify.provers.inference import combined, gap_of, implication, kind_of
from verify.tactics import finite, lemmas
from verify.tactics.boxes import in_order
from verify.tactics.context import Context, assume
from verify.tactics.induction import by_induction, earlier_case
from verify.tactics.linear import linear, rounded
from verify.tactics.logic import after_rewriting, axiom, by_cases, chained, directly, follow, instance, rewritten, use
from verify.tactics.normal import normal_equations, normal_form, normalised
from verify.tactics.positivity import best_sign, evidently

_MOST_PEELED = 12  # terms of one sum or factorial
_MOST_DISCRETE_ATOMS = 6
_STEPS_FOR_A_VALUE = 20
_STARTS = (0, 1, 2, 4, 8, 16, 32, 64)  # how many first cases are proved apart
_FAR = (1, 2, 3, 5, 10, 100, 10**4, 10**8)  # steps beyond the start, at which a tail is compared with its estimate
_FAR_WRITTEN_OUT = 100
_SLACK = fmpq(1, 10**30)


def _length(atom: Term) -> Term:
    return atom.args[0] if atom.op == "factorial" else atom.args[1]


def _is_shorter(other: Term, atom: Term) -> bool:
    """Whether the two differ only in that the atom has a few more terms."""
    fixed = {"sum": (0, 2), "elementary": (2,), "factorial": ()}[atom.op]
    excess = rational_value(_length(atom) - _length(other)) if other.op == atom.op else None
    return excess is not None and 0 < excess <= _MOST_PEELED and all(atom.args[n] is other.args[n] for n in fixed)


def _peeled(atom: Term, context: Context) -> Theorem:
    """That a sum, a product or a factorial is a shorter one with its last term."""
    if atom.op == "factorial":
        shorter = atom.args[0] - 1
        recurrence = use(axiom("factorial_next", n=shorter), context, linear)
        return chained(lemmas.same(atom, factorial(shorter + 1)), recurrence)
    if atom.op == "sum":
        return use(axiom("sum_last", a=atom.args[0], b=atom.args[1], f=atom.args[2]), context, linear)
    degree, size, family = atom.args
    recurrence = use(axiom("elementary_last", i=degree, n=size, f=family), context, linear)
    with suppress(Rejected):
        return rewritten(
            recurrence, [use(axiom("elementary_outside", i=degree, n=size - 1, f=family), context, linear)]
        )
    return recurrence


def _recurrence(formulas: Sequence[Term], context: Context) -> Theorem | None:
    """An equation that brings the sums and factorials of the formulas one step closer to each other."""
    for atom in found_in(formulas, "binomial"):
        if all(arg.is_integer for arg in atom.args):
            with suppress(Rejected):
                values = use(instance(lemmas.binomial_value(), n=atom.args[0], i=atom.args[1]), context, linear)
                return rules.conjunct(values, values.conclusion.args[-1])
    atoms = [atom for atom in found_in(formulas, "sum", "elementary", "factorial") if _length(atom).is_integer]
    for atom in atoms:
        if any(_is_shorter(other, atom) for other in atoms):
            with suppress(Rejected):
                return _peeled(atom, context)
    return None


def _by_recurrences(goal: Term, context: Context, region: Region, depth: int) -> Theorem:
    """Bring the sums and factorials to common lengths, and take them for unknowns."""
    facts = [normalised(fact, context) for fact in context.relations]
    if equations := normal_equations(goal, context):
        return after_rewriting(goal, equations, lambda new: _by_recurrences(new, context, region, depth))
    quantified = [fact for fact in context if fact.conclusion.op == "forall"]
    formulas = [goal, *(fact.conclusion for fact in facts)]
    if equation := _recurrence(formulas, context):
        known = Context([*quantified, *(rewritten(fact, [equation]) for fact in facts)])
        return after_rewriting(goal, [equation], lambda new: _by_recurrences(new, known, region, depth))
    facts += [normalised(fact, context) for fact in instances(entries(*formulas), schemas(context), context)]
    atoms = discrete_atoms([goal, *(fact.conclusion for fact in facts)])
    if len(atoms) > _MOST_DISCRETE_ATOMS:
        raise Rejected("there are too many sums to take them for unknowns")
    signs = (_sign_of(atom, context) for atom in atoms)
    return generalised(goal, without_redundant(facts) + [sign for sign in signs if sign], atoms, region, depth)


def _sign_of(atom: Term, context: Context) -> Theorem | None:
    """By form; or for a sum, by what the hypotheses say of each term."""
    if atom.op != "sum":
        return best_sign(atom, context)
    low, high, summand = atom.args
    i = context.fresh("integer", atom)
    inside = context.assuming(all_of(low <= i, i <= high))
    facts = instances(entries(summand(i)), schemas(context), inside)
    if (sign := best_sign(summand(i), inside.knowing(*facts))) is None:
        return None
    each = rules.discharge(all_of(low <= i, i <= high), combined(summand(i) >= 0, (1, sign)))
    return follow(axiom("sum_nonnegative", x=low, y=high, f=summand), rules.generalise(i, each))


def as_unknowns(goal: Term, region: Region) -> Move:
    return Move(1, partial(_by_recurrences, goal, region.context, region))


def _from_quantified(goal: Term, context: Context) -> Theorem:
    """A hypothesis about fewer indices, from the same about more."""
    facts = instances(entries(goal), schemas(context), context)
    for schema, index in product(schemas(context), in_order(x for x in goal.variables if x.is_integer)):
        with suppress(Rejected):
            if len(schema.indices) == 1:
                facts.append(schema.at([index], context))
    return evidently(goal, context.knowing(*facts))


def by_values(n: Term, goal: Term, context: Context, region: Region, depth: int) -> Theorem:
    """The goal at each value that the context leaves to the integer. These goals do not use up the round."""

    def at_value(case: Term, known: Context) -> Theorem:
        facts = [fact for fact in finite.written_out(known) if fact.conclusion.op != "forall"]
        with region.search.granting(_STEPS_FOR_A_VALUE):
            return region.search.prove_from(without_redundant(facts), case, depth)

    return finite.each_value(n, goal, context, at_value)


def _least(n: Term, region: Region) -> int | None:
    low = interval(n, Context(map(rounded, region.context.relations)))[0]
    value = rational_value(low.value) if low else None
    return int(value.p) if value is not None and value.q == 1 else None


def _by_induction(goal: Term, n: Term, last: int, region: Region, depth: int) -> Theorem:
    """The cases up to `last` are proved one by one, and each later one from the one before."""
    carried = [h for h in region.hypotheses if n in h.variables]
    fixed = Context(assume(h) for h in region.hypotheses if h not in carried)

    def step(formula: Term, with_earlier: Context) -> Theorem:
        def base(_: Term, context: Context) -> Theorem:
            return by_values(n, goal, context, region, depth)

        def later(_: Term, context: Context) -> Theorem:
            before = earlier_case(context.knowing(*with_earlier), n - 1)
            before = rules.modus_ponens(before, directly(before.conclusion.args[0], context, _from_quantified))
            return _by_recurrences(goal, context.knowing(before), region, depth)

        return implication(carried, by_cases(n <= last, goal, fixed.assuming(*carried), base, later))

    whole = by_induction(make("implies", all_of(*carried), goal), [n], n - (_least(n, region) or 0), fixed, step)
    return follow(whole, *map(assume, carried))


def _with_tail(goal: Term, n: Term, tail: Term, start: int, region: Region, depth: int) -> Theorem:
    """From `start` on the gap is at least the tail, which is positive and falls as fast: the sum telescopes."""
    beyond = region.assuming(make("not", n < start))
    stronger = gap_of(goal) >= tail
    theorem = combined(goal, (1, _by_induction(stronger, n, start, beyond, depth)), (1, beyond.prove(tail > 0, depth)))
    return by_cases(
        n < start, goal, region.context, lambda *_: region.assuming(n < start).prove(goal, depth), lambda *_: theorem
    )


def _tails(goal: Term, n: Term, first: int) -> Iterator[tuple[Term, int]]:
    """For a bound on a convergent sum: estimates of what is yet to come, each with an n from which it seems to do."""
    totals = found_in([goal], "sum")
    if goal.variables != {n} or len(totals) != 1 or kind_of(goal) not in (">", ">="):
        return
    (low, high, summand), columns = totals[0].args, coefficients(gap_of(goal), totals[0])
    if low.op != "number" or list(columns) != [0, 1] or columns[0].variables or columns[1].variables:
        return
    term = -columns[1] * summand(high)

    def at(size: int, number: Term) -> arb:
        return value_of(normal_form(replaced(number, {n: as_term(size)}), Context()))

    for start in (max(first + count, 1) for count in _STARTS):
        for unit in (term, term * n):
            ratio = term / (replaced(unit, {n: n - 1}) - unit)
            ratios = [
                at(start + step, ratio) for step in _FAR if step <= _FAR_WRITTEN_OUT or not has_discrete_atom([term])
            ]
            room = at(start, gap_of(goal) / unit)
            if room.is_finite() and all(value > 0 for value in ratios):
                least, most = max(map(centre_of, ratios)) - _SLACK, centre_of(room) + _SLACK
                if least < most:
                    yield scaled(simplest_between(least, most), unit), start
                    return


def moves(goal: Term, n: Term, region: Region) -> Iterator[Move]:
    if (first := _least(n, region)) is None or n not in goal.variables:
        return
    for tail, start in _tails(goal, n, first):
        yield Move(2, partial(_with_tail, goal, n, tail, start, region))
    for count in _STARTS[: 1 + 2 * region.search.effort]:
        yield Move(2, partial(_by_induction, goal, n, first + count, region))
