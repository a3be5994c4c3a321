"""Every limit on input, in one place. docs/limits.md lists them."""

from verify.errors import InputError

MAX_D = 1_000_000
MAX_K = 1_000
MAX_DIGITS = 10_000
MAX_NUMBER_LENGTH = 25_000  # characters in one number
MAX_STATEMENT_LENGTH = 200_000  # characters in one formula given as text
MAX_DERIVATIVE_ORDER = 100
MAX_DECIMAL_EXPONENT = 10_000  # the n of 1en, either sign
MAX_EXACT_BITS = 1 << 24  # size of an exact power that we are willing to compute
MAX_PRECISION = 1 << 18  # bits
MAX_ID_LENGTH = 80
MAX_BOXES = 1_000_000  # in one branch and bound
MAX_BOX_BITS = 4_096
MAX_TERMS = 2_000_000  # of a polynomial in the kernel
MAX_TERM_DEPTH = 300
MAX_POWER = 100_000  # a whole exponent in a term
MAX_WRITTEN_OUT = 20_000  # terms of a sum that the kernel writes out
MAX_PRINTED_LENGTH = 1 << 22  # characters of a term that the kernel prints
MAX_SEED = 1 << 128
MAX_SAMPLES = 10_000_000
MAX_CERTIFIED_K = 64  # --max-k
MAX_JOBS = 1_024
MAX_FILE_BYTES = 64 << 20  # a certificate, a graph or a file of claims
MAX_ATLAS_MODELS = 10_000_000
MAX_STEPS = 100_000  # of a sweep
MAX_PHASE_PLANE_K = 64
MAX_PHASE_PLANE_STRENGTH = 1_000  # β times the distance of h from the line through its ends
MAX_GRAPH_EDGES = 10_000_000  # of a graph that we construct
MAX_PLANE_ORDER = 211  # the largest q for which PG(2,q) is within that
MAX_COUNTING_BYTES = 3 << 30  # memory for the density of states
MAX_COUNTING_STEPS = 10**12
MAX_COUNTED_VARIABLES = 2_000  # the search for an order of elimination is cubic in it
MAX_DRAWN = 10**100  # an energy or β in a figure, which is drawn in floating point


def within(name: str, value: object, least: int, most: int) -> int:
    """Return `value` as an int, or refuse it unless it is a whole number from `least` to `most`."""
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise InputError(f"{name} must be a whole number, not {value!r}")
    number: int = value.__index__()
    if not least <= number <= most:
        shown = number if number.bit_length() < 100 else "a number that large"
        raise InputError(f"{name} must be from {least:,} to {most:,}, not {shown}")
    return number
