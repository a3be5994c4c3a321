"""Lemma 16: for t > 0, F rises with β."""

from sympy import Derivative, Expr, Sum, binomial, exp

from proofs_checks.common.cube import SMALL, cube
from proofs_checks.common.folded import F_folded, fold, ones
from proofs_checks.common.letters import M, h, i, j
from proofs_checks.common.named import F
from proofs_checks.common.shape import by_distance
from proofs_checks.lemma_17_repaired import falls_to_middle, g_positive
from verify import Claim, Equal, Relation, beta, d, k, t
from verify.proofs import Algebra, EachK, Erratum, Formulas, Pairs, Step, Termwise, index

_folded = Step(
    "The folded form rises, pair by pair",
    Derivative(F_folded, beta) >= 0,
    given=t > 0,
    by=Pairs(i, j, by=by_distance(falls_to_middle, using=(g_positive(s=i), g_positive(s=j)))),
)
rises = Step(
    "F rises with β", Derivative(F(beta, t), beta) >= 0, given=t > 0, by=Algebra(fold.derivative(beta), _folded)
)


def _displays(model: Formulas) -> list[Relation]:
    size, last_one, last_zero = model.k, cube(model, (1,), t), cube(model, (0,), t)
    with_f, with_g = cube(model, times=model.f), cube(model, times=model.g)
    f_h, g_h = (
        cube(model, times=lambda v: model.f(v) * model.h[v]),
        cube(model, times=lambda v: model.g(v) * model.h[v]),
    )
    return [
        Equal(size * last_one, exp(-t) * cube(model, (), t, times=int)),
        Equal(size * last_one, exp(-t) * with_f / 2),
        Equal(size * last_zero, with_g / 2),
        Equal(model.specialise(M.F.diff(beta)), (d - 1) * (with_f * g_h - f_h * with_g) / (with_f * with_g)),
    ]


def _first_display(inverse_temperature: Expr | int) -> Relation:
    """The numerator of F, against the display's right side, summed by the number of ones besides the last spin."""
    term = binomial(k - 1, index) * exp(-inverse_temperature * h[index + 1] + (index + 1) * t)
    return Equal(ones, exp(-t) * Sum(term, (index, 0, k - 1)))


claim = Claim(
    "lemma-16",
    rises,
    title="F rises with β for t > 0",
    text="For t > 0 and β ≥ 0, the derivative of F by β is not negative.",
    argument="Average the two weights in F with their reverses. Up to factors free of β, they become sums over i of "
    "w_i f(i) and of w_i g(i), where w_i is the binomial coefficient times e^{−βh_i}. So the derivative of F by β is a "
    "positive multiple of the sum over i and j of w_i w_j (h_i − h_j) (f(j) g(i) − f(i) g(j)). Towards k/2, h rises, "
    "since it is symmetric and concave, and f/g falls, by Lemma 17 (repaired). So the two differences never have "
    "opposite signs.",
    steps=[EachK.of(rises), EachK("The displays of the proof, with the derivative derived", _displays, SMALL)],
    errata=[
        Erratum(
            "Lemma 16, proof, first display",
            "exp(−H …) on both sides. The identity is true, but it is the numerator of F only for β = 1",
            "exp(−βH …)",
            check=lambda: (_first_display(1), Step("", _first_display(beta), by=Termwise(i, 0, k - 1))),
        ),
        Erratum("Lemma 16, proof, last display", "H(|v|)", "H(v)"),
        Erratum(
            "§3, last paragraph",
            "∂_tF(β_c, 0) = 0",
            "add “if β_c is finite”; it is infinite for constant h, and for d = k = 2",
        ),
    ],
)
