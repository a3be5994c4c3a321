"""The algebraic methods prove true claims, and never their false neighbours."""

import json
import random
import subprocess
import sys
from functools import partial
from itertools import pairwise

import pytest
from flint import fmpq, fmpq_mpoly_ctx

from verify.budget import OutOfTime, budget
from verify.derivations import write
from verify.errors import Rejected
from verify.kernel import certificates
from verify.kernel.certificates import Judgement
from verify.kernel.expansion import expanded
from verify.kernel.signs import Problem, Range, check_sign
from verify.language.statements import Statement
from verify.provers.polynomials.squares import sum_of_squares
from verify.provers.polynomials.statements import conclusion, hypotheses
from verify.provers.polynomials.tactic import polynomially
from verify.provers.polynomials.univariate import by_real_roots
from verify.tactics.logic import establish
from verify.tactics.signs.programs import Constraint, feasible_point

ABC = "a >= 0; b >= 0; c >= 0"
POSITIVE = "a > 0; b > 0; c > 0"


def proof(goal, given="", effort=1):
    formula = Statement(goal, given.split("; ") if given else (), assume_defined=True).proposition.formula
    return Judgement(formula, establish(formula, partial(polynomially, effort=effort)))


def remarks(theorem):
    found, seen, waiting = {}, set(), [theorem]
    while waiting:
        if (current := waiting.pop()) not in seen:
            seen.add(current)
            waiting += current.premises
            if current.rule == "remark":
                found[current.arguments[1]] = current.arguments[2]
    return found


# Each claim has {} where the true and the false version differ.
CLAIMS = {
    "Schur": ("a*(a-b)*(a-c) + b*(b-a)*(b-c) + c*(c-a)*(c-b) >= {}", ABC, "0", "a*b*c/1000"),
    "Nesbitt": ("a/(b+c) + b/(c+a) + c/(a+b) {} 3/2", ABC, ">=", ">"),
    "Motzkin, which needs a multiplier": ("x^4*y^2 + x^2*y^4 + z^6 >= {}*x^2*y^2*z^2", "", "3", "3.0001"),
    "equality at irrational points": ("(a^2 + b^2 + c^2)^2 >= {}*(a^3*b + b^3*c + c^3*a)", "", "3", "3.0001"),
    "a linear constraint": ("a*b + b*c + c*a <= {}", "a + b + c == 3", "3", "2.9999"),
    "a constraint of degree 2": ("a + b + c >= {}*a*b*c", f"{ABC}; a*b + b*c + c*a == 3", "3", "3.0001"),
    "a constraint of degree 3": ("a^2 + b^2 + c^2 >= {}*(a + b + c)", f"{ABC}; a*b*c == 1", "1", "1.0001"),
    "a constraint that defines nothing": ("a + b + c <= {}", f"{ABC}; a^2 + b^2 + c^2 + a*b*c == 4", "3", "2.999"),
    "the sides of a triangle": ("a^2 + b^2 + c^2 <= {}*(a*b + b*c + c*a)", "a+b >= c; b+c >= a; c+a >= b", "2", "1.99"),
    "four symmetric variables": ("(a+b+c+d)^4 >= {}*a*b*c*d", f"{ABC}; d >= 0", "256", "256.01"),
    "a square root": ("sqrt(a*b) <= (a + b)/{}", ABC, "2", "2.0001"),
    "a sum of roots, from above": ("sqrt(a+b) + sqrt(b+c) + sqrt(c+a) <= sqrt({}*(a+b+c))", ABC, "6", "5.999"),
    "a sum of roots, from below": ("sqrt(a^2 + 1) + sqrt(b^2 + 1) >= sqrt((a + b)^2 + {})", "", "4", "4.001"),
    "a cube root": ("(a*b*c)**(1/3) <= (a + b + c)/{}", POSITIVE, "3", "3.0001"),
    "a root among the facts": ("a*b <= {}", "sqrt(a) + sqrt(b) <= 2", "1", "0.999"),
    "a root at the end of its domain": ("sqrt(x + 2) > x", "x >= -2; x {} 2", "<", "<="),
    "an algebraic constant": ("a^2 + 2*b^2 >= {}*sqrt(2)*a*b", "", "2", "2.0001"),
    "a transcendental constant": ("x^2 - pi*x + {} > 0", "", "2.468", "2.467"),
    "a denominator of either sign": ("(x^2 + y^2)/(x*y) * x/y >= {}", "", "1", "1.001"),
    "an irrational double root": ("(x^2 - 2)^2 * (x^2 - x + 1) {} 0", "", ">=", ">"),
    "a root that the goal shares with a fact": ("x^3 {} 2*x", "x > 0; x^2 >= 2", ">=", ">"),
    "an equation that factors": ("x == y", "x > 0; y > 0; x*y {} 1; x^2*y + y == x*y^2 + x", "<", "<="),
    "a variable of degree 1": ("z*(1 - x) <= {}", "z > 0; 0 < x; x < y; y < 1; z*(1 - x*y) <= x + y", "2", "0.9"),
    "contradictory facts": ("z > 1", "x^2 + y^2 <= 1; x*y > {}", "1/2", "0.499"),
    "disjunctions": ("x*y > 0 or x + y == 0", "x > 1 or x < -1; y == x^3 or y == {}", "-x", "-2*x"),
    "absolute values": ("Abs(x*y) <= (x^2 + y^2)/{}", "", "2", "2.001"),
}


SLOW = {
    "a constraint that defines nothing",
    "a sum of roots, from above",
    "a sum of roots, from below",
    "an algebraic constant",
    "an equation that factors",
}


def marked(names):
    return [pytest.param(name, marks=pytest.mark.slow) if name in SLOW else name for name in names]


@pytest.mark.parametrize("name", marked(CLAIMS))
def test_a_true_claim_gets_a_certificate_and_its_false_neighbour_gets_none(name):
    goal, given, true, false = CLAIMS[name]
    judgement = proof(goal.format(true), given.format(true))
    stored = json.loads(json.dumps(write(judgement)))
    assert certificates.check(stored).statement is judgement.statement
    with pytest.raises(Rejected):
        proof(goal.format(false), given.format(false))


def test_a_short_sum_of_squares_is_marked_with_its_identity():
    [identity] = remarks(proof("2*x^4 + 2*x^3*y - x^2*y^2 + 5*y^4 >= 0").theorem)["squares"]
    assert expanded(identity.args[0]) == expanded(identity.args[1])
    assert {x.data[0] for x in identity.variables} == {"x", "y"}


def test_a_search_stops_when_its_budget_is_spent():
    with pytest.raises(OutOfTime), budget(1e-9):
        proof("(a + b + c)^3 >= 27*a*b*c", ABC)


@pytest.mark.slow
def test_effort_0_imports_no_numerical_library():
    script = """
import sys
from verify.language.statements import Statement
from verify.provers.polynomials.tactic import polynomially
from verify.tactics.logic import establish
for goal, given in [("4*x^3 - 3*x <= 1", "x <= 1"), ("x/y + y/x >= 2", "x > y > 0")]:
    establish(Statement(goal, given).proposition.formula, lambda g, c: polynomially(g, c, 0))
sys.exit(bool({"numpy", "scipy", "sympy"} & set(sys.modules)))"""
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


@pytest.mark.slow
def test_one_variable_is_decided_exactly():
    """The facts are products of a few factors, so the truth can be read off at their roots and between them."""
    draw, ring = random.Random(1), fmpq_mpoly_ctx.get(("x",))
    [x] = ring.gens()
    factors = [(x, [0]), (x - 1, [1]), (3 * x + 2, [-2 / 3]), (x**2 - 2, [2**0.5, -(2**0.5)]), (x**2 + 1, [])]
    roots = sorted(root for _, own in factors for root in own)
    points = [-9, *roots, *((a + b) / 2 for a, b in pairwise(roots)), 9]

    def relation(kinds):
        sign, chosen, kind = draw.choice([1, -1]), draw.choices(factors, k=draw.randint(1, 3)), draw.choice(kinds)
        polynomial, holds = ring.constant(sign), set()
        for factor, _ in chosen:
            polynomial *= factor
        for point in points:
            is_root = any(point in own for _, own in chosen)
            if kind != ">" if is_root else kind != "==" and polynomial(fmpq(*float(point).as_integer_ratio())) > 0:
                holds.add(point)
        return (polynomial, kind), holds

    verdicts = []
    for _ in range(150):
        goal, wanted = relation([">", ">="])
        facts = [relation([">", ">=", ">=", "=="]) for _ in range(draw.randint(0, 3))]
        problem = Problem(*goal, tuple(fact for fact, _ in facts), (Range(None),))
        verdicts.append(set(points).intersection(*(holds for _, holds in facts)) <= wanted)
        if verdicts[-1]:
            theorem = by_real_roots(problem)
            assert theorem.conclusion is conclusion(problem) and theorem.hypotheses <= set(hypotheses(problem))
        else:
            with pytest.raises(Rejected):
                by_real_roots(problem)
    assert 30 < sum(verdicts) < 120


@pytest.mark.parametrize("seed", range(4))
def test_squares_with_a_common_zero_are_found_again(seed):
    draw, ring = random.Random(seed), fmpq_mpoly_ctx.get(("x", "y"))
    x, y = ring.gens()
    basis = [x**2 - 3, y - x - 1, x * (y - x - 1), y * (y - x - 1)]  # they vanish at (√3, 1 + √3)
    goal = sum(sum(draw.randint(-3, 3) * p for p in basis) ** 2 for _ in range(6))
    problem = Problem(goal, ">=", (), (Range(None),) * 2)
    check_sign(problem, sum_of_squares(problem, 0, 10**5))
    assert sum_of_squares(Problem(goal - fmpq(1, 10**12), ">=", (), problem.ranges), 0, 10**5) is None


def test_a_small_linear_program_is_solved_exactly():
    constraints = [
        Constraint({0: fmpq(10**9 + 7), 1: fmpq(1)}, fmpq(1), True),
        Constraint({1: fmpq(1)}, fmpq(-1), False),
    ]
    first, second = feasible_point(constraints, [False, True])
    assert (10**9 + 7) * first + second == 1 and first >= 0 and second <= -1
    assert feasible_point(constraints, [False, False]) is None
