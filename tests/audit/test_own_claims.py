import json
import sys

import pytest
from sympy import Rational, Sum, Symbol, exp, log, symbols

from verify import Claim, Equal, InputError, Model, audit, beta, k, t
from verify.claims.certificates import check_certificate
from verify.errors import Rejected
from verify.proofs import Automatic, Cases, EachSize, Sampled, Step, every

x, y = symbols("x y")
HEADER = "from sympy import *\nfrom verify import Claim, Model, t\nx = Symbol('x')\n"


def verdict(*arguments, samples=50, **keywords):
    return audit(Claim("mine", *arguments, **keywords), samples=samples, max_k=5)["mine"]


@pytest.fixture
def written(tmp_path):
    def write(body):
        (tmp_path / "mine.py").write_text(HEADER + body, encoding="utf-8")
        return tmp_path / "mine.py"

    return write


def test_a_claim_needs_no_model():
    assert verdict(x**2 + y**2 >= 2 * x * y).status == "proved"
    assert verdict(x**2 >= x, given=x >= 0).counterexample == {"x": "1/2"}


@pytest.mark.slow
def test_a_claim_about_every_k_without_a_proof_is_certified_up_to_max_k():
    found = verdict(Step("No rule is given", Model().F.diff(t) >= -1))
    assert found.status == "certified" and "k ≤ 5" in found.domain


@pytest.mark.slow
def test_what_works_for_k_works_for_a_users_own_integer():
    i, n = symbols("i n", integer=True)
    found = verdict(Step("No rule is given", Sum(exp(i * x), (i, -n, n)) >= 2 * n + 1, given=n >= 0))
    assert found.status == "certified" and "n ≤ 5" in found.domain
    assert verdict(Sum(1 / i, (i, 1, n)) <= 5, given=n >= 1).counterexample == {"n": "83"}


def test_a_split_can_hand_its_cases_to_the_automatic_prover():
    assert verdict(Step("Cases", exp(x) >= 1 + x, by=Cases(x >= 0, by=Automatic()))).status == "proved"


@pytest.mark.slow
@pytest.mark.parametrize("jobs", [1, 2])
def test_a_file_that_makes_other_claims_in_each_process_gets_the_right_verdicts(cli, written, jobs):
    file = written(
        "import multiprocessing\n"
        "sign = -1 if multiprocessing.parent_process() else 1\n"
        "for n in range(-4, 5):\n"
        "    Claim(f'c{n + 4}', x**2 + sign * n > 0, title=str(sign * n))\n"
    )
    entries = json.loads(cli("check", "--file", file, "--json", "--samples", 20, "--jobs", jobs).stdout)["claims"]
    assert [entry["status"] for entry in entries] == ["refuted"] * 5 + ["proved"] * 4


@pytest.mark.slow
def test_the_certificate_of_a_claim_that_starts_at_a_larger_k_is_accepted_for_that_range_only():
    found = verdict(Step("No rule is given", Model().F.diff(t) >= -1, given=k >= 4))
    assert check_certificate(found.claim, found.certificate) == found.status == "certified"
    for max_k in (3, 4, 6, 64):
        with pytest.raises(Rejected):
            check_certificate(found.claim, found.certificate | {"max_k": max_k})


def test_a_step_that_cannot_be_sampled_makes_an_assumed_claim_undecided():
    endless = every(y, x >= -(y**2))
    found = verdict(cites="Folklore", steps=[Sampled(Step("Untested", x >= 1, given=endless))])
    assert found.status == "undecided" and "Untested" in found.reason


def test_a_claim_that_fails_only_beyond_max_k_is_refuted():
    found = audit(Claim("mine", Model().F.diff(t, 2) <= 0, given=t >= 0), samples=1, max_k=4)["mine"]
    assert (found.status, found.counterexample["k"]) == ("refuted", 5)


def test_a_failure_too_small_for_samples_is_found():
    assert verdict((x - Rational(1, 3)) ** 2 >= Rational(1, 10**40)).status == "refuted"


def test_the_domain_says_that_a_symbol_is_whole_or_that_the_claim_says_nothing():
    whole = Symbol("n", integer=True)
    assert verdict(whole**2 >= whole).domain == "every integer n"
    assert "contradict each other" in verdict(x > 5, given=[x > 1, x < 0]).domain


def test_a_counterexample_carries_the_models_numbers():
    model = Model(d=4, h="unanimity", k=5)
    found = verdict(model.F <= 0, given=[t > 0, beta <= log(Rational(27, 11))], model=model).counterexample
    assert (found["d"], found["h"]) == (4, ["0", "1", "1", "1", "1", "0"])


@pytest.mark.slow
def test_a_claim_without_a_proof_of_its_own_takes_its_status_from_what_it_uses():
    broken = verdict(uses=["lemma-11"])
    assert (broken.status, broken.broken_by) == ("open", ("lemma-11",))
    assert verdict(uses=["lemma-22"]).status == "assumed"
    assert verdict(exp(x) + 1 >= exp(x / 2), uses=["lemma-11"]).status == "proved"


def test_a_cited_or_incomplete_claim_is_never_proved():
    assert verdict(x**2 >= 0, cites="Folklore").status == "assumed"
    assert verdict(x**2 >= 0, missing="The rest").status == "certified"
    assert verdict(x**2 >= 1, cites="Folklore").status == "refuted"


def test_a_failed_step_makes_an_assumed_claim_undecided():
    assert verdict(cites="Folklore", steps=[Step("Wrong", Equal(x, y))]).status == "undecided"
    assert verdict(cites="Folklore", steps=[Sampled(Step("Wrong", x >= y))]).status == "undecided"


def test_a_step_that_exits_makes_its_claim_undecided():
    found = verdict(x**2 >= 0, steps=[EachSize("Exits", lambda _: sys.exit("no table"))])
    assert found.status == "undecided" and "no table" in found.reason


def test_both_arithmetics_decide_the_same_samples_alike():
    on_arb, on_mpmath = (audit("lemma-17", samples=80, arithmetic=name)["lemma-17"] for name in ("arb", "mpmath"))
    assert on_arb.findings.parts[0].tally == on_mpmath.findings.parts[0].tally
    assert on_arb.findings.parts[0].tally.confirmed > 0


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("Claim('a', x >= 0\n", "line 4: .*never closed"),
        ("\nClaim('a', y >= 0)\n", "line 5: NameError"),
        ("Claim('a', x >= 0)\nClaim('a', x >= 1)\n", "mine.py: the ID a is already taken"),
        ("Claim('lemma-11', x >= 0)\n", "mine.py: .*taken by the paper"),
        ("Claim('a', uses='b')\nClaim('b', uses='a')\n", "mine.py: .*cycle: (a → b → a|b → a → b)"),
        ("Claim('a', uses='lemma-111')\n", "mine.py: a: no claim has the ID 'lemma-111'; did you mean lemma-11"),
        ("Claim('../a', x >= 0)\n", "line 4: .*cannot be an ID"),
        ("Claim('readme', x >= 0)\n", "line 4: .*cannot be an ID"),
        ("Model(h=[0, 1])\n", "line 4: h must have from 3"),
        ("raise SystemExit\n", "line 4"),
        ("", "makes no Claim"),
    ],
)
def test_a_mistake_in_a_file_gives_the_line_and_the_cause(written, body, message):
    with pytest.raises(InputError, match=message):
        audit(file=written(body), samples=5)


@pytest.mark.slow
def test_a_files_claims_go_through_check_report_and_recheck(cli_here, written, tmp_path):
    file = written(
        "print('hello')\nM = Model(k=3)\nClaim('concave', M.F.diff(t, 2) <= 0, given=t >= 0, uses='lemma-22')\n"
        "Claim('tangent', exp(x) >= 1 + x)\nClaim('wrong', exp(x) >= 1 + 2*x)\n"
    )
    checked = cli_here("check", "--file", file, "--json", "--samples", 20, "--max-k", 3)
    statuses = {entry["id"]: entry["status"] for entry in json.loads(checked.stdout)["claims"]}
    assert (checked.returncode, statuses) == (1, {"concave": "proved", "tangent": "proved", "wrong": "refuted"})
    assert cli_here("report", "--file", file, "--samples", 20, "--max-k", 3, "--out", tmp_path / "out").returncode == 0
    assert cli_here("recheck", tmp_path / "out", "--file", file).stdout.endswith("4 accepted, 0 rejected\n")
    file.write_text(file.read_text().replace("1 + x)", "1 + 3*x)"))
    assert "tangent: REJECTED" in cli_here("recheck", tmp_path / "out", "--file", file).stdout
