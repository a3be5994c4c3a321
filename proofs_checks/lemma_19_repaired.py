"""Lemma 19 with the largest zero of F in place of 𝔤."""

from proofs_checks.common.letters import M, at, x
from verify import Claim, Relation, beta, t
from verify.proofs import EachK, Formulas, Sampled, Step


def _first_bound(model: Formulas) -> Relation:
    return Relation(model.message, "<=", beta * (model.h[model.k // 2] - model.h[0]))


claim = Claim(
    "lemma-19-repaired",
    title="The messages of any fixed point lie within ±t⁺(β)",
    text="Every fixed point of belief propagation on the tree has all its messages u_{i→a} between −t⁺(β) and t⁺(β), "
    "where t⁺ is the largest zero of F.",
    comment="The paper's proof carries over: its iteration starts above every message, and descends to the largest "
    "zero.",
    uses=["lemma-18", "oddness"],
    cites="The paper's induction on the infinite tree, and the convergence of a monotone bounded iteration to a fixed "
    "point.",
    steps=[
        Sampled(EachK("The iteration starts above every message", _first_bound)),
        Sampled(Step("Above t⁺ the iteration descends", at(M.F, t, M.largest_zero() + x) < 0, given=x > 0)),
    ],
)
