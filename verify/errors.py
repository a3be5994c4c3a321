"""The ways in which a computation ends without an answer."""


class InputError(ValueError):
    """The input is malformed or past a limit. The message is one line and names the cause.

    >>> from verify import Model
    >>> Model(d=1)
    Traceback (most recent call last):
    verify.errors.InputError: d must be from 2 to 1,000,000, not 1
    """


class Undecided(Exception):
    """A budget of time, size or precision ran out. The message gives the reason.

    >>> from flint import arb
    >>> from verify import Enclosure
    >>> Enclosure.of(1 / arb(0))
    Traceback (most recent call last):
    verify.errors.Undecided: a value is indeterminate or too large to write out
    """


class Rejected(Exception):
    """The checker did not accept a certificate or a step. This says nothing about the statement's truth."""


class Inconsistent(Exception):
    """Two rigorous computations disagree. That is a fault in this program or in a library, and no verdict is given."""
