"""Run terms and formulas in any arithmetic. No rational becomes a float, and equal subterms are computed once."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property, partial
from typing import Any

from flint import fmpq

from verify.kernel.terms import Term
from verify.language.functions import elementary_values
from verify.numeric.arithmetic import Arithmetic, Ball
from verify.numeric.circuits import SIGNS, Circuit, Gate, Number, gate, gates_of
from verify.numeric.unrolling import CannotUnroll, Unroller

Run = Callable[..., tuple[Ball, ...]]

_LONGEST_LINE = 100  # operands; Python's compiler recurses on a longer chain
_NAMES = {">": "above", ">=": "at_least", "==": "equal", "!=": "unequal", "and": "both", "or": "either", "if": "choose"}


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
    operations: dict[str, Callable[..., Any]] = {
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
    return {_NAMES.get(op, op): operation for op, operation in operations.items()}


class _Source:
    """Straight-line Python for some circuits. It holds only names that this class makes up."""

    def __init__(self, outputs: Sequence[Circuit], inputs: Sequence[Term]) -> None:
        leaves = [gate("input", (), term) for term in inputs]
        self._names = {leaf: f"x{n}" for n, leaf in enumerate(leaves)}
        self._lines: dict[str, str] = {}
        self.numbers: dict[Number, str] = {}
        for node in gates_of(outputs, leaves):
            self._names[node] = self._translated(node)
        arguments = ", ".join(f"x{n}" for n in range(len(inputs)))
        body = "".join([f"    {name} = {code}\n" for code, name in self._lines.items()])
        results = "".join([f"{self._name(output)}, " for output in outputs])
        self.text = f"def run({arguments}):\n{body}    return ({results})"

    def _name(self, node: Circuit) -> str:
        return self._names[node] if isinstance(node, Gate) else self.numbers.setdefault(node, f"c{len(self.numbers)}")

    def _line(self, code: str) -> str:
        return self._lines.setdefault(code, f"v{len(self._lines)}")

    def _power(self, base: str, exponent: int) -> str:
        """By multiplying. Arb's own power is nan around 0, and a float's raises on overflow."""
        if exponent == 1:
            return base
        half = self._power(base, exponent // 2)
        square = self._line(f"{half} * {half}")
        return self._line(f"{square} * {base}") if exponent % 2 else square

    def _translated(self, node: Gate) -> str:
        names = [self._name(arg) for arg in node.args]
        if node.op in ("add", "mul"):
            operator = " + " if node.op == "add" else " * "
            while len(names) > 1:
                names = [self._line(operator.join(names[:_LONGEST_LINE])), *names[_LONGEST_LINE:]]
            return names[0]
        if node.op == "power":
            return self._power(names[0], node.data)
        if node.op == "entry":
            return f"{names[0]}[{node.data}]"
        if node.op == "input":
            raise CannotUnroll(f"there is no value for {node.data}")
        return self._line(f"{_NAMES.get(node.op, node.op)}({', '.join(names)})")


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
        source = _Source(outputs, inputs)
        self._numbers = {name: fmpq(value) for value, name in source.numbers.items()}
        self._code = compile(source.text, "<formula>", "exec")
        self._bound: dict[tuple[str, int], Run] = {}

    def bind(self, arithmetic: Arithmetic, bits: int) -> Run:
        """The program as a function of balls, to be called inside `arithmetic.precision(bits)`."""
        key = (arithmetic.name, bits)
        if key not in self._bound:
            with arithmetic.precision(bits):
                numbers = {name: arithmetic.rational(value) for name, value in self._numbers.items()}
            self._bound[key] = self._run(_operations(arithmetic) | numbers)
        return self._bound[key]

    @cached_property
    def exactly(self) -> Run:
        """The program as a function of rationals, if it only adds, multiplies and divides. It may divide by zero."""
        return self._run({"inverse": lambda x: 1 / x, **self._numbers})

    def _run(self, scope: dict[str, Any]) -> Run:
        exec(self._code, scope)
        return scope.pop("run")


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
