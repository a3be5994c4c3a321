"""Run every example in the README and the docs, each page in an empty folder of its own."""

import doctest
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(
    r"^(?P<indent> *)(?P<ticks>`{3,})(?P<kind>\w*)\n(?P<body>.*?)^ *(?P=ticks)$", re.MULTILINE | re.DOTALL
)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def run_session(body, names, place):
    test, report = doctest.DocTestParser().get_doctest(body, names, place, place, 0), []
    outcome = doctest.DocTestRunner(optionflags=FLAGS).run(test, out=report.append, clear_globs=False)
    assert outcome.attempted, f"{place}: a pycon fence has no example"
    assert not outcome.failed, "".join(report)
    names.update(test.globs)


def run_in_shell(command):
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    options = {"input": "", "capture_output": True, "encoding": "utf-8", "timeout": 900}
    return subprocess.run(command, shell=True, env=environment, check=False, **options)


def run_commands(body, place, run):
    """The lines under a command are its standard output. If it is to fail with status 2 or 3, they are its message."""
    before, *examples = re.split(r"^\$ ", body.replace("\\\n", " "), flags=re.MULTILINE)
    assert examples and not before.strip(), f"{place}: a console fence must start with a command"
    for example in examples:
        command, _, expected = example.partition("\n")
        done = run(command)
        is_refusal = expected.startswith("bethe-verify: ")
        shown = done.stderr if is_refusal else done.stdout
        context = f"{place}: $ {command}\n{done.stdout}{done.stderr}"
        assert done.returncode in ((2, 3) if is_refusal else (0, 1)) and "Traceback" not in done.stderr, context
        assert not expected.strip() or doctest.OutputChecker().check_output(expected, shown, FLAGS), context


def run_page(text, name, run):
    names = {"__name__": "__main__"}
    for fence in FENCE.finditer(text):
        body = re.sub(f"^{fence['indent']}", "", fence["body"], flags=re.MULTILINE)
        place = f"{name}, line {len(text[: fence.start()].splitlines()) + 1}"
        if fence["kind"] == "pycon":
            run_session(body, names, place)
        elif fence["kind"] == "console":
            run_commands(body, place, run)
        elif fence["kind"] == "python" and (file := re.match(r"# (\w+\.py)\n", body)):
            Path(file[1]).write_text(body, encoding="utf-8")


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def run_quickly(cli_here):
    """A plain call of our command runs in this process. Anything else needs the shell."""

    def run(command):
        program, *arguments = shlex.split(command, comments=True)
        return cli_here(*arguments) if program == "bethe-verify" else run_in_shell(command)

    return run


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_example_on_the_page_gives_what_it_shows(page, run_quickly):
    run = run_in_shell if page.name == "README.md" else run_quickly  # so the installed command is tried too
    run_page(page.read_text(encoding="utf-8"), page.name, run)


@pytest.mark.parametrize(
    "page",
    [
        "```pycon\n>>> 1 + 1\n3\n```",
        "```console\n$ bethe-verify --version\nsomething else\n```",
        "```console\n$ bethe-verify solve --no-such-option\n```",
        "- an item\n  ```pycon\n  >>> 1 / 0\n  ```",
    ],
)
def test_a_wrong_example_is_caught(page, run_quickly):
    with pytest.raises(AssertionError):
        run_page(page, "page", run_quickly)


@pytest.mark.slow
def test_the_notebook_runs_and_shows_formulas_and_a_plot(tmp_path):
    notebook = nbformat.read(ROOT / "docs" / "example.ipynb", as_version=4)

    def printed():
        outputs = (output for cell in notebook.cells for output in cell.get("outputs", ()))
        return [output.data["text/plain"] for output in outputs if "text/latex" in output.get("data", ())]

    stored = printed()
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    kinds = {kind for cell in notebook.cells for output in cell.get("outputs", ()) for kind in output.get("data", ())}
    assert {"text/latex", "text/markdown", "image/png"} <= kinds
    assert printed() == stored
