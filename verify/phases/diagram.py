"""The phase diagram of one model over all β ≥ 0, and whether the paper's Lemma 2 and Theorem 3 hold for it."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from verify import limits
from verify.errors import InputError, Rejected, Undecided
from verify.factor_model.quantities import Formulas
from verify.numeric.arithmetic import ARB
from verify.numeric.enclosure import Enclosure
from verify.numeric.exact import Exact
from verify.phases.checker.curve import Point, Segment, has_curve
from verify.phases.checker.curve_branches import Coexistence, is_below
from verify.phases.plots import diagram_figure
from verify.phases.search.curve import critical_beta, trace
from verify.phases.search.curve_branches import branches_of, coexistence, jump_terms, working_bits
from verify.phases.search.zeros import working_digits
from verify.phases.solution import LIMIT_THEOREM, exact_model

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_VERBS = {"holds": "holds", "fails": "fails", "undecided": "is undecided"}
_ASSUMES = (
    *(f"Theorem 3 holds: {fact}" for fact in LIMIT_THEOREM),
    "Theorem 3 fails: Ruozzi's lower bound, and that there are (d, k)-biregular graphs of large girth",
)


@dataclass(frozen=True)
class Jump:
    """A β at which the largest zero t⁺ jumps, and the `term` by which its Bethe value Φ(β, t⁺) falls there."""

    beta: Enclosure
    term: Enclosure


@dataclass(frozen=True, repr=False)
class PhaseDiagram:
    """β_c (None for ∞), the folds and coexistence points by β, and the verdicts.

    `transition` is "none", "continuous", "discontinuous", "double" (a continuous onset, then a jump), "multiple"
    (several jumps) or "undecided". If anything is undecided, `reason` says why, and the lists may be incomplete.
    """

    d: int
    h: tuple[Exact, ...]
    beta_c: Enclosure | None
    transition: str = "undecided"
    lemma_2: str = "undecided"
    theorem_3: str = "undecided"
    folds: tuple[Point, ...] = ()
    coexistence: tuple[Coexistence, ...] = ()
    jumps: tuple[Jump, ...] = ()
    reason: str | None = None
    assumes: tuple[str, ...] = _ASSUMES

    @property
    def sentence(self) -> str:
        """The result in plain words."""
        betas = self.beta_c, *(point.beta for point in self.coexistence)
        beta_c, *others = (beta and replace(beta, digits=min(6, beta.digits)) for beta in betas)
        at = " and at ".join(f"β = {beta}" for beta in others)
        story = {
            "none": "There is no transition: t = 0 is the only zero at every β",
            "continuous": f"The transition is continuous, at β_c = {beta_c}",
            "discontinuous": f"The transition is discontinuous: the dominant zero jumps at {at}, before β_c = {beta_c}",
            "double": f"A continuous onset at β_c = {beta_c} is followed by a jump of the dominant zero at {at}",
            "multiple": f"The dominant zero jumps at {at}, and β_c = {beta_c}",
            "undecided": f"The kind of transition is undecided, and β_c = {beta_c}",
        }[self.transition]
        verdicts = f"Lemma 2 {_VERBS[self.lemma_2]} and Theorem 3 {_VERBS[self.theorem_3]} for this model"
        return f"{story}. {verdicts}" + (f": {self.reason}." if self.reason else ".")

    def to_json(self) -> dict[str, Any]:
        """As the command `phase` prints it."""
        return {
            "format": 1,
            "beta_c": self.beta_c.to_json() if self.beta_c else None,
            "folds": [{"beta": fold.beta.to_json(), "t": fold.t.to_json()} for fold in self.folds],
            "coexistence": [
                {"beta": p.beta.to_json(), "t": [t.to_json() for t in p.t], "latent_heat": p.latent_heat.to_json()}
                for p in self.coexistence
            ],
            "jumps": [{"beta": jump.beta.to_json(), "term": jump.term.to_json()} for jump in self.jumps],
            "assumes": list(self.assumes),
        } | {name: getattr(self, name) for name in ("lemma_2", "theorem_3", "transition", "sentence", "reason")}

    def plot(self) -> "Figure":
        """The zeros against β, stable and unstable, beside the free energy."""
        return diagram_figure(self)

    def _details(self) -> list[str]:
        return [
            f"β_c = {self.beta_c or '∞'}",
            *(f"fold at β = {fold.beta}, t = {fold.t}" for fold in self.folds),
            *(
                f"coexistence at β = {p.beta} of t = {p.t[0]} and t = {p.t[1]}, with latent heat {p.latent_heat}"
                for p in self.coexistence
            ),
        ]

    def __repr__(self) -> str:
        return "\n    ".join([self.sentence, *self._details()])

    def _repr_markdown_(self) -> str:
        return "\n- ".join([self.sentence + "\n", *self._details()])


def _completed(known: PhaseDiagram, segments: list[Segment], working: int, digits: int) -> PhaseDiagram:
    """Add the folds and coexistence points. Raises Rejected if the working digits are too few.

    Theorem 3 holds if t⁺ never jumps. It fails at a coexistence point: before β_c, just above it a positive zero
    beats the theorem's 0; after β_c, just below it the largest zero is beaten.
    """
    with ARB.precision(working_bits(working)):
        branches = branches_of(known.d, known.h, segments, working)
        found = coexistence(branches, working)
        terms = [(beta, Enclosure.of(term)) for beta, term in jump_terms(branches)]

    def shown(value: Enclosure) -> Enclosure:
        if not (value := replace(value, digits=digits)).is_tight:
            raise Rejected("a value is too small to measure")
        return value

    folds = sorted((Point(shown(fold.beta), shown(fold.t)) for fold in branches.folds), key=lambda fold: fold.beta.lo)
    points = [Coexistence(shown(p.beta), (shown(p.t[0]), shown(p.t[1])), shown(p.latent_heat)) for p in found]
    early = [is_below(point.beta, branches.onset.beta) for point in points]
    transition = "multiple" if len(points) > 1 else "discontinuous" if early[0] else "double"
    jumps = tuple(Jump(shown(beta), shown(term)) for beta, term in terms)
    return replace(
        known, transition=transition, theorem_3="fails", folds=tuple(folds), coexistence=tuple(points), jumps=jumps
    )


def has_diagram(model: Formulas) -> bool:
    """Whether the model is one of the paper's, with a symmetric concave h. Any other is studied in the plane."""
    numbers = exact_model(model)
    return model.weights is None and numbers.is_symmetric and numbers.is_concave


def phase_diagram(model: Formulas, digits: int = 30) -> PhaseDiagram:
    """The phase diagram for all β ≥ 0. Lemma 2 holds exactly when the curve β(t) of zeros has β′ > 0 for all t > 0.

    >>> phase_diagram(Formulas(3, h=[0, 1, 0])).sentence
    'The transition is continuous, at β_c = 1.09861…. Lemma 2 holds and Theorem 3 holds for this model.'
    """
    numbers, digits = exact_model(model), limits.within("digits", digits, 1, limits.MAX_DIGITS)
    if not has_diagram(model):
        raise InputError("this diagram needs a symmetric concave h; ask for the plane of β and field instead")
    with ARB.precision(53):  # what is computed between changes of precision must not see another thread's
        return _diagram(numbers.d, numbers.finite, digits)


def _diagram(d: int, h: tuple[Exact, ...], digits: int) -> PhaseDiagram:
    if not has_curve(d, h):
        return PhaseDiagram(d, h, None, "none", "holds", "holds")
    known = PhaseDiagram(d, h, critical_beta(d, h, digits))
    try:
        segments = trace(d, h)
    except Undecided as error:
        return replace(known, reason=str(error))
    if all(segment.leaves > 0 for segment in segments):
        lemma_2 = "fails" if any(segment.flat for segment in segments) else "holds"
        return replace(known, transition="continuous", lemma_2=lemma_2, theorem_3="holds")
    known, reason = replace(known, lemma_2="fails"), ""
    for working in working_digits(digits):
        try:
            return _completed(known, segments, working, digits)
        except Rejected as error:
            reason = str(error)
    return replace(known, reason=reason)
