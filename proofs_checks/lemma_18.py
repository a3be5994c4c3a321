"""Lemma 18: a factor's outgoing message grows with each incoming one."""

from sympy import Derivative, exp, log

from proofs_checks import bc_le_ad
from proofs_checks.common.arguments import position_is_immaterial, sum_with
from proofs_checks.common.cube import SMALL, cube
from proofs_checks.common.letters import A, B, C, D, M, i, j, last, plain_log, s, x, y
from proofs_checks.common.named import message, message_with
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
    Equal(Derivative(message(last), last), _printed_rate.xreplace(_letters)),
    by=Algebra(last_spin.derivative(last)),
)
_rate = Step(
    "That derivative is not negative",
    Derivative(message(last), last) >= 0,
    by=Algebra(bc_le_ad.plain, _printed_rate.xreplace(_letters) >= 0, derivative),
)
rises = Step(
    "m rises in its last argument",
    message(last) <= message(x),
    given=last <= x,
    by=Monotone(message(s), s, last, x, by=Algebra(_rate(**{last.name: s}))),
)


_position = [j >= 1, j <= k - 1]
_moved = [
    Step(
        f"The {name} of m does not depend on the position of an argument",
        Equal(sum_with(x, ones), field_sum(k - 2, ones, x)),
        given=_position,
        by=Termwise(i, 0, k - 1, by=Algebra(position_is_immaterial(n=k - 2))),
    )
    for name, ones in (("numerator", 1), ("denominator", 0))
]
rises_in_each = Step(
    "m rises in its j-th argument",
    message_with(j, x) <= message_with(j, y),
    given=[_position, x <= y],
    by=Algebra(*(step(x=value) for step in _moved for value in (x, y)), rises(x=y, **{last.name: x})),
)


def _as_defined(model: Formulas) -> list[Relation]:
    return [
        Equal(model.message, plain_log(cube(model, (1,), model.ts)) - plain_log(cube(model, (0,), model.ts))),
        Equal(model.message.xreplace(dict.fromkeys(model.ts, t)), model.m),
    ]


def _first_display() -> Relation:
    return Equal(M.message, log(M.A * exp(last) + M.B) - (d - 1) * log(M.C * exp(last) + M.D))


claim = Claim(
    "lemma-18",
    rises_in_each,
    title="A factor's message rises with each incoming message",
    text="m(t₁, …, t_{k−1}) is non-decreasing in each argument.",
    comment="In the formal statement the j-th argument goes from x to y, and t₁, …, t_{k−2} are the others.",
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
