"""Figures that are the same from run to run. They are drawn in floating point, and are no part of any proof."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from verify import files
from verify.errors import InputError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_UNDATED = {"svg": {"Date": None, "Creator": None}, "png": {"Software": None}, "pdf": {"CreationDate": None}}
_REPRODUCIBLE = {"svg.hashsalt": "bethe-verify", "svg.fonttype": "path", "pdf.compression": 0}  # builds of zlib differ


@contextmanager
def own_style() -> Iterator[None]:
    """Matplotlib's defaults in place of the user's settings. Decorate each function that draws with `@own_style()`."""
    import matplotlib.style

    with matplotlib.style.context(["default", _REPRODUCIBLE]):
        yield


def new_figure(width: float = 6.4, height: float = 3.6) -> "Figure":
    """An empty figure of this size in inches. It needs no screen, and shows in a notebook without pyplot."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(width, height), layout="constrained")
    figure._repr_png_ = partial(rendered, figure, "png")  # type: ignore[attr-defined]
    return figure


def file_format(path: Path) -> str:
    """The format that a figure's file name asks for. Call it before a long computation."""
    suffix = path.suffix.lower().lstrip(".")
    if suffix not in _UNDATED:
        raise InputError(f"{path}: a figure's name must end in .svg, .png or .pdf")
    return suffix


@own_style()
def rendered(figure: "Figure", kind: str = "svg") -> bytes:
    """The figure as the contents of a file."""
    stream = io.BytesIO()
    figure.savefig(stream, format=kind, dpi=150, metadata=_UNDATED[kind])
    return stream.getvalue()


def save(figure: "Figure", path: Path) -> None:
    """Write the figure in the format that the name asks for."""
    files.write_whole({path: rendered(figure, file_format(path))})
