"""The facts that a proof cites, each with the values at which it is taken."""

from collections.abc import Callable, Sequence

from verify.kernel.terms import Term
from verify.reports.derivations import Inference, cited_step, last_part
from verify.reports.document import Block, Bullets, Inline, joined, phrase, say, series
from verify.reports.typesetting import Typesetter

Source = Callable[[Inference], Inline]  # the words by which a cited step is known on the page
_MOST_CITED = 24


def stated_here(theorem: Inference) -> list[Inference]:
    """The citations beneath a theorem that need no further hypothesis and no new variable."""
    found = [citation for citation in theorem.citations if citation.hypotheses <= theorem.hypotheses]
    known = [theorem.conclusion, *theorem.hypotheses] if found else []
    variables = frozenset().union(*(formula.variables for formula in known))
    return [citation for citation in found if last_part(citation.conclusion).variables <= variables]


def values(variables: Sequence[Term], terms: Sequence[Term], setter: Typesetter) -> list[Inline]:
    """The values that are put in, as in x := 2, y := a."""
    pairs = ((x, setter.tidied(value)) for x, value in zip(variables, terms, strict=True))
    return joined(", ", (setter.inline_chain(x, (":=", value)) for x, value in pairs if x is not value))


def _origin(citation: Inference, setter: Typesetter, source: Source) -> Inline:
    kind, _, title = citation.label.partition(": ")
    terms, step = citation.arguments[2], cited_step(citation)
    count = int(kind.split()[2]) if kind.startswith("cite derivative") else 0
    by = [" differentiated by ", series(map(setter.inline, terms[:count]))] if count else ""
    if title == "a hypothesis":  # its bound variable has no name on the page
        return title
    at = values(terms[count::2], terms[count + 1 :: 2], setter)
    return [source(step) if step else title, by, [" at ", at] if at else ""]


def listed(citations: Sequence[Inference], setter: Typesetter, source: Source) -> list[Block]:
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
