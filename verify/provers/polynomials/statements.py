"""A `Problem` as formulas, and the inferences that take a theorem from one problem to another.

The ring of a problem names its variables, and each is ≥ 0, > 0 or free. A theorem *proves* a problem if it concludes
`conclusion(problem)` and its hypotheses are among `hypotheses(problem)`.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import count
from typing import Any

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from verify.budget import check_time
from verify.errors import Rejected
from verify.kernel import rules
from verify.kernel.axioms import negation
from verify.kernel.fractions import polynomial_problem
from verify.kernel.rules import Theorem
from verify.kernel.signs import Problem
from verify.kernel.terms import FALSE, ONE, ZERO, Term, equal, make, variable
from verify.provers.inference import combined, cut, either, implication
from verify.tactics.logic import follow, from_falsehood, instantiated
from verify.tactics.polynomials import product_term, total
from verify.tactics.signs.encoding import Certificate, encoded

Fact = tuple[fmpq_mpoly, str]
Finder = Callable[[Problem], Certificate | None]
Prover = Callable[[Problem], Theorem]
"""Proves a problem, or raises `Rejected`."""

_LONGEST_FLAT = 12  # terms; a longer polynomial is written by Horner's rule, which is quicker to multiply out


def used(*polynomials: fmpq_mpoly) -> list[int]:
    """The numbers of the variables that occur."""
    return sorted({n for p in polynomials for n, degree in enumerate(p.degrees()) if degree > 0})


def polynomials(problem: Problem) -> list[fmpq_mpoly]:
    return [problem.goal, *(fact for fact, _ in problem.facts)]


def is_homogeneous(polynomial: fmpq_mpoly) -> bool:
    return len({sum(powers) for powers in polynomial.monoms()}) <= 1


def variables(ring: fmpq_mpoly_ctx) -> list[Term]:
    return [variable(name) for name in ring.names()]


def new_name(taken: Sequence[str], letter: str = "u") -> str:
    return next(name for n in count(1) if (name := f"{letter}{n}") not in taken)


def _horner(terms: list[tuple[Any, fmpq]], atoms: Sequence[Term]) -> Term:
    if len(terms) <= _LONGEST_FLAT:
        return total(product_term(c, zip(atoms, map(int, powers), strict=False)) for powers, c in terms)
    columns = defaultdict(list)
    for powers, coefficient in terms:
        columns[powers[0]].append((powers[1:], coefficient))
    last, *lower = sorted(columns, reverse=True)
    value = _horner(columns[last], atoms[1:])
    for exponent in lower:
        value = product_term(1, [(atoms[0], int(last - exponent)), (value, 1)]) + _horner(columns[exponent], atoms[1:])
        last = exponent
    return product_term(1, [(atoms[0], int(last)), (value, 1)])


def written(polynomial: fmpq_mpoly, atoms: Sequence[Term] | None = None) -> Term:
    """The polynomial as a term in these atoms, which are by default the variables of its ring."""
    return _horner(list(polynomial.terms()), variables(polynomial.context()) if atoms is None else atoms)


def formula(polynomial: fmpq_mpoly, kind: str) -> Term:
    return make(kind, written(polynomial), 0)


def conclusion(problem: Problem) -> Term:
    return formula(problem.goal, problem.kind)


def bounds(problem: Problem) -> list[Fact]:
    """The ranges, as facts."""
    pairs = zip(problem.goal.context().gens(), problem.ranges, strict=True)
    return [(x, ">" if own.strict else ">=") for x, own in pairs if own.least is not None]


def hypotheses(problem: Problem) -> list[Term]:
    return [formula(*fact) for fact in (*bounds(problem), *problem.facts)]


def assumed(fact: Fact) -> Theorem:
    return rules.assume(formula(*fact))


def signed(
    goal: Term,
    finder: Finder,
    facts: Sequence[Theorem] = (),
    ranges: Sequence[Theorem] = (),
    equations: Sequence[Theorem] = (),
    nonzero: Sequence[Theorem] = (),
) -> Theorem:
    """The kernel's rule `polynomial`, with the certificate that the finder gives for the problem that it poses."""
    premises = (facts, ranges, equations, nonzero)
    certificate = finder(polynomial_problem(goal, *(tuple(t.conclusion for t in group) for group in premises)))
    if certificate is None:
        raise Rejected("no certificate of the sign was found")
    return rules.polynomial(goal, *premises, certificate)


def premises(problem: Problem) -> tuple[list[Theorem], list[Theorem]]:
    """The facts, and the ranges of the variables that occur, each under itself as hypothesis."""
    occurring = set(used(*polynomials(problem)))
    ranges = [bound for bound in bounds(problem) if occurring.issuperset(used(bound[0]))]
    return [assumed(fact) for fact in problem.facts], [assumed(bound) for bound in ranges]


def by_certificate(problem: Problem, finder: Finder) -> Theorem:
    return signed(conclusion(problem), finder, *premises(problem))


def sum_of_facts(*choices: tuple[fmpq_mpoly | int, Sequence[int]], ring: fmpq_mpoly_ctx) -> Certificate:
    """The certificate that subtracts each multiplier times the product of the facts with these numbers."""
    one = ring.constant(1)
    return {"terms": [[encoded(one * multiplier), list(numbers), encoded(one)] for multiplier, numbers in choices]}


def identity(lhs: Term, rhs: Term) -> Theorem:
    """lhs == rhs, where the two are one polynomial."""
    check_time()
    return rules.polynomial(equal(lhs, rhs), (), (), (), (), {})


def restated(goal: Term, theorem: Theorem) -> Theorem:
    """From `p kind 0`: the goal `q kind 0`, where p and q are one polynomial."""
    if theorem.conclusion is goal:
        return theorem
    old, new = theorem.conclusion.args[0], goal.args[0]
    return rules.rewrite(goal, theorem, [identity(new, old) if old.op == "number" else identity(old, new)])


def applied(lemma: Theorem, values: Mapping[Term, Term], proof: Callable[[int, Term], Theorem]) -> Theorem:
    """The consequence of an implication at these values. `proof` gets the place and the instance of each condition."""
    instance = instantiated(lemma, {x: value for x, value in values.items() if x in lemma.conclusion.variables})
    return follow(instance, *(proof(n, condition) for n, condition in enumerate(instance.conclusion.args[0].args)))


def substituted(theorem: Theorem, values: Mapping[Term, Term], sources: Mapping[Term, Theorem]) -> Theorem:
    """The theorem at these values, where each hypothesis becomes the same polynomial relation as its source."""
    needed = [hypothesis for hypothesis in sources if hypothesis in theorem.hypotheses]
    return applied(implication(needed, theorem), values, lambda n, condition: restated(condition, sources[needed[n]]))


def opposite(fact: Fact) -> Fact:
    """The negation of an inequality."""
    return -fact[0], ">" if fact[1] == ">=" else ">="


def by_sign(fact: Fact, if_true: Theorem, if_false: Theorem) -> Theorem:
    """The common conclusion of a theorem under the fact and of one under its `opposite`."""
    condition, other = formula(*fact), formula(*opposite(fact))
    if other not in if_false.hypotheses:
        return if_false
    turned = combined(other, (1, rules.assume(negation(condition))))
    return either(condition, if_true, cut(if_false, turned))


def by_contradiction(problem: Problem, prove: Prover) -> Theorem:
    """Prove an inequality by deriving 0 > 0 from its opposite."""
    claim = problem.goal, problem.kind
    absurdity = prove(Problem(problem.goal * 0, ">", (*problem.facts, opposite(claim)), problem.ranges))
    return by_sign(claim, assumed(claim), from_absurdity(conclusion(problem), absurdity))


def by_contraposition(problem: Problem, fact: Fact, sign: int, prove: Prover) -> Theorem:
    """Where the goal fails, show that the fact does: sign·polynomial is below 0. The sign may be −1 for an equation."""

    def refute(denial: Problem) -> Theorem:
        goal, kind = opposite((sign * fact[0], ">" if fact[1] == ">" else ">="))
        theorem = prove(Problem(goal, kind, tuple(other for other in denial.facts if other != fact), denial.ranges))
        return combined(conclusion(denial), (1, theorem), (sign, assumed(fact)))

    return refute(problem) if problem.goal.is_zero() else by_contradiction(problem, refute)


def by_absurdity(problem: Problem, prove: Prover) -> Theorem:
    """Prove a problem by deriving 0 > 0 from its facts."""
    return from_absurdity(conclusion(problem), prove(replace(problem, goal=problem.goal * 0, kind=">")))


def from_absurdity(goal: Term, absurdity: Theorem) -> Theorem:
    """Any goal, from 0 > 0."""
    return from_falsehood(goal, combined(FALSE, (1, absurdity)))


_OLD, _NEW, _LEFT, _RIGHT, _MULTIPLE, _ZERO = map(variable, "pqlrmz")


@cache
def _scaling(kind: str) -> Theorem:
    """l·q == r·p + m·z, with l > 0, r > 0 and z == 0, gives q the sign of p."""
    conditions = [_LEFT > 0, _RIGHT > 0, equal(_ZERO, 0), make(kind, _OLD, 0)]
    conditions.append(equal(_LEFT * _NEW, _RIGHT * _OLD + _MULTIPLE * _ZERO))
    left, right, zero, old, same = map(rules.assume, conditions)

    def itself(problem: Problem) -> Certificate:
        return {} if problem.goal.is_constant() else sum_of_facts((1, [0]), ring=problem.goal.context())

    product = signed(make(kind, _RIGHT * _OLD, 0), itself, [old], [right])
    nothing = signed(equal(_MULTIPLE * _ZERO, 0), _by_division, [zero])
    scaled = combined(make(kind, _LEFT * _NEW, 0), (1, product), (1, nothing), (1, same))
    return implication(conditions, signed(make(kind, _NEW, 0), itself, [scaled], [left]))


def _by_division(problem: Problem) -> Certificate:
    return sum_of_facts((problem.goal / problem.facts[0][0], [0]), ring=problem.goal.context())


def modulo(goal: Term, known: Theorem, left: Theorem, right: Theorem, multiple: Term, zero: Theorem) -> Theorem:
    """From `p kind 0`, l > 0, r > 0 and z == 0: the goal `q kind 0`, where l·q is r·p + multiple·z."""
    given = [left, right, zero, known]
    sides = [theorem.conclusion.args[0] for theorem in given]
    values = dict(zip((_LEFT, _RIGHT, _ZERO, _OLD, _NEW, _MULTIPLE), (*sides, goal.args[0], multiple), strict=True))
    return applied(_scaling(goal.op), values, lambda n, condition: given[n] if n < 4 else identity(*condition.args))


ONE_IS_POSITIVE = combined(ONE > 0)


def cancelled(goal: Term, known: Theorem, factor: Theorem) -> Theorem:
    """From `l·q kind 0` and l > 0: the goal `q kind 0`."""
    return modulo(goal, known, factor, ONE_IS_POSITIVE, ZERO, combined(equal(0, 0)))
