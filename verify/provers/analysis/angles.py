"""The laws that bring sines and cosines to a few angles."""

from collections.abc import Iterator, Sequence
from functools import reduce

from flint import fmpq

from verify.kernel.axioms import pi
from verify.kernel.expansion import Monomial, expanded
from verify.kernel.rules import Theorem
from verify.kernel.terms import ONE, ZERO, Term, equal, make
from verify.provers.analysis import identities
from verify.provers.analysis.expressions import scaled
from verify.tactics import lemmas
from verify.tactics.boxes import numerically
from verify.tactics.logic import chained, instance
from verify.tactics.polynomials import alone, as_sum, canonical, order, sole_atom

_HALF = fmpq(1, 2)
_HIGHEST_MULTIPLE = 24  # of an angle


def _in_two(atom: Term, first: Term) -> Theorem:
    """By the addition theorem, for this part of the angle and the rest."""
    return identities.addition(atom.op, first, canonical(atom.args[0] - first), atom.args[0])


def _at_multiple_of_pi(atom: Term, multiple: fmpq) -> Theorem | None:
    if multiple > _HALF:
        part = _HALF
        while 2 * part < multiple:
            part *= 2
        return _in_two(atom, scaled(part, pi))
    if multiple == fmpq(1, 3):
        return _in_two(atom, scaled(fmpq(1, 6), pi))
    return identities.at_part_of_pi(int(multiple.q))[atom.op] if multiple.q in (2, 4, 6) else None


def law(atom: Term) -> Theorem | None:
    """That sin, cos or atan of a canonical argument equals something simpler."""
    op, [angle] = atom.op, atom.args
    if angle is ZERO:
        return numerically(equal(atom, int(op == "cos")))
    terms = expanded(angle)
    turns = terms.get(alone(pi), fmpq(0))
    if op != "atan" and len(terms) > 1 and turns and turns.q in (1, 2, 3, 4, 6):
        return _in_two(atom, scaled(turns, pi))
    if terms[min(terms, key=order)] < 0 and (op != "atan" or angle is canonical(angle)):
        mirrored = scaled(-1, angle)
        return chained(lemmas.same(atom, make(op, -mirrored)), instance(identities.of_negative(op), x=mirrored))
    if op == "atan":
        return identities.arctangent_of_one() if angle is ONE else None
    if angle.op == "atan":
        return instance(identities.of_arctangent(op), x=angle.args[0])
    if len(terms) == 1 and turns:
        return _at_multiple_of_pi(atom, turns)
    for monomial in sorted(terms, key=order):
        inner, multiple = sole_atom(monomial), terms[monomial]
        if inner is not None and inner.op == "atan" and multiple.q == 1 and abs(multiple) <= _HIGHEST_MULTIPLE:
            return _in_two(atom, scaled(multiple / abs(multiple), inner))
    return None


def to_common_angles(generators: Sequence[Term]) -> Iterator[Theorem]:
    """Where angles share a term, as x + y and 2x do, one step of the addition theorem for each."""
    waves = [atom for atom in generators if atom.op in ("sin", "cos")]
    rates: dict[Monomial, list[fmpq]] = {}
    for angle in dict.fromkeys(atom.args[0] for atom in waves):
        for monomial, coefficient in expanded(angle).items():
            rates.setdefault(monomial, []).append(abs(coefficient))
    for atom in waves:
        terms = expanded(atom.args[0])
        for monomial in sorted(terms, key=order):
            step = reduce(fmpq.gcd, rates[monomial])
            is_shared = len(rates[monomial]) > 1 and max(rates[monomial]) <= _HIGHEST_MULTIPLE * step
            if is_shared and (len(terms) > 1 or terms[monomial] != step):
                yield _in_two(atom, as_sum({monomial: terms[monomial] if len(terms) > 1 else step}))
                break
