"""Theorems, and the primitive inferences, which are the only way to make one.

A rule's function returns the conclusion, or raises. The theorem has the hypotheses of all the rule's premises.
"""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, NoReturn, ParamSpec

from flint import fmpq

from verify.kernel.axioms import AXIOMS, all_of, any_of, derivative, differentiable, exp, forall, given, negation
from verify.kernel.enclosures import check_box
from verify.kernel.expansion import CONSTANT, combination, comparison, expanded
from verify.kernel.fractions import polynomial_problem
from verify.kernel.signs import check_sign
from verify.kernel.symbolic import differentiated, written_out
from verify.kernel.terms import FALSE, FORMULA, INTEGER, REAL, Term, equal, fresh, make, replaced, require, unfolded

Arguments = ParamSpec("Arguments")


class Theorem:
    """The `conclusion` holds for all values of the variables that satisfy the `hypotheses`."""

    hypotheses: frozenset[Term]
    conclusion: Term
    rule: str
    arguments: tuple[Any, ...]
    premises: tuple["Theorem", ...]

    def __new__(cls, *_: object) -> "Theorem":
        raise TypeError("only a rule of the kernel makes a theorem")

    def __setattr__(self, *_: object) -> NoReturn:
        raise AttributeError("a theorem cannot be changed")

    __delattr__ = __setattr__

    def __reduce__(self) -> NoReturn:
        raise TypeError("a theorem leaves its process only as a certificate")

    def __repr__(self) -> str:
        return f"{', '.join(sorted(map(repr, self.hypotheses)))} ⊢ {self.conclusion}".lstrip()


Terms = Sequence[Term]
Theorems = Sequence[Theorem]
LISTS: dict[Any, type] = {Terms: Term, Theorems: Theorem, Sequence[fmpq]: fmpq, Sequence[int]: int}
RULES: dict[str, tuple[Callable[..., Theorem], list[Any]]] = {}
"""Each rule by its name, with the types of its arguments."""


def _rule(infer: Callable[Arguments, Term]) -> Callable[Arguments, Theorem]:
    name, types = infer.__name__, [kind for parameter, kind in infer.__annotations__.items() if parameter != "return"]
    shapes = [(kind in LISTS, LISTS.get(kind, kind)) for kind in types]

    @wraps(infer)
    def rule(*given_arguments: Any) -> Theorem:
        arguments: list[Any] = []
        premises: tuple[Theorem, ...] = ()
        for (is_list, kind), argument in zip(shapes, given_arguments, strict=True):
            items: tuple[Any, ...] = tuple(argument) if is_list else (argument,)
            for item in items:
                require(type(item) is kind and not getattr(item, "loose", 0), "an argument has the wrong type")
            premises += items if kind is Theorem else ()
            arguments.append(items if is_list else argument)
        conclusion = infer(*arguments)  # type: ignore[call-arg]
        require(conclusion.sort == FORMULA, "a conclusion is not a formula")
        hypotheses = frozenset([conclusion] if name == "assume" else ())
        for premise in premises:
            hypotheses = hypotheses | premise.hypotheses if hypotheses else premise.hypotheses
        if name == "discharge":
            hypotheses -= {conclusion.args[0]}
        theorem = object.__new__(Theorem)
        vars(theorem).update(hypotheses=hypotheses, conclusion=conclusion, rule=name)
        vars(theorem).update(arguments=tuple(arguments), premises=premises)
        return theorem

    RULES[name] = rule, types
    return rule  # type: ignore[return-value]


def _parts(formula: Term, op: str) -> tuple[Term, ...]:
    require(formula.op == op, f"expected a formula with {op}, not {formula.op}")
    return formula.args


def _conclusions(theorems: Theorems) -> tuple[Term, ...]:
    return tuple([theorem.conclusion for theorem in theorems])


def _rewritten(term: Term, equations: Theorems) -> Term:
    return replaced(term, dict(_parts(formula, "==") for formula in _conclusions(equations)))  # type: ignore[misc]


def _instance(formula: Term, op: str, value: Term) -> Term:
    [predicate] = _parts(formula, op)
    require(value.is_integer or formula.data != INTEGER, "an integer variable is given a value that may not be one")
    return predicate(value)


def substituted(formula: Term, variables: Terms, values: Terms) -> Term:
    """The formula with a value of the right sort for each of these variables."""
    require(len(set(variables)) == len(variables) == len(values), "each variable needs one value")
    for x, value in zip(variables, values, strict=True):
        require(x.op == "variable" and value.sort == x.sort and not value.loose, "a value has the wrong sort")
        require(value.is_integer or not x.is_integer, "an integer variable is given a value that may not be one")
    return replaced(formula, dict(zip(variables, values, strict=True)))


@_rule
def axiom(name: str) -> Term:
    """An axiom, by its name."""
    require(name in AXIOMS, "there is no such axiom")
    return AXIOMS[name]


@_rule
def assume(formula: Term) -> Term:
    """P, under the hypothesis P."""
    return formula


@_rule
def discharge(formula: Term, theorem: Theorem) -> Term:
    """From Q: P implies Q, without the hypothesis P."""
    return make("implies", formula, theorem.conclusion)


@_rule
def modus_ponens(implication: Theorem, premise: Theorem) -> Term:
    """From P implies Q, and P: Q."""
    condition, consequence = _parts(implication.conclusion, "implies")
    require(condition is premise.conclusion, "the premise is not the implication's condition")
    return consequence


@_rule
def conjoin(parts: Theorems) -> Term:
    """From P₁, …, Pₙ: their conjunction."""
    return all_of(*_conclusions(parts))


@_rule
def conjunct(conjunction: Theorem, part: Term) -> Term:
    """From a conjunction: one of its parts."""
    require(part in _parts(conjunction.conclusion, "and"), "the formula is no part of the conjunction")
    return part


@_rule
def disjoin(disjunction: Term, part: Theorem) -> Term:
    """From P: a disjunction of which P is a part."""
    require(part.conclusion in _parts(disjunction, "or"), "the formula is no part of the disjunction")
    return disjunction


@_rule
def cases(goal: Term, disjunction: Theorem, branches: Theorems) -> Term:
    """From P₁ or … or Pₙ, and that each implies Q: Q. With n = 0, anything follows from falsehood."""
    wanted = tuple([make("implies", case, goal) for case in _parts(disjunction.conclusion, "or")])
    require(_conclusions(branches) == wanted, "the branches are not the cases of the goal")
    return goal


@_rule
def excluded_middle(formula: Term) -> Term:
    """P or not P."""
    return any_of(formula, negation(formula))


@_rule
def contradiction(theorem: Theorem, opposite: Theorem) -> Term:
    """From P, and not P: falsehood."""
    require(opposite.conclusion is negation(theorem.conclusion), "the formulas do not contradict each other")
    return FALSE


@_rule
def generalise(x: Term, theorem: Theorem) -> Term:
    """From P(x), where no hypothesis mentions x: P(x) for all x."""
    require(all(x not in formula.variables for formula in theorem.hypotheses), "a hypothesis mentions the variable")
    return forall(x, theorem.conclusion)


@_rule
def specialise(theorem: Theorem, value: Term) -> Term:
    """From P(x) for all x: P(value)."""
    return _instance(theorem.conclusion, "forall", value)


@_rule
def witness(goal: Term, value: Term, theorem: Theorem) -> Term:
    """From P(value): P(x) for some x."""
    require(_instance(goal, "exists", value) is theorem.conclusion, "the theorem is not about the witness")
    return goal


@_rule
def eliminate(goal: Term, existence: Theorem, theorem: Theorem) -> Term:
    """From P(x) for some x, and that for all x P(x) implies Q: Q."""
    [predicate] = _parts(existence.conclusion, "exists")
    x = fresh(existence.conclusion.data, predicate, goal)
    require(theorem.conclusion is forall(x, make("implies", predicate(x), goal)), "the goal does not follow for all x")
    return goal


@_rule
def instantiate(theorem: Theorem, variables: Terms, values: Terms) -> Term:
    """From a theorem with no hypotheses: the same with values for some variables, functions among them."""
    require(not theorem.hypotheses, "a theorem with hypotheses cannot be instantiated")
    return substituted(theorem.conclusion, variables, values)


@_rule
def unfold(goal: Term, theorem: Theorem) -> Term:
    """From P: a formula that is the same once all definitions are opened."""
    require(unfolded(goal) is unfolded(theorem.conclusion), "the formulas differ in more than their definitions")
    return goal


@_rule
def rewrite(goal: Term, theorem: Theorem, equations: Theorems) -> Term:
    """From P: a formula that differs from it, one way or the other, by putting these right sides for left sides."""
    known = theorem.conclusion
    require(_rewritten(known, equations) is goal or _rewritten(goal, equations) is known, "the formulas differ")
    return goal


@_rule
def rearrange(lhs: Term, rhs: Term, equations: Theorems) -> Term:
    """lhs = rhs, if once lhs is rewritten they are one polynomial, or one function of the same polynomials."""
    new = _rewritten(lhs, equations)
    if new is not rhs and expanded(new) != expanded(rhs):
        require((new.op, new.data, len(new.args)) == (rhs.op, rhs.data, len(rhs.args)), "the two sides differ")
        for first, second in zip(new.args, rhs.args, strict=True):
            require(first is second or expanded(first) == expanded(second), "the arguments of the two sides differ")
    return equal(lhs, rhs)


@_rule
def linear(goal: Term, facts: Theorems, weights: Sequence[fmpq]) -> Term:
    """From relations: one whose gap is the weighted sum of their gaps, plus a constant that is not negative."""
    require(len(facts) == len(weights), "each fact needs one weight")
    larger, smaller, kind = comparison(goal)
    sides, is_strict = [(1, {larger: fmpq(1)}), (-1, {smaller: fmpq(1)})], False
    for (above, below, own), weight in zip(map(comparison, _conclusions(facts)), weights, strict=True):
        require(own == "==" or (own != "!=" and weight > 0 and kind != "=="), "an inequality is used the wrong way")
        sides += [(-1, {above: weight}), (1, {below: weight})]
        is_strict |= own == ">"
    rest = combination(*[(weight, expanded(side)) for side, weight in combination(*sides).items()])
    constant = rest.pop(CONSTANT, 0)
    holds = {"==": constant == 0, ">=": constant >= 0, ">": constant > 0 or (constant == 0 and is_strict), "!=": False}
    require(not rest and holds[kind], "the goal is not that combination of the facts")
    return goal


@_rule
def polynomial(
    goal: Term, facts: Theorems, bounds: Theorems, equations: Theorems, nonzero: Theorems, certificate: dict
) -> Term:
    """From relations: one that follows as a statement about fractions in atoms, by a certificate of its sign."""
    check_sign(polynomial_problem(goal, *map(_conclusions, (facts, bounds, equations, nonzero))), certificate)
    return goal


@_rule
def exponentials(exponent: Term, parts: Terms, multiples: Sequence[int]) -> Term:
    """exp(x) = Π exp(xᵢ)^nᵢ, if x and Σ nᵢ·xᵢ are one polynomial."""
    require(len(parts) == len(multiples), "each part needs one multiple")
    pairs = list(zip(parts, multiples, strict=True))
    require(expanded(exponent) == combination(*[(n, expanded(part)) for part, n in pairs]), "the exponents differ")
    return equal(exp(exponent), make("mul", *[exp(part) if n == 1 else exp(part) ** n for part, n in pairs]))


@_rule
def differentiate(f: Term, at: Term) -> Term:
    """Under the conditions that the chain rule brings: f is differentiable there, and this is its derivative."""
    x = fresh(REAL, f)
    rate, conditions = differentiated(f(x), x)
    return replaced(given(*conditions, all_of(differentiable(f, x), equal(derivative(f, x), rate))), {x: at})


@_rule
def write_out(term: Term) -> Term:
    """A sum or a product of known length is its terms, and a floor, factorial or binomial of numbers is its value."""
    return equal(term, written_out(term))


@_rule
def enclose(goal: Term, lower: Theorems, upper: Theorems, bits: int, cuts: Sequence[int]) -> Term:
    """From x ≥ a and x ≤ b, for some terms x and numbers a and b: a formula that ball arithmetic shows on that box."""
    require(len(lower) == len(upper), "each side of a box needs two ends")
    sides, box = [], []
    for below, above in zip(_conclusions(lower), _conclusions(upper), strict=True):
        (x, low), (y, high) = _parts(below, ">="), _parts(above, "<=")
        require(x is y and low.op == high.op == "number", "a side of a box is not one term between two numbers")
        sides.append(x)
        box.append((low.data, high.data))
    check_box(goal, sides, tuple(box), bits, cuts)
    return goal


@_rule
def remark(theorem: Theorem, label: str, terms: Terms) -> Term:
    """The same theorem, marked for whoever explains the proof to a reader."""
    return theorem.conclusion
