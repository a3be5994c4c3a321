"""Lemma 4: the two extreme Gibbs measures minimise the energy of a factor."""

from proofs_checks.lemma_20 import even
from verify import Claim

claim = Claim(
    "lemma-4",
    title="The all-ones and all-zeros measures minimise the energy",
    text="Among the Gibbs measures of the tree, those with the boundary all ones or all zeros give a factor the least "
    "mean energy, and give it the same. The paper proves this as Lemma 23, which is false as printed. These two "
    "measures belong to the fixed points ±t⁺, so the repaired Lemma 23 gives the statement.",
    uses=["lemma-23-repaired"],
    cites="The messages of the measures with the boundary all ones or all zeros are the limits ±t⁺ of the monotone "
    "iteration.",
    steps=[even],
)
