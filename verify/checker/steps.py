"""Steps of a proof, the few axioms that they may cite, and the check of one step."""

from collections.abc import Container
from dataclasses import dataclass, field

import sympy
from sympy import Expr, binomial

from verify.checker.algebra import Oracle, domain_conditions, usable, with_domain
from verify.checker.context import Context
from verify.checker.rules import Algebra, Goal, Rule, derivative
from verify.checker.statements import Every, Instance, Relation, Statement, exactly, substitute, symbols_in
from verify.errors import Rejected
from verify.factor_model.symbols import index
from verify.language.elementary import Argument, Arguments, Elementary

INDUCTION = "rule: induction on a whole number"
DIFFERENTIATION = "rule: an identity may be differentiated"


class _Citable:
    def __call__(self, **values: Expr | int) -> Instance:
        """This fact, with values for some of its symbols, by name."""
        return Instance(self, {name: exactly(value) for name, value in values.items()})

    def derivative(self, *variables: sympy.Symbol, **values: Expr | int) -> Instance:
        """This identity, differentiated by the variables and then taken at the values."""
        return Instance(self, self(**values).values, variables)


class Step(_Citable):
    """A statement, and the rule `by` that is to prove it. Later steps cite it by calling it with values.

    With `induction`, an integer expression, the rule may cite `earlier(...)`: the step itself at values that
    make that expression smaller, and not negative.

    >>> x = sympy.Symbol("x")
    >>> Step("A square is not negative", x**2 + 1 >= 2 * x).statement
    x**2 + 1 >= 2*x
    """

    def __init__(
        self,
        title: str,
        conclusion: object,
        *,
        given: object = (),
        by: Rule | None = None,
        induction: Expr | None = None,
    ) -> None:
        self.title, self.statement, self.rule, self.induction = title, Statement(conclusion, given), by, induction

    def with_premises(self) -> list["Step"]:
        """The steps that this one cites, directly or not, each after its own; then itself."""
        cited = [fact.source for fact in self.rule.cited() if isinstance(fact.source, Step)] if self.rule else []
        return list(dict.fromkeys([*(premise for step in cited for premise in step.with_premises()), self]))


earlier = _Citable()
"""In a step with `induction`: the induction hypothesis."""


@dataclass(frozen=True, eq=False)
class _Axiom(_Citable):
    name: str
    statement: Statement


def _mean(degree: Expr) -> Expr:
    return Elementary(degree, Arguments(_n)) / binomial(_n, degree)


_n, _i = sympy.symbols("n i", integer=True)
_x = sympy.Symbol("x")
_BINOMIALS = "rule: the symmetry, absorption and expansion identities of binomial coefficients"
peel = _Axiom(
    "rule: the recurrence that defines the elementary symmetric polynomials",
    Statement(Relation(Elementary(_i, Arguments(_n)), "==", Elementary(_i, Arguments(_n - 1), Argument(_n))), _n >= 1),
)
newton = _Axiom(
    "rule: Newton's inequality", Statement(_mean(_i) ** 2 >= _mean(_i - 1) * _mean(_i + 1), [_i >= 1, _i < _n])
)
mirrored = _Axiom(_BINOMIALS, Statement(Relation(binomial(_n, _n - _i), "==", binomial(_n, _i)), _n >= 0))
absorbed = _Axiom(
    _BINOMIALS, Statement(Relation(binomial(_n - 1, _i), "==", (_n - _i) * binomial(_n, _i) / _n), _n >= 1)
)
expanded = _Axiom(
    _BINOMIALS,
    Statement(
        Relation(
            sympy.Sum(binomial(_n, index) * sympy.exp(index * _x), (index, 0, _n)), "==", (1 + sympy.exp(_x)) ** _n
        ),
        _n >= 0,
    ),
)
AXIOMS = (peel, newton, mirrored, absorbed, expanded)


@dataclass
class _Facts:
    step: Step
    established: Container[Step]
    oracle: Oracle
    used: set[str] = field(default_factory=set)

    def _source(
        self, source: object, context: Context
    ) -> tuple[tuple[sympy.Symbol, ...], list[Relation | Every], Relation]:
        if isinstance(source, Every) and source in context.hypotheses:
            return source.bound, list(source.given), source.conclusion
        if isinstance(source, _Axiom) and source in AXIOMS:
            self.used.add(source.name)
            statement = source.statement
        elif source is earlier and self.step.induction is not None:
            self.used.add(INDUCTION)
            statement = self.step.statement
        elif isinstance(source, Step) and source in self.established:
            statement = source.statement
        else:
            raise Rejected("a cited fact is neither a hypothesis here nor a step that has been established")
        return statement.variables, list(statement.hypotheses), statement.conclusion

    def instantiate(self, instance: Instance, context: Context) -> tuple[list[Relation], Relation]:
        variables, hypotheses, conclusion = self._source(instance.source, context)
        for x in instance.derivatives:
            about = [part for part in hypotheses if x in symbols_in(*part.sides)]
            from_below = all(isinstance(r, Relation) and r.gap == x and r.kind in (">", ">=") for r in about)
            if conclusion.op != "==" or not from_below or instance.source is earlier or x not in variables:
                raise Rejected(f"only an identity for all {x}, or for all positive {x}, can be differentiated")
            self.used.add(DIFFERENTIATION)
            conclusion = Relation(derivative(conclusion.lhs, x), "==", derivative(conclusion.rhs, x))
        named = {x.name: x for x in variables} | {x: x for x in variables}
        if not instance.values.keys() <= named.keys():
            raise Rejected(f"a cited fact has only the variables {variables}")
        values = {named[name]: value for name, value in instance.values.items()}
        if not all(context.expand.is_integer(value) for x, value in values.items() if x.is_integer):
            raise Rejected("an integer variable is given a value that may not be an integer")
        with_domain(context, self.oracle, *values.values())
        source = Context([*hypotheses, *(context.hypotheses if isinstance(instance.source, Every) else ())])
        hypotheses = [  # a substitution can cancel a pole, so the domain of each condition goes along with it
            needed.substituted(values)
            for part in hypotheses
            for needed in (*(domain_conditions(source, *part.sides) if isinstance(part, Relation) else ()), part)
        ]
        if any(isinstance(part, Every) and part not in context.hypotheses for part in hypotheses):
            raise Rejected("a cited fact needs a hypothesis that this step lacks")
        conditions = [part for part in dict.fromkeys(hypotheses) if isinstance(part, Relation)]
        if instance.source is earlier:
            measure = sympy.S(self.step.induction)
            if not context.expand.is_integer(measure) or not set(symbols_in(measure)) <= set(variables):
                raise Rejected("induction is on an integer expression in the step's variables")
            smaller = substitute(measure, values)
            conditions = [Relation(smaller, ">=", 0), Relation(smaller, "<", measure), *conditions]
        return conditions, conclusion.substituted(values)


def check_step(step: Step, established: Container[Step], oracle: Oracle) -> set[str]:
    """Return the names of the rules used, if the step's statement is proved. Otherwise raise Rejected."""
    facts = _Facts(step, established, oracle)
    (step.rule or Algebra()).prove(Goal(step.statement.conclusion, usable(step.statement.hypotheses), facts))
    return facts.used
