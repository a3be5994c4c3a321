"""The recursion of the Ising model on a regular tree, in a positive field."""

from sympy import Derivative, Symbol, atanh, symbols, tanh

from verify import Claim, Equal, Paper, Prose, define
from verify.proofs import Algebra, Automatic, Fence, Monotone, Step

J, B, u, v, s = symbols("J B u v s")
n = Symbol("n", integer=True)
xi = define("xi", [J, u], atanh(tanh(J) * tanh(u)), r"\xi(#1, #2)")

Paper(
    "Ising models on locally tree-like graphs",
    authors=["Amir Dembo", "Andrea Montanari"],
    url="https://arxiv.org/abs/0804.4726",
    setting=Prose(
        r"Spins of $\pm 1$ on a tree are coupled with the strength $J \ge 0$, the paper's $\beta$, and lie in the "
        r"field $B$. A vertex with $n$ children, each of which has the cavity field $u$, has the cavity field "
        r"$B + n \xi(J, u)$. These claims are the calculus behind that recursion on a regular tree; they have our "
        r"names, not the paper's numbers."
    ),
    notation={xi: "is the field that a child passes to its parent"},
)

slope = Derivative(xi(J, u), u)
Claim("monotone", slope >= 0, given=J >= 0, title="A child's influence rises with its field")
Claim("contraction", slope <= tanh(J), given=J >= 0, title="It rises at a rate of at most tanh J")
Claim("bounded", xi(J, u) <= J, given=J >= 0, title="It never exceeds the coupling")
Claim("griffiths", Derivative(xi(J, u), J) >= 0, given=u >= 0, title="In a positive field it rises with the coupling")

concave = Step(
    "The second derivative is not positive", Derivative(xi(J, u), u, 2) <= 0, given=[J >= 0, u >= 0], by=Automatic()
)
Claim("concave", concave, title="It is concave in a positive field")

above_tangent = Step(
    "A concave function that starts at 0 lies above u times its slope",
    xi(J, u) >= u * slope,
    given=[J >= 0, u >= 0],
    by=Monotone(xi(J, s) - s * Derivative(xi(J, s), s), s, 0, u, by=Algebra(concave(u=s))),
)
in_field = [J >= 0, B > 0, n >= 0]
stable = Step(
    "The recursion contracts at a positive fixed point",
    n * slope < 1,
    given=[in_field, u > 0, Equal(u, B + n * xi(J, u))],
    by=Algebra(above_tangent),
)
Claim("stable", stable, title="Every positive fixed point is stable, for every degree")
Claim(
    "unique",
    Step(
        "Beyond a positive fixed point the recursion moves down",
        B + n * xi(J, v) < v,
        given=[in_field, u > 0, u < v, Equal(u, B + n * xi(J, u))],
        by=Fence(B + n * xi(J, s) - s, s, u, v, by=Algebra(stable(u=s))),
    ),
    title="In a positive field there is at most one positive fixed point, for every degree",
)
