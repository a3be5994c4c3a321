"""A certificate holds a statement, its definitions and a derivation, as JSON. docs/kernel.md gives the format."""

from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any

from flint import fmpq

from verify.errors import InvalidProof, TooLarge
from verify.kernel.rules import LISTS, RULES, Theorem, substituted
from verify.kernel.terms import Definition, Term, make, rational, require

FORMAT = 2


@dataclass(frozen=True)
class Judgement:
    """The statement holds for all values of its variables; or, with a `witness`, it fails at those values."""

    statement: Term
    theorem: Theorem
    witness: Mapping[Term, Term] | None = None

    def __post_init__(self) -> None:
        wanted = self.statement
        if self.witness is not None:
            object.__setattr__(self, "witness", MappingProxyType(dict(self.witness)))
            is_circular = any(not value.variables.isdisjoint(self.witness) for value in self.witness.values())
            require(not is_circular, "a value of the witness mentions a variable that the witness fixes")
            wanted = make("not", substituted(wanted, list(self.witness), list(self.witness.values())))
        require(type(self.theorem) is Theorem and not self.theorem.hypotheses, "the theorem has hypotheses left")
        require(self.theorem.conclusion is wanted and not self.statement.loose, "the theorem is about something else")


def _replayed(certificate: Any) -> Judgement:
    require(type(certificate["format"]) is int and certificate["format"] == FORMAT, f"the format is not {FORMAT}")
    tables: dict[type, list[Any]] = {Term: [], Theorem: []}  # definitions stand among the terms

    def decoded(kind: Any, item: Any) -> Any:
        if kind in LISTS:
            return [decoded(LISTS[kind], part) for part in item]
        if kind in tables:
            require(type(item) is int and 0 <= item < len(tables[kind]), "a reference is not to an earlier entry")
            return tables[kind][item]
        return rational(item) if kind is fmpq else item

    for op, data, *references in certificate["terms"]:
        args = tuple([decoded(Term, reference) for reference in references])
        value: Any = tuple(data) if op == "variable" else decoded({"number": fmpq, "defined": Term}.get(op), data)
        tables[Term].append(Definition(value, args[1:], args[0]) if op == "definition" else Term(op, args, value))
    for name, *arguments in certificate["steps"]:
        rule, kinds = RULES[name]
        tables[Theorem].append(rule(*[decoded(kind, item) for kind, item in zip(kinds, arguments, strict=True)]))
    pairs = certificate["witness"]
    witness = None if pairs is None else {decoded(Term, x): decoded(Term, value) for x, value in pairs}
    return Judgement(decoded(Term, certificate["statement"]), tables[Theorem][-1], witness)


def check(certificate: Any) -> Judgement:
    """What the certificate shows. Any other data raises InvalidProof, TooLarge or Imprecise."""
    try:
        return _replayed(certificate)
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise InvalidProof(f"the certificate is malformed ({type(error).__name__})") from None
    except RecursionError:
        raise TooLarge("the certificate is nested too deeply") from None
