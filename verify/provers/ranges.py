"""What linear hypotheses say about one variable: where its range ends."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import sympy
from flint import arb, fmpq
from sympy import Expr

from verify.checker.context import Context
from verify.checker.statements import Relation, subterms, symbols_in
from verify.errors import Rejected
from verify.numeric import exact
from verify.numeric.arithmetic import ARB
from verify.numeric.programs import Program

_BITS = 1_024


def ball_of(number: Expr) -> arb:
    """A narrow ball around a constant expression."""
    with ARB.precision(_BITS):
        return Program([number], []).bind(ARB, _BITS)()[0]


def longest_number(*expressions: Expr) -> int:
    """The bits of the longest numerator or denominator, which hint at how fine or far a failure may be."""
    return max((max(abs(n.p), n.q).bit_length() for n in subterms(*expressions) if n.is_Rational), default=0)


def rational_beyond(number: Expr, upward: bool, bits: int) -> fmpq:
    """The number if it is rational; otherwise a rational just above or below it, which agrees to about `bits` bits."""
    if number.is_Rational:
        return fmpq(number.p, number.q)
    ball = ball_of(number)
    with ARB.precision(bits):
        ends = ARB.bounds(ball * arb(1, 2.0 ** (2 - bits)))
    if ends is None or ends[upward].height_bits() > 20_000:
        raise Rejected("a constant is undefined, or too long to write out")
    return ends[upward]


@dataclass(frozen=True)
class End:
    """The hypothesis that x is above `value` (`lower`) or below it, strictly or not."""

    value: Expr
    lower: bool
    strict: bool

    def relation(self, x: Expr) -> Relation:
        return Relation(x, (">" if self.lower else "<") + "=" * (not self.strict), self.value)


def linear_ends(x: sympy.Symbol, context: Context) -> Iterator[End]:
    """Each hypothesis that is linear in x with a rational slope, solved for x."""
    expand = context.expand
    for hypothesis in context.relations:
        terms = expand(hypothesis.gap)
        moving = [m for m in terms if any(expand.atoms[atom].has(x) for atom, _ in m)]
        if hypothesis.kind != "!=" and moving == list(expand(x)):
            slope = terms[moving[0]]
            value = expand.expression({m: -c / slope for m, c in terms.items() if m != moving[0]})
            for lower in (True, False) if hypothesis.kind == "==" else (slope > 0,):
                yield End(value, lower, hypothesis.kind == ">")


def exponential_bounds(hypotheses: Iterable[Relation]) -> Iterator[Relation]:
    """The bound on x that each hypothesis such as 2·exp(−x) ≤ 3 amounts to."""
    for hypothesis in hypotheses:
        if hypothesis.kind in (">", ">=") and len(hypothesis.gap.args) == 2 == len(symbols_in(hypothesis.gap)) + 1:
            [x] = symbols_in(hypothesis.gap)
            constant, moving = hypothesis.gap.as_independent(x, as_Add=True)
            size, power = moving.as_coeff_Mul()
            if (
                isinstance(power, sympy.exp)
                and (rate := power.args[0] / x).is_Rational
                and ball_of(constant * size) < 0
            ):
                yield End(sympy.log(-constant / size) / rate, bool(size * rate > 0), hypothesis.kind == ">").relation(x)


def constant_ends(x: sympy.Symbol, context: Context) -> tuple[End | None, End | None]:
    """The tightest lower and upper end of x that are numbers. None stands for an infinite one."""
    ends = [end for end in linear_ends(x, context) if end.value.is_number]
    return (
        max((e for e in ends if e.lower), key=lambda e: (ball_of(e.value).mid(), e.strict), default=None),
        min((e for e in ends if not e.lower), key=lambda e: (ball_of(e.value).mid(), not e.strict), default=None),
    )


def is_inside(value: Expr, ends: tuple[End | None, End | None]) -> bool:
    """Whether the number lies strictly between the ends."""
    return all(ball_of(value - e.value if e.lower else e.value - value) > 0 for e in ends if e)


def middle(low: End | None, high: End | None) -> Expr:
    """A short rational well inside a range; a bit further out each time, if the range is unbounded."""
    if low and high:
        a, b = (rational_beyond(end.value, end.lower, 200) for end in (low, high))
        step = fmpq(2) ** ((b - a).p.bit_length() - (b - a).q.bit_length() - 2)
        return exact.to_sympy(((a + b) / 2 / step).floor() * step)
    if (end := low or high) is None:
        return sympy.S.Zero
    sign = 1 if end.lower else -1
    return sign * sympy.Integer(max(int(4 * (sign * rational_beyond(end.value, end.lower, 20)).ceil()), 1))
