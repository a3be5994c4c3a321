"""Ways in which a checker that computes with SymPy reaches a wrong verdict. Each test is one such way."""

from contextlib import suppress

import pytest
from sympy import Abs, Eq, IndexedBase, Max, Ne, Piecewise, Product, S, Sum, Symbol, log, oo, sqrt, symbols

from verify import Equal, InputError, Model, Relation, beta, d, k, prove
from verify.errors import Rejected
from verify.proofs import Algebra, Argument, Automatic, Instance, Monotone, Step, Termwise, earlier, every, index

GENERAL, a = Model(), IndexedBase("a")
x, y, z = symbols("x y z")
i, n = symbols("i n", integer=True)
p, q = symbols("p q", integer=True, positive=True)
BRIEFLY = 0.5  # seconds, for a claim that may stay undecided


def is_accepted(conclusion, **options):
    with suppress(Rejected, InputError):
        return Step("a step", conclusion, **options).theorem() is not None
    return False


@pytest.mark.slow
def test_no_sign_is_taken_from_sympy_which_holds_a_small_quotient_minus_one_positive():
    absolute = Step("|x| ≥ −x", Abs(x) >= -x, by=Automatic())
    assert is_accepted(Abs(y) >= -y, by=Algebra(absolute(x=y)))
    assert not is_accepted(p * q <= 100, by=Algebra(absolute(x=100 / (p * q) - 1)))
    assert prove(Eq(sqrt(x**2), x), [Eq(x, 10**30 / (p * q) - 1), Ne(x, 0)], seconds=BRIEFLY).status != "proved"
    assert prove(Relation(Abs(2**n / (p * q) - 1), ">=", 0), [n >= 0, n <= 2]).status == "proved"
    assert Model(d=3).prove(Max(d / (p + q), 1) >= 1).status == "proved"


def test_an_index_whose_declared_sign_is_wrong_for_its_range_is_refused():
    with pytest.raises(InputError, match="index p is declared with a sign"):
        prove(Sum(Abs(p - 1) * a[p] ** 2, (p, 0, 3)) >= 0)
    assert prove(Sum(Abs(p - 1) * a[p] ** 2, (p, 1, 3)) >= 0).status == "proved"


def test_things_are_not_identified_by_their_names():
    with pytest.raises(InputError, match="both h_1"):
        prove(Equal(GENERAL.h[1], Model(k=2).h[1]), k <= 2)
    assert prove(Eq(a[1, 2], IndexedBase("a_1")[2])).status == "refuted"
    assert GENERAL.prove(Sum(Argument(index) ** 2, (index, 1, k)) >= Symbol("t_1") ** 2, k <= 3).status == "refuted"


def test_the_variable_of_an_induction_cannot_be_bound_again():
    far, one = 1_000, Sum(1, (index, 1, 1))
    again = Termwise(n, far + 1, far + 1, {one: far}, by=Algebra(earlier(n=far)))
    assert not is_accepted((n - far) ** 2 >= 1, induction=n, by=Monotone(-x * one, x, 0, 1, by=again))


def test_a_hypothesis_about_every_beta_or_d_is_about_their_ranges_only():
    for letter, bound, inside, outside in ((beta, beta * x <= 0, 1, -1), (d, x <= d - 2, 2, 0)):
        hypothesis = every(letter, bound)
        assert is_accepted(x <= 0, given=hypothesis, by=Algebra(hypothesis(inside)))
        assert not is_accepted(Relation(bound.lhs.subs(letter, outside), "<=", bound.rhs.subs(letter, outside)),
                               given=hypothesis, by=Algebra(hypothesis(outside)))  # fmt: skip


def test_hypotheses_are_read_as_strictly_as_conclusions():
    with pytest.raises(InputError, match="finite"):
        prove(x <= y, [x < oo, y < oo])
    products = [Eq(n, i), Eq(y, Product(n, (i, 1, 3))), Eq(z, Product(i, (i, 1, 3)))]
    assert not is_accepted(Equal(y, z), given=products, by=Algebra())
    same = every(x, Equal(Piecewise((0, Eq(x, 0)), (x, True)), x))
    differentiated = Instance(same, {x: S.Zero}, (x,))
    assert not is_accepted(Equal(y, 1), given=[same, Eq(y, 0)], by=Algebra(differentiated))


def test_a_pole_survives_when_values_are_put_in_or_a_sum_is_written_out():
    assert Model(d=2).prove(1 / (1 + 1 / (d - 2)) <= 0, seconds=BRIEFLY).status == "undecided"
    assert Model(d=3).prove(1 / (1 + 1 / (d - 2)) <= 0).status == "refuted"
    assert prove(a[0] > 0, Sum(i * log(a[i]), (i, 0, 2)) >= 0, seconds=BRIEFLY).status != "refuted"


@pytest.mark.slow
def test_a_text_is_judged_as_typed_where_python_or_sympy_would_change_it():
    assert prove("exp(log(x)) == x", seconds=BRIEFLY).status == "undecided"
    assert prove("exp(log(x)) == x", assume_defined=True).status == "proved"
    assert prove("(1 + 1e-17)*x > x", "x > 0").status == "proved"
