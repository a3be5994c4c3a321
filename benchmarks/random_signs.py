"""Random arguments for the rule `polynomial`. The algebra is mostly right, and the signs are left to chance."""

from typing import Any

from flint import fmpq

from benchmarks.random_terms import ALGEBRAIC, NUMBERS, REALS, RandomTerms
from verify.kernel.terms import ONE, RELATIONS, ZERO, Term, as_term, equal, make

Polynomial = list[list[Any]]  # as a certificate writes it
Inference = tuple[Term, list[list[Term]], dict[str, Any]]  # the goal, the four lists of premises, the certificate
_ONE: Polynomial = [["1", {}]]


def _bounds(random: RandomTerms, terms: list[Term]) -> list[Term]:
    """Bounds that hold at the point. Seldom one is of a kind that the rule must refuse."""
    bounds = [random.true(x >= 0, x > 0, x >= 1, x > 1) for x in terms]
    return [
        random.relation(bound.args[0], random.number()) if random.chance(0.05) else bound
        for bound in bounds
        if random.point.truth(bound)
    ]


def about_fractions(random: RandomTerms) -> Inference:
    """A law of fractions, whose denominators may or may not be 0."""
    a, b, c = (random.term(random.draw.randint(0, 1), ALGEBRAIC) for _ in range(3))
    lhs, rhs = random.draw.choice(
        [(a / b * b, a), (b / b, ONE), (a / b + c, (a + b * c) / b), (a / b, ZERO), (a * b**2, ZERO), (a * b, ZERO)]
    )
    goal = make(random.draw.choice(("==", ">=", *RELATIONS)), lhs, rhs)
    facts = [random.relation(random.draw.choice([a, b, a * b]), ZERO) for _ in range(random.draw.randint(0, 2))]
    bounds = _bounds(random, random.draw.sample([a, b, c], random.draw.randint(0, 2)))
    equations = [random.relation(b) if random.chance(0.2) else equal(b, random.value(b))][: random.draw.randint(-1, 1)]
    nonzero = [random.relation(b, ZERO if random.chance(0.8) else c)] if random.chance(0.7) else []
    certificate = {"terms": [[_ONE, [0], _ONE]]} if facts and random.chance(0.3) else {}
    return make("not", goal) if random.chance(0.2) else goal, [facts, bounds, equations, nonzero], certificate


def about_signs(random: RandomTerms) -> Inference:
    """A polynomial in two variables that is built to fit a certificate of each kind."""
    draw = random.draw
    variables = draw.sample(REALS[:2], 2)
    bounds = _bounds(random, variables[: draw.choice((0, 1, 2, 2))])
    bounded = [bound.args[0] for bound in bounds]
    variables = [*bounded, *[x for x in variables if x not in bounded]]

    def polynomial(length: int) -> Polynomial:
        return [
            [draw.choice(("1", "1", "2", "1/2", "-1")), {str(n): draw.choice((0, 0, 1, 2)) for n in range(2)}]
            for _ in range(draw.randint(1, length))
        ]

    def written(data: Polynomial) -> Term:
        monomials = ([variables[int(n)] ** power for n, power in powers.items()] for _, powers in data)
        return make("add", *[make("mul", *factors, fmpq(c)) for (c, _), factors in zip(data, monomials, strict=True)])

    facts: list[Term] = []
    certificate: dict[str, Any] = {}
    goal = written(polynomial(3))
    match draw.choice(("plain", "shift", "split", "factors", "times", "terms", "terms", "moves", "moves")):
        case "shift":
            goal, certificate = written(polynomial(2)) - 1, {"shift": draw.sample([0, 1], draw.randint(1, 2))}
        case "split":
            point, x = draw.choice(NUMBERS), variables[0]
            goal = draw.choice([goal, (x - point) ** 2, x - point, as_term(point) - x, (x - point) ** 2 * x])
            certificate = {"split": [0, str(point), {}, {}]}
        case "factors":
            factors = [[polynomial(2), draw.randint(1, 3), draw.choice(({}, {}, None))] for _ in range(2)]
            goal = make("mul", *[written(factor) ** power for factor, power, _ in factors])
            certificate = {"factors": factors}
        case "times":
            goal, certificate = written(times := polynomial(2)), {"times": times}
        case "terms":
            gap = written(polynomial(2)) - random.number()
            if random.chance(0.4):
                gap -= random.value(gap)
            facts = [random.true(gap >= 0, gap > 0, equal(gap, 0))][: draw.randint(0, 2)]
            multiplier, root = polynomial(1), _ONE if random.chance(0.5) else polynomial(2)
            goal = written(multiplier) * (gap if facts else ONE) * written(root) ** 2 + draw.choice((0, 0, 0, 1))
            certificate = {"terms": [[multiplier, [0] if facts else [], root]]}
        case "moves":
            count = draw.randint(1, 2)
            *large, small = (written([["1", polynomial(1)[0][1]]]) for _ in range(count + 1))
            goal = make("add", *large) - small * count
            *places, target = draw.sample(range(count + 1), count + 1)
            certificate = {"moves": [[places, target, str(count)]]}
    return make(draw.choice((">=", ">=", ">", "==")), goal, 0), [facts, bounds, [], []], certificate
