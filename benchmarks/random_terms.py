"""Small random terms and formulas over a few variables, and slightly changed copies of them."""

import random
from contextlib import suppress
from fractions import Fraction

from flint import fmpq

from benchmarks.semantics import Point, Unsure
from verify.kernel.terms import (
    FALSE,
    FORMULA,
    FUNCTION,
    INTEGER,
    PREDICATE,
    REAL,
    RELATIONS,
    TRUE,
    Definition,
    Term,
    as_term,
    equal,
    function,
    make,
    quantified,
    variable,
)

# The names clash on purpose: with each other, with those of the axioms, and with the kernel's fresh variables.
REALS = [variable(name) for name in ("x", "y", "x", "y", "_0")]
INTEGERS = [variable(name, INTEGER) for name in ("n", "i", "n", "x", "_0")]
NUMBERS = [fmpq(text) for text in ("0", "0", "1", "1", "-1", "2", "3", "-2", "1/2", "-3/2")]
_F, _P, _Q = variable("f", FUNCTION), variable("P", PREDICATE), variable("Q", FORMULA)

ALGEBRAIC = ("add", "add", "mul", "mul", "power", "inverse")
ANALYTIC = (*ALGEBRAIC, "exp", "log", "sqrt", "sin", "cos", "atan")
EVERY = (*ALGEBRAIC, *ANALYTIC, "if", "floor", "factorial", "binomial", "sum", "elementary", "apply", "defined")
_RARE = ("derivative", "choose", "count")
_ALIKE = [RELATIONS, ("and", "or"), ("forall", "exists"), ("add", "mul"), ("inverse", *ANALYTIC[6:], "floor")]


class RandomTerms:
    """Draws terms. It knows one point, so that it can draw formulas that are true, or only just false, there."""

    def __init__(self, draw: random.Random, point: Point) -> None:
        self.draw, self.point = draw, point

    def chance(self, probability: float) -> bool:
        return self.draw.random() < probability

    def number(self) -> Term:
        return as_term(self.draw.choice(NUMBERS))

    def variable(self) -> Term:
        return self.draw.choice(REALS if self.chance(0.7) else INTEGERS)

    def integer(self) -> Term:
        n, number = self.draw.choice(INTEGERS), as_term(self.draw.randint(-1, 4))
        return self.draw.choice([n, n, number, number, n + number, make("floor", self.variable())])

    def term(self, depth: int = 2, ops: tuple[str, ...] = EVERY, x: Term | None = None) -> Term:
        """A term with these operations, in which the variable x is likely to occur."""
        if depth <= 0 or self.chance(0.2):
            if x is not None and self.chance(0.6):
                return x
            return self.variable() if self.chance(0.6) else make("pi") if self.chance(0.05) else self.number()

        def inner() -> Term:
            return self.term(depth - 1, ops, x)

        match op := self.draw.choice(_RARE if ops is EVERY and self.chance(0.03) else ops):
            case "add" | "mul":
                return make(op, *[inner() for _ in range(self.draw.choice((2, 2, 2, 2, 3, 1, 0)))])
            case "power":
                return inner() ** self.draw.randint(-2, 3)
            case "if":
                return make(op, make(self.draw.choice(RELATIONS), inner(), self.number()), inner(), inner())
            case "binomial":
                return make(op, inner(), self.integer())
            case "sum" | "elementary":
                i, high = self.draw.choice(INTEGERS), inner() if self.chance(0.2) else self.integer()
                return make(op, self.integer(), high, function(i, make(self.draw.choice(("add", "mul")), inner(), i)))
            case "apply":
                return _F(inner())
            case "defined":
                body = self.term(1, ANALYTIC)
                parameters = tuple(variables_of(body))
                return Definition("D", parameters, body)(*[inner() for _ in parameters])
            case "derivative":
                return make(op, self.of_sort(FUNCTION), inner())
            case "choose" | "count":
                return make(op, self.of_sort(PREDICATE))
        return make(op, inner())

    def formula(self, depth: int = 1, x: Term | None = None) -> Term:
        if depth <= 0 or self.chance(0.4):
            if self.chance(0.1):
                return self.draw.choice([TRUE, FALSE, _Q, _P(self.term(0, x=x))])
            return make(self.draw.choice(RELATIONS), self.term(1, x=x), self.term(0))
        op = self.draw.choice(("not", "and", "or", "implies", "forall", "exists"))
        if op in ("forall", "exists"):
            y = self.variable()
            return quantified(op, y, self.formula(depth - 1, y))
        return make(op, *[self.formula(depth - 1, x) for _ in range(1 if op == "not" else 2)])

    def of_sort(self, sort: str) -> Term:
        x = self.draw.choice(REALS)
        if sort == FUNCTION:
            return function(x, self.term(2, ANALYTIC if self.chance(0.7) else EVERY, x))
        if sort == PREDICATE:
            is_listed = make("or", *[equal(x, self.term(0)) for _ in range(self.draw.randint(0, 3))])
            return function(x, is_listed if self.chance(0.3) else self.formula(1, x))
        return {REAL: lambda: self.term(1), INTEGER: self.integer, FORMULA: self.formula}[sort]()

    def value(self, term: Term) -> fmpq:
        """The term's value at the point, rounded if it is inexact, and 0 if it is unknown."""
        with suppress(Unsure):
            value = self.point.number(term)
            return fmpq(*value.as_integer_ratio()) if isinstance(value, Fraction) else fmpq(int(value * 4096), 4096)
        return fmpq(0)

    def true(self, *formulas: Term) -> Term:
        """One of the formulas that holds at the point, if there is one."""
        return self.draw.choice([formula for formula in formulas if self.point.truth(formula)] or formulas)

    def relation(self, lhs: Term, rhs: Term | None = None) -> Term:
        """A relation or its negation that holds at the point, often with no room to spare."""
        if rhs is None:
            rhs = as_term(self.value(lhs)) if self.chance(0.5) else self.term(0)
        relation = make(self.draw.choice(RELATIONS), lhs, rhs)
        if self.chance(0.25):
            return self.true(relation, make("not", relation))
        return self.true(*[make(op, lhs, rhs) for op in RELATIONS])

    def shuffled(self, term: Term) -> Term:
        """The same polynomial, written in another way."""
        if term.op == "power" and term.data:
            return self.shuffled(term.args[0]) * term.args[0] ** (term.data - 1)
        if term.op not in ("add", "mul"):
            return term
        args = self.draw.sample([self.shuffled(arg) for arg in term.args], len(term.args))
        if term.op == "mul" and args and args[0].op == "add":
            return make("add", *[make("mul", part, *args[1:]) for part in args[0].args])
        return make(term.op, *args)

    def changed(self, term: Term) -> Term:
        """A near miss: one operation, number, variable or quantifier differs, or a bound variable is loose."""
        if term.args and self.chance(0.55):
            args = list(term.args)
            place = self.draw.randrange(len(args))
            args[place] = self.changed(args[place])
            return Term(term.op, tuple(args), term.data)
        if term.op in ("forall", "exists") and self.chance(0.6):
            return Term(term.op, term.args, REAL if term.data == INTEGER else INTEGER)
        if term.op == "power":
            return Term("power", term.args, term.data + 1)
        if term.op == "number" and self.chance(0.7):
            return as_term(self.draw.choice([term.data + 1, term.data - 1, -term.data, term.data + fmpq(1, 2)]))
        for ops in _ALIKE:
            if term.op in ops:
                return Term(self.draw.choice([op for op in ops if op != term.op]), term.args, term.data)
        if term.sort == REAL and self.chance(0.1):
            return Term("bound", (), self.draw.randint(0, 1))
        return self.term(0) if term.sort == REAL else self.of_sort(term.sort)


def variables_of(term: Term) -> list[Term]:
    return sorted(term.variables, key=lambda x: x.data)
