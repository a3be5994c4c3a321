"""The monotonicity of 𝔤, as a claim about the largest zero of F."""

from proofs_checks import lemma_16
from proofs_checks.common.letters import M, at, s, x
from verify import Claim, beta, t
from verify.proofs import Algebra, Disproof, Monotone, Step

claim = Claim(
    "largest-zero-monotone",
    Step("t⁺ does not fall as β rises", M.largest_zero() <= M.largest_zero(beta + x), given=x > 0),
    title="The largest zero of F rises with β",
    text="t⁺(β), the largest zero of F(β, ·), is non-decreasing in β for every h. The reason is the first step: F only "
    "rises with β, so a zero at t leaves a zero at or beyond t. But t⁺ need not be continuous. If F(β, s) < 0 < F(β, "
    "t) with 0 < s < t, then s is no zero at any smaller β, and t⁺ > t at any larger one, so t⁺ jumps over s.",
    domain="every d, k, h and β",
    steps=[
        Step(
            "F at a larger β is no smaller",
            at(M.F, beta, beta + x) >= M.F,
            given=[t > 0, x >= 0],
            by=Monotone(at(M.F, beta, s), s, beta, beta + x, by=Algebra(lemma_16.rises(beta=s))),
        ),
        Disproof(Step("t⁺ jumps over no value", at(M.F, t, s) >= 0, given=[s > 0, s < t, M.F > 0])),
    ],
)
