from itertools import islice

import pytest

from benchmarks import soundness
from benchmarks.mutants import false_mutants, with_statement
from verify.auditing import catalogue
from verify.claims.evidence import prove
from verify.kernel.terms import make


@pytest.mark.slow
def test_no_false_mutant_of_a_proved_step_is_proved():
    outcome = soundness.judge_mutants(islice(false_mutants(seed=1), 12))
    assert outcome.total() == 12 and outcome["refuted"] >= 9
    assert not (outcome["proved"] or outcome["certified"] or outcome["proof accepted"])


@pytest.mark.parametrize("name", ["lemma-8", "lemma-9", "largest-zero-monotone"])
def test_a_proof_whose_hypotheses_defy_sampling_does_not_prove_the_reverse_or_the_strict_inequality(name):
    for step in catalogue()[name].parts:
        true = step.proposition.conclusion
        assert true.op in ("<=", ">=") and not prove([step]).failure
        for false in (make(true.op, *reversed(true.args)), make(true.op[0], *true.args)):
            assert prove([with_statement(step, false, step.proposition.given)]).failure


@pytest.mark.slow
def test_no_corrupted_certificate_passes_a_false_claim_or_raises_anything_but_rejected():
    smallest = sorted(soundness.CERTIFICATES, key=lambda path: path.stat().st_size)[:6]
    outcome = soundness.judge_corruptions(smallest, 100, seed=1)
    assert outcome["rejected"] >= 70 and not outcome["false claim passed"]
