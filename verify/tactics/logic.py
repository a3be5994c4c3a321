"""Connectives, quantifiers and equality."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache

from flint import fmpq

from verify.budget import check_time
from verify.errors import Rejected
from verify.kernel import rules
from verify.kernel.axioms import negation
from verify.kernel.rules import Theorem
from verify.kernel.terms import FALSE, Term, Value, as_term, equal, replaced
from verify.tactics.context import Context, Tactic, assume, is_relation, opened

_axiom = lru_cache(maxsize=None)(rules.axiom)


@lru_cache(maxsize=1 << 12)
def _instantiated(theorem: Theorem, values: tuple[tuple[Term, Term], ...]) -> Theorem:
    return rules.instantiate(theorem, [x for x, _ in values], [value for _, value in values]) if values else theorem


def instantiated(theorem: Theorem, values: Mapping[Term, Term]) -> Theorem:
    """A theorem with no hypotheses, at these values of its variables."""
    return _instantiated(theorem, tuple((x, value) for x, value in values.items() if x is not value))


def instance(theorem: Theorem, /, **values: Value) -> Theorem:
    """The same, with the variables given by name."""
    named = {x.data[0]: x for x in theorem.conclusion.variables}
    return instantiated(theorem, {named[name]: as_term(value) for name, value in values.items()})


def axiom(name: str, /, **values: Value) -> Theorem:
    return instance(_axiom(name), **values)


def follow(implication: Theorem, *premises: Theorem) -> Theorem:
    """The consequence of "if P₁ and … and Pₙ, then Q", from theorems of exactly those conditions."""
    return rules.modus_ponens(implication, rules.conjoin(premises))


def use(implication: Theorem, context: Context, by: Tactic) -> Theorem:
    """The consequence of an implication whose conditions the tactic proves."""
    return rules.modus_ponens(implication, logically(implication.conclusion.args[0], context, by))


def specialised(theorem: Theorem, *values: Value) -> Theorem:
    for value in values:
        theorem = rules.specialise(theorem, as_term(value))
    return theorem


def last_part(theorem: Theorem) -> Theorem:
    """The last formula of a conjunction, which in a statement follows its conditions of definedness."""
    formula = theorem.conclusion
    return last_part(rules.conjunct(theorem, formula.args[-1])) if formula.op == "and" else theorem


def supposing(condition: Term, goal: Term, context: Context, tactic: Tactic) -> Theorem:
    """That the condition implies the goal."""
    return rules.discharge(condition, tactic(goal, context.assuming(condition)))


def establish(formula: Term, tactic: Tactic) -> Theorem:
    """A theorem with no hypotheses. The tactic gets the consequence of an implication, with its conditions as facts."""
    if formula.op == "implies":
        return supposing(formula.args[0], formula.args[1], Context(), tactic)
    return tactic(formula, Context())


def for_all(x: Term, condition: Term, goal: Term, context: Context, tactic: Tactic) -> Theorem:
    """That for all x, the condition implies the goal."""
    return rules.generalise(x, supposing(condition, goal, context, tactic))


def from_falsehood(goal: Term, falsehood: Theorem) -> Theorem:
    return falsehood if goal is FALSE else rules.cases(goal, falsehood, [])


def split(disjunction: Theorem, goal: Term, context: Context, *tactics: Tactic) -> Theorem:
    """The goal in each case of a disjunction: by one tactic for all cases, or by one for each."""
    cases = disjunction.conclusion.args
    each = tactics * len(cases) if len(tactics) == 1 else tactics
    branches = [supposing(case, goal, context, tactic) for case, tactic in zip(cases, each, strict=True)]
    return rules.cases(goal, disjunction, branches)


def by_cases(formula: Term, goal: Term, context: Context, holds: Tactic, fails: Tactic | None = None) -> Theorem:
    """The goal where the formula holds, and where it fails."""
    return split(rules.excluded_middle(formula), goal, context, holds, fails or holds)


def opposite(formula: Term) -> Term:
    return formula.args[0] if formula.op == "not" else negation(formula)


def from_absurdity(goal: Term, falsehood: Theorem) -> Theorem:
    """The goal, from falsehood under the hypothesis of its opposite."""
    absurd = rules.discharge(opposite(goal), from_falsehood(goal, falsehood))
    plain = rules.discharge(goal, assume(goal))
    if goal.op == "not":
        return rules.cases(goal, rules.excluded_middle(opposite(goal)), [absurd, plain])
    return rules.cases(goal, rules.excluded_middle(goal), [plain, absurd])


def by_contradiction(goal: Term, context: Context, tactic: Tactic) -> Theorem:
    """The goal, if the tactic derives falsehood from its opposite."""
    return from_absurdity(goal, tactic(FALSE, context.assuming(opposite(goal))))


def obtain(existence: Theorem, x: Term, goal: Term, context: Context, then: Tactic) -> Theorem:
    """The goal, with the new variable x for something that exists."""
    property_of_x = existence.conclusion.args[0](x)
    return rules.eliminate(goal, existence, for_all(x, property_of_x, goal, context, then))


def reflexive(term: Term) -> Theorem:
    return rules.rearrange(term, term, [])


def symmetric(equation: Theorem) -> Theorem:
    lhs, rhs = equation.conclusion.args
    return rules.linear(equal(rhs, lhs), [equation], [fmpq(-1)])


def chained(*equations: Theorem | None) -> Theorem:
    """From a = b, b = c, …: the first equals the last. None stands for a step that changes nothing."""
    steps = [equation for equation in equations if equation is not None]
    if len(steps) == 1:
        return steps[0]
    goal = equal(steps[0].conclusion.args[0], steps[-1].conclusion.args[1])
    return rules.linear(goal, steps, [fmpq(1)] * len(steps))


def right_sides(term: Term, equations: Sequence[Theorem]) -> Term:
    """The term with each equation's right side for its left."""
    return replaced(term, {e.conclusion.args[0]: e.conclusion.args[1] for e in equations}) if equations else term


def rewritten(theorem: Theorem, equations: Sequence[Theorem]) -> Theorem:
    new = right_sides(theorem.conclusion, equations)
    return theorem if new is theorem.conclusion else rules.rewrite(new, theorem, equations)


def after_rewriting(goal: Term, equations: Sequence[Theorem], prove: Callable[[Term], Theorem]) -> Theorem:
    """The goal, from a proof of what the equations turn it into."""
    new = right_sides(goal, equations)
    return prove(goal) if new is goal else rules.rewrite(goal, prove(new), equations)


def _in_turn(goals: Sequence[Term], context: Context, tactic: Tactic) -> Theorem:
    """A conjunction. Each part may use the earlier ones."""
    parts: list[Theorem] = []
    unused = 0
    for goal in goals:
        if (part := context.fact(goal)) is None:
            context, unused = context.knowing(*parts[unused:]), len(parts)
            part = logically(goal, context, tactic)
        parts.append(part)
    return rules.conjoin(parts)


def _one_of(goal: Term, context: Context, tactic: Tactic) -> Theorem:
    """A disjunction: one part outright, or else the last where all the others fail."""
    for part in goal.args:
        with suppress(Rejected):
            return rules.disjoin(goal, logically(part, context, tactic))
    if len(goal.args) == 1:
        raise Rejected("no part of a disjunction is shown")

    def from_part(position: int, inner: Context) -> Theorem:
        part = goal.args[position]
        if position == len(goal.args) - 1:
            return rules.disjoin(goal, logically(part, inner, tactic))
        return by_cases(
            part, goal, inner, lambda *_: rules.disjoin(goal, assume(part)), lambda _, c: from_part(position + 1, c)
        )

    return from_part(0, context)


def _opposite_of(fact: Theorem, context: Context) -> Theorem | None:
    """Falsehood, if the fact is the negation of another."""
    positive = context.fact(fact.conclusion.args[0]) if fact.conclusion.op == "not" else None
    return positive and rules.contradiction(positive, fact)


def _using_compound(fact: Theorem, goal: Term, context: Context, then: Tactic) -> Theorem:
    """The goal, after one step of taking a compound fact apart. The context no longer holds that fact."""
    formula = fact.conclusion
    if formula.op == "or":
        return split(fact, goal, context, then)
    if formula.op == "exists":
        return obtain(fact, context.fresh(formula.data, goal, formula, *fact.hypotheses), goal, context, then)
    if formula.op == "implies":
        concluded = rules.modus_ponens(fact, assume(formula.args[0]))
        return by_cases(formula.args[0], goal, context, lambda g, c: then(g, c.knowing(concluded)), then)
    inner = formula.args[0]

    def absurd(theorem: Theorem) -> Theorem:
        return from_falsehood(goal, rules.contradiction(theorem, fact))

    def denied(part: Term) -> Theorem:
        falsehood = rules.contradiction(rules.disjoin(inner, assume(part)), fact)
        return from_absurdity(negation(part), falsehood)

    if inner.op == "defined":
        return then(goal, context.knowing(rules.unfold(negation(opened(inner)), fact)))
    if inner.op == "not":
        doubled = rules.discharge(inner, from_falsehood(inner.args[0], rules.contradiction(assume(inner), fact)))
        plain = rules.discharge(inner.args[0], assume(inner.args[0]))
        without = rules.cases(inner.args[0], rules.excluded_middle(inner.args[0]), [plain, doubled])
        return then(goal, context.knowing(without))
    if inner.op == "or":
        return then(goal, context.knowing(*map(denied, inner.args)))
    if inner.op == "and":

        def first_failing(position: int, known: Context) -> Theorem:
            if position == len(inner.args):
                return absurd(rules.conjoin([assume(part) for part in inner.args]))
            return by_cases(inner.args[position], goal, known, lambda _, c: first_failing(position + 1, c), then)

        return first_failing(0, context)
    condition, consequence = inner.args
    vacuous = from_falsehood(consequence, rules.contradiction(assume(condition), assume(negation(condition))))
    return by_cases(
        condition,
        goal,
        context,
        lambda _, c: by_cases(
            consequence, goal, c, lambda *_: absurd(rules.discharge(condition, assume(consequence))), then
        ),
        lambda *_: absurd(rules.discharge(condition, vacuous)),
    )


def _is_compound(formula: Term) -> bool:
    if formula.op == "not":
        return formula.args[0].op in ("and", "or", "not", "implies", "defined")
    return formula.op in ("or", "implies", "exists")


def _from_facts(goal: Term, context: Context, tactic: Tactic) -> Theorem:
    """By the tactic; and if that fails, in each case of the first compound fact."""
    try:
        return tactic(goal, context)
    except Rejected:
        if falsehood := next(filter(None, (_opposite_of(fact, context) for fact in context)), None):
            return from_falsehood(goal, falsehood)
        compound = next((fact for fact in context if _is_compound(fact.conclusion)), None)
        if compound is None:
            raise
    rest = context.only(fact for fact in context if fact is not compound)
    return _using_compound(compound, goal, rest, lambda g, c: c.fact(g) or _from_facts(g, c, tactic))


def logically(goal: Term, context: Context, tactic: Tactic) -> Theorem:
    """Take the connectives and the "for all" of the goal apart, and leave what remains to the tactic."""
    if known := context.fact(goal):
        return known
    check_time()
    op, args = goal.op, goal.args
    if op == "and":
        return _in_turn(args, context, tactic)
    if op == "or" and args:
        return _one_of(goal, context, tactic)
    if op == "implies":
        return rules.discharge(args[0], logically(args[1], context.assuming(args[0]), tactic))
    if op == "forall":
        x = context.fresh(goal.data, goal)
        return rules.generalise(x, logically(args[0](x), context, tactic))
    if op == "defined":
        return rules.unfold(goal, logically(opened(goal), context, tactic))
    if op == "not" and not is_relation(goal):
        return by_contradiction(goal, context, lambda g, c: _from_facts(g, c, tactic))
    return _from_facts(goal, context, tactic)


def directly(goal: Term, context: Context, tactic: Tactic) -> Theorem:
    """The same, but with no case split on the facts, which makes a failure slow."""
    if is_relation(goal):
        return context.fact(goal) or tactic(goal, context)
    return context.fact(goal) or logically(
        goal, context.only(f for f in context if not _is_compound(f.conclusion)), tactic
    )
