"""Files and folders of claims, and papers with IDs of their own."""

import sys

import pytest

from verify import InputError, Paper, audit
from verify.auditing import catalogue

HEADER = "from sympy import *\nfrom verify import Claim, Paper\nx = Symbol('x')\n"


def write(folder, **modules):
    folder.mkdir(exist_ok=True)
    for name, body in modules.items():
        (folder / f"{name}.py").write_text(HEADER + body, encoding="utf-8")
    return folder


def test_a_paper_has_ids_of_its_own_and_nothing_of_the_default_paper(tmp_path):
    write(tmp_path, mine="Claim('lemma-2', x >= 0)\nClaim('lemma-2.3', uses='Lemma 2')\nPaper('Mine', authors='A. B.')")
    claims = catalogue(tmp_path / "mine.py")
    assert (list(claims), claims.paper.authors) == (["lemma-2", "lemma-2.3"], ("A. B.",))
    assert {claims.resolve(typed) for typed in ("2.3", "Lemma 2.3", "lemma2.3")} == {"lemma-2.3"}
    assert claims.uses("lemma-2.3") == ["lemma-2"]
    with pytest.raises(InputError, match="no claim has the ID"):
        claims.resolve("lemma-11")


@pytest.mark.slow
def test_a_file_without_a_paper_may_import_and_cite_the_default_one(cli, tmp_path):
    write(tmp_path, mine="from proofs_checks import lemma_22\nClaim('a', uses='lemma-22')")
    done = cli("check", "--file", tmp_path / "mine.py", "--samples", 5, "--max-k", 2, "--jobs", 1)
    assert done.stdout.splitlines()[-1].split()[:2] == ["a", "assumed"]
    assert len(done.stdout.splitlines()) == 3


def test_a_file_is_a_module_so_a_dataclass_works(tmp_path):
    body = "import dataclasses, pickle\n@dataclasses.dataclass\nclass A:\n    n: 'int'\npickle.dumps(A(1))\n"
    write(tmp_path, mine=body + "Claim('a', x >= 0)")
    assert list(catalogue(tmp_path / "mine.py").own) == ["a"]


@pytest.mark.parametrize(("marker", "sibling"), [({"__init__": ""}, "from . import z"), ({}, "import z")])
def test_a_folder_gives_each_claim_once_and_in_order(tmp_path, marker, sibling):
    modules = {"a": f"{sibling}\nClaim('lemma-2.9', x > 0)", "z": "Paper('Mine')\nClaim('lemma-2.10', x > 0)"}
    folder = write(tmp_path / "my-paper", test_it="raise SystemExit", **modules, **marker)
    for _ in range(2):
        assert list(catalogue(folder)) == ["lemma-2.9", "lemma-2.10"]
    assert not list(tmp_path.rglob("*.pyc"))


def test_an_edit_to_an_imported_helper_is_seen_by_the_next_load(tmp_path):
    for name in "ab":
        write(tmp_path, helper=f"NAME = {name!r}", mine="import helper\nClaim(helper.NAME, x > 0)")
        assert list(catalogue(tmp_path / "mine.py").own) == [name]


def test_a_file_named_like_a_library_does_not_replace_it(tmp_path):
    before = sys.modules["re"]
    assert list(catalogue(write(tmp_path, re="Claim('a', x > 0)") / "re.py").own) == ["a"]
    assert sys.modules["re"] is before


def test_a_mistake_in_a_folder_names_its_file_and_line(tmp_path):
    with pytest.raises(InputError, match=r"mine.b\.py, line 5: NameError"):
        catalogue(write(tmp_path / "mine", a="import b", b="\ny"))


def test_two_papers_are_refused(tmp_path):
    with pytest.raises(InputError, match="makes 2 Papers"):
        catalogue(write(tmp_path, a="Paper('A')\nClaim('a', x > 0)", b="Paper('B')"))


@pytest.mark.parametrize(
    "arguments", [{"url": "javascript:x"}, {"url": "https://a b"}, {"authors": [1]}, {"setting": 1}]
)
def test_a_paper_refuses_what_is_no_link_or_no_text(arguments):
    with pytest.raises(InputError):
        Paper("A title", **arguments)


def test_a_refused_statement_costs_only_its_own_claim(tmp_path):
    write(
        tmp_path, mine="Claim('a', zeta(x) >= 0)\nClaim('b', x == x)\nClaim('c', x**2 + 1 >= x)\nClaim('d', uses='a')"
    )
    verdicts = audit(file=tmp_path / "mine.py", samples=5)
    assert [verdict.status for verdict in verdicts.values()] == ["undecided", "undecided", "proved", "undecided"]
    assert "zeta" in verdicts["a"].reason and "bare True" in verdicts["b"].reason
