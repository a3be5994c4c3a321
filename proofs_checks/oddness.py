"""The first facts about F, from the start of §3."""

from sympy import Derivative, exp

from proofs_checks.common.cube import SMALL, cube
from proofs_checks.common.folded import fold, ones, with_f, with_g, zeros
from proofs_checks.common.letters import at, i, plain_log
from proofs_checks.common.named import F
from verify import Claim, Equal, Relation, beta, d, k, t
from verify.proofs import Algebra, EachK, Formulas, Step, Termwise, diagonal_sum, index

_reversed = Step(
    "Reversing t exchanges the folded sums",
    Equal(at(with_f, t, -t), exp(-k * t) * with_g),
    by=Termwise(i, 0, k),
)
odd = Step("F is odd in t", Equal(F(beta, -t), -F(beta, t)), by=Algebra(fold, fold(t=-t), _reversed, _reversed(t=-t)))
zero_at_origin = Step("F vanishes at 0", Equal(F(beta, 0), 0), by=Algebra(odd(t=0)))
_means = diagonal_sum(k - 1, 1, index) / ones - diagonal_sum(k - 1, 0, index) / zeros


def _over_the_cube(model: Formulas) -> Relation:
    return Equal(model.F, -t + (d - 1) * plain_log(cube(model, (1,), t) / cube(model, (0,), t)))


claim = Claim(
    "oddness",
    [
        odd,
        zero_at_origin,
        Step("At β = 0, F is −t", Equal(F(0, t), -t), by=Algebra()),
        Step(
            "∂F/∂t is a difference of two means", Equal(Derivative(F(beta, t), t), -1 + (d - 1) * _means), by=Algebra()
        ),
    ],
    title="F is odd, and its derivative",
    text="F(β, −t) = −F(β, t), so F(β, 0) = 0. Also F(0, t) = −t. And ∂F/∂t is −1 plus d − 1 times the rise in the "
    "mean number of ones among k − 1 spins, when the last spin turns from 0 to 1.",
    domain="every d, k, h, β and t",
    steps=[EachK.of(odd), EachK("F as a sum over all spin vectors", _over_the_cube, SMALL)],
)
