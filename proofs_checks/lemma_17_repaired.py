"""Lemma 17 on [0, k], where g is positive."""

from sympy import Derivative, Expr, exp, sinh

from proofs_checks.common.letters import a, b, s, x, y
from proofs_checks.common.named import f, g
from verify import Claim, Equal, Relation, k, t
from verify.proofs import Algebra, Cases, EachK, Formulas, Monotone, Step


def ratio(at: Expr) -> Expr:
    """f/g."""
    return f(at) / g(at)


_inside = [s >= 0, s <= k]
_gap = t * (k - 2 * s)
g_positive = Step("g is positive on [0, k]", g(s) > 0, given=_inside, by=Cases(Equal(s, 0)))
symmetric = Step(
    "f/g is symmetric about k/2", Equal(ratio(s), ratio(k - s)), given=Relation(g(s), "!=", 0), by=Algebra()
)
derivative = Step(
    "Its derivative, derived and compared with the printed one",
    Equal(Derivative(ratio(s), s), -2 * k * exp(k * t) * (_gap + sinh(_gap)) / g(s) ** 2),
    given=Relation(g(s), "!=", 0),
    by=Algebra(),
)
_same_sign = Step("x + sinh x has the sign of x", x + sinh(x) >= 0, given=x >= 0)
falls = Step(
    "f/g falls on [0, k/2]",
    ratio(x) >= ratio(y),
    given=[t > 0, x >= 0, x <= y, 2 * y <= k],
    by=Monotone(-ratio(s), s, x, y, by=Algebra(g_positive, _same_sign(x=_gap))),
)
rises = Step(
    "f/g rises on [k/2, k]",
    ratio(x) <= ratio(y),
    given=[t > 0, 2 * x >= k, x <= y, y <= k],
    by=Algebra(g_positive(s=x), g_positive(s=y), falls(x=k - y, y=k - x)),
)
falls_to_middle = Step(
    "f/g is no larger nearer the middle",
    ratio(a) >= ratio(b),
    given=[t > 0, a >= 0, a <= b, a + b <= k],
    by=Cases(2 * b <= k, by=Algebra(g_positive(s=a), g_positive(s=b), falls(x=a, y=b), falls(x=a, y=k - b))),
)


def _at_whole_numbers(model: Formulas) -> list[Step]:
    values = [model.f(n) / model.g(n) for n in range(model.k // 2 + 1)]
    return [Step("", Relation(values[n], ">=", values[n + 1]), given=t > 0) for n in range(model.k // 2)]


claim = Claim(
    "lemma-17-repaired",
    [symmetric, falls, rises],
    title="f/g falls on [0, k/2] and rises on [k/2, k]",
    text="f/g takes the same value at s and k − s. For t > 0 it falls on [0, k/2] and rises on [k/2, k].",
    domain="every k ≥ 2 and t > 0, on [0, k]",
    steps=[EachK("f/g falls from each whole number to the next, up to k/2", _at_whole_numbers)],
)
