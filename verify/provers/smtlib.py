"""Write a statement's polynomial obligation in SMT-LIB, for a solver such as z3 or cvc5."""

from flint import fmpq, fmpq_mpoly

from verify.errors import InputError, Rejected
from verify.kernel.rules import Theorem
from verify.kernel.signs import Problem, plain_sign
from verify.kernel.terms import Term
from verify.language.propositions import Proposition
from verify.language.text import brief
from verify.tactics.algebra import after_solving, polynomial_form
from verify.tactics.context import Context, assume, is_relation
from verify.tactics.finite import written_out
from verify.tactics.polynomial_form import PolynomialForm

_MOST_FACTORS = 5_000_000  # SMT-LIB has no powers, so each is written as a product
_HEADER = """\
; unsat: the claim holds wherever it is defined.
; sat: it fails for some values of these variables. That refutes it only if the terms that they stand for are
; independent, as e^x and e^y are and x and e^x are not.
(set-logic QF_NRA)"""


def _applied(operator: str, operands: list[str]) -> str:
    return f"({operator} {' '.join(operands)})" if len(operands) > 1 else operands[0]


def _number(value: fmpq) -> str:
    size = _applied("/", [f"{abs(value.p)}.0", *[f"{value.q}.0"] * (value.q != 1)])
    return f"(- {size})" if value < 0 else size


def _comparison(polynomial: fmpq_mpoly, kind: str) -> str:
    products = [
        _applied("*", [_number(c), *(f"x{n}" for n, power in enumerate(powers) for _ in range(power))])
        for powers, c in polynomial.terms()
    ]
    return f"({kind.replace('==', '=')} {_applied('+', products or ['0.0'])} 0.0)"


def _form(proposition: Proposition) -> PolynomialForm:
    """The conclusion as the tactic `algebra` would read it, wherever it is defined."""
    found = []

    def note(goal: Term, context: Context) -> Theorem:
        found.append(polynomial_form(goal, context))
        return assume(goal)

    if not is_relation(proposition.conclusion):
        raise Rejected("the conclusion is not a single equation or inequality")
    after_solving(
        proposition.conclusion, written_out(Context().assuming(*proposition.hypotheses, *proposition.domain)), note
    )
    return found[0]


def obligation(proposition: Proposition) -> tuple[Problem, dict[int, Term]]:
    """The problem that implies the statement, without facts that its ranges imply, and what its variables stand for."""
    try:
        form = _form(proposition)
        problem, atoms = form.problem(), form.atoms()
    except Rejected as error:
        raise InputError(f"there is no polynomial obligation to export: {error}") from None
    facts = tuple(
        (p, kind) for p, kind in problem.facts if kind == "==" or plain_sign(p, problem.ranges) not in (">", kind)
    )
    used = {n for p in (problem.goal, *(p for p, _ in facts)) for n, degree in enumerate(p.degrees()) if degree > 0}
    return Problem(problem.goal, problem.kind, facts, problem.ranges), {n: atoms[n] for n in sorted(used)}


def smtlib(proposition: Proposition) -> str:
    """A script that asks for a point at which the hypotheses hold and the obligation fails.

    >>> from verify.language.statements import Statement
    >>> print(smtlib(Statement("x**2 >= x/2").proposition).partition("(set-logic QF_NRA)\\n")[2], end="")
    (declare-const x0 Real) ; x
    (assert (not (>= (+ (* 1.0 x0 x0) (* (- (/ 1.0 2.0)) x0)) 0.0)))
    (check-sat)
    """
    problem, meanings = obligation(proposition)
    if sum(len(p) * p.total_degree() for p in (problem.goal, *(p for p, _ in problem.facts))) > _MOST_FACTORS:
        raise InputError(f"the obligation has more than {_MOST_FACTORS:,} factors to write out")
    lines = [_HEADER]
    for n, meaning in meanings.items():
        lines.append(f"(declare-const x{n} Real) ; {' '.join(brief(meaning).split())[:200]}")
        if (span := problem.ranges[n]).least is not None:
            lines.append(f"(assert ({'>' if span.strict else '>='} x{n} {span.least}.0))")
    lines += [f"(assert {_comparison(*fact)})" for fact in problem.facts]
    return "\n".join([*lines, f"(assert (not {_comparison(problem.goal, problem.kind)}))", "(check-sat)", ""])
