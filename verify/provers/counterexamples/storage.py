"""Counterexamples as JSON and as text.

An entry a[3] is named a_3. A value is an exact number as `notation` writes it, or else an expression. In an
expression, root(f, a, b) is a zero of f, as a function of x, between a and b.
"""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from flint import fmpq

from verify import limits
from verify.errors import InputError, Rejected, Undecided
from verify.kernel.terms import REAL, Term, replaced, subterms, variable
from verify.language.functions import ARGUMENTS
from verify.language.parser import parse
from verify.language.propositions import Proposition
from verify.language.text import text
from verify.numeric import circuits, notation
from verify.numeric.unrolling import CannotUnroll, Unroller, is_root, root, root_parts
from verify.provers.counterexamples.instances import instance, shapes
from verify.provers.counterexamples.points import (
    Point,
    as_exact,
    family_and_indices,
    from_exact,
    to_point,
    to_values,
)  # fmt: skip
from verify.provers.counterexamples.solving import X

_INNERMOST_ROOT = re.compile(r"root\(((?:(?!root\().)*?), *([-0-9./e]+), *([-0-9./e]+)\)")


def _decimal(value: fmpq) -> str:
    """The rational as a decimal, if it has finitely many digits."""
    places = next((n for n in range(60) if (value * 10**n).q == 1), 0)
    digits = str(abs(value * 10**places)).zfill(places + 1)
    return f"{'-' if value < 0 else ''}{digits[:-places]}.{digits[-places:]}" if places else str(value)


def _expression(term: Term) -> str:
    roots = {node: variable(f"root{n}_") for n, node in enumerate(subterms(term)) if is_root(node)}
    written = text(replaced(term, roots))
    for node, name in roots.items():
        if name.data[0] in written:
            f, low, high = root_parts(node)
            arguments = _expression(f(X)), _decimal(low.data), _decimal(high.data)
            written = written.replace(name.data[0], f"root({', '.join(arguments)})")
    return written


def value_text(value: Term) -> str:
    """A closed term in the form that `read_value` reads."""
    number = as_exact(Unroller()(value))
    if number is None:
        return _expression(value)
    written = notation.text(number)
    if round_number := re.fullmatch("(-?[0-9]*[1-9])(/1)?(0{16,})", written):
        return f"{round_number[1]}e{'-' if round_number[2] else ''}{len(round_number[3])}"
    return written


def read_value(value: object, name: str) -> Term:
    """The closed term that a number, or the text of one, stands for."""
    try:
        return circuits.term_of(from_exact(notation.number(value, name)))
    except InputError:
        if not isinstance(value, str) or len(value) > limits.MAX_NUMBER_LENGTH:
            raise
    names = {"x": X}
    while found := _INNERMOST_ROOT.search(value):
        ends = [fmpq(notation.number(end, name)) for end in found.groups()[1:]]
        f, label = parse(found[1], names), f"root{len(names)}_"
        names[label] = root(X, f, *ends)
        value = value[: found.start()] + label + value[found.end() :]
    term = parse(value, names)
    if term.sort != REAL or term.variables:
        raise InputError(f"{name} is not a number")
    return term


def _family_name(family: Term) -> str:
    return "t" if family is ARGUMENTS else family.data[0]


def _name(unknown: Term, proposition: Proposition) -> str:
    family, indices = family_and_indices(unknown)
    name = "_".join(map(str, (_family_name(family), *indices)))
    is_taken = indices and any(x.data[0] == name for x in proposition.variables)
    return f"{_family_name(family)}[{', '.join(map(str, indices))}]" if is_taken else name


def _needed(proposition: Proposition, point: Point) -> frozenset[Term]:
    """The variables, and the entries that the proposition mentions at this point's integers."""
    found = frozenset(x for x in proposition.variables if x.sort == REAL)
    with suppress(CannotUnroll):
        integers = shapes(proposition).of(to_values({x: value for x, value in point.items() if x.is_integer}))
        return found | instance(proposition, integers, False).unknowns
    return found


def to_json(proposition: Proposition, point: Point) -> dict[str, Any]:
    """The value of each unknown, by its name. An entry that the point leaves out is 0."""
    missing = to_point(dict.fromkeys(_needed(proposition, point) - point.keys(), 0))
    values = {x: value_text(value) for x, value in (point | missing).items()}
    data, covered = proposition.theory.to_json(values)
    return data | {_name(x, proposition): value for x, value in values.items() if x not in covered}


def _entries(family: Term, proposition: Proposition, data: Mapping[str, Any]) -> dict[Term, str]:
    """The family's entries that have a value in the data, each with its name there."""
    found, start, count = {}, re.escape(_family_name(family)), family.sort.count("→")
    for name in data:
        if match := re.fullmatch(rf"{start}((?:_-?[0-9]{{1,5}})+|\[[-0-9, ]{{1,60}}\])", name):
            indices = [int(index) for index in re.findall("-?[0-9]{1,5}", match[1])]
            if len(indices) == count and _name(entry := family(*indices), proposition) == name:
                found[entry] = name
    return found


def from_json(proposition: Proposition, data: Any) -> Point:
    """The point in a counterexample. Anything malformed raises Rejected."""
    if not isinstance(data, Mapping) or not all(isinstance(name, str) for name in data):
        raise Rejected("a counterexample is a JSON object")
    try:
        data, names = proposition.theory.from_json(data), dict[Term, str]()
        for x in proposition.variables:
            names |= {x: x.data[0]} if x.sort == REAL else _entries(x, proposition, data)
        point = {x: read_value(data[name], name) for x, name in names.items() if name in data}
        if broken := [names[x] for x, value in point.items() if x.is_integer and not value.is_integer]:
            raise Rejected(f"{broken[0]} must be a whole number")
        if missing := sorted(_name(x, proposition) for x in _needed(proposition, point) - point.keys()):
            raise Rejected(f"the point has no value for {', '.join(missing)}")
    except (InputError, Undecided) as error:
        raise Rejected(str(error)) from None
    return point


def written_values(data: Mapping[str, Any], number: Callable[[Any], str] = str, row: str = "({})") -> dict[str, str]:
    """Each value of a counterexample in its JSON form, with `number` for a number and `row` around a list."""
    return {
        name: row.format(", ".join(map(number, value))) if isinstance(value, list) else number(value)
        for name, value in data.items()
    }


def describe(data: Mapping[str, Any]) -> str:
    """A counterexample in its JSON form, on one line.

    >>> describe({"d": 2, "h": ["0", "1", "0"], "beta": "log(2)"})
    'd = 2, h = (0, 1, 0), beta = log(2)'
    """
    return ", ".join(f"{name} = {value}" for name, value in written_values(data).items())
