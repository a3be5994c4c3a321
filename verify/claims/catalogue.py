"""Find the claims: the paper's, one module each in `proofs_checks`, and those of a user's file."""

import difflib
import pkgutil
import re
import sys
import traceback
from collections.abc import Iterable, Iterator, Mapping
from contextlib import redirect_stdout
from functools import cache
from graphlib import CycleError, TopologicalSorter
from importlib import import_module
from pathlib import Path

from verify import files
from verify.claims.claim import Claim, collected
from verify.claims.obligations import step_of, with_premises
from verify.errors import InputError

_PAPER = "proofs_checks"


def _paper_order(name: str) -> tuple[float, str]:
    number = re.match(r"(?:lemma|theorem)-(\d+)", name)
    return int(number[1]) if number else float("inf"), name


@cache
def paper_ids() -> tuple[str, ...]:
    """The IDs of the paper's claims, in the paper's order. A module is named after its claim."""
    modules = pkgutil.iter_modules(import_module(_PAPER).__path__)
    return tuple(sorted((module.name.replace("_", "-") for module in modules if not module.ispkg), key=_paper_order))


def _run(path: Path) -> list[tuple[Claim, int]]:
    """Run a user's file as the Python program that it is, and return each claim that it makes, with its line."""
    source, name = files.read_text(path), str(path)
    sys.path.insert(0, str(path.resolve().parent))
    try:
        with collected(name) as made, redirect_stdout(sys.stderr):
            exec(compile(source, name, "exec"), {"__name__": path.stem, "__file__": name})
    except SyntaxError as error:
        raise InputError(f"{error.filename or path}, line {error.lineno}: {error.msg}") from None
    except (Exception, SystemExit) as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == name]
        cause = error if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        raise InputError(f"{path}, line {lines[-1] if lines else 1}: {cause}") from None
    finally:
        del sys.path[0]
    if not made:
        raise InputError(f"{path} makes no Claim")
    return made


class Catalogue(Mapping[str, Claim]):
    """All claims by ID. The paper's are imported on first use."""

    def __init__(self, file: Path | None = None, claims: Iterable[Claim] = ()) -> None:
        self.own: dict[str, Claim] = {}
        self._places: dict[str, str] = {}
        for claim, line in [*(_run(file) if file else ()), *((claim, 0) for claim in claims)]:
            place = f"{file}, line {line}: " if line else ""
            if claim.id in self:
                raise InputError(
                    f"{place}the ID {claim.id} is already taken" + " by the paper" * (claim.id not in self.own)
                )
            self.own[claim.id], self._places[claim.id] = claim, place
        self.with_uses(self.own)

    def __contains__(self, name: object) -> bool:
        return name in self.own or name in paper_ids()

    def __getitem__(self, name: str) -> Claim:
        if name not in self:
            raise KeyError(name)
        return self.own[name] if name in self.own else import_module(f"{_PAPER}.{name.replace('-', '_')}").claim

    def __iter__(self) -> Iterator[str]:
        return iter((*paper_ids(), *self.own))

    def __len__(self) -> int:
        return len(paper_ids()) + len(self.own)

    def place(self, name: str) -> str:
        """Where a user's claim is made, as the start of a message."""
        return self._places.get(name, "")

    def resolve(self, typed: str, place: str = "") -> str:
        """The ID that a user means by `lemma-11`, `Lemma 11`, `lemma11` or `11`."""
        name = "-".join(re.findall(r"[^\W\d_]+|\d+", typed.lower()))
        if found := next((n for n in (typed, name, f"lemma-{name}", f"theorem-{name}") if n in self), None):
            return found
        close = difflib.get_close_matches(name, list(self), 1)
        raise InputError(
            f"{place}no claim has the ID {typed[:80]!r}" + (f"; did you mean {close[0]}?" if close else "")
        )

    def uses(self, name: str) -> list[str]:
        """The claims that this one names, and those whose statements its proof cites."""
        claim = self[name]
        own = [step_of(part) for part in claim.parts]
        cited = set(with_premises(own)) - set(own)
        loaded = [n for n in self if cited and (n in self.own or f"{_PAPER}.{n.replace('-', '_')}" in sys.modules)]
        proving = [n for n in loaded if n != name and not cited.isdisjoint(self[n].parts)]
        return list(dict.fromkeys([*(self.resolve(n, self.place(name)) for n in claim.uses), *proving]))

    def with_uses(self, names: Iterable[str]) -> list[str]:
        """These claims and all that they use, each after what it uses."""
        graph, waiting = {}, list(names)
        while waiting:
            if (name := waiting.pop()) not in graph:
                graph[name] = self.uses(name)
                waiting += graph[name]
        try:
            return list(TopologicalSorter(graph).static_order())
        except CycleError as error:
            cycle = error.args[1][::-1]
            raise InputError(f"{self.place(cycle[0])}`uses` runs in a cycle: {' → '.join(cycle)}") from None
