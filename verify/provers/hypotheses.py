"""Ways to use a hypothesis that is more than a bound on a variable, such as F = 0 or t > (d − 1)β."""

from collections.abc import Iterator
from functools import partial, reduce
from itertools import repeat

import sympy
from flint import fmpq

from verify.checker.context import Context
from verify.checker.expansion import Expansion
from verify.checker.rules import Goal
from verify.checker.statements import Relation, symbols_in
from verify.factor_model.symbols import Energy
from verify.numeric import exact
from verify.provers.closing import Closer, real_variables
from verify.provers.moves import Tactic
from verify.provers.ranges import linear_ends


def _is_involved(relation: Relation) -> bool:
    """Whether the relation says more than a linear one about a single variable, or one about h alone, does."""
    variables = symbols_in(relation.gap)
    if all(isinstance(x, Energy) for x in variables):
        return False
    return len(variables) > 1 or not relation.gap.diff(variables[0]).is_number


def opposites(relation: Relation) -> list[Relation]:
    """Inequalities that each contradict the relation."""
    return [Relation(relation.lhs, op, relation.rhs) for op in "<>"] if relation.kind == "==" else [relation.negated()]


def _clearing_rate(relation: Relation, expand: Expansion) -> str | None:
    """The least rate, as text, that makes the coefficients of the gap's logarithms whole; None if it has none."""
    terms = expand(relation.gap).items()
    logs = [c for m, c in terms if len(m) == 1 and m[0][1] == 1 and isinstance(expand.atoms[m[0][0]], sympy.log)]
    return str(1 / reduce(fmpq.gcd, logs, fmpq(0))) if logs else None


def _remainders(goal: Relation, hypothesis: Relation, expand: Expansion) -> Iterator[Relation]:
    """What is left to show, once a multiple of the hypothesis has cancelled a term of the goal."""
    own, other = expand(goal.gap), expand(hypothesis.gap)
    ratios = dict.fromkeys(own[m] / other[m] for m in sorted(own.keys() & other.keys(), reverse=True))
    usable = [ratio for ratio in ratios if hypothesis.kind == "==" or (ratio > 0 and goal.kind in (">", ">="))]
    for ratio in usable[:2]:
        rest = goal.gap - exact.to_sympy(ratio) * hypothesis.gap
        yield Relation(rest, ">=" if hypothesis.kind == ">" else goal.kind, 0)


class HypothesisUser(Closer):
    """The tactics that start from a hypothesis."""

    def _by_lemma(self, goal: Goal, lemma: Relation, hypothesis: Relation, tactic: Tactic) -> bool:
        """Prove the lemma without the hypothesis, and the goal from both by algebra."""
        others = [r for r in goal.context.relations if r != hypothesis]
        return self.having(goal, [(lemma, lambda g: self.move(g, "keep", others, then=[tactic]))], self.algebra)

    def _by_hypotheses(self, goal: Goal, tactic: Tactic) -> bool:
        """Use a hypothesis that is more than a bound: split on it, lift it, subtract it, or refute it by the goal."""
        context = goal.context
        for n, r in enumerate(context.relations):
            if r.kind == "!=" and not context.implies(r.gap, "!="):
                return self.move(goal, "cases", Relation(r.lhs, "==", r.rhs), then=repeat(tactic))
            if not _is_involved(r):
                continue
            if (rate := _clearing_rate(r, context.expand)) and self.move(goal, "lift", n, rate, then=[self.algebra]):
                return True
            if any(self._by_lemma(goal, rest, r, tactic) for rest in _remainders(goal.relation, r, context.expand)):
                return True
            if goal.relation.kind != "==" and not _is_involved(goal.relation):
                for lemma in opposites(r):
                    refute = partial(self._by_lemma, lemma=lemma, hypothesis=r, tactic=tactic)
                    if self.move(goal, "cases", goal.relation, then=[refute]):
                        return True
        return False

    def _by_faces(self, goal: Goal, depth: int) -> bool:
        """A strict goal, inside a linear hypothesis about several variables and on its edge."""
        context = goal.context
        joint = (r for r in context.relations if r.kind == ">=" and len(symbols_in(r.gap)) > 1)
        linear = (r for r in joint if any(linear_ends(symbols_in(r.gap)[0], Context([r]))))
        face = next((r for r in linear if not context.implies(r.gap, ">") and not context.implies(r.gap, "==")), None)
        if face is None or not depth:
            return False

        def side(smaller: Goal) -> bool:
            kept = [smaller.context.relations[-1], *(r for r in context.relations if r != face)]
            return self.move(smaller, "keep", kept, then=[lambda g: self.close(g) or self._by_faces(g, depth - 1)])

        return self.move(goal, "cases", Relation(face.gap, "==", 0), then=[side] * 3)

    def _by_corners(self, goal: Goal) -> bool:
        """Between two ends that move, a gap that is monotone in x, in whichever direction, is least at one of them."""
        ranges = ((x, {e.lower: e for e in linear_ends(x, goal.context)}) for x in real_variables(goal))
        moving = (
            (x, ends) for x, ends in ranges if len(ends) == 2 and not any(e.value.is_number for e in ends.values())
        )
        x, ends = next(moving, (None, {}))
        if not ends:
            return False
        split = Relation(goal.relation.gap.diff(x).xreplace({x: ends[True].value}), ">=", 0)
        others = [r for r in goal.context.relations if not r.gap.has(x)]

        def anchor(g: Goal) -> bool:
            return self.move(g, "keep", others, then=[lambda last: self.algebra(last) or self._by_corners(last)])

        def side(lower: bool) -> Tactic:
            kept = [split if lower else split.negated()]
            then = (anchor, self.algebra, lambda g: self.move(g, "keep", kept, then=[self.algebra]))
            return lambda g: self.move(g, "monotone", x, ends[lower].value, lower, False, then=then)

        return self.move(goal, "cases", split, then=map(side, (True, False)))
