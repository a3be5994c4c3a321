"""Proofs for every k, by the rules that a written proof has: cite a known step, or compare sums in terms or pairs.

The known steps are not trusted. A proof holds those that it cites, and the checker passes each of them again.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import product
from typing import Any

import sympy
from sympy import Expr

from verify.checker.context import Context
from verify.checker.rules import Algebra, Cases, Monotone, Pairs, Rule, Termwise
from verify.checker.statements import CONCAVE, SYMMETRIC, Every, Instance, Relation, Statement, subterms, symbols_in
from verify.checker.steps import Step, check_step, mirrored
from verify.errors import Rejected
from verify.factor_model.symbols import h, k
from verify.kernel.signs import Problem
from verify.tactics.signs.search import certify

_i, _j = sympy.symbols("i′ j′", integer=True)
_x, _y, _z = sympy.symbols("x y z")
_LOG_AGREES = Step("log is a function", Relation(sympy.log(_x), "==", sympy.log(_y)), given=[_x > 0, sympy.Eq(_y, _x)])
_LOG_RISES = Step(
    "log rises", sympy.log(_x) <= sympy.log(_y), given=[_x > 0, _x <= _y], by=Monotone(sympy.log(_z), _z, _x, _y)
)


def _found(kind: type, *terms: Expr) -> list[Expr]:
    return [node for node in subterms(*terms) if isinstance(node, kind)]


def _positions(*terms: Expr) -> list[Expr]:
    """The indices at which h occurs."""
    return [node.indices[0] for node in _found(sympy.Indexed, *terms) if node.base == h]


def _shape_facts(positions: Sequence[Expr], known: Iterable[Step]) -> Iterator[Instance]:
    """Symmetry, concavity, and each known step about h alone, wherever they speak only of these entries of h."""
    places = list(dict.fromkeys(p - shift for p in positions for shift in (0, 1)))
    facts: list[tuple[object, tuple[sympy.Symbol, ...], Relation]]
    facts = [(fact, fact.bound, fact.conclusion) for fact in (SYMMETRIC, CONCAVE)]
    for step in known:
        statement = step.statement
        if _positions(*statement.conclusion.sides) and all(x.is_integer for x in statement.variables):
            facts.append((step, tuple(x for x in statement.variables if x != k), statement.conclusion))
    for source, variables, conclusion in facts:
        own = _positions(*conclusion.sides)
        for values in (dict(zip(variables, c, strict=True)) for c in product(places, repeat=len(variables))):
            if len(entries := {p.xreplace(values) for p in own}) > 1 and entries <= set(positions):
                yield Instance(source, values)


def _by_algebra(terms: Sequence[Expr], known: Sequence[Step], mirror: bool, given: Sequence[Every]) -> Algebra:
    """With `mirror`, the entries of h and the binomials as far from the other end count too."""
    positions = _positions(*terms)
    positions = list(dict.fromkeys([*positions, *(k - p for p in positions if mirror)]))
    binomials = [mirrored(n=b.args[0], i=b.args[1]) for b in _found(sympy.binomial, *terms) if mirror]
    own = [part(x) for part in given for x in (_i, _j) if x in symbols_in(*terms)]
    return Algebra(*own, *_shape_facts(positions, known), *binomials)


def _comparisons(relation: Relation, known: Sequence[Step], given: Sequence[Every]) -> Iterator[Rule]:
    """Ways to compare the sums in a relation, the simplest first."""
    totals = _found(sympy.Sum, relation.gap)
    outside = relation.gap.xreplace(dict.fromkeys(totals, sympy.Dummy()))
    for mirror in (False, True):
        if not totals:
            yield _by_algebra([outside], known, mirror, given)
            continue
        _, low, high = totals[0].limits[0]
        first, second = ([s.function.xreplace({s.limits[0][0]: x}) for s in totals] for x in (_i, _j))
        single, double = (_by_algebra([outside, *terms], known, mirror, given) for terms in (first, first + second))
        yield Termwise(_i, low, high, by=single)
        yield Pairs(_i, _j, by=double)
        yield Pairs(
            _i, _j, by=Cases([Relation(_i, "==", _j), *[Relation(_i + _j, "<=", low + high)] * mirror], by=double)
        )
        if mirror:
            yield Termwise(_i, low, high, mirror=True, by=Cases(Relation(2 * _i, "<=", low + high), by=single))
            yield Pairs(_i, _j, mirror=True, by=double)


def _without_logarithms(relation: Relation) -> tuple[Expr, Expr] | None:
    """If the gap is c·(log P − log Q), for products P and Q of sums and an exponential, and c seems positive: P, Q."""
    logs = {node: sympy.Dummy() for node in _found(sympy.log, relation.gap) if node.has(sympy.Sum)}
    gap = relation.gap.xreplace(logs)
    slopes = {node.args[0]: gap.diff(x) for node, x in logs.items()}
    scale = next((c for c in slopes.values() if Context(Statement(Relation(c, ">", 0)).standing).is_positive(c)), None)
    if scale is None or not all((c / scale).cancel().is_Integer for c in slopes.values()):
        return None
    rest = sympy.exp((gap.xreplace(dict.fromkeys(logs.values(), 0)) / scale).cancel())
    top, bottom = sympy.fraction(sympy.Mul(*(total ** (c / scale).cancel() for total, c in slopes.items())))
    return top * rest, bottom


def _rules(statement: Statement, known: Sequence[Step]) -> Iterator[Rule]:
    """Rules that may prove a statement about every k."""
    totals = set(_found(sympy.Sum, *statement.conclusion.sides))
    for step in known:
        own = set(_found(sympy.Sum, *step.statement.conclusion.sides))
        if own and own <= totals and set(step.statement.variables) <= set(statement.variables):
            yield Algebra(step())
    given = [part for part in statement.given if isinstance(part, Every) and len(part.bound) == 1]
    yield from _comparisons(statement.conclusion, known, given)
    if sides := _without_logarithms(statement.conclusion):
        plain = Relation(sides[0], statement.conclusion.kind, sides[1])
        order = (_LOG_AGREES if plain.kind == "==" else _LOG_RISES)(x=sides[1], y=sides[0])
        for rule in _comparisons(plain, known, given):
            yield Algebra(Step("Without logarithms", plain, given=statement.given, by=rule)(), order)


def _answers(steps: Iterable[Step]) -> list[list[Any]] | None:
    """For each step in turn, the certificates with which the checker accepts it; or None."""
    found: dict[Step, list[Any]] = {}
    given: list[Any] = []

    def recorded(question: object) -> Any:
        given.append(certify(question) if isinstance(question, Problem) else None)
        return given[-1]

    with suppress(Rejected):
        for step in steps:
            given = []
            check_step(step, found, recorded)
            found[step] = given
        return list(found.values())
    return None


def proof(statement: Statement, known: Sequence[Step]) -> tuple[Rule, list[list[Any]]] | None:
    """A rule that proves the statement, with the checker's answers for each step that this takes; or None."""
    for rule in _rules(statement, known):
        if found := _answers(Step("", statement.conclusion, given=statement.given, by=rule).with_premises()):
            return rule, found
    return None
