"""The kernel's expanded polynomials, as tactics handle them: in a fixed order, and back as terms."""

import math
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

from flint import fmpq, fmpq_mpoly

from verify.kernel.expansion import CONSTANT, Monomial, Polynomial, combination, comparison, expanded, times
from verify.kernel.terms import ONE, RELATIONS, ZERO, Term, as_term, make
from verify.language.ordering import stable_key

RING_OPERATIONS = ("number", "add", "mul", "power")


def alone(atom: Term) -> Monomial:
    return frozenset([(atom, 1)])


def sole_atom(monomial: Monomial) -> Term | None:
    """The atom that the monomial is, if it is one."""
    for atom, exponent in monomial:
        return atom if exponent == 1 == len(monomial) else None
    return None


@lru_cache(maxsize=1 << 13)
def factors_of(monomial: Monomial) -> tuple[tuple[Term, int], ...]:
    """The atoms and their exponents, in an order that is the same in every process."""
    return tuple(sorted(monomial, key=lambda pair: (pair[0].depth, stable_key(pair[0]))))


@lru_cache(maxsize=1 << 13)
def order(monomial: Monomial) -> tuple[bool, tuple[tuple[int, int, int], ...]]:
    return not monomial, tuple((atom.depth, stable_key(atom), n) for atom, n in factors_of(monomial))


def product(factors: Iterable[Term]) -> Term:
    parts = [factor for factor in factors if factor is not ONE]
    return parts[0] if len(parts) == 1 else make("mul", *parts) if parts else ONE


def total(summands: Iterable[Term]) -> Term:
    parts = [summand for summand in summands if summand is not ZERO]
    return parts[0] if len(parts) == 1 else make("add", *parts) if parts else ZERO


def raised(base: Term, exponent: int) -> Term:
    return base if exponent == 1 else make("inverse", base) if exponent == -1 else base**exponent


def product_term(constant: fmpq | int, powers: Iterable[tuple[Term, int]]) -> Term:
    """constant · Π base^power."""
    return product([as_term(constant), *(raised(base, n) for base, n in powers if n)])


def monomial_term(monomial: Monomial, coefficient: fmpq | int = 1) -> Term:
    return product_term(coefficient, factors_of(monomial))


def as_sum(polynomial: Polynomial) -> Term:
    """The one term that stands for this polynomial."""
    return total(monomial_term(monomial, polynomial[monomial]) for monomial in sorted(polynomial, key=order))


@lru_cache(maxsize=1 << 12)
def canonical(term: Term) -> Term:
    """The term multiplied out."""
    return as_sum(expanded(term))


def from_flint(polynomial: fmpq_mpoly, atoms: list[Term]) -> Term:
    """One of the kernel's polynomials in these atoms, as a term."""
    return total(
        product_term(coefficient, zip(atoms, map(int, powers), strict=False))
        for powers, coefficient in polynomial.terms()
    )


def multiplied(first: Polynomial, second: Polynomial) -> Polynomial:
    return combination(*((c, {times(m, n): d for n, d in second.items()}) for m, c in first.items()))


def substituted(polynomial: Polynomial, values: Mapping[Term, Polynomial]) -> Polynomial:
    parts = []
    for monomial, coefficient in polynomial.items():
        value = {frozenset(pair for pair in monomial if pair[0] not in values): fmpq(1)}
        for atom, exponent in factors_of(monomial):
            for _ in range(exponent if atom in values else 0):
                value = multiplied(value, values[atom])
        parts.append((coefficient, value))
    return combination(*parts)


@lru_cache(maxsize=1 << 10)
def gap(relation: Term) -> Polynomial:
    """The side that the relation says is larger, less the other."""
    larger, smaller, _ = comparison(relation)
    return combination((1, expanded(larger)), (-1, expanded(smaller)))


@lru_cache(maxsize=1 << 13)
def length(term: Term) -> int:
    """How many terms a term or a relation has when it is multiplied out, if like terms are not collected."""
    if term.op == "mul":
        return math.prod(map(length, term.args))
    if term.op == "power":
        return math.comb(length(term.args[0]) + term.data - 1, term.data) if term.data else 1
    return max(sum(map(length, term.args)), 1) if term.op in ("add", "not", *RELATIONS) else 1


def number_in(polynomial: Polynomial) -> fmpq | None:
    """The polynomial's value, if it is a constant."""
    return polynomial.get(CONSTANT, fmpq(0)) if polynomial.keys() <= {CONSTANT} else None


@lru_cache(maxsize=1 << 13)
def atoms_in(term: Term) -> tuple[Term, ...]:
    """The outermost subterms that are no number, sum, product or power. A formula's connectives are entered."""
    if term.op in (*RING_OPERATIONS, "==", "<", "<=", ">", ">=", "not", "and", "or", "implies"):
        return tuple(dict.fromkeys([atom for arg in term.args for atom in atoms_in(arg)]))
    return (term,) if term.sort == "real" else ()


def atoms_of_fractions(*terms: Term) -> Iterator[Term]:
    """The same, with the atoms of each denominator before its inverse."""
    seen: dict[Term, None] = {}
    for term in terms:
        _collect_atoms(term, seen)
    return iter(seen)


def _collect_atoms(term: Term, seen: dict[Term, None]) -> None:
    for atom in atoms_in(term):
        if atom not in seen:
            if atom.op == "inverse":
                _collect_atoms(atom.args[0], seen)
            seen[atom] = None
