"""Terms as text for people, in the syntax that the parser reads."""

import re

from verify.kernel.terms import FALSE, INTEGER, RELATIONS, TRUE, Term, make
from verify.language import functions, shapes
from verify.language.parser import CONSTANTS, REFUSED, spelled_out
from verify.language.shapes import ATOM, DISJUNCTION, POWER, PRODUCT, QUANTIFIER, SUM, Printed, Quotient
from verify.language.syntax import KEYWORDS, NAME

_RESERVED = {*CONSTANTS, *REFUSED, *KEYWORDS, "integer"}
_LONGEST_SHOWN = 150  # symbols
_SIGNS = {op: f" {op} " for op in (*RELATIONS, "!=", "and", "or")} | {"not": "not "}
_CONSTANTS = {make("pi"): "pi", functions.E: "E", TRUE: "True", FALSE: "False"}
_CONSTANTS |= dict.fromkeys(shapes.DOTS.values(), "(…)")


def text(term: Term) -> str:
    """The term in full. Definitions stay folded.

    >>> from verify.language.parser import parse
    >>> text(parse("-1/2*x^2 + 1 <= cos(x)"))
    '1 - x**2/2 <= cos(x)'
    """
    return _Printer()(term)


def brief(term: Term, most: int = _LONGEST_SHOWN) -> str:
    """The term for a line of output, with (…) in place of each side that has more than so many symbols."""
    return text(shapes.shortened(term, most))


def name_text(name: str) -> str:
    """A name that the parser would take for something else stands in backquotes."""
    is_plain = re.fullmatch(NAME, name) and name.isascii() and spelled_out(name) == name
    return name if is_plain and name not in _RESERVED and name not in functions.FUNCTIONS else f"`{name}`"


class _Printer(shapes.Printer):
    signs = _SIGNS

    def call(self, name: str, *arguments: Term | str) -> Printed:
        return f"{name}({', '.join(x if isinstance(x, str) else self.at(x) for x in arguments)})", ATOM

    def raised(self, base: Term, exponent: Term) -> str:
        return self.joined("**", (base, exponent), ATOM)

    def entry(self, family: str, indices: list[Term]) -> str:
        return f"{family}[{self.joined(', ', indices)}]"

    def other(self, term: Term) -> Printed:
        op, args = term.op, term.args
        if op == "variable":
            return name_text(term.data[0]), ATOM
        if term in _CONSTANTS:
            return _CONSTANTS[term], ATOM
        if op == "implies":
            return self.call("Implies", *args)
        if op in ("forall", "exists"):
            return self.quantifier(term)
        if op == "if":
            return self.call("Piecewise", *[self.call("", *piece)[0] for piece in shapes.pieces(term)])
        if op == "bound":
            return f"#{term.data}", ATOM
        if op == "derivative":
            body, x, order = self.letters.differentiated(term)
            found = self.call("diff", body, x, *([str(order)] if order > 1 else []))
            return found if x is args[1] else self.call("Subs", found[0], x, args[1])
        if op == "differentiable":
            x, body = self.letters.opened(args[0])
            return self.call(op, body, x, args[1])
        if op in ("sum", "elementary", "function", "choose", "count") or term.data == functions.PRODUCT:
            return self.binder(term)
        known = functions.entry(term)
        return self.call(known.name if known else name_text(term.data.name), *args)

    def quotient(self, parts: Quotient) -> Printed:
        if len(parts.above) == 1 and not parts.below and not parts.is_negative:
            return self.printed(parts.above[0])
        found = self.joined("*", parts.above, POWER) or "1"
        if parts.below:
            below = self.joined("*", parts.below, POWER)
            found += f"/{below}" if len(parts.below) == 1 else f"/({below})"
        return (f"-{found}", SUM) if parts.is_negative else (found, PRODUCT)

    def quantifier(self, term: Term) -> Printed:
        variables, given, body = self.letters.quantified(term)
        names = ", ".join(("integer " if x.is_integer else "") + x.data[0] for x in variables)
        conditions = f" with {self.at(make('and', *given), DISJUNCTION)}" if given else ""
        return f"for {'all' if term.op == 'forall' else 'some'} {names}{conditions}: {self.at(body)}", QUANTIFIER

    def binder(self, term: Term) -> Printed:
        op, args = term.op, term.args
        if op in ("function", "choose", "count"):
            x, body = self.letters.opened(term if op == "function" else args[0])
            return self.call("Lambda" if op == "function" else op, x, body)
        i, body = self.letters.opened(args[2], INTEGER if op == "elementary" else "index")
        if op == "elementary":
            return self.call(op, args[0], body, self.call("", i, "1", args[1])[0])
        return self.call("Sum" if op == "sum" else "Product", body, self.call("", i, *args[:2])[0])
