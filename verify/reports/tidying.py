"""Shorter forms of the terms that tactics leave, for a proof's displays. A statement is never tidied.

Each form has the term's value wherever its denominators are not 0, which the proof has shown.
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import lru_cache

from flint import fmpq, fmpq_mpoly

from verify.errors import Rejected
from verify.kernel.axioms import atan, cos, exp, log, negation, sin, sqrt
from verify.kernel.expansion import NEGATED, Polynomial, expanded
from verify.kernel.fractions import Field
from verify.kernel.terms import ONE, REAL, ZERO, Term, as_term, equal, fresh, function, make
from verify.language import functions
from verify.language.shapes import flat
from verify.reports.widths import size
from verify.tactics.polynomials import (
    RING_OPERATIONS,
    as_sum,
    atoms_in,
    atoms_of_fractions,
    canonical,
    product,
    raised,
    total,
)

Factors = list[tuple[fmpq_mpoly, int]]  # each with its power
_MOST_TERMS, _MOST_FACTORED, _HIGHEST_DEGREE, _MOST_BITS, _MOST_NODES = 48, 600, 120, 100, 2_500

_KNOWN = {exp(0): ONE, log(1): ZERO, sin(0): ZERO, cos(0): ONE, atan(0): ZERO, sqrt(0): ZERO, sqrt(1): ONE}


class TooLong(Rejected):
    """A polynomial has too many terms, or too long coefficients, to be of use on a page."""


def monomial(coefficient: fmpq, powers: Iterable[tuple[Term, int]]) -> Term:
    """The product, with its exponentials made one."""
    listed = [(base, n) for base, n in powers if n]
    exponents = [base.args[0] * n for base, n in listed if base.op == "exp"]
    exponential = tidied(exp(total(exponents))) if exponents else ONE
    listed.sort(key=lambda pair: {"variable": 0, "binomial": 2}.get(pair[0].op, 1))
    others = [raised(base, n) for base, n in listed if base.op != "exp"]
    return product([as_term(coefficient), *others, *flat(exponential, "mul")])


def multiplied_out(polynomial: fmpq_mpoly, atoms: Sequence[Term]) -> Term:
    """The polynomial as a term, with its positive terms first."""
    if len(polynomial) > _MOST_TERMS or any(c.height_bits() > _MOST_BITS for c in polynomial.coeffs()):
        raise TooLong
    terms = sorted(polynomial.terms(), key=lambda term: term[1] < 0)
    return total(monomial(c, zip(atoms, map(int, powers), strict=False)) for powers, c in terms)


def _arranged(constant: fmpq, longest_first: Factors) -> tuple[fmpq, Factors]:
    """The shortest factor first, and a minus sign moved into the longest one that has a negative term."""
    for n, (factor, power) in enumerate(longest_first):
        if constant < 0 and power % 2 and min(factor.coeffs()) < 0:
            longest_first[n], constant = (-factor, power), -constant
    return constant, longest_first[::-1]


def factors(polynomial: fmpq_mpoly) -> tuple[fmpq, Factors]:
    """A constant and factors with their powers, where that is no longer. Few of their coefficients are negative."""
    if len(polynomial) > _MOST_FACTORED or polynomial.total_degree() > _HIGHEST_DEGREE:
        raise TooLong
    constant, found = polynomial.factor()
    if sum(len(factor) for factor, _ in found if len(factor) > 1) > len(polynomial):
        content = polynomial.term_content()
        constant, found = fmpq(1), [*content.factor()[1], (polynomial / content, 1)]
    signed = []
    for factor, power in sorted(found, key=lambda pair: (-len(pair[0]), str(pair[0]))):
        if sum(1 if c > 0 else -1 for c in factor.coeffs()) < 0:
            factor, constant = -factor, constant * (-1) ** power
        signed.append((factor, int(power)))
    return _arranged(constant, signed)


def factors_in(field: Field, term: Term, divisor: Term = ONE) -> tuple[fmpq, Factors]:
    """The same for a fraction, or for a quotient of two. The denominator gives negative powers."""
    above, below = field(term), field(divisor)
    constant, merged = above.constant / below.constant, dict[str, tuple[fmpq_mpoly, int]]()
    for number, power in (*above.powers.items(), *((number, -power) for number, power in below.powers.items())):
        own, found = factors(field.factors[number])
        constant *= own**power
        for factor, n in found:
            if str(-factor) in merged:
                factor, constant = -factor, constant * (-1) ** (n * power % 2)
            merged[str(factor)] = factor, merged.get(str(factor), (factor, 0))[1] + n * power
    return _arranged(constant, sorted((pair for pair in merged.values() if pair[1]), key=lambda pair: -len(pair[0])))


def of_factors(constant: fmpq, found: Factors, atoms: Sequence[Term]) -> Term:
    return monomial(constant, ((multiplied_out(factor, atoms), n) for factor, n in found))


def factored(polynomial: fmpq_mpoly, atoms: Sequence[Term]) -> Term:
    return of_factors(*factors(polynomial), atoms)


def _as_product(term: Term) -> Term:
    divisors = [atom.args[0] for atom in atoms_of_fractions(term) if atom.op == "inverse"]
    with suppress(Rejected):
        field = Field([term], [], [], [negation(equal(divisor, 0)) for divisor in divisors])
        return of_factors(*factors_in(field, term), list(field.atoms))
    return term


def _with_powers(exponent: Term) -> Term:
    """The exponential, with x^a in place of exp(a·log x)."""
    rest, powers = dict(expanded(exponent)), []
    for logarithm in (atom for atom in atoms_in(exponent) if atom.op == "log"):
        own = {m - {(logarithm, 1)}: rest.pop(m) for m in list(rest) if (logarithm, 1) in m}
        powers += [functions.raised(logarithm.args[0], as_sum(own))] if own else []
    return product([*powers, exp(as_sum(rest)) if rest else ONE])


def _one_number(term: Term) -> Term:
    """A product with its numbers multiplied together, those in its denominators too."""
    coefficient, others = fmpq(1), []
    for factor in flat(term, "mul"):
        below = flat(factor.args[0], "mul") if factor.op == "inverse" else []
        if factor.op == "number":
            coefficient *= factor.data
        elif len(below) > 1 and below[0].op == "number" and below[0] is not ZERO:
            coefficient /= below[0].data
            others.append(make("inverse", product(below[1:])))
        else:
            others.append(factor)
    return product([as_term(coefficient), *others]) if coefficient else ZERO


def _may_factor(term: Term) -> bool:
    """Whether a sum has terms with a factor in common, or a product has a factor twice."""
    parts = [x for part in flat(term, "add") for x in flat(part, "mul") if x.op != "number"]
    bases = [x.args[0] if x.op in ("power", "inverse") else x for x in parts]
    is_repeated = len(set(bases)) < len(bases) or sum(x.op == "exp" for x in bases) > 1
    return is_repeated or (term.op == "add" and any(x.op in ("add", "power", "inverse") for x in parts))


def _is_plain_product(term: Term) -> bool:
    """Whether the term is a product of different atoms, which has no shorter form."""
    parts = [x for x in flat(term, "mul") if x.op != "number"]
    bases = [x.args[0] if x.op == "inverse" or (x.op == "power" and x.data > 1) else x for x in parts]
    return all(x.op not in (*RING_OPERATIONS, "inverse") for x in bases) and not _may_factor(term)


def with_arguments(term: Term, change: Callable[[Term], Term]) -> Term:
    """The term with each argument changed. The body of a function is changed at a new variable."""
    if term.op == "function":
        x = fresh(REAL, term)
        body = change(term(x))
        return term if body is term(x) else function(x, body)
    args = tuple(map(change, term.args))
    return term if args == term.args else Term(term.op, args, term.data)


def _least_size(polynomial: Polynomial) -> int:
    return sum(size(atom) for monomial in polynomial for atom, _ in monomial)


def _unnamed(term: Term) -> Term:
    return term


@lru_cache(maxsize=1 << 15)
def tidied(term: Term, fold: Callable[[Term], Term] = _unnamed) -> Term:
    """A term or a formula, with each polynomial in it multiplied out or factored where that is much shorter.

    `fold` puts names in for formulas, so that a form counts as short if it has a name.
    """
    if not term.args or size(term) > _MOST_NODES:
        return term
    if term.op == "not" and term.args[0].op in NEGATED.keys() - {"=="}:
        return tidied(make(NEGATED[term.args[0].op], *term.args[0].args), fold)
    if term.op == "exp":  # so that equal exponentials are one atom
        term = _with_powers(canonical(term.args[0]))
    term = with_arguments(term, lambda arg: tidied(arg, fold))
    if term.op in ("add", "mul"):
        term = total(flat(term, "add")) if term.op == "add" else _one_number(term)
    if term in _KNOWN:
        return _KNOWN[term]
    if term.op == "log" and term.args[0].op == "exp":
        return term.args[0].args[0]
    if term.op not in ("add", "mul", "power", "inverse"):
        return fold(term)
    if term.op == "mul" and [arg.op for arg in term.args] == ["number", "add"] and term.args[0].data == -1:
        return fold(total(_one_number(-part) for part in term.args[1].args))
    if _is_plain_product(term):
        return fold(term)
    forms = [canonical(term)] if _least_size(expanded(term)) < 2 * size(term) else []
    if forms and term.op == "add" and len(expanded(term)) < len(term.args) and size(forms[0]) <= size(term) + 1:
        return fold(forms[0])  # like terms are collected
    if _may_factor(term):
        forms.append(_as_product(term))
    shortest = min((fold(form) for form in forms if size(form) < 2 * size(term)), key=size, default=term)
    term = fold(term)
    return shortest if size(shortest) < 0.9 * size(term) else term
