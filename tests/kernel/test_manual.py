"""docs/kernel.md lists the kernel's own rules and axioms. Run this file as a script to write those tables again."""

import re
from pathlib import Path

from verify.kernel.axioms import AXIOMS
from verify.kernel.rules import RULES
from verify.language.text import text

ROOT = Path(__file__).parents[2]
MANUAL = ROOT / "docs" / "kernel.md"


def with_current_tables(page):
    tables = {
        "rules": ["| Rule | Gives |", *(f"| `{name}` | {rule.__doc__} |" for name, (rule, _) in RULES.items())],
        "axioms": ["| Axiom | Says |", *(f"| `{name}` | `{text(formula)}` |" for name, formula in AXIOMS.items())],
    }
    for name, (head, *rows) in tables.items():
        before, rest = page.split(f"<!-- {name} -->\n")
        page = "\n".join([f"{before}<!-- {name} -->", head, "|---|---|", *rows, "", rest[rest.index("<!-- end -->") :]])
    return page


def test_the_manual_lists_every_rule_and_axiom_as_the_kernel_has_them():
    page = MANUAL.read_text(encoding="utf-8")
    assert page == with_current_tables(page), "run: python tests/kernel/test_manual.py"


def test_the_kernel_stays_small():
    sources = list((ROOT / "verify" / "kernel").glob("*.py"))
    assert sum(len(path.read_text(encoding="utf-8").splitlines()) for path in sources) <= 1_500


def test_the_kernel_imports_nothing_of_ours_but_errors_and_limits():
    for path in (ROOT / "verify" / "kernel").glob("*.py"):
        ours = re.findall(r"from verify(\S*) import (\w+)", path.read_text(encoding="utf-8"))
        assert all(module.startswith((".kernel", ".errors")) or name == "limits" for module, name in ours), path


if __name__ == "__main__":
    MANUAL.write_text(with_current_tables(MANUAL.read_text(encoding="utf-8")), encoding="utf-8")
