"""Polynomials in the form that sign certificates hold them."""

from typing import Any

from flint import fmpq_mpoly

Certificate = dict[str, Any]


def encoded(polynomial: fmpq_mpoly) -> list[Any]:
    """The polynomial as a list of [coefficient, {variable: power}]."""
    return [[str(c), {str(n): int(e) for n, e in enumerate(powers) if e}] for powers, c in polynomial.terms()]
