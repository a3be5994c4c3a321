"""Hunt for a counterexample to a statement, or to its instances at many k where its sums have a symbolic length."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from flint import fmpq
from sympy import Expr

from verify import limits
from verify.checker.context import Context
from verify.checker.instances import all_indices, indices, written_out
from verify.checker.statements import Statement
from verify.errors import InputError, Rejected
from verify.numeric.exact import Exact
from verify.provers.hunting import Found, Hunt
from verify.provers.ranges import constant_ends, rational_beyond
from verify.provers.shrinking import shrink

Choice = tuple[int, ...]  # a value for each index, k first
_STEPS = (range(5), range(5, 11), (13, 17, 22, 30, 46, 62))  # above the least k, at each effort
_ROUNDS = 9  # for a statement with no index


class Hunts:
    """`found` holds a counterexample by name, indices included, once there is one."""

    def __init__(self, statement: Statement, seed: int) -> None:
        self.statement, self.seed, self.indices = statement, seed, indices(statement)
        self.found: dict[str, Exact] | None = None
        self.hunts: dict[Choice, Hunt] = {} if self.indices else {(): Hunt(written_out(statement, {}), seed)}
        self.efforts = range(len(_STEPS) if self.indices else _ROUNDS)

    @property
    def is_inhabited(self) -> bool:
        """Whether some point seemed to satisfy the hypotheses."""
        return any(hunt.is_inhabited for hunt in self.hunts.values())

    def _at(self, size: int) -> Iterator[tuple[Choice, Hunt]]:
        for chosen in all_indices(self.statement, size) if size <= limits.MAX_CERTIFIED_K else ():
            if (choice := tuple(chosen[x] for x in self.indices)) not in self.hunts:
                with suppress(InputError, Rejected):  # an index of h beyond k, for one
                    self.hunts[choice] = Hunt(written_out(self.statement, chosen), self.seed)
            if choice in self.hunts:
                yield choice, self.hunts[choice]

    def _due(self, effort: int) -> Iterator[tuple[Choice, Hunt, int]]:
        """Each round brings in larger k. The second also works harder on the first few."""
        if not self.indices:
            yield (), self.hunts[()], effort
            return
        low, _ = constant_ends(self.indices[0], Context(self.statement.hypotheses))
        least = int(rational_beyond(low.value, False, 20).ceil()) if low else 2
        yield from ((*found, 0) for step in _STEPS[effort] for found in self._at(least + step))
        yield from ((*found, 2) for step in _STEPS[0] if effort == 1 for found in self._at(least + step))

    def _record(self, choice: Choice, failure: Found) -> None:
        names = (x.name for x in (*self.indices, *self.hunts[choice].statement.variables))
        self.found = dict(zip(names, (*map(fmpq, choice), *failure.point), strict=True))

    def round(self, effort: int, hints: Sequence[Mapping[Expr, Exact]] = ()) -> bool:
        """Whether this round finds a counterexample. It stands in `found` while it is being shrunk."""
        for choice, hunt, own_effort in self._due(effort):
            try:
                hunt.round(own_effort, hints)
            except Found as failure:
                self._record(choice, failure)
                self._record(choice, hunt.nearer(failure))
                self.found = dict(shrink(self.statement, self.found or {}))
                return True
        return False
