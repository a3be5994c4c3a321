"""The facts that a proof cites, each with the values at which it is taken."""

from collections.abc import Callable, Sequence
from itertools import chain

from verify.kernel.rules import Theorem
from verify.kernel.terms import Term
from verify.reports.derivations import STEP, cited_step, in_order, last_part, mark
from verify.reports.document import Block, Bullets, Inline, joined, phrase, say, series
from verify.reports.typesetting import Typesetter

Source = Callable[[Theorem], Inline]  # the words by which a cited step is known on the page
_MOST_CITED = 24


class Citations:
    """Finds the citations beneath a theorem, those in the proofs of a cited fact's conditions too."""

    def __init__(self) -> None:
        self._found: dict[Theorem, tuple[Theorem, ...]] = {}

    def _beneath(self, theorem: Theorem) -> tuple[Theorem, ...]:
        if theorem not in self._found:
            for node in in_order(theorem, lambda node: node in self._found or mark(node).startswith(STEP)):
                if node not in self._found:
                    inner = () if mark(node).startswith(STEP) else (self._found[x] for x in node.premises)
                    own = (node,) if mark(node).startswith("cite") else ()
                    self._found[node] = tuple(dict.fromkeys(chain(*inner, own)))
        return self._found[theorem]

    def stated_here(self, theorem: Theorem) -> list[Theorem]:
        """Those that need no further hypothesis and no new variable."""
        found = [citation for citation in self._beneath(theorem) if citation.hypotheses <= theorem.hypotheses]
        known = [theorem.conclusion, *theorem.hypotheses] if found else []
        variables = frozenset().union(*(formula.variables for formula in known))
        return [citation for citation in found if last_part(citation.conclusion).variables <= variables]


def values(variables: Sequence[Term], terms: Sequence[Term], setter: Typesetter) -> list[Inline]:
    """The values that are put in, as in x := 2, y := a."""
    pairs = ((x, setter.tidied(value)) for x, value in zip(variables, terms, strict=True))
    return joined(", ", (setter.inline_chain(x, (":=", value)) for x, value in pairs if x is not value))


def _origin(citation: Theorem, setter: Typesetter, source: Source) -> Inline:
    kind, _, title = mark(citation).partition(": ")
    terms, step = citation.arguments[2], cited_step(citation)
    count = int(kind.split()[2]) if kind.startswith("cite derivative") else 0
    by = [" differentiated by ", series(map(setter.inline, terms[:count]))] if count else ""
    if title == "a hypothesis":  # its bound variable has no name on the page
        return title
    at = values(terms[count::2], terms[count + 1 :: 2], setter)
    return [source(step) if step else title, by, [" at ", at] if at else ""]


def listed(citations: Sequence[Theorem], setter: Typesetter, source: Source) -> list[Block]:
    """A list of the short ones, and a display for each long one."""
    blocks: list[Block] = []
    items: list[Inline] = []

    def close_list() -> None:
        blocks.extend([Bullets(list(items)), *setter.where()] if items else [])
        items.clear()

    for citation in citations[:_MOST_CITED]:
        formula = setter.tidied(last_part(citation.conclusion))
        if setter.is_short(formula, 0.65):
            items.append(phrase("By {}: {}.", _origin(citation, setter, source), setter.inline(formula)))
        else:
            close_list()
            blocks += [say("By {},", _origin(citation, setter, source)), *setter.display(formula)]
    close_list()
    more = len(citations) - _MOST_CITED
    return [*blocks, say(f"The certificate cites {more:,} more.")] if more > 0 else blocks
