"""The one interface by which a model tells the toolkit about its symbols."""

from collections.abc import Callable, Iterator, Mapping, Set
from dataclasses import dataclass
from random import Random
from typing import Any

from flint import fmpq

from verify.errors import InputError, Undecided
from verify.kernel.rules import Theorem
from verify.kernel.terms import Term

Numbers = Mapping[Term, fmpq]
"""Values of variables, and of entries of families such as h[2]."""


@dataclass(frozen=True)
class Theory:
    """What goes without saying about some variables. This base class is the empty theory, which says nothing.

    A model's SymPy symbols have an attribute `theory`, so a statement that mentions one of them takes it on.

    >>> import sympy
    >>> from verify import prove, term
    >>> class Potts(Theory):
    ...     def hypotheses(self, variables):
    ...         return (term(q >= 2),) if term(q) in variables else ()
    >>> class Colours(sympy.Symbol):
    ...     theory = Potts()
    >>> q = Colours("q", integer=True)
    >>> prove(1 / q < 1).status
    'proved'
    """

    @property
    def names(self) -> Mapping[str, Term]:
        """What names mean in a statement that is given as text."""
        return {}

    @property
    def size(self) -> Term | None:
        """The integer variable that fixes the lengths of the model's sums."""
        return None

    @property
    def values(self) -> Mapping[str, int | list[str]]:
        """The values that the model puts in for its symbols, by name, in their JSON form."""
        return {}

    def hypotheses(self, variables: Set[Term]) -> tuple[Term, ...]:
        """The standing hypotheses of a statement that mentions these variables of the model."""
        return ()

    def scope(self, variables: Set[Term]) -> list[str]:
        """In words, what these variables of the model range over."""
        return [f"every {', '.join(sorted(x.data[0] for x in variables))}"] if variables else []

    def with_values(self, formula: Term) -> Term:
        """The formula with the model's `values` put in."""
        return formula

    def notation(self, term: Term) -> str | None:
        """The LaTeX of a variable, or of a definition with #1, #2, … for its arguments; None for the usual one."""
        return None

    def symbols(self, values: Mapping[str, Any]) -> Mapping[Any, Any]:
        """The model's SymPy symbols with their values, from a counterexample's values by name."""
        return {}

    def joined(self, other: "Theory") -> "Theory":
        """The theory of a statement that mentions symbols of both."""
        if other in (self, EMPTY):
            return self
        if self == EMPTY:
            return other
        raise InputError("a statement mixes the symbols of two different models")

    @property
    def parameters(self) -> tuple[Term, ...]:
        """The variables and families whose values `random_model` proposes."""
        return ()

    @property
    def logarithmic(self) -> tuple[Term, ...]:
        """The variables whose simplest values are logarithms of rationals."""
        return ()

    def random_model(self, unknowns: Set[Term], fixed: Numbers, draw: Random) -> Numbers:
        """Values for the parameters among the unknowns. `fixed` has the size, and may have one of `simple_models`."""
        return fixed

    def simple_models(self, unknowns: Set[Term], fixed: Numbers) -> Iterator[Numbers]:
        """`fixed` with values for some parameters, the simplest first. A counterexample is sought among these."""
        yield fixed

    def bounds(self, term: Term, exact: Callable[[Term], Any], arithmetic: Any, bits: int) -> tuple[fmpq, fmpq]:
        """Rigorous bounds on a term that is defined by `choose` or `count`, where `exact` gives its arguments."""
        raise Undecided(f"there is no way to compute {term.data.name}")

    def facts_about(self, term: Term, bits: int) -> list[Theorem]:
        """For such a term with no variables: `term == number`, or `term >= number` and `term <= number`."""
        return []

    def to_json(self, values: Mapping[Term, str]) -> tuple[dict[str, Any], Set[Term]]:
        """The model's part of a counterexample, from the text of each value; and the unknowns that this covers."""
        return {}, set()

    def from_json(self, data: Mapping[str, Any]) -> Mapping[str, Any]:
        """The counterexample with the model's part spelled out as one number for each name, such as h_2."""
        return data

    def model_at(self, counterexample: Mapping[str, Any]) -> object:
        """The model to which a counterexample in JSON form belongs. A claim's `exhibits` are given it."""
        return None


EMPTY = Theory()
