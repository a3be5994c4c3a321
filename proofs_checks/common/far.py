"""F is negative far out, so its zeros are bounded."""

from sympy import exp

from proofs_checks.common import reals
from proofs_checks.common.folded import ones, zeros
from proofs_checks.common.letters import M, h, i
from proofs_checks.common.shape import increments_fall
from verify import Relation, beta, d, k, t
from verify.proofs import SYMMETRIC, Algebra, Step, Termwise

_steepest = beta * (h[1] - h[0])
BOUND = (d - 1) * _steepest

gain = Step(
    "One more spin of 1 gains no more weight than h's first increment allows",
    ones <= exp(_steepest) * zeros,
    by=Termwise(i, 0, k - 1, by=Algebra(increments_fall(a=i, b=k - 1), SYMMETRIC(0), SYMMETRIC(1))),
)
_message = Step(
    "So the message is bounded",
    M.m <= _steepest,
    by=Algebra(gain, reals.log_rises(x=ones, y=exp(_steepest) * zeros)),
)
below_line = Step(
    "F lies below a falling line, so it tends to −∞", Relation(M.F, "<=", BOUND - t), by=Algebra(_message)
)
