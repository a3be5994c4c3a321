"""The Bethe value, magnetisation and energy at a fixed point, in Arb."""

from typing import NamedTuple

import sympy
from flint import arb, arb_poly, ctx

from verify.factor_model import symbols
from verify.factor_model.quantities import GENERAL, diagonal_sum
from verify.numeric import exact
from verify.numeric.arithmetic import ARB
from verify.numeric.programs import Program
from verify.phases.checker.exact_model import ExactModel, binomials

_TOTAL, _WEIGHTED = diagonal_sum(symbols.k, 0), diagonal_sum(symbols.k, 0, symbols.h[symbols.index])
(_OF_VARIABLE,) = GENERAL.phi.atoms(sympy.log) - {sympy.log(_TOTAL)}  # log(1 + the odds that a variable is 1)
_LOG_ODDS = Program([odds.exp for odds in _OF_VARIABLE.atoms(sympy.exp)], [symbols.d, symbols.t, symbols.field])
_FACTOR = Program(
    [GENERAL.phi, GENERAL.energy], [symbols.d, symbols.k, sympy.log(_TOTAL), _OF_VARIABLE, _TOTAL, _WEIGHTED]
)
_ZERO = arb(0)


class Quantities(NamedTuple):
    """Balls around what is measured at a fixed point."""

    bethe: arb
    magnetisation: arb
    energy: arb


def quantities(model: ExactModel, beta: arb, t: arb, field: arb = _ZERO) -> Quantities:
    """The quantities for every β, t and field in the balls, at the working precision.

    Where ones are the majority, we exchange 0 and 1. Then both logarithms are of 1 plus a number that is small at a
    large β, and so keep their digits.

    >>> print(quantities(ExactModel(3, [exact.log(1)] * 3), arb(1), arb(0)).bethe.str(5, radius=False))
    0.69315
    """
    d, k = arb(model.d), arb(model.k)
    (log_odds,) = _LOG_ODDS.bind(ARB, ctx.prec)(d, t, field)
    magnetisation, shift = (log_odds / 2).tanh(), _ZERO
    if log_odds > 0:
        model, t, log_odds, shift = model.mirrored, -t, -log_odds, field
    terms, z = [c * w for c, w in zip(binomials(model.k), model.weights(beta), strict=True)], t.exp()
    rest, base = z * arb_poly(terms[1:])(z), beta * exact.enclose(model.base)
    energies = (_ZERO if value is None else exact.enclose(value) for value in model.h)
    weighted = arb_poly([term * energy for term, energy in zip(terms, energies, strict=True)])(z)
    total, log_total = (rest, rest.log()) if model.h[0] is None else (1 + rest, rest.log1p())
    bethe, energy = _FACTOR.bind(ARB, ctx.prec)(d, k, log_total - base, log_odds.exp().log1p(), total, weighted)
    if model.d == model.k == 2 and model.is_soft and model.is_symmetric and t.is_zero() and field.is_zero():
        bethe = (terms[1] / 2).log1p() - base  # the formula would take log 2 from log(2 + 2 w_1), and lose a small w_1
    return Quantities(bethe + shift, magnetisation, energy)


def frozen_states(model: ExactModel, field: arb) -> list[Quantities]:
    """The quantities at the fixed points t = −∞ and t = +∞, where the model has them.

    All spins 0 is a fixed point if it is allowed and a single 1 in a factor is not. Likewise for all spins 1.
    """
    states = []
    for spin, (own, beside) in enumerate((model.h[:2], model.h[:-3:-1])):
        if own is not None and beside is None:
            energy = exact.enclose(own) * model.d / model.k
            states.append(Quantities(field * spin - energy, arb(2 * spin - 1), energy))
    return states
