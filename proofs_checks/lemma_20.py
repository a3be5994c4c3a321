"""Lemma 20: on a box [−r, r]^k, a_β is largest at the two corners on the diagonal."""

from sympy import Expr, Sum, binomial, exp

from proofs_checks.common.arguments import all_equal, constant
from proofs_checks.common.cube import SMALL, cube
from proofs_checks.common.letters import M, h, i, j, r
from proofs_checks.common.named import a_beta, a_diagonal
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
    Termwise,
    diagonal_sum,
    field_sum,
    index,
    mirrored,
)

_top, _mirrors = a_diagonal(beta, r), (mirrored(n=k, i=i), mirrored(n=k, i=j))

largest = Step(
    "No point of the box does better than (r, …, r)",
    a_beta(beta) <= _top,
    given=in_box,
    by=Pairs(i, j, mirror=True, by=by_distance(rises_to_middle, using=_mirrors)),
)
even = Step(
    "The opposite corner does as well",
    Equal(a_diagonal(beta, -r), _top),
    by=Pairs(i, j, mirror=True, by=Algebra(SYMMETRIC(i), SYMMETRIC(j), *_mirrors)),
)


def _on_diagonal(expression: Expr) -> Expr:
    return expression.xreplace({Arguments(k): Arguments(k, constant(t))})


_sums_on_diagonal = [
    Step(
        f"The {name} of a_β, with all arguments equal",
        Equal(_on_diagonal(field_sum(k, 0, weight=weight)), diagonal_sum(k, 0, weight)),
        by=Termwise(i, 0, k, by=Algebra(all_equal(n=k, x=t))),
    )
    for name, weight in (("numerator", h[index]), ("denominator", 1))
]
diagonal = Step(
    "That bound is the value of a_β on the diagonal",
    Equal(_on_diagonal(M.a), a_diagonal(beta, t)),
    by=Algebra(*_sums_on_diagonal),
)


def _corners(model: Formulas) -> list[Step]:
    """a_β is symmetric, even, and linear-fractional in each e^{t_j}."""
    corners = [{x: r if n < ups else -r for n, x in enumerate(model.ts)} for ups in range(1, model.k // 2 + 1)]
    top = model.specialise(_top.doit())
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
        Equal(model.a.xreplace(dict.fromkeys(model.ts, r)), model.specialise(_top.doit())),
    ]


_CORNERS = "No other corner does better, up to the order and a common sign. The corners decide the box"

claim = Claim(
    "lemma-20",
    [largest, even, diagonal],
    title="On a box, a_β is largest at the diagonal corners",
    text="On the box [−r, r]^k, minus the mean energy of a factor, a_β(t₁, …, t_k), is largest at (r, …, r) and at "
    "(−r, …, −r).",
    comment="The paper takes r = 𝔤(β). The statement holds for every r ≥ 0, so it does not depend on Lemma 2.",
    argument="Average each sum with its reverse, and let w_i be the binomial coefficient times e^{−βh_i}. Then −a_β is "
    "the mean of h under the weights w_i N_i u_i, where u_i = (ē_i + ē_{k−i})/N_i. At both corners u is constant. So "
    "a_β at a corner, less a_β at the given point, is a positive multiple of the sum over i and j of "
    "w_i w_j N_i N_j (h_j − h_i) (u_j − u_i). Towards k/2, h rises, since it is symmetric and concave, and u rises, by "
    "Lemma 21. So the two differences never have opposite signs.",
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
