"""Lemma 4: the two extreme Gibbs measures minimise the energy of a factor."""

from itertools import combinations_with_replacement, product

from sympy import Add, Expr, exp

from verify import Claim, Relation, beta
from verify.proofs import EachK, Formulas, Sampled


def _energy(model: Formulas, boundary: tuple[int, ...]) -> Expr:
    """A factor's mean energy, if each of its variables has one more factor with so many ones on the boundary."""
    weights = [
        (
            model.h[sum(x)],
            exp(-beta * Add(model.h[sum(x)], *(model.h[spin + n] for spin, n in zip(x, boundary, strict=True)))),
        )
        for x in product((0, 1), repeat=model.k)
    ]
    return Add(*(energy * weight for energy, weight in weights)) / Add(*(weight for _, weight in weights))


def _boundaries(model: Formulas) -> list[Relation]:
    *others, all_ones = (_energy(model, ones) for ones in combinations_with_replacement(range(model.k), model.k))
    return [Relation(energy, ">=", all_ones) for energy in others]


claim = Claim(
    "lemma-4",
    title="The all-ones and all-zeros measures minimise the energy",
    text="Among the Gibbs measures of the tree, those with the boundary all ones or all zeros give a factor the least "
    "mean energy, and give it the same.",
    comment="The paper proves this as Lemma 23, which is false as printed. These two measures belong to the fixed "
    "points ±t⁺, so the repaired Lemma 23 gives the statement.",
    uses=["lemma-23-repaired"],
    cites="The messages of the measures with the boundary all ones or all zeros are the limits ±t⁺ of the monotone "
    "iteration.",
    steps=[
        Sampled(
            EachK("For d = 2, no boundary two factors away gives less energy than all ones", _boundaries, (2, 3, 4))
        )
    ],
)
