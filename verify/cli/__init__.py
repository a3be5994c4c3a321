"""The command line. Each command's module imports the mathematics only when it runs."""

import gc
import io
import os
import signal
import sys
import threading
import traceback
from concurrent.futures import BrokenExecutor
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import NoReturn

import click

from verify.errors import InputError, Rejected, Undecided
from verify.parallel import collect_seldom

_COMMANDS = ("check", "report", "recheck", "coq", "prove", "solve", "phase", "atlas", "graph", "repl")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"verify.cli.{cmd_name}").command if cmd_name in _COMMANDS else None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="bethe-verify")
def group() -> None:
    """Check Mészáros's paper on factor models by machine, and answer for models of your own."""


def _fail(message: object, status: int) -> int:
    with suppress(OSError):
        click.echo("bethe-verify: " + " ".join(str(message).split()), err=True)
    return status


def _run() -> int:
    """The exit status. Click's own `main` and Python's traceback would both give 1, which here means "refuted"."""
    try:
        with group.make_context("bethe-verify", sys.argv[1:]) as context:
            status = group.invoke(context) or 0
        print(end="", flush=True)
        return status
    except click.exceptions.Exit as done:
        return done.exit_code
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return 2
    except click.ClickException as error:
        message = error.format_message()
        return _fail(message + "; put a value that has blanks in quotes" * ("extra argument" in message), 2)
    except InputError as error:
        return _fail(error, 2)
    except KeyboardInterrupt:
        return _fail("interrupted", 130)
    except BrokenPipeError:
        return 141
    except OSError as error:
        return _fail(f"{error.filename or 'output'}: {error.strerror or error}", 2)
    except (Undecided, Rejected) as error:
        return _fail(f"undecided: {error}", 3)
    except MemoryError:
        return _fail("undecided: memory ran out", 3)
    except BrokenExecutor:
        return _fail("undecided: a worker process was killed, perhaps for lack of memory", 3)
    except Exception as error:
        if isinstance(error.__cause__ or error.__context__, KeyboardInterrupt):  # an import may wrap it
            return _fail("interrupted", 130)
        place = traceback.extract_tb(error.__traceback__)[-1]
        cause = f"{type(error).__name__} at {Path(place.filename).name}:{place.lineno}: {str(error)[:300]}"
        return _fail(f"internal error, please report it: {cause}", 70)


def _repeat_lost_ctrl_c(fault: "sys.UnraisableHookArgs") -> None:
    """Python drops an exception inside a finaliser, and one runs for each term that is freed. So press Ctrl-C again."""
    if issubclass(fault.exc_type, KeyboardInterrupt):
        threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
    else:
        sys.__unraisablehook__(fault)


def main() -> NoReturn:
    """Run a command, and turn each failure into one line and its exit status."""
    streams = [stream for stream in (sys.stdout, sys.stderr) if isinstance(stream, io.TextIOWrapper)]
    for stream in streams:
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    collect_seldom()
    sys.setswitchinterval(0.0005)  # a worker is idle until a thread of ours gets to hand it its next task
    sys.unraisablehook = _repeat_lost_ctrl_c
    status = _run()
    for stream in streams:
        try:
            stream.flush()
        except OSError:  # Python's last flush would fail again, and change the status
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    gc.freeze()  # or Python would search all that is left for cycles on its way out
    sys.exit(status)
