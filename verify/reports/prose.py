"""Turn the words of a claim or a paper into parts of a document. Only `Prose` holds any markup."""

import re
from collections.abc import Callable
from textwrap import dedent

from verify.claims.paper import Prose
from verify.reports.document import Block, Bullets, Code, Display, Inline, Math, Paragraph, Styled, strong

Linker = Callable[[str], Inline]  # from a claim's ID to a link
_MARKED = re.compile(
    r"\\(?P<dollar>\$)|\$(?P<math>(?:\\.|[^$\\])+)\$|\[\[(?P<claim>[^\[\]]+)\]\]|\*\*(?P<bold>.+?)\*\*|`(?P<code>[^`]+)`",
    re.DOTALL,
)
_DISPLAY = re.compile(r"(?<!\\)\$\$(.+?)\$\$", re.DOTALL)
_SCRIPT = re.compile(r"([_^])(?:\{((?:[^{}]|\{[^{}]*\})*)\}|(\w))")


def with_scripts(words: str) -> list[Inline]:
    """The words, with what follows _ lowered and what follows ^ raised.

    >>> with_scripts("t_j < 1")
    ['t', Styled(style='sub', content=['j']), ' < 1']
    """
    if not (found := _SCRIPT.search(words)):
        return [words]
    script = Styled("sub" if found[1] == "_" else "sup", with_scripts(found[3] or found[2]))
    return [words[: found.start()], script, *with_scripts(words[found.end() :])]


def _marked(words: str, link: Linker) -> list[Inline]:
    makers: dict[str | None, Linker] = {
        "dollar": str,
        "math": lambda source: Math(" ".join(source.split())),
        "claim": link,
        "bold": lambda inner: strong(_marked(inner, link)),
        "code": Code,
    }
    parts: list[Inline] = []
    position = 0
    for found in _MARKED.finditer(words):
        parts += [words[position : found.start()], makers[found.lastgroup](found[found.lastgroup or 0])]
        position = found.end()
    return [*parts, words[position:]]


def inline(words: str, link: Linker, scripts: bool = False) -> Inline:
    """The words within one line."""
    if isinstance(words, Prose):
        return _marked(_DISPLAY.sub(r"$\1$", words.strip()), link)
    return with_scripts(words.strip()) if scripts else words.strip()


def _paragraphs(words: str) -> list[str]:
    return [piece.strip() for piece in re.split(r"\n\s*\n", words) if piece.strip()]


def blocks(words: str, link: Linker, scripts: bool = False) -> list[Block]:
    """The words as paragraphs, lists and displays."""
    if not isinstance(words, Prose):
        return [Paragraph(inline(piece, link, scripts)) for piece in _paragraphs(words)]
    found: list[Block] = []
    for position, stretch in enumerate(_DISPLAY.split(dedent(words))):
        if position % 2:
            found.append(Display([" ".join(stretch.split())]))
            continue
        for piece in _paragraphs(stretch):
            opening, *items = re.split(r"(?:^|\n)\s*- ", piece)
            if opening:
                found.append(Paragraph(_marked(opening, link)))
            if items:
                found.append(Bullets([_marked(item, link) for item in items]))
    return found
