"""Bernstein's method: split the variables' ranges until no coefficient is negative.

Each piece is mapped back onto [0, ∞) by a Möbius change, under which its coefficients are Bernstein's up to
positive factors. So unbounded ranges need no care, and a margin of zero at an end costs nothing.
"""

import math
from dataclasses import replace
from typing import Any

from flint import fmpq, fmpq_mpoly

from verify.budget import check_time
from verify.errors import Rejected
from verify.kernel.signs import Problem, halves, plain_sign, shifted
from verify.tactics.signs.encoding import Certificate, encoded

_DEEPEST = 160
_LARGEST_PIECE = 150_000  # coefficients: a FLINT call on more would overrun the budget of time
_LONGEST_PAIRED, _MOST_PAIRED = 400, 4  # terms, and negative terms, of a piece on which squares are tried
_COST_OF_A_PIECE = 40  # in coefficients


def _used(polynomial: fmpq_mpoly) -> list[int]:
    return [n for n, degree in enumerate(polynomial.degrees()) if degree > 0]


def _negative_part(polynomial: fmpq_mpoly) -> fmpq_mpoly:
    return polynomial.context().from_dict({powers: -c for powers, c in polynomial.terms() if c < 0})


def _by_facts(problem: Problem) -> tuple[Certificate, fmpq_mpoly, bool]:
    """Use the facts that have no positive term: the certificate, what is left, and whether it took away more than 0.

    Such a fact shows that the piece is empty, or that some monomial is 0 on it.
    """
    rest, terms, strict, one = problem.goal, [], False, problem.goal**0
    for number, (fact, kind) in enumerate(problem.facts):
        for sign in (1, -1) if kind == "==" else (1,):
            opposite = -sign * fact
            found = not fact.is_zero() and plain_sign(opposite, problem.ranges)
            if found == ">":
                multiplier = sign * (_negative_part(problem.goal) + 1)
                return {"times": encoded(opposite), "terms": [[encoded(multiplier), [number], encoded(one)]]}, one, True
            if found:
                powers, coefficient = min(opposite.terms(), key=lambda term: sum(term[0]))
                multiplier = _negative_part(rest) // one.context().term(coefficient, powers) + int(kind == ">")
                terms.append([encoded(sign * multiplier), [number], encoded(one)])
                rest, strict = rest + multiplier * opposite, strict or kind == ">"
    return {"terms": terms} if terms else {}, rest, strict


def _by_squares(rest: fmpq_mpoly) -> tuple[list[Any], fmpq_mpoly]:
    """Bound each negative term −b·pq by a square (λp − q)²: the terms of a certificate, and what is left.

    No split removes such a term at a corner where the polynomial vanishes, or at infinity in two variables.
    """
    ring, terms = rest.context(), []
    negative = [(powers, c) for powers, c in rest.terms() if c < 0] if len(rest) <= _LONGEST_PAIRED else []
    for middle, coefficient in negative if len(negative) <= _MOST_PAIRED else ():
        positive = {powers: c for powers, c in rest.terms() if c > 0}
        mirrored = ((first, tuple(2 * m - a for m, a in zip(middle, first, strict=True))) for first in positive)
        pairs = [
            (positive[first] * positive[second], first, second) for first, second in mirrored if second in positive
        ]
        if not pairs or 4 * max(pairs)[0] < coefficient**2:
            break
        _, first, second = max(pairs)
        ratio, common = positive[first] / positive[second], ring.term(1, tuple(map(min, first, second)))
        scale = fmpq((ratio.p << 16).isqrt(), (ratio.q << 16).isqrt())
        root = scale * (ring.term(1, first) / common).sqrt() - (ring.term(1, second) / common).sqrt()
        multiplier = common * (-coefficient / (2 * scale))
        terms.append([encoded(multiplier), [], encoded(root)])
        rest -= multiplier * root**2
    return terms, rest


def settle(problem: Problem) -> Certificate | None:
    """A certificate without splits: the facts rule the negative terms out, or squares of binomials bound them."""
    wanted = (">", problem.kind)
    if plain_sign(problem.goal, problem.ranges) in wanted:
        return {}
    certificate, rest, strict = _by_facts(problem)
    squares, left = _by_squares(rest)
    if plain_sign(left, problem.ranges) in (*wanted, ">=" if strict else ">"):
        return certificate | {"terms": certificate.get("terms", []) + squares}
    return None


def _forced_split(problem: Problem, variables: list[int]) -> tuple[int, fmpq] | None:
    """Zero, for a variable of either sign; then the end of a range that a fact gives."""
    for n in variables:
        if problem.ranges[n].least is None:
            return n, fmpq(0)
    for fact, _ in problem.facts:
        if len(fact) == 2 and fact.total_degree() == 1 and len(used := _used(fact)) == 1 and used[0] in variables:
            slope, constant = fact.coeffs()
            if slope * constant < 0:
                return used[0], -constant / slope
    return None


def _helpful(rest: fmpq_mpoly) -> set[int]:
    """The variables along which a negative coefficient meets a positive one."""
    terms, found = [(powers, c > 0) for powers, c in rest.terms()], set()
    for n in _used(rest):
        negative = {powers[:n] + powers[n + 1 :] for powers, positive in terms if not positive}
        if any(positive and powers[:n] + powers[n + 1 :] in negative for powers, positive in terms):
            found.add(n)
    return found


class _Subdivision:
    def __init__(self, work: int) -> None:
        self.work = work

    def piece(self, problem: Problem, points: dict[int, fmpq], depth: int) -> Certificate:
        """`points` holds each variable's next split, the variable that has waited longest first."""
        check_time()
        self.work -= len(problem.goal) + _COST_OF_A_PIECE
        wanted = (">", problem.kind)
        if plain_sign(problem.goal, problem.ranges) in wanted:
            return {}
        if self.work < 0 or depth > _DEEPEST:
            raise Rejected("the pieces are too many")
        split = _forced_split(problem, list(points))
        if (split is None or split[1]) and (certificate := settle(problem)) is not None:
            return certificate
        if split is None:
            rest = _by_facts(problem)[1]
            mixed = [fact for fact, _ in problem.facts if len({c > 0 for c in fact.coeffs()}) == 2]
            helpful = _helpful(rest).union(*map(_used, mixed)) & points.keys()
            if not helpful or (not mixed and rest(*[1] * len(problem.ranges)) < 0):
                raise Rejected("no split can help")
            split = next((n, point) for n, point in points.items() if n in helpful)
        (n, point), others = split, {m: p for m, p in points.items() if m != split[0]}
        below, above = halves(problem, n, point)
        lower = self.piece(below, others | {n: fmpq(1)}, depth + 1)
        return {"split": [n, str(point), lower, self.piece(above, others | {n: 2 * point or fmpq(1)}, depth + 1)]}


def _variables(problem: Problem) -> list[int]:
    """Those of the goal, and those that the facts tie to them."""
    variables = set(_used(problem.goal))
    binding = [fact for fact, kind in problem.facts if kind == "==" or not plain_sign(fact, problem.ranges)]
    for _ in binding:
        variables = variables.union(*(_used(fact) for fact in binding if variables.intersection(_used(fact))))
    return sorted(variables)


def can_subdivide(problem: Problem, work: int) -> bool:
    """Whether the polynomials, with every coefficient written out, are small or not much larger than they are."""
    degrees = [polynomial.degrees() for polynomial in (problem.goal, *(fact for fact, _ in problem.facts))]
    size = max(math.prod(max(int(row[n]), 0) + 1 for n in _variables(problem)) for row in degrees)
    fits = size <= min(max(work, 40 * len(problem.goal)), _LARGEST_PIECE)
    return problem.kind != "==" and fits and size * max(map(max, degrees)) <= 100 * _LARGEST_PIECE


def subdivide(problem: Problem, work: int) -> Certificate | None:
    """A certificate by subdivision that looks at about `work` coefficients beyond the first piece, or None."""
    if not can_subdivide(problem, work):
        return None
    points = dict.fromkeys(_variables(problem), fmpq(1))
    large = [n for n in points if problem.ranges[n].least == 1]
    try:
        return {"shift": large} | _Subdivision(work).piece(shifted(problem, large), points, 0)
    except Rejected:
        return _without_squares(problem, work) if len(problem.goal) <= 3_000 else None


def _without_squares(problem: Problem, work: int) -> Certificate | None:
    """A square factor vanishes inside the range, where no subdivision would end."""
    root = math.prod((f ** (n // 2) for f, n in problem.goal.factor_squarefree()[1]), start=problem.goal**0)
    if problem.kind != ">=" or root.is_constant():
        return None
    rest = problem.goal / root**2
    proof = subdivide(replace(problem, goal=rest), work)
    return None if proof is None else {"factors": [[encoded(root), 2, None], [encoded(rest), 1, proof]]}
