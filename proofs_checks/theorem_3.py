"""Theorem 3: the limit is the Bethe value at 𝔤(β)."""

from typing import Any

from sympy import Rational, log

from proofs_checks.common.letters import at, h
from proofs_checks.common.named import Phi, slope
from verify import Claim, Equal, Model, beta, d, k
from verify.proofs import Disproof, Step

claimed_limit, ground_states = Phi(beta, 0), -beta * d * h[0] / k

_where_zero = {"conclusion": claimed_limit >= ground_states, "given": slope(beta) <= 0}
_by_hand: dict[str, Any] = {"d": 7, "h": [0, 1, 1, 1, 1, 1, 0], "beta": "log(2)"}
_value = at(Model(_by_hand["d"], h=_by_hand["h"]).specialise(claimed_limit.doit()), beta, log(2))

claim = Claim(
    "theorem-3",
    Step("Where 𝔤 = 0, the claimed limit is at least a ground state's log-weight per variable", **_where_zero),
    title="The limit is the Bethe value Φ(β, 𝔤(β))",
    text="The limit in Theorem 1 equals Φ(β, 𝔤(β)).",
    comment="Where the slope of F at 0 is not positive, β ≤ β_c by §3's definition and Lemma 15, so 𝔤(β) = 0. On "
    "every graph, Z_G is at least the weight exp(−β h₀ d |V| / k) of the configuration of all zeros. So the theorem "
    "implies the inequality below. To see it fail by hand, take d = 7, h = (0, 1, 1, 1, 1, 1, 0) and e^β = 2: the "
    "slope is −1/11, and the claimed limit (7/6) log 33 − 6 log 2 is negative, while Z_G ≥ 1.",
    uses=["lemma-2", "lemma-7", "lemma-23", "ruozzi-bound", "equation-7"],
    cites="For every d and k there are (d, k)-biregular graphs of arbitrarily large girth.",
    steps=[
        Disproof(Step("The same inequality, where it comes down to 33⁷ ≥ 2³⁶", **_where_zero), _by_hand),
        Step("The claimed limit there", Equal(_value, Rational(7, 6) * log(33) - 6 * log(2))),
    ],
)
