"""The tactic that applies the algebraic methods to a formula."""

from contextlib import suppress
from functools import partial

from verify.errors import Rejected
from verify.kernel.axioms import negation
from verify.kernel.expansion import comparison
from verify.kernel.rules import Theorem
from verify.kernel.signs import Problem
from verify.kernel.terms import FALSE, Term, subterms
from verify.provers.polynomials.atoms import PremiseCollector
from verify.provers.polynomials.quick import quickly
from verify.provers.polynomials.statements import Prover
from verify.tactics.algebra import algebra
from verify.tactics.context import Context, is_relation
from verify.tactics.linear import falsehood, implied
from verify.tactics.logic import axiom, by_cases, by_contradiction, follow, from_falsehood, logically
from verify.tactics.normal import in_normal_form
from verify.tactics.polynomials import atoms_of_fractions

HIGHEST_EFFORT = 4
"""A higher effort does no more."""
_MOST_CONDITIONALS = 6
_FEW_VARIABLES = 4


def polynomially(goal: Term, context: Context, effort: int) -> Theorem:
    """A formula about polynomials, fractions and roots. Any other function is an unknown with a sign.

    Effort 0 takes milliseconds and never imports SciPy. It decides claims in one variable, and small ones in a few
    variables that need no sum of squares. Effort 1 tries every method, and each further step allows more work.
    """
    prove: Prover = quickly
    if effort:
        prove = _search(min(effort, HIGHEST_EFFORT))
    elif _is_rational(goal, context):
        prove = _quickly_then_searching
    return logically(goal, _without_settled_disjunctions(context), partial(_relation, prove=prove, effort=effort))


def _search(effort: int) -> Prover:
    from verify.provers.polynomials.search import Search  # it imports NumPy

    return Search(effort, uses_squares=effort > 0, swaps_goal=effort > 0).prove


def _is_rational(goal: Term, context: Context) -> bool:
    """Whether the goal has a few variables, and no function stands in it or in the facts."""
    atoms = atoms_of_fractions(goal, *(fact.conclusion for fact in context.relations))
    return 1 < len(goal.variables) <= _FEW_VARIABLES and all(atom.op in ("variable", "inverse") for atom in atoms)


def _quickly_then_searching(problem: Problem) -> Theorem:
    with suppress(Rejected):
        return quickly(problem)
    return _search(0)(problem)


def _without_settled_disjunctions(context: Context) -> Context:
    """Drop those that linear arithmetic shows, and put first those with the fewest cases that it leaves open."""
    disjunctions = [f for f in context if f.conclusion.op == "or" and all(map(is_relation, f.conclusion.args))]
    if not disjunctions:
        return context

    def open_cases(fact: Theorem) -> int:
        return sum(falsehood(context.assuming(case)) is None for case in fact.conclusion.args)

    unsettled = [fact for fact in disjunctions if not any(implied(case, context) for case in fact.conclusion.args)]
    return context.only([*(fact for fact in context if fact not in disjunctions), *sorted(unsettled, key=open_cases)])


def _relation(goal: Term, context: Context, prove: Prover, effort: int) -> Theorem:
    if goal is not FALSE and not is_relation(goal):
        raise Rejected("the algebraic methods prove only equations and inequalities")
    return in_normal_form(goal, context, partial(_in_normal_form, prove=prove, effort=effort))


def _in_normal_form(goal: Term, context: Context, prove: Prover, effort: int) -> Theorem:
    again = partial(_relation, prove=prove, effort=effort)
    if goal is not FALSE and (found := implied(goal, context)):
        return found
    if absurd := falsehood(context):
        return from_falsehood(goal, absurd)
    larger, smaller, kind = comparison(goal)
    if kind == "!=":
        return by_contradiction(goal, context, again)
    if kind == "==":
        with suppress(Rejected):
            return algebra(goal, context.searching(lambda problem: {} if problem.goal.is_zero() else None))
        sides = again(larger <= smaller, context), again(larger >= smaller, context)
        return follow(axiom("antisymmetry", x=larger, y=smaller), *sides)
    formulas = [goal, *(fact.conclusion for fact in context.relations)]
    with suppress(Rejected):
        return PremiseCollector(goal, context, prove, bits=16 << effort).premises.prove(goal, prove)
    tests = [node.args[0] for node in subterms(*formulas) if node.op == "if" and not node.loose]
    tests = [test for test in tests if not (context.fact(test) or context.fact(negation(test)))]
    if effort and 0 < len(set(tests)) <= _MOST_CONDITIONALS:
        return by_cases(tests[0], goal, context, again)
    raise Rejected("no algebraic method shows the relation")
