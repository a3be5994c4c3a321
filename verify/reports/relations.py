"""Compare the relations of a proof as a reader does, by what they say."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from flint import fmpq

from verify.kernel.expansion import combination, comparison
from verify.kernel.terms import REAL, Term, as_term, equal, subterms, unfolded
from verify.reports.names import normal
from verify.reports.widths import size
from verify.tactics.context import is_relation
from verify.tactics.polynomials import as_sum, gap, order

_LARGEST_COMPARED = 200  # nodes of a name's formula


def has_derivative(term: Term) -> bool:
    return any(node.op == "derivative" for node in subterms(term))


def says_the_same(first: Term, second: Term) -> bool:
    """Whether two formulas differ only by moving terms across and by a positive constant."""
    if first is second or not (is_relation(first) and is_relation(second)):
        return first is second
    one, other = gap(normal(first)), gap(normal(second))
    return one.keys() == other.keys() and len({one[m] / other[m] for m in one}) <= 1


def names_in(formulas: Iterable[Term]) -> list[Term]:
    """The uses of definitions that stand for a number, outside the reach of any bound variable."""
    nodes = (node for formula in formulas for node in subterms(formula))
    return list(dict.fromkeys(node for node in nodes if node.op == "defined" and node.sort == REAL and not node.loose))


def coincidences(new: Iterable[Term], old: Iterable[Term]) -> Iterator[Term]:
    """Equations such as f(k − s) = f(s): a name in a new formula has the same formula at other arguments."""
    own = names_in(new)
    for first, second in combinations(dict.fromkeys([*own, *names_in(old)]), 2):
        if first in own and first.data == second.data and normal(first) is not normal(second):
            one, other = unfolded(first), unfolded(second)
            if size(one) <= _LARGEST_COMPARED and normal(one) is normal(other):
                yield equal(first, second)


@dataclass(frozen=True)
class _Range:
    """The values that a relation leaves to a term with whole values. None stands for no bound."""

    term: Term
    low: fmpq | None
    high: fmpq | None

    def is_within(self, other: "_Range") -> bool:
        above = other.low is None or (self.low is not None and self.low >= other.low)
        below = other.high is None or (self.high is not None and self.high <= other.high)
        return self.term is other.term and above and below


def _range(formula: Term) -> _Range | None:
    if not is_relation(formula) or (kind := comparison(formula)[2]) == "!=":
        return None
    polynomial = dict(gap(formula))
    is_whole = all(x.op == "variable" and x.is_integer and n > 0 for monomial in polynomial for x, n in monomial)
    if not is_whole or any(c.q != 1 for c in polynomial.values()):
        return None
    least = (1 if kind == ">" else 0) - polynomial.pop(frozenset(), fmpq(0))
    if not polynomial:
        return None
    most = least if kind == "==" else None
    if polynomial[min(polynomial, key=order)] > 0:
        return _Range(as_sum(polynomial), least, most)
    return _Range(as_sum(combination((-1, polynomial))), None if most is None else -most, -least)


def essential(conditions: Sequence[Term]) -> list[Term]:
    """The conditions of a case, without a bound on a whole number that another implies.

    Two bounds that leave one value become an equation.
    """
    ranges = {formula: _range(formula) for formula in conditions}
    bounds = {formula: found for formula, found in ranges.items() if found}
    for lower, one in bounds.items():
        meets = (x.term is one.term and x.high == one.low for x in bounds.values())
        if one.low is not None and one.high is None and any(meets):
            ranges[equal(one.term, as_term(one.low))] = _Range(one.term, one.low, one.low)
            ranges.pop(lower)
    for formula, own in list(ranges.items())[::-1]:
        if own and any(other and x is not formula and other.is_within(own) for x, other in ranges.items()):
            del ranges[formula]
    return list(ranges)
