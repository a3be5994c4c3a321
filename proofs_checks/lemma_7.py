"""Lemma 7: along a curve of fixed points, the Bethe value changes at the rate (d/k) a_β."""

from sympy import Add, Derivative, Expr, Symbol, binomial, exp, log

from proofs_checks.common import reals
from proofs_checks.common.cube import SMALL
from proofs_checks.common.folded import ones, zeros
from proofs_checks.common.letters import M, i, x
from proofs_checks.common.named import F, Phi, a_diagonal
from verify import Claim, Equal, Relation, beta, d, k, t
from verify.proofs import (
    Algebra,
    EachK,
    Erratum,
    Formulas,
    Sampled,
    Step,
    Termwise,
    absorbed,
    binary_entropy,
    diagonal_sum,
    index,
    mirrored,
)

Z, counted, speed = diagonal_sum(k, 0), diagonal_sum(k, 0).diff(t), Symbol("t'")
fixed, _by_t, _by_beta = Equal(F(beta, t), 0), Derivative(Phi(beta, t), t), Derivative(Phi(beta, t), beta)
_to_k = Algebra(mirrored(n=k - 1, i=k - i), absorbed(n=k, i=k - i), absorbed(n=k, i=i), mirrored(n=k, i=i))


def by_one_spin(shifted: Expr) -> Termwise:
    """Compare sums over k spins with sums over k − 1, of which `shifted` has one more spin of 1."""
    return Termwise(i, 0, k, {shifted: 1}, by=_to_k)


split = Step("Split Z by one spin", Equal(Z, exp(t) * ones + zeros), by=by_one_spin(ones))
count = Step("Count the ones spin by spin", Equal(counted, k * exp(t) * ones), by=by_one_spin(ones))
_at_a_zero = Algebra(split, count, reals.exp_of_equals(x=d * t / (d - 1), y=t + M.m))
marginal = Step(
    "At a zero of F, a factor's marginal is t_v", Equal(exp(t) * ones / Z, M.t_v), given=fixed, by=_at_a_zero
)
mean = Step("So its mean number of ones is k t_v", Equal(counted / Z, k * M.t_v), given=fixed, by=_at_a_zero)
stationary = Step("Φ is stationary in t at a zero of F", Equal(_by_t, 0), given=fixed, by=_at_a_zero)
partial = Step("The partial derivative by β", Equal(_by_beta, d / k * a_diagonal(beta, t)), by=Termwise(i, 0, k))
derivative = Step(
    "The derivative along a curve of zeros, whatever its speed t′",
    Equal(_by_beta + speed * _by_t, d / k * a_diagonal(beta, t)),
    given=fixed,
    by=Algebra(stationary, partial),
)


def _functional(model: Formulas) -> Relation:
    """The Bethe functional at τ is Φ(β, t), up to a term that `mean` shows to vanish."""
    total = model.specialise(Z)
    tau = [exp(-beta * energy + n * t) / total for n, energy in enumerate(model.h)]
    factor = -Add(*(binomial(model.k, n) * p * (beta * model.h[n] + log(p)) for n, p in enumerate(tau)))
    functional = d * factor / model.k - (d - 1) * binary_entropy(model.t_v)
    return Equal(functional, model.bethe + model.specialise(d * t * (M.t_v - counted / (k * Z))))


def _along_a_curve(extra: Expr | int) -> Relation:
    """The derivative of (d/k) log Z(β, t(β)) by the chain rule, against the printed one."""
    derived = d / k * (log(Z).diff(beta) + speed * log(Z).diff(t))
    return Equal(derived, d / k * M.a_diagonal + speed * d / k * diagonal_sum(k, 0, index * extra) / Z)


claim = Claim(
    "lemma-7",
    title="The Bethe value is the integral of minus the energy",
    text="Let t(β) be a continuous curve of zeros of F, differentiable at all but finitely many points. Then Φ(β, "
    "t(β)) changes by the integral of (d/k) a_β(t, …, t).",
    comment="The derivative is proved for every k; only the integration is cited.",
    cites="The fundamental theorem of calculus, for a continuous and piecewise differentiable function.",
    steps=[
        marginal,
        mean,
        EachK("The Bethe functional at τ, derived from its definition", _functional, SMALL),
        Step("The derivative of H₂", Equal(Derivative(binary_entropy(x), x), -log(x / (1 - x))), given=[x > 0, x < 1]),
        Step(
            "The terms that are left with the derivative of t_v, as printed",
            Equal(
                (-d * t * M.t_v - (d - 1) * binary_entropy(M.t_v)).diff(t) + d * M.t_v,
                M.t_v.diff(t) * ((d - 1) * log(M.t_v / (1 - M.t_v)) - d * t),
            ),
        ),
        derivative,
        Sampled(partial),
    ],
    errata=[
        Erratum(
            "§2.3, the derivative of the logarithm by β",
            "a factor t(β) in the numerator that t′(β) multiplies",
            "no such factor",
            check=lambda: (_along_a_curve(t), Step("", _along_a_curve(1), by=Termwise(i, 0, k))),
        ),
        Erratum("§2.3, the local marginal polytope", "a ∈ V", "a ∈ F"),
        Erratum("§2.3, the marginal of τ_a", "τ_a(x_a)", "τ_a(x_{∂a})"),
        Erratum("§2.3, after that marginal", "this choices", "this choice"),
        Erratum("§2.3, before Lemma 7", "the following theorem", "the following lemma"),
    ],
)
