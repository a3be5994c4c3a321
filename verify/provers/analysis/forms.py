"""A term as a product of powers of irreducible polynomials in generators, such as x, eˣ and log(1 − x).

The laws of exp, log, roots and the trigonometric functions bring related terms to the same generators. They hold
under conditions of sign, which are proved in the region at hand.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from flint import fmpq, fmpq_mpoly

from verify.budget import check_time
from verify.errors import Rejected, TooLarge
from verify.kernel import rules
from verify.kernel.fractions import Field
from verify.kernel.rules import Theorem
from verify.kernel.terms import Term, equal
from verify.language.ordering import stable_key
from verify.provers.analysis import laws
from verify.provers.analysis.expressions import nodes
from verify.provers.analysis.regions import Region, nonzero
from verify.tactics.context import per_context
from verify.tactics.logic import chained
from verify.tactics.polynomials import as_sum, atoms_in, product_term

_MOST_NODES, _MOST_TERMS = 3_000, 1_500
_LONGEST_FACTORED, _HIGHEST_FACTORED = 300, 200  # terms, and total degree
_MOST_REDUCTIONS = 6


@dataclass(frozen=True)
class Form:
    """`source` is constant · Π factor^power, by the `equations`, as the `divisors` are not 0."""

    constant: fmpq
    factors: tuple[tuple[Term, int], ...]
    source: Term
    equations: tuple[Theorem, ...]
    divisors: tuple[Theorem, ...]
    region: Region
    earlier: "Form | None" = None  # the form of which `source` is the term

    @cached_property
    def term(self) -> Term:
        return product_term(self.constant, self.factors)

    @cached_property
    def equation(self) -> Theorem:
        """That the original term equals the product."""
        return self.equal_to(self.term, divisors=self.denominators())

    def denominators(self) -> list[Theorem]:
        """That the factors with negative powers are not 0."""
        found = [nonzero(factor, self.region) for factor, power in self.factors if power < 0]
        if None in found:
            raise Rejected("a denominator may be 0")
        return [theorem for theorem in found if theorem]

    def equal_to(self, other: Term, equations: Sequence[Theorem] = (), divisors: Sequence[Theorem] = ()) -> Theorem:
        """That the original term equals another way to write the product."""
        goal = equal(self.source, other)
        if self.source is other:
            last = rules.linear(goal, [], [])
        else:
            last = rules.polynomial(goal, [], [], [*self.equations, *equations], [*self.divisors, *divisors], {})
        return chained(self.earlier.equation if self.earlier else None, last)


class _Generators:
    """The generators of a term, with the equations that lead to them and the divisors that are not 0."""

    def __init__(self, term: Term, equations: Sequence[Theorem], region: Region) -> None:
        self.region, self.equations = region, list(equations)
        self.divisors: list[Theorem] = []
        self.atoms: list[Term] = []
        self._seen: set[Term] = set()
        for part in (term, *(equation.conclusion.args[1] for equation in equations)):
            self._visit(part)
        while found := laws.to_common_generators(self.atoms):
            for equation in found:
                self.atoms.remove(equation.conclusion.args[0])
                self._use(equation)
        self.atoms.sort(key=lambda atom: (atom.depth, stable_key(atom)))

    def _use(self, equation: Theorem) -> None:
        self.equations.append(equation)
        self._visit(equation.conclusion.args[1])

    def _visit(self, term: Term) -> None:
        for atom in atoms_in(term):
            if atom in self._seen or (atom.op == "inverse" and atom.args[0].op == "number"):
                continue
            self._seen.add(atom)
            if atom.op == "inverse" and (divisor := nonzero(atom.args[0], self.region)):
                self.divisors.append(divisor)
                self._visit(atom.args[0])
            elif equation := laws.law(atom, form, self.region):
                self._use(equation)
            else:
                self.atoms.append(atom)


def _as_term(polynomial: fmpq_mpoly, atoms: Sequence[Term]) -> Term:
    if len(polynomial) > _MOST_TERMS:
        raise TooLarge("a polynomial is too long to work with")
    return as_sum(
        {
            frozenset((atom, int(n)) for atom, n in zip(atoms, powers, strict=False) if n): coefficient
            for powers, coefficient in polynomial.terms()
        }
    )


def _converted(term: Term, generators: _Generators, with_factoring: bool) -> Form:
    check_time()
    equations, divisors = tuple(generators.equations), tuple(generators.divisors)
    field = Field([*generators.atoms, term], [], *([t.conclusion for t in part] for part in (equations, divisors)))
    fraction, atoms = field(term), list(field.atoms)
    constant, powers = fraction.constant, Counter[Term]()
    for number, power in sorted(fraction.powers.items()):
        polynomial = field.factors[number]
        parts = [(polynomial, 1)]
        if (
            with_factoring
            and 1 < len(polynomial) <= _LONGEST_FACTORED
            and polynomial.total_degree() <= _HIGHEST_FACTORED
        ):
            content, parts = polynomial.factor()
            constant *= content**power
        for part, multiplicity in parts:
            powers[_as_term(part, atoms)] += power * int(multiplicity)
    factors = sorted(((f, n) for f, n in powers.items() if n), key=lambda pair: (pair[0].depth, stable_key(pair[0])))
    return Form(constant, tuple(factors), term, equations, divisors, generators.region)


def _form(term: Term, generators: _Generators) -> Form:
    """Powers of roots are lowered before anything is factored, since factors would hide them."""
    earlier = None
    for _ in range(_MOST_REDUCTIONS):
        if not any(map(laws.has_reducible_powers, generators.atoms)):
            break
        plain = replace(_converted(term, generators, False), earlier=earlier)
        if not (reductions := laws.to_lower_powers(plain.term, generators.region)):
            break
        term, earlier, generators = plain.term, plain, _Generators(plain.term, reductions, generators.region)
    return replace(_converted(term, generators, True), earlier=earlier)


@per_context
def form(term: Term, region: Region) -> Form:
    """The form of a term in the region."""
    if len(nodes(term)) > _MOST_NODES:
        raise TooLarge("a term is too long to work with")
    return _form(term, _Generators(term, (), region))
