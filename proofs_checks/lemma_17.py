"""Lemma 17, as printed: f/g falls on both sides of k/2."""

from proofs_checks.common.letters import x, y
from proofs_checks.lemma_17_repaired import derivative, falls, ratio, rises, symmetric
from verify import Claim, k, t
from verify.proofs import Disproof, Erratum, Step

_right = Step("f/g falls to the right of k/2", ratio(x) >= ratio(y), given=[t > 0, 2 * x >= k, x <= y])
_left = Step("f/g falls on the whole line left of k/2", ratio(x) >= ratio(y), given=[t > 0, x <= y, 2 * y <= k])

claim = Claim(
    "lemma-17",
    [_right, Disproof(_left)],
    title="f/g is symmetric about k/2, and falls on both sides",
    text="f/g takes the same value at s and k − s. For t > 0 it is said to fall on (−∞, k/2] and to fall on [k/2, ∞).",
    comment="In fact it rises on [k/2, k], and has a pole on each side outside [0, k]. Both slips are harmless: Lemma "
    "16 needs only the repaired statement.",
    steps=[symmetric, derivative],
    errata=[
        Erratum(
            "Lemma 17, right half", "decreasing on [k/2, ∞)", "increasing on [k/2, k]", check=lambda: (_right, rises)
        ),
        Erratum(
            "Lemma 17, left half", "decreasing on (−∞, k/2]", "decreasing on [0, k/2]", check=lambda: (_left, falls)
        ),
    ],
)
