"""What algebra can know of the atoms of a relation: denominators, roots, and constants such as π."""

from collections.abc import Iterator
from contextlib import suppress

from flint import fmpq

from verify.budget import check_time
from verify.errors import Rejected
from verify.kernel import rules
from verify.kernel.axioms import negation
from verify.kernel.expansion import comparison, expanded
from verify.kernel.rules import Theorem
from verify.kernel.terms import Term, equal
from verify.provers.polynomials.statements import Prover
from verify.provers.polynomials.translation import Premises
from verify.tactics.boxes import rational_bound
from verify.tactics.context import Context
from verify.tactics.linear import linear, rounded
from verify.tactics.logic import axiom, by_contradiction, follow, from_absurdity, rewritten
from verify.tactics.polynomials import atoms_in, sole_atom
from verify.tactics.positivity import best_sign, evident

_MOST_FACTS = 60
_HIGHEST_ROOT = 12


def _factors(term: Term) -> Iterator[Term]:
    if term.op in ("mul", "power"):
        for arg in term.args:
            yield from _factors(arg)
    elif term.op != "number":
        yield term


def _linked(goal: Term, context: Context) -> list[Theorem]:
    """The facts that shared variables link to the goal, the nearest first. With no variables, all facts."""
    reached, found, waiting = set(goal.variables), [], list(context.relations)
    while near := [f for f in waiting if not (reached and f.conclusion.variables) or reached & f.conclusion.variables]:
        found += near
        waiting = [fact for fact in waiting if fact not in near]
        reached = reached.union(*(fact.conclusion.variables for fact in near))
    return (found + waiting)[:_MOST_FACTS]


class PremiseCollector:
    """Collects the premises for a goal in normal form. `prove` is asked for the signs that no form shows."""

    def __init__(self, goal: Term, context: Context, prove: Prover, bits: int) -> None:
        self._context, self._prove, self._bits = context, prove, bits
        self._signs: list[Theorem] = []
        self._facts: list[Theorem] = []
        self._bounds: list[Theorem] = []
        self._nonzero: list[Theorem] = []
        self._seen: set[Term] = set()
        self._positive: dict[Term, Theorem | None] = {}
        for x in sorted(goal.variables, key=lambda x: x.data):
            self._visit(x)
        facts = _linked(goal, context)
        for fact in sorted(facts, key=lambda fact: max([0, *(atom.depth for atom in atoms_in(fact.conclusion))])):
            self._visit(fact.conclusion)
            self._facts.append(rounded(fact))
        self._visit(goal)

    @property
    def premises(self) -> Premises:
        signed = {term for term, sign in self._positive.items() if sign}
        facts = [
            fact
            for fact in self._facts
            if fact not in self._bounds
            and not (comparison(fact.conclusion)[2] == "!=" and self._is_implied(fact.conclusion, signed))
        ]
        return Premises(self._signs, facts, self._bounds, (), self._nonzero)

    @staticmethod
    def _is_implied(difference: Term, signed: set[Term]) -> bool:
        lhs, rhs = difference.args[0].args
        return not expanded(rhs) and signed.issuperset(_factors(lhs))

    def _shown(self, goal: Term) -> Theorem | None:
        with suppress(Rejected):
            return evident(goal, self._context) or self.premises.prove(goal, self._prove)
        return None

    def _visit(self, term: Term) -> None:
        for atom in atoms_in(term):
            if atom not in self._seen:
                check_time()
                self._seen.add(atom)
                self._add(atom)

    def _add(self, atom: Term) -> None:
        if atom.op == "inverse" and atom.args[0].op != "number" and self._add_denominator(atom.args[0]):
            return
        sign = best_sign(atom, self._context)
        if atom.op == "sqrt":
            self._add_square_root(atom)
        elif not (atom.op == "exp" and self._add_higher_root(atom)) and not atom.variables:
            with suppress(Rejected):
                self._facts += [rational_bound(atom, upward, self._bits) for upward in (False, True)]
        if sign and sign.conclusion.op == ">=" and (different := self._context.fact(negation(equal(atom, 0)))):
            sign = by_contradiction(atom > 0, Context([sign, different]), linear)
        self._bounds += [sign] if sign else []

    def _add_denominator(self, denominator: Term) -> bool:
        self._visit(denominator)
        different = evident(negation(equal(denominator, 0)), self._context)
        for factor in _factors(denominator):
            if factor not in self._positive:
                self._positive[factor] = sign = self._strict_sign(factor, denominator, different)
                self._signs += [sign] if sign and sign not in self._bounds else []
        signs = [self._positive[factor] for factor in _factors(denominator)]
        if different is None and all(signs):
            different = evident(negation(equal(denominator, 0)), self._context.knowing(*filter(None, signs)))
        self._nonzero += [different] if different else []
        return different is not None

    def _strict_sign(self, factor: Term, denominator: Term, different: Theorem | None) -> Theorem | None:
        """That a factor of a denominator is > 0, or that it is < 0."""
        if found := evident(factor > 0, self._context):
            return found
        for strict, weak in ((factor > 0, factor >= 0), (factor < 0, factor <= 0)):
            if different is None and (found := self._shown(strict)):
                return found
            if different is not None and (found := self._shown(weak)):
                known = Context([found, _factor_not_zero(factor, denominator, different)])
                return by_contradiction(strict, known, linear)
        return None

    def _add_square_root(self, root: Term) -> None:
        [radicand] = root.args
        self._visit(radicand)
        if sign := self._shown(radicand >= 0):
            self._facts.append(follow(axiom("sqrt_square", x=radicand), sign))

    def _add_higher_root(self, root: Term) -> bool:
        """exp(log(x)·m/n) has the n-th power xᵐ."""
        if len(exponent := expanded(root.args[0])) != 1:
            return False
        [(monomial, ratio)] = exponent.items()
        logarithm = sole_atom(monomial)
        if logarithm is None or logarithm.op != "log" or max(abs(ratio.p), ratio.q) > _HIGHEST_ROOT:
            return False
        [base] = logarithm.args
        self._visit(base)
        if not (sign := self._shown(base > 0)):
            return False
        value = follow(axiom("exp_log", x=base), sign)
        lhs = rules.exponentials(root.args[0] * int(ratio.q), [root.args[0]], [int(ratio.q)])
        rhs = rules.exponentials(root.args[0] * int(ratio.q), [logarithm], [int(ratio.p)])
        same = rules.linear(equal(lhs.conclusion.args[1], rhs.conclusion.args[1]), [lhs, rhs], [fmpq(-1), fmpq(1)])
        self._facts.append(rewritten(same, [value]))
        self._visit(self._facts[-1].conclusion)
        return True


def _factor_not_zero(factor: Term, product: Term, different: Theorem) -> Theorem:
    if factor is product:
        return different
    is_zero = rules.assume(equal(factor, 0))
    vanishes = rules.polynomial(equal(product, 0), (), (), [is_zero], (), {})
    return from_absurdity(negation(is_zero.conclusion), rules.contradiction(vanishes, different))
