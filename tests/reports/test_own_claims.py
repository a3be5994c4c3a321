"""A report on a user's file, through the command line."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from verify.reports.document import Page, Paragraph, Table, one_line
from verify.reports.formats import markdown

WORDS = '*a* _b_ `c` | <script>x</script> [d](e) ![f](g) $h$ $$ ~~i~~ &amp; \\ "]; # j_1 k^2'
NAME = r"\operatorname{a}|$`}<b>"
CLAIMS = f"""
import sympy
from verify import Claim, Equal, Model, Relation, t
from verify.proofs import Disproof, Erratum, Step

words, x, y = {WORDS!r}, sympy.Symbol({NAME!r}), sympy.Symbol("y")
Claim("false", x**2 >= x, given=x >= 0, title=words, text="1. " + words + "\\n\\n# more", domain=words,
      errata=[Erratum(words, words, words), Erratum("here", "a", "b", check=lambda: (y**2 >= 0, y**2 >= 0))],
      exhibits=lambda model: {{words: 4 * x, "a pole": 1 / (x - x**2 - sympy.Rational(1, 4)), "unknown": y}})
Claim("left_open", title=words, uses="false", cites=words)
Claim("true", Step(words, x**2 + 1 >= 2 * x), steps=[Disproof(Step(words, Equal(y, 1)))])
Claim("no-variable", Relation(sympy.log(2), ">", 1))
Claim("huge", y + 10**400 <= 10**400 + sympy.sqrt(2))
M = Model(d=3, h=[0, 1, 1, 1, 1, 0])
Claim("one-model", M.F.diff(t, 2) <= 0, given=t >= 0, model=M, uses="lemma-22")
"""
OPTIONS = ("--samples", 20, "--max-k", 3, "--seed", 7)

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("own claims")]


@pytest.fixture(scope="module")
def home(cli_here, tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    (folder / "my claims.py").write_text(CLAIMS, encoding="utf-8")
    done = cli_here("report", "--file", folder / "my claims.py", *OPTIONS, cwd=folder)
    assert done.returncode == 0, done.stderr
    assert re.search(r"left_open +open", done.stdout)
    return folder


def page(home, name):
    return (home / "reports" / f"{name}.md").read_text(encoding="utf-8")


def test_the_pages_are_well_formed(home, assert_well_formed):
    assert_well_formed(home / "reports")


def test_a_users_words_stay_text_on_every_page(home, html):
    for name in ("README", "false", "left_open", "true", "errata"):
        tree = html(page(home, name))
        assert WORDS in "".join(tree.itertext())
        assert not {node.tag for node in tree.iter()} & {"script", "s", "ol", "b"}
        assert len(tree.findall("h1")) == 1


@given(
    st.text(st.sampled_from("ab1. )*_`|<>[]()!$~&#;:/\\-+=\n\t\x00w"), min_size=1).filter(lambda x: one_line(x).strip())
)
def test_any_text_reads_the_same_as_a_paragraph_and_in_a_cell(html, words):
    _, paragraph, table = html(markdown.page(Page("a", "A", [Paragraph(words), Table(["a"], [[words]])])))
    (cell,) = table.iter("td")
    assert paragraph.tag == "p"
    assert "".join(paragraph.itertext()) == "".join(cell.itertext()) == one_line(words).strip()


def test_no_wording_reaches_the_graph(home):
    graph = page(home, "README").split("```mermaid")[1].split("```")[0]
    assert '["left_open<br>open"]:::open' in graph
    assert "script" not in graph
    assert graph.count("==>") == graph.count("-->") == 1


def test_the_index_speaks_of_the_users_claims_and_not_of_the_papers_faults(home):
    index = page(home, "README")
    assert "6 claims from my claims.py, with 1 claim from our audit of András Mészáros" in index
    assert index.index("**[false](false.md) does not hold") < index.index("**[huge](huge.md) does not hold")
    assert r"[left\_open](left_open.md) is left open" in index
    assert "Lemma 11" not in index
    assert not (home / "reports" / "models.md").exists()


def test_an_exhibit_without_a_value_says_so(home):
    rows = page(home, "false")
    assert re.search(r"\| a pole \| none \(", rows)
    assert re.search(r"\| unknown \| none \(", rows)


def test_sides_that_agree_to_the_digits_shown_come_with_their_difference(home):
    assert re.search(r"\| Left side less right side \| [^−|]*\d+\.\d+… \|", page(home, "huge"))


def test_an_erratum_whose_check_fails_is_not_listed_as_shown(home):
    errata = page(home, "errata")
    assert "Misprints that a computation shows" not in errata
    assert "| here | a | b (its check did not confirm this) |" in errata


def test_a_long_formula_gets_letters_for_its_parts(home):
    shown = page(home, "one-model")
    assert "fails at" in shown and shown.count(r"\mathcal{S}_{1}") > 1


def test_the_command_on_a_page_has_the_options_and_no_folder(home, snapshot):
    assert "bethe-verify check true --file 'my claims.py' --seed 7 --samples 20 --max-k 3" in page(home, "true")
    assert not any(str(home).encode() in data for data in snapshot(home / "reports").values())


def test_results_json_is_what_check_prints(home, cli_here):
    stored = (home / "reports" / "results.json").read_text(encoding="utf-8")
    names = [claim["id"] for claim in json.loads(stored)["claims"]]
    assert cli_here("check", *names, "--file", "my claims.py", "--json", *OPTIONS, cwd=home).stdout == stored


def test_recheck_accepts_the_certificates(home, cli_here):
    done = cli_here("recheck", "--file", "my claims.py", cwd=home)
    assert done.returncode == 0
    assert done.stdout.endswith("6 accepted, 0 rejected\n")


def test_an_undecided_claim_gives_status_3_and_a_page_with_the_reason(cli_here, tmp_path):
    source = "from verify import *\nfrom verify.proofs import *\nClaim('a', cites='b', steps=[Step('Wrong', t > 0)])"
    (tmp_path / "a.py").write_text(source)
    assert cli_here("report", "--file", "a.py", cwd=tmp_path).returncode == 3
    assert "**Not proved.** Wrong" in page(tmp_path, "a")
    assert "could not decide [a](a.md)" in page(tmp_path, "README")


def test_a_mistake_in_exhibits_is_one_line(cli_here, tmp_path):
    (tmp_path / "a.py").write_text("from verify import *\nClaim('a', t > 0, exhibits=lambda model: model.nothing)")
    done = cli_here("report", "--file", "a.py", cwd=tmp_path)
    assert done.returncode == 2
    assert re.fullmatch(r"bethe-verify: a: exhibits: AttributeError.*\n", done.stderr)
    assert not (tmp_path / "reports").exists()
