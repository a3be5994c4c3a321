"""The value of a term at a counterexample: exact if it is rational, and otherwise its certain digits."""

from collections.abc import Mapping
from typing import Any

from flint import fmpq

from verify.errors import InputError, Rejected, Undecided
from verify.kernel.terms import Term
from verify.language.propositions import Proposition
from verify.numeric import circuits
from verify.numeric.arithmetic import ARB, precisions
from verify.numeric.enclosure import Enclosure
from verify.provers.counterexamples import from_json
from verify.provers.counterexamples.instances import instance, shapes
from verify.provers.counterexamples.judging import Evaluation
from verify.provers.counterexamples.points import to_values

_DIGITS, _FIRST_BITS, _LAST_BITS = 10, 256, 1 << 11
_LONGEST_RATIONAL = 200  # bits


class AtPoint:
    """A proposition written out at its counterexample, which is given in JSON form."""

    def __init__(self, proposition: Proposition, counterexample: Mapping[str, Any]) -> None:
        self.values = to_values(from_json(proposition, counterexample))
        self.instance = instance(proposition, shapes(proposition).of(self.values), False)

    def _shown(self, term: Term) -> str:
        circuit = self.instance.unroll(term)
        unknown = [x for x in getattr(circuit, "inputs", ()) if x not in self.values and x.op != "defined"]
        if unknown:
            raise Rejected(f"the counterexample has no {min(map(repr, unknown))}")
        if not isinstance(exact := circuits.substituted(circuit, self.values), circuits.Gate):
            decimal = repr(Enclosure(number := fmpq(exact), number, _DIGITS))
            if number.height_bits() > _LONGEST_RATIONAL:
                return decimal
            return str(number) if number.q == 1 else f"{number} = {decimal}"
        gap = circuits.gate(">=", (circuit, 0))
        for bits in precisions(_FIRST_BITS, _LAST_BITS):
            with ARB.precision(bits):
                ball = Evaluation(self.instance, self.values).gaps_of((gap,), bits)[gap]
                if bits == _LAST_BITS or ball.is_exact() or ball.rel_accuracy_bits() > 4 * _DIGITS + 10:
                    break
        with ARB.precision(bits):
            return repr(Enclosure.of(ball, _DIGITS))

    def shown(self, term: Term) -> str:
        """The value as text, or the reason why it has none.

        >>> from verify.language.statements import Statement
        >>> statement = Statement("exp(-x) / 3 <= x - 1")
        >>> point = AtPoint(statement.proposition, {"x": "log(2)"})
        >>> [point.shown(side) for side in statement.proposition.conclusion.args]
        ['1/6 = 0.1666666666…', '−0.3068528194…']
        """
        try:
            return self._shown(term).replace("-", "−")
        except (InputError, Rejected, Undecided) as error:
            return f"none ({error})"
