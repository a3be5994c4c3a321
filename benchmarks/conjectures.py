"""Random conjectures about the model, and two second opinions on a verdict: z3, and dense sampling in mpmath."""

import random
from collections.abc import Iterator
from dataclasses import dataclass

import mpmath
import sympy
from flint import fmpq
from sympy import Expr, Rational, exp, log

from benchmarks.solvers import ask
from verify import Model, Relation, Result, beta, d, t
from verify.errors import InputError
from verify.factor_model.sequences import from_rays
from verify.kernel.terms import subterms
from verify.provers.smtlib import obligation

_DIGITS, _POINT_DIGITS = 80, 400
_TIE = mpmath.mpf(10) ** -50


@dataclass(frozen=True)
class Conjecture:
    name: str
    model: Model
    relation: Relation
    ranges: dict[Expr, tuple[Expr | None, Expr | None]]
    given: list[Relation]


def _model(draw: random.Random) -> Model:
    size, degree = draw.randint(2, 7), draw.choice((None, 2, 3, 3, 4, 5))
    if draw.random() < 0.45:
        return Model(d=degree, k=min(size, 6))
    rays = [fmpq(draw.choice((0, 0, 1, 1, 2)), draw.choice((1, 1, 2))) for _ in range(size // 2)]
    return Model(d=degree, h=from_rays(size, rays if any(rays) else [fmpq(1), *rays[1:]]))


def _quantities(M: Model) -> dict[str, Expr]:
    rate = M.F.diff(t)
    return {
        "F": M.F,
        "m": M.m,
        "m - t": M.m - t,
        "dF/dt": rate,
        "d2F/dt2": rate.diff(t),
        "dF/dbeta": M.F.diff(beta),
        "d2F/dt dbeta": rate.diff(beta),
        "slope": M.slope,
        "slope - dF/dt": M.slope - rate,
        "t slope - F": t * M.slope - M.F,
        "a": M.a_diagonal + M.h[0],
        "da/dt": M.a_diagonal.diff(t),
        "AD/BC": M.A * M.D / (M.B * M.C),
        "A/D": M.A / M.D,
        "message": M.message,
        "magnetisation - m": M.magnetisation - M.m,
        "bethe": M.bethe,
    }


def _point(conjecture: Conjecture, variables: list[Expr], draw: random.Random) -> list[mpmath.mpf]:
    """A point strictly inside the ranges."""
    model, values = conjecture.model, {d: mpmath.mpf(draw.choice((2, 3, 4, 7, 20)))}
    if model.sequence is None:
        rays = [fmpq(draw.choice((0, 1, 8, 32, 64)), 32) for _ in range(model.k // 2)]
        values |= {x: mpmath.mpf(int(v.p)) / int(v.q) for x, v in zip(model.h, from_rays(model.k, rays), strict=True)}
    for x, ends in conjecture.ranges.items():
        low, high = (None if end is None else mpmath.mpf(end.evalf(_DIGITS)) for end in ends)
        size = mpmath.mpf(2) ** draw.uniform(-7, 3.5)
        if high is None:
            values[x] = size * draw.choice((-1, 1)) if low is None else low + size
        else:
            values[x] = low + (high - low) * min(max(draw.betavariate(0.5, 0.5), 1e-6), 1 - 1e-6)
    return [values[x] for x in variables]


def _sampled(conjecture: Conjecture, expression: Expr, count: int, draw: random.Random) -> list[mpmath.mpf]:
    variables = sorted(expression.free_symbols, key=str)
    function = sympy.lambdify(variables, expression.doit(), "mpmath", cse=True)
    with mpmath.workdps(_DIGITS):
        return [mpmath.mpf(function(*_point(conjecture, variables, draw))) for _ in range(count)]


def _domain(quantity: Expr, draw: random.Random) -> tuple[dict, list[Relation]]:
    zero, ranges, given = sympy.S.Zero, {}, []
    for x in sorted(quantity.free_symbols, key=str):
        if x == beta or x.name.startswith("t"):
            boxes = [
                (zero, Rational(draw.randint(1, 8), 4)),
                (Rational(1, 2), log(draw.randint(2, 9))),
                (sympy.S.One, None),
            ]
            low, high = ranges[x] = draw.choice([(zero, None)] * 4 + boxes + [(zero if x == beta else None, None)])
            given += [Relation(x, draw.choice((">=", ">")), low)] if low is not None else []
            given += [Relation(*draw.choice([(x, "<=", high), (exp(x), "<=", exp(high))]))] if high is not None else []
    return ranges, given


def conjectures(seed: int) -> Iterator[Conjecture]:
    """Bounds on the model's quantities as a reader would guess them: zero, or near the extreme of a few samples."""
    draw = random.Random(seed)
    while True:
        model = _model(draw)
        name, quantity = draw.choice(list(_quantities(model).items()))
        ranges, given = _domain(quantity, draw)
        if not ranges:
            continue
        values = _sampled(Conjecture(name, model, Relation(0, ">=", 0), ranges, given), quantity, 40, draw)
        sign, scale = draw.choice((1, -1)), draw.choice((1, 1, 10, 1_000))
        bound = sign * Rational(
            int(mpmath.floor(min(sign * v for v in values) * scale + _TIE)) - draw.choice((0, 0, 1)), scale
        )
        op = (">" if sign > 0 else "<") + draw.choice(("=", "=", ""))
        if draw.random() < 0.25:
            bound = sympy.S.Zero
        yield Conjecture(
            f"{name} {op} {bound} given {given} in {model}", model, Relation(quantity, op, bound), ranges, given
        )


def sampling_contradicts(conjecture: Conjecture, result: Result, count: int) -> bool:
    """Whether a proved claim fails at one of so many points, or a counterexample is none. It uses SymPy alone."""
    if result.status == "proved":
        return min(_sampled(conjecture, conjecture.relation.gap, count, random.Random(0))) < -_TIE
    if result.status == "refuted":
        variables = list(result.statement.symbols.values())
        gaps = [r.gap.doit() for r in (*conjecture.given, conjecture.relation)]
        with mpmath.workdps(_POINT_DIGITS):
            point = [mpmath.mpf(result.counterexample[x].evalf(_POINT_DIGITS)) for x in variables]
            *given, gap = sympy.lambdify(variables, gaps, "mpmath", cse=True)(*point)
        return bool(gap > _TIE or any(margin < -_TIE for margin in given))
    return False


def z3_verdict(result: Result, seconds: float) -> str | None:
    """ "proved" or "refuted", where z3's answer on the obligation means that much."""
    try:
        (_, meanings), script = obligation(result.statement.proposition), result.smtlib()
    except InputError:
        return None
    plain = {g for g in meanings.values() if g.op in ("variable", "apply")}
    powers = [g for g in meanings.values() if g.op == "exp" and g.variables and all(x.op != "log" for x in subterms(g))]
    exact = len(plain) + len(powers) == len(meanings) and plain.isdisjoint(subterms(*powers))
    exact &= not any(x.is_integer for x in result.statement.proposition.variables)
    return {"unsat": "proved", "sat": "refuted" if exact else None}.get(ask("z3", script, seconds)[0])
