"""The model's symbols.

All are real, but SymPy is not told so: it would turn relations between them into True or False by itself.
"""

from typing import Any

import sympy

t = sympy.Symbol("t")
beta = sympy.Symbol("beta")
d = sympy.Symbol("d", integer=True)
k = sympy.Symbol("k", integer=True)
h = sympy.IndexedBase("h")
last = sympy.Symbol("t_{k-1}")  # the last argument of a message, while k is symbolic
index = sympy.Symbol("i", integer=True)  # bound in every sum, and never free


def argument(position: int) -> sympy.Symbol:
    """The symbol t_position."""
    return sympy.Symbol(f"t_{position}")


def energy(position: int, size: int) -> sympy.Symbol:
    """The symbol h_position of a symmetric sequence h_0, …, h_size: mirrored entries are one symbol."""
    return sympy.Symbol(f"h_{min(position, size - position)}")


class LargestZero(sympy.Function):
    """t⁺(β): the largest zero of F(β, ·), for the model of the statement in which it stands."""

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        return rf"t^{{+}}({printer._print(self.args[0])})" + (f"^{{{exp}}}" if exp else "")


class PositiveZeros(sympy.Function):
    """The number of distinct positive zeros of F(β, ·), for the model of the statement in which it stands."""

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        return rf"n^{{+}}({printer._print(self.args[0])})" + (f"^{{{exp}}}" if exp else "")
