"""`prove`, and the result that it returns."""

import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NoReturn

from verify import limits
from verify.budget import OutOfTime, budget
from verify.derivations import write
from verify.errors import Rejected
from verify.kernel import certificates
from verify.kernel.certificates import Judgement
from verify.kernel.rules import Theorem
from verify.kernel.terms import Term, make
from verify.language import shapes
from verify.language.latex import latex
from verify.language.propositions import Proposition
from verify.language.statements import Formula, Given, Statement
from verify.language.text import brief
from verify.language.theory import EMPTY
from verify.provers.automatic import Known, Outcome, decide
from verify.provers.counterexamples import describe
from verify.provers.witness import Counterexample, values_latex
from verify.tactics.provenance import rests_on

if TYPE_CHECKING:
    from verify.reports.explanations import Explanation

Status = Literal["proved", "refuted", "undecided"]

_MOST_CASES_SHOWN, _LONGEST_TYPESET = 4, 400
_VACUOUS = "the hypotheses contradict each other, so the claim says nothing"


@dataclass(frozen=True, repr=False, eq=False)
class Result:
    """The verdict on a conjecture: `status` is "proved", "refuted" or "undecided". It is neither true nor false.

    A proof or a refutation is the kernel's `judgement`, and has a JSON `certificate`. A refutation has a
    `counterexample` too. Otherwise `reason` says why, and `region` lists the cases left.
    `vacuous` is set if the hypotheses are shown to contradict each other.

    >>> result = prove("x**2 + 1 >= 2*x")
    >>> result.status, result.recheck()
    ('proved', True)
    """

    statement: Statement
    outcome: Outcome = field(default_factory=Outcome)
    seconds: float = 0.0

    def __post_init__(self) -> None:
        if self.judgement and self.judgement.statement is not self.statement.proposition.formula:
            raise Rejected("the judgement is about another statement")

    def __bool__(self) -> NoReturn:
        raise TypeError('a result is neither true nor false, as it may be undecided: test result.status == "proved"')

    @property
    def judgement(self) -> Judgement | None:
        return self.outcome.judgement

    @property
    def status(self) -> Status:
        if self.judgement is None:
            return "undecided"
        return "proved" if self.judgement.witness is None else "refuted"

    @property
    def vacuous(self) -> bool:
        return self.outcome.vacuous

    @property
    def reason(self) -> str:
        """Why the claim is undecided, or a note on a verdict."""
        return self.outcome.reason or (_VACUOUS if self.vacuous else "")

    @cached_property
    def counterexample(self) -> Counterexample | None:
        return None if self.outcome.point is None else Counterexample(self.statement, self.outcome.point)

    @cached_property
    def certificate(self) -> dict[str, Any] | None:
        """The statement and its derivation as JSON, which `python -m verify.kernel` checks."""
        if self.judgement is None:
            return None
        own = {} if self.counterexample is None else {"counterexample": self.counterexample.to_json()}
        return write(self.judgement) | {"status": self.status} | own

    @cached_property
    def methods(self) -> tuple[str, ...]:
        """The methods by which the claim was proved, and the steps of the paper that it cites."""
        if self.judgement is None or self.status == "refuted":
            return ()
        labels: dict[str, None] = {}
        seen: set[Theorem] = set()
        waiting = [self.judgement.theorem]
        while waiting:
            theorem = waiting.pop()
            label = theorem.arguments[1] if theorem.rule == "remark" else ""
            if label.startswith("step: ") or (label and ":" not in label):
                labels[label] = None
            if not label.startswith("step: "):
                waiting += [premise for premise in theorem.premises if premise not in seen]
                seen.update(theorem.premises)
        return tuple(labels) or ("linear arithmetic and signs",)

    @cached_property
    def rules(self) -> tuple[str, ...]:
        """The methods, and the kernel's computing rules and axioms that the derivation takes."""
        return (*self.methods, *rests_on(self.judgement.theorem)) if self.judgement else ()

    @cached_property
    def region(self) -> tuple[tuple[Formula, ...], ...]:
        """The cases left, each as the relations that it adds to the hypotheses."""
        if not self.outcome.region:
            return ()
        from verify.language.exporter import to_relation

        return tuple(tuple(to_relation(part, self.statement) for part in case) for case in self.outcome.region)

    def recheck(self) -> bool:
        """Whether the kernel, with no search, accepts the certificate as the verdict on this very statement."""
        try:
            again = certificates.check(self.certificate)
        except Rejected:
            return False
        is_same_verdict = (again.witness is None) == (self.status == "proved")
        return is_same_verdict and again.statement is self.statement.proposition.formula

    def explain(self) -> "Explanation":
        """The proof written out from the kernel's derivation, or the values at the counterexample. Print it.

        >>> print(prove("x**2 + 1 >= 2*x").explain())  # doctest: +ELLIPSIS
        Statement
        ...(x - 1)**2...
        """
        from verify.reports.explanations import Explanation

        return Explanation(self)

    def smtlib(self) -> str:
        """The polynomial obligation as an SMT-LIB script, for a second opinion. "unsat" confirms the claim."""
        from verify.provers.smtlib import smtlib

        return smtlib(self.statement.proposition)

    def to_json(self) -> dict[str, Any]:
        """What `bethe-verify prove --json` prints."""
        return {
            "status": self.status,
            "statement": self._asked_text(_in_full),
            "counterexample": None if self.counterexample is None else self.counterexample.to_json(),
            "reason": self.reason or None,
        }

    @cached_property
    def _asked(self) -> tuple[Term, tuple[Term, ...]]:
        """The conclusion and the hypotheses to show. What a model's formulas need to be defined goes without saying."""
        conclusion, given = self.statement.as_asked
        if self.statement.assume_defined:
            return conclusion, Proposition.of(conclusion, given).assuming_defined().given
        return conclusion, Proposition.of(conclusion, given).given if self.statement.whole_theory == EMPTY else given

    def _asked_text(self, shown: Callable[[Term], str]) -> str:
        conclusion, given = self._asked
        listed = ", ".join(f"({shown(part)})" if part.op in ("forall", "exists") else shown(part) for part in given)
        return shown(conclusion) + (f" given {listed}" if given else "")

    def _notes(self) -> Iterator[tuple[str, str]]:
        if self.methods:
            yield "by", "; ".join(self.methods)
        if self.reason:
            yield "reason" if self.status == "undecided" else "note", self.reason
        if cases := [" and ".join(map(brief, case)) or "the whole domain" for case in self.outcome.region]:
            more = len(cases) - _MOST_CASES_SHOWN
            yield "left", "; or ".join(cases[:_MOST_CASES_SHOWN]) + (f"; and {more} more" if more > 0 else "")

    def _integers(self) -> list[Term]:
        """The user's own integer variables."""
        conclusion, given = self._asked
        of_model = self.statement.whole_theory.names.values()
        found = [x for x in make("and", conclusion, *given).variables if x.is_integer and x not in of_model]
        return sorted(found, key=lambda x: x.data[0])

    def __repr__(self) -> str:
        is_typed = isinstance(self.statement.conclusion, str) and not self.statement.symbols
        lines = [f"{self.status}: {self._asked_text(_in_full if is_typed else brief)}"]
        if integers := self._integers():
            lines.append(f"  integers: {', '.join(map(brief, integers))}")
        if values := self.statement.theory.values:
            lines.append(f"  with: {describe(values)}")
        if self.counterexample is not None:
            lines.append(f"  at: {self.counterexample}")
        return "\n".join([*lines, *(f"  {label}: {note}" for label, note in self._notes())])

    def _repr_latex_(self) -> str:
        conclusion, given = self._asked
        rows = [rf"\textbf{{{self.status}:}} & {self._latex([conclusion])}"]
        shown = {
            "given": self._latex(given),
            "integers": self._latex(self._integers()),
            "with": values_latex(self.statement.theory.values),
            "at": "" if self.counterexample is None else values_latex(self.counterexample.to_json()),
        }
        shown |= {label: rf"\verb`{note.replace('`', '')}`" for label, note in self._notes()}
        rows += [rf"\text{{{label}:}} & {row}" for label, row in shown.items() if row]
        return r"$\begin{array}{rl}" + r" \\ ".join(rows) + r"\end{array}$"

    def _latex(self, formulas: Iterable[Term]) -> str:
        theory = self.statement.whole_theory
        return r",\ ".join(latex(shapes.shortened(formula, _LONGEST_TYPESET), theory) for formula in formulas)


def _in_full(formula: Term) -> str:
    """Shared parts can make a formula far too long to write out, even if its text was short."""
    return brief(formula, limits.MAX_STATEMENT_LENGTH)


def verdict_on(statement: Statement, seconds: float, seed: int, known: Known = lambda: ()) -> Result:
    """Decide a statement within so many seconds. `known` gives theorems that a proof may cite."""
    seed, start = limits.within("the seed", seed, -limits.MAX_SEED, limits.MAX_SEED), time.monotonic()
    with budget(seconds):
        try:
            proposition = statement.proposition
        except OutOfTime:
            outcome = Outcome(reason=f"the formulas were not written out within {float(seconds):g} s")
        else:
            outcome = decide(proposition, seed, known)
    return Result(statement, outcome, time.monotonic() - start)


def prove(
    goal: Formula,
    given: Given = (),
    *,
    integers: str | Iterable[object] = (),
    assume_defined: bool = False,
    seconds: float = 20,
    seed: int = 0,
) -> Result:
    """Prove or refute a statement, for all values of its variables that satisfy `given`.

    The goal and each hypothesis is a text or a SymPy relation. In a text, a name is a real variable unless it is
    among `integers`. The goal must be defined wherever the hypotheses hold, unless `assume_defined` adds that to them.
    After `seconds` the result is "undecided".

    >>> prove("log(1 + x) <= x", given="x > -1").status
    'proved'
    >>> prove("2**n >= n**2", given="n >= 0", integers="n").counterexample
    n = 3
    """
    return verdict_on(Statement(goal, given, integers=integers, assume_defined=assume_defined), seconds, seed)
