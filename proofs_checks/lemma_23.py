"""Lemma 23: no Gibbs measure gives a factor a lower mean energy than the fixed point 𝔤(β) does."""

from proofs_checks.common.letters import M
from proofs_checks.common.named import a_diagonal, slope
from verify import Claim, beta
from verify.proofs import Erratum, Step

at_largest, _bound = a_diagonal(beta, M.largest_zero()), a_diagonal(beta, 0)

claim = Claim(
    "lemma-23",
    Step(
        "Where 𝔤 = 0, the bound holds for the measure of the fixed point t⁺",
        at_largest <= _bound,
        given=slope(beta) <= 0,
    ),
    title="Minus the mean energy is at most a_β(𝔤, …, 𝔤)",
    text="Under any Gibbs measure of the tree, minus the mean energy of a factor is at most a_β(𝔤(β), …, 𝔤(β)).",
    comment="The measure of the fixed point t⁺ gives a_β(t⁺, …, t⁺), and 𝔤 is 0 as long as the slope of F at 0 is not "
    "positive.",
    uses=["lemma-6", "lemma-19", "lemma-20"],
    cites="A fixed point of belief propagation defines a Gibbs measure of the tree, with the marginals of Lemma 6.",
    errata=[
        Erratum("Lemma 23, proof", "assume that that", "assume that"),
        Erratum("Lemma 23, proof", "[−𝔤(β), 𝔤(β))]", "[−𝔤(β), 𝔤(β)]"),
    ],
)
