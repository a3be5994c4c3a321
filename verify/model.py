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
from verify.numeric import exact, notation

if TYPE_CHECKING:
    from verify.factor_model.values import ModelTheory
    from verify.kernel.rules import Theorem
    from verify.phases.diagram import PhaseDiagram
    from verify.phases.plane import PhasePlane
    from verify.phases.solution import FixedPoints, Solution
    from verify.phases.sweep import Sweep
    from verify.provers.result import Result


class Model(Formulas):
    """A factor model on (d, k)-biregular graphs, or all models with whichever of d, k and h are left out.

    Each variable lies in d factors, and a factor whose k spins hold i ones has the weight exp(−β·h[i]). A given h
    may be any sequence, and `weights` may stand in place of h and β. An h that is left out is concave, and symmetric
    unless `symmetric=False`. The attributes F, m, bethe and the others are SymPy expressions in t, β and h.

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

        self._require_energies()
        values = tuple((name, tuple(v) if isinstance(v, list) else v) for name, v in self.values.items())
        return ModelTheory(self.k if self.has_k else None, self.is_symmetric, values)

    def fixed_points(self, beta: object = None, digits: int = 30, *, field: object = 0) -> "FixedPoints":
        """Every zero of F, ascending, with proof that there are no others. The model needs d, and h or weights.

        If h is symmetric and the field is 0, F is odd and only t ≥ 0 is listed.

        >>> [point.t for point in Model(d=3, h=[0, 1, 0]).fixed_points("log(4)", digits=8)]
        [0, 1.9248473…]
        """
        from verify.phases.solution import fixed_points

        return fixed_points(self, beta, digits, field=field)

    def solve(self, beta: object = None, digits: int = 30, *, field: object = 0) -> "Solution":
        """The fixed points and the limiting free energy. For an h that is not concave, that is only a prediction.

        >>> Model(d=3, h=[0, 0, 0, -1]).solve(2, digits=6, field="-3/2").free_energy
        free energy = 0.514461…
        """
        from verify.phases.solution import solve

        return solve(self, beta, digits, field=field)

    def sweep(self, beta: object = None, *, field: object = 0, steps: int = 101, digits: int = 30) -> "Sweep":
        """`solve` at evenly spaced values of β or of the field, whichever is a range such as "0..2" or (0, 2).

        >>> Model(d=3, h=[0, 1, 0]).sweep(2, field=(-1, 1), steps=3)
        3 steps of the field from -1 to 1, with 4 fixed points in all.
        """
        from verify.phases.sweep import sweep

        return sweep(self, beta, field, steps, digits)

    def phase_diagram(self, digits: int = 30) -> "PhaseDiagram | PhasePlane":
        """β_c, the folds and the coexistence points over all β ≥ 0, and whether Lemma 2 and Theorem 3 hold here.

        For an h that is not symmetric or not concave, this is `phase_plane`.

        >>> Model(d=3, h=[0, 1, 0]).phase_diagram(digits=6).beta_c
        1.09861…
        """
        from verify.phases.diagram import has_diagram, phase_diagram

        return phase_diagram(self, digits) if has_diagram(self) else self.phase_plane(digits=digits)

    def phase_plane(self, beta: object = None, digits: int = 30) -> "PhasePlane":
        """Every critical point in a range of β such as "0..2", at any field; the spinodals and coexistence lines.

        >>> [(point.beta, point.field) for point in Model(d=3, h=[0, 0, 0, -1]).phase_plane(digits=6).critical_points]
        [(1.60943…, -1.38629…)]
        """
        from verify.phases.plane import phase_plane

        return phase_plane(self, beta, digits)

    def _parts(self) -> dict[str, object]:
        """What was given, each as Python would read it."""
        entries = [notation.text(value) for value in self.sequence or ()]
        h = [int(entry) if len(entry) < 100 and entry.lstrip("-").isdigit() else entry for entry in entries]
        w = [int(value.p) if value.q == 1 and value < 10**99 else str(value) for value in self.weights or ()]
        parts = {"d": self.d, "k": None if h or w else self.k, "h": h or None, "weights": w or None}
        if not (h or w or self.is_symmetric):
            parts["symmetric"] = False
        return {name: value for name, value in parts.items() if isinstance(value, int | list)}

    def __repr__(self) -> str:
        return f"Model({', '.join(f'{name}={value}' for name, value in self._parts().items())})"

    def _repr_latex_(self) -> str:
        d = rf"d = {self.d}" if isinstance(self.d, int) else r"d \ge 2"
        k = rf"k = {self.k}" if self.has_k else r"k \ge 2"
        if self.weights is not None:
            h = f"w = {sympy.latex(tuple(map(exact.to_sympy, self.weights)))}"
        elif self.sequence is not None:
            h = f"h = {sympy.latex(self.h)}"
        else:
            h = r"h \text{ symmetric and concave}" if self.is_symmetric else r"h \text{ concave}"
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
