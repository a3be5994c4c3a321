"""Instances of facts about all indices, at the entries of families that a goal has."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import product

from verify.budget import check_time
from verify.errors import Rejected
from verify.kernel import rules
from verify.kernel.rules import Theorem
from verify.kernel.terms import INTEGER, REAL, Term, replaced, subterms, variable
from verify.provers.analysis.expressions import coefficients, found_in, rational_value
from verify.tactics.boxes import in_order
from verify.tactics.calculus import side_condition
from verify.tactics.context import Context, is_relation
from verify.tactics.logic import instantiated, last_part, specialised
from verify.tactics.polynomials import canonical

_MOST_CHOICES = 2_000


def entries(*terms: Term) -> list[Term]:
    """The entries of families, with their indices multiplied out."""
    found = (node for node in found_in(terms, "apply") if node.sort == REAL)
    return list(dict.fromkeys(node.args[0](canonical(node.args[1])) for node in found))


def consequence(formula: Term) -> Term:
    """What a statement finally says, after its hypotheses and its conditions of definedness."""
    return consequence(formula.args[-1]) if formula.op in ("implies", "and") and formula.args else formula


def cited(theorem: Theorem, values: dict[Term, Term], context: Context) -> Theorem:
    """What a theorem with no hypotheses says at these values, if its conditions are plain here."""
    label = theorem.arguments[1].replace("step: ", "cite: ") if theorem.rule == "remark" else "cite: a known theorem"
    found = _concluded(instantiated(theorem, values), context)
    return rules.remark(found, label, [term for pair in values.items() for term in pair])


def _concluded(theorem: Theorem, context: Context) -> Theorem:
    if theorem.conclusion.op == "implies":
        theorem = rules.modus_ponens(theorem, side_condition(theorem.conclusion.args[0], context))
    return last_part(theorem)


@dataclass(frozen=True)
class Schema:
    """A hypothesis or a known theorem that says `conclusion` for all values of the `indices`."""

    theorem: Theorem
    indices: tuple[Term, ...]
    conclusion: Term
    variables: tuple[Term, ...] = ()  # a known theorem's own names for the indices

    def at(self, values: Sequence[Term], context: Context) -> Theorem:
        if self.theorem.conclusion.op != "forall":
            return cited(self.theorem, dict(zip(self.variables, values, strict=True)), context)
        return _concluded(specialised(self.theorem, *values), context)

    def _choices(self, index: Term, wanted: Sequence[Term]) -> list[Term]:
        """The values of an index that make an entry of the conclusion one of those wanted."""
        found = []
        for own in entries(self.conclusion):
            columns = coefficients(own.args[1], index)
            if own.args[1].variables & set(self.indices) == {index} and max(columns) == 1:
                slope, rest = rational_value(columns[1]), own.args[1] - columns[1] * index
                if slope in (1, -1):
                    found += [
                        canonical((other.args[1] - rest) * slope) for other in wanted if other.args[0] is own.args[0]
                    ]
        return list(dict.fromkeys(found))

    def matches(self, wanted: Sequence[Term], is_open: bool = False) -> Iterator[tuple[tuple[Term, ...], list[Term]]]:
        """Values at which it speaks only of the wanted entries, or if `is_open` of some; each with its entries."""
        choices = product(*(self._choices(index, wanted) for index in self.indices))
        for _, values in zip(range(_MOST_CHOICES), choices, strict=False):
            check_time()
            own = entries(replaced(self.conclusion, dict(zip(self.indices, values, strict=True))))
            is_trivial = len(own) == 1 < len(entries(self.conclusion))
            if not is_trivial and (is_open or all(entry in wanted for entry in own)):
                yield values, own


def schemas(context: Context, known: Sequence[Theorem] = ()) -> list[Schema]:
    """The hypotheses about all indices, and the known theorems that are about nothing but entries of families."""
    found = []
    for fact in context:
        body, indices = fact.conclusion, list[Term]()
        while body.op == "forall" and body.data == INTEGER:
            indices.append(variable(f"#{len(indices)}", INTEGER))
            body = body.args[0](indices[-1])
        if indices and is_relation(consequence(body)):
            found.append(Schema(fact, tuple(indices), consequence(body)))
    for theorem in known:
        formula, conclusion = theorem.conclusion, consequence(theorem.conclusion)
        numbers = in_order(x for x in formula.variables if x.sort == REAL)
        sizes = {x for node in subterms(formula) if node.op in ("forall", "sum") for x in node.variables}
        if is_relation(conclusion) and entries(conclusion) and all(x.is_integer for x in numbers):
            own = {x: variable(f"#{n}", INTEGER) for n, x in enumerate(numbers) if x not in sizes}
            found.append(Schema(theorem, tuple(own.values()), replaced(conclusion, own), tuple(own)))
    return found


def instances(
    wanted: Sequence[Term], sources: Sequence[Schema], context: Context, widely: bool = False
) -> list[Theorem]:
    """The instances whose conditions are plain. With `widely`, the entries that an equation leads to count too."""
    wanted = list(wanted)
    for schema in sources:
        if widely and schema.conclusion.op == "==":
            wanted += [entry for _, own in list(schema.matches(wanted, True)) for entry in own if entry not in wanted]
    found = []
    for schema in sources:
        for values, _ in schema.matches(wanted):
            with suppress(Rejected):
                found.append(schema.at(values, context))
    return found
