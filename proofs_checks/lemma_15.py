"""Lemma 15: the slope of F at 0 rises with β."""

from sympy import Derivative, Expr, Rational

from proofs_checks.common.cube import SMALL, cube
from proofs_checks.common.folded import F_folded, fold
from proofs_checks.common.letters import M, at, i, j, s, x
from proofs_checks.common.named import slope
from proofs_checks.common.shape import by_distance
from verify import Claim, Equal, Relation, beta, d, t
from verify.proofs import Algebra, EachK, Erratum, Formulas, Monotone, Pairs, Step

_folded = Step(
    "The folded form rises, pair by pair",
    Relation(at(F_folded.diff(t), t, 0).diff(beta), ">=", 0),
    by=Pairs(i, j, by=by_distance()),
)
_rate = Step(
    "The derivative of the slope by β is not negative",
    Derivative(slope(beta), beta) >= 0,
    by=Algebra(fold.derivative(t, beta, t=0), _folded),
)
rises = Step(
    "The slope rises with β",
    slope(beta) <= slope(beta + x),
    given=x >= 0,
    by=Monotone(slope(s), s, beta, beta + x, by=Algebra(_rate(beta=s))),
)


def _displays(model: Formulas) -> list[Relation]:
    k, half = model.k, Rational(model.k, 2)

    def f(v: int) -> Expr:
        return 2 * (v - half) ** 2 - half

    Z, one, zero = (cube(model, tail) for tail in ((), (1,), (0,)))
    counts = [cube(model, (spin,), times=int) for spin in (0, 1)]
    gamma = counts[1] - counts[0]
    mean_f, mean_h = cube(model, times=f) / Z, cube(model, times=lambda v: model.h[v]) / Z
    return [
        Equal(one, zero),
        Equal(one, Z / 2),
        Equal(model.slope, -1 + (d - 1) * (counts[1] / one - counts[0] / zero)),
        Equal(model.slope, -1 + (d - 1) * gamma / (Z / 2)),
        Equal(k * gamma, cube(model, times=lambda v: v * (v - 1) - (k - v) * v)),
        Equal(k * gamma, cube(model, times=lambda v: 2 * (v - half) ** 2 - half * k + (k - 1) * v)),
        Equal(cube(model, times=int), half * Z),
        Equal(k * gamma, cube(model, times=f)),
        Equal(model.slope, -1 + 2 * (d - 1) / k * mean_f),
        Equal(
            model.specialise(M.slope.diff(beta)),
            2 * (d - 1) / k * (mean_f * mean_h - cube(model, times=lambda v: model.h[v] * f(v)) / Z),
        ),
    ]


claim = Claim(
    "lemma-15",
    rises,
    title="The slope at 0 rises with β",
    text="The slope ∂F/∂t at t = 0 is a non-decreasing function of β.",
    comment="We read “monotone increasing” in this weak sense throughout, as the paper's proofs do.",
    domain="every d, k, h and β",
    steps=[
        Step("SymPy's slope is right", Equal(slope(beta), M.slope)),
        EachK.of(_rate),
        EachK("The displays of the proof, with the derivative derived", _displays, SMALL),
    ],
    errata=[
        Erratum("Lemma 15, proof, the sum with |v̄|", "an opening bracket is not closed", "close it at the line's end")
    ],
)
