import pickle

import pytest
from flint import fmpq

from verify.errors import InvalidProof
from verify.kernel.axioms import P, Q, f, forall, n, x, y
from verify.kernel.printing import name_clash
from verify.kernel.terms import (
    INTEGER,
    ONE,
    REAL,
    Definition,
    Term,
    fresh,
    function,
    make,
    rational,
    replaced,
    unfolded,
    variable,
)

LOOSE = Term("bound", (), 0)
SQUARE = Definition("square", (x,), x**2)


@pytest.mark.parametrize(
    ("op", "args", "data", "complaint"),
    [
        ("variable", (), "xy", "a name and a sort"),
        ("variable", (), (1, REAL), "a name and a sort"),
        ("variable", (), ("x", "complex"), "unknown sort"),
        ("variable", (), ("x", "→integer"), "unknown sort"),
        ("variable", (x,), ("x", REAL), "unknown sort"),
        ("defined", (x,), "square", "no definition"),
        ("defined", (Q,), SQUARE, "wrong arguments"),
        ("defined", (), SQUARE, "wrong arguments"),
        ("power", (x,), 0.5, "natural number"),
        ("bound", (), -1, "natural number"),
        ("forall", (P,), "rational", "reals or the integers"),
        ("number", (), 0.5, "wrong data"),
        ("exp", (x,), 2, "wrong data"),
        ("tan", (x,), None, "unknown"),
        ("exp", (x, y), None, "wrong arguments"),
        ("add", (x, Q), None, "wrong arguments"),
        ("==", (f, f), None, "wrong arguments"),
        ("apply", (x, y), None, "wrong arguments"),
        ("apply", (f, Q), None, "wrong arguments"),
        ("function", (x, y), None, "wrong arguments"),
        ("add", frozenset([x]), None, "not a tuple"),
        ("add", (x, 1), None, "not a tuple of terms"),
    ],
)
def test_a_malformed_term_is_invalid(op, args, data, complaint):
    with pytest.raises(InvalidProof, match=complaint):
        Term(op, args, data)


@pytest.mark.parametrize(
    ("name", "parameters", "body", "complaint"),
    [
        (1, (x,), x, "a name and parameters"),
        ("D", [x], x, "a name and parameters"),
        ("D", (x,), 1, "made of terms"),
        ("D", (ONE,), ONE, "not a variable"),
        ("D", (x, x), x, "repeated"),
        ("D", (x,), x + y, "free variable"),
        ("D", (x,), LOOSE, "free variable"),
        ("D", (f,), f, "a number or a formula"),
    ],
)
def test_a_malformed_definition_is_invalid(name, parameters, body, complaint):
    with pytest.raises(InvalidProof, match=complaint):
        Definition(name, parameters, body)


@pytest.mark.parametrize(("bound", "body"), [(ONE, x), (f, x), (x, x + LOOSE)])
def test_a_function_binds_a_numerical_variable_and_captures_nothing(bound, body):
    with pytest.raises(InvalidProof):
        function(bound, body)


@pytest.mark.parametrize("text", [1, "1/0", "1/-2", "0.5", "1e3", " 1", "1\n", "٣"])
def test_a_number_is_written_only_as_a_fraction(text):
    assert rational("-3/6") == fmpq(-1, 2)
    with pytest.raises(InvalidProof):
        rational(text)


def test_a_term_has_no_truth_value():
    with pytest.raises(TypeError, match="neither true nor false"):
        bool(x > 0)


def test_equal_terms_are_one_object_whatever_their_bound_variables_are_called():
    assert forall(x, x > 0) is forall(y, y > 0) is pickle.loads(pickle.dumps(forall(x, x > 0)))
    assert forall(x, x > 0) is not forall(n, n > 0)


def test_no_substitution_captures_a_variable():
    assert replaced(forall(x, x > y), {y: x}) is forall(y, y > x)
    assert function(y, forall(x, x > y))(x) is forall(y, y > x)
    above = Definition("above", (y,), forall(x, x > y))
    assert unfolded(forall(x, above(x))) is forall(y, forall(x, x > y))


def test_a_fresh_variable_occurs_in_none_of_the_terms():
    assert fresh(REAL, variable("_0"), variable("_1") + x) is variable("_2")


def test_only_a_form_that_makes_it_so_is_an_integer():
    assert all(term.is_integer for term in (n * n - 3, n**2, make("floor", x)))
    assert not any(term.is_integer for term in (n + x, n / 2, n**-1, n * fmpq(1, 2), SQUARE(x), f(n)))


def test_one_name_for_two_things_is_found():
    assert name_clash(SQUARE(x) + n) is None
    assert name_clash(x + variable("x", INTEGER)) == "x"
    assert name_clash(SQUARE(x) + Definition("square", (x,), x)(x)) == "square"
