"""Each method proves a true claim, and fails on a false one beside it even with no search for counterexamples."""

import json
import os
import subprocess
import sys

import pytest

from verify import prove
from verify.derivations import derivation, write
from verify.errors import Rejected
from verify.kernel.certificates import Judgement, check
from verify.kernel.rules import discharge
from verify.language.parser import parse
from verify.language.statements import Statement
from verify.language.text import text
from verify.provers.analysis import search
from verify.provers.analysis.comparisons import tangents
from verify.provers.analysis.regions import Search
from verify.provers.analysis.rounds import Prover
from verify.provers.automatic import automatic
from verify.tactics.context import Context

UNIT, OPEN = "0 <= x <= 1", "0 < x < 1"
DIVERGENCE = "p*log(p/q) + (1 - p)*log((1 - p)/(1 - q))"
ENTROPY = "-x*log(x) - (1 - x)*log(1 - x)"

# For each case: the mark that its proof bears, a claim with a gap, what makes it true, what makes it false, hypotheses.
CASES = {
    "a margin on a box": ("boxes", "exp(x) - 2*x >= {}", "0.6137", "0.6138", UNIT),
    "a margin in two variables": ("boxes", "sin(x + y)*exp(-x*y) <= {}", "1.01", "0.99", f"{UNIT} and 0 <= y <= 2"),
    "a point of contact": ("monotone", "exp(x) {} 1 + x", ">=", ">", "x > -5"),
    "a contact at 1/e": ("monotone", "x*log(x) >= -1/E + {}", "0", "1e-30", "x > 0"),
    "a contact of order seven": ("monotone", "(sinh(x)/x)**3 > cosh(x) + {}*x**4", "0", "1/14", "x > 0"),
    "a removable singularity": ("factors", "log(x)/(x - 1) <= {}/sqrt(x)", "1", "0.999", "x > 0 and x != 1"),
    "logarithmic singularities": ("monotone", ENTROPY + " >= {}*log(2)*x*(1 - x)", "4", "4.001", OPEN),
    "exponentials": ("exponentiate", "log(exp(x) + exp(y)) >= (x + y)/2 + log({})", "2", "2.1", "x > 0"),
    "a contact at infinity": ("substitution", "log(1 + 1/x) > 1/(x + {})", "1/2", "0.499", "x > 0"),
    "an arctangent at infinity": ("substitution", "atan(x) > pi/2 - {}/x", "1", "0.999", "x > 0"),
    "a root at an end": ("substitution", "asin(x) <= {}*x", "pi/2", "1.57", UNIT),
    "xlogy at 0": ("cases", "xlogy(x, x) >= x - {}", "1", "0.999", "x >= 0"),
    "a value of the sine": ("monotone", "sin(x) >= {}*x/pi", "3", "3.001", "0 <= x <= pi/6"),
    "waves far out": ("waves", "exp(-x)*sin(x) <= {}", "0.3224", "0.3223", "x >= 0"),
    "a transcendental radicand": ("squaring", "sqrt(2 - 2*cos(x)) <= {}*x", "1", "0.999", "0 <= x <= 1"),
    "Pinsker's inequality": ("monotone", DIVERGENCE + " >= {}*(p - q)**2", "2", "2.1", "0 < p < 1 and 0 < q < 1"),
    "a variable exponent": ("logarithms", "(1 + 1/x)**x < E - {}", "0", "1e-20", "x > 0"),
    "branches": ("cases", "Abs(log(1 + x)) <= -{}*log(1 - Abs(x))", "1", "0.999", "Abs(x) < 1"),
    "the order of exponentials": (
        "algebra",
        "u + exp(x + x**4) < v + exp({} + y**4)",
        "y",
        "y/2",
        "0 < x < y and u < v",
    ),
    "a hypothesis that is a bound": ("monotone", "x > {}", "1", "1.001", "x > 0 and log(x) > 0"),
    "a hypothesis to subtract": ("subtraction", "{}/(1 + x) < 1", "2", "4", "x > 0 and x > y*log(1 + x) and y == 2"),
    "a variable that is defined": ("solve", "exp(y) <= {} - x", "1", "0.999", "x < 1 and (x - 1)*y == x"),
    "high powers": ("naming", "x**150*y**150 <= x**150 + y**150", "1", "1.1", "x > 0 and 0 < y < {}"),
    "a real variable": ("real variable", "2**n >= n**2", "4", "3", "n >= {}"),
    "a few integers": ("each value", "Sum(1/i, (i, 1, n)) <= 3", "10", "11", "1 <= n <= {}"),
    "induction": ("induction", "factorial(n) >= (n/{})**n", "E", "2", "n >= 1"),
    "a binomial": ("induction", "binomial(2*n, n) <= {}**n", "4", "3", "n >= 0"),
    "telescoping": ("induction", "Sum(1/i**2, (i, 1, n)) <= {}", "1.7", "1.64", "n >= 1"),
    "pairs of terms": (
        "pairs",
        "Sum(a[i]*b[i], (i, 1, n))**2 <= {}*Sum(a[i]**2, (i, 1, n))*Sum(b[i]**2, (i, 1, n))",
        "1",
        "0.999",
        "n >= 1",
    ),
    "a hypothesis on all terms from some index on": (
        "termwise",
        "Sum(log(1 + a[i]), (i, 1, n)) <= {}*Sum(a[i], (i, 1, n))",
        "1",
        "0.999",
        "n >= 1 and (for all integer j with j >= 1: a[j] > 0)",
    ),
    "a root beside a term of either sign": ("squaring", "sqrt(exp(x) + y**2) > {}*y", "1", "1.001", "x < 0"),
    "floors": ("naming", "floor(x) + floor(y) {} floor(x + y)", "<=", ">=", "x > 0"),
}
IDENTITIES = [
    "cos(3*x) == 4*cos(x)**3 - 3*cos(x) + {}",
    "sin(x + pi/3) == sin(x)/2 + sqrt(3)*cos(x)/2 + {}",
    "sin(atan(x)) == x/sqrt(1 + x**2) + {}",
    "atan(-x) == -atan(x) + {}",
    "4*atan(1/5) - atan(1/239) == pi/4 + {}",
    "asinh(sinh(x)) == x + {}",
    "log((3 - sqrt(5))/2) == 2*log((sqrt(5) - 1)/2) + {}",
]


def proof(goal, given, rounds):
    """The judgement that so many rounds of the prover reach, or None."""
    formula = Statement(goal, given, integers=["n"]).proposition.formula
    prover, (hypotheses, conclusion) = Prover(), formula.args
    for effort in range(rounds):
        if theorem := prover.round(conclusion, Context().assuming(hypotheses), effort):
            return Judgement(formula, discharge(hypotheses, theorem))
    return None


@pytest.mark.slow
@pytest.mark.parametrize("name", CASES)
def test_a_method_proves_its_claim_and_not_a_false_one_beside_it(name):
    mark, goal, right, wrong, given = CASES[name]
    judgement = proof(goal.format(right), given.format(right), 2)
    assert mark in {node.arguments[1] for node in derivation(judgement.theorem) if node.rule == "remark"}
    assert check(json.loads(json.dumps(write(judgement)))).statement is judgement.statement
    assert proof(goal.format(wrong), given.format(wrong), 1) is None


@pytest.mark.parametrize("identity", IDENTITIES)
def test_an_identity_is_proved_and_not_when_it_is_off_by_a_trace(identity):
    assert proof(identity.format(0), (), 1)
    assert proof(identity.format("1e-200"), (), 1) is None


def test_the_tactic_names_the_part_that_it_cannot_prove(rounds):
    rounds(1)
    goal = Statement("exp(x) > 0 and exp(x) > 2*x + 1").proposition.conclusion
    with pytest.raises(Rejected, match=r"no method proves exp\(x\) > 2\*x \+ 1"):
        automatic(goal, Context())


def test_an_undecided_claim_says_which_case_is_left_and_what_to_try(rounds):
    rounds(1)
    result = prove("sin(cos(x)) < cos(sin(x))", given="x >= 0", seconds=600)
    assert result.status == "undecided" and "bounds on the variables" in result.reason and result.region


def test_a_quantifier_that_cannot_be_sampled_is_named_as_the_obstacle():
    result = prove("for some y: y > x and exp(y) > 2", seconds=600)
    assert result.status == "undecided" and "quantifier" in result.reason and "hypotheses" not in result.reason


def test_steps_that_a_block_is_granted_and_leaves_do_not_prolong_the_round():
    state = Search(search.prove)
    state.start_round(0, 100)
    for taken, left in ((5, 100), (30, 90)):
        with state.granting(20):
            state.steps_left -= taken
        assert state.steps_left == left


def test_hypotheses_that_are_hard_to_sample_bring_no_warning():
    result = prove("x < 3/5", given="x*exp(x) == 1", seconds=600)
    assert (result.status, result.vacuous, result.reason) == ("proved", False, "")


@pytest.mark.slow
def test_the_certificate_is_the_same_in_every_process():
    script = f"import verify; print(verify.prove('{DIVERGENCE} >= 0', '0 < p < q < 1', seconds=600).certificate)"
    outputs = {
        subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "12"
    }
    assert len(outputs) == 1 and b"monotone" in outputs.pop()


@pytest.mark.slow
def test_polynomial_bounds_on_the_functions_are_proved_as_lemmas():
    region = Search(search.prove).region([parse("x > 0"), parse("y > 0")])
    region.search.start_round(2, 1_000)
    atoms = [parse(f"{name}({x})") for name in ("exp", "log") for x in "xy"]
    atoms += [parse(f"{name}(x)") for name in ("sin", "cos", "atan")]
    facts = {text(fact.conclusion) for fact in tangents(atoms, region) if fact}
    assert {"exp(x) >= exp(y)*(x - y + 1)", "log(y) <= y - 1", "sin(x) <= x", "atan(x) <= x"} <= facts
    assert "sin(x) >= x" not in facts
