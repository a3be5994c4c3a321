"""`bethe-verify solve`."""

import click

from verify.cli.model_options import LONG_HELP, model_options, show


@click.command("solve", context_settings=LONG_HELP)
@model_options
@click.option("--beta", required=True, help="The inverse temperature, as 0.1, 1/3 or log(27/11).")
def command(d: int, h: str, k: int | None, digits: int, as_json: bool, beta: str) -> int:
    """Find all fixed points at one β, and the free energy."""
    from verify.errors import Undecided
    from verify.factor_model.quantities import Formulas
    from verify.phases.solution import solve

    solution = solve(Formulas(d, k, h), beta, digits)
    show(solution, as_json)
    if solution.free_energy.upper is None:
        raise Undecided(f"no upper bound: {solution.free_energy.reason}")
    return 0
