"""Check what happens along the stable branches: where two coexist, and where t⁺ jumps.

A stable branch is a part of the curve on which β rises with t; the first also holds t = 0 for β < β_c. Along each,
dΦ/dβ is minus the energy, and the energy falls as t grows (Lemma 20). So a later branch gains on an earlier one, the
dominant branch never moves back, and a chain of exchanges from the first branch to the last is all of them.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from flint import ctx

from verify.checker.curve import Point
from verify.checker.zeros_equation import Equation
from verify.checker.zeros_quantities import Quantities, quantities
from verify.errors import Rejected
from verify.numeric.enclosure import Enclosure
from verify.numeric.exact import Exact


def is_below(a: Enclosure, b: Enclosure) -> bool:
    """Whether a < b. Raises Rejected if they overlap."""
    if a.hi < b.lo or b.hi < a.lo:
        return bool(a.hi < b.lo)
    raise Rejected("two special values of β agree to every digit tried")


@dataclass(frozen=True)
class Coexistence:
    """A β at which the two zeros `t` share the largest Bethe value. The latent heat is the fall in energy."""

    beta: Enclosure
    t: tuple[Enclosure, Enclosure]
    latent_heat: Enclosure


class Branches:
    """The stable branches of a curve, from its checked onset (β_c, 0) and its checked folds in the order of t."""

    def __init__(self, d: int, h: tuple[Exact, ...], onset: Point, folds: Sequence[Point]) -> None:
        self.d, self.h, self.onset, self.folds = d, h, onset, folds
        turns = [onset, *folds] if len(folds) % 2 else folds  # the curve ends rising
        self.starts: list[Point | None] = [None, *turns[1::2]]
        self.ends: list[Point | None] = [*turns[::2], None]

    def alive(self, beta: Enclosure, count: int | None = None) -> list[int]:
        """Which of the first `count` branches exist at β."""
        return [
            n
            for n, (start, end) in enumerate(zip(self.starts[:count], self.ends, strict=False))
            if (start is None or is_below(start.beta, beta)) and (end is None or is_below(beta, end.beta))
        ]

    def jumps(self, beta: Enclosure) -> list[tuple[int, Point]]:
        """The jumps of t⁺ below β: the branch that it leaves, and the fold at which it lands."""
        folds = [(n, start) for n, start in enumerate(self.starts) if start and is_below(start.beta, beta)]
        return [
            (self.alive(fold.beta, n)[-1], fold)
            for n, fold in folds
            if all(is_below(fold.beta, later.beta) for m, later in folds if m > n)
        ]

    def measure(self, branch: int, beta: Enclosure, t: Enclosure) -> Quantities:
        """The quantities on a branch, after checking that t holds its zero for every β in the enclosure."""
        start, end = self.starts[branch] or self.onset, self.ends[branch]
        if t.lo == t.hi == 0:
            found = branch == 0 and is_below(beta, self.onset.beta)
        else:
            equation = Equation(self.d, self.h, beta.ball(), ctx.prec)
            inside = start.t.hi < t.lo < t.hi and (end is None or t.hi < end.t.lo)
            found = inside and equation.at(t.lo) > 0 > equation.at(t.hi)
        if not found:
            raise Rejected("a bracket misses the zero on its branch")
        return quantities(self.d, self.h, beta.ball(), t.ball())

    def check_exchanges(self, claims: Sequence[tuple[Enclosure, list[dict[int, Enclosure]]]]) -> list[Coexistence]:
        """All coexistence points. A claim is a β, with a bracket for each living branch at each of its two ends."""
        points, leader = [], 0
        for beta, brackets in claims:
            ranks = []
            for end, ts in zip((beta.lo, beta.hi), brackets, strict=True):
                bethe = {n: self.measure(n, Enclosure(end, end), ts[n]).bethe for n in self.alive(beta)}
                rank = sorted(bethe, key=lambda n: -bethe[n].mid())
                if not all(bethe[n] > bethe[m] for place, n in enumerate(rank[:2]) for m in rank[place + 1 :]):
                    raise Rejected("the Bethe values of two branches agree to every digit tried")
                ranks.append(rank[:2])
            if len(ranks[0]) < 2 or ranks[0] != ranks[1][::-1] or ranks[0][0] != leader:
                raise Rejected("the two leading branches do not change places")
            old, new = (Enclosure(brackets[0][n].lo, brackets[1][n].hi, beta.digits) for n in ranks[0])
            before, after = (quantities(self.d, self.h, beta.ball(), t.ball()).energy for t in (old, new))
            points.append(Coexistence(beta, (old, new), Enclosure.of(before - after, beta.digits)))
            leader = ranks[1][0]
        if leader != len(self.starts) - 1:
            raise Rejected("the exchanges do not end on the last branch")
        return points
