import sys
import threading
import time
from dataclasses import replace

import pytest
from sympy import Rational, exp, sin, symbols

from verify import InputError, Model, Undecided, beta, k, t
from verify.checker.automatic import Automatic
from verify.checker.statements import Statement
from verify.checker.steps import Step, check_step
from verify.errors import Rejected
from verify.provers.automatic import counterexample, oracle
from verify.provers.budget import Budget, OutOfTime

x = symbols("x")
M = Model(d=3, k=4)
HOPELESS = (x**2 - 2) ** 2 > 0


@pytest.mark.parametrize(
    ("relation", "status"), [(x**2 + 1 > x, "proved"), (x > 1, "refuted"), (HOPELESS, "undecided")]
)
def test_a_result_has_no_truth_value_and_prints_its_status(relation, status, rounds):
    rounds(2)
    result = M.prove(relation, seconds=600)
    with pytest.raises(TypeError, match="status"):
        bool(result)
    assert repr(result).startswith(status) and status in result._repr_latex_()
    assert result.recheck() == (status != "undecided")


def test_the_region_left_holds_the_points_where_the_claim_fails(rounds):
    rounds(3)
    result = M.prove(HOPELESS, given=[x >= 0, x <= 8], seconds=600)

    def is_left(value):
        return any(all(r.gap.subs(x, value) >= 0 for r in piece) for piece in result.region)

    assert result.status == "undecided" and "left: x" in repr(result)
    assert is_left(2 ** Rational(1, 2)) and not is_left(7)


def test_a_pole_is_named_in_the_reason(rounds):
    rounds(2)
    assert "x - 1 != 0" in M.prove(1 / (x - 1) ** 2 >= 0, seconds=600).reason


def test_time_may_run_out_while_the_formulas_are_written_out():
    result = Model(d=3, k=1_000).prove(Model().F.diff(t, 2) <= 0, seconds=0.001)
    assert result.status == "undecided" and "not written out" in repr(result)


def test_a_certificate_proves_only_its_own_claim():
    proof = M.prove(exp(x) >= 1 + x, seconds=600)
    assert not replace(proof, statement=Statement(exp(x) >= 1 + 2 * x)).recheck()


def test_a_certificate_for_every_k_proves_only_its_own_claim_and_needs_every_step():
    rate = Model().F.diff(t)
    proof = Model().prove(rate >= -1, seconds=600)
    assert len(proofs := proof.certificate["proofs"]) > 1 and proof.recheck()
    assert not replace(proof, statement=Statement(rate >= 0)).recheck()
    assert not replace(proof, certificate={"proofs": proofs[1:]}).recheck()
    assert not replace(proof, certificate={"proofs": [[] for _ in proofs]}).recheck()


@pytest.mark.parametrize(
    ("arguments", "options", "cause"),
    [
        ((M.F == 0,), {}, "bare False"),
        ((M.F <= 0, True), {}, "bare True"),
        (("F <= 0",), {}, "expected a relation"),
        ((sin(x) <= 1,), {}, "cannot evaluate"),
        ((Model(k=5).F <= 0,), {}, "another k"),
        ((symbols("beta") >= beta,), {}, "share a name"),
        ((symbols("k") * M.F <= 1,), {}, "shares the name k"),
        ((Model().h[symbols("j", integer=True)] <= 1,), {}, "must be a number"),
        *(((x > 0,), {"seconds": bad}, "seconds") for bad in (0, -1, float("nan"), float("inf"), "3", None)),
    ],
)
def test_bad_input_is_refused_with_its_cause(arguments, options, cause):
    with pytest.raises(InputError, match=cause):
        M.prove(*arguments, **options)


def test_a_symbolic_k_does_not_mix_with_the_h_of_a_given_k():
    with pytest.raises(InputError, match="symbolic k"):
        Model().prove(k * M.h[1] >= 4 * M.h[0])


def test_the_budget_interrupts_a_finaliser_without_a_word(monkeypatch):
    class Endless:
        def __del__(self):
            while True:
                sum(range(100))

    def work():
        Endless()
        while True:
            sum(range(100))

    monkeypatch.setattr(sys, "unraisablehook", (reported := []).append)
    with pytest.raises(OutOfTime):
        Budget(0.05).run(work)
    assert not reported and sys.unraisablehook == reported.append


def test_the_budget_stops_endless_work_in_any_thread_and_leaves_nothing_behind():
    def endless():
        while True:
            sum(range(100))

    def work():
        with pytest.raises(OutOfTime):
            Budget(0.01).run(endless)
        time.sleep(0.1)
        outcomes.append(Budget(60).run(lambda: "after"))

    outcomes = []
    (thread := threading.Thread(target=work)).start()
    thread.join()
    work()
    assert outcomes == ["after", "after"]


def test_the_oracle_gives_the_region_when_time_runs_out_and_nothing_for_a_false_step():
    with pytest.raises(Undecided, match="left: "):
        check_step(Step("", HOPELESS, by=Automatic()), (), oracle(0.05))
    with pytest.raises(Rejected):
        check_step(Step("", M.F <= 0, given=t >= 0, by=Automatic()), (), oracle(600))


def test_the_search_alone_returns_named_values_or_none(rounds):
    rounds(3)
    assert counterexample(Statement(exp(x) > 1 + x), 600, seed=1) == {"x": 0}
    assert counterexample(Statement(exp(x) >= 1 + x), 600, seed=1) is None


def test_a_model_prints_as_the_call_that_makes_it():
    for model in (Model(), M, Model(k=3), Model(d=2, h=[0, "1/2", 0]), Model(h="0,log(2),0")):
        again = eval(repr(model))
        assert (again.d, again.k, again.sequence) == (model.d, model.k, model.sequence)
