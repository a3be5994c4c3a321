"""Search the stable branches for coexistence points and for the jumps of t⁺."""

from functools import partial

from flint import arb, ctx, fmpq

from verify.errors import Rejected
from verify.numeric import exact
from verify.numeric.enclosure import Enclosure
from verify.numeric.exact import Exact
from verify.phases.checker.curve import Segment
from verify.phases.checker.curve_branches import Branches, Coexistence
from verify.phases.checker.zeros_equation import Equation
from verify.phases.checker.zeros_quantities import quantities
from verify.phases.search.curve import fold, onset
from verify.phases.search.zeros import bits_for
from verify.phases.search.zeros_newton import dyadic, root, with_slope


def working_bits(digits: int) -> int:
    """The precision at which to compare branches whose folds are known to so many digits."""
    return 2 * bits_for(digits) + 64


def branches_of(d: int, h: tuple[Exact, ...], segments: list[Segment], digits: int) -> Branches:
    """The stable branches, with their ends to so many digits."""
    folds = [fold(d, h, segment, digits) for segment in segments if segment.enters != segment.leaves]
    return Branches(d, h, segments, [onset(d, h, digits), *folds], digits)


def _zero(branches: Branches, branch: int, beta: arb) -> Enclosure:
    """A bracket of the branch's zero, wide enough for every β in the ball."""
    start, end, model = branches.starts[branch] or branches.onset, branches.ends[branch], branches.model
    if branch == 0 and dyadic(beta) < branches.onset.beta.hi:
        return Enclosure(fmpq(0), fmpq(0))
    top = arb(end.t.lo) if end else model.d * beta.mid() * exact.enclose(model.drops[1]) + 1
    function = with_slope(equation := Equation(model, beta, ctx.prec))
    t = root(function, arb(start.t.hi), top.mid(), rising=False)
    value, slope = equation.value(t), function(t)[1]  # the checker's F, whose rounding the bracket must outgrow
    if not slope < 0:
        raise Rejected("a zero lies too near a fold")
    radius = 16 * dyadic(abs(value).upper() / -slope)
    return Enclosure(dyadic(t) - radius, dyadic(t) + radius)


def _crossing(branches: Branches, old: int, new: int) -> arb | None:
    """The β at which the later branch overtakes the earlier, if it does while both exist."""
    starts = [start.beta.hi for n in (old, new) if (start := branches.starts[n])]
    ends = [end.beta.lo for n in (old, new) if (end := branches.ends[n])]

    def lead(beta: arb) -> tuple[arb, arb]:
        a, b = (quantities(branches.model, beta, _zero(branches, n, beta).ball()) for n in (old, new))
        return b.bethe - a.bethe, a.energy - b.energy

    margin = (min(ends) - max(starts)) / 2**48
    lo, hi = arb(max(starts) + margin).mid(), arb(min(ends) - margin).mid()
    return root(lead, lo, hi, rising=True) if margin > 0 and lead(lo)[0] < 0 < lead(hi)[0] else None


def coexistence(branches: Branches, digits: int) -> list[Coexistence]:
    """Every coexistence point, checked. Call it at `working_bits(digits)`."""
    claims, leader, count = [], 0, len(branches.starts)
    while crossings := [(x, n) for n in range(leader + 1, count) if (x := _crossing(branches, leader, n)) is not None]:
        crossing, leader = min(crossings)
        radius = dyadic(crossing) / 2 ** bits_for(digits)
        beta = Enclosure(dyadic(crossing) - radius, dyadic(crossing) + radius, digits)
        ends = [{n: _zero(branches, n, arb(end)) for n in branches.alive(beta)} for end in (beta.lo, beta.hi)]
        claims.append((beta, ends))
    return branches.check_exchanges(claims)


def jump_terms(branches: Branches) -> list[tuple[Enclosure, arb]]:
    """Each β at which t⁺ jumps, with the fall of Φ(β, t⁺) there, checked."""
    return list(branches.jumps(partial(_zero, branches)))
