"""Lemma 13: the slope of F at 0 decides whether there is a positive zero."""

from proofs_checks.common import far
from proofs_checks.common.letters import M
from proofs_checks.common.named import slope
from verify import Claim, Equal, beta
from verify.proofs import Disproof, Erratum, Step

_count = M.positive_zeros()

claim = Claim(
    "lemma-13",
    [
        Step("Without a positive slope there is no positive zero", Equal(_count, 0), given=slope(beta) <= 0),
        Disproof(
            Step("A unique positive zero needs a positive slope", slope(beta) > 0, given=Equal(_count, 1)),
            {"d": 4, "h": [0, 1, 1, 1, 1, 0], "beta": "log(27/11)"},
        ),
        Disproof(
            Step("A positive slope gives a unique positive zero", Equal(_count, 1), given=slope(beta) > 0),
            {"d": 5, "h": [0, 5, 6, 7, 8, 8, 7, 6, 5, 0], "beta": "log(13/11)"},
        ),
    ],
    title="A positive zero exists, and is unique, exactly when the slope is positive",
    text="F(β, ·) has exactly one positive zero if its slope at 0 is positive, and only then; otherwise it has none.",
    comment="Each of the three clauses fails at a model of its own.",
    uses=["lemma-11", "oddness"],
    steps=[far.below_line],
    errata=[
        Erratum(
            "Lemma 13, proof",
            "the case of slope 0 follows from concavity",
            "concavity would give only F ≤ 0 there; add that F is analytic and not constant",
        ),
        Erratum("Lemma 13, proof", "these observation", "these observations"),
    ],
)
