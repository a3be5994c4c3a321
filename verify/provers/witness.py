"""A counterexample as users see it. SymPy is imported only when a value is looked up."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from verify.kernel.terms import Term, subterms
from verify.language.latex import latex, symbol_name
from verify.language.statements import Statement
from verify.provers import counterexamples
from verify.provers.counterexamples.storage import read_value, written_values


class Counterexample(Mapping[Any, Any]):
    """Exact values at which a statement fails. Look them up by symbol or by name, or hand the whole to `subs`.

    >>> from verify import Model, beta, t
    >>> M = Model(d=3, k=3)
    >>> point = M.prove(M.F <= 0, given=t >= 0).counterexample
    >>> point["d"], len(point["h"]), point["beta"] == point[beta], M.F.subs(point).is_number
    (3, 4, True, True)
    """

    def __init__(self, statement: Statement, point: Mapping[Term, Term]) -> None:
        self._statement = statement
        self._json = counterexamples.to_json(statement.proposition, dict(point))

    @cached_property
    def _by_name(self) -> dict[str, Any]:
        import sympy

        return {
            name: sympy.Tuple(*map(_number, value)) if isinstance(value, list) else _number(value)
            for name, value in self._json.items()
        }

    @cached_property
    def _by_symbol(self) -> dict[Any, Any]:
        """The statement's own symbols and the model's, and a plain symbol for any other name."""
        from verify.language.exporter import to_sympy

        proposition, own = self._statement.proposition, self._statement.symbols
        found = dict(proposition.theory.symbols(self._by_name))
        taken = {str(symbol) for symbol in found}
        for unknown, value in counterexamples.from_json(proposition, self._json).items():
            symbol = to_sympy(unknown, own)
            if str(getattr(symbol, "base", symbol)) not in taken:
                found[symbol] = _expression(value)
        return found

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, str):
            return ({str(symbol): value for symbol, value in self._by_symbol.items()} | self._by_name)[key]
        return self._by_symbol[key]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._by_symbol)

    def __len__(self) -> int:
        return len(self._by_symbol)

    def to_json(self) -> dict[str, Any]:
        """The values by name: a model's d and k as integers, its h as a list, and every other number as exact text."""
        return dict(self._json)

    def check(self) -> None:
        """Return if the kernel finds the statement false at these values. Otherwise raise Rejected."""
        proposition = self._statement.proposition
        counterexamples.refute(proposition, counterexamples.from_json(proposition, self._json))

    def __repr__(self) -> str:
        return counterexamples.describe(self._json) or "(there is no variable)"

    def _repr_latex_(self) -> str:
        return f"${values_latex(self._json)}$"


def values_latex(values: Mapping[str, Any]) -> str:
    """Values in their JSON form, as LaTeX."""
    written = written_values(values, lambda value: latex(read_value(value, "a value")), r"\left({}\right)")
    return r",\ ".join(f"{symbol_name(name)} = {value}" for name, value in written.items())


def _number(value: int | str) -> Any:
    return _expression(read_value(value, "a value"))


def _expression(value: Term) -> Any:
    from verify.language.exporter import to_sympy, zero_between
    from verify.numeric.unrolling import is_root, root_parts

    roots: dict[Term, Any] = {}
    for node in subterms(value):
        if is_root(node):
            roots[node] = zero_between(*root_parts(node), roots)
    return to_sympy(value, {}, roots)
