"""One full run of `bethe-verify report`, held against what is known and against the committed reports."""

import json
from pathlib import Path

import pytest

from verify import audit
from verify.auditing import catalogue
from verify.claims.obligations import step_of
from verify.proofs import Algebra, Disproof, EachSize

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("paper")]
COMMITTED = Path(__file__).parents[2] / "reports"
REFUTED = {"theorem-3", *(f"lemma-{n}" for n in (2, 11, 13, 14, 17, 19, 23))}
PROVED = {"bc-le-ad", "oddness", "lemma-11-repaired", "lemma-17-repaired", "largest-zero-monotone"}
PROVED |= {"bethe-value", "cauchy-schwarz-step", "field-average"}
PROVED |= {f"lemma-{n}" for n in (8, 9, 12, 15, 16, 18, 20, 21, 22)}


@pytest.fixture(scope="module")
def folder(cli, tmp_path_factory):
    out = tmp_path_factory.mktemp("paper") / "reports"
    run = cli("report", "--out", out)
    assert run.returncode == 0, run.stderr
    return out


@pytest.fixture(scope="module")
def claims(folder):
    return {entry["id"]: entry for entry in json.loads((folder / "results.json").read_text("utf-8"))["claims"]}


@pytest.fixture(scope="module")
def verdicts():
    return audit(seed=7, samples=60, max_k=8)


def having(claims, status):
    return {name for name, entry in claims.items() if entry["status"] == status}


def test_all_24_numbered_statements_are_judged(claims):
    assert {f"{'theorem' if n in (1, 3) else 'lemma'}-{n}" for n in range(1, 25)} <= claims.keys()


def test_the_statuses_are_the_known_ones(claims):
    assert having(claims, "refuted") == REFUTED
    assert having(claims, "proved") == PROVED
    assert having(claims, "certified") == {"lemma-2-repaired"}
    assert not having(claims, "undecided") | having(claims, "tested") | having(claims, "open")


def test_theorem_1_names_what_its_proof_takes_on_trust(claims):
    assumed = " ".join(claims["theorem-1"]["assumes"])
    assert claims["theorem-1"]["status"] == "assumed"
    assert all(words in assumed for words in ("Ruozzi", "Holley", "argued on paper", "No person has refereed it"))


def test_another_seed_and_few_samples_give_the_same_statuses_and_counterexamples(claims, verdicts):
    for name, verdict in verdicts.items():
        assert (verdict.status, verdict.counterexample) == (claims[name]["status"], claims[name]["counterexample"])


def test_every_step_and_every_erratum_comes_out_as_listed(verdicts):
    for verdict in verdicts.values():
        claim, findings = verdict.claim, verdict.findings
        for item, found in zip([*claim.steps, *claim.errata], [*findings.steps, *findings.errata], strict=True):
            assert found.passed, (claim.id, item, found)
            assert not found.tally or (found.tally.decided, found.tally.failed) == (60, 0), (claim.id, item.title)
        for part, found in zip(claim.parts, findings.parts, strict=True):
            assert found.refutation or not isinstance(part, Disproof), (claim.id, part.title)


def test_counterexamples_are_shrunk_to_the_smallest(claims):
    unanimity = ["0", "1", "1", "1", "1", "0"]
    assert claims["lemma-11"]["counterexample"] == {"d": 2, "k": 5, "h": unanimity, "beta": "log(2)", "t": "log(2)"}
    for name in ("lemma-2", "lemma-13", "lemma-19", "lemma-23"):
        assert claims[name]["counterexample"] == {"d": 4, "k": 5, "h": unanimity, "beta": "log(17/7)"}


def test_what_a_refutation_breaks_follows_from_uses(claims):
    assert {"lemma-11", "lemma-2", "lemma-23"} <= set(claims["theorem-3"]["broken_by"])
    assert claims["lemma-13"]["broken_by"] == ["lemma-11"]
    assert claims["lemma-18"]["uses"] == ["bc-le-ad"]
    assert not any(claims[name]["broken_by"] for name in ("lemma-4", "theorem-1", "theorem-3-repaired", *PROVED))


def test_a_proof_names_its_rules_and_cites_nothing_else(claims):
    assert all(text.startswith(("rule: ", "axiom: ")) for name in PROVED for text in claims[name]["assumes"])
    assert [name for name in sorted(PROVED) if "axiom: newton" in claims[name]["assumes"]] == [
        "lemma-20",
        "lemma-21",
    ]


def test_each_proof_for_every_k_is_held_against_certificates_for_fixed_k():
    assert all(
        any(isinstance(step, EachSize) for step in catalogue()[name].steps) for name in PROVED - {"field-average"}
    )


def test_the_samples_of_the_correlation_inequalities_reach_every_k(verdicts):
    tallies = [found.tally for name in ("lemma-8", "lemma-9") for found in verdicts[name].findings.steps if found.tally]
    assert [tally.sizes for tally in tallies] == [set(range(2, 17))] * 4


def test_each_assumed_claim_has_a_check_of_its_own(claims):
    elsewhere = {step_of(part) for claim in catalogue().values() for part in claim.parts}
    assert all(set(catalogue()[name].steps) - elsewhere for name in having(claims, "assumed"))


def test_no_status_of_the_paper_depends_on_a_time_budget():
    rules = [step_of(part).rule for name in tuple(catalogue()) for part in catalogue()[name].parts]
    assert any(isinstance(rule, Algebra) for rule in rules)
    assert not any(type(rule).__name__ == "Automatic" for rule in rules)


def test_the_committed_reports_are_not_stale(folder):
    def texts(root):
        return {path.name: path.read_text("utf-8") for path in [root / "results.json", *root.glob("*.md")]}

    fresh, committed = texts(folder), texts(COMMITTED)
    assert [name for name in fresh | committed if fresh.get(name) != committed.get(name)] == [], "run `make report`"


def test_the_committed_certificates_pass(cli_here):
    run = cli_here("recheck", COMMITTED)
    assert run.returncode == 0
    assert run.stdout.endswith(f"{len(REFUTED | PROVED) + 1} accepted, 0 rejected\n")
