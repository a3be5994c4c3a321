"""How large a formula is: in nodes before it is printed, and in letters on the page."""

import re
import string
from collections.abc import Iterator
from functools import lru_cache

from verify.kernel.terms import Term, as_term

_MINUS_ONE = as_term(-1)
_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|[_^]\{[^{}]*\}|\S")  # a script with no braces inside is one token
_SCRIPT = 0.68  # the size of a subscript or an exponent
_STACKED = {r"\frac", r"\dfrac", r"\tfrac", r"\binom"}
_WORDS = {r"\log", r"\exp", r"\sin", r"\cos", r"\tan", r"\max", r"\min", r"\sinh", r"\cosh", r"\tanh", r"\arctan"}
_WIDTHS = {
    **dict.fromkeys(string.ascii_letters + string.digits + "(),", 1.0),
    **dict.fromkeys((r"\left", r"\right", r"\mathrm", r"\mathbf", r"\mathcal", r"\mathbb", r"\text", r"\bar"), 0.1),
    **dict.fromkeys(("+", "-", r"\cdot", r"\land", r"\lor", r"\in", r"\dots", r"\cdots", r"\quad"), 2.2),
    **dict.fromkeys(("=", "<", ">", r"\le", r"\ge", r"\ne", r"\lt", r"\gt", r"\sum", r"\prod", r"\Rightarrow"), 2.7),
    **dict.fromkeys((r"\,", r"\;"), 0.4),
    **{word: len(word) - 1.0 for word in _WORDS},
}


@lru_cache(maxsize=1 << 16)
def size(term: Term) -> int:
    """The number of nodes, with each shared one counted as often as it would be printed."""
    if term.op == "number":
        return 1 + term.data.height_bits() // 16
    if term.op == "mul" and len(term.args) == 2 and term.args[0] is _MINUS_ONE:
        return size(term.args[1])
    return 1 + sum(map(size, term.args if term.op != "defined" else filter(lambda arg: arg.args, term.args)))


def _item(token: str, rest: Iterator[str]) -> float:
    if token == "{":
        return _group(rest)
    if token in _STACKED:
        return max(_item(next(rest, ""), rest), _item(next(rest, ""), rest)) + (2.5 if token == r"\binom" else 0.5)
    if token.startswith(("^", "_")):
        return _SCRIPT * (width(token[2:-1]) if token[1:] else _item(next(rest, ""), rest))
    return _WIDTHS.get(token, 1.0)


def _group(tokens: Iterator[str]) -> float:
    total = 0.0
    for token in tokens:
        if token == "}":
            break
        total += _WIDTHS.get(token) or _item(token, tokens)
    return total


@lru_cache(maxsize=1 << 14)
def width(tex: str) -> float:
    r"""An estimate of the width of a displayed formula, in letters.

    >>> width(r"\frac{abc}{d}"), width("x^{2}")
    (3.5, 1.68)
    """
    return round(_group(iter(_TOKEN.findall(tex))), 2)
