"""LaTeX for GitHub's MathJax, from SymPy expressions, and an estimate of how wide it will be."""

import re
from functools import lru_cache
from typing import Any

import sympy
from flint import fmpz
from sympy import Expr
from sympy.printing.latex import LatexPrinter, greek_letters_set

from verify.factor_model.symbols import OfZeros
from verify.language.elementary import Argument, Arguments
from verify.reports.markdown import one_line

OPERATORS = {"<=": r"\le", ">=": r"\ge", "<": r"\lt", ">": r"\gt", "==": "=", "!=": r"\ne"}
_PLAIN_NAME = re.compile(r"([A-Za-z]+)(?:_?([0-9]+)|_([A-Za-z0-9]+)|_\{([A-Za-z0-9+,-]+)\})?('*)")
_SPECIAL = {
    "\\": r"\backslash ", "{": r"\lbrace ", "}": r"\rbrace ", "|": r"\vert ", "<": r"\lt ", ">": r"\gt ", "&": r"\&",
    "#": r"\#", "%": r"\%", "_": r"\_", "^": r"\hat{}", "~": r"\sim ", "`": r"\grave{}", "$": r"\$ ",
}  # fmt: skip
_LONGEST_NAME, _MOST_DIGITS = 40, 60
_SCRIPT = 0.65  # the size of an exponent or an index


class Name(sympy.Dummy):
    """Stands for a subexpression. Its name is LaTeX, and it is printed after the other factors of a product."""

    __slots__ = ()

    @classmethod
    def class_key(cls) -> tuple[int, int, str]:
        return 5, 0, cls.__name__


def shortened(digits: str) -> str:
    """The text, with the middle of each very long number left out.

    >>> shortened("1/" + "7" * 100)
    '1/7777777777…7777777777 (100 digits)'
    """
    return re.sub(rf"\d{{{_MOST_DIGITS + 1},}}", lambda n: f"{n[0][:10]}…{n[0][-10:]} ({len(n[0])} digits)", digits)


def _word(letters: str) -> str:
    if letters in greek_letters_set and letters != "omicron":
        return "\\" + letters
    return letters if len(letters) == 1 else rf"\mathit{{{letters}}}"


def symbol_name(name: str) -> str:
    r"""A name such as beta or t_1 as mathematics, and any other as text.

    >>> print(symbol_name("nu_1"), symbol_name("a|b"))
    \nu_{1} {\text{a}\vert \text{b}}
    """
    name = one_line(name if len(name) <= _LONGEST_NAME else name[:_LONGEST_NAME] + "…")
    if plain := _PLAIN_NAME.fullmatch(name):
        subscript = plain[2] or plain[3] or plain[4]
        return _word(plain[1]) + (f"_{{{subscript}}}" if subscript else "") + plain[5]
    pieces = filter(None, re.split(f"([{re.escape(''.join(_SPECIAL))}])", name))
    return "{" + "".join(_SPECIAL.get(piece) or rf"\text{{{piece}}}" for piece in pieces) + "}"


def in_order(terms: Expr) -> list[Expr]:
    """The terms of a sum, those with a plus sign first."""
    return sorted(terms.as_ordered_terms(), key=lambda term: term.as_coeff_Mul()[0].is_negative)


class _Printer(LatexPrinter):
    def _deal_with_super_sub(self, string: str, style: str = "plain") -> str:
        return symbol_name(string)

    def _as_ordered_terms(self, expr: Expr, order: Any = None) -> list[Expr]:
        return in_order(expr)

    def _print_Name(self, name: Name) -> str:
        return name.name

    def _print_Dummy(self, symbol: sympy.Dummy) -> str:
        return symbol_name(symbol.name)

    def _print_Rational(self, number: sympy.Rational) -> str:
        top, bottom = (re.sub(r"….*", r"\\text{\g<0>}", shortened(str(fmpz(abs(n))))) for n in (number.p, number.q))
        return "- " * (number.p < 0) + (top if number.q == 1 else rf"\frac{{{top}}}{{{bottom}}}")

    def _print_Pow(self, power: sympy.Pow) -> str:
        if isinstance(power.base, Name) and power.base.name.startswith(r"\partial") and not power.exp.is_negative:
            return rf"\left({power.base.name}\right)^{{{self._print(power.exp)}}}"
        return super()._print_Pow(power)

    def _print_log(self, node: sympy.log, exp: str | None = None) -> str:
        whole = rf"\log\left({self._print(node.args[0])}\right)"
        return rf"\left({whole}\right)^{{{exp}}}" if exp else whole

    def _print(self, node: Any, **settings: Any) -> str:
        if isinstance(node, Arguments):
            return rf"\mathbf{{t}}_{{{self._print(node.args[0])}}}"
        return super()._print(node, **settings)


def latex(expression: Expr) -> str:
    r"""The expression, with no command that GitHub blocks and no bar that would split a table.

    >>> x = sympy.Symbol("x")
    >>> print(latex(abs(1 - x) + sympy.erf(x)))
    \left\vert {x - 1}\right\vert  + \mathit{erf}{\left(x \right)}
    """
    return (
        _Printer({"mul_symbol": r"\,"})
        .doprint(expression)
        .replace(r"\operatorname", r"\mathrm")
        .replace("|", r"\vert ")
    )


@lru_cache(maxsize=1 << 16)
def width(node: Expr) -> float:
    """About how many letters wide the expression is when typeset."""
    if isinstance(node, sympy.Symbol):
        return min(len(re.sub(r"\\math\w+|[{}_^]", "", re.sub(r"\\(?!math)\w+", "x", node.name))), _LONGEST_NAME)
    if node.is_Rational:
        return min(max(abs(node.p), node.q).bit_length() * 0.3 + 1, _MOST_DIGITS)
    if node.is_Add:
        return sum(map(width, node.args)) + 2.4 * (len(node.args) - 1)
    if node.is_Mul:
        below = [factor for factor in node.args if factor.is_Pow and factor.exp.is_negative]
        above = (width(factor) + 2 * factor.is_Add for factor in node.args if factor not in below and factor != -1)
        return max(sum(above), sum(map(width, below)))
    if node.is_Pow:
        return width(node.base) + 2 * bool(node.base.args) + _SCRIPT * width(node.exp)
    if isinstance(node, sympy.exp | sympy.Indexed | Argument | Arguments):
        return 1 + _SCRIPT * width(node.args[-1])
    if isinstance(node, sympy.binomial):
        return 3 + max(map(width, node.args))
    shown = node.args[:1] if isinstance(node, sympy.Sum) else node.args[1:2] if isinstance(node, OfZeros) else node.args
    return 4 + sum(map(width, shown))
