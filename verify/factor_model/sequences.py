"""Symmetric concave sequences h: reading them, checking them, and building them from extreme rays."""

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


def _entries(text: str) -> list[str]:
    """Split at semicolons if there are any, else at commas, else at blanks."""
    text = text.strip()
    if text[:1] + text[-1:] in ("[]", "()", "{}"):
        text = text[1:-1].strip()
    text = text.removesuffix(",").removesuffix(";")
    if ";" in text:
        return [re.sub(r"^(\s*[^,\s]*[0-9]),(?![0-9]{3}\s*$)([0-9]+\s*)$", r"\1.\2", part) for part in text.split(";")]
    parts = text.split(",") if "," in text else re.split(r"(?<![/*(\s])\s+(?![/*()\s])", text)
    for part in parts:
        if re.search(r"[0-9)]\s+[-+]?[0-9.]", notation.plain_signs(part)):
            raise InputError(f"h: {part.strip()[:40]!r} mixes blanks with commas; write decimals with a point")
    return parts


def sequence(given: str | Iterable[object], k: int | None = None) -> tuple[Exact, ...]:
    """Read h from text, a family's name or a list of numbers, and check that it is symmetric and concave.

    >>> sequence("[0; 0.5; 0]"), sequence("quadratic", k=3)
    ((0, 1/2, 0), (0, 2, 2, 0))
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
    if not isinstance(given, Iterable) or isinstance(given, Set | Mapping | bytes) or getattr(given, "ndim", 1) != 1:
        raise InputError("h must be a list of numbers, such as [0, 1, 1, 0]")
    entries = _entries(given) if isinstance(given, str) else list(islice(given, limits.MAX_K + 2))
    if not 3 <= len(entries) <= limits.MAX_K + 1:
        raise InputError(f"h must have from 3 to {limits.MAX_K + 1:,} entries")
    if k is not None and len(entries) != k + 1:
        raise InputError(f"h has {len(entries)} entries, but k = {k} needs {k + 1}")
    h = tuple(notation.number(entry, f"h[{i}]") for i, entry in enumerate(entries))
    _check_shape(h, entries)
    return h


def _check_shape(h: tuple[Exact, ...], entries: Sequence[object]) -> None:
    def shown(*positions: int) -> str:
        typed = (entries[i] if isinstance(entries[i], str | float) else notation.text(h[i]) for i in positions)
        return ", ".join(f"h[{i}] = {' '.join(str(x).split())[:40]}" for i, x in zip(positions, typed, strict=True))

    k = len(h) - 1
    for i in range(k // 2 + 1):
        if exact.sign(h[i] - h[k - i]):
            raise InputError(f"h is not symmetric at index {i}: {shown(i, k - i)}")
    for i in range(1, k // 2 + 1):
        if exact.sign(2 * h[i] - h[i - 1] - h[i + 1]) < 0:
            raise InputError(f"h is not concave at index {i}: {shown(i - 1, i, i + 1)}")
