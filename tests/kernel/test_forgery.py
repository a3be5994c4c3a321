"""Only a rule makes a theorem, and what the kernel hands out cannot be changed."""

import copy
import pickle

import pytest

from verify.kernel import rules
from verify.kernel.axioms import x
from verify.kernel.rules import Theorem
from verify.kernel.terms import FALSE

ASSUMED = rules.assume(FALSE)


def test_a_theorem_cannot_be_constructed():
    with pytest.raises(TypeError):
        Theorem()


@pytest.mark.parametrize(("thing", "name"), [(ASSUMED, "hypotheses"), (x + 1, "args")])
def test_a_theorem_or_a_term_cannot_be_changed(thing, name):
    with pytest.raises(AttributeError):
        setattr(thing, name, ())
    with pytest.raises(AttributeError):
        delattr(thing, name)


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_a_theorem_cannot_be_pickled_or_copied(protocol):
    with pytest.raises(TypeError):
        pickle.dumps(ASSUMED, protocol)
    with pytest.raises(TypeError):
        copy.copy(ASSUMED)


def test_a_tactic_cannot_change_the_expansion_that_the_rules_use():
    from verify.kernel.expansion import CONSTANT, expanded

    with pytest.raises(TypeError):
        expanded(x)[CONSTANT] = 1
