"""Theorem 1: the free energy density converges along every large-girth sequence."""

from sympy import log

from proofs_checks.common.letters import M
from verify import Claim, Equal, Prose, beta, t
from verify.proofs import EachK, Erratum

claim = Claim(
    "theorem-1",
    title="The free energy density converges",
    text="Along any sequence of (d, k)-biregular factor graphs whose girth tends to infinity, Φ_G(β) has a limit.",
    comment=Prose(
        "We read the theorem as saying that the limit exists; its value is Theorem 3. The paper's proof uses "
        "[[lemma-2]] and [[lemma-23]], which do not hold in general. But the theorem is true: it follows from "
        "[[theorem-3-repaired]]. That proof is this project's own, and no person has refereed it."
    ),
    uses=["theorem-3-repaired"],
    cites="This project's own proof of the repaired Theorem 3. No person has refereed it.",
    steps=[
        EachK(
            "At β = 0 the limit is Φ(0, 0) = log 2",
            lambda model: Equal(model.specialise(M.bethe.xreplace({beta: 0, t: 0})), log(2)),
        )
    ],
    errata=[
        Erratum(
            "§1, after Lemma 2",
            "“first order phase transition”, for a continuous 𝔤",
            "“continuous phase transition”; “first order” usually means a jump",
        ),
        Erratum(
            "§1, after Lemmas 2 and 4",
            "μ₁ belongs to 𝔤(β), equals μ₀ exactly when β ≤ β_c, and has the energy −(Φ(β, 𝔤(β)))′",
            "μ₁ belongs to the largest zero of F. The three statements need Lemma 2, and fail where that zero is "
            "positive before β_c",
        ),
        Erratum("§1 and §5, the weak limit", "a fixed variable node", "a fixed factor node"),
        Erratum("§1 and §5", "Let X ∈ {0, 1}^V a random vector", "Let X ∈ {0, 1}^V be a random vector"),
        Erratum("§1 and §5, the weak limit", "the expectation over", "the expectation is over"),
        Erratum("§5, the display that applies Lemma 7", "Φ(0, g(0))", "Φ(0, 𝔤(0))"),
    ],
)
