"""Graph files. The contents decide the format, whatever the file is called."""

import io
import re
from itertools import islice
from pathlib import Path
from typing import Any

from verify import files, limits
from verify.errors import InputError
from verify.graphs.alist import content_lines, read_alist
from verify.graphs.incidence import Reading
from verify.graphs.readings import from_matrix, from_networkx

_KNOWN = "alist, Matrix Market, a 0/1 matrix, an edge list, an adjacency list, GraphML, graph6 or sparse6"
_NAUTY = re.compile(r"(?:>>(?:graph|sparse)6<<)?(?P<sparse>:?)(?P<code>[?-~]+)")
_OTHER_FORMATS = {  # by the start of a line near the top
    "GEXF": r".*<gexf",
    "XML other than GraphML": r"<",
    "GML": r"graph\s*\[",
    "DOT": r"(strict\s+)?(di)?graph\b.*\{",
    "JSON": r'[{\[]\s*($|["{\[])',
    "Pajek": r"\*vertices",
    "DIMACS": r"p\s+(edge|col|cnf|sp|tw)\s",
    "LEDA": r"leda\.graph",
    "digraph6": r"(>>digraph6<<)?&[?-~]+$",
    "a quasi-cyclic table of shifts": r"(-?\d+\s+)*-1(\s+-?\d+){2,}$",
}
_ZERO_OR_ONE = re.compile(r"\+?[01](\.0*)?([eE][+-]?0+)?")
_COLUMN_NAMES = re.compile(r"(source|from|u|node_?1) (target|to|v|node_?2)( weight)?", re.IGNORECASE)


def _from_nauty(line: re.Match[str]) -> Any:
    import networkx

    code = line["code"].encode()
    try:
        # networkx would make every node that a short line claims, however many.
        if networkx.readwrite.graph6.data_to_n([byte - 63 for byte in code[:8]])[0] > 6 * len(code):
            raise networkx.NetworkXError("it has more nodes than edges")
        return networkx.from_sparse6_bytes(b":" + code) if line["sparse"] else networkx.from_graph6_bytes(code)
    except (networkx.NetworkXError, IndexError) as error:
        kind = "sparse6" if line["sparse"] else "graph6"
        raise InputError(f"as {kind} its line is cut short or damaged ({error})") from None


def _from_matrix_market(text: str) -> Reading:
    from scipy.io import mminfo, mmread

    data = "".join(" ".join(line.split()) + "\n" for line in text.strip().splitlines()).encode()
    try:
        if max(mminfo(io.BytesIO(data))[:3]) > min(len(data), limits.MAX_GRAPH_EDGES):  # SciPy would reserve the memory
            raise ValueError("its header promises more than the file holds")
        matrix = mmread(io.BytesIO(data), spmatrix=False)
    except (ValueError, OverflowError) as error:
        raise InputError(f"a damaged Matrix Market file: {error}") from None
    return from_matrix(matrix)


def _from_graphml(text: str) -> Any:
    import networkx

    try:
        return networkx.parse_graphml(text.strip())
    except (networkx.NetworkXError, SyntaxError, ValueError, KeyError) as error:
        raise InputError(f"a damaged GraphML file: {error}") from None


def _from_lists(rows: list[list[str]], k: int | None) -> Reading:
    """An edge list or an adjacency list: each row is a node and then neighbours. An edge may be listed at both ends."""
    import networkx

    if _COLUMN_NAMES.fullmatch(" ".join(rows[0])):
        rows = rows[1:]
    rows = [[word.removesuffix(":") for word in row if word not in ("{}", ":")] for row in rows]
    has_data = any(word.startswith("{") for row in rows for word in row)
    if has_data or ({len(row) for row in rows} == {3} and len({row[0] for row in rows}) < len(rows)):
        raise InputError("an edge list with weights or other data; give only the two ends")
    for row in rows:
        if len(set(row)) < len(row):
            raise InputError(
                f"the row {' '.join(row)[:40]!r} repeats an entry, so this is no edge or adjacency list; "
                "a matrix must hold only 0 and 1, with no title or header"
            )
    if len({tuple(row) for row in rows}) < len(rows):
        raise InputError("a line of this edge or adjacency list is repeated; give parallel edges in GraphML or sparse6")
    try:
        return from_networkx(networkx.parse_adjlist(" ".join(row) for row in rows if row), k)
    except InputError as error:
        raise InputError(f"read as an edge or adjacency list: {error}; the formats are {_KNOWN}") from None


def _from_table(text: str, k: int | None) -> Reading:
    """Rows of words: a 0/1 matrix, an alist file, an edge list or an adjacency list."""
    rows = [words for _, line in content_lines(text) if (words := re.findall(r'[^\s,;"]+', line))]
    if rows and all(len(row) == 1 and re.fullmatch("[01]{2,}", row[0]) for row in rows):
        rows = [list(row[0]) for row in rows]
    if rows and all(_ZERO_OR_ONE.fullmatch(word) for row in rows for word in row):
        return from_matrix([[float(word) for word in row] for row in rows])
    # An alist file has two numbers on its second line, and then a list of degrees, in which numbers repeat.
    if len(rows) < 3 or (len(rows[1]) == 2 and (len(set(rows[2])) < len(rows[2]) or rows[2:3] == rows[3:4])):
        return read_alist(text)
    return _from_lists(rows, k)


def _from_text(text: str, k: int | None) -> Reading:
    if text.lstrip().lower().startswith("%%matrixmarket"):
        return _from_matrix_market(text)
    if text.lstrip().startswith("<") and "<graphml" in text:
        return from_networkx(_from_graphml(text), k)
    top = list(islice(content_lines(text), 20))
    for name, pattern in _OTHER_FORMATS.items():
        if any(re.match(pattern, line[:200], re.IGNORECASE) for _, line in top):
            raise InputError(f"this is {name}, which is not read; the formats are {_KNOWN}")
    matches = [_NAUTY.fullmatch(line) for _, line in top[:2]]
    if matches and matches[0] and all(matches):
        if len(matches) > 1:
            raise InputError(f"line {top[1][0]}: a second graph begins; give one graph in a file")
        return from_networkx(_from_nauty(matches[0]), k)
    return _from_table(text, k)


def from_file(path: Path, k: int | None) -> Reading:
    """The graph in a file of any of the known formats."""
    text = files.read_text(path)
    try:
        return _from_text(text, k)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
