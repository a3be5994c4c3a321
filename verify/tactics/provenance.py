"""What a theorem rests on, in words."""

from verify.derivations import derivation
from verify.kernel.rules import Theorem

_COMPUTING = {
    "polynomial": "the sign of a polynomial, from a certificate",
    "exponentials": "exp turns sums into products",
    "differentiate": "the chain rule",
    "write_out": "writing out a finite sum or product",
    "enclose": "ball arithmetic on boxes",
}


def rests_on(theorem: Theorem) -> list[str]:
    """The kernel's axioms and computing rules that the derivation takes, beyond logic and linear arithmetic."""
    steps = derivation(theorem)
    rules = {f"rule: {_COMPUTING[step.rule]}" for step in steps if step.rule in _COMPUTING}
    return [*sorted(rules), *sorted({f"axiom: {step.arguments[0]}" for step in steps if step.rule == "axiom"})]
