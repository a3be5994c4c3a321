"""The audits of other people's papers in examples/."""

import json
import re
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[1] / "examples"
STATUSES = {
    "union_closed": {"lemma-2": "proved", "lemma-3": "proved", "conjecture-1": "refuted", "sharp-inequality": "proved"},
    "ising_in_a_field": dict.fromkeys(
        ("monotone", "contraction", "bounded", "griffiths", "concave", "stable", "unique"), "proved"
    ),
}


def statuses(folder):
    return {entry["id"]: entry["status"] for entry in json.loads((folder / "results.json").read_bytes())["claims"]}


@pytest.mark.slow
@pytest.mark.parametrize("name", STATUSES)
def test_an_example_is_audited_reported_and_rechecked_with_nothing_of_the_default_paper(cli, cli_here, tmp_path, name):
    file, fresh, committed = EXAMPLES / f"{name}.py", tmp_path / "report", EXAMPLES / "reports" / name
    assert cli("report", "--file", file, "--samples", 100, "--jobs", 1, "--out", fresh).returncode == 0
    for folder in (fresh, committed):
        assert statuses(folder) == STATUSES[name]
        assert cli_here("recheck", folder, "--file", file).stdout.endswith(
            f"{len(STATUSES[name])} accepted, 0 rejected\n"
        )
    pages = "\n".join(path.read_text("utf-8") for path in [*fresh.glob("*.md"), fresh / "results.json"])
    assert not re.search("Mészáros|biregular|Bethe value|unanimity|2011.06564", pages)
