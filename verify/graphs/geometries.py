"""Finite geometries, as lists of lines: the points are the variables and the lines are the factors."""

from itertools import product

import numpy as np
from flint import fmpz, fq_default_ctx

from verify import limits
from verify.errors import InputError


def projective_plane(q: int) -> np.ndarray:
    """PG(2, q): the lines y = mx + b and x = c over GF(q), each with a point at infinity, and the line of those."""
    primes = fmpz(limits.within("the order q of PG(2,q)", q, 2, limits.MAX_PLANE_ORDER)).factor()
    if len(primes) != 1:
        raise InputError(f"PG(2,{q}) does not exist: {q} is not a prime power")
    p, power = map(int, primes[0])
    field = fq_default_ctx(p, power)
    elements = [field(list(digits)) for digits in product(range(p), repeat=power)]
    position = {str(element): i for i, element in enumerate(elements)}
    plus = np.array([[position[str(x + y)] for y in elements] for x in elements])
    times = np.array([[position[str(x * y)] for y in elements] for x in elements])
    xs, infinity = np.arange(q), q * q + np.arange(q + 1)
    sloped = (q * xs + plus[times[:, None, :], xs[None, :, None]]).reshape(-1, q)
    affine = np.vstack([sloped, q * xs[:, None] + xs])
    return np.vstack([np.column_stack([affine, infinity.repeat(q)]), infinity])


def symplectic_quadrangle(p: int) -> np.ndarray:
    """W(p), for a prime p: the lines of PG(3, p) on which x₀y₁ − x₁y₀ + x₂y₃ − x₃y₂ vanishes."""
    points = np.array([x for x in product(range(p), repeat=4) if next(filter(None, x), 0) == 1])
    partners = points[:, [1, 0, 3, 2]] * [1, -1, 1, -1]
    collinear = points @ partners.T % p == 0
    # A quadrangle has no triangle, so the points collinear with two points of a line are that line.
    lines = [np.flatnonzero(collinear[x] & collinear[y]) for x, y in np.argwhere(np.triu(collinear, 1))]
    return np.unique(lines, axis=0)
