"""A statement about every k, written out for given values of k and of its other indices."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import product

import sympy
from sympy import Expr

from verify import limits
from verify.checker.algebra import usable
from verify.checker.context import Context
from verify.checker.statements import Every, Relation, Statement, subterms, symbols_in
from verify.errors import Rejected
from verify.factor_model.quantities import Formulas
from verify.factor_model.symbols import k
from verify.language.elementary import Argument, Arguments, Elementary

Indices = Mapping[sympy.Symbol, int]


@lru_cache(maxsize=4096)
def indices(statement: Statement) -> list[sympy.Symbol]:
    """The integer variables that fix the statement's shape: k, and those in a limit, an index or a degree."""
    places: list[Expr] = [k]
    for node in subterms(*(side for part in (*statement.given, statement.conclusion) for side in part.sides)):
        if isinstance(node, sympy.Sum | Elementary):
            places += node.limits if isinstance(node, sympy.Sum) else node.args[:1]
        elif isinstance(node, sympy.Indexed | sympy.binomial | Argument | Arguments):
            places += node.args
        elif node.is_Pow:
            places += [node.exp] * bool(node.exp.is_integer)
    places += [side for part in statement.given if isinstance(part, Every) for r in part.given for side in r.sides]
    shaping = symbols_in(*places)
    return sorted((x for x in statement.variables if x.is_integer and x in shaping), key=lambda x: x != k)


def _truth(relation: Relation, values: Mapping[Expr, Expr]) -> bool | None:
    """The truth of a relation between rationals, or None if it is about more than that."""
    if not set(symbols_in(*relation.sides)) <= values.keys() or relation.gap.has(sympy.Abs, sympy.Max, sympy.Min):
        return None
    lhs, rhs = (side.xreplace(values) for side in relation.sides)
    return bool(sympy.Rel(lhs, rhs, relation.op)) if lhs.is_Rational and rhs.is_Rational else None


def admits(statement: Statement, chosen: Indices) -> bool:
    """Whether the hypotheses about the indices alone hold."""
    values = {x: sympy.Integer(n) for x, n in chosen.items()}
    return all(_truth(part, values) is not False for part in statement.hypotheses if isinstance(part, Relation))


def all_indices(statement: Statement, size: int) -> list[Indices]:
    """The admitted choices with k = size, and each other index from 0 to size."""
    choices: list[dict[sympy.Symbol, int]] = [{}]
    for x in indices(statement):
        choices = [chosen | {x: n} for chosen in choices for n in ([size] if x == k else range(size + 1))]
    return [chosen for chosen in choices if admits(statement, chosen)]


def finitely_many(statement: Statement) -> Iterator[Statement]:
    """Every instance of the statement, if its hypotheses keep each index between −64 and 64."""
    context, most, shape = usable(statement.hypotheses), limits.MAX_CERTIFIED_K, indices(statement)
    if not all(context.implies(most - x) and context.implies(most + x) for x in shape):
        raise Rejected("the hypotheses do not bound an index")
    ranges = ([n for n in range(-most, most + 1) if not context.implies(x - n, "!=")] for x in shape)
    for numbers in product(*ranges):
        if admits(statement, chosen := dict(zip(shape, numbers, strict=True))):
            yield written_out(statement, chosen)


def _all_cases(hypothesis: Every, values: dict[Expr, Expr]) -> Iterator[dict[Expr, Expr]]:
    top = max(values.values(), default=0) + 1
    inside = Context(condition.substituted(values) for condition in hypothesis.given)
    if not all(x.is_integer and inside.implies(x) and inside.implies(top - x) for x in hypothesis.bound):
        raise Rejected("a hypothesis ranges over more than the indices from 0 to k + 1, so it cannot be written out")
    for numbers in product(map(sympy.Integer, range(top + 1)), repeat=len(hypothesis.bound)):
        case = values | dict(zip(hypothesis.bound, numbers, strict=True))
        truths = [_truth(condition, case) for condition in hypothesis.given]
        if False not in truths:
            if None in truths:
                raise Rejected("a hypothesis is an implication, so it cannot be written out")
            yield case


def written_out(statement: Statement, chosen: Indices) -> Statement:
    """The statement at these values of its indices, with each sum and each hypothesis about all j spelled out."""
    return _written_out(statement, tuple(chosen.items()))


def instances(statement: Statement, choices: Iterable[Indices]) -> Iterator[tuple[Indices, Statement]]:
    """The statement at each choice at which it can be written out. That suits a search, but not a proof."""
    for chosen in choices:
        with suppress(Rejected):
            yield chosen, written_out(statement, chosen)


def _require_finite(*terms: Expr) -> None:
    if any(node is sympy.nan or node is sympy.zoo or node is sympy.I for node in subterms(*terms)):
        raise Rejected("the statement is undefined at these indices")


@lru_cache(maxsize=4096)
def _poles(statement: Statement) -> list[Expr]:
    """The powers and logarithms in the indices alone. SymPy would hide a pole: it takes 1/(1 + 1/0) for 0."""
    nodes = subterms(*(side for part in (*statement.given, statement.conclusion) for side in part.sides))
    risky = (node for node in nodes if node.is_Pow or isinstance(node, sympy.log | sympy.coth))
    return [node for node in risky if set(symbols_in(node)) <= set(indices(statement))]


@lru_cache(maxsize=4096)
def _written_out(statement: Statement, pairs: tuple[tuple[sympy.Symbol, int], ...]) -> Statement:
    chosen, parts = dict(pairs), (*statement.given, statement.conclusion)
    if not chosen and not any(isinstance(part, Every) or part.gap.has(sympy.Sum, sympy.Indexed) for part in parts):
        return statement
    if not admits(statement, chosen):
        raise Rejected("the indices do not satisfy the hypotheses")
    model, values = Formulas(k=chosen.get(k, 2)), {x: sympy.Integer(n) for x, n in chosen.items()}

    def at(relation: Relation, case: dict[Expr, Expr]) -> Relation:
        lhs, rhs = (model.specialise(side, case) for side in relation.sides)
        _require_finite(lhs, rhs)
        return Relation(lhs, relation.op, rhs)

    for node in _poles(statement):
        _require_finite(node.xreplace(values))
    given = []
    for part in statement.conditions:
        if isinstance(part, Every):
            given += [at(part.conclusion, case) for case in _all_cases(part, values)]
        elif _truth(part, values) is None:
            given.append(at(part, values))
    return Statement(at(statement.conclusion, values), given)
