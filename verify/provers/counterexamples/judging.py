"""Decide formulas at one exact point: by balls where they have a sign, and by exact algebra at a tie."""

import math
import random
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from enum import Enum
from functools import lru_cache
from typing import Any

from flint import fmpq

from verify import limits
from verify.errors import Undecided
from verify.kernel.terms import Term
from verify.language.ordering import stable_key
from verify.numeric import circuits
from verify.numeric.arithmetic import ARB, Arithmetic, Ball
from verify.numeric.circuits import SIGNS, Circuit, Gate, parts_of
from verify.numeric.exact import Exact
from verify.numeric.programs import CircuitProgram
from verify.provers.counterexamples.instances import Instance
from verify.provers.counterexamples.points import Values, as_exact, ball, midpoint
from verify.provers.counterexamples.ties import cancels, vanishes_by_laws

Pattern = tuple[tuple[Term, Circuit], ...]
"""Coincidences at a point: some unknowns, each with a number or with another unknown that it equals."""

FIRST_BITS = 64
_TIE_BITS = 1_024  # a ball that still holds 0 at this precision is likely to be a tie
_LATER_BITS = (256, _TIE_BITS, limits.MAX_BOX_BITS)
_MOST_RATIONAL_BITS = 1 << 16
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
def compiled(formulas: tuple[Gate, ...]) -> tuple[list[Gate], list[Term], CircuitProgram]:
    """The comparisons in the formulas, their inputs, and the program that computes the gap of each."""
    comparisons = list(dict.fromkeys(part for formula in formulas for part in comparisons_in(formula)))
    inputs = sorted({x for comparison in comparisons for x in comparison.inputs}, key=stable_key)
    gaps = [circuits.gate("sub", part.args) if part.args[1] else part.args[0] for part in comparisons]
    return comparisons, inputs, CircuitProgram(gaps, inputs)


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
    """Formulas of an instance at the values of its unknowns, which make the sides of each of `solved` equal."""

    def __init__(
        self,
        instance: Instance,
        values: Values,
        arithmetic: Arithmetic = ARB,
        solved: Collection[Gate] = (),
        bits: int = FIRST_BITS,
    ) -> None:
        self.instance, self.values, self.arithmetic = instance, values, arithmetic
        self.bits = bits
        """The precision to start at. It rises to the highest that a sign has needed."""
        self.gaps: dict[Gate, Ball] = {comparison: arithmetic.rational(fmpq(0)) for comparison in solved}
        """Each comparison's first side less its second, as first enclosed."""
        self._signs: dict[Gate, int | None] = dict.fromkeys(solved, 0)
        self._implicit: dict[tuple[Term, int], tuple[fmpq, fmpq]] = {}

    def _exact(self, term: Term) -> Exact:
        if type(value := self.values.get(term)) is fmpq:
            return value
        circuit = self.instance.unroll(term)
        is_unknown = isinstance(circuit, Gate) and circuit.op == "input"
        value = as_exact(self.values[circuit.data] if is_unknown else circuits.substituted(circuit, self.values))
        if value is None:
            raise Undecided("the model's parameters are neither rationals nor their logarithms")
        return value

    def input(self, x: Term, bits: int) -> Ball:
        """A ball around an unknown or an implicitly defined term. Call it at that precision."""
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
        comparisons, inputs, program = compiled(formulas)
        values, rational = self.values, self.arithmetic.rational
        balls = [rational(v) if type(v := values.get(x)) is fmpq else self.input(x, bits) for x in inputs]
        return dict(zip(comparisons, program.bind(self.arithmetic, bits)(*balls), strict=True))

    def note(self, gaps: Mapping[Gate, Ball], signs: Mapping[Gate, int | None]) -> None:
        """Take in enclosures of some gaps, with their signs. What is known already stays."""
        self.gaps, self._signs = {**gaps, **self.gaps}, {**signs, **self._signs}

    def _enclose(self, *formulas: Gate) -> None:
        if not all(map(self.gaps.__contains__, compiled(formulas)[0])):
            with self.arithmetic.precision(self.bits):
                gaps = self.gaps_of(formulas, self.bits)
            self.note(gaps, {comparison: self.arithmetic.sign(gap) for comparison, gap in gaps.items()})

    def _decided(self, formula: Gate) -> bool:
        truth = truth_of(formula, self._signs.get)
        return bool(truth_of(formula, self.sign) if truth is None else truth)

    def holds(self, formula: Gate) -> bool:
        """Whether the formula holds. It raises Undecided if neither balls nor algebra can tell."""
        if truth_of(formula, self._signs.get) is None:
            self._enclose(formula)
        return self._decided(formula)

    def judge(self, hypotheses: Gate | None = None) -> Truth:
        """The instance's truth. `hypotheses` are those left to check, if the others are known to hold."""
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
        if (sign := self._rational_sign(comparison)) is not None:
            return sign
        is_defined = self.arithmetic.is_finite(self.gaps[comparison])
        if is_defined and any(map(self._matches, _identities(comparison))):
            return 0
        for bits in _LATER_BITS:
            gap = self._gap(comparison, bits)
            if (sign := self.arithmetic.sign(gap)) is not None:
                self.bits = max(self.bits, bits)
                return sign
            was_defined, is_defined = is_defined, self.arithmetic.is_finite(gap)
            if is_defined and (bits == _LATER_BITS[0] or not was_defined) and self._has_identity(comparison):
                return 0
        value = circuits.substituted(circuits.gap(comparison), self.values)
        if not isinstance(value, Gate):
            return circuits.sign_of(value)
        if is_defined and (cancels(value) or vanishes_by_laws(value)):
            return 0
        raise Undecided(f"no sign at {bits:,} bits: a pole, or an equality that exact algebra does not show")

    def _rational_sign(self, comparison: Gate) -> int | None:
        """By exact arithmetic, if the sides are fractions, the values are short rationals, and no divisor is 0."""
        if comparison.height_growth < _MOST_RATIONAL_BITS:
            _, inputs, program = compiled((comparison,))
            values: list[Any] = [self.values.get(x) for x in inputs]
            heights = [value.height_bits() if type(value) is fmpq else math.inf for value in values]
            if comparison.height_growth * max(heights, default=1) < _MOST_RATIONAL_BITS:
                with suppress(ZeroDivisionError):
                    return circuits.sign_of(*program.exactly(*values))
        return None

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
        """No coincidence; then one variable being 0 or 1; then all unknowns that are whole, equal or opposite."""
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
        yield from ((pair,) for pair in found if pair[0].op != "apply" and not isinstance(pair[1], Gate))
        yield tuple(found)

    def _is_identity(self, comparison: Gate, inputs: list[Term], pattern: Pattern) -> bool:
        """Whether algebra shows the sides equal under the pattern. Each way is tried only if balls give it hope."""
        draw = random.Random(0)
        factors = {x: 1 + fmpq(draw.randrange(1, 1 << 20), 1 << 24) for x in inputs}
        moved = {x: circuits.mul(self.values[x], factors[x]) if self.values[x] else factors[x] - 1 for x in inputs}
        moved |= {x: circuits.substituted(value, moved) for x, value in pattern}
        nearby = Evaluation(self.instance, self.values | moved)
        if ARB.sign(nearby._gap(comparison, _TIE_BITS)):
            return False
        first, second = (circuits.substituted(side, dict(pattern)) for side in comparison.args)
        if first is second or cancels(gap := circuits.add(first, circuits.mul(-1, second))):
            return True
        return not ARB.sign(nearby._gap(comparison, _LATER_BITS[-1])) and vanishes_by_laws(gap)

    def _has_identity(self, comparison: Gate) -> bool:
        """Whether algebra shows the sides equal under a pattern of this point. That serves all points that share it."""
        inputs = compiled((comparison,))[1]
        if inputs and all(x in self.values for x in inputs):
            for pattern in dict.fromkeys(self._patterns(inputs)):
                if self._is_identity(comparison, inputs, pattern):
                    _identities(comparison)[:] = [pattern, *_identities(comparison)[:_PATTERNS_KEPT]]
                    return True
        return False
