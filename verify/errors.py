"""The ways in which a computation ends without an answer."""


class InputError(ValueError):
    """The input is malformed or past a limit. The message is one line and names the cause."""


class Undecided(Exception):
    """A budget of time, size or precision ran out. The message gives the reason."""


class Rejected(Exception):
    """The checker did not accept a certificate or a step. This says nothing about the statement's truth."""


class Inconsistent(Exception):
    """Two rigorous computations disagree. That is a fault in this program or in a library, and no verdict is given."""
