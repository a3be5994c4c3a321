"""Choose among the moves: algebra first, then boxes, then monotonicity, and last a split of a variable's range."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import sympy
from flint import fmpq
from sympy import Expr

from verify.checker.algebra import domain_conditions
from verify.checker.automatic import LARGEST_POWER, exponentiated
from verify.checker.boxes import MOST_BITS, Boxes
from verify.checker.context import Context
from verify.checker.fractions import Field
from verify.checker.rules import Goal
from verify.checker.statements import Relation, Statement, subterms, symbols_in
from verify.errors import InputError, Rejected
from verify.formulas.symbols import Energy
from verify.numeric import exact, notation
from verify.numeric.exact import Exact
from verify.provers.boxes import Stuck, find_cuts
from verify.provers.hunting import Found, Hunt
from verify.provers.moves import Tactic, Writer
from verify.provers.ranges import End, constant_ends, is_inside, linear_ends, middle, rational_beyond

Key = tuple[Relation, tuple[Relation, ...]]
_MOST_BOX_VARIABLES = 6


def _key(goal: Goal) -> Key:
    return goal.relation, tuple(goal.context.relations)


def _variables(goal: Goal) -> list[sympy.Symbol]:
    return sorted(symbols_in(*goal.relation.sides), key=lambda x: x.name)


def _real_variables(goal: Goal) -> list[sympy.Symbol]:
    return [x for x in _variables(goal) if not x.is_integer and not isinstance(x, Energy)]


class Planner(Writer):
    """Searches to a depth that grows with `effort`, and remembers the goals that it has proved."""

    def __init__(self) -> None:
        super().__init__()
        self.touches: Mapping[Expr, Sequence[Exact]] = {}
        """Where to split first."""
        self.hints: list[dict[Expr, Exact]] = []
        """Points at which some goal failed, or nearly."""
        self._proved: dict[Key, list[Any]] = {}
        self._false: set[Key] = set()
        self._pieces: dict[Key, list[Goal]] = {}

    @property
    def effort(self) -> int:
        return self.signs.effort

    def left(self, goal: Goal) -> list[Goal]:
        """The pieces of the goal that are not proved."""
        if _key(goal) in self._proved:
            return []
        pieces = self._pieces.get(_key(goal), ())
        return [part for piece in pieces for part in self.left(piece)] if pieces else [goal]

    def solve(self, goal: Goal, splits: int, derivatives: int, whole: bool = False) -> bool:
        """Prove the goal within so many nested splits and derivatives. With `whole`, go on after a piece fails."""
        key, mark = _key(goal), len(self.plan)
        if key in self._proved:
            self.plan += self._proved[key]
        elif key not in self._false and self._defined(goal, lambda g: self._solve(g, splits, derivatives, whole)):
            self._proved[key] = self.plan[mark:]
        return key in self._proved

    def _solve(self, goal: Goal, splits: int, derivatives: int, whole: bool) -> bool:
        if self.directly(goal):
            return True
        again = partial(self.solve, splits=splits, derivatives=derivatives)
        if any(isinstance(node, sympy.Sum | sympy.Indexed) for node in subterms(*goal.relation.sides)):
            return False
        lhs, rhs = goal.relation.sides
        if goal.relation.kind == "==":
            both = [(Relation(lhs, op, rhs), again) for op in (">=", "<=")]
            return self.having(goal, both, self.algebra)
        if goal.relation.kind == "!=":
            signed = (goal.sub(Relation(lhs, op, rhs)) for op in "><")
            if any(self._plausible(g) and self.having(goal, [(g.relation, again)], self.algebra) for g in signed):
                return True
        elif derivatives and self._by_derivative(goal, splits // 2, derivatives - 1):
            return True
        return splits > 0 and self._by_splitting(goal, splits - 1, derivatives, whole)

    def _plausible(self, goal: Goal) -> bool:
        """Whether the goal holds at a few sample points. A false goal is dropped before any work is spent on it."""
        if _key(goal) not in self._false and _key(goal) not in self._proved:
            try:
                hunt = Hunt(Statement(goal.relation, goal.context.relations), 0)
                hunt.sample(24 + 16 * self.effort, self.effort)
            except Found as found:
                self._false.add(_key(goal))
                if not any("′" in x.name for x in hunt.statement.variables):
                    self.hints.append(dict(zip(hunt.statement.variables, found.point, strict=True)))
            except (InputError, Rejected):
                self._false.add(_key(goal))
        return _key(goal) not in self._false

    def _defined(self, goal: Goal, then: Tactic) -> bool:
        """After the first round, prove beforehand each condition of the domain that algebra may not see."""
        hard = []
        with suppress(Rejected):
            for condition in (
                dict.fromkeys(domain_conditions(goal.context, *goal.relation.sides)) if self.effort else ()
            ):
                mark = len(self.plan)
                if not goal.context.is_positive(condition.gap) and not self.algebra(goal.sub(condition)):
                    hard.append((condition, partial(self.solve, splits=self.effort, derivatives=1)))
                del self.plan[mark:]
        return self.having(goal, hard, then)

    def directly(self, goal: Goal) -> bool:
        """The moves that need no further search."""
        if self.algebra(goal):
            return True
        if goal.relation.kind == "==":
            return False
        power = self._clearing_power(goal)
        return (
            bool(_variables(goal) and self._within_bounds(goal, None))
            or bool(power and (self.move(goal, "exp", power) or self._within_bounds(goal, power)))
            or self._by_boxes(goal)
        )

    @staticmethod
    def _clearing_power(goal: Goal) -> int | None:
        """If the gap is linear in logarithms and in the rest: the multiple of it whose exponential is rational."""
        expand = goal.context.expand
        terms = expand(goal.relation.gap)
        with_logs = [m for m in terms if any(expand.atoms[atom].has(sympy.log) for atom, _ in m)]
        logs = [m for m in with_logs if len(m) == 1 and m[0][1] == 1 and isinstance(expand.atoms[m[0][0]], sympy.log)]
        if not logs or not all(
            expand.atoms[atom].is_Atom or expand.atoms[atom].is_number for m in terms if m not in logs for atom, _ in m
        ):
            return None
        power = math.lcm(*(int(terms[m].q) for m in logs))
        return power if max(power, *(abs(terms[m]) * power for m in logs)) <= LARGEST_POWER else None

    def _rounded(self, number: Expr, upward: bool) -> Expr:
        return exact.to_sympy(rational_beyond(number, upward, 12 << min(self.effort, 5)))

    def _constant(self, goal: Goal) -> bool:
        """A relation between two numbers."""
        return self.move(goal, "boxes", 1_024, [], [None]) or self.algebra(goal)

    def _bounds_on(self, generator: Expr, context: Context) -> Iterator[tuple[Relation, Tactic]]:
        """Rational bounds on a constant, or on exp(s·x) from the ends of x, each with the way to prove it."""
        if generator.is_number:
            if isinstance(generator, sympy.log) or not generator.has(sympy.log):
                number = generator.doit()
                yield Relation(number, ">=", self._rounded(number, False)), self._constant
                yield Relation(number, "<=", self._rounded(number, True)), self._constant
        elif isinstance(generator, sympy.exp) and (x := generator.args[0].as_coeff_Mul()[1]).is_Symbol:
            for end in constant_ends(x, context):
                if end and end.value and abs(exponent := generator.args[0].xreplace({x: end.value})).n(3) < 5_000:
                    bound = End(self._rounded(sympy.exp(exponent), not end.lower), end.lower, end.strict)
                    then = (self._constant, self.algebra, self.algebra)
                    yield (
                        bound.relation(generator.doit()),
                        lambda g, e=end: self.move(g, "monotone", x, e.value, e.lower, e.strict, then=then),
                    )

    def _within_bounds(self, goal: Goal, power: int | None) -> bool:
        """Algebra takes x and eˣ as independent, so tell it what the bounds on x say about eˣ, and how large e is."""
        gap = (exponentiated(goal.relation, power) if power else goal.relation).gap
        try:
            field = Field([gap], {}, Context())
            value = field(gap)
            used = {n for f in value.powers for n, degree in enumerate(field.factors[f].degrees()) if degree > 0}
            generators = [field.generators[n] for n in sorted(used)]
            lemmas = [lemma for generator in generators for lemma in self._bounds_on(generator, goal.context)]
        except (InputError, Rejected):
            return False
        if not lemmas or any("log|" in str(generator) for generator in generators):
            return False
        bounded = {x for relation, _ in lemmas for x in symbols_in(relation.lhs)}
        kept = [r for r in goal.context.relations if not (symbols_in(r.gap) and _bounds_only(r, bounded))]
        for x in sorted(bounded, key=str):
            signs = (r for op in (">", ">=", "<", "<=") if goal.context.implies((r := Relation(x, op, 0)).gap, r.kind))
            low, high = constant_ends(x, goal.context)
            kept += [sign] if (sign := next(signs, None)) else []
            kept += [high.relation(x)] if x in generators and sign and low and high and sign.op[0] == ">" else []
        last = partial(self._finish, move=("exp", power) if power else ("algebra",))
        relations = [*kept, *(relation for relation, _ in lemmas)]
        return self.having(goal, lemmas, lambda g: self.move(g, "keep", relations, then=[last]))

    def _finish(self, goal: Goal, move: tuple[Any, ...]) -> bool:
        return self.move(goal, *move)

    def _by_boxes(self, goal: Goal) -> bool:
        variables = _variables(goal)
        ends = [constant_ends(x, goal.context) for x in variables[: _MOST_BOX_VARIABLES + 1]]
        if len(ends) > _MOST_BOX_VARIABLES or not all(map(all, ends)):
            return False
        longest = max((n.q.bit_length() for n in subterms(*goal.relation.sides) if n.is_Rational), default=0)
        bits = min(64 * (1 + self.effort) + 2 * longest, MOST_BITS) if variables else MOST_BITS
        try:
            box = tuple((rational_beyond(a.value, False, bits), rational_beyond(b.value, True, bits)) for a, b in ends)
            cuts = find_cuts(Boxes(goal.relation, goal.context.relations, variables, bits), box, 150 * 5**self.effort)
        except Stuck as stuck:
            self.hints.append(dict(zip(variables, stuck.centre, strict=True)))
            return False
        except (InputError, Rejected):
            return False
        sides = [[x, *map(notation.text, side)] for x, side in zip(variables, box, strict=True)]
        lemmas = [
            (Relation(end.value, ">=" if end.lower else "<=", exact.to_sympy(near)), self._constant)
            for pair, side in zip(ends, box, strict=True)
            for end, near in zip(pair, side, strict=True)
            if not end.value.is_Rational
        ]
        return self.having(goal, lemmas, lambda g: self.move(g, "boxes", bits, sides, cuts))

    def _by_derivative(self, goal: Goal, splits: int, derivatives: int) -> bool:
        """The goal holds at an end of some variable's range, and the gap grows away from there."""
        for x in _real_variables(goal)[:8]:
            moving = [end for end in linear_ends(x, goal.context) if not end.value.is_number]
            for end in (*filter(None, constant_ends(x, goal.context)), *moving):
                attempt = partial(self._from_end, x=x, end=end, splits=splits, derivatives=derivatives)
                if attempt(goal):
                    return True
                for factor in _simplifying_factors(goal.relation.gap, x):
                    if any(self.move(goal, "times", sign * factor, then=(self._likely, attempt)) for sign in (1, -1)):
                        return True
        return False

    def _likely(self, goal: Goal, splits: int = 0, derivatives: int = 0) -> bool:
        return self._plausible(goal) and self.solve(goal, splits, derivatives)

    def _from_end(self, goal: Goal, x: sympy.Symbol, end: End, splits: int, derivatives: int) -> bool:
        def without_x(smaller: Goal) -> bool:
            """Forget x, and keep what follows for the point between it and the end."""
            between = sympy.Symbol(x.name + "′")
            old = [r for r in goal.context.relations if not r.gap.has(x)]
            new = [e.relation(between) for e in linear_ends(x, goal.context)] * smaller.relation.gap.has(between)
            new = [Relation(between, op, end.value) for op in (">", ">=", "<", "<=")] * bool(new) + new
            kept = [*old, *(r for r in dict.fromkeys(new) if smaller.context.implies(r.gap, r.kind))]
            return self.move(
                smaller, "keep", kept, then=[partial(self._likely, splits=splits, derivatives=derivatives)]
            )

        defined = partial(self._defined, then=self.algebra)
        choices = (False, True) if goal.relation.kind == ">" and end.strict else (False,)
        then = (without_x, defined, without_x)
        return any(self.move(goal, "monotone", x, end.value, end.lower, strict, then=then) for strict in choices)

    def _split(self, goal: Goal, turn: int) -> Relation | None:
        """At zero or where the margin vanishes, if that is inside a range; otherwise halve the variables in turn."""
        ranges = {x: constant_ends(x, goal.context) for x in _real_variables(goal)}
        for x, ends in ranges.items():
            touches = self.touches.get(sympy.Symbol(x.name.rstrip("′")) if "′" in x.name else x, ())
            for value in map(exact.to_sympy, (*touches, fmpq(0))):
                if is_inside(value, ends):
                    return Relation(x, "<=", value)
        middles = [Relation(x, "<=", value) for x, ends in ranges.items() if is_inside(value := middle(*ends), ends)]
        return middles[turn % len(middles)] if middles else None

    def _by_splitting(self, goal: Goal, splits: int, derivatives: int, whole: bool) -> bool:
        split, outcomes = self._split(goal, len(goal.context.relations)), []
        if split is None:
            return False
        pieces = self._pieces[_key(goal)] = [goal.sub(goal.relation, case) for case in (split, split.negated())]

        def piece(smaller: Goal) -> bool:
            outcomes.append(self._plausible(smaller) and self.solve(smaller, splits, derivatives, whole))
            return all(outcomes) or (whole and len(outcomes) < len(pieces))

        mark = len(self.plan)
        if self.move(goal, "cases", split, then=(piece, piece)) and all(outcomes):
            return True
        del self.plan[mark:]
        return False


def _bounds_only(hypothesis: Relation, variables: set[Expr]) -> bool:
    """Whether the hypothesis is a plain bound on one of these variables."""
    found = symbols_in(hypothesis.gap)
    return len(found) == 1 and found[0] in variables and any(linear_ends(found[0], Context([hypothesis])))


def _simplifying_factors(gap: Expr, x: sympy.Symbol) -> Iterator[Expr]:
    """What divides a term with a logarithm, or the inverse of what multiplies one: a derivative then removes it."""
    found = []
    for term in sympy.Add.make_args(gap):
        parts = [part for part in sympy.Mul.make_args(term) if part.has(x)]
        beside = [part for part in parts if not part.has(sympy.log)]
        if len(beside) < len(parts):
            found += [1 / sympy.Mul(*beside)] * bool(beside)
        else:
            found += [1 / part for part in parts if part.is_Pow and part.exp.is_negative and part.base.is_polynomial(x)]
    return iter(list(dict.fromkeys(found))[:2])
