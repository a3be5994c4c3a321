"""Random derivations by all the kernel's rules, each held against an evaluator that shares no code with it.

A round has a few points and a growing list of theorems. Each step draws fitting arguments for a rule, from that list
where it can, and half the time damages one of them. Whatever the kernel then accepts must be true at every point.
"""

import random
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from itertools import count
from typing import Any

from flint import fmpq

from benchmarks import random_signs
from benchmarks.damage import corrupted
from benchmarks.random_terms import ALGEBRAIC, ANALYTIC, EVERY, NUMBERS, REALS, RandomTerms, variables_of
from benchmarks.semantics import Point, verdict
from verify.errors import Rejected
from verify.kernel import rules
from verify.kernel.axioms import AXIOMS
from verify.kernel.rules import RULES, Theorem
from verify.kernel.terms import (
    FORMULA,
    FUNCTION,
    INTEGER,
    REAL,
    RELATIONS,
    Definition,
    Term,
    as_term,
    equal,
    function,
    make,
    quantified,
    replaced,
    subterms,
)
from verify.language.ordering import stable_key

Errors = tuple[type[Exception], ...]

_STEPS, _POINTS = 60, 4  # of one round
_DEEPEST, _MOST_HYPOTHESES = 9, 4  # of a theorem that later steps may use
_WEIGHTS = {"polynomial": 14, "enclose": 6, "linear": 4, "instantiate": 5, "differentiate": 2, "rearrange": 2}


class Outcome(StrEnum):
    REJECTED = "rejected"
    FALSE = "false"
    TRUE = "true"  # at a point that meets the hypotheses
    TIED = "true to 30 digits"
    UNSURE = "undecided"  # or no point meets the hypotheses


@dataclass(frozen=True)
class Attempt:
    """One use of a rule, with the theorem if the kernel made one."""

    rule: str
    outcome: Outcome
    theorem: Theorem | None = None


class Round(RandomTerms):
    """For each rule, the method of the same name draws its arguments."""

    def __init__(self, seed: str) -> None:
        self.points = [Point(f"{seed} {n}") for n in range(_POINTS)]
        self.lenient_points = [Point(f"{seed} {n}", is_lenient=True) for n in range(_POINTS)]
        super().__init__(random.Random(seed), self.points[0])
        self.theorems: list[Theorem] = []

    def fact(self) -> Theorem:
        if self.theorems and self.chance(0.6):
            return self.draw.choice(self.theorems)
        return rules.assume(*self.assume())

    def _with(self, ops: tuple[str, ...], otherwise: Term) -> Theorem:
        """An earlier theorem of this form, or the assumption of a formula."""
        fitting = [theorem for theorem in self.theorems if theorem.conclusion.op in ops]
        return self.draw.choice(fitting) if fitting and self.chance(0.6) else rules.assume(otherwise)

    def _theorem_of(self, formula: Term) -> Theorem:
        return next((theorem for theorem in self.theorems if theorem.conclusion is formula), rules.assume(formula))

    def _part_of(self, term: Term) -> Term:
        return self.draw.choice([t for t in subterms(term) if t.sort == REAL and not t.loose] or [self.variable()])

    def _equation(self, term: Term) -> Theorem:
        """An equation for some part of the term."""
        part = self._part_of(term)
        if self.chance(0.3):
            return rules.rearrange(part, self.shuffled(part), [])
        other = self.term(0)
        return rules.assume(equal(part, other + (self.value(part) - self.value(other))))

    def _quantified(self, op: str) -> Term:
        x = self.variable()
        is_whole = equal(make("floor", x), x)
        body = self.draw.choice([self.formula(1, x), self.relation(self.term(1, x=x)), is_whole, make("not", is_whole)])
        return quantified(op, x, body)

    def axiom(self) -> tuple[Any, ...]:
        return (self.draw.choice(list(AXIOMS)),)

    def assume(self) -> tuple[Any, ...]:
        formula = self.formula(2)
        return (self.relation(self.term()) if self.chance(0.6) else self.true(formula, make("not", formula)),)

    def discharge(self) -> tuple[Any, ...]:
        theorem = self.fact()
        return self.draw.choice(sorted(theorem.hypotheses, key=stable_key) or [self.formula()]), theorem

    def modus_ponens(self) -> tuple[Any, ...]:
        implication = self._with(("implies",), make("implies", self.formula(), self.formula()))
        return implication, self._theorem_of(implication.conclusion.args[0])

    def conjoin(self) -> tuple[Any, ...]:
        return ([self.fact() for _ in range(self.draw.randint(0, 3))],)

    def conjunct(self) -> tuple[Any, ...]:
        whole = self._with(("and", "or"), make(self.draw.choice(("and", "and", "or")), *self.assume(), self.formula()))
        return whole, self.draw.choice(whole.conclusion.args or [self.formula()])

    def disjoin(self) -> tuple[Any, ...]:
        part = self.fact()
        return make("or", *self.draw.sample([part.conclusion, self.formula()], 2)), part

    def cases(self) -> tuple[Any, ...]:
        disjunction = self._with(("or",), make("or", self.formula(), self.formula()))
        parts = disjunction.conclusion.args
        goal = make("or", *parts[::-1]) if self.chance(0.5) else self.formula()
        proofs = [rules.disjoin(goal, rules.assume(p)) if goal.args == parts[::-1] else self.fact() for p in parts]
        return goal, disjunction, [rules.discharge(p, proof) for p, proof in zip(parts, proofs, strict=True)]

    def excluded_middle(self) -> tuple[Any, ...]:
        return (self.formula(2),)

    def contradiction(self) -> tuple[Any, ...]:
        theorem = self.fact()
        return theorem, self._theorem_of(make("not", theorem.conclusion))

    def generalise(self) -> tuple[Any, ...]:
        theorem = self.fact()
        return self.draw.choice([*variables_of(theorem.conclusion), self.variable()]), theorem

    def specialise(self) -> tuple[Any, ...]:
        if self.chance(0.3):  # true of every integer, and of few other numbers
            n = self.draw.choice(variables_of(AXIOMS["discreteness"]))
            theorem = rules.generalise(n, rules.axiom("discreteness"))
        else:
            theorem = self._with(("forall",), self._quantified("forall"))
        return theorem, self.of_sort(self.draw.choice((theorem.conclusion.data, REAL)))

    def witness(self) -> tuple[Any, ...]:
        x = self.variable()
        value = self.of_sort(self.draw.choice((x.data[1], REAL)))
        goal = self._quantified("exists") if self.chance(0.5) else quantified("exists", x, equal(x, self.value(value)))
        return goal, value, self._theorem_of(goal.args[0](value))

    def eliminate(self) -> tuple[Any, ...]:
        existence = self._with(("exists",), self._quantified("exists"))
        x = self.variable()
        instance = existence.conclusion.args[0](x)
        goal = self.draw.choice([self.formula(), instance, quantified("exists", x, instance)])
        if goal.op == "exists" and goal.args[0](x) is instance:
            step = rules.generalise(x, rules.discharge(instance, rules.witness(goal, x, rules.assume(instance))))
        elif goal is instance:
            step = rules.generalise(x, rules.discharge(goal, rules.assume(goal)))
        else:
            step = rules.generalise(x, rules.discharge(instance, self._theorem_of(goal)))
        return goal, existence, step

    def instantiate(self, axiom: str | None = None) -> tuple[Any, ...]:
        theorem = rules.axiom(axiom or self.axiom()[0]) if axiom or self.chance(0.7) else self.fact()
        variables = [x for x in variables_of(theorem.conclusion) if self.chance(0.8)]
        sorts = [REAL if x.data[1] == INTEGER and self.chance(0.1) else x.data[1] for x in variables]
        return theorem, variables, [self.of_sort(sort) for sort in sorts]

    def unfold(self) -> tuple[Any, ...]:
        theorem = self.fact()
        part = theorem.conclusion if self.chance(0.3) else self._part_of(theorem.conclusion)
        parameters = variables_of(part)[self.chance(0.1) :]
        folded = Definition("D", tuple(parameters), part)(*parameters)
        return replaced(theorem.conclusion, {part: folded}), theorem

    def rewrite(self) -> tuple[Any, ...]:
        theorem = self.fact()
        equations = [self._equation(theorem.conclusion) for _ in range(self.draw.randint(1, 2))]
        goal = replaced(theorem.conclusion, dict(equation.conclusion.args for equation in equations))
        return (goal, theorem, equations) if self.chance(0.7) else (theorem.conclusion, rules.assume(goal), equations)

    def rearrange(self) -> tuple[Any, ...]:
        lhs = self.term(3, ALGEBRAIC) if self.chance(0.5) else self.term(2)
        equations = [self._equation(lhs)] if self.chance(0.3) else []
        new = replaced(lhs, dict(equation.conclusion.args for equation in equations))
        return lhs, self.shuffled(Term(new.op, tuple(map(self.shuffled, new.args)), new.data)), equations

    def linear(self) -> tuple[Any, ...]:
        facts = [self._with(RELATIONS, self.relation(self.term(1))) for _ in range(self.draw.randint(0, 3))]
        weights = [abs(weight) if self.chance(0.8) else weight for weight in self.draw.choices(NUMBERS, k=len(facts))]
        gaps = []
        for fact, weight in zip(facts, weights, strict=True):
            is_negated = fact.conclusion.op == "not"
            relation = fact.conclusion.args[0] if is_negated else fact.conclusion
            is_reversed = relation.op != "==" and (relation.op[0] == "<") != is_negated
            gaps.append((relation.args[is_reversed] - relation.args[not is_reversed]) * weight)
        gap = make("add", *gaps, self.draw.choice((0, 0, 0, 1, -1)))
        goals = [gap >= 0, gap > 0, equal(gap, 0), -gap <= 0, make("not", gap <= 0), make("not", equal(gap, 0))]
        return self.draw.choice(goals), facts, weights

    def polynomial(self) -> tuple[Any, ...]:
        source = random_signs.about_fractions if self.chance(0.4) else random_signs.about_signs
        goal, premises, certificate = source(self)
        return goal, *[[self._theorem_of(formula) for formula in formulas] for formulas in premises], certificate

    def exponentials(self) -> tuple[Any, ...]:
        parts = [self.term(1) for _ in range(self.draw.randint(0, 3))]
        multiples = [self.draw.randint(-2, 3) for _ in parts]
        return self.shuffled(make("add", *[p * n for p, n in zip(parts, multiples, strict=True)])), parts, multiples

    def differentiate(self) -> tuple[Any, ...]:
        x = self.variable()
        f = function(x, self.term(3, (*ANALYTIC, "sum"), x)) if self.chance(0.7) else self.of_sort(FUNCTION)
        return f, self.term(0)

    def write_out(self) -> tuple[Any, ...]:
        a, b = (self.draw.randint(-1, 4) if self.chance(0.85) else self.term(0) for _ in range(2))
        f = self.of_sort(FUNCTION)
        terms = [make("sum", a, b, f), make("elementary", a, b, f), make("binomial", a, b), make("factorial", a)]
        return (self.draw.choice([*terms, make("floor", self.number())]),)

    def _cuts(self, sides: int, depth: int) -> list[int]:
        if not sides or not depth or self.chance(0.5):
            return [-1 - self.draw.choice((0, 0, 1, 2, 3, 9))]
        return [self.draw.randrange(sides), *self._cuts(sides, depth - 1), *self._cuts(sides, depth - 1)]

    def enclose(self) -> tuple[Any, ...]:
        """The point lies in the box, often on its edge, and the goal is nearly an equation there."""
        x = self.draw.choice(REALS)
        term = self.term(3, (*ANALYTIC, "if") if self.chance(0.8) else EVERY, x)
        sides = [y for y in variables_of(term) if y.sort == REAL and self.chance(0.95)]
        sides += [self._part_of(term)] if self.chance(0.15) else []
        width = fmpq(1, self.draw.choice((1, 2, 8, 64)))
        lower, upper = (
            [rules.assume(make(op, y, self.value(y) + sign * width * self.draw.randint(0, 2))) for y in sides]
            for op, sign in ((">=", -1), ("<=", 1))
        )
        level = as_term(self.value(term) + self.draw.choice((0, 1, -1, 8, -8)) * width / self.draw.choice((1, 1, 16)))
        goal = make(self.draw.choice(RELATIONS), term, level)
        if self.chance(0.3):
            other = make(self.draw.choice(RELATIONS), x, self.number())
            goal = self.draw.choice([make("not", goal), *(make(op, goal, other) for op in ("and", "or", "implies"))])
        return goal, lower, upper, self.draw.choice((2, 8, 53, 53, 200)), self._cuts(len(sides), 2)

    def remark(self) -> tuple[Any, ...]:
        return self.fact(), "a label", [self.term(0)]

    def damaged(self, argument: Any) -> Any:
        match argument:
            case Term():
                return self.changed(argument) if self.chance(0.95) else self.of_sort(self.draw.choice((REAL, FORMULA)))
            case Theorem():
                return rules.assume(self.changed(argument.conclusion)) if self.chance(0.6) else self.fact()
            case dict():
                return corrupted(argument, self.draw)
            case [*items] if items:
                place = self.draw.randrange(len(items))
                new = self.draw.choice([[], [items[place]] * 2, *[[self.damaged(items[place])]] * 3])
                return [*items[:place], *new, *items[place + 1 :]]
            case int() | fmpq():
                return self.draw.choice((argument + 1, argument - 1, -argument))
        return argument

    def judged(self, theorem: Theorem) -> Outcome:
        if (truth := verdict(theorem, self.points)) is not None:
            return Outcome.TRUE if truth else Outcome.FALSE
        return Outcome.TIED if verdict(theorem, self.lenient_points) else Outcome.UNSURE

    def attempt(self, rule: str, crashes: Errors = ()) -> Attempt:
        try:
            arguments = list(getattr(self, rule)())
            if self.chance(0.5):
                place = self.draw.randrange(len(arguments))
                arguments[place] = self.damaged(arguments[place])
            theorem = RULES[rule][0](*arguments)
        except (Rejected, *crashes):
            return Attempt(rule, Outcome.REJECTED)
        if theorem.conclusion.depth <= _DEEPEST and len(theorem.hypotheses) <= _MOST_HYPOTHESES:
            self.theorems.append(theorem)
        return Attempt(rule, self.judged(theorem), theorem)


def attempts(seed: int, crashes: Errors = ()) -> Iterator[Attempt]:
    """An endless series of random steps. The `crashes` count as rejections, for a kernel that was broken on purpose."""
    names = list(RULES)
    for number in count():
        current = Round(f"{seed} {number}")
        for rule in current.draw.choices(names, [_WEIGHTS.get(name, 1) for name in names], k=_STEPS):
            yield current.attempt(rule, crashes)


def instances(axiom: str, seed: int) -> Iterator[Attempt]:
    """An endless series of random instances of an axiom. One counts as true only where its conditions hold."""
    for number in count():
        current = Round(f"{seed} {axiom} {number}")
        with suppress(Rejected):
            theorem = rules.instantiate(*current.instantiate(axiom))
            if theorem.conclusion.op == "implies":
                theorem = rules.modus_ponens(theorem, rules.assume(theorem.conclusion.args[0]))
            yield Attempt(axiom, current.judged(theorem), theorem)
