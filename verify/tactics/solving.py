"""Use the equations among the facts to remove atoms, and the linear inequalities to change variables."""

from dataclasses import dataclass, field
from functools import lru_cache

from flint import fmpq

from verify.kernel import rules
from verify.kernel.expansion import CONSTANT, Polynomial, combination, comparison
from verify.kernel.rules import Theorem
from verify.kernel.terms import ZERO, Term, equal, make, subterms
from verify.tactics.context import Context, per_context
from verify.tactics.linear import rounded
from verify.tactics.logic import rewritten
from verify.tactics.normal import normal_context, normalised
from verify.tactics.polynomials import alone, as_sum, gap, order, sole_atom, substituted

_UNKNOWNS = ("variable", "apply")
_OPAQUE = (*_UNKNOWNS, "sum", "binomial", "elementary", "factorial", "floor", "choose", "count")


def _linear_unknowns(polynomial: Polynomial) -> list[Term] | None:
    """The variables and entries, if the polynomial is linear in them and its other terms are constants."""
    moving = [sole_atom(m) for m in sorted(polynomial, key=order) if any(atom.variables for atom, _ in m)]
    unknowns = [atom for atom in moving if atom is not None and atom.op in _UNKNOWNS]
    return unknowns if len(unknowns) == len(moving) else None


@lru_cache(maxsize=1 << 8)
def _as_rule(equation: Theorem) -> Theorem | None:
    """The equation solved for an atom: its left side if that is a multiple of one, or else a linear unknown."""
    polynomial = gap(equation.conclusion)
    left = [sole_atom(monomial) for monomial in gap(equal(equation.conclusion.args[0], ZERO))]
    candidates = [atom for atom in left if atom is not None and atom.op in _OPAQUE] if len(left) == 1 else []
    candidates += sorted(_linear_unknowns(polynomial) or [], key=lambda x: (not x.is_integer, x.op == "apply"))[::-1]
    for atom in (atom for atom in candidates if alone(atom) in polynomial):
        if equation.conclusion.args[0] is atom and atom not in subterms(equation.conclusion.args[1]):
            return equation
        slope = polynomial[alone(atom)]
        value = as_sum({m: -c / slope for m, c in polynomial.items() if m != alone(atom)})
        if atom not in subterms(value):
            return rules.linear(equal(atom, value), [equation], [1 / slope])
    return None


def _next_round(facts: list[Theorem]) -> dict[Theorem, Theorem]:
    """The first equations, each with its rule, as long as none of them could change another or lead to its atom."""
    rules_by_fact: dict[Theorem, Theorem] = {}
    replaced: set[Term] = set()
    mentioned: set[Term] = set()
    for fact in facts:
        if fact.conclusion.op == "==" and (rule := _as_rule(fact)):
            atom, inside = rule.conclusion.args[0], set(subterms(rule.conclusion))
            may_arise = atom.op != "variable" and any(old.op == "variable" for old in replaced)
            if may_arise or atom in mentioned or not replaced.isdisjoint(inside):
                break
            rules_by_fact[fact] = rule
            replaced.add(atom)
            mentioned |= inside
    return rules_by_fact


def solved(context: Context) -> tuple[list[list[Theorem]], Context]:
    """Rounds of equations that each replace some atoms, and the relations in normal form with those atoms replaced."""
    known = normal_context(context)
    return _solved(known) or ([], known)


@per_context
def _solved(known: Context) -> tuple[list[list[Theorem]], Context] | None:
    facts, rounds = list(known.relations), list[list[Theorem]]()
    while current := _next_round(facts):
        rounds.append(list(current.values()))
        facts = [_replaced(fact, rounds[-1], known) for fact in facts if fact not in current]
    return (rounds, normal_context(known.only(facts))) if rounds else None


def _replaced(fact: Theorem, equations: list[Theorem], context: Context) -> Theorem:
    new = rewritten(fact, equations_for(fact.conclusion, equations))
    return fact if new is fact else normalised(new, context)


def equations_for(formula: Term, equations: list[Theorem]) -> list[Theorem]:
    """Those of the equations whose left sides occur in the formula."""
    inside = set(subterms(formula))
    return [equation for equation in equations if equation.conclusion.args[0] in inside]


@dataclass
class Chart:
    """A linear change of variables, after which as many linear facts as possible say that a new variable is ≥ 0.

    A new variable is the gap of its fact, taken as an atom. For a concave sequence these are its second differences.
    """

    values: dict[Term, Polynomial] = field(default_factory=dict)
    bounds: dict[Term, Theorem] = field(default_factory=dict)
    """For each new variable, that it is > 0 or ≥ 0."""
    sources: dict[Term, Theorem] = field(default_factory=dict)

    def add(self, fact: Theorem) -> None:
        """Make the fact's gap a variable, in place of an old variable, or of a new one whose bound it implies."""
        tight, kind = rounded(fact), comparison(rounded(fact).conclusion)[2]
        polynomial = substituted(gap(tight.conclusion), self.values)
        slopes = {x: polynomial[m] for m in sorted(polynomial, key=order) if (x := sole_atom(m)) is not None}
        slopes = {x: slope for x, slope in slopes.items() if x.variables}
        pivots = [x for x in slopes if x not in self.bounds]
        rising = [x for x, slope in slopes.items() if slope > 0]
        if len(rising) == 1 and (kind == ">" or len(polynomial) > 1) and polynomial.get(CONSTANT, 0) <= 0:
            pivots += rising
        if not pivots:
            return
        pivot, new = pivots[-1], as_sum(gap(tight.conclusion))
        rest = {m: c for m, c in polynomial.items() if m != alone(pivot)}
        value = combination((1 / slopes[pivot], {alone(new): fmpq(1)}), (-1 / slopes[pivot], rest))
        self.values = {x: substituted(old, {pivot: value}) for x, old in self.values.items()}
        if pivot.op in _UNKNOWNS:
            self.values[pivot] = value
        self.values.pop(new, None)
        self.bounds.pop(pivot, None)
        self.sources.pop(pivot, None)
        bound = make(kind, new, 0)
        self.bounds[new] = tight if tight.conclusion is bound else rules.linear(bound, [tight], [fmpq(1)])
        self.sources[new] = fact


def _is_size_bound(fact: Theorem) -> bool:
    """Such as k ≥ 2. These come last, as the other facts tend to matter more."""
    sides = fact.conclusion.args
    return (
        len(sides) == 2
        and sides[0].op == "variable"
        and sides[0].is_integer
        and sides[1].op == "number"
        and sides[1] is not ZERO
    )


@per_context
def chart(context: Context) -> Chart:
    found = Chart()
    for fact in sorted(context.relations, key=_is_size_bound):
        if comparison(fact.conclusion)[2] in (">", ">=") and _linear_unknowns(gap(fact.conclusion)):
            found.add(fact)
    return found
