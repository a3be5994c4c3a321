import pytest
from flint import fmpq_mpoly_ctx

from verify.errors import InvalidProof, Rejected
from verify.kernel.signs import Problem, Range, check_sign
from verify.tactics.signs.encoding import encoded

ring = fmpq_mpoly_ctx.get(("x", 2))
x, y = ring.gens()
ONE = encoded(x**0)
FREE, NONNEGATIVE, POSITIVE, LARGE = Range(None), Range(0), Range(0, True), Range(1)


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
        (x**2 - x + 1, ">", NONNEGATIVE, FREE, {"times": encoded(x + 1)}),
        (x, ">", POSITIVE, NONNEGATIVE, {"split": [0, "1", {}, {}]}),
        (x - 1, ">=", LARGE, NONNEGATIVE, {"split": [0, "2", {}, {}]}),
        (x**41 - 1, ">=", LARGE, POSITIVE, {"shift": [0]}),
        (x**2, ">", POSITIVE, FREE, {"split": [0, "1", {}, {}]}),
        (x**2, ">", LARGE, Range(None, True), {}),
        (x * (x - y) ** 2 + x, ">", POSITIVE, NONNEGATIVE, {"terms": [[encoded(x), [], encoded(x - y)]]}),
        (x, ">", POSITIVE, NONNEGATIVE, {"terms": [[encoded(x), [], ONE]]}),
        (x**2, ">", POSITIVE, NONNEGATIVE, {"factors": [[encoded(x), 2, {}]]}),
    ],
)
def test_a_certificate_is_accepted_only_on_the_range_where_it_is_valid(goal, kind, good, bad, certificate):
    check_sign(Problem(goal, kind, (), (good, FREE)), certificate)
    with pytest.raises(InvalidProof):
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


@pytest.mark.parametrize(
    ("goal", "kind", "enough", "too_little", "multiplier"),
    [
        (x - y, ">=", ">=", None, 1),
        (x - y, ">", ">", ">=", 1),
        (x - y, ">=", "==", None, 1),
        (y - x, ">=", "==", ">", -1),
        (x - y, "==", "==", ">=", 1),
        (x - y, ">", ">", "==", 1),
    ],
)
def test_a_fact_gives_no_more_than_its_kind(goal, kind, enough, too_little, multiplier):
    certificate = {"terms": [[encoded(multiplier * x**0), [0], ONE]]}
    check_sign(Problem(goal, kind, ((x - y, enough),), (FREE, FREE)), certificate)
    with pytest.raises(InvalidProof):
        check_sign(Problem(goal, kind, ((x - y, too_little),) if too_little else (), (FREE, FREE)), certificate)


@pytest.mark.parametrize(
    ("goal", "kind", "ranges", "certificate"),
    [
        (x, "==", (LARGE, FREE), {}),
        (x - y, ">=", (LARGE, POSITIVE), {"shift": [0]}),
        (x**2 - x, ">=", (FREE, FREE), {"split": [0, "0", {}, {}]}),
        (x**2 * y**2 - x * y**2, ">", (Range(1, True), FREE), {"moves": [[[0], 1, "1"]]}),
        (x**2 * y - x * y, ">", (LARGE, POSITIVE), {"moves": [[[0], 1, "1"]]}),
        (x * y - y, ">=", (LARGE, FREE), {"moves": [[[0], 1, "1"]]}),
    ],
)
def test_a_false_sign_is_invalid(goal, kind, ranges, certificate):
    with pytest.raises(InvalidProof):
        check_sign(Problem(goal, kind, (), ranges), certificate)


@pytest.mark.parametrize(
    ("certificate", "complaint"),
    [
        ({"squares": []}, "unknown key"),
        ({"shift": [False]}, "out of range"),
        ({"shift": [-2]}, "out of range"),
        ({"shift": [2]}, "out of range"),
        ({"split": [0, "1", {}, {}]}, "outside its variable's range"),
        ({"factors": []}, "factors are wrong"),
        ({"factors": [[encoded(x), 1, {}], [encoded(y), 0, None]]}, "power 0"),
        ({"moves": [[[], 0, "1"]]}, "malformed"),
        (None, "malformed"),
    ],
)
def test_a_malformed_certificate_is_invalid_even_for_a_true_sign(certificate, complaint):
    with pytest.raises(InvalidProof, match=complaint):
        check_sign(Problem(x, ">=", (), (LARGE, FREE)), certificate)


@pytest.mark.parametrize("allowed", [FREE, NONNEGATIVE])
def test_a_split_covers_each_side_and_the_point_itself(allowed):
    check_sign(Problem((x - 1) ** 2, ">=", (), (allowed, FREE)), {"split": [0, "1", {}, {}]})
    with pytest.raises(InvalidProof):
        check_sign(Problem((x - 1) ** 2, ">", (), (allowed, FREE)), {"split": [0, "1", {}, {}]})


def test_a_lower_term_bounds_no_higher_one_where_every_variable_is_large():
    check_sign(Problem(x**2 - x, ">=", (), (LARGE, LARGE)), {"moves": [[[0], 1, "1"]]})
    with pytest.raises(InvalidProof, match="smaller one"):
        check_sign(Problem(x - x**2, ">=", (), (LARGE, LARGE)), {"moves": [[[1], 0, "1"]]})
