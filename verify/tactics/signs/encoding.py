"""Polynomials in the form that sign certificates hold them."""

from typing import Any

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

Certificate = dict[str, Any]


def encoded(polynomial: fmpq_mpoly) -> list[Any]:
    """The polynomial as a list of [coefficient, {variable: power}]."""
    return [[str(c), {str(n): int(e) for n, e in enumerate(powers) if e}] for powers, c in polynomial.terms()]


def decoded(data: list[Any], ring: fmpq_mpoly_ctx) -> fmpq_mpoly:
    """The inverse of `encoded`."""
    names = [str(n) for n in range(ring.nvars())]
    return ring.from_dict({tuple(powers.get(n, 0) for n in names): fmpq(c) for c, powers in data})
