"""Step 3 of the proof of Theorem 1: δ_x is at most a sum of interactions between sockets."""

from collections.abc import Callable
from itertools import combinations

from sympy import Add, Expr

from proofs_checks.common.sockets import FRUSTRATED, GRAPH_NAMES, Node, OnGraph, cycle
from verify import Claim, Prose, Relation
from verify.proofs import Disproof, EachSize, Sampled, Step

ARGUMENT = r"""
A marginal of a log-supermodular function is log-supermodular ([[lemma-10]]), so each $\Delta_{ij}$ is at least 0.
Subtract from $\log Z_x$ the affine function that agrees with it at 0 and at the unit vectors, and call the rest $R$.

Raising a bit changes $R$ by no less than it does at 0, where it changes nothing. So $R$ is increasing, and lies
between $R(0) = 0$ and $R(1, \dots, 1)$. The affine part has the same mean under $P_x$ and $Q$, as they give each single
bit the same law. Hence $\delta_x \le R(1, \dots, 1)$.

Now raise the bits one after another. Raising the bit $i$ adds to $R$ the sum over $j < i$ of $\Delta_{ij}$, taken with
ones before $j$ and zeros after it. These pinned values do not depend on $B$.
"""


def _interactions(on: OnGraph, node: Node) -> list[Expr]:
    count = len(on.graph.sockets(node))
    pairs = combinations(range(count), 2)
    return [on.interaction(node, i, j, (1,) * j + (0,) * (count - j)) for j, i in pairs]


def _not_negative(on: OnGraph, node: Node) -> list[Relation]:
    return [Relation(interaction, ">=", 0) for interaction in _interactions(on, node)]


def _bound(on: OnGraph, node: Node) -> list[Relation]:
    return [Relation(on.gain(node), "<=", Add(*_interactions(on, node), evaluate=False))]


def at_both_kinds_of_node(title: str, relations: Callable[[OnGraph, Node], list[Relation]]) -> Sampled:
    """On each small graph, all variables are alike and so are all factors."""

    def build(k: int) -> list[Step]:
        cases = ((on, (kind, 0)) for on in OnGraph.any_concave(k) for kind in ("variable", "factor"))
        return [Step("", r, given=on.strictly_concave) for on, node in cases for r in relations(on, node)]

    return Sampled(EachSize(title, build, [2, 3]))


claim = Claim(
    "socket-interactions",
    title="Step 3: the term of a node is at most a sum of interactions between its sockets",
    text=Prose(
        r"For sockets $i \ne j$ of a node $x$, let $\Delta_{ij}$ be the mixed second difference of $\log Z_x$ in those "
        r"two bits, with the others pinned. If $h$ is concave, $\delta_x$ is at most a sum of one such $\Delta_{ij}$ "
        r"for each pair of sockets. $Z_x$ and $\delta_x$ are as in [[cover-bound]]."
    ),
    argument=Prose(ARGUMENT),
    comment=f"It is checked on {GRAPH_NAMES}.",
    uses=["lemma-10"],
    cites="Step 3 of this project's proof of Theorem 1 is argued on paper. No person has refereed it.",
    steps=[
        at_both_kinds_of_node("The interactions are not negative", _not_negative),
        at_both_kinds_of_node("Their sum bounds δ", _bound),
        Disproof(
            Step(
                "That bound for h = (1, 0, 1), which is not concave, on the cycle of length 4",
                *_bound(OnGraph(cycle(4), FRUSTRATED.h), ("factor", 0)),
            )
        ),
    ],
)
