"""Show a formula on a box by ball arithmetic, after cutting the box up. docs/kernel.md gives the format of the cuts."""

import math
from collections.abc import Mapping, Sequence

from flint import arb, arb_series, ctx, fmpq

from verify import limits
from verify.errors import Imprecise, TooLarge
from verify.kernel.expansion import comparison
from verify.kernel.terms import RELATIONS, Term, require

Box = tuple[tuple[fmpq, fmpq], ...]
HIGHEST_ORDER = 9  # FLINT keeps ten terms of a series
UNKNOWN = arb("nan")


def _ball(value: arb | arb_series) -> arb:
    return value[0] if isinstance(value, arb_series) else value


def _power(base: arb | arb_series, exponent: int) -> arb | arb_series:
    """Arb's own power of a wide ball is too wide, and is nan around 0."""
    if isinstance(base, arb):
        ends = (base.lower(), base.upper()) if exponent % 2 else (base.abs_lower(), base.abs_upper())
        return arb.union(*(end**exponent for end in ends))
    half = _power(base, exponent // 2) if exponent > 1 else 1
    return half * half * (base if exponent % 2 else arb(1))


class Evaluation:
    """Encloses terms, given a ball or a Taylor series for some of their subterms. What is not known is nan.

    A series is finite only if every operation on it is smooth for all values in the balls.
    """

    def __init__(self, values: Mapping[Term, arb | arb_series]) -> None:
        self._values = dict(values)

    def __call__(self, term: Term) -> arb | arb_series:
        if term not in self._values:
            self._values[term] = self._enclosed(term)
        return self._values[term]

    def _enclosed(self, term: Term) -> arb | arb_series:
        op = term.op
        if op in ("number", "pi"):
            return arb.pi() if op == "pi" else arb(term.data)
        if op in ("add", "mul"):
            parts = [self(arg) for arg in term.args]
            return sum(parts, arb(0)) if op == "add" else math.prod(parts, start=arb(1))
        if op == "if":
            if (truth := self.truth(term.args[0])) is not None:
                return self(term.args[1 if truth else 2])
            is_series = any(isinstance(value, arb_series) for value in self._values.values())
            return UNKNOWN if is_series else self(term.args[1]).union(self(term.args[2]))
        if op not in ("power", "inverse", "exp", "log", "sqrt", "sin", "cos", "atan"):
            return UNKNOWN
        value = self(term.args[0])
        ball = _ball(value)
        if not ball.is_finite():
            return UNKNOWN
        if op == "power":
            return _power(value, term.data)
        if op == "inverse":
            return 1 / value if ball > 0 or ball < 0 else UNKNOWN
        if op == "sqrt" and not ball > 0 and value is ball:
            return arb(0).union(ball.abs_upper().sqrt())
        return UNKNOWN if op in ("log", "sqrt") and not ball > 0 else getattr(value, op)()

    def gap(self, relation: Term) -> arb | arb_series:
        larger, smaller, _ = comparison(relation)
        return self(larger) - self(smaller)

    def bound(self, relation: Term) -> arb:
        return _ball(self.gap(relation))

    def truth(self, formula: Term) -> bool | None:
        """Whether the formula holds for all values in the balls, or for none. None means that this is not shown."""
        if formula.op in RELATIONS:
            gap, kind = self.bound(formula), comparison(formula)[2]
            if gap.is_zero():
                return kind != ">"
            if gap > 0 or gap < 0:  # a comparison of balls is true only if it is certain
                return gap > 0 and kind != "=="
            return True if gap >= 0 and kind == ">=" else None
        if formula.op not in ("not", "implies", "and", "or"):
            return None
        parts = [self.truth(arg) for arg in formula.args]
        if formula.op in ("not", "implies") and parts[0] is not None:
            parts[0] = not parts[0]
        decisive = formula.op != "and"
        return decisive if decisive in parts else None if None in parts else not decisive


class TaylorForm(Evaluation):
    """Bounds each relation's gap on a box by its value at the centre, and by how much it changes along each side."""

    def __init__(self, sides: Sequence[Term], box: Box, order: int) -> None:
        self._centre = {x: arb((low + high) / 2) for x, (low, high) in zip(sides, box, strict=True)}
        self._whole = {x: arb(low).union(arb(high)) for x, (low, high) in zip(sides, box, strict=True)}
        self._order = order
        super().__init__(self._whole)

    def bound(self, relation: Term) -> arb:
        plain, order = super().bound(relation), self._order
        if not order or plain > 0 or plain < 0:
            return plain
        total, values = Evaluation(self._centre).bound(relation), dict(self._centre)
        for x, whole in self._whole.items():  # the earlier sides range over the box, and the later stay at its centre
            near = Evaluation(values | {x: arb_series([self._centre[x], 1], prec=order + 1)}).gap(relation)
            far = Evaluation(values | {x: arb_series([whole, 1], prec=order + 1)}).gap(relation)
            near, far = (arb_series([0], prec=order + 1) + series for series in (near, far))
            if not (near[0].is_finite() and far[0].is_finite()) or min(near.prec, far.prec) <= order:
                return plain
            step = whole - self._centre[x]
            total += sum((near[n] * _power(step, n) for n in range(1, order)), far[order] * _power(step, order))
            values[x] = whole
        return total if total.is_finite() else plain


def halved(box: Box, side: int) -> tuple[Box, Box]:
    """The lower and the upper half, which share a face."""
    low, high = box[side]
    middle, before, after = (low + high) / 2, box[:side], box[side + 1 :]
    return (*before, (low, middle), *after), (*before, (middle, high), *after)


def check_box(formula: Term, sides: Sequence[Term], box: Box, bits: int, cuts: Sequence[int]) -> None:
    """Return only if the formula holds wherever each of the terms `sides` lies in its side of the box."""
    require(len(set(sides)) == len(sides), "a term has two sides of a box")
    require(bits >= 2, "the precision is below 2 bits")
    require(len(cuts) <= limits.MAX_BOXES and bits <= limits.MAX_BOX_BITS, "there are too many boxes or bits", TooLarge)
    waiting = [box]
    with ctx.workprec(bits):
        for cut in cuts:
            require(waiting and -1 - HIGHEST_ORDER <= cut < len(box), "a cut is out of range")
            if cut >= 0:
                waiting += reversed(halved(waiting.pop(), cut))
            elif not TaylorForm(sides, waiting.pop(), -1 - cut).truth(formula):
                raise Imprecise("ball arithmetic does not show the formula on a box")
    require(not waiting, "a box is left over")
