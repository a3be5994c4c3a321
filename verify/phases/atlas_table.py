"""The table of an atlas, on disk. Memory holds only where each model's row starts."""

import csv
import io
import json
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

import numpy as np

from verify import files
from verify.errors import InputError

COLUMNS = (
    *("d", "k", "sample", "h", "transition", "lemma_2", "theorem_3"),
    *("beta_c_lo", "beta_c_hi", "folds", "coexistence", "reason"),
)


def _line(row: Iterable[str]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerow(row)
    return text.getvalue().encode()


def _cells(line: bytes) -> list[str]:
    try:
        return next(csv.reader([line.decode("utf-8-sig", "replace")]))
    except csv.Error:
        return []


class AtlasTable:
    """The table of the run with these settings: begun if it is new, and without a last line that a kill cut short."""

    def __init__(self, folder: Path, ds: list[int], ks: list[int], samples: int, seed: int) -> None:
        self._path, record = folder / "atlas.csv", folder / "run.json"
        self._ds, self._ks = ({degree: n for n, degree in enumerate(degrees)} for degrees in (ds, ks))
        self._starts = np.zeros((len(ds), len(ks), samples), np.int64)  # 0 while the row is missing
        settings = json.dumps({"format": 1, "d": ds, "k": ks, "samples": samples, "seed": seed})
        if files.read_text(record).strip() != settings if record.exists() else self._path.exists():
            raise InputError(f"{folder} holds an atlas with other settings; repeat those, or choose another folder")
        if not self._path.exists():
            files.write_whole({record: f"{settings}\n".encode(), self._path: _line(COLUMNS)})
        os.truncate(self._path, self._read())
        self.done = int(np.count_nonzero(self._starts))

    def _place(self, row: list[str]) -> tuple[int, int, int] | None:
        key = [int(cell) for cell in row[:3] if re.fullmatch("[0-9]{1,9}", cell)]
        if len(row) != len(COLUMNS) or len(key) != 3:
            return None
        d, k, sample = key
        is_ours = d in self._ds and k in self._ks and sample < self._starts.shape[2]
        return (self._ds[d], self._ks[k], sample) if is_ours else None

    def _read(self) -> int:
        """Note where each whole row starts, and return where the last one ends."""
        with self._path.open("rb") as stream:
            header = stream.readline()
            if _cells(header) != list(COLUMNS) or not header.endswith(b"\n"):
                raise InputError(f"{self._path}: the first line is not the header of an atlas")
            end = len(header)
            for number, line in enumerate(stream, 2):
                if not line.endswith(b"\n"):
                    break
                if place := self._place(_cells(line)):
                    self._starts[place] = end
                elif line.strip():
                    raise InputError(f"{self._path}, line {number}: not a row of this atlas; delete the line to go on")
                end += len(line)
        return end

    def missing(self) -> Iterator[tuple[int, int, int]]:
        """The d, k and sample of each model that has no row yet."""
        for d, plane in zip(self._ds, self._starts, strict=True):
            for k, starts in zip(self._ks, plane, strict=True):
                yield from ((d, k, sample) for sample, start in enumerate(starts) if not start)

    def append(self, row: list[str]) -> None:
        """Write one more row."""
        with files.named(self._path), self._path.open("ab") as stream:
            self._starts[self._place(row)] = stream.tell()
            stream.write(_line(row))
        self.done += 1

    def _rows(self) -> Iterator[list[str]]:
        with self._path.open("rb") as stream:
            for start in self._starts.flat:
                stream.seek(int(start))
                yield _cells(stream.readline())

    def finish(self) -> dict[tuple[int, int], Counter[str]]:
        """Sort the full table by d, k and sample, and count for each (d, k) the verdicts on Theorem 3."""
        counts: dict[tuple[int, int], Counter[str]] = defaultdict(Counter)
        for row in self._rows():
            counts[int(row[0]), int(row[1])][row[COLUMNS.index("theorem_3")]] += 1
        files.write_whole({self._path: map(_line, chain([COLUMNS], self._rows()))})
        return dict(counts)
