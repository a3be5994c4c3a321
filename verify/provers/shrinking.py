"""Make a counterexample small enough to check by hand.

Simpler means, in this order: a smaller k; a constant h, then the extreme rays min(i, k − i, j) by rising j, then any
other h; a smaller d; and then, variable by variable in the order of their names, a smaller denominator. β, the
fields t, and any variable that occurs only in exponents are tried first as logarithms of rationals, so that all
weights come out rational. The scan has a seed of its own, so the result rarely depends on where the search began.
"""

import random
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import sympy
from flint import fmpq

from verify.checker.counterexamples import Values, check_counterexample, instance_at
from verify.checker.instances import all_indices, indices, instances
from verify.checker.statements import Statement, symbols_in
from verify.errors import Rejected
from verify.factor_model import sequences
from verify.factor_model.symbols import Energy, beta, d, k, size_of_h, t
from verify.numeric import exact
from verify.numeric.arithmetic import ARB
from verify.numeric.exact import Exact, Logs
from verify.phases.search.zeros import isolate
from verify.provers.sampling import Sampler

_DRAWS, _MOST_TRIES, _LARGEST_D = 12, 6_000, 10
_DENOMINATORS = (*range(1, 33), *(10**n for n in (2, 3, 4, 6, 9, 12, 20, 30, 45, 60, 100)))


def _fails(statement: Statement, values: Values) -> bool:
    with suppress(Rejected):
        check_counterexample(statement, values, isolate)
        return True
    return False


def _simple_models(instance: Statement) -> Iterator[dict[str, Exact]]:
    size = size_of_h(instance.variables) or 0
    for ray in range(size // 2 + 1):
        h = sequences.from_rays(size, [fmpq(j + 1 == ray) for j in range(size // 2)])
        entries: dict[str, Exact] = {f"h_{i}": entry for i, entry in enumerate(h)} if size else {}
        degrees = range(2, _LARGEST_D + 1) if d in instance.variables and (ray or not size) else [2]
        yield from (entries | {"d": fmpq(degree)} for degree in degrees)


def _scan(statement: Statement, values: Values) -> Iterator[Values]:
    """Random points of the simple models, the simplest first."""
    shape = indices(statement)
    own = {x: int(fmpq(values[x.name]).p) for x in shape}
    choices = [c for size in range(2, own[k] + 1) for c in all_indices(statement, size)] if k in own else [own]
    draw = random.Random(0)
    for chosen, instance in instances(statement, choices):
        sampler, names = Sampler(instance), [x.name for x in instance.variables]
        draws = _DRAWS if sampler.size and d in instance.variables else 10 * _DRAWS  # else there are few models
        for fixed in _simple_models(instance):
            for point in filter(None, (sampler(draw, fixed) for _ in range(draws))):
                yield {x.name: fmpq(n) for x, n in chosen.items()} | dict(zip(names, point, strict=True))


def _height(value: Exact) -> int:
    parts = [value.constant, *(x for term in value.terms for x in term)] if isinstance(value, Logs) else [value]
    return sum(int(abs(part.p) + part.q) for part in parts)


def _roundings(value: fmpq) -> Iterator[fmpq]:
    yield from map(fmpq, (1, -1, 2, -2, 3))
    digits = len(str(abs(value).floor()))
    yield from (fmpq(10) ** n * (1 if value > 0 else -1) for n in (digits - 1, digits) if digits > 2)
    for q in _DENOMINATORS:
        yield from (fmpq((value * q).floor(), q), fmpq((value * q).ceil(), q))


def _simpler(value: Exact, as_logarithm: bool) -> Iterator[Exact]:
    """Candidates that close in on the value, the simplest first."""
    with ARB.precision(512):
        ball = exact.enclose(value)
        near, image = ARB.bounds(ball), ARB.bounds(ball.exp()) if as_logarithm and abs(ball) < 40 else None
    yield fmpq(0)
    if image:
        logarithms = (exact.log(x) for x in _roundings(image[0]) if x > 0)
        yield from (x for x in logarithms if _height(x) < (_height(value) if isinstance(value, Logs) else 10**4))
    if near and (not isinstance(value, Logs) or _height(value) > 10**4):
        yield from (x for x in _roundings(near[0]) if _height(x) < _height(value))


def _logarithmic(instance: Statement) -> set[sympy.Symbol]:
    sides = instance.conclusion.sides
    outside = symbols_in(*(side.xreplace({e: sympy.Dummy() for e in side.atoms(sympy.exp)}) for side in sides))
    return {
        x for x in instance.variables if x in (beta, t) or not (x in outside or isinstance(x, Energy) or x.is_integer)
    }


def shrink(statement: Statement, values: Values) -> Values:
    """A counterexample at least as simple as the given one. The checker passes each that is kept."""
    best = dict(next((p for p in islice(_scan(statement, values), _MOST_TRIES) if _fails(statement, p)), values))
    instance = instance_at(statement, best)
    logarithmic = _logarithmic(instance)
    for _ in range(3):
        before = dict(best)
        for x in instance.variables:
            if best[x.name] != 0:
                candidates = dict.fromkeys(_simpler(best[x.name], x in logarithmic))
                best[x.name] = next((c for c in candidates if _fails(statement, best | {x.name: c})), best[x.name])
        if best == before:
            break
    return best
