import pytest
from sympy import Derivative

from verify import Model, t
from verify.language.parser import parse
from verify.proofs import Statement
from verify.provers.counterexamples import Search, describe, from_json, is_plausible, refute, shrink, to_json

POSITIVE = ["a > 0", "b > 0", "c > 0"]
NESBITT = "a/(b + c) + b/(a + c) + c/(a + b)"


def stated(conclusion, given=()):
    return Statement(conclusion, list(given), integers=["n"]).proposition


def counterexample(proposition, seed=0, rounds=3):
    """The shrunk counterexample as text, once the kernel has accepted it in its stored form."""
    search = Search(proposition, seed)
    for effort in range(rounds):
        if (point := search.round(effort)) is not None:
            data = to_json(proposition, shrink(proposition, point))
            refute(proposition, from_json(proposition, data))
            return describe(data)
    return None


@pytest.mark.parametrize(
    ("conclusion", "given", "expected"),
    [
        (f"{NESBITT} > 3/2", POSITIVE, "a = 1, b = 1, c = 1"),
        ("a + b + c > 3", [*POSITIVE, "a*b*c == 1"], "a = 1, b = 1, c = 1"),
        ("Sum(1/i, (i, 1, n)) <= 5", ["n >= 1"], "n = 83"),
        ("factorial(n) <= 10**n", ["n >= 0"], "n = 25"),
        ("n**10 > 1.001**n", ["n >= 2"], "n = 116735"),
        ("Sum(a[i], (i, 1, n))**2 <= 2*Sum(a[i]**2, (i, 1, n))", ["n >= 1"], "n = 3, a_1 = 1, a_2 = 1, a_3 = 1"),
        ("exp(-10**8*(x - 1/3)**2) < 1/2", [], "x = 1/3"),
        ("x**2 != 2", [], "x = sqrt(2)"),
        ("exp(x) != 3", [], "x = log(3)"),
        ("(x**3 - 2)**2 > 0", [], "x = root(x**3 - 2, 1.25, 1.26)"),
        ("cos(x) != x", [], "x = root(x - cos(x), 0.73, 0.74)"),
        ("x*log(x) > -1/E", ["x > 0"], "x = exp(-1)"),
        ("tan(x) < 1", ["x > 0", "x <= pi/4"], "x = pi/4"),
        ("Abs(log(2) - log(2 + exp(-400*n))) <= 0", ["n >= 1", "n <= 2"], "n = 1"),
        ("1/(x - 2) >= 0", ["x >= 1", "x <= 2"], "x = 1"),
    ],
)
def test_the_plainest_counterexample_is_found(conclusion, given, expected):
    assert counterexample(stated(conclusion, given)) == expected


@pytest.mark.parametrize(
    ("conclusion", "given"),
    [
        ("x**(1/100) < log(x)", ["x > 1000"]),
        ("log(1 + x) <= x - x**2/2 + x**3/3 - 1e-40*x", ["x > 0"]),
        ("a + b + c < 1.7", [*POSITIVE, "a**2 + b**2 + c**2 == 1"]),
        ("y < x", ["exp(x) + x == 5", "y**3 + y == x + 9"]),
        ("s**2 - x != y", ["s > 0", "1 < y < 33/32", "3/2 < x < 2"]),
        ("x*y < 1/100", ["Abs(x) + 3*Abs(y) == 1"]),
    ],
)
def test_a_failure_is_found_far_out_very_near_and_on_equations(conclusion, given):
    assert counterexample(stated(conclusion, given))


@pytest.mark.parametrize(
    ("conclusion", "given"),
    [
        (f"{NESBITT} >= 3/2", POSITIVE),
        ("Sum(1/i**2, (i, 1, n)) <= 2", ["n >= 1"]),
        ("Abs(log(2) - log(2 + exp(-400*n))) > 0", ["n >= 1", "n <= 2"]),
        ("sin(x)**2 + cos(x)**2 == 1", []),
        ("x**2 != 3", ["x**2 == 2"]),
    ],
)
@pytest.mark.slow
def test_a_true_claim_has_no_counterexample_although_its_hypotheses_are_met(conclusion, given):
    search = Search(stated(conclusion, given))
    assert [search.round(effort) for effort in range(2)] == [None, None]
    assert search.is_inhabited


@pytest.mark.parametrize("seed", range(3))
def test_lemma_11_shrinks_to_one_counterexample_from_any_start(seed):
    proposition = Statement(Derivative(Model().F, t, 2) <= 0, t >= 0).proposition
    assert counterexample(proposition, seed) == "d = 2, k = 5, h = (0, 1, 1, 1, 1, 0), beta = log(2), t = log(2)"


def test_contradictory_hypotheses_are_not_met():
    search = Search(stated("x > 5", ["x**2 < 1", "exp(x) > 3"]))
    assert search.round(0) is None and not search.is_inhabited


def test_an_undefined_point_is_noted_and_is_no_counterexample():
    search = Search(proposition := stated("1/x**2 > 0"))
    assert search.round(0) is None
    assert to_json(proposition, search.undefined_at) == {"x": "0"}


def test_an_irrational_point_of_contact_is_recognised():
    search = Search(proposition := stated("exp(x) - 3*x >= 3 - 3*log(3)"))
    assert search.round(2) is None
    assert [to_json(proposition, point) for point in search.contacts] == [{"x": "log(3)"}]


def test_a_hint_leads_to_a_narrow_dip():
    proposition = stated("exp(-10**8*((x*y - 2.89373)**2 + (x/y - 0.526226)**2)) < 1/2")
    hint = from_json(proposition, {"x": "1.234", "y": "2.345"})
    assert Search(proposition).round(0) is None
    assert Search(proposition).round(0, [hint]) is not None


def test_a_subgoal_is_plausible_only_under_the_hypotheses_that_it_needs():
    assert is_plausible(parse("x**3 >= x"), [parse("x >= 1")])
    assert not is_plausible(parse("x**3 >= x"), [parse("x >= 0")])
