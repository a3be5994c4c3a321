"""SymPy numbers that print in full. Python refuses to print an int of more than 4,300 digits, and FLINT does not."""

from typing import Any

import sympy
from flint import fmpq, fmpz


class _PrintedByFlint:
    __slots__ = ()
    p: int
    q: int

    def _sympystr(self, printer: Any) -> str:
        return str(fmpq(self.p, self.q))

    def _pretty(self, printer: Any) -> Any:
        return printer._print(self._sympystr(printer))

    def _latex(self, printer: Any) -> str:
        return str(fmpz(self.p)) if self.q == 1 else rf"\frac{{{fmpz(self.p)}}}{{{fmpz(self.q)}}}"


class _LongInteger(_PrintedByFlint, sympy.Integer):
    __slots__ = ()


class _LongRational(_PrintedByFlint, sympy.Rational):
    __slots__ = ()


def long_number(value: fmpq) -> Any:
    """The value as a SymPy Integer or Rational."""
    return _LongInteger(int(value.p)) if value.q == 1 else _LongRational(int(value.p), int(value.q))
