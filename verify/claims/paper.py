"""A paper whose claims are audited, and what it adds to their report."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from verify.errors import InputError
from verify.kernel.terms import Definition
from verify.limits import MAX_ID_LENGTH

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_ID = re.compile(r"[a-z0-9]+(?:[-_.][a-z0-9]+)*")
_RESERVED_IDS = ("errata", "index", "readme")  # the report's own pages
_LINK = re.compile(r"https?://[^\s<>\"{}\\]+")
_collected: ContextVar[list[Any] | None] = ContextVar("collected", default=None)


class Prose(str):
    r"""Text in which its author marks mathematics. Any other string stays text, whatever it holds.

    `$…$` is TeX within a line, and `$$…$$` is displayed. `[[lemma-2]]` links to a claim, `**…**` is bold, and
    backticks mark code. A blank line ends a paragraph, `- ` starts an item of a list, and `\$` is a dollar sign.

    >>> Prose(r"By [[lemma-2.3]], $\log(1 + x) \le x$.")
    'By [[lemma-2.3]], $\\log(1 + x) \\le x$.'
    """


@contextmanager
def collecting() -> Iterator[list[Any]]:
    """A list that gains each Claim and Paper that is made inside the `with` block."""
    made: list[Any] = []
    token = _collected.set(made)
    try:
        yield made
    finally:
        _collected.reset(token)


def announce(item: object) -> bool:
    """Add a new Claim or Paper to the list that is being collected, and say whether there is one."""
    made = _collected.get()
    if made is not None:
        made.append(item)
    return made is not None


def checked_id(name: object) -> str:
    """The ID of a claim or a page. It names files, so anything else is refused."""
    if not isinstance(name, str) or not _ID.fullmatch(name) or len(name) > MAX_ID_LENGTH or name in _RESERVED_IDS:
        raise InputError(
            f"{str(name)[:MAX_ID_LENGTH]!r} cannot be an ID: use up to {MAX_ID_LENGTH} lower-case letters, digits "
            f"and inner hyphens, dots or underscores, and none of {', '.join(_RESERVED_IDS)}"
        )
    return name


def texts(name: str, value: str | Iterable[str]) -> tuple[str, ...]:
    """One text or several, as a tuple."""
    items = tuple(value) if isinstance(value, Iterable) and not isinstance(value, str) else (value,)
    if not all(isinstance(item, str) for item in items):
        raise InputError(f"{name} takes text")
    return items


@dataclass(frozen=True)
class Picture:
    """A Matplotlib figure with its caption. It is no part of any proof.

    >>> from matplotlib.figure import Figure
    >>> Picture("The gap", Figure()).caption
    'The gap'
    """

    caption: str
    figure: "Figure"


@dataclass(frozen=True)
class Gallery:
    """Pictures that illustrate a claim: a section of its page, or with `page`, a page of that name.

    `draw` gives the pictures, by the names of their files. It is called only if the claim is reported.

    >>> from matplotlib.figure import Figure
    >>> list(Gallery("The gap", "lemma-1", lambda: {"gap": Picture("It closes at 0.", Figure())}).draw())
    ['gap']
    """

    title: str
    claim: str
    draw: Callable[[], Mapping[str, Picture]]
    text: str = field(default="", kw_only=True)
    page: str = field(default="", kw_only=True)


class Paper:
    """The paper that a file or folder of claims is about. Those claims then have IDs of their own.

    `setting` introduces the paper's objects. `notation` says what each function made by `define` means, and pages use
    such a name wherever a statement spells out its formula. `story` opens the report; as a function, it is given each
    claim's status by ID. `illustrate` is given a claim's ID and a counterexample, and may return a better picture than
    the usual one. With `scripts`, `_` and `^` lower and raise what follows them in the claims' plain text.

    >>> Paper("On the logarithm", authors=["An Author"], url="https://example.org/log")
    Paper('On the logarithm')
    """

    def __init__(
        self,
        title: str,
        *,
        authors: str | Iterable[str] = (),
        url: str = "",
        setting: str = "",
        notation: Mapping[Any, str] | Callable[[], Mapping[Any, str]] = dict,
        story: str | Callable[[Mapping[str, str]], str] = "",
        galleries: Iterable[Gallery] = (),
        illustrate: Callable[[str, Mapping[str, Any]], Picture | None] | None = None,
        scripts: bool = False,
    ) -> None:
        self.title, self.url, self.setting = texts("a paper's title, url or setting", (title, url, setting))
        if not title.strip():
            raise InputError("a paper needs a title")
        if url and not _LINK.fullmatch(url):
            raise InputError(f"a paper's url starts with https:// or http:// and has no blanks, unlike {url[:80]!r}")
        self.authors, self.story, self.illustrate, self.scripts = texts("authors", authors), story, illustrate, scripts
        self._notation = notation
        self.galleries = tuple(galleries)
        self.pages = [checked_id(gallery.page) for gallery in self.galleries if gallery.page]
        announce(self)

    def notation(self) -> dict[Definition | str, str]:
        """What each definition means. A definition that a model brings may be given by its name."""
        given = self._notation() if callable(self._notation) else self._notation
        meanings = {getattr(key, "definition", key): words for key, words in given.items()}
        if not all(isinstance(key, Definition | str) and isinstance(words, str) for key, words in meanings.items()):
            raise InputError("a paper's notation gives words for each of some functions that `define` made")
        return meanings

    def __repr__(self) -> str:
        return f"Paper({self.title!r})"
