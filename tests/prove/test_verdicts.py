import json

import pytest
from sympy import (
    Abs,
    Derivative,
    E,
    Eq,
    IndexedBase,
    Max,
    Min,
    Mul,
    Ne,
    Pow,
    Rational,
    Rel,
    Sum,
    Symbol,
    exp,
    expand,
    log,
    sinh,
    sqrt,
    symbols,
    tanh,
)

from verify import Model, Relation, beta, d, k, prove, t
from verify.proofs import Elementary, every

x, y = symbols("x y")
n, a = Symbol("n", integer=True), IndexedBase("a")
TINY = Rational(1, 10**40)
ANY, FOUR, FIVE, SIX = Model(), Model(d=3, k=4), Model(d=3, k=5), Model(d=3, k=6)
ISING, UNANIMITY = Model(d=3, h=[0, 1, 0]), Model(d=4, k=5, h="unanimity")
QUADRATIC = Model(d=3, k=8, h="quadratic")


def near_zero(n):
    return log(1 + Rational(1, 10) ** n) - Rational(1, 10) ** (n + 1)


TRUE = {
    "lemma 11 at k = 4": (FOUR, FOUR.F.diff(t, 2) <= 0, t >= 0),
    "lemma 11 for quadratic h": (QUADRATIC, QUADRATIC.F.diff(t, 2) <= 0, t >= 0),
    "general formulas in one model": (FOUR, Derivative(ANY.F, t, 2) <= 0, (t >= 0) & (beta <= 7)),
    "BC ≤ AD": (SIX, SIX.B * SIX.C <= SIX.A * SIX.D, ()),
    "an identity with logarithms": (FIVE, Eq(FIVE.bethe.subs(t, -t), FIVE.bethe), ()),
    "F lies below its tangent": (FOUR, FOUR.F / t <= FOUR.slope, t > 0),
    "the tangent, away from where it touches": (FOUR, FOUR.slope * t >= FOUR.F, t > 1),
    "a bound that is met only at infinity": (SIX, SIX.m <= beta * (SIX.h[1] - SIX.h[0]), ()),
    "no zero up to β_c itself": (ISING, ISING.F < 0, [t > 0, beta <= log(3)]),
    "no zero below the fold": (UNANIMITY, UNANIMITY.F <= 0, [t >= 0, beta <= 0.88]),
    "a hypothesis that is not linear": (ISING, ISING.F <= 0, [t >= 0, ISING.slope <= 0]),
    "bounds on exponentials": (UNANIMITY, UNANIMITY.bethe <= 1, [t >= 0, exp(t) <= 7, exp(-beta) >= exp(-2)]),
    "strictly, unless h is constant": (FOUR, FOUR.F.diff(t, 2) < 0, [t > 0, beta > 0, FOUR.h[1] > FOUR.h[0]]),
    "a tangency inside the range": (ANY, t * exp(-t) <= exp(-1), ()),
    "a tangency of high order": (ANY, exp(x) >= 1 + x + x**2 / 2 + x**3 / 6, ()),
    "an irrational tangency": (ANY, expand((x**2 - 2) ** 2) >= 0, ()),
    "a logarithm's coefficient": (ANY, x * log(x) >= x - 1, x > 0),
    "a quartic in the plane": (ANY, x**4 + x**2 - x * y + x + y**4 + y + 5 > 0, ()),
    "a box that reaches β = ∞": (ISING, t * ISING.slope - ISING.F < 2, [t >= 0, t <= 0.75]),
    "a root": (ANY, sqrt(x) <= (1 + x) / 2, x > 0),
    "monotonicity in two points": (ANY, tanh(x) <= tanh(y), x <= y),
    "a pole that is excluded": (ANY, 1 / (x - 1) ** 2 > 0, Ne(x, 1)),
    "two unequal sides": (ANY, Ne(exp(x), x), ()),
    "what SymPy gets wrong": (ANY, Relation(log(1 + Rational(1, 10**15)), ">", Rational(1, 10**16)), ()),
    "a bound on a size": (FOUR, Abs(ANY.m) <= 3 * Abs(t), ()),
    "a strict one, but for a point": (ISING, Abs(ISING.m) < Abs(t), Ne(t, 0)),
    "the lesser of two bounds": (ISING, Abs(ISING.m) <= Min(Abs(t), beta), ()),
    "a size in a hypothesis": (ISING, Abs(ISING.F) <= 1, [Abs(t) <= 1, beta <= 1]),
    "a size that SymPy writes with re": (ANY, Abs(x * exp(t)) >= x * exp(t), ()),
    "the greatest of three": (ANY, Max(x, y, t) >= (x + y + t) / 3, ()),
    "a hypothesis to subtract": (FOUR, FOUR.F < 0, t > 2 * beta * (FOUR.h[1] - FOUR.h[0])),
    "Φ is stationary at a zero": (FOUR, Eq(FOUR.bethe.diff(t), 0), Eq(FOUR.F, 0)),
    "a zero needs β > β_c": (ISING, beta > log(3), [t > 0, Eq(ISING.F, 0)]),
    "lemma 20 on its whole box": (FOUR, FOUR.a <= FOUR.a_diagonal, [t >= 0, *((s <= t) & (s >= -t) for s in FOUR.ts)]),
    "the message in tanh": (ISING, Eq(tanh(ISING.m / 2), tanh(beta / 2) * tanh(t / 2)), ()),
    "lemma 11 for every k up to 4": (ANY, ANY.F.diff(t, 2) <= 0, [t >= 0, k <= 4]),
    "a size for every k up to 3": (ANY, Abs(ANY.m) <= (k - 1) * Abs(t), k <= 3),
    "BC ≤ AD for every k": (ANY, ANY.B * ANY.C <= ANY.A * ANY.D, ()),
    "∂tF ≥ −1 for every k": (ANY, ANY.F.diff(t) >= -1, ()),
    "∂βF ≥ 0 for every k": (ANY, ANY.F.diff(beta) >= 0, t > 0),
    "the sign of m for every k": (ANY, ANY.m >= 0, t >= 0),
    "a hypothesis on every term": (ANY, Sum(a[n], (n, 1, k)) >= 0, every(n, a[n] >= 0, [n >= 1, n <= k])),
    "the least entry of h for every k": (ANY, ANY.h[0] <= ANY.h[1], ()),
    "an unevaluated power of e": (ANY, Relation(Pow(E, x, evaluate=False), "<", 3), x < 1),
    "an unevaluated base": (ANY, x >= 2, [x > 0, Relation(log(x, 2, evaluate=False), ">=", 1)]),
    "the last argument, in a hypothesis too": (ISING, ANY.message >= 0, ANY.ts[-1] >= 0),
    "a sign that SymPy gets wrong at this k": (Model(k=15), Relation(sqrt(near_zero(k) ** 2), ">", 0), ()),
    "a sign that SymPy gets wrong at this d": (Model(d=15), Relation(Abs(near_zero(d)), ">", 0), ()),
    "a power too large to write out": (ANY, 2**x >= 1, Eq(x, 10**30)),
    "a number too long to print": (ANY, Relation(log(10**5000 * (x + 1)), ">", 0), x > 0),
}
FALSE = {
    "lemma 11 at k = 5": (FIVE, FIVE.F.diff(t, 2) <= 0, t >= 0),
    "equality only on the boundary": (SIX, SIX.B * SIX.C < SIX.A * SIX.D, ()),
    "only for a constant h": (SIX, SIX.F.diff(t) > -1, [beta >= 1, t > 0]),
    "an identity with the wrong sign": (FIVE, Eq(FIVE.F.subs(t, -t), FIVE.F), ()),
    "by 1e-40 on a boundary": (SIX, SIX.F.diff(t) >= -1 + TINY, beta > 0),
    "by 1e-40 at a tangency": (ANY, t * exp(-t) <= exp(-1) - TINY, ()),
    "by 1e-40 at an irrational point": (ANY, expand((x**2 - 2) ** 2) >= TINY, ()),
    "by 1e-40 in a slanted valley": (ANY, expand((x - y - Rational(1, 3)) ** 2 + (y**2 - 3) ** 2) >= TINY, ()),
    "1e-40 beyond β_c": (ISING, ISING.F <= 0, [t >= 0, beta <= log(3) + TINY]),
    "between the fold and β_c": (UNANIMITY, UNANIMITY.F <= 0, [t >= 0, UNANIMITY.slope <= 0]),
    "only at large β": (UNANIMITY, UNANIMITY.slope <= 11 - TINY, ()),
    "only beyond β = 1e99": (UNANIMITY, UNANIMITY.slope * beta <= 10**100, ()),
    "only at large d": (Model(k=4), Model(k=4).slope <= 100, ()),
    "only at t = log 3": (ANY, expand((exp(t) - 3) ** 2) > 0, ()),
    "only in a spike": (ANY, 2 * exp(-(10**40) * (x - Rational(22, 7)) ** 2) < 1, ()),
    "only beside a pole": (ANY, 1 / (x - 1) <= 10**30, ()),
    "about the largest zero": (ISING, ISING.largest_zero() <= 1, ()),
    "a bound on a size": (FOUR, Abs(FOUR.F) <= Abs(t), ()),
    "only at a kink": (ANY, Abs(exp(x) - 3) > 0, ()),
    "only where two terms tie": (ANY, Max(exp(x), 3) > Min(exp(x), 3), ()),
    "an unevaluated power of e": (ANY, Relation(Pow(E, 2, evaluate=False) * x, ">", 10), x >= 1),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", TRUE)
def test_a_true_claim_is_proved_with_a_certificate_that_survives_json(name):
    model, relation, given = TRUE[name]
    result = model.prove(relation, given, seconds=600)
    assert (result.status, result.vacuous, result.counterexample) == ("proved", False, None)
    assert json.loads(json.dumps(result.certificate)) == result.certificate and result.recheck()


@pytest.mark.slow
@pytest.mark.parametrize("name", FALSE)
def test_a_false_claim_is_refuted_at_a_point_that_sympy_confirms(name):
    model, relation, given = FALSE[name]
    result = model.prove(relation, given, seconds=600)
    assert result.status == "refuted" and result.recheck()
    if "largest" not in name:
        value = (relation.lhs - relation.rhs).subs(result.counterexample).evalf(30, maxn=2_000, chop=1e-300)
        assert not Rel(value, 0, result.statement.conclusion.op)


@pytest.mark.parametrize(
    ("relation", "given"),
    [
        (1 / (x**2 - 2) ** 2 >= 0, ()),
        (Relation((x**2 - 1) / (x - 1), "==", x + 1), ()),
        (Relation(log(x**2), "==", 2 * log(x)), ()),
        (Abs(x) / x <= 1, ()),
        (Relation(Mul(x, d / x, evaluate=False), "==", d), ()),
    ],
)
def test_a_claim_that_is_undefined_somewhere_is_neither_proved_nor_refuted(relation, given, rounds):
    rounds(2)
    result = ANY.prove(relation, given, seconds=600)
    assert result.status == "undecided" and "undefined" in result.reason


@pytest.mark.slow
@pytest.mark.parametrize("relation", [expand((x**2 - 2) ** 2) > 0, (exp(x) - x - 2) ** 2 > 0])
def test_a_claim_that_fails_only_at_an_irrational_point_is_never_proved(relation, rounds):
    rounds(3)
    assert ANY.prove(relation, [x >= 1, x <= 2], seconds=600).status != "proved"


@pytest.mark.parametrize(
    ("relation", "given"), [(x > 0, Relation(sinh(log(x)), "<", 1)), (2**n > 1, [n >= 0, 1 / (1 + 1 / n) < 1])]
)
def test_a_point_where_a_hypothesis_is_undefined_refutes_nothing(relation, given, rounds):
    rounds(2)
    assert ANY.prove(relation, given, seconds=600).status != "refuted"


@pytest.mark.slow
def test_the_smallest_counterexample_to_lemma_11_is_found_from_symbolic_k():
    point = ANY.prove(ANY.F.diff(t, 2) <= 0, given=t >= 0, seconds=600).counterexample
    assert point.to_json() == {"d": 2, "k": 5, "h": ["0", "1", "1", "1", "1", "0"], "beta": "log(2)", "t": "log(2)"}
    assert Model(d=point["d"], h=point["h"]).F.diff(t, 2).subs(point) == Rational(370548, 15816529)
    assert point[d] == 2 and point["beta"] == point[beta] == log(2) and "t" in point and "x" not in point


@pytest.mark.slow
def test_a_claim_that_holds_at_every_k_tried_is_not_passed_off_as_proved(rounds):
    rounds(1)
    result = ANY.prove(ANY.slope <= 100, given=Eq(d, 2), seconds=600)
    assert result.status == "undecided" and "fix k" in result.reason


@pytest.mark.parametrize("given", [[t > 1, t < 0], [t > log(2), t < log(2)], beta < 0, t**2 + 1 < t, exp(t) < t])
def test_contradictory_hypotheses_are_pointed_out(given):
    result = FOUR.prove(FOUR.F >= 5, given, seconds=600)
    assert result.status == "proved" and result.vacuous and "contradict" in repr(result)


def test_a_declared_sign_is_a_hypothesis():
    p = Symbol("p", positive=True)
    assert ANY.prove(exp(p) > 1 + p, seconds=600).status == "proved"
    assert ANY.prove(exp(x) > 1 + x, seconds=600).counterexample[x] == 0


@pytest.mark.slow
def test_elementary_symmetric_polynomials_of_many_fields_that_are_not_negative_are_not_written_out(rounds):
    rounds(1)
    model = Model(d=3, k=16)  # too long to write out
    assert model.prove(model.A >= model.D, [field >= 0 for field in model.ts[:-2]], seconds=600).status == "proved"


@pytest.mark.slow
@pytest.mark.parametrize(("least", "status"), [(0, "proved"), (-1, "refuted")])
def test_an_elementary_symmetric_polynomial_is_written_out_beside_its_own_arguments(least, status):
    fields = symbols("t1:6")
    claim = Elementary(1, *fields) >= exp(fields[0]) + 4
    assert prove(claim, [field >= least for field in fields], seconds=600).status == status
