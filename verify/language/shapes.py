"""How a reader sees a term: its signs, fractions, derivatives and quantifiers. Both printers build on this."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import chain, count
from typing import ClassVar, NamedTuple

from verify.kernel.terms import INTEGER, ONE, REAL, RELATIONS, TRUE, Definition, Term, as_term, make, variable
from verify.language.functions import POW, UNDEFINED

QUANTIFIER, DISJUNCTION, CONJUNCTION, NEGATION, RELATION, SUM, PRODUCT, POWER, ATOM = range(9)
"""How tightly a printed term holds together."""

Printed = tuple[str, float]  # a printed term, and how tightly it holds together

DOTS = {body.sort: Definition("…", (), body)() for body in (make("pi"), TRUE)}
"""What is printed in place of a number or a formula that is too long."""

_LETTERS = {"index": "ijlmn", INTEGER: "jilmn", REAL: "xyzuvs"}


@lru_cache(maxsize=1 << 16)
def length(term: Term) -> int:
    """About how many symbols the term has when it is written out, which may be far more than its distinct parts."""
    if term.op == "number":
        return 1 + term.data.height_bits() // 8
    return 1 + sum(map(length, term.args))


def shortened(term: Term, most: int) -> Term:
    """For printing only: the term with dots in place of each side that has more than so many symbols."""
    if length(term) <= most:
        return term
    if term.op == "not" or term.op in RELATIONS:
        return make(term.op, *(shortened(arg, most) for arg in term.args))
    return DOTS.get(term.sort, DOTS[REAL])


def flat(term: Term, op: str) -> list[Term]:
    """The operands of a sum, a product or a conjunction, however they are bracketed."""
    return [part for arg in term.args for part in flat(arg, op)] if term.op == op else [term]


class Quotient(NamedTuple):
    """±(product of `above`)/(product of `below`). The numbers among the factors are whole and not negative."""

    is_negative: bool
    above: tuple[Term, ...]
    below: tuple[Term, ...]

    @property
    def magnitude(self) -> "Quotient":
        return Quotient(False, self.above, self.below)


@lru_cache(maxsize=1 << 13)
def quotient(term: Term) -> Quotient:
    """The term as a signed fraction."""
    is_negative, above, below, waiting = False, [], [], [term]
    while waiting:
        factor = waiting.pop()
        if factor.op == "mul":
            waiting += reversed(factor.args)
        elif factor.op == "number":
            is_negative ^= factor.data < 0
            above.append(as_term(abs(int(factor.data.p))))
            below.append(as_term(int(factor.data.q)))
        elif factor.op == "inverse":
            below.append(factor.args[0])
        elif factor.op == "power" and factor.data and factor.args[0].op == "inverse":
            below.append(factor.args[0].args[0] ** factor.data)
        else:
            above.append(factor)
    return Quotient(is_negative, tuple(x for x in above if x is not ONE), tuple(x for x in below if x is not ONE))


def summands(term: Term) -> list[Quotient]:
    """The terms of a sum, starting with a positive one. As in n + 1, a sum of integers ends with its number."""
    parts = list(term.args)
    while parts and parts[0].op == "add":
        parts[:1] = parts[0].args
    if term.is_integer:
        parts.sort(key=lambda part: part.op == "number")
    found = [quotient(part) for part in parts]
    first = next((n for n, part in enumerate(found) if not part.is_negative), 0)
    return found[first : first + 1] + found[:first] + found[first + 1 :]


def pieces(term: Term) -> list[tuple[Term, Term]]:
    """The values and conditions of a chain of `if`. The last condition is TRUE, unless the term is undefined there."""
    found = []
    while term.op == "if":
        found.append((term.args[1], term.args[0]))
        term = term.args[2]
    return found if term is UNDEFINED else [*found, (term, TRUE)]


class Letters:
    """Names bound variables with letters that are not in use."""

    def __init__(self, term: Term) -> None:
        self._taken = {x.data[0] for x in term.variables}
        self.count = 0  # of the letters given so far

    def _new(self, role: str, body: Term) -> Term:
        self.count += 1
        taken = self._taken | {x.data[0] for x in body.variables}
        names = chain(_LETTERS[role], (f"{_LETTERS[role][0]}_{n}" for n in count(1)))
        return variable(next(name for name in names if name not in taken), REAL if role == REAL else INTEGER)

    def opened(self, function: Term, role: str = REAL) -> tuple[Term, Term]:
        """A variable and the function's value at it. The role is "index" for a sum, and otherwise the sort."""
        x = self._new(role, function)
        return x, function(x)

    def quantified(self, term: Term) -> tuple[list[Term], list[Term], Term]:
        """The variables of a run of like quantifiers, the conditions on them, and what is claimed."""
        variables: list[Term] = []
        body = term
        while body.op == term.op:
            x = self._new(body.data, make("and", body, *[x > 0 for x in variables]))
            variables.append(x)
            body = body.args[0](x)
        if term.op == "forall" and body.op == "implies":
            return variables, flat(body.args[0], "and"), body.args[1]
        return variables, [], body

    def differentiated(self, term: Term) -> tuple[Term, Term, int]:
        """For a derivative: the expression, its variable and the order. The variable is the point, if it can be."""
        function, point = term.args
        is_plain = point.op == "variable" and not point.is_integer and point not in function.variables
        x, body = (point, function(point)) if is_plain else self.opened(function)
        order = 1
        while body.op == "derivative" and body.args[1] is x and x not in body.args[0].variables:
            body, order = body.args[0](x), order + 1
        return body, x, order


class Printer(ABC):
    """What text and LaTeX have in common. A printer remembers the subterms that it has printed."""

    letters: Letters
    signs: ClassVar[Mapping[str, str]]  # of the relations and connectives, with the blanks around them

    def __init__(self) -> None:
        self._known: dict[Term, Printed] = {}

    def __call__(self, term: Term) -> str:
        self.letters = Letters(term)
        return self.at(term)

    def at(self, term: Term, level: float = QUANTIFIER) -> str:
        """The term, in parentheses if it holds together less tightly than the level asks."""
        printed, own = self.printed(term)
        return printed if own >= level else self.parenthesised(printed)

    def joined(self, sign: str, parts: Iterable[Term], level: float = QUANTIFIER) -> str:
        return sign.join([self.at(part, level) for part in parts])

    def printed(self, term: Term) -> Printed:
        if (found := self._known.get(term)) is None:
            before, found = self.letters.count, self._by_shape(term)
            if self.letters.count == before:  # the letter of a bound variable depends on the whole formula
                self._known[term] = found
        return found

    def _by_shape(self, term: Term) -> Printed:
        op, args = term.op, term.args
        if op == "number" and term.is_integer and term.data >= 0:
            return self.digits(str(term.data)), ATOM
        if op in ("number", "mul", "inverse") or (op == "power" and quotient(term).below):
            return self.quotient(quotient(term))
        if op == "add":
            return self._sum(summands(term))
        if op == "power" or (op == "defined" and term.data == POW):
            return self.raised(args[0], as_term(term.data) if op == "power" else args[1]), POWER
        if op in RELATIONS:
            return self.joined(self.signs[op], args, SUM), RELATION
        if op == "not" and args[0].op == "==":
            return self.joined(self.signs["!="], args[0].args, SUM), RELATION
        if op == "not":
            return self.signs[op] + self.at(args[0], SUM), NEGATION
        if op in ("and", "or") and len(args) == 1:
            return self.printed(args[0])
        if op in ("and", "or") and args:
            return self.joined(self.signs[op], args, NEGATION), CONJUNCTION if op == "and" else DISJUNCTION
        if op == "apply":
            indices: list[Term] = []
            while term.op == "apply":
                term, indices = term.args[0], [term.args[1], *indices]
            return self.entry(self.at(term, ATOM), indices), ATOM
        return self.other(term)

    def _sum(self, parts: list[Quotient]) -> Printed:
        if len(parts) <= 1:
            return self.quotient(parts[0]) if parts else ("0", ATOM)
        found = ""
        for part in parts:
            printed, level = self.quotient(part.magnitude)
            sign = (" - " if part.is_negative else " + ") if found else "-" if part.is_negative else ""
            found += sign + (printed if level > SUM else self.parenthesised(printed))
        return found, SUM

    def digits(self, digits: str) -> str:
        return digits

    def parenthesised(self, inside: str) -> str:
        return f"({inside})"

    @abstractmethod
    def quotient(self, parts: Quotient) -> Printed: ...

    @abstractmethod
    def raised(self, base: Term, exponent: Term) -> str: ...

    @abstractmethod
    def entry(self, family: str, indices: list[Term]) -> str: ...

    @abstractmethod
    def other(self, term: Term) -> Printed:
        """A term for which text and LaTeX have no shape in common."""
