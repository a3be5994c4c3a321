"""Circuits: terms with no binders or definitions, and with their numbers folded. They are cheap to build and to run.

A circuit has the value of its term wherever that term is defined. Searches and samples use circuits, and no
theorem rests on them. In a formula, negations are moved into the comparisons, which are >, >=, == and !=.
"""

import math
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from operator import attrgetter
from typing import Any, TypeAlias
from weakref import WeakValueDictionary

from flint import fmpq

from verify.kernel.terms import ONE, Term, as_term, make
from verify.language.functions import elementary_values, looked_up
from verify.language.ordering import stable_key

SIGNS = {">": (1,), ">=": (0, 1), "==": (0,), "!=": (-1, 1)}
"""For each comparison, the signs of its first argument less its second at which it holds."""

_HIGHEST_SHARED_POWER = 1_000  # exp(n·x) is a power of exp(x) up to this n, so that the terms of a sum share it
_MOST_FOLDED_BITS = 1 << 16
_SHORT_ROW = 6  # a longer row of elementary symmetric polynomials has too many monomials to write out
_RATIONAL = {"input", "add", "mul", "power", "inverse", *SIGNS}
_NO_INPUTS = frozenset[Term]()
_AT_ZERO = {"exp": 1, "cos": 1, "sin": 0, "atan": 0}
_existing: "WeakValueDictionary[tuple[Any, ...], Gate]" = WeakValueDictionary()


class Gate:
    """The operation `op` on `args`. `data` is an exponent, the degree of an "entry" in a "row" of elementary symmetric
    polynomials, or the term that an "input" or a "root" stands for. A root lies between its two arguments.
    """

    def __init__(self, op: str, args: tuple["Circuit", ...], data: Any) -> None:
        self.op, self.args, self.data = op, args, data
        inputs, has_branches = frozenset([data]) if op == "input" else _NO_INPUTS, op in ("if", "floor")
        keys: list[object] = [zlib.crc32(op.encode()), stable_key(data) if type(data) is Term else data or 0]
        for arg in args:
            if isinstance(arg, Gate):
                keys.append(arg.key)
                has_branches |= arg.has_branches
                if not arg.inputs <= inputs:
                    inputs = arg.inputs if inputs <= arg.inputs else inputs | arg.inputs
            else:
                keys.append(arg)
        self.inputs: frozenset[Term] = inputs
        self.has_branches: bool = has_branches
        self.key: int = hash(tuple(keys))
        """The same in every process."""

    @cached_property
    def height_growth(self) -> float:
        """About how many times longer than its inputs a fraction's value can be. It is infinite for all else."""
        if self.op not in _RATIONAL:
            return math.inf
        total = sum([arg.height_growth if isinstance(arg, Gate) else 1 for arg in self.args])
        return total * self.data if self.op == "power" else total or 1


Number: TypeAlias = int | fmpq  # a whole number is an int, which is much quicker to hash
Circuit: TypeAlias = Gate | int | fmpq
_by_key = attrgetter("key")


def _plain(value: fmpq) -> int | tuple[int, int]:
    """An fmpq is slow to hash, and cannot be hashed at all while Python exits."""
    return int(value.p) if value.q == 1 else (int(value.p), int(value.q))


def gate(op: str, args: tuple[Circuit, ...] = (), data: Any = None) -> Gate:
    """The one gate of this form."""
    form = op, data, tuple([_plain(arg) if type(arg) is fmpq else arg for arg in args])
    found = _existing.get(form)
    if found is None:
        found = _existing[form] = Gate(op, args, data)
    return found


TRUE, FALSE = gate("and"), gate("or")


def number(value: Number) -> Number:
    return int(value.p) if not isinstance(value, int) and value.q == 1 else value


def sign_of(value: Number) -> int:
    return (value > 0) - (value < 0)


def add(*parts: Circuit) -> Circuit:
    constant: Number = 0
    gates = []
    for part in parts:
        if isinstance(part, Gate):
            gates.append(part)
        else:
            constant += part
    if not gates:
        return number(constant)
    gates.sort(key=_by_key)
    if constant:
        return gate("add", (number(constant), *gates))
    return gate("add", tuple(gates)) if len(gates) > 1 else gates[0]


def mul(*parts: Circuit) -> Circuit:
    """The product. Its numerical coefficient, unless that is 1, is its first argument."""
    constant: Number = 1
    gates: list[Any] = []
    for part in parts:
        if not isinstance(part, Gate):
            constant *= part
        elif part.op == "mul" and not isinstance(part.args[0], Gate):
            constant *= part.args[0]
            gates += part.args[1:]
        else:
            gates.append(part)
    if not gates or not constant:
        return number(constant)
    for root in gates:
        if root.op == "sqrt" and gates.count(root) > 1:
            gates.remove(root)
            gates.remove(root)
            return mul(constant, root.args[0], *gates)
    gates.sort(key=_by_key)
    if constant != 1:
        return gate("mul", (number(constant), *gates))
    return gate("mul", tuple(gates)) if len(gates) > 1 else gates[0]


def inverse(x: Circuit) -> Circuit:
    return gate("inverse", (x,)) if isinstance(x, Gate) or not x else number(1 / fmpq(x))


def power(base: Circuit, exponent: int) -> Circuit:
    if exponent < 0:
        return power(inverse(base), -exponent)
    if exponent < 2:
        return base if exponent else 1
    if isinstance(base, Gate) and base.op == "sqrt" and not exponent % 2:
        return power(base.args[0], exponent // 2)
    if not isinstance(base, Gate) and (fmpq(base).height_bits() - 1) * exponent <= _MOST_FOLDED_BITS:
        return base**exponent
    return gate("power", (base,), exponent)


def exp(x: Circuit) -> Circuit:
    if not isinstance(x, Gate):
        return gate("exp", (x,)) if x else 1
    if x.op == "log":
        return x.args[0]
    if x.op == "add":
        return mul(*map(exp, x.args))
    if x.op == "mul" and not isinstance(x.args[0], Gate):
        multiple, denominator = int(x.args[0].numerator), x.args[0].denominator
        if multiple != 1 and abs(multiple) <= _HIGHEST_SHARED_POWER:
            return power(exp(mul(fmpq(1, denominator), *x.args[1:])), multiple)
    return gate("exp", (x,))


def _function(op: str, x: Circuit) -> Circuit:
    if isinstance(x, Gate):
        return x.args[0] if op == "log" and x.op == "exp" else gate(op, (x,))
    value = fmpq(x)
    if op == "floor":
        return int(value.floor())
    if op == "sqrt" and value >= 0 and value.p.is_square() and value.q.is_square():
        return number(fmpq(value.p.isqrt(), value.q.isqrt()))
    if op == "log" and value == 1:
        return 0
    return _AT_ZERO[op] if op in _AT_ZERO and not value else gate(op, (x,))


def compare(op: str, first: Circuit, second: Circuit) -> Gate:
    if first is second or (not isinstance(first, Gate) and not isinstance(second, Gate)):
        sign = 0 if first is second else sign_of(first - second)  # type: ignore[operator]
        return TRUE if sign in SIGNS[op] else FALSE
    return gate(op, (first, second))


def connect(op: str, parts: Iterable[Circuit]) -> Gate:
    """The conjunction or the disjunction, as `op` says. Parts after one that decides it are not asked for."""
    decisive = FALSE if op == "and" else TRUE
    kept: dict[Any, None] = {}
    for part in parts:
        if part is decisive:
            return decisive
        kept |= dict.fromkeys(parts_of(op, part))
    return next(iter(kept)) if len(kept) == 1 else gate(op, tuple(kept))


def parts_of(op: str, formula: Any) -> tuple[Gate, ...]:
    """The formula as the parts of an "and" or an "or"."""
    return formula.args if formula.op == op else (formula,)


def negation(formula: Gate) -> Gate:
    if formula.op in SIGNS:
        return gate({">": ">=", ">=": ">", "==": "!=", "!=": "=="}[formula.op], formula.args[::-1])
    return connect("or" if formula.op == "and" else "and", map(negation, parts_of(formula.op, formula)))


def gap(comparison: Gate) -> Circuit:
    """What the comparison compares with 0."""
    return add(comparison.args[0], mul(-1, comparison.args[1]))


def elementary(degree: int, values: Sequence[Circuit]) -> Circuit:
    """The elementary symmetric polynomial of this degree."""
    if not 0 < degree <= len(values):
        return int(degree == 0)
    if degree == len(values):
        return mul(*values)
    if all(value is values[0] for value in values):
        return mul(math.comb(len(values), degree), power(values[0], degree))
    return gate("entry", (gate("row", tuple(values)),), degree)


def build(op: str, args: Sequence[Any], data: Any = None) -> Circuit:
    """The operation on these arguments, folded if they are numbers."""
    if op == "mul":
        return mul(*args)
    if op == "add":
        return add(*args)
    if op == "exp":
        return exp(args[0])
    if op == "power":
        return power(args[0], data)
    if op == "inverse":
        return inverse(args[0])
    if op in ("log", "sqrt", "sin", "cos", "atan", "floor"):
        return _function(op, args[0])
    if op in SIGNS:
        return compare(op, *args)
    if op in ("and", "or"):
        return connect(op, args)
    if op == "if" and args[0] in (TRUE, FALSE):
        return args[1 if args[0] is TRUE else 2]
    return elementary(data, args[0].args) if op == "entry" else gate(op, tuple(args), data)


def rebuilt(circuit: Circuit, visit: Callable[[Gate], Circuit | None]) -> Circuit:
    """The circuit with what `visit` gives for its outermost gates."""
    return _rebuilt(circuit, visit, {})


def _rebuilt(node: Circuit, visit: Callable[[Gate], Circuit | None], done: dict[Gate, Circuit]) -> Circuit:
    if not isinstance(node, Gate):
        return node
    if node not in done:
        new = visit(node)
        if new is None:
            new = build(node.op, [_rebuilt(arg, visit, done) for arg in node.args], node.data)
        done[node] = new
    return done[node]


def substituted(circuit: Circuit, values: Mapping[Term, Circuit]) -> Circuit:
    """The circuit with these values for some inputs."""

    def visit(node: Gate) -> Circuit | None:
        if values.keys().isdisjoint(node.inputs):
            return node
        return values[node.data] if node.op == "input" else None

    return rebuilt(circuit, visit)


def gates_of(circuits: Iterable[Circuit], leaves: Iterable[Gate] = ()) -> list[Gate]:
    """Every gate but the leaves and what lies only under them, each after its arguments."""
    seen = dict.fromkeys(leaves)
    count = len(seen)
    _collect(circuits, seen)
    return list(seen)[count:]


def _collect(nodes: Iterable[Circuit], seen: dict[Gate, None]) -> None:
    for node in nodes:
        if isinstance(node, Gate) and node not in seen:
            _collect(node.args, seen)
            seen[node] = None


def term_of(circuit: Circuit) -> Term:
    """A term with the circuit's value."""
    terms: dict[Gate, Any] = {}

    def known(node: Circuit) -> Any:
        return terms[node] if isinstance(node, Gate) else as_term(node)

    for node in gates_of([circuit]):
        args = [known(arg) for arg in node.args]
        if node.op in ("input", "root"):
            terms[node] = node.data
        elif node.op == "row":
            terms[node] = args
        elif node.op == "entry":
            terms[node] = _elementary_term(node.data, args[0])
        elif node.op == "!=":
            terms[node] = make("not", make("==", *args))
        else:
            terms[node] = Term(node.op, tuple(args), node.data)
    return known(circuit)


def _elementary_term(degree: int, values: Sequence[Term]) -> Term:
    if len(values) <= _SHORT_ROW:
        return elementary_values(values, ONE)[degree]
    return make("elementary", degree, len(values), make("function", looked_up(Term("bound", (), 0), values, 1)))
