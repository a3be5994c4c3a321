"""The facts that a tactic may use."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache, wraps
from typing import Any, TypeVar

from verify.kernel import rules
from verify.kernel.rules import Theorem
from verify.kernel.signs import Problem
from verify.kernel.terms import FALSE, RELATIONS, Term, replaced, variable

Tactic = Callable[[Term, "Context"], Theorem]
"""Proves exactly the goal from the context's facts, or raises Rejected."""
SignSearch = Callable[[Problem], dict[str, Any] | None]
Function = TypeVar("Function", bound=Callable[..., Any])

assume = lru_cache(maxsize=1 << 12)(rules.assume)


def is_relation(formula: Term) -> bool:
    """Whether the formula is an equation or an inequality, or the negation of one."""
    return (formula.args[0] if formula.op == "not" else formula).op in RELATIONS


def opened(term: Term) -> Term:
    """A defined term with its outermost definition opened."""
    return replaced(term.data.body, dict(zip(term.data.parameters, term.args, strict=True)))


@lru_cache(maxsize=1 << 10)
def _parts(theorem: Theorem) -> tuple[Theorem, ...]:
    formula = theorem.conclusion
    if formula.op == "defined":
        return theorem, *_parts(rules.unfold(opened(formula), theorem))
    if formula.op != "and":
        return (theorem,)
    pieces = theorem.premises if theorem.rule == "conjoin" else [rules.conjunct(theorem, p) for p in formula.args]
    return tuple(part for piece in pieces for part in _parts(piece))


def quick_search(problem: Problem) -> dict[str, Any] | None:
    from verify.tactics.signs.search import certify

    return certify(problem)


class Context:
    """An immutable sequence of theorems, with conjunctions split, and the search that finds sign certificates."""

    def __init__(
        self, facts: Iterable[Theorem] = (), search: SignSearch = quick_search, parent: "Context | None" = None
    ) -> None:
        self._by_formula: dict[Term, Theorem] = parent._by_formula.copy() if parent else {}
        for fact in facts:
            for part in _parts(fact):
                self._by_formula.setdefault(part.conclusion, part)
        self.facts, self.search = tuple(self._by_formula.values()), search
        self.parent = parent
        """The context that this one adds facts to."""
        self.is_normal = False
        """Whether its relations are known to be in normal form."""
        self.cache: dict[object, Any] = {}

    def knowing(self, *theorems: Theorem) -> "Context":
        if all(theorem.conclusion in self._by_formula for theorem in theorems):
            return self
        return Context(theorems, self.search, self)

    def assuming(self, *formulas: Term) -> "Context":
        return self.knowing(*map(assume, formulas))

    def only(self, theorems: Iterable[Theorem]) -> "Context":
        return Context(theorems, self.search)

    def searching(self, search: SignSearch) -> "Context":
        return self if search is self.search else Context(self.facts, search)

    def fact(self, formula: Term) -> Theorem | None:
        """The fact that says exactly this."""
        return self._by_formula.get(formula)

    @cached_property
    def relations(self) -> tuple[Theorem, ...]:
        """The facts that are equations, inequalities, their negations, or falsehood."""
        return tuple(fact for fact in self.facts if fact.conclusion is FALSE or is_relation(fact.conclusion))

    @cached_property
    def names(self) -> set[str]:
        """The names of the variables in the facts and in their hypotheses."""
        formulas = set(self._by_formula).union(*[fact.hypotheses for fact in self.facts])
        return {x.data[0] for x in set[Term]().union(*[formula.variables for formula in formulas])}

    def fresh(self, sort: str, *terms: Term, name: str = "") -> Term:
        """A variable that is new to the context and to the terms."""
        taken = self.names | {x.data[0] for term in terms for x in term.variables}
        name = name or {"integer": "i"}.get(sort, "x")
        while name in taken:
            name += "′"
        return variable(name, sort)

    def inherited(self, function: Callable[..., Any], *arguments: object) -> Iterator[Any]:
        """What a function that is remembered `per_context` has found in the contexts that this one extends."""
        ancestor = self.parent
        while ancestor:
            if found := ancestor.cache.get((function, *arguments)):
                yield found
            ancestor = ancestor.parent

    def __iter__(self) -> Iterator[Theorem]:
        return iter(self.facts)


def per_context(function: Function) -> Function:
    """Remember the results of a function whose last argument is a context, for as long as that context lives."""

    @wraps(function)
    def remembered(*arguments: Any) -> Any:
        cache, key = arguments[-1].cache, (remembered, *arguments[:-1])
        if key not in cache:
            cache[key] = function(*arguments)
        return cache[key]

    return remembered  # type: ignore[return-value]
