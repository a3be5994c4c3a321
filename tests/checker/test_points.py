import pytest
from sympy import Abs, IndexedBase, Max, Rational, Symbol, exp, log, symbols

from verify import Equal, Model, Relation, k, t
from verify.checker.counterexamples import check_counterexample, from_json
from verify.errors import Rejected
from verify.numeric.arithmetic import ARB, MPMATH
from verify.phases.search.zeros import isolate
from verify.proofs import Statement, every

x, y = symbols("x y")
j, a, M = Symbol("j", integer=True), IndexedBase("a"), Model()
CONCAVE = Statement(M.F.diff(t, 2) <= 0, t >= 0)
WITNESS = {"d": 2, "h": [0, 1, 1, 1, 1, 0], "beta": "log(2)", "t": "log(2)"}
both = pytest.mark.parametrize("arithmetic", [ARB, MPMATH], ids=lambda a: a.name)


def refutes(statement, values, arithmetic=ARB):
    try:
        check_counterexample(statement, from_json(values), isolate, arithmetic)
    except Rejected:
        return False
    return True


@both
def test_the_counterexample_to_lemma_11_passes(arithmetic):
    assert refutes(CONCAVE, WITNESS, arithmetic)


@pytest.mark.parametrize(
    "change",
    [
        {"t": "-log(2)"},
        {"t": 0},
        {"beta": "-log(2)", "t": 3},
        {"d": 0, "t": 5},
        {"d": "5/2"},
        {"d": "log(20)"},
        {"h": [1, 0, 0, 0, 0, 1], "t": 5},
        {"h": [0, 1, 1, 1, 0, 0]},
        {"h": [0, 1, 1, 1, 0]},
        {"k": 6},
        {"t": None},
    ],
    ids=str,
)
def test_a_point_outside_the_hypotheses_or_where_the_lemma_holds_is_rejected(change):
    assert not refutes(CONCAVE, WITNESS | change)


def test_entries_of_h_given_one_by_one_must_be_concave_too():
    assert not refutes(CONCAVE, {"d": 2, "k": 2, "h_0": 1, "h_1": 0, "beta": 1, "t": 1})


@both
def test_an_exact_tie_refutes_only_a_strict_claim(arithmetic):
    point = {"x": "log(9)", "y": "log(3)"}
    assert refutes(Statement(exp(x) > exp(2 * y)), point, arithmetic)
    assert not refutes(Statement(exp(x) >= exp(2 * y)), point, arithmetic)


@both
def test_a_tie_inside_a_size_or_a_maximum_is_decided_exactly(arithmetic):
    point, size = {"x": "log(9)", "y": "log(3)"}, Abs(exp(x) - exp(2 * y))
    assert refutes(Statement(Relation(size, ">", 0)), point, arithmetic)
    assert not refutes(Statement(Relation(size, ">=", 0)), point, arithmetic)
    assert not refutes(Statement(Max(1, 1 / (exp(x) - 9)) < y / 2), point, arithmetic)


@both
def test_a_margin_far_below_the_first_precision_is_seen(arithmetic):
    statement = Statement(Relation(log(1 + x), ">=", x))
    assert refutes(statement, {"x": "1e-300"}, arithmetic)
    assert not refutes(Statement(Relation(log(1 + x), "<=", x)), {"x": "1e-300"}, arithmetic)


def test_a_pole_is_no_counterexample():
    assert not refutes(Statement(Relation(1 / (x - Rational(1, 3)), ">", 1 / (x - Rational(1, 3)))), {"x": "1/3"})


def test_a_hypothesis_about_infinitely_many_indices_cannot_be_met_by_finitely_many():
    point = {"k": 2, "x": 1, **{f"a_{n}": n for n in range(9)}}
    assert refutes(Statement(x <= 0, [every(j, Equal(a[j], j * x), [j >= 0, j <= k]), k >= 2]), point)
    assert not refutes(Statement(x <= 0, [every(j, j * x <= 100, j >= 0), k >= 2]), point)
