"""Random models held against an independent computation, in plain mpmath and with FLINT's roots of G."""

import random
from collections.abc import Sequence
from itertools import accumulate
from math import comb, prod
from typing import Any

import mpmath
from flint import ctx, fmpq, fmpq_poly, fmpz_mpoly_ctx, fmpz_poly

from verify import Model
from verify.errors import Undecided
from verify.factor_model.sequences import from_rays
from verify.numeric.enclosure import Enclosure
from verify.phases.diagram import phase_diagram
from verify.phases.solution import solve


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
    return sum(
        not (real(e.lo) - slack <= value <= real(e.hi) + slack and (e.is_tight or abs(value) < slack))
        for e, value in pairs
    )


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
    if diagram.reason or diagram.beta_c is None:
        raise Undecided(diagram.reason)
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

        pairs = [(solution.free_energy.value, max(reference.bethe(beta, t) for t in ts))]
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


def random_energies(generator: random.Random, k: int, is_concave: bool) -> list[fmpq]:
    """Whole energies without symmetry. Few kinks, at random places, make for several transitions."""
    if not is_concave:
        return [fmpq(generator.randint(-3, 3)) for _ in range(k + 1)]
    kinks = [generator.choice([0, 0, 0, 1, 2]) for _ in range(k - 1)]
    kinks[generator.choice([0, -1])] += generator.randint(1, 4)
    slopes = accumulate((-kink for kink in kinks), initial=generator.randint(0, sum(kinks)))
    return [*map(fmpq, accumulate(slopes, initial=0))]


def _factor(w: Sequence[fmpq], size: int, ones: int, z: Any) -> Any:
    return sum(comb(size, i) * real(w[i + ones]) * z**i for i in range(size + 1))


def activity_for(d: int, w: Sequence[fmpq], t: float) -> fmpq:
    """e^B, to four digits, for the field B at which t is a fixed point."""
    z, k = mpmath.exp(t), len(w) - 1
    activity = z * (_factor(w, k - 1, 0, z) / _factor(w, k - 1, 1, z)) ** (d - 1)
    unit = fmpq(10) ** (int(mpmath.floor(mpmath.log10(activity))) - 3)
    return int(activity / real(unit)) * unit


def polynomial_in_a_field(d: int, w: Sequence[fmpq], activity: fmpq) -> fmpq_poly:
    """The polynomial whose positive roots are the ratios u that a factor sends, where e^t = activity·u^(d−1)."""
    k, g = len(w) - 1, fmpq_poly([])
    for i in range(k):
        g += comb(k - 1, i) * activity**i * fmpq_poly([-w[i + 1], w[i]]).left_shift((d - 1) * i)
    return g


def misses_in_a_field(generator: random.Random) -> tuple[int, int]:
    """The wrong or missing answers for a random model in a field, and its number of zeros.

    Half the models are concave, a quarter have any h, and a quarter have weights with zeros.
    """
    d, k, kind = generator.randint(2, 6), generator.randint(2, 10), generator.randrange(4)
    h, ratio = random_energies(generator, k, kind < 2), fmpq(generator.randint(101, 400), 100)
    w = [ratio ** -int(energy) for energy in h]
    if kind == 3:
        for i in generator.sample(range(k + 1), generator.randint(1, max(1, k - 2))):
            w[i] = fmpq(0)
    activity = activity_for(d, w, generator.gauss(0, 2))
    if not polynomial_in_a_field(d, w, activity):  # every t is a fixed point, and `solve` refuses such a model
        return misses_in_a_field(generator)
    field = f"log({activity})"
    solution = (
        solve(Model(d, weights=w), field=field) if kind == 3 else solve(Model(d, h=h), f"log({ratio})", field=field)
    )
    with mpmath.workdps(130), ctx.workprec(450):
        roots = polynomial_in_a_field(d, w, activity).complex_roots()
        us = sorted(real(u.real.mid().fmpq()) for u, _ in roots if u.imag.is_zero() and u.real > 0)
        points, fugacity = solution.fixed_points, real(activity)
        if activity == 1 and w == w[::-1]:
            us = us[len(us) // 2 :]
        if len(us) != len(points):
            return 1, len(us)

        def iterate(t: Any) -> Any:
            z = mpmath.exp(t)
            return mpmath.log(fugacity * (_factor(w, k - 1, 1, z) / _factor(w, k - 1, 0, z)) ** (d - 1))

        energies = [
            (-mpmath.log(real(weight)) if weight else 0) if kind == 3 else real(x)
            for weight, x in zip(w, h, strict=True)
        ]
        pairs, values, wrong = [], [], 0
        for point, u in zip(points, us, strict=True):
            z, odds = fugacity * u ** (d - 1), fugacity * u**d
            total, t = _factor(w, k, 0, z), mpmath.log(z)
            values.append(mpmath.log(1 + odds) + d * mpmath.log(total) / k - d * mpmath.log(1 + z * u))
            energy = sum(comb(k, i) * real(w[i]) * z**i * energies[i] for i in range(k + 1)) * d / k / total
            pairs += [(point.t, t), (point.bethe, values[-1]), (point.energy, energy)]
            pairs.append((point.magnetisation, (odds - 1) / (odds + 1)))
            wrong += point.stable != (abs(mpmath.diff(iterate, t)) < 1)
        for end, beside, extra in ((0, 1, 0), (k, k - 1, mpmath.log(fugacity))):
            if w[end] and not w[beside]:
                values.append(extra + d * mpmath.log(real(w[end])) / k)
        pairs.append((solution.free_energy.bethe, max(values)))
        for state, value in zip((*points, *solution.frozen_states), values, strict=True):
            wrong += (state.dominant is not False) != (value > max(values) - mpmath.mpf(10) ** -100)
        is_covered = all(w) and all(w[i] ** 2 <= w[i - 1] * w[i + 1] for i in range(1, k))
        wrong += (solution.free_energy.value is not None) != is_covered
        return wrong + _missed(pairs), len(us)


def critical_points(d: int, h: Sequence[fmpq], top: float) -> list[tuple[float, float]]:
    """β and t of each critical point with β ≤ top, for a whole h, from a discriminant in exact arithmetic."""
    y, z = fmpz_mpoly_ctx.get(("y", "z")).gens()
    k, w = len(h) - 1, [y ** int(energy - min(h)) for energy in h]
    below, above = (sum(comb(k - 1, i) * w[i + ones] * z**i for i in range(k)) for ones in (0, 1))
    numerator = (d - 1) * z * (above.derivative("z") * below - below.derivative("z") * above) - above * below
    numerator = prod(factor for factor, _ in numerator.factor_squarefree()[1] if factor.degrees()[1])
    degree = int(numerator.degrees()[1])
    if degree < 2:
        return []
    discriminant = {int(power): c for (power, _), c in numerator.discriminant("z").to_dict().items()}
    found = []
    with mpmath.workdps(100), ctx.workprec(330):
        for root, _ in fmpz_poly([discriminant.get(n, 0) for n in range(max(discriminant) + 1)]).complex_roots():
            if root.imag.is_zero() and mpmath.exp(-top) < (value := real(root.real.mid().fmpq())) < 1:
                q = [mpmath.mpf(0)] * (degree + 1)
                for (power, n), c in numerator.to_dict().items():
                    q[-1 - int(n)] += int(c) * value ** int(power)
                slope = [c * (len(q) - 1 - n) for n, c in enumerate(q[:-1])]
                for x in mpmath.polyroots(slope, maxsteps=2_000, extraprec=400):
                    is_positive = abs(x.imag) < 1e-20 and x.real > 0
                    if is_positive and abs(mpmath.polyval(q, x)) < 1e-70 * mpmath.polyval([*map(abs, q)], x.real):
                        found.append((float(-mpmath.log(value)), float(mpmath.log(x.real))))
    return sorted(found)


def misses_in_the_plane(generator: random.Random) -> tuple[int, int]:
    """The wrong or missing critical points of a random small model, and how many it has."""
    d, k = generator.randint(3, 9), generator.randint(3, 5)
    h = random_energies(generator, k, is_concave=generator.random() < 0.6)
    plane = Model(d, h=h).phase_plane("0..3", digits=15)
    if plane.reason:
        raise Undecided(plane.reason)
    expected = critical_points(d, h, 3)
    matched = sum(
        any(abs(float(point.beta) - beta) + abs(float(point.t) - t) < 1e-12 for point in plane.critical_points)
        for beta, t in expected
    )
    return max(len(expected), len(plane.critical_points)) - matched, len(expected)
