"""The laws by which exponentials, logarithms, roots and angles come down to a few generators."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import reduce
from typing import TYPE_CHECKING

from flint import fmpq

from verify.errors import Rejected
from verify.kernel import rules
from verify.kernel.axioms import atan, cos, exp, log, sin, sqrt
from verify.kernel.expansion import Monomial, expanded
from verify.kernel.rules import Theorem
from verify.kernel.terms import ONE, Term, equal, make
from verify.provers.analysis import angles, identities
from verify.provers.analysis.expressions import found_in, scaled
from verify.provers.analysis.factors import as_positive, prime_factors, signed_factors
from verify.provers.analysis.regions import Region, sign_of
from verify.provers.inference import combined
from verify.tactics import lemmas
from verify.tactics.context import per_context
from verify.tactics.logarithms import logarithm_of_product
from verify.tactics.logic import axiom, chained, follow, instance, symmetric
from verify.tactics.polynomials import as_sum, atoms_in, canonical, monomial_term, order, product_term, sole_atom

if TYPE_CHECKING:
    from verify.provers.analysis.forms import Form

FormOf = Callable[[Term, Region], "Form"]
_LARGE = 10**6
_HIGHEST_POWER = 400  # of a generator


@per_context
def law(atom: Term, form: FormOf, region: Region) -> Theorem | None:
    """That the atom equals something simpler; or None, if it is a generator."""
    if atom.op not in ("exp", "log", "sqrt", "sin", "cos", "atan"):
        return None
    [argument] = atom.args
    if atom.op in ("log", "sqrt"):
        with suppress(Rejected):
            return (_of_logarithm if atom.op == "log" else _of_root)(atom, form, region)
    is_polynomial = all(inner.op in ("variable", "pi") for inner in atoms_in(argument))
    simpler = argument if is_polynomial else form(argument, region).term
    if atom.op in ("exp", "sin", "cos") or is_polynomial:
        simpler = canonical(simpler)
    if simpler is not argument:
        is_same = expanded(simpler) == expanded(argument)
        return rules.rearrange(atom, make(atom.op, simpler), [] if is_same else [form(argument, region).equation])
    if atom.op == "exp":
        return _of_exponential(argument, region)
    if atom.op == "atan" and (reflected := _of_large_tangent(argument, region)):
        return reflected
    return angles.law(atom) if atom.op in ("sin", "cos", "atan") else None


def _of_large_tangent(argument: Term, region: Region) -> Theorem | None:
    """Where the argument goes to infinity, atan is written with its inverse, which goes to 0."""
    sizes = [abs(value) for value in region.samples(argument).values(argument)] if argument.variables else []
    if not (all(size >= 1 for size in sizes) and any(size > _LARGE for size in sizes)):
        return None
    if (sign := sign_of(argument, True, region)) is None or (argument.op == "variable" and len(region.unknowns) == 1):
        return None
    direction, positive = as_positive(sign)
    size = positive.conclusion.args[0]
    reflected = follow(instance(identities.arctangent_of_inverse(), x=size), positive)
    if direction > 0:
        return reflected
    odd = chained(lemmas.same(atan(argument), atan(-size)), instance(identities.of_negative("atan"), x=size))
    return combined(equal(atan(argument), -reflected.conclusion.args[1]), (1, odd), (-1, reflected))


def _logarithm_in(exponent: Term) -> tuple[fmpq, Term] | None:
    """c and y, if the exponent is c·log(y)."""
    if len(terms := expanded(exponent)) == 1:
        [(monomial, coefficient)] = terms.items()
        if (atom := sole_atom(monomial)) is not None and atom.op == "log":
            return coefficient, atom.args[0]
    return None


def _whole_power(exponent: Term, region: Region) -> Theorem:
    """exp(log(y)/n)ⁿ = y."""
    coefficient, base = _logarithm_in(exponent) or (fmpq(0), ONE)
    power = rules.exponentials(log(base), [exponent], [int(coefficient.q)])
    value = follow(axiom("exp_log", x=base), region.prove(base > 0))
    return combined(equal(exp(exponent) ** int(coefficient.q), base), (1, value), (-1, power))


def _of_exponential(exponent: Term, region: Region) -> Theorem | None:
    terms = expanded(exponent)
    if len(terms) != 1 or min(terms.values()) < 0:
        monomials = sorted(terms, key=order)
        parts = [monomial_term(monomial, abs(terms[monomial])) for monomial in monomials]
        return rules.exponentials(exponent, parts, [1 if terms[monomial] > 0 else -1 for monomial in monomials])
    coefficient, base = _logarithm_in(exponent) or (None, ONE)
    if coefficient is None or coefficient > _HIGHEST_POWER or not (positive := region.shows(base > 0)):
        return None
    if coefficient == 1:
        return follow(axiom("exp_log", x=base), positive)
    if coefficient > 1:
        whole = coefficient.floor()
        return rules.exponentials(exponent, [log(base), scaled(coefficient - whole, log(base))], [int(whole), 1])
    if coefficient == fmpq(1, 2):
        root = instance(identities.root_from_square(), x=base, y=exp(exponent))
        return symmetric(follow(root, region.prove(exp(exponent) >= 0), _whole_power(exponent, region)))
    return None


def _of_logarithm(atom: Term, form: FormOf, region: Region) -> Theorem | None:
    [argument] = atom.args
    if argument.op == "exp":
        return axiom("log_exp", x=argument.args[0])
    whole = form(argument, region)
    constant, factors = signed_factors(whole.constant, whole.factors, True, region)
    if constant <= 0:
        raise Rejected("the argument of a logarithm is not positive")
    factors += prime_factors(constant)
    if [(factor.base, factor.power) for factor in factors] == [(argument, 1)]:
        if argument.op != "sqrt":
            return None
        half = scaled(fmpq(1, 2), log(argument.args[0]))
        root = form(exp(half) - argument, region).equation
        return follow(
            instance(lemmas.log_from_exp(), x=argument, y=half), combined(equal(exp(half), argument), (1, root))
        )
    triples = [(factor.base, factor.power, factor.theorem) for factor in factors]
    total = logarithm_of_product(whole.term, triples, ([], [], whole.denominators()))
    return total if whole.term is argument else chained(rules.rearrange(atom, log(whole.term), [whole.equation]), total)


def _of_root(atom: Term, form: FormOf, region: Region) -> Theorem | None:
    [radicand] = atom.args
    if radicand.op == "exp":
        value = exp(scaled(fmpq(1, 2), radicand.args[0]))
        sign = region.prove(value >= 0)
    else:
        whole = form(radicand, region)
        constant, factors = signed_factors(whole.constant, whole.factors, False, region)
        if constant < 0:
            raise Rejected("a radicand is not positive")
        factors += prime_factors(constant) if constant else []
        if [(factor.base, factor.power) for factor in factors] == [(radicand, 1)]:
            return None
        roots = [sqrt(factor.base) for factor in factors if factor.power % 2]
        powers = [(factor.base, factor.power // 2) for factor in factors] + [(root, 1) for root in roots]
        value = product_term(int(bool(constant)), powers)
        bounds = [factor.theorem for factor in factors if factor.base.op != "number"]
        sign = lemmas.plainly(value >= 0, *bounds, *[axiom("sqrt_sign", x=root.args[0]) for root in roots])
    square = combined(equal(value**2, radicand), (1, form(value**2 - radicand, region).equation))
    return follow(instance(identities.root_from_square(), x=radicand, y=value), sign, square)


def _to_common_exponents(generators: Sequence[Term]) -> Iterator[Theorem]:
    """exp(2x) and exp(3x) are powers of exp(x)."""
    groups: dict[Monomial, dict[Term, fmpq]] = {}
    for atom in generators:
        if atom.op == "exp" and len(terms := expanded(atom.args[0])) == 1:
            [(monomial, coefficient)] = terms.items()
            groups.setdefault(monomial, {})[atom] = coefficient
    for monomial, rates in groups.items():
        step = reduce(fmpq.gcd, rates.values())
        if max(rates.values()) <= _HIGHEST_POWER * step:
            for atom, rate in rates.items():
                if rate != step:
                    yield rules.exponentials(atom.args[0], [as_sum({monomial: step})], [int((rate / step).p)])


def to_common_generators(generators: Sequence[Term]) -> list[Theorem]:
    """Equations that write some of the generators in others, where they are related."""
    return [*_to_common_exponents(generators), *angles.to_common_angles(generators)]


def has_reducible_powers(atom: Term) -> bool:
    """Whether a power of the generator is a polynomial in others."""
    return atom.op in ("sqrt", "cos") or (atom.op == "exp" and _logarithm_in(atom.args[0]) is not None)


def _relation_of(atom: Term, term: Term, region: Region) -> Theorem | None:
    """atomⁿ == a term without the atom."""
    [argument] = atom.args
    if atom.op == "sqrt":
        sign = region.shows(argument >= 0)
        return sign and follow(axiom("sqrt_square", x=argument), sign)
    if atom.op == "cos":
        is_in_a_sum = any(atom**2 in found_in([part], "power") for part in found_in([term], "add"))
        if sin(argument) not in found_in([term], "sin") or not (
            is_in_a_sum or atom**2 not in found_in([term], "power")
        ):
            return None
        return combined(equal(cos(argument) ** 2, ONE - sin(argument) ** 2), (1, axiom("pythagoras", x=argument)))
    coefficient, base = _logarithm_in(argument) or (fmpq(0), ONE)
    return _whole_power(argument, region) if coefficient.p == 1 and region.shows(base > 0) else None


def to_lower_powers(term: Term, region: Region) -> list[Theorem]:
    """Equations such as (√y)³ = y·√y and cos² = 1 − sin², for the powers in a polynomial's product."""
    equations = []
    for node in found_in([term], "power"):
        atom = node.args[0]
        if has_reducible_powers(atom) and (relation := _relation_of(atom, term, region)):
            lowest = relation.conclusion.args[0]
            times, rest = divmod(node.data, lowest.data)
            if node is lowest:
                equations.append(relation)
            elif times:
                nested = product_term(1, [(lowest, times), (atom, rest)])
                lowered = product_term(1, [(relation.conclusion.args[1], times), (atom, rest)])
                equations.append(chained(lemmas.same(node, nested), rules.rearrange(nested, lowered, [relation])))
    return equations
