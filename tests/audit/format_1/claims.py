"""The claims of the report in own/, which commit 0b4e205 wrote."""

from sympy import IndexedBase, Rational, Sum, exp, log, symbols

from verify import Claim, Model, beta, t
from verify.proofs import Pairs, Step, index

x, y = symbols("x y")
i, j, n = symbols("i j n", integer=True)
a, general, small, five = IndexedBase("a"), Model(), Model(k=3), Model(d=4, h="unanimity", k=5)
total, squares = Sum(a[index], (index, 1, n)), Sum(a[index] ** 2, (index, 1, n))

Claim("tangent", exp(x) >= 1 + x)
Claim("wrong", exp(x) >= 1 + 2 * x)
Claim("concave", small.F.diff(t, 2) <= 0, given=t >= 0)
Claim("steepness", general.F.diff(t) >= -1)
Claim("bounded", general.m <= 1, given=t >= 0)
Claim("one-model", five.F <= 0, given=[t > 0, beta <= log(Rational(27, 11))], model=five)
Claim("one-zero", five.positive_zeros() <= 1, model=five)
Claim("fields", Model(k=4).A >= Model(k=4).D)
Claim("any-fields", general.message >= 0)
Claim("family", total**2 <= squares, given=n >= 1)
Claim("pairs", Step("Pair the terms", total**2 <= squares * Sum(1, (index, 1, n)), given=n >= 0, by=Pairs(i, j)))
