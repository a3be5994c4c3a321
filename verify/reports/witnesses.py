"""Show a counterexample: its point, the values there, and its picture."""

from collections.abc import Mapping
from typing import Any

import sympy
from sympy import Expr

from verify.checker.counterexamples import from_json, instance_at
from verify.checker.statements import Relation, Statement
from verify.claims.claim import Claim
from verify.claims.evidence import Refutation
from verify.errors import InputError
from verify.factor_model.quantities import Formulas
from verify.figures import rendered
from verify.reports.latex import shortened
from verify.reports.layout import DOTS
from verify.reports.markdown import inline_math, series, table, text
from verify.reports.plots import plot
from verify.reports.report import Report, worded
from verify.reports.typesetting import Typesetter
from verify.reports.values import about_zeros, positive_zeros, shown

_MOST_HYPOTHESES = 6


def point(name: str, counterexample: Mapping[str, Any]) -> str:
    """The values of a counterexample, as Markdown.

    >>> point("lemma-11", {"h": ["0", "1", "0"], "beta": "log(2)", "t_1": "-1"})
    'h = (0, 1, 0), β = log(2), t<sub>1</sub> = −1'
    """

    def written(value: object) -> str:
        return f"({', '.join(map(written, value))})" if isinstance(value, list) else shortened(str(value))

    pairs = (f"{'β' if x == 'beta' else x} = {written(v).replace('-', '−')}" for x, v in counterexample.items())
    return worded(name, ", ".join(pairs))


def fails(name: str, counterexample: Mapping[str, Any]) -> str:
    """The predicate of a sentence about a false statement, which may have no variable."""
    return f"fails at {point(name, counterexample)}" if counterexample else "is false"


def _exhibits(claim: Claim, data: Mapping[str, Any]) -> list[tuple[str, Expr]]:
    if claim.exhibits is None:
        return []
    try:
        model = Formulas(data.get("d"), data.get("k"), data["h"] if isinstance(data.get("h"), list) else None)
        return [(str(words), sympy.sympify(value, strict=True)) for words, value in claim.exhibits(model).items()]
    except Exception as error:  # it is the user's code
        raise InputError(f"{claim.id}: exhibits: {type(error).__name__}: {error}") from None


def origin(refutation: Refutation) -> str:
    """Where a counterexample comes from, and what confirms it."""
    words = "is stored with the claim" if refutation.is_stored else "was found by the search"
    return (
        f"This counterexample {words}, and both" if refutation.counterexample else "Both"
    ) + " Arb and mpmath confirm it."


def values(claim: Claim, statement: Statement, refutation: Refutation, setter: Typesetter, exhibits: bool) -> str:
    """A table of both sides at the counterexample, of the hypotheses' sides, and of the exhibits if asked."""
    data, conclusion = refutation.counterexample, statement.conclusion
    at = from_json(data)
    given = (side for part in statement.given if isinstance(part, Relation) for side in part.sides)
    telling = [side for side in dict.fromkeys(given) if side.atoms(sympy.Function) and not side.is_number]
    sides = [("Left side", conclusion.lhs), ("Right side", conclusion.rhs)]
    sides += [("In a hypothesis", side) for side in telling[:_MOST_HYPOTHESES]]
    formulas = {x: setter.inline(x) for _, x in sides if not x.is_Rational}
    rows = [(role if DOTS in formulas.get(x, DOTS) else f"{role}, {inline_math(formulas[x])}", x) for role, x in sides]
    rows += [(worded(claim.id, words), value) for words, value in (_exhibits(claim, data) if exhibits else ())]
    cells = [(words, text(shown(value, at))) for words, value in rows]
    (_, left), (_, right), *_ = cells
    if "0" not in (left, right) and "…" in left + right:  # the sides may part only beyond the digits shown
        cells.insert(2, ("Left side less right side", text(shown(conclusion.lhs - conclusion.rhs, at))))
    if about := about_zeros(instance_at(statement, at)):
        cells.append(("The positive zeros of F", series(map(repr, positive_zeros(about, at))) or "none"))
    return table(("Quantity", "Value there"), cells)


def picture(report: Report, stem: str, statement: Statement, refutation: Refutation) -> str:
    """The plot of a counterexample with its caption, or nothing if no variable can move."""
    drawn = plot(statement, from_json(refutation.counterexample))
    return report.picture(stem, f"{drawn[0]}. The plot is no part of the proof.", rendered(drawn[1])) if drawn else ""
