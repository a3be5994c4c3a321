"""The paper's quantities by name. A statement keeps them folded, and a proof opens them."""

from sympy import Derivative, Subs, log

from proofs_checks.common.arguments import sum_with
from proofs_checks.common.letters import M, i, j, last, s, x
from verify import beta, define, t

F = define("F", [beta, t], M.F, "F(#1, #2)")
slope = define("slope", [beta], Subs(Derivative(F(beta, t), t), t, 0), r"\partial_t F(#1, 0)")
Phi = define("Phi", [beta, t], M.bethe, r"\Phi(#1, #2)")
a_beta = define("a", [beta], M.a, r"a_{#1}(\mathbf{t})")
a_diagonal = define("a_diagonal", [beta, t], M.a_diagonal, r"a_{#1}(#2, \dots, #2)")
A = define("A", [], M.A, r"A(\mathbf{t})")
B = define("B", [], M.B, r"B(\mathbf{t})")
D = define("D", [], M.D, r"D(\mathbf{t})")
message = define("message", [last], M.message, r"m(\mathbf{t}, #1)")
message_with = define(
    "message_with", [j, x], log(sum_with(x, 1)) - log(sum_with(x, 0)), r"m(\mathbf{t}, #2 \text{ in place } #1)"
)
f = define("f", [s], M.f(s), "f(#1)")
g = define("g", [s], M.g(s), "g(#1)")
q = define("q", [i, x], M.q(x, i), "q_{#1}(#2)")
