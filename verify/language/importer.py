"""From SymPy to the kernel's terms, node by node. Nothing is evaluated, and an unknown node is refused by name.

A model's own type of node has a method `_as_term_(read)`, where `read` imports an argument.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from typing import Any

import sympy
from flint import fmpq
from sympy.core.relational import Relational
from sympy.logic.boolalg import BooleanAtom

from verify import limits
from verify.errors import InputError, TooLarge
from verify.kernel.axioms import all_of, exp, pi
from verify.kernel.terms import (
    FALSE,
    FORMULA,
    INTEGER,
    ONE,
    REAL,
    TRUE,
    ZERO,
    Definition,
    Term,
    as_term,
    function,
    make,
    quantified,
    replaced,
    variable,
)
from verify.language import functions
from verify.language.definedness import conditions, with_conditions
from verify.language.elementary import Argument, Arguments, Elementary
from verify.language.functions import ARGUMENTS
from verify.language.statements import Every, Relation

_DECLARED_SIGNS = {"positive": ">", "nonnegative": ">=", "negative": "<", "nonpositive": "<=", "nonzero": "!="}
_PLAIN_FAMILIES = [sympy.IndexedBase("a").assumptions0, sympy.IndexedBase("a", real=True).assumptions0]
_CONNECTIVES = {sympy.And: "and", sympy.Or: "or", sympy.Not: "not", sympy.Implies: "implies"}
_FUNCTIONS = {getattr(sympy, f.name): f.name for f in functions.FUNCTIONS.values() if hasattr(sympy, f.name)}
_CACHED = 1 << 17


def term(value: object, shared: tuple[sympy.Expr, ...] = ()) -> Term:
    """The term for an expression, a relation, a connective, an `Every` or a text.

    `shared` are the arguments that `Elementary` terms keep together; see `shared_arguments`.

    >>> x = sympy.Symbol("x")
    >>> term(Relation(sympy.exp(x), ">=", 1 + x))
    (exp(x) >= (1 + x))
    """
    if isinstance(value, Term):
        return value
    if isinstance(value, str):
        from verify.language.parser import parse

        return parse(value)
    try:
        return _imported(_node(value), _Scope((), shared))
    except (TooLarge, RecursionError):
        raise InputError(f"an expression may be nested {limits.MAX_TERM_DEPTH} levels deep at most") from None


def _node(value: object) -> Any:
    if isinstance(value, sympy.Basic | Relation | Every):
        return value
    if isinstance(value, fmpq):
        return sympy.Rational(int(value.p), int(value.q))
    if isinstance(value, bool) or not (hasattr(value, "as_integer_ratio") or hasattr(value, "__index__")):
        raise InputError(f"expected a SymPy expression, a number or a text, not a {type(value).__name__}")
    return sympy.sympify(value, strict=True)


def _children(node: Any) -> tuple[Any, ...]:
    if isinstance(node, Relation):
        return node.sides
    return (node.conclusion, *node.given) if isinstance(node, Every) else getattr(node, "args", ())


@lru_cache(maxsize=_CACHED)
def free_symbols(node: Any) -> frozenset[Any]:
    """The symbols and the indexed families that are free in the node. The class `Argument` stands for its family."""
    if isinstance(node, sympy.Symbol | sympy.IndexedBase):
        return frozenset([node])
    if isinstance(node, sympy.Sum | sympy.Product):
        found = free_symbols(node.function)
        for index, *ends in node.limits:
            found = (found - {index}).union(*map(free_symbols, ends))
        return found
    if isinstance(node, sympy.Subs):
        return (free_symbols(node.expr) - set(node.variables)) | free_symbols(node.point)
    if isinstance(node, sympy.Lambda):
        return free_symbols(node.expr) - set(node.variables)
    found = frozenset().union(*map(free_symbols, _children(node)))
    if (isinstance(node, Argument | Arguments) and len(node.args) == 1) or getattr(node, "uses_arguments", False):
        return found | {Argument}
    return found - set(node.bound) if isinstance(node, Every) else found


def name_of(symbol: Any) -> str:
    """The name of the kernel's variable for one of the `free_symbols`."""
    if symbol is Argument:
        return ARGUMENTS.data[0]
    return symbol.name


@lru_cache(maxsize=_CACHED)
def _argument_lists(node: Any) -> frozenset[tuple[sympy.Expr, ...]]:
    if isinstance(node, Elementary) and not any(isinstance(arg, Arguments) for arg in node.args):
        return frozenset([node.args[1:]])
    return frozenset().union(*map(_argument_lists, _children(node)))


def shared_arguments(nodes: Iterable[Any]) -> tuple[sympy.Expr, ...]:
    """The arguments that all `Elementary` terms with explicit arguments have in common.

    They stay inside one term of the kernel, and the others are peeled off. So proofs need not write them out.
    """
    lists = frozenset().union(*map(_argument_lists, nodes))
    if not lists:
        return ()
    first = min(lists, key=lambda arguments: (len(arguments), str(arguments)))
    common = Counter(first)
    for arguments in lists:
        common &= Counter(arguments)
    return tuple(common.elements())


def declared(symbol: Any, x: Term) -> Iterator[Term]:
    """The sign that was declared for the symbol, as a hypothesis about x."""
    for name, value in symbol._assumptions_orig.items():
        if value and name in _DECLARED_SIGNS:
            yield functions.compared(x, _DECLARED_SIGNS[name], 0)
        elif value is not None and not (value and name in ("real", "integer", "finite", "commutative")):
            raise InputError(f"the symbol {symbol} is declared {name}={value}; only signs and integer are read")


@dataclass(frozen=True)
class _Scope:
    """The symbols that are bound around a node, from the outermost, and the statement's `shared_arguments`."""

    bound: tuple[Any, ...]
    shared: tuple[sympy.Expr, ...]

    def read(self, node: Any) -> Term:
        return _imported(node, self)

    def number(self, node: Any) -> Term:
        if (found := _imported(node, self)).sort != REAL:
            raise InputError(f"expected a number, not {str(node)[:60]}")
        return found

    def formula(self, node: Any) -> Term:
        if (found := _imported(node, self)).sort != FORMULA:
            raise InputError(f"expected a relation, not {str(node)[:60]}")
        return found

    def binding(self, symbol: Any) -> tuple[Term, "_Scope"]:
        """A variable for the symbol that no free one can equal, and the scope in which the symbol means it."""
        if not isinstance(symbol, sympy.Symbol):
            raise InputError(f"only a symbol can be bound, not {str(symbol)[:60]}")
        inner = replace(self, bound=(*self.bound, symbol))
        return inner.symbol(symbol), inner

    def symbol(self, symbol: sympy.Symbol) -> Term:
        sort = INTEGER if symbol.is_integer else REAL
        if symbol in self.bound:
            return variable(f"#{len(self.bound) - self.bound[::-1].index(symbol)}", sort)
        if symbol.name.startswith("#"):
            raise InputError(f"the name of a symbol may not start with #, as {symbol.name[:60]} does")
        return symbol._as_term_(self.read) if hasattr(symbol, "_as_term_") else variable(symbol.name, sort)


def _decimal(number: sympy.Float) -> Term:
    """A float is the decimal that it prints as, unless it seems to be the rounded result of some arithmetic."""
    is_double = number._prec <= 53
    if is_double and float(f"{float(number):.14g}") != float(number):
        raise InputError(f"the float {float(number)} seems to be a rounded result; write Rational(1, 2) for 0.5")
    shown = repr(float(number)) if number._prec == 53 and number == float(number) else str(number)
    if abs(int(shown.partition("e")[2] or 0)) > limits.MAX_DECIMAL_EXPONENT:
        raise InputError(f"a decimal exponent must be within ±{limits.MAX_DECIMAL_EXPONENT:,}")
    return as_term(fmpq(*Fraction(shown).as_integer_ratio()))


def family(base: sympy.IndexedBase, indices: int = 1) -> Term:
    """The variable for an indexed family."""
    if base.assumptions0 not in _PLAIN_FAMILIES:
        raise InputError(f"what is declared of the family {base} is not read; state it with every(...)")
    if indices > 8:
        raise InputError(f"the family {base} has more than 8 indices")
    return variable(base.name, "→" * indices + REAL)


def _every(node: Every, scope: _Scope) -> Term:
    variables: list[Term] = []
    ranges: list[Term] = []
    for symbol in node.bound:
        x, scope = scope.binding(symbol)
        variables.append(x)
        ranges += declared(symbol, x)
        if hasattr(symbol, "theory"):
            ranges += _standing_range(symbol, x)
    given = with_conditions([*ranges, *map(scope.formula, node.given)])
    conclusion = scope.formula(node.conclusion)
    body = make("implies", all_of(*given), all_of(*conditions(conclusion), conclusion))
    for x in reversed(variables):
        body = quantified("forall", x, body)
    return body


def _standing_range(symbol: Any, x: Term) -> list[Term]:
    """What goes without saying about a model's symbol holds of it where it is bound, too."""
    free = term(symbol)
    if free.op != "variable":
        raise InputError(f"{symbol} is an entry of a sequence, and cannot be bound")
    return [function(free, hypothesis)(x) for hypothesis in symbol.theory.hypotheses({free})]


def _sum_or_product(node: Any, ranges: Sequence[Any], scope: _Scope) -> Term:
    """SymPy lists the innermost range first."""
    if not ranges:
        return scope.number(node.function)
    index, low, high = ranges[-1]
    ends = scope.number(low), scope.number(high)
    i, inner = scope.binding(index)
    for sign in declared(index, i):  # SymPy has already used it to simplify the term
        if not _holds_throughout(sign, *ends):
            raise InputError(f"the index {index} is declared with a sign that its range may not have; declare none")
    terms = function(i, _sum_or_product(node, ranges[:-1], inner))
    return make("sum", *ends, terms) if isinstance(node, sympy.Sum) else functions.PRODUCT(*ends, terms)


def _holds_throughout(sign: Term, low: Term, high: Term) -> bool:
    least = low.data if low.op == "number" else -1
    most = high.data if high.op == "number" else 1
    return {">": least > 0, ">=": least >= 0, "<": most < 0, "<=": most <= 0}.get(sign.op, least > 0 or most < 0)


def _derivative(expression: sympy.Expr, symbols: Sequence[Any], scope: _Scope) -> Term:
    if not symbols:
        return scope.number(expression)
    x, inner = scope.binding(symbols[-1])
    if x.is_integer:
        raise InputError(f"cannot differentiate by the integer {symbols[-1]}")
    return make("derivative", function(x, _derivative(expression, symbols[:-1], inner)), scope.number(symbols[-1]))


def _substitution(node: sympy.Subs, scope: _Scope) -> Term:
    variables, inner = [], scope
    for symbol in node.variables:
        x, inner = inner.binding(symbol)
        if x.is_integer or list(declared(symbol, x)):
            raise InputError(f"Subs cannot give a value to {symbol}, which is declared with a sign or as an integer")
        variables.append(x)
    body = inner.number(node.expr)
    for x in reversed(variables):
        body = function(x, body)
    return body(*map(scope.number, node.point))


def _elementary(node: Elementary, scope: _Scope) -> Term:
    degree, j = scope.number(node.args[0]), variable("#", INTEGER)
    runs = [arg for arg in node.args[1:] if isinstance(arg, Arguments)]
    rest = Counter(arg for arg in node.args[1:] if not isinstance(arg, Arguments))
    if len(runs) > 1:
        raise InputError("Elementary takes one run of Arguments at most")
    if runs:
        length, *own = runs[0].args
        size, field = scope.number(length), (scope.read(own[0]) if own else ARGUMENTS)(j)
    else:
        kept = scope.shared if Counter(scope.shared) <= rest else ()
        rest -= Counter(kept)
        size, field = as_term(len(kept)), functions.looked_up(j, [scope.number(arg) for arg in kept], 1)
    weights = function(j, exp(field))

    def lowered(by: int) -> Term:
        if degree.op != "number" or not degree.is_integer:
            return make("elementary", degree + -by if by else degree, size, weights)
        i = degree.data - by
        if i < 0 or (size.op == "number" and i > size.data):
            return ZERO
        return ONE if i == 0 and not runs else make("elementary", i, size, weights)

    peeled = [exp(scope.number(arg)) for arg in rest.elements()]
    row = [lowered(by) for by in range(len(peeled) + 1)]
    for weight in peeled:
        row = [_plus_times(same, weight, lower) for same, lower in pairwise(row)]
    return row[0]


def _plus_times(first: Term, weight: Term, second: Term) -> Term:
    if second is ZERO:
        return first
    product = weight if second is ONE else weight * second
    return product if first is ZERO else first + product


def _formula(node: Any, scope: _Scope) -> Term | None:
    if isinstance(node, Relation | Relational):
        op = node.op if isinstance(node, Relation) else node.rel_op
        return functions.compared(scope.number(node.lhs), op, scope.number(node.rhs))
    if isinstance(node, Every):
        return _every(node, scope)
    if isinstance(node, BooleanAtom):
        return TRUE if node else FALSE
    if type(node) in _CONNECTIVES:
        return make(_CONNECTIVES[type(node)], *map(scope.formula, node.args))
    if isinstance(node, sympy.Equivalent):
        return functions.equivalent([scope.formula(arg) for arg in node.args])
    return None


@lru_cache(maxsize=_CACHED)
def _imported(node: Any, scope: _Scope) -> Term:
    kind = type(node)
    if kind is sympy.Add or kind is sympy.Mul:
        return make("add" if kind is sympy.Add else "mul", *map(scope.number, node.args))
    if isinstance(node, sympy.Rational):
        return as_term(fmpq(node.p, node.q))
    if isinstance(node, sympy.Symbol):
        return scope.symbol(node)
    if kind in _FUNCTIONS:
        return functions.applied(_FUNCTIONS[kind], [scope.number(arg) for arg in node.args])
    if hasattr(node, "_as_term_"):
        return node._as_term_(scope.read)
    if kind is sympy.Indexed:
        return family(node.base, len(node.indices))(*map(scope.number, node.indices))
    if kind is sympy.IndexedBase:  # as the argument of a model's own node
        return family(node)
    if kind is sympy.Lambda and len(node.variables) == 1:  # as a value for a family
        x, inner = scope.binding(node.variables[0])
        return function(x, inner.number(node.expr))
    if kind is Argument:
        return ARGUMENTS(scope.number(node.args[0]))
    if kind is Elementary:
        return _elementary(node, scope)
    if kind is sympy.Sum or kind is sympy.Product:
        return _sum_or_product(node, node.limits, scope)
    if kind is sympy.Derivative:
        orders = [
            (x, limits.within("the order of a derivative", n, 0, limits.MAX_DERIVATIVE_ORDER))
            for x, n in node.variable_count
        ]
        return _derivative(node.expr, [x for x, order in orders for _ in range(order)], scope)
    if kind is sympy.Subs:
        return _substitution(node, scope)
    if kind is sympy.Piecewise:
        pieces = [(scope.number(v), None if c is sympy.true else scope.formula(c)) for v, c in node.args]
        return functions.piecewise(pieces)
    if kind in (sympy.re, sympy.im) and node.args[0].is_symbol:  # SymPy writes |eᵗ| as exp(re(t))
        return scope.number(node.args[0]) if kind is sympy.re else ZERO
    if kind is sympy.Float:
        return _decimal(node)
    if node is sympy.E or node is sympy.pi:
        return functions.E if node is sympy.E else pi
    if isinstance(node, Term):
        return node
    if isinstance(node, str):
        raise InputError("every(...) takes SymPy relations, not text")
    if (formula := _formula(node, scope)) is not None:
        return formula
    if not node.args:
        raise InputError(f"{str(node)[:60]} is not a finite real number")
    raise InputError(f"the function {kind.__name__} is not supported")


class Named(sympy.Function):
    """The base of the functions that `define` makes. `doit` writes one out."""

    definition: Definition
    parameters: tuple[Any, ...]
    expression: sympy.Expr
    uses_arguments: bool

    def _as_term_(self, read: Any) -> Term:
        values = [
            family(arg, x.sort.count("→")) if isinstance(arg, sympy.IndexedBase) else read(arg)
            for arg, x in zip(self.args, self.definition.parameters, strict=False)
        ]
        return self.definition(*values, *([ARGUMENTS] if self.uses_arguments else []))

    def doit(self, **hints: Any) -> sympy.Expr:
        return self.expression.xreplace(dict(zip(self.parameters, self.args, strict=True)))

    def _eval_derivative(self, symbol: sympy.Symbol) -> sympy.Expr:
        return sympy.Derivative(self, symbol)


def define(name: str, parameters: Sequence[sympy.Symbol], expression: object, latex: str | None = None) -> Any:
    """A SymPy function that names an expression, and that stays folded in statements and on pages.

    The expression's other symbols become further arguments, which a call fills in by itself. `latex` is the notation,
    with #1, #2, … for the arguments.

    >>> p = sympy.Symbol("p")
    >>> entropy = define("H", [p], -p * sympy.log(p) - (1 - p) * sympy.log(1 - p), latex="H_2(#1)")
    >>> term(entropy(p / 2) >= 0)
    (H((1/2 * p)) >= 0)
    """
    node, own = _node(expression), tuple(parameters)
    others = sorted(free_symbols(node) - {*own, Argument}, key=lambda symbol: symbol.name)
    symbols, scope = (*own, *others), _Scope((), ())
    if name in functions.FUNCTIONS or len({symbol.name for symbol in symbols} | {name}) <= len(symbols):
        raise InputError(f"the definition of {name} uses one name for two things")
    for symbol in own:
        if not isinstance(symbol, sympy.Symbol) or list(declared(symbol, ZERO)):
            raise InputError(f"a parameter of {name} must be a symbol with no declared sign, unlike {symbol}")
    variables = {}
    for symbol in symbols:  # a symbol that stands for a term, as an entry of h does, needs a variable of its own
        if isinstance(symbol, sympy.Symbol):
            x, scope = scope.binding(symbol)
            variables[x] = variable(symbol.name, x.data[1])
    body = replaced(scope.number(node), variables)
    named = {x.data[0]: x for x in (*variables.values(), *body.variables)}
    uses_arguments = Argument in free_symbols(node)
    formal = [named[symbol.name] for symbol in symbols] + ([ARGUMENTS] if uses_arguments else [])
    definition = Definition(name, tuple(formal), body)
    if latex is not None:
        functions.NOTATION[definition] = latex
    members = {"definition": definition, "parameters": symbols, "expression": node, "uses_arguments": uses_arguments}
    kind = type(name, (Named,), members)

    def call(*values: object) -> sympy.Expr:
        if len(values) != len(own):
            raise InputError(f"{name} takes {len(own)} arguments, not {len(values)}")
        return kind(*values, *others)

    call.definition = definition  # type: ignore[attr-defined]
    return call
