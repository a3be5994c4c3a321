"""Lemma 21: the folded symmetric means, relative to those of the corner, rise towards the middle."""

from sympy import Add, Expr, binomial, exp, symbols

from proofs_checks import lemma_22
from proofs_checks.common.cube import SMALL
from proofs_checks.common.letters import M, a, b, i, j, n, r, x
from proofs_checks.common.reals import products
from proofs_checks.common.shape import towards_middle
from verify import Claim, Equal, Relation, k
from verify.proofs import (
    Algebra,
    Argument,
    Arguments,
    Cases,
    EachK,
    Elementary,
    Erratum,
    Formulas,
    Statement,
    Step,
    absorbed,
    earlier,
    every,
    mirrored,
    newton,
    peel,
)

_below, _above = (every(j, bound, given=[j >= 1, j <= k]) for bound in (Argument(j) <= r, Argument(j) >= -r))
in_box, z = [r >= 0, _above, _below], exp(r)


def e(degree: Expr, size: Expr = k) -> Expr:
    return Elementary(degree, Arguments(size))


def f(degree: Expr) -> Expr:
    return e(degree) / binomial(k, degree)


def N(degree: Expr) -> Expr:
    return exp(degree * r) + exp((k - degree) * r)


def quotient(degree: Expr) -> Expr:
    return f(degree + 1) / f(degree)


def folded(degree: Expr) -> Expr:
    return (f(degree) + f(k - degree)) / N(degree)


def _neighbours(title: str, op: str, bound: Expr, hypothesis: object) -> Step:
    """Each quotient f(i + 1)/f(i) lies on one side of a bound on all the e^{t_j}."""
    unscaled = Step(
        f"{title}, before dividing by binomials",
        Relation((i + 1) * e(i + 1, n), op, (n - i) * bound * e(i, n)),
        given=[in_box, n >= 0, n <= k],
        induction=n,
        by=Cases(
            [n >= 1, Equal(i, -1), i >= 1],
            by=Algebra(hypothesis, peel(n=n, i=i), peel(n=n, i=i + 1), earlier(n=n - 1), earlier(n=n - 1, i=i - 1)),
        ),
    )
    return Step(
        title,
        Relation(quotient(i), op, bound),
        given=[in_box, i >= 0, i < k],
        by=Algebra(_next_binomial, unscaled(n=k)),
    )


_next_binomial = Step(
    "From one binomial coefficient to the next",
    Equal(binomial(k, i + 1), (k - i) * binomial(k, i) / (i + 1)),
    given=[i >= 0, i < k],
    by=Algebra(mirrored(n=k - 1, i=i), absorbed(n=k, i=k - i - 1), absorbed(n=k, i=i), mirrored(n=k, i=i + 1)),
)
at_most_z = _neighbours("The quotients are at most z = e^r", "<=", z, _below(n))
at_least = _neighbours("The quotients are at least 1/z", ">=", 1 / z, _above(n))
_one_step = Step(
    "Newton's inequality, as quotients",
    quotient(b) <= quotient(b - 1),
    given=[b >= 1, b < k],
    by=Algebra(newton(n=k, i=b)),
)
quotients_fall = Step(
    "The quotients fall",
    quotient(b) <= quotient(a),
    given=[a >= 0, a <= b, b < k],
    induction=b - a,
    by=Cases(Equal(b, a), by=Algebra(earlier(b=b - 1), _one_step)),
)
_last_factor = Step(
    "A bound on a product of quotients extends by one factor",
    f(b) / f(a) <= x ** (b - a),
    given=[a >= 0, a < b, b < k, x > 0, quotient(b - 1) <= x, f(b - 1) / f(a) <= x ** (b - 1 - a)],
    by=Algebra(products(x=f(b - 1) / f(a), y=x ** (b - 1 - a), z=quotient(b - 1), r=x)),
)
_chained = Step(
    "A product of quotients is at most a power of any upper bound on the first",
    f(b) / f(a) <= x ** (b - a),
    given=[a >= 0, a <= b, b < k, x > 0, quotient(a) <= x],
    induction=b - a,
    by=Cases(Equal(b, a), by=Algebra(earlier(b=b - 1), quotients_fall(b=b - 1), _last_factor)),
)
_chained_below = Step(
    "A product of quotients is at least a power of any lower bound on the next quotient",
    f(b) / f(a) >= x ** (b - a),
    given=[a >= 0, a <= b, b < k, x > 0, quotient(b) >= x],
    induction=b - a,
    by=Cases(
        Equal(b, a),
        by=Algebra(
            earlier(a=a + 1), quotients_fall, products(y=f(b) / f(a + 1), x=x ** (b - 1 - a), r=quotient(a), z=x)
        ),
    ),
)

alpha, gamma, P, Q, R, S = symbols("alpha gamma P Q R S", positive=True)
_two_cases = Step(
    "The paper's two cases, in letters: R lies between the powers S of γ and P of α, and Q is N_{i+1}/N_i",
    Q * (1 + R * gamma) <= alpha + R,
    given=[gamma <= alpha, S <= R, R <= P, (alpha + P) / (1 + alpha * P) >= Q, (gamma + S) / (1 + gamma * S) >= Q],
    by=Cases(gamma * Q <= 1),
)
_alpha, _gamma, _far = quotient(i), quotient(k - i - 1), k - i - 1
_letters = {"alpha": _alpha, "gamma": _gamma, "R": f(_far) / f(i), "Q": M.q(z, i)}
rises = Step(
    "The folded mean rises from i to i + 1",
    folded(i) <= folded(i + 1),
    given=[in_box, i >= 0, 2 * i < k],
    by=Algebra(
        quotients_fall(a=i, b=_far),
        *(bound(i=position) for bound in (at_most_z, at_least) for position in (i, _far)),
        *(lemma_22.least_at_ends(x=value, z=z) for value in (_alpha, _gamma)),
        _chained(a=i, b=_far, x=_alpha),
        _chained_below(a=i, b=_far, x=_gamma),
        _two_cases(P=_alpha ** (_far - i), S=_gamma ** (_far - i), **_letters),
    ),
)
rises_to_middle = towards_middle("The folded mean is no smaller nearer the middle", folded, rises(i=a), given=in_box)


def _displays(model: Formulas) -> list[Relation | Step]:
    reduced = _alpha * N(i) - N(i + 1) + f(_far) / f(i) * (N(i) - _gamma * N(i + 1))
    cleared = Equal((folded(i + 1) - folded(i)) * N(i) * N(i + 1) / f(i), reduced)
    return [
        Equal(model.specialise(f(1) / f(0)), Add(*map(exp, model.ts)) / model.k),
        Equal(model.specialise(f(k - 1) / f(k)), Add(*(exp(-field) for field in model.ts)) / model.k),
        *EachK.of(Step("", cleared, given=[i >= 0, 2 * i < k])).at(model.k),
    ]


def _at_corners(model: Formulas) -> list[Statement]:
    corners = [{t: r if m < ups else -r for m, t in enumerate(model.ts)} for ups in range(1, model.k // 2 + 1)]
    means = [model.specialise(folded(i), {i: position}) for position in map(Add, range(model.k // 2 + 1))]
    return [
        Statement(Relation(means[m].xreplace(corner), "<=", means[m + 1].xreplace(corner)), r >= 0)
        for corner in corners
        for m in range(model.k // 2)
    ]


_chain_end = Step("Equation (6)", f(1) / f(0) >= f(k - 1) / f(k), given=in_box)
_corrected = Step(
    "Equation (6), corrected",
    quotient(i) >= f(k) / f(k - 1),
    given=[i >= 0, i < k],
    by=Algebra(quotients_fall(a=i, b=k - 1)),
)

claim = Claim(
    "lemma-21",
    rises,
    title="The folded symmetric means rise towards the middle",
    text="Let all t_j lie in [−r, r], and put z = e^r. Let f(i), written ē_i below, be the mean of the products of i "
    "of the e^{t_j}. Then (f(i) + f(k − i)) / (z^i + z^{k−i}) is non-decreasing for 0 ≤ i ≤ k/2.",
    comment="The paper takes r = 𝔤(β); any r ≥ 0 will do. An elementary symmetric polynomial in n positive numbers is "
    "positive for the degrees 0 to n, and is 0 for any other degree.",
    argument="Put α = ρ_i, γ = ρ_{k−i−1}, R = ē_{k−i−1}/ē_i and Q = N_{i+1}/N_i, which is q_i(z). Then ē_{i+1} = α ē_i "
    "and ē_{k−i} = Rγ ē_i, so the goal is Q (1 + Rγ) ≤ R + α. By Newton's inequality the quotients ρ fall. They lie in "
    "[1/z, z], by induction on the number of fields. "
    "So γ ≤ α, and R, a product of k − 2i − 1 quotients, lies between S = γ^{k−2i−1} and P = α^{k−2i−1}. "
    "The goal is linear in R. If Qγ ≤ 1, its worst case is R = S, and it follows from q_i(γ) ≥ Q. Otherwise its worst "
    "case is R = P, and it follows from q_i(α) ≥ Q. Lemma 22 gives both bounds.",
    domain="every k, and every box [−r, r]^k",
    steps=[
        EachK("The same at the corners of the box, up to the order and a common sign", _at_corners, range(2, 13)),
        Step("q(z) is N_{i+1}/N_i", Equal(M.q(z, i), N(i + 1) / N(i))),
        Step(
            "The equation that ends each of the two cases",
            Equal(
                alpha * N(i) - N(i + 1) + alpha ** (_far - i) * (N(i) - alpha * N(i + 1)),
                N(i) * (alpha + alpha ** (_far - i)) - N(i + 1) * (1 + alpha ** (k - 2 * i)),
            ),
        ),
        EachK("The displays of the proof", _displays, SMALL),
    ],
    errata=[
        Erratum(
            "Lemma 21, proof, equation (6)",
            "f(i + 1)/f(i) ≥ f(k − 1)/f(k) ≥ 1/z",
            "f(i + 1)/f(i) ≥ f(k)/f(k − 1) ≥ 1/z, and the display before it should end in ≤ z",
            check=lambda: (_chain_end, _corrected),
        ),
        Erratum("Lemma 21, proof, second case", "We can be finish", "We can finish"),
    ],
)
