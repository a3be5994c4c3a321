"""From text to the kernel's terms. The text is never run as code, and nothing in it cancels: it is judged as typed."""

import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from flint import fmpq, fmpz

from verify import limits
from verify.budget import check_time
from verify.errors import InputError, InvalidProof, TooLarge
from verify.kernel.axioms import all_of, negation, pi
from verify.kernel.terms import (
    FALSE,
    FORMULA,
    INTEGER,
    ONE,
    REAL,
    TRUE,
    Definition,
    Term,
    as_term,
    function,
    make,
    quantified,
    variable,
)  # fmt: skip
from verify.language import functions
from verify.language.definedness import with_conditions
from verify.language.syntax import COMPARISONS, Node, mistake, syntax_tree

Names = Mapping[str, Term | Definition]

CONSTANTS = {"pi": pi, "E": functions.E, "True": TRUE, "False": FALSE}
REFUSED = dict.fromkeys(("oo", "inf", "Inf", "infinity", "Infinity", "zoo", "nan", "NaN"), "is not a finite number")
REFUSED["e"] = "is ambiguous; write E for Euler's number, or give the variable another name"
_RELATIONS = {"Eq": "==", "Ne": "!=", "Lt": "<", "Le": "<=", "Gt": ">", "Ge": ">="}
_CONNECTIVES = {"And": "and", "Or": "or", "Not": "not", "Implies": "implies"}
_MINUS_ONE = as_term(-1)


def parse(text: str, names: Names | None = None) -> Term:
    """The term or formula that the text stands for. A name that `names` does not explain is a real variable.

    >>> parse("0 < x <= 1/3")
    ((0 < x) and (x <= 1/3))
    >>> parse("2x > 0")
    Traceback (most recent call last):
    verify.errors.InputError: expected an operator such as *, at column 2: 2▸x > 0
    """
    if len(text) > limits.MAX_STATEMENT_LENGTH:
        raise InputError(f"a statement may have at most {limits.MAX_STATEMENT_LENGTH:,} characters")
    try:
        return _Builder(text, names or {}).term(syntax_tree(text))
    except (TooLarge, RecursionError):
        raise InputError("the text is nested too deeply") from None


def spelled_out(name: str) -> str:
    """The name with a Greek first letter in Latin letters, so that β and beta are one variable."""
    words = unicodedata.name(name[0], "").replace("LAMDA", "LAMBDA").split() if name else []
    if len(words) != 4 or words[0] != "GREEK" or words[2] != "LETTER" or name[1:2].isalpha():
        return name
    return (words[3].lower() if words[1] == "SMALL" else words[3].title()) + name[1:]


def decimal(text: str) -> fmpq:
    """The exact value of digits with an optional point and exponent."""
    if len(text) > limits.MAX_NUMBER_LENGTH:
        raise InputError(f"a number may have at most {limits.MAX_NUMBER_LENGTH:,} characters")
    mantissa, _, exponent = text.lower().partition("e")
    whole, _, fraction = mantissa.partition(".")
    power = fmpz(exponent.lstrip("+") or 0)
    if abs(power) > limits.MAX_DECIMAL_EXPONENT:
        raise InputError(f"a decimal exponent must be within ±{limits.MAX_DECIMAL_EXPONENT:,}")
    return fmpq(fmpz(whole + fraction)) * fmpq(10) ** (int(power) - len(fraction))


def _negative(term: Term) -> Term:
    first, *rest = term.args if term.op == "mul" and term.args else [term]
    if first.op == "number":
        return _product([as_term(-first.data), *rest])
    return make("mul", _MINUS_ONE, first, *rest)


def _product(factors: Sequence[Term]) -> Term:
    if len(factors) > 1 and factors[0] is ONE:
        factors = factors[1:]
    return factors[0] if len(factors) == 1 else make("mul", *factors)


def _quotients(operands: Sequence[Term], signs: Sequence[str]) -> Term:
    """A number over a number is one rational, unless it divides by zero."""
    factors = list(operands[0].args) if operands[0].op == "mul" else [operands[0]]
    for sign, operand in zip(signs, operands[1:], strict=True):
        if sign == "*":
            factors.append(operand)
        elif operand.op != "number" or not operand.data:
            factors.append(functions.inverse(operand))
        elif factors[-1].op == "number" and factors[-1].is_integer:
            factors[-1] = as_term(factors[-1].data / operand.data)
        else:
            factors.append(as_term(1 / operand.data))
    return _product(factors)


@dataclass(frozen=True)
class _Builder:
    text: str
    names: Names
    depth: int = 0  # how many variables are bound here

    def error(self, node: Node, complaint: str) -> InputError:
        return mistake(self.text, node.token.place, complaint)

    def at(self, node: Node, build: Callable[[], Term]) -> Term:
        """What `build` gives, with the node's place added to its complaint."""
        try:
            return build()
        except (InputError, InvalidProof) as error:
            raise self.error(node, str(error)) from None

    def number(self, node: Node) -> Term:
        if (found := self.term(node)).sort != REAL:
            raise self.error(
                node, "expected a number, not a " + ("relation" if found.sort == FORMULA else "whole family")
            )
        return found

    def formula(self, node: Node) -> Term:
        if (found := self.term(node)).sort != FORMULA:
            raise self.error(node, "expected a relation such as x >= 0")
        return found

    def term(self, node: Node) -> Term:
        check_time()
        match node.kind, node.token.text:
            case "number", digits:
                return self.at(node, lambda: as_term(decimal(digits)))
            case "name" | "quoted", _:
                return self.named(node)
            case "power", _:
                return functions.raised(*map(self.number, node.children))
            case "prefix", "not":
                return negation(self.formula(node.children[0]))
            case "prefix", sign:
                operand = self.number(node.children[0])
                return _negative(operand) if sign == "-" else operand
            case "chain", _:
                return self.chain(node)
            case "index", _:
                return self.entry(node)
            case "call", _:
                return self.call(node)
            case "quantifier", _:
                return self.quantifier(node)
        raise self.error(node, "a comma is out of place here")

    def name(self, node: Node) -> str:
        return node.token.text if node.token.kind == "quoted" else spelled_out(node.token.text)

    def named(self, node: Node) -> Term:
        name = self.name(node)
        if isinstance(found := self.names.get(name), Term):
            return found
        if name.startswith("#"):
            raise self.error(node, "a name may not start with #")
        if node.kind == "quoted":
            return variable(name)
        if name in REFUSED:
            raise self.error(node, f"{name} {REFUSED[name]}")
        if found is not None or name in functions.FUNCTIONS:
            raise self.error(node, f"the function {name} needs its arguments in parentheses")
        return CONSTANTS[name] if name in CONSTANTS else variable(name)

    def chain(self, node: Node) -> Term:
        signs = node.signs
        if signs[0] in ("and", "or"):
            return make(signs[0], *map(self.formula, node.children))
        operands = [self.number(child) for child in node.children]
        if signs[0] in COMPARISONS:
            links = [functions.compared(a, op, b) for op, (a, b) in zip(signs, pairwise(operands), strict=True)]
            return links[0] if len(links) == 1 else all_of(*links)
        if signs[0] in ("*", "/"):
            return _quotients(operands, signs)
        return make(
            "add", *[_negative(x) if sign == "-" else x for sign, x in zip(("+", *signs), operands, strict=True)]
        )

    def entry(self, node: Node) -> Term:
        name, indices = self.name(node), [self.number(child) for child in node.children]
        if name.startswith("#"):
            raise self.error(node, "a name may not start with #")
        family = self.at(node, lambda: variable(name, "→" * len(indices) + REAL))
        known = self.names.get(name, family)
        if not isinstance(known, Term) or known.sort != family.sort:
            raise self.error(
                node, f"{name} is not a family with {len(indices)} {'index' if len(indices) == 1 else 'indices'}"
            )
        return known(*indices)

    def binding(self, node: Node, sort: str) -> tuple[Term, "_Builder"]:
        """A variable that no free one can equal, and the builder for which the node's name means it."""
        if node.kind not in ("name", "quoted"):
            raise self.error(node, "expected the name of a variable")
        x = variable(f"#{self.depth}", sort)
        return x, replace(self, names={**self.names, self.name(node): x}, depth=self.depth + 1)

    def quantifier(self, node: Node) -> Term:
        *names, condition, body = node.children
        variables, inner = [], self
        for name, sort in zip(names, node.signs, strict=True):
            x, inner = inner.binding(name, sort)
            variables.append(x)
        given, claimed = (with_conditions([inner.formula(part)]) for part in (condition, body))
        op = "forall" if node.token.text == "all" else "exists"
        formula = make("implies", all_of(*given), all_of(*claimed)) if op == "forall" else all_of(*given, *claimed)
        for x in reversed(variables):
            formula = quantified(op, x, formula)
        return formula

    def arguments(self, node: Node, count: int, form: str) -> tuple[Node, ...]:
        if len(node.children) != count or node.kind not in ("call", "tuple"):
            raise self.error(node, f"expected {form}")
        return node.children

    def call(self, node: Node) -> Term:
        name, children = node.token.text, node.children
        if isinstance(definition := self.names.get(self.name(node)), Definition):
            values = [self.term(child) for child in children]
            return self.at(node, lambda: definition(*values))
        if self.name(node) in self.names:
            raise self.error(node, f"{name} is no function here; write * for a product")
        if name in functions.FUNCTIONS:
            values = [self.number(child) for child in children]
            return self.at(node, lambda: functions.applied(name, values))
        if name in _RELATIONS:
            lhs, rhs = map(self.number, self.arguments(node, 2, f"{name}(a, b)"))
            return functions.compared(lhs, _RELATIONS[name], rhs)
        if name in _CONNECTIVES:
            values = [self.formula(child) for child in children]
            return self.at(node, lambda: make(_CONNECTIVES[name], *values))
        if name in FORMS:
            return FORMS[name](self, node)
        raise self.error(
            node, f"the function {name} is not supported" + ("; write * for a product" if len(name) == 1 else "")
        )

    def rational(self, node: Node) -> Term:
        return _quotients([self.number(child) for child in self.arguments(node, 2, "Rational(p, q)")], "/")

    def equivalence(self, node: Node) -> Term:
        return functions.equivalent([self.formula(child) for child in node.children])

    def piecewise(self, node: Node) -> Term:
        pieces = []
        for child in node.children:
            value, condition = self.arguments(child, 2, "a pair (value, condition)")
            test = self.formula(condition)
            pieces.append((self.number(value), None if test is TRUE else test))
        return functions.piecewise(pieces)

    def over_range(self, body: Node, ranges: Sequence[Node], build: Callable[[Term, Term, Term], Term]) -> Term:
        """As in SymPy, the innermost range comes first."""
        if not ranges:
            return self.number(body)
        index, low, high = self.arguments(ranges[-1], 3, "a range such as (i, 1, n)")
        i, inner = self.binding(index, INTEGER)
        return build(self.number(low), self.number(high), function(i, inner.over_range(body, ranges[:-1], build)))

    def sum_or_product(self, node: Node) -> Term:
        name, (body, *ranges) = node.token.text, node.children
        if not ranges:
            raise self.error(node, f"expected {name}(term, (i, 1, n))")
        return self.over_range(body, ranges, functions.PRODUCT if name == "Product" else lambda *a: make("sum", *a))

    def elementary(self, node: Node) -> Term:
        form = "elementary(degree, term, (j, 1, n))"
        degree, body, ends = self.arguments(node, 3, form)
        low, high, terms = self.over_range(body, [ends], lambda *parts: make("sum", *parts)).args
        if low is not ONE:
            raise self.error(ends, f"expected {form}")
        return make("elementary", self.number(degree), high, terms)

    def real_variable(self, node: Node) -> Term:
        x = self.number(node)
        if x.op != "variable" or x.is_integer:
            raise self.error(node, "expected a real variable")
        return x

    def derivative(self, node: Node) -> Term:
        """diff(f, x), diff(f, x, 2), diff(f, x, y) and so on."""
        body, *rest = node.children
        if not rest:
            raise self.error(node, "expected diff(f, x) or diff(f, x, n)")
        found = self.number(body)
        while rest:
            x, order = self.real_variable(rest.pop(0)), ONE
            if rest and rest[0].kind == "number":
                order = self.number(rest.pop(0))
            if not order.is_integer or order.data > limits.MAX_DERIVATIVE_ORDER:
                raise self.error(
                    node, f"the order of a derivative is a whole number up to {limits.MAX_DERIVATIVE_ORDER}"
                )
            for _ in range(int(order.data.p)):
                found = make("derivative", function(x, found), x)
        return found

    def at_point(self, node: Node) -> Term:
        body, x, point = self.arguments(node, 3, f"{node.token.text}(f, x, point)")
        f, value = function(self.real_variable(x), self.number(body)), self.number(point)
        return f(value) if node.token.text == "Subs" else make("differentiable", f, value)


FORMS: dict[str, Callable[[_Builder, Node], Term]] = {
    "Rational": _Builder.rational,
    "Equivalent": _Builder.equivalence,
    "Piecewise": _Builder.piecewise,
    "elementary": _Builder.elementary,
    **dict.fromkeys(("Sum", "sum", "Product"), _Builder.sum_or_product),
    **dict.fromkeys(("diff", "Derivative"), _Builder.derivative),
    **dict.fromkeys(("Subs", "differentiable"), _Builder.at_point),
}
"""What is written like a function, but does not simply take numbers."""
