"""What a term is made of."""

from collections.abc import Iterable
from functools import lru_cache

from flint import fmpq

from verify.kernel.expansion import Polynomial, combination, expanded
from verify.kernel.terms import REAL, Term, subterms
from verify.tactics.polynomials import as_sum, gap, number_in, sole_atom

TRANSCENDENTAL = ("exp", "log", "sin", "cos", "atan")


def rational_value(term: Term) -> fmpq | None:
    return number_in(expanded(term))


def scaled(factor: fmpq | int, term: Term) -> Term:
    """The multiple, multiplied out."""
    return as_sum(combination((factor, expanded(term))))


def coefficients(term: Term, atom: Term) -> dict[int, Term]:
    """The term as a polynomial in the atom: the coefficient of each power, from the lowest."""
    columns: dict[int, Polynomial] = {}
    for monomial, coefficient in expanded(term).items():
        power = dict(monomial).get(atom, 0)
        columns.setdefault(power, {})[monomial - {(atom, power)}] = coefficient
    return {power: as_sum(columns[power]) for power in sorted(columns)}


@lru_cache(maxsize=1 << 14)
def nodes(term: Term) -> tuple[Term, ...]:
    """The subterms that have no bound variable loose in them, each after its arguments."""
    return tuple(node for node in subterms(term) if not node.loose)


def found_in(terms: Iterable[Term], *ops: str) -> list[Term]:
    """The subterms with these operations, inner ones first."""
    return list(dict.fromkeys(node for term in terms for node in nodes(term) if node.op in ops))


@lru_cache(maxsize=1 << 14)
def unknowns(term: Term) -> frozenset[Term]:
    """The real and integer variables, and the entries of families."""
    return frozenset(node for node in found_in([term], "variable", "apply") if node.sort == REAL)


def is_algebraic(term: Term) -> bool:
    """Whether no variable stands in a transcendental function."""
    return not any(node.variables for node in found_in([term], *TRANSCENDENTAL))


def is_linear(relation: Term) -> bool:
    moving = [sole_atom(monomial) for monomial in gap(relation) if any(atom.variables for atom, _ in monomial)]
    return all(atom is not None and atom.op in ("variable", "apply") for atom in moving)


def discrete_atoms(terms: Iterable[Term]) -> list[Term]:
    """The sums, products, factorials and binomials, and the entries of families at variable indices."""
    found = found_in(terms, "sum", "elementary", "factorial", "binomial", "apply", "choose", "count", "derivative")
    return [node for node in found if node.sort == REAL and (node.op != "apply" or node.args[1].variables)]


def has_discrete_atom(terms: Iterable[Term]) -> bool:
    return bool(discrete_atoms(terms))
