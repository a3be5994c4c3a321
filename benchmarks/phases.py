"""Fixed points, phase diagrams and the atlas, beside FLINT's and mpmath's root finders."""

import random
import tempfile
from collections.abc import Iterator, Sequence
from functools import partial
from math import comb
from typing import Any

import mpmath
from flint import ctx, fmpq, fmpq_poly

from benchmarks.harness import Row, command, timed
from verify import Model
from verify.errors import Undecided
from verify.factor_model.sequences import from_rays
from verify.numeric.enclosure import Enclosure
from verify.phases.atlas import sample_sequence
from verify.phases.diagram import phase_diagram
from verify.phases.solution import solve

Drawn = tuple[Model, Sequence[fmpq], fmpq]  # a model, its h, and e^β as a short fraction


def real(x: fmpq) -> Any:
    return mpmath.mpf(int(x.p)) / int(x.q)


class Reference:
    """The model typed afresh in plain mpmath, sharing nothing with the product. Φ is in its sum-of-nodes form."""

    def __init__(self, d: int, h: Sequence[fmpq]) -> None:
        self.d, self.k, self.h = d, len(h) - 1, [real(x) for x in h]

    def sums(self, beta: Any, size: int, ones: int) -> list[Any]:
        return [comb(size, i) * mpmath.exp(-beta * self.h[i + ones]) for i in range(size, -1, -1)]

    def equation(self, beta: Any) -> Any:
        top, bottom = (self.sums(beta, self.k - 1, ones) for ones in (1, 0))
        return lambda t: (
            -t + (self.d - 1) * mpmath.log(mpmath.polyval(top, z := mpmath.exp(t)) / mpmath.polyval(bottom, z))
        )

    def bethe(self, beta: Any, t: Any) -> Any:
        d, factor = self.d, mpmath.polyval(self.sums(beta, self.k, 0), mpmath.exp(t))
        return d * mpmath.log(factor) / self.k - (d - 1) * mpmath.log(1 + mpmath.exp(d * t / (d - 1)))

    def energy(self, beta: Any, t: Any) -> Any:
        return -mpmath.diff(lambda b: self.bethe(b, t), beta)


def polynomial_g(d: int, h: Sequence[fmpq], ratio: fmpq) -> fmpq_poly:
    """G(u) for whole h and e^β = ratio."""
    k, g = len(h) - 1, fmpq_poly([])
    for i in range(k):
        g += comb(k - 1, i) * fmpq_poly([-(ratio ** -int(h[i + 1])), ratio ** -int(h[i])]).left_shift((d - 1) * i)
    return g


def _middle(enclosure: Enclosure) -> Any:
    return real((enclosure.lo + enclosure.hi) / 2)


def _missed(pairs: Sequence[tuple[Enclosure, Any]]) -> int:
    slack = mpmath.mpf(10) ** -100  # the reference's own error
    return sum(not (real(e.lo) - slack <= value <= real(e.hi) + slack and e.is_tight) for e, value in pairs)


def misses(generator: random.Random) -> int:
    """Solve a random model near a special β, and count the enclosures that miss the reference's values."""
    d, k = generator.randint(2, 6), generator.randint(3, 12)
    h = from_rays(k, [fmpq(generator.randint(j == 0, 3) * (j == 0 or generator.random() < 0.3)) for j in range(k // 2)])
    model = Model(d, h=h)
    diagram = phase_diagram(model)
    near = generator.choice([diagram.beta_c, *(point.beta for point in (*diagram.folds, *diagram.coexistence))])
    ratio = fmpq(
        round(10**6 * mpmath.exp(float(near or 1) * (1 + generator.gauss(0, 1) * 0.1 ** generator.randint(1, 4))))
    )
    ratio /= 10**6
    solution = solve(model, f"log({ratio})")
    if diagram.reason or solution.free_energy.reason or diagram.beta_c is None:
        raise Undecided(diagram.reason or solution.free_energy.reason)
    with mpmath.workdps(130), ctx.workprec(450):
        reference, beta = Reference(d, h), mpmath.log(real(ratio))
        roots = [u.real for u, _ in polynomial_g(d, h, ratio).complex_roots() if u.imag.is_zero() and u.real > 1]
        ts = [mpmath.mpf(0), *sorted((d - 1) * mpmath.log(real(u.mid().fmpq())) for u in roots)]
        if len(ts) != len(solution.fixed_points):
            return 1

        def slope(beta: Any, t: Any) -> Any:
            return mpmath.diff(reference.equation(beta), t)

        def follow(beta: Any, t: Enclosure) -> Any:
            return mpmath.findroot(reference.equation(beta), (real(t.lo), real(t.hi))) if t.hi else mpmath.mpf(0)

        pairs = [(solution.free_energy.lower, max(reference.bethe(beta, t) for t in ts))]
        for point, t in zip(solution.fixed_points, ts, strict=True):
            pairs += [(point.t, t), (point.bethe, reference.bethe(beta, t)), (point.energy, reference.energy(beta, t))]
            pairs.append((point.magnetisation, mpmath.tanh(d * t / (2 * d - 2))))
        start = _middle(diagram.beta_c)
        pairs.append((diagram.beta_c, mpmath.findroot(lambda b: slope(b, 0), (start, start * (1 + 1e-9)))))
        for fold in diagram.folds:
            system = [lambda b, t: reference.equation(b)(t), slope]
            pairs += zip(
                (fold.beta, fold.t), mpmath.findroot(system, (_middle(fold.beta), _middle(fold.t))), strict=True
            )
        for meeting in diagram.coexistence:

            def lead(b: Any, *, old: Enclosure = meeting.t[0], new: Enclosure = meeting.t[1]) -> Any:
                return reference.bethe(b, follow(b, new)) - reference.bethe(b, follow(b, old))

            at = mpmath.findroot(lead, (real(meeting.beta.lo), real(meeting.beta.hi)))
            low, high = (follow(at, t) for t in meeting.t)
            heat = reference.energy(at, low) - reference.energy(at, high)
            pairs += [(meeting.beta, at), (meeting.t[0], low), (meeting.t[1], high), (meeting.latent_heat, heat)]
        return _missed(pairs)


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


def _race(d: int, drawn: Drawn) -> tuple[float, float]:
    """Our time and FLINT's. They take turns, so that a burst of load does not fall on one alone."""
    model, h, ratio = drawn
    ours, peer = partial(model.fixed_points, f"log({ratio})"), partial(_flint_roots, polynomial_g(d, h, ratio))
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


def rows(seed: int) -> Iterator[Row]:
    generator = random.Random(seed)
    for d, k, draw, where, count, least in (
        (3, 8, _ordered_model, "beyond β_c", 50, 2),
        (3, 8, _model_near_a_fold, "near a fold", 50, 2),
        (5, 50, _ordered_model, "beyond β_c", 2, 20),
        (10, 50, _ordered_model, "beyond β_c", 2, 20),
    ):
        ours, peer = min((_race(d, draw(generator, d, k)) for _ in range(count)), key=lambda pair: pair[1] / pair[0])
        case = f"d = {d}, k = {k}, {where}, worst of {count}"
        yield Row("fixed_points", case, ours, "FLINT complex_roots", peer, least)
    for k in (8, 50, 200):
        model, h, ratio = _ordered_model(generator, 3, k)
        ours, peer = timed(partial(model.fixed_points, f"log({ratio})"), 20), timed(partial(_ten_starts, 3, h, ratio))
        yield Row("fixed_points", f"d = 3, k = {k}", ours, "mpmath.findroot, ten starts", peer, 2)
    for k, count, most in ((16, 30, 1), (100, 5, 20)):
        ds = [generator.randint(2, 10) for _ in range(count)]
        models = [Model(d, h=sample_sequence(d, k, n, seed)) for n, d in enumerate(ds)]
        slowest = max(timed(partial(phase_diagram, model), 1) for model in models)
        yield Row("phase_diagram", f"k = {k}, slowest of {count}", slowest, most_seconds=most)
    small, large = (",".join(map(str, sample_sequence(4, k, 2, seed))) for k in (16, 100))
    with tempfile.TemporaryDirectory() as folder:
        for case, most, *arguments in (
            ("k = 5", 1, "solve", "--d", 4, "--h", "0,1,1,1,1,0", "--beta", 1),
            ("10,000 digits", None, "solve", "--d", 4, "--h", "0,1,1,1,1,0", "--beta", 1, "--digits", 10_000),
            ("d = 1,000,000", None, "solve", "--d", 10**6, "--h", small, "--beta", "0.001"),
            ("k = 1,000", None, "solve", "--d", 3, "--h", "quadratic", "--k", 1_000, "--beta", "0.001"),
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
