"""Lemma 2: the zeros of F are t = 0 and one pair of branches that leaves it at β_c."""

from proofs_checks.common.letters import M
from verify import Claim
from verify.proofs import Step

claim = Claim(
    "lemma-2",
    Step("F has at most one positive zero", M.positive_zeros() <= 1),
    title="The zero set of F is a pitchfork",
    text="Besides t = 0, F(β, ·) vanishes only at ±𝔤(β) for β > β_c, where 𝔤 is differentiable, increasing, and tends "
    "to 0 at β_c.",
    comment="In particular there is never more than one positive zero.",
    uses=["lemma-13", "lemma-14", "lemma-15", "lemma-16"],
)
