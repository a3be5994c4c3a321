"""The kernel's theorem that a proposition fails at a point.

A root or an implicitly defined number is first replaced by a variable that lies in an interval. The refutation holds
for every value there, and so for the number itself.
"""

from collections import defaultdict
from dataclasses import dataclass, field

from verify.errors import Imprecise, Rejected, Undecided
from verify.kernel import rules
from verify.kernel.axioms import all_of, differentiable, negation
from verify.kernel.certificates import Judgement
from verify.kernel.rules import Theorem
from verify.kernel.terms import REAL, ZERO, Term, function, make, replaced, subterms, unfolded, variable
from verify.language.functions import looked_up
from verify.language.propositions import Proposition
from verify.language.theory import Theory
from verify.numeric.unrolling import CannotUnroll, is_implicit, is_root, root_parts
from verify.provers.counterexamples.deciding import decided, knowing, proved
from verify.provers.counterexamples.judging import Truth
from verify.provers.counterexamples.points import Point, family_and_indices
from verify.tactics.context import Context, assume
from verify.tactics.linear import linear
from verify.tactics.logic import axiom, follow, from_absurdity, instantiated, obtain, rewritten

_IMPLICIT_BITS = (24, 96, 384)


def _table(entries: dict[tuple[int, ...], Term], count: int) -> Term:
    """The family with so many indices that has these entries. Those in between are 0."""
    if not count:
        return entries.get((), ZERO)
    rows: dict[int, dict[tuple[int, ...], Term]] = defaultdict(dict)
    for indices, value in entries.items():
        rows[indices[0]][indices[1:]] = value
    positions = range(min(rows, default=0), max(rows, default=0) + 1)
    index, *later = [variable(f"#{n}") for n in range(count, 0, -1)]
    body = looked_up(index, [_table(rows[i], count - 1)(*later) for i in positions], positions.start)
    for x in reversed([index, *later]):
        body = function(x, body)
    return body


def witness(proposition: Proposition, point: Point) -> dict[Term, Term]:
    """A value for each variable of the proposition. A family becomes a table of `if`s."""
    entries: dict[Term, dict[tuple[int, ...], Term]] = defaultdict(dict)
    for unknown, value in point.items():
        family, indices = family_and_indices(unknown)
        entries[family][indices] = value
    if missing := [x.data[0] for x in proposition.variables if x.sort == REAL and x not in point]:
        raise Rejected(f"the point has no value for {', '.join(missing)}")
    return {x: _table(entries[x], x.sort.count("→")) for x in proposition.variables}


@dataclass
class _Names:
    """Variables that stand for numbers, what is assumed of them, and the theorems that say it of the numbers."""

    variables: dict[Term, Term] = field(default_factory=dict)
    facts: dict[Term, Theorem] = field(default_factory=dict)

    def named(self, term: Term) -> Term:
        return replaced(term, self.variables) if self.variables else term

    @property
    def context(self) -> Context:
        return Context().assuming(*self.facts)

    def add(self, number: Term, theorems: list[Theorem]) -> None:
        self.variables[number] = variable(f"number {len(self.variables)}")
        self.facts |= {self.named(theorem.conclusion): theorem for theorem in theorems}

    def restored(self, theorem: Theorem) -> Theorem:
        """The theorem about the numbers themselves, with no hypotheses."""
        if not self.variables:
            return theorem
        whole = all_of(*self.facts)
        for fact in self.facts:
            theorem = rules.modus_ponens(rules.discharge(fact, theorem), rules.conjunct(assume(whole), fact))
        general = instantiated(rules.discharge(whole, theorem), {x: number for number, x in self.variables.items()})
        return follow(general, *self.facts.values())


def _about_root(number: Term, names: _Names) -> list[Theorem]:
    """That a root lies between its ends and is a zero of its function, by the intermediate value theorem."""
    f, low, high = root_parts(number)
    f, context, z = names.named(f), names.context, variable("z")
    falls = decided(f(low) >= 0, context).conclusion.op != "not"
    curve = f if falls else function(z, -f(z))
    between, chain_rule = all_of(low <= z, z <= high), rules.differentiate(curve, z)
    inside = context.knowing(linear(z >= low, Context().assuming(between))).assuming(between)
    both = rules.modus_ponens(chain_rule, proved(chain_rule.conclusion.args[0], inside))
    smooth = rules.generalise(z, rules.discharge(between, rules.conjunct(both, differentiable(curve, z))))
    signs = [proved(formula, context) for formula in (curve(low) >= 0, curve(high) <= 0)]
    exists = follow(axiom("intermediate_value", f=curve, x=low, y=high), proved(low <= high, context), smooth, *signs)
    predicate = names.named(number.args[0])

    def chosen(_: Term, known: Context) -> Theorem:
        holds = rules.conjoin([linear(part, known) for part in predicate(z).args])
        return follow(axiom("choice", P=predicate, x=z), holds)

    theorem = names.restored(obtain(exists, z, predicate(make("choose", predicate)), Context(), chosen))
    return [rules.conjunct(theorem, part) for part in theorem.conclusion.args]


def _refutation(statement: Term, names: _Names) -> Theorem:
    """That the implication fails, although its hypotheses and its conditions of definedness hold."""
    hypotheses, goals = statement.args
    context, premises = names.context, []
    for formulas, complaint in ((hypotheses.args, Truth.VACUOUS), (goals.args[:-1], Truth.UNDEFINED)):
        for formula in formulas:
            premises.append(decided(formula, context))
            if premises[-1].conclusion is not formula:
                raise Rejected(complaint.value)
            context = knowing(context, premises[-1])
    failure = decided(goals.args[-1], context)
    if failure.conclusion is goals.args[-1]:
        raise Rejected(Truth.HOLDS.value)
    conclusion = rules.conjunct(follow(assume(statement), *premises[: len(hypotheses.args)]), goals.args[-1])
    return from_absurdity(negation(statement), rules.contradiction(conclusion, failure))


def _with_names(statement: Term, theory: Theory, bits: int) -> Theorem:
    names, equations = _Names(), []
    for node in subterms(statement):
        if is_root(node):
            names.add(node, _about_root(node, names))
        elif node.op == "defined" and not node.loose:
            facts = theory.facts_about(node, bits)
            if not facts:
                raise Rejected(f"the theory proves nothing about {node.data.name} at the point")
            if exact := [fact for fact in facts if fact.conclusion.op == "=="]:
                equations.append(exact[0])
            else:
                names.add(node, facts)
    plain = rewritten(assume(statement), equations).conclusion
    theorem = names.restored(_refutation(names.named(plain), names))
    return rules.rewrite(negation(statement), theorem, equations) if equations else theorem


def refute(proposition: Proposition, point: Point) -> Judgement:
    """The judgement that the proposition's formula fails at the point. It raises Rejected if that is not shown."""
    values = witness(proposition, point)
    stated = proposition.at(values).formula
    statement = unfolded(stated, is_implicit)
    is_explicit = all(node.op != "defined" for node in subterms(statement))
    for bits in _IMPLICIT_BITS:
        try:
            theorem = _with_names(statement, proposition.theory, bits)
            break
        except (CannotUnroll, Undecided) as error:
            raise Rejected(str(error)) from None
        except Imprecise:
            if is_explicit or bits == _IMPLICIT_BITS[-1]:
                raise
    if statement is not stated:
        theorem = rules.unfold(negation(stated), theorem)
    return Judgement(proposition.formula, theorem, values)
