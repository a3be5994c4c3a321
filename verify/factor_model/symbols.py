"""The model's symbols.

All are real, but SymPy is not told so: it would turn relations between them into True or False by itself.
A statement that mentions β, d, k or an entry of h takes on the paper's hypotheses about it. So those symbols
have classes of their own, and a user's `Symbol("beta")` is not one of them.
"""

from collections.abc import Mapping
from typing import Any

import sympy

from verify.errors import InputError


class Parameter(sympy.Symbol):
    """β, the field B, d or k."""

    __slots__ = ()

    @property
    def theory(self) -> Any:
        return _theory().FactorTheory()


class Entry(sympy.Symbol):
    """An entry of an indexed family, such as a[1], once a sum over it is written out."""

    __slots__ = ()


class Energy(sympy.Symbol):
    """The entry h_position of a sequence h_0, …, h_size. If that is symmetric, mirrored entries are one symbol."""

    __slots__ = ("is_symmetric", "position", "size")

    def __new__(cls, position: int, size: int, is_symmetric: bool = True) -> "Energy":
        if is_symmetric:
            position = min(position, size - position)
        symbol: Energy = sympy.Symbol.__xnew__(cls, f"h_{position}")
        symbol.position, symbol.size, symbol.is_symmetric = position, size, is_symmetric
        return symbol

    def __getnewargs_ex__(self) -> tuple[tuple[int, int, bool], dict[str, object]]:
        return (self.position, self.size, self.is_symmetric), {}

    def _hashable_content(self) -> tuple[object, ...]:
        return (self.name, self.size, self.is_symmetric)

    @property
    def theory(self) -> Any:
        return _theory().FactorTheory(self.size, self.is_symmetric)

    def _as_term_(self, read: Any) -> Any:
        return _theory().h(self.position)


t = sympy.Symbol("t")
beta = Parameter("beta")
field = Parameter("B")  # the external field, any real number
d = Parameter("d", integer=True)
k = Parameter("k", integer=True)
h = sympy.IndexedBase(Parameter("h"))
_REAL_FAMILY = sympy.IndexedBase("a", real=True)
last = sympy.Symbol("t_{k-1}")  # the last argument of a message, while k is symbolic
index = sympy.Dummy("i", integer=True, dummy_index=0)  # bound in every sum, and never free


def _theory() -> Any:
    """The module that gives these symbols their meaning. It is written in them, so it is imported late."""
    from verify.factor_model import theory

    return theory


def require_plain(family: sympy.IndexedBase) -> None:
    """Refuse a family that is declared to be more than real: its entries would not keep what is declared."""
    if family.assumptions0 not in (h.assumptions0, _REAL_FAMILY.assumptions0):
        raise InputError(f"what is declared of the family {family} is not read; state it with every(...)")


def argument(position: int) -> sympy.Symbol:
    """The symbol t_position."""
    return sympy.Symbol(f"t_{position}")


def logarithm(argument: sympy.Expr) -> sympy.Expr:
    """log(argument). Of a number c near 1 it is written log(2c) − log(2).

    When SymPy needs a sign, as for Abs, Max or the root of a square, it rounds such a c to 1 and may get it wrong.
    """
    if argument.is_number and (distance := (argument - 1).evalf(3)).is_Float and abs(distance) < 0.001:
        return sympy.log(2 * argument) - sympy.log(2)
    return sympy.log(argument)


def replaced(expression: sympy.Expr, values: Mapping[sympy.Expr, sympy.Expr]) -> sympy.Expr:
    """The expression with all these subexpressions replaced at once, and `logarithm` for each log of a number."""
    is_at_risk = any(value.is_number for value in values.values()) and expression.has(sympy.log)
    found = expression.atoms(sympy.log) if is_at_risk else ()
    logs = {node: logarithm(replaced(node.args[0], values)) for node in found if node.free_symbols <= values.keys()}
    return expression.xreplace(logs | {old: new for old, new in values.items() if old != new})


class OfZeros(sympy.Function):
    """A number read off the zeros of F. Its arguments are d, β, and then h whole or entry by entry."""

    letter: str

    def _as_term_(self, read: Any) -> Any:
        degree, inverse_temperature, *sequence = map(read, self.args)
        return _theory().of_zeros(self.letter, degree, inverse_temperature, sequence)

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        return rf"{self.letter}^{{+}}({printer._print(self.args[1])})" + (f"^{{{exp}}}" if exp else "")


class LargestZero(OfZeros):
    """t⁺(β): the largest zero of F(β, ·)."""

    letter = "t"


class PositiveZeros(OfZeros):
    """n⁺(β): the number of distinct positive zeros of F(β, ·)."""

    letter = "n"
