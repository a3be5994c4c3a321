"""Rigorous bounds on the largest zero of F and on the number of its positive zeros, quick enough for samples."""

from collections.abc import Callable
from functools import lru_cache

from flint import fmpq

from verify import limits
from verify.errors import Rejected, Undecided
from verify.kernel.terms import Term
from verify.numeric import exact
from verify.numeric.arithmetic import ARB, FLOATS, Arithmetic
from verify.numeric.exact import Exact
from verify.phases.checker.exact_model import ExactModel
from verify.phases.checker.zeros import Zero, check_cells, check_zeros
from verify.phases.checker.zeros_equation import NO_FIELD
from verify.phases.search.zeros import isolate, search


@lru_cache(maxsize=256)
def _arguments(term: Term, size: int) -> list[Term]:
    return [term.args[3](i) for i in range(size + 1)]


class _Numbers(tuple[Exact, ...]):
    """Exact numbers as the key of a cache. They are hashed by their floats, since an fmpq is slow to hash."""

    def __hash__(self) -> int:
        return hash(tuple([FLOATS.rational(x) if type(x) is fmpq else x for x in self]))


@lru_cache(maxsize=8_192)  # statements are sampled at the same models
def _positive_zeros(numbers: _Numbers, digits: int, arithmetic: Arithmetic) -> tuple[Zero, ...]:
    """Of d, β and h. The search runs in Arb, and checks what it finds. Another arithmetic checks its certificate."""
    degree, at, *sequence = numbers
    model = ExactModel(_whole(degree, limits.MAX_D), sequence)
    if exact.sign(at) < 0 or not (model.is_symmetric and model.is_concave):
        raise Undecided("the zeros of F are counted only for a symmetric concave h, and β ≥ 0")
    try:
        if arithmetic is ARB:
            return search(model, at, NO_FIELD, digits, check_cells)[1:]
        return check_zeros(model.d, model.finite, at, isolate(model.d, model.finite, at, digits), arithmetic)
    except Rejected as error:
        raise Undecided(str(error)) from None


def bounds(term: Term, value: Callable[[Term], Exact], arithmetic: Arithmetic, bits: int) -> tuple[fmpq, fmpq]:
    """t⁺ or n⁺, by the checker of zeros."""
    degree, size, at = map(value, term.args[:3])
    sequence = map(value, _arguments(term, _whole(size, limits.MAX_K)))
    zeros = _positive_zeros(_Numbers((degree, at, *sequence)), bits // 8, arithmetic)
    is_count = term.data.body.op == "count"
    return (zeros[-1].t.lo, zeros[-1].t.hi) if zeros and not is_count else (fmpq(len(zeros)),) * 2


def _whole(degree: Exact, most: int) -> int:
    if not isinstance(degree, fmpq) or degree.q != 1 or not 2 <= degree <= most:
        raise Undecided(f"the zeros of F are counted only for whole degrees from 2 to {most:,}")
    return int(degree.p)
