"""Theorem 1: the free energy density converges along every large-girth sequence."""

from sympy import log

from proofs_checks.common.letters import M
from verify import Claim, Equal, beta, t
from verify.proofs import EachK, Erratum

claim = Claim(
    "theorem-1",
    title="The free energy density converges",
    text="Along any sequence of (d, k)-biregular factor graphs whose girth tends to infinity, Φ_G(β) has a limit. "
    "We read the theorem as saying that the limit exists; its value is Theorem 3.",
    uses=["lemma-2", "lemma-7", "lemma-23", "ruozzi-bound", "equation-7"],
    cites="The Gibbs measures of a large-girth sequence have a subsequence that converges locally to a Gibbs measure "
    "of the tree (Sly and Sun).",
    steps=[
        EachK(
            "The interpolation starts from Φ(0, 0) = log 2",
            lambda model: Equal(model.specialise(M.bethe.xreplace({beta: 0, t: 0})), log(2)),
        )
    ],
    errata=[
        Erratum("§1, after Lemma 2", "a first order phase transition, for continuous 𝔤", "a continuous transition"),
        Erratum(
            "§1, after Lemma 2",
            "𝔤(β) belongs to the measure μ₁, so μ₀ = μ₁ exactly when β ≤ β_c, and μ₁'s energy is −Φ(β, 𝔤(β))′",
            "the largest zero of F belongs to μ₁; all three statements fail where it is positive before β_c",
        ),
        Erratum("§1 and §5, the weak limit", "a is a fixed variable node", "a is a fixed factor node"),
        Erratum("§5, the display after Lemma 7 is applied", "Φ(0, g(0))", "Φ(0, 𝔤(0))"),
        Erratum("§5, Ruozzi's bound", "Φ(β₁, τ), and the polytope of G", "Φ_{G_n}(β₁, τ), and the polytope of G_n"),
    ],
)
