"""The document model. Pages are built from these parts, and `formats/` writes them. A string is always plain text."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

HOME = "index"  # the name of the front page
MARK = "Written by bethe-verify report, which replaces this file on its next run unless it has been edited."
COLOURS = {  # of each status: fill and border
    "refuted": ("#ffcecb", "#cf222e"),
    "proved": ("#aceebb", "#1a7f37"),
    "certified": ("#dafbe1", "#2da44e"),
    "tested": ("#b6e3ff", "#0969da"),
    "assumed": ("#eaeef2", "#6e7781"),
    "open": ("#fae17d", "#9a6700"),
    "undecided": ("#ecd8ff", "#8250df"),
}


@dataclass(frozen=True)
class Math:
    """A formula within a line, in the notation that it was set in: TeX, or plain text for the terminal."""

    source: str


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class Styled:
    """`style` is strong, em, sub or sup."""

    style: str
    content: "Inline"


@dataclass(frozen=True)
class Status:
    name: str


@dataclass(frozen=True)
class Link:
    """A link to a page, or to a heading's anchor. Without `page`, the anchor is on the same page."""

    content: "Inline"
    page: str = ""
    anchor: str = ""


@dataclass(frozen=True)
class Address:
    """A link to a URL, or to a file of the report."""

    content: "Inline"
    target: str


Inline: TypeAlias = "str | Math | Code | Styled | Status | Link | Address | Sequence[Inline]"


@dataclass(frozen=True)
class Paragraph:
    content: Inline


@dataclass(frozen=True)
class Display:
    """A formula on lines of its own. Rows after the first continue it."""

    rows: Sequence[str]


@dataclass(frozen=True)
class Bullets:
    items: Sequence[Inline]


@dataclass(frozen=True)
class Table:
    headings: Sequence[str]
    rows: Sequence[Sequence[Inline]]


@dataclass(frozen=True)
class Listing:
    language: str
    code: str


@dataclass(frozen=True)
class Figure:
    """The picture figures/<name>, in whichever kind of file the format takes."""

    name: str
    caption: Inline


@dataclass(frozen=True)
class Quote:
    blocks: Sequence["Block"]


@dataclass(frozen=True)
class Section:
    """A title and what stands under it. Its depth is that of its nesting."""

    title: Inline
    blocks: Sequence["Block"]
    anchor: str = ""


@dataclass(frozen=True)
class Fold:
    """Detail that a reader may skip. On paper it is left out."""

    summary: str
    blocks: Sequence["Block"]


@dataclass(frozen=True)
class Graph:
    """The claims, each with its label and status, and the arrows (used, user, whether it carries a refutation)."""

    nodes: Mapping[str, tuple[str, str]]
    arrows: Sequence[tuple[str, str, bool]]


Block: TypeAlias = Paragraph | Display | Bullets | Table | Listing | Figure | Quote | Section | Fold | Graph


@dataclass(frozen=True)
class Page:
    name: str
    title: Inline
    blocks: Sequence[Block]


def phrase(template: str, *parts: Inline) -> list[Inline]:
    """Our own words, with a part in the place of each {}.

    >>> phrase("So {} holds.", Math("x > 0"))
    ['So ', Math(source='x > 0'), ' holds.']
    """
    first, *pieces = template.split("{}")
    return [first, *(item for pair in zip(parts, pieces, strict=True) for item in pair)]


def say(template: str, *parts: Inline) -> Paragraph:
    return Paragraph(phrase(template, *parts))


def strong(content: Inline) -> Styled:
    return Styled("strong", content)


def joined(separator: str, items: Iterable[Inline]) -> list[Inline]:
    return [part for item in items for part in (separator, item)][1:]


def series(items: Iterable[Inline]) -> list[Inline]:
    """The items as a sentence lists them.

    >>> plain(series("abc")), plain(series("a"))
    ('a, b and c', 'a')
    """
    listed = list(items)
    return [*joined(", ", listed[:-1]), " and ", listed[-1]] if len(listed) > 1 else listed


def counted(count: int, noun: str) -> str:
    """A number of things.

    >>> counted(1, "claim"), counted(1200, "point")
    ('1 claim', '1,200 points')
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def section(title: Inline, blocks: Iterable[Block], anchor: str = "") -> list[Block]:
    """The blocks under a title, or nothing if there are none."""
    listed = list(blocks)
    return [Section(title, listed, anchor)] if listed else []


def leaves(content: Inline) -> Iterator[str | Math | Code | Status]:
    if isinstance(content, str | Math | Code | Status):
        yield content
    elif isinstance(content, Styled | Link | Address):
        yield from leaves(content.content)
    else:
        for part in content:
            yield from leaves(part)


def plain(content: Inline) -> str:
    """The text without its styles and links."""
    return "".join(leaf if isinstance(leaf, str) else next(iter(vars(leaf).values())) for leaf in leaves(content))


def sentence(content: Inline) -> Inline:
    """The words with a full stop, unless they end in one."""
    return content if plain(content).endswith((".", "!", "?", ".”")) or not plain(content) else [content, "."]


def printable(words: str) -> str:
    """The words with a blank for each control character."""
    return words if words.isprintable() else "".join(c if c.isprintable() else " " for c in words)


def one_line(words: str) -> str:
    """The words with one blank for each run of blanks and control characters. A blank at either end is kept."""
    return " ".join(f"|{printable(words)}|".split())[1:-1]


def walk(blocks: Iterable[Block]) -> Iterator[Block]:
    """Every block, each before those inside it."""
    for block in blocks:
        yield block
        if isinstance(block, Quote | Section | Fold):
            yield from walk(block.blocks)
