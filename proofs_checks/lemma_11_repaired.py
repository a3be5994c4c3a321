"""Lemma 11 holds for every h exactly when k ≤ 4."""

from sympy import Derivative, Expr, Rational, log

from proofs_checks.common.letters import n, x, y
from proofs_checks.common.named import F
from proofs_checks.common.unanimity import UNANIMOUS, closed_form
from verify import Claim, Equal, Model, Relation, beta, d, k, t
from verify.proofs import Algebra, Cases, EachK, Step, earlier


def _concave(size: int) -> Step:
    return Step(
        f"F is concave on t ≥ 0 for k = {size}", Derivative(Model(k=size).F, t, 2) <= 0, given=t >= 0, by=Algebra()
    )


def _curvature(P: Expr, Q: Expr, size: Expr) -> Expr:
    """∂²m/∂t² for unanimity at e^β = e^t = 2, where P = (2/3)^(k−1) and Q = (1/3)^(k−1)."""
    return size / 9 * (P * (size - 2 - 2 * P) / (1 + P) ** 2 - 2 * Q * (2 * size - 1 - Q) / (1 + Q) ** 2)


def _power(base: int | Rational) -> Step:
    """A geometric sequence from its fourth term on."""
    op = ">=" if base > 1 else "<="
    return Step(
        f"Powers of {base}",
        Relation(base**n, op, base**4),
        given=n >= 4,
        induction=n - 4,
        by=Cases(Equal(n, 4), by=Algebra(earlier(n=n - 1))),
    )


_positive = Step(
    "The value that ∂²m/∂t² will take is positive, in the letters n = k − 1, x = (2/3)^n and y = 2^n",
    _curvature(x, x / y, n) > 0,
    given=[n >= 4, x > 0, x <= Rational(16, 81), y >= 16],
)
_witness = [UNANIMOUS, k >= 5, Equal(beta, log(2)), Equal(t, log(2))]
_P, _second = Rational(2, 3) ** (k - 1), Derivative(F(beta, t), t, 2)
_there = (d - 1) * _curvature(_P, _P / 2 ** (k - 1), k - 1)
_value = Step(
    "∂²F/∂t² for unanimity at e^β = e^t = 2",
    Equal(_second, _there),
    given=_witness,
    by=Algebra(closed_form.derivative(t, t)),
)
_bounds = _power(2)(n=k - 1), _power(Rational(2, 3))(n=k - 1)
not_concave = Step(
    "For every k ≥ 5 and every d, unanimity has ∂²F/∂t² > 0 at e^β = e^t = 2",
    _second > 0,
    given=_witness,
    by=Algebra(*_bounds, _positive(n=k - 1, x=_P, y=2 ** (k - 1)), _there > 0, _value),
)

claim = Claim(
    "lemma-11-repaired",
    [*map(_concave, (2, 3, 4)), not_concave],
    title="F is concave for every h exactly when k ≤ 4",
    text="For k = 2, 3 and 4, F(β, ·) is concave on t ≥ 0 for every d, h and β. For every k ≥ 5 and every d it is not: "
    "for unanimity, h = (0, 1, …, 1, 0), and e^β = 2, its second derivative at t = log 2 is positive.",
    domain="every d, h, β and t ≥ 0 for k ≤ 4; a counterexample for every d and every k ≥ 5",
    steps=[EachK.of(not_concave, range(5, 1 << 30))],
)
