"""Classify many models over a range of (d, k), into a table and a map. A run that was stopped resumes."""

import os
import random
import re
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from flint import fmpq

from verify import figures, files, limits, parallel
from verify.errors import InputError, Undecided
from verify.factor_model import sequences
from verify.factor_model.quantities import Formulas
from verify.numeric import notation
from verify.numeric.exact import Exact
from verify.phases.atlas_table import AtlasTable
from verify.phases.cluster import on_cluster
from verify.phases.diagram import phase_diagram
from verify.phases.plots import MAP_LEGEND, map_figure

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_DIGITS = 10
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
    sizes = [round(100 ** generator.random()) for _ in range(count)]
    return sequences.from_rays(k, [fmpq(size if j in chosen else 0) for j, size in enumerate(sizes)])


def classify(task: Task) -> list[str]:
    """One row of the table.

    >>> classify((4, 5, 0, 0))[3:7]
    ['0 1 1 1 1 0', 'discontinuous', 'fails', 'fails']
    """
    h = sample_sequence(*task)
    model = [*map(str, task[:3]), " ".join(map(notation.text, h))]
    try:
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
        models = "1 model" if totals.total() == 1 else f"{totals.total():,} models"
        return (
            f"{models}: Theorem 3 holds for {totals['holds']:,}, fails for"
            f" {totals['fails']:,} and is undecided for {totals['undecided']:,}."
            f" The table and the map are in {self.folder}"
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


def _refuse_a_foreign_map(folder: Path) -> None:
    """A map is ours to replace only if it lies beside a run's record, and has our legend."""
    path = folder / "map.svg"
    if not os.path.lexists(path):
        return
    if (folder / "run.json").exists() and path.is_file():
        with path.open("rb") as stream:
            if f"<!-- {MAP_LEGEND} -->".encode() in stream.read(limits.MAX_FILE_BYTES):
                return
    raise InputError(f"{path} was not written by an atlas there; move it, or choose another folder")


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
    folder = Path(out).expanduser()
    _refuse_a_foreign_map(folder)
    with files.sole_use(folder):
        table = AtlasTable(folder, ds, ks, samples, seed)
        tasks = ((*model, seed) for model in table.missing())
        jobs = max(1, min(jobs, total - table.done))
        rows = (
            parallel.unordered(classify, tasks, jobs) if scheduler is None else on_cluster(classify, tasks, scheduler)
        )
        with closing(rows):
            for row in rows:
                table.append(row)
                progress(table.done, total)
        result = Atlas(folder, table.finish())
        figures.save(result.plot(), folder / "map.svg")
    return result
