import json
import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest

COMMAND = [sys.executable, "-m", "verify"]
# A shell starts a background job with Ctrl-C ignored, and the job's children inherit that.
AS_IN_A_TERMINAL = {"start_new_session": True, "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}


@pytest.mark.parametrize(("typed", "status"), [("lemma-22", 0), ("Lemma 17", 1), ("17", 1), ("lemma_22,lemma17", 1)])
def test_the_exit_status_says_whether_something_was_refuted(cli_here, typed, status):
    assert cli_here("check", *typed.split(), "--samples", 10, "--max-k", 3).returncode == status


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("check lemma-99", "no claim has the ID"),
        ("check lemma-1", "did you mean"),
        ("check --samples 0", "samples must be from 1"),
        ("check --samples 1e999999999", "--samples"),
        ("check --samples 99999999999", "samples must be from 1"),
        ("check --max-k 1", "max-k must be from 2"),
        ("check --max-k 100000", "max-k must be from 2"),
        ("check --jobs 0", "jobs must be from 1"),
        ("check --seed nan", "--seed"),
        ("check --arithmetic float", "--arithmetic"),
        ("check --sample 5", "--samples"),
        ("check --file missing.py", "does not exist"),
        ("chek", "chek"),
    ],
)
def test_bad_input_gives_one_line_and_status_2(cli_here, arguments, cause):
    run = cli_here(*arguments.split())
    assert (run.returncode, run.stdout, len(run.stderr.splitlines())) == (2, "", 1)
    assert cause in run.stderr


@pytest.mark.slow
def test_two_jobs_give_what_one_gives_across_blocks_of_samples(cli):
    one, two = (cli("check", "lemma-12", "--samples", 20_050, "--max-k", 3, "--json", "--jobs", n) for n in (1, 2))
    assert one.stdout == two.stdout and json.loads(one.stdout)["claims"][0]["status"] == "proved"


@pytest.mark.slow
def test_a_locale_without_unicode_does_no_harm(cli):
    plain = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    run = cli("check", "lemma-22", "--samples", 5, "--max-k", 3, "--jobs", 1, env=plain)
    assert run.returncode == 0 and "≤" in run.stdout


@pytest.mark.slow
def test_a_closed_pipe_ends_quietly():
    arguments = [*COMMAND, "check", "lemma-22", "--samples", "5", "--max-k", "3", "--jobs", "1"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@pytest.mark.slow
@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_named():
    with Path("/dev/full").open("w") as full:
        arguments = [*COMMAND, "check", "lemma-22", "--samples", "5", "--max-k", "3", "--jobs", "1"]
        run = subprocess.run(arguments, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert (run.returncode, run.stderr) == (2, "bethe-verify: output: No space left on device\n")


@pytest.mark.slow
@pytest.mark.parametrize(("fault", "status", "cause"), [("ctrl-c", 130, "interrupted"), ("kill", 3, "worker")])
def test_an_interrupted_run_ends_with_one_line_and_leaves_no_worker(fault, status, cause):
    arguments = [*COMMAND, "check", "lemma-12", "--samples", "5000000", "--jobs", "3"]
    with ExitStack() as end:
        process = end.enter_context(subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True, **AS_IN_A_TERMINAL))
        end.callback(process.kill)
        workers = []
        while len(workers) < 2:
            assert process.poll() is None
            time.sleep(0.05)
            workers = [p for p in psutil.Process(process.pid).children() if "spawn_main" in " ".join(p.cmdline())]
        if fault == "kill":
            workers[0].kill()
        else:
            os.killpg(process.pid, signal.SIGINT)
        message = process.communicate(timeout=60)[1]
    seen = 130 if process.returncode == -signal.SIGINT else process.returncode  # as in a shell
    assert (seen, len(message.splitlines())) == (status, 1) and cause in message, message
    assert not any(worker.is_running() for worker in workers)


def test_a_ctrl_c_that_an_import_wraps_in_another_error_is_still_an_interruption(cli_here, monkeypatch):
    def wrapped(*_):
        raise ImportError("initialisation failed") from KeyboardInterrupt()

    monkeypatch.setattr("verify.auditing.catalogue", wrapped)
    run = cli_here("check")
    assert (run.returncode, run.stderr) == (130, "bethe-verify: interrupted\n")


def test_a_ctrl_c_that_lands_in_a_finaliser_still_ends_the_run(cli, tmp_path):
    (claims := tmp_path / "claims.py").write_text(
        "import signal, time\n"
        "class Freed:\n"
        "    def __del__(self):\n"
        "        signal.raise_signal(signal.SIGINT)\n"
        "Freed()\n"
        "for _ in range(1000):\n"
        "    time.sleep(0.01)\n"
    )
    run = cli("check", "--file", claims, **AS_IN_A_TERMINAL)
    assert (run.returncode, run.stderr) == (130, "bethe-verify: interrupted\n")
