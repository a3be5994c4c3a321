"""Small theorems about the variables p, q and r, which the methods apply to polynomials."""

from collections.abc import Sequence
from functools import cache

from verify.kernel import rules
from verify.kernel.axioms import all_of, any_of, negation
from verify.kernel.rules import Theorem
from verify.kernel.terms import Term, make, variable
from verify.provers.inference import combined
from verify.tactics.context import Context
from verify.tactics.lemmas import plainly, square
from verify.tactics.linear import linear
from verify.tactics.logic import by_contradiction, establish, instance, logically
from verify.tactics.polynomials import raised

p, q, r = map(variable, "pqr")


def product_sign(kind: str, factors: Sequence[tuple[Term, int, Theorem]]) -> Theorem:
    """Π factorⁿ kind 0, from the signs of the factors."""
    product = make("mul", *[raised(factor, power) for factor, power, _ in factors])
    signs = [sign for factor, _, sign in factors if factor.op != "number"]
    return plainly(make(kind, product, 0), *sorted(signs, key=lambda sign: sign.conclusion.op == ">"))


def _shortfall(total: Term, kind: str) -> Theorem:
    """The sign of −total, where `total kind 0` fails."""
    return combined(-total > 0 if kind == ">=" else -total >= 0, (1, rules.assume(negation(make(kind, total, 0)))))


def _rule(conditions: list[Term], goal: Term, consequences: dict[Term, Theorem]) -> Theorem:
    """Linear arithmetic refutes each case, given the consequence of each of these formulas that it has."""

    def refute(falsehood: Term, context: Context) -> Theorem:
        found = [theorem for formula, theorem in consequences.items() if context.fact(formula)]
        return linear(falsehood, context.knowing(*found))

    def by_cases(falsehood: Term, context: Context) -> Theorem:
        return logically(falsehood, context, refute)

    statement = make("implies", all_of(*conditions), goal)
    return establish(statement, lambda _, context: by_contradiction(goal, context, by_cases))


@cache
def square_rule(kind: str) -> Theorem:
    """p + q is positive if neither is negative, or if one is positive and has the larger square."""
    first, second, shortfall = make(kind, p, 0), q >= 0, _shortfall(p + q, kind)
    conditions = [any_of(second, first), any_of(second, make(kind, p * p - q * q, 0))]
    conditions.append(any_of(first, make(kind, q * q - p * p, 0)))
    s, sign = shortfall.conclusion.args[0], shortfall.conclusion.op
    consequences = {
        case: plainly(make(sign, s * (s + case.args[0] * 2), 0), shortfall, rules.assume(case))
        for case in (first, second)
    }
    return _rule(conditions, make(kind, p + q, 0), consequences)


@cache
def cube_rule(kind: str) -> Theorem:
    """p + q + r has the sign of p³ + q³ + r³ − 3pqr, unless all three are negative."""
    shortfall, consequences = _shortfall(p + q + r, kind), {}
    s, sign = shortfall.conclusion.args[0], shortfall.conclusion.op
    for x, y, z in ((p, q, r), (q, r, p), (r, p, q)):
        product = s * ((x * 3 + s) ** 2 + (y - z) ** 2 * 3)
        consequences[x >= 0] = plainly(
            make(sign, product, 0), shortfall, rules.assume(x >= 0), instance(square(), x=y - z)
        )
    conditions = [any_of(r >= 0, q >= 0, p >= 0), any_of(make(kind, p**3 + q**3 + r**3 - p * q * r * 3, 0))]
    return _rule(conditions, make(kind, p + q + r, 0), consequences)
