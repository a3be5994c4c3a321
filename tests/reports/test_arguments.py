"""A written argument gives the reason for each of its moves."""

from dataclasses import replace
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sympy import Symbol, exp

from verify import define, prove
from verify.derivations import write
from verify.kernel import certificates, rules
from verify.kernel.terms import as_term, equal, make
from verify.language.importer import term
from verify.language.text import text
from verify.reports.notation import Notation
from verify.reports.proofs import Steps
from verify.reports.relations import coincidences, essential
from verify.reports.typesetting import Typesetter

i, x = Symbol("i", integer=True), Symbol("x")
WHOLE, REAL = term(i), term(x)
HOLDS = {"<": int.__lt__, "<=": int.__le__, "==": int.__eq__, ">=": int.__ge__, ">": int.__gt__}


@pytest.fixture(scope="module")
def explanation():
    result = prove("p*log(p/q) + (1 - p)*log((1 - p)/(1 - q)) >= 2*(p - q)**2", ["0 < p < 1", "0 < q < 1"], seconds=60)
    return result.explain()


@pytest.fixture(scope="module")
def pinsker(explanation):
    return " ".join(str(explanation).split())


def test_pinskers_inequality_is_explained_by_its_derivatives(explanation, pinsker):
    assert "Case 2" in pinsker and "derivative" in pinsker and " - 1)**2" in pinsker
    assert "<math" in explanation._repr_html_() and "′" not in pinsker


def test_an_argument_by_a_derivative_says_what_the_goal_is_and_where_the_variable_lies(pinsker):
    assert "The goal says that G is no smaller at s = p than at s = q" in pinsker
    assert "for q < s < p" in pinsker and "for p < s < q" in pinsker


def test_a_short_value_gets_no_letter(pinsker):
    assert "of the following" not in pinsker and "Here p - s > 0" in pinsker


def test_a_product_with_a_square_has_its_reason(pinsker):
    assert "Since s - p >= 0, and a square is not negative" in pinsker


def test_a_case_drops_an_implied_bound_and_names_a_single_value():
    assert essential([equal(WHOLE, -1), WHOLE < 1]) == [equal(WHOLE, -1)]
    assert essential([WHOLE > -1, WHOLE < 1]) == [equal(WHOLE, 0)]
    assert essential([REAL > -1, REAL < 1]) == [REAL > -1, REAL < 1]


@pytest.mark.slow
@given(st.lists(st.tuples(st.sampled_from(list(HOLDS)), st.integers(-2, 2)), max_size=4))
def test_the_essential_conditions_leave_the_same_values(bounds):
    def values(conditions):
        fails = {n for n, c in product(range(-4, 5), conditions) if not HOLDS[c.op](n, int(text(c.args[1])))}
        return set(range(-4, 5)) - fails

    conditions = [make(op, WHOLE, as_term(bound)) for op, bound in bounds]
    assert values(essential(conditions)) == values(conditions)


def test_a_name_is_equated_only_where_its_formula_is_the_same():
    even = define("even", [x], exp(x) + exp(-x))
    here, mirrored, shifted = (term(even(value)) for value in (x, -x, x + 1))
    assert list(coincidences([mirrored > 0, shifted > 0], [here > 0])) == [equal(mirrored, here)]


def test_a_name_is_equated_also_where_a_certificate_has_brought_a_copy_of_its_definition():
    own = define("twin", [x], exp(x) + exp(-x)).definition
    here, mirrored = own(REAL), replace(own)(-REAL)
    assert list(coincidences([mirrored > 0], [here > 0])) == [equal(mirrored, here)]


def test_an_argument_is_the_same_whether_a_fact_was_derived_twice_or_read_once_from_the_certificate():
    def derived():
        one = rules.polynomial(term(x**2 - 2 * x + 1 >= 0), [], [], [], [], square)
        return rules.instantiate(rules.remark(one, "squares", []), [REAL], [REAL])

    square = {"terms": [[[["1", {}]], [], [["1", {"0": 1}], ["-1", {}]]]]}
    goal, split = derived().conclusion, rules.excluded_middle(REAL > 0)
    theorem = rules.cases(goal, split, [rules.discharge(case, derived()) for case in split.conclusion.args])
    theorem = rules.discharge(make("and"), theorem)
    read = certificates.check(write(certificates.Judgement(theorem.conclusion, theorem))).theorem
    first, second = (str(Steps(Typesetter(Notation({})), str, {}).argument(each)) for each in (theorem, read))
    assert first == second and "applies again" in first


def test_a_name_that_is_defined_again_is_set_in_its_new_notation():
    for notation in ("A(#1)", "B(#1)"):
        name = define("again", [x], exp(x), latex=notation)
        assert Typesetter(Notation({})).inline(term(name(x))).source == notation.replace("#1", "x")
