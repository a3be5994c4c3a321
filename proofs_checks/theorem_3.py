"""Theorem 3: the limit is the Bethe value at 𝔤(β)."""

from proofs_checks.common.letters import M, at, h
from verify import Claim, beta, d, k, t
from verify.proofs import Disproof, Step

claimed_limit, ground_states = at(M.bethe, t, 0), -beta * d * h[0] / k

_where_zero = {"conclusion": claimed_limit >= ground_states, "given": M.slope <= 0}

claim = Claim(
    "theorem-3",
    Step("Where 𝔤 = 0, the claimed limit is at least a ground state's log-weight per variable", **_where_zero),
    title="The limit is the Bethe value Φ(β, 𝔤(β))",
    text="The limit in Theorem 1 equals Φ(β, 𝔤(β)), where 𝔤(β) = 0 as long as the slope of F at 0 is not positive. On "
    "every graph the configuration of all zeros has the weight exp(−β h₀ d |V| / k), and Z_G is no smaller. So the "
    "theorem implies the inequality below.",
    uses=["lemma-2", "lemma-7", "lemma-23", "ruozzi-bound", "equation-7"],
    cites="For every d and k there are (d, k)-biregular graphs of arbitrarily large girth.",
    steps=[
        Disproof(
            Step("The same inequality, at a model where it comes down to 33⁷ ≥ 2³⁶", **_where_zero),
            {"d": 7, "h": [0, 1, 1, 1, 1, 1, 0], "beta": "log(2)"},
        )
    ],
    exhibits=lambda model: {
        "The claimed limit Φ(β, 0)": model.specialise(claimed_limit),
        "A lower bound for Φ_G on every graph": model.specialise(ground_states),
    },
)
