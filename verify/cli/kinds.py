"""The kinds of value that options take, read as people type them."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import click


class _Whole(click.ParamType):
    """A whole number in any exact notation, such as 3, 3.0 or 1e5. But 1.000 may mean a thousand, and is refused."""

    name = "integer"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        from flint import fmpq

        from verify.errors import InputError
        from verify.numeric import notation

        with suppress(InputError):
            number = notation.number(value)
            if isinstance(number, fmpq) and number.q == 1 and not str(value).endswith(".000"):
                return int(number.p)
        raise click.BadParameter(f"{value[:40]!r} is not a whole number such as 3, 1000 or 1e6", ctx, param)


WHOLE = _Whole()


class Place(click.Path):
    """A path. A shell leaves the ~ in --out=~/x to us, and an empty path is most often an unset variable."""

    def __init__(self, **checks: Any) -> None:
        super().__init__(path_type=Path, **checks)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if value == "":
            self.fail("the path is empty", param, ctx)
        return super().convert(os.path.expanduser(value), param, ctx)  # noqa: PTH111
