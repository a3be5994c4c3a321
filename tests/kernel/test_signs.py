from itertools import product

import pytest
from flint import fmpq, fmpq_mpoly_ctx
from hypothesis import given, settings
from hypothesis import strategies as st

from verify.errors import Rejected
from verify.kernel.signs import Problem, Range, check_sign
from verify.tactics.signs.encoding import encoded
from verify.tactics.signs.search import certify

ring = fmpq_mpoly_ctx.get(("x", 2))
x, y = ring.gens()
ONE = encoded(x**0)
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


@settings(max_examples=400)
@given(polynomials, kinds, st.lists(st.tuples(polynomials, kinds), max_size=2), st.tuples(ranges, ranges))
def test_a_certified_sign_holds_on_a_grid(goal, kind, facts, allowed):
    if certify(Problem(goal, kind, tuple(facts), allowed)) is not None:
        for point in product(*map(grid, allowed)):
            assert HOLDS[kind](goal(*point)) or not all(HOLDS[k](fact(*point)) for fact, k in facts)


@pytest.mark.parametrize(
    ("goal", "kind", "good", "bad", "certificate"),
    [
        (x, ">=", NONNEGATIVE, FREE, {}),
        (x, ">", POSITIVE, NONNEGATIVE, {}),
        (x - 1, ">=", LARGE, POSITIVE, {"shift": [0]}),
        (x - 1, ">", Range(1, True), LARGE, {"shift": [0]}),
        (x**2 - x, ">=", LARGE, POSITIVE, {"moves": [[[0], 1, "1"]]}),
        (x**2 - x, ">", Range(1, True), LARGE, {"moves": [[[0], 1, "1"]]}),
        (x**3 - 2 * x**2 + x, ">=", NONNEGATIVE, FREE, {"moves": [[[0, 2], 1, "2"]]}),
        (x * (x - y) ** 2, ">=", NONNEGATIVE, FREE, {"terms": [[encoded(x), [], encoded(x - y)]]}),
        (x * (x - y) ** 2, ">=", NONNEGATIVE, FREE, {"factors": [[encoded(x), 1, {}], [encoded(x - y), 2, None]]}),
        (x, ">=", POSITIVE, FREE, {"times": encoded(x)}),
        (x, ">", POSITIVE, NONNEGATIVE, {"split": [0, "1", {}, {}]}),
    ],
)
def test_a_certificate_is_accepted_only_on_the_range_where_it_is_valid(goal, kind, good, bad, certificate):
    check_sign(Problem(goal, kind, (), (good, FREE)), certificate)
    with pytest.raises(Rejected):
        check_sign(Problem(goal, kind, (), (bad, FREE)), certificate)


@pytest.mark.parametrize(
    ("goal", "kind", "certificate"),
    [
        (x - x**2, ">=", {"moves": [[[0], 1, "-1"]]}),
        (x - x**2, ">=", {"moves": [[[1], 0, "1"]]}),
        (x - x**2, ">=", {"moves": [[[], 0, "1"]]}),
        (-x, ">=", {"times": []}),
        (-x, ">=", {"terms": [[encoded(-x), [], ONE]]}),
        (-x, ">=", {"factors": []}),
        (-x, ">=", {"factors": [[encoded(x), 1, {}]]}),
        (-x, ">=", {"split": [0, "2"]}),
        (-x, ">=", {"terms": [[[["1", {"0": 10**7}], ["1", {}]], [], ONE]], "shift": [0, 0]}),
        (x, "==", {"terms": [[encoded(x), [], ONE]]}),
        ((x - y) ** 2, ">", {"terms": [[ONE, [], encoded(x - y)]]}),
        ((x - y) ** 2, ">", {"factors": [[encoded(x - y), 2, None]]}),
    ],
)
def test_a_forged_certificate_for_a_false_sign_is_rejected(goal, kind, certificate):
    with pytest.raises(Rejected):
        check_sign(Problem(goal, kind, (), (LARGE, FREE)), certificate)
