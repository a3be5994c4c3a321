import pytest

from verify.errors import InvalidProof
from verify.kernel import rules
from verify.kernel.axioms import x
from verify.kernel.terms import ZERO, equal


def test_zero_does_not_cancel_when_a_bound_or_an_equation_makes_it_an_unknown():
    with pytest.raises(InvalidProof):
        rules.polynomial(equal(ZERO / 0, 1), [], [rules.linear(ZERO >= 0, [], [])], [], [], {})
    with pytest.raises(InvalidProof):
        rules.polynomial(equal(x / 0, 1), [], [], [rules.assume(equal(0, x))], [], {})


@pytest.mark.parametrize("value", [x, x * 2])
def test_a_circular_equation_is_invalid_and_does_not_overflow_the_stack(value):
    with pytest.raises(InvalidProof):
        rules.polynomial(x * 2 >= 0, [], [], [rules.assume(equal(x, value))], [], {})
