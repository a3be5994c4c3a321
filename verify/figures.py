"""Figures that are the same from run to run. They are drawn in floating point, and are no part of any proof."""

import io
from pathlib import Path
from typing import TYPE_CHECKING

from verify import files
from verify.errors import InputError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_UNDATED = {"svg": {"Date": None, "Creator": None}, "png": {"Software": None}, "pdf": {"CreationDate": None}}


def new_figure(width: float = 6.4, height: float = 3.6) -> "Figure":
    """An empty figure of this size in inches, which needs no screen."""
    from matplotlib.figure import Figure

    return Figure(figsize=(width, height), layout="constrained")


def file_format(path: Path) -> str:
    """The format that a figure's file name asks for. Call it before a long computation."""
    suffix = path.suffix.lower().lstrip(".")
    if suffix not in _UNDATED:
        raise InputError(f"{path}: a figure's name must end in .svg, .png or .pdf")
    return suffix


def rendered(figure: "Figure", kind: str = "svg") -> bytes:
    """The figure as the contents of a file."""
    import matplotlib

    stream = io.BytesIO()
    with matplotlib.rc_context({"svg.hashsalt": "bethe-verify", "svg.fonttype": "path"}):
        figure.savefig(stream, format=kind, dpi=150, metadata=_UNDATED[kind])
    return stream.getvalue()


def save(figure: "Figure", path: Path) -> None:
    """Write the figure in the format that the name asks for."""
    files.write_whole({path: rendered(figure, file_format(path))})
