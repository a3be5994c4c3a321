"""Input as people type it, and faults of the machine: the right result, or one line with the documented status."""

import json
import os
import re
import resource
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import psutil
import pytest

from verify import FactorGraph, files, limits
from verify.cli import main
from verify.graphs import counting
from verify.graphs.incidence import Incidence
from verify.graphs.running_counts import RunningCountSweep

COMMAND = [sys.executable, "-m", "verify"]
ISING = "--d 3 --h 0,1,0"
ATLAS = "atlas --d 2..3 --k 2..3 --jobs 1"


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def typed(monkeypatch, capsys):
    """Run a line in this process, which is quicker than `cli`, and give its status, output and errors."""

    def run(line):
        monkeypatch.setattr(sys, "argv", ["bethe-verify", *line.split()])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code, *capsys.readouterr()

    return run


def test_the_page_lists_every_limit_with_its_value():
    page = (Path(__file__).parents[1] / "docs" / "limits.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `(MAX_\w+)` \| ([\d,]+)(?:\^(\d+))? \|", page, re.MULTILINE)
    listed = {name: int(base.replace(",", "")) ** int(power or 1) for name, base, power in rows}
    assert listed == {name: value for name, value in vars(limits).items() if name.isupper()}


@pytest.mark.parametrize(
    ("line", "clean"),
    [
        ("solve --d 3.0 --h 0,1,0 --beta .5 --digits 1e1", f"solve {ISING} --beta 1/2 --digits 10"),
        ("solve --d 3 --h −1,0,−1 --beta −0", "solve --d 3 --h -1,0,-1 --beta 0"),
        ("atlas --d 2-3 --k 2…3 --jobs 1 --samples 2.0 --out a", f"{ATLAS} --samples 2 --out a"),
    ],
)
def test_input_as_people_type_it_gives_what_clean_input_gives(typed, line, clean):
    outcome = typed(line)
    assert outcome == typed(clean) and outcome[0] == 0


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("slove", "'slove'"),
        ("prove", "GOAL"),
        ("prove x >= 0", "in quotes"),
        ("prove x>=0 --give x>0", "--give"),
        ("prove 2x>=0", "column 2"),
        ("prove x+1", "expected a relation"),
        ("prove x>=0 --given zeta(x)>0", "the function zeta is not supported"),
        ("prove factorial(n)>0", "declared an integer"),
        ("prove n>=0 --integers n>0", "names of variables"),
        ("prove x>=0 --seconds 0", "seconds"),
        ("prove x^2>=0 --certificate file/a.json", "file/a.json: Not a directory"),
        ("solve --d 3 -h 0,1,0 --beta 1", "No such option"),
        ("solve --d 3 --h 0 1 0 --beta 1", "in quotes"),
        (f"solve {ISING} --beta 0,5", "decimal point"),
        (f"solve {ISING} --beta nan", "not a finite number"),
        (f"solve {ISING} --beta 1/0", "divides by zero"),
        (f"solve {ISING} --beta=−1", "must not be negative"),
        (f"solve {ISING} --beta 1e999999999", "exponent"),
        (f"solve {ISING} --beta 1 --digits 0", "digits must be from 1"),
        ("phase --d 1 --h 0,1,0", "d must be from 2"),
        ("phase --d 2.5 --h 0,1,0", "not a whole number"),
        (f"{ATLAS} --samples 1.000 --out a", "not a whole number"),
        (f"{ATLAS} --out=", "the path is empty"),
        (f"{ATLAS} --out file", "is a file"),
        (f"{ATLAS} --out file/a", "file/a: Not a directory"),
        (f"phase {ISING} --plot file/a.svg", "file/a.svg: Not a directory"),
        (f"phase --d {limits.MAX_D + 1} --h 0,1,0", "1,000,000"),
        (f"phase --d 3 --h unanimity --k {limits.MAX_K + 1}", "1,000"),
        (f"phase {ISING} --digits {limits.MAX_DIGITS + 1}", "10,000"),
        ("phase --d 3 --h 0,1e-101,0 --plot a.svg", "too extreme"),
        (f"{ATLAS} --out a --seed {limits.MAX_SEED + 1}", "seed must be"),
        (f"atlas --out a --jobs {limits.MAX_JOBS + 1}", "1,024"),
        ("graph PG(2,223)", "211"),
        ("graph random(2,2,5000001)", "5,000,000"),
    ],
)
def test_bad_input_gives_one_line_and_status_2(typed, line, cause):
    Path("file").touch()
    status, _, message = typed(line)
    assert (status, message.count("\n")) == (2, 1) and cause in message


def test_a_tilde_that_the_shell_left_means_the_home_folder(typed, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    assert typed(f"phase {ISING} --plot=~/new/a.svg")[0] == 0
    assert (tmp_path / "home/new/a.svg").exists() and not Path("~").exists()


@pytest.mark.parametrize(("fault", "status"), [(KeyError("x"), 70), (MemoryError(), 3), (KeyboardInterrupt(), 130)])
def test_a_crash_is_never_taken_for_a_refutation(typed, monkeypatch, fault, status):
    def crash(*_, **__):
        raise fault

    monkeypatch.setattr("verify.phases.solution.solve", crash)
    found, _, message = typed(f"solve {ISING} --beta 1")
    assert (found, message.count("\n")) == (status, 1)


@pytest.mark.parametrize(("stream", "argument", "status"), [("stdout", "--help", 141), ("stderr", "slove", 2)])
def test_a_closed_stream_is_never_taken_for_a_refutation(stream, argument, status):
    reader, writer = os.pipe()
    os.close(reader)
    assert subprocess.run([*COMMAND, argument], **{stream: writer}, check=False).returncode == status
    os.close(writer)


def test_ctrl_c_while_files_move_in_leaves_all_of_them_new(monkeypatch):
    paths, replace = [Path("a"), Path("b")], Path.replace

    def interrupted(draft, path):
        monkeypatch.setattr(Path, "replace", replace)
        replace(draft, path)
        raise KeyboardInterrupt

    files.write_whole(dict.fromkeys(paths, b"old"))
    monkeypatch.setattr(Path, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        files.write_whole(dict.fromkeys(paths, b"new"))
    assert {path: path.read_bytes() for path in Path().iterdir()} == dict.fromkeys(paths, b"new")


@pytest.mark.slow
def test_an_atlas_that_filled_the_disk_names_the_file_and_resumes(cli, typed):
    line = f"{ATLAS} --samples 5 --out"
    run = cli(*line.split(), "a", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500)))
    assert (run.returncode, run.stderr) == (2, "bethe-verify: a/atlas.csv: File too large\n")
    assert typed(f"{line} a")[0] == typed(f"{line} b")[0] == 0
    assert Path("a/atlas.csv").read_bytes() == Path("b/atlas.csv").read_bytes()


@pytest.fixture
def long_atlas():
    """Start an atlas in the folder a, and wait for its first rows."""
    started = []

    def start(*options):
        arguments = [*COMMAND, "atlas", "--samples", "1000", "--out", "a", *options]
        started.append(run := subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True, start_new_session=True))
        while not (table := Path("a/atlas.csv")).exists() or table.read_bytes().count(b"\n") < 5:
            assert run.poll() is None
            time.sleep(0.05)
        return run

    yield start
    for run in started:
        run.kill()
        run.communicate()


@pytest.mark.slow
def test_a_second_atlas_in_one_folder_is_refused_and_ctrl_c_ends_the_first(typed, long_atlas):
    run = long_atlas("--jobs", "2")
    status, _, message = typed("atlas --samples 1000 --out a")
    assert status == 2 and "in use" in message and run.poll() is None
    os.killpg(run.pid, signal.SIGINT)
    assert (run.communicate(timeout=60)[1], run.returncode) == ("bethe-verify: interrupted\n", 130)


@pytest.mark.slow
def test_a_killed_worker_ends_an_atlas_with_one_line(long_atlas):
    run = long_atlas("--jobs", "2")
    next(p for p in psutil.Process(run.pid).children() if "spawn_main" in " ".join(p.cmdline())).kill()
    message = run.communicate(timeout=60)[1]
    assert (run.returncode, message.count("\n")) == (3, 1) and "worker" in message


@pytest.mark.slow
def test_a_lost_scheduler_ends_an_atlas_with_one_line(long_atlas):
    dask, address = [sys.executable, "-m", "dask"], Path("scheduler.json")
    options = ["--host", "127.0.0.1", "--scheduler-file", address, "--dashboard-address", "127.0.0.1:0"]
    scheduler = subprocess.Popen([*dask, "scheduler", "--port", "0", *options], stderr=subprocess.DEVNULL)
    worker = subprocess.Popen([*dask, "worker", "--no-nanny", *options], stderr=subprocess.DEVNULL)
    try:
        while not (address.exists() and address.read_text().rstrip().endswith("}")):
            assert scheduler.poll() is None
            time.sleep(0.05)
        run = long_atlas("--scheduler", json.loads(address.read_text())["address"])
        scheduler.kill()
        message = run.communicate(timeout=90)[1]
    finally:
        for process in (scheduler, worker):
            process.kill()
            process.wait()
    assert (run.returncode, message.count("\n")) == (3, 1) and "resume" in message


@pytest.mark.slow
def test_a_malformed_address_of_a_scheduler_does_not_hang(cli):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        run = cli(*ATLAS.split(), "--out", "a", "--scheduler", f"tpc://127.0.0.1:{closed.getsockname()[1]}")
    assert (run.returncode, run.stderr.count("\n")) == (2, 1) and "tpc" in run.stderr


def test_a_scheduler_without_dask_names_the_extra(typed, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    status, _, message = typed(f"{ATLAS} --out a --scheduler 127.0.0.1:9")
    assert status == 2 and "bethe-verify[cluster]" in message


def test_only_a_long_count_says_how_long_to_allow(monkeypatch, caplog):
    FactorGraph("fano").density_of_states("unanimity")
    assert not caplog.text
    monkeypatch.setattr(counting, "_STEPS_PER_SECOND", 100)
    FactorGraph("fano").density_of_states("unanimity")
    assert re.search(r"allow \d+ minutes", caplog.text)


@pytest.mark.slow
def test_the_estimate_of_a_count_in_parts_covers_the_states_that_it_visits(monkeypatch):
    graph = Incidence(np.array(FactorGraph("PG(2,4)").members))
    arguments = graph, [(0, 100, 137, 137, 100, 0)] * 21, np.arange(21), True, 4_000

    def states_per_estimated_step():
        plan, visited = RunningCountSweep(*arguments), []
        advanced = plan._advanced
        plan._advanced = lambda keys, *rest: visited.append(keys.shape[1]) or advanced(keys, *rest)
        plan.run(lambda share: None)
        return sum(visited) / plan.steps

    whole = states_per_estimated_step()
    monkeypatch.setattr(limits, "MAX_COUNTING_BYTES", 4 << 20)
    assert states_per_estimated_step() < whole
