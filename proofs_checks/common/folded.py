"""The two sums in F, rewritten over 0 ≤ i ≤ k so that the symmetry of h can be used."""

from sympy import Expr, Sum, binomial, exp, log

from proofs_checks.common.letters import M, h, i
from verify import Equal, beta, d, k, t
from verify.proofs import SYMMETRIC, Algebra, Step, Termwise, absorbed, diagonal_sum, index, mirrored


def weighted(term: Expr) -> Sum:
    """Σ_v exp(−βH(v)) term(|v|), with `index` standing for |v|."""
    return Sum(binomial(k, index) * exp(-beta * h[index]) * term, (index, 0, k))


ones, zeros = diagonal_sum(k - 1, 1), diagonal_sum(k - 1, 0)
with_f, with_g = weighted(M.f(index)), weighted(M.g(index))
F_folded = -t + (d - 1) * (log(with_f) - log(with_g) - t)

_to_k = (absorbed(n=k, i=k - i), absorbed(n=k, i=i), mirrored(n=k, i=i), SYMMETRIC(i))

fold_ones = Step(
    "The numerator of F, folded",
    Equal(ones, exp(-t) * with_f / (2 * k)),
    by=Termwise(
        i, 0, k, {ones: 1}, mirror=True, by=Algebra(mirrored(n=k - 1, i=k - i), mirrored(n=k - 1, i=i), *_to_k)
    ),
)
fold_zeros = Step(
    "The denominator of F, folded",
    Equal(zeros, with_g / (2 * k)),
    by=Termwise(i, 0, k, mirror=True, by=Algebra(*_to_k)),
)
fold = Step("F, folded", Equal(M.F, F_folded), by=Algebra(fold_ones, fold_zeros))
