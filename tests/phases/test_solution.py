import decimal
import json
import math
import pickle
import random

import pytest
from flint import fmpq

from benchmarks.phases_reference import misses
from verify.errors import InputError
from verify.factor_model.quantities import Formulas
from verify.phases.diagram import phase_diagram
from verify.phases.solution import fixed_points, solve

UNANIMITY = Formulas(4, 5, "unanimity")


def kinds(*arguments):
    return [point.kind for point in fixed_points(*arguments)]


@pytest.mark.parametrize("seed", range(25))
def test_no_enclosure_misses_an_independent_value(seed):
    assert misses(random.Random(seed)) == 0


def test_the_largest_zero_can_be_metastable():
    solution = solve(UNANIMITY, "log(17/7)")
    assert [point.kind for point in solution.fixed_points] == ["stable, dominant", "unstable", "metastable"]
    assert [round(float(point.bethe), 6) for point in solution.fixed_points[::2]] == [0.051722, 0.051536]
    assert solution.free_energy.value == solution.fixed_points[0].bethe
    assert all(word in " ".join(solution.free_energy.assumes) for word in ("own", "refereed", "Ruozzi", "Holley"))


def test_the_bethe_value_of_zero_can_be_negative():
    trivial, _, largest = fixed_points(Formulas(7, 6, "unanimity"), "log(2)")
    assert "7/6*log(33)-6*log(2)" in trivial.bethe
    assert round(float(largest.t), 5) == 3.85191


def test_either_side_of_the_critical_point_is_told_apart():
    ising = Formulas(3, h=[0, 1, 0])
    assert kinds(ising, "log(3)-1e-40") == ["stable, dominant"]
    assert kinds(ising, "log(3)") == ["marginal (multiplicity 3), dominant"]
    assert kinds(ising, "log(3)+1e-40") == ["unstable", "stable, dominant"]
    assert kinds(UNANIMITY, "log(27/11)-1e-40") == ["metastable", "unstable", "stable, dominant"]


@pytest.mark.parametrize("digits", [45, 400])
def test_either_side_of_a_fold_is_told_apart(digits):
    (fold,) = phase_diagram(UNANIMITY, digits + 5).folds
    before, after = (solve(UNANIMITY, fold.beta.lo + side * fmpq(1, 10**digits)) for side in (-1, 1))
    assert (len(before.fixed_points), len(after.fixed_points)) == (1, 3)
    assert after.free_energy.value.is_tight


def test_the_free_energy_is_continuous_at_an_exact_fold():
    half = ["0", "log(1013/122)", "log(2026/163)", "log(2026/163)"]
    before, at, after = (solve(Formulas(2, h=half + half[::-1]), beta) for beta in ("1-1e-40", 1, "1+1e-40"))
    assert [[point.multiplicity for point in s.fixed_points] for s in (before, at, after)] == [[1], [1, 2], [1, 1, 1]]
    assert repr(before.free_energy) == repr(at.free_energy) == repr(after.free_energy)


def test_a_value_too_small_for_exact_ends_keeps_its_digits():
    """At so large a β, the energy at t⁺ is d·e^{−dβ} to every digit."""
    energy = fixed_points(Formulas(10**6, 5, "unanimity"), "1e4", 12)[-1].energy
    with decimal.localcontext(Emin=decimal.MIN_EMIN):
        true = decimal.Decimal(-(10**10)).exp() * 10**6
    assert decimal.Decimal(energy.to_json()["lo"]) < true < decimal.Decimal(energy.to_json()["hi"])
    assert (repr(energy), float(energy)) == ("9.27858442032…e-4342944814", 0)


def test_either_side_of_coexistence_is_told_apart():
    (point,) = phase_diagram(UNANIMITY, 60).coexistence
    for side, expected in ((-1, [True, False, False]), (1, [False, False, True])):
        assert [p.dominant for p in fixed_points(UNANIMITY, point.beta.lo + side * fmpq(1, 10**50))] == expected


@pytest.mark.parametrize(
    ("model", "beta", "value"),
    [
        (UNANIMITY, 0, "log(2)"),
        (Formulas(3, h=[2, 2, 2]), 5, "log(2)-15"),
        (Formulas(2, h=[0, 1, 0]), "log(3)", "log(4/3)"),
    ],
)
def test_without_a_transition_the_free_energy_is_in_closed_form(model, beta, value):
    solution = solve(model, beta)
    assert len(solution.fixed_points) == 1
    assert value in solution.free_energy.value


@pytest.mark.parametrize(
    ("model", "beta", "digits"),
    [
        (UNANIMITY, "1e4", 30),
        (Formulas(2, h=[0, 100, 0]), "1e4", 30),
        (Formulas(3, 8, "quadratic"), "1e300", 30),
        (Formulas(3, 1000, "quadratic"), "1e4", 30),
        (Formulas(10**6, 5, "unanimity"), "3.4e-6", 30),
        (Formulas(3, 1000, "quadratic"), "0.001", 30),
        (Formulas(3, 4, "unanimity"), 2, 10_000),
    ],
)
def test_every_value_is_tight_at_the_limits(model, beta, digits):
    points = fixed_points(model, beta, digits)
    assert all(value.is_tight for p in points for value in (p.t, p.bethe, p.magnetisation, p.energy))
    assert [p.dominant for p in points].count(True) == 1


def test_shifting_and_scaling_h_moves_only_what_it_should():
    moved = fixed_points(Formulas(4, h=[-0.3, -0.2, -0.2, -0.2, -0.2, -0.3]), 8.9)
    for a, b in zip(fixed_points(UNANIMITY, 0.89), moved, strict=True):
        assert float(a.t) == float(b.t)
        assert float(b.bethe) == pytest.approx(float(a.bethe) + 0.8 * 8.9 * 0.3, rel=1e-13)
        assert float(b.energy) == pytest.approx(float(a.energy) / 10 - 0.8 * 0.3, rel=1e-13)


def test_a_model_without_d_or_h_is_refused():
    for model in (Formulas(3, 4), Formulas(h=[0, 1, 0])):
        with pytest.raises(InputError, match="give both d and h"):
            fixed_points(model, 1)


def test_results_can_pass_between_processes():
    for result in (solve(UNANIMITY, 1), phase_diagram(UNANIMITY)):
        assert pickle.loads(pickle.dumps(result)).to_json() == result.to_json()


def test_results_show_as_tables_in_a_notebook():
    table = solve(UNANIMITY, "log(17/7)", 5)._repr_markdown_()
    assert "| 1.2198… | 0.051535… | 0.67136… | 0.41651… | metastable |" in table


def test_the_command_prints_json(cli_here):
    done = cli_here("solve", "--d", 3, "--h", "[0; 1; 0]", "--beta", "log(4)", "--json")
    result = json.loads(done.stdout)
    assert [(p["stable"], p["dominant"]) for p in result["fixed_points"]] == [(False, False), (True, True)]
    assert float(result["fixed_points"][1]["t"]["lo"]) == pytest.approx(2 * math.log((3 + 5**0.5) / 2))
    assert all(result["free_energy"][key] == result["fixed_points"][1]["bethe"] for key in ("value", "lower", "upper"))


@pytest.mark.parametrize(
    ("option", "value", "cause"),
    [
        ("--beta", "−1", "must not be negative"),
        ("--beta", "1e999999999", "exponent"),
        ("--d", 1, "d must be from 2"),
        ("--weights", "1,1,0", "either h or the weights"),
        ("--field", "0,5", "the field: '0,5' has a comma"),
        ("--steps", 5, "need a range"),
        ("--beta", "1..", "two ends"),
        ("--beta", "0...5", "ambiguous"),
        ("--digits", 10_001, "digits must be from 1 to 10,000"),
    ],
)
def test_bad_input_gets_one_line(cli_here, option, value, cause):
    options = {"--d": 3, "--h": "0,1,0", "--beta": 1, option: value}
    done = cli_here("solve", *(part for pair in options.items() for part in pair))
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr
