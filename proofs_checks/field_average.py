"""Step 5 of the proof of Theorem 1: from a bound on average over the field to a bound at one field."""

from sympy import sqrt, symbols

from verify import Claim, Prose
from verify.proofs import Algebra, Cases, Step, every, root_squared

X, p, b, K, L, r = symbols("X p b K L r")
_below, _above = b * (X - p * b / 2), b * (X + (p - 1) * b / 2)
_averaged = every(b, _below + _above <= K / L, given=b > 0)

_at_best_width = Step(
    "The width b = 2X gives the most",
    2 * X**2 <= K / L,
    given=[L > 0, X > 0, _averaged],
    by=Algebra(_averaged(2 * X)),
)
_roots = Step(
    "Squares keep the order of positive numbers",
    X <= r,
    given=[r >= 0, X**2 <= r**2],
    by=Cases(X <= r, by=Algebra(X**2 > r**2)),
)
_rate = sqrt(K / (2 * L), evaluate=False)

claim = Claim(
    "field-average",
    Step(
        "The excess is at most √(K/(2L))",
        X <= _rate,
        given=[K >= 0, L > 0, _averaged],
        by=Cases(X > 0, by=Algebra(_at_best_width, root_squared(x=K / (2 * L)), _roots(r=_rate))),
    ),
    title="Step 5: from an average over the field to one field",
    text=Prose(
        r"Let $X$ and $p$ be real, $K \ge 0$ and $L > 0$. Suppose that for every $b > 0$ the function that is "
        r"$X + py$ for $y \le 0$ and $X + (p - 1)y$ for $y \ge 0$ has an integral of at most $K/L$ over $[-b, b]$. "
        r"Then $X \le \sqrt{K/(2L)}$."
    ),
    comment=Prose(
        r"The formal statement has the value of that integral, $b(X - pb/2) + b(X + (p - 1)b/2)$. In our proof of "
        r"Theorem 1, $X$ is $\Phi_G - \varphi^*$ at the field $B$, and $p$ is the slope of $\Phi_G$ there."
    ),
    domain="all real X and p, K ≥ 0 and L > 0",
)
