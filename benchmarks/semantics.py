"""What the kernel's terms mean, after the table in docs/kernel.md. It imports nothing of the kernel or of FLINT.

A value is a Fraction while it is exact, and else has 120 digits. A truth value is None where a tie between inexact
numbers, or a quantifier over infinitely many values, leaves it unsure.
"""

import math
import operator
import random
from collections.abc import Callable, Iterable
from contextlib import suppress
from fractions import Fraction
from itertools import combinations
from typing import Any

import mpmath

mp = mpmath.mp.clone()
mp.prec = 400

Number = Any  # a Fraction or an mpf
Bound = tuple[Number | None, ...]  # the values of the bound variables, innermost first; None stands for any value

INTEGERS = [Fraction(n) for n in (0, 1, -1, 2, 3, -2, 4)]
REALS = [*INTEGERS[:5], *map(Fraction, ("1/2", "-1/2", "3/2", "1/8", "-5/2"))]
_TIE, _LARGEST, _MOST_BITS, _LONGEST = mp.mpf("1e-30"), mp.mpf("1e20"), 4_000, 30
_STEP = Fraction(1, 2**100)  # of a difference quotient
_RELATIONS = {"==": operator.eq, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_EXACT_VALUES = {("exp", 0): 1, ("log", 1): 0, ("sin", 0): 0, ("cos", 0): 1, ("atan", 0): 0}
_SMOOTH = {"number", "pi", "variable", "bound", "add", "mul", "power", "exp", "sin", "cos", "atan"}


class Unsure(Exception):
    """The value cannot be computed here."""


class Meaningless(Exception):
    """The term has a loose variable, or a formula where a number belongs, or the reverse."""


def inexact(x: Number) -> Number:
    return mp.mpf(x.numerator) / x.denominator if isinstance(x, Fraction) else x


def _checked(x: Number) -> Number:
    if isinstance(x, Fraction):
        is_large = x.numerator.bit_length() + x.denominator.bit_length() > _MOST_BITS
    else:
        is_large = abs(x) > _LARGEST
    if is_large:
        raise Unsure
    return x


def _alike(values: Iterable[Number]) -> list[Number]:
    values = list(values)
    return values if all(isinstance(x, Fraction) for x in values) else [_checked(inexact(x)) for x in values]


def _sum(values: Iterable[Number]) -> Number:
    values = _alike(values)
    return _checked(sum(values)) if values else Fraction(0)


def _product(values: Iterable[Number]) -> Number:
    values = list(values)
    if any(isinstance(x, Fraction) and x == 0 for x in values):
        return Fraction(0)
    return _checked(math.prod(_alike(values))) if values else Fraction(1)


def _sign(x: Number) -> int:
    if not isinstance(x, Fraction) and abs(x) < _TIE:
        raise Unsure
    return (x > 0) - (x < 0)


def _floor(x: Number) -> int:
    if isinstance(x, Fraction):
        return math.floor(x)
    _sign(x - mp.nint(x))
    return int(mp.floor(x))


def _between(low: Number, high: Number) -> list[Fraction]:
    first, last = -_floor(-low), _floor(high)
    if last - first > _LONGEST:
        raise Unsure
    return [Fraction(n) for n in range(first, last + 1)]


def _natural(x: Number) -> int | None:
    n = _floor(x)
    if n > _LONGEST:
        raise Unsure
    return n if n == x and n >= 0 else None


def _function_value(op: str, x: Number) -> Number:
    if (op == "inverse" and _sign(x) == 0) or (op in ("log", "sqrt") and _sign(x) <= 0):
        return Fraction(0)
    if op == "inverse":
        return 1 / x
    if isinstance(x, Fraction):
        if (op, x) in _EXACT_VALUES:
            return Fraction(_EXACT_VALUES[op, x])
        if op == "sqrt" and (root := Fraction(math.isqrt(x.numerator), math.isqrt(x.denominator))) ** 2 == x:
            return root
    return getattr(mp, op)(_checked(inexact(x)))


def _all(truths: Iterable[bool | None]) -> bool | None:
    result: bool | None = True
    for truth in truths:
        if truth is False:
            return False
        result = result and truth
    return result


def _not(truth: bool | None) -> bool | None:
    return None if truth is None else not truth


def _any(truths: Iterable[bool | None]) -> bool | None:
    return _not(_all(map(_not, truths)))


def _is_smooth(term: Any) -> bool:
    return term.op in _SMOOTH and all(map(_is_smooth, term.args))


def _is_innermost(term: Any) -> bool:
    return term.op == "bound" and term.data == 0


class Point:
    """Values for all variables: those given by name and sort, and others that the seed fixes.

    If `is_lenient`, two sides that tie count as equal.
    """

    def __init__(
        self, seed: object, values: dict[tuple[str, str], Any] | None = None, is_lenient: bool = False
    ) -> None:
        self._seed, self._values, self._is_lenient = seed, values or {}, is_lenient
        self._known: dict[Any, Any] = {}
        self._order = 0  # of the derivative that is being computed

    def _variable(self, term: Any) -> Any:
        if term.data not in self._values:
            draw = random.Random(f"{self._seed} {term.data}")
            a, b, c = draw.choices(INTEGERS, k=3)
            self._values[term.data] = {
                "integer": a,
                "real": draw.choice(REALS),
                "formula": a > 0,
                "→real": lambda x: _sum([a, _product([b, x]), _product([c, x, x])]),
                "→formula": lambda x: _sign(_sum([a, _product([b, x])])) >= 0,
            }[term.data[1]]
        return self._values[term.data]

    def _value(self, term: Any, bound: Bound) -> Any:
        """A number, a truth value or a Python function."""
        if bound:
            return self._computed(term, bound)
        if term not in self._known:
            self._known[term] = self._computed(term, bound)
        return self._known[term]

    def number(self, term: Any, bound: Bound = ()) -> Number:
        if not isinstance(value := self._value(term, bound), Fraction | mp.mpf):
            raise Meaningless
        return _checked(value)

    def truth(self, formula: Any, bound: Bound = ()) -> bool | None:
        try:
            value = self._value(formula, bound)
        except Unsure:
            return None
        if not isinstance(value, bool | None):
            raise Meaningless
        return value

    def _function(self, term: Any, bound: Bound) -> Callable[[Number | None], Any]:
        if not callable(function := self._value(term, bound)):
            raise Meaningless

        def applied(x: Number | None) -> Any:
            if x is None and term.op != "function":
                raise Unsure
            return function(x)

        return applied

    def _predicate(self, term: Any, bound: Bound) -> Callable[[Number | None], bool | None]:
        def holds(x: Number | None) -> bool | None:
            with suppress(Unsure):
                return self._function(term, bound)(x)
            return None

        return holds

    def _computed(self, term: Any, bound: Bound) -> Any:
        args, data = term.args, term.data
        numbers = (self.number(arg, bound) for arg in args)
        truths = (self.truth(arg, bound) for arg in args)
        match term.op:
            case "number":
                return Fraction(int(data.p), int(data.q))
            case "variable":
                return self._variable(term)
            case "bound":
                if data >= len(bound):
                    raise Meaningless
                if bound[data] is None:
                    raise Unsure
                return bound[data]
            case "add":
                return _sum(numbers)
            case "mul":
                return _product(numbers)
            case "power":
                if data > _LONGEST:
                    raise Unsure
                return _product([next(numbers)] * data)
            case "==" | "<" | "<=" | ">" | ">=":
                lhs, rhs = numbers
                gap = _sum([lhs, -rhs])
                return _RELATIONS[term.op](0 if self._is_lenient and abs(inexact(gap)) < _TIE else _sign(gap), 0)
            case "inverse" | "exp" | "log" | "sqrt" | "sin" | "cos" | "atan":
                return _function_value(term.op, next(numbers))
            case "pi":
                return +mp.pi
            case "floor":
                return Fraction(_floor(next(numbers)))
            case "factorial":
                n = _natural(next(numbers))
                return Fraction(0 if n is None else math.factorial(n))
            case "binomial":
                n, i = map(_natural, numbers)
                return Fraction(0 if None in (n, i) else math.comb(n, i))
            case "sum":
                return _sum(map(self._function(args[2], bound), _between(next(numbers), next(numbers))))
            case "elementary":
                i, n = _natural(next(numbers)), _natural(next(numbers))
                if None in (i, n):
                    return Fraction(0)
                if n > 8:
                    raise Unsure
                values = [self._function(args[2], bound)(Fraction(j)) for j in range(1, n + 1)]
                return _sum(map(_product, combinations(values, i)))
            case "if":
                if (condition := next(truths)) is None:
                    raise Unsure
                return self.number(args[1 if condition else 2], bound)
            case "not":
                return _not(next(truths))
            case "and":
                return _all(truths)
            case "or":
                return _any(truths)
            case "implies":
                return _any([_not(next(truths)), next(truths)])
            case "function":
                return lambda x: self._value(args[0], (x, *bound))
            case "apply":
                return self._function(args[0], bound)(self.number(args[1], bound))
            case "defined":
                values = {x.data: self._value(arg, bound) for x, arg in zip(data.parameters, args, strict=True)}
                inside = Point(f"{self._seed} inside", values, self._is_lenient)
                inside._order = self._order
                return inside._value(data.body, ())
            case "forall" | "exists":
                return self._quantified(term, bound)
            case "choose":
                return self._chosen(args[0], bound)
            case "count":
                return self._counted(args[0], bound)
            case "differentiable":
                if args[0].op == "function" and _is_smooth(args[0].args[0]):
                    return True
                return self._slope(args[0], self.number(args[1], bound), bound) is not None
            case "derivative":
                if (slope := self._slope(args[0], self.number(args[1], bound), bound)) is None:
                    raise Unsure
                return slope
        raise Meaningless

    def _slope(self, function: Any, x: Number, bound: Bound) -> Number | None:
        """The derivative by difference quotients; or None, if they clearly have no limit."""
        if self._order == 2:  # each order costs 100 bits
            raise Unsure
        f = self._function(function, bound)
        self._order += 1
        try:
            slopes = [(inexact(f(_sum([x, h]))) - inexact(f(x))) / inexact(h) for h in (_STEP, -_STEP, 4 * _STEP)]
        finally:
            self._order -= 1
        spread = (max(slopes) - min(slopes)) / (1 + min(map(abs, slopes)))
        if 1e-25 < spread < 1e-4:
            raise Unsure
        return (slopes[0] + slopes[1]) / 2 if spread <= 1e-25 else None

    def _candidates(self, formula: Any, bound: Bound, is_integer: bool) -> list[Number] | None:
        """Finitely many values of the innermost variable, outside which the formula's form makes it false."""
        if formula.op == "or":
            each = [self._candidates(part, bound, is_integer) for part in formula.args]
            return None if None in each else [x for values in each for x in values]
        ends = {}
        for part in formula.args if formula.op == "and" else [formula]:
            if part.op in ("and", "or") and (values := self._candidates(part, bound, is_integer)) is not None:
                return values
            if part.op in _RELATIONS and any(map(_is_innermost, part.args)):
                is_left = _is_innermost(part.args[0])
                end = "only" if part.op == "==" else "high" if is_left == (part.op[0] == "<") else "low"
                with suppress(Unsure):
                    ends[end] = self.number(part.args[is_left], (None, *bound))
        if "only" in ends:
            return _between(ends["only"], ends["only"]) if is_integer else [ends["only"]]
        return _between(ends["low"], ends["high"]) if is_integer and len(ends) == 2 else None

    def _quantified(self, formula: Any, bound: Bound) -> bool | None:
        [predicate], is_integer = formula.args, formula.data == "integer"
        holds, combined = self._predicate(predicate, bound), _all if formula.op == "forall" else _any
        if (for_any_value := holds(None)) is not None:
            return for_any_value
        if predicate.op == "function" and (formula.op == "exists" or predicate.args[0].op == "implies"):
            condition = predicate.args[0] if formula.op == "exists" else predicate.args[0].args[0]
            if (values := self._candidates(condition, bound, is_integer)) is not None:
                return combined(map(holds, values))
        return combined([None, combined(map(holds, (INTEGERS if is_integer else REALS)[: 3 if bound else None]))])

    def _chosen(self, predicate: Any, bound: Bound) -> Number:
        """The first of a fixed list, so that equivalent predicates choose alike."""
        for x in REALS:
            if (truth := self._predicate(predicate, bound)(x)) is None:
                break
            if truth:
                return x
        raise Unsure

    def _counted(self, predicate: Any, bound: Bound) -> Number:
        holds = self._predicate(predicate, bound)
        if (for_any_value := holds(None)) is not None:
            return Fraction(-1 if for_any_value else 0)
        values = self._candidates(predicate.args[0], bound, False) if predicate.op == "function" else None
        if values is None or not all(isinstance(x, Fraction) for x in values):
            raise Unsure
        if None in (truths := [holds(x) for x in set(values)]):
            raise Unsure
        return Fraction(sum(truths))


def verdict(theorem: Any, points: Iterable[Point]) -> bool | None:
    """False if a point meets the hypotheses and fails the conclusion. Else True, if one meets them all."""
    result = None
    try:
        for point in points:
            truth = point.truth(theorem.conclusion)
            if truth is not None and _all([point.truth(formula) for formula in theorem.hypotheses]):
                if not truth:
                    return False
                result = True
    except Meaningless:
        return False
    return result
