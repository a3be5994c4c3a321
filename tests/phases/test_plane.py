import json
import math
import pickle
import random

import pytest
from flint import arb, fmpq

from benchmarks.phases_reference import misses_in_the_plane
from verify import InputError, Model
from verify.factor_model.sequences import sequence
from verify.numeric.arithmetic import ARB
from verify.phases.checker import cusps
from verify.phases.checker.exact_model import ExactModel
from verify.phases.checker.spinodal import Spinodal, terms_of_r

UNANIMITY, TRIANGLES = Model(4, 5, "unanimity"), Model(3, h=[0, 0, 0, -1])


@pytest.fixture(scope="module")
def wings():
    return UNANIMITY.phase_plane()


def test_the_reference_critical_points_of_unanimity_are_reproduced(wings):
    left, right, middle = wings.critical_points
    for point, sign in ((left, -1), (right, 1)):
        shown = f"{point.beta:.16f}", f"{sign * point.field:.17f}", f"{sign * point.t:.16f}", point.dominant
        assert shown == ("0.8734346715338521", "0.01418109528783375", "0.7356142261768066", True)
    assert "log(27/11)" in middle.beta and (middle.field, middle.t, middle.dominant) == (0, 0, False)
    assert wings.reason is None and pickle.loads(pickle.dumps(wings)).to_json() == wings.to_json()


def test_three_coexistence_lines_meet_at_the_transition_without_a_field(wings):
    lower, upper, axis = wings.coexistence_lines
    for point in (lower[-1], upper[-1], axis[0]):
        assert (point.beta, point.field) == pytest.approx((0.8879790664, 0), abs=1e-5)
    assert lower[0].beta == pytest.approx(float(wings.critical_points[0].beta))
    assert len(wings.spinodals) == 4


def test_solve_sees_what_the_lines_show(wings):
    for line in wings.coexistence_lines:
        beta, field, ts = line[len(line) // 2]
        sides = (UNANIMITY.fixed_points(beta, field=field + nudge) for nudge in (-1e-9, 1e-9))
        assert [float(p.t) for points in sides for p in points if p.dominant] == pytest.approx(ts, abs=1e-5)
    for line in wings.spinodals:
        beta, field, _ = line[len(line) // 2]
        before, after = (len(UNANIMITY.fixed_points(beta, field=field + nudge)) for nudge in (-1e-9, 1e-9))
        assert abs(before - after) == 2


def test_a_model_without_symmetry_gets_the_plane():
    (point,) = TRIANGLES.phase_diagram().critical_points
    assert "log(5)" in point.beta and "-log(4)" in point.field and 0 in point.t and point.dominant
    ((*_, end),) = TRIANGLES.phase_plane("1..2").coexistence_lines
    assert (end.beta, end.field, *end.t) == pytest.approx((2, -1.854586542131, -1.422620162849, 1.422620162849))


@pytest.mark.parametrize("seed", range(8))
def test_the_critical_points_are_those_that_a_discriminant_gives(seed):
    assert misses_in_the_plane(random.Random(seed))[0] == 0


@pytest.mark.parametrize(("d", "h", "beta"), [(3, "0,1,1,1,1,0", "log(23/7)"), (2, "0,2,3,4,5,6,6", "log(9)")])
def test_a_tricritical_point_is_decided_exactly(d, h, beta):
    (point,) = Model(d, h=h).phase_plane().critical_points
    assert beta in point.beta and point.is_tricritical and point.dominant


@pytest.mark.slow
def test_either_side_of_a_tricritical_point_is_told_apart():
    planes = [Model(3, h=[0, 1, middle, middle, 1, 0]).phase_plane() for middle in ("1-1e-20", "1+1e-20")]
    assert [(len(plane.critical_points), plane.reason) for plane in planes] == [(3, None), (1, None)]
    assert not any(point.is_tricritical for plane in planes for point in plane.critical_points)


@pytest.mark.slow
def test_a_critical_point_that_ties_with_its_mirror_image_is_not_called_dominant(triple_zero):
    points = Model(2, h=triple_zero).phase_plane("0.99..1.001").critical_points
    assert [point.dominant for point in points if 1 in point.beta] == [None, None]


@pytest.mark.parametrize(("beta", "count"), [("0..1", 0), ("0..log(3)", 1), ("log(3)..2", 1), ((1.0987, 2), 0)])
def test_the_list_is_for_the_range_given_with_its_ends(beta, count):
    assert len(Model(3, h=[0, 1, 0]).phase_plane(beta).critical_points) == count


@pytest.mark.parametrize(("d", "h"), [(2, "0,1,0"), (3, "0,1,2"), (3, "1,0,1")])
def test_some_models_have_no_critical_point(d, h):
    plane = Model(d, h=h).phase_plane()
    assert (plane.critical_points, plane.spinodals, plane.reason) == ((), (), None)
    assert (plane.caveat is not None) == (h == "1,0,1") == ("prediction" in plane.sentence)


def test_a_spent_budget_is_reported(monkeypatch):
    monkeypatch.setattr(cusps, "_MOST_WORK", 100)
    assert "there may be more: the budget ran out" in TRIANGLES.phase_plane().sentence


@pytest.mark.parametrize("size", [1, 10, 1_000, 10**6])
def test_a_box_with_a_critical_point_is_never_excluded_and_one_without_is_never_isolated(size):
    model, draw = ExactModel(3, sequence("0,0,0,-1")), random.Random(size)
    with ARB.precision(128):
        spinodal, beta = Spinodal(model, terms_of_r(model)), arb(5).log().mid().fmpq()
        for _ in range(20):
            a, b, c, d = (fmpq(draw.randint(1, 100), 100 * size) for _ in range(4))
            assert not spinodal.excludes(spinodal.hull(beta - a, beta + b), 1 - c, 1 + d)
            assert not spinodal.isolates((arb(beta + 2 * a, a), arb(1, c)))
        assert spinodal.isolates((arb(math.log(5), 1e-4), arb(1, 1e-4)))


@pytest.mark.parametrize(
    ("model", "beta", "cause"),
    [
        (TRIANGLES, "2..1", "must ascend"),
        (TRIANGLES, "2", "two ends"),
        (TRIANGLES, "-1..2", "not be negative"),
        (TRIANGLES, "0..1e400", "at most 1,000"),
        (Model(3, h="0,1e-400,0"), None, "rescale h"),
        (Model(3, 65, "unanimity"), None, "k must be from 2 to 64"),
        (Model(3, weights=[1, 1, 0]), None, "no β to vary"),
    ],
)
def test_a_bad_request_is_refused(model, beta, cause):
    with pytest.raises(InputError, match=cause):
        model.phase_plane(beta)


@pytest.mark.slow
def test_the_command_prints_json_and_draws(cli_here, tmp_path, wings):
    done = cli_here("phase", "--d", 4, "--h", "0,1,1,1,1,0", "--plane", "--json", "--plot", tmp_path / "a.png")
    assert (done.returncode, json.loads(done.stdout)) == (0, wings.to_json())
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
