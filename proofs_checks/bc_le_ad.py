"""BC ≤ AD and B♯C♯ ≤ A♯D♯, which Lemmas 11, 12 and 18 take from Lemma 10."""

from itertools import combinations_with_replacement

from sympy import Expr, exp

from proofs_checks.common import named
from proofs_checks.common.cube import SMALL, cube
from proofs_checks.common.letters import A, B, C, D, M, a, i, j, n
from verify import Claim, Equal, Relation, beta, k
from verify.proofs import CONCAVE, Algebra, EachK, Formulas, Pairs, Step, field_sum

log_convex = Step(
    "A factor's weight is log-convex in the number of spins fixed to 1",
    field_sum(n, a + 1) ** 2 <= field_sum(n, a + 2) * field_sum(n, a),
    given=[n >= 0, a >= 0, n + a + 2 <= k],
    by=Pairs(i, j, by=Algebra(CONCAVE(a + i + 1), CONCAVE(a + j + 1))),
)
plain = Step("BC ≤ AD", named.B() ** 2 <= named.A() * named.D(), by=Algebra(log_convex(n=k - 2, a=0)))

sharps: list[Expr] = [field_sum(k - 3, ones) for ones in (3, 2, 1, 0)]
_twice = Step("Two steps of log-convexity", B * C <= A * D, given=[B**2 <= A * C, C**2 <= B * D])
sharp = Step(
    "B♯C♯ ≤ A♯D♯",
    sharps[1] * sharps[2] <= sharps[0] * sharps[3],
    given=k >= 3,
    by=Algebra(log_convex(n=k - 3, a=0), log_convex(n=k - 3, a=1), _twice(**dict(zip("ABCD", sharps, strict=True)))),
)


def _as_printed(model: Formulas) -> list[Relation]:
    ours = {(1, 1): M.A, (0, 1): M.B, (1, 0): M.C, (0, 0): M.D}
    ours_sharp = dict(zip([(1, 1, 1), (0, 1, 1), (1, 0, 0), (0, 0, 0)], sharps, strict=True))
    every_sum = [*ours.items(), *(ours_sharp.items() if model.k > 2 else ())]
    return [Equal(model.specialise(total), cube(model, tail, model.ts)) for tail, total in every_sum]


def _log_supermodular(model: Formulas) -> list[Relation]:
    """The fields cancel, so two vectors count only by their numbers of ones, and by those of their meet and join."""
    w = [exp(-beta * energy) for energy in model.h]
    triples = combinations_with_replacement(range(model.k + 1), 3)
    return [Relation(w[v] * w[u], "<=", w[meet] * w[v + u - meet]) for meet, v, u in triples if v + u - meet <= model.k]


claim = Claim(
    "bc-le-ad",
    [plain, sharp],
    title="BC ≤ AD and B♯C♯ ≤ A♯D♯",
    text="Fix the last two spins of a factor, and sum its weight over the others, each in a field of its own. The sums "
    "A, B = C and D, for two, one and no ones, satisfy BC ≤ AD. The same holds for the sums with three spins fixed.",
    domain="every k, h and β, and all real t₁, t₂, …",
    steps=[
        EachK.of(plain),
        EachK.of(sharp, range(3, 1 << 30)),
        EachK("These are the printed sums", _as_printed, SMALL),
        EachK("The function f to which the paper applies Lemma 10 is log-supermodular", _log_supermodular, SMALL),
    ],
)
