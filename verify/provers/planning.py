"""Search for a plan: close the goal if that works, else follow a derivative from an end, else split a range."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import repeat
from typing import Any

import sympy
from flint import fmpq
from sympy import Expr

from verify.checker.algebra import domain_conditions
from verify.checker.rules import Goal
from verify.checker.statements import Relation, Statement, subterms
from verify.errors import InputError, Rejected
from verify.numeric import exact
from verify.numeric.exact import Exact
from verify.numeric.programs import branches
from verify.provers.closing import real_variables, variables_of
from verify.provers.hunting import Found, Hunt
from verify.provers.hypotheses import HypothesisUser, opposites
from verify.provers.moves import Tactic
from verify.provers.ranges import End, constant_ends, exponential_bounds, is_inside, linear_ends, middle

Key = tuple[Relation, tuple[Relation, ...]]
_MOST_DIFFERENTIATED = 8  # variables


def _key(goal: Goal) -> Key:
    return goal.relation, tuple(goal.context.relations)


def _is_shaped(node: Expr) -> bool:
    """Whether the term would be written out at given indices."""
    is_power = node.is_Pow and node.exp.is_integer and not node.exp.is_Integer
    return is_power or isinstance(node, sympy.Sum | sympy.Indexed | sympy.binomial)


def _simplifying_factors(gap: Expr, x: sympy.Symbol) -> list[Expr]:
    """A polynomial that divides some term, or the inverse of what multiplies a logarithm: derivatives then end."""
    found = []
    for term in sympy.Add.make_args(gap):
        parts = [part for part in sympy.Mul.make_args(term) if part.has(x)]
        beside = [part for part in parts if not part.has(sympy.log)]
        if len(beside) < len(parts):
            found += [1 / sympy.Mul(*beside)] * bool(beside)
        else:
            found += [1 / part for part in parts if part.is_Pow and part.exp.is_negative and part.base.is_polynomial(x)]
    return list(dict.fromkeys(found))[:2]


class Planner(HypothesisUser):
    """Remembers the goals that it has proved or seen to be false, so that a deeper search repeats little."""

    def __init__(self) -> None:
        super().__init__()
        self.touches: Mapping[str, Sequence[Exact]] = {}
        """Where to split first, by the variable's name."""
        self._proved: dict[Key, list[Any]] = {}
        self._is_plausible: dict[Key, bool] = {}
        self._pieces: dict[Key, list[Goal]] = {}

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
            return True
        sides = (side for r in (goal.relation, *goal.context.relations) for side in r.sides)
        nodes, again = list(subterms(*sides)), partial(self.solve, splits=splits, derivatives=derivatives)
        if kink := next(((node, found) for node in nodes if (found := branches(node))), None):
            term, (first, second, _, _) = kink
            domain = self._lemmas(goal.sub(Relation(first, ">=", second)))
            is_proved = self.having(goal, domain, lambda g: self._in_pieces(g, again, whole, "branch", term))
        else:
            is_proved = self._defined(goal, lambda g: self._bounded(g, splits, derivatives, whole))
        if not is_proved and any(map(_is_shaped, nodes)):
            is_proved = self._in_pieces(goal, again, False, "each")
        if is_proved:
            self._proved[key] = self.plan[mark:]
        return is_proved

    def _in_pieces(self, goal: Goal, tactic: Callable[..., bool], whole: bool, name: str, *arguments: object) -> bool:
        """Make a move that leaves cases of the goal, each for the same tactic. With `whole`, go on after one fails."""
        mark, outcomes = len(self.plan), []

        def piece(smaller: Goal) -> bool:
            outcomes.append(_key(smaller) != _key(goal) and tactic(smaller, whole=whole))
            return outcomes[-1] or whole

        if self.move(goal, name, *arguments, then=repeat(piece)) and all(outcomes):
            return True
        del self.plan[mark:]
        return False

    def _bounded(self, goal: Goal, splits: int, derivatives: int, whole: bool) -> bool:
        """Turn bounds on eˣ into bounds on x, and go on."""
        bounds = [r for r in exponential_bounds(goal.context.relations) if r not in goal.context.relations]
        if not bounds:
            return self.close(goal) or self._reduce(goal, splits, derivatives, whole)
        self._pieces[_key(goal)] = [goal.sub(goal.relation, *bounds)]
        then = partial(self.solve, splits=splits, derivatives=derivatives, whole=whole)
        return self.algebra(goal) or self.having(goal, [(r, lambda g: self.move(g, "exp", 1)) for r in bounds], then)

    def _if_plausible(self, goal: Goal, splits: int = 0, derivatives: int = 0, whole: bool = False) -> bool:
        """Solve the goal, unless it fails at one of a few sample points."""
        if _key(goal) not in self._is_plausible:
            plausible = False
            try:
                statement = Statement(goal.relation, goal.context.relations)
                Hunt(statement, 0).sample(40, 0)
                plausible = True
            except Found as found:
                self.hints += [dict(zip(statement.variables, found.point, strict=True))] * whole
            except (InputError, Rejected):
                pass
            self._is_plausible[_key(goal)] = plausible
        return self._is_plausible[_key(goal)] and self.solve(goal, splits, derivatives, whole)

    def _reduce(self, goal: Goal, splits: int, derivatives: int, whole: bool) -> bool:
        if any(isinstance(node, sympy.Sum | sympy.Indexed) for node in subterms(*goal.relation.sides)):
            return False
        again = partial(self._if_plausible, splits=splits, derivatives=derivatives)
        (lhs, rhs), kind = goal.relation.sides, goal.relation.kind
        if self._by_hypotheses(goal, partial(again, derivatives=max(derivatives, 1))):
            return True
        if derivatives and kind in (">", ">=") and self._by_corners(goal):
            return True
        if kind == "==":
            return self.having(goal, [(Relation(lhs, op, rhs), again) for op in (">=", "<=")], self.algebra)
        if kind == "!=":
            found = any(self.having(goal, [(Relation(lhs, op, rhs), again)], self.algebra) for op in "><")
        else:
            found = (kind == ">" and derivatives > 0 and self._by_faces(goal, 12)) or self._by_derivative(
                goal, splits // 2, derivatives
            )
        return found or (splits > 0 and self._by_splitting(goal, splits - 1, derivatives, whole))

    def _defined(self, goal: Goal, then: Tactic) -> bool:
        """After the first round, prove beforehand each condition of the domain that algebra does not see."""
        return self.having(goal, self._lemmas(goal), then)

    def _lemmas(self, goal: Goal) -> list[tuple[Relation, Tactic]]:
        tactic = partial(self._if_plausible, splits=self.effort, derivatives=2)
        return [(r, tactic) for r in self.doubts(goal)] if self.effort else []

    def doubts(self, goal: Goal) -> list[Relation]:
        """The conditions for the goal to be defined that algebra does not show."""
        found, mark = [], len(self.plan)
        with suppress(Rejected):
            conditions = dict.fromkeys(domain_conditions(goal.context, *goal.relation.sides))
            found = [r for r in conditions if not goal.context.is_positive(r.gap) and not self.algebra(goal.sub(r))]
        del self.plan[mark:]
        return found

    def by_contradiction(self, goal: Goal, suspects: Sequence[Relation]) -> bool:
        """Show that one of these hypotheses fails wherever the others hold."""
        if goal.context.is_contradictory:
            return self.algebra(goal)
        tactic = partial(self._if_plausible, splits=2, derivatives=2)
        return any(self._by_lemma(goal, lemma, r, tactic) for r in suspects for lemma in opposites(r))

    def _by_derivative(self, goal: Goal, splits: int, derivatives: int) -> bool:
        """The goal holds at an end of a variable's range, or at zero beyond it, and the gap grows from there."""
        for x in real_variables(goal)[:_MOST_DIFFERENTIATED] if derivatives else ():
            moving = [end for end in linear_ends(x, goal.context) if not end.value.is_number]
            factors = [sign * f for f in _simplifying_factors(goal.relation.gap, x) for sign in (1, -1)]
            ends = [*filter(None, constant_ends(x, goal.context))]
            zero = [
                End(sympy.S.Zero, e.lower, True)
                for e in ends
                if e.value != 0 and not is_inside(sympy.S.Zero, (e, None))
            ]
            for end in (*zero, *ends, *moving):
                attempt = partial(self._from_end, x=x, end=end, splits=splits, derivatives=derivatives - 1)
                if any(self.move(goal, "times", f, then=(self._if_plausible, attempt)) for f in factors) or attempt(
                    goal
                ):
                    return True
        return False

    def _from_end(self, goal: Goal, x: sympy.Symbol, end: End, splits: int, derivatives: int) -> bool:
        def without_x(smaller: Goal) -> bool:
            """Forget x, and keep what follows for the point between it and the end."""
            kept, between = [r for r in goal.context.relations if not r.gap.has(x)], sympy.Symbol(x.name + "′")
            if smaller.context.mentions(between):
                ends = [End(end.value, end.lower, True), End(end.value, end.lower, False)]
                bounds = dict.fromkeys(e.relation(between) for e in (*ends, *linear_ends(x, goal.context)))
                kept += [r for r in bounds if smaller.context.implies(r.gap, r.kind)]
            then = [partial(self._if_plausible, splits=splits, derivatives=derivatives)]
            return self.move(smaller, "keep", kept, then=then)

        choices = (False, True) if goal.relation.kind == ">" and end.strict else (False,)
        then = (without_x, partial(self._defined, then=self.algebra), without_x)
        return any(self.move(goal, "monotone", x, end.value, end.lower, strict, then=then) for strict in choices)

    def _split(self, goal: Goal) -> Relation | None:
        """Where the margin vanishes or at zero, if that is inside a range; otherwise halve the variables in turn."""
        variables = real_variables(goal) or [x for x in variables_of(goal) if x.is_integer]
        ranges = {x: constant_ends(x, goal.context) for x in variables}
        for x, ends in ranges.items():
            for value in map(exact.to_sympy, (*self.touches.get(x.name.rstrip("′"), ()), fmpq(0))):
                if is_inside(value, ends):
                    return Relation(x, "<=", value)
        middles = [Relation(x, "<=", value) for x, ends in ranges.items() if is_inside(value := middle(*ends), ends)]
        return middles[len(goal.context.relations) % len(middles)] if middles else None

    def _by_splitting(self, goal: Goal, splits: int, derivatives: int, whole: bool) -> bool:
        if (split := self._split(goal)) is None:
            return False
        self._pieces[_key(goal)] = [goal.sub(goal.relation, case) for case in (split, split.negated())]
        tactic = partial(self._if_plausible, splits=splits, derivatives=derivatives)
        return self._in_pieces(goal, tactic, whole, "cases", split)
