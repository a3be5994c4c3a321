"""Statements as they are asked, in SymPy or as text. Only a statement that uses SymPy imports it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any, TypeAlias

from verify.errors import InputError, TooLarge
from verify.kernel.printing import definitions
from verify.kernel.terms import FORMULA, INTEGER, REAL, Term, subterms, variable
from verify.language.functions import PRODUCT
from verify.language.parser import parse, spelled_out
from verify.language.propositions import Proposition, by_name
from verify.language.syntax import NAME
from verify.language.theory import EMPTY, Theory

if TYPE_CHECKING:
    from sympy import Expr, Symbol
    from sympy.logic.boolalg import Boolean

Formula: TypeAlias = "Relation | Every | Boolean | Term | str"
Given: TypeAlias = "Formula | Iterable[Given] | None"
_NEGATED = {">=": "<", ">": "<=", "<=": ">", "<": ">=", "==": "!=", "!=": "=="}


def expression(value: object) -> "Expr":
    """A SymPy expression as it is, or a number as one."""
    import sympy

    is_number = hasattr(value, "as_integer_ratio") or hasattr(value, "__index__")
    if isinstance(value, bool) or not (isinstance(value, sympy.Expr) or is_number):
        raise InputError(f"a relation's sides are SymPy expressions or numbers, not {type(value).__name__}")
    return sympy.sympify(value, strict=True)


@dataclass(frozen=True)
class Relation:
    """`lhs op rhs`, where op is one of == != < <= > >=. Unlike SymPy's relations, it never evaluates itself.

    >>> from sympy import log
    >>> Relation(log(2), "<", 1)
    log(2) < 1
    """

    lhs: "Expr"
    op: str
    rhs: "Expr"

    def __post_init__(self) -> None:
        if self.op not in _NEGATED:
            raise InputError(f"a relation's operator is one of {' '.join(_NEGATED)}, not {self.op!r}")
        object.__setattr__(self, "lhs", expression(self.lhs))
        object.__setattr__(self, "rhs", expression(self.rhs))

    @property
    def sides(self) -> tuple["Expr", "Expr"]:
        return self.lhs, self.rhs

    @property
    def gap(self) -> "Expr":
        """The side that should be larger, minus the other. SymPy evaluates this, and no verdict depends on it."""
        return self.rhs - self.lhs if self.op[0] == "<" else self.lhs - self.rhs

    def negated(self) -> "Relation":
        return Relation(self.lhs, _NEGATED[self.op], self.rhs)

    def __repr__(self) -> str:
        return f"{self.lhs} {self.op} {self.rhs}"


def Equal(lhs: "Expr | int", rhs: "Expr | int") -> Relation:
    """The equation lhs = rhs, unevaluated.

    >>> from sympy import log
    >>> Equal(log(4), 2 * log(2))
    log(4) == 2*log(2)
    """
    return Relation(lhs, "==", rhs)


@dataclass(frozen=True)
class Every:
    """The formula that `conclusion` holds for all values of `bound` that satisfy `given`."""

    bound: tuple["Symbol", ...]
    conclusion: Formula
    given: tuple[Formula, ...]

    def __call__(self, *values: "Expr | int") -> "Instance":
        if len(values) != len(self.bound):
            raise InputError(f"this hypothesis needs {len(self.bound)} values, not {len(values)}")
        return Instance(self, dict(zip(self.bound, map(expression, values), strict=True)))

    def __repr__(self) -> str:
        given = f" with {', '.join(map(str, self.given))}" if self.given else ""
        return f"(for all {', '.join(map(str, self.bound))}{given}: {self.conclusion})"


@dataclass(frozen=True, eq=False)
class Instance:
    """A fact to use: a step, an axiom or a hypothesis, differentiated by `derivatives` and then taken at `values`."""

    source: object
    values: Mapping["Symbol | str", "Expr"]
    derivatives: tuple["Symbol", ...] = ()


def relations(given: object) -> list[Formula]:
    """One or several formulas, as a flat list. SymPy's relations become ours, and its `And` is split."""
    if isinstance(given, Relation | Every | Term | str):
        return [given]
    if isinstance(given, list | tuple):
        return [one for part in given for one in relations(part)]

    from sympy import And, Expr
    from sympy.core.relational import Relational
    from sympy.logic.boolalg import Boolean, BooleanAtom

    if isinstance(given, Relational):
        return [Relation(given.lhs, given.rel_op, given.rhs)]
    if isinstance(given, bool | BooleanAtom):
        raise InputError(
            f"got a bare {given}: Python or SymPy has already decided the relation, perhaps wrongly. "
            'Write it as text, or unevaluated, as Relation(a, "==", b) or sympy.Le(a, b, evaluate=False)'
        )
    if isinstance(given, And):
        return relations(given.args)
    if isinstance(given, Boolean) and not isinstance(given, Expr):
        return [given]
    raise InputError(f"expected a relation such as x >= 0, or a list of them, not {str(given)[:60]!r}")


def relation(given: object) -> Formula:
    """Exactly one formula."""
    found = relations(given)
    if len(found) == 1:
        return found[0]
    if isinstance(given, list | tuple):
        raise InputError("expected a single relation; join several with And")
    return given


def every(variables: "Symbol | Iterable[Symbol]", conclusion: object, given: object = ()) -> Every:
    """A formula about all values of some variables. As a hypothesis, call it with values to use it in a proof.

    A variable keeps its declared sign, and what goes without saying about it in its model.

    >>> import sympy
    >>> j, a = sympy.Symbol("j", integer=True), sympy.IndexedBase("a")
    >>> every(j, a[j] > 0, given=j >= 1)
    (for all j with j >= 1: a[j] > 0)
    """
    bound = tuple(variables) if isinstance(variables, list | tuple) else (variables,)
    return Every(bound, relation(conclusion), tuple(relations(given)))


class Statement:
    """`conclusion` holds wherever all of `given` do. `proposition` is the same in the kernel's terms.

    A symbol's declared sign is a hypothesis too, and a model's symbol brings the model's standing hypotheses.
    In text, a name means the statement's SymPy symbol of that name, or else what `theory` says, or else a real
    variable, unless it is among `integers`.

    >>> from verify import beta, d
    >>> Statement(beta * d >= beta).proposition.hypotheses
    ((d >= 2), (beta >= 0))
    """

    def __init__(
        self,
        conclusion: object,
        given: object = (),
        *,
        integers: str | Iterable[object] = (),
        assume_defined: bool = False,
        theory: Theory = EMPTY,
    ) -> None:
        self.conclusion = relation(conclusion)
        self.given = tuple(relations(() if given is None else given))
        self.integers, self.assume_defined, self.theory = _names_in(integers), assume_defined, theory

    @classmethod
    def of(cls, proposition: Proposition) -> "Statement":
        """A statement that is already in the kernel's terms."""
        statement = cls(proposition.conclusion, proposition.given, theory=proposition.theory)
        statement.proposition = proposition
        return statement

    @property
    def _in_sympy(self) -> list[Any]:
        return [part for part in (self.conclusion, *self.given) if not isinstance(part, Term | str)]

    @cached_property
    def symbols(self) -> dict[str, Any]:
        """The free SymPy symbols and families, by name."""
        if not self._in_sympy:
            return {}
        from verify.language import importer

        found: dict[str, Any] = {}
        for symbol in frozenset().union(*map(importer.free_symbols, self._in_sympy)):
            if found.setdefault(name := importer.name_of(symbol), symbol) != symbol:
                _theory_of([symbol, found[name]], EMPTY)
                raise InputError(_clash(name))
        return dict(sorted(found.items()))

    def term(self, value: object) -> Term:
        """An expression or a formula, imported as it would be in this statement."""
        if isinstance(value, Term):
            return value
        if isinstance(value, str):
            return parse(value, self._names)
        from verify.language import importer

        return importer.term(value, self._shared_arguments)

    @cached_property
    def _shared_arguments(self) -> tuple["Expr", ...]:
        from verify.language import importer

        return importer.shared_arguments(self._in_sympy)

    @cached_property
    def _names(self) -> dict[str, Term]:
        names = dict(self.theory.names) | {name: variable(name, INTEGER) for name in self.integers}
        return names | {x.data[0]: x for part in self._in_sympy for x in self.term(part).variables}

    @cached_property
    def as_asked(self) -> tuple[Term, tuple[Term, ...]]:
        """The conclusion, and the declared signs and hypotheses, before a model puts in its values."""
        conclusion, *given = formulas = [self.term(part) for part in (self.conclusion, *self.given)]
        for part, formula in zip((self.conclusion, *self.given), formulas, strict=True):
            if formula.sort != FORMULA:
                raise InputError(f"expected a relation such as x >= 0, not {str(part)[:60]!r}")
        variables = sorted({x for formula in formulas for x in formula.variables}, key=by_name)
        _require_distinct_names(variables)
        _require_integer_counts(formulas)
        _require_distinct_definitions(formulas, variables)
        signs: list[Term] = []
        for x in variables:
            if x.data[0] in self.integers and not x.is_integer:
                raise InputError(f"{x.data[0]} is listed among the integers, but is not an integer symbol")
            if x.sort == REAL and x.data[0] in self.symbols:
                from verify.language.importer import declared

                signs += declared(self.symbols[x.data[0]], x)
        return conclusion, (*signs, *given)

    @cached_property
    def whole_theory(self) -> Theory:
        """`theory`, joined with those of the symbols."""
        return _theory_of(self.symbols.values(), self.theory)

    @cached_property
    def proposition(self) -> Proposition:
        try:
            found = self._proposition()
            _ = found.formula
        except (TooLarge, RecursionError):
            raise InputError("the statement and its conditions of definedness are nested too deeply") from None
        return found

    def _proposition(self) -> Proposition:
        theory = self.whole_theory
        asked, asked_given = self.as_asked
        own = {name for name, symbol in self.symbols.items() if _theory_of([symbol], EMPTY) == EMPTY}
        conclusion, *given = (theory.with_values(formula) for formula in (asked, *asked_given))
        variables = {x for formula in (conclusion, *given) for x in formula.variables}
        of_model = {x for x in variables if x.data[0] not in own}
        for entry in (symbol for symbol in self.symbols.values() if hasattr(symbol, "_as_term_")):
            of_model |= self.term(entry).variables & variables
            if not theory.values and (names := {x.data[0] for x in self.term(entry).variables} & self.symbols.keys()):
                raise InputError(
                    f"a statement has both {entry}, of a model with given sizes, and the general {min(names)}"
                )
        standing = theory.hypotheses(of_model)
        brought_in = {x for formula in standing for x in formula.variables}
        families = [name for name, x in theory.names.items() if x.sort != REAL] if theory.values else []
        if taken := own & {*(x.data[0] for x in brought_in), *theory.values, *families}:
            raise InputError(_clash(min(taken)))
        _require_distinct_names(variables | brought_in)
        found = Proposition.of(conclusion, given, standing, theory)
        return found.assuming_defined() if self.assume_defined else found

    def __repr__(self) -> str:
        return f"{self.conclusion}" + (f" given {', '.join(map(str, self.given))}" if self.given else "")


def _theory_of(symbols: Iterable[Any], theory: Theory) -> Theory:
    for symbol in symbols:
        theory = theory.joined(getattr(getattr(symbol, "label", symbol), "theory", EMPTY))
    return theory


def _clash(name: str) -> str:
    return f"two different symbols share the name {name}; if you mean a model's symbol, import it from verify"


def _require_distinct_names(variables: Iterable[Term]) -> None:
    names = sorted(x.data[0] for x in variables)
    for first, second in pairwise(names):
        if first == second:
            raise InputError(f"{first} is used in two ways: as a real, an integer or a family with so many indices")


def _require_distinct_definitions(formulas: Iterable[Term], variables: Iterable[Term]) -> None:
    names = {x.data[0] for x in variables}
    for definition in definitions(*formulas):
        if definition.name in names:
            raise InputError(f"{definition.name} names a function, and also a variable or another function")
        names.add(definition.name)


def _names_in(integers: object) -> tuple[str, ...]:
    """Names as people list them: in a list, or in one text with commas or blanks."""
    listed = integers if isinstance(integers, Iterable) and not isinstance(integers, str) else [integers or ""]
    names = [name for item in listed for name in str(item).replace(",", " ").split()]
    if wrong := [name for name in names if not re.fullmatch(NAME, name)]:
        raise InputError(f"integers lists the names of variables, and {wrong[0][:40]!r} is none")
    return tuple(map(spelled_out, names))


def _require_integer_counts(formulas: Iterable[Term]) -> None:
    """Refuse a real variable where only an integer has a meaning. Most often it was meant to be an integer."""
    for node in subterms(*formulas):
        is_range = node.op == "sum" or (node.op == "defined" and node.data == PRODUCT)
        counts = node.args[:2] if is_range or node.op in ("factorial", "binomial") else ()
        if names := [name for count in counts for name in _real_variables(count)]:
            place = "the range of a sum or a product" if is_range else f"a {node.op}"
            raise InputError(f"{min(names)} is in {place}, so it must be declared an integer")


@lru_cache(maxsize=4_096)
def _real_variables(term: Term) -> frozenset[str]:
    """The names of those that stand in the term as in a polynomial."""
    if term.op == "variable" and not term.is_integer:
        return frozenset([term.data[0]])
    return frozenset().union(*map(_real_variables, term.args if term.op in ("add", "mul", "power") else ()))
