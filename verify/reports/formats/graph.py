"""Draw the graph of what uses what as SVG, in columns, with each arrow passing between the boxes."""

from collections import defaultdict
from graphlib import TopologicalSorter
from html import escape
from itertools import pairwise
from statistics import fmean

from verify.reports.document import COLOURS, Graph

Node = str | tuple[str, int]  # a claim, or the place where the arrows from a claim cross a column
_BOX, _LANE, _GAP, _LETTER, _SWEEPS = 44, 12, 44, 7, 8  # pixels, and rounds of untangling


def _columns(graph: Graph) -> dict[str, int]:
    """Each claim stands right of all that it uses, and as near to its users as it can."""
    uses = {name: [a for a, b, _ in graph.arrows if b == name] for name in graph.nodes}
    order = list(TopologicalSorter(uses).static_order())
    column: dict[str, int] = {}
    for name in order:
        column[name] = max((column[used] + 1 for used in uses[name]), default=0)
    for name in reversed(order):
        column[name] = min((column[b] - 1 for a, b, _ in graph.arrows if a == name), default=column[name])
    return column


def _untangled(columns: list[list[Node]], paths: list[list[Node]]) -> dict[Node, float]:
    """The height of each node. Each sweep sorts a column by the mean height of its nodes' neighbours."""
    neighbours: dict[Node, list[Node]] = defaultdict(list)
    for a, b in (pair for path in paths for pair in pairwise(path)):
        neighbours[a].append(b)
        neighbours[b].append(a)
    height: dict[Node, float] = {}
    for sweep in range(_SWEEPS):
        for nodes in columns[:: 1 if sweep % 2 == 0 else -1]:
            if sweep:
                nodes.sort(key=lambda node: fmean(height[other] for other in neighbours[node] or [node]))
            sizes = [_BOX if isinstance(node, str) else _LANE for node in nodes]
            top = -sum(sizes) / 2
            for node, size in zip(nodes, sizes, strict=True):
                height[node], top = top + size / 2, top + size
    return height


def svg(graph: Graph) -> str:
    """The picture, in which each box links to its claim's page."""
    column = _columns(graph)
    paths: list[list[Node]] = [[a, *((a, n) for n in range(column[a] + 1, column[b])), b] for a, b, _ in graph.arrows]
    place = {
        node: column[node] if isinstance(node, str) else node[1] for nodes in (graph.nodes, *paths) for node in nodes
    }
    columns = [[node for node in place if place[node] == n] for n in range(max(column.values()) + 1)]
    height = _untangled(columns, paths)
    widths = [
        16 + _LETTER * max(9, *(len(graph.nodes[x][0]) for x in nodes if isinstance(x, str)), 0) for nodes in columns
    ]
    lefts = [2 + sum(widths[:n]) + n * _GAP for n in range(len(widths))]
    top, wide = round(min(height.values())) - _BOX // 2, lefts[-1] + widths[-1] + 2
    tall = round(max(height.values())) + _BOX // 2 - top
    parts = [
        f'<svg role="img" aria-label="What uses what" viewBox="0 {top} {wide} {tall}" width="{wide}" font-size="13">',
        '<marker id="head" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="8" markerHeight="8" '
        'markerUnits="userSpaceOnUse" orient="auto"><path d="M0 0L8 4L0 8z" fill="#59636e"/></marker>',
    ]
    for path, (*_, is_thick) in zip(paths, graph.arrows, strict=True):
        line = ""
        for a, b in pairwise(path):
            start, end, y, next_y = lefts[place[a]] + widths[place[a]], lefts[place[b]], height[a], height[b]
            middle = start + _GAP // 2
            line += f"{'L' if line else 'M'}{start} {y:g}C{middle} {y:g} {middle} {next_y:g} {end} {next_y:g}"
        colour, thickness = (COLOURS["refuted"][1], 2.2) if is_thick else ("#59636e", 1)
        parts.append(
            f'<path d="{line}" fill="none" stroke="{colour}" stroke-width="{thickness}" marker-end="url(#head)"/>'
        )
    for name, (label, status) in graph.nodes.items():
        x, y, width, (fill, border) = lefts[place[name]], height[name], widths[place[name]], COLOURS[status]
        parts.append(
            f'<a href="{name}.html" text-anchor="middle">'
            f'<rect x="{x}" y="{y - 18:g}" width="{width}" height="36" rx="5" fill="{fill}" stroke="{border}"/>'
            f'<text x="{x + width // 2}" y="{y - 2:g}">{escape(label)}</text>'
            f'<text x="{x + width // 2}" y="{y + 12:g}" font-size="11">{status}</text></a>'
        )
    return "\n".join([*parts, "</svg>"])
