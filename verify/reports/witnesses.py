"""Show a counterexample: its point, the values there, and its picture."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from verify.claims.claim import Claim
from verify.errors import InputError, Undecided
from verify.figures import own_style
from verify.kernel.terms import RELATIONS, Term, subterms
from verify.language.latex import symbol_name
from verify.reports.document import Block, Inline, Math, Table, joined, phrase
from verify.reports.report import Report
from verify.reports.typesetting import Typesetter, as_written
from verify.reports.values import AtPoint
from verify.tactics.steps import Step

_MOST_HYPOTHESES, _LONGEST_VALUE = 6, 80
_NO_PROOF = " The plot is no part of the proof."


def _written(value: object) -> str:
    if isinstance(value, list):
        return f"({', '.join(map(_written, value))})"
    words = re.sub(r"(?<![a-z])-", "−", str(value))
    return words if len(words) <= _LONGEST_VALUE else f"{words[:30]}… ({len(words):,} characters)"


def fails(counterexample: Mapping[str, Any], is_brief: bool = False) -> Inline:
    """The predicate of a sentence about a false statement. If it is to be brief, a long list is left out."""
    texts = {name: _written(value) for name, value in counterexample.items()}
    if is_brief:
        texts = {name: words if len(words) <= _LONGEST_VALUE else "…" for name, words in texts.items()}
    pairs = (phrase("{} = {}", Math(symbol_name(name)), words) for name, words in texts.items())
    return ["fails at ", joined(", ", pairs)] if counterexample else "is false"


def _exhibits(claim: Claim, step: Step, counterexample: Mapping[str, Any]) -> list[tuple[str, Term]]:
    if claim.exhibits is None:
        return []
    try:
        shown = claim.exhibits(step.proposition.theory.model_at(counterexample))
        return [(words, step.statement.term(value)) for words, value in shown.items()]
    except Exception as error:  # it is the user's code
        raise InputError(f"{claim.id}: exhibits: {type(error).__name__}: {error}") from None


def _is_telling(side: Term) -> bool:
    """Whether a reader could not work out the side of a hypothesis at a glance."""
    return bool(side.variables) and any(node.op in ("exp", "log", "sum", "defined") for node in subterms(side))


def values(
    report: Report,
    name: str,
    step: Step,
    counterexample: Mapping[str, Any],
    setter: Typesetter,
    with_exhibits: bool = False,
) -> list[Block]:
    """A table of both sides at the counterexample, of the hypotheses' sides, and of the claim's exhibits if asked."""
    proposition, conclusion = step.proposition, step.proposition.conclusion
    point = AtPoint(proposition, counterexample)

    def row(role: str, side: Term) -> tuple[Inline, str]:
        is_printed = side.op != "number" and setter.is_short(side, 0.55)
        return [role, ", ", setter.inline(side)] if is_printed else role, point.shown(side)

    rows = []
    if conclusion.op in RELATIONS:
        rows += [row("Left side", conclusion.args[0]), row("Right side", conclusion.args[1])]
        (_, left), (_, right) = rows
        if "0" not in (left, right) and "…" in left + right:  # the sides may part only beyond the digits shown
            rows.append(("Left side less right side", point.shown(conclusion.args[0] - conclusion.args[1])))
    given = dict.fromkeys(side for part in as_written(proposition.given) if part.op in RELATIONS for side in part.args)
    rows += [row("In a hypothesis", side) for side in [*filter(_is_telling, given)][:_MOST_HYPOTHESES]]
    for words, term in _exhibits(report.verdicts[name].claim, step, counterexample) if with_exhibits else ():
        rows.append((report.words(name, words), point.shown(term)))
    return [Table(("Quantity", "Value there"), rows)] if rows else []


def picture(report: Report, name: str, stem: str, step: Step, counterexample: Mapping[str, Any]) -> list[Block]:
    """The paper's own picture of the counterexample, or else the usual one if a variable can move."""
    from verify.reports.plots import plot

    drawn = None
    with own_style(), suppress(Undecided):  # a value may be too large to draw
        if report.paper and report.paper.illustrate and name in report.covered:
            drawn = report.paper.illustrate(name, counterexample)
        drawn = drawn or plot(AtPoint(step.proposition, counterexample))
    return [report.figure(f"{name}.{stem}", drawn, _NO_PROOF)] if drawn else []
