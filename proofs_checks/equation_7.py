"""Equation (7): the derivative of Φ_G is minus the mean energy per variable."""

from sympy import Add, Rational

from proofs_checks.common.graphs import GRAPH_KS, graph_names, graphs_and_models
from proofs_checks.common.letters import plain_log
from verify import Claim, Equal, Relation, beta
from verify.proofs import EachK, Formulas

_KS = GRAPH_KS[:3]


def _on_real_graphs(size: Formulas) -> list[Relation]:
    equations = []
    for graph, model in graphs_and_models(size.k):
        assert model.sequence is not None
        Z = graph.partition_function(model.sequence)
        by_ones = [part.partition_function() for part in graph.density_by_ones(model.sequence)]
        mean = Add(*(-energy * weight for energy, weight in zip(model.h, by_ones, strict=True))) / (Z * graph.factors)
        equations.append(Equal((plain_log(Z) / graph.variables).diff(beta), Rational(graph.d, graph.k) * mean))
    return equations


claim = Claim(
    "equation-7",
    title="The derivative of Φ_G is minus the energy per variable",
    text="On a finite (d, k)-biregular graph, the derivative of Φ_G by β is d/k times the mean of −h at a uniformly "
    "chosen factor.",
    comment=f"It is checked as an identity in β on the graphs {graph_names(_KS)}, with the two sides counted apart.",
    cites="For a general graph: differentiating the finite sum Z_G term by term, and counting its edges twice.",
    steps=[EachK("Equation (7) on real graphs", _on_real_graphs, _KS)],
)
