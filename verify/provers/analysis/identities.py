"""Identities of roots and of the trigonometric functions, each derived from the axioms on first use."""

from functools import cache

from flint import fmpq

from verify.kernel import rules
from verify.kernel.axioms import atan, cos, given, pi, sin, sqrt, x, y, z
from verify.kernel.rules import Theorem
from verify.kernel.terms import ONE, ZERO, Term, equal, make, replaced
from verify.provers.inference import combined, either_way, implication, multiplied, parts
from verify.tactics import lemmas
from verify.tactics.algebra import algebra
from verify.tactics.boxes import by_boxes, numerically
from verify.tactics.calculus import by_algebra, monotone
from verify.tactics.context import Context, Tactic, assume
from verify.tactics.linear import linear
from verify.tactics.logic import axiom, by_cases, chained, establish, follow, instance, rewritten, split, symmetric
from verify.tactics.normal import in_normal_form


def _cancelled(difference: Term, positive: Theorem, *weighted: tuple[int, Theorem]) -> Theorem:
    """difference == 0, if these equations add up to its product with a positive term."""
    factor = positive.conclusion.args[0]
    vanishing = combined(equal(difference * factor, 0), *weighted)
    return follow(instance(lemmas.cancel_positive("=="), x=difference, y=factor), positive, vanishing)


@cache
def root_from_square() -> Theorem:
    """√x = y, if y ≥ 0 and y² = x."""
    conditions, total = (y >= 0, equal(y**2, x)), sqrt(x) + y
    context = Context([axiom("sqrt_sign"), instance(lemmas.square(), x=y)]).assuming(*conditions)
    square = follow(axiom("sqrt_square"), linear(x >= 0, context))
    difference = _cancelled(sqrt(x) - y, assume(total > 0), (1, square), (-1, assume(conditions[1])))
    both_zero = linear(equal(sqrt(x), y), context.assuming(make("not", total > 0)))
    return implication(conditions, either_way(total > 0, combined(equal(sqrt(x), y), (1, difference)), both_zero))


def addition(op: str, first: Term, second: Term, total: Term) -> Theorem:
    """The addition theorem, with `total` for the sum of the angles."""
    return chained(lemmas.same(make(op, total), make(op, first + second)), axiom(f"{op}_add", x=first, y=second))


@cache
def of_negative(op: str) -> Theorem:
    """sin(−x) = −sin(x), cos(−x) = cos(x), or atan(−x) = −atan(x)."""
    if op == "atan":
        return _arctangent_is_odd()
    sine = chained(numerically(equal(0, sin(0))), addition("sin", x, -x, ZERO))
    cosine = chained(numerically(equal(1, cos(0))), addition("cos", x, -x, ZERO))
    sine, cosine, circle = symmetric(sine), symmetric(cosine), axiom("pythagoras")
    if op == "sin":
        used = (1, multiplied(cos(x), sine)), (-1, multiplied(sin(x), cosine)), (-1, multiplied(sin(-x), circle))
        return combined(equal(sin(-x), -sin(x)), *used)
    used = (1, multiplied(sin(x), sine)), (1, multiplied(cos(x), cosine)), (-1, multiplied(cos(-x), circle))
    return combined(equal(cos(-x), cos(x)), *used)


@cache
def within_one(op: str) -> Theorem:
    """sin(x), or cos(x), lies from −1 to 1."""
    own, other = make(op, x), make("cos" if op == "sin" else "sin", x)
    half, bounds = fmpq(1, 2), []
    for goal, root in ((own >= -1, own + 1), (own <= 1, own - 1)):
        squares = [(half, instance(lemmas.square(), x=term)) for term in (root, other)]
        bounds.append(combined(goal, *squares, (-half, axiom("pythagoras"))))
    return rules.conjoin(bounds)


def _half_root(value: Term, radicand: int, *weighted: tuple[int, Theorem]) -> Theorem:
    """value = √radicand / 2, if these equations add up to (2·value)² = radicand."""
    square = combined(equal((value * 2) ** 2, radicand), *weighted)
    root = follow(instance(root_from_square(), x=radicand, y=value * 2), numerically(value * 2 >= 0), square)
    return combined(equal(value, sqrt(radicand) * fmpq(1, 2)), (fmpq(-1, 2), root))


@cache
def at_part_of_pi(denominator: int) -> dict[str, Theorem]:
    """The values of sin and cos at π/2, π/4 or π/6."""
    angle = make("mul", fmpq(1, denominator), pi)
    s, c, circle = sin(angle), cos(angle), axiom("pythagoras", x=angle)
    top, right = parts(axiom("quarter_turn"))
    if denominator == 2:
        return {"sin": chained(lemmas.same(s, sin(pi / 2)), top), "cos": chained(lemmas.same(c, cos(pi / 2)), right)}
    if denominator == 4:
        double = chained(symmetric(right), addition("cos", angle, angle, pi / 2))
        return {"sin": _half_root(s, 2, (2, circle), (2, double)), "cos": _half_root(c, 2, (2, circle), (-2, double))}
    triple = chained(symmetric(right), addition("cos", angle + angle, angle, pi / 2))
    triple = rewritten(triple, [axiom(name, x=angle, y=angle) for name in ("sin_add", "cos_add")])
    half = _cancelled(s * 2 - 1, numerically(c * (s * 2 + 1) > 0), (1, triple), (1, multiplied(c, circle)))
    sine = combined(equal(s, fmpq(1, 2)), (fmpq(1, 2), half))
    return {"sin": sine, "cos": _half_root(c, 3, (4, circle), (-4, rules.rearrange(s**2, ONE / 4, [sine])))}


@cache
def of_arctangent(op: str) -> Theorem:
    """cos(atan x) = 1/√(1 + x²), or sin(atan x) = x·cos(atan x)."""
    *_, positive, tangent = parts(axiom("atan"))
    if op == "sin":
        return tangent
    c, radicand = cos(atan(x)), x**2 + 1
    circle = rewritten(axiom("pythagoras", x=atan(x)), [tangent])
    square = algebra(equal((ONE / c) ** 2, radicand), Context([positive, circle]))
    root = follow(instance(root_from_square(), x=radicand, y=ONE / c), lemmas.plainly(ONE / c >= 0, positive), square)
    nonzero = follow(instance(lemmas.sqrt_positive(), x=radicand), lemmas.plainly(radicand > 0))
    return rules.polynomial(equal(c, ONE / sqrt(radicand)), [], [positive], [root], [positive, nonzero], {})


def _constant(term: Term, start: Term, context: Context) -> Theorem:
    """That a term in x has its value at `start`, since its derivative is 0."""

    def between(low: Term, high: Term) -> Tactic:
        def tactic(goal: Term, known: Context) -> Theorem:
            curves = (replaced(curve, {x: z}) for curve in (term, -term))
            return linear(goal, known.knowing(*(monotone(c, z, low, high, ">=", known, by_algebra) for c in curves)))

        return tactic

    return by_cases(x >= start, equal(term, replaced(term, {x: start})), context, between(start, x), between(x, start))


@cache
def _arctangent_is_odd() -> Theorem:
    constant = _constant(atan(-x) + atan(x), ZERO, Context())
    return combined(equal(atan(-x), -atan(x)), (1, constant), (1, numerically(equal(constant.conclusion.args[1], 0))))


@cache
def zero_of_sine() -> Theorem:
    """Between −1 and 1, the sine is 0 only at 0."""

    def away(low: Term, high: Term) -> Tactic:
        def tactic(goal: Term, context: Context) -> Theorem:
            def by(formula: Term, inner: Context) -> Theorem:
                return in_normal_form(formula, inner, by_boxes)

            rise = monotone(sin(z), z, low, high, ">", context, by)
            return linear(goal, context.knowing(rise, numerically(equal(sin(0), 0))))

        return tactic

    def tactic(goal: Term, context: Context) -> Theorem:
        return split(instance(lemmas.trichotomy(), y=0), goal, context, linear, away(x, ZERO), away(ZERO, x))

    return establish(given(x >= -1, x <= 1, equal(sin(x), 0), equal(x, 0)), tactic)


@cache
def arctangent_of_one() -> Theorem:
    quarter, values = make("mul", fmpq(1, 4), pi), at_part_of_pi(4)
    angle, tangent = atan(1) - quarter, instance(of_arctangent("sin"), x=1)
    mirrored = [instance(of_negative(op), x=quarter) for op in ("sin", "cos")]
    sine = rewritten(rewritten(axiom("sin_add", x=atan(1), y=-quarter), mirrored), [tangent, *values.values()])
    zero = follow(
        instance(zero_of_sine(), x=angle),
        numerically(angle >= -1),
        numerically(angle <= 1),
        combined(equal(sin(angle), 0), (1, sine)),
    )
    return combined(equal(atan(1), quarter), (1, zero))


@cache
def arctangent_of_inverse() -> Theorem:
    """atan(x) = π/2 − atan(1/x) for x > 0."""

    def tactic(goal: Term, context: Context) -> Theorem:
        facts = _constant(atan(x) + atan(make("inverse", x)), ONE, context), arctangent_of_one()
        return linear(goal, context.knowing(*facts, lemmas.same(atan(make("inverse", 1)), atan(1))))

    return establish(given(x > 0, equal(atan(x), pi / 2 - atan(make("inverse", x)))), tactic)
