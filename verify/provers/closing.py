"""The ways to close a goal with no further search: algebra, algebra within the variables' bounds, and boxes."""

import math
from collections.abc import Iterator
from functools import partial

import sympy
from sympy import Expr

from verify import limits
from verify.checker.automatic import exponentiated
from verify.checker.boxes import Boxes
from verify.checker.context import Context
from verify.checker.fractions import Field
from verify.checker.rules import Goal
from verify.checker.statements import Relation, subterms, symbols_in
from verify.errors import InputError, Rejected
from verify.factor_model.symbols import Energy
from verify.numeric import exact, notation
from verify.numeric.exact import Exact
from verify.provers.boxes import Stuck, find_cuts
from verify.provers.moves import Tactic, Writer
from verify.provers.ranges import End, ball_of, constant_ends, linear_ends, longest_number, rational_beyond

_MOST_BOX_VARIABLES = 6
_LARGEST_EXPONENT = 5_000


def variables_of(goal: Goal) -> list[sympy.Symbol]:
    """The symbols in the goal's relation, by name."""
    return sorted(symbols_in(*goal.relation.sides), key=lambda x: x.name)


def real_variables(goal: Goal) -> list[sympy.Symbol]:
    """Those that a derivative or a split may take: no integer, and no entry of h."""
    return [x for x in variables_of(goal) if not x.is_integer and not isinstance(x, Energy)]


def _clearing_power(goal: Goal) -> int | None:
    """If the gap is linear in logarithms and polynomial in the rest: the n for which exp(n·gap) has no logarithm."""
    expand = goal.context.expand
    terms, atoms = expand(goal.relation.gap), expand.atoms
    logs = [m for m in terms if len(m) == 1 and m[0][1] == 1 and isinstance(atoms[m[0][0]], sympy.log)]
    if not logs or not all(atoms[a].is_Atom or atoms[a].is_number for m in terms if m not in logs for a, _ in m):
        return None
    power = math.lcm(*(int(terms[m].q) for m in logs))
    return power if max(power, *(abs(terms[m]) * power for m in logs)) <= limits.MAX_PLAN_POWER else None


def _decay_rate(relation: Relation, x: sympy.Symbol) -> Expr | None:
    """The s < 0 for which x occurs only in powers of exp(s·x), if there is one."""
    powers = [node for node in subterms(*relation.sides) if isinstance(node, sympy.exp) and node.has(x)]
    rates = [power.args[0].diff(x) for power in powers]
    outside = (side.xreplace({power: sympy.Dummy() for power in powers}).has(x) for side in relation.sides)
    return -abs(sympy.gcd(rates)) if all(r.is_Rational and r < 0 for r in rates) and not any(outside) else None


def _generators(gap: Expr) -> list[Expr]:
    """The terms that algebra would take as the gap's independent variables."""
    field = Field([gap], {}, Context())
    used = {n for f in field(gap).powers for n, degree in enumerate(field.factors[f].degrees()) if degree > 0}
    return [field.generators[n] for n in sorted(used)]


def _loosened(context: Context, variables: list[sympy.Symbol], generators: list[Expr]) -> Iterator[Relation]:
    """The hypotheses, with only a sign left of the bounds on these variables: algebra would shift them into eˣ."""
    for r in context.relations:
        found = symbols_in(r.gap)
        if len(found) != 1 or found[0] not in variables or not any(linear_ends(found[0], Context([r]))):
            yield r
    for x in variables:
        signs = (Relation(x, op, 0) for op in (">", ">=", "<", "<="))
        if sign := next((r for r in signs if context.implies(r.gap, r.kind)), None):
            yield sign
            far = constant_ends(x, context)[sign.op[0] == ">"]
            yield from [far.relation(x)] if far and x in generators else []


class Closer(Writer):
    """Works harder as `effort` rises."""

    def __init__(self) -> None:
        super().__init__()
        self.hints: list[dict[Expr, Exact]] = []
        """Points at which some goal failed, or nearly."""

    @property
    def effort(self) -> int:
        return self.signs.effort

    def close(self, goal: Goal) -> bool:
        """Try each way in turn."""
        if self.algebra(goal):
            return True
        if goal.relation.kind == "==":
            return False
        if not variables_of(goal):
            return self._constant(goal)
        power = _clearing_power(goal)
        if power is None:
            return self._within_bounds(goal, None) or self._by_boxes(goal)
        return self.move(goal, "exp", power) or self._within_bounds(goal, power) or self._by_boxes(goal)

    def _constant(self, goal: Goal) -> bool:
        """A relation between two numbers."""
        return any(self.move(goal, "boxes", bits, [], [None]) for bits in (256, limits.MAX_BOX_BITS)) or self.algebra(
            goal
        )

    def _bounds_on(self, generator: Expr, goal: Goal) -> Iterator[tuple[Relation, Tactic]]:
        """Rational bounds on a constant, or on exp(s·x) from the ends of x, each with the way to prove it."""

        def rounded(number: Expr, upward: bool) -> Expr:
            bits = (12 << min(self.effort, 5)) + self.effort * min(longest_number(number, goal.relation.gap), 200)
            return exact.to_sympy(rational_beyond(number, upward, bits))

        if generator.is_number:
            if isinstance(generator, sympy.log) or not generator.has(sympy.log):
                for op in (">=", "<="):
                    yield Relation(generator.doit(), op, rounded(generator, op == "<=")), self._constant
        elif isinstance(generator, sympy.exp) and (x := generator.args[0].as_coeff_Mul()[1]).is_Symbol:
            for end in filter(None, constant_ends(x, goal.context)):
                exponent = generator.args[0].xreplace({x: end.value})
                if exponent != 0 and abs(ball_of(exponent)) < _LARGEST_EXPONENT:
                    bound = End(rounded(sympy.exp(exponent), not end.lower), end.lower, end.strict)
                    yield bound.relation(generator.doit()), partial(self._exponential, x=x, end=end)

    def _exponential(self, goal: Goal, x: sympy.Symbol, end: End) -> bool:
        then = (self._constant, self.algebra, self.algebra)
        return self.move(goal, "monotone", x, end.value, end.lower, end.strict, then=then)

    def _within_bounds(self, goal: Goal, power: int | None) -> bool:
        """Algebra takes x and eˣ as independent, so tell it what the bounds on x say about eˣ, and how large e is."""
        try:
            generators = _generators((exponentiated(goal.relation, power) if power else goal.relation).gap)
            lemmas = [lemma for generator in generators for lemma in self._bounds_on(generator, goal)]
        except (InputError, Rejected):
            return False
        if not lemmas or any(g.is_Symbol and g.name.startswith("log|") for g in generators):
            return False
        bounds = [relation for relation, _ in lemmas]
        kept = [*_loosened(goal.context, symbols_in(*(r.lhs for r in bounds)), generators), *bounds]
        last: Tactic = (lambda g: self.move(g, "exp", power)) if power else self.algebra
        return self.having(goal, lemmas, lambda g: self.move(g, "keep", kept, then=[last]))

    def _by_decay(self, goal: Goal, unbounded: list[sympy.Symbol]) -> bool:
        """If each unbounded variable occurs only in exponentials that die away, those range over a box."""
        rates = [_decay_rate(goal.relation, x) for x in unbounded]
        x, low = unbounded[0], constant_ends(unbounded[0], goal.context)[0]
        if not all(rates) or low is None or abs(ball_of(rates[0] * low.value)) > _LARGEST_EXPONENT:
            return False
        power = sympy.exp(rates[0] * x)
        top = exact.to_sympy(rational_beyond(power.xreplace({x: low.value}), True, 30))
        lemma = (Relation(power, "<=", top), partial(self._exponential, x=x, end=End(low.value, True, False)))
        rate = notation.text(notation.number(rates[0]))
        return self.having(goal, [lemma], lambda g: self.move(g, "log", x, rate, then=[self._by_boxes]))

    def _by_boxes(self, goal: Goal) -> bool:
        variables = variables_of(goal)
        ends = [constant_ends(x, goal.context) for x in variables[:_MOST_BOX_VARIABLES]]
        pairs = [(low, high) for low, high in ends if low and high]
        if len(pairs) < len(variables):
            return len(ends) == len(variables) and self._by_decay(
                goal, [x for x, e in zip(variables, ends, strict=True) if not all(e)]
            )
        longest = longest_number(goal.relation.gap, *(end.value for pair in pairs for end in pair))
        bits = min(64 * (1 + self.effort) + 2 * longest, limits.MAX_BOX_BITS)
        try:
            box = tuple((rational_beyond(a.value, False, bits), rational_beyond(b.value, True, bits)) for a, b in pairs)
            judge = Boxes(goal.relation, goal.context.relations, variables, bits)
            cuts = find_cuts(judge, box, 800 * 4 ** min(self.effort, 5))
        except Stuck as stuck:
            self.hints.append(dict(zip(variables, stuck.centre, strict=True)))
            return False
        except (InputError, Rejected):
            return False
        sides = [[x, *map(notation.text, side)] for x, side in zip(variables, box, strict=True)]
        lemmas = [
            (Relation(end.value, ">=" if end.lower else "<=", exact.to_sympy(near)), self._constant)
            for pair, side in zip(pairs, box, strict=True)
            for end, near in zip(pair, side, strict=True)
            if not end.value.is_Rational
        ]
        return self.having(goal, lemmas, lambda g: self.move(g, "boxes", bits, sides, cuts))
