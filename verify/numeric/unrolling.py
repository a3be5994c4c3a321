"""Turn terms into circuits: open definitions, take derivatives, and write out sums and quantifiers over integers."""

import math
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from typing import Any

from flint import fmpq

from verify import limits
from verify.budget import check_time
from verify.errors import InputError, InvalidProof
from verify.kernel.expansion import comparison
from verify.kernel.symbolic import differentiated
from verify.kernel.terms import (
    FALSE,
    INTEGER,
    REAL,
    RELATIONS,
    ZERO,
    Definition,
    Term,
    equal,
    fresh,
    function,
    make,
    replaced,
    subterms,
    unfolded,
    variable,
)  # fmt: skip
from verify.numeric import circuits
from verify.numeric.bounds import LinearBounds, is_linear
from verify.numeric.circuits import Circuit, Gate, gate

Bound = tuple[Any, ...]  # the values of the bound variables, innermost first
_PLAIN = {"add", "mul", "power", "inverse", "exp", "log", "sqrt", "sin", "cos", "atan", "floor", "pi"}
_UNDEFINED = make("inverse", 0)


class CannotUnroll(InputError):
    """The term has a part that cannot be computed at a point, such as a quantifier over the reals."""


@lru_cache(maxsize=1_024)
def is_implicit(definition: Definition) -> bool:
    """Whether it picks or counts the solutions of a condition, so that only a theory can give its value."""
    return definition.body.sort == REAL and any(node.op in ("choose", "count") for node in subterms(definition.body))


def root(x: Term, value: Term, low: fmpq, high: fmpq) -> Term:
    """Some x from low to high at which the value is 0."""
    return make("choose", function(x, make("and", x >= low, x <= high, equal(value, 0))))


def is_root(term: Term) -> bool:
    """Whether the term is a number that `root` made."""
    if term.op != "choose" or term.args[0].op != "function" or term.variables or term.loose:
        return False
    body, x = term.args[0].args[0], Term("bound", (), 0)
    if body.op != "and" or [part.op for part in body.args] != [">=", "<=", "=="]:
        return False
    (first, low), (second, high), (_, zero) = (part.args for part in body.args)
    return first is second is x and low.op == high.op == "number" and zero is ZERO


def root_parts(number: Term) -> tuple[Term, Term, Term]:
    """A root's function, and the two ends of its interval."""
    above, below, vanishing = number.args[0].args[0].args
    return make("function", vanishing.args[0]), above.args[1], below.args[1]


def _rate(term: Term, x: Term) -> tuple[Term, Term]:
    """The derivative by x, and a formula under which it exists. An `if` is taken on each side of its boundary."""
    choice = next((n for n in subterms(term) if n.op == "if" and not n.loose and x in n.variables), None)
    if choice is None:
        try:
            rate, conditions = differentiated(term, x)
        except InvalidProof:
            return _UNDEFINED, FALSE
        return rate, make("and", *conditions)
    test = choice.args[0]
    (first, if_first), (second, if_second) = (_rate(replaced(term, {choice: arg}), x) for arg in choice.args[1:])
    apart = [make("not", equal(*n.args)) for n in subterms(test) if n.op in RELATIONS and x in n.variables]
    exists = make("or", make("and", test, if_first), make("and", make("not", test), if_second))
    return make("if", test, first, second), make("and", *apart, exists)


@lru_cache(maxsize=16_384)
def _has_derivative(term: Term) -> bool:
    return term.op in ("derivative", "differentiable") or any(map(_has_derivative, term.args))


@lru_cache(maxsize=4_096)
def _differentiated(term: Term) -> Term:
    if not _has_derivative(term):
        return term
    if term.op == "function":
        x = fresh(REAL, term)
        return function(x, _differentiated(term(x)))
    args = tuple([_differentiated(arg) for arg in term.args])
    if term.op not in ("derivative", "differentiable"):
        return Term(term.op, args, term.data)
    x = fresh(REAL, args[0])
    rate, exists = _rate(args[0](x), x)
    return replaced(rate if term.op == "derivative" else exists, {x: args[1]})


@lru_cache(maxsize=4_096)
def explicit(term: Term) -> Term:
    """The term with its derivatives taken, and its definitions opened unless they are implicit."""
    return _differentiated(unfolded(term, is_implicit))


@lru_cache(maxsize=1_024)
def _quantifiers(formula: Term) -> tuple[int, tuple[Term, ...], Term]:
    """How many integer quantifiers of one kind open the formula, the relations that guard them, and their body."""
    count, body = 0, formula
    while body.op == formula.op and body.data == INTEGER and body.args[0].op == "function":
        count, body = count + 1, body.args[0].args[0]
    if not count:
        raise CannotUnroll("a quantifier over the real numbers cannot be decided at a point")
    guard = body if formula.op == "exists" else body.args[0] if body.op == "implies" else make("and")
    guards = guard.args if guard.op == "and" else (guard,)
    return count, tuple([part for part in guards if part.op in RELATIONS]), body


@lru_cache(maxsize=4_096)
def shaping_integers(term: Term) -> frozenset[Term]:
    """The integer variables that must be known before the term can be unrolled."""
    places: list[Term] = []
    for node in subterms(explicit(term)):
        if node.op in ("sum", "elementary", "binomial", "factorial"):
            places += node.args[:2]
        elif node.op == "apply":
            places.append(node.args[1])
        elif node.op in ("forall", "exists") and node.data == INTEGER:
            places += _quantifiers(node)[1]
    return frozenset(x for place in places for x in place.variables if x.is_integer)


@lru_cache(maxsize=65_536)
def _entry(family: Term, index: int) -> Term:
    return family(index)


class Unroller:
    """Makes circuits in which some variables and entries of families are `known`, as other terms.

    Every other variable, entry and implicitly defined term becomes an input.
    """

    def __init__(self, known: Mapping[Term, Term] | None = None) -> None:
        self._known = known or {}
        self._done: dict[Any, Any] = {}

    def __call__(self, term: Term) -> Any:
        return self._unrolled(explicit(term), ())

    def treat_as_input(self, term: Term) -> Gate:
        """From now on the term is not looked into."""
        self._done[explicit(term)] = found = gate("input", (), term)
        return found

    def _unrolled(self, term: Term, bound: Bound) -> Any:
        key = (term, bound[: term.loose]) if term.loose else term
        found = self._done.get(key)
        if found is None:
            found = self._done[key] = self._translated(term, bound)
        return found

    def _translated(self, term: Term, bound: Bound) -> Circuit:
        op, args = term.op, term.args
        if op == "bound":
            return bound[term.data]
        if op == "number":
            return circuits.number(term.data)
        if op in _PLAIN:
            return circuits.build(op, [self._unrolled(arg, bound) for arg in args], term.data)
        if op == "apply":
            return self._input(self._member(term, bound))
        if op == "variable" or (op == "defined" and not term.loose):
            return self._input(term)
        if op in RELATIONS:
            larger, smaller, kind = comparison(term)
            return circuits.compare(kind, self._unrolled(larger, bound), self._unrolled(smaller, bound))
        if op in ("and", "or"):
            return circuits.connect(op, (self._unrolled(arg, bound) for arg in args))
        if op in ("not", "implies"):
            opposite = circuits.negation(self._unrolled(args[0], bound))
            if op == "not" or opposite is circuits.TRUE:
                return opposite
            return circuits.connect("or", [opposite, self._unrolled(args[1], bound)])
        if op == "if":
            test = self._unrolled(args[0], bound)
            if test in (circuits.TRUE, circuits.FALSE):
                return self._unrolled(args[1 if test is circuits.TRUE else 2], bound)
            return gate(op, (test, self._unrolled(args[1], bound), self._unrolled(args[2], bound)))
        if op in ("forall", "exists"):
            body = _quantifiers(term)[2]
            cases = (self._unrolled(body, (*values, *bound)) for values in self._cases(term, bound))
            return circuits.connect("and" if op == "forall" else "or", cases)
        if op in ("sum", "elementary", "binomial", "factorial"):
            return self._counted(term, [self._whole(arg, bound) for arg in args[:2]], bound)
        if is_root(term):
            return gate("root", tuple([circuits.number(end.data) for end in root_parts(term)[1:]]), term)
        raise CannotUnroll(f"a term with {op} cannot be computed at a point")

    def _input(self, term: Term) -> Circuit:
        if term.sort != REAL:
            raise CannotUnroll("only numbers and families of numbers can be given values")
        return self(self._known[term]) if term in self._known else gate("input", (), term)

    def _member(self, term: Term, bound: Bound) -> Term:
        """The entry of a family, with numbers for its indices."""
        if term.op != "apply":
            return term
        return _entry(self._member(term.args[0], bound), self._whole(term.args[1], bound))

    def _whole(self, term: Term, bound: Bound) -> int:
        value = self._unrolled(term, bound)
        if type(value) is not int:
            raise CannotUnroll("an index, a limit of a sum or an argument of a factorial is not a known integer")
        if abs(value) > limits.MAX_WRITTEN_OUT:
            raise CannotUnroll(f"an index or a limit of a sum is beyond {limits.MAX_WRITTEN_OUT:,}")
        return value

    def _values(self, f: Term, low: int, high: int, bound: Bound) -> list[Circuit]:
        check_time()
        if f.op == "function":
            return [self._unrolled(f.args[0], (i, *bound)) for i in range(low, high + 1)]
        return [self._input(_entry(self._member(f, bound), i)) for i in range(low, high + 1)]

    def _counted(self, term: Term, integers: list[int], bound: Bound) -> Circuit:
        first, last = integers[0], integers[-1]
        if term.op == "sum":
            return circuits.add(*self._values(term.args[2], first, last, bound))
        if term.op == "elementary":
            return circuits.elementary(first, self._values(term.args[2], 1, last, bound))
        if term.op == "binomial":
            return math.comb(first, last) if 0 <= last <= first else 0
        return math.factorial(first) if first >= 0 else circuits.inverse(0)

    def _guarded(self, formula: Term, bound: Bound) -> tuple[list[Term], LinearBounds]:
        """Names for the quantified variables, from the outermost, and the bounds that the linear guards give them."""
        count, guards, _ = _quantifiers(formula)
        own = [variable(f"#{len(bound) + n}", INTEGER) for n in range(count)]
        inner, comparisons = (*[gate("input", (), x) for x in reversed(own)], *bound), []
        for guard in guards:
            with suppress(CannotUnroll):
                comparisons.append(self._unrolled(guard, inner))
        return own, LinearBounds([part for part in comparisons if is_linear(part) and part.inputs.issubset(own)], own)

    def range_of(self, formula: Term) -> range:
        """The values of a quantifier's variable outside which its guards fail."""
        own, bounds = self._guarded(explicit(formula), ())
        return _whole_range(bounds, own[0], {})

    def _cases(self, formula: Term, bound: Bound) -> list[Bound]:
        """The values of the quantified variables, from the innermost, outside which the guards fail."""
        own, bounds = self._guarded(formula, bound)
        cases: list[dict[Term, fmpq]] = [{}]
        for x in own:
            longer = (case | {x: fmpq(n)} for case in cases for n in _whole_range(bounds, x, case))
            cases = list(islice(longer, limits.MAX_WRITTEN_OUT + 1))
            _require_few(len(cases))
        return [tuple([int(n.p) for n in reversed(case.values())]) for case in cases]


def _require_few(cases: int) -> None:
    if cases > limits.MAX_WRITTEN_OUT:
        raise CannotUnroll(f"a quantifier has more than {limits.MAX_WRITTEN_OUT:,} cases")


def _whole_range(bounds: LinearBounds, x: Term, earlier: Mapping[Term, fmpq]) -> range:
    allowed = bounds.range(x, earlier)
    if allowed is None or bounds.is_empty:
        return range(0)
    if allowed.low is None or allowed.high is None:
        raise CannotUnroll("a quantifier ranges over infinitely many integers, so it cannot be decided at a point")
    _require_few(int(allowed.high.p - allowed.low.p) + 1)
    return range(int(allowed.low.p), int(allowed.high.p) + 1)
