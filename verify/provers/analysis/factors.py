"""The signs of the factors of a product."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from flint import fmpq

from verify.errors import Rejected
from verify.kernel import rules
from verify.kernel.axioms import given, x
from verify.kernel.rules import Theorem
from verify.kernel.terms import Term, make
from verify.language.functions import unequal
from verify.provers.analysis.expressions import scaled
from verify.provers.analysis.regions import Region, sign_of
from verify.provers.inference import combined
from verify.tactics import lemmas, logarithms
from verify.tactics.logic import establish, follow, instance
from verify.tactics.polynomials import product_term


@dataclass(frozen=True)
class Signed:
    """The factor base^power of a product, with the theorem that the base is > 0 or ≥ 0."""

    theorem: Theorem
    power: int

    @property
    def base(self) -> Term:
        return self.theorem.conclusion.args[0]


@cache
def _square_positive() -> Theorem:
    one = [["1", {}]]
    certificate = {"terms": [[one, [0], one]]}
    return establish(given(unequal(x, 0), x**2 > 0), lambda g, c: rules.polynomial(g, c.facts, [], [], [], certificate))


def square_sign(term: Term, is_strict: bool, region: Region, depth: int) -> Theorem:
    """That the square of the term is ≥ 0, or > 0."""
    if is_strict:
        return follow(instance(_square_positive(), x=term), region.prove(unequal(term, 0), depth))
    return instance(lemmas.square(), x=term)


def as_positive(sign: Theorem) -> tuple[int, Theorem]:
    """The sign of a term, with the theorem that it, or else its negative, is > 0 or ≥ 0."""
    op, term = sign.conclusion.op, sign.conclusion.args[0]
    if op[0] == ">":
        return 1, sign
    return -1, combined(make(op.replace("<", ">"), scaled(-1, term), 0), (1, sign))


def signed_factors(
    constant: fmpq, factors: Sequence[tuple[Term, int]], is_strict: bool, region: Region
) -> tuple[fmpq, list[Signed]]:
    """The same product with positive bases, or bases ≥ 0. Those of varying sign are squared or kept together."""
    found, varying = [], []
    for factor, power in factors:
        strictly = is_strict or power < 0
        if sign := sign_of(factor, True, region) or (not strictly and sign_of(factor, False, region)):
            direction, theorem = as_positive(sign)
            constant *= direction ** (power % 2)
            found.append(Signed(theorem, power))
        elif power % 2 == 0:
            found.append(Signed(square_sign(factor, strictly, region, 0), power // 2))
        else:
            varying.append((factor, power))
    if len(varying) > 1 and found and (sign := sign_of(product_term(1, varying), is_strict, region)):
        direction, theorem = as_positive(sign)
        return constant * direction, [*found, Signed(theorem, 1)]
    if varying:
        raise Rejected("the sign of a factor is not shown")
    return constant, found


def prime_factors(number: fmpq) -> list[Signed]:
    return [Signed(combined(prime > 0), power) for prime, power in logarithms.prime_factors(number)]
