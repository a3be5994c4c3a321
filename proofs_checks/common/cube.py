"""Sums over all spin vectors, as the paper prints them. They are brute force, so k stays small."""

from collections.abc import Callable, Sequence
from itertools import product

from sympy import Add, Expr, S, exp

from verify import beta
from verify.proofs import Formulas

SMALL = range(2, 7)


def cube(
    model: Formulas,
    tail: tuple[int, ...] = (),
    fields: Sequence[Expr] | Expr = S.Zero,
    times: Callable[[int], Expr | int] = lambda _: 1,
) -> Expr:
    """Σ_v times(|v|) exp(−βH(v tail) + Σ v_j fields_j), over the spins v that `tail` leaves free."""
    free = model.k - len(tail)
    fields = fields[:free] if isinstance(fields, Sequence) else [fields] * free
    return Add(
        *(
            times(sum(v))
            * exp(-beta * model.h[sum(v + tail)] + Add(*(f for f, on in zip(fields, v, strict=True) if on)))
            for v in product((0, 1), repeat=free)
        )
    )
