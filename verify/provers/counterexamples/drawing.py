"""Random rationals within a range, and the random models of a theory.

A `reach` of 0 gives ordinary values, for samples. A search for counterexamples asks for a reach r, and then also gets
plain numbers, and values as near to an end as 2⁻ʳ or as far from it as 2ʳ.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, count, repeat
from random import Random
from typing import NamedTuple

from flint import fmpq

from verify.kernel.terms import Term
from verify.language.theory import Numbers, Theory
from verify.numeric.bounds import LinearBounds, Range
from verify.numeric.circuits import Gate

PLAIN_NUMBERS = tuple(map(fmpq, ("1", "0", "2", "-1", "1/2", "3", "-2", "1/3", "-1/2", "4", "3/2", "1/4", "10")))
_PAGE = 8  # random models that are drawn and remembered together
_TWO = fmpq(2)

bounds_of = lru_cache(maxsize=256)(LinearBounds)


def magnitude(draw: Random, reach: int = 0) -> fmpq:
    """A short binary fraction, which a ball holds exactly: mostly near 1, and else as far out as 2^±reach."""
    chance = draw.random()
    least, most = (-3, 2) if chance < (0.5 if reach else 0.8) else (-reach, reach) if chance < 0.8 else (-14, 5)
    return (2_048 + draw.getrandbits(11)) * _TWO ** (least - 11 + int(draw.random() * (most - least)))


def _anywhere(allowed: Range, draw: Random, reach: int) -> fmpq:
    """Ends are drawn often, since corners decide a box."""
    low, high, chance = allowed.low, allowed.high, draw.random()
    if reach and chance > 0.8:
        return allowed.nearest(PLAIN_NUMBERS[int(draw.random() ** 2 * len(PLAIN_NUMBERS))])
    if low is not None and high is not None:
        if chance < (0.2 if reach else 0.4):
            return low if draw.getrandbits(1) else high
        share = fmpq(1 + int(draw.random() * 1_023), 1_024)
        if reach and chance < 0.45:
            share *= _TWO ** -draw.randrange(reach)
        return low + (high - low) * share if draw.getrandbits(1) else high - (high - low) * share
    step = magnitude(draw, reach) if chance > (0.1 if reach else 0.01) else fmpq(0)
    if low is None and high is None:
        return step if draw.getrandbits(1) else -step
    return low + step if low is not None else high - step


def drawn(x: Term, allowed: Range, draw: Random, reach: int = 0) -> fmpq:
    """A value for x in the range, which is whole if x is an integer."""
    while True:
        value = _anywhere(allowed, draw, reach)
        if x.is_integer:
            return allowed.nearest(fmpq((value * draw.choice((1, 1, 4)) if allowed.high is None else value).floor()))
        if not (allowed.is_open_below or allowed.is_open_above) or allowed.admits(value):
            return value


class Models(NamedTuple):
    """The random values of a theory's parameters at one size. Statements that ask the same of them share them."""

    theory: Theory
    fixed: tuple[tuple[Term, int], ...]
    parameters: tuple[Term, ...]
    hypotheses: tuple[Gate, ...]  # all linear

    def drawn(self, seed: str | int) -> Iterator[Numbers | None]:
        """An endless stream, which depends on nothing but the seed. None is a draw that missed the hypotheses."""
        if not self.parameters:
            return repeat({})
        return chain.from_iterable(self._page(seed, number) for number in count())

    @lru_cache(maxsize=2_048)  # noqa: B019 - the cache is what statements share
    def _page(self, seed: str | int, number: int) -> list[Numbers | None]:
        draw = Random(f"{seed} {[n for _, n in self.fixed]} {number}")
        unknowns, fixed = frozenset(self.parameters), {x: fmpq(n) for x, n in self.fixed}
        return [self._admitted(self.theory.random_model(unknowns, fixed, draw), draw) for _ in range(_PAGE)]

    def _admitted(self, proposed: Numbers, draw: Random) -> Numbers | None:
        bounds, values = bounds_of(self.hypotheses, self.parameters), dict[Term, fmpq]()
        for x in self.parameters:
            if (allowed := bounds.range(x, values)) is None:
                return None
            values[x] = proposed[x] if x in proposed and allowed.admits(proposed[x]) else drawn(x, allowed, draw)
        return values
