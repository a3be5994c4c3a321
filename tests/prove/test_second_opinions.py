from itertools import islice
from types import SimpleNamespace

import pytest
from flint import fmpq_mpoly_ctx
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sympy import Symbol, exp
from z3 import SolverFor

from benchmarks.conjectures import conjectures, sampling_contradicts, z3_verdict
from verify import Model, Relation, t
from verify.kernel.signs import Problem, Range, check_sign
from verify.language.statements import Statement
from verify.provers.smtlib import smtlib
from verify.tactics.signs.subdivision import subdivide

x, y = Symbol("x"), Symbol("y")
QUADRATICS = st.lists(st.integers(-3, 3), min_size=6, max_size=6)


def z3_says(script, seconds=600):
    solver = SolverFor("QF_NRA")
    solver.set("timeout", seconds * 1_000)
    solver.from_string(script)
    return str(solver.check())


def quadratic(coefficients, a, b):
    return sum(c * term for c, term in zip(coefficients, (a**0, a, b, a * a, a * b, b * b), strict=True))


@pytest.mark.slow
@pytest.mark.parametrize(("size", "bound", "answer"), [(2, 0, "unsat"), (3, 0, "unsat"), (3, -1, "sat")])
def test_z3_agrees_on_the_concavity_of_f(size, bound, answer):
    model = Model(d=3, k=size)
    result = model.prove(model.F.diff(t, 2) <= bound, given=t >= 0, seconds=600)
    assert (z3_says(result.smtlib()), result.status) == (answer, "proved" if answer == "unsat" else "refuted")


def test_a_name_cannot_break_out_of_its_comment():
    odd = Symbol("a\n(assert false)")
    assert z3_says(smtlib(Statement(exp(odd) >= 2).proposition)) == "sat"


@pytest.mark.slow
@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(QUADRATICS, QUADRATICS, st.sampled_from([">=", ">"]), st.sampled_from([">=", ">", "==", "!="]))
def test_no_verdict_on_polynomials_is_contradicted_by_z3(rounds, goal, fact, op, kind):
    rounds(2)
    relation = Relation(quadratic(goal, x, y) + x**4 + y**4 + 2, op, 0)
    result = Model().prove(relation, [Relation(quadratic(fact, x, y), kind, 0), x >= -1], seconds=600)
    assert (result.status, z3_says(result.smtlib(), seconds=1)) not in [("proved", "sat"), ("refuted", "unsat")]


@pytest.mark.slow
@given(QUADRATICS, QUADRATICS, st.sampled_from([">=", ">"]), st.sampled_from([">=", ">", "=="]), st.integers(0, 2))
def test_the_checker_accepts_whatever_subdivision_finds(goal, fact, kind, fact_kind, range_number):
    a, b = fmpq_mpoly_ctx.get(("x", 2)).gens()
    ranges = (Range(0), (Range(None), Range(1, True), Range(0, True))[range_number])
    facts = ((quadratic(fact, a, b), fact_kind), (3 - 2 * a, kind))
    problem = Problem((quadratic(goal, a, b) + b**4 + 4) * (3 - 2 * a), kind, facts, ranges)
    if (certificate := subdivide(problem, 5_000)) is not None:
        check_sign(problem, certificate)


@pytest.mark.slow
def test_generated_conjectures_are_mostly_decided_and_never_contradicted(rounds):
    rounds(2)
    decided = 0
    for conjecture in islice(conjectures(0), 16):
        result = conjecture.model.prove(conjecture.relation, conjecture.given, seconds=600)
        if result.status != "undecided":
            decided += 1
            assert z3_verdict(result, 0.3) in (None, result.status), conjecture.name
            assert not sampling_contradicts(conjecture, result, 50), conjecture.name
    assert decided >= 12


def test_sampling_notices_a_wrong_verdict(rounds):
    rounds(2)
    found = ((c, c.model.prove(c.relation, c.given, seconds=600)) for c in conjectures(0))
    refuted = islice(((c, result) for c, result in found if result.status == "refuted"), 4)
    assert any(sampling_contradicts(c, SimpleNamespace(status="proved"), 200) for c, _ in refuted)
