"""The report on a part of Mészáros's paper, and the committed one on all of it."""

import json
import pickle
import re
from dataclasses import replace
from pathlib import Path

import pytest

from verify.auditing import catalogue
from verify.claims.audit import judge
from verify.claims.certificates import recheck
from verify.claims.evidence import Options
from verify.reports.contents import contents
from verify.reports.folder import Folder
from verify.reports.formats import markdown
from verify.reports.index import index
from verify.reports.pages import ClaimPage
from verify.reports.report import Report

OPTIONS = {"samples": 15, "max_k": 2}
COMMITTED = Path(__file__).parents[2] / "reports"

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("report on the paper")]


@pytest.fixture(scope="module")
def verdicts():
    return judge(catalogue(), ["11", "16", "17", "20"], with_uses=True, **OPTIONS)


@pytest.fixture(scope="module")
def folder(verdicts, tmp_path_factory):
    path = tmp_path_factory.mktemp("paper")
    Folder(path, is_whole=False).write(contents(Report(catalogue(), verdicts, Options(**OPTIONS))))
    return path


@pytest.fixture(scope="module")
def page(folder):
    return lambda name: (folder / f"{name}.md").read_text(encoding="utf-8")


def test_every_page_is_well_formed_and_every_link_resolves(folder, verdicts, assert_well_formed):
    assert {path.stem for path in folder.glob("*.md")} == {*verdicts, "README", "errata"}
    assert_well_formed(folder)


def test_the_committed_report_is_well_formed_and_has_the_galleries(assert_well_formed):
    assert_well_formed(COMMITTED)
    assert "![" in (COMMITTED / "theorem-3.md").read_text(encoding="utf-8").split("## On real graphs")[1]
    assert (COMMITTED / "models.md").read_text(encoding="utf-8").count("![") >= 4
    assert not any(b"<image" in path.read_bytes() for path in COMMITTED.glob("figures/*"))


def test_the_certificates_are_the_verdicts_and_pass_recheck(folder, verdicts):
    stored = {path.stem: json.loads(path.read_text()) for path in folder.glob("certificates/*")}
    assert stored == {name: json.loads(json.dumps(v.certificate)) for name, v in verdicts.items() if v.certificate}
    complaints = {name: complaint for name, _, complaint in recheck(folder, catalogue(), jobs=2)}
    assert complaints == dict.fromkeys(stored, "")


def test_a_page_is_the_same_alone_and_from_a_proof_that_another_process_has_sent(verdicts, page):
    verdict = verdicts["lemma-16"]
    sent = replace(verdict, findings=pickle.loads(pickle.dumps(verdict.findings)))
    report = Report(catalogue(), verdicts | {"lemma-16": sent}, Options(**OPTIONS))
    assert markdown.page(ClaimPage(report, "lemma-16").page([])) == page("lemma-16")


def test_the_first_screen_says_what_fails_and_what_survives(page):
    fails, survives = page("README").split("## <a")[0].split("## What survives")
    assert "in part" in fails and "András Mészáros" in fails
    assert re.findall(r"\*\*\[(.*?)\]\S* does not hold", fails) == ["Lemma 11", "Lemma 17"]
    assert "(lemma-17-repaired.md), **proved**" in survives
    assert "(lemma-11.md)" not in survives


def test_the_first_screen_and_the_papers_story_follow_the_verdicts(verdicts):
    altered = verdicts | {
        "lemma-11": replace(verdicts["lemma-11"], status="proved", counterexample=None),
        "lemma-17-repaired": replace(verdicts["lemma-17-repaired"], status="undecided"),
    }
    fails, survives = markdown.page(index(Report(catalogue(), altered), [])).split("## <a")[0].split("## What survives")
    assert "lemma-11.md" not in fails and "lemma-11.md" in survives
    assert "could not decide [Lemma 17 (repaired)]" in fails and "lemma-17-repaired" not in survives


def test_the_graph_has_each_use(page, verdicts):
    graph = page("README").split("```mermaid")[1]
    uses = {(used, name) for name in verdicts for used in verdicts[name].uses}
    names = [name for name in verdicts if any(name in pair for pair in uses)]
    assert re.findall(r":::(\w+)", graph) == [verdicts[name].status for name in names]
    assert {(names[int(a)], names[int(b)]) for a, b in re.findall(r"n(\d+) (?:--|==)> n(\d+)", graph)} == uses


def test_lemma_11_shows_the_omitted_mixed_partials_exactly_and_a_plot_that_is_no_proof(page):
    for name in ("lemma-11", "errata"):
        assert "which the proof omits | 1888596/15816529 = 0.1194064766… |" in page(name)
        assert r"F(\beta, t)`$ | 370548/15816529" in page(name)
    assert re.search(r"\(figures/lemma-11\.part-1\.svg\)\n\n.*no part of the proof", page("lemma-11"))


def test_notation_comes_first_and_comments_stand_apart_from_the_statement(page):
    notation, rest = page("lemma-11").split("## Statement")
    statement, comments = rest.split("## Counterexample")[0].split("## Comments")
    assert r"F(\beta, t) = " in notation
    assert "mixed ones" in comments and "mixed ones" not in statement


def test_a_proof_opens_with_an_outline_and_a_step_cites_only_steps_before_it(page, verdicts):
    assert re.search(r"## Proof\n\nThe proof has \d+ steps.*\n\n- \[Step 1\]", page("lemma-21"))
    cited = 0
    for name in verdicts:
        for number, body in re.findall(r"</a>Step (\d+)\.(.*?)(?=\n#)", page(name), re.DOTALL):
            earlier = [int(n) for n in re.findall(r"\[step (\d+)\]", body)]
            assert all(n < int(number) for n in earlier)
            cited += len(earlier)
    assert cited > 30


def test_the_key_steps_show_their_pair_their_cases_and_the_values_that_they_cite(page):
    for name in ("lemma-16", "lemma-20"):
        pair = page(name).split("the pair satisfies")[1].split("\n#")[0]
        assert "h_{i}" in pair.split("```")[1] and "h_{j}" in pair.split("```")[1]
        assert pair.count("**Case ") == 4 and "a := k - j" in pair
    assert r"x := \rho_{i}" in page("lemma-21")


def test_a_page_has_the_kernels_statement_and_does_not_say_that_coq_has_checked_it(page):
    check = page("lemma-17").split("## Check it yourself")[1]
    assert "false\n  statement:" in check and "Definition claim : Prop" in check
    assert "which writing this report did not do" in check


def test_the_errata_run_from_the_main_fault_to_the_slips_of_reading(page, verdicts):
    errata = page("errata")
    assert re.findall("^## (?:<a.*</a>)?([^:\n]*)", errata, re.MULTILINE) == [
        "In brief",
        "Notation",
        *["A statement that fails"] * 2,
        "Misprints that a computation shows",
        "Slips that no computation shows",
    ]
    slips = [slip["shown"] for verdict in verdicts.values() for slip in verdict.to_json()["errata"]]
    assert errata.count("As printed, the check fails") == errata.count("As corrected, the check passes") == sum(slips)
    assert errata.split("## Slips")[1].count("\n| ") == 2 + slips.count(False)


def test_a_cited_standard_fact_is_stated_once_before_the_steps(page):
    facts, steps = page("lemma-21").split("### Standard facts")[1].split("</a>Step 1.")
    titles = set(re.findall("By “(.*?)”", steps))
    assert "Newton's inequality" in titles
    assert all(facts.count(f"**{title}.**") == 1 for title in titles)


def test_a_citation_names_the_part_and_the_symmetry_that_it_needs(page):
    assert "(lemma-17-repaired.md) (part 2) at" in page("lemma-16")
    assert re.search(r"By definition, .*f\(k - b\) = f\(b\)", page("lemma-16"))


def test_a_factor_keeps_its_name(page):
    assert "g(i) g(j) e^" in page("lemma-16") and "N_{i} N_{j} e^" in page("lemma-20")
    assert "read off from the definition of $`g(s)`$" in page("lemma-16")


def test_long_relations_that_are_added_up_can_be_found(page):
    assert "1 relation above and 1 known relation below" in page("lemma-16")


def test_a_method_is_told_in_the_order_of_its_moves(page):
    assert re.search(r"Average each sum with its reverse.*double sum.*enough to show the relation", page("lemma-20"))


def test_the_outline_names_an_induction_only_where_the_step_has_one(page):
    assert "Pascal's rule. By algebra" in page("lemma-20")
    assert "The increments of h fall. By induction" in page("lemma-20")
