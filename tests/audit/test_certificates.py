import json
import pickle
import shutil
from pathlib import Path

import pytest

from verify import Claim, Model, audit, t
from verify.auditing import catalogue
from verify.claims.certificates import check_certificate
from verify.derivations import replay
from verify.errors import Rejected
from verify.kernel.certificates import check
from verify.proofs import Step
from verify.provers import counterexamples

COMMITTED = Path(__file__).parents[2] / "reports"


def stored(name):
    return json.loads((COMMITTED / "certificates" / f"{name}.json").read_text("utf-8"))


@pytest.mark.slow
def test_each_kind_of_damage_is_rejected_by_name(cli, tmp_path):
    folder = Path(shutil.copytree(COMMITTED, tmp_path / "reports"))
    certificates, results = folder / "certificates", json.loads((folder / "results.json").read_text("utf-8"))

    def put(name, data):
        (certificates / f"{name}.json").write_text(json.dumps(data))

    (certificates / "lemma-8.json").unlink()
    put("lemma-9", stored("lemma-15"))
    put("lemma-12", stored("lemma-16") | {"id": "lemma-12"})
    (certificates / "lemma-18.json").write_text(json.dumps(stored("lemma-18"))[:-30])
    put("lemma-11", stored("lemma-11") | {"counterexample": stored("lemma-11")["counterexample"] | {"t": "log(9)"}})
    put("lemma-2", stored("lemma-2") | {"steps": stored("lemma-2")["steps"][:-1]})
    put("lemma-22", stored("lemma-22") | {"format": 3})
    put("lemma-2-repaired", stored("lemma-2-repaired") | {"status": "proved"})
    (certificates / "lemma-20.json").write_text('{"format": 2, "terms": ' + "[" * 700 + "]" * 700 + "}")
    (certificates / "oddness.json").write_bytes(b"\xff\xfe")
    next(entry for entry in results["claims"] if entry["id"] == "theorem-1")["status"] = "proved"
    next(entry for entry in results["claims"] if entry["id"] == "lemma-17")["status"] = "tested"
    next(entry for entry in results["claims"] if entry["id"] == "lemma-19")["counterexample"]["d"] = 5
    (folder / "results.json").write_text(json.dumps(results))

    run = cli("recheck", folder)
    rejected = {line.split(":")[0] for line in run.stdout.splitlines() if "REJECTED" in line}
    assert (run.returncode, run.stderr) == (1, "")
    assert rejected == {
        "theorem-1",
        "lemma-2-repaired",
        "oddness",
        *(f"lemma-{n}" for n in (2, 8, 9, 11, 12, 17, 18, 19, 20, 22)),
    }


def test_a_folder_without_a_report_is_bad_input(cli_here, tmp_path):
    run = cli_here("recheck", tmp_path)
    assert run.returncode == 2 and "results.json" in run.stderr


def test_a_certificate_cannot_bring_an_easier_statement():
    with pytest.raises(Rejected):
        check_certificate(catalogue()["lemma-11"], stored("lemma-11-repaired") | {"id": "lemma-11"})
    with pytest.raises(Rejected, match="no formal statement"):
        check_certificate(catalogue()["theorem-1"], stored("oddness") | {"id": "theorem-1"})


def test_a_counterexample_must_belong_to_the_claims_model():
    model = Model(d=3, h=[0, 1, 1, 1, 1, 0])
    verdict = audit(Claim("mine", model.F.diff(t, 2) <= 0, given=t >= 0, model=model), samples=100)["mine"]
    assert check_certificate(verdict.claim, verdict.certificate) == "refuted"
    for change in ({"d": 2}, {"x": "1"}):
        with pytest.raises(Rejected, match="do not belong"):
            check_certificate(verdict.claim, verdict.certificate | {"counterexample": verdict.counterexample | change})


def test_a_refutation_at_one_point_does_not_vouch_for_another_counterexample():
    certificate = stored("lemma-11")
    certificate["counterexample"]["d"] = 3
    with pytest.raises(Rejected, match="another point"):
        check_certificate(catalogue()["lemma-11"], certificate)


def test_rechecking_makes_no_search(monkeypatch):
    def searched(*_):
        raise AssertionError("a search was started")

    monkeypatch.setattr(Step, "theorem", searched)
    monkeypatch.setattr(counterexamples, "refute", searched)
    for name, status in (("lemma-22", "proved"), ("lemma-2", "refuted")):
        assert check_certificate(catalogue()[name], stored(name)) == status


def test_a_statement_too_deep_to_pickle_does_not_break_a_worker():
    def certificate(definitions):
        """That fₙ(x) = fₙ(x), where each definition is the one before."""
        terms = [["variable", ["x", "real"]]]
        for n in range(definitions):
            terms += [["definition", f"f{n}", 2 * n, 0], ["defined", 2 * n + 1, 0]]
        last = len(terms) - 1
        terms.append(["==", None, last, last])
        steps = [["rearrange", last, last, []]]
        return json.dumps({"format": 2, "statement": last + 1, "witness": None, "terms": terms, "steps": steps})

    assert replay(("shallow", certificate(2)))[1].witness is None
    assert pickle.loads(pickle.dumps(replay(("deep", certificate(200)))))[0] == "deep"  # the limit depends on Python
    assert check(json.loads(certificate(200))).witness is None
