"""Points, and the exact numbers that they are made of."""

from collections.abc import Mapping
from functools import lru_cache, reduce
from operator import add
from typing import Any

from flint import arb, fmpq

from verify.errors import Undecided
from verify.kernel.terms import Term
from verify.language.propositions import by_name
from verify.numeric import circuits, exact
from verify.numeric.arithmetic import ARB, Arithmetic, Ball
from verify.numeric.circuits import Circuit, Gate
from verify.numeric.exact import Exact, Logs
from verify.numeric.programs import CircuitProgram
from verify.numeric.unrolling import Unroller

Point = dict[Term, Term]
"""A closed term for each unknown: each variable, and each entry of a family, such as h[2]."""
Values = dict[Term, Any]
"""The same as circuits with no inputs, most of which are plain rationals. Searches work on these."""

_LONGEST_EXPONENT = 1 << 16


def family_and_indices(unknown: Term) -> tuple[Term, tuple[int, ...]]:
    """For a[1][2], that is a and (1, 2). A variable has no indices."""
    if unknown.op != "apply":
        return unknown, ()
    family, indices = family_and_indices(unknown.args[0])
    return family, (*indices, int(unknown.args[1].data.p))


@lru_cache(maxsize=4_096)
def in_order(unknown: Term) -> tuple[Any, ...]:
    """The key that sorts variables by name, and the entries of families after them."""
    family, indices = family_and_indices(unknown)
    return bool(indices), by_name(family), indices


def to_point(values: Mapping[Term, Circuit]) -> Point:
    return {x: circuits.term_of(values[x]) for x in sorted(values, key=in_order)}


def to_values(point: Mapping[Term, Term]) -> Values:
    unroll = Unroller()
    return {x: fmpq(found) if type(found := unroll(value)) is int else found for x, value in point.items()}


@lru_cache(maxsize=1_024)
def _ball(value: Gate, arithmetic: Arithmetic, bits: int) -> Ball:
    return CircuitProgram([value], []).bind(arithmetic, bits)()[0]


def ball(value: Circuit, bits: int, arithmetic: Arithmetic = ARB) -> Ball:
    """A ball around a number. Call it at that precision."""
    return _ball(value, arithmetic, bits) if isinstance(value, Gate) else arithmetic.rational(fmpq(value))


def midpoint(value: arb) -> fmpq:
    """The ball's centre. One that is too large to write out raises Undecided, and one that is too small is 0."""
    if not value.is_finite():
        raise Undecided("a number is undefined")
    mantissa, exponent = value.mid().man_exp()
    if exponent > _LONGEST_EXPONENT:
        raise Undecided("a number is too large to write out")
    return mantissa * fmpq(2) ** int(exponent) if exponent > -_LONGEST_EXPONENT else fmpq(0)


def approximation(value: Circuit, bits: int = 256) -> fmpq:
    """The number if it is rational, and otherwise a rational very near it."""
    if not isinstance(value, Gate):
        return fmpq(value)
    with ARB.precision(bits):
        return midpoint(ball(value, bits))


def as_exact(value: Circuit) -> Exact | None:
    """The number as a rational or a sum of logarithms of rationals, if its form shows it to be one."""
    if not isinstance(value, Gate):
        return fmpq(value)
    parts: list[Any] = [as_exact(arg) for arg in value.args]
    if any(part is None for part in parts):
        return None
    if value.op == "log" and type(parts[0]) is fmpq and parts[0] > 0:
        return exact.log(parts[0])
    if value.op == "mul" and len(parts) == 2 and type(parts[0]) is fmpq:
        return parts[1] * parts[0]
    return reduce(add, parts) if value.op == "add" else None


def from_exact(value: Exact) -> Circuit:
    if not isinstance(value, Logs):
        return value
    logarithms = [circuits.mul(c, circuits.build("log", [circuits.number(a)])) for a, c in value.terms]
    return circuits.add(value.constant, *logarithms)
