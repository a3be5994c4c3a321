"""How a reader sees a term: its signs, fractions, derivatives and quantifiers. The two printers share this."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, count

from verify.kernel.terms import INTEGER, ONE, REAL, TRUE, Term, as_term, make, variable
from verify.language.functions import UNDEFINED

QUANTIFIER, DISJUNCTION, CONJUNCTION, NEGATION, RELATION, SUM, PRODUCT, POWER, ATOM = range(9)
"""How tightly a printed term holds together."""

_LETTERS = {"index": "ijlmn", INTEGER: "jilmn", REAL: "xyzuvs"}


@lru_cache(maxsize=1 << 16)
def length(term: Term) -> int:
    """About how many symbols the term has when it is written out, which may be far more than its distinct parts."""
    if term.op == "number":
        return 1 + term.data.height_bits() // 8
    return 1 + sum(map(length, term.args))


@dataclass(frozen=True)
class Quotient:
    """±(product of `above`)/(product of `below`). The numbers among the factors are whole and not negative."""

    is_negative: bool
    above: tuple[Term, ...]
    below: tuple[Term, ...]

    @property
    def magnitude(self) -> "Quotient":
        return Quotient(False, self.above, self.below)


def quotient(term: Term, is_whole: Iterable[Term] = ()) -> Quotient:
    """The term as a signed fraction. The terms of `is_whole` are not taken apart."""
    is_negative, above, below, waiting = False, [], [], [term]
    while waiting:
        factor = waiting.pop()
        if factor in is_whole:
            above.append(factor)
        elif factor.op == "mul":
            waiting += reversed(factor.args)
        elif factor.op == "number":
            is_negative ^= factor.data < 0
            above.append(as_term(abs(factor.data.p)))
            below.append(as_term(factor.data.q))
        elif factor.op == "inverse":
            below.append(factor.args[0])
        elif factor.op == "power" and factor.data and factor.args[0].op == "inverse":
            below.append(factor.args[0].args[0] ** factor.data)
        else:
            above.append(factor)
    return Quotient(is_negative, tuple(x for x in above if x is not ONE), tuple(x for x in below if x is not ONE))


def summands(term: Term, is_whole: Iterable[Term] = ()) -> list[Quotient]:
    """The terms of a sum, starting with a positive one. As in n + 1, a sum of integers ends with its number."""
    parts = list(term.args)
    while parts and parts[0].op == "add" and parts[0] not in is_whole:
        parts[:1] = parts[0].args
    if term.is_integer:
        parts.sort(key=lambda part: part.op == "number")
    found = [quotient(part, is_whole) for part in parts]
    first = next((n for n, part in enumerate(found) if not part.is_negative), 0)
    return found[first : first + 1] + found[:first] + found[first + 1 :]


def conjuncts(formula: Term) -> list[Term]:
    return [part for arg in formula.args for part in conjuncts(arg)] if formula.op == "and" else [formula]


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

    def _new(self, role: str, body: Term) -> Term:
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
            return variables, conjuncts(body.args[0]), body.args[1]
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
