import math
import subprocess
import sys
import time

import pytest

from verify import parallel

SCRIPT = """
import multiprocessing.util, os, signal, time
from verify import parallel

if __name__ == "__mp_main__":
    {in_worker}

def interrupted(*arguments, start=multiprocessing.util.spawnv_passfds):
    child = start(*arguments)
    if "--multiprocessing-fork" in arguments[1]:
        os.kill(os.getpid(), signal.SIGINT)
        time.sleep(0.05)
    return child

if __name__ == "__main__":
    {in_parent}
    try:
        print(sorted(parallel.unordered(abs, [-1, -2, -3], 2)))
    except KeyboardInterrupt:
        print("interrupted")
"""


@pytest.mark.parametrize(
    ("in_worker", "in_parent", "printed"),
    [
        ("os.kill(os.getpid(), signal.SIGINT)", "pass", "[1, 2, 3]\n"),
        ("pass", "multiprocessing.util.spawnv_passfds = interrupted", "interrupted\n"),
    ],
    ids=["in the worker", "in the parent"],
)
def test_ctrl_c_while_a_worker_starts_prints_no_traceback(tmp_path, in_worker, in_parent, printed):
    script = tmp_path / "script.py"
    script.write_text(SCRIPT.format(in_worker=in_worker, in_parent=in_parent))
    run = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=120, check=False)
    assert (run.stdout, run.stderr) == (printed, "")


def test_windows_gets_no_more_workers_than_its_pools_allow(monkeypatch):
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(128), raising=False)
    monkeypatch.setattr("sys.platform", "linux")
    assert (parallel.job_count(None), parallel.job_count(100)) == (128, 100)
    monkeypatch.setattr("sys.platform", "win32")
    assert (parallel.job_count(None), parallel.job_count(100), parallel.job_count(8)) == (61, 61, 8)


def test_shared_tasks_are_each_done_once_and_the_last_go_to_a_worker():
    def here(task):
        time.sleep(0.05)
        return task

    outcomes = list(parallel.shared(here, abs, range(-1, -400, -1), 2))
    assert sorted(map(abs, outcomes)) == list(range(1, 400))
    assert -1 in outcomes and 399 in outcomes


def test_an_error_in_a_shared_task_reaches_the_caller():
    with pytest.raises(ValueError, match=r"math domain|expected"):
        list(parallel.shared(lambda task: time.sleep(0.02), math.sqrt, [-1] * 3_000, 2))
