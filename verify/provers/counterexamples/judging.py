"""Decide formulas at one exact point: by balls where they have a sign, and by exact algebra at a tie."""

import random
from collections.abc import Callable, Collection, Iterator
from enum import Enum
from functools import lru_cache
from typing import Any

from flint import fmpq

from verify import limits
from verify.errors import Undecided
from verify.kernel.terms import Term
from verify.numeric import circuits
from verify.numeric.arithmetic import ARB, Arithmetic, Ball
from verify.numeric.circuits import SIGNS, Circuit, Gate, parts_of
from verify.numeric.exact import Exact
from verify.numeric.programs import CircuitProgram
from verify.provers.counterexamples.instances import Instance
from verify.provers.counterexamples.points import Values, as_exact, ball, midpoint
from verify.provers.counterexamples.ties import vanishes

Pattern = tuple[tuple[Term, Circuit], ...]
"""Coincidences at a point: some unknowns, each with a number or with another unknown that it equals."""

FIRST_BITS = 64
_TIE_BITS = 1_024  # a ball that still holds 0 at this precision is put to exact algebra, if the point is short
_LATER_BITS = (256, _TIE_BITS, limits.MAX_BOX_BITS)
_PATTERNS_KEPT = 12  # for one comparison


class Truth(Enum):
    HOLDS = "the statement holds at the point"
    FAILS = "the statement fails at the point"
    VACUOUS = "a hypothesis fails at the point"
    UNDEFINED = "the statement is undefined at the point"


def comparisons_in(formula: Gate) -> Iterator[Gate]:
    if formula.op in SIGNS:
        yield formula
    else:
        for part in parts_of(formula.op, formula):
            yield from comparisons_in(part)


@lru_cache(maxsize=2_048)
def _compiled(formulas: tuple[Gate, ...]) -> tuple[list[Gate], list[Term], CircuitProgram]:
    """The comparisons in the formulas, their inputs, and the program that computes the two sides of each."""
    comparisons = list(dict.fromkeys(part for formula in formulas for part in comparisons_in(formula)))
    inputs = sorted({x for comparison in comparisons for x in comparison.inputs}, key=lambda x: x.key)
    return comparisons, inputs, CircuitProgram([side for part in comparisons for side in part.args], inputs)


def truth_of(formula: Gate, sign: Callable[[Gate], int | None]) -> bool | None:
    """The formula's truth from the signs of its comparisons' gaps, where None is unknown."""
    if formula.op in SIGNS:
        found = sign(formula)
        return None if found is None else found in SIGNS[formula.op]
    decisive = formula.op == "or"
    result: bool | None = not decisive
    for part in parts_of(formula.op, formula):
        truth = truth_of(part, sign)
        if truth is decisive:
            return decisive
        if truth is None:
            result = None
    return result


@lru_cache(maxsize=2_048)
def _identities(comparison: Gate) -> list[Pattern]:
    """The patterns under which the comparison's sides were shown to be equal. Callers add to the list."""
    return []


class Evaluation:
    """Formulas of an instance at the values of its unknowns."""

    def __init__(self, instance: Instance, values: Values, arithmetic: Arithmetic = ARB) -> None:
        self.instance, self.values, self.arithmetic = instance, values, arithmetic
        self.gaps: dict[Gate, Ball] = {}
        """Each comparison's first side less its second, at the first precision."""
        self._signs: dict[Gate, int | None] = {}
        self._implicit: dict[tuple[Term, int], tuple[fmpq, fmpq]] = {}

    def _exact(self, term: Term) -> Exact:
        circuit = self.instance.unroll(term)
        is_unknown = isinstance(circuit, Gate) and circuit.op == "input"
        value = as_exact(self.values[circuit.data] if is_unknown else circuits.substituted(circuit, self.values))
        if value is None:
            raise Undecided("the model's parameters are neither rationals nor their logarithms")
        return value

    def _input(self, x: Term, bits: int) -> Ball:
        if x in self.values:
            return ball(self.values[x], bits, self.arithmetic)
        if (x, bits) not in self._implicit:
            self._implicit[x, bits] = self.instance.theory.bounds(x, self._exact, self.arithmetic, bits)
        low, high = self._implicit[x, bits]
        if low == high:
            self.values = self.values | {x: low}
            return self.arithmetic.rational(low)
        return self.arithmetic.hull(self.arithmetic.rational(low), self.arithmetic.rational(high))

    def gaps_of(self, formulas: tuple[Gate, ...], bits: int) -> dict[Gate, Ball]:
        """The gaps of the formulas' comparisons. Call it at that precision."""
        comparisons, inputs, program = _compiled(formulas)
        values, rational = self.values, self.arithmetic.rational
        balls = [rational(v) if type(v := values.get(x)) is fmpq else self._input(x, bits) for x in inputs]
        sides = program.bind(self.arithmetic, bits)(*balls)
        return {comparison: sides[2 * n] - sides[2 * n + 1] for n, comparison in enumerate(comparisons)}

    def _enclose(self, *formulas: Gate) -> None:
        with self.arithmetic.precision(FIRST_BITS):
            for comparison, gap in self.gaps_of(formulas, FIRST_BITS).items():
                if comparison not in self.gaps:
                    self.gaps[comparison], self._signs[comparison] = gap, self.arithmetic.sign(gap)

    def _decided(self, formula: Gate) -> bool:
        truth = truth_of(formula, self._signs.get)
        return bool(truth_of(formula, self.sign) if truth is None else truth)

    def holds(self, formula: Gate) -> bool:
        """Whether the formula holds. It raises Undecided if neither balls nor algebra can tell."""
        if formula.args:
            self._enclose(formula)
        return self._decided(formula)

    def judge(self, known: Collection[Gate] = (), hypotheses: Gate | None = None) -> Truth:
        """The instance's truth. `known` are equations that the values solve; `hypotheses` are those left to check."""
        self._signs |= dict.fromkeys(known, 0)
        self.gaps |= dict.fromkeys(known, self.arithmetic.rational(fmpq(0)))
        if not self.holds(hypotheses or self.instance.hypotheses):
            return Truth.VACUOUS
        self._enclose(self.instance.domain, self.instance.conclusion)
        if not self._decided(self.instance.domain):
            return Truth.UNDEFINED
        return Truth.HOLDS if self._decided(self.instance.conclusion) else Truth.FAILS

    def sign(self, comparison: Gate) -> int:
        """The exact sign of a comparison's gap."""
        if comparison not in self._signs:
            self._enclose(comparison)
        sign = self._signs[comparison]
        if sign is None:
            sign = self._signs[comparison] = self._close_sign(comparison)
        return sign

    def _gap(self, comparison: Gate, bits: int) -> Ball:
        with self.arithmetic.precision(bits):
            return self.gaps_of((comparison,), bits)[comparison]

    def _close_sign(self, comparison: Gate) -> int:
        if comparison.has_branches:
            return self.sign(circuits.gate("==", tuple([circuits.rebuilt(x, self._branch) for x in comparison.args])))
        is_defined = self.arithmetic.is_finite(self.gaps[comparison])
        if is_defined and any(map(self._matches, _identities(comparison))):
            return 0
        is_long = any(type(x) is fmpq and x.height_bits() > FIRST_BITS for x in self.values.values())
        tie_bits = _LATER_BITS[-1] if is_long else _TIE_BITS
        for bits in _LATER_BITS:
            gap = self._gap(comparison, bits)
            if (sign := self.arithmetic.sign(gap)) is not None:
                return sign
            if bits == tie_bits and (sign := self._sign_by_algebra(comparison, gap)) is not None:
                return sign
        raise Undecided(f"no sign at {bits:,} bits: a pole, or an equality that exact algebra does not show")

    def _branch(self, node: Gate) -> Circuit | None:
        """For an `if` or a floor, what it is at this point."""
        if not node.has_branches:
            return node
        if node.op == "if":
            return circuits.rebuilt(node.args[1 if self.holds(node.args[0]) else 2], self._branch)  # type: ignore[arg-type]
        if node.op != "floor":
            return None
        with ARB.precision(_TIE_BITS):
            argument = circuits.gate(">=", (node.args[0], 0))
            near = Evaluation(self.instance, self.values).gaps_of((argument,), _TIE_BITS)[argument]
            if not near.rad() < 0.25:
                raise Undecided("the argument of a floor is too large")
            whole = int((midpoint(near) + fmpq(1, 2)).floor())
        return whole if self.holds(circuits.compare(">=", node.args[0], whole)) else whole - 1

    def _matches(self, pattern: Pattern) -> bool:
        if any(x not in self.values for x, _ in pattern):
            return False
        return all(self.values[x] == circuits.substituted(value, self.values) for x, value in pattern)

    def _patterns(self, inputs: list[Term]) -> Iterator[Pattern]:
        """No coincidence; then one unknown being 0 or 1; then all that are whole, equal or opposite."""
        first: dict[Any, Circuit] = {0: 0, 1: 1}
        found = []
        for x in inputs:
            value = self.values[x]
            if value in first or x.is_integer:
                found.append((x, first.get(value, value) if not x.is_integer else circuits.number(value)))
            else:
                own = circuits.gate("input", (), x)
                first |= {value: own, circuits.mul(-1, value): circuits.mul(-1, own)}
        yield ()
        yield from ((pair,) for pair in found if not isinstance(pair[1], Gate))
        yield tuple(found)

    def _may_vanish(self, comparison: Gate, inputs: list[Term], pattern: Pattern) -> bool:
        """Whether the gap seems to stay 0 when the values move and the pattern stays."""
        draw = random.Random(0)
        moved = {x: circuits.add(self.values[x], fmpq(draw.randrange(1, 1 << 20), 1 << 24)) for x in inputs}
        moved |= {x: circuits.substituted(value, moved) for x, value in pattern}
        nearby = Evaluation(self.instance, self.values | moved)
        return not ARB.sign(nearby._gap(comparison, _TIE_BITS))

    def _sign_by_algebra(self, comparison: Gate, enclosure: Ball) -> int | None:
        """An identity for a pattern serves all points that share it. The point's own numbers are the last resort."""
        gap, inputs = circuits.gap(comparison), _compiled((comparison,))[1]
        if all(x in self.values for x in inputs) and self.arithmetic.is_finite(enclosure):
            for pattern in dict.fromkeys(self._patterns(inputs)) if inputs else ():
                if self._may_vanish(comparison, inputs, pattern) and vanishes(_difference(comparison, dict(pattern))):
                    _identities(comparison)[:] = [pattern, *_identities(comparison)[:_PATTERNS_KEPT]]
                    return 0
        value = circuits.substituted(gap, self.values)
        if not isinstance(value, Gate):
            return circuits.sign_of(value)
        return 0 if self.arithmetic.is_finite(enclosure) and vanishes(value) else None


def _difference(comparison: Gate, values: Values) -> Circuit:
    first, second = (circuits.substituted(side, values) for side in comparison.args)
    return 0 if first is second else circuits.add(first, circuits.mul(-1, second))
