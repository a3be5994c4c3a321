"""A limit on size is TooLarge, whatever the truth of the inference."""

import pytest

from verify import limits
from verify.errors import InvalidProof, TooLarge
from verify.kernel import rules
from verify.kernel.axioms import exp, factorial, pi, x, y
from verify.kernel.printing import definitions
from verify.kernel.terms import Definition, Term, as_term, make


def test_a_large_exponent_is_too_large_and_a_negative_one_is_invalid():
    assert (x**limits.MAX_POWER).data == limits.MAX_POWER
    with pytest.raises(TooLarge):
        x ** (limits.MAX_POWER + 1)
    with pytest.raises(InvalidProof):
        Term("power", (x,), -1)


def test_a_high_precision_is_too_large_and_one_bit_is_invalid():
    assert rules.enclose(pi > 3, [], [], limits.MAX_BOX_BITS, [-1]).conclusion is (pi > 3)
    with pytest.raises(TooLarge):
        rules.enclose(pi > 3, [], [], limits.MAX_BOX_BITS + 1, [-1])
    with pytest.raises(InvalidProof):
        rules.enclose(pi > 3, [], [], 1, [-1])


def test_a_term_whose_text_is_exponentially_long_is_not_printed(monkeypatch):
    monkeypatch.setattr(limits, "MAX_PRINTED_LENGTH", 1_000)
    term = x
    for _ in range(12):
        term += term
    with pytest.raises(TooLarge):
        repr(term)


def test_definitions_that_share_their_parts_are_listed_once_each():
    chain = [Definition("a", (x,), x), Definition("b", (x,), x)]
    for n in range(100):
        chain.append(Definition(f"c{n}", (x,), chain[-2](x) + chain[-1](x)))
    assert definitions(chain[-1](x))[2:] == chain[2:]


def _by_signs(goal, certificate=None):
    return rules.polynomial(goal, [], [rules.assume(x >= 1), rules.assume(y >= 1)], [], [], certificate or {})


def _sum_of_powers(z, count):
    return make("add", *[z**n for n in range(count)])


@pytest.mark.parametrize(
    ("limit", "value", "infer"),
    [
        ("MAX_TERM_DEPTH", 3, lambda: exp(exp(exp(x + 12_345)))),
        ("MAX_WRITTEN_OUT", 3, lambda: rules.write_out(factorial(4))),
        ("MAX_BOXES", 2, lambda: rules.enclose(x > 0, [rules.assume(x >= 1)], [rules.assume(x <= 2)], 53, [0, -1, -1])),
        ("MAX_EXACT_BITS", 100, lambda: _by_signs(as_term(2) ** 200 > 0)),
        ("MAX_EXACT_BITS", 100, lambda: _by_signs(make("mul", *[2**60] * 3) > 0)),
        ("MAX_TERMS", 10, lambda: _by_signs(_sum_of_powers(x, 4) * _sum_of_powers(y, 4) + 1 > 0)),
        ("MAX_TERMS", 500, lambda: _by_signs(_sum_of_powers(x, 240) ** 2 + 1 > 0)),
        ("MAX_TERMS", 10, lambda: _by_signs(x**20 >= 1, {"shift": [0]})),
        ("MAX_TERMS", 300, lambda: _by_signs(x**299 >= 1, {"shift": [0]})),
    ],
)
def test_a_valid_inference_past_a_limit_is_too_large(limit, value, infer, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(TooLarge):
        patch.setattr(limits, limit, value)
        infer()
    assert infer() is not None


def test_a_high_power_of_a_sum_is_too_large_to_write_out():
    with pytest.raises(TooLarge):
        _by_signs((x + 1) ** 2_001 + 1 > 0)


def test_a_product_with_few_terms_is_not_too_large_however_long_its_factors_are(monkeypatch):
    monkeypatch.setattr(limits, "MAX_TERMS", 20)
    assert _by_signs(_sum_of_powers(x, 9) ** 2 + 1 > 0)
    assert _by_signs((x**50 + 1) * (y**50 + 1) + 1 > 0)
