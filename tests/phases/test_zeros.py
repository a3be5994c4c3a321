import json
from functools import cache

import pytest
import sympy
from flint import arb, fmpq
from hypothesis import given
from hypothesis import strategies as st

from verify.errors import Rejected
from verify.factor_model.quantities import Formulas
from verify.factor_model.sequences import from_rays, sequence
from verify.factor_model.symbols import beta, t
from verify.numeric import exact
from verify.numeric.arithmetic import ARB, MPMATH
from verify.numeric.notation import number
from verify.numeric.programs import Program
from verify.phases.checker.exact_model import ExactModel
from verify.phases.checker.zeros import check_all_zeros, check_zeros
from verify.phases.checker.zeros_equation import Equation, terms_of_g
from verify.phases.search.zeros import isolate

DOUBLE = (5, sequence("0,5,6,7,8,8,7,6,5,0"), number("log(13/11)"))
both = pytest.mark.parametrize("arithmetic", [ARB, MPMATH], ids=["arb", "mpmath"])
rays = st.lists(st.integers(0, 30).map(fmpq), min_size=1, max_size=6)


@pytest.mark.parametrize(("d", "k"), [(2, 3), (3, 4), (5, 7)])
def test_g_is_the_formula_for_f_with_its_logarithm_removed(d, k):
    model = Formulas(d, k)
    g = sum(c * sympy.exp(-beta * model.h[i] + n * t / (d - 1)) for c, i, n in terms_of_g(d, k))
    top, bottom = sympy.fraction(sympy.exp(model.m))
    assert sympy.expand(g - top + sympy.exp(t / (d - 1)) * bottom) == 0


@cache
def f_and_its_slope(k):
    """For every d and h at this k, since SymPy takes long to differentiate."""
    model = Formulas(k=k)
    return Program([model.F, model.F.diff(t)], [model.d, beta, t, *model.h[: k // 2 + 1]]).bind(ARB, 256)


@pytest.mark.slow
@given(st.integers(2, 9), rays, st.booleans(), st.integers(-20, 20))
def test_q_and_the_fast_f_agree_with_the_formula_and_its_derivative(d, c, odd, tenths):
    h = from_rays(2 * len(c) + odd, c)
    with ARB.precision(256):
        b, x = arb(fmpq(1, 37)), arb(fmpq(tenths, 10))
        value, slope = f_and_its_slope(len(h) - 1)(arb(d), b, x, *map(arb, h[: len(c) + 1]))
        equation, z = Equation(ExactModel(d, h), b, 256), x.exp()
        assert abs(equation.value(x) - value) < 1e-60
        assert abs(equation.q(z) / equation.p0(z) / equation.p1(z) - slope) < 1e-60


@pytest.mark.slow
@given(st.integers(2, 10), rays, st.booleans(), st.integers(0, 400))
def test_both_arithmetics_accept_a_stored_certificate(d, c, odd, size):
    h = from_rays(2 * len(c) + odd, c)
    problem = d, h, fmpq(size, 100) / (1 + h[1])
    certificate = json.loads(json.dumps(isolate(*problem, 12)))
    assert check_zeros(*problem, certificate) == check_zeros(*problem, certificate, MPMATH)


@both
def test_three_positive_zeros_come_with_their_signs(arithmetic):
    zeros = check_zeros(*DOUBLE, isolate(*DOUBLE, 12), arithmetic)
    found = [(round(float(zero.t), 6), zero.left, zero.right) for zero in zeros]
    assert found == [(0.232693, 1, -1), (1.513657, -1, 1), (2.114756, 1, -1)]


@both
def test_the_triple_zero_is_found_exactly(arithmetic, triple_zero):
    problem = 2, sequence(triple_zero), fmpq(1)
    (zero,) = check_zeros(*problem, isolate(*problem, 30), arithmetic)
    assert (zero.multiplicity, zero.left, zero.right) == (3, 1, -1)
    assert "log(2)" in zero.t


@pytest.mark.slow
def test_a_multiple_zero_is_found_to_many_digits(triple_zero):
    problem = 2, sequence(triple_zero), fmpq(1)
    assert [zero.multiplicity for zero in check_zeros(*problem, isolate(*problem, 2_000))] == [3]


@pytest.mark.parametrize(("ratio", "count"), [("291/250", 0), ("1171/1000", 0), ("1181/1000", 2), ("13/10", 1)])
def test_around_a_fold_the_search_needs_at_most_one_step(ratio, count):
    problem = 3, from_rays(8, [*map(fmpq, (8, 0, 0, 1))]), number(f"log({ratio})")
    certificate = isolate(*problem, 30)
    assert (len(check_zeros(*problem, certificate)), len(certificate["cuts"])) == (count, 0 if count else 2)


@pytest.mark.parametrize("cuts", [["1", "1"], ["2", "1"], ["0", "1"], ["1", "3", "2"]])
def test_cuts_out_of_order_are_rejected(cuts):
    with pytest.raises(Rejected):
        check_zeros(*DOUBLE, isolate(*DOUBLE, 12) | {"cuts": cuts})


@both
def test_a_double_zero_touches_without_crossing(arithmetic):
    """The weights solve G(2) = G′(2) = 0 for d = 2, with w_2 = … = w_{k−2}."""
    k, (u, w1, w2) = 7, sympy.symbols("u w1 w2")
    w = [1, w1, *[w2] * (k - 3), w1, 1]
    g = sum(c * w[i] * u**n for c, i, n in terms_of_g(2, k))
    found = sympy.solve([g.subs(u, 2), g.diff(u).subs(u, 2)], [w1, w2])
    problem = 2, sequence([f"log({1 / sympy.S(x).subs(found)})" for x in w]), fmpq(1)
    zeros = check_zeros(*problem, isolate(*problem, 20), arithmetic)
    assert [(zero.multiplicity, zero.left == zero.right) for zero in zeros if "log(2)" in zero.t] == [(2, True)]


@both
@pytest.mark.parametrize(("d", "k", "ratio", "order"), [(4, 5, "27/11", 3), (3, 5, "23/7", 5), (2, 6, "9", 5)])
def test_the_origin_is_a_multiple_zero_at_the_critical_point(arithmetic, d, k, ratio, order):
    problem = d, sequence("unanimity", k), number(f"log({ratio})")
    certificate = isolate(*problem, 12)
    assert check_all_zeros(*problem, certificate, arithmetic)[0].multiplicity == order
    with pytest.raises(Rejected):
        check_zeros(*problem, certificate | {"exact": False}, arithmetic)


@both
@pytest.mark.parametrize("kept", [[], [0], [1], [2], [0, 1], [0, 2], [1, 2], [0, 0, 2], [0, 1, 2, 2]])
@pytest.mark.parametrize("keep_cuts", [True, False])
def test_a_list_that_omits_or_repeats_a_zero_is_rejected(arithmetic, kept, keep_cuts):
    certificate = isolate(*DOUBLE, 12)
    certificate |= {"zeros": [certificate["zeros"][n] for n in kept], "cuts": certificate["cuts"] * keep_cuts}
    with pytest.raises(Rejected):
        check_zeros(*DOUBLE, certificate, arithmetic)


@pytest.mark.parametrize("zeros", [[["1/10", "3", 1]], [["1/10", "3", 3]], [["1/10", "3", -1]], [["3", "1/10", 1]]])
def test_one_bracket_around_three_zeros_is_rejected(zeros):
    with pytest.raises(Rejected):
        check_zeros(*DOUBLE, {"bits": 128, "exact": True, "cuts": [], "zeros": zeros})


def test_a_certificate_for_another_beta_or_an_invalid_model_is_rejected():
    d, h, b = DOUBLE
    for problem in ((d, h, exact.log(2)), (d, h, -b), (1, h, b), (d, tuple(-x for x in h), b)):
        with pytest.raises(Rejected):
            check_zeros(*problem, isolate(*DOUBLE, 12))


points = st.sampled_from(["0", "1", "2", "7/4", "1/0", "-1", "1e9", "", "9" * 5000, "1/" + "9" * 5000, "٣"])
leaves = st.none() | st.booleans() | st.integers() | st.floats() | points
junk = st.recursive(leaves, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(points, inner, max_size=2))
brackets = st.lists(st.tuples(points, points, st.integers(-1, 4)).map(list), max_size=3)


@both
@given(st.sampled_from(["bits", "exact", "cuts", "zeros", "other"]), junk | brackets | st.lists(points))
def test_a_damaged_certificate_is_rejected_or_gives_the_same_zeros(arithmetic, field, value):
    certificate = isolate(*DOUBLE, 12)
    with pytest.raises(Rejected):
        check_zeros(*DOUBLE, value, arithmetic)
    try:
        zeros = check_zeros(*DOUBLE, certificate | {field: value}, arithmetic)
    except Rejected:
        return
    assert zeros == check_zeros(*DOUBLE, certificate)
