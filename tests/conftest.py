import io
import os
import subprocess
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout
from unittest import mock

import pytest
from hypothesis import settings

import verify.cli

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def cli():
    """Run the command in a process of its own, as a user would."""

    def run(*arguments, **options):
        command = [sys.executable, "-m", "verify", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=600, check=False, **options)

    return run


@pytest.fixture(scope="session")
def cli_here():
    """Run the command in this process and on one core, which saves importing everything again."""

    def run(*arguments, cwd="."):
        words = ["bethe-verify", *map(str, arguments)]
        with (
            chdir(cwd),
            mock.patch.object(sys, "argv", words),
            mock.patch.object(os, "sched_getaffinity", lambda _: {0}, create=True),
            redirect_stdout(io.StringIO()) as output,
            redirect_stderr(io.StringIO()) as errors,
        ):
            status = verify.cli._run()
        return subprocess.CompletedProcess(words, status, output.getvalue(), errors.getvalue())

    return run
