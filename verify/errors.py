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
    """A proof was not found or not accepted. This says nothing about the statement's truth."""


class InvalidProof(Rejected):
    """The kernel was given a malformed term, or an inference that does not hold."""


class TooLarge(Rejected):
    """An inference may hold, but checking it would pass a limit on size."""


class Imprecise(Rejected):
    """An inference may hold, but the balls are too wide to show it."""


class Inconsistent(Exception):
    """Two rigorous computations disagree. That is a fault in this program or in a library, and no verdict is given."""
