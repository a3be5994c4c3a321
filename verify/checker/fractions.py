"""Exact normal form: an expression as a product of powers of polynomials in generators.

A generator is a symbol, an opaque term such as a sum, the exponential of a monomial, or the logarithm of a
factor's absolute value. Generators are treated as independent, so what holds for them holds for the expression.
"""

import math
from collections import Counter
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import sympy
from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx
from sympy import Expr

from verify import limits
from verify.checker.context import Context
from verify.checker.expansion import Expansion, Monomial, Terms
from verify.checker.statements import subterms
from verify.errors import Rejected
from verify.kernel.signs import Range, multiplied
from verify.numeric import exact
from verify.language.elementary import Arguments, Elementary, elementary_values
from verify.numeric.programs import as_exponentials

_FACTORS_PER_LOGARITHM = 6
_HIGHEST_POWER = 2_000


@dataclass(frozen=True)
class Fraction:
    """constant · Π factor^power, where the keys of `powers` number the field's factors."""

    constant: fmpq
    powers: Mapping[int, int]


@lru_cache(maxsize=256)
def _written_out(arguments: tuple[Expr, ...]) -> list[Expr]:
    return elementary_values([sympy.exp(a) for a in arguments], sympy.S.One)


class Field:
    """The normal forms of `expressions`, with `values` in place of some atoms. The context gives atoms' signs.

    Elementary symmetric polynomials stay generators in the arguments that they all share, except those in `peeled`.
    """

    def __init__(
        self, expressions: Sequence[Expr], values: Mapping[Expr, Expr], context: Context, peeled: Container[Expr] = ()
    ) -> None:
        self.expand, self.context = Expansion(values).resolved(), context
        self._known: dict[Expr, Fraction] = {}
        self._rewritten: dict[Expr, Expr] = {}
        self._atoms: dict[Expr, int] = {}
        self._steps: dict[Monomial, fmpq] = {}  # the generator for a monomial m is exp(step·m)
        self._logarithms: dict[int, int] = {}
        self._spare = 0
        found = [Counter(node.args[1:]) for node in subterms(*expressions) if isinstance(node, Elementary)]
        self._shared = [
            a for a in (found[0] if found else ()) if a not in peeled and all(other[a] == 1 for other in found)
        ]
        for expression in expressions:
            self._survey(expression)
        self._exponentials = {monomial: len(self._atoms) + n for n, monomial in enumerate(self._steps)}
        self.generators = [*self._atoms, *(sympy.exp(self._exponent(m), evaluate=False) for m in self._steps)]
        self.ranges = [*map(self._atom_range, self._atoms), *map(self._exponential_range, self._steps)]
        self.ranges += [Range(None)] * (self._spare + 1)
        self.ring = fmpq_mpoly_ctx.get(("x", len(self.ranges)))
        self.factors = list(self.ring.gens())
        for atom in filter(self._rewritten.__contains__, reversed(list(values))):  # as in `Expansion.resolved`
            self(atom)

    def _exponent(self, monomial: Monomial) -> Expr:
        return self.expand.expression({monomial: self._steps[monomial]})

    def _rewrite(self, node: Expr) -> Expr:
        """The same value in simpler terms, or the node itself."""
        if node in self.expand.values:
            return self.expand.values[node]
        if node.is_Pow and not node.exp.is_Integer:
            constant = self.expand(node.exp)
            if not any(constant) and (power := constant.get((), fmpq(0))).q == 1:
                return sympy.Pow(node.base, int(power.p), evaluate=False)
            return sympy.exp(sympy.Mul(node.exp, sympy.log(node.base, evaluate=False), evaluate=False), evaluate=False)
        if isinstance(node, Elementary):
            return self._rewrite_elementary(node)
        rewritten = as_exponentials(node)
        return self.context.edge_value(node) if rewritten is None else rewritten

    def _rewrite_elementary(self, node: Elementary) -> Expr:
        """Peel off the arguments that not all such terms share. If every t_j ≥ 0, write e^{t_j} = 1 + x_j."""
        degree, *arguments = node.args
        kept = [a for a in arguments if a in self._shared or isinstance(a, Arguments)]
        if len(kept) < len(arguments):
            peeled = _written_out(tuple(a for a in arguments if a not in kept))
            rests = [Elementary(degree - n, *kept) for n in range(len(peeled))]
            return sympy.Add(*(e * rest for e, rest in zip(peeled, rests, strict=True) if rest != 0))
        if degree.is_Integer and not node.has(Arguments) and all(self._sign(self.expand(a)).least == 0 for a in kept):
            shifted = [1, *(sympy.Symbol(f"e{n + 1}{kept}", nonnegative=True) for n in range(len(kept)))]
            return sympy.Add(*(math.comb(len(kept) - n, degree.p - n) * shifted[n] for n in range(degree.p + 1)))
        return self.context.edge_value(node)

    def _survey(self, node: Expr) -> None:
        """Find the generators, since the polynomial ring must know how many there are."""
        if node in self._rewritten or node.is_Rational:
            return
        simpler = self._rewritten[node] = self._rewrite(node)
        if simpler != node:
            self._survey(simpler)
        elif isinstance(node, sympy.exp):
            for monomial, coefficient in self.expand(node.args[0]).items():
                self._steps[monomial] = coefficient.gcd(self._steps.get(monomial, 0))
                for atom, _ in monomial:
                    self._survey(self.expand.atoms[atom])
        elif node.is_Add or node.is_Mul or node.is_Pow or isinstance(node, sympy.log):
            self._spare += _FACTORS_PER_LOGARITHM * isinstance(node, sympy.log)
            for part in node.args:
                self._survey(part)
        else:
            self._atoms[node] = len(self._atoms)

    def _atom_range(self, atom: Expr) -> Range:
        if atom.is_Symbol:
            return Range(0 if atom.is_nonnegative else None, bool(atom.is_positive))
        if isinstance(atom, sympy.log):
            return Range(0, True) if atom.args[0].is_Integer and atom.args[0].p > 1 else Range(None)
        if atom.is_Add:
            return self._sign(self.expand(atom))
        strict = self.context.is_positive(atom)
        return Range(0 if strict or self.context.is_positive(atom, False) else None, strict)

    def _sign(self, terms: Terms) -> Range:
        products = [[self._atom_range(self.expand.atoms[atom]) for atom, _ in monomial] for monomial in terms]
        if any(c < 0 for c in terms.values()) or any(r.least is None for product in products for r in product):
            return Range(None)
        return Range(0, any(all(r.strict for r in product) for product in products))

    def _exponential_range(self, monomial: Monomial) -> Range:
        exponent = self._sign({monomial: fmpq(1)})
        return Range(0, True) if exponent.least is None else Range(1, exponent.strict)

    def __call__(self, node: Expr) -> Fraction:
        if node not in self._known:
            self._known[node] = self._convert(node)
        return self._known[node]

    def _convert(self, node: Expr) -> Fraction:
        if node.is_Rational:
            return Fraction(fmpq(node.p, node.q), {})
        if self._rewritten[node] != node:
            return self(self._rewritten[node])
        if node in self._atoms:
            return Fraction(fmpq(1), {self._atoms[node]: 1})
        if node.is_Add:
            return self._sum([self(part) for part in node.args])
        if node.is_Mul:
            return _product([(self(part), 1) for part in node.args])
        if node.is_Pow:
            return _product([(self(node.base), node.exp.p)])
        if isinstance(node, sympy.exp):
            return _product([self._exponential(m, c) for m, c in self.expand(node.args[0]).items()])
        return self._logarithm(self(node.args[0]))

    def _exponential(self, monomial: Monomial, coefficient: fmpq) -> tuple[Fraction, int]:
        step = self._steps[monomial]
        if len(monomial) == 1 and monomial[0][1] == 1 and step.q == 1:
            atom = self.expand.atoms[monomial[0][0]]
            if isinstance(atom, sympy.log):
                return self(atom.args[0]), int(coefficient.p)
        return Fraction(fmpq(1), {self._exponentials[monomial]: 1}), int((coefficient / step).p)

    def _logarithm(self, argument: Fraction) -> Fraction:
        """log|c · Π f^n| = log|c| + Σ n·log|f|. A prime p has the key −p among the factors' numbers."""
        if not argument.constant:
            raise Rejected("a logarithm of zero")
        primes = self.expand(sympy.log(exact.to_sympy(abs(argument.constant)), evaluate=False))
        powers = {-self.expand.atoms[m[0][0]].args[0].p: c for m, c in primes.items()} | dict(argument.powers)
        monomials = {number: monomial for monomial, number in self._exponentials.items()}
        parts = []
        for key, power in powers.items():
            if key in monomials:
                atoms = [(self(self.expand.atoms[atom]), n) for atom, n in monomials[key]]
                parts.append(_product([(Fraction(self._steps[monomials[key]] * power, {}), 1), *atoms]))
            else:
                parts.append(Fraction(fmpq(power), {self._logarithm_generator(key): 1}))
        return self._sum(parts)

    def _logarithm_generator(self, key: int) -> int:
        if key not in self._logarithms:
            if len(self.generators) == len(self.ranges):
                raise Rejected("a logarithm has too many factors")
            self._logarithms[key] = len(self.generators)
            self.ranges[len(self.generators)] = Range(0, True) if key < 0 else Range(None)
            self.generators.append(sympy.log(-key) if key < 0 else sympy.Symbol(f"log|factor {key}|"))
        return self._logarithms[key]

    def polynomial(self, constant: fmpq, powers: Mapping[int, int]) -> fmpq_mpoly:
        """The product written out. No power is negative."""
        count = len(self.ranges)
        if any(n > _HIGHEST_POWER for f, n in powers.items() if f >= count):
            raise Rejected("a polynomial is too large to write out")
        monomial = self.ring.term(constant, [powers.get(n, 0) for n in range(count)])
        return multiplied(monomial, *(self.factors[f] for f, n in powers.items() if f >= count for _ in range(n)))

    def _sum(self, parts: list[Fraction]) -> Fraction:
        parts = [part for part in parts if part.constant]
        common = {f: min(part.powers.get(f, 0) for part in parts) for f in sorted({f for p in parts for f in p.powers})}
        rest = (self.polynomial(p.constant, {f: p.powers.get(f, 0) - n for f, n in common.items()}) for p in parts)
        total = sum(rest, self.ring.constant(0))
        if total.is_zero():
            return Fraction(fmpq(0), {})
        content, constant = total.term_content(), total.leading_coefficient()
        powers = dict(enumerate(map(int, content.degrees())))
        if not (total := total / content / constant).is_one():
            if total not in self.factors:
                self.factors.append(total)
            powers[self.factors.index(total)] = 1
        return _product([(Fraction(constant, powers), 1), (Fraction(fmpq(1), common), 1)])


def _product(parts: list[tuple[Fraction, int]]) -> Fraction:
    constant, powers = fmpq(1), Counter[int]()
    for part, exponent in parts:
        if (exponent < 0 and not part.constant) or (
            abs(exponent) * (part.constant.height_bits() - 1) > limits.MAX_EXACT_BITS
        ):
            raise Rejected("a division by zero, or a power too large to write out")
        constant *= part.constant ** (exponent % 2 if abs(part.constant) == 1 else exponent)
        for factor, power in part.powers.items():
            powers[factor] += power * exponent
    return Fraction(constant, {factor: power for factor, power in powers.items() if power and constant})
