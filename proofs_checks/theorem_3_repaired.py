"""What survives of Theorems 1 and 3."""

from proofs_checks.common.letters import M, at
from proofs_checks.theorem_3 import ground_states
from verify import Claim, t
from verify.proofs import Disproof, Sampled, Step

_at_largest = at(M.bethe, t, M.largest_zero())

claim = Claim(
    "theorem-3-repaired",
    title="The limit when (d − 1)(k − 4) ≤ 2, and two bounds otherwise",
    text="If (d − 1)(k − 4) ≤ 2, Theorems 1 and 3 hold as printed. For every d, k and h, along any large-girth "
    "sequence, lim inf Φ_G is at least the largest Bethe value over the zeros of F. And lim sup Φ_G is at most Φ(β, "
    "t⁺(β)) plus, for each jump of the largest zero t⁺ at some β_j ≤ β, the fall Φ(β_j, t⁺(β_j−)) − Φ(β_j, t⁺(β_j)). "
    "The bounds meet until t⁺ first jumps.",
    comment="Putting t⁺ for 𝔤 does not rescue the original: its Bethe value can lie below Ruozzi's bound at 0.",
    uses=["lemma-2-repaired", "lemma-7", "lemma-23-repaired", "largest-zero-monotone", "ruozzi-bound", "equation-7"],
    cites=[
        "The Gibbs measures of a large-girth sequence have a subsequence that converges locally to a Gibbs measure "
        "of the tree (Sly and Sun).",
        "The paper's interpolation in β, with Fatou's lemma, carried out between the jumps of t⁺. It is argued on "
        "paper.",
    ],
    steps=[
        Sampled(Step("The Bethe value at t⁺ passes the test that refutes Theorem 3", _at_largest >= ground_states)),
        Disproof(
            Step("With t⁺ for 𝔤, the claimed limit is at least Ruozzi's bound at 0", _at_largest >= at(M.bethe, t, 0))
        ),
    ],
)
