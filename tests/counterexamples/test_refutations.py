import pytest
from sympy import Derivative, IndexedBase, Sum, Symbol

from verify import Equal, Model, k, t
from verify.derivations import write
from verify.errors import Inconsistent, Rejected
from verify.kernel.certificates import check
from verify.proofs import Statement, every
from verify.provers.counterexamples import confirm, from_json, refute, to_json

x, j, a, M = Symbol("x"), Symbol("j", integer=True), IndexedBase("a"), Model()
CONCAVE = Statement(Derivative(M.F, t, 2) <= 0, t >= 0)
WITNESS = {"d": 2, "k": 5, "h": ["0", "1", "1", "1", "1", "0"], "beta": "log(2)", "t": "log(2)"}


def refutes(statement, data):
    """Whether the kernel accepts the counterexample. If it does, its certificate replays and mpmath agrees."""
    proposition = (Statement(statement) if isinstance(statement, str) else statement).proposition
    try:
        point = from_json(proposition, data)
        judgement = refute(proposition, point)
    except Rejected:
        return False
    confirm(proposition, point)
    replayed = check(write(judgement))
    assert replayed.statement is proposition.formula and replayed.witness is not None
    return True


def test_the_counterexample_to_lemma_11_passes_and_is_written_as_it_was_read():
    assert refutes(CONCAVE, WITNESS)
    assert to_json(CONCAVE.proposition, from_json(CONCAVE.proposition, WITNESS)) == WITNESS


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
        {"h": [0, 1, 1, 1, 0], "k": 4},
        {"h": "0, 1, 1, 1, 1, 0"},
        {"k": 6},
        {"t": None},
        {"t": "x"},
        {"t": "1 < 2"},
    ],
    ids=str,
)
def test_a_point_outside_the_hypotheses_or_where_the_lemma_holds_is_rejected(change):
    assert not refutes(CONCAVE, WITNESS | change)


def test_entries_of_h_given_one_by_one_must_be_concave_too():
    assert not refutes(CONCAVE, {"d": 2, "k": 2, "h_0": 1, "h_1": 0, "h_2": 1, "beta": 1, "t": 1})


def test_a_model_with_a_given_k_takes_only_a_symmetric_h_of_that_length():
    statement = Statement(Model(k=5).F.diff(t, 2) <= 0, t >= 0)
    assert refutes(statement, WITNESS)
    assert not refutes(statement, WITNESS | {"h": [0, 1, 1, 7, 7, 7]})
    assert not refutes(statement, WITNESS | {"h": [0, 1, 1, 1, 1, 1, 0], "k": 6})


@pytest.mark.parametrize(
    ("false", "true", "data"),
    [
        ("exp(x) > exp(2*y)", "exp(x) >= exp(2*y)", {"x": "log(9)", "y": "log(3)"}),
        ("Abs(exp(x) - exp(2*y)) > 0", "Abs(exp(x) - exp(2*y)) >= 0", {"x": "log(9)", "y": "log(3)"}),
        ("log(1 + x) >= x", "log(1 + x) <= x", {"x": "1e-300"}),
        ("floor(exp(x)) < 3", "floor(exp(x)) <= 3", {"x": "log(3)"}),
        ("x**2 != 2", "x**2 == 2", {"x": "sqrt(2)"}),
        ("x**3 != 2", "x**3 == 2", {"x": "root(x**3 - 2, 1.2, 1.3)"}),
        ("1/x + log(pi) != 1", "1/x + log(pi) == 1", {"x": "1/(1 - log(pi))"}),
        ("sin(x) < 1", "sin(x) <= 1", {"x": "pi/2"}),
        ("x > 2 or x < 1", "x > 2 or not x < 1", {"x": "3/2"}),
        ("diff(x*Abs(x), x) < 2", "diff(x*Abs(x), x) <= 2", {"x": "-1"}),
    ],
)
def test_a_tie_or_a_tiny_margin_refutes_only_the_claim_that_fails(false, true, data):
    assert refutes(false, data)
    assert not refutes(true, data)


@pytest.mark.parametrize("value", ["root(x**3 - 2, 2, 3)", "root(1/x, -1, 1)", "root(x**2 + 1, -1, 1)"])
def test_a_root_that_does_not_exist_is_rejected(value):
    assert not refutes("x > 5", {"x": value})


@pytest.mark.parametrize(
    ("text", "data"),
    [
        ("1/(x - 1/3) > 1/(x - 1/3)", {"x": "1/3"}),
        ("Max(1, 1/(exp(x) - 9)) < 0", {"x": "log(9)"}),
        ("1/(1 + 1/(x - 3)) > 5", {"x": 3}),
        ("sqrt(x) > 5", {"x": -1}),
        ("Sum(i, (i, 9, 3)) > x", {"x": 3}),
    ],
)
def test_a_point_where_the_claim_is_undefined_is_no_counterexample(text, data):
    assert not refutes(text, data)


def test_a_hypothesis_about_infinitely_many_indices_cannot_be_met_by_finitely_many():
    data = {"k": 2, "x": 1, **{f"a_{n}": n for n in range(9)}}
    assert refutes(Statement(x <= 0, [every(j, Equal(a[j], j * x), [j >= 0, j <= k]), k >= 2]), data)
    assert not refutes(Statement(x <= 0, [every(j, Equal(a[j], j * x), [j >= 0, j <= k]), k >= 2]), data | {"a_2": 3})
    assert not refutes(Statement(x <= 0, [every(j, j * x <= 100, j >= 0), k >= 2]), data)


def test_a_hypothesis_about_pairs_of_indices_is_checked_for_each_pair():
    i = Symbol("i", integer=True)
    statement = Statement(a[k] < 2, every([i, j], a[i] < a[j], [i >= 1, i < j, j <= k]))
    assert refutes(statement, {"k": 3, "a_1": 0, "a_2": 1, "a_3": 2})
    assert not refutes(statement, {"k": 3, "a_1": 0, "a_2": 2, "a_3": 2})


def test_a_conclusion_about_all_indices_fails_where_one_case_does():
    statement = Statement(every(j, j * x < 3, [j >= 0, j <= k]))
    assert refutes(statement, {"k": 3, "x": 1})
    assert not refutes(statement, {"k": 2, "x": 1})


def test_a_family_may_have_two_indices():
    statement = Statement(Sum(a[j, 1] - a[1, j], (j, 1, k)) <= 0)
    assert refutes(statement, {"k": 2, "a_1_1": 5, "a_2_1": 2, "a_1_2": 1})
    assert not refutes(statement, {"k": 2, "a_1_1": 5, "a_2_1": 1, "a_1_2": 2})


def test_an_entry_is_not_merged_with_a_symbol_of_its_name():
    statement = Statement(a[k] <= Symbol("a_3"))
    assert refutes(statement, {"k": 3, "a_3": 0, "a[3]": 1})
    assert not refutes(statement, {"k": 3, "a_3": 0})


def test_the_second_opinion_objects_to_a_point_that_is_no_counterexample():
    proposition = Statement("exp(x) >= 1 + x").proposition
    with pytest.raises(Inconsistent, match="x = 1"):
        confirm(proposition, from_json(proposition, {"x": 1}))
