"""The report on the paper."""

import json
import os
import re
from dataclasses import replace

import pytest

from verify import audit
from verify.claims.catalogue import Catalogue, paper_ids
from verify.claims.certificates import recheck
from verify.claims.evidence import Options
from verify.reports.contents import contents
from verify.reports.folder import Folder
from verify.reports.index import index
from verify.reports.report import Report

OPTIONS = {"samples": 15, "max_k": 4}


@pytest.fixture(scope="module")
def verdicts():
    return audit(**OPTIONS)


@pytest.fixture(scope="module")
def folder(verdicts, tmp_path_factory):
    path = tmp_path_factory.mktemp("paper")
    Folder(path, is_whole=True).write(contents(Report(verdicts, Options(**OPTIONS))))
    return path


@pytest.fixture(scope="module")
def page(folder):
    return lambda name: (folder / f"{name}.md").read_text(encoding="utf-8")


def test_every_page_is_well_formed_and_every_link_resolves(folder, assert_well_formed):
    assert {path.stem for path in folder.glob("*.md")} == {*paper_ids(), "README", "errata", "models"}
    assert_well_formed(folder)


def test_pages_and_figures_stay_small(folder):
    assert max(path.stat().st_size for path in folder.glob("*.md")) < 40_000
    assert max(path.stat().st_size for path in folder.glob("figures/*")) < 100_000


def test_the_certificates_are_the_verdicts_and_pass_recheck(folder, verdicts):
    stored = {path.stem: json.loads(path.read_text()) for path in folder.glob("certificates/*")}
    assert stored == {name: json.loads(json.dumps(v.certificate)) for name, v in verdicts.items() if v.certificate}
    assert {name: complaint for name, _, complaint in recheck(folder, Catalogue())} == dict.fromkeys(stored, "")


def test_the_first_screen_says_what_fails_and_what_survives(page):
    fails, survives = page("README").split("## Verdicts")[0].split("## What survives")
    assert re.findall(r"\*\*\[(.*?)\]\S* does not hold", fails) == ["Lemma 11", "Lemma 17"]
    assert "fails at d = 2, k = 5, h = (0, 1, 1, 1, 1, 0), β = log(2), t = log(2)" in fails
    assert "(theorem-1.md) is left open" in fails
    assert "`proved`: F is concave for every h exactly when k ≤ 4" in survives
    assert "(lemma-11.md)" not in survives


def test_the_first_screen_follows_the_verdicts(verdicts):
    altered = verdicts | {
        "lemma-17": replace(verdicts["lemma-17"], status="proved", certificate=None),
        "lemma-11-repaired": replace(verdicts["lemma-11-repaired"], status="undecided"),
    }
    fails, survives = index(Report(altered), False).split("## Verdicts")[0].split("## What survives")
    assert "lemma-17.md" not in fails and "lemma-17.md" in survives
    assert "could not decide [Lemma 11 (repaired)]" in fails and "lemma-11-repaired" not in survives


def test_the_graph_has_each_claim_in_its_colour_and_each_use(page, verdicts):
    graph = page("README").split("```mermaid")[1]
    assert re.findall(r":::(\w+)", graph) == [verdict.status for verdict in verdicts.values()]
    assert set(re.findall(r"classDef (\w+)", graph)) == {verdict.status for verdict in verdicts.values()}
    names = list(verdicts)
    edges = {(names[int(a)], names[int(b)]) for a, b in re.findall(r"n(\d+) (?:--|==)> n(\d+)", graph)}
    assert edges == {(used, name) for name in names for used in verdicts[name].uses}


def test_lemma_11_shows_the_omitted_mixed_partials_exactly(page):
    for name in ("lemma-11", "errata"):
        assert "which the proof omits | 1888596/15816529 = 0.1194064766… |" in page(name)
        assert r"$`\partial_{t}^{2} F(\beta, t)`$ | 370548/15816529" in page(name)


def test_each_refutation_has_a_plot_marked_as_no_proof(page, verdicts):
    for name in (name for name, verdict in verdicts.items() if verdict.status == "refuted"):
        assert re.search(rf"\(figures/{name}\.part-\d\.svg\)\n\n.*no part of the proof", page(name))


def test_a_step_cites_only_steps_before_it(page):
    cited = 0
    for name in paper_ids():
        for number, body in re.findall(r"### Step (\d+)\.(.*?)(?=\n#)", page(name), re.DOTALL):
            earlier = [int(n) for n in re.findall(r"step (\d+)", body)]
            assert "**Proved**" in body and all(n < int(number) for n in earlier)
            cited += len(earlier)
    assert cited > 50


def test_a_page_gives_the_rules_the_sizes_and_the_samples(page):
    lemma = page("lemma-16")
    assert "pairing the terms" in lemma and "the concavity of h" in lemma
    assert "**Certified** for each k from 2 to 4" in lemma
    assert re.search(r"Arb decided 15 random points.*mpmath confirmed the tightest cases, 15 in all", lemma)


def test_the_errata_run_from_the_main_fault_to_the_slips_of_reading(page, verdicts):
    errata = page("errata")
    assert re.findall("^## (.*)", errata, re.MULTILINE) == [
        "In brief",
        "The main point: [Lemma 11](lemma-11.md)",
        "A statement that fails: [Lemma 17](lemma-17.md)",
        "Misprints that a computation shows",
        "Slips that no computation shows",
        "Notation",
    ]
    slips = [slip["shown"] for verdict in verdicts.values() for slip in verdict.to_json()["errata"]]
    assert errata.count("As printed, the check fails") == errata.count("As corrected, the check passes") == sum(slips)
    assert errata.split("## Slips")[1].count("\n| ") == 2 + slips.count(False)


def test_the_errata_open_with_what_fails_and_print_every_formula_whole(page):
    brief = page("errata").split("## The main point")[0]
    assert "[Lemma 11](lemma-11.md) does not hold as stated" in brief and "[Theorem 1](theorem-1.md) open" in brief
    assert "We confirm [Lemma 8]" in brief and "bc-le-ad" not in brief
    assert not re.search(r"\\cdots|\\mathcal\{S\}", page("errata"))


def test_the_errata_give_a_counterexample_to_each_clause_of_lemma_13(page):
    entry = page("errata").split("### The consequence for [Lemma 13]")[1].split("###")[0]
    assert re.findall(r"β = log\((\S+?)\)", entry) == ["17/7", "27/11", "13/11"]


def test_a_long_inverse_temperature_is_written_out_once(page):
    assert page("lemma-2-repaired").count(r"\log\left(\frac{2^{k - 1}}") == 1
    assert r"F(\beta_c - x, t)" in page("lemma-2-repaired")


def test_samples_that_meet_only_the_empty_set_are_not_shown_as_evidence(page, verdicts):
    assert not any(found.tally for found in verdicts["lemma-9"].findings.parts)
    statement, further = page("lemma-9").split("## Proof")
    assert "**Samples.**" not in statement and "**Samples.**" in further


def test_the_galleries_are_on_their_pages(page):
    assert all(f"(figures/{name}.graphs.svg)" in page(name) for name in ("theorem-1", "theorem-3"))
    assert page("models").count("![") == 4


def test_a_partial_report_is_the_same_bytes_for_any_jobs_and_hash_seed(cli, tmp_path, snapshot, assert_well_formed):
    for jobs in (1, 2):
        names = "8,10,17,lemma-17-repaired,18,22,oddness"  # enough of them for two workers
        arguments = (names, "--samples", 15, "--max-k", 3, "--jobs", jobs, "--out", tmp_path / str(jobs))
        done = cli("report", *arguments, env=os.environ | {"PYTHONHASHSEED": str(jobs)})
        assert done.returncode == 0, done.stderr
    first = snapshot(tmp_path / "1")
    assert first == snapshot(tmp_path / "2")
    assert "in part" in first["README.md"].decode() and "models.md" not in first
    assert_well_formed(tmp_path / "1")
