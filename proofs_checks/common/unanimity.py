"""F in closed form for h = (0, 1, …, 1, 0), at every k."""

from sympy import Sum, binomial, exp, log

from proofs_checks.common.folded import ones, zeros
from proofs_checks.common.letters import M, h, i, j
from verify import Equal, beta, d, k, t
from verify.proofs import Algebra, Step, Termwise, every, expanded, index

_flat = every(j, Equal(h[j], 1), given=[j >= 1, j < k])
UNANIMOUS = [Equal(h[0], 0), Equal(h[k], 0), _flat]

_w, _free = exp(-beta), Sum(binomial(k - 1, index) * exp(index * t), (index, 0, k - 1))
_mixed = _w * (1 + exp(t)) ** (k - 1)
F_closed = -t + (d - 1) * (log(_mixed + (1 - _w) * exp((k - 1) * t)) - log(_mixed + 1 - _w))

_ones = Step(
    "The numerator of F for unanimity",
    Equal(ones, _w * _free + (1 - _w) * exp((k - 1) * t)),
    given=UNANIMOUS,
    by=Termwise(i, 0, k - 2, by=Algebra(_flat(i + 1))),
)
_zeros = Step(
    "The denominator of F for unanimity",
    Equal(zeros, _w * _free + 1 - _w),
    given=UNANIMOUS,
    by=Termwise(i, 1, k - 1, by=Algebra(_flat(i))),
)
closed_form = Step(
    "F for unanimity", Equal(M.F, F_closed), given=UNANIMOUS, by=Algebra(_ones, _zeros, expanded(n=k - 1, x=t))
)
