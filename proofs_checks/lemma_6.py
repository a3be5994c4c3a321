"""Lemma 6: an extremal Gibbs measure is given by a fixed point of belief propagation. The appendix proves it."""

from math import prod

from sympy import Expr, exp

from proofs_checks.common.letters import plain_log
from proofs_checks.common.trees import TREE_KS, Factor, Tree, assignments
from verify import Claim, Equal, Model, Relation
from verify.proofs import EachK, Erratum, Formulas


def _ell(tree: Tree, factor: Factor, spin: int) -> Expr:
    return tree.psi(factor, {factor[0]: spin}) / tree.transition(factor, {factor[0]: spin})


def _messages(tree: Tree) -> dict[tuple[Factor, int], Expr]:
    return {(f, spin): _ell(tree, f, spin) for f in tree.outer for spin in (0, 1)}


def _ratios(model: Formulas) -> list[Relation]:
    tree = Tree(model)
    halo, x = dict.fromkeys(tree.fields, 0), {v: int(v == 0) for v in tree.centre}
    both, nothing = tree.probability(x | halo), tree.probability(dict.fromkeys(x, 0) | halo)
    return [
        Equal(tree.probability(x) / both, 1 / prod(tree.transition(f, x) for f in tree.outer)),
        Equal(both / nothing, prod(tree.psi(f, x) / tree.psi(f, {}) for f in tree.factors)),
    ]


def _marginal(model: Formulas) -> list[Relation]:
    tree = Tree(model)
    Z = prod(tree.psi(f, {}) for f in tree.factors) / tree.probability(dict.fromkeys([*tree.centre, *tree.fields], 0))
    return [Equal(tree.probability(x), tree.around_centre(x, _messages(tree)) / Z) for x in assignments(tree.centre)]


def _in_logarithms(model: Formulas) -> list[Relation]:
    tree = Tree(model)
    u_hat = {f: plain_log(_ell(tree, f, 1) / _ell(tree, f, 0)) for f in tree.outer}
    table = [
        (x, tree.psi(tree.centre, x) * exp(sum(x[f[0]] * u_hat[f] for f in tree.outer)))
        for x in assignments(tree.centre)
    ]
    (zeros, unit), *others = table
    return [Equal(tree.probability(x) / tree.probability(zeros), weight / unit) for x, weight in others]


def _fixed_point(model: Formulas, spin: int = 1, as_printed: bool = False) -> Relation:
    tree = Tree(model)
    ell = _messages(tree)
    terms = (
        tree.psi(tree.centre, x) * prod(ell[f, x[0 if as_printed else f[0]]] / ell[f, 0] for f in tree.outer if f[0])
        for x in assignments(tree.centre)
        if x[0] == spin
    )
    return Equal(_ell(tree, tree.centre, spin), sum(terms))


claim = Claim(
    "lemma-6",
    title="An extremal Gibbs measure comes from a fixed point",
    text="For each extremal Gibbs measure of the infinite tree there is a fixed point of belief propagation whose "
    "messages give all its finite marginals.",
    comment="The steps check the appendix's formulas against brute force on small trees, for all h, β and fields on "
    "the leaves.",
    uses=["lemma-24"],
    cites="The appendix's argument on the infinite tree, after Zachary.",
    steps=[
        EachK("The two ratios of probabilities", _ratios, TREE_KS),
        EachK("The marginal, in terms of ℓ̂ and Z", _marginal, TREE_KS),
        EachK("The marginal as the lemma gives it, in terms of û", _in_logarithms, TREE_KS),
        EachK(
            "ℓ̂ satisfies the equation of a factor's message",
            lambda model: [_fixed_point(model, spin) for spin in (0, 1)],
            TREE_KS,
        ),
    ],
    errata=[
        Erratum(
            "Appendix, fifth line of the computation of ℓ̂ (tried on a small tree with fields u_j on its leaves)",
            "ℓ̂_{b→i(a)}(x_{i(a)})",
            "ℓ̂_{b→i(b)}(x_{i(b)})",
            check=lambda: (_fixed_point(Model(k=2), as_printed=True), _fixed_point(Model(k=2))),
        ),
        Erratum("§2.2, first paragraph", "the these numbers from", "that these numbers form"),
        Erratum("§2.2, the Gibbs property", "the product over a ∈ R_F", "over a ∈ F_R"),
        Erratum("Lemma 6", "the subgraph of G", "the subgraph of 𝕋"),
        Erratum("Lemma 6", "Z only depend", "Z only depends"),
    ],
)
