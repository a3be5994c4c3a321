"""Seeded exact points for a statement: random concave sequences, β near β_c, and values within given bounds."""

import math
import random
from collections.abc import Callable
from contextlib import nullcontext, suppress
from functools import cache
from types import SimpleNamespace
from typing import Any

import sympy
from flint import fmpq

from verify.checker.counterexamples import Values
from verify.checker.statements import Relation, Statement, symbols_in
from verify.errors import InputError
from verify.factor_model import sequences
from verify.factor_model.quantities import Formulas
from verify.factor_model.symbols import Energy, OfZeros, beta, d, size_of_h
from verify.numeric import exact
from verify.numeric.arithmetic import FLOATS
from verify.numeric.exact import Exact
from verify.numeric.programs import Program

_DEGREES = (2, 2, 3, 3, 3, 4, 4, 5, 6, 7, 10, 30)
_NOT_LINEAR = (sympy.exp, sympy.Abs, sympy.Max, sympy.Min, OfZeros)
_EXACT: Any = SimpleNamespace(
    name="exact", precision=lambda _: nullcontext(), rational=fmpq, inverse=lambda x: 1 / x, log=exact.log, exp=None
)


def _dyadic(value: float, bits: int = 12) -> fmpq:
    """A short binary fraction, which a ball holds exactly."""
    mantissa, exponent = math.frexp(value)
    return fmpq(*math.ldexp(round(mantissa * 2**bits), exponent - bits).as_integer_ratio())


def _magnitude(draw: random.Random) -> fmpq:
    return _dyadic(2 ** (draw.uniform(-3, 2) if draw.random() < 0.8 else draw.uniform(-14, 5)))


def random_sequence(size: int, draw: random.Random) -> tuple[fmpq, ...]:
    """A symmetric concave sequence: an extreme ray, a face, a plateau, a steep one, a generic one, or a constant."""
    count = size // 2
    rays = [fmpq(0)] * count
    [kind] = draw.choices(
        ("unanimity", "ray", "face", "plateau", "steep", "generic", "constant"), (15, 15, 20, 15, 14, 20, 1)
    )
    if kind in ("unanimity", "ray"):
        rays[0 if kind == "unanimity" else draw.randrange(count)] = fmpq(1)
    elif kind == "face":
        for j in draw.sample(range(count), min(count, 2)):
            rays[j] = _magnitude(draw)
    elif kind == "steep":
        ratio = draw.choice((2, 4, 16))
        rays = [fmpq(ratio ** (2 - j) if j <= 2 else 1, ratio ** max(j - 2, 0)) for j in range(count)]
    elif kind != "constant":
        width = draw.randint(1, count) if kind == "plateau" else count
        rays[:width] = (fmpq(draw.randint(1, 256), 256) for _ in range(width))
    shift = fmpq(draw.randint(-16, 16), 4) if draw.random() < 0.1 else 0
    return tuple(entry + shift for entry in sequences.from_rays(size, rays))


@cache
def _slope(size: int) -> Callable[..., tuple[float, ...]]:
    model = Formulas(k=size)
    return Program([model.slope], [d, beta, *model.h[: size // 2 + 1]]).bind(FLOATS, 53)


def _inverse_temperature(degree: int, h: tuple[fmpq, ...], draw: random.Random, critical_share: float) -> fmpq:
    """That often, β_c as floating point finds it, times 1 ± a small number. Else any β on the scale of h, or 0."""
    size, chance = len(h) - 1, draw.random()
    if h[0] == h[1] or degree == size == 2 or chance < 1 - critical_share:
        return _dyadic(float(_magnitude(draw) / (h[1] - h[0] or 1))) * (chance > 0.01)
    from scipy.optimize import brentq

    slope, half = _slope(size), [float(entry - h[0]) for entry in h[: size // 2 + 1]]
    critical = brentq(lambda b: slope(degree, b, *half)[0], 0, (size + 5) / half[1])
    offset = 2 ** -(draw.uniform(1, 9) if draw.random() < 0.7 else draw.uniform(9, 30))
    return _dyadic(critical * (1 + draw.choice((-1, -1, 1)) * offset), 40)


def _between(low: Exact | None, high: Exact | None, draw: random.Random) -> Exact:
    """Ends are drawn often, since corners decide a box. One that is excluded costs only a wasted point."""
    if low is not None and high is not None:
        return low + (high - low) * draw.choice((0, 1, *[fmpq(draw.randint(1, 1023), 1024)] * 3))
    step = _magnitude(draw) if draw.random() < 0.98 else fmpq(0)
    return low + step if low is not None else high - step if high is not None else step * draw.choice((-1, 1))


class Sampler:
    """Draws points for a statement that is written out. Hypotheses that bound a variable linearly are kept to."""

    def __init__(self, statement: Statement, critical_share: float = 0.5) -> None:
        self.variables, self._critical_share = statement.variables, critical_share
        self.size = size_of_h(self.variables)
        self._bounds: dict[sympy.Symbol, list[tuple[str, Callable[..., Any]]]] = {x: [] for x in self.variables}
        for relation in statement.conditions:
            if isinstance(relation, Relation) and relation.op != "!=" and not relation.gap.has(*_NOT_LINEAR):
                self._add_bound(relation)

    def _add_bound(self, relation: Relation) -> None:
        present = symbols_in(relation.gap)
        if place := max((n + 1 for n, x in enumerate(self.variables) if x in present), default=0):
            x = self.variables[place - 1]
            with suppress(InputError):  # not linear in x
                program = Program([relation.gap.diff(x), relation.gap.xreplace({x: 0})], self.variables[: place - 1])
                self._bounds[x].append((relation.op, program.bind(_EXACT, 0)))

    def _range(self, x: sympy.Symbol, earlier: list[Exact]) -> tuple[Exact | None, Exact | None]:
        low: Exact | None = fmpq(0) if x == beta else fmpq(2) if x == d else None
        high: Exact | None = None
        for op, bound in self._bounds[x]:
            with suppress(TypeError, ValueError, ZeroDivisionError):  # the bound is no exact number here
                slope, rest = bound(*earlier)
                edge = -rest / slope
                if (slope > 0 or op == "==") and (low is None or exact.sign(edge - low) > 0):
                    low = edge
                if (slope < 0 or op == "==") and (high is None or exact.sign(edge - high) < 0):
                    high = edge
        return low, high

    def _model(self, draw: random.Random, fixed: Values) -> dict[str, Exact]:
        degree = int(fmpq(fixed["d"]).p) if "d" in fixed else draw.choice(_DEGREES)
        values: dict[str, Exact] = {"d": fmpq(degree)} if d in self.variables else {}
        if self.size:
            names = [Energy(i, self.size).name for i in range(self.size + 1)]
            h = tuple(fixed[name] for name in names) if "h_0" in fixed else random_sequence(self.size, draw)
            values |= zip(names, h, strict=True)
            if beta in self.variables:
                values["beta"] = _inverse_temperature(degree, h, draw, self._critical_share)
        return values

    def __call__(self, draw: random.Random, fixed: Values | None = None) -> list[Exact] | None:
        """A point, with d and h taken from `fixed` if it has them; or None if this draw left the model's domain."""
        proposed, point = self._model(draw, fixed or {}), list[Exact]()
        for x in self.variables:
            value = proposed.get(x.name)
            if value is None or self._bounds[x]:
                low, high = self._range(x, point)
                inside = value is not None and all(
                    end is None or side * exact.sign(value - end) >= 0 for side, end in ((1, low), (-1, high))
                )
                if value is None or not inside:
                    value = _between(low, high, draw)
                    value = fmpq(round(float(value))) if x.is_integer else value
            point.append(value)
        return point if self._is_model(point, proposed) else None

    def _is_model(self, point: list[Exact], proposed: Values) -> bool:
        values = {x: value for x, value in zip(self.variables, point, strict=True) if value is not proposed.get(x.name)}
        if exact.sign(values.get(beta, fmpq(0))) < 0 or exact.sign(values.get(d, fmpq(2)) - 2) < 0:
            return False
        if self.size and any(isinstance(x, Energy) for x in values):
            try:
                h = [point[self.variables.index(Energy(i, self.size))] for i in range(self.size + 1)]
                sequences.symmetric_concave(h)
            except InputError:
                return False
        return True
