"""Lemma 18: a factor's outgoing message grows with each incoming one."""

from sympy import exp, log

from proofs_checks import bc_le_ad
from proofs_checks.common.cube import SMALL, cube
from proofs_checks.common.letters import A, B, C, D, M, at, i, last, s, x
from proofs_checks.lemma_12 import ratio_in_letters
from verify import Claim, Equal, Relation, d, k, t
from verify.proofs import Algebra, EachK, Erratum, Formulas, Monotone, Step, Termwise, field_sum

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
_rate = Step(
    "That derivative is not negative",
    Relation(M.message.diff(last), ">=", 0),
    by=Algebra(bc_le_ad.plain, _printed_rate.xreplace(_letters) >= 0, derivative),
)
rises = Step(
    "m rises in its last argument",
    Relation(M.message, "<=", at(M.message, last, x)),
    given=last <= x,
    by=Monotone(at(M.message, last, s), s, last, x, by=Algebra(_rate(**{last.name: s}))),
)


def _as_defined(model: Formulas) -> list[Relation]:
    return [
        Equal(model.message, log(cube(model, (1,), model.ts)) - log(cube(model, (0,), model.ts))),
        Equal(model.message.xreplace(dict.fromkeys(model.ts, t)), model.m),
    ]


def _first_display() -> Relation:
    return Equal(M.message, log(M.A * exp(last) + M.B) - (d - 1) * log(M.C * exp(last) + M.D))


claim = Claim(
    "lemma-18",
    rises,
    title="A factor's message rises with each incoming message",
    text="m(t₁, …, t_{k−1}) is non-decreasing in each argument.",
    comment="It is written in the elementary symmetric polynomials of the e^{t_j}, so the last argument stands for "
    "any.",
    domain="every k, h and β, and all real t₁, …, t_{k−1}",
    steps=[
        EachK.of(_rate),
        EachK("m is the printed sum over all spin vectors, and on the diagonal (5) becomes (4)", _as_defined, SMALL),
    ],
    errata=[
        Erratum("§4, the definition of m", "the sums over i have no upper limit", "i runs to k − 1"),
        Erratum(
            "Lemma 18, proof, m in terms of A, B, C and D",
            "a factor d − 1 before the second logarithm",
            "no such factor",
            check=lambda: (_first_display(), last_spin),
        ),
    ],
)
