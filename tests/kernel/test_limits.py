"""A limit on size is TooLarge, whatever the truth of the inference."""

import pytest

from verify import limits
from verify.errors import InvalidProof, TooLarge
from verify.kernel import rules
from verify.kernel.axioms import pi, x
from verify.kernel.terms import Term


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
    from verify.kernel.printing import definitions
    from verify.kernel.terms import Definition

    chain = [Definition("a", (x,), x), Definition("b", (x,), x)]
    for n in range(100):
        chain.append(Definition(f"c{n}", (x,), chain[-2](x) + chain[-1](x)))
    assert definitions(chain[-1](x))[2:] == chain[2:]
