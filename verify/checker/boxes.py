"""Branch and bound: cut a box into smaller ones, on each of which ball arithmetic settles a relation.

A certificate lists the boxes depth first, lower half first. An entry is the number of the variable in which the
box is halved, or null for a box that is settled as it stands.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import sympy
from flint import fmpq

from verify import limits
from verify.checker.statements import Relation, symbols_in
from verify.errors import Rejected
from verify.numeric.arithmetic import ARB, Ball
from verify.numeric.programs import Program

Box = tuple[tuple[fmpq, fmpq], ...]


def halved(box: Box, variable: int) -> tuple[Box, Box]:
    """The lower and the upper half, which share a face."""
    low, high = box[variable]
    middle, before, after = (low + high) / 2, box[:variable], box[variable + 1 :]
    return (*before, (low, middle), *after), (*before, (middle, high), *after)


class Boxes:
    """Judges a relation on boxes of values of `variables`. Call its methods inside `ARB.precision(bits)`."""

    def __init__(self, goal: Relation, hypotheses: Iterable[Relation], variables: Sequence[sympy.Symbol], bits: int):
        self.goal, self.variables, self.bits = goal, variables, bits
        self.real = [n for n, x in enumerate(variables) if not x.is_integer]
        self._sides = self._compiled(goal.ordered)  # both, so that a cancelled pole is noticed
        relevant = (r for r in hypotheses if set(symbols_in(*r.sides)) <= set(variables))
        self._hypotheses = [(self._compiled([r.gap]), r.signs) for r in relevant]

    def _compiled(self, outputs: Sequence[sympy.Expr]) -> Any:
        return Program(outputs, self.variables).bind(ARB, self.bits)

    @cached_property
    def gradient(self) -> Any:
        """The gap's derivatives by the real variables, as a function of balls."""
        return self._compiled([self.goal.gap.diff(self.variables[n]) for n in self.real])

    def gap(self, balls: Sequence[Ball]) -> Ball:
        larger, smaller = self._sides(*balls)
        return larger - smaller

    def is_outside(self, balls: Sequence[Ball]) -> bool:
        """Whether some hypothesis fails on the whole box."""
        return any(ARB.sign(gap(*balls)[0]) not in (None, *signs) for gap, signs in self._hypotheses)

    def settles(self, box: Box) -> bool:
        """Whether the goal holds on the box: by one evaluation, or by the mean value theorem about its centre.

        A finite ball shows that every operation is defined on the box, and each is then smooth there.
        """
        balls = [ARB.hull(ARB.rational(low), ARB.rational(high)) for low, high in box]
        whole, signs = self.gap(balls), self.goal.signs
        if ARB.sign(whole) in signs or self.is_outside(balls):
            return True
        if not whole.is_finite():
            return False
        centre = [ARB.rational(sum(box[n]) / 2) if n in self.real else ball for n, ball in enumerate(balls)]
        changes = (rate * (balls[n] - centre[n]) for n, rate in zip(self.real, self.gradient(*balls), strict=True))
        return ARB.sign(sum(changes, self.gap(centre))) in signs

    def check(self, box: Box, cuts: Sequence[int | None]) -> None:
        """Return if the cuts show the goal at every point of the box that satisfies the hypotheses."""
        if len(cuts) > limits.MAX_BOXES:
            raise Rejected("there are too many boxes")
        waiting = [(box, 0)]
        for cut in cuts:
            box, depth = waiting.pop()
            if cut is None:
                if not self.settles(box):
                    raise Rejected("ball arithmetic does not settle a box")
            elif cut not in range(len(box)) or depth > self.bits * len(box):
                raise Rejected("a box is cut in no variable, or finer than the precision")
            else:
                waiting += [(half, depth + 1) for half in reversed(halved(box, cut))]
        if waiting:
            raise Rejected("a box is left over")
