"""Lemma 12: in non-negative fields, two ones weigh at least as much as two zeros."""

from sympy import Derivative, Expr, exp, log

from proofs_checks.bc_le_ad import sharps
from proofs_checks.common import named
from proofs_checks.common.letters import A, B, C, D, a, b, i, j, n, plain_log, x
from proofs_checks.common.shape import unimodal
from verify import Claim, Equal, Relation, k
from verify.proofs import (
    SYMMETRIC,
    Algebra,
    Argument,
    Arguments,
    Cases,
    EachK,
    Elementary,
    Erratum,
    Formulas,
    Step,
    Termwise,
    earlier,
    every,
    peel,
)

non_negative = every(j, Argument(j) >= 0, given=[j >= 1, j <= k - 2])


def _e(degree: Expr) -> Expr:
    return Elementary(degree, Arguments(n))


_top_heavy = Step(
    "In non-negative fields, the elementary symmetric polynomials lean towards high degrees",
    _e(a) <= _e(b),
    given=[non_negative, n >= 0, n <= k - 2, a <= b, a + b <= n],
    induction=n,
    by=Cases(
        [Equal(b, a), n >= 1],
        by=Algebra(
            non_negative(n),
            peel(n=n, i=a),
            peel(n=n, i=b),
            *(earlier(n=n - 1, a=low, b=high) for low, high in ((a - 1, b), (a, b - 1), (a - 1, b - 1))),
        ),
    ),
)
_mirror = k - 2 - i
more_ones = Step(
    "A ≥ D",
    named.A() >= named.D(),
    given=non_negative,
    by=Termwise(
        i, 0, k - 2, mirror=True,
        by=Cases(
            i <= _mirror,
            by=Algebra(
                SYMMETRIC(i),
                SYMMETRIC(i + 2),
                unimodal(a=i, b=i + 2),
                unimodal(a=_mirror, b=_mirror + 2),
                _top_heavy(n=k - 2, a=i, b=_mirror),
                _top_heavy(n=k - 2, a=_mirror, b=i),
            ),
        ),
    ),
)  # fmt: skip


def ratio_in_letters(argument: Expr) -> tuple[Expr, Expr]:
    """log(A e^x + B) − log(C e^x + D), and its derivative as Lemmas 12 and 18 print it."""
    top, bottom = A * exp(argument) + B, C * exp(argument) + D
    return log(top) - log(bottom), exp(argument) * (A * D - B * C) / (top * bottom)


_R, _printed_rate = ratio_in_letters(x)


def _the_function_r(model: Formulas) -> list[Relation]:
    R = plain_log(model.A) - plain_log(model.D)
    letters = dict(zip((A, B, C, D), map(model.specialise, sharps), strict=True)) | {x: model.ts[-3]}
    return [Equal(R, _R.xreplace(letters)), Equal(R.xreplace(dict.fromkeys(model.ts, 0)), 0)]


claim = Claim(
    "lemma-12",
    more_ones,
    title="A ≥ D in non-negative fields",
    text="If t₁, …, t_{k−2} ≥ 0, then A ≥ D.",
    comment="The paper shows that R = log A − log D starts at 0 and rises in each argument; its formulas are checked "
    "below. Our proof pairs each term with its mirror image.",
    domain="every k, h and β, and all t₁, …, t_{k−2} ≥ 0",
    steps=[
        EachK.of(more_ones, range(2, 7)),
        EachK("R in terms of A♯, B♯, C♯ and D♯, and R(0) = 0", _the_function_r, range(3, 10)),
        Step("The derivative of R, derived and compared with the printed one", Equal(Derivative(_R, x), _printed_rate)),
    ],
    errata=[
        Erratum("Lemma 12, proof", "non-negative on ℝ_{≥0}^{k−1}", "on ℝ_{≥0}^{k−2}"),
        Erratum("Lemma 12, proof", "A♯, B♯, C♯ and D♯ have the arguments t₁, …, t_{k−2}", "t₁, …, t_{k−3}"),
    ],
)
