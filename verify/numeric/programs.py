"""Turn SymPy expressions into straight-line programs that run in any arithmetic.

The tree is walked node by node, so no rational becomes a float, and equal subtrees are computed once.
"""

from collections.abc import Callable, Sequence
from functools import partial

import sympy
from flint import fmpq

from verify.errors import InputError
from verify.numeric import exact, notation
from verify.numeric.arithmetic import Arithmetic, Ball
from verify.language.elementary import Elementary, elementary_values

_LONGEST_LINE = 100  # operands; Python's compiler recurses on a longer chain
_add, _mul, _exp = (partial(function, evaluate=False) for function in (sympy.Add, sympy.Mul, sympy.exp))


def as_exponentials(node: sympy.Expr) -> sympy.Expr | None:
    """A hyperbolic function, e or a decimal in terms of exp and rationals; None for any other node.

    Nothing is evaluated: SymPy would turn exp(log(x)) into x, which is defined in more places.
    """
    if isinstance(node, sympy.sinh | sympy.cosh | sympy.tanh | sympy.coth):
        sign, x = (-1 if isinstance(node, sympy.sinh | sympy.tanh) else 1), node.args[0]
        if isinstance(node, sympy.sinh | sympy.cosh):
            return _add(_mul(sympy.S.Half, _exp(x)), _mul(sign * sympy.S.Half, _exp(-x)))
        return _add(1, _mul(2 * sign, sympy.Pow(_add(_exp(_mul(2, x)), -sign), -1, evaluate=False)))
    if node is sympy.E:
        return _exp(1)
    return exact.to_sympy(notation.number(node)) if node.is_Float else None


def branches(node: sympy.Expr) -> tuple[sympy.Expr, sympy.Expr, sympy.Expr, sympy.Expr] | None:
    """For Abs, Max and Min: two terms a and b, and the node's value where a ≥ b and where a < b."""
    if isinstance(node, sympy.Abs):
        return node.args[0], sympy.S.Zero, node.args[0], -node.args[0]
    if isinstance(node, sympy.Max | sympy.Min):
        first, second, *rest = node.args
        one, other = (node.func(kept, *rest, evaluate=False) for kept in (first, second))
        return (first, second, one, other) if isinstance(node, sympy.Max) else (second, first, one, other)
    return None


def _branch(arithmetic: Arithmetic, test: Ball, above: Ball, below: Ball) -> Ball:
    if (sign := arithmetic.sign(test)) is None:
        return arithmetic.hull(above, below) if arithmetic.is_finite(test) else test
    return above if sign >= 0 else below


class Program:
    """Computes `outputs` from the values of `inputs`, which are symbols or any other subexpressions.

    >>> from verify.numeric.arithmetic import FLOATS
    >>> x = sympy.Symbol("x")
    >>> Program([x**2 / 4, sympy.exp(x - 3)], [x]).bind(FLOATS, 53)(3.0)
    (2.25, 1.0)
    """

    def __init__(self, outputs: Sequence[sympy.Expr], inputs: Sequence[sympy.Expr]) -> None:
        self._names = {node: f"x{n}" for n, node in enumerate(inputs)}
        self._lines: dict[str, str] = {}
        self._constants: dict[str, fmpq] = {}
        self._bound: dict[tuple[str, int], Callable[..., tuple[Ball, ...]]] = {}
        results = "".join(self._name(sympy.sympify(output, strict=True)) + "," for output in outputs)
        body = "".join(f"    {name} = {code}\n" for code, name in self._lines.items())
        arguments = ", ".join(f"x{n}" for n in range(len(inputs)))
        self._code = compile(f"def run({arguments}):\n{body}    return ({results})", "<formula>", "exec")

    def bind(self, arithmetic: Arithmetic, bits: int) -> Callable[..., tuple[Ball, ...]]:
        """The program as a function of balls, to be called inside `arithmetic.precision(bits)`."""
        key = (arithmetic.name, bits)
        if key not in self._bound:
            with arithmetic.precision(bits):
                scope = {name: arithmetic.rational(value) for name, value in self._constants.items()}
            scope |= {"exp": arithmetic.exp, "log": arithmetic.log, "inverse": arithmetic.inverse}
            scope |= {"elementary": elementary_values, "branch": partial(_branch, arithmetic)}
            exec(self._code, scope)  # the code holds only names that this class made up
            self._bound[key] = scope["run"]
        return self._bound[key]

    def _line(self, code: str) -> str:
        return self._lines.setdefault(code, f"v{len(self._lines)}")

    def _joined(self, operator: str, names: list[str]) -> str:
        while len(names) > 1:
            names = [self._line(operator.join(names[:_LONGEST_LINE])), *names[_LONGEST_LINE:]]
        return names[0]

    def _power(self, base: str, exponent: int) -> str:
        if exponent < 0:
            return self._power(self._line(f"inverse({base})"), -exponent)
        if exponent == 1:
            return base
        return self._line(f"{self._power(base, exponent // 2)} * {self._power(base, (exponent + 1) // 2)}")

    def _exponential(self, term: sympy.Expr) -> str:
        """exp(n·x) for a small n is a power of exp(x), which the terms of a sum share."""
        coefficient, rest = term.as_coeff_Mul(rational=True)
        if coefficient.is_Integer and 1 < abs(coefficient.p) <= 1_000 and rest != 1:
            return self._power(self._exponential(rest if coefficient.p > 0 else -rest), abs(coefficient.p))
        return self._line(f"exp({self._name(term)})")

    def _name(self, node: sympy.Expr) -> str:
        if node not in self._names:
            self._names[node] = self._translate(node)
        return self._names[node]

    def _translate(self, node: sympy.Expr) -> str:
        if node.is_Rational:
            name = f"c{len(self._constants)}"
            self._constants[name] = fmpq(node.p, node.q)
            return name
        if node.is_Add or node.is_Mul:
            return self._joined(" + " if node.is_Add else " * ", [self._name(part) for part in node.args])
        if isinstance(node, sympy.exp):
            return self._joined(" * ", [self._exponential(term) for term in sympy.Add.make_args(node.args[0])])
        if isinstance(node, sympy.log) and len(node.args) == 1:
            return self._line(f"log({self._name(node.args[0])})")
        if node.is_Pow:
            base = self._name(node.base)
            if node.exp.is_Integer and 0 < abs(node.exp.p) < 1 << 16:
                return self._power(base, node.exp.p)
            return self._line(f"exp({self._name(node.exp)} * log({base}))")
        if isinstance(node, Elementary) and node.args[0].is_Integer:
            values = "".join(self._exponential(argument) + "," for argument in node.args[1:])
            row = self._line(f"elementary(({values}), {self._name(sympy.S.One)})")
            return self._line(f"{row}[{node.args[0].p}]")
        if (rewritten := as_exponentials(node)) is not None:
            return self._name(rewritten)
        if found := branches(node):
            return self._line("branch({} - {}, {}, {})".format(*map(self._name, found)))
        raise InputError(
            f"cannot evaluate {str(node)[:60]}: use + − × ÷, powers, exp, log, hyperbolic functions, Abs, Max and Min"
        )
