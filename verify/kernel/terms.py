"""Terms and formulas. They are immutable, are built with no evaluation, and are equal only if they are one object.

The one binder is `function`. Its variable has no name: ("bound", n) refers to the n-th function around it, counting
from 0. So no substitution can capture a variable. Sums, quantifiers and derivatives take functions as arguments.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import count
from typing import Any, NoReturn, TypeAlias
from weakref import WeakValueDictionary

from flint import fmpq

from verify import limits
from verify.errors import InvalidProof, TooLarge

REAL, INTEGER, FORMULA, FUNCTION, PREDICATE = "real", "integer", "formula", "→real", "→formula"
RELATIONS = ("==", "<", "<=", ">", ">=")

SIGNATURES = {  # the sorts of the arguments, and then of the result
    **dict.fromkeys(("inverse", "power", "exp", "log", "sqrt", "sin", "cos", "atan"), (REAL, REAL)),
    **dict.fromkeys(("floor", "factorial"), (REAL, REAL)),
    **dict.fromkeys(("number", "bound", "pi"), (REAL,)),
    **dict.fromkeys(RELATIONS, (REAL, REAL, FORMULA)),
    **dict.fromkeys(("forall", "exists"), (PREDICATE, FORMULA)),
    **dict.fromkeys(("choose", "count"), (PREDICATE, REAL)),
    **dict.fromkeys(("sum", "elementary"), (REAL, REAL, FUNCTION, REAL)),
    "binomial": (REAL, REAL, REAL),
    "if": (FORMULA, REAL, REAL, REAL),
    "derivative": (FUNCTION, REAL, REAL),
    "differentiable": (FUNCTION, REAL, FORMULA),
    "not": (FORMULA, FORMULA),
    "implies": (FORMULA, FORMULA, FORMULA),
}
_ANY_NUMBER_OF = {"add": REAL, "mul": REAL, "and": FORMULA, "or": FORMULA}
_VARIABLE_SORT = re.compile("integer|→{0,8}(real|formula)")
_existing: "WeakValueDictionary[tuple[object, ...], Term]" = WeakValueDictionary()
_integer = lru_cache(maxsize=1 << 12)(lambda n: Term("number", (), fmpq(n)))


def require(condition: object, complaint: str, error: type[Exception] = InvalidProof) -> None:
    if not condition:
        raise error(complaint)


def rational(text: object) -> fmpq:
    """The number that a certificate writes as "p" or "p/q"."""
    require(isinstance(text, str) and re.fullmatch("-?[0-9]+(/[1-9][0-9]*)?", text), "a number is not written as p/q")
    return fmpq(text)


def _sort(op: str, args: tuple["Term", ...], data: Any) -> str:
    """The sort of a term that is well formed. An integer has the sort real, and `is_integer` besides."""
    sorts = tuple([arg.sort for arg in args])
    if op in _ANY_NUMBER_OF and data is None and sorts.count(_ANY_NUMBER_OF[op]) == len(sorts):
        return _ANY_NUMBER_OF[op]
    if op == "variable":
        require(type(data) is tuple and [type(part) for part in data] == [str, str], "a variable has a name and a sort")
        require(_VARIABLE_SORT.fullmatch(data[1]) and not args, "a variable has an unknown sort")
        return REAL if data[1] == INTEGER else data[1]
    if op == "defined":
        require(type(data) is Definition, "a defined term has no definition")
        require(sorts == tuple(x.sort for x in data.parameters), "a definition is given the wrong arguments")
        return data.body.sort
    if op in ("power", "bound"):
        require(type(data) is int and data >= 0, "an exponent or an index is not a natural number")
        require(data <= limits.MAX_POWER, "an exponent or an index is too large", TooLarge)
    elif op in ("forall", "exists"):
        require(data in (REAL, INTEGER), "a quantifier ranges over the reals or the integers")
    else:
        require(type(data) is fmpq if op == "number" else data is None, f"{op} is given the wrong data")
    if op == "function" and len(args) == 1:
        return "→" + sorts[0]
    if op == "apply" and sorts[1:] == (REAL,) and sorts[0].startswith("→"):
        return sorts[0][1:]
    require(op in SIGNATURES and SIGNATURES[op][:-1] == sorts, f"{op} is unknown, or is given the wrong arguments")
    return SIGNATURES[op][-1]


@dataclass(slots=True, weakref_slot=True, eq=False)
class _Draft:
    """A term's fields. Once they are filled in, the draft gets the class Term, which allows no change."""

    op: str
    args: tuple["Term", ...]
    data: Any
    sort: str
    is_integer: bool  # whether its form shows that its value is an integer
    loose: int  # how many functions it must stand in, for all its bound variables to be bound
    depth: int
    variables: frozenset["Term"]


class Term(_Draft):
    """The operation `op` on `args`. `data` is a number's value, an exponent, a variable's name and sort, and so on.

    Python's arithmetic and its <, <=, > and >= build terms. A function that is applied is opened at once.
    """

    __slots__ = ()
    __init__ = object.__init__

    def __new__(cls, op: str, args: tuple["Term", ...] = (), data: Any = None) -> "Term":
        identity = (op, args, type(data), (int(data.p), int(data.q)) if type(data) is fmpq else data)  # quick to hash
        if (known := _existing.get(identity)) is not None:
            return known
        require(type(args) is tuple and {Term}.issuperset(map(type, args)), "the arguments are not a tuple of terms")
        sort = _sort(op, args, data)
        if op == "apply" and args[0].op == "function":
            return _opened(args[0].args[0], args[1])
        depth, loose, is_integer, variables = 1, 0, op in ("add", "mul", "power"), frozenset["Term"]()
        for arg in args:
            depth = depth if depth > arg.depth else arg.depth + 1
            loose = loose if loose > arg.loose else arg.loose
            is_integer = is_integer and arg.is_integer
            if not arg.variables <= variables:
                variables = arg.variables if variables <= arg.variables else variables | arg.variables
        require(depth <= limits.MAX_TERM_DEPTH, "a term is nested too deeply", TooLarge)
        is_integer |= op == "floor" or (op == "number" and data.q == 1) or (op == "variable" and data[1] == INTEGER)
        loose = data + 1 if op == "bound" else max(loose - 1, 0) if op == "function" else loose
        term: Any = _Draft(op, args, data, sort, is_integer, loose, depth, variables)
        term.variables, term.__class__ = frozenset([term]) if op == "variable" else variables, Term
        return _existing.setdefault(identity, term)

    def __setattr__(self, *_: object) -> NoReturn:
        raise AttributeError("a term cannot be changed")

    __delattr__ = __setattr__

    def __bool__(self) -> NoReturn:
        raise TypeError("a term is neither true nor false")

    def __reduce__(self) -> tuple[Any, ...]:
        return Term, (self.op, self.args, self.data)

    def __repr__(self) -> str:
        from verify.kernel.printing import text

        return text(self)

    def __call__(self, *values: "Value") -> "Term":
        return Term("apply", (self, as_term(values[0])))(*values[1:]) if values else self

    def __add__(self, other: "Value") -> "Term":
        return make("add", self, other)

    def __sub__(self, other: "Value") -> "Term":
        return self + -other

    def __neg__(self) -> "Term":
        return make("mul", -1, self)

    def __mul__(self, other: "Value") -> "Term":
        return make("mul", self, other)

    def __truediv__(self, other: "Value") -> "Term":
        return self * make("inverse", other)

    def __pow__(self, exponent: int) -> "Term":
        return Term("power", (self if exponent >= 0 else make("inverse", self),), abs(exponent))

    def __lt__(self, other: "Value") -> "Term":
        return make("<", self, other)

    def __le__(self, other: "Value") -> "Term":
        return make("<=", self, other)

    def __gt__(self, other: "Value") -> "Term":
        return make(">", self, other)

    def __ge__(self, other: "Value") -> "Term":
        return make(">=", self, other)


Value: TypeAlias = Term | fmpq | int


@dataclass(frozen=True)
class Definition:
    """A name for a term or formula in some parameters. It stays folded until a proof opens it."""

    name: str
    parameters: tuple[Term, ...]
    body: Term

    def __post_init__(self) -> None:
        require(type(self.name) is str and type(self.parameters) is tuple, "a definition has a name and parameters")
        require(all(type(part) is Term for part in (self.body, *self.parameters)), "a definition is made of terms")
        require(all(x.op == "variable" for x in self.parameters), "a parameter is not a variable")
        require(len(set(self.parameters)) == len(self.parameters), "a parameter is repeated")
        require(self.body.variables <= set(self.parameters) and not self.body.loose, "a definition has a free variable")
        require(self.body.sort in (REAL, FORMULA), "a definition names a number or a formula")

    def __call__(self, *values: Value) -> Term:
        return Term("defined", tuple(map(as_term, values)), self)


def as_term(value: Value) -> Term:
    if isinstance(value, Term):
        return value
    return _integer(value) if type(value) is int else Term("number", (), fmpq(value))


def make(op: str, *args: Value) -> Term:
    return Term(op, tuple([arg if type(arg) is Term else as_term(arg) for arg in args]))


def variable(name: str, sort: str = REAL) -> Term:
    return Term("variable", (), (name, sort))


def fresh(sort: str, *terms: Term) -> Term:
    """A variable that occurs in none of the terms."""
    candidates = (variable(f"_{n}", sort) for n in count())
    return next(x for x in candidates if all(x not in term.variables for term in terms))


def equal(lhs: Value, rhs: Value) -> Term:
    return make("==", lhs, rhs)


def function(x: Term, body: Term) -> Term:
    """The function that takes the variable x to the body."""
    require(x.op == "variable" and x.sort == REAL and not body.loose, "only a numerical variable can be bound")
    return make("function", replaced(body, {x: Term("bound", (), 0)}))


def quantified(op: str, x: Term, body: Term) -> Term:
    """ "forall" or "exists", over the reals or over the integers as x is."""
    return Term(op, (function(x, body),), x.data[1])


def _rebuilt(term: Term, visit: Callable[[Term, int], Term | None], level: int, done: dict[object, Term]) -> Term:
    """The term with what `visit` gives for its outermost subterms. It is told how many functions they stand in."""
    key = (term, level) if level else term
    if (new := done.get(key)) is None and (new := visit(term, level)) is None:
        inner = level + (term.op == "function")
        args = tuple([_rebuilt(arg, visit, inner, done) for arg in term.args])
        new = done[key] = term if args == term.args else Term(term.op, args, term.data)
    return new


def _shifted(term: Term, by: int) -> Term:
    """The same term, to stand inside so many more functions."""

    def visit(node: Term, level: int) -> Term | None:
        if node.loose <= level:
            return node
        return Term("bound", (), node.data + by) if node.op == "bound" else None

    return _rebuilt(term, visit, 0, {}) if by and term.loose else term


@lru_cache(maxsize=1 << 12)
def _opened(body: Term, value: Term) -> Term:
    """The body of a function, with the value for its variable."""

    def visit(node: Term, level: int) -> Term | None:
        if node.loose <= level:
            return node
        if node.op == "bound":
            return _shifted(value, level) if node.data == level else Term("bound", (), node.data - 1)
        return None

    return _rebuilt(body, visit, 0, {})


def replaced(term: Term, values: Mapping[Term, Term]) -> Term:
    """The term with these subterms, which have no loose variable, replaced all at once."""
    return _replaced(term, tuple(values.items())) if values else term


@lru_cache(maxsize=1 << 10)  # a tactic rewrites a term, and the rule then does the same
def _replaced(term: Term, pairs: tuple[tuple[Term, Term], ...]) -> Term:
    values, least = dict(pairs), min([old.depth for old, _ in pairs])
    only_variables = all(old.op == "variable" for old in values)

    def visit(node: Term, level: int) -> Term | None:
        if node in values:
            return _shifted(values[node], level)
        return node if node.depth <= least or (only_variables and node.variables.isdisjoint(values)) else None

    return _rebuilt(term, visit, 0, dict(pairs))


@lru_cache(maxsize=1 << 12)
def unfolded(term: Term, keep: Callable[[Definition], bool] = lambda _: False) -> Term:
    """The term with its definitions opened, and theirs, except those to keep."""

    def visit(node: Term, level: int) -> Term | None:
        if node.op != "defined" or keep(node.data):
            return None
        return unfolded(replaced(node.data.body, dict(zip(node.data.parameters, node.args, strict=True))), keep)

    return _rebuilt(term, visit, 0, {})


def subterms(*terms: Term) -> Iterator[Term]:
    """Every distinct subterm, each after its arguments. Those inside a function may have loose variables."""
    return iter(_collected(terms, {}))


def _collected(terms: tuple[Term, ...], seen: dict[Term, None]) -> dict[Term, None]:
    for term in terms:
        if term not in seen:
            _collected(term.args, seen)[term] = None
    return seen


ZERO, ONE, TRUE, FALSE = as_term(0), as_term(1), make("and"), make("or")
