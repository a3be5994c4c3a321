"""The end of most branches of a proof: a relation follows from the facts by exact algebra."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from verify.budget import check_time
from verify.errors import Rejected
from verify.kernel import rules
from verify.kernel.expansion import comparison
from verify.kernel.rules import Theorem
from verify.kernel.signs import Problem, plain_sign
from verify.kernel.terms import FALSE, Term
from verify.tactics.context import Context, Tactic, is_relation, per_context
from verify.tactics.linear import falsehood, implied, rounded
from verify.tactics.logic import after_rewriting, from_falsehood
from verify.tactics.normal import in_normal_form, normal_equations
from verify.tactics.polynomial_form import PolynomialForm
from verify.tactics.polynomials import atoms_in, length
from verify.tactics.positivity import evident
from verify.tactics.signs.search import from_ranges
from verify.tactics.solving import chart, equations_for, solved

Certificate = dict[str, Any]
_LONGEST = 60  # terms


def algebra(goal: Term, context: Context) -> Theorem:
    """A relation or falsehood, by the laws of a field, of exp and of log, and a certificate of a polynomial's sign."""
    if isinstance(found := _remembered(goal, context), Rejected):
        raise type(found)(*found.args)
    return found


@per_context
def _remembered(goal: Term, context: Context) -> Theorem | Rejected:
    check_time()
    try:
        return context.fact(goal) or in_normal_form(goal, context, _in_normal_form)
    except Rejected as failure:
        return failure.with_traceback(None)


def _multiplies_out_long(goal: Term) -> bool:
    """Linear arithmetic multiplies out in Python, so such a goal goes to FLINT first."""
    return length(goal) > max(_LONGEST, 2 * len(atoms_in(goal)))


def _at_once(goal: Term, context: Context) -> Theorem | None:
    is_short = goal is not FALSE and not _multiplies_out_long(goal)
    if found := (evident(goal, context) if is_short else context.fact(goal)):
        return found
    absurd = falsehood(context)
    return absurd and from_falsehood(goal, absurd)


def _in_normal_form(goal: Term, context: Context) -> Theorem:
    if found := _at_once(goal, context):
        return found
    if goal is not FALSE and not is_relation(goal):
        raise Rejected("algebra proves only equations and inequalities")
    return after_solving(goal, context, _once_solved)


def _once_solved(goal: Term, context: Context) -> Theorem:
    try:
        return _at_once(goal, context) or _by_signs(goal, context)
    except Rejected:
        if _multiplies_out_long(goal) and (found := evident(goal, context)):
            return found
        raise


def after_solving(goal: Term, context: Context, tactic: Tactic) -> Theorem:
    """The goal, by a tactic that gets it and the facts in normal form, with the facts' equations put in."""
    rounds, remaining = solved(context)
    return in_normal_form(goal, context, lambda new, _: _after_rounds(new, rounds, context, remaining, tactic))


def _after_rounds(
    goal: Term, rounds: list[list[Theorem]], context: Context, remaining: Context, tactic: Tactic
) -> Theorem:
    if not rounds:
        return tactic(goal, remaining)

    def onwards(tidy: Term) -> Theorem:
        return _after_rounds(tidy, rounds[1:], context, remaining, tactic)

    def tidied(new: Term) -> Theorem:
        return after_rewriting(new, normal_equations(new, context), onwards)

    return after_rewriting(goal, equations_for(goal, rounds[0]), tidied)


def _is_plain(problem: Problem) -> bool:
    if problem.kind == "==":
        return bool(problem.goal.is_zero())
    return plain_sign(problem.goal, problem.ranges) in (">", problem.kind)


def polynomial_form(goal: Term, context: Context) -> PolynomialForm:
    """A goal in normal form with all the facts that the chart does not account for."""
    return PolynomialForm(goal, _unabsorbed(context), context, algebra)


def _unabsorbed(context: Context) -> list[Theorem]:
    absorbed = set(chart(context).sources.values())
    return [rounded(fact) for fact in context.relations if fact not in absorbed]


def _by_signs(goal: Term, context: Context) -> Theorem:
    alone = PolynomialForm(goal, [], context, algebra)
    if _is_plain(problem := alone.problem()):
        return alone.theorem({})
    if problem.kind != "==" and (certificate := from_ranges(problem)) is not None:
        return rules.remark(alone.theorem(certificate), "algebra", [])
    larger, smaller, kind = comparison(goal)
    for strict in (larger > smaller, larger < smaller) if kind == "!=" else ():
        with suppress(Rejected):
            if found := implied(goal, Context([algebra(strict, context)])):
                return found
    whole = polynomial_form(goal, context) if _unabsorbed(context) else alone
    if (certificate := context.search(whole.problem())) is None:
        raise Rejected("no certificate of a polynomial's sign was found")
    return rules.remark(_with_fewer_facts(whole, certificate, context), "algebra", [])


def _facts_used(certificate: Certificate | None) -> set[int]:
    if not certificate:
        return set()
    inner = [*certificate.get("split", [])[2:], *(proof for _, _, proof in certificate.get("factors", []))]
    return {n for _, numbers, _ in certificate.get("terms", []) for n in numbers}.union(*map(_facts_used, inner))


def _renumbered(certificate: Any, variables: Mapping[int, int], facts: Mapping[int, int]) -> Any:
    def polynomial(data: list[Any]) -> list[Any]:
        return [[c, {str(variables[int(n)]): power for n, power in powers.items()}] for c, powers in data]

    def inner(proof: Certificate | None) -> Certificate | None:
        return proof and _renumbered(proof, variables, facts)

    changes: dict[str, Callable[[Any], Any]] = {
        "shift": lambda listed: [variables[n] for n in listed if n in variables],
        "split": lambda split: [variables[split[0]], split[1], *map(inner, split[2:])],
        "factors": lambda factors: [[polynomial(p), power, inner(proof)] for p, power, proof in factors],
        "times": polynomial,
        "terms": lambda terms: [[polynomial(p), [facts[n] for n in used], polynomial(q)] for p, used, q in terms],
        "moves": list,
    }
    return {key: changes[key](value) for key, value in certificate.items()}


def _with_fewer_facts(whole: PolynomialForm, certificate: Certificate, context: Context) -> Theorem:
    """The theorem from only the facts that the certificate names, if it still holds without the others."""
    used = sorted(_facts_used(certificate))
    signs = [n for n, fact in enumerate(whole.facts) if comparison(fact.conclusion)[2] == ">"]
    for kept in (used, sorted({*used, *signs})):
        if len(kept) < len(whole.facts):
            with suppress(Rejected, KeyError):
                smaller = PolynomialForm(whole.goal, [whole.facts[n] for n in kept], context, algebra)
                places = {atom: n for n, atom in enumerate(smaller.atoms())}
                variables = {n: places[atom] for n, atom in enumerate(whole.atoms()) if atom in places}
                return smaller.theorem(_renumbered(certificate, variables, {old: n for n, old in enumerate(kept)}))
    return whole.theorem(certificate)
