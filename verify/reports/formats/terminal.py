"""Plain text, for a document whose formulas were set as text."""

import textwrap
from collections.abc import Iterable, Iterator

from verify.reports import document as doc
from verify.reports.document import Block, Inline, one_line

_WIDTH = 100


def _wrapped(content: Inline, marker: str = "") -> str:
    words, indent = one_line(doc.plain(content)).strip(), " " * len(marker)
    return textwrap.fill(words, _WIDTH, initial_indent=marker, subsequent_indent=indent, break_on_hyphens=False)


def _written(block: Block) -> Iterator[str]:
    match block:
        case doc.Paragraph(content):
            yield _wrapped(content)
        case doc.Display(rows):
            yield "\n".join(_wrapped(row, "    ") for row in rows)
        case doc.Bullets(items):
            yield "\n".join(_wrapped(item, "- ") for item in items)
        case doc.Table(_, rows):
            yield "\n".join(_wrapped(doc.joined(": ", row), "    ") for row in rows)
        case doc.Section(title, inside):
            heading = _wrapped(title)
            yield f"{heading}\n{'-' * min(len(heading), _WIDTH)}\n{blocks(inside)}"


def blocks(content: Iterable[Block]) -> str:
    """Only the blocks that a proof has are written, and of those no fold."""
    return "\n\n".join(text for block in content for text in _written(block))
