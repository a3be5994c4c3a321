"""Markdown as GitHub renders it."""

import re
from collections.abc import Iterable, Iterator

from verify.reports import document as doc
from verify.reports.document import COLOURS, HOME, MARK, Block, Inline, Page, one_line

_MARKUP = re.compile(r"[\\`*_\[\]<>|&#~]|:(?=\S)|(?<=www)\.|!$", re.IGNORECASE)
_LIST_MARKER = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+]))")
_UNSAFE_TEX = {r"\|": r"\Vert ", "|": r"\vert ", "<": r"\lt ", ">": r"\gt ", "`": "'", r"\operatorname": r"\mathrm"}
_STARS = {"strong": "**", "em": "*"}
_COMPACT = '%%{init: {"flowchart": {"nodeSpacing": 14, "rankSpacing": 22, "padding": 6, "minNodeWidth": 0}}}%%'


def file_name(page: str) -> str:
    return "README.md" if page == HOME else f"{page}.md"


def _tex(source: str) -> str:
    """GitHub blocks some commands, and takes a bar for the end of a cell and < for a tag."""
    return re.sub(r"\\operatorname|\\.|[|<>`]", lambda found: _UNSAFE_TEX.get(found[0], found[0]), one_line(source))


def _backticks(code: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", code))])


def _fenced(language: str, code: str) -> str:
    return f"{_backticks(code, 3)}{language}\n{code}\n{_backticks(code, 3)}"


def _inline(content: Inline) -> str:
    match content:
        case str():
            return _MARKUP.sub(r"\\\g<0>", one_line(content)).replace("$", "<span>$</span>")
        case doc.Math(source):
            return f"$`{_tex(source).strip()}`$"
        case doc.Code(text):
            return f"<code>{_inline(text)}</code>" if re.search("[`|]", text) else f"`{one_line(text)}`"
        case doc.Status(name):
            return f"**{name}**"
        case doc.Styled("em", inner) if any(isinstance(leaf, doc.Math) for leaf in doc.leaves(inner)):
            return _inline(inner)  # GitHub shows no mathematics in italics
        case doc.Styled(style, inner) if style in _STARS and _is_wordlike(inner):
            return f"{_STARS[style]}{_inline(inner)}{_STARS[style]}"
        case doc.Styled(style, inner):
            return f"<{style}>{_inline(inner)}</{style}>"
        case doc.Link(inner, page, anchor):
            return f"[{_inline(inner)}]({file_name(page) if page else ''}{'#' + anchor if anchor else ''})"
        case doc.Address(inner, target):
            return f"[{_inline(inner)}](<{target}>)" if re.search("[()]", target) else f"[{_inline(inner)}]({target})"
    return "".join(map(_inline, content))


def _is_wordlike(content: Inline) -> bool:
    """Whether asterisks can mark a style. Next to a blank they would stay asterisks."""
    words = one_line(doc.plain(content))
    return bool(words) and words == words.strip()


def _line(content: Inline) -> str:
    return _LIST_MARKER.sub(r"\1\\", _inline(content).strip())


def _display(block: doc.Display) -> str:
    first, *others = map(_tex, block.rows)
    if not others:
        return _fenced("math", first)
    rows = " \\\\\n".join([f"& {first}", *(rf"& \quad {row}" for row in others)])
    return _fenced("math", f"\\begin{{aligned}}\n{rows}\n\\end{{aligned}}")


def _graph(graph: doc.Graph) -> str:
    """A label holds only what comes from an ID and a status, so no wording can reach Mermaid."""
    nodes = {name: f"n{n}" for n, name in enumerate(graph.nodes)}
    lines = [f'{nodes[name]}["{label}<br>{status}"]:::{status}' for name, (label, status) in graph.nodes.items()]
    lines += [f"{nodes[a]} {'==>' if is_thick else '-->'} {nodes[b]}" for a, b, is_thick in graph.arrows]
    statuses = {status for _, status in graph.nodes.values()}
    for status, (fill, border) in COLOURS.items():
        if status in statuses:
            lines.append(f"classDef {status} fill:{fill},stroke:{border},color:#1f2328")
    return _fenced("mermaid", "\n  ".join([_COMPACT + "\nflowchart LR", *lines]))


class _Writer:
    """GitHub shows no mathematics inside <details>, so a fold that may hold some goes to the end of the page."""

    def __init__(self) -> None:
        self.details: list[doc.Section] = []
        self.anchor = ""

    def _fold(self, fold: doc.Fold, depth: int) -> str:
        if any(isinstance(block, doc.Listing) for block in fold.blocks):
            inside = self.blocks(fold.blocks, depth)
            return f"<details><summary>{_inline(fold.summary)}</summary>\n\n{inside}\n\n</details>"
        anchor = f"detail-{len(self.details) + 1}"
        back = [doc.Paragraph(doc.Link("Back", anchor=self.anchor))] if self.anchor else []
        self.details.append(doc.Section(fold.summary, [*fold.blocks, *back], anchor))
        return _line(doc.phrase("See {}.", doc.Link(fold.summary[0].lower() + fold.summary[1:], anchor=anchor)))

    def _written(self, block: Block, depth: int) -> Iterator[str]:
        match block:
            case doc.Paragraph(content):
                yield _line(content)
            case doc.Display():
                yield _display(block)
            case doc.Bullets(items):
                yield "\n".join(f"- {_line(item)}" for item in items)
            case doc.Table(headings, rows):
                cells = [map(_line, headings), ["---"] * len(headings), *(map(_line, row) for row in rows)]
                yield "\n".join(f"| {' | '.join(row)} |" for row in cells)
            case doc.Listing(language, code):
                yield _fenced(language, code)
            case doc.Figure(name, caption):
                yield f"![{_line(doc.plain(caption).partition('. ')[0])}](figures/{name}.svg)"
                yield _line(caption)
            case doc.Quote(blocks) if any(isinstance(inner, doc.Display) for inner in blocks):
                yield self.blocks(blocks, depth)  # a display is shown only at the top level
            case doc.Quote(blocks):
                yield "\n".join(f"> {line}".rstrip() for line in self.blocks(blocks, depth).splitlines())
            case doc.Section(title, blocks, anchor):
                self.anchor = anchor or self.anchor
                target = f'<a name="{anchor}"></a>' if anchor else ""
                yield f"{'#' * min(depth, 6)} {target}{_inline(title).strip()}"
                yield self.blocks(blocks, depth + 1)
            case doc.Fold():
                yield self._fold(block, depth)
            case doc.Graph():
                yield _graph(block)

    def blocks(self, blocks: Iterable[Block], depth: int) -> str:
        return "\n\n".join(text for block in blocks for text in self._written(block, depth) if text)


def fragment(blocks: Iterable[Block]) -> str:
    """Some blocks for a notebook's cell, with titles from the third level."""
    return _Writer().blocks(blocks, 3)


def page(content: Page) -> str:
    writer = _Writer()
    parts = [f"<!-- {MARK} -->", writer.blocks([doc.Section(content.title, content.blocks)], 1)]
    parts.append(writer.blocks(doc.section("Details", writer.details), 2))
    return "\n\n".join(filter(None, parts)) + "\n"


def files(pages: Iterable[Page]) -> dict[str, str]:
    return {file_name(each.name): page(each) for each in pages}
