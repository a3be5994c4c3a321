"""Sequences h: reading them, testing their shape, and building the symmetric concave ones from extreme rays."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from itertools import accumulate, islice

from flint import fmpq

from verify import limits
from verify.errors import InputError
from verify.numeric import exact, notation
from verify.numeric.exact import Exact

FAMILIES: dict[str, Callable[[int, int], int]] = {
    "unanimity": lambda i, k: min(i, k - i, 1),
    "quadratic": lambda i, k: i * (k - i),
}


def from_rays(k: int, coefficients: Sequence[fmpq]) -> tuple[fmpq, ...]:
    """h_i = Σ_j c_j·min(i, k − i, j) for j = 1…⌊k/2⌋. With c_j ≥ 0 these are all the sequences with h_0 = 0."""
    increments = reversed(list(accumulate(reversed(coefficients))))
    half = [fmpq(0), *accumulate(increments)]
    return tuple(half[min(i, k - i)] for i in range(k + 1))


def _with_decimal_point(entry: str) -> str:
    """0,125 has a decimal comma. 1,125 may have a thousands separator instead, so it is left to be refused."""
    if re.fullmatch(r"\s*\D?[1-9][0-9]{0,2},[0-9]{3}\s*", entry):
        return entry
    return re.sub(r"^(\s*[^,\s]*[0-9]),([0-9]+\s*)$", r"\1.\2", entry)


def _entries(name: str, text: str) -> list[str]:
    """Split at semicolons if there are any, else at commas, else at blanks."""
    text = re.sub(rf"^{name}\s*=", "", text.strip()).strip()  # as our own output has it
    if text[:1] + text[-1:] in ("[]", "()", "{}"):
        text = text[1:-1].strip()
    text = text.removesuffix(",").removesuffix(";")
    if ";" in text:
        return [_with_decimal_point(part) for part in text.split(";")]
    parts = text.split(",") if "," in text else re.split(r"(?<![/*(\s])\s+(?![/*()\s])", text)
    for part in parts:
        if re.search(r"[0-9)]\s+[-+]?[0-9.]", notation.plain_signs(part)):
            raise InputError(f"{name}: {part.strip()[:40]!r} mixes blanks with commas; write decimals with a point")
    return parts


def _read(name: str, given: object, k: int | None) -> tuple[Exact, ...]:
    """One number for each count of ones, 0 to k."""
    if not isinstance(given, Iterable) or isinstance(given, Set | Mapping | bytes) or getattr(given, "ndim", 1) != 1:
        raise InputError(f"{name} must be a list of numbers, such as [0, 1, 1, 0]")
    entries = _entries(name, given) if isinstance(given, str) else list(islice(given, limits.MAX_K + 2))
    if not 3 <= len(entries) <= limits.MAX_K + 1:
        raise InputError(f"{name} must have from 3 to {limits.MAX_K + 1:,} entries")
    if k is not None and len(entries) != k + 1:
        raise InputError(f"{name} has {len(entries)} entries, but k = {k} needs {k + 1}")
    return tuple(notation.number(entry, f"{name}[{i}]") for i, entry in enumerate(entries))


def sequence(given: str | Iterable[object], k: int | None = None) -> tuple[Exact, ...]:
    """Read h from text, a family's name or a list of numbers. It need not be symmetric or concave.

    >>> sequence("[0; 0.5; 1]"), sequence("quadratic", k=3)
    ((0, 1/2, 1), (0, 2, 2, 0))
    """
    if k is not None:
        k = limits.within("k", k, 2, limits.MAX_K)
    if isinstance(given, str) and given.strip().isalpha():
        family = FAMILIES.get(given.strip().lower())
        if family is None:
            raise InputError(f"h: unknown family {given.strip()[:40]!r}; give numbers, {' or '.join(FAMILIES)}")
        if k is None:
            raise InputError(f"h: the family {given.strip()} needs k as well")
        return tuple(fmpq(family(i, k)) for i in range(k + 1))
    return _read("h", given, k)


def weights(given: str | Iterable[object], k: int | None = None) -> tuple[fmpq, ...]:
    """Read the weights w_0, …, w_k of a factor. They are rational and not negative, and a zero forbids a state.

    >>> weights("1, 0.5, 0")
    (1, 1/2, 0)
    """
    w = _read("weights", given, k if k is None else limits.within("k", k, 2, limits.MAX_K))
    for i, value in enumerate(w):
        if not isinstance(value, fmpq) or value < 0:
            raise InputError(f"weights[{i}] must be rational and not negative, and is {notation.text(value)[:40]}")
    if not (any(w[1:]) and any(w[:-1])):
        raise InputError("these weights allow at most one state of the whole graph, so there is nothing to solve")
    return w


def _shown(h: Sequence[Exact], *positions: int) -> str:
    return ", ".join(f"h[{i}] = {notation.text(h[i])[:40]}" for i in positions)


def why_not_symmetric(h: Sequence[Exact]) -> str | None:
    """A sentence that names the first i with h_i ≠ h_{k−i}, or None if h is symmetric."""
    k = len(h) - 1
    for i in range(k // 2 + 1):
        if h[i] != h[k - i] and exact.sign(h[i] - h[k - i]):
            return f"h is not symmetric at index {i}: {_shown(h, i, k - i)}"
    return None


def why_not_concave(h: Sequence[Exact]) -> str | None:
    """A sentence that names the first i with 2 h_i < h_{i−1} + h_{i+1}, or None if h is concave."""
    for i in range(1, len(h) - 1):
        if exact.sign(2 * h[i] - h[i - 1] - h[i + 1]) < 0:
            return f"h is not concave at index {i}: {_shown(h, i - 1, i, i + 1)}"
    return None


def is_symmetric(h: Sequence[Exact]) -> bool:
    """Whether h_i = h_{k−i} for every i."""
    return why_not_symmetric(h) is None


def is_concave(h: Sequence[Exact]) -> bool:
    """Whether 2 h_i ≥ h_{i−1} + h_{i+1} for every i."""
    return why_not_concave(h) is None


def symmetric_concave(given: str | Iterable[object], k: int | None = None) -> tuple[Exact, ...]:
    """Read h as `sequence` does, and refuse it unless it meets the paper's hypotheses."""
    h = sequence(given, k)
    if complaint := why_not_symmetric(h) or why_not_concave(h):
        raise InputError(complaint)
    return h
