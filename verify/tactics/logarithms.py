"""The logarithm of a product, and the exponential of a sum of logarithms."""

import math

from flint import fmpq, fmpz

from verify.kernel import rules
from verify.kernel.axioms import exp, log
from verify.kernel.expansion import expanded
from verify.kernel.rules import Theorem
from verify.kernel.terms import ZERO, Term, as_term, equal
from verify.tactics import lemmas
from verify.tactics.context import Context
from verify.tactics.linear import linear
from verify.tactics.logic import (
    axiom,
    chained,
    follow,
    instance,
    use,
)
from verify.tactics.polynomials import (
    as_sum,
    order,
    product,
    sole_atom,
    total,
)

_HIGHEST_POWER = 1_000  # of a known integer, that is worked out


def known_powers(exponent: Term) -> Theorem | None:
    """Take out the whole powers of known integers, as in exp(2·log(3) + x) = 9·exp(x)."""
    if exponent is ZERO:
        return lemmas.exp_zero()
    powers, rest = {}, dict(expanded(exponent))
    for monomial in sorted(rest, key=order):
        atom, power = sole_atom(monomial), rest[monomial]
        is_known = atom is not None and atom.op == "log" and atom.args[0].op == "number" and atom.args[0].data > 0
        if atom is not None and is_known and power.q == 1 and abs(power) <= _HIGHEST_POWER:
            powers[atom] = int(rest.pop(monomial).p)
    if not powers:
        return None
    others = [as_sum(rest)] if rest else []
    split = rules.exponentials(exponent, [*powers, *others], [*powers.values(), *(1 for _ in others)])
    bases = [use(axiom("exp_log", x=atom.args[0]), Context(), linear) for atom in powers]
    factor = as_term(math.prod(atom.args[0].data ** power for atom, power in powers.items()))
    value = product([factor, *map(exp, others)])
    return chained(split, rules.rearrange(split.conclusion.args[1], value, bases))


def prime_factors(number: fmpq) -> list[tuple[Term, int]]:
    """A positive rational's small prime factors and what is left of it, with their powers."""
    parts = ((number.p, 1), (number.q, -1))
    return [(as_term(p), int(n) * sign) for whole, sign in parts for p, n in fmpz(whole).factor_smooth(24)]


def logarithm_of_product(
    argument: Term, factors: list[tuple[Term, int, Theorem]], premises: tuple[list[Theorem], ...] = ([], [], [])
) -> Theorem:
    """log(argument) = Σ n·log(factor), if the argument is Π factorⁿ as a fraction, and each factor is positive.

    `premises` holds the bounds, the equations and the terms that are not 0, as `rules.polynomial` takes them.
    """
    logs = [factor.args[0] if factor.op == "exp" else log(factor) for factor, _, _ in factors]
    powers = [n for _, n, _ in factors]
    value = total(product([as_term(n), part]) for part, n in zip(logs, powers, strict=True))
    bounds, equations, nonzero = premises
    inverses = [axiom("exp_positive", x=part) for part, n in zip(logs, powers, strict=True) if n < 0]
    own = [follow(axiom("exp_log", x=factor), positive) for factor, _, positive in factors if factor.op != "exp"]
    if powers != [1]:
        own.append(rules.exponentials(value, logs, powers))
    identity = rules.polynomial(equal(exp(value), argument), [], bounds, [*equations, *own], [*nonzero, *inverses], {})
    return follow(instance(lemmas.log_from_exp(), x=argument, y=value), identity)
