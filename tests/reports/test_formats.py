"""A paper of a user's own, in the three formats."""

import os
import re
import shutil
import subprocess
from functools import cache
from xml.etree import ElementTree

import pytest

from verify import Prose
from verify.auditing import catalogue
from verify.claims.audit import judge
from verify.claims.evidence import Options
from verify.reports import document, prose
from verify.reports.contents import contents
from verify.reports.folder import Folder
from verify.reports.formats import html, latex
from verify.reports.report import Report

WORDS = r"*a* <script>b</script> $c$ \input{d} 100% #_^~& [e](f) -- ≤ β ℓ̂ 中"
PAPER = f"""
from matplotlib.figure import Figure
from sympy import Rational, Symbol, log
from verify import Claim, Gallery, Paper, Picture, Prose, define
from verify.proofs import Erratum

words, x, odd = {WORDS!r}, Symbol("x"), Symbol("</math><script>")
H = define("H", [x], -x * log(x) - (1 - x) * log(1 - x), latex="H_2(#1)")
Paper("On " + words, authors=["A. N. Author", words], url="https://example.org/a_b?c=%20#d",
      notation={{H: "is entropy"}},
      setting=Prose("Throughout, $$0 < x < 1.$$"), story=lambda statuses: "It is " + statuses["lemma-2.3"],
      galleries=[Gallery("Pictures", "lemma-2", lambda: {{"empty": Picture(words, Figure((1, 1)))}}, page="pictures")])
Claim("lemma-2", "log(1 + x) <= x", given="x > -1", title=words, text=words, errata=[Erratum(words, words, words)])
Claim("lemma-2.3", H(x) <= x, given=[x > 0, x < 1], uses="lemma-2", text=Prose(r"By [[lemma-2]], $H_2(x) \\le x$."))
Claim("lemma-2.3-repaired", odd**2 + 1 >= odd)
Claim("theorem-3", uses=["lemma-2", "lemma-2.3-repaired"], cites=words,
      argument=Prose(r"**First.** $$\\sum_i \\xi_i$$"))
Claim("wide", sum(Symbol(f"a_{{n}}") ** 2 for n in range(40)) + Rational(1, 3) > 0)
"""

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("formats")]


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    path = tmp_path_factory.mktemp("formats") / "mine.py"
    path.write_text(PAPER, encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def written(source):
    claims = catalogue(source)
    verdicts = judge(claims, with_uses=True, samples=5)

    @cache
    def write(kind):
        out = source.with_name(kind)
        Folder(out, is_whole=False).write(contents(Report(claims, verdicts, Options(samples=5), format=kind)))
        return out

    return write


@pytest.mark.parametrize("kind", ["markdown", "html", "latex"])
def test_nothing_of_the_default_paper_is_in_the_output(written, snapshot, kind):
    pages = [data.decode() for name, data in snapshot(written(kind)).items() if not name.startswith("figures/")]
    assert not any(re.search("Mészáros|proofs_checks|Bethe |biregular|for each k", page) for page in pages)
    assert any("It is refuted" in page and "Lemma 2.3" in page for page in pages)


def test_the_same_options_give_the_same_bytes_for_any_jobs_and_hash_seed(cli, source, written, snapshot, tmp_path):
    options = ("--format", "latex", "--samples", 5, "--jobs", 2, "--out", tmp_path)
    done = cli("report", "--file", source, *options, env=os.environ | {"PYTHONHASHSEED": "2"})
    assert done.returncode == 0, done.stderr
    assert snapshot(tmp_path) == snapshot(written("latex"))


def test_markdown_is_well_formed_and_sets_only_marked_mathematics(written, assert_well_formed, html):
    assert_well_formed(folder := written("markdown"))
    assert "By [Lemma 2](lemma-2.md), $`H_2(x) \\le x`$." in (folder / "lemma-2.3.md").read_text(encoding="utf-8")
    assert WORDS in "".join(html((folder / "lemma-2.md").read_text(encoding="utf-8")).itertext())


def test_the_site_needs_no_network_and_has_no_broken_link_and_no_raw_tex(written):
    folder = written("html")
    trees = {path.name: ElementTree.parse(path).getroot() for path in folder.glob("*.html")}
    for name, tree in trees.items():
        assert not list(tree.iter("script"))
        assert not any("\\" in "".join(formula.itertext()) for formula in tree.iter("math")), name
        for node in tree.iter():
            target, _, anchor = (node.get("href") or node.get("src") or name).partition("#")
            if not (node.tag == "a" and target.startswith("https://example.org/")):
                assert (folder / (target or name)).is_file(), (name, target)
                assert not anchor or trees[target or name].find(f".//*[@id='{anchor}']") is not None
    assert WORDS in "".join(trees["lemma-2.html"].itertext())
    assert trees["lemma-2.html"].find(".//details") is not None
    assert len(trees["index.html"].findall(".//svg/a")) == 4


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_pdflatex_compiles_the_article_within_its_margins(written, tmp_path):
    shutil.copytree(written("latex"), tmp_path, dirs_exist_ok=True)
    for _ in range(2):
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "report.tex"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace", timeout=120, check=False)
        assert done.returncode == 0, done.stdout[-1000:]
    assert not re.search(r"Overfull \\hbox|undefined|multiply defined", done.stdout)


def test_tex_in_plain_text_is_not_run():
    source = latex.files([document.Page("index", "A", [document.Paragraph(WORDS)])])["report.tex"]
    assert source.isascii()
    assert r"\input" not in source and "100%" not in source and "U+4E2D" in source


def test_prose_has_paragraphs_displays_lists_and_dollars():
    blocks = prose.blocks(Prose("One \\$ and $a$.\n\nTwo $$b$$ three\n- **x**\n- [[y]]"), str.upper)
    assert [type(block).__name__ for block in blocks] == ["Paragraph", "Paragraph", "Display", "Paragraph", "Bullets"]
    assert document.plain(blocks[0].content) == "One $ and a."
    assert [document.plain(item) for item in blocks[-1].items] == ["x", "Y"]
    assert html.blocks(prose.blocks("$a$ **x**", str), 1) == "<p>$a$ **x**</p>"
