"""Find the cuts of a branch and bound, or the place where it fails."""

from flint import fmpq

from verify.checker.boxes import Box, Boxes, halved
from verify.numeric.arithmetic import ARB


class Stuck(Exception):
    """No cuts were found. `centre` is the middle of the smallest box that was not settled."""

    def __init__(self, box: Box) -> None:
        self.centre = [(low + high) / 2 for low, high in box]


def _steepest(judge: Boxes, box: Box, whole: Box) -> int:
    """The variable over which the gap may change most; or the one cut least, where that cannot be told."""
    shares = [float((high - low) / (top - bottom or 1)) for (low, high), (bottom, top) in zip(box, whole, strict=True)]
    widest = shares.index(max(shares))
    rates = judge.gradient(*(ARB.hull(ARB.rational(low), ARB.rational(high)) for low, high in box))
    if len(rates) < len(box) or not all(rate.is_finite() for rate in rates):
        return widest
    changes = [(rate.abs_upper() * (high - low)).mid() for rate, (low, high) in zip(rates, box, strict=True)]
    steepest = changes.index(max(changes))
    return steepest if shares[steepest] > shares[widest] / 4_096 else widest


def find_cuts(judge: Boxes, whole: Box, most: int) -> list[int | None]:
    """At most `most` cuts that the checker accepts. Raise Stuck at a box whose own centre is not settled."""
    cuts: list[int | None] = []
    waiting, smallest = [(whole, 0)], (whole, 0)
    with ARB.precision(judge.bits):
        while waiting:
            box, depth = waiting.pop()
            if judge.settles(box):
                cuts.append(None)
                continue
            smallest = max(smallest, (box, depth), key=lambda pair: pair[1])
            centre = tuple((middle, middle) for middle in (sum(ends, fmpq(0)) / 2 for ends in box))
            if not judge.settles(centre):
                raise Stuck(box)
            if len(cuts) > most or depth >= judge.bits * len(box) // 2:
                raise Stuck(smallest[0])
            cuts.append(variable := _steepest(judge, box, whole) if len(box) > 1 else 0)
            waiting += [(half, depth + 1) for half in reversed(halved(box, variable))]
    return cuts
