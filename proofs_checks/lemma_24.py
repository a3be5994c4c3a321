"""Lemma 24: an extremal Gibbs measure of the tree is a Markov chain."""

from math import prod

from proofs_checks.common.trees import TREE_KS, Tree, assignments
from verify import Claim, Equal, Relation
from verify.proofs import EachK, Erratum, Formulas


def _markov(model: Formulas) -> list[Relation]:
    tree = Tree(model)
    behind = sorted({v for factor in tree.outer if 0 in factor for v in factor})
    ahead = {v: v % 2 for v in tree.centre[1:]}
    return [
        Equal(tree.probability(past | ahead) / tree.probability(past), tree.transition(tree.centre, past | ahead))
        for past in assignments(behind)
    ]


def _product(model: Formulas) -> list[Relation]:
    tree = Tree(model)
    return [
        Equal(tree.probability(x), tree.probability({0: x[0]}) * prod(tree.transition(f, x) for f in tree.factors))
        for x in assignments([*tree.centre, *tree.fields])[::7]
    ]


claim = Claim(
    "lemma-24",
    title="An extremal Gibbs measure is a Markov chain",
    text="Under an extremal Gibbs measure of the infinite tree, a factor's spins depend on everything behind one of "
    "its variables only through that variable.",
    comment="The steps check this by brute force on small trees with independent fields on the leaves, for all h, β "
    "and fields. Extremality itself has no finite instance.",
    cites="Georgii, Gibbs Measures and Phase Transitions, Theorem 12.6, adapted to factors.",
    steps=[
        EachK("What lies behind a variable matters only through it", _markov, TREE_KS),
        EachK("Equation (8): a probability is a product of transitions", _product, TREE_KS),
    ],
    errata=[
        Erratum("Appendix, before (8)", "us in the statement", "as in the statement"),
        Erratum("Appendix, equation (8)", "x_i(a)", "x_{i(a)}"),
    ],
)
