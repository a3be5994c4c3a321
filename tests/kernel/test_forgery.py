"""Only a rule makes a theorem, and what the kernel hands out cannot be changed."""

import copy
import pickle
from types import SimpleNamespace

import pytest

from verify.errors import InvalidProof
from verify.kernel import rules
from verify.kernel.axioms import f, n, negation, x
from verify.kernel.certificates import Judgement
from verify.kernel.expansion import CONSTANT, expanded
from verify.kernel.rules import Theorem
from verify.kernel.terms import FALSE, ONE, ZERO, Term, function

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
    with pytest.raises(TypeError, match="only as a certificate"):
        pickle.dumps(ASSUMED, protocol)
    with pytest.raises(TypeError):
        copy.copy(ASSUMED)


def test_a_tactic_cannot_change_the_expansion_that_the_rules_use():
    with pytest.raises(TypeError):
        expanded(x)[CONSTANT] = 1


LOOKALIKE = SimpleNamespace(hypotheses=frozenset(), conclusion=FALSE)
LOOSE = Term("bound", (), 0)
NOT_POSITIVE = rules.linear(negation(ZERO > 0), [], [])


def test_no_rule_takes_a_lookalike_for_a_theorem():
    with pytest.raises(InvalidProof):
        rules.remark(LOOKALIKE, "", [])


@pytest.mark.parametrize(
    ("statement", "theorem", "witness"),
    [
        (FALSE, LOOKALIKE, None),
        (FALSE, ASSUMED, None),
        (x > 0, NOT_POSITIVE, None),
        (x > 0, NOT_POSITIVE, {x: ONE}),
        (NOT_POSITIVE.conclusion, NOT_POSITIVE, {}),
        (x > 0, NOT_POSITIVE, {x: ZERO, n: x}),
        (ZERO > 0, NOT_POSITIVE, {x: LOOSE}),
        (f(LOOSE) > 0, NOT_POSITIVE, {f: function(x, ZERO)}),
    ],
)
def test_a_judgement_needs_a_theorem_of_its_very_statement(statement, theorem, witness):
    assert Judgement(x > 0, NOT_POSITIVE, {x: ZERO}).witness == {x: ZERO}
    with pytest.raises(InvalidProof):
        Judgement(statement, theorem, witness)
