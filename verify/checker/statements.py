"""What the checker judges: a relation between real expressions, under hypotheses, for all values of its symbols.

A relation holds at a point when both sides are defined there and compare as it says.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import sympy
from sympy import Expr

from verify.errors import InputError, Rejected
from verify.factor_model.symbols import Energy, beta, d, h, k, replaced, require_plain
from verify.numeric.programs import as_exponentials

_LONGEST_SHOWN = 60  # nodes
_NEGATED = {">=": "<", ">": "<=", "<=": ">", "<": ">=", "==": "!=", "!=": "=="}
_DECLARED_SIGNS = {"positive": ">", "nonnegative": ">=", "negative": "<", "nonpositive": "<=", "nonzero": "!="}


def _walk(nodes: Iterable[Expr], seen: dict[Expr, None]) -> None:
    for node in nodes:
        if node not in seen:
            if node.args and not isinstance(node, sympy.IndexedBase):
                _walk(node.args, seen)
            seen[node] = None


def subterms(*expressions: Expr) -> Iterator[Expr]:
    """Every distinct subexpression, the inner ones first."""
    seen: dict[Expr, None] = {}
    _walk(expressions, seen)
    return iter(seen)


def symbols_in(*expressions: Expr) -> list[sympy.Symbol]:
    """The symbols, bound or free, in a fixed order."""
    return [node for node in subterms(*expressions) if isinstance(node, sympy.Symbol)]


def _plain(node: Expr) -> Expr | None:
    """The one form that the checker reads, for a term that SymPy has a second way to write; otherwise None."""
    if node.is_Float:
        if node._prec <= 53 and float(f"{float(node):.14g}") != float(node):
            raise InputError(f"the float {float(node)} seems to be a rounded result; write Rational(1, 2) for 0.5")
        return as_exponentials(node)
    if node.is_Pow and node.base is sympy.E:  # it would pass for an `exp` whose argument is e
        return sympy.exp(exactly(node.exp), evaluate=False)
    if node.func is sympy.log and len(node.args) == 2:
        top, bottom = (sympy.log(exactly(part), evaluate=False) for part in node.args)
        return sympy.Mul(top, sympy.Pow(bottom, -1, evaluate=False), evaluate=False)
    if node.func in (sympy.re, sympy.im) and node.args[0].is_symbol:  # SymPy writes |eᵗ| as exp(re(t))
        return node.args[0] if node.func is sympy.re else sympy.S.Zero
    return None


def exactly(value: object) -> Expr:
    """A number or an expression, with each float as the decimal that it prints as. A rounded result is refused."""
    expression = sympy.sympify(value, strict=True)
    return expression.xreplace({node: new for node in subterms(expression) if (new := _plain(node)) is not None})


def substitute(expression: Expr, values: Mapping[Expr, Expr]) -> Expr:
    """Replace subexpressions all at once. No sum's index may be replaced or brought in."""
    if any(node.is_Float for node in subterms(expression, *values.values())):
        raise Rejected("a rule was given a float, which SymPy would round; write a Rational")
    bound = {limit[0] for node in subterms(expression) if isinstance(node, sympy.Sum) for limit in node.limits}
    for old, new in values.items() if bound else ():
        if bound & (old.free_symbols | new.free_symbols):
            raise Rejected(f"replacing {old} by {new} would clash with the index of a sum")
    return replaced(expression, values)


@dataclass(frozen=True)
class Relation:
    """`lhs op rhs`, where op is one of == != < <= > >=. Unlike SymPy's relations, it never evaluates itself.

    >>> Relation(sympy.log(2), "<", 1)
    log(2) < 1
    """

    lhs: Expr
    op: str
    rhs: Expr

    def __post_init__(self) -> None:
        if self.op not in _NEGATED:
            raise InputError(f"a relation's operator is one of {' '.join(_NEGATED)}, not {self.op!r}")
        for name in ("lhs", "rhs"):
            side = getattr(self, name)
            if isinstance(side, bool) or not (isinstance(side, Expr) or hasattr(side, "as_integer_ratio")):
                raise InputError(f"a relation's sides are SymPy expressions or numbers, not {type(side).__name__}")
            object.__setattr__(self, name, exactly(side))

    @property
    def ordered(self) -> tuple[Expr, Expr]:
        """The sides, the one that should be larger first."""
        return (self.rhs, self.lhs) if self.op[0] == "<" else (self.lhs, self.rhs)

    @cached_property
    def gap(self) -> Expr:
        """The expression that the relation compares with zero, by `kind`."""
        return self.ordered[0] - self.ordered[1]

    @property
    def kind(self) -> str:
        """One of >=, >, == and !=."""
        return self.op.replace("<", ">")

    @property
    def signs(self) -> tuple[int, ...]:
        """The signs of the gap at which the relation holds."""
        return {">=": (0, 1), ">": (1,), "==": (0,), "!=": (-1, 1)}[self.kind]

    def negated(self) -> "Relation":
        return Relation(self.lhs, _NEGATED[self.op], self.rhs)

    def substituted(self, values: Mapping[Expr, Expr]) -> "Relation":
        return Relation(substitute(self.lhs, values), self.op, substitute(self.rhs, values))

    @property
    def sides(self) -> tuple[Expr, ...]:
        return self.lhs, self.rhs

    def __repr__(self) -> str:
        return f"{self.lhs} {self.op} {self.rhs}"


def is_short(side: Expr) -> bool:
    """Whether the expression is fit to print in a line."""
    nodes = list(islice(sympy.preorder_traversal(side), _LONGEST_SHOWN + 1))
    return len(nodes) <= _LONGEST_SHOWN and all(max(abs(n.p), n.q).bit_length() < 500 for n in nodes if n.is_Rational)


def brief(relation: Relation) -> str:
    """The relation on one line, with a long side left out."""
    return f" {relation.op} ".join(str(side) if is_short(side) else "(…)" for side in relation.sides)


@dataclass(frozen=True)
class Every:
    """The hypothesis that `conclusion` holds for all values of `bound` that satisfy `given`."""

    bound: tuple[sympy.Dummy, ...]
    conclusion: Relation
    given: tuple[Relation, ...]

    def substituted(self, values: Mapping[Expr, Expr]) -> "Every":
        return Every(self.bound, self.conclusion.substituted(values), tuple(r.substituted(values) for r in self.given))

    @property
    def sides(self) -> tuple[Expr, ...]:
        return tuple(side for relation in (self.conclusion, *self.given) for side in relation.sides)

    def __call__(self, *values: Expr | int) -> "Instance":
        return Instance(self, dict(zip(self.bound, map(exactly, values), strict=True)))


@dataclass(frozen=True, eq=False)
class Instance:
    """A fact to use: a step, an axiom or a hypothesis, differentiated by `derivatives` and then taken at `values`."""

    source: object
    values: Mapping[sympy.Symbol | str, Expr]
    derivatives: tuple[sympy.Symbol, ...] = ()


def relations(given: object) -> list[Relation | Every]:
    """One or several relations, ours or SymPy's, as a flat list."""
    if isinstance(given, Relation | Every):
        return [given]
    if isinstance(given, sympy.core.relational.Relational):
        return [Relation(given.lhs, given.rel_op, given.rhs)]
    if isinstance(given, bool | sympy.logic.boolalg.BooleanAtom):
        raise InputError(
            f"got a bare {given}: Python or SymPy has already decided the relation, perhaps wrongly. "
            'Write it unevaluated, as Relation(a, "==", b) or sympy.Le(a, b, evaluate=False)'
        )
    if isinstance(given, sympy.And | list | tuple):
        return [one for part in getattr(given, "args", given) for one in relations(part)]
    raise InputError(f"expected a relation such as x >= 0, or a list of them, not {str(given)[:60]!r}")


def relation(given: object) -> Relation:
    """Exactly one unquantified relation."""
    found = relations(given)
    if len(found) != 1 or not isinstance(found[0], Relation):
        raise InputError("expected a single relation")
    return found[0]


def every(variables: sympy.Symbol | Iterable[sympy.Symbol], conclusion: object, given: object = ()) -> Every:
    """A hypothesis about all values of some variables. Call it with values to use it in a proof.

    >>> j, a = sympy.Symbol("j", integer=True), sympy.IndexedBase("a")
    >>> every(j, a[j] > 0, given=j >= 1).conclusion
    a[_j] > 0
    """
    names = [variables] if isinstance(variables, sympy.Symbol) else list(variables)
    bound = {x: sympy.Dummy(x.name, integer=x.is_integer or None) for x in names}
    conditions = [*_declared(names), *map(relation, relations(given))]
    return Every(tuple(bound.values()), relation(conclusion), tuple(conditions)).substituted(bound)


def _declared(symbols: Iterable[sympy.Symbol]) -> Iterator[Relation]:
    for symbol in symbols:
        for name, value in symbol._assumptions_orig.items():
            if value and name in _DECLARED_SIGNS:
                yield Relation(symbol, _DECLARED_SIGNS[name], 0)
            elif value is not None and not (value and name in ("real", "integer", "finite", "commutative")):
                raise InputError(f"the symbol {symbol} is declared {name}={value}; only signs and integer are read")


_j = sympy.Symbol("j", integer=True)
SYMMETRIC = every(_j, Relation(h[k - _j], "==", h[_j]), given=[_j >= 0, _j <= k])
CONCAVE = every(_j, 2 * h[_j] >= h[_j - 1] + h[_j + 1], given=[_j >= 1, _j <= k - 1])


def _standing(nodes: Iterable[Expr]) -> Iterator[Relation | Every]:
    """The paper's hypotheses about whichever of d, k, β and h occur."""
    present = set(nodes)
    yield from [Relation(d, ">=", 2)] * (d in present)
    yield from [Relation(k, ">=", 2)] * (k in present or h in present)
    yield from [Relation(beta, ">=", 0)] * (beta in present)
    yield from [SYMMETRIC, CONCAVE] * (h in present)
    sizes = {node.size for node in present if isinstance(node, Energy)}
    if any(isinstance(node, Energy) and not node.is_symmetric for node in present):
        raise InputError("the checker knows the hypotheses on a symbolic h only if it is symmetric")
    if len(sizes) > 1:
        raise InputError("a statement mixes the sequences h of models with different k")
    for size in sizes:
        for i in range(1, size // 2 + 1):
            yield Relation(2 * Energy(i, size), ">=", Energy(i - 1, size) + Energy(i + 1, size))


def _by_name(symbol: sympy.Symbol) -> tuple[str, str]:
    """The order of names in which t_2 comes before t_10."""
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(9), symbol.name), symbol.name


class Statement:
    """`conclusion` holds wherever all of `given` do.

    Mentioning β, d, k or h adds the paper's hypotheses on them. A symbol's declared sign is a hypothesis too.

    >>> Statement(beta * d >= beta).hypotheses
    (d >= 2, beta >= 0)
    """

    def __init__(self, conclusion: object, given: object = ()) -> None:
        self.conclusion = relation(conclusion)
        self.given = tuple(relations(given))
        nodes = list(subterms(*(side for part in (*self.given, self.conclusion) for side in part.sides)))
        self.standing = tuple(_standing(nodes))
        nodes += subterms(*(side for part in self.standing for side in part.sides))
        bound = {x for part in (*self.standing, *self.given) if isinstance(part, Every) for x in part.bound}
        sides = [side for part in (*self.standing, *self.given, self.conclusion) for side in part.sides]
        free = set().union(*(side.free_symbols for side in sides)) if any(n.func is sympy.Sum for n in nodes) else nodes
        self.variables = tuple(x for x in dict.fromkeys(nodes) if isinstance(x, sympy.Symbol) and x in free)
        self.variables = tuple(sorted((x for x in self.variables if x not in bound), key=_by_name))
        self.conditions = (*_declared(self.variables), *self.given)
        self.hypotheses = (*self.standing, *self.conditions)
        if len({x.name for x in self.variables}) < len(self.variables):
            raise InputError("two different symbols share a name; import t, beta, d and k from verify")
        for family in (node for node in nodes if isinstance(node, sympy.IndexedBase)):
            if family.label in self.variables:
                raise InputError(f"{family} is both a symbol and an indexed family")
            require_plain(family)

    def __repr__(self) -> str:
        return f"{self.conclusion}" + (f" given {', '.join(map(repr, self.given))}" if self.given else "")
