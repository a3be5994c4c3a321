import pytest
from sympy import IndexedBase, Sum, Symbol, binomial, exp, symbols

from verify import Claim, Equal, InputError, Model, audit, k
from verify.checker.instances import written_out
from verify.claims.certificates import check_certificate
from verify.errors import Rejected
from verify.proofs import Arguments, Elementary, Statement, every

i, j, n = symbols("i j n", integer=True)
a, x = IndexedBase("a"), Symbol("x")


def at_3(expression):
    return written_out(Statement(Equal(expression, x), k >= 2), {k: 3}).conclusion.lhs


def test_a_double_sum_is_written_out_over_both_indices():
    assert at_3(Sum(Sum(i * j, (i, 1, j)), (j, 1, k))) == 25


def test_entries_with_two_indices_stay_apart():
    assert len(at_3(Sum(a[i, 1] - a[i, 2], (i, 1, k))).free_symbols) == 6


def test_an_entry_is_not_merged_with_a_symbol_of_its_name():
    with pytest.raises(InputError, match="share a name"):
        at_3(a[k] - Symbol("a_3"))


def test_a_run_of_arguments_may_be_longer_than_k():
    t_4 = Model(k=4).ts[3]
    assert at_3(Elementary(k + 1, Arguments(k + 1))) == at_3(Elementary(k, Arguments(k))) * exp(t_4)


def test_entries_are_ordered_by_their_numbers():
    statement = written_out(Statement(Sum(a[i], (i, 1, k)) > 0), {k: 11})
    assert [x.name for x in statement.variables] == [f"a_{n}" for n in range(1, 12)]


def test_a_backward_sum_is_refused():
    with pytest.raises(InputError, match="backwards"):
        at_3(Sum(i, (i, 9, k)))


def test_a_certificate_cannot_limit_an_index_other_than_k():
    claim = Claim("false", binomial(k, n) > 0)
    for count in (1, 3):
        certificate = {
            "format": 1,
            "id": "false",
            "status": "certified",
            "max_k": 2,
            "proofs": [[[["algebra"]]]] * count,
        }
        with pytest.raises(Rejected):
            check_certificate(claim, certificate)


def test_a_statement_that_is_undefined_at_one_k_is_not_certified_but_can_be_refuted_at_another():
    verdicts = audit(Claim("pole", x**2 / (k - 2) >= 0), Claim("false", x / (k - 2) >= 0), samples=20, max_k=4)
    assert (verdicts["pole"].status, verdicts["false"].counterexample) == ("tested", {"k": 3, "x": "-1"})


def test_a_pole_that_sympy_would_hide_is_noticed():
    with pytest.raises(Rejected, match="undefined"):
        at_3(1 / (1 + 1 / (k - 3)))


def test_a_model_with_a_given_k_refuses_a_hypothesis_about_all_indices():
    with pytest.raises(InputError, match="one by one"):
        Model(k=3).prove(Sum(a[i], (i, 1, k)) > 0, given=every(j, a[j] > 0, [j >= 1, j <= k]))
