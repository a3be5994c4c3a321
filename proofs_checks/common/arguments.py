"""Elementary symmetric polynomials with one argument moved, or with all arguments equal."""

from sympy import Eq, Expr, Lambda, Piecewise, Symbol, binomial, exp

from proofs_checks.common.letters import i, j, last, n, x
from verify import Equal, k
from verify.proofs import (
    Algebra,
    Argument,
    Arguments,
    Cases,
    Elementary,
    Step,
    absorbed,
    earlier,
    field_sum,
    index,
    mirrored,
    peel,
    same_arguments,
)

_place = Symbol("l", integer=True)
_fields = Lambda(_place, Argument(_place))


def inserted(value: Expr) -> Lambda:
    """The arguments t₁, …, t_{j−1}, value, t_j, t_{j+1}, …"""
    return Lambda(
        _place, Piecewise((Argument(_place), _place < j), (value, Eq(_place, j)), (Argument(_place - 1), True))
    )


def constant(value: Expr) -> Lambda:
    """The arguments value, value, …"""
    return Lambda(_place, value)


def sum_with(value: Expr, ones: int) -> Expr:
    """A factor's weight, with `value` as its j-th incoming message and t₁, …, t_{k−2} as the others."""
    moved = Elementary(index, Arguments(k - 1, inserted(value)))
    return field_sum(k - 2, ones, last).xreplace({Elementary(index, Arguments(k - 2), last): moved})


position_is_immaterial = Step(
    "An argument can be moved to the end",
    Equal(Elementary(i, Arguments(n + 1, inserted(x))), Elementary(i, Arguments(n), x)),
    given=[n >= 0, j >= 1, j <= n + 1],
    induction=n,
    by=Cases(
        j <= n,
        by=Algebra(
            peel(n=n + 1, ts=inserted(x)),
            *(same_arguments(i=degree, u=inserted(x), v=_fields) for degree in (i, i - 1)),
            *(earlier(n=n - 1, i=degree) for degree in (i, i - 1)),
            *(peel(i=degree) for degree in (i, i - 1)),
        ),
    ),
)

_pascal = Step(
    "Pascal's rule",
    Equal(binomial(n, i), binomial(n - 1, i) + binomial(n - 1, i - 1)),
    given=n >= 1,
    by=Algebra(mirrored(n=n - 1, i=n - i), absorbed(i=n - i), absorbed, mirrored),
)
all_equal = Step(
    "With equal arguments, all the terms of an elementary symmetric polynomial are equal",
    Equal(Elementary(i, Arguments(n, constant(x))), binomial(n, i) * exp(i * x)),
    given=n >= 0,
    induction=n,
    by=Cases(
        [n >= 1, Equal(i, 0)], by=Algebra(peel(ts=constant(x)), earlier(n=n - 1), earlier(n=n - 1, i=i - 1), _pascal)
    ),
)
