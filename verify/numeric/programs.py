"""Run terms and formulas in any arithmetic. No rational becomes a float, and equal subterms are computed once."""

import math
import operator
from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property, partial
from typing import Any

from flint import fmpq

from verify.kernel.terms import Term
from verify.language.functions import elementary_values
from verify.numeric.arithmetic import Arithmetic, Ball
from verify.numeric.circuits import SIGNS, Circuit, Gate, gate, gates_of
from verify.numeric.unrolling import CannotUnroll, Unroller

Run = Callable[..., tuple[Ball, ...]]

_RING: dict[str, Callable[..., Any]] = {
    "add": lambda first, *rest: sum(rest, first),
    "mul": lambda first, *rest: math.prod(rest, start=first),
}


def _power(exponent: int, base: Ball) -> Ball:
    """By squaring. Arb's own power is nan around 0, and a float's raises on overflow."""
    result = base
    for bit in bin(exponent)[3:]:
        result = result * result * base if bit == "1" else result * result
    return result


def _compare(arithmetic: Arithmetic, signs: tuple[int, ...], first: Ball, second: Ball) -> bool | None:
    sign = arithmetic.sign(first - second)
    return None if sign is None else sign in signs


def _connect(decisive: bool, *truths: bool | None) -> bool | None:
    return decisive if decisive in truths else None if None in truths else not decisive


def _choose(arithmetic: Arithmetic, truth: bool | None, first: Ball, second: Ball) -> Ball:
    return arithmetic.hull(first, second) if truth is None else first if truth else second


def _floor(arithmetic: Arithmetic, x: Ball) -> Ball:
    ends = arithmetic.bounds(x)
    if ends is None:
        return arithmetic.inverse(arithmetic.rational(fmpq(0)))
    low, high = (arithmetic.rational(fmpq(end.floor())) for end in ends)
    return low if ends[0].floor() == ends[1].floor() else arithmetic.hull(low, high)


@cache
def _operations(arithmetic: Arithmetic) -> dict[str, Callable[..., Any]]:
    return {
        **_RING,
        "inverse": arithmetic.inverse,
        "exp": arithmetic.exp,
        "log": arithmetic.log,
        **{name: partial(arithmetic.function, name) for name in ("sqrt", "sin", "cos", "atan")},
        "pi": lambda: arithmetic.function("atan", arithmetic.rational(fmpq(1))) * 4,
        "floor": partial(_floor, arithmetic),
        "root": arithmetic.hull,
        "row": lambda *values: elementary_values(values, 1),
        "if": partial(_choose, arithmetic),
        **{op: partial(_compare, arithmetic, signs) for op, signs in SIGNS.items()},
        "and": partial(_connect, False),
        "or": partial(_connect, True),
    }


def _operation(node: Gate, operations: Mapping[str, Callable[..., Any]]) -> Callable[..., Any]:
    if node.op in ("add", "mul") and len(node.args) == 2:
        return getattr(operator, node.op)
    if node.op == "power":
        return partial(_power, node.data)
    return operator.itemgetter(node.data) if node.op == "entry" else operations[node.op]


def _as_term(value: Any) -> Term:
    if isinstance(value, Term):
        return value
    from verify.language.importer import term  # SymPy is loaded only for those who bring its expressions

    return term(value)


class CircuitProgram:
    """Computes circuits from the values of their `inputs`.

    A formula gives True, False, or None if the balls do not decide it. A value that is undefined is indeterminate.
    """

    def __init__(self, outputs: Sequence[Circuit], inputs: Sequence[Term]) -> None:
        leaves = [gate("input", (), term) for term in inputs]
        self._gates = gates_of(outputs, leaves)
        if missing := [node.data for node in self._gates if node.op == "input"]:
            raise CannotUnroll(f"there is no value for {missing[0]}")
        operands = [*outputs, *[arg for node in self._gates for arg in node.args]]
        self._numbers = list(dict.fromkeys([arg for arg in operands if not isinstance(arg, Gate)]))
        places = {item: n for n, item in enumerate([*self._numbers, *leaves, *self._gates])}

        def getter(items: Sequence[Circuit]) -> Callable[[list[Any]], Any]:
            if len(items) > 1:
                return operator.itemgetter(*[places[item] for item in items])
            start = places[items[0]] if items else 0
            return operator.itemgetter(slice(start, start + len(items)))

        self._arguments, self._outputs = [getter(node.args) for node in self._gates], getter(outputs)
        self._bound: dict[tuple[str, int], Run] = {}

    def bind(self, arithmetic: Arithmetic, bits: int) -> Run:
        """The program as a function of balls, to be called inside `arithmetic.precision(bits)`."""
        key = (arithmetic.name, bits)
        if key not in self._bound:
            with arithmetic.precision(bits):
                numbers = [arithmetic.rational(fmpq(value)) for value in self._numbers]
            self._bound[key] = self._run(_operations(arithmetic), numbers)
        return self._bound[key]

    @cached_property
    def exactly(self) -> Run:
        """The program as a function of rationals, if it only adds, multiplies and divides. It may divide by zero."""
        return self._run(_RING | {"inverse": lambda x: 1 / x}, [fmpq(value) for value in self._numbers])

    def _run(self, operations: Mapping[str, Callable[..., Any]], numbers: list[Ball]) -> Run:
        steps = [(_operation(node, operations), get) for node, get in zip(self._gates, self._arguments, strict=True)]
        outputs = self._outputs

        def run(*inputs: Ball) -> tuple[Ball, ...]:
            values = [*numbers, *inputs]
            for operation, arguments in steps:
                values.append(operation(*arguments(values)))
            return tuple(outputs(values))

        return run


class Program(CircuitProgram):
    """Computes terms or SymPy expressions from the values of `inputs`, which are variables or any other subterms.

    `known` gives the integers at which sums and quantifiers are written out.

    >>> from verify.kernel.terms import make, variable
    >>> from verify.numeric.arithmetic import FLOATS
    >>> x = variable("x")
    >>> Program([x**2 / 4, make("exp", x * 0), x > 2], [x]).bind(FLOATS, 53)(3.0)
    (2.25, 1.0, True)
    """

    def __init__(self, outputs: Sequence[Any], inputs: Sequence[Any], known: Mapping[Term, Term] | None = None) -> None:
        unroll, terms = Unroller(known), [_as_term(value) for value in inputs]
        for term in terms:
            unroll.treat_as_input(term)
        super().__init__([unroll(_as_term(output)) for output in outputs], terms)
