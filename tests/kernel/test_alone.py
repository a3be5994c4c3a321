"""`python -m verify.kernel`, with nothing to import but the standard library and python-flint."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.soundness import CERTIFICATES, judge_reader

_ALONE = """
import runpy, sys

class Refuse:
    def find_spec(self, name, *_):
        if name.partition(".")[0] not in {*sys.stdlib_module_names, "flint", "verify"}:
            raise ModuleNotFoundError(name)

sys.meta_path.insert(0, Refuse())
try:
    runpy.run_module("verify.kernel", run_name="__main__")
finally:
    print(*sorted(name for name in sys.modules if name.startswith("verify.") and "kernel" not in name))
"""


def run_alone(paths):
    command = [sys.executable, "-X", "utf8", "-c", _ALONE, *map(str, paths)]
    root = Path(__file__).parents[2]
    return subprocess.run(command, cwd=root, capture_output=True, encoding="utf-8", timeout=600, check=False)


@pytest.mark.slow
def test_the_kernel_alone_accepts_each_committed_certificate():
    done = run_alone(CERTIFICATES)
    assert (done.returncode, done.stderr) == (0, "") and len(CERTIFICATES) >= 22
    for path in CERTIFICATES:
        is_refuted = json.loads(path.read_bytes())["status"] == "refuted"
        assert f"{path}: {'false' if is_refuted else 'true for all values'}\n" in done.stdout
    assert done.stdout.endswith("\nverify.errors verify.limits\n")


def test_the_kernel_alone_rejects_each_damaged_certificate(tmp_path):
    damaged = []
    for path in sorted(CERTIFICATES, key=lambda path: path.stat().st_size)[:4]:
        whole = json.loads(path.read_bytes())
        changes = [
            {"steps": whole["steps"][1:]},
            {"statement": whole["statement"] - 1},
            {"witness": [] if whole["witness"] is None else None},
        ]
        for change in changes:
            damaged.append(tmp_path / f"{len(damaged)}.json")
            damaged[-1].write_text(json.dumps(whole | change), encoding="utf-8")
    done = run_alone(damaged)
    assert done.returncode == 1 and done.stderr.count(": rejected: ") == len(done.stderr.splitlines()) == 12


@pytest.mark.slow
def test_the_reader_neither_crashes_nor_passes_its_caps_on_damaged_certificates():
    outcome = judge_reader(2_000, seed=1)
    assert outcome["InvalidProof"] > 1_000 and outcome["still valid"] and not outcome["false"]
