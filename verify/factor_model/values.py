"""Put a model's d, k and h into a formula. On the kernel's terms no pole cancels and no sign is guessed."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from verify import limits
from verify.budget import check_time
from verify.errors import InputError
from verify.factor_model import symbols
from verify.factor_model.quantities import GENERAL
from verify.factor_model.theory import FactorTheory, d, h, k, zeros
from verify.kernel.expansion import CONSTANT, expanded
from verify.kernel.symbolic import written_out
from verify.kernel.terms import INTEGER, ONE, ZERO, Definition, Term, as_term, function, make, unfolded, variable
from verify.language import functions
from verify.language.functions import ARGUMENTS
from verify.language.importer import term
from verify.language.parser import parse
from verify.language.theory import Theory

_LAST = variable(symbols.last.name)
_WRITTEN_OUT = 6  # up to this many arguments, an elementary symmetric polynomial is written out


@cache
def _quantities() -> dict[str, Term]:
    """The formulas that a text may name."""
    F = zeros()["F"]
    found = {"F": F(*F.parameters)}
    for name in ("m", "slope", "bethe"):
        body = term(getattr(GENERAL, name))
        parameters = tuple(x for x in F.parameters if x in body.variables)
        found[name] = Definition(name, parameters, body)(*parameters)
    return found


@dataclass(frozen=True)
class ModelTheory(FactorTheory):
    """The theory of one `Model`. `given` has those of d, k and h that it was given, as pairs of a name and a value."""

    given: tuple[tuple[str, Any], ...] = ()

    @property
    def names(self) -> Mapping[str, Term]:
        return {**super().names, **_quantities()}

    @property
    def values(self) -> Mapping[str, Any]:
        return {name: list(value) if name == "h" else value for name, value in self.given}

    def joined(self, other: Theory) -> Theory:
        if not isinstance(other, FactorTheory):
            return super().joined(other)
        if other.k is None:
            return self
        if self.k is None:
            return replace(self, k=other.k, is_symmetric=other.is_symmetric)
        if other.k != self.k:
            raise InputError(f"the relation is about a model with another k than {self.k}")
        if other.is_symmetric != self.is_symmetric and (other.is_symmetric or "k" not in self.values):
            raise InputError("the relation mixes a symmetric h with one that need not be")
        if other.is_symmetric != self.is_symmetric:
            raise InputError("the relation and the model differ in whether h is symmetric")
        return self

    def with_values(self, formula: Term) -> Term:
        if self.k is not None and "k" not in self.values and k in formula.variables:
            raise InputError("the relation has both a symbolic k and the h of a model with a given k")
        return _Substitution(self)(formula) if self.given else formula


class _Substitution:
    """Puts in the values, does the arithmetic of whole numbers, and writes out the sums whose length is then known."""

    def __init__(self, theory: ModelTheory) -> None:
        values = theory.values
        self._done = {x: as_term(values[name]) for name, x in (("d", d), ("k", k)) if name in values}
        self._size: int | None = values.get("k")
        self._affected, self._depth = set(self._done), 0
        if self._size is not None:
            self._done[_LAST] = variable(f"t_{self._size - 1}")
            self._affected |= {h, ARGUMENTS, _LAST}
            positions = range(self._size + 1)
            self._energies = list(map(parse, values["h"]) if "h" in values else map(theory.entry, positions))

    def __call__(self, node: Term) -> Term:
        if node not in self._done:
            check_time()
            is_untouched = not node.args or (node.variables and self._affected.isdisjoint(node.variables))
            self._done[node] = node if is_untouched else self._rebuilt(node)
        return self._done[node]

    def _rebuilt(self, node: Term) -> Term:
        if node.op == "function":
            return self._function(node)
        if node.op == "defined" and not functions.is_standard(node.data):
            return self._definition(node)
        if self._size is not None and node.op == "apply" and node.args[0] in (h, ARGUMENTS):
            return self._entry(node.args[0], self(node.args[1]))
        if node.op in ("sum", "elementary") and (found := self._of_known_length(node)) is not None:
            return found
        args = tuple([self(arg) for arg in node.args])
        if node.op == "defined" and node.data == functions.POW:
            return functions.raised(*args)
        return _computed(Term(node.op, args, node.data))

    def _function(self, node: Term) -> Term:
        self._depth += 1
        x = variable(f"#{self._depth}")
        return function(x, self(node(x)))

    def _definition(self, node: Term) -> Term:
        """The zeros of F stay folded, with a table for h. Any other definition is opened."""
        if node.data not in (zeros()["t"], zeros()["n"]):
            return self(unfolded(node, lambda definition: definition != node.data))
        if self._size is None or node.args[-1] is not h:
            return node.data(*map(self, node.args))
        j = variable("#", INTEGER)
        return node.data(*map(self, node.args[:-1]), function(j, functions.looked_up(j, self._energies)))

    def _entry(self, family: Term, index: Term) -> Term:
        name = "h" if family is h else "t"
        if _whole(index) is None:
            raise InputError(f"with a given k, an index of {name} must be a number")
        if family is h:
            return self._energies[limits.within("an index of h", _whole(index), 0, len(self._energies) - 1)]
        return variable(f"t_{limits.within('an index of t', _whole(index), 1, limits.MAX_K)}")

    def _of_known_length(self, node: Term) -> Term | None:
        first, last = (_whole(self(arg)) for arg in node.args[:2])
        low = first if node.op == "sum" else 1
        if low is None or last is None or not -1 <= last - low <= limits.MAX_K:
            return None
        terms = [self(node.args[2](i)) for i in range(low, last + 1)]
        if node.op == "sum":
            return make("add", *terms) if terms else ZERO
        if first is not None and last <= _WRITTEN_OUT and 0 <= first <= last:
            return functions.elementary_values(terms, ONE)[first]
        j = variable("#", INTEGER)
        return make("elementary", self(node.args[0]), last, function(j, functions.looked_up(j, terms, 1)))


def _whole(node: Term) -> int | None:
    return int(node.data.p) if node.op == "number" and node.is_integer else None


def _computed(node: Term) -> Term:
    """The value of an operation on rationals, if it has one; otherwise the term."""
    if any(arg.op != "number" for arg in node.args):
        return node
    if node.op == "binomial":
        n, i = map(_whole, node.args)
        return written_out(node) if n is not None and i is not None and 0 <= i <= n <= limits.MAX_K else node
    if node.op in ("add", "mul", "power", "inverse") and expanded(node).keys() <= {CONSTANT}:
        return as_term(expanded(node).get(CONSTANT, 0))
    return node
