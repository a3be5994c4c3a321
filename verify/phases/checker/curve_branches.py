"""Check what happens along the stable branches: where two coexist, and where t⁺ jumps.

A stable branch is a part of the curve on which β rises with t; the first also holds t = 0 for β < β_c. At a zero of F,
Φ equals Ψ(β, t) = (d/k) log Σ C(k, i) w_i e^{it} − (d − 1) log(1 + e^{dt/(d−1)}), and ∂Ψ/∂t has the sign of F. So the
largest Bethe value is the maximum of Ψ over t ≥ 0. It is taken only where F falls through 0, which is on a stable
branch and not at a fold.

∂Ψ/∂β is minus the energy. That rises with t by Lemma 20, and strictly, as it is analytic and not constant. So a later
branch gains on an earlier one, the maximum never moves back, and a chain of exchanges from the first branch to the last
is all of them. If two branches lead all others at both ends of an interval of β, then one of them leads throughout.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from flint import arb, ctx, fmpq

from verify.errors import Rejected
from verify.numeric.enclosure import Enclosure
from verify.numeric.exact import Exact
from verify.phases.checker.curve import Point, Segment, check_cover, check_fold, check_onset
from verify.phases.checker.curve_arcs import Patch
from verify.phases.checker.exact_model import ExactModel
from verify.phases.checker.zeros_equation import Equation
from verify.phases.checker.zeros_quantities import Quantities, quantities


def is_below(a: Enclosure, b: Enclosure) -> bool:
    """Whether a < b. Raises Rejected if they overlap."""
    if a.hi < b.lo or b.hi < a.lo:
        return bool(a.hi < b.lo)
    raise Rejected("two special values agree to every digit tried")


@dataclass(frozen=True)
class Coexistence:
    """A β at which the two zeros `t` share the largest Bethe value. The latent heat is the fall in energy."""

    beta: Enclosure
    t: tuple[Enclosure, Enclosure]
    latent_heat: Enclosure


class Branches:
    """The stable branches of a curve, from its segments and from narrow patches: at t = 0, and then at each fold."""

    def __init__(
        self, d: int, h: tuple[Exact, ...], segments: Sequence[Segment], patches: Sequence[Patch], digits: int
    ) -> None:
        turning = [segment for segment in check_cover(d, h, segments) if segment.enters != segment.leaves]
        if len(patches) != 1 + len(turning):
            raise Rejected("each fold needs a narrow patch")
        onset = Point(check_onset(d, h, patches[0], digits), Enclosure(fmpq(0), fmpq(0)))
        folds = [check_fold(d, h, *pair, digits) for pair in zip(turning, patches[1:], strict=True)]
        self.model, self.onset, self.folds = ExactModel(d, h), onset, folds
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

    def jumps(self, bracket: Callable[[int, arb], Enclosure]) -> Iterator[tuple[Enclosure, arb]]:
        """Each β_j at which t⁺ jumps, with Φ(β_j, t⁺(β_j−)) − Φ(β_j, t⁺(β_j)).

        t⁺ jumps to the start of a branch if no later one has started. `bracket` proposes a branch's zero at a β.
        """
        starts = [(n, fold) for n, fold in enumerate(self.starts) if fold]
        for n, fold in starts:
            if all(is_below(fold.beta, later.beta) for m, later in starts if m > n):
                left, beta = self.alive(fold.beta, n)[-1], fold.beta.ball()
                before = self.measure(left, fold.beta, bracket(left, beta))
                yield fold.beta, before.bethe - quantities(self.model, beta, fold.t.ball()).bethe

    def measure(self, branch: int, beta: Enclosure, t: Enclosure) -> Quantities:
        """The quantities on a branch, after checking that t holds its zero for every β in the enclosure."""
        start, end = self.starts[branch] or self.onset, self.ends[branch]
        if t.lo == t.hi == 0:
            found = branch == 0 and is_below(beta, self.onset.beta)
        else:
            equation = Equation(self.model, beta.ball(), ctx.prec)
            inside = start.t.hi < t.lo < t.hi and (end is None or t.hi < end.t.lo)
            found = inside and equation.at(t.lo) > 0 > equation.at(t.hi)
        if not found:
            raise Rejected("a bracket misses the zero on its branch")
        return quantities(self.model, beta.ball(), t.ball())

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
            if beta.lo >= beta.hi or len(ranks[0]) < 2 or ranks[0] != ranks[1][::-1] or ranks[0][0] != leader:
                raise Rejected("the two leading branches do not change places")
            old, new = (Enclosure(brackets[0][n].lo, brackets[1][n].hi, beta.digits) for n in ranks[0])
            before, after = (quantities(self.model, beta.ball(), t.ball()).energy for t in (old, new))
            points.append(Coexistence(beta, (old, new), Enclosure.of(before - after, beta.digits)))
            leader = ranks[1][0]
        if leader != len(self.starts) - 1:
            raise Rejected("the exchanges do not end on the last branch")
        return points
