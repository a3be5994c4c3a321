"""Step 2 of the proof of Theorem 1: the Bethe functional is at most the largest Bethe value."""

from sympy import Add, binomial, exp, log

from verify import Claim, Equal, Model, Prose, Relation, beta, d, field, t
from verify.proofs import EachSize

ARGUMENT = r"""
Share the terms of each variable equally among its $d$ factors, and write $-S(\mu_v) = E \log \mu_v(x_v)$. By Jensen's
inequality for $\mu_a$, the share of a factor is at most $\log W(\mu_{v_1}, \dots, \mu_{v_k})$, where

$$W(\nu_1, \dots, \nu_k) = \sum_{y \in \{0, 1\}^k} w_{\lvert y \rvert} e^{B \lvert y \rvert / d}
\prod_j \nu_j(y_j)^{1 - 1/d}.$$

$W$ is continuous, so it has a maximum over the laws $\nu_j$ on $\{0, 1\}$. With all but two of them fixed, it is the
bilinear form of [[cauchy-schwarz-step]] in the vectors $\nu^{1 - 1/d}$. So putting $\nu_1$ for $\nu_j$ in a maximiser
gives a maximiser again. Do that for each $j$ in turn, until all the laws agree.

If the common law has $\nu(1)/\nu(0) = e^{(td - B)/(d - 1)}$, then $(d/k) \log W = \varphi(B, t)$. If it is degenerate,
$(d/k) \log W$ is a limit of $\varphi$. There are $nd/k$ factors, so their shares add up to at most $n \varphi^*$.
"""


def _with_equal_laws(k: int) -> list[Relation]:
    model, odds = Model(k=k, symmetric=False), (t * d - field) / (d - 1)
    log_law = [spin * odds - log(1 + exp(odds)) for spin in (0, 1)]
    W = Add(*(binomial(k, i) * exp(-beta * model.h[i] + i * t) for i in range(k + 1)))
    exponents = [
        Equal(
            field * i / d + (1 - 1 / d) * (i * log_law[1] + (k - i) * log_law[0]), i * t + k * (1 - 1 / d) * log_law[0]
        )
        for i in range(k + 1)
    ]
    return [*exponents, Equal(d / k * (log(W) + k * (1 - 1 / d) * log_law[0]), model.phi)]


claim = Claim(
    "bethe-functional",
    title="Step 2: the Bethe functional is at most n φ*",
    text=Prose(
        r"For a concave $h$ and any field, on a $(d, k)$-biregular graph with $n$ variables, the Bethe functional at "
        r"any consistent marginals is at most $n \varphi^*$, where $\varphi^* = \sup_t \varphi(B, t)$."
    ),
    argument=Prose(ARGUMENT),
    uses=["cauchy-schwarz-step"],
    cites="Step 2 of this project's proof of Theorem 1 is argued on paper, but for its Cauchy–Schwarz step. No person "
    "has refereed it.",
    steps=[EachSize("With equal laws, each term of W is as in φ, and (d/k) log W is φ", _with_equal_laws, range(2, 7))],
)
