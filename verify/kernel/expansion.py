"""Multiply a small term out. Whatever is not a number, a sum, a product or a power is an atom."""

from functools import lru_cache
from types import MappingProxyType
from typing import Any

from flint import fmpq

from verify.kernel.terms import FALSE, RELATIONS, ZERO, Term, require

Monomial = frozenset[tuple[Term, int]]  # atoms with their exponents
Polynomial = dict[Monomial, fmpq]
CONSTANT: Monomial = frozenset()

NEGATED = {">=": "<", ">": "<=", "<=": ">", "<": ">=", "==": "!="}
_MOST_TERMS, _HIGHEST_POWER, _MOST_BITS = 500, 1_000, 1 << 20  # a larger product stays an atom


def comparison(formula: Term) -> tuple[Term, Term, str]:
    """A relation, its negation or falsehood as (p, q, kind), which says `p kind q`. A kind is >, >=, == or !=."""
    if formula is FALSE:
        return ZERO, ZERO, ">"
    relation = formula.args[0] if formula.op == "not" else formula
    require(relation.op in RELATIONS, "a formula is not an equation or an inequality")
    op, (lhs, rhs) = NEGATED[relation.op] if formula.op == "not" else relation.op, relation.args
    return (rhs, lhs, op.replace("<", ">")) if op[0] == "<" else (lhs, rhs, op)


def combination(*parts: tuple[fmpq | int, dict[Any, fmpq]]) -> dict[Any, fmpq]:
    """The sum of these multiples."""
    total: dict[Any, fmpq] = {}
    for weight, coefficients in parts:
        for key, coefficient in coefficients.items():
            total[key] = total[key] + coefficient * weight if key in total else coefficient * weight
    return {key: coefficient for key, coefficient in total.items() if coefficient}


@lru_cache(maxsize=1 << 13)
def times(first: Monomial, second: Monomial) -> Monomial:
    powers = dict(first)
    for atom, exponent in second:
        powers[atom] = int(powers.get(atom, 0)) + int(exponent)  # the cache takes 2.0 for 2
    return frozenset(powers.items())


def _product(factors: list[Polynomial]) -> Polynomial | None:
    product, *others = factors or [{CONSTANT: fmpq(1)}]
    for factor in others:
        if len(product) * len(factor) > max(_MOST_TERMS, len(product), len(factor)):
            return None
        product = combination(*[(c, {times(m, n): d for n, d in factor.items()}) for m, c in product.items()])
        if max(map(fmpq.height_bits, product.values()), default=0) > _MOST_BITS:
            return None
    return product


@lru_cache(maxsize=1 << 14)
def expanded(term: Term) -> Polynomial:
    """A polynomial in atoms that has the term's value. The rules share it with tactics, so it is read-only."""
    found = None
    if term.op == "number":
        found = {CONSTANT: term.data} if term.data else {}
    elif term.op == "add":
        found = combination(*[(1, expanded(arg)) for arg in term.args])
    elif term.op == "mul":
        found = _product([expanded(arg) for arg in term.args])
    elif term.op == "power" and term.data <= _HIGHEST_POWER:
        found = _product([expanded(term.args[0])] * term.data)
    elif term.op == "inverse" and expanded(term.args[0]).keys() == {CONSTANT}:
        found = {CONSTANT: 1 / expanded(term.args[0])[CONSTANT]}
    return MappingProxyType({frozenset([(term, 1)]): fmpq(1)} if found is None else found)  # type: ignore[return-value]
