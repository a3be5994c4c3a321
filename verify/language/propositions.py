"""A statement in the kernel's terms. Every verdict is about the `formula` of one of these."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from verify.kernel.axioms import all_of
from verify.kernel.rules import substituted
from verify.kernel.terms import Term, Value, as_term, make, subterms, unfolded
from verify.language.definedness import conditions, with_conditions
from verify.language.theory import EMPTY, Theory


def by_name(x: Term) -> tuple[str, str]:
    """The order of variables in which t_2 comes before t_10."""
    name = x.data[0]
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(9), name), name


@dataclass(frozen=True)
class Proposition:
    """Wherever `standing` and `given` hold, the conditions of `domain` hold and so does the `conclusion`.

    `standing` comes from the theory. `given` has the declared signs and the user's hypotheses, each after its own
    conditions of definedness. `domain` has those of the conclusion.
    """

    standing: tuple[Term, ...]
    given: tuple[Term, ...]
    domain: tuple[Term, ...]
    conclusion: Term
    theory: Theory = EMPTY

    @classmethod
    def of(
        cls, conclusion: Term, given: Iterable[Term] = (), standing: Iterable[Term] = (), theory: Theory = EMPTY
    ) -> "Proposition":
        """The proposition with these formulas, and with their conditions of definedness."""
        return cls(tuple(standing), with_conditions(given), tuple(conditions(conclusion)), conclusion, theory)

    @property
    def hypotheses(self) -> tuple[Term, ...]:
        return self.standing + self.given

    @cached_property
    def formula(self) -> Term:
        return make("implies", all_of(*self.hypotheses), all_of(*self.domain, self.conclusion))

    @cached_property
    def variables(self) -> tuple[Term, ...]:
        """The free variables, families among them, sorted by name."""
        return tuple(sorted(self.formula.variables, key=by_name))

    @cached_property
    def size(self) -> Term | None:
        """The integer variable that fixes the lengths of the sums, if one does."""
        if self.theory.size in self.variables:
            return self.theory.size
        ends: list[Term] = []
        for node in subterms(unfolded(self.formula)):
            if node.op in ("sum", "elementary"):
                ends += node.args[:2] if node.op == "sum" else node.args[1:2]
        found = {x for end in ends for x in end.variables if x.is_integer}
        return found.pop() if len(found) == 1 else None

    def at(self, values: Mapping[Term, Value]) -> "Proposition":
        """With values for some variables. Its formula is the kernel's instance of this one's."""
        instance = substituted(self.formula, list(values), [as_term(value) for value in values.values()])
        hypotheses, goals = (side.args for side in instance.args)
        count = len(self.standing)
        return Proposition(hypotheses[:count], hypotheses[count:], goals[:-1], goals[-1], self.theory)

    def assuming(self, *formulas: Term) -> "Proposition":
        """With more hypotheses."""
        return replace(self, given=self.given + formulas)

    def assuming_defined(self) -> "Proposition":
        """With the conclusion's conditions of definedness among the hypotheses."""
        return replace(self, given=tuple(dict.fromkeys(self.given + self.domain)), domain=())
