"""Search for a certificate of all positive zeros of F(β, ·). verify.phases.checker.zeros states the rules."""

from collections.abc import Callable
from typing import Any, TypeVar

from flint import arb, ctx, fmpq

from verify import limits
from verify.errors import Rejected, Undecided
from verify.numeric import exact, notation
from verify.numeric.arithmetic import ARB, precisions
from verify.numeric.exact import Exact
from verify.phases.checker.zeros import Bracket, most_points
from verify.phases.checker.zeros_equation import Equation, RationalEquation
from verify.phases.search.zeros_cells import MARGIN, Cells, clear_sign
from verify.phases.search.zeros_newton import magnitude

_FEW_CUTS = 100  # more are a sign of a multiple zero, so exact arithmetic is tried before going on
_Result = TypeVar("_Result")


def bits_for(digits: int) -> int:
    """The relative accuracy, in bits, that makes an enclosure tight to so many digits.

    >>> bits_for(30)
    112
    """
    return (digits + 3) * 10 // 3 + 2


def search(
    d: int,
    h: tuple[Exact, ...],
    beta: Exact,
    digits: int,
    accept: Callable[[Equation, RationalEquation | None, list[fmpq], list[Bracket]], _Result],
) -> _Result:
    """Propose cuts, and brackets tight to so many digits, at ever more bits until `accept` does not raise Rejected.

    >>> from verify.phases.checker.zeros import check_cells
    >>> [zero.multiplicity for zero in search(3, (fmpq(0), fmpq(1), fmpq(0)), exact.log(4), 5, check_cells)]
    [1, 1]
    """
    k, accuracy = len(h) - 1, bits_for(digits)
    with ARB.precision(64):  # no zero lies beyond (d − 1) β (h_1 − h_0)
        top = ((d - 1) * abs(exact.enclose(beta) * exact.enclose(h[1] - h[0])) + 0.25).upper()
    first = -(-(accuracy + 2 * MARGIN + (d * k).bit_length() + magnitude(top) // 8 * 8) // 64) * 64
    rational, reason = None, "the numbers are too large"
    for bits in precisions(first):
        for _ in range(2 if bits == first else 1):  # the first failure brings in exact arithmetic, if it applies
            is_hasty = bits == first and rational is None
            budget = min(most_points(k, bits), _FEW_CUTS) if is_hasty else most_points(k, bits)
            with ARB.precision(bits):
                try:
                    cells = Cells(Equation(d, h, exact.enclose(beta), bits), accuracy, top, rational)
                    if (d, k) == (2, 2) or cells.run(budget):
                        needed = rational if cells.order > 1 or cells.multiple else None
                        return accept(cells.equation, needed, sorted(cells.cuts), sorted(cells.brackets))
                    reason = "the zeros of F could not be separated within the budget of work"
                    if not is_hasty:
                        raise Undecided(reason)
                except Rejected as error:
                    reason = str(error)
            try:
                rational = rational or RationalEquation(d, h, beta)
            except Rejected:
                break
        if bits > min(limits.MAX_PRECISION, 2 * first + 2048 + 16 * max(len(notation.text(x)) for x in (beta, *h))):
            break
    raise Undecided(f"{reason} at any precision tried; F may have a multiple zero at irrational weights")


def _certificate(
    equation: Equation, rational: RationalEquation | None, cuts: list[fmpq], brackets: list[Bracket]
) -> dict[str, Any]:
    """A proposal as JSON, if its signs are clear enough for either arithmetic."""
    is_simple = equation.d * equation.k > 4 and not (rational and rational.order_at_origin > 1)
    for end in [fmpq(0)] * is_simple + cuts:
        clear_sign(equation.q(arb(end).exp()))
    for lo, hi, multiplicity in brackets:
        if multiplicity == 1 and clear_sign(equation.at(lo)) == clear_sign(equation.at(hi)):
            raise Rejected("a zero could not be bracketed")
    zeros = [[str(lo), str(hi), multiplicity] for lo, hi, multiplicity in brackets]
    return {"bits": ctx.prec, "exact": bool(rational), "cuts": [*map(str, cuts)], "zeros": zeros}


def isolate(d: int, h: tuple[Exact, ...], beta: Exact, digits: int) -> dict[str, Any]:
    """A certificate for `check_zeros`, with brackets tight to so many digits. Raises Undecided if none is found.

    >>> isolate(3, (fmpq(0), fmpq(1), fmpq(0)), exact.log(4), 1)["zeros"]
    [['252293/131072', '252295/131072', 1]]
    """
    return search(d, h, beta, digits, _certificate)
