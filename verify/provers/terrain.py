"""Coordinates in which a statement's linear hypotheses are a box, and points in that box of every scale."""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress

from flint import fmpq
from sympy import Expr

from verify.checker.algebra import chart
from verify.checker.context import Context
from verify.checker.expansion import Expansion
from verify.checker.statements import Relation, Statement, subterms, symbols_in
from verify.errors import InputError, Rejected
from verify.numeric import exact, notation
from verify.numeric.exact import Exact
from verify.provers.ranges import constant_ends, exponential_bounds, linear_ends, longest_number, rational_beyond

_LONGEST_SOLVED = 3  # terms of a sum whose root is a landmark


def _exactly(number: Expr, upward: bool = True) -> Exact:
    """The constant itself if the notation can write it, or else a rational very near."""
    try:
        return notation.number(number)
    except InputError:
        return rational_beyond(number, upward, 400)


def _landmarks(nodes: Iterable[Expr]) -> dict[Expr, list[Exact]]:
    """For each variable, where a short sum such as x − 1/3 or e^x − 3 vanishes: a pole or a narrow dip may be there."""
    found: dict[Expr, list[Exact]] = defaultdict(list)
    for node in nodes:
        if node.is_Add and len(node.args) <= _LONGEST_SOLVED and len(variables := symbols_in(node)) == 1:
            with suppress(InputError, Rejected):
                positive = Relation(node, ">", 0)
                context = Context([positive, *exponential_bounds([positive])])
                found[variables[0]] += [_exactly(end.value) for end in linear_ends(variables[0], context)]
    return found


class Terrain:
    """`coordinates` range between `ends`, where None is infinite, and give the statement's variables linearly."""

    def __init__(self, statement: Statement) -> None:
        hypotheses = [part for part in statement.hypotheses if isinstance(part, Relation)]
        joint = [r for r in hypotheses if r.kind != "==" and len(symbols_in(r.gap)) > 1]
        expand = Expansion(chart([*(r for r in hypotheses if r.kind == "=="), *joint])).resolved()
        forms = [expand(x) for x in statement.variables]
        self.coordinates = [atom for atom in expand.atoms if atom.is_Symbol]
        units = {next(iter(expand(x))): n for n, x in enumerate(self.coordinates)}
        self._slopes = [[(units[m], c) for m, c in form.items() if m in units] for form in forms]
        self._offsets = [_exactly(expand.expression({m: c for m, c in f.items() if m not in units})) for f in forms]
        context = Context([*hypotheses, *exponential_bounds(hypotheses)], expand)
        ends = (constant_ends(x, context) for x in self.coordinates)
        self.ends = [[_exactly(end.value, end.lower) if end else None for end in pair] for pair in ends]
        sides = [side for r in (statement.conclusion, *hypotheses) for side in (*r.sides, r.gap)]
        self.landmarks, self.constant_bits = _landmarks(subterms(*sides)), longest_number(*sides)

    def point(self, place: Sequence[Exact]) -> list[Exact]:
        """The values of the statement's variables at these coordinates."""
        return [
            sum((place[n] * c for n, c in row), offset) for row, offset in zip(self._slopes, self._offsets, strict=True)
        ]

    def clamped(self, n: int, value: Exact) -> Exact:
        """The nearest value that the n-th coordinate may take."""
        low, high = self.ends[n]
        if low is not None and exact.sign(value - low) < 0:
            value = low
        elif high is not None and exact.sign(value - high) > 0:
            value = high
        return fmpq(round(float(value))) if self.coordinates[n].is_integer and not isinstance(value, fmpq) else value

    def _drawn(self, n: int, draw: random.Random, reach: int) -> Exact:
        x, (low, high) = self.coordinates[n], self.ends[n]
        marks = [mark for mark in (low, high, *self.landmarks[x]) if mark is not None] or [fmpq(0)]
        kind, size = draw.random(), fmpq(draw.randint(8, 15), 8)
        if kind < 0.2:
            return draw.choice(marks)
        if x.is_integer:
            return (
                draw.choice(marks)
                + draw.choice((-1, 1, 1)) * (size * 2 ** draw.randint(0, draw.choice((2, reach)))).floor()
            )
        if kind > 0.6 and low is not None and high is not None:
            return low + (high - low) * fmpq(draw.randint(1, 63), 64)
        size *= fmpq(2) ** (draw.randint(-reach, reach) if kind < 0.4 else draw.randint(-4, 2))
        mark = draw.choice(marks)
        return mark + size * (1 if mark is low else -1 if mark is high else draw.choice((-1, 1)))

    def apex(self, draw: random.Random) -> list[Exact]:
        """An ordinary place at which each hypothesis about several variables is tight, as for a constant h."""
        return [
            self.clamped(n, fmpq(0)) if self.coordinates[n].is_Dummy else v for n, v in enumerate(self.place(draw, 0))
        ]

    def place(self, draw: random.Random, reach: int) -> list[Exact]:
        """Coordinates at an end or a landmark, or at a distance from one that is between 2^−reach and 2^reach."""
        return [self.clamped(n, self._drawn(n, draw, reach)) for n in range(len(self.coordinates))]
