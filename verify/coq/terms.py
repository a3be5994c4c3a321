"""The kernel's terms in Coq. The translation commutes with substitution, so Coq's conversion does the kernel's work.

An integer is a real number with a proof that it is one. A sum or a product nests to the left, and a conjunction or a
disjunction to the right.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache, reduce

from flint import fmpq

from verify.coq.code import Code, call, forall, fun, hypothesis, implies, natural, proof, variable, whole
from verify.coq.statements import FUNCTIONS, coq_sort
from verify.kernel.terms import FORMULA, REAL, ZERO, Definition, Term, fresh, make

_NAMES = FUNCTIONS | {
    "==": "@eq R",
    "<": "Rlt",
    "<=": "Rle",
    ">": "Rgt",
    ">=": "Rge",
    "not": "not",
    "inverse": "Rinv",
    "add": "Rplus",
    "mul": "Rmult",
}
remembered = lru_cache(maxsize=1 << 17)


def number(value: fmpq) -> Code:
    numerator = call("IZR", whole(value.p))
    return numerator if value.q == 1 else call("Rdiv", numerator, call("IZR", whole(value.q)))


def from_left(head: str, parts: Iterable[Code]) -> Code:
    return reduce(lambda earlier, part: call(head, earlier, part), parts)


@remembered
def tails(formula: Term) -> list[Code]:
    """For each part of a conjunction or a disjunction, the one that joins it and those after it."""
    joined: list[Code] = []
    for part in map(translated, reversed(formula.args)):
        joined.append(call(formula.op, part, joined[-1]) if joined else part)
    return joined[::-1]


@remembered
def _defined(definition: Definition) -> Code:
    return fun([translated(x) for x in definition.parameters], translated(definition.body))


@remembered
def translated(term: Term) -> Code:
    op, args = term.op, term.args
    if op == "variable":
        return variable(repr(term.data), call(coq_sort(term.sort)))
    if op == "number":
        return number(term.data)
    if op in ("and", "or"):
        return tails(term)[0] if args else call("True" if op == "and" else "False")
    if op == "function":
        x = fresh(REAL, term)
        return fun([translated(x)], translated(term(x)))
    if op in ("forall", "exists"):
        x = fresh(term.data, term)
        body = translated(args[0](x))
        if x.is_integer:
            body = implies(is_integer(x), body) if op == "forall" else call("and", is_integer(x), body)
        return forall(translated(x), body) if op == "forall" else call("@ex R", fun([translated(x)], body))
    parts = list(map(translated, args))
    if op in ("add", "mul"):
        return from_left(_NAMES[op], parts) if parts else number(fmpq(op == "mul"))
    if op == "power":
        return call("pow", *parts, natural(term.data))
    if op == "implies":
        return implies(*parts)
    if op == "apply":
        return call(*parts)
    return call(_defined(term.data) if op == "defined" else _NAMES[op], *parts)


def is_integer(term: Term) -> Code:
    return call("integer", translated(term))


@remembered
def integrality(term: Term) -> Code:
    """The proof that a term is an integer, as its form shows."""
    op, args = term.op, term.args
    if op in ("add", "mul") and args:
        so_far, code = translated(args[0]), integrality(args[0])
        for arg in args[1:]:
            code = call(f"integer_{op}", so_far, translated(arg), code, integrality(arg))
            so_far = call(_NAMES[op], so_far, translated(arg))
    elif op in ("add", "mul", "number"):
        code = call("integer_number", whole(term.data.p if op == "number" else op == "mul"))
    elif op == "power":
        code = call("integer_power", translated(args[0]), natural(term.data), integrality(args[0]))
    elif op == "floor":
        code = call("integer_floor", translated(args[0]))
    else:
        return hypothesis(is_integer(term))
    return proof(code, is_integer(term))


def arguments(variables: Sequence[Term], values: Sequence[Term]) -> list[Code]:
    """The values, and then a proof for each that must be an integer. With the variables as values: binders."""
    whole_values = [value for x, value in zip(variables, values, strict=True) if x.is_integer]
    return [*map(translated, values), *map(integrality, whole_values)]


def anything(sort: str) -> Term:
    """A value for a variable that does not matter."""
    if sort.startswith("→"):
        return make("function", anything(sort[1:]))
    return make("and") if sort == FORMULA else ZERO


def conjunct(conjunction: Term, evidence: Code, part: Term) -> Code:
    """From a proof of a conjunction, one of a part."""
    joined = tails(conjunction)
    for n, arg in enumerate(conjunction.args[:-1]):
        evidence = call("@proj1" if arg is part else "@proj2", translated(arg), joined[n + 1], evidence)
        if arg is part:
            break
    return evidence
