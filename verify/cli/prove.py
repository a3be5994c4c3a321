"""`bethe-verify prove`."""

import json
from pathlib import Path

import click

from verify.cli.kinds import Place
from verify.cli.model_options import LONG_HELP, show

_EXIT_STATUSES = {"proved": 0, "refuted": 1, "undecided": 3}


# A goal may start with a minus sign, so an unknown option is taken for the goal.
@click.command("prove", context_settings=LONG_HELP | {"ignore_unknown_options": True})
@click.argument("goal")
@click.option("--given", multiple=True, metavar="H", help="A hypothesis. Repeat the option for more.")
@click.option("--integers", multiple=True, metavar="n,m", help="The variables that are integers.")
@click.option("--assume-defined", is_flag=True, help="Add to the hypotheses that the goal is defined.")
@click.option("--seconds", type=float, default=20, show_default=True, help="The time after which it is undecided.")
@click.option("--certificate", type=Place(dir_okay=False), help="Write the proof or the refutation to this file.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def command(
    goal: str,
    given: tuple[str, ...],
    integers: tuple[str, ...],
    assume_defined: bool,
    seconds: float,
    certificate: Path | None,
    as_json: bool,
) -> int:
    """Prove or refute a statement such as "exp(x) >= 1 + x".

    The exit status is 0 if it is proved, 1 if it is refuted, and 3 if it is undecided.
    """
    from verify.files import write_whole
    from verify.provers.result import prove

    result = prove(goal, given, integers=",".join(integers), assume_defined=assume_defined, seconds=seconds)
    if certificate and result.certificate:
        write_whole({certificate: json.dumps(result.certificate, separators=(",", ":")).encode() + b"\n"})
    show(result, as_json)
    return _EXIT_STATUSES[result.status]
