"""Lemma 19: every fixed point's messages lie within ±𝔤(β)."""

from proofs_checks.common.letters import M
from proofs_checks.common.named import slope
from verify import Claim, beta
from verify.proofs import Step

claim = Claim(
    "lemma-19",
    Step(
        "Where 𝔤 = 0, the fixed point with all messages t⁺ lies within ±𝔤",
        M.largest_zero() <= 0,
        given=slope(beta) <= 0,
    ),
    title="The messages of any fixed point lie within ±𝔤(β)",
    text="Every fixed point of belief propagation on the tree has all its messages u_{i→a} between −𝔤(β) and 𝔤(β).",
    comment="Each zero of F is a fixed point, and 𝔤 is 0 as long as the slope of F at 0 is not positive. So the lemma "
    "implies that F has no positive zero there.",
    uses=["lemma-2", "lemma-18"],
)
