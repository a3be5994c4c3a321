"""Run terms and formulas in any arithmetic. No rational becomes a float, and equal subterms are computed once."""

import operator
from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property, partial
from typing import Any

from flint import fmpq

from verify.kernel.terms import Term
from verify.numeric.arithmetic import Arithmetic, Ball
from verify.numeric.circuits import SIGNS, Circuit, Gate, Number, gate
from verify.numeric.unrolling import CannotUnroll, Unroller

Operations = Mapping[str, Callable[..., Any]]

_MOST_BALLS = 1 << 17  # held at once, when a program runs at many points
_FEWEST_POINTS = 4  # at fewer, it is quicker to run the program at each in turn
_RING = {"add": operator.add, "mul": operator.mul, "sub": operator.sub}


def _compare(arithmetic: Arithmetic, signs: tuple[int, ...], first: Ball, second: Ball) -> bool | None:
    sign = arithmetic.sign(first - second)
    return None if sign is None else sign in signs


def _connect(decisive: bool, *truths: bool | None) -> bool | None:
    return decisive if decisive in truths else None if None in truths else not decisive


def _choose(arithmetic: Arithmetic, truth: bool | None, branches: tuple[Ball, Ball]) -> Ball:
    return arithmetic.hull(*branches) if truth is None else branches[0 if truth else 1]


def _floor(arithmetic: Arithmetic, x: Ball) -> Ball:
    ends = arithmetic.bounds(x)
    if ends is None:
        return arithmetic.inverse(arithmetic.rational(fmpq(0)))
    low, high = (arithmetic.rational(fmpq(end.floor())) for end in ends)
    return low if ends[0].floor() == ends[1].floor() else arithmetic.hull(low, high)


@cache
def _operations(arithmetic: Arithmetic) -> Operations:
    return {
        **_RING,
        "inverse": arithmetic.inverse,
        "exp": arithmetic.exp,
        "log": arithmetic.log,
        **{name: partial(arithmetic.function, name) for name in ("sqrt", "sin", "cos", "atan")},
        "floor": partial(_floor, arithmetic),
        "root": arithmetic.hull,
        "pair": lambda first, second: (first, second),
        "if": partial(_choose, arithmetic),
        **{op: partial(_compare, arithmetic, signs) for op, signs in SIGNS.items()},
        "and": partial(_connect, False),
        "or": partial(_connect, True),
    }


class _Tape:
    """Some circuits as a straight line of steps. A step applies an operation to one or two registers, and fills one.

    The first registers hold the inputs, and those in `numbers` hold constants. `start` has what the rest hold at first.
    """

    def __init__(self, outputs: Sequence[Circuit], inputs: Sequence[Term]) -> None:
        self.start: list[Any] = [None] * len(inputs)
        self.numbers: dict[Number, int] = {}
        self.steps: dict[tuple[str, int, int | None], int] = {}
        """For an operation and its one or two registers, the register that it fills."""
        self._registers = {gate("input", (), term): n for n, term in enumerate(inputs)}
        self.outputs = [self._register(output) for output in outputs]

    def _holding(self, value: object) -> int:
        self.start.append(value)
        return len(self.start) - 1

    def _register(self, node: Circuit) -> Any:
        """The register of a circuit's value. A row has a list of them."""
        known: dict[Any, int] = self._registers if isinstance(node, Gate) else self.numbers
        found = known.get(node)
        if found is None:
            found = known[node] = self._translated(node) if isinstance(node, Gate) else self._holding(None)
        return found

    def _step(self, op: str, first: int, second: int | None = None) -> int:
        found = self.steps.setdefault((op, first, second), len(self.start))
        if found == len(self.start):
            self.start.append(None)
        return found

    def _power(self, base: int, exponent: int) -> int:
        """By multiplying. Arb's own power is nan around 0, and a float's raises on overflow."""
        if exponent == 1:
            return base
        half = self._power(base, exponent // 2)
        square = self._step("mul", half, half)
        return self._step("mul", square, base) if exponent % 2 else square

    def _row(self, values: list[int]) -> list[int]:
        """The elementary symmetric polynomials of the values, from degree 1 up."""
        row: list[int] = []
        for value in values:
            products = [value, *[self._step("mul", entry, value) for entry in row]]
            row = [*[self._step("add", *pair) for pair in zip(row, products, strict=False)], products[-1]]
        return row

    def _translated(self, node: Gate) -> Any:
        op, args = node.op, [self._register(arg) for arg in node.args]
        if op in ("add", "mul", "and", "or"):
            if op == "mul":
                args.reverse()  # with the coefficient last, the terms of a sum and of its derivatives share a product
            total = args[0] if args else self._holding(op == "and")
            for arg in args[1:]:
                total = self._step(op, total, arg)
            return total
        if op == "row":
            return self._row(args)
        if op == "power":
            return self._power(args[0], node.data)
        if op == "entry":
            return args[0][node.data - 1]
        if op == "if":
            return self._step(op, args[0], self._step("pair", *args[1:]))
        if op == "pi":
            return self._step("mul", self._step("atan", self._register(1)), self._register(4))
        if op == "input":
            raise CannotUnroll(f"there is no value for {node.data}")
        return self._step(op, *args)


class _Bound:
    """A tape with the operations and the constants of one arithmetic. It is called with the values of the inputs."""

    def __init__(self, tape: _Tape, operations: Operations, rational: Callable[[fmpq], Ball]) -> None:
        self._steps, self._outputs, self._operations = tape.steps.items(), tape.outputs, operations
        self._start = tape.start.copy()
        for value, register in tape.numbers.items():
            self._start[register] = rational(fmpq(value))

    def __call__(self, *inputs: Ball) -> tuple[Ball, ...]:
        registers, operations = self._start.copy(), self._operations
        registers[: len(inputs)] = inputs
        for (op, first, second), result in self._steps:
            if second is None:
                registers[result] = operations[op](registers[first])
            else:
                registers[result] = operations[op](registers[first], registers[second])
        return tuple([registers[n] for n in self._outputs])

    def at_each(self, inputs: Sequence[Sequence[Ball]], count: int) -> list[tuple[Ball, ...]]:
        """The outputs at each of so many points, from a column of values for each input.

        Each step is taken for all points at once, so that its loop runs in C.
        """
        if count < _FEWEST_POINTS or not self._outputs:
            return [self(*[column[n] for column in inputs]) for n in range(count)]
        if count * len(self._steps) > _MOST_BALLS:
            half = count // 2
            first_half = self.at_each([column[:half] for column in inputs], half)
            return first_half + self.at_each([column[half:] for column in inputs], count - half)
        columns: list[Any] = [None if value is None else [value] * count for value in self._start]
        columns[: len(inputs)] = inputs
        for (op, first, second), result in self._steps:
            if second is None:
                columns[result] = list(map(self._operations[op], columns[first]))
            else:
                columns[result] = list(map(self._operations[op], columns[first], columns[second]))
        return list(zip(*[columns[n] for n in self._outputs], strict=True))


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
        self._tape = _Tape(outputs, inputs)
        self._bound: dict[tuple[str, int], _Bound] = {}

    def bind(self, arithmetic: Arithmetic, bits: int) -> _Bound:
        """The program as a function of balls, to be called inside `arithmetic.precision(bits)`."""
        key = (arithmetic.name, bits)
        if key not in self._bound:
            with arithmetic.precision(bits):
                self._bound[key] = _Bound(self._tape, _operations(arithmetic), arithmetic.rational)
        return self._bound[key]

    @cached_property
    def exactly(self) -> _Bound:
        """The program as a function of rationals, if it only adds, multiplies and divides. It may divide by zero."""
        return _Bound(self._tape, {**_RING, "inverse": fmpq(1).__truediv__}, fmpq)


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
