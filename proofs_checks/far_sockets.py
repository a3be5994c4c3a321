"""Step 4 of the proof of Theorem 1: far sockets interact little, on average over the field."""

from sympy import Add, Expr, Mul, Symbol, exp, log

from proofs_checks.common.letters import r, s, x, y
from proofs_checks.common.sockets import FRUSTRATED, GRAPH_NAMES, Bits, Node, OnGraph, all_bits, cycle
from proofs_checks.socket_interactions import at_both_kinds_of_node
from verify import Claim, Prose, Relation, beta, field
from verify.proofs import Disproof, Monotone, Step

ARGUMENT = r"""
Fix the node $x$, two of its sockets $i$ and $j$, and the other bits. The sockets of a factor are pinned variables, and
those of a variable are pinned leaves with no field. Without $x$, they are at distance at least $g - 2$ from each other.
For $r = 1, \dots, L$ let $S_r$ be the set of variables at distance $2r$ from the socket $i$. As $2L < g - 2$, none of
them is a socket.

Write $E_0$ and $E_1$ for means over the free variables when $y_i = 0$, and $y_j$ is 0 or 1. Let $\rho$ be the factor by
which the weight grows when $y_i$ goes from 0 to 1. It depends only on the spins of $S_1$, and
$\max \rho / \min \rho \le e^s$, since the increments of $h$ fall. Then

$$\Delta_{ij} = \log E_1 \rho - \log E_0 \rho \le \frac{E_1 \rho - E_0 \rho}{\min \rho}.$$

$S_r$ separates $i$ from $j$, so the mean $f$ of $\rho$ given the spins of $S_r$ is the same function under both
measures. If $M_r$ is the number of ones in $S_r$, then $(\max \rho - \min \rho) M_r - f$ is increasing. By Holley's
inequality its mean is no smaller under $E_1$, so $\Delta_{ij} \le (e^s - 1)(E_1 M_r - E_0 M_r)$.

Add this over $r$, and use Holley's inequality again for the variables in no $S_r$. With $M$ for the number of ones
among all free variables,

$$L \Delta_{ij} \le (e^s - 1)(E_1 M - E_0 M) = (e^s - 1) u'(B).$$

Here $u(B)$ is the change in $\log Z_x$ when $y_j$ goes from 0 to 1 at $y_i = 0$, less the field of the socket $j$ if it
has one. It is the logarithm of a mean of the $\rho$ of the socket $j$, so for all $B$ it stays in one interval of
length $s$. Integrating over $B$ gives the claim.
"""

_other_field = Symbol("B'")


def _range(on: OnGraph, node: Node) -> Expr:
    """s. An absolute value lets the inequality be tried for a convex h too."""
    spread = beta * abs(on.h[1] - on.h[0] - on.h[-1] + on.h[-2])
    return spread if node[0] == "variable" else (on.graph.d - 1) * spread


def _other_bits(on: OnGraph, node: Node) -> list[Bits]:
    return all_bits(len(on.graph.sockets(node)) - 2)


def _less(first: Expr, second: Expr) -> Expr:
    return Add(first, Mul(-1, second, evaluate=False), evaluate=False)


def _by_response(on: OnGraph, node: Node) -> list[Relation]:
    """For the first two sockets, whatever the others are."""
    relations = []
    for rest in _other_bits(on, node):
        interaction = Mul(on.graph.spheres, on.interaction(node, 0, 1, (0, 0, *rest)), evaluate=False)
        response = _less(on.mean_ones(node, (0, 1, *rest)), on.mean_ones(node, (0, 0, *rest)))
        relations.append(Relation(interaction, "<=", Mul(exp(_range(on, node)) - 1, response, evaluate=False)))
    return relations


def _within_range(on: OnGraph, node: Node) -> list[Relation]:
    def u(rest: Bits, at: Expr) -> Expr:
        change = _less(on.log_without(node, (0, 1, *rest), at), on.log_without(node, (0, 0, *rest), at))
        return _less(change, at) if node[0] == "factor" else change

    spreads = (_less(u(rest, field), u(rest, _other_field)) for rest in _other_bits(on, node))
    return [Relation(spread, "<=", _range(on, node)) for spread in spreads]


claim = Claim(
    "far-sockets",
    title="Step 4: far sockets interact little, on average over the field",
    text=Prose(
        r"Let $h$ be concave, $\lambda = \beta\bigl((h_1 - h_0) - (h_k - h_{k-1})\bigr)$, and $L = g/2 - 2$ for the "
        r"girth $g \ge 6$. Put $s = \lambda$ at a variable, and $s = (d - 1)\lambda$ at a factor. For each interaction "
        r"of [[socket-interactions]], $$\int_{-\infty}^{\infty} \Delta_{ij} \, dB \le \frac{s(e^s - 1)}{L}.$$"
    ),
    argument=Prose(ARGUMENT),
    comment=f"Its two halves are checked on {GRAPH_NAMES}.",
    cites=[
        "Step 4 of this project's proof of Theorem 1 is argued on paper. No person has refereed it.",
        "Holley's inequality: in a positive log-supermodular model, raising a pinned spin raises the mean of every "
        "increasing function.",
    ],
    steps=[
        Step(
            "A difference of logarithms is at most the difference over a lower bound",
            log(y) - log(x) <= (y - x) / r,
            given=[r > 0, r <= x, x <= y],
            by=Monotone(s / r - log(s), s, x, y),
        ),
        at_both_kinds_of_node("L times an interaction is at most (eˢ − 1) u′", _by_response),
        at_both_kinds_of_node("u stays in an interval of length s", _within_range),
        Disproof(
            Step(
                "The first of these for h = (1, 0, 1), which is not concave, on the triangle",
                *_by_response(OnGraph(cycle(3), FRUSTRATED.h), ("variable", 0)),
            )
        ),
    ],
)
