"""Coq accepts each rule as the kernel does, and rejects a wrong use of it that the kernel was made to let through."""

import re
import shutil

import pytest
from flint import fmpq

import verify
from benchmarks.coq import checks_off, first_errors
from verify.coq import files
from verify.derivations import derivation
from verify.errors import Rejected
from verify.kernel import rules as r
from verify.kernel.axioms import AXIOMS, P, all_of, any_of, atan, cos, e, exists, exp, f, forall, log, negation
from verify.language.ordering import stable_key

from verify.kernel.axioms import binomial, factorial, floor, i, n, pi, sin, sqrt, total, x, y, z  # isort: skip
from verify.kernel.certificates import Judgement
from verify.kernel.terms import FALSE, ONE, ZERO, Definition, as_term, equal, function, make, variable

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not shutil.which("coqc"), reason="Coq is not installed"),
    pytest.mark.xdist_group("coq"),
]

HALF = as_term(fmpq(1, 2))
SQUARE = Definition("exp", (x,), x**2)  # a name that Coq has already
UNIT = [["1", {}]]


def closed(theorem):
    for formula in sorted(theorem.hypotheses, key=stable_key):
        theorem = r.discharge(formula, theorem)
    return Judgement(theorem.conclusion, theorem)


def assumed(*formulas):
    return [r.assume(formula) for formula in formulas]


def linear(goal, *facts, weight=1):
    return r.linear(goal, assumed(*facts), [fmpq(weight)] * len(facts))


def polynomial(goal, certificate, facts=(), bounds=(), equations=(), nonzero=()):
    return r.polynomial(goal, *(assumed(*part) for part in (facts, bounds, equations, nonzero)), certificate)


def boxes(goal, cuts, *sides):
    lower, upper = assumed(*[t >= low for t, low, _ in sides]), assumed(*[t <= high for t, _, high in sides])
    return r.enclose(goal, lower, upper, 53, cuts)


def refuted(value):
    statement = make("implies", n >= 1, x * 0 + n < 2)
    instance = r.assume(make("implies", as_term(value) >= 1, x * 0 + value < 2))
    absurd = r.linear(FALSE, [r.modus_ponens(instance, linear(as_term(value) >= 1))], [fmpq(1)])
    return Judgement(statement, denied(absurd, instance.conclusion), {n: as_term(value)})


def denied(absurd, formula):
    goal = negation(formula)
    branches = [r.discharge(formula, r.cases(goal, absurd, [])), r.discharge(goal, r.assume(goal))]
    return r.cases(goal, r.excluded_middle(formula), branches)


# Each pair is a step with a parameter: with the first value it is right, and with the second its conclusion is false.
PAIRS = {
    "modus_ponens": (lambda p: r.modus_ponens(r.discharge(x > 1, linear(x > 0, x > 1)), r.assume(p)), x > 1, y > 1),
    "conjunct": (lambda p: r.conjunct(r.conjoin(assumed(x > 0, y > 0, z > 0)), p), y > 0, y > 1),
    "disjoin": (lambda p: r.disjoin(any_of(x > 0, y > 0, z > 0), r.assume(p)), y > 0, y < 0),
    "cases": (lambda p: r.cases(x > 0, r.assume(any_of(p)), [r.discharge(x > 1, linear(x > 0, x > 1))]), x > 1, x < 1),
    "contradiction": (lambda p: r.contradiction(*assumed(x > 0, negation(p))), x > 0, x > 1),
    "generalise": (lambda p: r.generalise(p, r.assume(x > 0)), n, x),
    "specialise": (lambda p: r.specialise(r.assume(forall(n, P(n))), p), floor(x) * i**2 + 1, HALF),
    "witness": (lambda p: r.witness(exists(n, equal(n, p)), p, r.rearrange(p, p, [])), i + 1, HALF),
    "eliminate": (
        lambda p: r.eliminate(y > 0, *assumed(exists(p, P(p)), forall(n, make("implies", P(n), y > 0)))),
        n,
        x,
    ),
    "instantiate": (lambda p: r.instantiate(r.axiom("discreteness"), [n], [p]), floor(x), HALF),
    "unfold": (lambda p: r.unfold(SQUARE(p) > 1, r.assume(y**2 > 1)), y, z),
    "rewrite": (lambda p: r.rewrite(x + p > 0, r.assume(y + ONE > 0), assumed(equal(x, y), equal(z, 1))), z, -z),
    "rearrange": (lambda p: r.rearrange((z - y) * (x + y), x**2 - y**2 / p, assumed(equal(z, x))), ONE, HALF),
    "rearrange inside": (lambda p: r.rearrange(binomial(x + x, y), binomial(x * p, y), []), 2, 3),
    "linear": (lambda p: linear(make(p, x * 2, 2), negation(x < 1), weight=2), ">=", ">"),
    "linear weight": (lambda p: linear(x * p >= 0, x >= 0, weight=p), 1, -1),
    "exponentials": (lambda p: r.exponentials(x * 2 - y + z, [x, y, z], [2, p, 1]), -1, 1),
    "square": (
        lambda p: polynomial(x**2 + 1 >= x * p, {"terms": [[UNIT, [], [["1", {"0": 1}], ["-1", {}]]]]}),
        2,
        3,
    ),
    "quotient": (lambda p: polynomial(equal(x / x * y, 2), {}, equations=[equal(y, 2)], nonzero=p), [x < 0], []),
    "sign of a factor": (lambda p: polynomial((x - y) ** -3 * p > 0, {}, [x < y], nonzero=[x - y < 0]), -1, 1),
    "unequal": (lambda p: polynomial(negation(equal(x**2 + p, 0)), {}), 1, 0),
    "shift": (lambda p: polynomial(x**3 > p, {"shift": [0]}, bounds=[x > 1]), 1, 2),
    "split": (lambda p: polynomial(x**2 - x + p > 0, {"split": [0, "1", {}, {}]}, bounds=[x >= 0]), 1, 0),
    "factors": (
        lambda p: polynomial(
            (x**2 - x * 2 + 1) * y >= 0,
            {
                "factors": [
                    [[["1", {"0": 1}], ["-1", {}]], 2, None],
                    [[["1", {"1": 1}]], 1, {"terms": [[UNIT, [0], UNIT]]}],
                ]
            },
            [y * p >= 0],
        ),
        1,
        -1,
    ),
    "means": (lambda p: polynomial(make(">", x**4 + 1, x * p), {"moves": [[[0, 2], 1, str(p)]]}, bounds=[x > 1]), 2, 3),
    "numbers": (lambda p: boxes(all_of(exp(1) < pi, any_of(P(x), log(2) * sqrt(2) > p)), [-1]), HALF, ONE),
    "halves": (lambda p: boxes(make("if", x > 0, x, -x) - x < p, [0, -1, -1], (x, -1, 1)), 3, 2),
    "taylor": (
        lambda p: boxes(sin(x) ** 2 + cos(x) ** 2 + atan(x) - log(exp(x)) / sqrt(x) ** 2 > p, [-8], (x, 1, fmpq(9, 8))),
        fmpq(7, 10),
        fmpq(4, 5),
    ),
    "two sides": (lambda p: boxes(x * y - y * x + x > p, [-3], (x, 1, 2), (y, 3, 4)), fmpq(1, 4), ONE),
    "refutation": (refuted, 2, 1),
}
CURVES = [x**3 * y * sin(x) + 2, cos(atan(x)) / sqrt(log(x)), total(1, n, total(0, i, exp(x * i) * log(x + i))), y]
WRITTEN = [
    floor(fmpq(-7, 2)),
    floor(3),
    factorial(20),
    binomial(9, 4),
    total(-1, 2, f(i)),
    total(1, 0, f(i)),
    e(2, 4, f),
]
ODD_NAMES = [variable(name) for name in ("fun", "β", "beta", "*) Axiom", "R", "i", "t0")]
OTHERS = {
    "axioms": lambda: r.conjoin([r.remark(r.axiom(name), name, []) for name in AXIOMS]),
    "derivatives": lambda: r.conjoin([r.differentiate(function(x, curve), x + 1) for curve in CURVES]),
    "written out": lambda: r.conjoin([r.write_out(term) for term in WRITTEN]),
    "names": lambda: r.assume(total(0, n, make("add", *ODD_NAMES, i)) > 0),
    "minus signs": lambda: r.assume(make("add", -x, y, make("mul", -1, x, y), make("mul", fmpq(-2, 3), x), -2) > -ZERO),
    "induction": lambda: verify.prove("2**n >= n**2", "n >= 4", integers=["n"], seconds=60).judgement,
}


def judged(result):
    return result if isinstance(result, Judgement) else closed(result)


@pytest.fixture(scope="module")
def right():
    found = {name: judged(step(value)) for name, (step, value, _) in PAIRS.items()}
    return found | {name: judged(step()) for name, step in OTHERS.items()}


@pytest.fixture(scope="module")
def complaints(right, tmp_path_factory):
    """What Coq says to each file."""
    sources = {("right", name): files.source(judgement) for name, judgement in right.items()}
    with checks_off():
        sources |= {("wrong", name): files.source(judged(step(value))) for name, (step, _, value) in PAIRS.items()}
    return dict(zip(sources, first_errors(tmp_path_factory.mktemp("coq"), list(sources.values())), strict=True))


def test_the_cases_use_every_rule(right):
    assert {step.rule for judgement in right.values() for step in derivation(judgement.theorem)} == set(r.RULES)


@pytest.mark.parametrize("name", [*PAIRS, *OTHERS])
def test_coq_accepts_a_right_step(name, complaints):
    assert not complaints["right", name]


@pytest.mark.parametrize("name", PAIRS)
def test_coq_rejects_a_wrong_step_as_the_kernel_does(name, complaints):
    step, _, value = PAIRS[name]
    with pytest.raises(Rejected):
        step(value)
    assert re.search(r"has\s+type|was\s+not\s+found", complaints["wrong", name])
