import json
import pickle
import subprocess
import sys
from dataclasses import replace

import pytest
from sympy import IndexedBase, Rational, exp, gamma, sqrt, symbols

from verify import InputError, Model, beta, k, prove, t
from verify.errors import Rejected
from verify.kernel.terms import variable
from verify.language.statements import Statement
from verify.provers.automatic import Outcome
from verify.provers.result import Result

x = symbols("x")
M = Model(d=3, k=4)
FERMAT = {"goal": "a^5 + b^5 != c^5", "given": "a*b*c > 0", "integers": "a b c", "seconds": 0.2}


@pytest.mark.parametrize(
    ("question", "status"), [({"goal": x**2 + 1 > x}, "proved"), ({"goal": "x > 1"}, "refuted"), (FERMAT, "undecided")]
)
def test_a_result_has_no_truth_value_and_prints_its_status(question, status):
    result = prove(**question)
    with pytest.raises(TypeError, match="status"):
        bool(result)
    assert repr(result).startswith(status) and status in result._repr_latex_()
    assert result.recheck() == (status != "undecided") == (result.certificate is not None)
    assert repr(pickle.loads(pickle.dumps(result))) == repr(result)


def test_a_result_shows_the_statement_as_asked_and_each_value_put_in():
    assert repr(M.prove((1 + 1 / k) ** k <= 5 / 2)).startswith("proved: (1 + 1/k)**k <= 5/2\n  with: d = 3, k = 4\n")
    long = " + ".join(f"x_{n}**2" for n in range(200)) + " >= 0"
    assert long in repr(prove(long)) and "(…) <= 0" in repr(M.prove(M.F.diff(t, 2) <= 0))
    assert "with:" not in repr(M.prove("x**2 >= 0"))
    shown = repr(prove("n/x >= 0", ["n >= 0", "sqrt(x) >= 0"], integers=["n"], assume_defined=True))
    assert shown.startswith("proved: n/x >= 0 given n >= 0, x >= 0, sqrt(x) >= 0, x != 0\n  integers: n\n")


def test_the_models_letters_mean_nothing_special_without_a_model():
    assert (
        prove("beta >= 0 and d >= 2").status == "refuted" and Model().prove("beta >= 0 and d >= 2").status == "proved"
    )


@pytest.mark.parametrize("model", [M, Model(d=2, h="0,log(2),0"), Model(k=8)], ids=repr)
def test_the_general_formulas_agree_with_a_models_own_once_its_values_are_put_in(model):
    for name in ("F", "slope", "a", "F2") if model.k < 8 else ("m",):
        assert model.prove(getattr(Model(), name) - getattr(model, name) >= 0).status == "proved", name
    assert model.prove(Model().m - model.m > 0).status == "refuted"


def test_the_rules_name_the_axioms_that_a_proof_takes():
    assert "axiom: exp_positive" in prove("exp(x) > 0").rules
    assert not any("exp" in rule for rule in prove("x**2 + 1 > x").rules)


def test_contradictory_hypotheses_are_noted():
    result = prove("x > 5", ["x > 1", "x < 0"])
    assert result.status == "proved" and result.vacuous and "contradict" in repr(result)


def test_the_cases_left_are_relations_that_can_be_given_again():
    y = variable("x")
    result = Result(Statement(x > 0), Outcome(reason="no time", region=((y >= 1, y <= 2),)))
    [case] = result.region
    assert "left: x >= 1 and x <= 2" in repr(result) and prove(x > 0, case).status == "proved"


def test_a_pole_is_named_in_the_reason():
    assert "undefined at x = 1" in prove(1 / (x - 1) ** 2 >= 0, seconds=0.3).reason


def test_time_may_run_out_while_the_formulas_are_written_out():
    result = Model(d=3, k=1_000).prove(Model().F.diff(t, 2) <= 0, seconds=0.001)
    assert result.status == "undecided" and "not written out" in repr(result)


def test_a_certificate_proves_only_its_own_claim_and_needs_every_step():
    proof, other = prove("exp(x) >= 1 + x"), prove("x**2 >= 0")
    with pytest.raises(Rejected, match="another statement"):
        replace(proof, statement=Statement("exp(x) >= 1 + 2*x"))
    assert proof.certificate["format"] == 2 and proof.recheck()
    proof.certificate["steps"].pop()
    assert not proof.recheck()
    proof.certificate.update(other.certificate)
    assert not proof.recheck()


def test_a_counterexample_goes_into_sympy_by_symbol_and_by_name():
    a = IndexedBase("a")
    point = prove(a[1] + x > 0, x >= Rational(1, 3)).counterexample
    assert (a[1] + x).subs(point) <= 0 and point["x"] == point[x] and point["a_1"] == point[a[1]]
    point.check()
    assert prove("(x**2 - 2)**2 > 0", "x >= 0").counterexample["x"] == sqrt(2)
    point = Model(k=5).prove("diff(F, t, 2) <= 0", "t >= 0").counterexample
    assert Model(k=5).F.diff(t, 2).subs(point).evalf() > 0 and point["h_1"] == point["h"][4]
    point = Model().prove(Model().F <= 0, t >= 0).counterexample
    assert Model().F.subs(point).doit().evalf() > 0
    point = Model().prove(Model().a <= -1).counterexample
    point.check()
    assert list(point.to_json()) == ["k", "h", "beta", "t_1", "t_2"] and point["t_1"].is_number


def test_a_zero_with_no_closed_form_can_be_evaluated():
    value = prove("cos(x) != x").counterexample["x"]
    assert abs(value.evalf(20) - Rational("0.73908513321516064166")) < 1e-18


@pytest.mark.parametrize(
    ("arguments", "options", "cause"),
    [
        ((M.F == 0,), {}, "bare False"),
        ((M.F <= 0, True), {}, "bare True"),
        ((M.F,), {}, "expected a relation"),
        ((gamma(x) <= 1,), {}, "gamma is not supported"),
        ((Model(k=5).F <= 0,), {}, "another k"),
        ((symbols("beta") >= beta,), {}, "share the name beta"),
        ((symbols("k") * M.F <= 1,), {}, "share the name k"),
        ((IndexedBase("h")[3] >= t,), {}, "share the name h"),
        ((Model().h[symbols("j", integer=True)] <= 1,), {}, "must be a number"),
        (("h[5] >= 0",), {}, "from 0 to 4"),
        ((exp(x) > 0,), {"integers": [x]}, "not an integer symbol"),
        ((x > 0,), {"seed": 0.5}, "seed"),
        *(((x > 0,), {"seconds": bad}, "seconds") for bad in (0, -1, float("nan"), float("inf"), "3", None)),
    ],
)
def test_bad_input_is_refused_with_its_cause(arguments, options, cause):
    with pytest.raises(InputError, match=cause):
        M.prove(*arguments, **options)


def test_a_symbolic_k_does_not_mix_with_the_h_of_a_given_k():
    with pytest.raises(InputError, match="symbolic k"):
        Model().prove(k * M.h[1] >= 4 * M.h[0])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "status", "code", "point"),
    [
        (["-x <= 0", "--given", "x >= n", "--given", "2*n > -1", "--integers", "n"], "proved", 0, None),
        (["x^2 > 0"], "refuted", 1, {"x": "0"}),
        (["1/x^2 > 0", "--seconds", "0.2"], "undecided", 3, None),
        (["1/x^2 > 0", "--assume-defined"], "proved", 0, None),
    ],
)
def test_the_command_gives_json_an_exit_status_and_a_certificate(cli, tmp_path, arguments, status, code, point):
    done = cli("prove", *arguments, "--json", "--certificate", file := tmp_path / "proof.json")
    data = json.loads(done.stdout)
    assert (done.returncode, data["status"], data["counterexample"]) == (code, status, point)
    assert list(data) == ["status", "statement", "counterexample", "reason"] and bool(data["reason"]) == (code == 3)
    kernel = subprocess.run([sys.executable, "-m", "verify.kernel", file], capture_output=True, text=True, check=False)
    assert (kernel.returncode == 0) == (code != 3) and ("true for all values" in kernel.stdout) == (code == 0)


def test_a_model_prints_as_the_call_that_makes_it():
    for model in (Model(), M, Model(k=3), Model(d=2, h=[0, "1/2", 0]), Model(h="0,log(2),0")):
        again = eval(repr(model))
        assert (again.d, again.k, again.sequence) == (model.d, model.k, model.sequence)


def test_a_model_that_need_not_be_symmetric_assumes_no_symmetry():
    leaning = Model(k=4, symmetric=False)
    assert leaning.prove("h[1] == h[3]").status == "refuted" and M.prove("h[1] == h[3]").status == "proved"
    assert Model(h=[0, 0, 0, -1]).prove("h[3] < h[0]").status == "proved"
    with pytest.raises(InputError, match="symmetric h"):
        leaning.prove(M.h[3] >= M.h[0])
