"""Ways to use a hypothesis that is more than a bound on a variable, such as F = 0 or t > (d − 1)β."""

from collections.abc import Iterator
from functools import reduce

import sympy
from flint import fmpq

from verify.checker.expansion import Expansion
from verify.checker.statements import Relation, symbols_in
from verify.formulas.symbols import Energy
from verify.numeric import exact


def is_involved(relation: Relation) -> bool:
    """Whether the relation says more than a linear one about a single variable, or one about h alone, does."""
    variables = symbols_in(relation.gap)
    if all(isinstance(x, Energy) for x in variables):
        return False
    return len(variables) > 1 or not relation.gap.diff(variables[0]).is_number


def opposites(relation: Relation) -> list[Relation]:
    """Inequalities that each contradict the relation."""
    return [Relation(relation.lhs, op, relation.rhs) for op in "<>"] if relation.kind == "==" else [relation.negated()]


def clearing_rate(relation: Relation, expand: Expansion) -> str | None:
    """The least rate, as text, that makes the coefficients of the gap's logarithms whole; None if it has none."""
    terms = expand(relation.gap).items()
    logs = [c for m, c in terms if len(m) == 1 and m[0][1] == 1 and isinstance(expand.atoms[m[0][0]], sympy.log)]
    return str(1 / reduce(fmpq.gcd, logs, fmpq(0))) if logs else None


def remainders(goal: Relation, hypothesis: Relation, expand: Expansion) -> Iterator[Relation]:
    """What is left to show, once a multiple of the hypothesis has cancelled a term of the goal."""
    own, other = expand(goal.gap), expand(hypothesis.gap)
    ratios = dict.fromkeys(own[m] / other[m] for m in sorted(own.keys() & other.keys(), reverse=True))
    usable = [ratio for ratio in ratios if hypothesis.kind == "==" or (ratio > 0 and goal.kind in (">", ">="))]
    for ratio in usable[:2]:
        rest = goal.gap - exact.to_sympy(ratio) * hypothesis.gap
        yield Relation(rest, ">=" if hypothesis.kind == ">" else goal.kind, 0)
