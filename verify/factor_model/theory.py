"""What the toolkit is told about the factor model: its standing hypotheses, its values and its notation."""

from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cache
from random import Random
from typing import Any

import sympy
from flint import fmpq

from verify.errors import InputError
from verify.factor_model import symbols
from verify.factor_model.quantities import GENERAL, Formulas
from verify.kernel.axioms import all_of, forall, given
from verify.kernel.rules import Theorem
from verify.kernel.terms import FUNCTION, INTEGER, Definition, Term, as_term, equal, function, make, replaced, variable
from verify.language import functions
from verify.language.importer import define, term
from verify.language.statements import Equal, every
from verify.language.theory import Numbers, Theory

d, k, h = variable("d", INTEGER), variable("k", INTEGER), variable("h", FUNCTION)
beta, t = variable("beta"), variable("t")

_j, _h, _k = sympy.Symbol("j", integer=True), symbols.h, symbols.k
SYMMETRIC = every(_j, Equal(_h[_k - _j], _h[_j]), given=[_j >= 0, _j <= _k])
CONCAVE = every(_j, 2 * _h[_j] >= _h[_j - 1] + _h[_j + 1], given=[_j >= 1, _j <= _k - 1])


@dataclass(frozen=True)
class FactorTheory(Theory):
    """d ≥ 2, k ≥ 2, β ≥ 0, and h symmetric and concave.

    If `k` is a number, the statement is about the entries h[0], …, h[k]; of a symmetric h, only the first half occurs.
    """

    k: int | None = None
    is_symmetric: bool = True

    @property
    def names(self) -> Mapping[str, Term]:
        return {"d": d, "k": k, "h": h, "beta": beta, "t": t}

    @property
    def size(self) -> Term | None:
        return k

    def entry(self, position: int) -> Term:
        """h[position], for a k that is a number."""
        assert self.k is not None
        return h(min(position, self.k - position) if self.is_symmetric else position)

    def hypotheses(self, variables: Set[Term]) -> tuple[Term, ...]:
        found = []
        if d in variables:
            found.append(d >= 2)
        if k in variables or (h in variables and self.k is None):
            found.append(k >= 2)
        if beta in variables:
            found.append(beta >= 0)
        if h in variables and self.k is None:
            found += [term(SYMMETRIC), term(CONCAVE)]
        elif h in variables and self.k is not None:
            for i in range(1, self.k // 2 + 1 if self.is_symmetric else self.k):
                found.append(as_term(2) * self.entry(i) >= self.entry(i - 1) + self.entry(i + 1))
        return tuple(found)

    def scope(self, variables: Set[Term]) -> list[str]:
        letters = [letter for letter, x in (("d", d), ("k", k), ("h", h), ("β", beta)) if x in variables]
        listed = " and ".join(filter(None, [", ".join(letters[:-1]), *letters[-1:]]))
        words = [f"every {listed}"] if letters else []
        return [*words, f"k = {self.k}"] if self.k is not None else words

    def symbols(self, values: Mapping[str, Any]) -> Mapping[Any, Any]:
        found = {x: values[x.name] for x in (symbols.d, symbols.k, symbols.h, symbols.beta) if x.name in values}
        if self.k is not None and "h" in values:
            found |= {symbols.Energy(i, self.k): value for i, value in enumerate(values["h"])}
        return found

    def facts_about(self, term: Term, bits: int) -> list[Theorem]:
        from verify.factor_model.zeros import facts_about

        return facts_about(term, bits)

    def joined(self, other: Theory) -> Theory:
        if not isinstance(other, FactorTheory):
            return super().joined(other)
        if self.k is not None and other.k is not None and self != other:
            raise InputError("a statement mixes the sequences h of different models")
        return other if self.k is None else self

    @property
    def parameters(self) -> tuple[Term, ...]:
        return d, beta, h

    @property
    def logarithmic(self) -> tuple[Term, ...]:
        return beta, t

    def random_model(self, unknowns: Set[Term], fixed: Numbers, draw: Random) -> Numbers:
        return _sampling().random_model(self, unknowns, fixed, draw)

    def simple_models(self, unknowns: Set[Term], fixed: Numbers) -> Iterator[Numbers]:
        return _sampling().simple_models(self, unknowns, fixed)

    def bounds(self, term: Term, exact: Callable[[Term], Any], arithmetic: Any, bits: int) -> tuple[fmpq, fmpq]:
        from verify.factor_model.zero_bounds import bounds

        return bounds(term, exact, arithmetic, bits)

    def to_json(self, values: Mapping[Term, str]) -> tuple[dict[str, Any], Set[Term]]:
        return _sampling().to_json(self, values)

    def from_json(self, data: Mapping[str, Any]) -> Mapping[str, Any]:
        return _sampling().from_json(self, data)

    def model_at(self, counterexample: Mapping[str, Any]) -> Formulas:
        return Formulas(counterexample.get("d"), counterexample.get("k"), counterexample.get("h"))


@cache
def _sampling() -> Any:
    """That module is written in this one's variables, so it is imported late."""
    from verify.factor_model import sampling

    return sampling


@cache
def zeros() -> dict[str, Definition]:
    """By their letters: F(β, t, d, h, k); and its largest zero and its number of positive zeros, of d, k, β and h."""
    model, s = (d, k, beta, h), variable("s")
    named = define("F", [symbols.beta, symbols.t], GENERAL.F, "F(#1, #2)")
    F = term(named(symbols.beta, symbols.t))
    is_zero = equal(F, 0)
    is_largest = all_of(is_zero, forall(s, given(s > t, functions.unequal(replaced(F, {t: s}), 0))))
    largest = Definition("largest_zero", model, make("choose", function(t, is_largest)))
    count = Definition("positive_zeros", model, make("count", function(t, all_of(t > 0, is_zero))))
    functions.NOTATION.update({largest: "t^{+}(#3)", count: "n^{+}(#3)"})
    return {"F": F.data, "t": largest, "n": count}


def of_zeros(letter: str, degree: Term, inverse_temperature: Term, sequence: Sequence[Term]) -> Term:
    """t⁺ or n⁺, where `sequence` is the family h alone, or else its entries."""
    if len(sequence) == 1:
        return zeros()[letter](degree, k, inverse_temperature, sequence[0])
    j = variable("#", INTEGER)
    return zeros()[letter](
        degree, len(sequence) - 1, inverse_temperature, function(j, functions.looked_up(j, sequence))
    )
