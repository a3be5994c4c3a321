import json
import pickle
import random

import pytest
from flint import arb, fmpq
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.phases_reference import misses_in_a_field
from verify import InputError, Model
from verify.errors import Rejected
from verify.factor_model.sequences import sequence
from verify.numeric.arithmetic import ARB
from verify.phases.checker.exact_model import ExactModel
from verify.phases.checker.zeros import check_cells, step_rule_applies
from verify.phases.checker.zeros_equation import Equation
from verify.phases.search.zeros import search

TRIANGLES = Model(3, h=[0, 0, 0, -1])


def kinds(points):
    return [point.kind for point in points]


@pytest.mark.parametrize("seed", range(60))
def test_no_zero_is_missed_and_no_enclosure_is_wrong(seed):
    assert misses_in_a_field(random.Random(seed))[0] == 0


def test_the_reference_values_in_a_field_are_reproduced():
    solution = TRIANGLES.solve(2, field="-3/2")
    assert [f"{point.t:.14f}" for point in solution.fixed_points] == ["2.11108333971132"]
    assert f"{solution.free_energy.value:.16f}" == "0.5144617117759933"
    below, above = (TRIANGLES.fixed_points(2, field=field) for field in ("-1.854586542131142", "-1.854586542131140"))
    assert kinds(below) == kinds(above)[::-1] == ["stable, dominant", "unstable", "metastable"]
    assert [f"{point.t:.13f}" for point in below[::2]] == ["-1.4226201628487", "1.4226201628487"]


def test_a_critical_point_in_a_field_is_decided_exactly():
    (point,) = TRIANGLES.fixed_points("log(5)", field="-log(4)")
    assert (point.t, point.multiplicity, point.stable) == (0, 3, None)
    (beside,) = TRIANGLES.fixed_points("log(5)", field="-log(4)+1e-60")
    assert beside.stable and beside.t.is_tight and 0 < beside.t < 1e-19


def test_a_double_zero_away_from_the_origin_is_decided_exactly():
    """For the weights 1, 1, 10 and d = 3, Q = −(5z − 1)(2z − 1), and t = log(1/2) is a zero at e^B = 1/32."""
    points = Model(3, weights=[1, 1, 10]).fixed_points(field="log(1/32)")
    assert [point.multiplicity for point in points] == [1, 2] and "log(1/2)" in points[1].t


@pytest.mark.parametrize("d", range(3, 11))
def test_the_hard_core_model_loses_stability_at_its_threshold(d):
    model, threshold = Model(d, weights=[1, 1, 0]), f"log({fmpq((d - 1) ** (d - 1), (d - 2) ** d)})"
    solutions = [model.solve(field=threshold + nudge) for nudge in ("-1e-40", "", "+1e-40")]
    assert [[point.stable for point in s.fixed_points] for s in solutions] == [[True], [None], [False]]
    assert all(s.free_energy.value is None and "weights[2] is 0" in s.free_energy.reason for s in solutions)


def test_the_free_energy_is_given_only_where_the_theorem_holds():
    antiferromagnet = Model(3, h=[1, 0, 1])
    predicted = antiferromagnet.solve(2).to_json()["free_energy"]
    assert [predicted[key] for key in ("value", "lower", "upper", "assumes")] == [None, None, None, []]
    assert "not concave at index 1" in predicted["reason"] and predicted["bethe"]
    assert kinds(antiferromagnet.fixed_points(2)) == ["unstable, dominant"]
    assert "log(2)" in antiferromagnet.solve(0).free_energy.value
    assert "log-convex" in Model(3, weights=[1, 2, 1]).solve().free_energy.reason
    by_weights, by_h = Model(3, weights=[4, 1, 4]).solve(field=1), Model(3, h=[-1, 0, -1]).solve("log(4)", field=1)
    assert abs(by_weights.free_energy.value - by_h.free_energy.value) < 1e-30


def test_only_an_odd_f_has_its_negative_zeros_left_out():
    ising = Model(3, h=[0, 1, 0])
    assert [len(ising.fixed_points(2, field=field)) for field in (0, "log(4)-2*log(2)", "1e-300")] == [2, 2, 3]
    assert kinds(ising.fixed_points(2, field="-1e-300")) == ["stable, dominant", "unstable", "metastable"]
    assert ising.fixed_points(2, field="1e-300")[1].t.is_tight
    assert kinds(Model(3, h=[0, 2, 2]).fixed_points(2, field=6))[::2] == ["stable, tied for dominance"] * 2


@pytest.mark.parametrize(("h", "beta", "field"), [("0,0,0,-1", 0, 0), ("0,1,0,1", "1/3", 0), ("0,1,2", 1, 2)])
def test_a_zero_at_the_origin_is_found_without_symmetry(h, beta, field):
    (point,) = Model(3, h=h).fixed_points(beta, field=field)
    assert 0 in point.t and abs(point.t) < 1e-100


def test_a_frozen_state_competes_with_the_zeros():
    solution = Model(3, weights=[1, 0, 0, 2]).solve(field=-1)
    assert [point.dominant for point in solution.fixed_points] == [False]
    assert [(state.magnetisation, state.dominant) for state in solution.frozen_states] == [(-1, True), (1, False)]
    assert "log(2)-1" in solution.frozen_states[1].bethe and solution.free_energy.bethe == 0
    assert pickle.loads(pickle.dumps(solution)).to_json() == solution.to_json()


def test_f_may_be_constant_or_tend_to_zero_when_d_is_two():
    assert not Model(2, weights=[1, 0, 1]).fixed_points(field=1)
    with pytest.raises(InputError, match="every t is a fixed point"):
        Model(2, weights=[1, 0, 1]).solve()
    counts = [len(Model(2, weights=[1, 0, 1, 0]).fixed_points(field=f"-log(2){x}")) for x in ("-1e-9", "", "+1e-9")]
    assert counts == [0, 0, 1]


@pytest.mark.parametrize(
    ("d", "h", "beta", "field"),
    [
        (10**6, "0,0,0,-1", "1e4", "-1e9"),
        (3, "0,0,0,-1", "1e300", "-7e299"),
        (2, "0,100,1", "1e4", 1),
        (2, "3,-3,3,2", "1e12", "-1e6"),
        (3, "0,1,0", 1, "-1e100"),
        (10**6, "0,3,-1,2,0,1", 5, 1),
        (3, [i * (1_001 - i) for i in range(1_001)], "0.001", 2),
    ],
)
def test_every_zero_is_tight_at_the_limits(d, h, beta, field):
    points = Model(d, h=h).fixed_points(beta, field=field)
    assert len(points) % 2 and all(point.t.is_tight and point.magnetisation.is_tight for point in points)


@given(st.integers(2, 9), st.lists(st.integers(-4, 4), min_size=3, max_size=8), st.integers(-40, 40))
def test_f_falls_no_faster_than_the_step_rule_assumes(d, h, tenths):
    with ARB.precision(128):
        equation = Equation(ExactModel(d, sequence(h)), arb(2), 128)
        assert equation.slope(arb(tenths) / 10) + equation.steepest_fall > -1e-30


def test_the_step_rule_of_a_concave_h_is_not_used_for_another():
    with ARB.precision(128):
        equation, a, b = Equation(ExactModel(9, sequence("1,0,1")), arb(5), 128), fmpq(-1), fmpq(1)
        assert equation.at(a) > b - a and not step_rule_applies(equation, a, equation.at(a), b, equation.at(b))


@pytest.mark.parametrize("kept", [[], [0], [1], [2], [0, 1], [1, 2], [0, 0, 2], [2, 1, 0]])
def test_a_list_that_omits_a_zero_on_either_side_is_rejected(kept):
    def tamper(equation, rational, cuts, brackets):
        with pytest.raises(Rejected):
            check_cells(equation, rational, cuts, [brackets[n] for n in kept])
        return check_cells(equation, rational, cuts, brackets)

    assert len(search(ExactModel(3, TRIANGLES.sequence), fmpq(2), fmpq(-37, 20), 10, tamper)) == 3


def test_beta_goes_with_h_and_not_with_weights():
    with pytest.raises(InputError, match="β is needed"):
        TRIANGLES.solve()
    with pytest.raises(InputError, match="give no β"):
        Model(3, weights=[1, 1, 0]).solve(1)


def test_an_enclosure_is_refused_as_beta_with_what_to_pass():
    ising = Model(3, h=[0, 1, 0])
    beta_c = ising.phase_diagram().beta_c
    with pytest.raises(InputError, match=r"pass its end \.lo or \.hi"):
        ising.solve(beta_c)
    assert [len(ising.fixed_points(end)) for end in (beta_c.lo, beta_c.hi)] == [1, 2]


def test_the_command_takes_weights_and_a_field(cli_here):
    done = cli_here("solve", "--d", 3, "--weights", "1,1,0", "--field", "-log(3)", "--json")
    assert done.returncode == 0
    assert json.loads(done.stdout) == Model(3, weights=[1, 1, 0]).solve(field="-log(3)").to_json()


def test_a_zero_far_beyond_the_first_guess_of_their_span_is_found():
    points = Model(3, weights=[0, 0, 1, "1849/400", 0, "43/20"]).fixed_points(field="log(271/2000000)")
    assert [round(point.t, 4) for point in points] == [-3.1483, 13.2101]
