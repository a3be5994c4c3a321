"""Lemma 23 with the largest zero of F in place of 𝔤."""

from sympy import log

from proofs_checks.common.letters import M, at, x
from proofs_checks.common.trees import TREE_KS, Tree, assignments
from proofs_checks.lemma_23 import at_largest
from verify import Claim, Equal, Relation, t
from verify.proofs import EachK, Formulas, Sampled, Step


def _energy(model: Formulas) -> Relation:
    tree = Tree(model)
    u = [log(tree.to_factor(v, tree.centre, 1) / tree.to_factor(v, tree.centre, 0)) for v in tree.centre]
    mean = sum(-model.h[sum(spins.values())] * tree.probability(spins) for spins in assignments(tree.centre))
    return Equal(mean, model.a.xreplace(dict(zip(model.ts, u, strict=True))))


claim = Claim(
    "lemma-23-repaired",
    title="Minus the mean energy is at most a_β(t⁺, …, t⁺)",
    text="Under any Gibbs measure of the tree, minus the mean energy of a factor is at most a_β(t⁺, …, t⁺), where t⁺ "
    "is the largest zero of F.",
    comment="The paper's proof carries over, with the repaired Lemma 19, and Lemma 20 on the box of radius t⁺. Lemma "
    "4 then follows as printed.",
    uses=["lemma-6", "lemma-19-repaired", "lemma-20"],
    cites="Every Gibbs measure is a mixture of extremal ones (Georgii, Gibbs Measures and Phase Transitions, §7.3).",
    steps=[
        EachK("On small trees, by brute force, minus the mean energy is a_β of the messages", _energy, TREE_KS),
        Sampled(
            Step(
                "Equal messages between ±t⁺ obey the bound",
                at(M.a_diagonal, t, x * M.largest_zero()) <= at_largest,
                given=[x > -1, x < 1],
            )
        ),
    ],
)
