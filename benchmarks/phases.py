"""Fixed points, phase diagrams and the atlas, beside FLINT's and mpmath's root finders."""

import random
import statistics
import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from time import perf_counter

import mpmath
from flint import ctx, fmpq, fmpq_poly

from benchmarks.harness import Row, command, timed
from benchmarks.phases_reference import (
    Reference,
    activity_for,
    misses,
    misses_in_a_field,
    misses_in_the_plane,
    polynomial_g,
    polynomial_in_a_field,
    random_energies,
    real,
)
from verify import Model
from verify.errors import Undecided
from verify.factor_model.sequences import from_rays
from verify.phases.atlas import sample_sequence
from verify.phases.diagram import phase_diagram

Drawn = tuple[Model, Sequence[fmpq], fmpq]  # a model, its h, and e^β as a short fraction
Race = tuple[Callable[[], object], fmpq_poly]  # our call, and the polynomial that FLINT is given


def _ordered_model(generator: random.Random, d: int, k: int) -> Drawn:
    """A random model with three rays, at a β at which it has a positive zero."""
    rays = generator.sample(range(k // 2), 3)
    h = from_rays(k, [fmpq(j in rays) for j in range(k // 2)])
    model = Model(d, h=h)
    beta = float(phase_diagram(model, 6).beta_c or 1) * generator.uniform(1.05, 1.5)
    return model, h, fmpq(int(mpmath.ceil(100 * mpmath.exp(beta))), 100)


def _model_near_a_fold(generator: random.Random, d: int, k: int) -> Drawn:
    """A random model with a fold, at a β that is a little before it, or between it and β_c."""
    while True:
        h = from_rays(
            k, [fmpq(generator.choice([0, 0, 1, 2]) if j else generator.randint(1, 9)) for j in range(k // 2)]
        )
        diagram = phase_diagram(model := Model(d, h=h), 6)
        if diagram.folds and diagram.beta_c:
            fold = float(diagram.folds[0].beta)
            beta = fold + (float(diagram.beta_c) - fold) * generator.uniform(-0.5, 1)
            return model, h, fmpq(int(mpmath.ceil(10**4 * mpmath.exp(beta))), 10**4)


def _without_a_field(d: int, drawn: Drawn) -> Race:
    model, h, ratio = drawn
    return partial(model.fixed_points, f"log({ratio})"), polynomial_g(d, h, ratio)


def _in_a_field(generator: random.Random, d: int, k: int) -> Race:
    """A random concave model without symmetry, at a field that has one fixed point or several."""
    h = random_energies(generator, k, is_concave=True)
    ratio = fmpq(generator.randint(101, 200 if k < 20 else 110), 100)
    w = [ratio ** -int(energy) for energy in h]
    activity = activity_for(d, w, float(mpmath.log(real(w[0] / w[k]))) / k + generator.gauss(0, 2))
    ours = partial(Model(d, h=h).fixed_points, f"log({ratio})", field=f"log({activity})")
    return ours, polynomial_in_a_field(d, w, activity)


def _race(ours: Callable[[], object], g: fmpq_poly) -> tuple[float, float]:
    """Our time and FLINT's. They take turns, so that a burst of load does not fall on one alone."""
    peer = partial(_flint_roots, g)
    rounds = [(timed(ours, 10), timed(peer, 10, 0.1)) for _ in range(3)]
    return min(pair[0] for pair in rounds), min(pair[1] for pair in rounds)


def _flint_roots(g: fmpq_poly) -> None:
    with ctx.workprec(112):
        g.complex_roots()


def _ten_starts(d: int, h: Sequence[fmpq], ratio: fmpq) -> None:
    with mpmath.workdps(30):
        beta = mpmath.log(real(ratio))
        equation, top = Reference(d, h).equation(beta), (d - 1) * beta * real(h[1])
        for n in range(1, 11):
            mpmath.findroot(equation, top * n / 10, verify=False)


def beside_flint(generator: random.Random, d: int, k: int, where: str, count: int) -> Row:
    """Of so many random models, the one on which we gain least over FLINT."""
    if where == "in a field":
        races = [_in_a_field(generator, d, k) for _ in range(count)]
    else:
        draw = {"beyond β_c": _ordered_model, "near a fold": _model_near_a_fold}[where]
        races = [_without_a_field(d, draw(generator, d, k)) for _ in range(count)]
    times = [_race(*race) for race in races]
    ours, peer = min(times, key=lambda pair: pair[1] / pair[0])
    note = f"median {statistics.median(theirs / own for own, theirs in times):.1f}×"
    case = f"d = {d}, k = {k}, {where}, worst of {count}"
    return Row("fixed_points", case, ours, "FLINT complex_roots", peer, least_ratio=2 if k < 50 else 20, note=note)


def beside_mpmath(generator: random.Random, k: int) -> Row:
    model, h, ratio = _ordered_model(generator, 3, k)
    ours, peer = timed(partial(model.fixed_points, f"log({ratio})"), 20), timed(partial(_ten_starts, 3, h, ratio))
    return Row("fixed_points", f"d = 3, k = {k}", ours, "mpmath.findroot, ten starts", peer, least_ratio=2)


def _rows_in_a_field(generator: random.Random) -> Iterator[Row]:
    model = Model(4, h=random_energies(generator, 10, is_concave=True))
    for case, beta, field in (("β", "0..2", "1/2"), ("the field", 1, "-5..5")):
        seconds = timed(lambda beta=beta, field=field: model.sweep(beta, field=field, steps=1_000).csv(), 2)
        yield Row("sweep", f"1,000 steps of {case}, k = 10", seconds, most_seconds=2)
    for is_concave, kind in ((True, "concave"), (False, "any h")):
        slowest, undecided = 0.0, 0
        for _ in range(15):
            model, start = Model(generator.randint(2, 10), h=random_energies(generator, 16, is_concave)), perf_counter()
            undecided += model.phase_plane().reason is not None
            slowest = max(slowest, perf_counter() - start)
        case = f"k = 16, {kind}, slowest of 15"
        yield Row("phase_plane", case, slowest, most_seconds=5, note=f"{undecided} undecided", holds=not undecided)
    outcomes = [misses_in_a_field(generator) for _ in range(1_000)]
    missed, zeros = map(sum, zip(*outcomes, strict=True))
    note = f"{zeros:,} zeros, {missed} missed or wrong"
    yield Row("solve", "1,000 random models in a field", note=note, holds=not missed)


def _plane_against_algebra(generator: random.Random) -> Row:
    missed, points = map(sum, zip(*(misses_in_the_plane(generator) for _ in range(100)), strict=True))
    note = f"{points} critical points, {missed} missed or wrong"
    return Row("phase_plane", "100 random models with k ≤ 5", note=note, holds=not missed)


def rows(seed: int) -> Iterator[Row]:
    generator = random.Random(seed)
    for where in ("beyond β_c", "near a fold", "in a field"):
        yield beside_flint(generator, 3, 8, where, 50)
    for d, where in ((5, "beyond β_c"), (10, "beyond β_c"), (5, "in a field")):
        yield beside_flint(generator, d, 50, where, 3)
    for k in (8, 50, 200):
        yield beside_mpmath(generator, k)
    for k, count, most in ((16, 30, 1), (100, 5, 20)):
        ds = [generator.randint(2, 10) for _ in range(count)]
        models = [Model(d, h=sample_sequence(d, k, n, seed)) for n, d in enumerate(ds)]
        slowest = max(timed(partial(phase_diagram, model), 1) for model in models)
        yield Row("phase_diagram", f"k = {k}, slowest of {count}", slowest, most_seconds=most)
    yield from _rows_in_a_field(generator)
    yield _plane_against_algebra(generator)
    small, large = (",".join(map(str, sample_sequence(4, k, 2, seed))) for k in (16, 100))
    tilted = ",".join(map(str, random_energies(generator, 10, is_concave=True)))
    with tempfile.TemporaryDirectory() as folder:
        sweep = "--steps", 1_000, "--csv", f"{folder}/sweep.csv"
        for case, most, *arguments in (
            ("k = 5", 1, "solve", "--d", 4, "--h", "0,1,1,1,1,0", "--beta", 1),
            ("10,000 digits", None, "solve", "--d", 4, "--h", "0,1,1,1,1,0", "--beta", 1, "--digits", 10_000),
            ("d = 1,000,000", None, "solve", "--d", 10**6, "--h", small, "--beta", "0.001"),
            ("k = 1,000", None, "solve", "--d", 3, "--h", "quadratic", "--k", 1_000, "--beta", "0.001"),
            ("1,000 steps, k = 10", 2, "solve", "--d", 4, "--h", tilted, "--beta", 1, "--field", "-5..5", *sweep),
            ("--plane, k = 16", 5, "phase", "--d", 4, "--h", small, "--plane"),
            ("k = 16", 1, "phase", "--d", 4, "--h", small),
            ("k = 100", 20, "phase", "--d", 4, "--h", large),
            ("1,350 models", None, "atlas", "--seed", seed, "--out", folder),
        ):
            seconds, megabytes = command(*arguments)
            yield Row(f"bethe-verify {arguments[0]}", case, seconds, most_seconds=most, megabytes=megabytes)
    missed = undecided = 0
    for _ in range(1_000):
        try:
            missed += misses(generator)
        except Undecided:
            undecided += 1
    note = f"{missed} enclosures miss, {undecided} models undecided"
    yield Row("solve and phase", "1,000 random models", note=note, holds=not missed and undecided <= 10)
