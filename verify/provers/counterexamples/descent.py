"""The Nelder–Mead method in many digits. SciPy's works in doubles, which cannot see a dip of 1e-40."""

from collections.abc import Callable, Sequence
from typing import Any

from flint import arb

Vector = list[arb]


def descend(score: Callable[[Vector], Any], start: Vector, steps: Sequence[arb], iterations: int) -> Vector:
    """A point near a local minimum of the score, which need only be comparable. Works at Arb's current precision."""

    def towards(origin: Vector, target: Vector, share: float) -> tuple[Any, Vector]:
        vector = [(a + (b - a) * share).mid() for a, b in zip(origin, target, strict=True)]
        return score(vector), vector

    corners = [start, *([*start[:n], start[n] + step, *start[n + 1 :]] for n, step in enumerate(steps))]
    simplex = [(score(corner), corner) for corner in corners]
    for _ in range(iterations):
        simplex.sort(key=lambda vertex: vertex[0])
        best, worst = simplex[0], simplex[-1]
        if not best[0] < worst[0] and all(a == b for a, b in zip(best[1], worst[1], strict=True)):
            break
        centre = [sum(column) / len(column) for column in zip(*(corner for _, corner in simplex[:-1]), strict=True)]
        new = towards(centre, worst[1], -1)
        if new[0] < best[0]:
            new = min(new, towards(centre, worst[1], -2), key=lambda vertex: vertex[0])
        elif not new[0] < simplex[-2][0]:
            new = towards(centre, worst[1], -0.5 if new[0] < worst[0] else 0.5)
        if new[0] < worst[0]:
            simplex[-1] = new
        else:
            simplex[1:] = [towards(best[1], corner, 0.5) for _, corner in simplex[1:]]
    return min(simplex, key=lambda vertex: vertex[0])[1]
