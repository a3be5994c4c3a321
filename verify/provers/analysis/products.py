"""A gap that is a product or a fraction has the sign of its factors."""

from collections.abc import Iterator
from functools import partial

from verify.errors import Rejected
from verify.kernel import rules
from verify.kernel.expansion import expanded
from verify.kernel.rules import Theorem
from verify.kernel.terms import Term, make
from verify.provers.analysis.expressions import coefficients, is_algebraic, scaled
from verify.provers.analysis.factors import Signed, square_sign
from verify.provers.analysis.forms import Form, form
from verify.provers.analysis.regions import Move, Region
from verify.provers.inference import combined, gap_of, kind_of
from verify.tactics import lemmas
from verify.tactics.context import Context
from verify.tactics.linear import linear
from verify.tactics.logic import follow, instance
from verify.tactics.polynomials import atoms_in, canonical, gap, product_term


def is_reduced(goal: Term, region: Region) -> bool:
    """Whether the gap is written as one irreducible polynomial in the generators."""
    factors = form(gap_of(goal), region).factors
    return len(factors) == 1 and factors[0][1] == 1 and expanded(factors[0][0]).keys() == gap(goal).keys()


def varying_factors(whole: Form, region: Region) -> list[tuple[Term, int]]:
    """The factors, with odd powers, that are seen with both signs."""
    return [(f, n) for f, n in whole.factors if n % 2 and region.samples(whole.source).sign(f) is None]


def by_factors(goal: Term, region: Region, depth: int) -> Theorem:
    """Prove the sign of each factor apart. Those whose signs vary stay together, as one product."""
    whole, kind = form(gap_of(goal), region), kind_of(goal)
    if not whole.constant:
        return combined(goal, (1, whole.equation))
    samples, varying = region.samples(goal), varying_factors(whole, region)
    constant, signed = whole.constant, []
    wanted = [(f, n) for f, n in whole.factors if (f, n) not in varying]
    if varying:
        wanted.append((product_term(1, varying), 1))
    unseen = [f for f, n in wanted if n % 2 and not samples.sign(f)]
    if len(unseen) > 1 or kind not in (">", ">="):
        raise Rejected("the signs of the factors are not known")
    signs = {f: samples.sign(f) or 1 for f, n in wanted if n % 2}
    if constant * (-1) ** list(signs.values()).count(-1) < 0:
        if not unseen:
            raise Rejected("the product is negative")
        signs[unseen[0]] = -1
    for factor, power in wanted:
        is_strict = kind == ">" or power < 0
        if power % 2 == 0:
            signed.append(Signed(square_sign(factor, is_strict, region, depth), power // 2))
            continue
        base = factor if signs[factor] > 0 else scaled(-1, factor)
        signed.append(Signed(region.prove(base > 0 if is_strict else base >= 0, depth), power))
        constant *= signs[factor]
    product = product_term(constant, [(factor.base, factor.power) for factor in signed])
    divisors = [factor.theorem for factor in signed if factor.power < 0]
    equation = whole.equal_to(product, divisors=[*divisors, *(whole.denominators() if varying else ())])
    sign = lemmas.plainly(make(kind, product, 0), *(factor.theorem for factor in signed))
    return rules.remark(combined(goal, (1, equation), (1, sign)), "factors", [gap_of(goal), product])


def by_form(goal: Term, region: Region) -> Theorem:
    """An equation or a weak inequality whose gap has the form 0."""
    return combined(goal, (1, form(gap_of(goal), region).equation))


def _by_conjugate(goal: Term, conjugate: Term, region: Region, depth: int) -> Theorem:
    kind, difference = kind_of(goal), gap_of(goal)
    signed = region.prove(make(kind, canonical(difference * conjugate), 0), depth)
    multiple = combined(make(kind, difference * conjugate, 0), (1, signed))
    cancel = instance(lemmas.cancel_positive(kind), x=difference, y=conjugate)
    return rules.remark(
        combined(goal, (1, follow(cancel, region.prove(conjugate > 0), multiple))), "squaring", [conjugate]
    )


def _root_positive(goal: Term, root: Term, region: Region, depth: int) -> Theorem:
    positive = follow(instance(lemmas.sqrt_positive(), x=root.args[0]), region.prove(root.args[0] > 0, depth))
    return linear(goal, Context([positive]))


def squaring(goal: Term, region: Region) -> Iterator[Move]:
    """a + b·√c has the sign of a² − b²c or of its negative, where a and b differ in sign.

    If the sign of a varies, split there, unless the goal is algebraic: the polynomial methods do that more cheaply.
    """
    difference, samples = canonical(gap_of(goal)), region.samples(goal)
    for root in reversed([atom for atom in atoms_in(difference) if atom.op == "sqrt" and atom.variables]):
        columns = coefficients(difference, root)
        if list(columns) == [1] and not columns[1].variables:
            yield Move(0, partial(_root_positive, goal, root, region))
        elif list(columns) == [0, 1] and (sign := samples.sign(columns[0])) and samples.sign(columns[1]) == -sign:
            yield Move(1, partial(_by_conjugate, goal, scaled(sign, columns[0] - columns[1] * root), region))
            return
        elif list(columns) == [0, 1] and sign is None and samples.sign(columns[1]) == 1 and not is_algebraic(goal):
            yield region.splitting(columns[0] >= 0, goal, 2)
            return
