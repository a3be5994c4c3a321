"""Lemma 20: on a box [−r, r]^k, a_β is largest at the two corners on the diagonal."""

from sympy import Expr, Sum, binomial, exp

from proofs_checks.common.cube import SMALL, cube
from proofs_checks.common.letters import M, at, h, i, j, r
from proofs_checks.common.shape import by_distance
from proofs_checks.lemma_21 import in_box, rises_to_middle
from verify import Claim, Equal, Relation, beta, k, t
from verify.proofs import (
    SYMMETRIC,
    Algebra,
    Arguments,
    EachK,
    Elementary,
    Erratum,
    Formulas,
    Pairs,
    Sampled,
    Step,
    index,
    mirrored,
)  # fmt: skip

_top, _mirrors = at(M.a_diagonal, t, r), (mirrored(n=k, i=i), mirrored(n=k, i=j))

largest = Step(
    "No point of the box does better than (r, …, r)",
    M.a <= _top,
    given=in_box,
    by=Pairs(i, j, mirror=True, by=by_distance(rises_to_middle, using=_mirrors)),
)
even = Step(
    "The opposite corner does as well",
    Equal(at(M.a_diagonal, t, -r), _top),
    by=Pairs(i, j, mirror=True, by=Algebra(SYMMETRIC(i), SYMMETRIC(j), *_mirrors)),
)


def _corners(model: Formulas) -> list[Step]:
    """a_β is symmetric, even, and linear-fractional in each e^{t_j}."""
    corners = [{x: r if n < ups else -r for n, x in enumerate(model.ts)} for ups in range(1, model.k // 2 + 1)]
    top = model.specialise(_top)
    return [Step("", Relation(model.a.xreplace(corner), "<=", top), given=r >= 0) for corner in corners]


def _mean_of_minus_h(weight: Expr) -> Expr:
    term = weight * exp(-beta * h[index])
    return Sum(-h[index] * term, (index, 0, k)) / Sum(term, (index, 0, k))


def _displays(model: Formulas) -> list[Relation]:
    both_ways = Elementary(index, Arguments(k)) + Elementary(k - index, Arguments(k))
    at_corner = binomial(k, index) * (exp(index * r) + exp((k - index) * r))
    return [
        Equal(model.a, cube(model, (), model.ts, lambda v: -model.h[v]) / cube(model, (), model.ts)),
        Equal(model.a, model.specialise(_mean_of_minus_h(both_ways))),
        Equal(model.a.xreplace(dict.fromkeys(model.ts, r)), model.specialise(_mean_of_minus_h(at_corner))),
        Equal(model.a.xreplace(dict.fromkeys(model.ts, r)), model.specialise(_top)),
    ]


_CORNERS = "No other corner does better, up to the order and a common sign. The corners decide the box"

claim = Claim(
    "lemma-20",
    [largest, even],
    title="On a box, a_β is largest at the diagonal corners",
    text="On the box [−r, r]^k, minus the mean energy of a factor, a_β(t₁, …, t_k), is largest at (r, …, r) and at "
    "(−r, …, −r).",
    comment="The paper takes r = 𝔤(β). The statement holds for every r ≥ 0, so it does not depend on Lemma 2.",
    domain="every k, h and β, and every box [−r, r]^k",
    steps=[
        EachK(_CORNERS, _corners, range(2, 9)),
        Sampled(EachK(_CORNERS, _corners)),
        EachK("The printed forms of a_β", _displays, SMALL),
    ],
    errata=[
        Erratum("Lemma 20, end of the proof", "the statement of the theorem", "the statement of the lemma"),
        Erratum("Lemma 20, end of the proof", "The conditions Lemma 9", "The conditions of Lemma 9"),
    ],
)
