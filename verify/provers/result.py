"""What `Model.prove` returns."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NoReturn

import sympy
from sympy import Expr

from verify.checker import counterexamples
from verify.checker.automatic import Automatic
from verify.checker.counterexamples import Values
from verify.checker.instances import indices
from verify.checker.rules import Rule
from verify.checker.statements import Relation, Statement, brief, is_short
from verify.checker.steps import Step, check_step
from verify.errors import Rejected
from verify.factor_model import symbols
from verify.factor_model.quantities import Formulas
from verify.numeric import exact, notation
from verify.phases.search.zeros import isolate
from verify.provers.smtlib import smtlib

Region = tuple[tuple[Relation, ...], ...]
_MOST_PIECES_SHOWN = 4
_LATEX = {"<=": r"\le", ">=": r"\ge", "==": "=", "!=": r"\ne"}


def described(region: Region) -> str:
    """The region on one line."""
    pieces = [" and ".join(map(brief, piece)) or "the whole domain" for piece in region]
    more = len(pieces) - _MOST_PIECES_SHOWN
    return "; or ".join(pieces[:_MOST_PIECES_SHOWN]) + (f"; and {more} more" if more > 0 else "")


def replay(statement: Statement, rule: Rule, proofs: Sequence[Sequence[Any]]) -> tuple[str, ...]:
    """The rules by which the checker accepts the answers for each step, with no search. Otherwise raise Rejected."""
    steps, used = Step("", statement.conclusion, given=statement.given, by=rule).with_premises(), set()
    if len(proofs) != len(steps):
        raise Rejected("the certificate has too many steps or too few")
    for n, answers in enumerate(proofs):
        used |= check_step(steps[n], steps[:n], partial(lambda left, _: next(left, None), iter(answers)))
    return tuple(sorted(used))


def _latex(relation: Relation) -> str:
    sides = (sympy.latex(side) if is_short(side) else r"(\dots)" for side in relation.sides)
    return f" {_LATEX.get(relation.op, relation.op)} ".join(sides)


class Counterexample(Mapping[Expr, Any]):
    """Exact values at which a statement fails. Look them up by symbol or by name, or hand the whole to `subs`.

    >>> from verify import Model, beta, t
    >>> M = Model(d=3, k=3)
    >>> point = M.prove(M.F <= 0, given=t >= 0).counterexample
    >>> point["d"], len(point["h"]), point["beta"] == point[beta], M.F.subs(point).is_number
    (3, 4, True, True)
    """

    def __init__(self, statement: Statement, values: Values, model: Formulas) -> None:
        self._statement, self._exact = statement, dict(values)
        self._json = counterexamples.to_json(statement, values, model)
        own = (*indices(statement), *counterexamples.instance_at(statement, values).variables)
        self._values = {
            x: sympy.Integer(self._json[x.name]) for x in (symbols.d, symbols.k) if type(self._json.get(x.name)) is int
        }
        if isinstance(entries := self._json.get("h"), list):
            self._values[symbols.h] = sympy.Tuple(*(exact.to_sympy(notation.number(entry)) for entry in entries))
        self._values |= {x: exact.to_sympy(values[x.name]) for x in own}

    def __getitem__(self, key: Expr | str) -> Any:
        return {str(x): v for x, v in self._values.items()}[key] if isinstance(key, str) else self._values[key]

    def __iter__(self) -> Iterator[Expr]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def _shown(self) -> dict[Expr, Any]:
        return {x: value for x, value in self._values.items() if not isinstance(x, symbols.Energy)}

    def to_json(self) -> dict[str, Any]:
        """The values by name: d and k as integers, h as a list, and every other number as exact text."""
        return dict(self._json)

    def check(self) -> None:
        """Return if the checker finds the statement false here. Otherwise raise Rejected."""
        counterexamples.check_counterexample(self._statement, self._exact, isolate)

    def __repr__(self) -> str:
        parts = (
            f"{x} = " + (f"({', '.join(v)})" if isinstance(v, list) else str(v)) for x, v in self.to_json().items()
        )
        return ", ".join(parts) or "(there is no variable)"

    def _repr_latex_(self) -> str | None:
        if all(map(is_short, self._values.values())):
            return "$" + r",\ ".join(f"{sympy.latex(x)} = {sympy.latex(v)}" for x, v in self._shown().items()) + "$"
        return None


@dataclass(frozen=True, repr=False, eq=False)
class Result:
    """The verdict on a conjecture: `status` is "proved", "refuted" or "undecided". It is neither true nor false.

    A proof has a JSON `certificate` and lists the checker's `rules`. A refutation has a `counterexample`. Otherwise
    `reason` says why, and `region` lists the cases left, each as the bounds that it adds to the hypotheses.
    `vacuous` is set if the hypotheses are shown to contradict each other.

    >>> from verify import Model, beta
    >>> result = Model().prove(beta**2 + 1 >= 2 * beta)
    >>> result.status, result.recheck()
    ('proved', True)
    """

    statement: Statement
    status: str
    counterexample: Counterexample | None = None
    certificate: dict[str, Any] | None = None
    rules: tuple[str, ...] = ()
    reason: str = ""
    region: Region = ()
    vacuous: bool = False
    seconds: float = 0.0
    by: Rule = field(default_factory=Automatic)
    """The rule whose questions the certificate answers, with the steps that it cites."""

    def __bool__(self) -> NoReturn:
        raise TypeError('a result is neither true nor false, as it may be undecided: test result.status == "proved"')

    def recheck(self) -> bool:
        """Whether the checker, with no search, accepts the certificate or the counterexample again."""
        with suppress(Rejected):
            if self.counterexample is None:
                replay(self.statement, self.by, (self.certificate or {}).get("proofs", ()))
            else:
                self.counterexample.check()
            return True
        return False

    def smtlib(self) -> str:
        """The polynomial obligation as an SMT-LIB script, for a second opinion. "unsat" confirms the claim."""
        return smtlib(self.statement)

    def _details(self) -> Iterator[tuple[str, str]]:
        if self.rules:
            yield "by", "; ".join(rule.removeprefix("rule: ") for rule in self.rules)
        if self.reason:
            yield "reason" if self.status == "undecided" else "note", self.reason
        if self.region:
            yield "left", described(self.region)

    def _relations(self) -> list[Relation]:
        return [part for part in self.statement.given if isinstance(part, Relation)]

    def __repr__(self) -> str:
        given = ", ".join(map(brief, self._relations()))
        lines = [f"{self.status}: {brief(self.statement.conclusion)}" + (f" given {given}" if given else "")]
        lines += [f"  at: {self.counterexample}"] * (self.counterexample is not None)
        return "\n".join([*lines, *(f"  {label}: {text}" for label, text in self._details())])

    def _repr_latex_(self) -> str:
        given = r",\ ".join(map(_latex, self._relations()))
        rows = [rf"\textbf{{{self.status}:}} & {_latex(self.statement.conclusion)}"]
        rows += [rf"\text{{given:}} & {given}"] * bool(given)
        if self.counterexample is not None:
            rows += [rf"\text{{at:}} & {(self.counterexample._repr_latex_() or 'long numbers').strip('$')}"]
        verbatim = (rf"\text{{{label}:}} & \verb`{text.replace('`', '')}`" for label, text in self._details())
        return r"$\begin{array}{rl}" + r" \\ ".join([*rows, *verbatim]) + r"\end{array}$"
