"""A claim, and the kinds of evidence that it can list. None of them has a status: the audit computes that."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from typing import Any, Protocol

from verify.claims.paper import announce, checked_id, texts
from verify.errors import InputError
from verify.language.propositions import Proposition
from verify.language.statements import Statement
from verify.provers.rule import Automatic
from verify.tactics.context import Context
from verify.tactics.linear import falsehood
from verify.tactics.steps import Rule, Step

EVERY_SIZE = range(2, 1 << 30)


class HasValues(Protocol):
    """A model whose numbers are part of a statement's formulas, and so are no variables of it."""

    @property
    def values(self) -> Mapping[str, int | list[str]]:
        """Those numbers by name, in their JSON form."""


def instances(proposition: Proposition, size: int) -> list[Proposition]:
    """The proposition at this size, and at each allowed value from 0 to the size of the integers that are its own."""
    of_model = {x for formula in proposition.standing for x in formula.variables}
    own = [x for x in proposition.variables if x.is_integer and x not in of_model and x is not proposition.size]
    sized = proposition if proposition.size is None else proposition.at({proposition.size: size})
    cases = (sized.at(dict(zip(own, values, strict=True))) for values in product(range(size + 1), repeat=len(own)))
    return [case for case in cases if not falsehood(Context().assuming(*case.hypotheses))]


@dataclass(frozen=True, eq=False)
class EachSize:
    """Steps to prove at each size up to `--max-k` that lies in `ks`. `build` makes them from that number."""

    title: str
    build: Callable[[Any], object]
    ks: Sequence[int] = EVERY_SIZE

    @classmethod
    def of(cls, step: Step, ks: Sequence[int] = EVERY_SIZE) -> "EachSize":
        """A step about every size, written out at each size, and proved there without its written proof."""
        rule = step.rule if isinstance(step.rule, Automatic) else None

        def build(size: int) -> list[Step]:
            return [Step(step.title, Statement.of(case), by=rule) for case in instances(step.proposition, size)]

        return EachSize(step.title, build, ks)

    def argument(self, size: int) -> object:
        """What `build` is given."""
        return size

    @cache  # noqa: B019 - a claim lives as long as the process
    def at(self, size: int) -> list[Step]:
        """The steps for one size."""
        built = self.build(self.argument(size))
        return [_as_step(self.title, item) for item in (built if isinstance(built, list) else [built])]

    def sizes(self, most: int) -> list[int]:
        """The sizes to take. The first of `ks` is always among them."""
        return [n for n in range(most + 1) if n in self.ks] or [self.ks[0]]


@dataclass(frozen=True, eq=False)
class Sampled:
    """A step, or steps for each size, to decide at random points only."""

    subject: Step | EachSize

    @property
    def title(self) -> str:
        return self.subject.title


@dataclass(frozen=True, eq=False)
class Disproof:
    """A step that is false. A search finds the counterexample, unless `witness` gives it as in the JSON output."""

    step: Step
    witness: Mapping[str, object] | None = None

    @property
    def title(self) -> str:
        return self.step.title


@dataclass(frozen=True, eq=False)
class Erratum:
    """A slip in the text. With `check`, the printed form must fail and the corrected one must pass."""

    where: str
    printed: str
    corrected: str
    check: Callable[[], tuple[object, object]] | None = field(default=None, kw_only=True)

    @cache  # noqa: B019 - a claim lives as long as the process
    def forms(self) -> tuple[Step, ...]:
        """The printed and the corrected form as steps, if a computation shows the slip."""
        return tuple(map(_as_step, ("As printed", "Corrected"), self.check())) if self.check else ()


Part = Step | Disproof
Support = Step | EachSize | Sampled | Disproof


def _as_step(title: str, item: object, given: object = (), by: Rule | None = None) -> Step:
    return item if isinstance(item, Step) else Step(title, item, given=given, by=by)


class Claim:
    """Something to judge: a relation under hypotheses, or a list of steps that must all hold.

    `text` words the statement, `comment` holds the auditor's remarks on it, and `argument` a proof in prose.
    `uses` names the claims that its argument rests on, and `cites` the theorems or arguments that no machine
    checked. `missing` names what still separates the formal statement from the wording in `text`, and keeps the
    status from `proved`. `steps` are further evidence. `model` only adds its own values to a counterexample, and
    `exhibits` gives, for the counterexample's model, labelled expressions whose values the report shows.

    >>> from verify import Model, t
    >>> M = Model(d=3, k=4)
    >>> Claim("concave", M.F.diff(t, 2) <= 0, given=t >= 0, uses=["lemma-18"])
    Claim('concave')
    """

    def __init__(
        self,
        id: str,
        statement: object = (),
        *,
        given: object = (),
        title: str = "",
        text: str = "",
        comment: str = "",
        argument: str = "",
        domain: str = "",
        uses: str | Iterable[str] = (),
        cites: str | Iterable[str] = (),
        missing: str = "",
        steps: Iterable[object] = (),
        errata: Iterable[Erratum] = (),
        model: HasValues | None = None,
        exhibits: Callable[[Any], Mapping[str, Any]] | None = None,
    ) -> None:
        self.id, self.model, self.exhibits = checked_id(id), model, exhibits
        self.title, self.text, self.domain, self.missing = texts("a title", (title or id, text, domain, missing))
        self.uses, self.cites, self.errata = texts("uses", uses), texts("cites", cites), tuple(errata)
        self.comment, self.argument = texts("a comment or an argument", (comment, argument))
        self.parts: list[Part] = []
        self.steps: list[Support] = []
        self.refusal = ""
        """Why the statement was refused. In a file of claims, that leaves only this claim undecided."""
        items = statement if isinstance(statement, list | tuple) else [statement]
        if given != () and any(isinstance(item, Part) for item in items):
            raise InputError("given= goes with plain relations; a Step has a given= of its own")
        if not (items or self.uses or self.cites):
            raise InputError(f"the claim {id} has no statement, and rests on nothing")
        is_in_file = announce(self)
        try:
            self.parts = [x if isinstance(x, Part) else _as_step("The statement", x, given, Automatic()) for x in items]
            self.steps = [x if isinstance(x, Support) else _as_step("A step", x, (), Automatic()) for x in steps]
        except InputError as error:
            if not is_in_file:
                raise
            self.parts, self.refusal = [], str(error)

    def __repr__(self) -> str:
        return f"Claim({self.id!r})"
