"""The limit is the largest Bethe value over the zeros of F. The proof is this project's own."""

from sympy import log

from proofs_checks.common.letters import M
from proofs_checks.common.named import Phi
from proofs_checks.common.sockets import OnGraph
from proofs_checks.theorem_3 import ground_states
from verify import Claim, Model, Prose, Relation, beta
from verify.proofs import Disproof, EachSize, Sampled, Step

STATEMENT = r"""
Let $d, k \ge 2$, $\beta \ge 0$, and let $h$ be concave; it need not be symmetric. Write $w_i = e^{-\beta h_i}$. In a
field $B$, each spin of 1 has the further weight $e^B$. Put

$$\varphi(B, t) = \frac{d}{k} \log \sum_{i=0}^{k} \binom{k}{i} w_i e^{it}
- (d - 1) \log\bigl(1 + e^{(td - B)/(d - 1)}\bigr), \qquad \varphi^* = \sup_t \varphi(B, t).$$

Then on every simple $(d, k)$-biregular factor graph $G$ of girth $g \ge 6$,

$$\varphi^* \le \Phi_G \le \varphi^* + \sqrt{\frac{K}{g - 4}},$$

where $K$ depends only on $d$, $k$, $\beta$ and $h$. So along every sequence of large girth, $\Phi_G$ tends to
$\varphi^*$. Without a field, that is the largest of the Bethe values $\Phi(\beta, t)$ at the zeros $t$ of $F$.
"""

ARGUMENT = r"""
**The maximum.** As $t \to \pm\infty$, $\varphi$ approaches its limits from above, because $d/(d - 1) > 1$. So
$\varphi^*$ is attained at a critical point. By [[bethe-value]] that is a zero of $B + F$, and at $B = 0$ the function
$\varphi$ is the paper's $\Phi$.

**The lower bound** is [[ruozzi-bound]], in which a field is a factor of size one. At a critical point of $\varphi$, the
laws proportional to $w_{\lvert y \rvert} e^{t \lvert y \rvert}$ on the factors are consistent, and their Bethe
functional is $n \varphi(B, t)$, where $n$ is the number of variables.

**The upper bound** takes five steps. The first, [[cover-bound]], bounds $\log Z$ by the Bethe functional at the true
marginals, plus a term $\delta_x$ for each node. By the second, [[bethe-functional]], that functional is at most
$n \varphi^*$. So at every field,

$$\Phi_G - \varphi^* \le \frac{1}{n} \sum_x \delta_x \le \frac{1}{n} \sum_x \sum_{j < i} \Delta_{ij},$$

where the third step, [[socket-interactions]], gives the terms $\Delta_{ij} \ge 0$, one for each pair of edges at $x$.
The fourth, [[far-sockets]], bounds the integral of each over all fields. With $L = g/2 - 2$,
$\lambda = \beta\bigl((h_1 - h_0) - (h_k - h_{k-1})\bigr)$ and $c(s) = s(e^s - 1)$, the integral of the right side is at
most $K/L$, where

$$K = \binom{d}{2} c(\lambda) + \frac{d}{k} \binom{k}{2} c\bigl((d - 1)\lambda\bigr).$$

Finally, let $X = \Phi_G - \varphi^*$ at the field $B$. As a function of the field, $\Phi_G$ is convex, so it lies above
its tangent at $B$, of some slope $p$. And $\varphi^*$ has slopes between 0 and 1, by [[bethe-value]]. So at the field
$B + y$, the difference $\Phi_G - \varphi^*$ is at least $X + py$ for $y \le 0$, and at least $X + (p - 1)y$ for
$y \ge 0$. The fifth step, [[field-average]], then gives $X \le \sqrt{K/(2L)}$.
"""

_at_largest = Phi(beta, M.largest_zero())


def _lower_bound(k: int) -> list[Step]:
    steps = []
    for on in OnGraph.any_concave(k):
        density = log(on.written(on.graph.count()), evaluate=False) / len(on.graph.variables)
        bound = Relation(Model(on.graph.d, k, symmetric=False).phi, "<=", density)
        steps.append(Step("", bound, given=on.strictly_concave))
    return steps


claim = Claim(
    "theorem-3-repaired",
    title="The limit is the largest Bethe value over the zeros of F",
    text=Prose(STATEMENT),
    argument=Prose(ARGUMENT),
    comment=Prose(
        r"This proof is this project's own, and no person has refereed it. It does not use Lemma 11. Theorem 3 names "
        r"the right zero exactly when $\Phi(\beta, \mathfrak{g}(\beta))$ is the largest value, as it is whenever "
        r"$(d - 1)(k - 4) \le 2$. Putting $t^{+}$ for $\mathfrak{g}$ does not rescue it: that Bethe value can lie "
        r"below the one at 0. We claim no priority for the result."
    ),
    domain="every d, k, β and field, and every concave h",
    uses=[
        "bethe-value",
        "ruozzi-bound",
        "cover-bound",
        "bethe-functional",
        "socket-interactions",
        "far-sockets",
        "field-average",
    ],
    cites="This project's own proof, whose steps about graphs are argued on paper. No person has refereed it.",
    steps=[
        Sampled(EachSize("The lower bound in a field, at any t, on small graphs", _lower_bound, [2, 3])),
        Sampled(Step("The Bethe value at t⁺ passes the test that refutes Theorem 3", _at_largest >= ground_states)),
        Disproof(
            Step("With t⁺ for 𝔤, the claimed limit is at least the Bethe value at 0", _at_largest >= Phi(beta, 0))
        ),
    ],
)
