"""Check a list of all zeros of F, at one β and field.

A certificate cuts the line into cells, and lists brackets that hold zeros. F changes sign across a bracket of
multiplicity 1; across any other, so does the factor of G of that multiplicity. So a cell has at least the zeros
listed. It has no others by one of two rules.

- *Step.* If ∂F/∂t ≥ −L, then (a, b) has no zero if F(a) > L (b − a), or if F(b) < L (a − b). For a concave h, L = 1,
  because P₁/P₀ is a mean of the increasing ratios w_{i+1}/w_i, with weights that move to the right as t grows. For any
  h, L = 1 + (d − 1)(k − 1), because ∂m/∂t is a difference of two means of numbers from 0 to k − 1.
- *Rolle.* N zeros, with multiplicity, need N − 1 zeros of ∂F/∂t between them, and one more at each end of the cell
  from which |F| grows inward. Descartes' rule bounds those. The signs at the ends give the parity of N.

If h is symmetric and there is no field, F is odd, and only t > 0 is cut. Just right of 0, F has the sign of ∂F/∂t.
"""

import re
from collections import deque
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from flint import fmpq, fmpz

from verify import limits
from verify.errors import InputError, Rejected, Undecided
from verify.factor_model import sequences
from verify.numeric import exact
from verify.numeric.arithmetic import ARB, Arithmetic, Ball
from verify.numeric.enclosure import Enclosure
from verify.numeric.exact import Exact
from verify.phases.checker.exact_model import ExactModel
from verify.phases.checker.zeros_equation import Equation, RationalEquation

_POINT = re.compile(r"([0-9]+)(?:/([1-9][0-9]*))?")
_ORIGIN = fmpq(0)
_AT_ORIGIN = Enclosure(_ORIGIN, _ORIGIN)
Bracket = tuple[fmpq, fmpq, int]


@dataclass(frozen=True)
class Zero:
    """A zero of F(β, ·): where it is, the signs of F just left and right of it, and its multiplicity."""

    t: Enclosure
    left: int
    right: int
    multiplicity: int


def most_points(k: int, bits: int) -> int:
    """How many cuts and brackets a certificate may have, so that checking it takes bounded time."""
    return min(2_000, int(2**31 / (k**1.5 * bits)))


def step_rule_applies(equation: Equation, a: fmpq, at_a: Ball, b: fmpq, at_b: Ball) -> bool:
    """Whether the step rule leaves no zero between a and b, given F there."""
    fall, sign = equation.arithmetic.rational((b - a) * equation.steepest_fall), equation.arithmetic.sign
    return sign(at_a - fall) == 1 or sign(at_b + fall) == -1


def most_zeros(critical: tuple[int, int, int], sign_a: int, sign_b: int) -> int:
    """Rolle's bound on a cell's zeros, from its `critical_points` and the signs of F just inside its ends."""
    bound, slope_a, slope_b = critical
    return max(0, bound + 1 - (sign_a == slope_a) - (sign_b != slope_b))


def _require(condition: object, complaint: str) -> None:
    if not condition:
        raise Rejected(complaint)


def _point(text: object) -> fmpq:
    match = _POINT.fullmatch(text) if isinstance(text, str) and len(text) <= limits.MAX_PRECISION else None
    if match is None:
        raise Rejected("a point must be a fraction such as '3/4'")
    return fmpq(fmpz(match[1]), fmpz(match[2] or 1))


def _read(certificate: Any, k: int) -> tuple[int, bool, list[fmpq], list[Bracket]]:
    shape = {"bits": int, "exact": bool, "cuts": list, "zeros": list}
    _require(
        isinstance(certificate, dict) and {key: type(value) for key, value in certificate.items()} == shape,
        "a certificate of zeros has exactly the fields bits, exact, cuts and zeros",
    )
    bits, is_exact, cuts, zeros = (certificate[key] for key in shape)
    _require(2 <= bits <= limits.MAX_PRECISION, "the precision is out of range")
    _require(len(cuts) + len(zeros) < most_points(k, bits), "the certificate is too large")
    for zero in zeros:
        _require(type(zero) is list and len(zero) == 3 and type(zero[2]) is int, "a zero is [lo, hi, multiplicity]")
    return bits, is_exact, [*map(_point, cuts)], [(_point(lo), _point(hi), m) for lo, hi, m in zeros]


def _check_bracket(
    equation: Equation, rational: RationalEquation | None, lo: fmpq, hi: fmpq, multiplicity: int
) -> None:
    arithmetic = equation.arithmetic
    if multiplicity == 1:
        values = [equation.at(lo), equation.at(hi)]
    elif rational and multiplicity in rational.factors:
        factor, scale = equation.enclosed(rational.factors[multiplicity]), arithmetic.rational(fmpq(1, equation.d - 1))
        values = [factor(arithmetic.exp((arithmetic.rational(end) - equation.field) * scale)) for end in (lo, hi)]
    else:
        raise Rejected("F has no zero of the multiplicity claimed")
    _require(arithmetic.sign(values[0] * values[1]) == -1, "a bracket shows no change of sign")


def check_cells(
    equation: Equation, rational: RationalEquation | None, cuts: list[fmpq], brackets: list[Bracket]
) -> tuple[Zero, ...]:
    """Every zero of F, or if F is odd every zero t ≥ 0. Raises Rejected unless the cuts and brackets show them all.

    >>> ising = ExactModel(3, [fmpq(0), fmpq(1), fmpq(0)])
    >>> check_cells(Equation(ising, ARB.rational(fmpq(1)), 53), None, [], [])
    (Zero(t=0, left=1, right=-1, multiplicity=1),)
    """
    start, (sign, last_sign) = _ORIGIN if equation.is_odd else None, equation.end_signs
    zeros: list[Zero] = []
    waiting = deque(brackets)
    for (a, at_a), (b, at_b) in pairwise([(start, None), *((cut, equation.at(cut)) for cut in cuts), (None, None)]):
        sign_b = last_sign if b is None else equation.arithmetic.sign(at_b)
        _require(sign_b, "the sign of F at a cut is not certain")
        _require(a is None or b is None or a < b, "cuts must ascend")
        if at_a is not None and at_b is not None and step_rule_applies(equation, a, at_a, b, at_b):
            most = 0
        elif at_a is None and equation.is_odd:
            order = rational.order_at_origin if rational else 1
            critical = equation.critical_points(a, b, order - 1)
            sign = critical[1]
            zeros.append(Zero(_AT_ORIGIN, -sign, sign, order))
            most = most_zeros(critical, sign, sign_b or 0)
        else:
            most = most_zeros(equation.critical_points(a, b), sign, sign_b or 0)
        while waiting and (b is None or waiting[0][1] < b):
            lo, hi, multiplicity = waiting.popleft()
            _require((a is None or a < lo) and lo < hi, "brackets must ascend, each inside a cell")
            _check_bracket(equation, rational, lo, hi, multiplicity)
            is_origin = rational and lo < 0 < hi and rational.vanishes_at_origin
            after = -sign if multiplicity % 2 else sign
            zeros.append(Zero(_AT_ORIGIN if is_origin else Enclosure(lo, hi), sign, after, multiplicity))
            a, most, sign = hi, most - multiplicity, after
        _require(sign == sign_b and most < 2, "a cell may hold more zeros")
    return tuple(zeros)


def check_all_zeros(
    d: int, h: tuple[Exact, ...], beta: Exact, certificate: object, arithmetic: Arithmetic = ARB
) -> tuple[Zero, ...]:
    """As `check_zeros`, with the zero t = 0 in front.

    >>> certificate = {"bits": 64, "exact": True, "cuts": [], "zeros": []}
    >>> check_all_zeros(3, (fmpq(0), fmpq(1), fmpq(0)), exact.log(3), certificate)
    (Zero(t=0, left=1, right=-1, multiplicity=3),)
    """
    try:
        model = ExactModel(limits.within("d", d, 2, limits.MAX_D), sequences.symmetric_concave(h))
        _require(exact.sign(beta) >= 0, "β must not be negative")
        bits, is_exact, cuts, brackets = _read(certificate, model.k)
        rational = RationalEquation(model, beta) if is_exact else None
        with arithmetic.precision(bits):
            equation = Equation(model, exact.enclose(beta, arithmetic), bits, arithmetic)
            return check_cells(equation, rational, cuts, brackets)
    except (InputError, Undecided) as error:
        raise Rejected(str(error)) from None


def check_zeros(
    d: int, h: tuple[Exact, ...], beta: Exact, certificate: object, arithmetic: Arithmetic = ARB
) -> tuple[Zero, ...]:
    """Every positive zero of F(β, ·), ascending. Raises Rejected unless the certificate shows them and no others.

    This is for the paper's models: h is symmetric and concave, and there is no field.

    >>> certificate = {"bits": 64, "exact": False, "cuts": [], "zeros": [["19248/10000", "19249/10000", 1]]}
    >>> check_zeros(3, (fmpq(0), fmpq(1), fmpq(0)), exact.log(4), certificate)
    (Zero(t=1.924…, left=1, right=-1, multiplicity=1),)
    """
    return check_all_zeros(d, h, beta, certificate, arithmetic)[1:]
