"""Lemma 10: marginals of a log-supermodular function are log-supermodular."""

from itertools import combinations, product

from sympy import Add, Expr, Mul, Symbol

from verify import Claim, Relation
from verify.proofs import EachK, Formulas, Sampled, Step

Vertex = tuple[int, ...]


def _marginal(model: Formulas) -> Step:
    """Sum out all spins but two. The hypotheses, on the cube's square faces, make a positive f log-supermodular."""
    f = {v: Symbol("f_" + "".join(map(str, v)), positive=True) for v in product((0, 1), repeat=model.k)}

    def lowered(v: Vertex, *places: int) -> Expr:
        return f[tuple(0 if n in places else spin for n, spin in enumerate(v))]

    faces = [
        Relation(f[v], ">=", Mul(lowered(v, p), lowered(v, q), 1 / lowered(v, p, q)))
        for v in f
        for p, q in combinations([n for n, spin in enumerate(v) if spin], 2)
    ]
    g = {w: Add(*(value for v, value in f.items() if v[:2] == w)) for w in product((0, 1), repeat=2)}
    return Step("", Relation(g[0, 1] * g[1, 0], "<=", g[0, 0] * g[1, 1]), given=faces)


claim = Claim(
    "lemma-10",
    title="Log-supermodularity passes to marginals",
    text="If f on {0, 1}^k satisfies f(v) f(w) ≤ f(v ∨ w) f(v ∧ w), then so does its sum over some of the spins.",
    comment="None of our proofs needs this: BC ≤ AD is proved directly.",
    cites="Ahlswede and Daykin's four functions theorem.",
    steps=[Sampled(EachK("The marginal on two spins, summed by brute force", _marginal, range(3, 6)))],
)
