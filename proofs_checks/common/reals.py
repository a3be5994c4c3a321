"""Small facts about real numbers, proved once and cited with values."""

from sympy import exp, log

from proofs_checks.common.letters import p, r, s, x, y, z
from verify import Equal
from verify.proofs import Monotone, Step

exp_of_equals = Step("Equal numbers have equal exponentials", Equal(exp(x), exp(y)), given=Equal(x, y))
exp_rises = Step("The exponential rises", exp(x) < exp(y), given=x < y, by=Monotone(exp(s), s, x, y))
log_rises = Step("The logarithm rises", log(x) <= log(y), given=[x > 0, x <= y], by=Monotone(log(s), s, x, y))
log_positive = Step("The logarithm is positive beyond 1", log(x) > 0, given=x > 1, by=Monotone(log(s), s, 1, x))
power_rises = Step(
    "A power with a non-negative exponent rises with its base",
    x**p <= y**p,
    given=[x > 0, x <= y, p >= 0],
    by=Monotone(s**p, s, x, y),
)
products = Step("Inequalities between positive numbers multiply", x * z <= y * r, given=[x > 0, z > 0, x <= y, z <= r])
cancel = Step("A positive factor cancels", Equal(y, 0), given=[x > 0, Equal(x * y, 0)])
opposite_sign = Step("A sign passes through positive factors", y < 0, given=[x > 0, z > 0, r > 0, Equal(x * y, -z * r)])
