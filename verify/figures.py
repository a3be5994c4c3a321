"""Figures that are the same from run to run. They are drawn in floating point, and are no part of any proof."""

import io
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any

from verify import files
from verify.errors import InputError

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_UNDATED = {"svg": {"Date": None, "Creator": None}, "png": {"Software": None}, "pdf": {"CreationDate": None}}
_REPRODUCIBLE = {"svg.hashsalt": "bethe-verify", "svg.fonttype": "path", "pdf.compression": 0}  # builds of zlib differ
_COMPACT = {"axes.titley": 1.0, "axes.formatter.limits": (-3, 5), "legend.fontsize": "small"}
_LEFT, _RIGHT, _BOTTOM, _TOP, _LEGEND = 0.9, 0.27, 0.52, 0.33, 0.3  # inches
_MOST_INTERVALS = 5  # between the ticks of an axis


@contextmanager
def own_style() -> Iterator[None]:
    """Matplotlib's defaults in place of the user's settings. Decorate each function that draws with `@own_style()`."""
    import matplotlib.style

    with matplotlib.style.context(["default", _REPRODUCIBLE, _COMPACT]):
        yield


def new_figure(width: float, height: float, columns: int = 1, rows: int = 1) -> tuple["Figure", list["Axes"]]:
    """A figure of this size in inches, and its axes row by row. It needs no screen, and shows in a notebook.

    The margins are fixed, since a layout engine would draw everything twice.
    """
    from matplotlib.figure import Figure

    figure = Figure(figsize=(width, height))
    figure._repr_png_ = partial(rendered, figure, "png")  # type: ignore[attr-defined]
    wide, high = width / columns, height / rows
    extent = (wide - _LEFT - _RIGHT) / width, (high - _BOTTOM - _TOP) / height
    for row, column in product(reversed(range(rows)), range(columns)):
        axes = figure.add_axes(((column * wide + _LEFT) / width, (row * high + _BOTTOM) / height, *extent))
        axes.locator_params(nbins=_MOST_INTERVALS)
    return figure, figure.axes


def legend_below(figure: "Figure", entries: Mapping[str, "Artist"] | None = None, **options: Any) -> None:
    """Add a strip at the foot of the figure, with the legend in one row. By default it is that of the first axes."""
    if entries is None:
        handles, labels = figure.axes[0].get_legend_handles_labels()
        entries = dict(zip(labels, handles, strict=True))
    if not entries:
        return
    share = _LEGEND / (figure.get_figheight() + _LEGEND)
    figure.set_figheight(figure.get_figheight() + _LEGEND)
    for axes in figure.axes:
        left, bottom, width, height = axes.get_position().bounds
        axes.set_position((left, share + bottom * (1 - share), width, height * (1 - share)))
    figure.legend(entries.values(), entries, loc="lower center", ncols=len(entries), frameon=False, **options)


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
