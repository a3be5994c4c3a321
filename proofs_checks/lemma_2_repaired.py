"""Lemma 2 holds for every h exactly when (d − 1)(k − 4) ≤ 2."""

from math import comb

from sympy import Add, Derivative, Expr, Poly, Symbol, exp, expand_mul

from proofs_checks.common import reals
from proofs_checks.common.folded import ones
from proofs_checks.common.letters import M, at, s, x
from proofs_checks.common.second_zero import INSIDE, only_inside, third
from verify import Claim, Equal, Model, Relation, beta, t
from verify.proofs import Algebra, Cases, EachK, Fence, Monotone, Sampled, Step


def _F(model: Model, field: Expr) -> Expr:
    return model.specialise(M.F, {t: field})


def _inside(model: Model, where: str, by: Algebra | Cases) -> list[Step]:
    """What Lemma 14 and the uniqueness in Lemma 13 say, for a family of models."""
    falls = Step(
        f"For {where}, F falls through each positive zero",
        Derivative(model.F, t) < 0,
        given=[t > 0, Equal(model.F, 0)],
        by=by,
    )
    unique = Step(
        f"For {where}, F is negative beyond a positive zero, so it has no other",
        Relation(model.F, "<", 0),
        given=[s > 0, s < t, Equal(_F(model, s), 0)],
        by=Fence(_F(model, x), x, s, t, by=Algebra(falls(t=x))),
    )
    return [falls, unique]


def _by_concavity(size: int) -> list[Step]:
    """F − t ∂F/∂t starts at 0 and grows strictly, unless all the weights are equal."""
    model = Model(k=size)
    rate, above_tangent = model.F.diff(t), model.F - t * model.F.diff(t)
    bends = [2 * model.h[n] - model.h[n - 1] - model.h[n + 1] for n in range(1, size // 2 + 1)]
    strict = [
        Step(
            f"For k = {size}, F lies strictly above its chords from 0 if h bends at {n + 1}",
            Relation(above_tangent, ">", 0),
            given=[t > 0, beta > 0, bend > 0],
            by=Monotone(_F(model, x) - x * at(rate, t, x), x, 0, t),
        )
        for n, bend in enumerate(bends)
    ]
    signs = reals.opposite_sign(x=t, y=rate, z=1, r=above_tangent)
    return _inside(
        model,
        f"k = {size} and every d",
        Cases([Equal(size, 0) for size in (beta, *bends)], by=Algebra(*strict, signs)),
    )


def _in_s(palindromic: Poly) -> Expr:
    """Q such that the polynomial is u^(degree/2) Q(u + 1/u − 2)."""
    half, powers = palindromic.degree() // 2, [Poly(2, s), Poly(s + 2, s)]  # uⁿ + u⁻ⁿ
    while len(powers) <= half:
        powers.append(powers[1] * powers[-1] - powers[-2])
    terms = (palindromic.nth(half + n) * powers[n].as_expr() for n in range(1, half + 1))
    return expand_mul(Add(palindromic.nth(half), *terms))


def _by_descartes(degree: int, size: int) -> list[Step]:
    """F = 0 is a polynomial equation Q(s) = 0 whose coefficients change sign at most once."""
    model, u = Model(d=degree, k=size), Symbol("u")
    weights = {Symbol(f"w_{n}"): exp(-beta * model.h[n]) for n in range(size // 2 + 1)}
    letters, numerator = list(weights), model.specialise(ones)
    w = [letters[min(n, size - n)] for n in range(size + 1)]
    G = Poly(Add(*(comb(size - 1, n) * u ** ((degree - 1) * n) * (u * w[n] - w[n + 1]) for n in range(size))), u)
    trivial = u - 1 if G.degree() % 2 else u**2 - 1
    palindromic = G.exquo(Poly(trivial, u), auto=False)
    Q = _in_s(palindromic)
    one_root = Step(
        f"For d = {degree} and k = {size}, F = 0 is an equation Q(s) = 0 in s = 2 cosh(t/(d − 1)) − 2 and w_i = "
        "exp(−βh_i), and Q rises through each positive root",
        Q.diff(s) > 0,
        given=[letters[-1] > 0, [letters[n] >= letters[n + 1] for n in range(len(letters) - 1)], s > 0, Equal(Q, 0)],
        by=Cases([coefficient >= 0 for coefficient in Poly(Q, s).all_coeffs()[1:-1]]),
    )
    root = exp(t / (degree - 1))
    values = weights | {s: root + 1 / root - 2}
    factor = at(trivial * u ** (palindromic.degree() // 2), u, root)
    return _inside(
        model,
        f"d = {degree} and k = {size}",
        Algebra(
            reals.exp_of_equals(x=t / (degree - 1), y=model.m),
            reals.cancel(x=factor, y=Q.xreplace(values)),
            one_root(**{letter.name: value for letter, value in values.items()}),
            reals.opposite_sign(
                x=numerator,
                y=model.F.diff(t),
                z=(degree - 1) * factor * values[s].diff(t),
                r=Q.diff(s).xreplace(values),
            ),
        ),
    )


claim = Claim(
    "lemma-2-repaired",
    [
        *(step for size in (2, 3, 4) for step in _by_concavity(size)),
        *_by_descartes(2, 5),
        *_by_descartes(3, 5),
        *_by_descartes(2, 6),
        only_inside,
    ],
    title="The zero set is a pitchfork for every h exactly when (d − 1)(k − 4) ≤ 2",
    text="If k ≤ 4, or (d, k) is (2, 5), (3, 5) or (2, 6), then for every h and β, F has at most one positive zero "
    "and falls strictly through it, which gives Lemma 2. For every other (d, k), the unanimity model "
    "h = (0, 1, …, 1, 0) has two positive zeros at some β, which Lemma 2 excludes.",
    domain="the failure for every d and k outside the range; inside it, one simple positive zero at most, for every h "
    "and β",
    missing="Inside the range, the last paragraph of §3 goes from a unique simple zero that rises with β to a "
    "differentiable 𝔤 that starts from 0. It takes the implicit function theorem, which is not among the kernel's "
    "axioms.",
    uses=["lemma-16", "largest-zero-monotone", "oddness"],
    steps=[
        EachK.of(third, range(5, 9)),
        Sampled(
            EachK(
                "Inside the range there is at most one positive zero",
                lambda model: Step(
                    "", model.positive_zeros() <= 1, given=[model.specialise(INSIDE.lhs) <= 2] * (model.k > 4)
                ),
                range(2, 7),
            )
        ),
    ],
)
