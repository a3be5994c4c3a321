"""Decide a statement at one exact point: by balls where they have a sign, and by exact algebra at a tie."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from enum import Enum
from functools import cached_property, lru_cache
from typing import Any

import sympy
from flint import fmpq
from sympy import Expr

from verify import limits
from verify.checker.context import Context
from verify.checker.fractions import Field
from verify.checker.statements import Every, Relation, Statement, relation, subterms
from verify.errors import Rejected, Undecided
from verify.factor_model.symbols import LargestZero, OfZeros
from verify.numeric import exact, notation
from verify.numeric.arithmetic import ARB, Arithmetic, Ball
from verify.numeric.exact import Exact
from verify.numeric.programs import Program, branches
from verify.phases.checker.zeros import check_zeros

Point = Sequence[Exact]  # in the order of the statement's variables
Isolator = Callable[[int, tuple[Exact, ...], Exact, int], Any]
"""Proposes a certificate of the zeros of F, from d, h, β and a number of digits. It is not trusted."""

_PATTERNS_KEPT = 256
_FIRST_BITS, _EXACT_FROM_BITS, _LAST_BITS = 64, 256, 1 << 15


class Truth(Enum):
    HOLDS = "holds"
    FAILS = "fails"
    VACUOUS = "a hypothesis fails"


def _no_isolator(*_: object) -> Any:
    raise Rejected("the zeros of F are needed, and there is no certificate for them")


def _enclosed(point: Point, arithmetic: Arithmetic) -> list[Ball]:
    rational = arithmetic.rational
    return [rational(value) if type(value) is fmpq else exact.enclose(value, arithmetic) for value in point]


def _is_whole(value: Exact) -> bool:
    return isinstance(value, fmpq) and value.q == 1


def _at(expression: Expr, known: Mapping[Expr, Exact]) -> Expr:
    return expression.xreplace({x: exact.to_sympy(known[x]) for x in expression.free_symbols})


def on_branch(relation: Relation, kink: Expr, value: Expr) -> Relation:
    """The relation with a value for an Abs, Max or Min outside its sums. Nothing is evaluated, so no pole cancels."""
    new = {kink: value}
    for node in subterms(*relation.sides):
        if node != kink and not isinstance(node, sympy.Sum | sympy.Indexed) and any(a in new for a in node.args):
            new[node] = node.func(*(new.get(a, a) for a in node.args), evaluate=False)
    return Relation(new.get(relation.lhs, relation.lhs), relation.op, new.get(relation.rhs, relation.rhs))


class _Sign:
    """The sign of one relation's gap. Its sides are computed too, so that a cancelled pole is still noticed."""

    def __init__(self, relation: Relation, variables: Sequence[sympy.Symbol]) -> None:
        self.relation, self.variables, self.allowed = relation, variables, relation.signs
        self.of_zeros = [node for node in subterms(*relation.sides) if isinstance(node, OfZeros)]
        self.program = Program(relation.ordered, [*variables, *self.of_zeros])
        self._is_identity = lru_cache(_PATTERNS_KEPT)(lambda pattern: self._vanishes(dict(pattern)))

    @cached_property
    def _branches(self) -> list["_Sign"]:
        """For the innermost Abs, Max or Min: the sign that picks its branch, and this relation on each branch."""
        for kink in subterms(*self.relation.sides):
            if found := branches(kink):
                cases = (on_branch(self.relation, kink, value) for value in found[2:])
                return [_Sign(r, self.variables) for r in (Relation(found[0], ">=", found[1]), *cases)]
        return []

    def _read_off(self, node: OfZeros, point: Point, bits: int, arithmetic: Arithmetic, isolate: Isolator) -> Ball:
        known = dict(zip(self.variables, point, strict=True))
        d, beta, *h = (known[a] if a in known else notation.number(_at(a, known)) for a in node.args)
        digits = bits // 5
        degree = limits.within("d", fmpq(d).p if _is_whole(d) else notation.text(d), 2, limits.MAX_D)
        zeros = check_zeros(degree, tuple(h), beta, isolate(degree, tuple(h), beta, digits), arithmetic)
        if zeros and isinstance(node, LargestZero):
            return zeros[-1].t.ball(arithmetic)
        return arithmetic.rational(fmpq(len(zeros)))

    def _vanishes(self, values: dict[Expr, Expr]) -> bool:
        with suppress(Rejected):
            return not Field([self.relation.gap], values, Context(), peeled=values)(self.relation.gap).constant
        return False

    def _patterns(self, known: dict[Expr, Exact]) -> Iterator[tuple[tuple[Expr, Expr], ...]]:
        """Coincidences at the point: one variable being 0; then all that are 0, equal or opposite."""
        first: dict[Exact, Expr] = {fmpq(0): sympy.S.Zero}
        pattern = []
        for x, value in known.items():
            if value in first:
                pattern.append((x, first[value]))
            else:
                first |= {value: x, -value: -x}
        yield from ((pair,) for pair in pattern if pair[1] is sympy.S.Zero)
        yield tuple(pattern)

    def _is_tie(self, known: dict[Expr, Exact], bits: int) -> bool:
        """An identity for a pattern serves all points that share it. The point's own numbers are the last resort."""
        if bits == _FIRST_BITS:
            return any(map(self._is_identity, self._patterns(known)))
        return bits == _EXACT_FROM_BITS and self._vanishes({x: exact.to_sympy(v) for x, v in known.items()})

    def _gap(self, point: Point, balls: list[Ball], bits: int, arithmetic: Arithmetic, isolate: Isolator) -> Any:
        read = self.of_zeros and [self._read_off(node, point, bits, arithmetic, isolate) for node in self.of_zeros]
        larger, smaller = self.program.bind(arithmetic, bits)(*balls, *read)
        return larger - smaller, read

    def __call__(self, point: Point, balls: list[Ball], arithmetic: Arithmetic, isolate: Isolator) -> tuple[int, Ball]:
        """The sign, and the gap as a ball. `balls` enclose the point at the first precision, which is in force."""
        bits = _FIRST_BITS
        gap, read = self._gap(point, balls, bits, arithmetic, isolate)
        while (sign := arithmetic.sign(gap)) is None:
            if self._branches:
                test, above, below = self._branches
                branch = above if test(point, balls, arithmetic, isolate)[0] >= 0 else below
                return branch(point, balls, arithmetic, isolate)
            known = dict(zip(self.variables, point, strict=True))
            known |= {n: fmpq(0) for n, ball in zip(self.of_zeros, read, strict=True) if arithmetic.sign(ball) == 0}
            if arithmetic.is_finite(gap) and self._is_tie(known, bits):
                return 0, gap
            if bits == _LAST_BITS:
                raise Undecided(f"no sign at {bits:,} bits: a pole, or an equality that exact algebra does not show")
            bits *= 2
            with arithmetic.precision(bits):
                gap, read = self._gap(point, _enclosed(point, arithmetic), bits, arithmetic, isolate)
        return sign, gap


class PointChecker:
    """Judges a statement without sums of symbolic length at exact values of its variables."""

    def __init__(self, statement: Statement) -> None:
        if any(isinstance(part, Every) for part in statement.hypotheses):
            raise Rejected("a hypothesis about all indices must be written out before a point can be judged")
        self.statement, self.variables = statement, statement.variables
        self._conditions = [_Sign(relation(part), self.variables) for part in statement.conditions]
        self._conclusion = _Sign(statement.conclusion, self.variables)

    @cached_property
    def _standing(self) -> list[_Sign]:
        return [_Sign(relation(part), self.variables) for part in self.statement.standing]

    def judge(
        self, point: Point, arithmetic: Arithmetic = ARB, isolate: Isolator = _no_isolator
    ) -> tuple[Truth, tuple[int, Ball] | None]:
        """The truth at the point, and the conclusion's sign with its gap. FAILS means a counterexample.

        Only a counterexample needs the paper's standing hypotheses, so only then are they checked.
        """
        with arithmetic.precision(_FIRST_BITS):
            balls = _enclosed(point, arithmetic)
            for condition in self._conditions:
                if condition(point, balls, arithmetic, isolate)[0] not in condition.allowed:
                    return Truth.VACUOUS, None
            found = self._conclusion(point, balls, arithmetic, isolate)
            if found[0] in self._conclusion.allowed:
                return Truth.HOLDS, found
            whole = all(_is_whole(value) for x, value in zip(self.variables, point, strict=True) if x.is_integer)
            if whole and all(part(point, balls, arithmetic, isolate)[0] in part.allowed for part in self._standing):
                return Truth.FAILS, found
        return Truth.VACUOUS, None

    def point(self, values: Mapping[str, Exact]) -> Point:
        """The values of the statement's variables, by name."""
        if missing := [x.name for x in self.variables if x.name not in values]:
            raise Rejected(f"the point has no value for {', '.join(missing)}")
        return [values[x.name] for x in self.variables]
