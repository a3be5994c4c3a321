"""The end of every branch of a proof: a relation follows from the hypotheses by exact polynomial algebra."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import sympy
from flint import fmpq_mpoly
from sympy import Expr

from verify.checker.context import Context, tightened
from verify.checker.expansion import Expansion
from verify.checker.fractions import Field, Fraction
from verify.checker.statements import Every, Relation, brief, subterms
from verify.errors import Rejected
from verify.kernel.signs import Problem, check_sign, each_term, plain_sign
from verify.language.elementary import Argument, Arguments, Elementary
from verify.numeric.programs import as_exponentials

Oracle = Callable[[Any], Any]
"""Answers a question with a certificate, or with None. It is a prover or a stored list, and is not trusted."""

VARIABLES = (sympy.Symbol, sympy.Indexed, Argument)
OPAQUE = (*VARIABLES, sympy.Sum, sympy.binomial, Elementary)
_TOTAL = (sympy.Rational, sympy.Add, sympy.Mul, sympy.exp, sympy.IndexedBase, Arguments, *VARIABLES)


def domain_conditions(context: Context, *sides: Expr) -> Iterator[Relation]:
    """What must hold for the sides to be defined, inner terms first. An unknown function is rejected."""
    for node in sides:
        if isinstance(node, sympy.Sum):
            inner = context.inside(node)
            if not inner or not all(inner.is_positive(r.gap) for r in domain_conditions(inner, node.function)):
                raise Rejected("cannot see that a sum runs forwards, or that its terms are defined")
            continue
        if not isinstance(node, sympy.IndexedBase):
            yield from domain_conditions(context, *node.args)
        if isinstance(node, sympy.log):
            yield Relation(node.args[0], ">", 0)
        elif node.is_Pow and not node.exp.is_Integer:
            yield Relation(node.base, ">", 0)
        elif node.is_Pow:
            yield from [Relation(node.base, "!=", 0)] * (node.exp.p < 0)
        elif isinstance(node, sympy.binomial | Elementary):
            if not context.expand.is_integer(node.args[isinstance(node, sympy.binomial)]):
                raise Rejected(f"the degree of {node} is not an integer")
        elif isinstance(node, sympy.coth):
            yield Relation(node.args[0], "!=", 0)
        elif not isinstance(node, _TOTAL) and as_exponentials(node) is None:
            raise Rejected(f"the checker has no rule for the function {node.func.__name__}")


def chart(hypotheses: list[Relation]) -> dict[Expr, Expr]:
    """A linear change of variables in which as many linear hypotheses as possible say "a new variable is ≥ 0".

    Bounds such as k ≥ 2 come last: the other hypotheses tend to matter more.
    """
    values: dict[Expr, Expr] = {}
    new: set[Expr] = set()
    plain = Expansion()
    for hypothesis in sorted(
        hypotheses, key=lambda r: bool(r.lhs.is_Symbol and r.lhs.is_integer and r.rhs.is_Integer and r.rhs != 0)
    ):
        terms, strict = plain(hypothesis.gap), hypothesis.kind == ">"
        moving = [m for m in terms if not all(plain.atoms[atom].is_number for atom, _ in m)]
        if hypothesis.kind == "!=" or not all(
            len(m) == 1 and m[0][1] == 1 and isinstance(plain.atoms[m[0][0]], VARIABLES) for m in moving
        ):
            continue
        if hypothesis.kind != "==":
            terms, strict = tightened(plain, terms, strict)
        expand = Expansion(values)
        terms = expand(plain.expression(terms))
        slopes = {expand.atoms[m[0][0]]: m for m in terms if len(m) == 1 and not expand.atoms[m[0][0]].is_number}
        pivots = [x for x in slopes if x not in new and not (x.is_Symbol and x.is_nonnegative)]
        rising = [m for m in slopes.values() if terms[m] > 0]
        if hypothesis.kind == "==" or (len(rising) == 1 and (strict or len(terms) > 1) and terms.get((), 0) <= 0):
            pivots += [x for x, m in slopes.items() if m in rising or hypothesis.kind == "=="]
        if pivots:
            slack = sympy.Dummy(f"c{len(values)}", **{"positive" if strict else "nonnegative": True})
            new.add(slack)
            rest = expand.expression({m: c for m, c in terms.items() if m != slopes[pivots[-1]]})
            rise = (0 if hypothesis.kind == "==" else slack) - rest
            values[pivots[-1]] = rise / expand.expression({(): terms[slopes[pivots[-1]]]})
    return values


def _rewritten(goal: Relation, hypotheses: list[Relation]) -> tuple[Relation, list[Relation]]:
    """Use each equation `atom == value` to replace the atom everywhere else, inside other atoms too.

    A number for a symbol is left to `chart`, unless it stands in an atom: SymPy would write out a power of any size.
    """

    def applies(rule: Relation, r: Relation) -> bool:
        is_left = rule.lhs.is_Symbol and rule.rhs.is_Rational and not r.gap.has(*OPAQUE[1:])
        return r is not rule and r.gap.has(rule.lhs) and not is_left

    relations = [*hypotheses, goal]
    for n in range(len(hypotheses)):
        rule = relations[n]
        if rule.op == "==" and isinstance(rule.lhs, OPAQUE) and rule.lhs not in subterms(rule.rhs):
            values = {rule.lhs: rule.rhs}
            relations = [r.substituted(values) if applies(rule, r) else r for r in relations]
    return relations[-1], relations[:-1]


class _Signs:
    """Turns normal forms into polynomials of the same sign, leaving out the factors whose sign is known."""

    def __init__(self, field: Field) -> None:
        self.field = field
        self.known: dict[int, int] = {}

    def _sign(self, factor: int) -> int:
        if factor not in self.known:
            self.known[factor] = int(plain_sign(each_term(self.field.factors[factor]), self.field.ranges) == ">")
        return self.known[factor]

    def polynomial(self, value: Fraction, kind: str, is_fact: bool = False) -> tuple[fmpq_mpoly, str]:
        constant, powers = value.constant, {}
        for factor, power in value.powers.items():
            if sign := self._sign(factor):
                constant *= sign ** (power % 2)
            elif power > 0 or (power % 2 and kind in (">", ">=")):
                powers[factor] = 2 if kind == "!=" else 2 - power % 2
        if is_fact and kind == ">" and list(powers.values()) == [1]:
            self.known[next(iter(powers))] = 1 if constant > 0 else -1
        if kind == "!=":
            constant, kind = constant * constant, ">"
        return self.field.polynomial(constant, powers), kind


def polynomial_problem(goal: Relation, context: Context) -> tuple[Problem, Field]:
    """A problem about polynomials that implies the goal, wherever the goal is defined."""
    goal, hypotheses = _rewritten(goal, context.relations)
    whole = context.expand.is_integer
    hypotheses = [Relation(r.gap, ">=", 1) if r.kind == ">" and whole(r.gap) else r for r in hypotheses]
    field = Field([r.gap for r in (goal, *hypotheses)], chart(hypotheses), context.assuming(*hypotheses))
    values, signs = [field(r.gap) for r in (goal, *hypotheses)], _Signs(field)
    facts = tuple(signs.polynomial(v, r.kind, is_fact=True) for v, r in zip(values[1:], hypotheses, strict=True))
    return Problem(*signs.polynomial(values[0], goal.kind), facts, tuple(field.ranges)), field


def follows(goal: Relation, context: Context, oracle: Oracle) -> bool:
    """Whether the goal is shown to hold wherever it is defined."""
    if goal in context.relations or context.implies(goal.gap, goal.kind):
        return True
    if goal.kind == "!=" and any(follows(Relation(goal.lhs, op, goal.rhs), context, oracle) for op in "><"):
        return True
    problem, _ = polynomial_problem(goal, context)
    if problem.goal.is_zero() and problem.kind != ">":
        return True
    certificate = oracle(problem)
    if certificate is not None:
        check_sign(problem, certificate)
    return certificate is not None


def usable(hypotheses: Sequence[Relation | Every]) -> Context:
    """The hypotheses, less any with a power whose base may not be positive: a reader gives √0 and (−1)ⁿ a value."""

    def bases(part: Relation | Every) -> list[Expr]:
        return [node.base for node in subterms(*part.sides) if node.is_Pow and not node.exp.is_Integer]

    context = Context(part for part in hypotheses if not bases(part))
    for part in filter(bases, hypotheses):
        if all(map(context.is_positive, bases(part))):
            context = Context((*context.hypotheses, part), context.expand)
    return context


def with_domain(context: Context, oracle: Oracle, *sides: Expr) -> Context:
    """Show that the sides are defined, and return the context with what that took."""
    for condition in dict.fromkeys(domain_conditions(context, *sides)):
        if not context.is_positive(condition.gap):
            signed = [Relation(condition.lhs, op, 0) for op in ((">", "<", "!=") if condition.op == "!=" else (">",))]
            shown = next((r for r in signed if follows(r, context, oracle)), None)
            if shown is None:
                raise Rejected(f"cannot show {brief(condition)}, so the relation may be undefined")
            context = context.assuming(shown)
    return context
