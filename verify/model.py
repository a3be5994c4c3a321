"""`Model`: the formulas of a factor model, with the questions that can be asked of it."""

from typing import TYPE_CHECKING

import sympy
from sympy import Expr

from verify import limits
from verify.checker.statements import Every, Relation, Statement, relation, relations, subterms
from verify.checker.steps import Step
from verify.errors import InputError
from verify.factor_model import symbols
from verify.factor_model.quantities import Formulas
from verify.numeric import exact, notation
from verify.numeric.elementary import Argument

if TYPE_CHECKING:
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

    def _own(self, side: Expr) -> Expr:
        """The expression with this model's values for d, k and h, and with its derivatives carried out."""
        nodes = list(subterms(side))
        if any(isinstance(node, sympy.Derivative | sympy.Subs) for node in nodes):
            return self._own(side.replace(lambda n: isinstance(n, sympy.Derivative | sympy.Subs), _carried_out))
        energies = [node for node in nodes if isinstance(node, symbols.Energy)]
        if self.has_k and any(x.size != self.k for x in energies):
            raise InputError(f"the relation is about a model with another k than {self.k}")
        if self.sequence is not None:
            side = side.xreplace({x: self.h[x.position] for x in energies})
        general = (symbols.d, symbols.k, symbols.h, symbols.last)
        if any(node in general or isinstance(node, Argument) for node in nodes):
            side = self.specialise(side)
            if self.has_k and symbols.h in subterms(side):
                raise InputError("with a given k, an index of h must be a number")
        return side

    def _statement(self, claim: object, given: object) -> Statement:
        parts = [relation(claim), *relations(given)]
        if self.has_k and any(isinstance(part, Every) for part in parts):
            raise InputError("with a given k, list the hypotheses one by one instead of using every(...)")
        conclusion, *hypotheses = (
            part.substituted({symbols.d: sympy.S(self.d)})
            if isinstance(part, Every)
            else Relation(self._own(part.lhs), part.op, self._own(part.rhs))
            for part in parts
        )
        statement = Statement(conclusion, hypotheses)
        if symbols.size_of_h(statement.variables) and symbols.k in statement.variables:
            raise InputError("the relation has both a symbolic k and the h of a model with a given k")
        own = {x.name for x in statement.variables if not isinstance(x, symbols.Parameter)}
        if _is_about_model(statement) and (names := own & {"d", "k", "h"}):
            raise InputError(f"a symbol of your own shares the name {min(names)} with the model; import it from verify")
        return statement

    def prove(self, relation: object, given: object = (), *, seconds: float = 20, seed: int = 0) -> "Result":
        """Prove or refute an equation or inequality, for all values of its symbols that satisfy `given`.

        `given` is a relation or a list of them. β ≥ 0, d ≥ 2, and h symmetric and concave go without saying; every
        other symbol, t among them, ranges over all real numbers. After `seconds` the result is "undecided".

        >>> from verify import t
        >>> M = Model(d=3, k=4)
        >>> M.prove(M.F.diff(t, 2) <= 0, given=t >= 0).status
        'proved'
        >>> M.prove(M.F.diff(t, 2) <= 0).status
        'refuted'
        """
        from verify.provers.automatic import decide
        from verify.provers.budget import Budget, OutOfTime
        from verify.provers.result import Result

        budget, given = Budget(seconds), () if given is None else given
        seed = limits.within("the seed", seed, -limits.MAX_SEED, limits.MAX_SEED)
        try:
            statement = budget.run(lambda: self._statement(relation, given))
        except OutOfTime:
            reason = f"the formulas were not written out within {budget.seconds:g} s"
            return Result(Statement(relation, given), "undecided", reason=reason, seconds=budget.seconds - budget.left)
        return decide(statement, budget, seed, self if _is_about_model(statement) else Formulas(), _known_steps)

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
    return bool(statement.standing) or symbols.t in statement.variables or not statement.variables


def _known_steps() -> list[Step]:
    """The steps of the proofs of the paper's claims."""
    from verify.claims.catalogue import Catalogue
    from verify.claims.obligations import with_premises

    return with_premises(part for claim in Catalogue().values() for part in claim.parts if isinstance(part, Step))


def _carried_out(node: Expr) -> Expr:
    done = node.expr.diff(*node.variables) if isinstance(node, sympy.Derivative) else node.doit(deep=False)
    if done.has(sympy.Derivative, sympy.Subs):
        raise InputError(f"cannot differentiate {str(node.expr)[:60]}")
    return done
