"""The alist format of LDPC codes.

    N M                 the numbers of variables and of factors
    d k                 their largest degrees
    N degrees, then M degrees
    N lines, each with a variable's factors, then M lines, each with a factor's variables

Indices start at 1, and 0 is padding. `#` and `%` start comments.
"""

import re
from collections.abc import Iterator
from itertools import chain, islice

import numpy as np

from verify.errors import InputError
from verify.graphs.incidence import Reading, common_degree

Lines = Iterator[tuple[int, list[int]]]

_WHOLE = re.compile(r"([0-9]{1,9})(?:\.0?)?")


def content_lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that hold more than blanks and a comment, with their numbers."""
    for number, line in enumerate(text.splitlines(), 1):
        if content := line.partition("#")[0].partition("%")[0].strip():
            yield number, content


def _numbers(text: str) -> Lines:
    for number, line in content_lines(text):
        words = line.replace(",", " ").replace(";", " ").split()
        if not (line.isascii() and "".join(words).isdigit() and max(map(len, words)) < 10):
            for position, word in enumerate(words):
                if not (match := _WHOLE.fullmatch(word)):
                    raise InputError(f"line {number}: {word[:20]!r} is not a whole number from 0 to 999999999")
                words[position] = match[1]
        if words:
            yield number, list(map(int, words))


def _pair(lines: Lines, meaning: str) -> tuple[int, list[int]]:
    number, values = next(lines, (0, []))
    if not values:
        raise InputError(f"the file ends before {meaning}")
    if len(values) != 2:
        hint = "; a header N M q marks a non-binary code, which is not read" if len(values) == 3 else ""
        raise InputError(f"line {number}: an alist file has {meaning} here, two numbers and not {len(values)}{hint}")
    return number, values


def _degree(lines: Lines, count: int, node: str) -> int:
    """The degree of one side, from a list that may run over several lines."""
    degrees: list[int] = []
    for number, values in lines:
        degrees += values
        if len(degrees) > count:
            raise InputError(
                f"line {number}: the header promises {count} {node} degrees, but this makes {len(degrees)}"
            )
        if len(degrees) == count:
            return common_degree(np.array(degrees), lambda i: f"{node} {i + 1}")
    raise InputError(f"cut short: the file ends after {len(degrees)} of the {count} {node} degrees")


def _lists(lines: Lines, shape: tuple[int, int], others: int, node: str, other: str) -> tuple[np.ndarray, list[int]]:
    """The sorted neighbours of each node of one side, counted from 0, and the line of each node."""
    rows, numbers = [], []
    for index, (number, values) in enumerate(islice(lines, shape[0]), 1):
        row = [*filter(None, values)]
        if len(row) != shape[1]:
            hint = " (indices start at 1, and 0 is padding)" if 0 in values else ""
            fault = f"has degree {shape[1]}, but {len(row)} {other}s are listed{hint}"
        elif max(row) > others:
            fault = f"lists {other} {max(row)}, but there are only {others}"
        elif len(set(row)) < len(row):
            fault = f"lists {other} {max(row, key=row.count)} twice"
        else:
            rows.append(row)
            numbers.append(number)
            continue
        raise InputError(f"line {number}: {node} {index} {fault}")
    if len(rows) < shape[0]:
        raise InputError(f"cut short: the file ends before the list of {node} {len(rows) + 1} of {shape[0]}")
    return np.sort(rows, axis=1) - 1, numbers


def read_alist(text: str) -> Reading:
    """The graph in an alist file's text, whose two halves must describe the same edges."""
    lines = _numbers(text)
    first, (variables, factors) = _pair(lines, "the numbers of variables and factors")
    if not variables * factors:
        raise InputError(f"line {first}: the graph is empty")
    second, largest = _pair(lines, "the two largest degrees")
    d, k = _degree(lines, variables, "variable"), _degree(lines, factors, "factor")
    if variables * d != factors * k:
        raise InputError(
            f"line {first}: {variables} variables of degree {d} cannot meet {factors} factors of degree {k}"
        )
    ahead = list(islice(lines, 1))
    is_padded = any(len(values) == largest[0] >= d and 0 in values for _, values in ahead) and largest[1] >= k
    if largest != [d, k] and not is_padded:
        raise InputError(f"line {second}: the largest degrees are {d} and {k}, not {largest[0]} and {largest[1]}")
    memberships, variable_lines = _lists(chain(ahead, lines), (variables, d), factors, "variable", "factor")
    members, factor_lines = _lists(lines, (factors, k), variables, "factor", "variable")
    if surplus := next(lines, None):
        raise InputError(f"line {surplus[0]}: there is more after the list of the last factor, {factors}")
    edges = members * factors + np.arange(factors)[:, None]
    unlisted = np.setdiff1d(edges, np.arange(variables)[:, None] * factors + memberships, assume_unique=True)
    if len(unlisted):
        v, a = divmod(int(unlisted[0]), factors)
        raise InputError(
            f"line {factor_lines[a]}: factor {a + 1} lists variable {v + 1}, "
            f"but that variable's line {variable_lines[v]} does not list factor {a + 1}"
        )
    return Reading(members, "the nodes listed first in the file", "the nodes listed second in the file")
