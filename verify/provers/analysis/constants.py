"""Numbers that are exactly 0, as at a point of contact, since their logarithms or arctangents are related."""

from collections.abc import Sequence

from flint import arb, ctx, fmpq, fmpz_mat

from verify.errors import Rejected
from verify.kernel.axioms import pi, sin
from verify.kernel.rules import Theorem
from verify.kernel.terms import Term, equal
from verify.provers.analysis import identities
from verify.provers.analysis.exponentials import clearing_rate, exponentiated, from_exponential
from verify.provers.analysis.forms import form
from verify.provers.analysis.products import by_form
from verify.provers.analysis.regions import Region
from verify.provers.analysis.samples import BITS, centre_of, value_of
from verify.provers.inference import combined, gap_of
from verify.tactics.boxes import numerically
from verify.tactics.logic import after_rewriting, follow, instance
from verify.tactics.polynomials import alone, as_sum, atoms_in, canonical

_LARGEST_MULTIPLE = 24


def _relation(atoms: Sequence[Term]) -> dict[Term, int] | None:
    """Small whole multiples of the atoms whose sum seems to be 0, by lattice reduction."""
    with ctx.workprec(BITS):
        sizes = [centre_of(value_of(atom) * arb(2) ** (BITS // 2)).floor() for atom in atoms]
    rows = [[int(m == n) for m in range(len(atoms))] + [size] for n, size in enumerate(sizes)]
    *multiples, error = map(int, fmpz_mat(rows).lll().tolist()[0])
    if max(map(abs, multiples)) > _LARGEST_MULTIPLE or abs(error) > _LARGEST_MULTIPLE * len(atoms):
        return None
    return {atom: n for atom, n in zip(atoms, multiples, strict=True) if n}


def _vanishing(total: Term, region: Region) -> Theorem:
    """A sum of logarithms is 0 if its exponential is 1, and a sum of angles near 0 if its sine is 0."""
    goal = equal(total, 0)
    if (rate := clearing_rate(goal)) is not None:
        return from_exponential(goal, rate, by_form(exponentiated(goal, rate), region))
    near = numerically(total >= -1), numerically(total <= 1)
    return follow(instance(identities.zero_of_sine(), x=total), *near, by_form(equal(sin(total), 0), region))


def by_relations(goal: Term, region: Region) -> Theorem:
    """An equation or a weak inequality between equal numbers."""
    whole = form(gap_of(goal), region)
    if not whole.constant:
        return by_form(goal, region)
    for ops in (("log",), ("atan", "pi")):
        atoms = [atom for atom in atoms_in(whole.term) if atom.op in ops and value_of(atom).is_finite()]
        if "pi" in ops and pi not in atoms:
            atoms.append(pi)
        if len(atoms) > 1 and (multiples := _relation(atoms)):
            total = as_sum({alone(atom): fmpq(n) for atom, n in multiples.items()})
            atom = max(multiples, key=lambda atom: atom.depth)
            value = canonical(atom - total / multiples[atom])
            equation = combined(equal(atom, value), (fmpq(1, multiples[atom]), _vanishing(total, region)))
            zero = after_rewriting(equal(whole.term, 0), [equation], lambda new: by_relations(new, region))
            return combined(goal, (1, whole.equation), (1, zero))
    raise Rejected("no relation between the numbers was found")
