"""The monotonicity of 𝔤, as a claim about the largest zero of F."""

from proofs_checks import lemma_16
from proofs_checks.common import far
from proofs_checks.common.letters import M, at, r, s, x, y
from proofs_checks.common.named import F
from proofs_checks.oddness import zero_at_origin
from verify import Claim, Equal, beta, t
from verify.proofs import Algebra, Cases, Disproof, EachK, IntermediateValue, Monotone, Sampled, Step, every

_later = F(beta + x, t)
_bound = every(y, y <= r, given=Equal(at(_later, t, y), 0))
_far = at(far.BOUND, beta, beta + x)

_no_smaller = Step(
    "F at a larger β is no smaller",
    _later >= F(beta, t),
    given=[t > 0, x >= 0],
    by=Monotone(F(s, t), s, beta, beta + x, by=Algebra(lemma_16.rises(beta=s))),
)
_zero_beyond = Step(
    "Where F is not negative, a zero lies at that point or beyond it",
    t <= r,
    given=[x >= 0, _bound, _later >= 0],
    by=IntermediateValue(
        at(_later, t, s),
        s,
        t,
        _far,
        by=Algebra(far.below_line(beta=beta + x), far.below_line(beta=beta + x, t=_far)),
        then=Algebra(_bound(s)),
    ),
)

claim = Claim(
    "largest-zero-monotone",
    Step(
        "A bound on the zeros at β + x is a bound on the zeros at β",
        t <= r,
        given=[x >= 0, _bound, Equal(F(beta, t), 0)],
        by=Cases(t > 0, by=Algebra(zero_at_origin(beta=beta + x), _bound(0), _no_smaller, _zero_beyond)),
    ),
    title="The largest zero of F rises with β",
    text="t⁺(β), the largest zero of F(β, ·), is non-decreasing in β for every h: in the statement, take t⁺(β) for t "
    "and t⁺(β + x) for r. But t⁺ need not be continuous. If F(β, s) < 0 < F(β, t) with 0 < s < t, then s is no zero at "
    "any smaller β, and t⁺ > t at any larger one, so t⁺ jumps over s.",
    domain="every d, k, h and β",
    steps=[
        EachK.of(far.gain),
        Sampled(Step("t⁺ does not fall as β rises", M.largest_zero() <= M.largest_zero(beta + x), given=x > 0)),
        Disproof(Step("t⁺ jumps over no value", at(M.F, t, s) >= 0, given=[s > 0, s < t, M.F > 0])),
    ],
)
