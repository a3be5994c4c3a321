"""What the benchmarks share: a row of the table, and ways to time a call or a command."""

import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

# A child starts out with its parent's peak memory, so a small process stands in between.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, status)
"""


def duration(seconds: float | None) -> str:
    if seconds is None:
        return ""
    return f"{seconds:.3g} s" if seconds >= 0.1 else f"{seconds * 1e3:.3g} ms"


@dataclass(frozen=True)
class Row:
    """One measurement. A row that counts something instead of timing it gives `note` and `holds`."""

    feature: str
    case: str
    seconds: float | None = None
    peer: str = ""
    peer_seconds: float | None = None
    least_ratio: float | None = None
    most_seconds: float | None = None
    megabytes: float | None = None
    most_megabytes: float | None = None
    note: str = ""
    holds: bool = True

    @property
    def ratio(self) -> float | None:
        return self.peer_seconds / self.seconds if self.peer_seconds and self.seconds else None

    @property
    def meets_targets(self) -> bool:
        return (
            self.holds
            and (self.least_ratio is None or (self.ratio or 0) >= self.least_ratio)
            and (self.most_seconds is None or (self.seconds or 0) <= self.most_seconds)
            and (self.most_megabytes is None or (self.megabytes or 0) <= self.most_megabytes)
        )

    @property
    def ratio_text(self) -> str:
        return f"{self.ratio:,.{1 if self.ratio < 100 else 0}f}×" if self.ratio else ""

    @property
    def targets_text(self) -> str:
        targets = [
            f"≥ {self.least_ratio:g}×" if self.least_ratio else "",
            f"≤ {duration(self.most_seconds)}" if self.most_seconds else "",
            f"≤ {self.most_megabytes:.0f} MB" if self.most_megabytes else "",
        ]
        text = ", ".join(filter(None, targets))
        return text if self.meets_targets else f"{text} **missed**".strip()


def timed(call: Callable[[], object], repeats: int = 5, patience: float = 2.0) -> float:
    """The least wall time of up to `repeats` calls. Repeating stops once `patience` seconds are spent."""
    times: list[float] = []
    while len(times) < repeats and sum(times) < patience:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return min(times)


def command(*arguments: object, statuses: tuple[int, ...] = (0,), checkout: Path | None = None) -> tuple[float, float]:
    """The wall time of `bethe-verify` with these arguments, and the peak megabytes of its largest process.

    `checkout` is the folder of another version, to run in its place.
    """
    words = [sys.executable, "-m", "verify", *map(str, arguments)]
    seconds, peak, status = subprocess.check_output([sys.executable, "-c", _LAUNCHER, *words], cwd=checkout).split()
    if int(status) not in statuses:
        raise subprocess.CalledProcessError(int(status), words)
    return float(seconds), int(peak) / (1 << 20 if sys.platform == "darwin" else 1 << 10)
