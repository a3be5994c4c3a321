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
