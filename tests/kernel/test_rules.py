"""For each rule: an inference that it makes, and near misses that it refuses as invalid."""

import pytest
from flint import fmpq

from benchmarks.semantics import Point, verdict
from verify.errors import InvalidProof
from verify.kernel import rules
from verify.kernel.axioms import (
    P,
    Q,
    all_of,
    any_of,
    binomial,
    e,
    exists,
    exp,
    f,
    factorial,
    floor,
    forall,
    i,
    log,
    m,
    n,
    negation,
    sqrt,
    total,
    x,
    y,
)
from verify.kernel.rules import RULES, assume
from verify.kernel.terms import FALSE, ONE, Definition, Term, equal, function, make

A, B, LOOSE, HALF = x > 0, y > 0, Term("bound", (), 0), make("inverse", 2)
POSITIVE = Definition("positive", (x,), x > 0)
DISCRETE = rules.axiom("discreteness")
UNIT = [fmpq(1)]


def implies(condition, consequence):
    return make("implies", condition, consequence)


def read(rule, arguments):
    """The arguments, with each formula that stands for a premise assumed."""
    kinds = RULES[rule][1]
    return [
        assume(item) if kind is rules.Theorem and isinstance(item, Term)
        else [assume(part) for part in item] if kind is rules.Theorems
        else item
        for kind, item in zip(kinds, arguments, strict=True)
    ]  # fmt: skip


VALID = [
    ("axiom", ["exp_positive"], exp(x) > 0),
    ("assume", [A], A),
    ("discharge", [B, A], implies(B, A)),
    ("modus_ponens", [implies(A, B), A], B),
    ("conjoin", [[A, B]], all_of(A, B)),
    ("conjunct", [all_of(A, B), B], B),
    ("disjoin", [any_of(A, B), B], any_of(A, B)),
    ("cases", [Q, any_of(A, B), [implies(A, Q), implies(B, Q)]], Q),
    ("cases", [Q, FALSE, []], Q),
    ("excluded_middle", [A], any_of(A, negation(A))),
    ("contradiction", [A, negation(A)], FALSE),
    ("generalise", [n, A], forall(n, A)),
    ("specialise", [forall(n, P(n)), floor(x)], P(floor(x))),
    ("witness", [exists(x, A), y, B], exists(x, A)),
    ("eliminate", [Q, exists(x, A), forall(x, implies(A, Q))], Q),
    ("instantiate", [DISCRETE, [m, n], [n, m]], implies(all_of(n < m), n + 1 <= m)),
    ("unfold", [POSITIVE(y), B], POSITIVE(y)),
    ("rewrite", [B, A, [equal(x, y)]], B),
    ("rewrite", [A, B, [equal(x, y)]], A),
    ("rearrange", [(x + 1) * y, y + y**2, [equal(x, y)]], equal((x + 1) * y, y + y**2)),
    ("rearrange", [exp(x + y), exp(y + x), []], equal(exp(x + y), exp(y + x))),
    ("linear", [x * 2 > 0, [A], [fmpq(2)]], x * 2 > 0),
    ("linear", [x + 1 > 0, [negation(x < 0)], UNIT], x + 1 > 0),
    ("linear", [equal(y, x), [equal(x, y)], [fmpq(-1)]], equal(y, x)),
    ("linear", [FALSE, [A, x <= 0], UNIT * 2], FALSE),
    ("polynomial", [x**2 >= 0, [], [], [], [], {}], x**2 >= 0),
    ("exponentials", [x * 2 - y, [x, y], [2, -1]], equal(exp(x * 2 - y), exp(x) ** 2 * exp(y) ** -1)),
    ("write_out", [total(1, 2, f(i))], equal(total(1, 2, f(i)), f(1) + f(2))),
    ("write_out", [binomial(4, 2)], equal(binomial(4, 2), 6)),
    ("write_out", [factorial(0)], equal(factorial(0), 1)),
    ("write_out", [floor(fmpq(-1, 2))], equal(floor(fmpq(-1, 2)), -1)),
    ("enclose", [exp(x) > 1, [x >= 1], [x <= 2], 53, [-1]], exp(x) > 1),
    ("remark", [A, "a label", [x]], A),
]

INVALID = {
    "an unknown axiom": ("axiom", "everything"),
    "a number for a formula": ("assume", x),
    "a loose variable": ("assume", LOOSE > 0),
    "a float for a weight": ("linear", A, [A], [1.0]),
    "another premise": ("modus_ponens", implies(A, B), B),
    "a disjunction for an implication": ("modus_ponens", any_of(A, B), A),
    "no part of the conjunction": ("conjunct", all_of(A), B),
    "a disjunction for a conjunction": ("conjunct", any_of(A, B), B),
    "no part of the disjunction": ("disjoin", any_of(A), B),
    "a missing case": ("cases", Q, any_of(A, B), [implies(A, Q)]),
    "no contradiction": ("contradiction", A, negation(B)),
    "a variable that a hypothesis mentions": ("generalise", x, A),
    "a real for an integer": ("specialise", forall(n, P(n)), x),
    "some for all": ("specialise", exists(x, A), y),
    "a fraction as an integer witness": ("witness", exists(n, equal(n, HALF)), HALF, equal(HALF, HALF)),
    "another witness": ("witness", exists(x, A), x, B),
    "integers for reals": ("eliminate", Q, exists(x, A), forall(n, implies(n > 0, Q))),
    "a witness that escapes": ("eliminate", A, exists(x, A), forall(x, implies(A, A))),
    "an instance under a hypothesis": ("instantiate", A, [x], [y]),
    "two values for a variable": ("instantiate", DISCRETE, [m, m], [n, m]),
    "a variable with no value": ("instantiate", DISCRETE, [m, n], [n]),
    "a value for a number": ("instantiate", DISCRETE, [ONE], [n]),
    "a formula for an unused real": ("instantiate", DISCRETE, [x], [Q]),
    "a real for an integer variable": ("instantiate", DISCRETE, [m], [x]),
    "another argument of a definition": ("unfold", POSITIVE(y), A),
    "another equation": ("rewrite", B, A, [equal(x, 1)]),
    "an inequality for an equation": ("rewrite", B, A, [x >= y]),
    "another function": ("rearrange", exp(x), log(x), []),
    "another exponent": ("rearrange", x**2, x**3, []),
    "another argument": ("rearrange", exp(x), exp(y), []),
    "a cancelled inverse": ("rearrange", x / x, ONE, []),
    "a missing weight": ("linear", A, [A], []),
    "a negative weight": ("linear", x < 0, [A], [fmpq(-1)]),
    "strictness from a weight of 0": ("linear", FALSE, [A], [fmpq(0)]),
    "an inequality from a difference": ("linear", x >= 0, [negation(equal(x, 0))], UNIT),
    "an equation from an inequality": ("linear", equal(x, 0), [x >= 0], UNIT),
    "a difference from an equation": ("linear", negation(equal(x, 0)), [equal(x, 0)], UNIT),
    "strict from weak": ("linear", A, [x >= 0], UNIT),
    "a term left over": ("linear", x + y > 0, [A], UNIT),
    "a negative constant": ("linear", x >= 1, [A], UNIT),
    "a goal that is no relation": ("linear", Q, [], []),
    "a missing multiple": ("exponentials", x, [x], []),
    "another multiple": ("exponentials", x, [x], [2]),
    "the derivative of a floor": ("differentiate", function(x, floor(x)), y),
    "the derivative of a product of unknown length": ("differentiate", function(x, e(2, n, function(i, x))), y),
    "a sum whose end moves": ("differentiate", function(x, total(0, x, x)), y),
    "a sum of unknown length": ("write_out", total(1, n, i)),
    "a sum with a fraction for an end": ("write_out", total(1, fmpq(3, 2), i)),
    "the factorial of a negative number": ("write_out", factorial(-1)),
    "a side with one end": ("enclose", A, [x >= 1], [], 53, [-1]),
    "the ends of two sides": ("enclose", x < 3, [x >= 1], [y <= 2], 53, [-1]),
    "an end that is no number": ("enclose", A, [x >= y], [x <= 2], 53, [-1]),
    "two ends that are no numbers": ("enclose", A, [x >= y], [x <= y], 53, [-1]),
}


@pytest.mark.parametrize(("rule", "arguments", "conclusion"), VALID)
def test_a_valid_inference_gives_its_conclusion(rule, arguments, conclusion):
    assert RULES[rule][0](*read(rule, arguments)).conclusion is conclusion


@pytest.mark.parametrize("name", INVALID)
def test_a_near_miss_is_invalid(name):
    rule, *arguments = INVALID[name]
    arguments = read(rule, arguments)
    with pytest.raises(InvalidProof):
        RULES[rule][0](*arguments)


def test_a_theorem_keeps_each_hypothesis_until_that_one_is_discharged():
    both = rules.conjoin([assume(A), assume(B)])
    assert both.hypotheses == {A, B}
    assert rules.discharge(A, both).hypotheses == {B}
    assert rules.discharge(Q, both).hypotheses == {A, B}


@pytest.mark.parametrize("body", [log(x), sqrt(x), x**-1, total(1, 2, log(x * i))])
def test_a_derivative_comes_with_conditions_that_fail_where_there_is_none(body):
    at_zero, at_one = (rules.differentiate(function(x, body), ONE * value) for value in (0, 1))
    point = Point(0, is_lenient=True)
    assert [point.truth(part) for part in at_zero.conclusion.args] == [False, False]
    assert point.truth(at_one.conclusion.args[0]) and verdict(at_one, [point])
