"""Classify many models over a range of (d, k), into a table and a map. A run that was stopped resumes."""

import csv
import io
import json
import os
import random
import re
import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from flint import fmpq

from verify import figures, files, limits, parallel
from verify.errors import InputError, Undecided
from verify.formulas import sequences
from verify.formulas.quantities import Formulas
from verify.numeric import notation
from verify.numeric.exact import Exact
from verify.phases.diagram import phase_diagram
from verify.phases.plots import map_figure

if TYPE_CHECKING:
    from matplotlib.figure import Figure

COLUMNS = (
    *("d", "k", "sample", "h", "transition", "lemma_2", "theorem_3"),
    *("beta_c_lo", "beta_c_hi", "folds", "coexistence", "reason"),
)
_DIGITS = 10
_PRECISION_LOCK = threading.Lock()  # Arb's precision is shared by the threads of a Dask worker
Task = tuple[int, int, int, int]  # d, k, sample, seed


def sample_sequence(d: int, k: int, sample: int, seed: int) -> tuple[Exact, ...]:
    """The named families first; then random mixtures of extreme rays, from a single ray to all of them.

    >>> sample_sequence(3, 4, 0, seed=0)
    (0, 1, 1, 1, 0)
    """
    if sample < len(sequences.FAMILIES):
        return sequences.sequence(list(sequences.FAMILIES)[sample], k)
    generator, count = random.Random(f"{seed} {d} {k} {sample}"), k // 2
    chosen = generator.sample(range(count), generator.choice([min(2, count), generator.randint(1, count)]))
    return sequences.from_rays(k, [fmpq(round(100 ** generator.random()) * (j in chosen)) for j in range(count)])


def classify(task: Task) -> list[str]:
    """One row of the table.

    >>> classify((4, 5, 0, 0))[3:7]
    ['0 1 1 1 1 0', 'discontinuous', 'fails', 'fails']
    """
    h = sample_sequence(*task)
    model = [*map(str, task[:3]), " ".join(map(notation.text, h))]
    try:
        with _PRECISION_LOCK:
            diagram = phase_diagram(Formulas(task[0], h=h), _DIGITS)
    except Undecided as error:
        return [*model, *["undecided"] * 3, *[""] * 4, str(error)]
    beta_c = diagram.beta_c.to_json().values() if diagram.beta_c else ("inf", "inf")
    counts = ("" if diagram.reason else str(len(points)) for points in (diagram.folds, diagram.coexistence))
    return [*model, diagram.transition, diagram.lemma_2, diagram.theorem_3, *beta_c, *counts, diagram.reason or ""]


@dataclass(frozen=True)
class Atlas:
    """A finished atlas: its folder, and for each (d, k) the count of each verdict on Theorem 3."""

    folder: Path
    verdicts: dict[tuple[int, int], Counter[str]]

    @property
    def totals(self) -> Counter[str]:
        """The count of each verdict over all models."""
        return sum(self.verdicts.values(), Counter())

    def plot(self) -> "Figure":
        """The map of where the theorem holds."""
        return map_figure(self.verdicts)

    def __repr__(self) -> str:
        totals = self.totals
        return (
            f"{totals.total():,} models: Theorem 3 holds for {totals['holds']:,}, fails for {totals['fails']:,} and is"
            f" undecided for {totals['undecided']:,}. The table and the map are in {self.folder}"
        )

    def _repr_png_(self) -> bytes:
        return figures.rendered(self.plot(), "png")


def _degrees(name: str, given: str | int | Iterable[int], most: int) -> list[int]:
    """Degrees from a number, a collection, or text such as 2..10 or 3,5,8..12."""
    if not isinstance(given, str):
        degrees = {limits.within(name, n, 2, most) for n in (given if isinstance(given, Iterable) else [given])}
    else:
        degrees = set()
        for part in notation.plain_signs(given).split(","):
            if not (match := re.fullmatch(r"\s*([0-9]{1,20})\s*(?:(?:\.\.\.?|…|-)\s*([0-9]{1,20})\s*)?", part)):
                raise InputError(f"{name}: {given[:40]!r} is not a range such as 2..10 or 3,5,8")
            first, last = (limits.within(name, int(end or match[1]), 2, most) for end in match.groups())
            if first > last:
                raise InputError(f"{name}: the range {part.strip()} runs backwards")
            degrees.update(range(first, last + 1))
    if not degrees:
        raise InputError(f"{name}: the range is empty")
    return sorted(degrees)


def _line(row: Iterable[str]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerow(row)
    return text.getvalue().encode()


def _open_run(folder: Path, settings: dict[str, object]) -> Path:
    """The table of this run, begun if it is new, and without a last line that a kill cut short."""
    record, table = folder / "run.json", folder / "atlas.csv"
    text = json.dumps(settings) + "\n"
    if files.read_text(record).strip() != text.strip() if record.exists() else table.exists():
        raise InputError(f"{folder} holds an atlas with other settings; repeat those, or choose another folder")
    if not table.exists():
        files.write_whole({record: text.encode(), table: _line(COLUMNS)})
    with table.open("rb") as stream:
        if stream.readline().decode("utf-8-sig", "replace").rstrip() != ",".join(COLUMNS):
            raise InputError(f"{table}: the first line is not the header of an atlas")
        whole = stream.tell() + sum(len(line) for line in stream if line.endswith(b"\n"))
    os.truncate(table, whole)
    return table


def _rows(table: Path, wanted: Callable[[int, int, int], bool]) -> dict[tuple[int, ...], bytes]:
    """The lines already written, by d, k and sample."""
    rows: dict[tuple[int, ...], bytes] = {}
    with table.open(encoding="utf-8", errors="replace") as stream:
        for number, line in enumerate(stream, 1):
            if number > 1 and line.strip():
                row = next(csv.reader([line[: csv.field_size_limit()]]))
                key = tuple(int(cell) for cell in row[:3] if re.fullmatch("[0-9]{1,9}", cell))
                if len(row) != len(COLUMNS) or len(key) != 3 or not wanted(*key):
                    raise InputError(f"{table}, line {number}: not a row of this atlas; delete the line to go on")
                rows[key] = _line(row)
    return rows


def _on_cluster(address: str, tasks: Iterable[Task]) -> Iterator[list[str]]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError("a scheduler needs Dask: install bethe-verify[cluster]") from None
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address[:80]}: {error}") from None
    with client:
        window = max(16, 4 * sum(client.nthreads().values()))
        try:
            yield from parallel.completed(client.get_executor(pure=False), classify, tasks, window)
        except KilledWorker:
            raise Undecided("the cluster's workers were killed; run again to resume") from None


def atlas(
    d: str | int | Iterable[int],
    k: str | int | Iterable[int],
    out: str | os.PathLike[str],
    *,
    samples: int = 10,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Atlas:
    """Classify `samples` models for each (d, k), and write atlas.csv, map.svg and run.json in the folder `out`.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     atlas("3..4", 5, folder, samples=1, jobs=1).verdicts
    {(3, 5): Counter({'holds': 1}), (4, 5): Counter({'fails': 1})}
    """
    ds, ks, jobs = _degrees("d", d, limits.MAX_D), _degrees("k", k, limits.MAX_K), parallel.job_count(jobs)
    samples, seed = (
        limits.within("samples", samples, 1, limits.MAX_SAMPLES),
        limits.within("seed", seed, 0, limits.MAX_SEED),
    )
    total = limits.within("the number of models", len(ds) * len(ks) * samples, 1, limits.MAX_ATLAS_MODELS)
    table = _open_run(Path(out), {"version": 1, "d": ds, "k": ks, "samples": samples, "seed": seed})
    d_set, k_set = set(ds), set(ks)
    rows = _rows(table, lambda d, k, sample: d in d_set and k in k_set and sample < samples)
    tasks = ((d, k, n, seed) for d in ds for k in ks for n in range(samples) if (d, k, n) not in rows)
    jobs = max(1, min(jobs, total - len(rows)))
    with table.open("ab") as stream:
        for row in _on_cluster(scheduler, tasks) if scheduler else parallel.unordered(classify, tasks, jobs):
            rows[tuple(map(int, row[:3]))] = line = _line(row)
            stream.write(line)
            stream.flush()
            progress(len(rows), total)
    ordered = [rows[key] for key in sorted(rows)]
    verdicts: dict[tuple[int, int], Counter[str]] = defaultdict(Counter)
    for row in csv.reader(line.decode() for line in ordered):
        verdicts[int(row[0]), int(row[1])][row[COLUMNS.index("theorem_3")]] += 1
    result = Atlas(Path(out), dict(verdicts))
    contents = b"".join([_line(COLUMNS), *ordered])
    files.write_whole({table: contents, table.with_name("map.svg"): figures.rendered(result.plot())})
    return result
