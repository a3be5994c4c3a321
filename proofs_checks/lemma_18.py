"""Lemma 18: a factor's outgoing message grows with each incoming one."""

from sympy import Expr, exp, log

from proofs_checks import bc_le_ad
from proofs_checks.common.cube import SMALL, cube
from proofs_checks.common.letters import A, B, C, D, M, i, last
from proofs_checks.lemma_12 import ratio_in_letters
from verify import Claim, Equal, Model, Relation, d, k
from verify.proofs import Algebra, EachK, Erratum, Formulas, Step, Termwise, field_sum

_letters = {A: M.A, B: M.B, C: M.C, D: M.D}
_m, _printed_rate = ratio_in_letters(last)

_splits = [
    Step(
        f"Split the {name} by the last spin",
        Equal(field_sum(k - 2, ones, last), up * exp(last) + down),
        by=Termwise(i, 0, k - 1, {up: 1}),
    )
    for name, ones, up, down in (("numerator", 1, M.A, M.B), ("denominator", 0, M.C, M.D))
]
last_spin = Step("m in terms of A, B, C and D", Equal(M.message, _m.xreplace(_letters)), by=Algebra(*_splits))
derivative = Step(
    "Its derivative, derived and compared with the printed one",
    Equal(M.message.diff(last), _printed_rate.xreplace(_letters)),
    by=Algebra(last_spin.derivative(last)),
)
rises = Step(
    "m rises in its last argument",
    M.message.diff(last) >= 0,
    by=Algebra(bc_le_ad.plain, _printed_rate.xreplace(_letters) >= 0, derivative),
)


def _as_defined(model: Formulas) -> Relation:
    return Equal(model.message, log(cube(model, (1,), model.ts)) - log(cube(model, (0,), model.ts)))


def _first_display(factor: Expr | int) -> Relation:
    model, z = Model(k=3), exp(last)
    return Equal(model.message, model.specialise(log(M.A * z + M.B) - factor * log(M.C * z + M.D)))


claim = Claim(
    "lemma-18",
    rises,
    title="A factor's message rises with each incoming message",
    text="m(t₁, …, t_{k−1}) is non-decreasing in each argument. It is written in the elementary symmetric polynomials "
    "of the e^{t_j}, so the last argument stands for any.",
    domain="every k, h and β, and all real t₁, …, t_{k−1}",
    steps=[EachK.of(rises), EachK("m is the printed sum over all spin vectors", _as_defined, SMALL)],
    errata=[
        Erratum(
            "Lemma 18, proof",
            "a factor d − 1 before the second logarithm",
            "no such factor",
            check=lambda: (_first_display(d - 1), _first_display(1)),
        ),
        Erratum("§4, the definition of m", "the sums over i have no upper limit", "i runs to k − 1"),
    ],
)
