"""The options that name one model, and the printing of a result, for `solve` and `phase`."""

import json
from collections.abc import Callable
from typing import Any

import click

from verify.cli.kinds import WHOLE

LONG_HELP = {"help_option_names": ["--help"]}  # so that -h, typed for --h, is an error and not a success
_OPTIONS = (
    click.option("--d", type=WHOLE, required=True, help="The degree of the variable nodes."),
    click.option("--h", help="The energies, as 0,1,1,1,0; or unanimity or quadratic, with --k."),
    click.option("--k", type=WHOLE, help="The degree of the factor nodes, for a family."),
    click.option("--digits", type=WHOLE, default=30, show_default=True, help="Significant digits to certify."),
    click.option("--json", "as_json", is_flag=True, help="Print JSON."),
)


def model_options(function: Callable[..., int]) -> Callable[..., int]:
    """Give a command --d, --h, --k, --digits and --json."""
    for option in reversed(_OPTIONS):
        function = option(function)
    return function


def show(result: Any, as_json: bool) -> None:
    """Print a result for a reader or for a script."""
    click.echo(json.dumps(result.to_json(), indent=2) if as_json else repr(result))
