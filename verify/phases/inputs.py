"""The reading of β, of the field and of ranges of either. Models and finite graphs share it."""

import re

from flint import fmpq

from verify.errors import InputError
from verify.numeric import exact, notation
from verify.numeric.enclosure import Enclosure
from verify.numeric.exact import Exact

_DOTS = re.compile(r"\.\.\.?|…")


def _one_number(value: object, name: str) -> Exact:
    if not isinstance(value, Enclosure):
        if isinstance(value, str) and ".." in value:
            raise InputError(f"{name}: {value[:40]!r} is a range, where one number is needed")
        return notation.number(value, name)
    if value.lo != value.hi:
        raise InputError(
            f"{name} must be exact, and an enclosure is an interval: pass its end .lo or .hi for a value just to one"
            " side, or the exact form, such as 'log(3)'"
        )
    return value.lo


def inverse_temperature(beta: object) -> Exact:
    """β as an exact number, which must not be negative.

    >>> inverse_temperature(0.1)
    1/10
    """
    value = _one_number(beta, "β")
    if exact.sign(value) < 0:
        raise InputError(f"β must not be negative, and is {notation.text(value)[:40]}")
    return value


def external_field(field: object) -> Exact:
    """The field B as an exact number.

    >>> external_field("−3/2")
    -3/2
    """
    return fmpq(field) if type(field) is int else _one_number(field, "the field")


def is_range(given: object) -> bool:
    """Whether this is meant as a range: text such as 0..2, or a pair."""
    return isinstance(given, tuple | list) or (isinstance(given, str) and bool(_DOTS.search(given.strip(" …"))))


def ends_of(given: object, name: str) -> tuple[object, object]:
    """The two ends of a range, not yet read as numbers.

    >>> ends_of("0.5..log(3)", "β")
    ('0.5', 'log(3)')
    """
    ends = _DOTS.split(given) if isinstance(given, str) else given
    if not isinstance(ends, tuple | list) or len(ends) != 2 or any(isinstance(e, str) and not e.strip() for e in ends):
        raise InputError(f"{name}: a range has two ends, as in 0..2")
    if isinstance(given, str) and re.search(r"\.\.\.[0-9]", given):
        raise InputError(f"{name}: three dots before a digit are ambiguous; write a range as 0..5 or 0..0.5")
    return ends[0], ends[1]
