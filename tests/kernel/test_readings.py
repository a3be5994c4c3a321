"""What independent readings of the kernel found."""

import json

import pytest

from verify.derivations import write
from verify.errors import InvalidProof
from verify.kernel import rules
from verify.kernel.__main__ import described, main
from verify.kernel.axioms import n, negation, x, y
from verify.kernel.certificates import Judgement
from verify.kernel.expansion import times
from verify.kernel.fractions import polynomial_problem
from verify.kernel.terms import FALSE, Term
from verify.tactics.context import Context
from verify.tactics.linear import linear
from verify.tactics.logic import logically


def test_a_certificate_that_reads_differently_the_second_time_shows_nothing():
    """(x + 1)(y − 1)² > 0 is false at y = 1. A generator would count as a strict move, and never be subtracted."""
    goal, bounds = x * y * y - x * y * 2 + x + y * y - y * 2 + 1 > 0, (x > 1, y > 0)
    terms = polynomial_problem(goal, (), bounds, (), ()).goal.terms()
    at = {tuple(map(int, powers[:2])): position for position, (powers, _) in enumerate(terms)}
    moves = [[[at[m, 2], at[m, 0]], at[m, 1], "2"] for m in (1, 0)]
    moves.append([iter([at[1, 0]]), at[0, 0], "1"])
    with pytest.raises(InvalidProof):
        rules.polynomial(goal, [], [rules.assume(bound) for bound in bounds], [], [], {"moves": moves})


def test_the_sort_of_a_variable_in_a_witness_is_printed():
    statement = x * (x - 1) < x * x - x
    theorem = logically(negation(n * (n - 1) < n * n - n), Context(), linear)
    assert "variable n: integer" in described(Judgement(statement, theorem, {x: n}))


def test_a_rejection_cannot_print_a_verdict(tmp_path, capsys):
    certificate = write(Judgement(x >= x, linear(x >= x, Context())))
    certificate["terms"][-1][0] = "\x1b[2K\nforged.json: true for all values"
    (tmp_path / "forged.json").write_text(json.dumps(certificate))
    assert main([str(tmp_path / "forged.json")]) == 1
    printed = capsys.readouterr()
    assert not printed.out and printed.err.rstrip("\n").isprintable()


def test_a_tactic_that_changes_its_problem_does_not_change_the_rule():
    polynomial_problem(FALSE, (), (), (), ()).goal.iadd(1)
    with pytest.raises(InvalidProof):
        rules.polynomial(FALSE, [], [], [], [], {})


def test_a_float_exponent_leaves_no_rounded_product_behind():
    huge = (((((x**512) ** 512) ** 512) ** 512) ** 512) ** 256
    times(frozenset({(x, 2.0**53)}), frozenset({(x, 1)}))
    with pytest.raises(InvalidProof):
        rules.rearrange(huge * x, huge, [])


def test_a_witness_reads_the_same_in_any_order():
    theorem = logically(negation(x + 1 <= x), Context(), linear)
    with pytest.raises(InvalidProof, match="fixes"):
        Judgement(x <= y, theorem, {x: x + 1, y: x})


def test_a_judgement_keeps_the_witness_that_was_checked():
    witness = {x: y}
    judgement = Judgement(x > y, logically(negation(y > y), Context(), linear), witness)
    witness[x] = y + 1
    assert judgement.witness == {x: y}


def test_a_malformed_term_is_rejected_even_if_its_twin_exists():
    square = x**2
    with pytest.raises(InvalidProof):
        Term("power", square.args, 2.0)
