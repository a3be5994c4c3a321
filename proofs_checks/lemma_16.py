"""Lemma 16: for t > 0, F rises with β."""

from sympy import Expr, exp

from proofs_checks.common.cube import SMALL, cube
from proofs_checks.common.folded import F_folded, fold
from proofs_checks.common.letters import M, at, i, j
from proofs_checks.common.shape import by_distance
from proofs_checks.lemma_17_repaired import falls_to_middle, g_positive
from verify import Claim, Equal, Model, Relation, beta, d, t
from verify.proofs import Algebra, EachK, Erratum, Formulas, Pairs, Step

_folded = Step(
    "The folded form rises, pair by pair",
    F_folded.diff(beta) >= 0,
    given=t > 0,
    by=Pairs(i, j, by=by_distance(falls_to_middle, using=(g_positive(s=i), g_positive(s=j)))),
)
rises = Step("F rises with β", M.F.diff(beta) >= 0, given=t > 0, by=Algebra(fold.derivative(beta), _folded))


def _displays(model: Formulas) -> list[Relation]:
    k, ones, zeros = model.k, cube(model, (1,), t), cube(model, (0,), t)
    with_f, with_g = cube(model, times=model.f), cube(model, times=model.g)
    f_h, g_h = (
        cube(model, times=lambda v: model.f(v) * model.h[v]),
        cube(model, times=lambda v: model.g(v) * model.h[v]),
    )
    return [
        Equal(k * ones, exp(-t) * cube(model, (), t, times=int)),
        Equal(k * ones, exp(-t) * with_f / 2),
        Equal(k * zeros, with_g / 2),
        Equal(model.F.diff(beta), (d - 1) * (with_f * g_h - f_h * with_g) / (with_f * with_g)),
    ]


def _first_display(inverse_temperature: Expr | int) -> Relation:
    """The display's right side, against the numerator of F that it is to stand for."""
    model = Model(k=2)
    right = exp(-t) * at(cube(model, (), t, times=int), beta, inverse_temperature) / model.k
    return Equal(cube(model, (1,), t), right)


claim = Claim(
    "lemma-16",
    rises,
    title="F rises with β for t > 0",
    text="For t > 0 and β ≥ 0, the derivative of F by β is not negative.",
    steps=[EachK.of(rises), EachK("The displays of the proof, with the derivative derived", _displays, SMALL)],
    errata=[
        Erratum(
            "Lemma 16, first display",
            "exp(−H …) on both sides: a true identity, but its sides are not the numerator of F",
            "exp(−βH …)",
            check=lambda: (_first_display(1), _first_display(beta)),
        ),
        Erratum("Lemma 16, last display", "H(|v|)", "H(v)"),
        Erratum(
            "End of §3", "the slope at β_c is 0", "if β_c is finite; it is infinite for constant h and for d = k = 2"
        ),
    ],
)
