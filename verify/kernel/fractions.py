"""Turn relations between terms into a problem about the signs of polynomials in independent variables."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from verify import limits
from verify.errors import TooLarge
from verify.kernel.expansion import comparison
from verify.kernel.signs import Problem, Range, multiplied, plain_sign
from verify.kernel.terms import ONE, ZERO, Term, require

Formulas = tuple[Term, ...]
_HIGHEST_POWER = 2_000


class Fraction(NamedTuple):
    """constant · Π factor^power, where the keys number the field's factors. One with a negative power is not 0."""

    constant: fmpq
    powers: Mapping[int, int]


def _product(parts: list[tuple[Fraction, int]]) -> Fraction:
    constant, powers = fmpq(1), dict[int, int]()
    for part, exponent in parts:
        require(exponent >= 0 or part.constant, "a term that is said not to be 0 is 0")
        bits = constant.height_bits() + abs(exponent) * (part.constant.height_bits() - 1)
        require(bits <= limits.MAX_EXACT_BITS, "a power is too large to write out", TooLarge)
        constant *= part.constant**exponent
        for factor, power in part.powers.items():
            powers[factor] = powers.get(factor, 0) + power * exponent
    return Fraction(constant, {factor: power for factor, power in powers.items() if power} if constant else {})


class Field:
    """The `terms` as fractions in atoms, wherever these formulas hold.

    Each of `bounds` says that a term is > or >= 0 or 1, and makes it an atom. Each of `equations` gives the value of
    its left side. Each of `nonzero` says that a term is > 0, < 0 or not 0: the inverse of any other term is an atom.
    """

    def __init__(
        self, terms: Sequence[Term], bounds: Sequence[Term], equations: Sequence[Term], nonzero: Sequence[Term]
    ) -> None:
        require(all(b.op in (">", ">=") and b.args[1] in (ZERO, ONE) for b in bounds), "a bound is not 0 or 1")
        require(all(equation.op == "==" for equation in equations), "a value is not given by an equation")
        self.atoms = {b.args[0]: Range(int(b.args[1] is ONE), b.op == ">") for b in bounds}
        self._values = {equation.args[0]: equation.args[1] for equation in equations}
        self._nonzero = set()
        for first, second, kind in map(comparison, nonzero):
            require(kind in (">", "!=") and ZERO in (first, second), "a term is not shown to differ from 0")
            self._nonzero.add(second if first is ZERO else first)
        self._find_atoms(terms, {})
        self.ranges = (*self.atoms.values(), Range(None))  # a ring needs one variable at least
        self.ring = fmpq_mpoly_ctx.get(("x", len(self.ranges)))
        self.factors = list(self.ring.gens())
        self._known = {atom: Fraction(fmpq(1), {n: 1}) for n, atom in enumerate(self.atoms)}

    def _find_atoms(self, terms: Sequence[Term], finished: dict[Term, bool]) -> None:
        for term in terms:
            require(finished.get(term, True), "the equations give a term a value that depends on itself")
            if term not in finished and term not in self.atoms:
                finished[term] = False
                divisors = term.args if term.op == "inverse" else ()
                is_quotient = any(x in self._nonzero or (x.op == "number" and x is not ZERO) for x in divisors)
                if term in self._values:
                    self._find_atoms([self._values[term]], finished)
                elif term.op in ("number", "add", "mul", "power") or is_quotient:
                    self._find_atoms(term.args, finished)
                else:
                    self.atoms[term] = Range(None)
                finished[term] = True

    def __call__(self, term: Term) -> Fraction:
        if term not in self._known:
            if term in self._values:
                value = self(self._values[term])
            elif term.op == "number":
                value = Fraction(term.data, {})
            elif term.op == "add":
                value = self._sum([self(arg) for arg in term.args])
            else:
                exponent = {"mul": 1, "inverse": -1, "power": term.data}[term.op]
                value = _product([(self(arg), exponent) for arg in term.args])
            self._known[term] = value
        return self._known[term]

    def polynomial(self, constant: fmpq, powers: Mapping[int, int]) -> fmpq_mpoly:
        """The product written out. No power is negative."""
        count = len(self.ranges)
        require(all(n <= _HIGHEST_POWER for f, n in powers.items() if f >= count), "a power is too high", TooLarge)
        monomial = self.ring.term(constant, [powers.get(n, 0) for n in range(count)])
        return multiplied(monomial, *(self.factors[f] for f, n in powers.items() if f >= count for _ in range(n)))

    def _sum(self, parts: list[Fraction]) -> Fraction:
        """Take out the factors that the parts share. What is left, made monic, is a factor too."""
        parts = [part for part in parts if part.constant]
        common = {f: min([p.powers.get(f, 0) for p in parts]) for f in sorted({f for p in parts for f in p.powers})}
        rest = (self.polynomial(p.constant, {f: p.powers.get(f, 0) - n for f, n in common.items()}) for p in parts)
        total = sum(rest, self.ring.constant(0))
        if total.is_zero():
            return Fraction(fmpq(0), {})
        content, constant = total.term_content(), total.leading_coefficient()
        powers = {n: int(degree) for n, degree in enumerate(content.degrees()) if degree}
        if not (total := total / content / constant).is_one():
            if total not in self.factors:
                self.factors.append(total)
            powers[self.factors.index(total)] = 1
        return _product([(Fraction(constant, powers), 1), (Fraction(fmpq(1), common), 1)])

    def difference(self, larger: Term, smaller: Term) -> Fraction:
        return self._sum([self(larger), Fraction(-self(smaller).constant, self(smaller).powers)])

    def problem(self, goal: Term, facts: Sequence[Term]) -> Problem:
        """A problem that implies the goal wherever the facts hold. Factors whose sign is known are left out."""
        signs: dict[int, int] = {}  # 0 if it is not known

        def of_same_sign(formula: Term, is_fact: bool) -> tuple[fmpq_mpoly, str]:
            larger, smaller, kind = comparison(formula)
            gap = self.difference(larger, smaller)
            constant, powers = gap.constant, {}
            for factor, power in gap.powers.items():
                if factor not in signs:
                    signs[factor] = int(plain_sign(self.factors[factor], self.ranges) == ">")
                if signs[factor]:
                    constant *= signs[factor] ** (power % 2)
                elif power > 0 or (power % 2 and kind in (">", ">=")):
                    powers[factor] = 2 if kind == "!=" else 2 - power % 2
            if is_fact and kind == ">" and list(powers.values()) == [1]:
                signs[next(iter(powers))] = 1 if constant > 0 else -1
            if kind == "!=":
                constant, kind = constant**2, ">"
            return self.polynomial(constant, powers), kind

        known = tuple([of_same_sign(fact, True) for fact in facts])
        return Problem(*of_same_sign(goal, False), known, self.ranges)


@lru_cache(maxsize=4)  # a tactic searches on a problem, and the rule then poses the same one
def _problem(goal: Term, facts: Formulas, *premises: Formulas) -> Problem:
    sides = [side for formula in (goal, *facts) for side in comparison(formula)[:2]]
    return Field(sides, *premises).problem(goal, facts)


def polynomial_problem(goal: Term, facts: Formulas, *premises: Formulas) -> Problem:
    """The premises are a Field's. The polynomials are copies, since FLINT's can be changed in place."""
    own = _problem(goal, facts, *premises)
    return Problem(own.goal * 1, own.kind, tuple([(fact * 1, kind) for fact, kind in own.facts]), own.ranges)
