"""In step 2 of the proof of Theorem 1, two laws of a maximiser can be made equal."""

from collections.abc import Sequence

from sympy import Expr, IndexedBase, Sum, exp, symbols

from proofs_checks.common.any_h import concave, h
from proofs_checks.common.letters import i, j
from verify import Claim, Prose, beta, define, k
from verify.proofs import Algebra, Cases, Disproof, EachK, Pairs, Step, every, index

c = IndexedBase("c")
u0, u1, v0, v1, A, B, D, P, Q, W = symbols("u_0 u_1 v_0 v_1 A B D P Q W")
_others = every(j, c[j] >= 0, given=[j >= 0, j <= k - 2])


def _weight(ones: int) -> Sum:
    return Sum(c[index] * exp(-beta * h[index + ones]), (index, 0, k - 2))


def _bilinear(weights: Sequence[Expr], u: tuple[Expr, Expr], v: tuple[Expr, Expr]) -> Expr:
    none, one, two = weights
    return none * u[0] * v[0] + one * (u[0] * v[1] + u[1] * v[0]) + two * u[1] * v[1]


def _cauchy_schwarz(*weights: Expr) -> Expr:
    u, v = (u0, u1), (v0, v1)
    return _bilinear(weights, u, v) ** 2 <= _bilinear(weights, u, u) * _bilinear(weights, v, v)


_weights = [_weight(ones) for ones in range(3)]
form = define("W", [u0, u1, v0, v1], _bilinear(_weights, (u0, u1), (v0, v1)), "W(#1, #2; #3, #4)")
_mixed, _first, _second = form(u0, u1, v0, v1), form(u0, u1, u0, u1), form(v0, v1, v0, v1)

_determinant = Step(
    "BC ≤ AD, for any weights of the other spins and without symmetry",
    _weights[1] ** 2 <= _weights[2] * _weights[0],
    given=[concave, _others],
    by=Pairs(i, j, by=Algebra(_others(i), _others(j), concave(i + 1), concave(j + 1))),
)
_in_letters = Step("The gap is the determinant times a square", _cauchy_schwarz(D, B, A), given=B**2 <= A * D)
cauchy_schwarz = Step(
    "The Cauchy–Schwarz inequality for W",
    _mixed**2 <= _first * _second,
    given=[concave, _others],
    by=Algebra(_determinant, _in_letters(D=_weights[0], B=_weights[1], A=_weights[2])),
)
_squeezed = Step(
    "If a product is at least W², and one factor at most W, the other is at least W",
    P >= W,
    given=[W > 0, Q >= 0, Q <= W, W**2 <= P * Q],
    by=Cases([P >= W, P > 0], by=Algebra(P * Q < W**2)),
)
swap = Step(
    "So if (u, v) does at least as well as (v, v), then (u, u) does at least as well as (u, v)",
    _first >= _mixed,
    given=[concave, _others, _mixed > 0, _second >= 0, _second <= _mixed],
    by=Algebra(cauchy_schwarz, _squeezed(P=_first, Q=_second, W=_mixed)),
)

claim = Claim(
    "cauchy-schwarz-step",
    [cauchy_schwarz, swap],
    title="Two spins of a factor do best with equal laws",
    text=Prose(
        r"Let $h$ be concave. Give $k - 2$ spins of a factor any weights, with $c_i \ge 0$ in all on $i$ ones, and "
        r"the last two spins the weights $u_0, u_1$ and $v_0, v_1$. The factor's total weight $W(u; v)$ satisfies "
        r"$W(u; v)^2 \le W(u; u) W(v; v)$. So where $W$ is largest, $v$ can be replaced by $u$."
    ),
    comment="This is the heart of step 2 in our proof of Theorem 1. A field only rescales u₁ and v₁.",
    domain="every k and β, and every concave h",
    steps=[
        EachK.of(_determinant, range(2, 7)),
        Disproof(Step("The same for h = (1, 0, 1), which is not concave", _cauchy_schwarz(exp(-beta), 1, exp(-beta)))),
    ],
)
