"""Unless (d − 1)(k − 4) ≤ 2, unanimity has two positive zeros at some β."""

from sympy import Derivative, Expr, Subs, Symbol, exp, log

from proofs_checks.common import far, reals
from proofs_checks.common.letters import M, r, s, x, y, z
from proofs_checks.common.named import F
from proofs_checks.common.unanimity import UNANIMOUS, F_closed, closed_form
from proofs_checks.oddness import zero_at_origin
from verify import Equal, Relation, beta, d, k, t
from verify.proofs import Algebra, Cases, IntermediateValue, Step, Taylor, every


def _F(field: Expr, inverse_temperature: Expr = beta) -> Expr:
    return F(inverse_temperature, field)


INSIDE: Expr = (d - 1) * (k - 4) <= 2
_any = Symbol("beta'")
_unique = every(
    [_any, y, z], Equal(y, z), given=[_any >= 0, y > 0, z > 0, Equal(_F(y, _any), 0), Equal(_F(z, _any), 0)]
)

_no_return = Step(
    "If F has one positive zero at most, it does not turn from negative to positive",
    M.F <= 0,
    given=[_unique, s > 0, s < t, _F(s) < 0],
    by=Cases(
        M.F <= 0,
        by=IntermediateValue(
            -_F(y),
            y,
            s,
            t,
            then=IntermediateValue(
                _F(z),
                z,
                t,
                far.BOUND,
                by=Algebra(far.below_line, far.below_line(t=far.BOUND)),
                then=Algebra(_unique(beta, y, z), Equal(y, t)),
            ),
        ),
    ),
)
_stays_negative = Step(
    "So with a negative slope it is nowhere positive",
    M.F <= 0,
    given=[_unique, t > 0, M.slope < 0],
    by=Taylor(-_F(s), s, 0, t, 1, by=Algebra(zero_at_origin), then=Algebra(_no_return)),
)

_threshold = 1 + 2 ** (k - 1) / ((d - 1) * (k - 1) - 1)
_outside = [UNANIMOUS, k >= 5, (d - 1) * (k - 4) > 2]
_critical = [*_outside, Equal(beta, log(_threshold))]
_cubic = (d * k - d - k) * ((d - 1) * (k - 4) - 2) / (4 * (d - 1) ** 2)


def _at_origin(title: str, order: int, op: str, value: Expr | int, given: object, *facts: object) -> Step:
    derived, closed = (Subs(Derivative(form, t, order), t, 0) for form in (F(beta, t), F_closed))
    by = Algebra(*facts, Relation(closed, op, value), closed_form.derivative(*[t] * order, t=0))
    return Step(title, Relation(derived, op, value), given=given, by=by)


_flat = _at_origin("Outside the range, unanimity has slope 0 at β_c", 1, "==", 0, _critical)
_straight = _at_origin("There the second derivative vanishes too", 2, "==", 0, _critical)
third = _at_origin("There the third derivative has this value", 3, "==", _cubic, _critical)
_falling = _at_origin("Below β_c the slope is negative", 1, "<", 0, [*_outside, exp(beta) < _threshold])

_beta_c = log(_threshold)
_positive = Step("β_c is positive", _beta_c > 0, given=k >= 5, by=Algebra(reals.log_positive(x=_threshold)))
_just_below = _beta_c - x
_critical_too = Step(
    "By continuity in β, F is then nowhere positive at β_c either",
    _F(t, _beta_c) <= 0,
    given=[_unique, *_outside, t > 0],
    by=Cases(
        _F(t, _beta_c) <= 0,
        by=Taylor(
            _F(t, _just_below),
            x,
            0,
            _beta_c,
            0,
            by=Algebra(_positive),
            then=Algebra(_falling(beta=_just_below), _stays_negative(beta=_just_below)),
        ),
    ),
)
only_inside = Step(
    "If unanimity never has two positive zeros, then (d, k) is in the range",
    INSIDE,
    given=[_unique, UNANIMOUS, k >= 5],
    by=Cases(
        INSIDE,
        by=Taylor(
            _F(r, _beta_c),
            r,
            0,
            1,
            3,
            by=Algebra(_positive, _cubic > 0, *(s(beta=_beta_c) for s in (zero_at_origin, _flat, _straight, third))),
            then=Algebra(_critical_too(t=r)),
        ),
    ),
)
