"""Markdown as GitHub renders it. A page is a list of blocks, and text from a claim is escaped before it joins one."""

import re
from collections.abc import Iterable, Sequence

MARK = "<!-- Written by bethe-verify report, which replaces this file on its next run. -->"
_MARKUP = re.compile(r"[\\`*_\[\]<>|&#~]|:(?=\S)|(?<=www)\.", re.IGNORECASE)
_LIST_MARKER = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+]))")
_SCRIPT = re.compile(r"([_^])(?:\{((?:[^{}]|\{[^{}]*\})*)\}|(\w))")


def one_line(words: str) -> str:
    """The words with each run of blanks and control characters turned into one blank."""
    return " ".join("".join(c if c.isprintable() else " " for c in words).split())


def _escaped(words: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", words).replace("$", "<span>$</span>")


def text(words: str) -> str:
    r"""Markdown that shows these very words, in a paragraph, a heading, a link or a cell.

    >>> print(text("a_1 | *b*"))
    a\_1 \| \*b\*
    """
    return _LIST_MARKER.sub(r"\1\\", _escaped(one_line(words)))


def with_scripts(words: str) -> str:
    """As `text`, but _ and ^ lower and raise what follows, as they do in the wording of the paper's claims.

    >>> with_scripts("e^{t_j} < 1")
    'e<sup>t<sub>j</sub></sup> \\\\< 1'
    """
    if not (found := _SCRIPT.search(words)):
        return _escaped(words)
    tag, script = "sub" if found[1] == "_" else "sup", with_scripts(found[3] or found[2])
    return f"{_escaped(words[: found.start()])}<{tag}>{script}</{tag}>{with_scripts(words[found.end() :])}"


def fenced(language: str, code: str) -> str:
    """A block of code, in a fence that the code cannot close."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}{language}\n{code}\n{fence}"


def inline_math(latex: str) -> str:
    """A formula within a line."""
    return f"$`{latex}`$"


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A table of cells that are Markdown already."""
    return "\n".join(f"| {' | '.join(row)} |" for row in (headings, ["---"] * len(headings), *rows))


def bullets(items: Iterable[str]) -> str:
    """A list, or nothing if there are no items."""
    return "\n".join(f"- {item}" for item in items)


def series(items: Iterable[str]) -> str:
    """The items as a sentence lists them.

    >>> series("abc"), series("a")
    ('a, b and c', 'a')
    """
    *most, last = list(items) or [""]
    return f"{', '.join(most)} and {last}" if most else last


def section(heading: str, blocks: Iterable[str]) -> list[str]:
    """The blocks under a heading, or nothing if all are empty."""
    filled = [block for block in blocks if block]
    return [heading, *filled] if filled else []


def document(blocks: Iterable[str]) -> str:
    """A whole page. Its first line tells it from a file of the user's."""
    return "\n\n".join(block for block in (MARK, *blocks) if block) + "\n"
