"""The model's part in samples and counterexamples: random and simple models, and their form in JSON."""

import math
from collections.abc import Iterator, Mapping, Set
from functools import cache, lru_cache
from operator import mul
from random import Random
from typing import Any

from flint import fmpq

from verify import limits
from verify.errors import InputError
from verify.factor_model import sequences
from verify.factor_model.theory import FactorTheory, beta, d, h, k
from verify.kernel.terms import Term
from verify.language.theory import Numbers
from verify.numeric import notation
from verify.numeric.arithmetic import FLOATS
from verify.numeric.bracketing import zero_between
from verify.provers.counterexamples.drawing import magnitude

_DEGREES = (2, 2, 3, 3, 3, 4, 4, 5, 6, 7, 10, 30)
_LARGEST_SIMPLE_DEGREE = 10
_SHAPES = {"unanimity": 15, "ray": 15, "face": 20, "plateau": 15, "steep": 14, "generic": 20, "constant": 1}
_SHAPES_BY_WEIGHT = [shape for shape, weight in _SHAPES.items() for _ in range(weight)]


@cache
def _entries(size: int) -> tuple[Term, ...]:
    return tuple(map(h, range(size + 1)))


def _size(theory: FactorTheory, unknowns: Set[Term], fixed: Numbers) -> int:
    """The k of the sequence h, or 0 if h is not among the unknowns."""
    size = theory.k or (int(fixed[k].p) if k in fixed else 0)
    return size if size >= 2 and _entries(size)[0] in unknowns else 0


def random_sequence(size: int, draw: Random) -> tuple[fmpq, ...]:
    """A symmetric concave sequence: an extreme ray, a face, a plateau, a steep one, a generic one, or a constant."""
    count, shape = size // 2, draw.choice(_SHAPES_BY_WEIGHT)
    rays = [fmpq(0)] * count
    if shape in ("unanimity", "ray"):
        rays[0 if shape == "unanimity" else draw.randrange(count)] = fmpq(1)
    elif shape == "face":
        for j in draw.sample(range(count), min(count, 2)):
            rays[j] = magnitude(draw)
    elif shape == "steep":
        ratio = fmpq(draw.choice((2, 4, 16)))
        rays = [ratio ** (2 - j) for j in range(count)]
    elif shape != "constant":
        width = draw.randint(1, count) if shape == "plateau" else count
        rays[:width] = (fmpq(1 + draw.getrandbits(8), 256) for _ in range(width))
    sequence = sequences.from_rays(size, rays)
    if draw.random() < 0.1:
        shift = fmpq(draw.randint(-16, 16), 4)
        return tuple(entry + shift for entry in sequence)
    return sequence


def _rounded(value: float, bits: int) -> fmpq:
    """A short binary fraction, which a ball holds exactly."""
    mantissa, exponent = math.frexp(value)
    return fmpq(*math.ldexp(round(mantissa * 2**bits), exponent - bits).as_integer_ratio())


@lru_cache(maxsize=4_096)
def critical_beta(degree: int, sequence: tuple[float, ...]) -> float:
    """β_c in floating point, for an h that starts at 0. It only steers the samples, so speed matters most.

    By symmetry ∂m/∂t at 0 is k − 1 less twice the mean number of ones among k − 1 spins beside a 0.
    """
    size = len(sequence) - 1
    counts, powers = [math.comb(size - 1, i) for i in range(size)], [entry / sequence[1] for entry in sequence]

    def slope(weight: float) -> float:
        terms = [count * weight**power for count, power in zip(counts, powers, strict=False)]
        return (degree - 1) * (size - 1 - 2 * sum(map(mul, terms, range(size))) / sum(terms)) - 1

    return -math.log(zero_between(slope, math.exp(-size - 5), 1.0, 1e-8)) / sequence[1]


def _inverse_temperature(degree: int, sequence: tuple[fmpq, ...], draw: Random) -> fmpq:
    """Half of the time β_c times 1 ± a small number. Otherwise any β on the scale of h, or 0."""
    size, chance = len(sequence) - 1, draw.random()
    if sequence[0] == sequence[1] or degree == size == 2 or chance < 0.5:
        return _rounded(float(magnitude(draw) / (sequence[1] - sequence[0] or 1)), 12) if chance > 0.01 else fmpq(0)
    critical = critical_beta(degree, tuple([FLOATS.rational(entry - sequence[0]) for entry in sequence]))
    offset = 2 ** -(draw.uniform(1, 9) if draw.random() < 0.7 else draw.uniform(9, 30))
    return _rounded(critical * (1 + draw.choice((-1, -1, 1)) * offset), 40)


def random_model(theory: FactorTheory, unknowns: Set[Term], fixed: Numbers, draw: Random) -> Numbers:
    values = {d: fmpq(draw.choice(_DEGREES)), **fixed}
    if size := _size(theory, unknowns, fixed):
        entries = _entries(size)
        sequence = tuple([fixed[x] for x in entries]) if entries[0] in fixed else random_sequence(size, draw)
        if beta in unknowns:
            values[beta] = _inverse_temperature(int(values[d].p), sequence, draw)
        if entries[-1] not in unknowns or entries[0] in fixed or draw.random() < 0.3:
            values |= zip(entries, sequence, strict=True)
        elif draw.random() < 0.7:  # h need not be symmetric, so it leans to one side, or is left to the hypotheses
            lean = magnitude(draw) * draw.choice((-1, 1))
            values |= {x: sequence[i] + lean * i + min(i, 1) * abs(lean) for i, x in enumerate(entries)}
        else:
            values.pop(beta, None)  # it was on the scale of the sequence that is not used
    return values


def simple_models(theory: FactorTheory, unknowns: Set[Term], fixed: Numbers) -> Iterator[Numbers]:
    """A constant h, and then the extreme rays min(i, k − i, j) by rising j, each with d rising from 2."""
    size = _size(theory, unknowns, fixed)
    for ray in range(size // 2 + 1):
        sequence = sequences.from_rays(size, [fmpq(j + 1 == ray) for j in range(size // 2)])
        entries = dict(zip(_entries(size), sequence, strict=True)) if size else {}
        has_degrees = d in unknowns and (ray or not size)
        for degree in range(2, _LARGEST_SIMPLE_DEGREE + 1) if has_degrees else [2]:
            yield {d: fmpq(degree), **entries, **fixed}


def to_json(theory: FactorTheory, values: Mapping[Term, str]) -> tuple[dict[str, Any], Set[Term]]:
    """d and k as integers, and h as a list. The values that the model was given are shown too."""
    given, data, covered = theory.values, dict[str, Any](), {d, k}
    if d in values or "d" in given:
        data["d"] = int(values[d]) if d in values else given["d"]
    size = theory.k or (int(values[k]) if k in values else None)
    entries = [theory.entry(i) if theory.k else h(i) for i in range(size + 1)] if size and size >= 2 else []
    if entries and all(x in values for x in entries):
        data |= {"k": size, "h": [values[x] for x in entries]}
        covered.update(entries)
    elif k in values:
        data["k"] = size
    elif "h" in given:
        data |= {"k": given["k"], "h": given["h"]}
    return data, covered


def from_json(theory: FactorTheory, data: Mapping[str, Any]) -> Mapping[str, Any]:
    """With h spelled out as h_0, h_1, …, and with t_{k−1} under its symbolic name too."""
    found = dict(data)
    if isinstance(sequence := data.get("h"), list):
        size = limits.within("k", len(sequence) - 1, 2, limits.MAX_K)
        if size != (theory.k or size) or size != notation.number(data.get("k", size), "k"):
            raise InputError(f"h has {size + 1} entries, which does not fit k")
        if theory.k and theory.is_symmetric and sequence != sequence[::-1]:
            sequences.symmetric_concave(sequence)  # only its first half reaches the kernel
        found |= {"k": size} | {f"h_{i}": entry for i, entry in enumerate(sequence)}
    if isinstance(found.get("k"), int) and (last := f"t_{found['k'] - 1}") in data:
        found.setdefault("t_{k-1}", data[last])
    return found
