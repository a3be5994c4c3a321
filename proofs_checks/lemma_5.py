"""Lemma 5: on a tree, the cavity marginals satisfy the equations of belief propagation."""

from math import prod

from sympy import Expr, exp

from proofs_checks.common.letters import plain_log
from proofs_checks.common.trees import TREE_KS, Tree, assignments
from verify import Claim, Equal, Model, Relation
from verify.proofs import EachK, Erratum, Formulas


def _to_factor(model: Formulas) -> Relation:
    tree = Tree(model)
    incoming = [prod(tree.to_variable(f, 0, spin) for f in tree.outer if 0 in f) for spin in (0, 1)]
    return Equal(tree.to_factor(0, tree.centre, 1), incoming[1] / sum(incoming))


def _to_variable(model: Formulas, as_printed: bool = False) -> Relation:
    tree = Tree(model)
    centre = tree.centre
    weights = [
        (x[0], tree.psi(centre, x) * prod(tree.to_factor(j, centre, x[0 if as_printed else j]) for j in centre[1:]))
        for x in assignments(centre)
    ]
    return Equal(tree.to_variable(centre, 0, 1), sum(w for spin, w in weights if spin) / sum(w for _, w in weights))


def _in_logarithms(model: Formulas) -> list[Relation]:
    tree = Tree(model)
    centre = tree.centre
    u = [plain_log(tree.to_factor(j, centre, 1) / tree.to_factor(j, centre, 0)) for j in centre]

    def u_hat(factor: tuple[int, ...]) -> Expr:
        return plain_log(tree.to_variable(factor, 0, 1) / tree.to_variable(factor, 0, 0))

    return [
        Equal(exp(u[0]), exp(sum(u_hat(f) for f in tree.outer if 0 in f))),
        Equal(exp(u_hat(centre)), exp(model.message.xreplace(dict(zip(model.ts, u[1:], strict=False))))),
    ]


def _marginal(model: Formulas) -> list[Relation]:
    tree = Tree(model)
    messages = {(f, spin): tree.to_variable(f, f[0], spin) for f in tree.outer for spin in (0, 1)}
    total = sum(tree.around_centre(x, messages) for x in assignments(tree.centre))
    return [Equal(tree.probability(x), tree.around_centre(x, messages) / total) for x in assignments(tree.centre)]


claim = Claim(
    "lemma-5",
    title="Belief propagation is exact on a forest",
    text="On a forest, the marginals left by deleting factors are the one solution of the equations of belief "
    "propagation.",
    comment="The steps compare both sides with brute force on small trees, for all h, β and fields on the leaves.",
    cites="Mézard and Montanari, Information, Physics, and Computation, Theorem 14.1 and §14.2.3.",
    steps=[
        EachK("A variable sends the product of what its other factors send", _to_factor, TREE_KS),
        EachK("A factor sends its weight, summed against what its other variables send", _to_variable, TREE_KS),
        EachK("Equations (2), (3) and (5): the same in log-likelihood ratios", _in_logarithms, TREE_KS),
        EachK("Equation (1): the marginal of a factor's spins", _marginal, TREE_KS),
    ],
    errata=[
        Erratum(
            "Lemma 5, second equation (tried on a small tree with fields u_j on its leaves)",
            "ν_{j→a}(x_i) and ν_{j→a}(y_i)",
            "ν_{j→a}(x_j) and ν_{j→a}(y_j)",
            check=lambda: (_to_variable(Model(k=2), as_printed=True), _to_variable(Model(k=2))),
        ),
        Erratum("Lemma 5, first sentence", "ν̂_{i→a}", "ν̂_{a→i}"),
        Erratum("§2.1, before (1), and Lemma 6", "is a connected", "is connected"),
        Erratum("§2.1, equation (1)", "∂R is not defined", "the factors outside R with a neighbour in V_R"),
        Erratum("§2.1, equation (3), and the appendix's last display", "x_{∂_a}", "x_{∂a}"),
        Erratum("§2.1, last display", "p(x_R)", "p(x_{V_R})"),
    ],
)
