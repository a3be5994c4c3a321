"""The value of a term at a counterexample: exact if it is rational, and otherwise its certain digits."""

from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any

from flint import fmpq

from verify.errors import InputError, Rejected, Undecided
from verify.kernel.terms import RELATIONS, Term, subterms
from verify.language.propositions import Proposition
from verify.numeric import circuits
from verify.numeric.arithmetic import ARB, precisions
from verify.numeric.enclosure import Enclosure
from verify.provers.counterexamples import from_json
from verify.provers.counterexamples.instances import instance, shapes
from verify.provers.counterexamples.judging import Evaluation
from verify.provers.counterexamples.points import to_values
from verify.reports.document import Block, Inline, Table
from verify.reports.typesetting import Typesetter, as_written

_MOST_HYPOTHESES = 6
_DIGITS, _FIRST_BITS, _LAST_BITS = 10, 256, 1 << 11
_LONGEST_RATIONAL = 200  # bits


def _takes_work(side: Term) -> bool:
    """Whether a reader could not work out the side of a hypothesis at a glance."""
    return bool(side.variables) and any(node.op in ("exp", "log", "sum", "defined") for node in subterms(side))


class AtPoint:
    """A proposition written out at its counterexample, which is given in JSON form."""

    def __init__(self, proposition: Proposition, counterexample: Mapping[str, Any]) -> None:
        self.proposition = proposition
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

    def table(self, setter: Typesetter, exhibits: Iterable[tuple[Inline, Term]] = ()) -> list[Block]:
        """The values of both sides, of the hypotheses' sides, and of further terms with their words."""
        conclusion, given = self.proposition.conclusion, as_written(self.proposition.given)

        def row(role: str, side: Term) -> tuple[Inline, str]:
            is_printed = side.op != "number" and setter.is_short(side, 0.55)
            return [role, ", ", setter.inline(side)] if is_printed else role, self.shown(side)

        rows = []
        if conclusion.op in RELATIONS:
            rows += [row("Left side", conclusion.args[0]), row("Right side", conclusion.args[1])]
            (_, left), (_, right) = rows
            if "0" not in (left, right) and "…" in left + right:  # the sides may part only beyond the digits shown
                rows.append(("Left side less right side", self.shown(conclusion.args[0] - conclusion.args[1])))
        sides = dict.fromkeys(side for part in given if part.op in RELATIONS for side in part.args)
        rows += [row("In a hypothesis", side) for side in islice(filter(_takes_work, sides), _MOST_HYPOTHESES)]
        rows += [(words, self.shown(term)) for words, term in exhibits]
        return [Table(("Quantity", "Value there"), rows)] if rows else []
