"""The report's figures: where the theorem holds, and one transition of each kind."""

from collections import Counter
from typing import TYPE_CHECKING

from verify.factor_model.quantities import Formulas
from verify.phases.diagram import phase_diagram
from verify.phases.plots import map_figure

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_DS, _KS = range(2, 8), range(2, 10)
_EXAMPLES = {
    "phase-continuous": (3, "0, 1, 1, 1, 0"),
    "phase-discontinuous": (3, "0, 1, 1, 1, 1, 1, 0"),
    "phase-double": (5, "0, 5, 6, 7, 8, 8, 7, 6, 5, 0"),
}


def figures() -> dict[str, tuple[str, "Figure"]]:
    """Each figure and its caption, by the stem of its file's name.

    >>> figures()["phase-continuous"][0][:54]
    'd = 3, h = (0, 1, 1, 1, 0). The transition is continuo'
    """
    verdicts = {(d, k): phase_diagram(Formulas(d, k, "unanimity"), 6).theorem_3 for d in _DS for k in _KS}
    totals = Counter(verdicts.values())
    agree = sum((verdict == "holds") == ((d - 1) * (k - 4) <= 2) for (d, k), verdict in verdicts.items())
    caption = (
        f"Theorem 3 for unanimity, h = (0, 1, …, 1, 0), over all β. Of {len(verdicts)} pairs (d, k) it holds for"
        f" {totals['holds']} and fails for {totals['fails']}. At {agree} of them it holds exactly when"
        " (d − 1)(k − 4) ≤ 2."
    )
    gallery = {"theorem-map": (caption, map_figure({pair: Counter([verdict]) for pair, verdict in verdicts.items()}))}
    for stem, (d, h) in _EXAMPLES.items():
        diagram = phase_diagram(Formulas(d, h=h), 6)
        gallery[stem] = f"d = {d}, h = ({h}). {diagram.sentence}", diagram.plot()
    return gallery
