"""Lemma 11: F is concave on t ≥ 0. Every formula in its proof is right, but the last inference is not."""

from sympy import Derivative, Expr, exp, log

from proofs_checks import bc_le_ad, lemma_12
from proofs_checks.common.cube import cube
from proofs_checks.common.letters import A, B, C, D, M, last, plain_log
from proofs_checks.common.named import F
from proofs_checks.lemma_18 import last_spin
from verify import Claim, Equal, Relation, beta, d, t
from verify.proofs import Algebra, EachK, Erratum, Formulas, Sampled, Step

_z = exp(last)
_second = (d - 1) * _z * (B * C - A * D) * (A * C * _z**2 - B * D) / ((A * _z + B) ** 2 * (C * _z + D) ** 2)
_in_last = Derivative((d - 1) * (log(A * _z + B) - log(C * _z + D)), last, 2)
_derived = Step(
    "The second partial derivative, derived and compared with the printed one",
    Equal(_in_last, _second),
)
_in_letters = Step(
    "It is not positive if BC ≤ AD, B = C, A ≥ D and the argument is not negative",
    _in_last <= 0,
    given=[Equal(C, B), A >= D, last >= 0, B * C <= A * D],
)
_letters, _unmixed = {A: M.A, B: M.B, C: M.C, D: M.D}, Derivative(M.F2, last, 2)
_in_sums = Step(
    "F₂ has that second partial derivative",
    Equal(_unmixed, _in_last.xreplace(_letters)),
    by=Algebra(last_spin.derivative(last, last)),
)
unmixed = Step(
    "So each unmixed second partial of F₂ is not positive, as the paper shows",
    _unmixed <= 0,
    given=[lemma_12.non_negative, last >= 0],
    by=Algebra(bc_le_ad.plain, lemma_12.more_ones, _in_letters(A=M.A, B=M.B, C=M.C, D=M.D), _in_sums),
)
_derived_curvature = M.F.diff(t, 2, simplify=False)


def _on_diagonal(model: Formulas, expression: Expr) -> Expr:
    return expression.xreplace(dict.fromkeys(model.ts, t))


def _second_partials(model: Formulas) -> dict[str, Expr]:
    count, first = model.k - 1, model.F2.diff(model.ts[0])
    same, mixed = (_on_diagonal(model, first.diff(other)) for other in model.ts[:2])
    return {
        "One unmixed partial ∂²F₂/∂t₁²": same,
        "One mixed partial ∂²F₂/∂t₁∂t₂": mixed,
        "All k − 1 unmixed partials": count * same,
        "All (k − 1)(k − 2) mixed partials, which the proof omits": count * (count - 1) * mixed,
        "Their sum, ∂²F/∂t²": model.specialise(_derived_curvature),
    }


def _chain_rule(model: Formulas) -> list[Relation]:
    arguments, (_, _, same, mixed, whole) = model.ts[:-1], _second_partials(model).values()
    printed = -sum(arguments) / (model.k - 1) + (d - 1) * plain_log(
        cube(model, (1,), arguments) / cube(model, (0,), arguments)
    )
    return [
        Equal(model.F2, printed),
        Equal(model.specialise(M.F.diff(t)), _on_diagonal(model, sum(model.F2.diff(x) for x in arguments))),
        Equal(whole, same + mixed),
    ]


_curvature = Derivative(F(beta, t), t, 2)
concave = Step("F is concave on t ≥ 0", _curvature <= 0, given=t >= 0)

claim = Claim(
    "lemma-11",
    concave,
    title="F is concave on t ≥ 0",
    text="For every β ≥ 0, the function t ↦ F(β, t) is concave on t ≥ 0.",
    comment="The proof writes F as the diagonal of a function F₂ of k − 1 arguments, and shows correctly that each "
    "∂²F₂/∂t_i² is not positive at non-negative arguments. But ∂²F/∂t² is the sum of all second partials of F₂, and "
    "from k = 5 the mixed ones can outweigh the others.",
    uses=["lemma-10", "lemma-12"],
    steps=[
        Step("SymPy's second derivative of F is right", Equal(_curvature, _derived_curvature)),
        _derived,
        unmixed,
        Sampled(unmixed),
        EachK("F₂ is as printed, and ∂²F/∂t² is the sum of its unmixed and mixed partials", _chain_rule, range(2, 6)),
    ],
    errata=[
        Erratum("Lemma 11, proof, after Lemma 12", "t_{k−2} > 0", "t_{k−1} ≥ 0"),
        Erratum(
            "Lemma 11, proof, the display after “Therefore”", "(AC exp(2t_{k−1}) − BD))", "(AC exp(2t_{k−1}) − BD)"
        ),
    ],
    exhibits=_second_partials,
)
