"""The command line. Each command's module imports the mathematics only when it runs."""

import io
import sys
from concurrent.futures import BrokenExecutor
from importlib import import_module
from typing import NoReturn

import click

from verify.errors import Inconsistent, InputError, Rejected, Undecided

_COMMANDS = ("check", "report", "recheck", "solve", "phase", "atlas", "graph", "repl")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"verify.cli.{cmd_name}").command if cmd_name in _COMMANDS else None

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            _fail("interrupted", 130)
        except BrokenPipeError:  # click would exit with 1, which here means "refuted"
            sys.stdout = io.StringIO()
            sys.exit(141)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="bethe-verify")
def group() -> None:
    """Check Mészáros's paper on factor models by machine, and answer for models of your own."""


def _fail(message: object, status: int) -> NoReturn:
    click.echo("bethe-verify: " + " ".join(str(message).split()), err=True)
    sys.exit(status)


def main() -> NoReturn:
    """Run a command, and turn each expected failure into one line and its exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        sys.exit(group.main(prog_name="bethe-verify", standalone_mode=False) or 0)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(2)
    except click.ClickException as error:
        _fail(error.format_message(), 2)
    except InputError as error:
        _fail(error, 2)
    except OSError as error:
        sys.stdout = io.StringIO()  # its last flush would fail again
        _fail(f"{error.filename or 'output'}: {error.strerror or error}", 2)
    except (Undecided, Rejected) as error:
        _fail(f"undecided: {error}", 3)
    except Inconsistent as error:
        _fail(f"internal error, please report it: {error}", 70)
    except MemoryError:
        _fail("undecided: memory ran out", 3)
    except BrokenExecutor:
        _fail("undecided: a worker process was killed, perhaps for lack of memory", 3)
