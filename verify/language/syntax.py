"""From text to a syntax tree. The grammar is that of Python's expressions, with `^` for powers and with quantifiers.

Python's own parser would round decimals, and would refuse a variable named lambda.
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NoReturn

from verify.errors import InputError

NAME = r"[^\W\d⁰¹²³⁴-⁹](?:_\{[\w+,-]+\}|[^\W⁰¹²³⁴-⁹])*'*"
COMPARISONS = ("==", "!=", "<=", ">=", "<", ">")
KEYWORDS = ("and", "or", "not", "for", "with")

_TOKEN = re.compile(
    rf"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)|(?P<name>{NAME})|`(?P<quoted>[^`]+)`"
    r"|(?P<raised>⁻?[⁰¹²³⁴-⁹]+)|(?P<sign>\*\*|[<>=!]=|\S)"
)
_PASTED = str.maketrans(dict.fromkeys("−–‐‑‒﹣－", "-") | dict.fromkeys("×·⋅∗", "*") | dict.fromkeys("⁄÷∕", "/"))
_SYNONYMS = {"^": "**", "=": "==", "≤": "<=", "⩽": "<=", "≥": ">=", "⩾": ">=", "≠": "!="}
_SYNONYMS |= {"&": "and", "∧": "and", "|": "or", "∨": "or", "~": "not", "¬": "not"}
_HINTS = {"!": "write factorial(n)", "|": "write abs(x)", "√": "write sqrt(x)", "∞": "every number is finite"}
_LEVELS = (("or",), ("and",), ("not",), COMPARISONS, ("+", "-"), ("*", "/"))  # from the loosest
_LEVEL_OF = {sign: level for level, signs in enumerate(_LEVELS) for sign in signs if sign != "not"}
_NEGATION, _FACTOR = 2, len(_LEVELS)
_LONGEST_NAME = 100
_CONTEXT = 30  # characters shown on each side of a mistake


@dataclass(frozen=True)
class Token:
    kind: str  # number, name, quoted, sign or end
    text: str
    place: int


@dataclass(frozen=True)
class Node:
    """`kind` is number, name, quoted, call, index, tuple, power, prefix, chain or quantifier.

    A chain is operands of one precedence, with the `signs` between them. A quantifier's children are its variables,
    its conditions as one node, and its body; its `signs` are the variables' sorts.
    """

    kind: str
    token: Token
    children: tuple["Node", ...] = ()
    signs: tuple[str, ...] = ()


def plain_signs(text: str) -> str:
    """The text with typographic minus, times and division signs replaced by those of the keyboard."""
    return text.translate(_PASTED)


def mistake(text: str, place: int, complaint: str) -> InputError:
    """An error on one line that points at its place in the text."""
    start, end = max(place - _CONTEXT, 0), place + _CONTEXT
    shown = ("…" if start else "") + text[start:place] + "▸" + text[place:end] + ("…" if end < len(text) else "")
    printable = "".join(letter if letter.isprintable() else " " for letter in shown)
    return InputError(f"{complaint}, at column {place + 1}: {printable}")


def _tokens(text: str) -> Iterator[Token]:
    for match in _TOKEN.finditer(plain_signs(text)):
        kind, place = str(match.lastgroup), match.start()
        found = match[kind]
        if kind == "raised":
            yield Token("sign", "**", place)
            if found.startswith("⁻"):
                yield Token("sign", "-", place)
            yield Token("number", unicodedata.normalize("NFKC", found.lstrip("⁻")), place)
        elif kind in ("name", "quoted") and len(found) > _LONGEST_NAME:
            raise mistake(text, place, f"a name may have at most {_LONGEST_NAME} characters")
        elif kind == "name" and any(unicodedata.category(letter) in ("Lm", "No", "Nl") for letter in found):
            raise mistake(text, place, "a name has a raised or lowered character; write x**n or x_1")
        elif kind == "sign" or (kind == "name" and found in KEYWORDS):
            if unicodedata.category(found[0]) != "Cf":  # such as a byte order mark
                yield Token("sign", _SYNONYMS.get(found, found), place)
        else:  # a letter pasted from a paper, such as 𝑥, is the plain one
            yield Token(kind, unicodedata.normalize("NFKC", found) if kind == "name" else found, place)
    yield Token("end", "", len(text))


class _Reader:
    def __init__(self, text: str) -> None:
        self.text, self.tokens, self.position = text, list(_tokens(text)), 0

    @property
    def next(self) -> Token:
        return self.tokens[self.position]

    def takes(self, text: str, kind: str = "sign") -> bool:
        if found := (self.next.kind, self.next.text) == (kind, text):
            self.position += 1
        return found

    def fail(self, expected: str) -> NoReturn:
        token = self.next
        hint = _HINTS.get(self.text[token.place : token.place + 1]) if token.text != "!=" else None
        raise mistake(self.text, token.place, f"expected {expected}" + (f" ({hint})" if hint else ""))

    def close(self, sign: str) -> None:
        """Take the sign that must follow an operand, or the end of the text if the sign is empty."""
        if not self.takes(sign, "sign" if sign else "end"):
            is_operand = self.next.kind in ("number", "name", "quoted") or self.next.text == "("
            self.fail("an operator such as *" if is_operand else f"'{sign}'" if sign else "an operator or the end")

    def expression(self, level: int = 0) -> Node:
        """The longest expression whose operators bind at least as tightly as those of the level."""
        token = self.next
        if level <= _NEGATION and self.takes("for"):
            return self.quantifier()
        if level <= _NEGATION and self.takes("not"):
            node = Node("prefix", token, (self.expression(_NEGATION),))
        elif self.takes("-") or self.takes("+"):
            node = Node("prefix", token, (self.expression(_FACTOR),))
        else:
            node = self.operand()
            if self.takes("**"):
                node = Node("power", token, (node, self.expression(_FACTOR)))
        while (found := self.level()) >= level:
            operands, signs = [node], []
            while self.level() == found:
                signs.append(self.next.text)
                self.position += 1
                operands.append(self.expression(found + 1))
            node = Node("chain", token, tuple(operands), tuple(signs))
        return node

    def level(self) -> int:
        return _LEVEL_OF.get(self.next.text, -1) if self.next.kind == "sign" else -1

    def operand(self) -> Node:
        token = self.next
        if self.takes("("):
            items = self.items(")")
            return items[0] if len(items) == 1 else Node("tuple", token, items)
        if token.kind in ("sign", "end"):
            self.fail("a number, a name or '('")
        self.position += 1
        if token.kind != "number" and self.takes("("):
            return Node("call", token, self.items(")"))
        if token.kind != "number" and self.takes("["):
            return Node("index", token, self.items("]"))
        return Node(token.kind, token)

    def items(self, end: str) -> tuple[Node, ...]:
        found = [self.expression()]
        while self.takes(","):
            found.append(self.expression())
        self.close(end)
        return tuple(found)

    def quantifier(self) -> Node:
        """for all integer j, x with j >= 1 and x > 0: …"""
        variables: list[Node] = []
        token, sorts = self.next, []
        if not (self.takes("all", "name") or self.takes("some", "name")):
            self.fail("'all' or 'some'")
        while not variables or self.takes(","):
            sorts.append("integer" if self.takes("integer", "name") else "real")
            if self.next.kind not in ("name", "quoted"):
                self.fail("the name of a variable")
            variables.append(self.operand())
        given = self.expression() if self.takes("with") else Node("name", Token("name", "True", token.place))
        self.close(":")
        return Node("quantifier", token, (*variables, given, self.expression()), tuple(sorts))


def syntax_tree(text: str) -> Node:
    reader = _Reader(text)
    node = reader.expression()
    reader.close("")
    return node
