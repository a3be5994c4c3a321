"""The model in a field, for an h that need not be symmetric."""

from sympy import Expr, IndexedBase

from proofs_checks.common import named
from proofs_checks.common.letters import M, j
from verify import beta, define, field, k, t
from verify.proofs import every

h = IndexedBase("h")  # a family of our own, about which nothing goes without saying
concave = every(j, 2 * h[j] >= h[j - 1] + h[j + 1], given=[j >= 1, j <= k - 1])


def for_any_h(expression: Expr) -> Expr:
    return expression.xreplace({M.h: h})


F, Phi = for_any_h(named.F(beta, t)), for_any_h(named.Phi(beta, t))
phi = define("phi", [field, t], for_any_h(M.phi), r"\varphi(#1, #2)")
