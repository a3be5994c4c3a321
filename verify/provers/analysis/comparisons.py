"""Facts about the functions in a goal, with which algebra can take them for independent unknowns."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations, permutations

from verify.errors import Rejected
from verify.kernel import rules
from verify.kernel.axioms import atan, cos, exp, given, log, sin, x, y
from verify.kernel.rules import Theorem
from verify.kernel.terms import ONE, ZERO, Term, equal, make, replaced
from verify.provers.analysis import hypotheses, identities
from verify.provers.analysis.ends import interval
from verify.provers.analysis.expressions import TRANSCENDENTAL, found_in, is_linear, unknowns
from verify.provers.analysis.regions import Move, Region, Search, closing, sign_of
from verify.provers.analysis.rewriting import generalised
from verify.provers.analysis.samples import value_of
from verify.provers.inference import combined, implication
from verify.provers.polynomials.tactic import polynomially
from verify.tactics import lemmas
from verify.tactics.boxes import rational_bound
from verify.tactics.context import assume
from verify.tactics.logic import axiom, follow, instance
from verify.tactics.polynomials import atoms_of_fractions, canonical
from verify.tactics.positivity import best_sign, evident

_MOST_ATOMS = 5  # in the first round
_HIGH_DEGREE, _HIGHEST_DEGREE = 16, 400
_LARGEST_EXPONENT = 5_000
_NEUTRAL = {"exp": ZERO, "log": ONE, "atan": ZERO}  # an argument at which the value is rational

_RISING = {op: given(make(op, x, y), make(op, atan(x), atan(y))) for op in ("<", "<=")}
_TANGENTS = {
    "exp": [given(exp(x) >= x + 1), given(exp(x) * (ONE - x) <= 1)],
    "log": [given(x > 0, log(x) <= x - 1), given(x > 0, x * log(x) >= x - 1)],
    "sin": [given(x >= 0, sin(x) <= x), given(x <= 0, sin(x) >= x), given(x >= 0, sin(x) >= x - x**3 / 6)],
    "cos": [given(cos(x) >= ONE - x**2 / 2)],
    "atan": [given(x >= 0, atan(x) <= x), given(x <= 0, atan(x) >= x), given(x >= 0, atan(x) * (x**2 + 1) >= x)],
}
_CHORDS = {
    "exp": given(exp(x) >= exp(y) * (x - y + 1)),
    "log": given(x > 0, y > 0, y * (log(x) - log(y)) <= x - y),
}
_lemmas: dict[Term, Theorem] = {}


def _lemma(formula: Term, search: Search) -> Theorem:
    """One of the formulas above, which the other methods prove on first use."""
    if formula not in _lemmas:
        conditions, goal = formula.args[0].args, formula.args[1]
        own = Search(search.tactic)
        own.start_round(0, 1_000)
        own.may_compare = False
        _lemmas[formula] = rules.remark(implication(conditions, own.region(conditions).prove(goal, 30)), "lemma", [])
    return _lemmas[formula]


def functions_in(goal: Term, region: Region) -> list[Term]:
    """The transcendental atoms of the goal, and then those of the hypotheses."""
    found = atoms_of_fractions(goal, *(fact.conclusion for fact in region.context.relations))
    return [atom for atom in found if atom.op in TRANSCENDENTAL]


def _plainly(goal: Term, region: Region) -> Theorem | None:
    """A side condition, if the quickest algebra shows it."""
    if found := evident(goal, region.context):
        return found
    if not is_linear(goal) or hypotheses.nonlinear(region):
        with suppress(Rejected):
            return polynomially(goal, region.context, 0)
    return None


def _in_order(op: str, low: Term, high: Term, region: Region) -> Theorem | None:
    """That a rising function is less at `low` than at `high`, or no greater."""
    if (ordered := _plainly(low <= high, region)) is None:
        return None
    ordered = _plainly(low < high, region) or ordered
    relation = ordered.conclusion.op
    if op == "log":
        positive = region.shows(low > 0)
        return positive and follow(instance(lemmas.log_keeps_order(relation), x=low, y=high), positive, ordered)
    if op == "exp":
        lemma = axiom("exp_rises") if relation == "<" else lemmas.exp_keeps_order()
    else:
        lemma = _lemma(_RISING[relation], region.search)
    return follow(instance(lemma, x=low, y=high), ordered)


def _ordered(op: str, first: Term, second: Term, region: Region) -> Theorem | None:
    samples = region.samples(first - second)
    sign = samples.sign(first - second) if samples.points else 0
    if sign is None:
        return None
    return (_in_order(op, second, first, region) if sign >= 0 else None) or (
        _in_order(op, first, second, region) if sign <= 0 else None
    )


def _between_numbers(atom: Term, number: Term, region: Region) -> Theorem | None:
    """A rational bound on a rising function, from its value at a number on one side of its argument."""
    value = make(atom.op, number)
    if not abs(value_of(number)) < _LARGEST_EXPONENT or not value_of(value).is_finite():
        return None
    if (order := _ordered(atom.op, atom.args[0], number, region)) is None:
        return None
    is_upper = order.conclusion.args[0] is atom
    if number is _NEUTRAL[atom.op]:
        exact = rules.enclose(make("==", value, int(atom.op == "exp")), [], [], 32, [-1])
        near, weight = exact, 1 if not is_upper else -1
    else:
        near, weight = rational_bound(value, is_upper, 12 << min(region.search.effort, 4)), 1
    op = order.conclusion.op if is_upper else order.conclusion.op.replace("<", ">")
    return combined(make(op, atom, near.conclusion.args[1]), (1, order), (weight, near))


def orders(atoms: Sequence[Term], region: Region) -> Iterator[Theorem | None]:
    """How the atoms compare with numbers and with each other, since exp, log and atan rise and sin² + cos² = 1."""
    for atom in atoms:
        [argument] = atom.args
        if not atom.variables:
            yield from (rational_bound(atom, upward, 12 << min(region.search.effort, 4)) for upward in (False, True))
        elif atom.op in ("sin", "cos"):
            yield from (axiom("pythagoras", x=argument), instance(identities.within_one(atom.op), x=argument))
            if (
                region.search.effort
                and all(all(interval(v, region.context)) for v in atom.variables)
                and len(atom.variables) == 1
            ):
                yield sign_of(atom, True, region) or sign_of(atom, False, region)
        else:
            numbers = [_NEUTRAL[atom.op]]
            if len(unknowns(argument)) == 1:
                [variable] = unknowns(argument)
                ends = filter(None, interval(variable, region.context))
                numbers += [canonical(replaced(argument, {variable: end.value})) for end in ends]
            yield from (_between_numbers(atom, number, region) for number in dict.fromkeys(numbers))
            if atom.op == "atan":
                yield axiom("atan", x=argument)
    for first, second in combinations(atoms, 2):
        if first.op == second.op in _NEUTRAL and (first.variables or second.variables):
            yield _ordered(first.op, first.args[0], second.args[0], region)


def _applied(formula: Term, region: Region, **values: Term) -> Theorem | None:
    named = {variable: values[variable.data[0]] for variable in formula.variables}
    conditions = [_plainly(condition, region) for condition in replaced(formula, named).args[0].args]
    if None in conditions:
        return None
    return follow(instance(_lemma(formula, region.search), **values), *filter(None, conditions))


def tangents(atoms: Sequence[Term], region: Region) -> Iterator[Theorem | None]:
    """Polynomial bounds on each function, and that exp and log lie on one side of their tangents."""
    moving = [atom for atom in atoms if atom.variables]
    for atom in moving:
        yield from (_applied(formula, region, x=atom.args[0]) for formula in _TANGENTS[atom.op])
    for first, second in permutations(moving[:4], 2):
        if first.op == second.op in _CHORDS:
            yield _applied(_CHORDS[first.op], region, x=first.args[0], y=second.args[0])


def _power_against(power: Term, other: Term, region: Region) -> Theorem | None:
    """That a power of a positive base is on the same side of another of that degree, or of 1, as its base is."""
    base, second = power.args[0], ONE if other is ONE else other.args[0]
    sign = region.samples(base - second).sign(base - second)
    low, high = (second, base) if sign == 1 else (base, second)
    ordered = (_plainly(low < high, region) or _plainly(low <= high, region)) if sign else None
    if ordered is None or (positive := _plainly(low >= 0, region)) is None:
        return None
    op, n = ordered.conclusion.op, power.data
    rise = lemmas.plainly(make(op, y**n, (y + x) ** n), assume(y >= 0), assume(make(op.replace("<", ">"), x, 0)))
    general = instance(implication([y >= 0, make(op.replace("<", ">"), x, 0)], rise), x=high - low, y=low)
    found = follow(general, positive, combined(general.conclusion.args[0].args[1], (1, ordered)))
    sides = [side if side is ONE else side**n for side in (low, high)]
    equations = [
        rules.polynomial(equal(a, b), [], [], [], [], {}) for a, b in zip(found.conclusion.args, sides, strict=True)
    ]
    return combined(make(op, *sides), (1, found), (1, equations[0]), (-1, equations[1]))


def naming_powers(goal: Term, region: Region) -> Iterator[Move]:
    """High powers are unknowns, of which only the signs and the order are known."""

    def attempt(depth: int) -> Theorem:
        facts = [best_sign(power, region.context) for power in powers]
        facts += [_power_against(power, ONE, region) for power in powers]
        facts += [_power_against(a, b, region) for a, b in combinations(powers, 2) if a.data == b.data]
        return generalised(goal, [*region.context, *filter(None, facts)], powers, region, depth)

    if powers := [power for power in found_in([goal], "power") if _HIGH_DEGREE <= power.data <= _HIGHEST_DEGREE]:
        yield Move(1, attempt)


def moves(goal: Term, region: Region) -> Iterator[Move]:
    """Algebra, with more and more facts about the functions."""
    atoms, effort = functions_in(goal, region), region.search.effort

    def attempt(with_tangents: bool) -> Theorem:
        facts = [fact for fact in (*orders(atoms, region), *(tangents(atoms, region) if with_tangents else ())) if fact]
        known = region.context.knowing(*facts)
        try:
            return polynomially(goal, known, 0)
        except Rejected:
            if not effort:
                raise
        return polynomially(goal, known, (effort + 1) // 2)

    if region.search.may_compare and len(atoms) <= _MOST_ATOMS + effort:
        yield closing(attempt, False)
        if effort >= 2:
            yield closing(attempt, True)
