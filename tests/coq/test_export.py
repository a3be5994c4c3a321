"""What the export does without Coq."""

import json
import os
import re
import subprocess

import pytest

import verify
from verify.coq import files, statement
from verify.kernel.axioms import AXIOMS


@pytest.fixture(scope="module")
def proof():
    return verify.prove("exp(x) >= 1 + x", seconds=60).certificate


def saved(path, data):
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(data))
    return path


def test_a_statement_reads_as_it_was_asked():
    text = statement(verify.prove("log(x) <= x - 1", "x > 0", seconds=60).judgement)
    assert " ".join(text.split()) == "Definition claim : Prop := forall (x : R), x > 0 -> x > 0 /\\ ln x <= x - 1."


def test_a_refutation_is_the_negation_of_the_statement():
    text = statement(verify.prove("Abs(n) > 0", integers=["n"]).judgement)
    assert text.startswith("Definition Abs")
    assert "Definition claim : Prop := ~ (forall (n : R), integer n ->" in " ".join(text.split())


def test_the_library_has_a_lemma_for_each_axiom_and_assumes_nothing():
    library = files.library()
    assert set(re.findall(r"Lemma (\w+)_holds : \1_axiom\.", library["Axioms.v"])) == set(AXIOMS)
    assert not re.search(r"\b(Admitted|admit|Axiom|Parameters?|Conjecture|Unset)\b", "".join(library.values()))


def test_a_report_gives_a_file_for_each_certificate_and_a_second_run_changes_none(cli, proof, tmp_path):
    saved(tmp_path / "certificates" / "lemma-2.3.json", proof)
    saved(tmp_path / "certificates" / "4b.json", proof)
    out, times = tmp_path / "coq", []
    for seed in "12":
        assert cli("coq", tmp_path, "--out", out, env=os.environ | {"PYTHONHASHSEED": seed}).returncode == 0
        times.append({path: path.stat().st_mtime_ns for path in out.rglob("*.v")})
    assert sorted(path.name for path in out.iterdir()) == ["Makefile", "lemma_2_3.v", "support", "x4b.v"]
    assert times[0] == times[1]


def test_make_says_what_to_install_if_coq_is_missing(tmp_path):
    files.write(tmp_path, {"a.v": ""})
    done = subprocess.run(["make", "COQC=no-such-coqc"], cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode and "apt-get install coq libcoq-coquelicot libcoq-interval" in done.stderr


def test_a_makefile_of_the_users_own_is_kept(cli, proof, tmp_path):
    (tmp_path / "Makefile").write_text("mine")
    done = cli("coq", saved(tmp_path / "a.json", proof), "--out", tmp_path)
    assert (done.returncode, (tmp_path / "Makefile").read_text()) == (2, "mine")


@pytest.mark.parametrize(
    ("change", "status", "words"), [({"statement": 0}, 1, "REJECTED"), ({"format": 1}, 2, "holds no derivation")]
)
def test_nothing_is_written_for_a_certificate_that_proves_nothing(cli, proof, tmp_path, change, status, words):
    done = cli("coq", saved(tmp_path / "a.json", proof | change), "--out", tmp_path / "coq")
    assert done.returncode == status and words in done.stderr and not (tmp_path / "coq").exists()
