from itertools import islice

import pytest

from benchmarks import soundness
from benchmarks.mutants import false_mutants
from verify import Relation
from verify.auditing import catalogue
from verify.claims.evidence import prove
from verify.proofs import Step


def test_no_false_mutant_of_a_proved_step_is_proved():
    outcome = soundness.judge_mutants(islice(false_mutants(seed=1), 30))
    assert outcome.total() == 30 and outcome["refuted"] >= 25
    assert not (outcome["proved"] or outcome["certified"] or outcome["proof accepted"])


@pytest.mark.parametrize("name", ["lemma-8", "lemma-9", "largest-zero-monotone"])
def test_a_proof_whose_hypotheses_defy_sampling_does_not_prove_the_reverse_or_the_strict_inequality(name):
    for step in catalogue()[name].parts:
        true = step.statement.conclusion
        assert not prove([step]).failure
        for false in (Relation(true.rhs, true.op, true.lhs), Relation(true.lhs, true.op[0], true.rhs)):
            assert prove([Step("", false, given=step.statement.given, by=step.rule)]).failure


def test_no_corrupted_certificate_passes_a_false_claim_or_raises_anything_but_rejected():
    outcome = soundness.judge_corruptions(300, seed=1)
    assert outcome["rejected"] >= 200 and not outcome["false claim passed"]
