"""The theorems with which the kernel reads a goal as an inequality between polynomials. See docs/architecture.md."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from flint import fmpq

from verify.budget import check_time
from verify.errors import Rejected
from verify.kernel import rules
from verify.kernel.axioms import exp, log, negation
from verify.kernel.expansion import Monomial, Polynomial, comparison, expanded
from verify.kernel.fractions import Field, Fraction, polynomial_problem
from verify.kernel.rules import Theorem
from verify.kernel.signs import Problem
from verify.kernel.terms import Term, equal, make
from verify.tactics import lemmas
from verify.tactics.context import Context, Tactic
from verify.tactics.linear import implied, linear
from verify.tactics.logarithms import logarithm_of_product, prime_factors
from verify.tactics.logic import axiom, chained, follow, instance
from verify.tactics.polynomials import (
    as_sum,
    atoms_in,
    atoms_of_fractions,
    factors_of,
    from_flint,
    monomial_term,
    order,
    sole_atom,
    substituted,
)
from verify.tactics.positivity import best_sign, evident
from verify.tactics.solving import chart

_exponentials = lru_cache(maxsize=1 << 14)(rules.exponentials)


def edge_value(atom: Term, context: Context) -> Theorem | None:
    """A binomial or an elementary polynomial is 0 outside 0 ≤ i ≤ n and 1 at i = 0; a binomial at i = n too."""
    n, i = atom.args[:2] if atom.op == "binomial" else atom.args[1::-1]
    family = {"f": atom.args[2]} if atom.op == "elementary" else {}
    if not (n.is_integer and i.is_integer):
        return None
    if outside := implied(i < 0, context) or implied(i > n, context):
        vanishes = axiom(f"{atom.op}_outside", n=n, i=i, **family)
        return follow(vanishes, rules.disjoin(vanishes.conclusion.args[0].args[0], outside))
    if not (natural := implied(n >= 0, context)):
        return None
    first = axiom("elementary_first", n=n, **family) if family else instance(lemmas.binomial_first(), n=n)
    at_zero = first.conclusion.args[1].args[0]
    if is_first := implied(equal(i, 0), context):
        return chained(_at_zero(atom, at_zero, is_first), follow(first, natural))
    if not family and (is_last := implied(equal(n - i, 0), context)):
        mirrored = instance(lemmas.binomial_mirrored(), n=n, i=n - i)
        return chained(
            lemmas.same(atom, mirrored.conclusion.args[0]),
            mirrored,
            _at_zero(make("binomial", n, n - i), at_zero, is_last),
            follow(first, natural),
        )
    return None


def _at_zero(atom: Term, at_zero: Term, equation: Theorem) -> Theorem | None:
    """That the atom is `at_zero`, which has 0 for the degree that the equation shows to be 0."""
    if atom is at_zero:
        return None
    return follow(instance(lemmas.congruence(), **_congruence_arguments(atom, at_zero)), equation)


def _congruence_arguments(atom: Term, other: Term) -> dict[str, Term]:
    position = 1 if atom.op == "binomial" else 0
    hole = Term("bound", (), 0)
    body = Term(atom.op, (*atom.args[:position], hole, *atom.args[position + 1 :]))
    return {"f": make("function", body), "x": atom.args[position], "y": other.args[position]}


@lru_cache(maxsize=1 << 12)
def _exponential_bound(exponent: Term, signs: tuple[Theorem, ...]) -> Theorem:
    """exp(exponent) ≥ 1 or > 1, from the signs of the exponent's factors."""
    op = ">" if all(sign.conclusion.op == ">" for sign in signs) else ">="
    wanted = make(op, exponent, 0)
    known = next((sign for sign in signs if sign.conclusion is wanted), None) or lemmas.plainly(wanted, *signs)
    return follow(instance(lemmas.exp_above_one(op), x=exponent), known)


class _PositiveFactor(NamedTuple):
    """A factor of a logarithm's argument, times the `sign` that makes it positive."""

    term: Term
    is_positive: Theorem
    sign: int


class PolynomialForm:
    """The bounds, equations and divisors with which `rules.polynomial` reads a goal and some facts in normal form.

    The context's chart, a linear change of variables, turns facts into bounds. Each exponential becomes a product of
    the exponentials of monomials, and each logarithm a sum over factors. Where the goal needs the sign of a divisor,
    and that is not evident, the tactic `prove` is asked for it.
    """

    def __init__(self, goal: Term, facts: Sequence[Theorem], context: Context, prove: Tactic) -> None:
        self.goal, self.facts, self._context, self._prove = goal, facts, context, prove
        self._chart = chart(context)
        self.bounds: dict[Term, Theorem] = {}
        self.equations: dict[Term, Theorem] = {}
        self.nonzero: dict[Term, Theorem] = {}
        self._exponents: dict[Term, Polynomial] = {}
        self._logarithms: list[Term] = []
        self._positive: dict[Term, Theorem | None] = {}
        self._seen: set[Term] = set()
        self._visit(goal, is_needed=True)
        for fact in facts:
            self._visit(fact.conclusion, is_needed=False)
        self._split_exponentials()
        self._split_logarithms()

    def premises(self, *terms: Term) -> tuple[list[Theorem], list[Theorem], list[Theorem]]:
        """The bounds, the equations and the terms that are not 0, as far as these terms lead to them."""
        reached, waiting = set[Term](), list(terms)
        while waiting:
            if (term := waiting.pop()) in reached:
                continue
            reached.add(term)
            if term in self.bounds:
                continue
            if term in self.equations:
                waiting.append(self.equations[term].conclusion.args[1])
            elif term.sort != "real" or term.op in ("add", "mul", "power") or term in self.nonzero:
                waiting += term.args
        bounds, equations, nonzero = (
            [theorem for term, theorem in table.items() if term in reached]
            for table in (self.bounds, self.equations, self.nonzero)
        )
        return bounds, equations, nonzero

    def _arguments(self) -> tuple[Sequence[Theorem], list[Theorem], list[Theorem], list[Theorem]]:
        return self.facts, *self.premises(self.goal, *(fact.conclusion for fact in self.facts))

    def problem(self) -> Problem:
        return polynomial_problem(self.goal, *(tuple(t.conclusion for t in part) for part in self._arguments()))

    def atoms(self) -> list[Term]:
        """What the problem's variables stand for."""
        formulas = (self.goal, *(fact.conclusion for fact in self.facts))
        return list(self.field(*(side for formula in formulas for side in comparison(formula)[:2])).atoms)

    def field(self, *terms: Term) -> Field:
        return Field(terms, *([theorem.conclusion for theorem in part] for part in self.premises(*terms)))

    def theorem(self, certificate: dict) -> Theorem:
        return rules.polynomial(self.goal, *self._arguments(), certificate)

    def _sign(self, formula: Term, is_needed: bool) -> Theorem | None:
        if (found := evident(formula, self._context)) or not is_needed:
            return found
        with suppress(Rejected):
            return self._prove(formula, self._context)
        return None

    def _visit(self, term: Term, is_needed: bool) -> None:
        for atom in atoms_in(term):
            if atom not in self._seen:
                self._seen.add(atom)
                self._add(atom, is_needed)

    def _add(self, atom: Term, is_needed: bool) -> None:
        check_time()
        context = self._context
        if atom in self._chart.bounds:
            self.bounds[atom] = self._chart.bounds[atom]
        elif atom in self._chart.values:
            value = self._chart.values[atom]
            self.equations[atom] = lemmas.same(atom, as_sum(value))
            for other in (other for monomial in sorted(value, key=order) for other, _ in factors_of(monomial)):
                self._add(other, is_needed) if other in self._chart.bounds else self._visit(other, is_needed)
        elif atom.op == "exp":
            self._exponents[atom] = substituted(expanded(atom.args[0]), self._chart.values)
            for monomial in sorted(self._exponents[atom], key=order):
                if (logarithm := sole_atom(monomial)) is not None and logarithm.op == "log":
                    self._add_positive(logarithm.args[0], is_needed)
        elif atom.op == "inverse" and (known := self._not_zero(atom.args[0], is_needed)):
            self.nonzero[atom] = known
            self._visit(atom.args[0], is_needed)
        elif atom.op in ("binomial", "elementary") and (edge := edge_value(atom, context)):
            self.equations[atom] = edge
        else:
            if atom.op == "log":
                self._logarithms.append(atom)
                self._visit(atom.args[0], False)
            if sign := best_sign(atom, context):
                self.bounds[atom] = sign

    def _not_zero(self, term: Term, is_needed: bool) -> Theorem | None:
        different = negation(equal(term, 0))
        return evident(term > 0, self._context) or self._sign(different, is_needed)

    def _add_positive(self, term: Term, is_needed: bool) -> None:
        if term not in self._positive:
            self._positive[term] = self._sign(term > 0, is_needed)
            self._visit(term, is_needed)

    def _split_exponentials(self) -> None:
        """A monomial's unit is the greatest common divisor of its coefficients in all the exponents."""
        units: dict[Monomial, fmpq] = {}
        for exponent in self._exponents.values():
            for monomial in sorted(exponent, key=order):
                units[monomial] = exponent[monomial].gcd(units.get(monomial, 0))
        parts = {monomial: self._generator(monomial, unit, units) for monomial, unit in list(units.items())}
        for atom, exponent in self._exponents.items():
            monomials = sorted(exponent, key=order)
            multiples = tuple([int((exponent[monomial] / units[monomial]).p) for monomial in monomials])
            if multiples != (1,) or parts[monomials[0]] is not atom.args[0]:
                self.equations[atom] = _exponentials(atom.args[0], tuple([parts[m] for m in monomials]), multiples)
            for monomial in (monomial for monomial, n in zip(monomials, multiples, strict=True) if n < 0):
                self.nonzero[make("inverse", exp(parts[monomial]))] = axiom("exp_positive", x=parts[monomial])

    def _generator(self, monomial: Monomial, unit: fmpq, units: dict[Monomial, fmpq]) -> Term:
        """The exponent of which all those with this monomial are whole multiples. Its exponential gets a bound."""
        logarithm = sole_atom(monomial)
        if (
            logarithm is not None
            and logarithm.op == "log"
            and unit.q == 1
            and (positive := self._positive.get(logarithm.args[0]))
        ):
            units[monomial] = fmpq(1)
            self.equations[exp(logarithm)] = follow(axiom("exp_log", x=logarithm.args[0]), positive)
            return logarithm
        part = monomial_term(monomial, unit)
        signs = [self._chart.bounds.get(atom) or best_sign(atom, self._context) for atom, _ in factors_of(monomial)]
        known = tuple(sign for sign in signs if sign)
        is_nonnegative = len(known) == len(signs)
        self.bounds[exp(part)] = _exponential_bound(part, known) if is_nonnegative else axiom("exp_positive", x=part)
        return part

    def _split_logarithms(self) -> None:
        """Write a logarithm as a sum over its factors, where that can lead to a cancellation."""
        if not self._logarithms:
            return
        field = self.field(*(atom.args[0] for atom in self._logarithms))
        fractions = {atom: field(atom.args[0]) for atom in self._logarithms}
        uses = Counter(factor for fraction in fractions.values() for factor in fraction.powers)
        atoms = list(field.atoms)
        positives: dict[int, _PositiveFactor | None] = {}
        for atom, fraction in fractions.items():
            is_one_factor = fraction.constant == 1 and list(fraction.powers.values()) == [1]
            if is_one_factor and min(fraction.powers) >= len(atoms):  # the field numbers its atoms first, and then sums
                positive = evident(atom.args[0] > 0, self._context)
                own = _PositiveFactor(atom.args[0], positive, 1) if positive else None
                positives.setdefault(min(fraction.powers), own)
        for atom, fraction in fractions.items():
            is_shared = any(uses[f] > 1 or (f < len(atoms) and atoms[f].op == "exp") for f in fraction.powers)
            if fraction.constant and (is_shared or (not fraction.powers and atom.args[0].op != "number")):
                for factor in fraction.powers:
                    if positives.get(factor) is None:
                        positives[factor] = self._signed_factor(field, factor)
                self._split_logarithm(atom, fraction, positives)

    def _signed_factor(self, field: Field, factor: int) -> _PositiveFactor | None:
        atoms = list(field.atoms)
        for sign in (1, -1):
            term = from_flint(sign * field.factors[factor], atoms)
            with suppress(Rejected):
                return _PositiveFactor(term, lemmas.plainly(term > 0, *self.premises(term)[0]), sign)
            if not any(atom.op == "log" for atom in atoms_of_fractions(term)) and (
                found := self._sign(term > 0, self._logarithms[0] in atoms_of_fractions(self.goal))
            ):
                return _PositiveFactor(term, found, sign)
        return None

    def _split_logarithm(self, atom: Term, fraction: Fraction, positives: dict[int, _PositiveFactor | None]) -> None:
        factors, constant = [], fraction.constant
        for factor, power in fraction.powers.items():
            if (found := positives[factor]) is None:
                return
            factors.append((found.term, power, found.is_positive))
            constant *= found.sign ** (power % 2)
        if constant < 0:
            return
        factors += [(p, n, linear(p > 0, Context())) for p, n in prime_factors(constant)]
        if any(log(term) is atom for term, _, _ in factors):
            return
        premises = self.premises(atom.args[0], *(term for term, _, _ in factors))
        with suppress(Rejected):
            self.equations[atom] = equation = logarithm_of_product(atom.args[0], factors, premises)
            self.bounds.pop(atom, None)
            for new in atoms_in(equation.conclusion.args[1]):
                if new not in self._seen and new not in self.bounds and new.op not in ("exp", "log"):
                    self._visit(new, False)
                elif new.op == "log" and new not in self.equations and (sign := best_sign(new, self._context)):
                    self.bounds[new] = sign
