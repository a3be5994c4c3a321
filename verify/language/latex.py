"""Terms as LaTeX, with only such commands as GitHub, KaTeX and pdflatex with amsmath all take."""

import re
from collections.abc import Iterable

from verify.kernel.terms import FALSE, ONE, TRUE, Term, as_term, make
from verify.language import functions, shapes
from verify.language.parser import spelled_out
from verify.language.shapes import ATOM, DISJUNCTION, POWER, PRODUCT, QUANTIFIER, RELATION, SUM, Printed, Quotient
from verify.language.theory import EMPTY, Theory

OPERATORS = {"<=": r"\le", ">=": r"\ge", "<": "<", ">": ">", "==": "=", "!=": r"\ne"}
_SIGNS = {op: f" {sign} " for op, sign in OPERATORS.items()}
_SIGNS |= {"and": r" \text{ and } ", "or": r" \text{ or } ", "not": r"\text{not } "}
_CONSTANTS = {make("pi"): r"\pi", functions.E: "e", TRUE: r"\text{true}", FALSE: r"\text{false}"}
_CONSTANTS |= dict.fromkeys(shapes.DOTS.values(), r"(\cdots)")

_GREEK = re.compile(
    "alpha|beta|gamma|delta|epsilon|zeta|eta|theta|iota|kappa|lambda|mu|nu|xi|rho|sigma|tau|upsilon|phi|chi|psi|omega"
    "|Gamma|Delta|Theta|Lambda|Xi|Pi|Sigma|Upsilon|Phi|Psi|Omega"
)
_PLAIN_NAME = re.compile(r"([A-Za-z]+)(?:_?([0-9]+)|_([A-Za-z0-9]+)|_\{([A-Za-z0-9+,-]+)\})?('*)")
_SPECIAL = {
    "\\": r"\backslash ", "{": r"\lbrace ", "}": r"\rbrace ", "|": r"\vert ", "<": "< ", ">": "> ", "&": r"\&",
    "#": r"\#", "%": r"\%", "_": r"\_", "^": r"\hat{}", "~": r"\sim ", "`": r"\grave{}", "$": r"\$ ",
}  # fmt: skip
_TALL = re.compile(r"\\frac|\\sum|\\prod|\\binom|\\begin|\\left|\^\{")
_LONGEST_NAME, _MOST_DIGITS, _LONGEST_EXPONENT, _LISTED = 40, 60, 30, 4
_OPEN_ENDED = SUM + 0.5  # the level of a Σ, whose term would take in any factor after it


def latex(term: Term, theory: Theory = EMPTY) -> str:
    r"""The term as a textbook would set it.

    >>> from verify.language.parser import parse
    >>> print(latex(parse("1 - beta*x^2/2 <= Sum(a[i], (i, 1, 3))")))
    1 - \frac{\beta x^{2}}{2} \le \sum_{i=1}^{3} a_{i}
    """
    return LatexPrinter(theory)(term)


def symbol_name(name: str) -> str:
    r"""A name such as beta or t_1 as mathematics, and any other as text.

    >>> print(symbol_name("nu_1"), symbol_name("a|b"))
    \nu_{1} {\text{a}\vert \text{b}}
    """
    if len(name) <= _LONGEST_NAME and (plain := _PLAIN_NAME.fullmatch(spelled_out(name).replace("′", "'"))):
        word, subscript = plain[1], plain[2] or plain[3] or plain[4]
        letter = "\\" + word if _GREEK.fullmatch(word) else word if len(word) == 1 else rf"\mathit{{{word}}}"
        return letter + (f"_{{{subscript}}}" if subscript else "") + plain[5]
    shown = name if len(name) <= _LONGEST_NAME else name[:_LONGEST_NAME] + "..."
    shown = re.sub("[^ -~]", lambda letter: f"[U+{ord(letter[0]):04X}]", shown)
    pieces = filter(None, re.split(f"([{re.escape(''.join(_SPECIAL))}])", shown))
    return "{" + "".join(_SPECIAL.get(piece) or rf"\text{{{piece}}}" for piece in pieces) + "}"


def _place_in_product(factor: Term) -> int:
    """Numbers come first, then letters, brackets and functions; a Σ comes last."""
    base = factor.args[0] if factor.op == "power" else factor
    return {"number": 0, "pi": 1, "variable": 1, "apply": 1, "add": 1, "binomial": 1, "sum": 3}.get(base.op, 2)


class LatexPrinter(shapes.Printer):
    signs = _SIGNS

    def __init__(self, theory: Theory = EMPTY) -> None:
        super().__init__()
        self.theory = theory

    def parenthesised(self, inside: str) -> str:
        return rf"\left({inside}\right)" if _TALL.search(inside) else f"({inside})"

    def digits(self, digits: str) -> str:
        if len(digits) <= _MOST_DIGITS:
            return digits
        return rf"{digits[:10]}\dots{digits[-10:]}\text{{ ({len(digits)} digits)}}"

    def other(self, term: Term) -> Printed:
        op, args = term.op, term.args
        if op == "variable":
            name = "t" if term is functions.ARGUMENTS else term.data[0]
            return self.theory.notation(term) or symbol_name(name), ATOM
        if term in _CONSTANTS:
            return _CONSTANTS[term], ATOM
        if op == "exp" and shapes.length(args[0]) <= _LONGEST_EXPONENT:
            exponent = self.exponent(args[0])
            return self.call(term) if r"\frac" in exponent else (f"e^{{{exponent}}}", POWER)
        if op == "implies" and args[0] is TRUE:
            return self.printed(args[1])
        if op == "implies":
            return self.joined(r" \implies ", args, DISJUNCTION), QUANTIFIER
        if op in ("forall", "exists"):
            return self.quantifier(term)
        if op == "if":
            return self.cases(term)
        if op in ("derivative", "differentiable"):
            return self.derivative(term)
        if op == "sum" or (op == "defined" and term.data == functions.PRODUCT):
            i, body = self.letters.opened(args[2], "index")
            sign = r"\sum" if op == "sum" else r"\prod"
            ends = f"_{{{self.at(i)}={self.at(args[0])}}}^{{{self.at(args[1])}}}"
            return f"{sign}{ends} {self.at(body, _OPEN_ENDED)}", _OPEN_ENDED
        if op == "elementary":
            return self.elementary(term)
        if op in ("function", "choose", "count"):
            return self.binder(term)
        return (rf"\#{term.data}", ATOM) if op == "bound" else self.call(term)

    def raised(self, base: Term, exponent: Term) -> str:
        printed = self.at(base, ATOM)
        if re.search(r"(\^\{[^{}]*\}|\^.|')(_\{[^{}]*\})?$", printed):  # TeX refuses a second superscript
            printed = f"{{{printed}}}"
        return f"{printed}^{{{self.exponent(exponent)}}}"

    def exponent(self, term: Term) -> str:
        """A simple fraction is set on one line."""
        parts = shapes.quotient(term)
        if len(parts.below) != 1:
            return self.at(term)
        above = self.product(parts.above)[0] if len(parts.above) != 1 else self.at(parts.above[0], PRODUCT)
        return f"{'-' if parts.is_negative else ''}{above}/{self.at(parts.below[0], POWER)}"

    def product(self, factors: Iterable[Term]) -> Printed:
        ordered = sorted(factors, key=_place_in_product)
        if len(ordered) <= 1:
            return self.printed(ordered[0] if ordered else ONE)
        found = ""
        for position, factor in enumerate(ordered, 1):
            printed = self.at(factor, _OPEN_ENDED if position == len(ordered) and factor.op == "sum" else PRODUCT)
            needs_dot = found and (printed[0].isdigit() or printed.startswith(r"\frac") or found.endswith("!"))
            found += (r" \cdot " if needs_dot else " " if found else "") + printed
        return found, _OPEN_ENDED if ordered[-1].op == "sum" else PRODUCT

    def quotient(self, parts: Quotient) -> Printed:
        found, level = self.product(parts.above)
        if parts.below:
            found, level = rf"\frac{{{found}}}{{{self.product(parts.below)[0]}}}", PRODUCT
        if parts.is_negative:
            return "-" + (found if level > SUM else self.parenthesised(found)), SUM
        return found, level

    def entry(self, family: str, indices: list[Term]) -> str:
        return f"{f'{{{family}}}' if '_' in family else family}_{{{self.joined(',', indices)}}}"

    def cases(self, term: Term) -> Printed:
        rows = [
            f"{self.at(value)} & " + (r"\text{otherwise}" if test is TRUE else rf"\text{{if }} {self.at(test)}")
            for value, test in shapes.pieces(term)
        ]
        return r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}", SUM

    def derivative(self, term: Term) -> Printed:
        body, x, order = self.letters.differentiated(term)
        point = f"{self.at(x)} = {self.at(term.args[1])}"
        if term.op == "differentiable":
            place = f"in }} {self.at(x)}" if x is term.args[1] else f"at }} {point}"
            times = f"{order} times " if order > 1 else ""
            return rf"{self.at(body, SUM)} \text{{ is {times}differentiable {place}", QUANTIFIER
        operator, by = r"\partial", self.at(x)
        if order > 1:
            operator, by = rf"\partial^{{{order}}}", self.raised(x, as_term(order))
        found = rf"\frac{{{operator}}}{{\partial {by}}} {self.at(body, POWER)}"
        return (found, _OPEN_ENDED) if x is term.args[1] else (rf"\left. {found} \right\rvert_{{{point}}}", PRODUCT)

    def elementary(self, term: Term) -> Printed:
        degree, size, values = term.args
        if size.op == "number" and size.is_integer and 0 <= size.data <= _LISTED:
            listed = self.joined(", ", [functions.settled(values(j + 1)) for j in range(int(size.data.p))])
        else:
            listed = self.joined(r", \dots, ", [functions.settled(values(j)) for j in (ONE, size)])
            if values(ONE) is values(size):  # the list would not show its length
                listed = rf"\underbrace{{{listed}}}_{{{self.at(size)}}}"
        return rf"\mathrm{{e}}_{{{self.at(degree)}}}{self.parenthesised(listed)}", ATOM

    def quantifier(self, term: Term) -> Printed:
        variables, given, body = self.letters.quantified(term)
        names = ", ".join((r"\text{integer } " if x.is_integer else "") + self.at(x) for x in variables)
        conditions = r" \text{ with } " + self.joined(r",\ ", given, RELATION) if given else ""
        words = "for all" if term.op == "forall" else "for some"
        start = rf"\text{{{words} }} {names}".replace(r"} \text{integer", "integer", variables[0].is_integer)
        return rf"{self.at(body, DISJUNCTION)} \quad {start}{conditions}", QUANTIFIER

    def binder(self, term: Term) -> Printed:
        x, body = self.letters.opened(term if term.op == "function" else term.args[0])
        if term.op == "function":
            return rf"{self.at(x)} \mapsto {self.at(body)}", QUANTIFIER
        if term.op == "count":
            return rf"\#\left\lbrace {self.at(x)} : {self.at(body)} \right\rbrace", PRODUCT
        return rf"\text{{an }} {self.at(x)} \text{{ with }} {self.at(body)}", QUANTIFIER

    def call(self, term: Term) -> Printed:
        """A function of the vocabulary or a definition, by its notation."""
        if known := functions.entry(term):
            notation = known.latex
        else:
            places = ", ".join(f"#{n + 1}" for n in range(len(term.args)))
            plain = symbol_name(term.data.name) + (f"({places})" if places else "")
            notation = self.theory.notation(term) or functions.NOTATION.get(term.data, plain)
        level = ATOM if term.op == "factorial" else QUANTIFIER

        def filled(part: str) -> str:
            return re.sub(r"(?<!\\)#([0-9]+)", lambda place: self.at(term.args[int(place[1]) - 1], level), part)

        head, bracket, inside = notation.partition("(")
        if bracket and inside.endswith(")") and ")" not in inside[:-1] and not head.endswith(r"\left"):
            return filled(head) + self.parenthesised(filled(inside[:-1])), POWER if known else ATOM
        return filled(notation), POWER if term.op in ("factorial", "sqrt") else ATOM
