"""`Model`: the formulas of a factor model, with the questions that can be asked of it."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

import sympy

from verify.errors import Rejected
from verify.factor_model import symbols
from verify.factor_model.quantities import Formulas
from verify.language.functions import ARGUMENTS
from verify.language.statements import Formula, Given, Statement
from verify.numeric import notation

if TYPE_CHECKING:
    from verify.factor_model.values import ModelTheory
    from verify.kernel.rules import Theorem
    from verify.phases.diagram import PhaseDiagram
    from verify.phases.solution import FixedPoints, Solution
    from verify.provers.result import Result


class Model(Formulas):
    """A factor model on (d, k)-biregular graphs, or all models with whichever of d, k and h are left out.

    Each variable lies in d factors, and a factor whose k spins hold i ones has the weight exp(−β·h[i]). The sequence
    h is symmetric and concave. The attributes F, m, bethe and the others are SymPy expressions in t, β and h.

    >>> Model(d=3, h=[0, 1, 0]).F
    -t + 2*log(exp(t) + exp(-beta)) - 2*log(exp(-beta + t) + 1)
    >>> Model(d=3, k=4)
    Model(d=3, k=4)
    """

    def prove(
        self,
        relation: Formula,
        given: Given = (),
        *,
        integers: str | Iterable[object] = (),
        assume_defined: bool = False,
        seconds: float = 20,
        seed: int = 0,
    ) -> "Result":
        """As `verify.prove`, with this model's values put in for d, k and h.

        β ≥ 0, d ≥ 2, and h symmetric and concave go without saying; every other symbol, t among them, ranges over all
        real numbers. In a text, d, k, h, beta, t, F, m, slope and bethe are the model's.

        >>> from verify import t
        >>> M = Model(d=3, k=4)
        >>> M.prove(M.F.diff(t, 2) <= 0, given=t >= 0).status
        'proved'
        >>> M.prove("diff(F, t, 2) <= 0").status
        'refuted'
        """
        from verify.provers.result import verdict_on

        ask = partial(Statement, relation, given, integers=integers, assume_defined=assume_defined)
        statement = ask(theory=self._theory)
        if not _is_about_model(statement):
            return verdict_on(ask(), seconds, seed)
        return verdict_on(statement, seconds, seed, _theorems_of_paper)

    @property
    def _theory(self) -> "ModelTheory":
        from verify.factor_model.values import ModelTheory

        entries = tuple(map(notation.text, self.sequence)) if self.sequence else None
        given = {"d": self.d, "k": self.k, "h": entries}
        values = tuple((name, value) for name, value in given.items() if isinstance(value, int | tuple))
        return ModelTheory(self.k if self.has_k else None, given=values)

    def fixed_points(self, beta: object, digits: int = 30) -> "FixedPoints":
        """Every zero t ≥ 0 of F(β, ·), ascending, with proof that there are no others. The model needs d and h.

        >>> [point.t for point in Model(d=3, h=[0, 1, 0]).fixed_points("log(4)", digits=8)]
        [0, 1.9248473…]
        """
        from verify.phases.solution import fixed_points

        return fixed_points(self, beta, digits)

    def solve(self, beta: object, digits: int = 30) -> "Solution":
        """The fixed points at β, and bounds on the limiting free energy, which meet until the largest zero jumps.

        >>> Model(d=3, h=[0, 1, 0]).solve(0, digits=6).free_energy
        free energy = 0.693147…
        """
        from verify.phases.solution import solve

        return solve(self, beta, digits)

    def phase_diagram(self, digits: int = 30) -> "PhaseDiagram":
        """β_c, the folds and the coexistence points over all β ≥ 0, and whether Lemma 2 and Theorem 3 hold here.

        >>> Model(d=3, h=[0, 1, 0]).phase_diagram(digits=6).beta_c
        1.09861…
        """
        from verify.phases.diagram import phase_diagram

        return phase_diagram(self, digits)

    def _parts(self) -> dict[str, object]:
        """What was given, each as Python would read it."""
        entries = [notation.text(value) for value in self.sequence or ()]
        h = [int(entry) if len(entry) < 100 and entry.lstrip("-").isdigit() else entry for entry in entries]
        parts = {"d": self.d, "k": None if h else self.k, "h": h or None}
        return {name: value for name, value in parts.items() if isinstance(value, int | list)}

    def __repr__(self) -> str:
        return f"Model({', '.join(f'{name}={value}' for name, value in self._parts().items())})"

    def _repr_latex_(self) -> str:
        d = rf"d = {self.d}" if isinstance(self.d, int) else r"d \ge 2"
        k = rf"k = {self.k}" if self.has_k else r"k \ge 2"
        h = r"h \text{ symmetric and concave}" if self.sequence is None else f"h = {sympy.latex(self.h)}"
        return rf"$\text{{Model:}}\quad {d},\quad {k},\quad {h}$"


def _is_about_model(statement: Statement) -> bool:
    """A statement with no variable counts, since the model's formulas may have been given values."""
    conclusion, given = statement.as_asked
    names = {x.data[0] for formula in (conclusion, *given) for x in formula.variables}
    own = {name for name, symbol in statement.symbols.items() if type(symbol) is sympy.Symbol and symbol != symbols.t}
    return not names or not (names - own).isdisjoint({"d", "k", "h", "beta", "t", ARGUMENTS.data[0]})


def _theorems_of_paper() -> list["Theorem"]:
    """The steps of the proofs of the paper's claims."""
    from verify.auditing import catalogue
    from verify.claims.obligations import with_premises
    from verify.tactics.steps import Step

    parts = (part for claim in catalogue().values() for part in claim.parts if isinstance(part, Step) and part.rule)
    theorems = []
    for step in with_premises(parts):
        with suppress(Rejected):
            theorems.append(step.theorem())
    return theorems
