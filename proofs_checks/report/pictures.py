"""The figures of the paper's report. What draws them is imported only when they are wanted."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from verify import Gallery, Picture, Prose

_ABOUT_ZEROS = ("lemma-2", "lemma-13", "lemma-14", "lemma-19", "lemma-23", "theorem-3-repaired")


def _growing_girth() -> dict[str, Picture]:
    from verify.graphs.gallery import growing_girth

    return {"theorem-1.graphs": Picture(*growing_girth())}


def _discontinuous_model() -> dict[str, Picture]:
    from verify.graphs.gallery import discontinuous_model

    return {"theorem-3.graphs": Picture(*discontinuous_model())}


def _of_models() -> dict[str, Picture]:
    from verify.phases.gallery import figures

    return {name: Picture(*drawn) for name, drawn in figures().items()}


GALLERIES = (
    Gallery("On real graphs", "theorem-1", _growing_girth),
    Gallery("On real graphs", "theorem-3", _discontinuous_model),
    Gallery(
        "Where the theorem holds, model by model",
        "theorem-3",
        _of_models,
        page="models",
        text=Prose(
            r"The verdict on [[theorem-3]] is about all models at once. For one model, `bethe-verify phase` "
            r"decides it over all $\beta$, and `bethe-verify atlas` does so for many. The digits in the captions are "
            "certain. Where the theorem is said to hold, that rests also on the paper's interpolation and the theorems "
            "that it cites. The curves are drawn in floating point, and are no part of any proof."
        ),
    ),
)


def zeros(claim: str, counterexample: Mapping[str, Any]) -> Picture | None:
    """F at a counterexample to a statement about its zeros."""
    if claim not in _ABOUT_ZEROS or not {"d", "h", "beta"} <= counterexample.keys():
        return None
    return _zeros(counterexample["d"], tuple(counterexample["h"]), counterexample["beta"])


@cache
def _zeros(degree: int, energies: tuple[str, ...], temperature: str) -> Picture:
    import numpy as np
    from sympy import lambdify

    from verify import Model, beta, t
    from verify.figures import new_figure
    from verify.numeric.exact import enclose
    from verify.numeric.notation import number

    model = Model(degree, h=energies)
    found = [point.t for point in model.fixed_points(temperature, digits=10)]
    grid = np.linspace(0, 1.12 * float(found[-1]) or 1, 161)
    figure, [axes] = new_figure(6.4, 3.1)
    axes.axhline(0, color="0.6", linewidth=0.8)
    curve = lambdify((beta, t), model.F, [{"exp": np.exp, "log": np.log}])
    axes.plot(grid, curve(float(enclose(number(temperature))), grid))
    axes.plot([*map(float, found)], [0] * len(found), "o", color="#cf222e")
    axes.set(xlabel="t", ylabel="F(β, t)")
    return Picture(f"F at the counterexample. Its zeros with t ≥ 0 are at {', '.join(map(repr, found))}.", figure)
