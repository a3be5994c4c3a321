"""Lemma 14: F falls strictly through its positive zero."""

from sympy import Derivative

from proofs_checks.common.letters import M, at
from proofs_checks.common.named import F, slope
from verify import Claim, Equal, beta, t
from verify.proofs import Disproof, Erratum, Sampled, Step

_weights = [581090125, 54264056, 28787675, 15710086, 11221490, 8015350, 5725250]
_triple_zero = {"d": 2, "h": [f"log({_weights[0]}/{w})" for w in _weights + _weights[-2::-1]], "beta": 1, "t": "log(2)"}

claim = Claim(
    "lemma-14",
    Disproof(
        Step(
            "F falls strictly through a unique positive zero",
            Derivative(F(beta, t), t) < 0,
            given=[slope(beta) > 0, t > 0, Equal(F(beta, t), 0), Equal(M.positive_zeros(), 1)],
        ),
        _triple_zero,
    ),
    title="F falls strictly through its positive zero",
    text="If the slope of F at 0 is positive, then ∂F/∂t < 0 at the unique positive zero.",
    comment="The zero need not be unique (Lemma 13). Even where it is, it can be a multiple zero. That takes an exact "
    "coincidence, so random models miss it.",
    uses=["lemma-11", "lemma-13"],
    steps=[
        Sampled(
            Step(
                "At random models, F does fall through its largest zero",
                at(M.F.diff(t), t, M.largest_zero()) < 0,
                given=slope(beta) > 0,
            )
        )
    ],
    errata=[Erratum("Lemma 14, proof", "the interval (0, t)", "(0, t⁺)")],
)
