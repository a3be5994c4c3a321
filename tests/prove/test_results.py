import threading
import time
from dataclasses import replace

import pytest
from sympy import Abs, Rational, exp, symbols

from verify import InputError, Model, Undecided, beta, t
from verify.checker.automatic import Automatic
from verify.checker.statements import Statement
from verify.checker.steps import Step, check_step
from verify.errors import Rejected
from verify.provers.automatic import counterexample, oracle
from verify.provers.budget import Budget, OutOfTime

x = symbols("x")
M = Model(d=3, k=4)
HOPELESS = (x**2 - 2) ** 2 > 0


@pytest.mark.parametrize("relation", [x**2 + 1 > x, x > 1, HOPELESS])
def test_a_result_has_no_truth_value_and_prints_its_status(relation):
    result = M.prove(relation, seconds=0.5)
    with pytest.raises(TypeError, match="status"):
        bool(result)
    assert repr(result).startswith(result.status) and result.status in result._repr_latex_()
    assert result.recheck() == (result.status != "undecided")


def test_the_region_left_holds_the_points_where_the_claim_fails():
    result = M.prove(HOPELESS, given=[x >= 0, x <= 8], seconds=3)

    def is_left(value):
        return any(all(r.gap.subs(x, value) >= 0 for r in piece) for piece in result.region)

    assert result.status == "undecided" and "left: x" in repr(result)
    assert is_left(2 ** Rational(1, 2)) and not is_left(7)


def test_a_pole_is_named_in_the_reason():
    assert "x - 1 != 0" in M.prove(1 / (x - 1) ** 2 >= 0, seconds=2).reason


def test_a_certificate_proves_only_its_own_claim():
    proof = M.prove(exp(x) >= 1 + x)
    assert not replace(proof, statement=Statement(exp(x) >= 1 + 2 * x)).recheck()


@pytest.mark.parametrize(
    ("arguments", "options", "cause"),
    [
        ((M.F == 0,), {}, "bare False"),
        ((M.F <= 0, True), {}, "bare True"),
        (("F <= 0",), {}, "expected a relation"),
        ((Abs(x) >= x,), {}, "cannot evaluate"),
        ((Model(k=5).F <= 0,), {}, "another k"),
        ((symbols("beta") >= beta,), {}, "share a name"),
        *(((x > 0,), {"seconds": bad}, "seconds") for bad in (0, -1, float("nan"), float("inf"), "3", None)),
    ],
)
def test_bad_input_is_refused_with_its_cause(arguments, options, cause):
    with pytest.raises(InputError, match=cause):
        M.prove(*arguments, **options)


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
        check_step(Step("", HOPELESS, by=Automatic()), (), oracle(0.5))
    with pytest.raises(Rejected):
        check_step(Step("", M.F <= 0, given=t >= 0, by=Automatic()), (), oracle(60))


def test_the_search_alone_returns_named_values_or_none():
    assert counterexample(Statement(exp(x) > 1 + x), 60, seed=1) == {"x": 0}
    assert counterexample(Statement(exp(x) >= 1 + x), 0.3, seed=1) is None


def test_a_model_prints_as_the_call_that_makes_it():
    for model in (Model(), M, Model(k=3), Model(d=2, h=[0, "1/2", 0]), Model(h="0,log(2),0")):
        again = eval(repr(model))
        assert (again.d, again.k, again.sequence) == (model.d, model.k, model.sequence)
