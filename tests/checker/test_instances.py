import pytest
from sympy import IndexedBase, Sum, Symbol, binomial, exp, symbols

from verify import Claim, Equal, InputError, Model, k
from verify.checker.instances import written_out
from verify.claims.certificates import check_certificate
from verify.errors import Rejected
from verify.proofs import Arguments, Elementary, Statement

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
