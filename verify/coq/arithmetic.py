"""Identities and linear arithmetic. Terms become expressions in atoms, for the checkers of Polynomials.v."""

from collections.abc import Sequence

from flint import fmpq

from verify.coq.code import Code, call, computed, natural, positive, whole
from verify.coq.terms import from_left, translated
from verify.kernel.expansion import expanded
from verify.kernel.terms import FALSE, ZERO, Term

_RELATIONS = {"==": "Equal", "<": "Less", "<=": "AtMost", ">": "Greater", ">=": "AtLeast"}


def constant(value: fmpq) -> Code:
    return call("Int", whole(value.p)) if value.q == 1 else call("Ratio", whole(value.p), positive(value.q))


def environment(values: Sequence[Term]) -> Code:
    """The function that takes n to the n-th of the values, counting from 1."""
    if len(values) < 2:
        return call("leaf", translated(values[0] if values else ZERO))
    return call("node", translated(values[0]), environment(values[1::2]), environment(values[2::2]))


class Expressions:
    """Turns terms into expressions. `atoms` numbers those that are not multiplied out."""

    def __init__(self, atoms: Sequence[Term] = ()) -> None:
        self.atoms: list[Term] = []
        self._known: dict[Term, Code] = {}
        for atom in dict.fromkeys(atoms):
            self._known[atom] = call("Atom", self.new_atom(atom))

    def new_atom(self, term: Term) -> Code:
        self.atoms.append(term)
        return positive(len(self.atoms))

    def __call__(self, term: Term) -> Code:
        if term not in self._known:
            self._known[term] = self.expression(term)
        return self._known[term]

    def expression(self, term: Term) -> Code:
        if frozenset([(term, 1)]) in expanded(term):
            return call("Atom", self.new_atom(term))
        return self.operation(term)

    def operation(self, term: Term) -> Code:
        if term.op == "number":
            return constant(term.data)
        parts = list(map(self, term.args))
        if term.op in ("add", "mul"):
            return from_left(term.op.title(), parts) if parts else constant(fmpq(term.op == "mul"))
        return call("Pow", *parts, natural(term.data)) if term.op == "power" else call("Inv", *parts)

    def relation(self, formula: Term) -> Code:
        if formula is FALSE:
            return call("Absurd")
        if formula.op == "not":
            return call("Not", self.relation(formula.args[0]))
        return call(_RELATIONS[formula.op], *map(self, formula.args))


def checked(lemma: str, check: str, data: Sequence[Code], atoms: Sequence[Term], *premises: Code) -> Code:
    """Apply the lemma that a checker is sound. The computation is shared by all steps of the same shape."""
    return call(lemma, *data, computed(call(check, *data)), environment(atoms), *premises)


def identity(lhs: Term, rhs: Term, atoms: Sequence[Term] = ()) -> Code:
    """The proof that two terms are one polynomial. The terms `atoms` need not be multiplied out for that."""
    if translated(lhs) is translated(rhs):
        return call("refl", translated(lhs))
    expressions = Expressions(atoms)
    return checked("same_sound", "same", [expressions(lhs), expressions(rhs)], expressions.atoms)


def linear(goal: Term, facts: Sequence[Term], weights: Sequence[fmpq], premises: Sequence[Code]) -> Code:
    expressions, weighted = Expressions(), call("Done")
    wanted = expressions.relation(goal)
    for fact, weight in zip(reversed(facts), reversed(weights), strict=True):
        weighted = call("Weigh", constant(weight), expressions.relation(fact), weighted)
    return checked("linear_sound", "check_linear", [wanted, weighted], expressions.atoms, *premises)


def exponentials(exponent: Term, parts: Sequence[Term], multiples: Sequence[int]) -> Code:
    expressions, product = Expressions(), call("NoPart")
    for part, multiple in zip(parts, multiples, strict=True):
        product = call("Part", whole(multiple), expressions(part), product)
    return checked("exponentials_sound", "check_exponentials", [expressions(exponent), product], expressions.atoms)
