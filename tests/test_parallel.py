import math
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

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
    signal.signal(signal.SIGINT, signal.default_int_handler)
    {in_parent}
    try:
        print(sorted(parallel.unordered(abs, [-1, -2, -3], 2)))
    except KeyboardInterrupt:
        print("interrupted")
"""


@pytest.mark.slow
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


def test_no_pool_has_more_workers_than_windows_allows(monkeypatch):
    sizes = []

    def pool(size, *_):
        sizes.append(size)
        return ThreadPoolExecutor(size)

    monkeypatch.setattr(parallel, "ProcessPoolExecutor", pool)
    assert sorted(parallel.unordered(abs, range(-200, 0), 128)) == list(range(1, 201))
    assert len(sizes) == 128 and max(sizes) <= 61


@pytest.fixture
def worker():
    with parallel.Workers(1) as workers:
        workers.start(5)
        assert len(workers) == 1
        yield workers


@pytest.mark.slow
def test_shared_tasks_are_each_done_once_and_the_last_go_to_a_worker(worker):
    def here(task):
        time.sleep(0.05)
        return task

    outcomes = list(worker.share(here, abs, range(-1, -400, -1)))
    assert sorted(map(abs, outcomes)) == list(range(1, 400))
    assert -1 in outcomes and 399 in outcomes


@pytest.mark.slow
@pytest.mark.parametrize(("function", "error"), [(math.sqrt, ValueError), (sys.exit, SystemExit)])
def test_an_error_in_a_shared_task_reaches_the_caller(worker, function, error):
    with pytest.raises(error):
        list(worker.share(lambda task: time.sleep(0.02), function, [-1] * 3_000))


@pytest.mark.slow
def test_nobody_waits_for_a_worker_that_is_still_preparing():
    with parallel.Workers(1) as workers:
        workers.start(1, partial(time.sleep, 3_600))
        assert list(workers.share(abs, str, [-1, -2])) == [1, 2]


def test_a_task_is_refused_if_no_worker_could_take_it():
    with parallel.Workers(1) as workers, pytest.raises(RuntimeError, match="no worker"):
        workers.submit(abs, -1)
