"""Elementary symmetric polynomials of exponentials, as a SymPy function of any number of arguments."""

from typing import Any

import sympy

from verify.language.functions import elementary_values


class Argument(sympy.Function):
    """t_j for a symbolic j."""

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        return f"t_{{{printer._print(self.args[0])}}}" + (f"^{{{exp}}}" if exp else "")


class Arguments(sympy.Function):
    """The run t_1, …, t_n for a symbolic n. It stands only among the arguments of `Elementary`.

    `Arguments(n, u)` is the run u(1), …, u(n) instead, for a `Lambda` or an `IndexedBase` u.
    """

    def _latex(self, printer: Any) -> str:
        return rf"t_1,\dots,t_{{{printer._print(self.args[0])}}}"


class Elementary(sympy.Function):
    """Elementary(i, t₁, …, t_n) is the sum of exp(Σ_{j∈S} t_j) over the subsets S of size i; so 0 unless 0 ≤ i ≤ n.

    >>> a, b = sympy.symbols("a b")
    >>> Elementary(1, a, b).doit(), Elementary(2, a, a, a)
    (exp(a) + exp(b), 3*exp(2*a))
    """

    @classmethod
    def eval(cls, degree: sympy.Expr, *arguments: sympy.Expr) -> sympy.Expr | None:
        if degree == 0:
            return sympy.S.One
        if degree.is_Integer and degree < 0:
            return sympy.S.Zero
        if any(isinstance(argument, Arguments) for argument in arguments):
            return None
        if degree.is_Integer and degree > len(arguments):
            return sympy.S.Zero
        if len(set(arguments)) == 1:
            return sympy.binomial(len(arguments), degree) * sympy.exp(degree * arguments[0])
        if degree.is_Integer and all(argument.is_number for argument in arguments):
            return cls._imp_(degree, *arguments, exp=sympy.exp)
        return None

    @staticmethod
    def _imp_(degree: int, *arguments: Any, exp: Any = None) -> Any:
        """The value; SymPy's `lambdify` and `evalf` look for this name."""
        import mpmath

        return elementary_values([(exp or mpmath.exp)(argument) for argument in arguments], 1)[int(degree)]

    def fdiff(self, argindex: int = 1) -> sympy.Expr:
        if argindex == 1 or isinstance(self.args[argindex - 1], Arguments):
            raise sympy.core.function.ArgumentIndexError(self, argindex)
        others = self.args[1 : argindex - 1] + self.args[argindex:]
        return sympy.exp(self.args[argindex - 1]) * Elementary(self.args[0] - 1, *others)

    def doit(self, **hints: object) -> sympy.Expr:
        if not self.args[0].is_Integer or self.has(Arguments):
            return self
        return sympy.expand_mul(self._imp_(*self.args, exp=sympy.exp))

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        degree, *arguments = map(printer._print, self.args)
        return rf"e_{{{degree}}}({','.join(arguments)})" + (f"^{{{exp}}}" if exp else "")
