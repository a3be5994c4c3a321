"""The rules of inference. Each reduces a goal to smaller goals, which it computes from the goal itself."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import permutations
from typing import Protocol

import sympy
from sympy import Expr

from verify.checker.algebra import OPAQUE, Oracle, follows, with_domain
from verify.checker.context import Context
from verify.checker.expansion import scaled
from verify.checker.statements import Instance, Relation, brief, relation, relations, substitute, subterms, symbols_in
from verify.errors import Rejected
from verify.language.elementary import Arguments, Elementary
from verify.numeric.programs import branches

ALGEBRA = "rule: exact algebra, with a certificate for each polynomial's sign"
CASES = "rule: a split into cases"
LINEARITY = "rule: linearity of a finite sum"
PAIRING = "rule: pairing in a double sum"
MONOTONE = "rule: a derivative's sign gives monotonicity"


class Facts(Protocol):
    """What a rule may ask of the proof around it."""

    used: set[str]

    @property
    def oracle(self) -> Oracle:
        """The source of certificates."""

    def instantiate(self, instance: Instance, context: Context) -> tuple[list[Relation], Relation]:
        """The conditions and the conclusion of an established fact."""


@dataclass(frozen=True)
class Goal:
    relation: Relation
    context: Context
    facts: Facts

    def sub(self, new: Relation, *assumed: Relation) -> "Goal":
        return Goal(new, self.context.assuming(*assumed), self.facts)

    def require_fresh(self, symbol: sympy.Symbol, *others: Expr) -> None:
        if self.context.mentions(symbol) or symbol in symbols_in(*self.relation.sides, *others):
            raise Rejected(f"the variable {symbol} is already in use")
        if set(symbol._assumptions_orig) - {"integer", "real", "commutative"}:
            raise Rejected(f"the variable {symbol} must have no declared sign")


class Rule(Protocol):
    def prove(self, goal: Goal) -> None:
        """Return only if the goal's relation holds in its context."""

    def cited(self) -> Iterator[Instance]:
        """The facts that the rule names."""


def _require_analytic(expression: Expr, x: sympy.Symbol) -> None:
    """The symbol is real and stands in no index, degree or limit, and there is no Abs, Max or Min."""
    for node in subterms(expression):
        if isinstance(node, sympy.Sum | Elementary):
            discrete = node.limits if isinstance(node, sympy.Sum) else node.args[:1]
        else:
            discrete = node.args if isinstance(node, (*OPAQUE, Arguments)) else ()
        if x.is_integer or x in symbols_in(*discrete) or branches(node):
            raise Rejected(f"cannot differentiate by {x}")


def derivative(expression: Expr, x: sympy.Symbol) -> Expr:
    """SymPy's derivative of an expression that is analytic in x wherever it is defined."""
    _require_analytic(expression, x)
    return expression.diff(x)


class Algebra:
    """The goal follows by exact algebra from the hypotheses and from `using`, taken in order.

    A fact in `using` is left out where its conditions cannot be shown. A bare relation there is proved first.
    """

    def __init__(self, *using: object) -> None:
        self.using = [u if isinstance(u, Instance) else u() if callable(u) else relation(u) for u in using]

    def cited(self) -> Iterator[Instance]:
        return (item for item in self.using if isinstance(item, Instance))

    def prove(self, goal: Goal) -> None:
        context, oracle = goal.context, goal.facts.oracle
        goal.facts.used.add(ALGEBRA)
        for item in (*self.using, goal.relation):
            if context.is_contradictory:
                return
            if isinstance(item, Instance):
                conditions, conclusion = goal.facts.instantiate(item, context)
                if all(self._shown(condition, context, oracle) for condition in conditions):
                    context = context.assuming(conclusion)
                continue
            context = with_domain(context, oracle, *item.sides)
            if not follows(item, context, oracle):
                raise Rejected(f"no certificate shows {brief(item)}")
            context = context.assuming(item)

    @staticmethod
    def _shown(condition: Relation, context: Context, oracle: Oracle) -> bool:
        if context.expand.is_integer(condition.gap) and not any(n.is_Pow for n in subterms(*condition.sides)):
            return context.implies(condition.gap, condition.kind)
        context = with_domain(context, oracle, *condition.sides)
        return (condition.kind != "==" and context.is_positive(condition.gap)) or follows(condition, context, oracle)


@dataclass(frozen=True)
class _Then:
    """A rule that hands its smaller goals to the rule `by`."""

    by: Rule = field(default_factory=Algebra, kw_only=True)

    def cited(self) -> Iterator[Instance]:
        return self.by.cited()


@dataclass(frozen=True)
class Cases(_Then):
    """Prove the goal where each relation in `splits` holds and where it fails. An equation splits three ways.

    A case that assumes the goal needs no proof, so a split on the goal itself is a proof by contradiction.
    """

    splits: object

    def prove(self, goal: Goal) -> None:
        goal.facts.used.add(CASES)
        goals = [goal]
        for split in map(relation, relations(self.splits)):
            with_domain(goal.context, goal.facts.oracle, *split.sides)
            three_ways = [replace(split, op=op) for op in ("==", "<", ">")]
            cases = three_ways if split.op == "==" else [split, split.negated()]
            goals = [g.sub(g.relation, case) for g in goals for case in cases if case != goal.relation]
            goals = [g for g in goals if not g.context.is_contradictory]
        for case_goal in goals:
            self.by.prove(case_goal)


@dataclass(frozen=True)
class OnInterval(_Then):
    """A rule about `function` as the new variable `x` goes from `low` to `high`."""

    function: Expr
    x: sympy.Symbol
    low: Expr
    high: Expr

    def between(self, op: str) -> tuple[Relation, Relation]:
        return Relation(self.x, op, self.low), Relation(self.high, op, self.x)

    def at(self, end: Expr, expression: Expr | None = None) -> Expr:
        """The function, or another expression in x, at one end."""
        return substitute(self.function if expression is None else expression, {self.x: sympy.S(end)})

    def require_smooth(self, goal: Goal, op: str, ordering: Rule | None = None) -> None:
        """Show `high op low` by `ordering`, and that the function is defined and analytic from end to end."""
        order = Relation(self.high, op, self.low)
        goal.require_fresh(self.x, *order.sides)
        (ordering or Algebra()).prove(goal.sub(order))
        self.by.prove(goal.sub(Relation(self.function, "==", self.function), *self.between(">=")))
        _require_analytic(self.function, self.x)


@dataclass(frozen=True)
class Monotone(OnInterval):
    """function(low) ≤ function(high), because its derivative by `x` is ≥ 0 between them. The goal must follow.

    For a strict goal, low < high and the derivative is > 0 strictly between them.
    """

    def prove(self, goal: Goal) -> None:
        goal.facts.used.add(MONOTONE)
        op = ">" if goal.relation.kind == ">" else ">="
        self.require_smooth(goal, op)
        self.by.prove(goal.sub(Relation(derivative(self.function, self.x), op, 0), *self.between(op)))
        Algebra().prove(goal.sub(goal.relation, Relation(self.at(self.high), op, self.at(self.low))))


@dataclass(frozen=True)
class _Summed(_Then):
    mirror: bool = field(default=False, kw_only=True)

    def _cleared(self, goal: Goal, indices: Sequence[sympy.Symbol]) -> list[tuple[Expr, list[sympy.Sum]]]:
        """The gap, times the positive sums that divide it, as products of a coefficient and some sums."""
        if goal.relation.kind not in (">=", "==") or len(set(indices)) < len(indices):
            raise Rejected("sums are compared by ≤, ≥ or =, over distinct indices")
        context = with_domain(goal.context, goal.facts.oracle, *goal.relation.sides)
        for index in indices:
            goal.require_fresh(index)
        expand = context.expand
        terms, atoms = expand(goal.relation.gap), expand.atoms
        for atom in sorted({a for m in terms for a, n in m if n < 0 and isinstance(atoms[a], sympy.Sum)}):
            Algebra().prove(goal.sub(Relation(atoms[atom], ">", 0)))
            terms = scaled(terms, 1, ((atom, -min(dict(m).get(atom, 0) for m in terms)),))
        return [
            (
                expand.expression({tuple(p for p in m if not isinstance(atoms[p[0]], sympy.Sum)): c}),
                [atoms[a] for a, n in m if isinstance(atoms[a], sympy.Sum) for _ in range(n)],
            )
            for m, c in terms.items()
        ]

    def _generic(self, total: sympy.Sum, at: Expr, low: Expr, high: Expr, shift: int = 0) -> Expr:
        """The term at a position; with `mirror`, its mean with the term as far from the other end."""
        places = [at, low + high - at] if self.mirror else [at]
        return sympy.Add(*(substitute(total.function, {total.limits[0][0]: p - shift}) for p in places)) / len(places)

    def _prove_generic(self, goal: Goal, term: Expr, indices: Sequence[sympy.Symbol], low: Expr, high: Expr) -> None:
        if not all(map(goal.context.expand.is_integer, (low, high))) or not goal.context.implies(high - low + 1):
            raise Rejected("a sum's range may run backwards")
        inside = [r for i in indices for r in (Relation(i, ">=", low), Relation(i, "<=", high))]
        self.by.prove(goal.sub(Relation(term, goal.relation.kind, 0), *inside))


@dataclass(frozen=True)
class Termwise(_Summed):
    """A combination of sums is compared term by term over low ≤ index ≤ high, and once more for all that is left.

    A sum in `shifts` has its index raised by so much first. What its range has more or less goes to what is left.
    """

    index: sympy.Symbol
    low: Expr
    high: Expr
    shifts: Mapping[Expr, int] = field(default_factory=dict)

    def prove(self, goal: Goal) -> None:
        goal.facts.used.add(LINEARITY)
        low, high = sympy.S(self.low), sympy.S(self.high)
        goal.require_fresh(self.index, low, high)
        generic = left = sympy.S.Zero
        for coefficient, sums in self._cleared(goal, [self.index]):
            if len(sums) != 1:
                left += coefficient * sympy.Mul(*sums)
                continue
            (variable, first, last), shift = sums[0].limits[0], int(self.shifts.get(sums[0], 0))
            generic += coefficient * self._generic(sums[0], self.index, low, high, shift)
            for start, stop in ((first, low - shift), (high - shift + 1, last + 1)):
                count = sympy.expand(stop - start)
                if not count.is_Integer or abs(count) > 100:
                    raise Rejected("the sums' ranges differ by more than a few terms")
                ends = (
                    substitute(sums[0].function, {variable: start + n}) for n in range(min(count, 0), max(count, 0))
                )
                left += sympy.sign(count) * coefficient * sympy.Add(*ends)
        self._prove_generic(goal, generic, [self.index], low, high)
        self.by.prove(goal.sub(Relation(left, goal.relation.kind, 0)))


@dataclass(frozen=True)
class Pairs(_Summed):
    """A combination of products of two sums over one range is a sum over pairs: compare the pair (i, j) plus (j, i)."""

    i: sympy.Symbol
    j: sympy.Symbol

    def prove(self, goal: Goal) -> None:
        goal.facts.used.add(PAIRING)
        products = self._cleared(goal, [self.i, self.j])
        ranges = {total.limits[0][1:] for _, sums in products for total in sums}
        if len(ranges) > 1 or any(len(sums) != 2 for _, sums in products):
            raise Rejected("the goal is not made of products of two sums over one range")
        for low, high in ranges:
            pair = sympy.Add(
                *(
                    coefficient * self._generic(first, i, low, high) * self._generic(second, j, low, high)
                    for coefficient, (first, second) in products
                    for i, j in permutations((self.i, self.j))
                )
            )
            self._prove_generic(goal, pair, [self.i, self.j], low, high)
