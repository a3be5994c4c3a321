"""The vocabulary: each function that a statement may use, with its meaning, its domain and its notation.

A function that is no primitive of the kernel is a definition over those that are. So it needs no axiom, and its
derivative and its enclosures follow from its definition.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any

from flint import fmpq

from verify import limits
from verify.errors import InputError
from verify.kernel.axioms import all_of, any_of, atan, cos, exp, floor, log, negation, pi, sin, sqrt
from verify.kernel.terms import (
    FUNCTION,
    ONE,
    ZERO,
    Definition,
    Term,
    Value,
    as_term,
    equal,
    function,
    make,
    replaced,
    subterms,
    variable,
)

E = exp(1)
ARGUMENTS = variable("ts", FUNCTION)  # the family t_1, t_2, … of `Argument`; the name t is taken
UNDEFINED = make("inverse", 0)  # the value of a Piecewise where none of its conditions holds


@dataclass(frozen=True)
class Function:
    """An entry of the vocabulary. `name` is SymPy's, and `latex` has #1, #2, … for the arguments."""

    name: str
    arity: int
    build: Callable[..., Term]
    domain: Callable[..., list[Term]]
    latex: str


FUNCTIONS: dict[str, Function] = {}
"""By each way to spell them."""
NOTATION: dict[Definition, str] = {}
"""The LaTeX of the definitions that are no part of the vocabulary, with #1, #2, … for their arguments."""
_BY_HEAD: dict[str | Definition, Function] = {}


def unequal(lhs: Value, rhs: Value) -> Term:
    return negation(equal(lhs, rhs))


def compared(lhs: Value, op: str, rhs: Value) -> Term:
    """The relation `lhs op rhs`, where op may be != too."""
    return unequal(lhs, rhs) if op == "!=" else make(op, lhs, rhs)


def equivalent(parts: Sequence[Term]) -> Term:
    return all_of(*[make("implies", parts[n - 1], part) for n, part in enumerate(parts)])


def when(condition: Term, then: Value, otherwise: Value) -> Term:
    return make("if", condition, then, otherwise)


def inverse(value: Value) -> Term:
    return make("inverse", value)


def _everywhere(*_: Term) -> list[Term]:
    return []


def _enter(head: str | Definition, spellings: str, arity: int, domain: Callable[..., list[Term]], latex: str) -> None:
    name = spellings.split()[0]
    build = head if isinstance(head, Definition) else partial(make, head)
    _BY_HEAD[head] = Function(name, arity, build, domain, latex or rf"\mathrm{{{name}}}(#1)")
    FUNCTIONS.update(dict.fromkeys(spellings.split(), _BY_HEAD[head]))


def _defined(
    spellings: str, body: Term, domain: Callable[..., list[Term]] = _everywhere, latex: str = ""
) -> Definition:
    """Enter a function of x, or of x and y. `domain` gives the conditions under which it has a value."""
    parameters = (x, y) if y in body.variables else (x,)
    definition = Definition(spellings.split()[0], parameters, body)
    _enter(definition, spellings, len(parameters), domain, latex)
    return definition


def _not_zero(value: Term) -> list[Term]:
    return [unequal(value, 0)]


def _from_minus_one_to_one(value: Term) -> list[Term]:
    return [value >= -1, value <= 1]


def _power_domain(base: Term, exponent: Term) -> list[Term]:
    """As in Python, 0⁰ is 1. A negative base needs a whole exponent."""
    if exponent.is_integer:
        return [any_of(unequal(base, 0), exponent >= 0)]
    if exponent.op == "number":
        return [base >= 0 if exponent.data > 0 else base > 0]
    is_whole = all_of(base < 0, equal(floor(exponent), exponent))
    return [any_of(base > 0, all_of(base >= 0, exponent >= 0), is_whole)]


_enter("exp", "exp", 1, _everywhere, r"\exp(#1)")
_enter("log", "log ln", 1, lambda x: [x > 0], r"\log(#1)")
_enter("sqrt", "sqrt", 1, lambda x: [x >= 0], r"\sqrt{#1}")
_enter("sin", "sin", 1, _everywhere, r"\sin(#1)")
_enter("cos", "cos", 1, _everywhere, r"\cos(#1)")
_enter("atan", "atan arctan", 1, _everywhere, r"\arctan(#1)")
_enter("floor", "floor", 1, _everywhere, r"\left\lfloor #1\right\rfloor")
_enter("factorial", "factorial", 1, lambda n: [n >= 0], "#1!")
_enter("binomial", "binomial binom comb", 2, lambda n, _: [n >= 0], r"\binom{#1}{#2}")

x, y = variable("x"), variable("y")
_HALF = fmpq(1, 2)
_of_negative = (ONE - (y - floor(y * _HALF) * 2) * 2) * exp(y * log(-x))  # the first factor is (−1)^y
_power = when(x > 0, exp(y * log(x)), when(x < 0, _of_negative, when(equal(y, 0), 1, 0)))

POW = _defined("Pow pow", _power, _power_domain, "#1^{#2}")
ABS = _defined("Abs abs", when(x >= 0, x, -x), latex=r"\left\lvert #1\right\rvert")
MAX = _defined("Max max", when(x >= y, x, y), latex=r"\max(#1, #2)")
MIN = _defined("Min min", when(x <= y, x, y), latex=r"\min(#1, #2)")
CEILING = _defined("ceiling ceil", -floor(-x), latex=r"\left\lceil #1\right\rceil")
XLOGY = _defined("xlogy", x * log(y), lambda x, y: [any_of(y > 0, equal(x, 0))], r"\mathrm{xlogy}(#1, #2)")

TAN = _defined("tan", sin(x) / cos(x), lambda x: _not_zero(cos(x)), r"\tan(#1)")
COT = _defined("cot", cos(x) / sin(x), lambda x: _not_zero(sin(x)), r"\cot(#1)")
SEC = _defined("sec", inverse(cos(x)), lambda x: _not_zero(cos(x)), r"\sec(#1)")
CSC = _defined("csc", inverse(sin(x)), lambda x: _not_zero(sin(x)), r"\csc(#1)")
ASIN = _defined("asin arcsin", atan(x / (sqrt(ONE - x**2) + 1)) * 2, _from_minus_one_to_one, r"\arcsin(#1)")
ACOS = _defined("acos arccos", pi * _HALF - ASIN(x), _from_minus_one_to_one, r"\arccos(#1)")
ACOT = _defined("acot arccot", when(equal(x, 0), pi * _HALF, atan(inverse(x))))
ASEC = _defined("asec arcsec", ACOS(inverse(x)), lambda x: [x**2 >= 1])
ACSC = _defined("acsc arccsc", ASIN(inverse(x)), lambda x: [x**2 >= 1])

SINH = _defined("sinh", (exp(x) - exp(-x)) * _HALF, latex=r"\sinh(#1)")
COSH = _defined("cosh", (exp(x) + exp(-x)) * _HALF, latex=r"\cosh(#1)")
TANH = _defined("tanh", ONE - inverse(exp(x * 2) + 1) * 2, latex=r"\tanh(#1)")
COTH = _defined("coth", ONE + inverse(exp(x * 2) - 1) * 2, _not_zero, r"\coth(#1)")
SECH = _defined("sech", inverse(COSH(x)))
CSCH = _defined("csch", inverse(SINH(x)), _not_zero)
ASINH = _defined("asinh arcsinh arsinh", log(x + sqrt(x**2 + 1)))
ACOSH = _defined("acosh arccosh arcosh", log(x + sqrt(x**2 - 1)), lambda x: [x >= 1])
ATANH = _defined("atanh arctanh artanh", (log(ONE + x) - log(ONE - x)) * _HALF, lambda x: [x > -1, x < 1])
ACOTH = _defined("acoth arccoth arcoth", ATANH(inverse(x)), lambda x: [x**2 > 1])
ASECH = _defined("asech arcsech arsech", ACOSH(inverse(x)), lambda x: [x > 0, x <= 1])
ACSCH = _defined("acsch arccsch arcsch", ASINH(inverse(x)), _not_zero)

_f, _j, _length = variable("f", FUNCTION), variable("j"), y - x + 1
PRODUCT = Definition("Product", (x, y, _f), make("elementary", _length, _length, function(_j, _f(_j + x - 1))))
"""f(x)·…·f(y). Its arguments are those of the kernel's `sum`."""


def is_standard(definition: Definition) -> bool:
    """Whether the definition is part of the vocabulary, and so needs no explanation to a reader."""
    return definition in _BY_HEAD or definition == PRODUCT


def entry(term: Term) -> Function | None:
    """The function of the vocabulary that the term applies, if it applies one."""
    return _BY_HEAD.get(term.data if term.op == "defined" else term.op)


def applied(name: str, arguments: Sequence[Term]) -> Term:
    """The function of that name at the arguments. Max and Min take any number, and log may be given a base."""
    found = FUNCTIONS[name]
    if found.name in ("Max", "Min") and len(arguments) > 1:
        return reduce(lambda rest, first: found.build(first, rest), reversed(arguments))
    if found.name == "log" and len(arguments) == 2:
        return log(arguments[0]) / log(arguments[1])
    if len(arguments) != found.arity:
        raise InputError(f"{name} takes {found.arity} argument{'s' if found.arity > 1 else ''}, not {len(arguments)}")
    return raised(*arguments) if found.name == "Pow" else found.build(*arguments)


def raised(base: Term, exponent: Term) -> Term:
    """base^exponent, by the kernel's powers and square root if the exponent is a whole number or half of one."""
    if base is E:
        return exp(exponent)
    if exponent.op != "number" or exponent.data.q > 2 or abs(exponent.data.p) > limits.MAX_POWER:
        return POW(base, exponent)
    root, times = base if exponent.is_integer else sqrt(base), int(exponent.data.p)
    if times == -1:
        return inverse(root)
    return root if times == 1 else root**times


def piecewise(pieces: Sequence[tuple[Term, Term | None]]) -> Term:
    """The value of the first piece whose condition holds, where None always holds."""
    value = UNDEFINED
    for piece, condition in reversed(pieces):
        value = piece if condition is None else when(condition, piece, value)
    return value


def looked_up(position: Term, entries: Sequence[Term], first: int = 0) -> Term:
    """The entry at a position, counted from `first`, as a balanced tree of `if`."""
    if len(entries) <= 1:
        return entries[0] if entries else ZERO
    half = len(entries) // 2
    lower, upper = looked_up(position, entries[:half], first), looked_up(position, entries[half:], first + half)
    return when(position < as_term(first + half), lower, upper)


def elementary_values(values: Sequence[Any], one: Any) -> list[Any]:
    """The coefficients of Π (1 + value·X), in whatever ring the values belong to."""
    row = [one]
    for value in values:
        row = [one, *(a + value * b for a, b in zip(row[1:], row, strict=False)), value * row[-1]]
    return row


def settled(term: Term) -> Term:
    """The term with the entry in place of each table of `looked_up` whose position is a number."""
    entries: dict[Term, Term] = {}
    for node in subterms(term):
        if node.op == "if" and node.args[0].op == "<" and not node.loose:
            position, middle = node.args[0].args
            if position.op == middle.op == "number":
                half = node.args[1 if position.data < middle.data else 2]
                entries[node] = entries.get(half, half)
    return replaced(term, entries) if entries else term
