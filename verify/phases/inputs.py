"""The reading of β, which models and finite graphs share."""

from verify.errors import InputError
from verify.numeric import exact, notation
from verify.numeric.exact import Exact


def inverse_temperature(beta: object) -> Exact:
    """β as an exact number, which must not be negative.

    >>> inverse_temperature(0.1)
    1/10
    """
    value = notation.number(beta, "β")
    if exact.sign(value) < 0:
        raise InputError(f"β must not be negative, and is {notation.text(value)[:40]}")
    return value
