"""Read the kernel's certificates of a polynomial's sign. `verify.kernel.signs` gives their format."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import reduce
from operator import mul
from typing import Any

from flint import fmpq

from verify.kernel.signs import Problem, read_polynomial
from verify.kernel.terms import ONE, Term, rational
from verify.reports.document import counted
from verify.reports.tidying import TooLong, factored, multiplied_out
from verify.tactics.polynomials import product, total

Certificate = Mapping[str, Any]
_MOST_SUMMANDS = 16


def cuts(certificate: Certificate, problem: Problem) -> Iterator[tuple[int, fmpq]]:
    """Each variable that is cut, and where. The certificate gives a point in the coordinates of its piece."""

    def inside(proof: Certificate, back: Mapping[int, Callable[[fmpq], fmpq]]) -> Iterator[tuple[int, fmpq]]:
        if proof and "split" in proof:
            back = {**back, **dict.fromkeys(proof.get("shift", []), lambda x: x + 1)}
            n, point = proof["split"][0], rational(proof["split"][1])
            least, outer = 0 if n in back else problem.ranges[n].least, back.get(n, fmpq)
            yield n, outer(point)
            below = (lambda x: outer(point - x)) if least is None else (lambda x: outer((least + point * x) / (1 + x)))
            yield from inside(proof["split"][2], {**back, n: below})
            yield from inside(proof["split"][3], {**back, n: lambda x: outer(point + x)})

    return inside(certificate, {})


def is_plain(certificate: Certificate | None) -> bool:
    """Whether each piece of the certificate only looks at the signs of coefficients."""
    if certificate and "split" in certificate:
        return all(map(is_plain, certificate["split"][2:]))
    return not certificate or certificate.keys() <= {"shift"}


def facts_used(certificate: Certificate | None) -> list[int]:
    proof = certificate or {}
    inner = [*proof.get("split", [])[2:], *(factor[2] for factor in proof.get("factors", []))]
    own = {n for _, numbers, _ in proof.get("terms", []) for n in numbers}
    return sorted(own.union(*map(facts_used, inner)))


def decomposition(problem: Problem, atoms: Sequence[Term], certificate: Certificate, facts: Mapping[int, Term]) -> Term:
    """The problem's polynomial as a sum: multiples of facts and squares, means less smaller monomials, and the rest."""
    terms, moves = certificate.get("terms", []), certificate.get("moves", [])
    if len(terms) + len(moves) > _MOST_SUMMANDS:
        raise TooLong
    parts, rest = [], problem.goal
    for data, numbers, root in terms:
        multiplier, square = read_polynomial(data, problem), read_polynomial(root, problem)
        squared = ONE if square.is_one() else factored(square, atoms) ** 2
        parts.append(product([factored(multiplier, atoms), *(facts[n] for n in numbers), squared]))
        rest = rest - reduce(mul, (square, square, *(problem.facts[n][0] for n in numbers)), multiplier)
    monomials = [rest.context().term(1, powers) for powers, _ in rest.terms()] if moves else []
    for payers, target, amount in moves:
        excess = sum(monomials[n] for n in payers) - len(payers) * monomials[target]
        share, content = rational(amount) / len(payers), excess.term_content()
        parts.append(product([multiplied_out(share * content, atoms), multiplied_out(excess / content, atoms)]))
        rest = rest - share * excess
    left = multiplied_out(rest, atoms)
    return total([*parts, *(left.args if left.op == "add" and len(rest) > 1 else [left])])


def in_words(certificate: Certificate) -> list[str]:
    """What a certificate that is too long to print does to the polynomial."""
    means = {
        "shift": "writes each unknown that is at least 1 as 1 plus a new one",
        "factors": "takes it factor by factor",
        "times": "multiplies it by a positive polynomial",
        "terms": f"takes away {counted(len(certificate.get('terms', [])), 'product')} of squares and known facts",
        "moves": "bounds negative terms by means of positive ones",
    }
    return [words for key, words in means.items() if certificate.get(key)]
