"""The one interface by which a model tells the toolkit about its symbols."""

from collections.abc import Mapping, Set
from dataclasses import dataclass

from verify.errors import InputError
from verify.kernel.terms import Term


@dataclass(frozen=True)
class Theory:
    """What goes without saying about some variables. This base class is the empty theory, which says nothing.

    A model's SymPy symbols have an attribute `theory`, so a statement that mentions one of them takes it on.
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

    def with_values(self, formula: Term) -> Term:
        """The formula with the model's `values` put in."""
        return formula

    def notation(self, term: Term) -> str | None:
        """The LaTeX of a variable, or of a definition with #1, #2, … for its arguments; None for the usual one."""
        return None

    def joined(self, other: "Theory") -> "Theory":
        """The theory of a statement that mentions symbols of both."""
        if other in (self, EMPTY):
            return self
        if self == EMPTY:
            return other
        raise InputError("a statement mixes the symbols of two different models")


EMPTY = Theory()
