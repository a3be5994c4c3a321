"""Lemma 22: q is unchanged by x ↦ 1/x, and is largest at 1."""

from sympy import Derivative

from proofs_checks.common.letters import i, s, x, y, z
from proofs_checks.common.named import q
from proofs_checks.common.reals import power_rises
from verify import Claim, Equal, k
from verify.proofs import Algebra, Cases, EachK, Monotone, Step

_range, _n = [i >= 0, 2 * i < k], k - 2 * i
_rate = Derivative(q(i, s), s)

inverse = Step("q(x) = q(1/x)", Equal(q(i, x), q(i, 1 / x)), given=[_range, x > 0], by=Algebra())
derivative = Step(
    "Its derivative, derived and compared with the printed one",
    Equal(_rate, ((_n - 1) * (s**_n - s ** (_n + 2)) + s**2 - s ** (2 * _n)) / (s**2 * (1 + s**_n) ** 2)),
    given=[_range, s > 0],
    by=Algebra(),
)
_negative = Step(
    "From 1 on, neither group of terms in the derivative is positive",
    _rate <= 0,
    given=[_range, s >= 1],
    by=Algebra(power_rises(x=1, y=s, p=2 * _n - 2)),
)
falls = Step(
    "q falls on [1, ∞)",
    q(i, x) >= q(i, y),
    given=[_range, x >= 1, x <= y],
    by=Monotone(-q(i, s), s, x, y, by=Algebra(_negative)),
)
rises = Step(
    "q rises on (0, 1]",
    q(i, x) <= q(i, y),
    given=[_range, x > 0, x <= y, y <= 1],
    by=Algebra(falls(x=1 / y, y=1 / x)),
)
least_at_ends = Step(
    "On [1/z, z], q is least at the ends",
    q(i, x) >= q(i, z),
    given=[_range, z >= 1, x > 0, x >= 1 / z, x <= z],
    by=Cases(x >= 1, by=Algebra(falls(y=z), falls(x=1 / x, y=z))),
)

claim = Claim(
    "lemma-22",
    [inverse, rises, falls, least_at_ends],
    title="q is symmetric under x ↦ 1/x, and peaks at 1",
    text="For 0 ≤ 2i < k, the function q(x) = (x + x^{k−2i−1}) / (1 + x^{k−2i}) satisfies q(x) = q(1/x), rises on (0, "
    "1] and falls on [1, ∞). So on [1/z, z] it is least at the two ends.",
    comment="The bound on i is that of the proof of Lemma 21, within which the lemma stands.",
    domain="every k, every i with 0 ≤ 2i < k, and all x > 0",
    steps=[derivative, EachK.of(_negative), EachK.of(inverse)],
)
