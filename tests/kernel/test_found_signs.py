from itertools import product

import pytest
from flint import fmpq, fmpq_mpoly_ctx
from hypothesis import given, settings
from hypothesis import strategies as st

from verify.kernel.signs import Problem, Range
from verify.tactics.signs.search import certify

ring = fmpq_mpoly_ctx.get(("x", 2))
FREE, NONNEGATIVE, POSITIVE, LARGE = Range(None), Range(0), Range(0, True), Range(1)
HOLDS = {">=": lambda v: v >= 0, ">": lambda v: v > 0, "==": lambda v: v == 0}
polynomials = st.dictionaries(st.tuples(st.integers(0, 3), st.integers(0, 3)), st.integers(-2, 4), max_size=5).map(
    ring.from_dict
)
ranges = st.sampled_from([FREE, NONNEGATIVE, POSITIVE, LARGE, Range(1, True)])
kinds = st.sampled_from(list(HOLDS))


def grid(allowed):
    steps = [fmpq(1, 50), fmpq(1, 2), fmpq(1), fmpq(2), fmpq(50), *[fmpq(0)] * (not allowed.strict)]
    return [*steps, *(-s for s in steps)] if allowed.least is None else [allowed.least + s for s in steps]


@pytest.mark.slow
@settings(max_examples=150)
@given(polynomials, kinds, st.lists(st.tuples(polynomials, kinds), max_size=2), st.tuples(ranges, ranges))
def test_a_certified_sign_holds_on_a_grid(goal, kind, facts, allowed):
    if certify(Problem(goal, kind, tuple(facts), allowed)) is not None:
        for point in product(*map(grid, allowed)):
            assert HOLDS[kind](goal(*point)) or not all(HOLDS[k](fact(*point)) for fact, k in facts)
