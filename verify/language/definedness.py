"""What must hold for a term to have a value.

The kernel's functions are total: 1/0 is 0 there. So a statement carries these conditions as ordinary formulas.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from verify.budget import check_time
from verify.kernel.axioms import all_of, floor, forall, given, negation
from verify.kernel.expansion import CONSTANT, comparison, expanded
from verify.kernel.terms import (
    FORMULA,
    INTEGER,
    ONE,
    REAL,
    RELATIONS,
    ZERO,
    Term,
    as_term,
    equal,
    fresh,
    make,
    replaced,
    unfolded,
)
from verify.language.functions import PRODUCT, entry, unequal

_MOST_APART = 8
_SELF_CONTAINED = ("forall", "exists", "choose", "count", "function")  # a quantifier states its own conditions


def conditions(term: Term) -> list[Term]:
    """The conditions under which a term or a formula is defined, those of inner terms first.

    >>> from verify.kernel.terms import variable
    >>> conditions(make("log", variable("x")) ** -1)
    [(x > 0), not((log(x) == 0))]
    """
    if term.op == "and":  # it is true only where all its parts are defined
        return list(_joined(map(conditions, term.args)))
    return list(_conditions(term))


def with_conditions(formulas: Iterable[Term]) -> tuple[Term, ...]:
    """The formulas, with conjunctions split, and each after its own conditions."""
    return _joined(
        with_conditions(formula.args) if formula.op == "and" else (*conditions(formula), formula)
        for formula in formulas
    )


def _joined(lists: Iterable[Iterable[Term]]) -> tuple[Term, ...]:
    return tuple(dict.fromkeys(formula for formulas in lists for formula in formulas))


def _is_evident(formula: Term) -> bool:
    """Whether it compares two rationals and holds, or says that an exponential or π is positive."""
    if formula.op == "or":
        return any(map(_is_evident, formula.args))
    if (formula.args[0] if formula.op == "not" else formula).op not in RELATIONS:
        return False
    larger, smaller, kind = comparison(formula)
    if larger.op in ("exp", "pi") and smaller is ZERO:
        return kind != "=="
    if formula.variables or not (gap := expanded(larger - smaller)).keys() <= {CONSTANT}:
        return False
    value = gap.get(CONSTANT, 0)
    return {">": value > 0, ">=": value >= 0, "==": value == 0, "!=": value != 0}[kind]


def _whole(*terms: Term) -> list[Term]:
    return [equal(floor(term), term) for term in terms if not unfolded(term).is_integer]


def _guarded(guard: Term, needed: Sequence[Term]) -> list[Term]:
    """Many conditions are joined under one guard, or their number could double with each level of nesting."""
    guarded = [make("implies", guard, condition) for condition in needed]
    return guarded if len(guarded) <= _MOST_APART else [make("implies", guard, all_of(*needed))]


def _for_each_index(low: Term, high: Term, terms: Term) -> list[Term]:
    i = fresh(INTEGER, low, high, terms)
    needed = _conditions(terms(i))
    return [forall(i, given(low <= i, i <= high, all_of(*needed)))] if needed else []


def _of_connective(formula: Term) -> list[Term]:
    """A part need not be defined where another part is defined and settles the whole: x <= 0 or log(x) < x."""

    def leaves_open(position: int, part: Term) -> Term:
        is_open_if_true = formula.op == "and" or (formula.op == "implies" and position == 0)
        value, needed = part if is_open_if_true else negation(part), _conditions(part)
        return given(*needed, value) if needed else value

    found = []
    for position, part in enumerate(formula.args):
        if needed := _conditions(part):
            others = [leaves_open(n, other) for n, other in enumerate(formula.args) if n != position]
            found += _guarded(all_of(*others), needed)
    return found


def _own_conditions(term: Term) -> Iterable[Term]:
    """What the outermost operation asks of arguments that are defined."""
    args = term.args
    if term.op == "inverse":
        return [unequal(args[0], 0)]
    if term.op == "sum" or (term.op == "defined" and term.data == PRODUCT):
        low, high, _ = args
        before = as_term(low.data - 1) if low.op == "number" else low + -1
        return [*_whole(low, high), high >= before, *_for_each_index(*args)]
    if term.op == "elementary":
        return [*_whole(*args[:2]), args[1] >= 0, *_for_each_index(ONE, *args[1:])]
    if term.op == "derivative":
        return [*_conditions(args[0](args[1])), make("differentiable", *args)]
    if function := entry(term):
        return [*(_whole(*args) if term.op in ("factorial", "binomial") else ()), *function.domain(*args)]
    if term.op == "defined":
        return _conditions(replaced(term.data.body, dict(zip(term.data.parameters, args, strict=True))))
    return ()


@lru_cache(maxsize=1 << 16)
def _conditions(term: Term) -> tuple[Term, ...]:
    if not term.args or term.op in _SELF_CONTAINED:
        return ()
    check_time()
    if term.op in ("and", "or", "implies"):
        return _joined([_of_connective(term)])
    if term.op == "if":
        test, then, otherwise = term.args
        branches = _guarded(test, _conditions(then)), _guarded(negation(test), _conditions(otherwise))
        return _joined([_conditions(test), *branches])
    inner = [_conditions(arg) for arg in term.args if arg.sort in (REAL, FORMULA)]
    return _joined([*inner, [condition for condition in _own_conditions(term) if not _is_evident(condition)]])
