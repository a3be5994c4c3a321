"""One variable: separate the real roots by rational points, and find a contradiction on each piece.

On a piece that holds one root, each fact is a power of that root's minimal polynomial times a polynomial whose
coefficients have one sign. Facts of that form are contradictory only if at most three of them are.
"""

from dataclasses import dataclass, replace
from itertools import combinations, pairwise, product

from flint import fmpq, fmpq_mpoly

from verify.budget import check_time
from verify.errors import Rejected
from verify.kernel.rules import Theorem
from verify.kernel.signs import Problem, halves, plain_sign
from verify.provers.polynomials.statements import by_certificate, by_contradiction, sum_of_facts, used
from verify.tactics.signs.encoding import Certificate, encoded

_DEEPEST = 200


@dataclass(frozen=True)
class _Form:
    """The product of the facts with these numbers is sign · core^power · rest, where `rest` is plainly positive."""

    numbers: list[int]
    kind: str
    sign: int
    power: int
    rest: fmpq_mpoly


def _sign(polynomial: fmpq_mpoly, problem: Problem) -> int:
    """1 or −1 if the coefficients show that the polynomial has that sign throughout, and otherwise 0."""
    return next((s for s in (1, -1) if plain_sign(s * polynomial, problem.ranges) == ">"), 0)


def _forms(problem: Problem, core: fmpq_mpoly | None) -> list[_Form]:
    forms = []
    for number, (fact, kind) in enumerate(problem.facts):
        power = 0
        while core is not None and not fact.is_zero() and (fact % core).is_zero():
            fact, power = fact / core, power + 1
        if sign := _sign(fact, problem):
            forms.append(_Form([number], kind, sign, power, sign * fact))
    return forms


def _contradiction(problem: Problem, core: fmpq_mpoly | None) -> Certificate | None:
    ring, forms = problem.goal.context(), _forms(problem, core)
    for form in forms:
        if not form.power and (form.sign < 0 or form.kind == "=="):
            return sum_of_facts((-form.sign, form.numbers), ring=ring)
    if core is None:
        return None
    strict = [form for form in forms if form.power and form.kind == ">"]
    weak = [form for form in forms if form.power and form.kind == ">="]
    pairs = [
        _Form(p.numbers + q.numbers, ">=", p.sign * q.sign, p.power + q.power, p.rest * q.rest)
        for p, q in combinations(weak, 2)
    ]
    others = [_Form([], ">=", 1, 0, core**0), *(form for form in forms if form.power), *pairs]
    for first, second in product(strict, others):
        least = max(-(-second.power // first.power), 1)
        for times in (least, least + 1):  # a power of the strict fact cancels against a multiple of the other
            half, odd = divmod(times * first.power - second.power, 2)
            sign = -(first.sign**times) * second.sign
            if second.kind == "==" or (sign > 0 and not odd):
                balance = [encoded(sign * first.rest**times * core**odd), second.numbers, encoded(core**half)]
                return {"terms": [*sum_of_facts((second.rest, first.numbers * times), ring=ring)["terms"], balance]}
    return None


def _piece(problem: Problem, factors: Problem, variable: int, point: fmpq, depth: int) -> Certificate:
    """The facts of `factors` are the irreducible factors of the problem's facts. `point` is the next to split at."""
    check_time()
    changing = [factor for factor, _ in factors.facts if not _sign(factor, problem)]
    for core in (None, *changing):
        if (certificate := _contradiction(problem, core)) is not None:
            return certificate
    roots = [-f.coeffs()[1] / f.coeffs()[0] for f in changing if f.total_degree() == 1 and len(f) == 2]
    changes = sum(a * b < 0 for factor in changing for a, b in pairwise(factor.coeffs()))
    if problem.ranges[variable].least is None:
        point = fmpq(0)
    elif roots:
        point = roots[0]
    elif (len(changing) <= 1 and changes <= 1) or depth > _DEEPEST:
        raise Rejected("the facts hold together at some point")
    factors = replace(factors, facts=tuple((factor, "==") for factor in changing))
    pieces = zip(halves(problem, variable, point), halves(factors, variable, point), (1, 2 * point or 1), strict=True)
    proofs = [_piece(piece, own, variable, fmpq(following), depth + 1) for piece, own, following in pieces]
    return {"split": [variable, str(point), *proofs]}


def _refutation(problem: Problem) -> Certificate | None:
    factors: list[fmpq_mpoly] = []
    for fact, _ in problem.facts:
        factors += [factor for factor, _ in fact.factor()[1] if factor not in factors]
    if (number := next((n for n, fact in enumerate(problem.facts) if fact == (0, ">")), None)) is not None:
        return sum_of_facts((1, [number]), ring=problem.goal.context())
    [variable] = used(*factors) or [0]
    return _piece(problem, replace(problem, facts=tuple((factor, "==") for factor in factors)), variable, fmpq(1), 0)


def by_real_roots(problem: Problem) -> Theorem:
    """For an inequality in one variable, with any facts about that variable. No true one is missed."""
    return by_contradiction(problem, lambda denial: by_certificate(denial, _refutation))
