import mpmath
import pytest
import sympy
from flint import ctx, fmpq
from sympy import Derivative, IndexedBase, Rational, Subs, Sum, Symbol, exp, log, symbols

from verify import InputError, Model, Relation, beta, define, k, prove, t
from verify.kernel.enclosures import Evaluation
from verify.kernel.rules import substituted
from verify.kernel.symbolic import written_out
from verify.kernel.terms import INTEGER, as_term, equal, make, replaced, subterms, unfolded, variable
from verify.language import functions
from verify.language.definedness import conditions
from verify.language.importer import term
from verify.language.latex import latex
from verify.language.parser import parse
from verify.language.statements import Statement
from verify.language.text import text
from verify.proofs import CONCAVE, SYMMETRIC, Elementary, every, index

x, y, z = symbols("x y z")
i, n = symbols("i n", integer=True)
a = IndexedBase("a")
POINTS = [Rational(p, 4) for p in (-12, -5, -4, -1, 0, 2, 4, 7, 8)]


def by_the_kernel(node):
    """A ball around a closed term, or the truth of a closed formula."""
    node = unfolded(node)
    while inner := [part for part in subterms(node) if part.op in ("floor", "elementary") and not part.loose]:
        [*numbers, last] = inner[0].args
        if inner[0].op == "floor":
            value = as_term(fmpq(Evaluation({})(last).floor().unique_fmpz()))
        else:
            value = written_out(make("elementary", *numbers, last))
        node = replaced(node, {inner[0]: value})
    with ctx.workprec(100):
        return Evaluation({}).truth(node) if node.sort == "formula" else float(Evaluation({})(node))


@pytest.mark.parametrize("name", sorted({f.name for f in functions.FUNCTIONS.values()} - {"factorial", "binomial"}))
def test_a_function_is_defined_exactly_where_sympys_is_real_and_has_its_value_there(name):
    function = functions.FUNCTIONS[name]
    theirs = getattr(sympy, name, lambda p, q: sympy.S.Zero if p == 0 else p * log(q))
    for point in [(p,) for p in POINTS] if function.arity == 1 else [(p, q) for p in POINTS for q in POINTS]:
        ours, value = function.build(*map(term, point)), theirs(*point).evalf(30)
        is_real = bool(value.is_real and value.is_finite)
        assert by_the_kernel(make("and", *conditions(ours))) is is_real, point
        if name == "xlogy" and is_real and point[1] <= 0:  # balls give no value to the logarithm there
            assert prove(equal(ours, 0)).status == "proved"
            continue
        assert not is_real or by_the_kernel(ours) == pytest.approx(float(value), abs=1e-12), point


def test_elementary_polynomials_keep_their_values_however_the_arguments_are_shared():
    fields = symbols("t_1:8")
    parts = [Elementary(3, *fields), Elementary(2, *fields[1:]), Elementary(5, *fields[2:], fields[2])]
    statement, point = Statement(Relation(sympy.Add(*parts), ">", 0)), {f: Rational(j, 5) for j, f in enumerate(fields)}
    for part in parts:
        ours = replaced(statement.term(part), {term(f): term(value) for f, value in point.items()})
        assert by_the_kernel(ours) == pytest.approx(float(mpmath.mpf(part.doit().subs(point).evalf())))


def test_a_bound_symbol_is_never_confused_with_a_free_one_of_the_same_name():
    assert text(term(Sum(i * a[index], (index, 0, i)))) == "Sum(i*a[j], (j, 0, i))"
    assert text(term(Sum(Sum(a[i], (i, 0, i)), (i, 0, n)))) == "Sum(Sum(a[i], (i, 0, i)), (i, 0, n))"
    assert term(Subs(Derivative(exp(x * y), x), x, y)) is parse("Subs(diff(exp(x*y), x), x, y)")


def test_a_models_symbols_bring_its_hypotheses_and_a_users_namesakes_do_not():
    general = Statement(Model().h[1] >= beta).proposition
    assert general.standing == (term(k) >= 2, term(beta) >= 0, term(SYMMETRIC), term(CONCAVE))
    assert Statement(Symbol("beta") >= Symbol("k", integer=True)).proposition.standing == ()
    assert Statement("h[k] >= beta*d").proposition.standing == ()


def test_a_bound_variable_keeps_its_sign_and_its_standing_range():
    p = Symbol("p", positive=True)
    expected = "for all y, z with y > 0 and z >= 0: x > 0 and log(x) >= y*z"
    assert term(every([p, beta], log(x) >= beta * p)) is parse(expected)


def test_a_text_shares_the_symbols_of_the_relations_beside_it():
    assert Statement("n**2 >= n", n <= 5).proposition.variables == (variable("n", INTEGER),)


def test_a_proposition_at_a_value_is_the_kernels_instance_and_finds_its_size():
    proposition = Statement(Sum(log(a[i]), (i, 1, n)) >= x, n >= 1).proposition
    size, three = proposition.size, as_term(3)
    assert size is term(n) and proposition.at({size: 3}).formula is substituted(proposition.formula, [size], [three])


def test_a_definition_stays_folded_and_keeps_its_conditions():
    p = Symbol("p")
    weighted = define("W", [p], y * log(p), latex=r"W_{#2}(#1)")
    proposition = Statement(weighted(1 - x) <= 0).proposition
    assert latex(proposition.conclusion) == r"W_{y}(1 - x) \le 0" and list(map(text, proposition.domain)) == [
        "1 - x > 0"
    ]
    assert weighted(t).subs(y, 2).doit() == 2 * log(t)


@pytest.mark.parametrize(
    ("relation", "cause"),
    [
        (sympy.gamma(x) > 0, "the function gamma is not supported"),
        (sympy.Function("f")(x) > 0, "the function f is not supported"),
        (sympy.Integral(x, (x, 0, y)) > 0, "Integral"),
        (Relation(x, "<", sympy.oo), "not a finite real number"),
        (Relation(x * sympy.I, "==", 0), "not a finite real number"),
        (Relation(Sum(1 / i**2, (i, 1, sympy.oo)), "<", 2), "not a finite real number"),
        (x / 3.0 > 0, "rounded"),
        (Symbol("x", integer=True) > x, "share the name x"),
        (Symbol("beta") > beta, "share the name beta"),
        (Symbol("k") > Model().h[0], "share the name k"),
        (Symbol("a") > a[0], "share the name a"),
        (Symbol("h") > Model(k=2).h[0], "two ways"),
        (Model().h[0] > Model(k=2).h[0], "both h_0"),
        (Model(k=3).h[1] > Model(k=2).h[0], "different models"),
        (define("f", [x], x + 1)(y) > define("f", [x], x - 1)(y), "another function"),
        (Symbol("p", prime=True) > x, "declared prime"),
        (IndexedBase("b", positive=True)[0] > x, "family b"),
        (sympy.binomial(x, 2) > 0, "declared an integer"),
        (Derivative(n**2, n) > 0, "by the integer"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_what_cannot_be_read_faithfully_is_refused_by_name(relation, cause):
    with pytest.raises(InputError, match=cause):
        Statement(relation).proposition  # noqa: B018
