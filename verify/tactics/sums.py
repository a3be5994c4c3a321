"""Compare finite sums term by term, or products of two sums pair by pair."""

from collections.abc import Mapping, Sequence

from flint import fmpq

from verify.errors import Rejected
from verify.kernel import rules
from verify.kernel.axioms import all_of, negation
from verify.kernel.expansion import comparison, expanded
from verify.kernel.fractions import Field
from verify.kernel.rules import Theorem
from verify.kernel.terms import ZERO, Term, as_term, equal, function, make
from verify.tactics import lemmas
from verify.tactics.algebra import algebra
from verify.tactics.context import Context, Tactic
from verify.tactics.linear import linear
from verify.tactics.logic import axiom, chained, follow, instance, right_sides, symmetric, use
from verify.tactics.normal import for_each_term, in_normal_form, normal_form, rewritten_right
from verify.tactics.polynomials import (
    as_sum,
    atoms_in,
    atoms_of_fractions,
    from_flint,
    number_in,
    product,
    raised,
    total,
)

Products = list[tuple[Term, list[Term]]]  # coefficients, each with the sums that it multiplies
_MOST_END_TERMS = 100


def _cleared(goal: Term, context: Context) -> tuple[Products, Term, Theorem]:
    """The gap, times a positive term that clears the sums from its denominators: as products, and as one term.

    The theorem says that the goal follows if that term has the right sign.
    """
    larger, smaller, kind = comparison(goal)
    if kind not in (">=", "=="):
        raise Rejected("sums are compared by ≤, ≥ or =")
    difference = larger - smaller
    divisors = [atom.args[0] for atom in atoms_of_fractions(difference) if atom.op == "inverse"]
    nonzero = [algebra(negation(equal(divisor, 0)), context) for divisor in divisors]
    field = Field([difference], [], [], [theorem.conclusion for theorem in nonzero])
    fraction, atoms = field(difference), list(field.atoms)
    sums = [n for n, atom in enumerate(atoms) if atom.op == "sum"]
    with_sums = {f: n for f, n in fraction.powers.items() if any(field.factors[f].degrees()[m] > 0 for m in sums)}

    def written(powers: Mapping[int, int]) -> Term:
        return product(raised(from_flint(field.factors[f], atoms), n) for f, n in powers.items())

    outside = {f: n for f, n in fraction.powers.items() if f not in with_sums}
    nonzero += [algebra(negation(equal(written({f: 1}), 0)), context) for f, n in outside.items() if n < 0]
    numerator = field.polynomial(fraction.constant, {f: n for f, n in with_sums.items() if n > 0})
    grouped: dict[tuple[int, ...], list[Term]] = {}
    for powers, coefficient in numerator.terms():
        rest = (raised(atom, int(powers[n])) for n, atom in enumerate(atoms) if powers[n] and n not in sums)
        grouped.setdefault(tuple(int(powers[n]) for n in sums), []).append(product([as_term(coefficient), *rest]))
    products = [
        (
            product([written(outside), total(terms)]),
            [atoms[n] for n, m in zip(sums, powers, strict=True) for _ in range(m)],
        )
        for powers, terms in grouped.items()
    ]
    cleared = total(product([coefficient, *factors]) for coefficient, factors in products)
    multiplier = written({f: -n for f, n in with_sums.items() if n < 0})
    identity = rules.polynomial(equal(difference * multiplier, cleared), [], [], [], nonzero, {})
    signed = make(kind, cleared, 0)
    scaled = rules.linear(make(kind, difference * multiplier, 0), [identity, rules.assume(signed)], [fmpq(1)] * 2)
    cancel = instance(lemmas.cancel_positive(kind), x=difference, y=multiplier)
    found = rules.linear(goal, [follow(cancel, algebra(multiplier > 0, context), scaled)], [fmpq(1)])
    return products, cleared, rules.discharge(signed, found)


def _linearity(low: Term, high: Term, i: Term, parts: Sequence[tuple[Term, Term]]) -> Theorem:
    """That the sum of Σ coefficient·term is Σ coefficient·sum, for terms in i and coefficients that are free of it."""
    summand, value, steps = ZERO, [], [instance(lemmas.sum_zero(), x=low, y=high)]
    for coefficient, term in parts:
        steps.append(axiom("sum_linear", x=low, y=high, z=coefficient, f=function(i, term), g=function(i, summand)))
        summand = coefficient * term + summand
        value.append(coefficient * make("sum", low, high, function(i, term)))
    whole = make("sum", low, high, function(i, summand))
    return rules.linear(equal(whole, total(value)), steps, [fmpq(1)] * len(steps))


def _summed(low: Term, high: Term, i: Term, parts: Sequence[tuple[Term, Term]], sign: Theorem) -> Theorem:
    """That Σ coefficient·sum is ≥ 0 or = 0, from that sign of Σ coefficient·term for i in the range."""
    linearity, kind = _linearity(low, high, i, parts), sign.conclusion.op
    whole, value = linearity.conclusion.args
    each = rules.linear(make(kind, whole.args[2](i), 0), [sign], [fmpq(1)])
    if kind == "==":
        summed = chained(for_each_term(low, high, i, each), instance(lemmas.sum_zero(), x=low, y=high))
    else:
        everywhere = rules.generalise(i, rules.discharge(all_of(low <= i, i <= high), each))
        summed = follow(axiom("sum_nonnegative", x=low, y=high, f=whole.args[2]), everywhere)
    return rules.linear(make(kind, value, 0), [summed, linearity], [fmpq(1), fmpq(-1)])


def _mirrored(whole: Term, i: Term) -> Theorem:
    """That a sum is the sum of the means of each term and of the one as far from the other end."""
    low, high, summand = whole.args
    half = as_term(fmpq(1, 2))
    linearity = _linearity(low, high, i, [(half, summand(i)), (half, summand(low + high - i))])
    reverse = axiom("sum_reverse", a=low, b=high, f=summand)
    return rules.linear(equal(whole, linearity.conclusion.args[0]), [linearity, reverse], [fmpq(-1), half.data])


def _on_range(whole: Term, shift: int, low: Term, high: Term, context: Context) -> tuple[Term, Theorem]:
    """The sum from low to high of the same terms, with the index raised by `shift`; and how the two sums differ."""
    first, last, summand = whole.args
    steps = []
    if shift:
        steps.append(axiom("sum_shift", a=first, b=last, m=shift, f=summand))
        first, last, summand = steps[0].conclusion.args[1].args
    counts = [number_in(expanded(difference)) for difference in (low - first, last - high)]
    if any(count is None or count.q != 1 or abs(count) > _MOST_END_TERMS for count in counts):
        raise Rejected("the sums' ranges differ by more than a few terms")
    before, after = (int(count.p) for count in counts if count is not None)  # the terms that the sum has in excess

    def end(offset: int, base: Term) -> Term:
        return base + offset if offset else base

    def between(start: int, stop: int) -> Term:
        return make("sum", end(start, low), end(stop, high), summand)

    def without_first(start: int, stop: int) -> Theorem:
        found = use(instance(lemmas.sum_first(), a=end(start, low), b=end(stop, high), f=summand), context, linear)
        return rewritten_right(found, [lemmas.same(found.conclusion.args[1].args[1], between(start + 1, stop))])

    def without_last(start: int, stop: int) -> Theorem:
        found = use(axiom("sum_last", a=end(start, low), b=end(stop, high), f=summand), context, linear)
        return rewritten_right(found, [lemmas.same(found.conclusion.args[1].args[0], between(start, stop - 1))])

    steps.append(lemmas.same(make("sum", first, last, summand), between(-before, after)))
    start, stop = min(-before, 0), max(after, 0)  # widen first, so that no range runs backwards
    steps += [symmetric(without_first(position, after)) for position in range(start, -before)]
    steps += [symmetric(without_last(start, position)) for position in range(stop, after, -1)]
    steps += [without_first(position, stop) for position in range(start, 0)]
    steps += [without_last(0, position) for position in range(stop, 0, -1)]
    rest = total(step.conclusion.args[1] - step.conclusion.args[0] for step in steps)
    value = as_sum(expanded(whole + rest))
    return between(0, 0), rules.linear(equal(whole, value), steps, [fmpq(1)] * len(steps))


def termwise(
    goal: Term,
    context: Context,
    by: Tactic,
    i: Term,
    low: Term,
    high: Term,
    shifts: Mapping[Term, int] | None = None,
    mirror: bool = False,
) -> Theorem:
    """A relation between sums, from its generic term over low ≤ i ≤ high and from what is left outside that range.

    A sum in `shifts` has its index raised first. With `mirror`, each term is averaged with its mirror image.
    """
    raised_by = {atom: n for term, n in (shifts or {}).items() for atom in atoms_in(normal_form(term, context))}

    def compare(relation: Term, known: Context) -> Theorem:
        products, cleared, enough = _cleared(relation, known)
        kind, parts, equations = enough.conclusion.args[0].op, [], []
        for coefficient, [whole] in (entry for entry in products if len(entry[1]) == 1):
            aligned, equation = _on_range(whole, raised_by.get(whole, 0), low, high, known)
            if mirror:
                equation = rewritten_right(equation, [mean := _mirrored(aligned, i)])
                aligned = mean.conclusion.args[1]
            parts.append((coefficient, aligned.args[2](i)))
            equations.append(equation)
        generic = total(coefficient * term for coefficient, term in parts)
        sign = by(make(kind, generic, 0), context.assuming(all_of(low <= i, i <= high)))
        summed = _summed(low, high, i, parts, sign)
        left = as_sum(expanded(right_sides(cleared, equations) - summed.conclusion.args[0]))
        split = rules.rearrange(cleared, summed.conclusion.args[0] + left, equations)
        both = rules.linear(make(kind, cleared, 0), [split, summed, by(make(kind, left, 0), context)], [fmpq(1)] * 3)
        label = "termwise mirrored" if mirror else "termwise"
        return rules.remark(rules.modus_ponens(enough, both), label, [generic, left, i, low, high])

    return in_normal_form(goal, context, compare)


def pairs(goal: Term, context: Context, by: Tactic, i: Term, j: Term, mirror: bool = False) -> Theorem:
    """A relation between products of two sums over one range, from the pair of terms (i, j) plus the pair (j, i)."""

    def compare(relation: Term, known: Context) -> Theorem:
        products, cleared, enough = _cleared(relation, known)
        kind, sums = enough.conclusion.args[0].op, list(dict.fromkeys(s for _, factors in products for s in factors))
        if len({whole.args[:2] for whole in sums}) != 1 or any(len(factors) != 2 for _, factors in products):
            raise Rejected("the goal is not made of products of two sums over one range")
        low, high, _ = sums[0].args
        equations = [_mirrored(whole, i) for whole in sums] if mirror else []
        products = [(c, [right_sides(whole, equations) for whole in factors]) for c, factors in products]
        ordered = [(c, *two) for c, factors in products for two in (factors, factors[::-1])]
        pair = total(c * first.args[2](i) * second.args[2](j) for c, first, second in ordered)
        inside = context.assuming(all_of(low <= i, i <= high), all_of(low <= j, j <= high))
        over_j = [(c * first.args[2](i), second.args[2](j)) for c, first, second in ordered]
        over_i = [(c * second, first.args[2](i)) for c, first, second in ordered]
        summed = _summed(low, high, i, over_i, _summed(low, high, j, over_j, by(make(kind, pair, 0), inside)))
        half = rules.rearrange(cleared, summed.conclusion.args[0] / 2, equations)
        both = rules.linear(make(kind, cleared, 0), [half, summed], [fmpq(1), fmpq(1, 2)])
        label = "pairs mirrored" if mirror else "pairs"
        return rules.remark(rules.modus_ponens(enough, both), label, [pair, i, j, low, high])

    return in_normal_form(goal, context, compare)
