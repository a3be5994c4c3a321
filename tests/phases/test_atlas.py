import csv
import os
import signal
import subprocess
import sys

import dask
import pytest
from distributed import LocalCluster, Status

from verify.errors import InputError, Undecided
from verify.phases import atlas as module
from verify.phases.atlas import atlas

RANGE = {"d": "2..5", "k": "2..9", "samples": 5}


def table(folder):
    return (folder / "atlas.csv").read_bytes()


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return atlas(**RANGE, out=tmp_path_factory.mktemp("atlas"), jobs=1).folder


@pytest.mark.slow
def test_the_theorem_fails_for_some_model_exactly_beyond_the_tricritical_line(whole):
    rows = list(csv.DictReader(table(whole).decode().splitlines()))
    failing = {(int(row["d"]), int(row["k"])) for row in rows if row["theorem_3"] != "holds"}
    assert len(rows) == 4 * 8 * 5
    assert failing == {(d, k) for d in range(2, 6) for k in range(2, 10) if (d - 1) * (k - 4) > 2}
    assert b"<svg" in (whole / "map.svg").read_bytes()


@pytest.mark.slow
def test_a_killed_run_resumes_with_nothing_lost_or_repeated(whole, tmp_path, monkeypatch):
    kill = "lambda done, total: done == 12 and os.kill(os.getpid(), 9)"
    script = f"import os; from {module.__name__} import atlas; atlas(**{RANGE}, out='.', jobs=2, progress={kill})"
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=False)
    assert table(tmp_path).count(b"\n") == 1 + 12
    with (tmp_path / "atlas.csv").open("ab") as stream:
        stream.write(b"5,9,4,0 1")
    calls, classify = [], module.classify
    monkeypatch.setattr(module, "classify", lambda task: calls.append(task) or classify(task))
    atlas(**RANGE, out=tmp_path, jobs=1)
    assert len(calls) == 160 - 12
    assert table(tmp_path) == table(whole)


@pytest.mark.slow
def test_a_dask_cluster_gives_the_same_table(whole, tmp_path, monkeypatch):
    monkeypatch.setattr("verify.phases.cluster._PATIENCE", 3_600)
    options = {"n_workers": 2, "threads_per_worker": 2, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    patience = {"distributed.comm.timeouts.connect": "1h", "distributed.comm.timeouts.tcp": "1h"}
    with dask.config.set(patience), LocalCluster(**options) as cluster:
        atlas(**RANGE, out=tmp_path, scheduler=cluster.scheduler_address)
    assert table(tmp_path) == table(whole)


@pytest.mark.slow
def test_a_cluster_that_loses_its_last_worker_says_so_and_the_run_resumes(whole, tmp_path, monkeypatch):
    monkeypatch.setattr("verify.phases.cluster._GRACE", 0.2)
    monkeypatch.setattr("verify.phases.cluster._POLL", 0.1)
    options = {"n_workers": 1, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(**options) as cluster:

        def kill(done, total):
            if done == 100:
                (nanny,) = cluster.workers.values()
                nanny.status = Status.closing_gracefully  # so that it starts no other worker
                os.kill(nanny.pid, signal.SIGKILL)

        with pytest.raises(Undecided, match="no workers left"):
            atlas(**RANGE, out=tmp_path, scheduler=cluster.scheduler_address, progress=kill)
    atlas(**RANGE, out=tmp_path, jobs=1)
    assert table(tmp_path) == table(whole)


@pytest.mark.parametrize("is_resumed", [False, True])
def test_a_map_of_the_users_own_is_not_overwritten(tmp_path, is_resumed):
    small = {"d": 3, "k": 4, "samples": 1, "out": tmp_path, "jobs": 1}
    if is_resumed:
        atlas(**small)
        assert atlas(**small).totals == {"holds": 1}
    (tmp_path / "map.svg").write_text("<svg>mine</svg>")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(InputError, match=r"map\.svg was not written by an atlas"):
        atlas(**small)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.slow
def test_the_map_has_no_bitmap_whose_bytes_could_differ_between_machines(whole):
    assert b"<image" not in (whole / "map.svg").read_bytes()


def test_a_table_saved_by_a_spreadsheet_still_resumes(whole, tmp_path):
    (tmp_path / "run.json").write_bytes((whole / "run.json").read_bytes())
    (tmp_path / "atlas.csv").write_bytes(b"\xef\xbb\xbf" + table(whole).replace(b"\n", b"\r\n")[:-2])
    atlas(**RANGE, out=tmp_path, jobs=1)
    assert table(tmp_path) == table(whole)


def test_a_folder_with_another_run_is_left_alone(whole):
    before = table(whole)
    with pytest.raises(InputError, match="other settings"):
        atlas(**RANGE, out=whole, seed=1)
    assert table(whole) == before


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"d": "10..2"}, "backwards"),
        ({"d": "1..3"}, "d must be from 2"),
        ({"k": "2.5"}, "not a range"),
        ({"k": []}, "empty"),
        ({"k": range(2, 10**12)}, "k must be from 2"),
        ({"samples": 0}, "samples must be"),
        ({"d": "2..1000000", "samples": 100}, "number of models"),
    ],
)
def test_a_bad_range_is_refused_before_anything_is_written(tmp_path, options, cause):
    with pytest.raises(InputError, match=cause):
        atlas(**RANGE | options, out=tmp_path / "new")
    assert not (tmp_path / "new").exists()
