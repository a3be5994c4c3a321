"""Terms as text for people, in the syntax that the parser reads."""

import re
from collections.abc import Iterable

from verify.kernel.terms import INTEGER, RELATIONS, TRUE, Term, make
from verify.language import functions, shapes
from verify.language.parser import CONSTANTS, REFUSED, spelled_out
from verify.language.shapes import (
    ATOM,
    CONJUNCTION,
    DISJUNCTION,
    NEGATION,
    POWER,
    PRODUCT,
    QUANTIFIER,
    RELATION,
    SUM,
    Quotient,
)  # fmt: skip
from verify.language.syntax import KEYWORDS, NAME

_RESERVED = {*CONSTANTS, *REFUSED, *KEYWORDS, "integer"}
_LONGEST_SHOWN = 150  # symbols

Printed = tuple[str, int]  # the text, and how tightly it holds together


def text(term: Term) -> str:
    """The term in full. Definitions stay folded.

    >>> from verify.language.parser import parse
    >>> text(parse("-1/2*x^2 + 1 <= cos(x)"))
    '1 - x**2/2 <= cos(x)'
    """
    return _Printer(term).at(term, QUANTIFIER)


def brief(term: Term, most: int = _LONGEST_SHOWN) -> str:
    """The term for a line of output, with (…) in place of each side that has more than so many symbols."""
    if shapes.length(term) <= most:
        return text(term)
    relation = term.args[0] if term.op == "not" else term
    if relation.op in RELATIONS and (term is relation or relation.op == "=="):
        return f" {relation.op if term is relation else '!='} ".join(brief(side, most) for side in relation.args)
    return "(…)"


def name_text(name: str) -> str:
    """A name that the parser would take for something else stands in backquotes."""
    is_plain = re.fullmatch(NAME, name) and name.isascii() and spelled_out(name) == name
    return name if is_plain and name not in _RESERVED and name not in functions.FUNCTIONS else f"`{name}`"


class _Printer:
    def __init__(self, whole: Term) -> None:
        self.letters = shapes.Letters(whole)

    def at(self, term: Term, level: int) -> str:
        """The term, in parentheses if it holds together less tightly than the level asks."""
        printed, own = self.printed(term)
        return printed if own >= level else f"({printed})"

    def call(self, name: str, *arguments: Term | str) -> Printed:
        return f"{name}({', '.join(x if isinstance(x, str) else self.at(x, QUANTIFIER) for x in arguments)})", ATOM

    def joined(self, sign: str, parts: Iterable[Term], level: int) -> str:
        return sign.join(self.at(part, level) for part in parts)

    def printed(self, term: Term) -> Printed:
        op, args = term.op, term.args
        if op == "variable":
            return name_text(term.data[0]), ATOM
        if op == "number" and term.is_integer and term.data >= 0:
            return str(term.data), ATOM
        if op in ("number", "mul", "inverse") or (op == "power" and shapes.quotient(term).below):
            return self.quotient(shapes.quotient(term))
        if op == "add":
            return self.sum(term)
        if op == "power":
            return f"{self.at(args[0], ATOM)}**{term.data}", POWER
        if op == "defined" and term.data == functions.POW:
            return self.joined("**", args, ATOM), POWER
        if op == "pi" or term is functions.E:
            return "pi" if op == "pi" else "E", ATOM
        if op in RELATIONS:
            return self.joined(f" {op} ", args, SUM), RELATION
        if op in ("not", "and", "or", "implies", "forall", "exists"):
            return self.logical(term)
        if op == "apply":
            return self.entry(term)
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

    def sum(self, term: Term) -> Printed:
        parts = shapes.summands(term)
        if len(parts) <= 1:
            return self.quotient(parts[0]) if parts else ("0", ATOM)
        found = ""
        for part in parts:
            printed, level = self.quotient(part.magnitude)
            sign = (" - " if part.is_negative else " + ") if found else "-" if part.is_negative else ""
            found += sign + (printed if level >= PRODUCT else f"({printed})")
        return found, SUM

    def entry(self, term: Term) -> Printed:
        indices: list[Term] = []
        while term.op == "apply":
            term, indices = term.args[0], [term.args[1], *indices]
        return f"{self.at(term, ATOM)}[{self.joined(', ', indices, QUANTIFIER)}]", ATOM

    def logical(self, term: Term) -> Printed:
        op, args = term.op, term.args
        if op == "not":
            if args[0].op == "==":
                return self.joined(" != ", args[0].args, SUM), RELATION
            return f"not {self.at(args[0], SUM)}", NEGATION
        if op == "implies":
            return self.call("Implies", *args)
        if op in ("forall", "exists"):
            variables, given, body = self.letters.quantified(term)
            names = ", ".join(("integer " if x.is_integer else "") + x.data[0] for x in variables)
            conditions = f" with {self.at(make('and', *given), DISJUNCTION)}" if given else ""
            return f"for {'all' if op == 'forall' else 'some'} {names}{conditions}: {self.at(body, 0)}", QUANTIFIER
        if len(args) <= 1:
            return self.printed(args[0]) if args else (str(term is TRUE), ATOM)
        return self.joined(f" {op} ", args, NEGATION), CONJUNCTION if op == "and" else DISJUNCTION

    def binder(self, term: Term) -> Printed:
        op, args = term.op, term.args
        if op in ("function", "choose", "count"):
            x, body = self.letters.opened(term if op == "function" else args[0])
            return self.call("Lambda" if op == "function" else op, x, body)
        i, body = self.letters.opened(args[2], INTEGER if op == "elementary" else "index")
        if op == "elementary":
            return self.call(op, args[0], body, self.call("", i, "1", args[1])[0])
        return self.call("Sum" if op == "sum" else "Product", body, self.call("", i, *args[:2])[0])
