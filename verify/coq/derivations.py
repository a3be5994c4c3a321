"""A derivation as one proof term of Coq's, rule by rule. No tactic searches for anything."""

from collections.abc import Iterable, Sequence

from flint import fmpq

from verify.coq import arithmetic, enclosures, polynomials, symbolic
from verify.coq.code import Code, call, forall, fun, hypothesis, instance, natural, proof
from verify.coq.statements import by_name
from verify.coq.terms import anything, arguments, conjunct, integrality, tails, translated
from verify.derivations import derivation
from verify.kernel.axioms import AXIOMS
from verify.kernel.certificates import Judgement
from verify.kernel.expansion import expanded
from verify.kernel.rules import Theorem, Theorems
from verify.kernel.terms import REAL, Term, fresh, replaced

Equation = tuple[Term, Term, Code]  # two sides, and the proof that they are equal


def _holes(count: int, term: Term) -> list[Term]:
    holes: list[Term] = []
    for _ in range(count):
        holes.append(fresh(REAL, term, *holes))
    return holes


def _transport(lemma: str, pattern: Term, equations: dict[Term, Equation], *premises: Code) -> Code:
    """Apply `rewriting` or `congruence` to a pattern, with an equation for each of its holes."""
    used = {hole: equation for hole, equation in equations.items() if hole in pattern.variables}
    motive = fun([translated(hole) for hole in used], translated(pattern))
    parts = [part for old, new, code in used.values() for part in (translated(old), translated(new), code)]
    return call(lemma, natural(len(used)), motive, *parts, *premises)


def _with_holes(term: Term, equations: Sequence[Equation]) -> tuple[Term, dict[Term, Equation]]:
    """The term with a hole for each left side, and the equation of each hole."""
    latest = {equation[0]: equation for equation in equations}
    holes = _holes(len(latest), term)
    return replaced(term, dict(zip(latest, holes, strict=True))), dict(zip(holes, latest.values(), strict=True))


def _rewritten(term: Term, equations: Sequence[Equation]) -> Term:
    return replaced(term, {old: new for old, new, _ in equations}) if equations else term


def _rearranged(lhs: Term, rhs: Term) -> Code:
    """The two are one polynomial, or one function of the same polynomials."""
    if lhs.op != rhs.op or len(lhs.args) != len(rhs.args) or not lhs.args or expanded(lhs) == expanded(rhs):
        return arithmetic.identity(lhs, rhs)
    args, equations = list(lhs.args), {}
    for n, (hole, old, new) in enumerate(zip(_holes(len(args), lhs), lhs.args, rhs.args, strict=True)):
        if old is not new:
            args[n], equations[hole] = hole, (old, new, arithmetic.identity(old, new))
    return _transport("congruence", Term(lhs.op, tuple(args), lhs.data), equations)


def _mentioned(theorem: Theorem) -> frozenset[Term]:
    """The variables of a step's premises and arguments."""
    items = [item for part in theorem.arguments for item in (part if isinstance(part, tuple) else [part])]
    terms = [item.conclusion if isinstance(item, Theorem) else item for item in items]
    return frozenset().union(*[term.variables for term in terms if isinstance(term, Term)])


def _without(code: Code, unwanted: Iterable[Term]) -> Code:
    """The proof with any values for these variables, which its statement does not mention."""
    variables = by_name(x for x in unwanted if translated(x) in code.free)
    return call(
        fun(arguments(variables, variables), code), *arguments(variables, [anything(x.sort) for x in variables])
    )


class Proofs:
    """The proof of each theorem of a derivation. A method that has a rule's name takes that rule's arguments."""

    def __init__(self, root: Theorem) -> None:
        self._proofs: dict[Theorem, Code] = {}
        self._variables: dict[frozenset[Term], frozenset[Term]] = {}
        for theorem in derivation(root):
            self._proofs[theorem] = self._step(theorem)

    def __call__(self, theorem: Theorem) -> Code:
        return self._proofs[theorem]

    def _in_hypotheses(self, theorem: Theorem) -> frozenset[Term]:
        if (found := self._variables.get(theorem.hypotheses)) is None:
            found = frozenset().union(*[formula.variables for formula in theorem.hypotheses])
            self._variables[theorem.hypotheses] = found
        return found

    def _step(self, theorem: Theorem) -> Code:
        if theorem.rule == "assume":
            return hypothesis(translated(theorem.conclusion))
        if theorem.rule == "remark":
            return self(theorem.premises[0])
        if theorem.rule == "polynomial":
            code = polynomials.polynomial(theorem, self)
        elif theorem.rule == "write_out":
            code = symbolic.write_out(*theorem.conclusion.args)
        else:
            code = getattr(self, theorem.rule)(*theorem.arguments)
        stray = _mentioned(theorem) - theorem.conclusion.variables
        if stray:
            code = _without(code, stray - self._in_hypotheses(theorem))
        return proof(code, translated(theorem.conclusion))

    def _equations(self, theorems: Theorems) -> list[Equation]:
        return [(theorem.conclusion.args[0], theorem.conclusion.args[1], self(theorem)) for theorem in theorems]

    def axiom(self, name: str) -> Code:
        variables = by_name(AXIOMS[name].variables)
        return call(f"{name}_rule", *arguments(variables, variables))

    def discharge(self, formula: Term, theorem: Theorem) -> Code:
        return fun([hypothesis(translated(formula))], self(theorem))

    def modus_ponens(self, implication: Theorem, premise: Theorem) -> Code:
        return call(self(implication), self(premise))

    def conjoin(self, parts: Theorems) -> Code:
        if not parts:
            return call("I")
        code, later = self(parts[-1]), translated(parts[-1].conclusion)
        for part in reversed(parts[:-1]):
            formula = translated(part.conclusion)
            code, later = call("@conj", formula, later, self(part), code), call("and", formula, later)
        return code

    def conjunct(self, conjunction: Theorem, part: Term) -> Code:
        return conjunct(conjunction.conclusion, self(conjunction), part)

    def disjoin(self, disjunction: Term, part: Theorem) -> Code:
        code, joined, options = self(part), tails(disjunction), disjunction.args
        place = options.index(part.conclusion) if part.conclusion in options else 0
        for n in reversed(range(min(place + 1, len(options) - 1))):
            code = call("@or_introl" if n == place else "@or_intror", translated(options[n]), joined[n + 1], code)
        return code

    def cases(self, goal: Term, disjunction: Theorem, branches: Theorems) -> Code:
        options, joined = disjunction.conclusion.args, tails(disjunction.conclusion)
        code = self(branches[-1]) if branches else call("False_ind", translated(goal))
        for n in reversed(range(len(options) - 1)):
            code = call("@or_ind", translated(options[n]), joined[n + 1], translated(goal), self(branches[n]), code)
        return call(code, self(disjunction))

    def excluded_middle(self, formula: Term) -> Code:
        return call("classic", translated(formula))

    def contradiction(self, theorem: Theorem, opposite: Theorem) -> Code:
        return call(self(opposite), self(theorem))

    def generalise(self, x: Term, theorem: Theorem) -> Code:
        return fun(arguments([x], [x]), self(theorem))

    def specialise(self, theorem: Theorem, value: Term) -> Code:
        return call(self(theorem), *arguments([fresh(theorem.conclusion.data)], [value]))

    def witness(self, goal: Term, value: Term, theorem: Theorem) -> Code:
        if goal.data == REAL:
            return call("@ex_intro R", translated(goal.args[0]), translated(value), self(theorem))
        return call("witness_integer", translated(goal.args[0]), translated(value), integrality(value), self(theorem))

    def eliminate(self, goal: Term, existence: Theorem, theorem: Theorem) -> Code:
        lemma = "eliminate" if existence.conclusion.data == REAL else "eliminate_integer"
        return call(lemma, translated(existence.conclusion.args[0]), translated(goal), self(existence), self(theorem))

    def instantiate(self, theorem: Theorem, variables: Sequence[Term], values: Sequence[Term]) -> Code:
        binders = arguments(variables, variables)
        return instance(self(theorem), dict(zip(binders, arguments(variables, values), strict=True)))

    def unfold(self, goal: Term, theorem: Theorem) -> Code:
        return self(theorem)

    def rewrite(self, goal: Term, theorem: Theorem, theorems: Theorems) -> Code:
        equations = self._equations(theorems)
        if _rewritten(theorem.conclusion, equations) is goal:
            return _transport("rewriting", *_with_holes(theorem.conclusion, equations), self(theorem))
        pattern, holes = _with_holes(goal, equations)
        for hole, (old, new, code) in holes.items():
            holes[hole] = new, old, call("symm", translated(old), translated(new), code)
        return _transport("rewriting", pattern, holes, self(theorem))

    def rearrange(self, lhs: Term, rhs: Term, theorems: Theorems) -> Code:
        equations = self._equations(theorems)
        new = _rewritten(lhs, equations)
        if new is lhs:
            return _rearranged(lhs, rhs)
        first = _transport("congruence", *_with_holes(lhs, equations))
        if translated(new) is translated(rhs):
            return first
        return call("trans", translated(lhs), translated(new), translated(rhs), first, _rearranged(new, rhs))

    def linear(self, goal: Term, facts: Theorems, weights: Sequence[fmpq]) -> Code:
        return arithmetic.linear(goal, [fact.conclusion for fact in facts], weights, list(map(self, facts)))

    def enclose(self, goal: Term, lower: Theorems, upper: Theorems, bits: int, cuts: Sequence[int]) -> Code:
        sides = [(*low.conclusion.args, high.conclusion.args[1]) for low, high in zip(lower, upper, strict=True)]
        bounds = [self(bound) for pair in zip(lower, upper, strict=True) for bound in pair]
        return enclosures.enclose(goal, sides, bounds, bits, cuts)

    exponentials = staticmethod(arithmetic.exponentials)
    differentiate = staticmethod(symbolic.differentiate)


def proof_of(judgement: Judgement) -> Code:
    """The proof of the statement for all values of its variables, or of the negation of that."""
    variables = by_name(judgement.statement.variables)
    binders, code = arguments(variables, variables), Proofs(judgement.theorem)(judgement.theorem)
    if judgement.witness is None:
        return fun(binders, code)
    everywhere = translated(judgement.statement)
    for binder in reversed(binders):
        everywhere = forall(binder, everywhere)
    values = [judgement.witness.get(x, x) for x in variables]
    refutation = fun([hypothesis(everywhere)], call(code, call(hypothesis(everywhere), *arguments(variables, values))))
    return _without(refutation, {x for value in values for x in value.variables})
