"""Show that two numbers are exactly equal, which balls cannot."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from verify.errors import Rejected
from verify.kernel.expansion import expanded
from verify.kernel.fractions import Field
from verify.kernel.rules import Theorem
from verify.kernel.terms import ZERO, Term, equal, make, subterms, variable
from verify.numeric import circuits
from verify.numeric.circuits import Circuit, Gate
from verify.numeric.unrolling import is_root, root_parts
from verify.tactics.algebra import algebra
from verify.tactics.boxes import numerically
from verify.tactics.context import Context
from verify.tactics.linear import linear

_BEYOND_ALGEBRA = ("sqrt", "sin", "cos", "atan")
_MOST_STEPS = 200  # side conditions, such as the sign of a radicand


def _by_laws(goal: Term, context: Context) -> Theorem:
    """By the laws of roots and angles, which bring the difference of the sides to a form."""
    from verify.provers.analysis.forms import form
    from verify.provers.analysis.regions import OutOfSteps, Region, Search

    difference = goal.args[0] - goal.args[1]

    def tactic(wanted: Term, region: Region, _: int) -> Theorem:
        if wanted.op != "==" or wanted.args[0] is not difference:
            return algebra(wanted, region.context) if wanted.variables else numerically(wanted)
        if (found := form(difference, region)).constant:
            raise Rejected("the laws of roots and angles do not show the equation")
        return found.equal_to(ZERO)

    search = Search(tactic)
    search.start_round(0, _MOST_STEPS)
    with suppress(OutOfSteps):
        return linear(goal, Context([search.prove_from(context.relations, equal(difference, 0), 1)]))
    raise Rejected("an equation has too many side conditions")


def tie(goal: Term, context: Context) -> Theorem:
    """The tactic for an equation."""
    try:
        return algebra(goal, context)
    except Rejected:
        if not any(node.op in _BEYOND_ALGEBRA or node.op == "exp" for node in subterms(goal)):
            raise
    return _by_laws(goal, context)


def _closed_subterms(term: Term) -> list[Term]:
    return [node for node in subterms(term) if not node.loose]


def _divisors(nodes: list[Term]) -> list[Term]:
    """That they are not 0."""
    return [make("not", equal(node.args[0], 0)) for node in nodes if node.op == "inverse"]


def _equal_exponentials(nodes: list[Term]) -> list[Term]:
    """Equations between those whose arguments multiply out to the same."""
    first: dict[object, Term] = {}
    pairs = [(x, first.setdefault(frozenset(expanded(x.args[0]).items()), x)) for x in nodes if x.op == "exp"]
    return [equal(x, other) for x, other in pairs if x is not other]


def _split_logarithms(nodes: list[Term], equations: list[Term], divisors: list[Term]) -> Iterator[Term]:
    """log(c · Π fⁿ) = log |c| + Σ n log |f|, with a variable for each logarithm on the right but that of an exp."""
    logarithms = [node for node in nodes if node.op == "log"]
    field = Field([node.args[0] for node in logarithms], [], equations, divisors)
    exponents = {n: atom.args[0] for n, atom in enumerate(field.atoms) if atom.op == "exp"}
    for node in logarithms:
        constant, powers = field(node.args[0])
        parts = [exponents.get(n, variable(f"log |factor {n}|")) * power for n, power in powers.items()]
        yield equal(node, make("add", ZERO if abs(constant) == 1 else variable(f"log |{abs(constant)}|"), *parts))


@lru_cache(maxsize=4_096)
def cancels(circuit: Circuit) -> bool:
    """Whether the circuit is 0 as a fraction in its atoms, wherever it is defined. That shows most ties quickly."""
    if not isinstance(circuit, Gate):
        return not circuit
    with suppress(Rejected):
        nodes = _closed_subterms(term := circuits.term_of(circuit))
        divisors, equations = _divisors(nodes), _equal_exponentials(nodes)
        equations += list(_split_logarithms(nodes, equations, divisors))
        return not Field([term], [], equations, divisors)(term).constant
    return False


@lru_cache(maxsize=4_096)
def vanishes_by_laws(circuit: Circuit) -> bool:
    """Whether the tactics prove the circuit to be 0 wherever it is defined."""
    with suppress(Rejected):
        nodes = _closed_subterms(term := circuits.term_of(circuit))
        known = _divisors(nodes) + [node.args[0] > 0 for node in nodes if node.op == "log"]
        known += [node.args[0] >= 0 for node in nodes if node.op == "sqrt"]
        known += [equal(root_parts(node)[0](node), 0) for node in nodes if is_root(node)]
        tie(equal(term, 0), Context().assuming(*known))
        return True
    return False
