"""A paper's named notation: what each name means, and where a term spells one out."""

from collections.abc import Mapping
from functools import cache

from verify.kernel.terms import Definition, Term
from verify.language.functions import NOTATION
from verify.language.latex import LatexPrinter
from verify.reports.names import Names


def shown_parameters(definition: Definition) -> list[Term]:
    """The parameters that the definition's notation shows."""
    template = NOTATION.get(definition)
    return [x for n, x in enumerate(definition.parameters, 1) if template is None or f"#{n}" in template]


class Notation:
    """`meanings` has words for definitions, in the order in which they build on each other, or for their names."""

    def __init__(self, meanings: Mapping[Definition | str, str]) -> None:
        self._meanings = meanings
        self.printer = cache(LatexPrinter)  # for each theory; a later report may have other LaTeX for a name
        self.names = Names({key: shown_parameters(key) for key in meanings if isinstance(key, Definition)})

    def meaning(self, definition: Definition) -> str:
        return self._meanings.get(definition) or self._meanings.get(definition.name, "")

    def body(self, definition: Definition) -> Term:
        """The formula of a definition, in the names before it."""
        return self.names.bodies[definition] if definition in self.names.bodies else self.names.fold(definition.body)

    def position(self, definition: Definition) -> int:
        """Where the paper lists the definition. One that it does not list comes last."""
        listed = (n for n, key in enumerate(self._meanings) if key in (definition, definition.name))
        return next(listed, len(self._meanings))
