"""Reports that commit 0b4e205 wrote, with certificates of format 1, still recheck."""

import json
import shutil
from pathlib import Path

import pytest

STORED = Path(__file__).parent / "format_1"


@pytest.mark.slow
def test_the_report_on_the_paper_rechecks(cli_here):
    run = cli_here("recheck", STORED / "paper")
    assert (run.returncode, run.stdout.splitlines()[-1]) == (0, "23 accepted, 0 rejected")


@pytest.mark.slow
def test_a_report_on_a_users_file_rechecks(cli_here):
    run = cli_here("recheck", STORED / "own", "--file", STORED / "claims.py")
    assert (run.returncode, run.stdout.splitlines()[-1]) == (0, "11 accepted, 0 rejected")


@pytest.fixture
def copied(tmp_path):
    return Path(shutil.copytree(STORED, tmp_path / "stored"))


@pytest.mark.slow
def test_a_stored_proof_of_a_false_claim_and_a_wrong_counterexample_are_rejected(cli_here, copied):
    claims, certificate = copied / "claims.py", copied / "own" / "certificates" / "wrong.json"
    claims.write_text(claims.read_text("utf-8").replace("<= squares * Sum(1,", ">= squares * Sum(1,"), "utf-8")
    certificate.write_text(json.dumps(json.loads(certificate.read_text("utf-8")) | {"counterexample": {"x": "5"}}))
    run = cli_here("recheck", copied / "own", "--file", claims)
    assert {line.split(":")[0] for line in run.stdout.splitlines() if "REJECTED" in line} == {"pairs", "wrong"}
