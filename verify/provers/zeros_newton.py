"""Newton's method inside a bracket, on the midpoints of balls. It only proposes."""

from collections.abc import Callable

from flint import arb, ctx, fmpq


def dyadic(x: arb) -> fmpq:
    """The midpoint of a ball, as a rational.

    >>> dyadic(arb(0.75))
    3/4
    """
    return x.mid().fmpq()


def _between(lo: arb, hi: arb) -> arb:
    """A point that halves the bracket, or its exponents if the ends are of different sizes."""
    if hi < 4 * lo:
        return ((lo + hi) / 2).mid()
    return ((lo * hi).sqrt() if lo > 0 else hi * hi / (1 + 2 * hi) if hi < 1 else hi.sqrt() / 2).mid()


def root(function: Callable[[arb], tuple[arb, arb]], lo: arb, hi: arb, rising: bool, start: arb | None = None) -> arb:
    """The zero of a function that changes sign once in 0 ≤ lo < x < hi, as nearly as the precision can tell.

    The function returns its value and its derivative.

    >>> print(root(lambda x: (x * x - 2, 2 * x), arb(0), arb(9), rising=True).str(10, radius=False))
    1.414213562
    """
    x = start.mid() if start is not None and lo < start.mid() <= hi else _between(lo, hi)
    before = last = hi - lo
    for _ in range(2 * ctx.prec):
        value, slope = function(x)
        if not (value > 0 or value < 0):
            break
        lo, hi = (lo, x) if (value > 0) == rising else (x, hi)
        step = value.mid() / slope.mid()
        proposal = (x - step).mid()
        if proposal == x:
            break
        if not (lo < proposal < hi and 3 * abs(step) < before):
            proposal = _between(lo, hi)
            if not lo < proposal < hi:
                break
        before, last, x = last, abs(proposal - x), proposal
    return x
