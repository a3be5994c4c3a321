"""Names, letters and shorter forms must not change what a formula says."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sympy import Sum, Symbol, exp, log

from verify import Model, beta, define, prove, t
from verify.auditing import catalogue
from verify.kernel.terms import as_term, make, subterms, unfolded, variable
from verify.language.importer import term
from verify.language.latex import latex
from verify.numeric.arithmetic import ARB
from verify.numeric.programs import Program
from verify.reports.document import Display
from verify.reports.notation import Notation
from verify.reports.tidying import tidied
from verify.reports.typesetting import LINE, Typesetter
from verify.reports.widths import width

x, y, n = Symbol("x"), Symbol("y"), Symbol("n", integer=True)
G = define("G", [x], x * exp(2 * x) + y, latex="G(#1)")
NOTATION = Notation({G.definition: "hides its second argument"})
X, Y = variable("x"), variable("y")

TERMS = st.recursive(
    st.sampled_from([X, Y, *map(as_term, (-1, 0, 1, 2, 3))]),
    lambda inner: st.one_of(
        st.builds(
            lambda op, parts: make(op, *parts), st.sampled_from(["add", "mul"]), st.lists(inner, min_size=2, max_size=3)
        ),
        st.builds(lambda a: make("exp", make("sin", a) + X), inner),
        st.builds(lambda a, b: a / (b**2 + 1), inner, inner),
        st.builds(lambda a: unfolded(G.definition(make("sin", a), Y)), inner),
        st.builds(lambda a: -a, inner),
    ),
    max_leaves=9,
)


def assert_same_value(first, second):
    with ARB.precision(200):
        values = Program([first, second], [X, Y]).bind(ARB, 200)(
            ARB.rational(as_term(3).data / 7), ARB.rational(as_term(-5).data / 3)
        )
        assert abs(values[0] - values[1]) < 1e-30 * (1 + abs(values[0]))


@pytest.mark.slow
@given(TERMS)
def test_a_name_or_a_shorter_form_has_the_same_value(original):
    assert_same_value(original, NOTATION.names.fold(original))
    assert_same_value(original, tidied(original, NOTATION.names.fold))


@pytest.mark.parametrize(
    ("expression", "shown"),
    [
        (x * exp(2 * x) + y, "G(x)"),
        (1 - 2 * y - 2 * x * exp(2 * x), "1 - 2 G(x)"),
        (log(y - x * exp(-2 * x)), r"\log(G(-x))"),
        (Sum(n * exp(2 * n) + y, (n, 0, 3)), r"\sum_{i=0}^{3} G(i)"),
    ],
)
def test_a_formula_is_named_at_any_argument_and_among_other_terms(expression, shown):
    assert latex(NOTATION.names.fold(term(expression))) == shown


@pytest.mark.parametrize("expression", [x * exp(2 * x) + 2 * y, x * exp(3 * x) + y, y * exp(2 * y) + x])
def test_a_near_miss_or_another_hidden_argument_gets_no_name(expression):
    assert NOTATION.names.fold(term(expression)) is term(expression)


def test_the_papers_notation_names_its_formulas_and_not_a_changed_one():
    names, M = Notation(catalogue().paper.notation()).names, Model()
    assert latex(names.fold(term(M.F.xreplace({t: -x, beta: 2 * y})))) == "F(2 y, -x)"
    assert "F(" not in latex(names.fold(term(M.F + t / 2)))


def test_a_wide_formula_is_broken_into_rows_and_letters_that_fit():
    long = sum(Symbol(f"a_{i}") * exp(i * x) for i in range(25))
    blocks = Typesetter(NOTATION).display(term(log(long) / (1 + long) >= Sum(long * n, (n, 0, 3))))
    rows = [row for block in blocks if isinstance(block, Display) for row in block.rows]
    assert max(map(width, rows)) <= LINE + 8
    assert all(f"a_{{{i}}}" in "".join(rows) for i in range(25))


def test_a_formula_too_large_to_print_says_so():
    huge = X
    for i in range(40):
        huge = make("exp", huge * huge + i)
    assert len(list(subterms(huge))) < 200
    assert "too many to print" in str(Typesetter(NOTATION).display(huge >= 0))


def test_a_sum_of_squares_and_a_pair_of_terms_are_shown():
    assert "(a - b)**2" in str(prove("a**2 + b**2 >= 2*a*b").explain())
    sums = "Sum(a[i]*b[i], (i, 1, n))**2 <= Sum(a[i]**2, (i, 1, n))*Sum(b[i]**2, (i, 1, n))"
    assert "a[i]*b[j]" in str(prove(sums, "n >= 0", integers="n").explain())


@pytest.mark.slow
def test_a_refutation_and_an_undecided_result_are_explained_too():
    assert "Left side, exp(x): 2.718281828…" in str(prove("exp(x) >= 1 + 2*x", "x == 1").explain())
    assert "Undecided" in str(prove("log(x) <= x", seconds=0.3).explain())
