import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from verify import Claim, Model, t
from verify.auditing import catalogue
from verify.claims.certificates import check_certificate
from verify.errors import Rejected

COMMITTED = Path(__file__).parents[2] / "reports"


def stored(name):
    return json.loads((COMMITTED / "certificates" / f"{name}.json").read_text("utf-8"))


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
    put("lemma-2", stored("lemma-2") | {"zeros": stored("lemma-14")["zeros"]})
    put("lemma-22", stored("lemma-22") | {"format": 2})
    put("lemma-2-repaired", stored("lemma-2-repaired") | {"status": "proved"})
    (certificates / "oddness.json").write_bytes(b"\xff\xfe")
    next(entry for entry in results["claims"] if entry["id"] == "theorem-1")["status"] = "proved"
    next(entry for entry in results["claims"] if entry["id"] == "lemma-17")["status"] = "tested"
    (folder / "results.json").write_text(json.dumps(results))

    run = cli("recheck", folder)
    rejected = {line.split(":")[0] for line in run.stdout.splitlines() if "REJECTED" in line}
    assert (run.returncode, run.stderr) == (1, "")
    assert rejected == {
        "theorem-1",
        "lemma-2-repaired",
        "oddness",
        *(f"lemma-{n}" for n in (2, 8, 9, 11, 12, 17, 18, 22)),
    }


def test_a_folder_without_a_report_is_bad_input(cli, tmp_path):
    run = cli("recheck", tmp_path)
    assert run.returncode == 2 and "results.json" in run.stderr


def test_a_certificate_cannot_bring_an_easier_statement():
    with pytest.raises(Rejected):
        check_certificate(catalogue()["lemma-11"], stored("lemma-11-repaired") | {"id": "lemma-11"})
    with pytest.raises(Rejected, match="no formal statement"):
        check_certificate(catalogue()["theorem-1"], stored("oddness") | {"id": "theorem-1", "proofs": []})


def test_a_counterexample_must_belong_to_the_claims_model():
    model = Model(d=3, h=[0, 1, 1, 1, 1, 0])
    claim = Claim("lemma-11", model.F.diff(t, 2) <= 0, given=t >= 0, model=model)
    certificate = stored("lemma-11")
    with pytest.raises(Rejected, match="do not belong"):
        check_certificate(claim, certificate)
    certificate["counterexample"]["d"] = 3
    assert check_certificate(claim, certificate) == "refuted"


def test_rechecking_imports_no_prover():
    program = f"""
import sys
from pathlib import Path
from verify.auditing import catalogue
from verify.claims.certificates import recheck
assert not any(complaint for *_, complaint in recheck(Path({str(COMMITTED)!r}), catalogue()))
print([name for name in sys.modules if name.startswith(("verify.provers.", "scipy"))])
"""
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout == "[]\n"
