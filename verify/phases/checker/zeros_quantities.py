"""The Bethe value, magnetisation and energy at a fixed point, in Arb."""

from collections.abc import Sequence
from typing import NamedTuple

import sympy
from flint import arb, arb_poly, ctx

from verify.factor_model import symbols
from verify.factor_model.quantities import GENERAL, diagonal_sum
from verify.numeric import exact
from verify.numeric.arithmetic import ARB
from verify.numeric.exact import Exact
from verify.numeric.programs import Program
from verify.phases.checker.zeros_equation import binomials, weights

_TOTAL, _WEIGHTED = diagonal_sum(symbols.k, 0), diagonal_sum(symbols.k, 0, symbols.h[symbols.index])
_SPIN = Program([GENERAL.t_v, GENERAL.magnetisation], [symbols.d, symbols.t])
_FACTOR = Program(
    [GENERAL.bethe, GENERAL.energy],
    [symbols.d, symbols.k, symbols.t, sympy.log(_TOTAL), sympy.log(1 - GENERAL.t_v), _TOTAL, _WEIGHTED],
)


class Quantities(NamedTuple):
    """Balls around what is measured at a fixed point."""

    bethe: arb
    magnetisation: arb
    energy: arb


def quantities(d: int, h: Sequence[Exact], beta: arb, t: arb) -> Quantities:
    """The quantities for every β and t ≥ 0 in the balls, at the working precision.

    Φ and the energy are even in t. At −t the two logarithms are of 1 plus a small number, and so keep their digits.

    >>> print(quantities(3, [exact.log(1)] * 3, arb(1), arb(0)).bethe.str(5, radius=False))
    0.69315
    """
    k, z, spin = len(h) - 1, (-t).exp(), _SPIN.bind(ARB, ctx.prec)
    terms = [c * w for c, w in zip(binomials(k), weights(h, beta), strict=True)]
    rest = z * arb_poly(terms[1:])(z)
    weighted = arb_poly([term * exact.enclose(value) for term, value in zip(terms, h, strict=True)])(z)
    logarithms = rest.log1p() - beta * exact.enclose(h[0]), (-spin(arb(d), -t)[0]).log1p()
    bethe, energy = _FACTOR.bind(ARB, ctx.prec)(arb(d), arb(k), -t, *logarithms, 1 + rest, weighted)
    if d == k == 2 and t.is_zero():  # the formula would take log 2 from log(2 + 2 w_1), and lose a small w_1
        bethe = (terms[1] / 2).log1p() - beta * exact.enclose(h[0])
    return Quantities(bethe, spin(arb(d), t)[1], energy)
