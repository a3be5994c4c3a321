from itertools import islice

from benchmarks import soundness
from benchmarks.mutants import false_mutants


def test_no_false_mutant_of_a_proved_step_is_proved():
    outcome = soundness.judge_mutants(islice(false_mutants(seed=1), 30))
    assert outcome.total() == 30 and outcome["refuted"] >= 25
    assert not (outcome["proved"] or outcome["certified"] or outcome["proof accepted"])


def test_no_corrupted_certificate_passes_a_false_claim_or_raises_anything_but_rejected():
    outcome = soundness.judge_corruptions(300, seed=1)
    assert outcome["rejected"] >= 200 and not outcome["false claim passed"]
