"""The claims of one audit by their IDs: a user's own, and those of the default paper."""

import difflib
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from importlib import import_module
from pathlib import Path

from verify.claims.claim import Claim
from verify.claims.loading import in_natural_order, load, module_names
from verify.claims.obligations import step_of, with_premises
from verify.claims.paper import Paper
from verify.errors import InputError


class Catalogue(Mapping[str, Claim]):
    """The claims that `file` makes and those given, and unless it makes a Paper, those of the package `default`.

    That package has a `paper`. Each of its modules has one `claim`, is named after it, and is imported on first use.
    """

    def __init__(self, file: Path | None = None, default: str = "", claims: Iterable[Claim] = ()) -> None:
        package = import_module(default) if default else None
        home = Path(package.__path__[0]).resolve() if package else None
        self.file = file if file and file.resolve() != home else None
        self.source = (self.file, default)
        self.paper: Paper | None = package.paper if package else None
        self._modules = {name.replace("_", "-"): f"{default}.{name}" for name in (module_names(home) if home else ())}
        self.own: dict[str, Claim] = {}
        self.has_own_paper = False
        """Whether the user's claims are about `paper`, rather than beside it."""
        self._place = f"{file}: " if self.file else ""
        given = list(claims)
        self.can_be_reloaded = not given
        for claim in [*(self._made_by(self.file, default) if self.file else ()), *given]:
            self._add(claim)
        self.with_uses(self.own)

    def _made_by(self, file: Path, default: str) -> list[Claim]:
        made = load(file, default)
        imported = {self[name] for name, module in self._modules.items() if module in sys.modules}
        claims = [item for item in made if isinstance(item, Claim) and item not in imported]
        papers = [item for item in made if isinstance(item, Paper)]
        if not claims:
            raise InputError(f"{file} makes no Claim")
        if len(papers) > 1:
            raise InputError(f"{file} makes {len(papers)} Papers; give each a file or folder of its own")
        if papers:
            self.paper, self.has_own_paper, self._modules = papers[0], True, {}
        if papers and file.is_dir():  # modules that import each other make their claims out of order
            claims.sort(key=lambda claim: in_natural_order(claim.id))
        return claims

    def _add(self, claim: Claim) -> None:
        if claim.id in self.own:
            raise InputError(f"{self._place}the ID {claim.id} is already taken")
        if claim.id in self:
            raise InputError(
                f"{self._place}the ID {claim.id} is already taken by the paper; make a Paper to have IDs of your own"
            )
        if self.paper and claim.id in self.paper.pages:
            raise InputError(f"{self._place}the ID {claim.id} is already taken by a page of the report")
        self.own[claim.id] = claim

    def __contains__(self, name: object) -> bool:
        return name in self.own or name in self._modules

    def __getitem__(self, name: str) -> Claim:
        return self.own[name] if name in self.own else import_module(self._modules[name]).claim

    def __iter__(self) -> Iterator[str]:
        return iter((*self._modules, *self.own))

    def __len__(self) -> int:
        return len(self._modules) + len(self.own)

    def is_of_paper(self, name: str) -> bool:
        """Whether this is one of the claims of `paper`."""
        return name in (self.own if self.has_own_paper else self._modules)

    def module(self, name: str) -> str | None:
        """The module of the default paper that makes this claim."""
        return self._modules.get(name)

    def resolve(self, typed: str, place: str = "") -> str:
        """The ID that a user means by `lemma-2.3`, `Lemma 2.3`, `lemma2.3` or `2.3`."""
        name = "-".join(re.findall(r"[^\W\d_]+|\d+(?:\.\d+)*", typed.lower()))
        numbered = (other for other in self if re.fullmatch(f"[a-z]+-{re.escape(name)}", other) and name[0].isdigit())
        if found := next((other for other in (typed, name, *numbered) if other in self), None):
            return found
        close = difflib.get_close_matches(name, list(self), 1)
        raise InputError(
            f"{place}no claim has the ID {typed[:80]!r}" + (f"; did you mean {close[0]}?" if close else "")
        )

    def uses(self, name: str) -> list[str]:
        """The claims that this one names, and those whose statements its proof cites."""
        claim = self[name]
        named = [self.resolve(other, f"{self._place}{name}: ") for other in claim.uses]
        own = [step_of(part) for part in claim.parts]
        cited = set(with_premises(own)) - set(own)
        loaded = [other for other in self if other in self.own or self._modules[other] in sys.modules]
        proving = [other for other in loaded if cited and other != name and not cited.isdisjoint(self[other].parts)]
        return list(dict.fromkeys([*named, *proving]))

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
            raise InputError(f"{self._place}`uses` runs in a cycle: {' → '.join(error.args[1][::-1])}") from None
