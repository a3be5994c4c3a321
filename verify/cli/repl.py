"""`bethe-verify repl`."""

import click


@click.command("repl")
def command() -> int:
    """Open IPython with the model and the paper's claims loaded."""
    from verify.repl import start

    return start()
