"""Step 1 of the proof of Theorem 1: an upper bound on every finite graph, from one cover of it."""

from sympy import Add, Pow, log

from proofs_checks.common.sockets import FRUSTRATED, GRAPH_NAMES, OnGraph, cycle
from verify import Claim, Equal, Prose, Relation
from verify.proofs import Disproof, EachSize, Sampled, Step

ARGUMENT = r"""
Give each node $x$ of $G$ a function $Z_x$ of one bit for each of its edges. We call these bits its sockets.

- For a factor $a$, $Z_a(y)$ is the partition function without $a$, with the variables of $a$ pinned to $y$.
- For a variable $v$, $Z_v(y)$ is the partition function without $v$ and its field, in which the $j$-th factor of $v$
reads $y_j$ for the spin of $v$.

Take a copy of $G$ for each of its $N$ nodes, and delete the node $x$ from the copy $x$. For each edge $(v, a)$, join
the factor $a$ of the copy $v$ to the variable $v$ of the copy $a$. This makes an $(N - 1)$-fold cover $H$ of $G$. Since
$h$ is concave, each factor is log-supermodular, so Ruozzi's theorem bounds $Z(H)$. If we sum last over the spins of the
joined variables, we get

$$Z^{N-1} \ge Z(H) = \sum_{y \in \{0, 1\}^E} \prod_x Z_x(y \text{ at } x).$$

Let $\mu$ be the Gibbs measure of $G$, with the marginals $\mu_v$ and $\mu_a$, and write $S$ for entropy. Let $Q$ draw
the bit of each edge $(v, a)$ from $\mu_v$, independently. By Jensen's inequality,

$$\log Z(H) \ge d \sum_v S(\mu_v) + \sum_x E_Q \log Z_x.$$

Let $P_a = \mu_a$, and let $P_v$ give all $d$ sockets of $v$ the same bit, drawn from $\mu_v$. At each node, $P_x$ and
$Q$ give each single bit the same law. Put $\delta_x = E_{P_x} \log Z_x - E_Q \log Z_x$. From
$Z_a(y) = Z \mu_a(y) / w_{\lvert y \rvert}$ and $Z_v(s, \dots, s) = Z \mu_v(s) e^{-Bs}$ we have

$$E_{P_a} \log Z_a = \log Z - S(\mu_a) - E \log w, \qquad E_{P_v} \log Z_v = \log Z - S(\mu_v) - B E x_v.$$

Add these over all $N$ nodes. Then $N \log Z$ stands against $(N - 1) \log Z$, and what is left is (A).
"""


def _splits(on: OnGraph) -> Relation:
    return Equal(on.written(on.graph.cover().count()), on.written(on.graph.joined()))


def _ruozzi(on: OnGraph) -> Relation:
    power = Pow(on.written(on.graph.count()), len(on.graph.nodes) - 1, evaluate=False)
    return Relation(on.written(on.graph.cover().count()), "<=", power)


def _bound(on: OnGraph) -> Relation:
    excess = map(on.gain, on.graph.nodes)
    return Relation(
        log(on.written(on.graph.count()), evaluate=False), "<=", Add(on.bethe_functional(), *excess, evaluate=False)
    )


def _on_triangle(k: int) -> OnGraph:
    return OnGraph.any_concave(k)[0]


_frustrated = OnGraph(cycle(3), FRUSTRATED.h)

claim = Claim(
    "cover-bound",
    title="Step 1: log Z is at most the Bethe functional, plus a term for each node",
    text=Prose(
        r"On every finite graph, for a concave $h$ and any field $B$, with the numbers $\delta_x$ defined below:"
        r"$$\log Z \le \sum_a \bigl(S(\mu_a) + E \log w\bigr) - (d - 1) \sum_v S(\mu_v) + B \sum_v E x_v "
        r"+ \sum_x \delta_x. \quad \text{(A)}$$"
        r"Apart from the $\delta_x$, the right side is the Bethe functional at the true marginals."
    ),
    argument=Prose(ARGUMENT),
    comment=f"The cover is built for the triangle. (A) is checked on {GRAPH_NAMES}.",
    cites=[
        "Step 1 of this project's proof of Theorem 1 is argued on paper. No person has refereed it.",
        "Ruozzi, The Bethe partition function of log-supermodular graphical models (2012): every N-fold cover H of G "
        "has Z(H) ≤ Z(G)^N.",
    ],
    steps=[
        EachSize("The cover's partition function is that sum of products", lambda k: _splits(_on_triangle(k)), [2]),
        Sampled(
            EachSize(
                "Ruozzi's bound for the cover",
                lambda k: Step("", _ruozzi(_on_triangle(k)), given=_on_triangle(k).strictly_concave),
                [2],
            )
        ),
        Sampled(
            EachSize(
                "(A) on small graphs",
                lambda k: [Step("", _bound(on), given=on.strictly_concave) for on in OnGraph.any_concave(k)],
                [2, 3],
            )
        ),
        Disproof(Step("Ruozzi's bound for h = (1, 0, 1), which is not concave", _ruozzi(_frustrated))),
        Disproof(Step("(A) for that h, on the triangle", _bound(_frustrated))),
    ],
)
