import csv
import io

import pytest

from verify import InputError, Model

TRIANGLES = Model(3, h=[0, 0, 0, -1])


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_each_step_is_what_solve_gives_and_has_a_row_for_each_fixed_point():
    sweep = TRIANGLES.sweep(2, field="-2.1..-1.5", steps=5, digits=15)
    assert [step.solution.to_json() for step in sweep] == [
        TRIANGLES.solve(2, 15, field=field).to_json() for field in (-2.1, -1.95, -1.8, -1.65, -1.5)
    ]
    table = rows(sweep.csv())
    assert [row["field"] for row in table] == ["-2.1", *["-1.95"] * 3, *["-1.8"] * 3, "-1.65", "-1.5"]
    last = table[-1]
    assert (last["t"], last["free_energy"], last["dominant"]) == ("2.11108333971132", "0.514461711775993", "true")


def test_a_range_may_be_a_pair_descend_or_end_in_logarithms():
    sweep = Model(3, h=[0, 1, 0]).sweep(("log(9)", 0), steps=3, digits=5)
    assert [step.solution.fixed_points[0].multiplicity for step in sweep] == [1, 3, 1]
    assert [row["beta"] for row in rows(sweep.csv())] == ["2.1972", "2.1972", "1.0986", "0"]


def test_a_prediction_is_not_written_as_the_free_energy():
    sweep = Model(3, weights=[1, 0, 1, 0]).sweep(field="1..2", steps=2)
    table = rows(sweep.csv())
    assert {row["free_energy"] for row in table} == {row["beta"] for row in table} == {""}
    assert [row["t"] for row in table].count("-inf") == 2
    assert "only predict" in repr(sweep) and "prediction" in sweep.plot().axes[1].get_title()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"beta": 1}, "just one of"),
        ({"beta": "0..1", "field": "0..1"}, "just one of"),
        ({"beta": "0..1..2"}, "two ends"),
        ({"beta": "-1..1"}, "not be negative"),
        ({"beta": "0..1", "steps": 1}, "steps must be from 2"),
        ({"field": "0..1"}, "β is needed"),
    ],
)
def test_a_bad_sweep_is_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        TRIANGLES.sweep(**options)


def test_the_command_writes_the_table_and_the_plot(cli_here, tmp_path):
    files = "--csv", tmp_path / "a.csv", "--plot", tmp_path / "a.png"
    done = cli_here("solve", "--d", 3, "--h", "0,0,0,-1", "--beta", 2, "--field", "-3..0", "--steps", 7, *files)
    sweep = TRIANGLES.sweep(2, field=(-3, 0), steps=7)
    assert (done.returncode, done.stdout, (tmp_path / "a.csv").read_text()) == (0, f"{sweep!r}\n", sweep.csv())
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
