"""Steps of a written proof, and the facts that they cite."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Any, Protocol

from verify.errors import Rejected
from verify.kernel import rules
from verify.kernel.certificates import Judgement
from verify.kernel.rules import Theorem
from verify.kernel.terms import REAL, Term
from verify.language.propositions import Proposition
from verify.language.statements import Every, Instance, Statement, expression
from verify.tactics.calculus import by_algebra, differentiated, side_condition
from verify.tactics.context import Context
from verify.tactics.finite import written_out
from verify.tactics.induction import by_induction, induction_hypothesis
from verify.tactics.logic import follow, instantiated, specialised, supposing

if TYPE_CHECKING:
    from sympy import Expr, Symbol


class Rule(Protocol):
    """A way to prove a step. The goal is a relation, or its conditions of definedness and then the relation."""

    def prove(self, goal: Term, context: Context) -> Theorem:
        """The theorem of exactly this goal. Raise Rejected otherwise."""

    def cited(self) -> Iterator[Instance]:
        """The facts that the rule names."""


def imported(value: object) -> Term:
    """An argument of a rule, as a term."""
    if isinstance(value, Term):
        return value
    from verify.language import importer

    return importer.term(value)


class Citable:
    """Something that a rule can cite by calling it with values."""

    def __call__(self, **values: "Expr | int") -> Instance:
        """This fact, with values for some of its symbols, by name."""
        return Instance(self, {name: expression(value) for name, value in values.items()})

    def derivative(self, *variables: "Symbol", **values: "Expr | int") -> Instance:
        """This identity, differentiated by the variables and then taken at the values."""
        return Instance(self, self(**values).values, variables)


earlier = Citable()
"""In a step with `induction`: the induction hypothesis."""


class Step(Citable):
    """A statement, and the rule `by` that is to prove it. Later steps cite it by calling it with values.

    With `induction`, an integer expression, the rule may cite `earlier(...)`: the step itself at values that
    make that expression smaller, and not negative.

    >>> Step("A square is not negative", "x**2 + 1 >= 2*x").theorem().hypotheses
    frozenset()
    """

    def __init__(
        self,
        title: str,
        conclusion: object,
        *,
        given: object = (),
        by: Rule | None = None,
        induction: "Expr | None" = None,
    ) -> None:
        self.title, self.rule, self.induction = title, by, induction
        self.statement = conclusion if isinstance(conclusion, Statement) else Statement(conclusion, given)
        self._outcome: Theorem | Rejected | None = None

    @property
    def proposition(self) -> Proposition:
        return self.statement.proposition

    def with_premises(self) -> list["Step"]:
        """The steps that this one cites, directly or not, each after its own; then itself."""
        cited = [fact.source for fact in self.rule.cited() if isinstance(fact.source, Step)] if self.rule else []
        return list(
            dict.fromkeys([*(premise for step in dict.fromkeys(cited) for premise in step.with_premises()), self])
        )

    def theorem(self) -> Theorem:
        """The kernel's theorem of the statement. A failed proof raises Rejected; a timeout is not remembered."""
        if self._outcome is None:
            for premise in self.with_premises()[:-1]:
                premise.theorem()
            try:
                self._outcome = rules.remark(self._proof(), f"step: {self.title}", [])
            except Rejected as error:
                self._outcome = type(error)(f"{self.title}: {error}")
        if isinstance(self._outcome, Rejected):
            raise self._outcome.with_traceback(None)
        return self._outcome

    def judgement(self) -> Judgement:
        return Judgement(self.proposition.formula, self.theorem())

    def _proof(self) -> Theorem:
        formula, prove = self.proposition.formula, self.rule.prove if self.rule else _without_rule

        def implication(goal: Term, context: Context) -> Theorem:
            return supposing(goal.args[0], goal.args[1], context, prove)

        if self.induction is None:
            return implication(formula, Context())
        numbers, measure = [x for x in self.proposition.variables if x.sort == REAL], imported(self.induction)
        if not measure.is_integer or not measure.variables <= set(numbers):
            raise Rejected("induction is on an integer expression in the step's variables")
        return by_induction(formula, numbers, measure, Context(), implication)


def _without_rule(goal: Term, context: Context) -> Theorem:
    return by_algebra(goal, written_out(context))


class Lemma(Step):
    """A step of the toolkit's own, which a function derives from the axioms."""

    def __init__(self, title: str, conclusion: object, given: object, tactic: Any) -> None:
        super().__init__(title, conclusion, given=given)
        self._tactic = tactic

    def _proof(self) -> Theorem:
        hypotheses, goal = self.proposition.formula.args
        return supposing(hypotheses, goal, Context(), self._tactic)


@cache
def _derivative_of(theorem: Theorem, variables: tuple[Term, ...]) -> Theorem:
    return differentiated(_derivative_of(theorem, variables[:-1]), variables[-1]) if variables else theorem


def _by_variable(values: Mapping[Any, Any], variables: list[Term]) -> dict[Term, Term]:
    named = {x.data[0]: x for x in variables}
    if unknown := [str(name) for name in values if str(name) not in named]:
        raise Rejected(f"a cited fact has no variable {unknown[0]}, only {', '.join(sorted(named))}")
    return {named[str(name)]: imported(value) for name, value in values.items()}


def _with_conditions(implication: Theorem, context: Context) -> Theorem:
    shown = []
    for condition in implication.conclusion.args[0].args:
        shown.append(side_condition(condition, context))
        context = context if condition.op != "not" else context.knowing(shown[-1])
    return follow(implication, *shown)


def cite(fact: Instance, context: Context) -> Theorem | None:
    """The conclusion of a cited fact; or None, if its conditions cannot be shown here."""
    source, implications = fact.source, 1
    if isinstance(source, Step):
        theorem = _derivative_of(source.theorem(), tuple(map(imported, fact.derivatives)))
        values = _by_variable(fact.values, list(source.proposition.variables))
        found, label = instantiated(theorem, values), source.title
    elif fact.derivatives:
        raise Rejected("only a step can be differentiated")
    elif isinstance(source, Every) and (hypothesis := context.fact(imported(source))):
        values = {imported(x): imported(fact.values[x]) for x in source.bound}
        found, label = specialised(hypothesis, *values.values()), "a hypothesis"
    elif source is earlier and (hypothesis := induction_hypothesis(context)):
        values = _by_variable(fact.values, variables := list(hypothesis.arguments[2]))
        found, label = specialised(hypothesis, *(values.get(x, x) for x in variables)), "the induction hypothesis"
        implications = 2
    else:
        raise Rejected("a cited fact is neither a hypothesis here nor a step")
    with suppress(Rejected):
        for _ in range(implications):
            found = _with_conditions(found, context)
        marks = [*map(imported, fact.derivatives), *(term for pair in values.items() for term in pair)]
        kind = f"cite derivative {len(fact.derivatives)}" if fact.derivatives else "cite"
        return rules.remark(found, f"{kind}: {label}", marks)
    return None
