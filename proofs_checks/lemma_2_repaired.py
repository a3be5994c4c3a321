"""Lemma 2 holds for every h exactly when (d − 1)(k − 4) ≤ 2."""

from sympy import Add, Expr, Poly, Symbol, cancel, chebyshevt, exp, log

from proofs_checks.common import reals
from proofs_checks.common.folded import ones, zeros
from proofs_checks.common.letters import M, at, s, x
from proofs_checks.common.unanimity import UNANIMOUS, F_closed, closed_form
from verify import Claim, Equal, Model, beta, d, k, t
from verify.proofs import Algebra, Cases, EachK, Monotone, Sampled, Step


def _falls_through_zeros(model: Model, title: str, by: Algebra | Cases) -> Step:
    return Step(title, model.F.diff(t) < 0, given=[t > 0, Equal(model.F, 0)], by=by)


def _by_concavity(size: int) -> Step:
    """F − t ∂F/∂t starts at 0 and grows strictly, unless all the weights are equal."""
    model = Model(k=size)
    rate, above_tangent = model.F.diff(t), model.F - t * model.F.diff(t)
    bends = [2 * model.h[n] - model.h[n - 1] - model.h[n + 1] for n in range(1, size // 2 + 1)]
    strict = [
        Step(
            f"For k = {size}, F lies strictly above its chords from 0 if h bends at {n + 1}",
            above_tangent > 0,
            given=[t > 0, beta > 0, bend > 0],
            by=Monotone(at(above_tangent, t, x), x, 0, t),
        )
        for n, bend in enumerate(bends)
    ]
    signs = reals.opposite_sign(x=t, y=rate, z=1, r=above_tangent)
    return _falls_through_zeros(
        model,
        f"For k = {size} and every d, F falls through each positive zero",
        Cases([Equal(size, 0) for size in (beta, *bends)], by=Algebra(*strict, signs)),
    )


def _in_s(palindromic: Poly) -> Expr:
    """Q such that the polynomial is u^(degree/2) Q(u + 1/u − 2)."""
    half = palindromic.degree() // 2
    terms = (palindromic.nth(half + n) * (2 if n else 1) * chebyshevt(n, s / 2 + 1) for n in range(half + 1))
    return Add(*terms).expand()


def _by_descartes(degree: int, size: int) -> Step:
    """F = 0 is a polynomial equation Q(s) = 0 whose coefficients change sign at most once."""
    model, u = Model(d=degree, k=size), Symbol("u")
    weights = {Symbol(f"w_{n}"): exp(-beta * model.h[n]) for n in range(size // 2 + 1)}
    letters = list(weights)
    numerator, denominator = model.specialise(ones), model.specialise(zeros)
    in_letters = {value: w for w, value in weights.items()} | {
        exp(n * t): u ** (n * (degree - 1)) for n in range(1, size)
    }
    G = (u * denominator - numerator).expand().xreplace(in_letters)
    trivial = u - 1 if Poly(G, u).degree() % 2 else u**2 - 1
    palindromic = Poly(cancel(G / trivial), u)
    Q = _in_s(palindromic)
    one_root = Step(
        f"For d = {degree} and k = {size}, the signs of Q's coefficients make it rise through each positive root",
        Q.diff(s) > 0,
        given=[letters[-1] > 0, [letters[n] >= letters[n + 1] for n in range(len(letters) - 1)], s > 0, Equal(Q, 0)],
        by=Cases([coefficient >= 0 for coefficient in Poly(Q, s).all_coeffs()[1:-1]]),
    )
    root = exp(t / (degree - 1))
    values = weights | {s: root + 1 / root - 2}
    factor = at(trivial * u ** (palindromic.degree() // 2), u, root)
    return _falls_through_zeros(
        model,
        f"For d = {degree} and k = {size}, F falls through each positive zero",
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


_critical = [UNANIMOUS, k >= 5, (d - 1) * (k - 4) > 2, Equal(beta, log(1 + 2 ** (k - 1) / ((d - 1) * (k - 1) - 1)))]
_cubic = (d * k - d - k) * ((d - 1) * (k - 4) - 2) / (4 * (d - 1) ** 2)


def _at_origin(title: str, order: int, value: Expr | int) -> Step:
    derived, closed = (at(F.diff(t, order, simplify=False), t, 0) for F in (M.F, F_closed))
    facts = Algebra(Equal(closed, value), closed_form.derivative(*[t] * order, t=0))
    return Step(title, Equal(derived, value), given=_critical, by=facts)


_third = _at_origin("There the third derivative has this value", 3, _cubic)
_rises_from_origin = [
    _at_origin("Outside the range, unanimity has slope 0 at this β, which is β_c", 1, 0),
    _at_origin("There the second derivative vanishes too", 2, 0),
    Step(
        "And the third derivative is positive",
        _third.statement.conclusion.lhs > 0,
        given=_critical,
        by=Algebra(_cubic > 0, _third),
    ),
]
_inside = (d - 1) * (k - 4) <= 2

claim = Claim(
    "lemma-2-repaired",
    [
        *map(_by_concavity, (2, 3, 4)),
        _by_descartes(2, 5),
        _by_descartes(3, 5),
        _by_descartes(2, 6),
        *_rises_from_origin,
    ],
    title="The zero set is a pitchfork for every h exactly when (d − 1)(k − 4) ≤ 2",
    text="If k ≤ 4, or (d, k) is (2, 5), (3, 5) or (2, 6), then F falls strictly through each of its positive zeros, "
    "for every h and β. So it has at most one, and Lemma 2 holds. For every other (d, k), unanimity at β_c has F > 0 "
    "just right of 0. So F has a positive zero there, and two at a slightly smaller β, which Lemma 2 excludes.",
    domain="the sign conditions of both directions, for all d, k, h and β",
    missing="The passage from these signs to the wording of Lemma 2 uses Taylor's theorem, the intermediate value "
    "theorem and the implicit function theorem. The checker has no rule that yields a zero or a function.",
    uses=["lemma-15", "lemma-16"],
    steps=[
        EachK.of(_third, range(5, 9)),
        Sampled(
            EachK(
                "Inside the range there is at most one positive zero",
                lambda model: Step(
                    "", model.positive_zeros() <= 1, given=[model.specialise(_inside.lhs) <= 2] * (model.k > 4)
                ),
                range(2, 7),
            )
        ),
    ],
)
