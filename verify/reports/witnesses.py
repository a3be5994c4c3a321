"""Show a counterexample: its point, the values there, and its picture."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from verify.claims.claim import Claim
from verify.errors import InputError, Undecided
from verify.figures import own_style
from verify.kernel.terms import Term
from verify.language.latex import symbol_name
from verify.provers.counterexamples.storage import written_values
from verify.reports.document import Block, Inline, Math, joined, phrase
from verify.reports.report import Report
from verify.reports.typesetting import Typesetter
from verify.reports.values import AtPoint
from verify.tactics.steps import Step

_LONGEST_VALUE = 80  # characters
_NO_PROOF = " The plot is no part of the proof."


def _number(value: object) -> str:
    words = re.sub(r"(?<![a-z])-", "−", str(value))
    return words if len(words) <= _LONGEST_VALUE else f"{words[:30]}… ({len(words):,} characters)"


def fails(counterexample: Mapping[str, Any], is_brief: bool = False) -> Inline:
    """The predicate of a sentence about a false statement. If it is to be brief, a long list is left out."""
    pairs = [
        phrase("{} = {}", Math(symbol_name(name)), "…" if is_brief and len(words) > _LONGEST_VALUE else words)
        for name, words in written_values(counterexample, _number).items()
    ]
    return ["fails at ", joined(", ", pairs)] if pairs else "is false"


def _exhibits(claim: Claim, step: Step, counterexample: Mapping[str, Any]) -> list[tuple[str, Term]]:
    if claim.exhibits is None:
        return []
    try:
        shown = claim.exhibits(step.proposition.theory.model_at(counterexample))
        return [(words, step.statement.term(value)) for words, value in shown.items()]
    except Exception as error:  # it is the user's code
        raise InputError(f"{claim.id}: exhibits: {type(error).__name__}: {error}") from None


def values(
    report: Report, name: str, step: Step, point: Mapping[str, Any], setter: Typesetter, with_exhibits: bool = False
) -> list[Block]:
    """The table of values at a claim's counterexample, with the claim's exhibits if asked."""
    exhibits = _exhibits(report.verdicts[name].claim, step, point) if with_exhibits else []
    return AtPoint(step.proposition, point).table(setter, [(report.words(name, x), term) for x, term in exhibits])


def picture(report: Report, name: str, stem: str, step: Step, counterexample: Mapping[str, Any]) -> list[Block]:
    """The paper's own picture of the counterexample, or else the usual one if a variable can move."""
    from verify.reports.plots import plot

    drawn = None
    with own_style(), suppress(Undecided):  # a value may be too large to draw
        if report.paper and report.paper.illustrate and name in report.covered:
            drawn = report.paper.illustrate(name, counterexample)
        drawn = drawn or plot(AtPoint(step.proposition, counterexample))
    return [report.figure(f"{name}.{stem}", drawn, _NO_PROOF)] if drawn else []
