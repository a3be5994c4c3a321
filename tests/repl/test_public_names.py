import inspect
import re
import subprocess
import sys
from pathlib import Path

import pytest
import sympy

import verify

ROOT = Path(__file__).parents[2]
DOCUMENTED = [name for name in verify.__all__ if not isinstance(getattr(verify, name), sympy.Symbol)]


@pytest.mark.parametrize("name", DOCUMENTED)
def test_a_public_name_has_a_docstring_with_an_example(name):
    """The examples are run with the other doctests of the package."""
    assert ">>>" in (getattr(verify, name).__doc__ or "")


def test_every_public_member_of_the_model_has_a_docstring():
    members = (member for name, member in inspect.getmembers(verify.Model) if not name.startswith("_"))
    assert [member for member in members if not member.__doc__] == []


@pytest.mark.slow
def test_importing_the_package_and_proving_a_text_import_neither_sympy_nor_numpy():
    script = "import sys, verify; print(verify.prove('exp(x) >= 1 + x').status, *{'sympy', 'numpy'} & {*sys.modules})"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True, cwd=ROOT)
    assert done.stdout.split() == ["proved"]


@pytest.mark.slow
def test_a_type_checker_knows_every_public_name_and_catches_a_misuse(tmp_path):
    misuses = [
        "verify.Model(dd=3)",
        "verify.Model(d=3).nonsense()",
        "verify.prove('x > 0', seconds='5')",
        "verify.prove('x > 0').status + 1",
        "verify.no_such_name",
    ]
    proper = [f"from verify import {', '.join(verify.__all__)}", "prove('x > 0', given=['x > 1']).recheck()"]
    (script := tmp_path / "script.py").write_text("\n".join(["import verify", *misuses, *proper]))
    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", "--no-site-packages", str(script)]
    done = subprocess.run(command, capture_output=True, text=True, check=False, cwd=ROOT)
    faulty = {int(line) for line in re.findall(r"script\.py:(\d+): error", done.stdout)}
    assert faulty == set(range(2, 2 + len(misuses))), done.stdout + done.stderr
    assert (ROOT / "verify" / "py.typed").exists()
