"""Ruozzi's lower bound, which §5 cites."""

from sympy import log

from proofs_checks.common.graphs import GRAPH_KS, graph_names, graphs_and_models
from proofs_checks.common.letters import at
from verify import Claim, Relation, t
from verify.proofs import EachK, Erratum, Formulas, Sampled


def _on_real_graphs(size: Formulas) -> list[Relation]:
    return [
        Relation(
            log(graph.partition_function(model.sequence), evaluate=False) / graph.variables,
            ">=",
            at(model.bethe, t, zero),
        )
        for graph, model in graphs_and_models(size.k)
        for zero in (0, model.largest_zero())
    ]


claim = Claim(
    "ruozzi-bound",
    title="On every finite graph, Φ_G is at least each Bethe value",
    text="For a concave h the model is log-supermodular, so Φ_G(β) ≥ Φ(β, t) for every zero t of F, on every (d, "
    "k)-biregular graph.",
    comment=f"It is checked at 0 and at the largest zero, from exact counts on the graphs {graph_names(GRAPH_KS)}.",
    cites="Ruozzi, The Bethe partition function of log-supermodular graphical models (2012).",
    steps=[Sampled(EachK("The bound on real graphs", _on_real_graphs, GRAPH_KS))],
    errata=[
        Erratum("§5, Ruozzi's bound", "Φ(β₁, τ), and the polytope of G", "Φ_{G_n}(β₁, τ), and the polytope of G_n")
    ],
)
