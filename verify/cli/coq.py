"""`bethe-verify coq`."""

import json
from pathlib import Path

import click

from verify import files
from verify.cli.kinds import Place
from verify.errors import InputError, Rejected


def _certificates(path: Path) -> list[Path]:
    """The file itself, or the certificates of a report or of a folder of them."""
    if not path.is_dir():
        return [path]
    is_report = (path / "results.json").exists() or (path / "certificates").is_dir()
    found = sorted((path / "certificates" if is_report else path).glob("*.json"))
    if not found:
        raise InputError(f"{path} holds no certificate")
    return found


def _read(path: Path) -> object:
    try:
        data = json.loads(files.read_text(path))
    except (ValueError, RecursionError):
        raise InputError(f"{path} is not a certificate, since it is not JSON") from None
    if not isinstance(data, dict) or "format" not in data:
        raise InputError(f"{path} is not a certificate")
    if data["format"] == 1:
        raise InputError(f"{path} has format 1, which holds no derivation; write it again with bethe-verify report")
    return data


@click.command()
@click.argument("places", metavar="CERTIFICATE_OR_REPORT...", nargs=-1, required=True, type=Place(exists=True))
@click.option("--out", metavar="DIR", required=True, type=Place(file_okay=False), help="The folder to write to.")
def command(places: tuple[Path, ...], out: Path) -> int:
    """Turn certificates into Coq files.

    DIR gets a file for each certificate, the support library and a Makefile. Then `make -C DIR` has Coq check them.
    The exit status is 1, and nothing is written, if the kernel rejects a certificate.
    """
    from verify.coq.files import file_name, source, write
    from verify.kernel.certificates import check

    paths: dict[str, Path] = {}
    for path in dict.fromkeys(path for place in places for path in _certificates(place)):
        if (other := paths.setdefault(file_name(path.stem), path)) != path:
            raise InputError(f"{other} and {path} would both become {file_name(path.stem)}; export them apart")
    sources = {}
    for name, path in paths.items():
        try:
            judgement = check(_read(path))
        except Rejected as error:
            click.echo(f"{path}: REJECTED: {error}", err=True)
            return 1
        sources[name] = source(judgement)
    write(out, sources)
    click.echo("\n".join(str(out / name) for name in sources))
    click.echo(f"Coq has not checked these yet. For that, run make in {out}.", err=True)
    return 0
