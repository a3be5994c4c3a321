import pytest
from sympy import Abs, Dummy, IndexedBase, Rational, Sum, Symbol, acosh, binomial, exp, log, sqrt, symbols

from proofs_checks import lemma_11, lemma_12
from proofs_checks.common import second_zero
from verify import Equal, InputError, Model, Relation, beta, d, k, t
from verify.errors import Rejected
from verify.proofs import (
    CONCAVE,
    Algebra,
    Cases,
    Fence,
    IntermediateValue,
    Monotone,
    Pairs,
    Statement,
    Step,
    Taylor,
    Termwise,
    absorbed,
    earlier,
    every,
    expanded,
    index,
    mirrored,
    newton,
    peel,
    same_arguments,
)

x, y, s = symbols("x y s")
i, j, n = symbols("i j n", integer=True)
a, M = IndexedBase("a"), Model()
total, positive = Sum(a[index], (index, 1, n)), every(j, a[j] > 0, given=[j >= 1, j <= n])


def passes(step):
    try:
        return step.judgement().statement is step.proposition.formula
    except Rejected:
        return False


def true_and_false(name, make, true, false):
    return [pytest.param(make, true, True, id=f"{name}, true"), pytest.param(make, false, False, id=f"{name}, false")]


square = Step("", Equal((x + 1) ** 2, x**2 + 2 * x + 1))
root_at_one = Step("", Equal(x**2, x), given=Equal(x, 1))
above_one = Step("", x**2 >= x, given=x >= 1)
whole_square = Step("", n**2 >= n, by=Cases(n >= 1))


def no_zero_beyond(function, low, high, bound=0):
    """If every zero of the function is at most x, then x ≥ bound."""
    zeros = every(s, s <= x, given=Equal(function, 0))
    return Step("", x >= bound, given=zeros, by=IntermediateValue(function, s, low, high, then=Algebra(zeros(s))))


def somewhere_positive(function, order, high=1):
    """If the function is at most x on (0, 1), then x > 0."""
    below = every(s, Relation(function, "<=", x), given=[s > 0, s < 1])
    return Step("", x > 0, given=below, by=Taylor(function, s, 0, high, order, then=Algebra(below(s))))


def fenced(function, low=0, op=">"):
    goal = Relation(function.subs(s, x), "<", 0)
    return Step("", goal, given=Relation(x, op, low), by=Fence(function, s, low, x))


NEIGHBOURS = [
    ("a contradiction", lambda c: Step("", x >= c, given=[x >= 2 * y, y >= 1], by=Cases(x >= c)), 2, 3),
    ("a split that is undefined", lambda given: Step("", 1 / x >= 0, given=given, by=Cases(1 / x >= 0)), x > 0, x >= 0),
    ("the sign at the upper end", lambda f: no_zero_beyond(f, 0, 2), 2 - s**2, 2 + s**2),
    ("the sign at the lower end", lambda f: no_zero_beyond(f, 0, 2), 1 - s, -1 - s),
    ("a pole for a zero", lambda f: no_zero_beyond(f, 0, 2), 1 - s, 1 / (1 - s)),
    ("ends the wrong way round", lambda ends: no_zero_beyond(*ends), (1 - s, 0, 2, 1), (s - 1, 2, 0, 2)),
    ("a zero that is not named", lambda bound: no_zero_beyond(2 - s**2, 0, 2, bound), 1, Rational(3, 2)),
    ("a lower derivative", lambda f: somewhere_positive(f, 2), s**2, s**2 - s),
    ("the last derivative", lambda f: somewhere_positive(f, 3), s**3 - s**4, -(s**4)),
    ("continuity", lambda f: somewhere_positive(f, 0), 1 - 5 * s, -5 * s),
    ("a negative order", lambda order: somewhere_positive(1 - s, order), 0, -1),
    ("room beside the point", lambda high: somewhere_positive(s, 1, high), 1, 0),
    ("a zero that the function rises through", fenced, -s - s**2, s**2 - s),
    ("a zero that the function touches", fenced, -1 - (s - 1) ** 2, -((s - 1) ** 2)),
    ("a start above zero", lambda low: fenced(1 - s, low), 1, 0),
    ("an empty fence", lambda op: fenced(-s, 0, op), ">", ">="),
    ("a pole in the fence", fenced, -1 / (1 + s), 1 / (s - 1)),
    ("a constant", lambda c: Step("", x**2 + 1 >= c * x), 2, 2 + Rational(1, 10**40)),
    ("strictness", lambda op: Step("", Relation(x**2, op, 0)), ">=", ">"),
    ("a pole", lambda given: Step("", Relation(1 / x**2, ">=", 0), given=given), x > 0, x >= 0),
    ("a cancelled pole", lambda given: Step("", Equal(1 / x, 1 / x), given=given), x < 0, x <= 0),
    ("a logarithm", lambda given: Step("", Equal(log(x**2), 2 * log(x)), given=given), x > 0, Relation(x, "!=", 0)),
    ("a root", lambda given: Step("", Equal(sqrt(x), sqrt(x)), given=given), x >= 0, ()),
    ("a denominator's sign", lambda given: Step("", y / x >= 0, given=[y >= 0, given]), x > 0, x < 0),
    ("whole numbers", lambda z: Step("", z >= 1, given=z > 0), n, x),
    ("a binomial's range", lambda top: Step("", binomial(n, i) > 0, given=[n >= 0, i >= 0, i <= top]), n, n + 1),
    ("a cited step's condition", lambda low: Step("", y**2 >= y, given=y >= low, by=Algebra(above_one(x=y))), 1, 0),
    ("an integer's value", lambda z: Step("", z**2 >= z, by=Algebra(whole_square(n=z))), i, y),
    ("cases", lambda bound: Step("", x * y >= 0, given=[x >= 0, y >= bound], by=Cases(Equal(x, 0))), 0, -1),
    (
        "a derivative's sign",
        lambda c: Step("", exp(x) >= 1 + c * x, given=x >= 0, by=Monotone(exp(s) - c * s, s, 0, x)),
        1,
        2,
    ),
    (
        "the order of the ends",
        lambda given: Step("", exp(x) >= 1, given=given, by=Monotone(exp(s), s, 0, x)),
        x >= 0,
        x >= -1,
    ),
    (
        "a pole between the ends",
        lambda low: Step("", -1 / x >= -1 / low, given=x >= 1, by=Monotone(-1 / s, s, low, x)),
        Rational(1),
        Rational(-1),
    ),
    (
        "a fresh variable",
        lambda z: Step("", exp(x) >= 1 + x, given=[x >= 0, y >= 0], by=Monotone(exp(z) - z, z, 0, x)),
        s,
        y,
    ),
    (
        "a derivative of an index",
        lambda f: Step("", f(x) >= f(0), given=x >= 0, by=Monotone(f(s), s, 0, x)),
        exp,
        a.__getitem__,
    ),
    (
        "an identity's derivative",
        lambda fact: Step("", fact[1], by=Algebra(fact[0].derivative(x, x=1))),
        (square, Equal(x, x)),
        (root_at_one, Equal(2, 1)),
    ),
    (
        "a sum's first term",
        lambda low: Step(
            "",
            Sum(a[index], (index, low, n)) >= 0,
            given=[n >= 1, positive],
            by=Termwise(i, 1, n, by=Algebra(positive(i))),
        ),
        1,
        0,
    ),
    (
        "a backward range",
        lambda least: Step("", Sum(exp(index), (index, 1, n)) >= 0, given=n >= least, by=Termwise(i, 1, n)),
        0,
        -5,
    ),
    (
        "pairs",
        lambda c: Step(
            "", c * total**2 <= Sum(a[index] ** 2, (index, 1, n)) * Sum(1, (index, 1, n)), given=n >= 1, by=Pairs(i, j)
        ),
        1,
        Rational(101, 100),
    ),
    (
        "two indices",
        lambda other: Step(
            "", total**2 >= 0, given=[n >= 1, positive], by=Pairs(i, other, by=Algebra(positive(i), positive(other)))
        ),
        j,
        i,
    ),
    (
        "induction's base",
        lambda start: Step(
            "",
            2**n >= 2,
            given=n >= start,
            induction=n - start,
            by=Cases(Equal(n, start), by=Algebra(earlier(n=n - 1))),
        ),
        1,
        0,
    ),
    (
        "a circular induction",
        lambda back: Step(
            "",
            2**n >= (2 - back) * n + 1,
            given=n >= 0,
            induction=n,
            by=Cases(Equal(n, 0), by=Algebra(earlier(n=n - back))),
        ),
        1,
        0,
    ),
    (
        "a hypothesis that is absent",
        lambda given: Step("", a[1] > 0, given=[n >= 1, *given], by=Algebra(positive(1))),
        [positive],
        [],
    ),
    (
        "concavity's range",
        lambda low: Step("", 2 * M.h[i] >= M.h[i - 1] + M.h[i + 1], given=[i >= low, i < k], by=Algebra(CONCAVE(i))),
        1,
        0,
    ),
]


@pytest.mark.parametrize(("make", "value", "valid"), [case for row in NEIGHBOURS for case in true_and_false(*row)])
def test_a_valid_step_passes_and_its_invalid_neighbour_does_not(make, value, valid):
    assert passes(make(value)) == valid


@pytest.mark.slow
def test_the_papers_inference_in_lemma_11_is_rejected():
    """Each unmixed partial of F₂ is ≤ 0, which is proved. No rule takes that to the concavity of F."""
    model = Model(d=2, h=[0, 1, 1, 1, 1, 0])
    arguments, diagonal = model.ts[:-1], dict.fromkeys(model.ts, s)
    unmixed = [Step("", model.F2.diff(z, 2) <= 0, given=[z >= 0 for z in arguments]) for z in arguments]
    assert all(map(passes, unmixed)) and passes(lemma_11.unmixed)
    on_diagonal = Algebra(*(step(**{z.name: s for z in arguments}) for step in unmixed))
    chain_rule = sum(model.F2.diff(z) for z in arguments).xreplace(diagonal)
    falling = Relation(chain_rule.xreplace({s: x}), ">=", chain_rule.xreplace({s: y}))
    assert not passes(Step("", falling, given=[x >= 0, x <= y], by=Monotone(-chain_rule, s, x, y, by=on_diagonal)))
    assert not passes(Step("", model.F.diff(t, 2).xreplace({t: s}) <= 0, given=s >= 0, by=on_diagonal))


@pytest.mark.slow
def test_the_proof_of_a_second_zero_does_not_reach_into_the_range():
    """At (3, 5) and (2, 6) the product is 2, and the zero is unique."""
    true = second_zero.only_inside
    narrower = (d - 1) * (k - 4) <= 1
    assert passes(true)
    assert not passes(Step("", narrower, given=true.statement.given, by=Cases(narrower, by=true.rule.by)))


def test_a_step_that_cites_a_false_one_fails_with_that_steps_name():
    false = Step("The false one", x >= 1)
    with pytest.raises(Rejected, match="The false one"):
        Step("", y >= 1, by=Algebra(false(x=y))).theorem()


def test_a_step_cannot_be_cited_without_its_hypothesis_about_all_indices():
    assert not passes(Step("", M.A >= M.D, by=Algebra(lemma_12.more_ones)))


def test_a_sums_index_cannot_be_captured():
    linear = Step("", Equal(Sum(x, (i, 1, 3)), 3 * x), by=Termwise(j, 1, 0))
    assert passes(linear)
    assert not passes(Step("", Equal(Sum(i, (i, 1, 3)), 3 * i), by=Algebra(linear(x=i))))


@pytest.mark.parametrize("fact", [absorbed, expanded, mirrored, newton, peel, same_arguments])
def test_each_standard_fact_is_derived_from_the_axioms(fact):
    assert passes(fact)


@pytest.mark.parametrize(
    "relation",
    [
        Equal(acosh(1 + Rational(1, 10**6)), 0),
        Relation(log(1 + Rational(1, 10**15)), "<=", Rational(1, 10**16)),
        Equal(Abs(x), x),
    ],
)
def test_what_sympy_decides_wrongly_is_not_proved(relation):
    assert not passes(Step("", relation))


def test_a_relation_that_sympy_has_already_decided_is_refused():
    with pytest.raises(InputError, match="unevaluated"):
        Statement(log(1 + Rational(1, 10**15)) > Rational(1, 10**16)).proposition  # noqa: B018


def test_a_users_own_beta_takes_on_no_hypothesis():
    assert passes(Step("", Relation(beta, ">=", 0)))
    assert not passes(Step("", Relation(Symbol("beta"), ">=", 0)))


@pytest.mark.parametrize("symbol", [Symbol("p", even=True), Dummy("q", prime=True), Symbol("r", real=False)])
def test_a_symbol_whose_assumptions_are_not_read_is_refused(symbol):
    with pytest.raises(InputError, match="declared"):
        Statement(Relation(symbol, ">=", 0)).proposition  # noqa: B018


def test_a_substitution_cannot_cancel_a_pole_in_a_condition():
    same_sign = Step("", x * y > 0, given=y / x > 0)
    assert passes(Step("", s**2 > 0, given=s < 0, by=Algebra(same_sign(x=s, y=s))))
    assert not passes(Step("", s**2 > 0, by=Algebra(same_sign(x=s, y=s))))


def test_a_power_in_a_hypothesis_is_not_taken_for_positive():
    assert passes(Step("", y > 0, given=[x > 0, sqrt(x) <= y]))
    assert not passes(Step("", y > 0, given=[x >= 0, sqrt(x) <= y]))
    assert not passes(Step("", x > 0, given=[n >= 100, (-1) ** n * x > 0]))


def test_a_sum_that_may_run_backwards_has_no_value():
    split = Equal(Sum(index, (index, 4, n)), Sum(index, (index, 1, n)) - 6)
    assert passes(Step("", split, given=n >= 3, by=Termwise(i, 1, n)))
    assert not passes(Step("", split, given=n >= 2, by=Termwise(i, 1, n)))


def test_a_typed_float_is_exact_and_a_rounded_one_is_refused():
    assert passes(Step("", x**2 + 0.01 >= 0.2 * x))
    assert not passes(Step("", x**2 + 1 >= 2.0000000000001 * x))
    with pytest.raises(InputError, match="rounded"):
        Statement(Model(d=3, h=[0, 1, 0]).F.subs(t, 0.5) >= 0).proposition  # noqa: B018
    with pytest.raises(InputError, match="rounded"):
        Step("", y**2 >= 0, by=Algebra(above_one(x=1 / 3))).theorem()


@pytest.mark.parametrize("relation", [Relation(IndexedBase("p", positive=True)[n], ">", 0), a[n] >= Symbol("a")])
def test_a_family_that_would_be_misread_is_refused(relation):
    with pytest.raises(InputError, match=r"family|share the name"):
        Statement(relation).proposition  # noqa: B018


@pytest.mark.slow
def test_a_long_product_that_follows_linearly_from_the_facts_is_proved():
    product = sum(symbols("u0:22")) * sum(symbols("v0:22"))
    assert passes(Step("", Relation(product, ">=", 1), given=[Relation(product, ">=", x), x >= y, y >= 1]))
    assert not passes(Step("", Relation(product, ">=", 2), given=[Relation(product, ">=", x), x >= y, y >= 1]))
