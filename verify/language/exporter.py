"""From the kernel's terms to SymPy, for results that a user wants to compute with. No verdict depends on this."""

from collections.abc import Mapping
from typing import Any

import sympy

from verify.errors import InputError
from verify.kernel.terms import RELATIONS, Term, unfolded, variable
from verify.language import functions
from verify.language.elementary import Argument
from verify.language.statements import Formula, Relation, Statement
from verify.language.text import text


def to_sympy(term: Term, symbols: Mapping[str, Any], known: Mapping[Term, Any] | None = None) -> sympy.Expr:
    """The expression for a term with no sum or quantifier. `symbols` are by name, and `known` gives whole subterms.

    >>> from verify.language.parser import parse
    >>> to_sympy(parse("sqrt(8)/a[1]"), {})
    2*sqrt(2)/a[1]
    """
    if known and term in known:
        return known[term]
    if term.op == "number":
        return sympy.Rational(int(term.data.p), int(term.data.q))
    if term.op == "variable":
        name = term.data[0]
        if name in symbols:
            return symbols[name]
        return sympy.IndexedBase(name) if "→" in term.sort else sympy.Symbol(name, integer=term.is_integer or None)
    if term.op == "defined" and not functions.is_standard(term.data):
        return to_sympy(unfolded(term, functions.is_standard), symbols, known)
    args = [to_sympy(arg, symbols, known) for arg in term.args]
    match term.op:
        case "pi":
            return sympy.pi
        case "add" | "mul":
            return sympy.Add(*args) if term.op == "add" else sympy.Mul(*args)
        case "inverse" | "power":
            return args[0] ** (term.data if term.op == "power" else -1)
        case "apply" if term.args[0] is functions.ARGUMENTS:
            return Argument(args[1])
        case "apply":
            return args[0].base[*args[0].indices, args[1]] if isinstance(args[0], sympy.Indexed) else args[0][args[1]]
    if (found := functions.entry(term)) is None or not hasattr(sympy, found.name):
        raise InputError(f"{term.op} has no form in SymPy")
    return getattr(sympy, found.name)(*args)


def to_relation(formula: Term, statement: Statement) -> Formula:
    """The formula as a `Relation` in the statement's symbols, or else as text. Either can be a hypothesis of it."""
    inner = formula.args[0] if formula.op == "not" else formula
    if inner.op not in RELATIONS or not statement.symbols:
        return text(formula)
    known = {statement.term(x): x for x in statement.symbols.values() if isinstance(x, sympy.Symbol)}
    try:
        lhs, rhs = (to_sympy(side, statement.symbols, known) for side in inner.args)
    except InputError:
        return text(formula)
    return Relation(lhs, inner.op, rhs) if inner is formula else Relation(lhs, inner.op, rhs).negated()


class Root(sympy.Function):
    """Root(Lambda(x, f), a, b) is a zero of f between a and b, where f changes its sign."""

    def _eval_evalf(self, bits: int) -> sympy.Expr:
        f, low, high = self.args
        return sympy.nsolve(f.expr, *f.variables, (low, high), solver="anderson", prec=bits // 3 + 5)


def zero_between(f: Term, low: Term, high: Term, known: Mapping[Term, Any]) -> sympy.Expr:
    """A zero of the function between two numbers: an algebraic number if f is a polynomial, and otherwise a `Root`."""
    x = sympy.Dummy("x")
    body, first, last = (to_sympy(part, {"x": x}, known) for part in (f(variable("x")), low, high))
    polynomial = body.as_poly(x)
    is_rational = polynomial is not None and (polynomial.domain.is_ZZ or polynomial.domain.is_QQ)
    inside = {zero for zero in polynomial.real_roots() if first <= zero <= last} if is_rational else ()
    return next(iter(inside)) if len(inside) == 1 else Root(sympy.Lambda(x, body), first, last)
