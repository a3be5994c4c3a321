"""Search for a certificate of all zeros of F. verify.phases.checker.zeros states the rules."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from flint import arb, ctx, fmpq

from verify import limits
from verify.errors import Rejected, Undecided
from verify.numeric import exact, notation
from verify.numeric.arithmetic import ARB, precisions
from verify.numeric.exact import Exact
from verify.phases.checker.exact_model import ExactModel
from verify.phases.checker.zeros import Bracket, most_points
from verify.phases.checker.zeros_equation import NO_FIELD, Equation, RationalEquation
from verify.phases.search.zeros_cells import MARGIN, CellSearch, clear_sign
from verify.phases.search.zeros_newton import magnitude

_FEW_CUTS = 100  # more are a sign of a multiple zero, so exact arithmetic is tried before going on
_SLACK = arb(0.25)
_Result = TypeVar("_Result")


def bits_for(digits: int) -> int:
    """The relative accuracy, in bits, that makes an enclosure tight to so many digits.

    >>> bits_for(30)
    112
    """
    return (digits + 3) * 10 // 3 + 2


def working_digits(digits: int, input_length: int = 0) -> Iterator[int]:
    """The digits to work with in turn, when so many are wanted of a result that may cancel.

    >>> list(working_digits(30))
    [40, 70, 190, 670]
    """
    spare = 10
    while spare < min(1_000 + 16 * input_length, 2 * limits.MAX_DIGITS):
        yield digits + spare
        spare *= 4


def span(model: ExactModel, beta: Exact, field: Exact) -> tuple[arb, arb]:
    """An interval that holds every zero of a soft model with room to spare, since m is a mean of β (h_i − h_{i+1})."""
    with ARB.precision(64):
        scale, centre = (model.d - 1) * exact.enclose(beta), exact.enclose(field)
        least, most = map(exact.enclose, model.drops)
        return (centre + scale * least - _SLACK).lower(), (centre + scale * most + _SLACK).upper()


def input_length(model: ExactModel, beta: Exact, field: Exact) -> int:
    """The length of the longest number given. The longer it is, the nearer it may be to a special value."""
    return max(model.input_length, len(notation.text(beta)), len(notation.text(field)))


def search(
    model: ExactModel,
    beta: Exact,
    field: Exact,
    digits: int,
    accept: Callable[[Equation, RationalEquation | None, list[fmpq], list[Bracket]], _Result],
) -> _Result:
    """Propose cuts, and brackets tight to so many digits, at ever more bits until `accept` does not raise Rejected.

    >>> from verify.phases.checker.zeros import check_cells
    >>> ising = ExactModel(3, (fmpq(0), fmpq(1), fmpq(0)))
    >>> [zero.t for zero in search(ising, exact.log(4), fmpq(1, 100), 1, check_cells)]
    [-1.8..., -0.05..., 1.9...]
    """
    k, accuracy, ends = model.k, bits_for(digits), span(model, beta, field)
    size = max(0, magnitude(max(-ends[0], ends[1])))
    first = -(-(accuracy + 2 * MARGIN + (model.d * k).bit_length() + size // 8 * 8) // 64) * 64
    rational, reason = None, "the numbers are too large"
    for bits in precisions(first):
        is_last = bits > first and bits > 2 * first + 2048 + 16 * input_length(model, beta, field)
        for _ in range(2 if bits == first else 1):  # the first failure brings in exact arithmetic, if it applies
            is_first_try = bits == first and rational is None
            budget = min(most_points(k, bits), _FEW_CUTS) if is_first_try else most_points(k, bits)
            with ARB.precision(bits):
                try:
                    equation = Equation(model, exact.enclose(beta), bits, field=field)
                    is_zero = rational is not None and not equation.is_odd and rational.vanishes_at_origin
                    cells = CellSearch(equation, accuracy, ends, rational, may_be_zero=is_zero or is_last)
                    if cells.run(budget):
                        needed = rational if cells.order > 1 or cells.multiple or is_zero else None
                        return accept(equation, needed, sorted(cells.cuts), sorted(cells.brackets))
                    reason = "the zeros of F could not be separated within the budget of work"
                    if not is_first_try:
                        raise Undecided(reason)
                except Rejected as error:
                    reason = str(error)
            try:
                rational = rational or RationalEquation(model, beta, field)
            except Rejected:
                break
        if is_last:
            break
    raise Undecided(f"{reason} at any precision tried; F may have a multiple zero at irrational weights")


def _certificate(
    equation: Equation, rational: RationalEquation | None, cuts: list[fmpq], brackets: list[Bracket]
) -> dict[str, Any]:
    """A proposal as JSON, if its signs are clear enough for either arithmetic."""
    is_simple = equation.d * equation.k > 4 and not (rational and rational.order_at_origin > 1)
    for end in [fmpq(0), *cuts] if is_simple else cuts:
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
    return search(ExactModel(d, h), beta, NO_FIELD, digits, _certificate)
