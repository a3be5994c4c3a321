"""The model with d, k and h all symbolic, and the letters that the proofs use."""

import sympy

from verify import Model

M = Model()
h = M.h
last = M.ts[-1]
a, b, i, j, n = sympy.symbols("a b i j n", integer=True)
p, r, s, x, y, z = sympy.symbols("p r s x y z")
A, B, C, D = sympy.symbols("A B C D", positive=True)


def at(expression: sympy.Expr, symbol: sympy.Expr, value: sympy.Expr | int) -> sympy.Expr:
    """The expression with a value in place of a symbol."""
    return expression.xreplace({symbol: sympy.S(value)})


def plain_log(argument: sympy.Expr) -> sympy.Expr:
    """The logarithm as it stands. On a long sum, SymPy's `log` takes long to find nothing to simplify."""
    return sympy.log(argument, evaluate=False)
