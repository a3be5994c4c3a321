"""φ is the paper's Φ with a field, and its critical points are the zeros of B + F."""

from sympy import Derivative, Expr, exp

from proofs_checks import lemma_7
from proofs_checks.common import reals
from proofs_checks.common.any_h import F, Phi, for_any_h, phi
from proofs_checks.common.folded import ones, zeros
from proofs_checks.common.letters import M, s, x, y
from verify import Claim, Equal, Prose, Relation, d, field, t
from verify.proofs import Algebra, EachK, Instance, Monotone, Step

_ones, _zeros = for_any_h(ones), for_any_h(zeros)
_rate = Derivative(phi(field, t), t)
_by_factor, _by_variable = t + for_any_h(M.m), (t * d - field) / (d - 1)


def _logistic(odds: Expr) -> Expr:
    return 1 / (1 + exp(-odds))


def _for_any_h(step: Step) -> Step:
    """An identity from the proof of Lemma 7, which does not use the symmetry of h."""
    identity = step.statement.conclusion
    assert isinstance(identity, Relation)
    sides = map(for_any_h, identity.sides)
    return Step(step.title, Equal(*sides), by=lemma_7.by_one_spin(_ones))


is_Phi = Step("Without a field, φ is Φ", Equal(phi(0, t), Phi))
derivative = Step(
    "The derivative of φ is d times the difference between a spin's mean at a factor and at a variable",
    Equal(_rate, d * (_logistic(_by_factor) - _logistic(_by_variable))),
    by=Algebra(_for_any_h(lemma_7.split), _for_any_h(lemma_7.count)),
)


def _with_sign(words: str, op: str, order: Instance) -> Step:
    in_letters = Step(
        f"A difference of two logistic functions is {words} if that of their arguments is",
        Relation(y, op, 0),
        given=[Relation(s, op, x), Equal(y, d * (_logistic(s) - _logistic(x)))],
        by=Algebra(order),
    )
    return Step(
        f"The derivative of φ is {words} where B + F is",
        Relation(_rate, op, 0),
        given=Relation(field + F, op, 0),
        by=Algebra(
            Relation(_by_factor, op, _by_variable), derivative, in_letters(y=_rate, s=_by_factor, x=_by_variable)
        ),
    )


rises = _with_sign("positive", ">", reals.exp_rises(x=x, y=s))
falls = _with_sign("negative", "<", reals.exp_rises(x=s, y=x))
stationary = _with_sign("zero", "==", reals.exp_of_equals(x=s, y=x))
_later = phi(field + x, t)
rises_with_field = Step(
    "φ rises with the field", phi(field, t) <= _later, given=x >= 0, by=Monotone(phi(s, t), s, field, field + x)
)
rises_slowly = Step(
    "It rises no faster than the field",
    _later <= phi(field, t) + x,
    given=x >= 0,
    by=Monotone(s - phi(s, t), s, field, field + x),
)

claim = Claim(
    "bethe-value",
    [is_Phi, rises, falls, stationary, rises_with_field, rises_slowly],
    title="The Bethe value in a field",
    text=Prose(
        r"For any $h$ and any field $B$, the derivative of $\varphi(B, t)$ by $t$ has the sign of $B + F(\beta, t)$. "
        r"So its critical points are the zeros of $B + F$. At $B = 0$ it is the paper's $\Phi(\beta, t)$, and as a "
        r"function of $B$ it has slopes between 0 and 1."
    ),
    comment="This is the first ingredient of our proof of Theorem 1.",
    domain="every d, k, β, B and t, and any h",
    steps=[EachK.of(derivative, range(2, 7))],
)
