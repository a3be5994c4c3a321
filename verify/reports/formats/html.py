"""A site that works offline. Browsers set its MathML themselves, so it has no script and fetches nothing."""

from collections.abc import Iterable
from functools import lru_cache
from html import escape, unescape
from importlib.resources import files as package_files
from itertools import pairwise
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

from verify.errors import InputError
from verify.reports import document as doc
from verify.reports.document import COLOURS, MARK, Block, Inline, Page, one_line
from verify.reports.formats.graph import svg


def _tidy(node: Element) -> None:
    """The converter leaves entities as text, splits :=, slants Φ, and lets every bracket grow with its row."""
    node.text = node.text and unescape(node.text)
    if node.tag == "mo" and node.text in (*"()[]{}|/",) and "fence" not in node.attrib and "minsize" not in node.attrib:
        node.set("stretchy", "false")
    if node.tag == "mi" and node.text in (*"ΓΔΘΛΞΠΣΥΦΨΩ",):
        node.set("mathvariant", "normal")
    for first, second in list(pairwise(node)):
        if (unescape(first.text or ""), unescape(second.text or "")) == (":", "="):
            node.remove(first)
            second.text = ":="
    for child in node:
        _tidy(child)


@lru_cache(maxsize=4096)
def _mathml(source: str, is_display: bool = False) -> str:
    try:
        root = convert_to_element(one_line(source), display="block" if is_display else "inline")
    except Exception as error:  # the converter's errors share no base class
        raise InputError(f"cannot set the formula {source[:80]}: {type(error).__name__}") from None
    root.attrib = {"displaystyle": "true"} if is_display else {}
    _tidy(root)
    return tostring(root, encoding="unicode")


def inline(content: Inline) -> str:
    match content:
        case str():
            return escape(one_line(content), quote=False)
        case doc.Math(source):
            return _mathml(source)
        case doc.Code(text):
            return f"<code>{inline(text)}</code>"
        case doc.Status(name):
            return f'<span class="status {name}">{name}</span>'
        case doc.Styled(style, inner):
            return f"<{style}>{inline(inner)}</{style}>"
        case doc.Link(inner, page, anchor):
            return f'<a href="{page + ".html" if page else ""}{"#" + anchor if anchor else ""}">{inline(inner)}</a>'
        case doc.Address(inner, target):
            return f'<a href="{escape(target)}">{inline(inner)}</a>'
    return "".join(map(inline, content))


def _each(tag: str, items: Iterable[Inline]) -> str:
    return "".join(f"<{tag}>{inline(item)}</{tag}>" for item in items)


def _block(block: Block, depth: int) -> str:
    match block:
        case doc.Paragraph(content):
            return f"<p>{inline(content)}</p>"
        case doc.Display(rows):
            lines = "".join(f"<div>{_mathml(row, True)}</div>" for row in rows)
            return f'<div class="display"><div>{lines}</div></div>'
        case doc.Bullets(items):
            return f"<ul>{_each('li', items)}</ul>"
        case doc.Table(headings, rows):
            body = "\n".join(f"<tr>{_each('td', row)}</tr>" for row in rows)
            return f'<div class="wide"><table>\n<tr>{_each("th", headings)}</tr>\n{body}\n</table></div>'
        case doc.Listing(_, code):
            return "<pre>" + "\n".join(escape(doc.printable(line), quote=False) for line in code.split("\n")) + "</pre>"
        case doc.Figure(name, caption):
            image = f'<img src="figures/{name}.svg" alt="{escape(one_line(doc.plain(caption).partition(". ")[0]))}"/>'
            return f"<figure>{image}<figcaption>{inline(caption)}</figcaption></figure>"
        case doc.Quote(inside):
            return f"<blockquote>{blocks(inside, depth)}</blockquote>"
        case doc.Section(title, inside, anchor):
            tag, target = f"h{min(depth, 6)}", f' id="{anchor}"' if anchor else ""
            return f"<{tag}{target}>{inline(title)}</{tag}>\n{blocks(inside, depth + 1)}"
        case doc.Fold(summary, inside):
            return f"<details><summary>{inline(summary)}</summary>\n{blocks(inside, depth)}\n</details>"
    return f'<div class="graph">{svg(block)}</div>'


def blocks(content: Iterable[Block], depth: int) -> str:
    return "\n".join(_block(block, depth) for block in content)


def page(content: Page) -> str:
    return f"""<!DOCTYPE html>
<!-- {MARK} -->
<html lang="en">
<head>
<meta charset="utf-8"/>
<meta name="viewport" content="width=device-width, initial-scale=1"/>
<title>{inline(doc.plain(content.title))}</title>
<link rel="stylesheet" href="style.css"/>
</head>
<body>
{_block(doc.Section(content.title, content.blocks), 1)}
</body>
</html>
"""


def files(pages: Iterable[Page]) -> dict[str, str]:
    style = package_files(__package__).joinpath("style.css").read_text(encoding="utf-8")
    for status, (fill, border) in COLOURS.items():
        style += f".{status} {{ background: {fill}; border-color: {border}; }}\n"
    return {f"{each.name}.html": page(each) for each in pages} | {"style.css": style}
