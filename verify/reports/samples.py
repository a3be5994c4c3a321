"""Words for what random points showed."""

from collections.abc import Iterable

from verify.provers.counterexamples import Tally
from verify.reports.document import Block, Paragraph, counted, plain, series, strong

_ARITHMETICS = {"arb": ("Arb", "mpmath"), "mpmath": ("mpmath", "Arb")}


def sizes_in_words(sizes: Iterable[int]) -> str:
    """Some sizes.

    >>> sizes_in_words([2, 3, 4]), sizes_in_words([2, 5])
    ('each size from 2 to 4', 'the sizes 2 and 5')
    """
    ordered = sorted(sizes)
    if len(ordered) > 2 and ordered[-1] - ordered[0] == len(ordered) - 1:
        return f"each size from {ordered[0]} to {ordered[-1]}"
    return f"the size{'s' if len(ordered) > 1 else ''} {plain(series(map(str, ordered)))}"


def _outcome(tally: Tally, arithmetic: str) -> str:
    first, second = _ARITHMETICS[arithmetic]
    where = f", at {sizes_in_words(tally.sizes)}" if tally.sizes else ""
    outcome = f"fails at {tally.failed:,} of them" if tally.failed else "holds at all of them"
    ties = f", and the sides are exactly equal at {tally.ties:,}" if tally.ties else ""
    confirmed = "the first failures and the tightest cases" if tally.failed else "the tightest cases"
    return (
        f"{first} decided {counted(tally.decided, 'random point')}{where}. It {outcome}{ties}. "
        f"{second} confirmed {confirmed}, {tally.confirmed:,} in all."
    )


def samples(tally: Tally | None, arithmetic: str) -> list[Block]:
    """What the samples showed, and how many of them the second arithmetic confirmed."""
    if tally is None:
        return []
    sentences = [_outcome(tally, arithmetic)] if tally.decided else []
    if tally.undefined:
        sentences.append(f"It is undefined at {counted(tally.undefined, 'point')}.")
    if tally.undecided:
        sentences.append(f"{counted(tally.undecided, 'point')} stayed undecided: {tally.reason}.")
    return [Paragraph([strong("Samples."), " ", " ".join(sentences) or "No random point met the hypotheses."])]
