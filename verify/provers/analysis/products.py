"""A gap that is a product or a fraction has the sign of its factors."""

from verify.errors import Rejected
from verify.kernel import rules
from verify.kernel.expansion import expanded
from verify.kernel.rules import Theorem
from verify.kernel.terms import Term, make
from verify.provers.analysis.expressions import product_term, scaled
from verify.provers.analysis.factors import Signed, product_of, square_sign
from verify.provers.analysis.forms import Form, form
from verify.provers.analysis.inference import combined, gap_of, kind_of
from verify.provers.analysis.regions import Region
from verify.tactics import lemmas
from verify.tactics.polynomials import gap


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
    product = product_of(constant, signed)
    divisors = [factor.theorem for factor in signed if factor.power < 0]
    equation = whole.equal_to(product, divisors=[*divisors, *(whole.denominators() if varying else ())])
    sign = lemmas.plainly(make(kind, product, 0), *(factor.theorem for factor in signed))
    return rules.remark(combined(goal, (1, equation), (1, sign)), "factors", [gap_of(goal), product])
