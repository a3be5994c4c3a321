"""Sines and cosines on an unbounded range, of which it is enough to know that they lie from −1 to 1."""

from collections.abc import Iterator

from verify.kernel import rules
from verify.kernel.axioms import negation
from verify.kernel.rules import Theorem
from verify.kernel.terms import ONE, ZERO, Term, make
from verify.provers.analysis import identities
from verify.provers.analysis.expressions import coefficients, found_in
from verify.provers.analysis.regions import Move, Region
from verify.provers.inference import combined, either_way, gap_of, kind_of, parts
from verify.tactics import lemmas
from verify.tactics.context import assume
from verify.tactics.logic import instance
from verify.tactics.polynomials import atoms_in, canonical, total

_MOST_EXTREMES = 16
_LARGE = 10**6


def unbounded_ends(gap: Term, region: Region) -> list[bool]:
    """In one variable, the ends at which the argument of a sine or a cosine seems unbounded: True for the upper."""
    columns = [region.samples(gap).values(wave.args[0]) for wave in found_in([gap], "sin", "cos")]
    return [is_upper for is_upper in (True, False) if any(abs(v[-is_upper]) > _LARGE for v in columns if v)]


def _apart(gap: Term) -> tuple[Term, Term, Term] | None:
    """a, b and w, such that the gap is a + b·w, w is a sine or a cosine, and a is free of it."""
    for wave in (atom for atom in atoms_in(gap) if atom.op in ("sin", "cos") and atom.variables):
        columns = coefficients(gap, wave)
        return columns.get(0, ZERO), canonical(total(c * wave ** (n - 1) for n, c in columns.items() if n)), wave
    return None


def extremes(gap: Term) -> list[Term]:
    """The terms that the gap becomes with ±1 for its sines and cosines; none, if they would be too many."""
    found, waiting = list[Term](), [gap]
    while waiting and len(found) + len(waiting) <= _MOST_EXTREMES:
        if split := _apart(term := waiting.pop()):
            waiting += [canonical(split[0] + split[1] * sign) for sign in (1, -1)]
        else:
            found.append(term)
    return [] if waiting or found == [gap] else found


def _by_extremes(goal: Term, region: Region, depth: int) -> Theorem:
    if (split := _apart(gap_of(goal))) is None:
        return region.prove(goal, depth)
    (rest, amplitude, wave), kind = split, kind_of(goal)
    bounds = parts(instance(identities.within_one(wave.op), x=wave.args[0]))

    def at_extreme(sign: int, case: Term, bound: Theorem) -> Theorem:
        size, room = amplitude * sign, ONE + wave * sign
        signs = combined(size >= 0, (1, assume(case))), combined(room >= 0, (1, bound))
        least = _by_extremes(make(kind, canonical(rest - size), 0), region, depth)
        return combined(goal, (1, least), (1, lemmas.plainly(size * room >= 0, *signs)))

    rising = amplitude >= 0
    return either_way(rising, at_extreme(1, rising, bounds[0]), at_extreme(-1, negation(rising), bounds[1]))


def moves(goal: Term, region: Region) -> Iterator[Move]:
    bounds = extremes(gap_of(goal))
    if bounds and all(region.is_plausible(make(kind_of(goal), bound, 0)) for bound in bounds):
        yield Move(
            1, lambda depth: rules.remark(_by_extremes(goal, region, depth), "waves", found_in([goal], "sin", "cos"))
        )
