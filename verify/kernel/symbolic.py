"""Derivatives, and the values of finite sums and products at known integers."""

from itertools import pairwise

from flint import fmpz

from verify import limits
from verify.errors import InvalidProof, TooLarge
from verify.kernel.axioms import all_of, cos, exp, forall, given, negation, sin, sqrt
from verify.kernel.terms import INTEGER, ONE, ZERO, Term, as_term, equal, fresh, function, make, require

DERIVATIVES = {  # each function's derivative at y, and the conditions under which it has one
    "inverse": lambda y: (-(y**-2), [negation(equal(y, 0))]),
    "exp": lambda y: (exp(y), []),
    "log": lambda y: (make("inverse", y), [y > 0]),
    "sqrt": lambda y: (make("inverse", sqrt(y) * 2), [y > 0]),
    "sin": lambda y: (cos(y), []),
    "cos": lambda y: (-sin(y), []),
    "atan": lambda y: (make("inverse", y**2 + 1), []),
}


def differentiated(term: Term, x: Term) -> tuple[Term, list[Term]]:
    """The derivative by the real variable x, and conditions under which the term has that derivative."""
    rates: dict[Term, Term] = {x: ONE}
    conditions: list[Term] = []

    def rate(node: Term) -> Term:
        if node not in rates:
            rates[node] = by_chain_rule(node) if x in node.variables else ZERO
        return rates[node]

    def by_chain_rule(node: Term) -> Term:
        args = node.args
        moving = [n for n, arg in enumerate(args) if x in arg.variables]
        if node.op == "add":
            return make("add", *[rate(args[n]) for n in moving])
        if node.op == "mul":
            return make("add", *[make("mul", *args[:n], rate(args[n]), *args[n + 1 :]) for n in moving])
        if node.op == "power":
            return make("mul", node.data, args[0] ** max(node.data - 1, 0), rate(args[0]))
        if node.op in DERIVATIVES:
            inner, (outer, needed) = rate(args[0]), DERIVATIVES[node.op](args[0])
            conditions.extend(needed)
            return outer * inner
        require(node.op == "sum" and moving == [2], f"there is no rule to differentiate {node.op} here")
        i = fresh(INTEGER, node)
        inner, needed = differentiated(args[2](i), x)
        if needed:
            conditions.append(forall(i, given(args[0] <= i, i <= args[1], all_of(*needed))))
        return make("sum", args[0], args[1], function(i, inner))

    return rate(term), list(dict.fromkeys(conditions))


def written_out(term: Term) -> Term:
    """The value of a floor, factorial, binomial, sum or elementary symmetric polynomial whose arguments are numbers."""
    if term.op == "floor" and term.args[0].op == "number":
        return as_term(term.args[0].data.floor())
    known = term.args[:2]
    require(all(arg.op == "number" and arg.is_integer for arg in known), "an argument is not a known integer")
    numbers = [int(arg.data.p) for arg in known]
    require(all(abs(n) <= limits.MAX_WRITTEN_OUT for n in numbers), "there are too many terms to write out", TooLarge)
    match term.op, numbers:
        case "factorial", [n] if n >= 0:
            return as_term(fmpz.fac_ui(n))
        case "binomial", [n, i] if 0 <= i <= n:
            return as_term(fmpz.bin_uiui(n, i))
        case "sum", [low, high]:
            return make("add", *[term.args[2](i) for i in range(low, high + 1)])
        case "elementary", [i, n] if 0 <= i <= n:
            row = [ONE]
            for value in map(term.args[2], range(1, n + 1)):
                row = [ONE, *[high + value * low for low, high in pairwise(row)], value * row[-1]]
            return row[i]
    raise InvalidProof(f"there is no rule to write out {term.op} here")
